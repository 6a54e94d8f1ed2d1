//! A bad course file gives an error with its position and a fix.

use super::printing;
use crate::support::{TestDir, student};

#[test]
fn a_bad_suite_is_reported_with_its_line_column_and_fix() {
    for (body, place, help) in [
        ("[[case]]\nstdot = 'x'\n", "main.toml:3:1", "did you mean `stdout`?"),
        ("[[case]]\nstdout = 5\n", "main.toml:3:10", "help:"),
        ("[[case]]\nstdout = 'x\n", "main.toml:3:", "help:"),
        ("timeout = -1\n[[case]]\nstdout = 'x'\n", "main.toml:2:", "seconds"),
        ("[[case]]\nstdout_file = 'one.txt'\n", "main.toml:3:", "there is no file `one.txt`"),
        ("[[case]]\nstdin_file = '../../x'\n", "main.toml:3:", "no `..`"),
        ("[[case]]\ncompare = 'regex'\nstdout = '('\n", "main.toml:4:", "fix the pattern"),
        ("[[case]]\ntolerance = 0.1\nstdout = '1'\n", "main.toml:4:", "compare = \"numbers\""),
        (
            "[[case]]\nname = 'a'\nstdout = ''\n[[case]]\nname = 'a'\nstdout = ''\n",
            "main.toml:6:",
            "a unique name",
        ),
        ("[[case]]\nstdout\u{a0}= 'x'\n", "main.toml:3:", "no-break space"),
        ("[[case]]\nstdin = 'x'\n", "main.toml", "markwell record a"),
    ] {
        let dir = TestDir::with_suite(&format!("program = 'main.py'\n{body}"));
        dir.write("work/main.py", "").run(&["check", "a", "work"]).exits(2).says(place).says(help);
    }
}

#[test]
fn a_bad_rubric_is_reported_with_its_line_column_and_fix() {
    let item = "[[item]]\nid = 'x'\nmarks = 10\nsuite = 'main'\n";
    for (body, place, help) in [
        (format!("total = 11\n{item}"), "a.toml:2:", "the items add up to 10"),
        (item.replace("'main'", "'mian'"), "a.toml:5:", "did you mean `main`?"),
        (item.replace("marks", "mark"), "a.toml:4:1", "did you mean `marks`?"),
        (item.repeat(2), "a.toml:7:", "two items have the id `x`"),
        (format!("zone = 'Europe/Pariss'\n{item}"), "a.toml:2:", "Europe/Paris`?"),
        (format!("[late]\ndue = '2026-01-01 12:00'\nper_day = 10\n{item}"), "a.toml:3:", "zone ="),
    ] {
        let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = 'x'\n");
        dir.write("rubrics/a.toml", format!("title = 'A'\n{body}"))
            .run(&["list"])
            .exits(2)
            .says(place)
            .says(help);
    }
}

#[test]
fn an_unknown_assignment_gets_a_suggestion() {
    TestDir::new().run(&["check", "bngo"]).exits(2).says("did you mean `bingo`?");
}

#[test]
fn files_saved_on_windows_give_the_same_marks() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savings: [Saving; 4] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| utf16(&text.replace('\n', "\r\n")),
    ];
    for save in savings {
        let dir = TestDir::new();
        let suite = "program = 'main.py'\n[[case]]\nstdout = \"\"\"\nété\nfin\n\"\"\"\n[[case]]\nstdout_file = 'ré ponse.txt'\n";
        dir.write(
            "mon cours é/rubrics/a.toml",
            save("title = 'É'\n[[item]]\nid = 'x'\nmarks = 10\nsuite = 'main'\n"),
        );
        dir.write("mon cours é/testcases/a/main.toml", save(suite));
        dir.write("mon cours é/testcases/a/ré ponse.txt", save("été\nfin\n"));
        dir.write("la classe/Zoë/main.py", printing("été\nfin\n"));
        dir.run(&["grade", "a", "la classe", "--out", "ré sultats", "--course", "mon cours é"])
            .exits(0);
        assert_eq!(student(&dir.json("ré sultats/results.json"), "Zoë")["score"], 10);
    }
}
