//! The marking page and the class report, driven through a real browser.

mod deductions;
mod drafts;
mod large;
mod layout;
mod names;
mod typing;
mod undo;

use super::http::{Process, Site, eventually, review};
use super::webdriver::{ALT, Browser, CONTROL, ENTER, ESCAPE, TAB};
use super::{LINE_FEED, graded_class, scores, submit};
use crate::support::TestDir;

/// The marking page of `out` in Chromium, for the marker Kim.
fn page(dir: &TestDir) -> (Process, Site, Browser) {
    let (server, site) = review(dir, "kim");
    let browser = Browser::start();
    browser.open(&site.address());
    (server, site, browser)
}

/// Like `graded_class`, with similar pairs to decide.
fn compared_class() -> TestDir {
    let dir = graded_class();
    dir.run(&["similarity", "a", "class", "--out", "out"]).exits(0);
    dir
}

#[test]
#[ignore = "needs Chromium"]
fn the_main_path_works_in_chromium() {
    mark_a_class(&Browser::start());
}

#[test]
#[ignore = "needs Firefox and geckodriver"]
fn the_main_path_works_in_firefox() {
    mark_a_class(&Browser::firefox());
}

fn mark_a_class(browser: &Browser) {
    let dir = compared_class();
    let (_server, site) = review(&dir, "kim");
    browser.open(&site.address());

    browser.shows("#files", "An essay of 3 letters.");
    browser.shows("#reference", "A model essay.");
    browser.shows("#points", "Says why doubling is addition");
    browser.press(&["9", ENTER]);
    browser.shows(".error", "9 is out of range. essay takes 0 to 5.");
    browser.press(&["3", TAB, "Too short"]);
    browser.reload();
    browser.chord(CONTROL, ENTER);
    browser.shows("#comments", "Too short");
    browser.press(&["r1", ENTER]);
    browser.chord(ALT, "f");
    browser.press(&[ENTER, "1", ENTER]);
    browser.chord(CONTROL, "z");
    browser.shows("#progress-text", "3 of 4");
    browser.click("#add-deduction");
    browser.press(&["3", ENTER, "No reason is given", ENTER]);
    browser.click_edge("#files [data-line='1']");
    browser.press(&["Say more"]);
    browser.chord(CONTROL, ENTER);
    browser.press(&[ENTER]);

    browser.press(&["[", "7", ENTER]);
    browser.shows(".error", "Give a reason");
    browser.press(&["The method is right"]);
    browser.chord(CONTROL, ENTER);

    browser.click("[data-view=causes]");
    browser.shows("#cause", "2 students: extra line feed at the end");
    browser.press(&["9", TAB, "Forgiven"]);
    browser.click("#apply");
    browser.shows("#message", "2 students, code: 9 / 10 saved.");

    browser.click("[data-view=pairs]");
    browser.click("#confirm");
    browser.click("#penalty-confirm");
    browser.shows("#message", "copying confirmed");
    browser.click("#undo");
    browser.shows("#message", "from copying confirmed to no decision");

    dir.run(&["grade", "a", "class", "--out", "out", "--no-cache"]).exits(0);
    assert_eq!([scores(&dir, "essay"), scores(&dir, "code")], ["3 3 5 2", "10 9 9 7"]);
    assert!(dir.read("out/feedback/bob.html").contains("Too short"));
    assert!(dir.read("out/feedback/dan.html").contains("Say more"));
    browser.shows("#message", "The class was regraded");
    browser.click("[data-view=answers]");
    assert_eq!(browser.text("#queue .badge"), "10 / 10|✓ 9 / 10|✓ 9 / 10|✓ 7 / 10");
}

#[test]
#[ignore = "needs Chromium"]
fn a_students_markup_never_runs() {
    let dir = graded_class();
    let markup = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>";
    submit(&dir, "abe", &format!("print('''{markup}''')\n"));
    dir.write("class/abe/essay.txt", markup).write("class/abe/abe.html", markup).grade();
    let (_server, _, browser) = page(&dir);
    browser.shows("#files", markup);
    assert!(browser.text("body").contains("abe.html"));

    browser.click("#add-deduction");
    browser.press(&["1", ENTER, markup, ENTER]);
    browser.shows("#deductions", markup);
    browser.chord(ALT, "h");
    browser.press(&["["]);
    browser.shows("#evidence", "<b>bold</b>");
    assert_eq!(browser.value("document.title"), "Marking: Doubling");
    assert_eq!(browser.errors(), serde_json::json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_sorts_filters_and_opens_a_student() {
    let dir = graded_class();
    submit(&dir, "eve", LINE_FEED);
    dir.grade();
    let browser = Browser::start();
    browser.open(&format!("file://{}", dir.path("out/index.html").display()));
    let order = || browser.text("#students tbody a");
    browser.click("#students thead th:nth-child(2) button");
    assert_eq!(order(), "bob|cat|eve|dan|ann");
    browser.click("#students thead th:nth-child(2) button");
    assert_eq!(order(), "ann|dan|bob|cat|eve");

    browser.click("#students tbody tr:nth-child(2) a");
    browser.shows("#detail", "982007569");
    browser.press(&["j"]);
    browser.shows("#detail h1", "bob");
    browser.press(&[ESCAPE]);
    browser.click("#students input");
    browser.press(&["cat"]);
    eventually("the filter leaves one student", || order() == "cat");
    assert_eq!(browser.errors(), serde_json::json!([]));
}
