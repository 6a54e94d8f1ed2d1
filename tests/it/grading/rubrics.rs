//! How verdicts become marks.

use serde_json::{Value, json};

use super::{check, printing};
use crate::support::{TestDir, item, student};

/// Grades one student under `rubric`. Of the suite `main`, the two cases tagged `easy`
/// pass and the one tagged `hard` fails.
fn graded(rubric: &str) -> Value {
    let case = |tag, stdout| format!("[[case]]\ntags = ['{tag}']\nstdout = '{stdout}'\n");
    let dir = TestDir::with_suite(&format!(
        "program = 'main.py'\n{}{}",
        case("easy", "x").repeat(2),
        case("hard", "y")
    ));
    dir.write("rubrics/a.toml", format!("title = 'A'\n{rubric}"))
        .write("class/s/main.py", printing("x"));
    student(&dir.grade(), "s").clone()
}

fn on_main(id: &str, keys: &str) -> String {
    format!("[[item]]\nid = '{id}'\nsuite = 'main'\n{}\n", keys.replace("; ", "\n"))
}

#[test]
fn thirds_are_rounded_once() {
    let student = graded(&["a", "b", "c"].map(|id| on_main(id, "marks = 1")).concat());
    assert_eq!(item(&student, "a")["score"], 0.67);
    assert_eq!(student["score"], 2);
}

#[test]
fn marks_are_shared_all_or_nothing_or_in_tiers() {
    let student = graded(
        &[
            on_main("shared", "marks = 9"),
            on_main("all", "marks = 9; all_or_nothing = true"),
            on_main("tagged", "marks = 9; tag = 'easy'"),
            on_main("tiers", "marks = 9; tiers = [{ marks = 4, tag = 'easy' }, { marks = 9 }]"),
            on_main("free", "marks = 0"),
        ]
        .concat(),
    );
    let lines =
        student["items"].as_array().unwrap().iter().map(|item| json!([item["score"], item["met"]]));
    assert_eq!(
        json!(lines.collect::<Vec<_>>()),
        json!([[6, false], [0, false], [9, true], [4, false], [0, false]])
    );
    assert!(item(&student, "shared")["evidence"].as_str().unwrap().contains("2 of 3 cases passed"));
}

#[test]
fn a_deduction_stops_at_its_groups_floor_and_a_cap_limits_the_total() {
    let student = graded(
        &[
            "[[group]]\nid = 'g'\nfloor = 0\n".to_owned(),
            on_main("small", "marks = 2; tag = 'easy'; group = 'g'"),
            on_main("fine", "marks = -5; tag = 'hard'; group = 'g'"),
            on_main("large", "marks = 10; tag = 'easy'"),
            on_main("limit", "cap = 7.5; tag = 'hard'"),
        ]
        .concat(),
    );
    assert_eq!(item(&student, "fine")["score"], -5);
    assert_eq!(student["adjustments"][0]["marks"], 3);
    assert_eq!(item(&student, "limit")["score"], -2.5);
    assert_eq!(student["score"], 7.5);
}

#[test]
fn there_is_no_letter_until_manual_items_are_marked() {
    let start = format!("[letters]\nA = 80\nB = 60\nF = 0\n{}", on_main("run", "marks = 9"));
    assert_eq!(graded(&start)["letter"], "B");
    let student = graded(&format!("{start}[[item]]\nid = 'essay'\nmarks = 1\nmanual = true\n"));
    assert_eq!(
        json!([student["status"], student["score"], student["letter"]]),
        json!(["needs-review", 6, null])
    );
    assert!(item(&student, "essay")["score"].is_null() && item(&student, "essay")["met"].is_null());
}

#[test]
fn a_tiny_loss_is_never_rounded_to_full_marks() {
    let cases = "[[case]]\nweight = 99.999\nstdout = 'x'\n[[case]]\nweight = 0.001\nstdout = 'y'\n";
    check(cases, printing("x"), &[]).exits(1).says("9.99 of 10");
    let results = check(cases, printing("x"), &["--json"]).exits(1).json();
    assert_eq!(results["students"][0]["score"], 9.99);
    assert_eq!(results["students"][0]["items"][0]["met"], false);
}

#[test]
fn a_missing_file_scores_zero_without_deductions() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = 'x'\n");
    dir.write(
        "rubrics/a.toml",
        format!("title = 'A'\n{}{}", on_main("run", "marks = 5"), on_main("fine", "marks = -2")),
    );
    dir.write("class/here/main.py", printing("x"));
    std::fs::create_dir(dir.path("class/away")).unwrap();
    let output = dir.run(&["grade", "a", "class", "--out", "out"]).exits(0);
    assert!(
        output.stderr.contains("warning") && output.stderr.contains("away"),
        "{}",
        output.stderr
    );
    let results = dir.json("out/results.json");
    let away = student(&results, "away");
    assert_eq!(
        json!([away["status"], away["score"], item(away, "fine")["score"]]),
        json!(["graded", 0, 0])
    );
    assert_eq!(away["cases"][0]["verdict"], "missing");
}

