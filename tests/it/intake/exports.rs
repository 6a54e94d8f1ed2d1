//! Every format gives the same mark, gives none to a student who needs review, and keeps names as text.

use std::fs::File;

use calamine::{Data, Reader, Xlsx};

use super::{RIGHT, names_in};
use crate::support::{TestDir, as_people_save};

const FORMULA: &str = "=1+1";

/// Student 11 passes a case worth 1 and adds a debug line in the one worth 9. Student 12 needs
/// manual review.
fn graded() -> TestDir {
    let cases = "case = [{ stdout = \"ok\\n\" }, { stdin = 'x', stdout = \"ok\\n\", weight = 9 }]";
    let dir = TestDir::with_suite(&format!("program = 'main.py'\n{cases}"));
    dir.write(
        "class/11/main.py",
        "import sys\nprint('ok')\nif sys.stdin.read(): print('Grade :=>> <debug>')",
    );
    dir.write("class/12/other.py", RIGHT)
        .write("roster.csv", format!("id,name\n11,{FORMULA}\n12,Bo\n"));
    dir.run(&["grade", "a", "class", "--out", "out", "--roster", "roster.csv"]).exits(0);
    dir
}

fn export(dir: &TestDir, format: &str, more: &[&str]) -> String {
    let output = dir.run(&[&["export", "out", "--format", format, "--to", "file"], more].concat());
    output.exits(0).says("12 (Bo) needs manual review");
    String::from_utf8_lossy(&std::fs::read(dir.path("file")).unwrap()).into_owned()
}

