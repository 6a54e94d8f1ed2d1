//! A long list and long files, of which the browser draws only a part at a time.

use super::super::http::eventually;
use super::super::webdriver::{ALT, CONTROL, ENTER};
use super::super::{RIGHT, course, mark, score, submit};
use super::page;

#[test]
#[ignore = "needs Chromium"]
fn a_long_list_keeps_the_current_student_in_view_and_shows_every_markers_marks() {
    let dir = course();
    (100..220).for_each(|number| submit(&dir, &format!("s{number}"), RIGHT));
    dir.grade();
    let (_server, _, browser) = page(&dir);
    browser.press(&["1", ENTER]);
    mark(&dir, "out s218 essay 2 --by lee").exits(0);
    browser.shows("#progress-text", "2 of 120");
    browser.click("#queue > :last-child > :last-child");
    browser.press(&["3", ENTER]);
    browser.shows("#queue > :last-child .badge", "manual review|✓ 2 / 5|✓ 3 / 5");

    for width in [1400, 640] {
        browser.resize(width, 800);
        browser.reload();
        assert_eq!(browser.text("#who"), "s219");
        eventually("the last row is in view", || browser.is_in_view("#queue [aria-current]"));
    }
    browser.press(&["n"]);
    assert_eq!(browser.text("#who"), "s101");
    eventually("the second row is in view", || browser.is_in_view("#queue [aria-current]"));
    browser.shows("#queue .badge", "✓ 1 / 5|manual review");
    eventually("the reports have the mark", || score(&dir, "s219", "essay") == 3);
}

#[test]
#[ignore = "needs Chromium"]
fn the_end_of_a_long_file_can_be_read_and_commented_on() {
    let dir = course();
    let essay: String = (1..=500).map(|number| format!("Line {number}\n")).collect();
    for id in ["ann", "bob"] {
        submit(&dir, id, RIGHT);
        dir.write(&format!("class/{id}/essay.txt"), &essay);
    }
    dir.grade();
    let (_server, _, browser) = page(&dir);
    browser.press(&["3", ENTER]);
    browser.shows("#files", "Line 500");
    browser.chord(ALT, "l");
    browser.press(&["400", ENTER, "Repetitive"]);
    browser.chord(CONTROL, ENTER);
    browser.press(&["k"]);
    browser.chord(CONTROL, "z");
    assert_eq!(browser.text("#who"), "bob");
    assert!(browser.is_in_view("#files [data-line='400']"));
}
