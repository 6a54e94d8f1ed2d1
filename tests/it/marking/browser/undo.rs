//! Undo, Redo and Withdraw say what happened, and a double click acts once.

use super::super::webdriver::{CONTROL, ENTER, TAB};
use super::super::{graded_class, mark, scores, stored_marks};
use super::{compared_class, page};

#[test]
#[ignore = "needs Chromium"]
fn undo_names_the_change_goes_there_and_can_be_redone() {
    let desk = graded_class();
    let (_server, _, browser) = page(&desk);
    browser.press(&["4"]);
    browser.double_click("#marking .primary");
    assert_eq!(browser.text("#who"), "bob");
    browser.press(&["3", ENTER]);
    browser.click("[data-view=causes]");
    browser.reload();
    browser.double_click("#undo");
    assert_eq!(browser.text("#message"), "Undone. bob, essay: from 3 / 5 to no mark.");
    assert_eq!(browser.text("#who"), "bob");
    assert_eq!(scores(&desk, "essay"), "4 null null null");
    browser.chord(CONTROL, "y");
    assert_eq!(browser.text("#message"), "Redone. bob, essay: from no mark to 3 / 5.");

    mark(&desk, "out bob essay 1 --by lee").exits(0);
    browser.chord(CONTROL, "z");
    browser.shows(
        "#message",
        "Nothing was undone: it was marked again since. bob, essay stays at 1 / 5 by lee.",
    );

    browser.press(&["j"]);
    mark(&desk, "out cat essay 1 --by lee").exits(0);
    browser.shows("#changed-notice", "This answer now has 1 / 5 by lee.");
    browser.press(&["5", ENTER]);
    browser.shows("#message", "a conflict between 1 / 5 by lee and 5 / 5 by kim");
    browser.chord(CONTROL, "z");
    browser.shows("#message", "another marker's mark still applies");
    browser.chord(CONTROL, "y");
    browser.shows("#message", "Redone, but there is a conflict.");

    browser.click("#queue button");
    desk.copy(desk.path("out"), "lee");
    mark(&desk, "lee ann essay 2 --by lee").exits(0);
    desk.run(&["merge-marks", "out", "lee"]).exits(0);
    browser.click("#withdraw");
    browser
        .shows("#message", "another marker's mark still applies. ann, essay: still 2 / 5 by lee.");
}

#[test]
#[ignore = "needs Chromium"]
fn a_decision_on_a_pair_or_group_is_saved_once_and_can_be_withdrawn() {
    let desk = compared_class();
    let (_server, _, browser) = page(&desk);
    browser.click("[data-view=pairs]");
    browser.click("#confirm");
    browser.double_click("#penalty-confirm");
    assert_eq!(stored_marks(&desk).len(), 2);
    browser.click("#undo");
    browser.shows("#message", "from copying confirmed to no decision");
    desk.grade();
    assert!(!desk.read("out/results.json").contains("copying, confirmed"));
    browser.shows("#message", "The class was regraded");

    browser.click("[data-view=causes]");
    browser.press(&["9", TAB, "Forgiven"]);
    browser.double_click("#apply");
    assert_eq!(scores(&desk, "code"), "10 9 9 5");
    browser.value("sessionStorage.clear()");
    browser.reload();
    browser.click("[data-view=causes]");
    browser.shows("#group-marks", "9 by kim: Forgiven");
    browser.double_click("#group-marks button");
    browser.shows("#changes", "bob, code: from 9 / 10 to the automatic 0 / 10.");
    assert_eq!(scores(&desk, "code"), "10 0 0 5");
    assert_eq!(stored_marks(&desk).len(), 8);
}

#[test]
#[ignore = "needs Chromium"]
fn a_mark_on_an_item_removed_from_the_rubric_can_be_withdrawn() {
    let desk = graded_class();
    mark(&desk, "out cat style -1").exits(0);
    desk.write("rubrics/a.toml", super::super::RUBRIC.replace("\"style\"", "\"layout\"")).grade();
    let (_server, _, browser) = page(&desk);
    browser.click("#item [value=style]");
    browser.click("#queue button:nth-child(3)");
    browser.click("#withdraw");
    browser.shows("#message", "from a mark that is set aside to no mark");
    assert!(!mark(&desk, "out --list").stdout.contains("style"));
}
