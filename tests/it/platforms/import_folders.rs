//! Folders of inputs and answers, plain or as Kattis packages.

use super::{as_people_save, import, scores};
use crate::support::TestDir;

const DOUBLE: &str = "print(int(input()) * 2)";

fn pair(dir: &TestDir, stem: &str, input: &str, answer: &str) {
    dir.write(&format!("{stem}.in"), input).write(&format!("{stem}.ans"), answer);
}

#[test]
fn pairs_are_compared_exactly_and_other_files_are_listed() {
    let dir = TestDir::new();
    dir.write("t/1.in", "1\n")
        .write("t/1.out", "2\n")
        .write("t/lone.in", "")
        .write("t/notes.txt", "");
    pair(&dir, "t/secret/2", &format!("21{}\n", " ".repeat(5000)), "42\n");
    import(&dir, "t", &[]).exits(0).says("lone.in").says("notes.txt").says("2 cases (1 hidden)");
    let programs = [DOUBLE, "print(int(input()) + 1)", "print(int(input()) * 2, '')"];
    assert_eq!(scores(&dir, &programs), [100.0, 50.0, 0.0]);
}

#[test]
fn encoding_and_line_endings_do_not_change_pairs() {
    let dir = TestDir::new();
    for (number, (input, answer)) in
        as_people_save("4\n").iter().zip(as_people_save("8\n")).enumerate()
    {
        dir.write(&format!("é t/{number}.IN"), input).write(&format!("é t/{number}.Out"), answer);
    }
    import(&dir, "é t", &["--marks", "3"]).exits(0).says("3 cases");
    assert_eq!(scores(&dir, &[DOUBLE]), [3.0]);
}

#[test]
fn kattis_compares_by_its_validator_flags() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: Halves\nvalidator_flags: float_tolerance 1e-3\n");
    dir.write("p/submissions/accepted/a.py", "");
    pair(&dir, "p/data/sample/1", "1\n", "Half 0.5\n");
    pair(&dir, "p/data/secret/strict/1", "3\n", "Half 1.5\n");
    let strict = "output_validator_flags: case_sensitive space_change_sensitive\n";
    dir.write("p/data/secret/strict/testdata.yaml", strict);
    import(&dir, "p", &[]).exits(0).says("submissions/").says("(1 hidden)");
    let programs = [
        "print('Half', int(input()) / 2 + 0.0004)",
        "print('HALF', int(input()) / 2)",
        "print('Half ', int(input()) / 2)",
        "print('Half', int(input()) / 2 + 0.01)",
    ];
    assert_eq!(scores(&dir, &programs), [100.0, 50.0, 50.0, 0.0]);
}

#[test]
fn kattis_groups_become_items() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n");
    dir.write("p/data/secret/small/test_group.yaml", "max_score: 30\n");
    dir.write("p/data/secret/large/test_group.yaml", "max_score: 70\nscore_aggregation: sum\n");
    for (stem, n) in [
        ("sample/1", 1),
        ("secret/small/1", 2),
        ("secret/small/2", 3),
        ("secret/large/1", 2),
        ("secret/large/2", 50),
    ] {
        pair(&dir, &format!("p/data/{stem}"), &format!("{n}\n"), &format!("{}\n", 2 * n));
    }
    import(&dir, "p", &[]).exits(0);
    assert_eq!(scores(&dir, &[DOUBLE, "print(4)"]), [100.0, 35.0]);
}

#[test]
fn interactive_problems_and_custom_validators_are_reported() {
    let dir = TestDir::new();
    pair(&dir, "p/data/sample/1", "1\n", "2\n");
    dir.write("p/problem.yaml", "validation: custom interactive\n");
    import(&dir, "p", &[]).exits(2).says("interactive");
    dir.write("p/problem.yaml", "validation: custom\n");
    import(&dir, "p", &[]).exits(0).says("own output validator");
}

#[test]
fn a_kattis_package_with_no_limits_gets_the_kattis_defaults() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: P")
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "1");
    import(&dir, "p", &[]).exits(0);
    let suites = std::fs::read_dir(dir.path("testcases/a")).unwrap();
    let text: String =
        suites.map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    assert!(text.contains("memory = 1024") && text.contains("output_limit = 8192"), "{text}");
}
