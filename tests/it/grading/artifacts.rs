//! A picture that a program writes for `expect_files` is stored with the results and shown.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::TestDir;

const SUITE: &str = r#"
program = "main.py"

[[case]]
stdin = "visible\n"
expect_files = { "out.png" = { file = "visible.png" } }

[[case]]
stdin = "hidden\n"
expect_files = { "out.png" = { file = "hidden.png" } }
hidden = true
"#;

/// Enough of a PNG file to be recognized as one.
fn picture(text: &str) -> Vec<u8> {
    [b"\x89PNG\r\n\x1a\n\0", text.as_bytes()].concat()
}

/// A class whose only student writes the picture of the Python expression `text`.
fn class(text: &str) -> TestDir {
    let dir = TestDir::with_suite(SUITE);
    dir.write("testcases/a/visible.png", picture("expected visible"));
    dir.write("testcases/a/hidden.png", picture("expected hidden"));
    let write = format!(r"open('out.png', 'wb').write(b'\x89PNG\r\n\x1a\n\0' + ({text}).encode())");
    dir.write("class/s/main.py", format!("import os\n{write}\n"));
    dir
}

fn shows(page: &str, text: &str) -> bool {
    page.contains(&format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture(text))))
}

#[track_caller]
fn assert_pictures_shown(dir: &TestDir) {
    let (index, feedback) = (dir.read("out/index.html"), dir.read("out/feedback/s.html"));
    for side in ["expected", "actual"] {
        assert!(shows(&index, &format!("{side} visible")), "{side}");
        assert!(shows(&index, &format!("{side} hidden")), "{side}");
        assert!(shows(&feedback, &format!("{side} visible")), "{side}");
    }
    assert_eq!(feedback.matches("data:image/png").count(), 2, "a hidden picture is shown");
    let position = |text| feedback.find(text).unwrap();
    assert!(position("<img data-file") < position("differs at line"), "pictures come first");
}

#[test]
fn the_instructor_sees_every_picture_and_the_student_only_those_of_visible_cases() {
    let dir = class("'actual ' + input()");
    dir.grade();
    assert_pictures_shown(&dir);

    // `mark` writes the pages again, from the stored run.
    fs::remove_file(dir.path("out/index.html")).unwrap();
    dir.run(&["mark", "out", "s", "main", "1"]).exits(0);
    assert_pictures_shown(&dir);
}

#[test]
fn pictures_are_restored_from_the_cache() {
    let dir = class("os.urandom(8).hex()");
    dir.grade();
    let page = dir.read("out/feedback/s.html");
    assert_eq!(page.matches("data:image/png").count(), 2);
    fs::remove_dir_all(dir.path("out/.markwell/files")).unwrap();
    dir.grade();
    assert_eq!(dir.read("out/feedback/s.html"), page);
}

#[test]
fn pictures_are_merged_from_shards() {
    let dir = class("'actual ' + input()");
    for index in ["1/2", "2/2"] {
        dir.run(&["shard", "a", "class", "--out", "parts", "--shard", index]).exits(0);
    }
    let elsewhere = TestDir::new();
    elsewhere.copy(dir.path("parts/shards"), "shards");
    elsewhere.run(&["merge", "shards", "--out", "out"]).exits(0);
    assert_pictures_shown(&elsewhere);
}

#[test]
fn only_a_run_with_pictures_needs_format_3() {
    for (text, format) in [("'expected ' + input()", 2), ("'wrong'", 3)] {
        let dir = class(text);
        dir.grade();
        assert_eq!(dir.json("out/.markwell/run.json")["format"], format);
    }
}
