//! Reusable deductions, and comments on lines.

use super::super::webdriver::{ALT, CONTROL, ENTER};
use super::super::{graded_class, notebooks, scores};
use super::page;

#[test]
#[ignore = "needs Chromium"]
fn deductions_add_up_and_an_edit_lists_the_marks_that_it_changed() {
    let dir = graded_class();
    let (_server, _, browser) = page(&dir);
    for (cost, reason) in [("1", "Vague"), ("-0.5", "Misspelt")] {
        browser.chord(ALT, "d");
        browser.press(&[cost, ENTER, reason, ENTER]);
    }
    browser.press(&[ENTER]);
    browser.shows("#message", "ann, essay: 3.5 / 5 saved.");
    browser.double_click(".toggle");
    browser.press(&[ENTER, "d2", ENTER, "d1"]);
    assert_eq!(scores(&dir, "essay"), "3.5 4 4.5 null");

    browser.click(".deduction button + button");
    browser.shows("#deduction", "A change applies to 2 students.");
    browser.press(&["2", ENTER, "Too vague", ENTER]);
    assert_eq!(scores(&dir, "essay"), "3.5 4 4.5 null");
    browser.chord(CONTROL, ENTER);
    let changed = "ann, essay: from 3.5 / 5 to 2.5 / 5.|bob, essay: from 4 / 5 to 3 / 5.";
    assert_eq!(browser.text("#changes li"), changed);
    assert_eq!(browser.field("#mark-value"), "3", "the draft follows the edit too");
    assert_eq!(scores(&dir, "essay"), "2.5 3 4.5 null");
    assert!(dir.read("out/feedback/ann.html").contains("Too vague (-2)\nMisspelt (-0.5)"));
    browser.click("#undo");
    assert_eq!(scores(&dir, "essay"), "3.5 4 4.5 null");

    // On an automatic item, a deduction comes off the automatic mark of 5.
    browser.press(&["["]);
    browser.click("#add-deduction");
    browser.press(&["1", ENTER, "Untidy", ENTER, ENTER]);
    browser.shows("#message", "dan, code: 4 / 10 saved.");
    assert_eq!(browser.errors(), serde_json::json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_student_sees_a_comment_at_its_line() {
    let dir = graded_class();
    dir.write("class/ann/double.py", "x = int(input())\ny = x + x\nprint(y, end='')\n").grade();
    let (_server, _, browser) = page(&dir);
    browser.press(&["["]);
    browser.click_edge("#files [data-line='2']");
    browser.press(&["just why y?"]);
    browser.chord(CONTROL, ENTER);
    browser.chord(ALT, "l");
    browser.press(&["3", ENTER, "A mistake of mine"]);
    browser.chord(CONTROL, ENTER);
    browser.chord(CONTROL, "z");
    browser.shows("#message", "Undone. ann, line 3: from a comment to no comment.");
    assert_eq!(browser.text("#files .line-comment p"), "just why y?");

    assert_eq!(scores(&dir, "code"), "10 0 0 5");
    browser.open(&format!("file://{}", dir.path("out/feedback/ann.html").display()));
    assert_eq!(browser.text(".noted, .noted + .line-comment"), "y = x + x|just why y?");
}

#[test]
#[ignore = "needs Chromium"]
fn a_line_of_a_notebook_is_chosen_by_a_click_or_by_its_cell_and_number() {
    let dir = notebooks::class();
    dir.grade();
    let (_server, _, browser) = page(&dir);
    browser.press(&["]]", "j"]);
    browser.shows("#files .answer", "Zelda says");
    browser.click_edge("#files [data-cell='4'] [data-line='2']");
    browser.press(&["Say why"]);
    browser.chord(CONTROL, ENTER);
    browser.shows("#message", "zelda, cell 4, line 2: comment saved.");
    for (cell, line) in [("3", "1"), ("1", "2")] {
        browser.chord(ALT, "l");
        browser.press(&[cell, ENTER, line, ENTER, "Look here"]);
        browser.chord(CONTROL, ENTER);
        browser.shows(&format!("[data-cell='{cell}'] [data-line='{line}'] + div"), "Look here");
    }
    assert_eq!(browser.errors(), serde_json::json!([]));
}
