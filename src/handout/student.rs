//! Makes the student's notebook: without solutions, hidden tests, mark schemes or outputs.

use regex::regex;
use serde_json::Value as Json;

use super::document::{Cell, Document};
use super::otter::{self, ANSWER_PROMPT, ANSWER_TAG, SOLUTION_TAG};
use super::otter_v0;
use super::regions::{self, HIDDEN_TESTS, MARK_SCHEME, Place, SOLUTION};
use crate::diag::Result;

const CODE_STUB: &str = "# YOUR CODE HERE\nraise NotImplementedError()";
const TEXT_STUB: &str = "YOUR ANSWER HERE";
const DROPPED_LINES: [&str; 4] =
    ["# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED"];

/// Other metadata may hold tests, outputs or the state of widgets.
const NOTEBOOK_KEYS: [&str; 2] = ["kernelspec", "language_info"];
const CELL_KEYS: [&str; 6] = ["nbgrader", "otter", "tags", "editable", "deletable", "slideshow"];

/// Takes the place of otter's object, so that the notebook runs without otter.
const GRADER: &str = r#"class Grader:
    """Keep the cells that call this: they show where each question is tested."""

    def __getattr__(self, name):
        return lambda *_, **__: print("To test your work, save it and run `markwell check`: see README.md.")

"#;

pub struct Handout {
    pub document: Document,
    /// The numbers of the cells that are in a solution block, but mark nothing to remove.
    pub unmarked: Vec<usize>,
}

/// `None` if no solution is marked, since the notebook may then be all solution.
pub fn for_students(reference: &Document) -> Result<Option<Handout>> {
    let source = otter::is_source(reference).then(|| otter::read(reference)).transpose()?;
    let document = source.as_ref().map_or(reference, |source| &source.solution);
    let is_nbgrader = document.has_nbgrader_cells();
    // Before version 4, otter knew a written solution by its first word alone.
    let is_old = otter_v0::is_source(reference)
        || !is_nbgrader && !document.cells.iter().any(|cell| cell.has_tag(SOLUTION_TAG));
    let (mut cells, mut unmarked, mut has_solution) = (Vec::new(), Vec::new(), false);
    for group in document.cells.chunk_by(|a, b| a.has_tag(SOLUTION_TAG) && b.has_tag(SOLUTION_TAG))
    {
        let mut is_changed = false;
        for original in group {
            if original.has_tag(SOLUTION_TAG)
                && !original.is_code()
                && !original.has_tag("otter_include")
            {
                is_changed = true;
                continue;
            }
            let mut cell =
                regions::without(&document.name, original, &[HIDDEN_TESTS, MARK_SCHEME])?;
            is_changed |= remove_solution(document, &mut cell, is_nbgrader)?;
            if is_old
                && otter_v0::is_written_solution(&cell)
                && !regions::is_marked(original, SOLUTION)
            {
                cell.source = ANSWER_PROMPT.to_owned();
            }
            cells.push(finish(cell));
        }
        has_solution |= is_changed;
        let is_kept = |cell: &&Cell| !is_changed && cell.has_tag(SOLUTION_TAG) && cell.is_code();
        unmarked.extend(group.iter().filter(is_kept).map(|cell| cell.number));
    }
    let metadata = only(&document.metadata, &NOTEBOOK_KEYS);
    let document = Document { cells, metadata, ..document.clone() };
    Ok(has_solution.then_some(Handout { document, unmarked }))
}

/// Returns whether there was one.
fn remove_solution(document: &Document, cell: &mut Cell, is_nbgrader: bool) -> Result<bool> {
    let stub = if cell.is_code() { CODE_STUB } else { TEXT_STUB };
    if cell.is("solution") && !regions::is_marked(cell, SOLUTION) {
        cell.source = stub.to_owned();
        return Ok(true);
    }
    let (mut kept, mut is_changed) = (Vec::new(), false);
    let has_otter_markers = cell.is_code() && !is_nbgrader;
    for (place, line) in regions::lines(&document.name, cell, SOLUTION)? {
        let code = line.trim_start();
        let indent = &line[..line.len() - code.len()];
        match place {
            Place::Inside | Place::End => is_changed = true,
            Place::Begin if has_otter_markers && line.contains("NO PROMPT") => {}
            Place::Begin if has_otter_markers && !code.starts_with("##") => {
                kept.push(format!("{indent}..."))
            }
            Place::Begin => kept.extend(stub.lines().map(|stub| format!("{indent}{stub}"))),
            Place::Outside if !has_otter_markers => kept.push(line.to_owned()),
            Place::Outside if DROPPED_LINES.iter().any(|it| code.trim_end().ends_with(it)) => {
                is_changed |= code.contains("# SOLUTION");
            }
            Place::Outside if !regex!(r"# ?SOLUTION\b").is_match(code) => {
                kept.push(line.to_owned())
            }
            Place::Outside
                if regex!(r"\A#+ ?SOLUTION").is_match(code) && !cell.has_tag(SOLUTION_TAG) =>
            {
                let help = "put the solution between `# BEGIN SOLUTION` and `# END SOLUTION`";
                return Err(document.error(cell, "`# SOLUTION` is on a line with no code", help));
            }
            Place::Outside => {
                let target =
                    regex!(r"\A((?:[\w.]+(?:\[[^#]*?\])*?(?:,\s*)?)+\s*=)[^=]").captures(code);
                let target = target.map(|found| format!("{} ", &found[1])).unwrap_or_default();
                kept.push(format!("{indent}{target}..."));
                is_changed |= !code.starts_with('#');
            }
        }
    }
    cell.source = kept.join("\n");
    Ok(is_changed)
}

