//! Group work counts for each member, and where the members are unknown nobody gets a zero.

use super::{RIGHT, WRONG, dir_with, grade, marks, names_in, upload};
use crate::support::TestDir;

const CANVAS: &str = "Student,ID,Section,A (8)\nPoints Possible,,,10\n\
                      \"One, Ann\",11,,\n\"Two, Bo\",12,,\n\"Three, Cy\",13,,\n";
const WORKSHEET: &str = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)\n\
                         Participant 41,Ann One,Blue,,10,-\nParticipant 42,Bo Two,Red,,10,-\n\
                         Participant 43,Cy Three,Red,,10,-\nParticipant 44,Di Four,Default group,,10,-\n";

fn with_files(files: &[(&str, &str)]) -> TestDir {
    let dir = dir_with("");
    files.iter().fold(&dir, |dir, (path, text)| dir.write(&format!("class/{path}"), text));
    dir
}

/// The cells of the upload in two columns, as `ID=GRADE`.
fn cells(dir: &TestDir, id: usize, grade: usize) -> String {
    let mut table = csv::Reader::from_path(dir.path("up.csv")).unwrap();
    let rows = table.records().map(Result::unwrap).filter(|row| !row[id].is_empty());
    let cell =
        |row: csv::StringRecord| format!("{}={}", row[id].replace("Participant ", ""), &row[grade]);
    rows.map(cell).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_canvas_teammate_gets_no_zero_where_members_are_unknown() {
    let dir = with_files(&[("redpandas_11_901_main.py", RIGHT), ("cythree_13_902_main.py", WRONG)]);
    grade(dir.write("r.csv", CANVAS), &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "11=10 12=? 13=0");
    dir.run(&["mark", "out", "12", "main", "0"]).exits(0);
    upload(&dir, "canvas", CANVAS, &[]).exits(0).says("their whole group");
    assert_eq!(cells(&dir, 1, 3), "11=10 13=0");
}

#[test]
fn a_canvas_group_may_be_named_by_a_members_initial() {
    let dir = with_files(&[("a_11_901_main.py", RIGHT)]);
    grade(dir.write("r.csv", CANVAS), &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "11=10 12=? 13=?");
}

#[test]
fn a_canvas_group_is_uploaded_only_when_its_members_agree() {
    let dir = with_files(&[("redpandas_11_901_main.py", RIGHT)]);
    dir.write("r.csv", "name,canvas_user_id,group_name\nAnn One,11,Red Pandas\nBo Two,12,Red Pandas\nCy Three,13,Owls\n");
    grade(&dir, &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "11=10 12=10 13=0");
    upload(&dir, "canvas", CANVAS, &[]).exits(0);
    assert_eq!(cells(&dir, 1, 3), "11=10 12=10 13=0");

    dir.run(&["mark", "out", "12", "main", "4"]).exits(0);
    upload(&dir, "canvas", CANVAS, &[]).exits(0).says("a teammate whose mark differs");
    assert_eq!(cells(&dir, 1, 3), "13=0");
    upload(&dir, "canvas", CANVAS, &["--student", "12"]).exits(0);
    assert_eq!(cells(&dir, 1, 3), "");
}

#[test]
fn moodle_groups_work_with_the_worksheet_as_roster_or_only_as_template() {
    let dir = with_files(&[
        ("Red_41_assignsubmission_file/main.py", RIGHT),
        ("Blue_42_assignsubmission_file/main.py", WRONG),
        ("Default group_assignsubmission_file/main.py", RIGHT),
    ]);
    dir.write("r.csv", WORKSHEET);
    for args in [&["class"][..], &["class", "--roster", "r.csv"]] {
        grade(&dir, args).exits(0);
        upload(&dir, "moodle", WORKSHEET, &[])
            .exits(0)
            .says("no page for 44")
            .says("Upload up.csv first");
        assert_eq!(cells(&dir, 0, 3), "41=0 42=10 43=10 44=10");
        let folders =
            ["Blue_42", "Red_41"].map(|it| format!("{it}_assignsubmission_file_/feedback.html"));
        assert_eq!(names_in(&dir, "up-feedback.zip"), folders);
    }
}

#[test]
fn a_moodle_groups_id_is_never_used_as_a_participant_number() {
    let dir = with_files(&[("Team 1_41_assignsubmission_file/main.py", RIGHT)]);
    let without_groups = WORKSHEET.replace(",Group,", ",Other,");
    grade(&dir, &["class"]).exits(0);
    upload(&dir, "moodle", "", &[]).exits(0).says("the work is a group's");
    assert_eq!(cells(&dir, 0, 2), "");
    upload(&dir, "moodle", &without_groups, &[]).exits(2).says("`Group` column");
    grade(dir.write("r.csv", &without_groups), &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "41=? 41 (group)=10 42=? 43=? 44=?");
}

#[test]
fn an_older_moodle_names_each_member() {
    let dir = with_files(&[
        ("Red-Bo Two_42_assignsubmission_file_/main.py", RIGHT),
        ("Red-Cy Three_43_assignsubmission_file_/main.py", RIGHT),
    ]);
    grade(dir.write("r.csv", WORKSHEET), &["class", "--roster", "r.csv"]).exits(0);
    upload(&dir, "moodle", WORKSHEET, &[]).exits(0);
    assert_eq!(cells(&dir, 0, 3), "41=0 42=10 43=10 44=0");
    let folders =
        ["Bo Two_42", "Cy Three_43"].map(|it| format!("{it}_assignsubmission_file_/feedback.html"));
    assert_eq!(names_in(&dir, "up-feedback.zip"), folders);
}