#[test]
fn tables_have_final_marks_only() {
    let dir = graded();
    let text = export(&dir, "csv", &[]);
    assert!(text.contains("11,'=1+1,graded,1,10,") && text.contains("12,Bo,needs-review,,10,"));
    for (format, last_row) in [
        ("canvas", "'=1+1,11,,,,1"),
        ("moodle", "Participant 11,'=1+1,1,10,-,Marks: main 1 of 10"),
        ("blackboard", r#""11","1""#),
        ("brightspace", ",#11,1,#"),
    ] {
        assert_eq!(export(&dir, format, &[]).lines().last(), Some(last_row));
    }
    export(&dir, "xlsx", &[]);
    let mut book = Xlsx::new(File::open(dir.path("file")).unwrap()).unwrap();
    let sheet = book.worksheet_range_at(0).unwrap().unwrap();
    let rows: Vec<&[Data]> = sheet.rows().collect();
    let score = rows[0].iter().position(|cell| cell == "score").unwrap();
    assert_eq!(
        [&rows[1][1], &rows[1][score], &rows[2][score]],
        [&Data::String(FORMULA.into()), &Data::Float(1.0), &Data::Empty]
    );
}

#[test]
fn reports_have_final_marks_and_escaped_output() {
    let dir = graded();
    let gradescope: serde_json::Value =
        serde_json::from_str(&export(&dir, "gradescope", &[])).unwrap();
    assert_eq!((&gradescope["11"]["score"], gradescope["12"].get("score")), (&1.into(), None));
    assert!(gradescope["11"]["tests"][0]["output"].as_str().unwrap().contains("<debug>"));

    let vpl = export(&dir, "vpl", &[]);
    let grades: Vec<&str> = vpl.lines().filter(|line| line.contains(":=>>")).collect();
    assert!(grades == ["Grade :=>> 1"] && vpl.contains("<debug>"), "{vpl}");

    let junit = export(&dir, "junit", &[]);
    assert!(
        junit.contains("&lt;debug")
            && junit.contains("1 of 10")
            && junit.ends_with("</testsuites>\n"),
        "{junit}"
    );
}

#[test]
fn a_canvas_gradebook_is_filled_in_however_it_was_saved() {
    let template = "Student,ID,SIS Login ID,Section,Quiz (7),A (8),Final Score\n\
                    \x20   Points Possible,,,,5,20,(read only)\n\
                    \"One, Ann\",11,007,2N,4,,80\n\
                    Bo,12,008,2N,3,9,60\n\
                    Cy,13,009,2N,2,5,40\n\
                    Mean,,,,3,7,60\n";
    let dir = graded();
    let semicolons = template.replace(',', ";").replace("One; Ann", "One, Ann").into_bytes();
    for saved in as_people_save(template).into_iter().chain([semicolons]) {
        dir.write("theirs.csv", saved);
        let filled = export(&dir, "canvas", &["--template", "theirs.csv"]);
        assert_eq!(
            filled,
            "Student,ID,SIS Login ID,Section,A (8)\n    Points Possible,,,,20\n\"One, Ann\",11,007,2N,2\n"
        );
    }
    dir.write("theirs.csv", template.replace("A (8)", "B (8)"));
    let args = ["export", "out", "--format", "canvas", "--to", "file", "--template", "theirs.csv"];
    dir.run(&args).exits(2).says("name one with --column");
}

#[test]
fn a_moodle_worksheet_changes_in_two_columns_and_gets_its_feedback_zip() {
    let template = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
                    Participant 11,Ann_One,,10.00,-,\n\
                    Participant 12,Bo,,10.00,-,See me\n";
    let dir = graded();
    dir.write("theirs.csv", template);
    let filled = export(&dir, "moodle", &["--template", "theirs.csv"]);
    let header = template.lines().next().unwrap();
    assert_eq!(filled, format!("{header}\nParticipant 11,Ann_One,1,10.00,-,Marks: main 1 of 10\n"));
    assert_eq!(
        names_in(&dir, "file-feedback.zip"),
        ["1 1_11_assignsubmission_file_/feedback.html"]
    );
}

#[test]
fn the_feedback_zip_has_every_page() {
    let dir = graded();
    export(&dir, "feedback", &[]);
    assert_eq!(names_in(&dir, "file"), ["11.html", "12.html"]);
    let mut zip = zip::ZipArchive::new(File::open(dir.path("file")).unwrap()).unwrap();
    let page = std::io::read_to_string(zip.by_name("11.html").unwrap()).unwrap();
    assert_eq!(page, dir.read("out/feedback/11.html"));
}

#[test]
fn only_an_unchanged_export_is_overwritten() {
    let dir = graded();
    let to = |format, path, more: &[&str]| {
        dir.run(&[&["export", "out", "--format", format, "--to", path], more].concat())
    };
    dir.write("theirs.csv", "Student,ID,Section,A (8)\nAnn,11,,\n")
        .write("up-feedback.zip", "mine");
    let kept = [
        "theirs.csv",
        "roster.csv",
        "rubrics/a.toml",
        "class/11/main.py",
        "out/results.json",
        "out/gradebook.csv",
        "out/index.html",
        "out/feedback/11.html",
    ];
    for path in kept {
        let before = dir.read(path);
        to("canvas", path, &["--template", "./theirs.csv"]).exits(2).says("another name");
        assert_eq!(dir.read(path), before);
    }
    to("moodle", "up.csv", &[]).exits(2).says("up-feedback.zip");
    assert!(!dir.path("up.csv").exists());

    to("csv", "up.csv", &[]).exits(0);
    to("canvas", "up.csv", &[]).exits(0);
    to("canvas", "up.csv", &["--template", "up.csv"]).exits(2).says("an input");
    dir.write("up.csv", dir.read("up.csv") + "Cy,13,,,,7\n");
    to("canvas", "up.csv", &[]).exits(2).says("would be overwritten");
}

#[test]
fn a_manual_mark_that_no_longer_applies_gives_a_warning() {
    let dir = graded();
    dir.run(&["mark", "out", "11", "main", "7"]).exits(0);
    dir.write("class/11/main.py", "print('other work')").grade();
    dir.run(&["export", "out", "--format", "canvas", "--to", "up.csv"])
        .exits(0)
        .says("manual mark");
    assert!(!dir.read("up.csv").contains(",11,"));
}
