//! Undo, Redo and Withdraw say what happened, and a double click acts once.

use super::super::webdriver::{CONTROL, ENTER, TAB};
use super::super::{graded_class, mark, scores, stored_marks};
use super::{compared_class, page};

#[test]
#[ignore = "needs Chromium"]
fn undo_names_the_change_goes_there_and_can_be_redone() {
    let dir = graded_class();
    let (_server, _, browser) = page(&dir);
    browser.press(&["4"]);
    browser.double_click("#marking .primary");
    assert_eq!(browser.text("#who"), "bob");
    browser.press(&["3", ENTER]);
    browser.click("[data-view=causes]");
    browser.reload();
    browser.double_click("#undo");
    assert_eq!(browser.text("#message"), "Undone. bob, essay: from 3 / 5 to no mark.");
    assert_eq!(browser.text("#who"), "bob");
    assert_eq!(scores(&dir, "essay"), "4 null null null");
    browser.chord(CONTROL, "y");
    assert_eq!(browser.text("#message"), "Redone. bob, essay: from no mark to 3 / 5.");

    mark(&dir, "out bob essay 1 --by lee").exits(0);
    browser.chord(CONTROL, "z");
    browser.shows(
        "#message",
        "Nothing was undone: it was marked again since. bob, essay stays at 1 / 5 by lee.",
    );

    browser.press(&["j"]);
    mark(&dir, "out cat essay 1 --by lee").exits(0);
    browser.shows("#changed-notice", "This answer now has 1 / 5 by lee.");
    browser.press(&["5", ENTER]);
    browser.shows("#message", "a conflict between 1 / 5 by lee and 5 / 5 by kim");
    browser.chord(CONTROL, "z");
    browser.shows("#message", "another marker's mark still applies");
    browser.chord(CONTROL, "y");
    browser.shows("#message", "Redone, but there is a conflict.");

    browser.click("#queue button");
    dir.copy(dir.path("out"), "lee");
    mark(&dir, "lee ann essay 2 --by lee").exits(0);
    dir.run(&["merge-marks", "out", "lee"]).exits(0);
    browser.click("#withdraw");
    browser
        .shows("#message", "another marker's mark still applies. ann, essay: still 2 / 5 by lee.");
}

#[test]
#[ignore = "needs Chromium"]
fn a_decision_on_a_pair_or_group_is_saved_once_and_can_be_withdrawn() {
    let dir = compared_class();
    let (_server, _, browser) = page(&dir);
    browser.click("[data-view=pairs]");
    browser.click("#confirm");
    browser.double_click("#penalty-confirm");
    assert_eq!(stored_marks(&dir).len(), 2);
    browser.click("#undo");
    browser.shows("#message", "from copying confirmed to no decision");
    dir.grade();
    assert!(!dir.read("out/results.json").contains("copying, confirmed"));
    browser.shows("#message", "The class was regraded");

    browser.click("[data-view=causes]");
    browser.press(&["9", TAB, "Forgiven"]);
    browser.double_click("#apply");
    assert_eq!(scores(&dir, "code"), "10 9 9 5");
    browser.value("sessionStorage.clear()");
    browser.reload();
    browser.click("[data-view=causes]");
    browser.shows("#group-marks", "9 by kim: Forgiven");
    browser.double_click("#group-marks button");
    browser.shows("#changes", "bob, code: from 9 / 10 to the automatic 0 / 10.");
    assert_eq!(scores(&dir, "code"), "10 0 0 5");
    assert_eq!(stored_marks(&dir).len(), 8);
}

#[test]
#[ignore = "needs Chromium"]
fn a_mark_on_an_item_removed_from_the_rubric_can_be_withdrawn() {
    let dir = graded_class();
    mark(&dir, "out cat style -1").exits(0);
    dir.write("rubrics/a.toml", super::super::RUBRIC.replace("\"style\"", "\"layout\"")).grade();
    let (_server, _, browser) = page(&dir);
    browser.click("#item [value=style]");
    browser.click("#queue button:nth-child(3)");
    browser.click("#withdraw");
    browser.shows("#message", "from a mark that is set aside to no mark");
    assert!(!mark(&dir, "out --list").stdout.contains("style"));
}
