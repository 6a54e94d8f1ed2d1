//! Unsaved input is never lost.

use super::super::http::{eventually, review};
use super::super::webdriver::{CONTROL, ENTER, ESCAPE, TAB};
use super::super::{LINE_FEED, graded_class, mark, scores, stored_marks, submit};
use super::{compared_class, page};

#[test]
#[ignore = "needs Chromium"]
fn drafts_survive_changing_student_or_view_a_reload_and_a_restart() {
    let dir = compared_class();
    let (server, _, browser) = page(&dir);
    browser.press(&["2", TAB, "Half a thought", ESCAPE, "j"]);
    browser.click_edge("#files [data-line='1']");
    browser.press(&["On a line"]);
    browser.click("[data-view=causes]");
    browser.press(&["9", TAB, "A reason"]);
    browser.click("[data-view=pairs]");
    browser.press(&["Alike"]);
    browser.reload();
    assert_eq!(browser.field("#pair-comment"), "Alike");
    eventually("the server has the drafts", || browser.value("localStorage.length") == 0);

    // A different port proves that the drafts come from the server and not from the browser.
    let (other_server, site) = review(&dir, "kim");
    drop(server);
    browser.open(&site.address());
    assert_eq!(browser.text("#queue .unsaved"), "unsaved|unsaved");
    assert_eq!(
        [browser.field("#mark-value"), browser.field("#mark-comment")],
        ["2", "Half a thought"]
    );
    browser.press(&["j"]);
    assert_eq!(browser.field(".line-comment textarea"), "On a line");
    browser.click("[data-view=causes]");
    browser.shows("#groups", "unsaved");
    assert_eq!(browser.field("#group-comment"), "A reason");
    browser.click("[data-view=pairs]");
    browser.shows("#pair-list", "unsaved");

    // The browser keeps what is typed while the server is down.
    drop(other_server);
    browser.press(&[", in every line"]);
    browser.shows("#alert", "Markwell is not responding.");
    let port = site.host.split_once(':').unwrap().1;
    let mut again = dir.command(&["review", "out", "--by", "kim", "--port", port]);
    let (_server, site) = super::super::http::serve(&mut again);
    browser.open(&site.address());
    assert_eq!(browser.field("#pair-comment"), "Alike, in every line");
    assert!(stored_marks(&dir).is_empty());

    browser.click("#dismiss");
    browser.press(&[", but short"]);
    browser.click("#save-comment");
    browser.shows("#pair-history", "Alike, in every line, but short");
    assert_eq!(browser.text("#pair-list .unsaved"), "");
}

#[test]
#[ignore = "needs Chromium"]
fn a_regrade_keeps_the_draft_and_changed_work_needs_a_second_save() {
    let dir = graded_class();
    let (_server, _, browser) = page(&dir);
    browser.press(&["2"]);
    dir.write("class/ann/essay.txt", "Rewritten.").grade();
    browser.shows("#message", "The class was regraded");
    browser.press(&[".5", ENTER]);
    browser.shows(".error", "The work has changed since you typed this.");
    browser.press(&[ENTER]);
    assert_eq!(scores(&dir, "essay"), "2.5 null null null");
}

#[test]
#[ignore = "needs Chromium"]
fn a_group_keeps_its_unselected_students_and_shows_another_markers_mark() {
    let dir = graded_class();
    submit(&dir, "eve", LINE_FEED);
    dir.grade();
    let (_server, _, browser) = page(&dir);
    browser.click("[data-view=causes]");
    browser.click("#members input");
    browser.press(&["j", "k"]);
    browser.reload();
    browser.shows("#apply", "Apply to 2 students");
    browser.press(&["9", TAB, "Forg"]);
    mark(&dir, "out cat code 1 --by lee --comment Copied").exits(0);
    browser.shows("#members", "by lee");
    browser.press(&["iven"]);
    browser.chord(CONTROL, ENTER);
    browser.shows("#message", "eve, code: 9 / 10 saved.");
    assert_eq!(browser.text("#apply"), "Apply to 0 students");
    assert_eq!(scores(&dir, "code"), "10 0 1 5");
    assert!(dir.read("out/feedback/eve.html").contains("Forgiven"));
}
