//! The text and numbers of the feedback page and the class report.

use super::{assert_has, text_of};
use crate::support::{TestDir, item, repository, student};

const THIRDS: &str = "program = 'main.py'\n\
    case = [{ stdout = 'x' }, { stdout = 'y' }, { stdout = 'z' }]\n";

/// A course with these `items`, in which `s` passes one case in three.
fn with_items(head: &str, items: &str) -> TestDir {
    let dir = TestDir::with_suite(THIRDS);
    dir.write("rubrics/a.toml", format!("title = 'A'\nitem = [{items}]\n{head}"));
    dir.write("class/s/main.py", "print(end='x')");
    dir
}

#[test]
fn a_hidden_case_shows_a_safe_cause_its_hint_and_an_explanation() {
    let dir = TestDir::with_suite(
        "program = 'main.py'\n[[case]]\nhidden = true\nhint = 'Sort them.'\n\
         stdin = 'secret'\nstdout = \"a\\nb\\n\"\n",
    );
    dir.write("class/s/main.py", "print('b\\na')").write("class/t/main.py", "int(input())").grade();
    let parts =
        ["1 hidden case failed: lines in the wrong order.", "Sort them.", "A hidden case is"];
    assert_has(&text_of(&dir, "feedback/s"), &parts);
    let crashed = text_of(&dir, "feedback/t");
    assert!(crashed.contains("crashed with ValueError") && !crashed.contains("secret"));
    dir.run(&["check", "a", "class/s"]).says("Hidden cases are extra tests");
}

#[test]
fn every_built_in_hidden_case_has_a_hint() {
    let entries = |path| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let files = entries(repository("testcases")).flat_map(entries);
    let mut hidden = 0;
    for path in files.filter(|path| path.extension().is_some_and(|it| it == "toml")) {
        let suite: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        for case in suite["case"].as_array().unwrap().iter().filter(|it| it.get("hidden").is_some())
        {
            assert!(case.get("hint").is_some(), "{}: {}", path.display(), case["name"]);
            hidden += 1;
        }
    }
    assert!(hidden > 100);
}

#[test]
fn evidence_is_a_list_of_sentences_with_failures_first() {
    let dir = with_items("", "{ id = 'main', marks = 3, suite = 'main' }");
    let sentences =
        ["The cases “case 2” and “case 3” failed: wrong output.", "1 of 3 cases passed."];
    assert_eq!(item(student(&dir.grade(), "s"), "main")["evidence"], sentences.join(" "));
    let list = format!("<li>{}</li>", sentences.join("</li><li>"));
    assert_has(&dir.read("out/feedback/s.html"), &[&list]);
}

#[test]
fn a_marker_sees_unmet_items_and_no_media_note_without_a_transcript() {
    let items = "{ id = 'main', marks = 3, suite = 'main' }, \
        { id = 'look', marks = 1, manual = true, show = ['behaviour'] }, \
        { id = 'essay', marks = 1, manual = true, file = 'essay.txt', show = ['behaviour'] }";
    let results = with_items("", items).grade();
    let evidence = |id| item(student(&results, "s"), id)["evidence"].clone();
    assert_eq!(evidence("look"), "This item needs manual review. These items are not met: main.");
    assert!(
        evidence("essay").as_str().unwrap().ends_with("submitted. These items are not met: main.")
    );
}

#[test]
fn a_diff_does_not_highlight_the_placeholder_for_empty_output() {
    let dir = TestDir::with_suite(THIRDS);
    dir.write("class/s/main.py", "pass").grade();
    assert_has(&dir.read("out/feedback/s.html"), &["<mark>x</mark>", ">(nothing)</span>"]);
}

#[test]
fn a_case_that_was_not_graded_is_not_counted_as_failed() {
    let dir = with_items("", "{ id = 'main', marks = 3, suite = 'main' }");
    dir.write("reference/a/main.py", "import not_installed");
    dir.run(&["grade", "a", "class", "--out", "out"]).exits(3);
    let parts = ["|This item was not graded: the reference", "1 of 3 cases passed, 2 not decided"];
    assert_has(&dir.read("out/index.html"), &["<pre>Traceback"]);
    assert_has(&text_of(&dir, "feedback/s"), &parts);
}

#[test]
fn a_line_explains_the_rounding() {
    let items = "{ id = 'p', marks = 1, suite = 'main' }, { id = 'q', marks = 1, suite = 'main' }";
    let dir = with_items("", items);
    dir.grade();
    let parts = ["|0.33 / 1|", "|Rounding (", "|+0.01|Total|0.67 / 2|"];
    assert_has(&text_of(&dir, "feedback/s"), &parts);
    assert_has(&text_of(&dir, "index"), &["|Rounding|", "|0.33|0.33|+0.01|"]);
    dir.run(&["check", "a", "class/s"]).says("exact marks): +0.01\nMarks: 0.67 of 2");
}

#[test]
fn a_student_never_sees_a_pattern() {
    let items = "{ id = 'main', marks = 3, suite = 'main' }, \
        { id = 'essay', marks = 3, manual = true, file = 'q2.*' }";
    let dir = with_items("", items);
    dir.write("testcases/a/main.toml", THIRDS.replace("main.py", "ma*.py"));
    dir.write("class/unclear/answer.txt", "An essay.").write("class/none/.keep", "").grade();
    assert_has(&text_of(&dir, "feedback/s"), &["a file named q2", "|main.py|"]);
    for id in ["s", "unclear", "none"] {
        let checked = dir.run(&["check", "a", &format!("class/{id}")]).stdout;
        let text = text_of(&dir, &format!("feedback/{id}")) + &checked;
        assert!(!text.contains('*'), "{text}");
    }
}

#[test]
fn the_class_table_gives_each_penalty_with_its_reason() {
    let late =
        "zone = 'UTC'\n[late]\ndue = '2020-05-01 12:00'\nper_day = 10\ncutoff = '2020-05-04 12:00'";
    let dir = with_items(late, "{ id = 'main', marks = 30, suite = 'main' }");
    dir.write("class/t/main.py", "print(end='x')");
    dir.write("roster.csv", "id,submitted\ns,2020-05-03 09:00\nt,2020-05-09 09:00\n");
    dir.run(&["grade", "a", "class", "--out", "out", "--roster", "roster.csv"]).exits(0);
    let parts =
        ["|Penalties|", "|-2| |2 days late, 20% off|", "|-10| |8 days late and after the cutoff"];
    assert_has(&text_of(&dir, "index"), &parts);
    assert_has(&text_of(&dir, "feedback/s"), &["|2 days late, 20% off|-2|Total|8 / 30|"]);
}

#[test]
fn a_bonus_is_labelled_and_stays_out_of_the_total() {
    let items = "{ id = 'main', marks = 3, suite = 'main' }, \
        { id = 'extra', marks = 9, suite = 'main', bonus = true }, \
        { id = 'art', marks = 2, manual = true, bonus = true }";
    let dir = with_items("", items);
    dir.grade();
    let parts = ["|extra| |bonus|", "|+3 of 9|", "|worth 2|", "with bonus marks|4 / 3|"];
    assert_has(&text_of(&dir, "feedback/s"), &parts);
    assert_has(&text_of(&dir, "index"), &["|extra (bonus)|", "to 3+: 1 student"]);
    dir.run(&["check", "a", "class/s"]).says("extra (bonus)").says("4 of 3 (with bonus marks)\n");
}
