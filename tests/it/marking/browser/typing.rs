//! Typed text is never a command.

use super::super::webdriver::{ALT, CONTROL, ENTER, ESCAPE, TAB};
use super::super::{RUBRIC, graded_class, mark, scores, stored_marks};
use super::{compared_class, page};

#[test]
#[ignore = "needs Chromium"]
fn words_in_the_mark_box_stay_there_and_the_message_has_the_stored_value() {
    let dir = graded_class();
    let (_server, _, browser) = page(&dir);
    browser.press(&["4/5", ENTER]);
    browser.shows("#message", "ann, essay: 4 / 5 saved.");
    for words in ["2 output", "half", "ok 3", "k 3", "just right"] {
        browser.press(&[words, ENTER]);
        browser.shows(".error", &format!("“{words}” is not a number."));
        assert_eq!(browser.text("#who"), "bob");
    }
    // Outside the box, a word may start with a letter that moves to another student.
    browser.press(&[ESCAPE, "know", ENTER]);
    assert_eq!([browser.text("#who"), browser.field("#mark-value")], ["bob", "know"]);

    browser.press(&["7/2", TAB, &format!("Missing cases:{ENTER}0{ENTER}1{ENTER}")]);
    browser.chord(CONTROL, ENTER);
    browser.shows("#message", "bob, essay: 3.5 / 5 saved.");
    assert_eq!(scores(&dir, "essay"), "4 3.5 null null");
    assert_eq!(stored_marks(&dir).len(), 2);
}

#[test]
#[ignore = "needs Chromium"]
fn confirming_a_copy_needs_a_second_step_that_typing_cannot_trigger() {
    let dir = compared_class();
    let (_server, _, browser) = page(&dir);
    browser.click("[data-view=pairs]");
    browser.press(&["only", ENTER]);
    assert_eq!(browser.field("#pair-comment"), "only\n");
    for keys in ["yes", ENTER, " "] {
        browser.press(&[ESCAPE]);
        browser.double_click("#confirm");
        browser.shows("#penalty", "This takes 100% off the total of");
        browser.press(&[keys]);
    }
    assert!(stored_marks(&dir).is_empty());
    browser.press(&[ESCAPE]);
    browser.click("#confirm");
    browser.chord(CONTROL, ENTER);
    browser.shows("#message", "copying confirmed. The total of");
}

#[test]
#[ignore = "needs Chromium"]
fn a_number_typed_after_a_rejected_shortcut_does_not_become_a_mark() {
    let dir = graded_class();
    let cap = "[[item]]\nid = 'tidy'\ncap = 3\nmanual = true\n";
    dir.write("rubrics/a.toml", format!("{RUBRIC}{cap}")).grade();
    let (_server, _, browser) = page(&dir);
    browser.click("#files summary");
    browser.chord(ALT, "l");
    browser.press(&["1", ENTER, "On the first line"]);
    browser.shows(".error", "first open a text file");
    assert_eq!(browser.field("#mark-comment"), "1\nOn the first line");

    browser.click("#item [value=tidy]");
    browser.chord(ALT, "d");
    browser.press(&["1", ENTER, "Untidy", ENTER]);
    browser.shows(".error", "This item takes no deductions.");
    assert!(stored_marks(&dir).is_empty());
}

/// Words of random letters, so that every key starts one and ends one, with numbers among them.
fn random_line(random: &mut fastrand::Rng) -> String {
    let letters = "abcdefghijklmnopqrstuvwxyzjknprdyuYU[]?,'é".chars().collect::<Vec<_>>();
    let mut line = String::new();
    for _ in 0..random.usize(1..4) {
        line.extend((0..random.usize(1..5)).map(|_| letters[random.usize(..letters.len())]));
        line += [" ", " ", " 2 ", ", "][random.usize(..4)];
    }
    format!("{}{line}word{ENTER}", ["", "", "3 "][random.usize(..3)])
}

#[test]
#[ignore = "needs Chromium"]
fn random_words_in_each_view_change_no_stored_mark() {
    let dir = compared_class();
    mark(&dir, "out bob code 9 --comment Forgiven --by lee").exits(0);
    let (_server, _, browser) = page(&dir);
    // There is then something to undo, redo, withdraw and reuse.
    browser.click("#add-deduction");
    browser.press(&["1", ENTER, "Vague", ENTER, ENTER, "3", ENTER, "2", ENTER]);
    browser.click("#undo");
    let files = || std::fs::read_dir(dir.path("out/marks")).unwrap().count();
    let before = (files(), stored_marks(&dir));

    let mut random = fastrand::Rng::with_seed(14);
    for (view, places) in [
        ("answers", ["#mark-value", "#mark-comment", "#who", "#queue button", ".toggle"]),
        (
            "causes",
            ["#group-value", "#group-comment", "#cause", "#groups button", "#members input"],
        ),
        ("pairs", ["#pair-comment", "#left h2", "#pair-list button", "#next-part", "#confirm"]),
    ] {
        for place in places {
            browser.click(&format!("[data-view={view}]"));
            browser.click(place);
            for _ in 0..3 {
                let line = random_line(&mut random);
                browser.press(&[&line]);
                assert_eq!(files(), before.0, "{line:?} after a click on {place}");
                browser.press(&[ESCAPE]);
            }
        }
    }
    assert_eq!((files(), stored_marks(&dir)), before);
}
