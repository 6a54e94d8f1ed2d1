//! Each system's bulk download is recognised, zipped or unpacked.

use super::{RIGHT, WRONG, dir_with, grade, marks, notes};
use crate::support::{TestDir, item, student, zip};

#[track_caller]
fn assert_marks(keys: &str, files: &[(&str, &str)], expected: &str) -> TestDir {
    let dir = dir_with(keys);
    dir.write("all.zip", zip(files));
    for (name, contents) in files {
        dir.write(&format!("all/{name}"), contents);
    }
    for download in ["all.zip", "all"] {
        grade(&dir, &[download]).exits(0);
        assert_eq!(marks(&dir), expected, "{download}");
    }
    dir
}

#[test]
fn canvas_late_flag_without_a_time_needs_review() {
    let files = [
        ("oneann_11_901_main.py", RIGHT),
        ("two_b_LATE_12_902_main-1.py", RIGHT),
        ("王小明_13_903_Main.PY", WRONG),
        ("fourdee_14_text.html", "<p>print('ok')</p>"),
    ];
    let dir = assert_marks("", &files, "11=10 12=? 13=0 14=?");
    dir.run(&["mark", "out", "12", "late-days", "2"]).exits(0);
    assert!(marks(&dir).contains("12=8"));
}

#[test]
fn only_the_suffix_that_canvas_added_is_removed() {
    let dir = dir_with("");
    let item_of = |id: &str| format!("[[item]]\nid = '{id}'\nmarks = 5\nsuite = '{id}'\n");
    let late = "[late]\ndue = '2026-10-31 23:59'\nper_day = 10";
    dir.write(
        "rubrics/a.toml",
        format!("title = 'A'\nzone = 'UTC'\n{}{}{late}", item_of("bingo"), item_of("part-1")),
    );
    for name in ["bingo", "part-1"] {
        dir.write(
            &format!("testcases/a/{name}.toml"),
            format!("program = '{name}.py'\n[[case]]\nstdout = \"ok\\n\""),
        );
    }
    dir.write(
        "all.zip",
        zip(&[("one_LATE_12_901_bingo-2.py", RIGHT), ("two_13_902_part-1.py", RIGHT)]),
    );
    grade(&dir, &["all.zip"]).exits(0);
    let results = dir.json("out/results.json");
    assert_eq!(item(student(&results, "12"), "bingo")["score"], 5);
    assert_eq!(item(student(&results, "12"), "late-days")["state"], "waiting");
    assert!(notes(&dir, "12").contains("Canvas added the suffix"));
    assert_eq!((marks(&dir), notes(&dir, "13")), ("12=? 13=5".to_owned(), "[]".to_owned()));
}

#[test]
fn all_three_moodle_layouts_are_read() {
    let files = [
        ("Ann One_71_assignsubmission_file/main.py", RIGHT),
        ("Bö Two_72_assignsubmission_file_/work/main.py", RIGHT),
        ("Cy Three_73_assignsubmission_file_main.py", WRONG),
    ];
    assert_marks("", &files, "71=10 72=10 73=0");
}

#[test]
fn vpl_counts_the_attempt_that_the_rubric_names() {
    let files = [
        ("One Ann 51 ann/2026-10-30-10-00-00/main.py", WRONG),
        ("One Ann 51 ann/2026-10-30-10-00-00.ceg/grade.txt", "10"),
        ("One Ann 51 ann/2026-11-01-10-00-00/main.py", RIGHT),
        ("Two Bo 52 bo/2026-10-31-23-59-59/main.py", RIGHT),
    ];
    let dir = assert_marks("", &files, "51=9 52=10");
    assert!(notes(&dir, "51").contains("does not count"));
    assert_marks("attempt = 'first'", &files, "51=0 52=10");
}

#[test]
fn blackboard_takes_the_original_name_from_the_receipt() {
    let stored = "Lab_1_a_one_attempt_2026-11-02-08-00-00_ma.py";
    let receipt = format!(
        "Name: Ann One (a_one)\n\nFiles:\n\tOriginal filename: main.py\n\tFilename: {stored}\n"
    );
    let files = [
        (stored, RIGHT),
        ("Lab_1_a_one_attempt_2026-11-02-08-00-00.txt", &receipt),
        ("Lab_1_btwo_attempt_2026-10-02-08-00-00_main.py", RIGHT),
    ];
    assert_marks("", &files, "a_one=8 btwo=10");
}

