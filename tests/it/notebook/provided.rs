//! The instructor's cells, and cases at a place in the notebook.

use serde_json::json;

use super::{assert_review, course, final_verdicts};
use crate::support::student;

const SUITE: &str = r#"
cells = { c1 = "rate = 2", c3 = "assert x == 2\nnext_x = x + 1" }

[[case]]
before = "c3"
script = "assert x == 2"

[[case]]
call = "x"
returns = "3"
"#;

#[test]
fn the_instructors_cells_replace_the_students() {
    let class: [(&str, &[&str]); 3] = [
        ("right", &["rate = 2", "x = rate", "", "x = next_x"]),
        ("changed", &["rate = 4", "x = rate / 2", "x = 2; next_x = 3", "x = 3"]),
        ("deleted", &["rate = 2", "x = 1"]),
    ];
    let results = course(SUITE, &class).grade();
    assert_eq!(final_verdicts(&results, "right"), ["pass", "pass"]);
    assert_eq!(final_verdicts(&results, "changed"), ["wrong-output", "pass"]);
    assert_eq!(final_verdicts(&results, "deleted"), ["wrong-output", "wrong-output"]);
}

#[test]
fn a_missing_place_needs_review_only_if_it_matters() {
    let suite = "[[case]]\nafter = 'q1'\ndoctest = \">>> x\\n1\"";
    let class: [(&str, &[&str]); 3] = [
        ("checked", &["import otter\ng = otter.Notebook()\nx = 1", "g.check('q1')", "x = 2"]),
        ("reused", &["x = 1", "x = 2"]),
        ("wrong", &["x = 2"]),
    ];
    let results = course(suite, &class).grade();
    assert_eq!(final_verdicts(&results, "checked"), ["pass"]);
    assert_review(&results, "reused", "has no cell `q1`");
    assert_eq!(final_verdicts(&results, "wrong"), ["wrong-output"]);
}

#[test]
fn setup_runs_once_and_cell_setup_before_each_cell() {
    let suite =
        "setup = 'count = 10'\ncell_setup = 'count += 1'\n[[case]]\nscript = 'seen'\nout_of = 48";
    let results = course(suite, &[("ann", &["a = 1\nb = 2", "seen = count"])]).grade();
    assert_eq!(student(&results, "ann")["score"], json!(2.5));
}

#[test]
fn outputs_have_the_setup_but_not_the_files_of_hidden_cases() {
    let suite = "setup = 'word = \"from\" + \"setup\"'\nhidden = true\nfiles = { data = 'SECRET' }\n\
                 [[case]]\nscript = 'assert word and text'";
    let dir = course(suite, &[("ann", &["print(word)", "text = open('data').read()\ntext"])]);
    assert_eq!(final_verdicts(&dir.grade(), "ann"), ["pass"]);
    let page = dir.read("out/feedback/ann.html");
    assert!(page.contains("fromsetup") && !page.contains("SECRET"));
}
