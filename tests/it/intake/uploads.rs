//! An upload sets only this assignment's column, only for final marks, and says what it changes.

use super::{RIGHT, WRONG, upload};
use crate::support::TestDir;

/// Ann and Bo have 10 and 0, Cy needs review, and Di and Ed submitted nothing.
fn graded() -> TestDir {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml").replace("\"A\"", "'Lab 1'"));
    dir.write("class/1/main.py", RIGHT)
        .write("class/2/main.py", WRONG)
        .write("class/3/other.py", RIGHT);
    dir.write("r.csv", "id,name\n1,Ann\n2,Bo\n3,Cy\n4,Di\n5,Ed\n");
    dir.run(&["grade", "a", "class", "--out", "out", "--roster", "r.csv"]).exits(0);
    dir
}

fn canvas(heading: &str, maximum: &str, cells: [&str; 5]) -> String {
    let rows = (1..).zip(cells).map(|(id, cell)| format!("S,{id},,3,{cell}\n"));
    format!("Student,ID,Section,Quiz (7),{heading}\nPoints Possible,,,5,{maximum}\n")
        + &rows.collect::<String>()
}

#[test]
fn canvas_upload_changes_only_final_marks() {
    let dir = graded();
    let top = "Student,ID,Section,Lab 1 (8)\n    Points Possible,,,10\n";
    for (cells, rows, summary) in [
        (["", "6", "7", "8", ""], "S,1,,10\nS,2,,0\nS,5,,0\n", "2 new, 1 changed, 2 left alone"),
        (["10.00", "EX", "", "N/A", "ex"], "S,1,,10\n", "0 new, 0 changed, 5 left alone"),
    ] {
        upload(&dir, "canvas", &canvas("Lab 1 (8)", "10", cells), &[])
            .exits(0)
            .says("`Lab 1 (8)`")
            .says(summary);
        assert_eq!(dir.read("up.csv"), format!("{top}{rows}"));
    }
    upload(&dir, "canvas", "", &["--column", "8"])
        .exits(0)
        .says("can't be scaled")
        .says("3 left alone");
    assert!(
        dir.read("up.csv").ends_with("Lab 1 (8)\nPoints Possible,,,,,10\nAnn,1,,,,10\nBo,2,,,,0\n")
    );
}

#[test]
fn a_column_is_matched_only_by_its_whole_title() {
    let dir = graded();
    for heading in ["Essay (8)", "Lab 1 prelab (8)", "Lab 1.5 (8)", "Lab 10 (8)", "Lab 1+ (8)"] {
        let template = canvas(heading, "10", [""; 5]);
        upload(&dir, "canvas", &template, &[]).exits(2).says("--column");
        upload(&dir, "canvas", &template, &["--column", "8"]).exits(0).says(heading);
    }
    upload(&dir, "canvas", &canvas("LAB1 (8)", "10", [""; 5]), &[]).exits(0);
    let twice = canvas("Lab 1 (8)", "10", [""; 5]).replace("Quiz", "Lab 1");
    upload(&dir, "canvas", &twice, &[]).exits(2).says("more than one column");
}

#[test]
fn a_maximum_that_cannot_be_read_gives_a_warning() {
    let dir = graded();
    for maximum in ["", "ten", "0", "\"1,000\""] {
        upload(&dir, "canvas", &canvas("Lab 1 (8)", maximum, [""; 5]), &[])
            .exits(0)
            .says("not scaled");
        assert!(dir.read("up.csv").contains("S,1,,10\n"));
    }
    upload(&dir, "canvas", &canvas("Lab 1 (8)", "\"1,000.00\"", [""; 5]), &[]).exits(0);
    assert!(dir.read("up.csv").contains("S,1,,1000\n"));
}