#[test]
fn brightspace_times_are_compared_as_times_not_text() {
    let files = [
        ("61-99 - Ann One - Oct 31, 2026 930 AM - main.py", WRONG),
        ("61-99 - Ann One - Oct 31, 2026 1141 PM - main.py", RIGHT),
        ("62-99 - Bo Two - Nov 1, 2026 120 AM/main.py", RIGHT),
        ("index.html", ""),
    ];
    assert_marks("", &files, "61=10 62=9");
}

#[test]
fn gradescope_gives_a_groups_work_to_each_member() {
    let metadata = "submission_1:\n  :submitters:\n  - :name: Ann\n    :sid: '007'\n  - :name: Bo\n    :sid: '008'\n  \
                    :created_at: 2026-11-01 03:59:00.000000000 Z\n\
                    submission_2:\n  :submitters:\n  - :name: Cy\n    :sid: '009'\n  \
                    :created_at: 2026-11-01 04:00:00.000000000 Z\n";
    let files = [
        ("export/submission_metadata.yml", metadata),
        ("export/submission_1/main.py", RIGHT),
        ("export/submission_2/main.py", RIGHT),
    ];
    assert_marks("", &files, "007=10 008=10 009=9");
}

#[test]
fn plain_folders_are_normalized_and_ambiguous_files_need_review() {
    let files = [
        ("copied/Main (1).py", RIGHT),
        ("checkout/.git/config", ""),
        ("checkout/src/main.py", RIGHT),
        ("lone.py", RIGHT),
        ("mac/__MACOSX/._main.py", "\0"),
        ("mac/main.py", RIGHT),
        ("other-name/answer.py", RIGHT),
        ("two/main (1).py", RIGHT),
        ("two/main (2).py", WRONG),
    ];
    let dir = assert_marks("", &files, "checkout=10 copied=10 lone=10 mac=10 other-name=? two=?");
    assert!(notes(&dir, "copied").contains("`Main (1).py` was used as `main.py`"));
}

#[test]
fn downloads_for_each_part_merge_by_student() {
    let dir = dir_with("per = 'file'");
    let second = "[[item]]\nid = 'b'\nmarks = 10\nsuite = 'b'\n[late]";
    dir.write("rubrics/a.toml", dir.read("rubrics/a.toml").replace("[late]", second));
    dir.write("testcases/a/b.toml", dir.read("testcases/a/main.toml").replace("main.py", "b.py"));
    dir.write(
        "one.zip",
        zip(&[
            ("One Ann 51 ann/2026-10-30-10-00-00/main.py", RIGHT),
            ("Two Bo 52 bo/2026-10-30-10-00-00/main.py", RIGHT),
        ]),
    );
    dir.write("two.zip", zip(&[("One Ann 51 ann/2026-11-02-10-00-00/b.py", RIGHT)]));
    grade(&dir, &["one.zip", "two.zip"]).exits(0);
    assert_eq!(marks(&dir), "51=18 52=10");
}

#[test]
fn canvas_suffix_is_removed_from_every_java_class() {
    let dir = TestDir::with_suite("program = 'Main.java'\n[[case]]\nstdout = ''");
    dir.write("class/ann_11_901_Main-1.java", "class Main { Dog dog; }");
    dir.write("class/ann_11_902_Dog-1.java", "public class Dog {}");
    // Without a JDK the work is not graded, but its files are still named.
    grade(&dir, &["class"]);
    assert!(notes(&dir, "11").contains("`Dog-1.java` was used as `Dog.java`"));
}

#[test]
fn gradescope_may_close_a_quoted_text_at_the_start_of_a_line() {
    let metadata = "submission_1:\n  :results:\n    tests:\n    - output: 'Test failed\n\n'\n      name: \"a\n\n\"\n  \
                    :submitters:\n  - :name: Ann\n    :sid: '007'\n  \
                    :created_at: 2026-11-01 04:00:00.000000000 Z\n";
    assert_marks(
        "",
        &[("submission_metadata.yml", metadata), ("submission_1/main.py", RIGHT)],
        "007=9",
    );
}
