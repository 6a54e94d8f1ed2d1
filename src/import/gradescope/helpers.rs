//! Decides which of an autograder's files go with the tests.
//!
//! A copied file replaces the student's own. If it were one that students write, everyone would be
//! marked on the instructor's version, so a file that could be either is left out.

use regex::regex;

use super::runner::Runner;
use super::scripts::{ENTRY, Submitted};
use crate::config::helpers::normalize_text;
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::unit::discovery::is_module;
use crate::import::unit::files::Mentions;
use crate::import::unit::solution;
use crate::model::text::listed;
use crate::model::{Files, path};
use crate::{encoding, languages};

/// The files that students write, the program first.
pub fn students_files(
    project: &Project,
    tests: &[String],
    submitted: &Submitted,
    reference: &Files,
) -> Vec<String> {
    let mut names = submitted.names.clone();
    if submitted.takes_all {
        let mentions = Mentions::of(project, tests);
        let is_given =
            |name: &str| project.files.contains_key(name) && !differs(project, reference, name);
        let more =
            reference.keys().filter(|it| is_module(it) && mentions.names(it) && !is_given(it));
        names.extend(more.filter(|it| !submitted.names.contains(it)).cloned());
    }
    names
}

fn differs(project: &Project, reference: &Files, name: &str) -> bool {
    let text = |files: &Files| files.get(name).cloned().map(normalize_text);
    text(&project.files) != text(reference)
}

/// Whether a submission could have its own version of this file. `expected` are the names that the
/// autograder looks for in a submission.
fn may_be_students(
    project: &Project,
    reference: &Files,
    expected: &Mentions,
    name: &str,
    is_in_tests: bool,
) -> bool {
    let in_reference = reference.keys().any(|it| path::name(it) == path::name(name));
    let is_for_testing = || {
        let imports = regex!(r"(?m)^\s*(import|from) +(unittest|gradescope_utils)");
        is_in_tests || solution::is_named_so(name) || imports.is_match(&project.text(name))
    };
    match languages::is_source(name) {
        _ if expected.names(name) => true,
        false => reference.contains_key(name) && differs(project, reference, name),
        true if path::stem(name) == "__init__" => false,
        // A solution of several files shows which ones students write.
        true => in_reference || (reference.len() < 2 && !is_for_testing()),
    }
}

/// The names that `run_autograder` or `check_submitted_files` looks for.
fn expected(project: &Project, tests: &[String]) -> Mentions {
    let mut mentions = Mentions::default();
    for text in tests.iter().map(|name| project.text(name)) {
        let calls = regex!(r"check_submitted_files\s*\([^)]*").find_iter(&text);
        calls.for_each(|call| mentions.add(call.as_str()));
    }
    for found in regex!(r#"submission["']?/([\w./-]+)"#).captures_iter(&project.text(ENTRY)) {
        mentions.add(&format!("'{}'", &found[1]));
    }
    mentions
}

/// The files besides `tests` that they need. `own` are the student's.
pub fn find(
    project: &Project,
    runner: &Runner,
    tests: &[String],
    own: &[String],
    takes_all: bool,
    draft: &mut Draft,
) -> Vec<String> {
    let is_own = |name: &str| own.iter().any(|it| path::name(it) == path::name(name));
    let is_in_tests = |name: &str| !runner.folder.is_empty() && name.starts_with(&runner.folder);
    let mut mentions = Mentions::of(project, tests);
    let mut rest = Vec::from_iter(project.files.keys().filter(|name| {
        let is_imported_solution =
            solution::is_named_so(path::folder(name)) && mentions.names_folder_of(name);
        !tests.contains(name)
            && !own.contains(name)
            && **name != runner.file
            && !is_infrastructure(name, &project.files[*name])
            && (!is_own(name) || is_imported_solution)
    }));
    let solutions = draft.reference.iter().filter(|(name, _)| languages::is_source(name));
    solutions.for_each(|(_, source)| mentions.add(&encoding::guess(source)));

    let (mut helpers, mut doubtful, expected) = (Vec::new(), Vec::new(), expected(project, tests));
    loop {
        let is_needed = |name: &mut &String| match solution::is_named_so(path::folder(name)) {
            true => mentions.names_folder_of(name),
            false if solution::is_named_so(name) && is_module(name) => mentions.names(name),
            false => {
                is_in_tests(name)
                    || mentions.names(name)
                    || mentions.names_folder_of(name)
                    || mentions.may_build(name)
            }
        };
        let found = Vec::from_iter(rest.extract_if(.., is_needed));
        if found.is_empty() {
            break;
        }
        for name in found {
            if takes_all
                && may_be_students(project, &draft.reference, &expected, name, is_in_tests(name))
            {
                doubtful.push(name);
                continue;
            } else if languages::is_source(name) {
                mentions.add(&project.text(name));
            }
            helpers.push(name.clone());
        }
    }
    // With such a file the reference would pass, while students who were given it would not.
    draft.reference.retain(|name, _| !doubtful.contains(&name));
    helpers.sort();
    rest.retain(|name| !solution::is_named_so(name));
    report(&helpers, &doubtful, &rest, draft);
    helpers
}

/// Whether the file builds, starts or describes the autograder, or is a key for its repository.
fn is_infrastructure(name: &str, contents: &[u8]) -> bool {
    let known = regex!(
        r"(?i)\A(run_autograder.*|setup\.sh|make_.*\.sh|requirements.*\.txt|pipfile.*|dockerfile|readme.*|license.*|autograder.*\.zip|ssh_config|.*\.pub)\z"
    );
    known.is_match(name)
        || regex::bytes::regex!(r"-----BEGIN [A-Z ]*PRIVATE KEY").is_match(contents)
}

fn report(helpers: &[String], doubtful: &[&String], unused: &[&String], draft: &mut Draft) {
    let list = |names: &[&String]| listed(names.iter().map(|it| it.as_str()), 5);
    if !doubtful.is_empty() {
        draft.left_out.push(format!(
            "{}, since a submission's files replace these on Gradescope. Copy those that students \
             write into the reference; put the others beside the suite, and name them in `support`",
            list(doubtful)
        ));
    }
    let shown = Vec::from_iter(helpers.iter().filter(|it| path::stem(it) != "__init__"));
    let (answers, others): (Vec<_>, Vec<_>) =
        shown.into_iter().partition(|it| solution::is_named_so(it));
    if !answers.is_empty() {
        draft.note(format!(
            "the tests use {}: a student's code can read it, and a kit with visible tests includes it",
            list(&answers)
        ));
    }
    if !others.is_empty() {
        draft.note(format!(
            "copied with the tests, and so into the students' kit: {}. Move any that only hidden \
             tests use to `hidden_tests`",
            list(&others)
        ));
    }
    if !unused.is_empty() {
        draft.note(format!("not copied, since no test names them: {}", list(unused)));
    }
}
