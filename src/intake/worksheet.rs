//! Recognises Moodle's grading worksheet and reads its status column.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::column::LANGUAGE_HELP;
use super::sheet::Sheet;
use crate::diag::Diagnostic;
use crate::model::text::words;

/// The text that introduces an extension in an English status.
const EXTENSION: &str = "Extension granted until:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubmissionStatus {
    Draft,
    Submitted,
    /// A teacher allowed another attempt, and Moodle downloads only that one.
    Reopened,
}

/// How each status starts, in English, German, French and Spanish.
const STATUSES: [(SubmissionStatus, [&str; 4]); 3] = [
    (SubmissionStatus::Draft, ["draft", "entwurf", "brouillon", "borrador"]),
    (SubmissionStatus::Submitted, ["submitted", "zur bewertung abgegeben", "remis", "enviado"]),
    (SubmissionStatus::Reopened, ["reopened", "erneut geöffnet", "rouvert", "reabierto"]),
];

pub fn progress(status: &str) -> Option<SubmissionStatus> {
    let status = words(status).join(" ");
    let matches = |starts: &[&str]| starts.iter().any(|start| status.starts_with(start));
    STATUSES.iter().find(|(_, starts)| matches(starts)).map(|(progress, _)| *progress)
}

/// The time of an extension. It is the only date that Moodle puts in a status, so in a worksheet
/// the text before it can be in any language.
pub fn extension(status: &str, is_worksheet: bool) -> Option<&str> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b20[0-9]{2}\b|[0-9]:[0-9]{2}").expect("the pattern is valid")
    });
    status.split(" - ").find_map(|part| match part.split_once(EXTENSION) {
        Some((_, time)) => Some(time),
        None if is_worksheet && DATE.is_match(part) => {
            let labelled = part.split_once(':').filter(|(label, _)| !label.contains(is_digit));
            Some(labelled.map_or(part, |(_, time)| time))
        }
        None => None,
    })
}

/// `41`, from `Participant 41` in any language.
pub fn number(identifier: &str) -> Option<&str> {
    let number = identifier.trim_start_matches(|c| !is_digit(c));
    (!number.is_empty() && number.chars().all(is_digit)).then_some(number)
}

/// Whether a sheet looks like a worksheet in any language: its first column has one word and a
/// number, and two headings differ only in brackets, like `Last modified (submission)` and
/// `(grade)`.
pub fn looks_like_worksheet(sheet: &Sheet) -> bool {
    let numbered = sheet.rows.iter().map(|row| row.cell(Some(0)));
    let labels: BTreeSet<&str> = numbered.filter_map(|id| id.strip_suffix(number(id)?)).collect();
    let stems = sheet.header.cells.iter().filter_map(|heading| {
        let (stem, detail) = heading.trim().strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
        (!detail.contains(is_digit) && !stem.contains(is_digit)).then_some(stem)
    });
    let stems: Vec<&str> = stems.collect();
    labels.len() == 1
        && labels.iter().all(|label| label.len() >= 5)
        && stems.iter().collect::<BTreeSet<_>>().len() < stems.len()
}

pub fn unknown_language() -> Diagnostic {
    let message = "this is a Moodle grading worksheet in an unsupported language";
    Diagnostic::new(message, LANGUAGE_HELP)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}
