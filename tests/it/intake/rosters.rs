//! A roster gives the same marks however it was saved, and an ambiguous one is an error.

use super::{RIGHT, dir_with, grade, marks};
use crate::support::{CommandOutput, TestDir, as_people_save};

const PLAIN: &str = "id,name,submitted,due\n\
                     007,Zoë,2026-11-02 09:00,\n\
                     008,Bo,2026-11-13 09:00,2026-11-13 12:00\n\
                     009,Cy,,\n";

fn with_roster(roster: impl AsRef<[u8]>) -> (TestDir, CommandOutput) {
    let dir = dir_with("");
    dir.write("class/007/main.py", RIGHT)
        .write("class/008/main.py", RIGHT)
        .write("the roster.csv", roster);
    let output = grade(&dir, &["class", "--roster", "the roster.csv"]);
    (dir, output)
}

#[test]
fn each_way_of_saving_gives_the_same_marks() {
    let with_times = |first: &str, second: &str, due: &str| {
        PLAIN
            .replace("2026-11-02 09:00", first)
            .replace("2026-11-13 09:00", second)
            .replace("2026-11-13 12:00", due)
    };
    let texts = [
        PLAIN.to_owned(),
        PLAIN.replace(',', ";"),
        PLAIN.replace(',', "\t"),
        format!("sep=;\n{}", PLAIN.replace(',', ";")),
        format!("Autumn term,,,\n,,,\n{PLAIN},,,\n"),
        PLAIN.replace("id,name,submitted,due", " ID ,Name,SUBMITTED,Due Date"),
        PLAIN.replace("007", "7").replace("008", "8"),
        with_times("02/11/2026 09:00", "13/11/2026 09:00", "13/11/2026 12:00"),
        with_times("11/2/26 9:00 AM", "11/13/26 9:00 AM", "11/13/26 12:00 PM"),
        with_times("2026-11-02T14:00:00Z", "13 Nov 2026 09:00", "13.11.2026 12:00"),
    ];
    let western = encoding_rs::WINDOWS_1252.encode(PLAIN).0.into_owned();
    let saved = texts.map(Vec::from).into_iter().chain(as_people_save(PLAIN)).chain([western]);
    for roster in saved {
        let (dir, output) = with_roster(&roster);
        output.exits(0).says("009 (Cy) submitted nothing");
        assert_eq!(marks(&dir), "007=8 008=10 009=0", "{}", String::from_utf8_lossy(&roster));
        assert!(dir.read("out/gradebook.csv").contains("Zoë"));
    }
}

#[test]
fn errors_give_the_file_and_position() {
    for (roster, words) in [
        ("id,submitted\n007,02/11/2026 09:00\n", "the day or the month could come first"),
        ("id,name\n007,Ann\n,Bo\n", "has no student id"),
        ("id,due\n007,soon\n", "is not a valid time"),
        ("id,name\n2.02E+11,Ann\n", "has rounded the id"),
        ("id,due\n007,2026-11-05\n007,2026-11-06\n", "on an earlier row"),
        ("id,name\n007,\"Ann\n", "never closed"),
    ] {
        with_roster(roster).1.exits(2).says("the roster.csv:").says(words);
    }
}

#[test]
fn a_student_not_on_the_roster_is_graded_with_a_warning() {
    let (dir, output) = with_roster("id\n007\n");
    output.exits(0).says("008 is not on the roster");
    assert_eq!(marks(&dir), "007=10 008=10");
}

#[test]
fn grace_moves_the_first_late_minute() {
    let dir = dir_with("");
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml") + "\ngrace = 15");
    dir.write("class/a/main.py", RIGHT).write("class/b/main.py", RIGHT);
    dir.write("r.csv", "id,submitted\na,2026-11-01 00:14:59\nb,2026-11-01 00:15\n");
    grade(&dir, &["class", "--roster", "r.csv"]).exits(0);
    assert_eq!(marks(&dir), "a=10 b=9");
}

#[test]
fn a_workbook_gives_the_same_marks() {
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 1, "Autumn term").unwrap();
    sheet.write_row(2, 1, ["ID", "Name", "Submitted", "Due"]).unwrap();
    sheet.write_column(3, 1, [7, 8, 9]).unwrap();
    sheet.write_column(3, 2, ["Zoë, \"Z\"", "Bo", "Cy"]).unwrap();
    let format = Format::new().set_num_format("dd/mm/yy hh:mm");
    for (row, column, time) in
        [(3, 3, "2026-11-02T09:00"), (4, 3, "2026-11-13T09:00"), (4, 4, "2026-11-13T12:00")]
    {
        sheet
            .write_with_format(row, column, ExcelDateTime::parse_from_str(time).unwrap(), &format)
            .unwrap();
    }
    sheet.write(6, 1, "Total").unwrap();
    let bytes = book.save_to_buffer().unwrap();
    let (dir, output) = with_roster(&bytes);
    output.exits(0);
    assert_eq!(marks(&dir), "007=8 008=10 9=0");
    with_roster(&bytes[..bytes.len() / 2]).1.exits(2).says("can't be read as an .xlsx workbook");
}

#[test]
fn a_row_of_totals_is_skipped() {
    for row in ["Total,2", ",Average", "Overall average,"] {
        let (dir, output) = with_roster(format!("id,name\n007,Ann\n008,Bo\n{row}\n"));
        output.exits(0);
        assert_eq!(marks(&dir), "007=10 008=10", "{row}");
    }
}

#[test]
fn a_late_policy_with_no_times_gives_a_warning() {
    with_roster("id\n007\n008\n").1.exits(0).says("there are no times of submission");
    with_roster("id,submitted\n007,2026-10-01 09:00\n008,\n")
        .1
        .exits(0)
        .says("counts as on time (`008`)");
    assert!(!with_roster(PLAIN).1.stderr.contains("late policy"));
}
