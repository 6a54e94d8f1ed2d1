//! The parsers and the choice of line, on generated logs.

use proptest::collection::vec;
use proptest::prelude::*;

use super::run::Checked;
use super::{asan, describe, valgrind};
use crate::model::{Blob, Program, Recipe};

/// An object and a source file. Only the last two are the student's.
const PLACES: [(&str, &str); 5] = [
    ("/lib/libc.so.6", "./stdlib/list.c"),
    ("/submission/program", "/usr/include/c++/12/list.c"),
    ("/submission/program", "/build/driver.c"),
    ("/submission/program", "/build/list.c"),
    ("/submission/program", "/build/tests/../src/list.c"),
];

/// The size of each leak, and its frames as an index into [`PLACES`] and a line.
type Leaks = Vec<(u64, Vec<(usize, u32)>)>;

fn leaks() -> impl Strategy<Value = Leaks> {
    vec((2..1000u64, vec((0..PLACES.len(), 1..4u32), 2..5)), 0..4)
}

fn asan_log(leaks: &Leaks) -> String {
    let mut log = "==7==Processing thread 6.\n".to_owned();
    for (size, frames) in leaks {
        log += &format!("Direct leak of {size} byte(s) in 1 object(s) allocated from:\n");
        for (number, &(place, line)) in frames.iter().enumerate() {
            log += &format!(
                "#{number}|{}|{}|{line}|0x1f|operator|\n",
                PLACES[place].0, PLACES[place].1
            );
        }
    }
    log
}

fn valgrind_log(leaks: &Leaks) -> String {
    let mut log = "<valgrindoutput>".to_owned();
    for (size, frames) in leaks {
        log += &format!(
            "<error><kind>Leak_DefinitelyLost</kind><xwhat><text>9,999 ({size} direct, 1 indirect) \
             bytes in 1 blocks</text></xwhat><stack>"
        );
        for &(place, line) in frames {
            let (object, (folder, file)) =
                (PLACES[place].0, PLACES[place].1.rsplit_once('/').unwrap());
            log += &format!(
                "<frame><obj>{object}</obj><fn>operator|</fn><dir>{folder}</dir><file>{file}</file>\
                 <line>{line}</line></frame>"
            );
        }
        log += "</stack></error>";
    }
    log + "</valgrindoutput>"
}

#[test]
fn a_frame_without_a_line_takes_the_one_that_was_looked_up() {
    let report = asan::parse(
        "Direct leak of 8 byte(s) in 1 object(s) allocated from:\n#0|/submission/t|<null>|0|0x3b|List()\n\
         @line|/submission/t|0x000000000000003b|/submission/list.h:21 (discriminator 1)\n",
    );
    let frame = &report.findings[0].stacks[0].1[0];
    assert_eq!((frame.file.as_str(), frame.line), ("/submission/list.h", 21));
}

proptest! {
    #![proptest_config(crate::model::seeded())]

    #[test]
    fn both_tools_give_the_same_report(leaks in leaks()) {
        let report = asan::parse(&asan_log(&leaks));
        prop_assert!(report.complete && report.findings.len() == leaks.len());
        prop_assert_eq!(report, valgrind::parse(&valgrind_log(&leaks)));
    }

    #[test]
    fn a_leak_is_counted_at_the_first_line_of_the_students_code(leaks in leaks()) {
        let files = ["driver.c", "list.c", "src/list.c"].map(|name| (name.to_owned(), Blob::default()));
        let mut program = Program { files: files.into(), main: "driver.c".into(), recipe: Recipe::default() };
        program.recipe.layout.support.insert("driver.c".into());
        let report = asan::parse(&asan_log(&leaks));
        let checked = Checked { report, top: "/submission/".into(), has_whole_stacks: true, ..Checked::default() };
        let mut sums = std::collections::BTreeMap::new();
        for (size, frames) in &leaks {
            if let Some(&(place, line)) = frames.iter().find(|(place, _)| *place >= 3) {
                *sums.entry((["list.c", "src/list.c"][place - 3], line)).or_insert(0) += size;
            }
        }
        let line = |((file, line), size)| format!("{size} bytes leaked, allocated at {file}:{line}");
        let mut expected: Vec<String> = sums.into_iter().map(line).collect();
        let mut found = Vec::from_iter(describe::errors(&program, &checked).into_iter().map(|it| it.text));
        expected.sort();
        found.sort();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_log_that_was_cut_is_never_complete(leaks in leaks(), cut: prop::sample::Index) {
        let log = valgrind_log(&leaks);
        prop_assert!(!valgrind::parse(&log[..cut.index(log.len())]).complete);
    }

    #[test]
    fn other_text_is_never_a_clean_report(log in "(<|>|/|&|#1\\||error|stack|frame|=|\n|\\PC){0,40}") {
        prop_assert!(!asan::parse(&log).complete && !valgrind::parse(&log).complete);
    }
}
