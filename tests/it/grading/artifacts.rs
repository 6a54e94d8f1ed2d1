//! A picture that a program writes for `expect_files` is stored with the results and shown.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Desk;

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
fn class(text: &str) -> Desk {
    let desk = Desk::with_suite(SUITE);
    desk.write("testcases/a/visible.png", picture("expected visible"));
    desk.write("testcases/a/hidden.png", picture("expected hidden"));
    let write = format!(r"open('out.png', 'wb').write(b'\x89PNG\r\n\x1a\n\0' + ({text}).encode())");
    desk.write("class/s/main.py", format!("import os\n{write}\n"));
    desk
}

fn shows(page: &str, text: &str) -> bool {
    page.contains(&format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture(text))))
}

#[track_caller]
fn assert_pictures_shown(desk: &Desk) {
    let (index, feedback) = (desk.read("out/index.html"), desk.read("out/feedback/s.html"));
    for side in ["expected", "actual"] {
        assert!(shows(&index, &format!("{side} visible")), "{side}");
        assert!(shows(&index, &format!("{side} hidden")), "{side}");
        assert!(shows(&feedback, &format!("{side} visible")), "{side}");
    }
    assert_eq!(feedback.matches("data:image/png").count(), 2, "a hidden picture is shown");
}

#[test]
fn the_instructor_sees_every_picture_and_the_student_only_those_of_visible_cases() {
    let desk = class("'actual ' + input()");
    desk.grade();
    assert_pictures_shown(&desk);

    // `mark` writes the pages again, from the stored run.
    fs::remove_file(desk.path("out/index.html")).unwrap();
    desk.run(&["mark", "out", "s", "main", "1"]).exits(0);
    assert_pictures_shown(&desk);
}

#[test]
fn pictures_are_restored_from_the_cache() {
    let desk = class("os.urandom(8).hex()");
    desk.grade();
    let page = desk.read("out/feedback/s.html");
    assert_eq!(page.matches("data:image/png").count(), 2);
    fs::remove_dir_all(desk.path("out/.markwell/files")).unwrap();
    desk.grade();
    assert_eq!(desk.read("out/feedback/s.html"), page);
}

#[test]
fn pictures_are_merged_from_shards() {
    let desk = class("'actual ' + input()");
    for index in ["1/2", "2/2"] {
        desk.run(&["shard", "a", "class", "--out", "parts", "--shard", index]).exits(0);
    }
    let elsewhere = Desk::new();
    elsewhere.copy(desk.path("parts/shards"), "shards");
    elsewhere.run(&["merge", "shards", "--out", "out"]).exits(0);
    assert_pictures_shown(&elsewhere);
}

#[test]
fn only_a_run_with_pictures_needs_format_3() {
    for (text, format) in [("'expected ' + input()", 2), ("'wrong'", 3)] {
        let desk = class(text);
        desk.grade();
        assert_eq!(desk.json("out/.markwell/run.json")["format"], format);
    }
}