#[test]
fn an_anonymous_id_is_never_uploaded() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    dir.write("class/anon_1aBcD_901_main.py", RIGHT).grade();
    for template in [String::new(), canvas("A (8)", "10", [""; 5])] {
        upload(&dir, "canvas", &template, &[]).exits(0).says("anonymous");
        assert_eq!(dir.read("up.csv").lines().count(), 2);
    }
}

#[test]
fn blackboard_and_brightspace_get_their_own_layouts() {
    let dir = graded();
    let heading = "Lab 1 [Total Pts: 20 Score] |88";
    let template = format!(
        "Last Name\tFirst Name\tUsername\tLast Access\tTotal [Total Pts: up to 25 Score] |7\t{heading}\n\
         One\tAnn\t1\t\t5\tNeeds Grading\nFour\tDi\t4\t\t5\tNeeds Grading\n"
    );
    upload(&dir, "blackboard", &template, &[]).exits(0).says("1 new, 0 changed, 1 left alone");
    let rows = format!(
        "\"Last Name\",\"First Name\",\"Username\",\"{heading}\"\n\"One\",\"Ann\",\"1\",\"20\"\n"
    );
    assert_eq!(dir.read("up.csv"), rows);
    upload(&dir, "blackboard", &template, &["--column", "Total"]).exits(2).says("calculated");

    let heading = "Lab 1 Points Grade <Numeric MaxPoints:5 Weight:10>";
    let template = format!(
        "OrgDefinedId,Username,Last Name,{heading},End-of-Line Indicator\n#007,#1,One,2,#\n#008,#3,Three,2,#\n"
    );
    upload(&dir, "brightspace", &template, &[]).exits(0).says("0 new, 1 changed, 1 left alone");
    assert_eq!(
        dir.read("up.csv"),
        format!("OrgDefinedId,Username,{heading},End-of-Line Indicator\n#007,#1,5,#\n")
    );
}

#[test]
fn a_bonus_is_uploaded_as_far_as_each_system_allows() {
    let dir = graded();
    let bonus = "[[item]]\nid = 'extra'\nmarks = 2\nsuite = 'main'\nbonus = true\n";
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml") + bonus).grade();
    upload(&dir, "canvas", &canvas("Lab 1 (8)", "20", [""; 5]), &[]).exits(0);
    assert!(dir.read("up.csv").contains("S,1,,24\n"));
    upload(&dir, "brightspace", "", &[]).exits(0).says("Can Exceed");

    let worksheet = |maximum| {
        format!(
            "Identifier,Grade,Maximum grade,Last modified (grade)\nParticipant 1,,{maximum},-\n"
        )
    };
    upload(&dir, "moodle", &worksheet(20), &[]).exits(0).says("lowered to 20");
    assert!(dir.read("up.csv").ends_with("Participant 1,20,20,-\n"));
    upload(&dir, "moodle", &worksheet(12), &["--no-scale"]).exits(0);
    assert!(dir.read("up.csv").ends_with("Participant 1,12,12,-\n"));
    upload(&dir, "moodle", &worksheet(5), &["--no-scale"]).exits(0).says("above Moodle's maximum");
    assert!(!dir.read("up.csv").contains("Participant"));
}

#[test]
fn brightspace_gets_no_zero_while_work_is_unmatched() {
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    for owner in ["61-99 - Ann One", "62-99 - Bob Two"] {
        dir.write(&format!("class/{owner} - Oct 9, 2026 304 PM - main.py"), RIGHT);
    }
    let template = "Username,Last Name,First Name,A Points Grade,End-of-Line Indicator\n\
                    #ann,One,Ann,,#\n#rob,Two,Robert,,#\n";
    dir.write("r.csv", template)
        .run(&["grade", "a", "class", "--out", "out", "--roster", "r.csv"])
        .exits(0);
    upload(&dir, "brightspace", template, &[]).exits(0).says("could be theirs");
    assert_eq!(dir.read("up.csv").lines().skip(1).collect::<Vec<_>>(), ["#ann,10,#"]);
}