fn due_in_new_york(roster: &str) -> TestDir {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = 'x'\n");
    let policy =
        "title = 'A'\nzone = 'America/New_York'\n[late]\ndue = '2026-10-31 23:59'\nper_day = 10\n";
    dir.write("rubrics/a.toml", policy.to_owned() + &on_main("run", "marks = 10"));
    for id in roster.lines().filter_map(|row| row.split(',').next()) {
        dir.write(&format!("class/{id}/main.py"), printing("x"));
    }
    dir.write("roster.csv", format!("id,submitted,due\n{roster}"));
    dir
}

const WITH_ROSTER: [&str; 7] = ["grade", "a", "class", "--out", "out", "--roster", "roster.csv"];

#[test]
fn lateness_follows_the_rubrics_zone_across_daylight_saving() {
    let dir = due_in_new_york(
        "edge,2026-10-31 23:59:59,\nlate,2026-11-01 23:30,\nlater,2026-11-02 00:00,\nexcused,2026-11-04 12:00,2026-11-04 23:59\n",
    );
    crate::support::CommandOutput::of(dir.command(&WITH_ROSTER).env("TZ", "Asia/Tokyo")).exits(0);
    let results = dir.json("out/results.json");
    let scores = ["edge", "late", "later", "excused"].map(|id| &student(&results, id)["score"]);
    assert_eq!(json!(scores), json!([10, 9, 8, 10]));
}

#[test]
fn last_terms_due_date_stops_the_grading() {
    let dir = due_in_new_york("one,2027-10-30 12:00,\ntwo,2027-10-31 12:00,\n");
    dir.run(&WITH_ROSTER).exits(2).says("2026-10-31 23:59");
    assert!(!dir.path("out/results.json").exists());
}

#[test]
fn one_very_late_student_can_be_graded_alone() {
    let dir = due_in_new_york("one,2027-10-30 12:00,\n");
    dir.run(&WITH_ROSTER).exits(0).says("2026-10-31 23:59");
    assert_eq!(student(&dir.json("out/results.json"), "one")["score"], 0);
}

const AROUND_THE_CUTOFF: &str = "early,2026-10-31 12:00,\nedge,2026-11-02 23:59:59,\n\
    after,2026-11-03 00:00,\nextended,2026-11-05 12:00,2026-11-05 23:59\n";

/// The scores of [`AROUND_THE_CUTOFF`] with `keys` in place of the usual late policy.
fn scores_with_late_policy(keys: &str) -> (TestDir, Value) {
    let dir = due_in_new_york(AROUND_THE_CUTOFF);
    let usual = "due = '2026-10-31 23:59'\nper_day = 10";
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml").replace(usual, keys));
    dir.run(&WITH_ROSTER).exits(0);
    let results = dir.json("out/results.json");
    let scores = ["early", "edge", "after", "extended"].map(|id| &student(&results, id)["score"]);
    (dir, json!(scores))
}

#[test]
fn work_after_the_cutoff_earns_nothing_unless_it_has_an_extension() {
    let (dir, scores) =
        scores_with_late_policy("due = '2026-10-31 23:59'\nper_day = 10\ncutoff = '2026-11-02'");
    assert_eq!(scores, json!([10, 8, 0, 10]));
    assert!(dir.read("out/feedback/after.html").contains("after the cutoff"));
    dir.run(&["mark", "out", "after", "late-days", "1"]).exits(0);
    assert_eq!(student(&dir.json("out/results.json"), "after")["score"], 9);

    assert_eq!(scores_with_late_policy("cutoff = 2026-11-02T23:59:00").1, json!([10, 10, 0, 10]));
}

#[test]
fn a_cutoff_before_the_due_time_is_an_error() {
    let dir = due_in_new_york(AROUND_THE_CUTOFF);
    let rubric = dir.read("rubrics/a.toml").replace("per_day", "cutoff = '2026-10-01'\nper_day");
    dir.write("rubrics/a.toml", rubric).run(&WITH_ROSTER).exits(2).says("before the due time");
}

#[test]
fn a_bonus_adds_to_the_score_but_not_to_the_total() {
    let dir = TestDir::with_suite(
        "program = 'main.py'\n[[case]]\ntags = ['base']\nstdin = '1'\nstdout = '1'\n\
         [[case]]\ntags = ['extra']\nstdin = '2'\nstdout = '2'\n",
    );
    let items = on_main("base", "marks = 10; tag = 'base'")
        + &on_main("extra", "marks = 2; tag = 'extra'; bonus = true");
    dir.write("rubrics/a.toml", format!("title = 'A'\ntotal = 10\n{items}"));
    for folder in ["reference/a", "class/both"] {
        dir.write(&format!("{folder}/main.py"), "print(input(), end='')");
    }
    let results = dir.write("class/base/main.py", printing("1")).grade();
    let scores = ["both", "base"].map(|id| &student(&results, id)["score"]);
    assert_eq!(json!([results["max"], scores]), json!([10, [12, 10]]));
    dir.run(&["check", "a", "class/base"]).exits(0);
    dir.run(&["verify", "a"]).exits(0);

    dir.write("rubrics/a.toml", format!("title = 'A'\n{}", items.replace("= 2", "= -2")));
    dir.run(&["verify", "a"]).exits(2).says("a bonus item must add marks");
}
