//! The settings in a course's `nbgrader_config.py` that affect marks or the notebooks' text.

use std::collections::BTreeMap;
use std::path::Path;

use regex::regex;

use super::disk::open;
use crate::diag::Result;
use crate::handout::Document;
use crate::import::input::Text;
use crate::runtime::Value;
use crate::syntax::statements::{Form, statements};

/// The setting for each marker. nbgrader spells them so.
const MARKERS: [(&str, &str); 6] = [
    ("ClearSolutions.begin_solution_delimeter", "BEGIN SOLUTION"),
    ("ClearSolutions.end_solution_delimeter", "END SOLUTION"),
    ("ClearHiddenTests.begin_test_delimeter", "BEGIN HIDDEN TESTS"),
    ("ClearHiddenTests.end_test_delimeter", "END HIDDEN TESTS"),
    ("ClearMarkScheme.begin_mark_scheme_delimeter", "BEGIN MARK SCHEME"),
    ("ClearMarkScheme.end_mark_scheme_delimeter", "END MARK SCHEME"),
];

/// Adds the header and the footer to the notebook in `folder`, and gives its markers their usual
/// spelling. Returns the time limit of a cell, in seconds.
pub fn apply(document: &mut Document, folder: &Path) -> Result<i64> {
    let files = folder.ancestors().take(3).map(|folder| folder.join("nbgrader_config.py"));
    let Some(file) = files.into_iter().find(|file| file.is_file()) else { return Ok(30) };
    let setting = |form: Form| match form {
        Form::Assignment(name, value) => {
            Some((name.split_once('.')?.1.to_owned(), Value::parse(&value).ok()?))
        }
        _ => None,
    };
    let all = statements(&Text::read(&file)?.text).unwrap_or_default();
    let settings = BTreeMap::from_iter(all.into_iter().filter_map(|it| setting(it.form)));
    let text = |name: &str| settings.get(name)?.text().filter(|text| !text.is_empty());
    for (name, at) in [("footer", document.cells.len()), ("header", 0)] {
        let other =
            text(&format!("IncludeHeaderFooter.{name}")).map(|it| file.with_file_name("").join(it));
        if let Some(other) = other.filter(|other| other.is_file()) {
            document.cells.splice(at..at, open(&other)?.cells);
        }
    }
    for (own, usual) in MARKERS.iter().filter_map(|(name, usual)| Some((text(name)?, usual))) {
        for cell in &mut document.cells {
            let line = |line: &str| match regex!(r"\A\s*").find(line).filter(|_| line.contains(own))
            {
                Some(indent) => format!("{}### {usual}", indent.as_str()),
                None => line.to_owned(),
            };
            cell.source = Vec::from_iter(cell.source.split('\n').map(line)).join("\n");
        }
    }
    let timeout =
        ["Execute.timeout", "ExecutePreprocessor.timeout"].iter().find_map(|it| settings.get(*it));
    // `None` and -1 mean no limit.
    Ok(timeout
        .map_or(30, |it| it.index().filter(|it| *it > 0).map_or(600, |it| it.min(86_400) as i64)))
}