fn finish(mut cell: Cell) -> Cell {
    cell.metadata = only(&cell.metadata, &CELL_KEYS);
    if let Some(own) = cell.metadata.get_mut("nbgrader").and_then(Json::as_object_mut) {
        own.retain(|key, _| key != "checksum");
    }
    if cell.has_tag(SOLUTION_TAG) {
        cell.remove_tag(SOLUTION_TAG);
        cell.add_tag(ANSWER_TAG);
    }
    if cell.is("solution") {
        cell.metadata["deletable"] = false.into();
    } else if ["grade", "locked", "task"].iter().any(|flag| cell.is(flag)) {
        cell.lock();
    }
    if cell.is_code() {
        cell.source = without_otter(&cell.source);
    }
    cell
}

fn without_otter(code: &str) -> String {
    let import = regex!(r"(?m)^(import otter|from otter import Notebook)[ \t]*(#.*)?$\n?");
    let start = regex!(r"(?m)^(\w+)\s*=\s*(?:otter\.)?Notebook\([^()]*\)");
    if !code.contains("otter") {
        return code.to_owned();
    }
    start
        .replace_all(&import.replace_all(code, ""), format!("{GRADER}\n$1 = Grader()"))
        .into_owned()
}

fn only(metadata: &Json, keys: &[&str]) -> Json {
    let entries = metadata.as_object().into_iter().flatten();
    let entries = entries.filter(|(key, _)| keys.contains(&key.as_str()));
    Json::Object(entries.map(|(key, value)| (key.clone(), value.clone())).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn student(code: &str) -> Result<Option<String>> {
        let file = json!({"cells": [{"cell_type": "code", "source": code}]}).to_string();
        let handout = for_students(&Document::parse("a.ipynb", file.as_bytes())?)?;
        Ok(handout.map(|mut it| it.document.cells.remove(0).source))
    }

    #[test]
    fn each_marker_leaves_its_prompt() {
        for (code, expected) in [
            (
                "if a:\n  ### BEGIN SOLUTION\n  b\n  ### END SOLUTION",
                "if a:\n  # YOUR CODE HERE\n  raise NotImplementedError()",
            ),
            ("  # BEGIN SOLUTION\n  b\n  # END SOLUTION\nc", "  ...\nc"),
            ("# begin  solution\nb\n#End solutions", "..."),
            ("a, b.c = 1, 2 # SOLUTION\n  return a #SOLUTION", "a, b.c = ...\n  ..."),
            ("t[t['a']] = t[t['b'] == 1] # SOLUTION\na == 1 # SOLUTION", "t[t['a']] = ...\n..."),
            ("a # SOLUTION NO PROMPT\n''' # BEGIN PROMPT\nb\n''' # END PROMPT\nc # SEED", "b"),
        ] {
            assert_eq!(student(code).unwrap().as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_doubtful_notebook_is_never_handed_out() {
        for code in ["a = 1", "a\n### BEGIN HIDDEN TESTS\nb\n### END HIDDEN TESTS", "a # SEED"] {
            assert_eq!(student(code).unwrap(), None);
        }
        for code in ["### BEGIN SOLUTION\na", "a\n### END SOLUTION", "# SOLUTION\na"] {
            assert!(student(code).is_err(), "{code}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn nothing_after_a_begin_marker_survives(
            code in "((# BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)\nsecret|# END (SOLUTION|HIDDEN TESTS|MARK SCHEME)|é = secret # SOLUTION|a)\n){0,5}"
        ) {
            prop_assert!(!student(&code).ok().flatten().unwrap_or_default().contains("secret"));
        }
    }
}
