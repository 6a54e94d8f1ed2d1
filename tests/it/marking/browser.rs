//! The marking page and the class report, used in Chromium as a person would use them.

use super::http::{eventually, review};
use super::webdriver::{Browser, ENTER, ESCAPE};
use super::{LINE_FEED, graded_class, hand_in, score};
use crate::support::Desk;

fn scores(desk: &Desk, item: &str) -> String {
    ["ann", "bob", "cat", "dan"].map(|id| score(desk, id, item).to_string()).join(" ")
}

#[test]
#[ignore = "needs Chromium"]
fn marks_an_override_and_a_group_ruling_outlast_a_regrade() {
    let desk = graded_class();
    let (_server, site) = review(&desk, "kim");
    let browser = Browser::start();
    browser.open(&site.address());

    browser.shows("#files", "An essay of 3 letters.");
    browser.shows("#reference", "A model essay.");
    browser.shows("#points", "Says why doubling is addition");
    browser.press(&["9", ENTER]);
    browser.shows(".problem", "`essay` takes 0 to 5");
    browser.press(&["m", "3", "c", "Too short", ENTER]);
    browser.shows("#comments", "Too short");
    browser.press(&["r", "1", ENTER, "f", ENTER, "1", ENTER, "u"]);
    browser.shows("#progress-words", "3 of 4");
    browser.press(&["2", ENTER]);

    browser.press(&["[", "7", ENTER]);
    browser.shows(".problem", "Give a reason");
    browser.press(&["The method is right", ENTER]);

    browser.click("[data-view=causes]");
    browser.shows("#cause", "2 students: extra line feed at the end");
    browser.press(&["9", "c", "Forgiven", ENTER]);
    browser.shows("#news", "9 saved for 2 students");

    desk.run(&["grade", "a", "class", "--out", "out", "--no-cache"]).exits(0);
    assert_eq!([scores(&desk, "essay"), scores(&desk, "code")], ["3 3 5 2", "10 9 9 7"]);
    assert!(desk.read("out/feedback/bob.html").contains("Too short"));
    browser.shows("#news", "The class was regraded");
    browser.click("[data-view=answers]");
    assert_eq!(browser.text("#queue .badge"), "10 / 10|✓ 9 / 10|✓ 9 / 10|✓ 7 / 10");
}

#[test]
#[ignore = "needs Chromium"]
fn names_can_be_hidden_and_a_students_markup_never_runs() {
    let desk = graded_class();
    let markup = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>";
    hand_in(&desk, "abe", &format!("print('''{markup}''')\n"));
    desk.write("class/abe/essay.txt", markup).write("class/abe/abe.html", markup).grade();
    let (_server, site) = review(&desk, "kim");
    let browser = Browser::start();
    browser.open(&site.address());
    browser.shows("#files", markup);
    assert!(browser.text("body").contains("abe.html"));

    browser.press(&["h"]);
    browser.shows("#who", "Student ");
    let page = browser.text("body");
    assert!(["abe", "ann", "bob", "cat", "dan"].iter().all(|id| !page.contains(id)), "{page}");
    browser.press(&["["]);
    browser.shows("#evidence", "<b>bold</b>");
    assert_eq!(browser.value("document.title"), "Marking: Doubling");
    assert_eq!(browser.errors(), serde_json::json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_sorts_filters_and_opens_a_student() {
    let desk = graded_class();
    hand_in(&desk, "eve", LINE_FEED);
    desk.grade();
    let browser = Browser::start();
    browser.open(&format!("file://{}", desk.path("out/index.html").display()));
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

#[test]
#[ignore = "needs Chromium"]
fn typing_is_kept_when_the_marker_moves_away_or_the_class_is_regraded() {
    let desk = graded_class();
    let (_server, site) = review(&desk, "kim");
    let browser = Browser::start();
    browser.open(&site.address());
    browser.press(&["2", "j"]);
    browser.shows("#news", "ann: what you typed is not saved");
    browser.press(&["k"]);
    desk.grade();
    browser.shows("#news", "The class was regraded");
    browser.press(&[".5", ENTER]);
    eventually("the whole mark is saved", || score(&desk, "ann", "essay") == 2.5);
}
