//! What GitHub Actions shows of a check: annotations on the student's files, and a job summary.

use std::fmt::Write;

use regex::Regex;

use super::account::{self, Account};
use crate::model::text::one_line;
use crate::model::{Found, ItemGrade, ItemState, Results};

/// A workflow command for each item that lost marks or was not graded. `folder` is
/// where the submission's files lie in the repository.
pub fn annotations(results: &Results, folder: &str) -> String {
    let mut text = String::new();
    for account in accounts(results) {
        let lost =
            |line: &&ItemGrade| line.met == Some(false) || line.state == ItemState::NotGraded;
        for line in account.student.grade.items.iter().filter(lost) {
            let message = format!("{}\n\n{}", line.evidence, account.failures(line));
            let mut properties = Vec::new();
            if let Some(file) = file_of(&account, line) {
                let path = [folder, file].join("/");
                properties.push(("file", path.trim_start_matches('/').to_owned()));
                properties.extend(line_in(file, &message).map(|number| ("line", number)));
            }
            properties.push(("title", format!("{}: {}", line.title, account::marks(line))));
            text += &command("error", &properties, message.trim_end());
        }
        text += &command("notice", &[("title", results.rubric.title.clone())], &account.headline());
    }
    text
}

/// Markdown for the job's summary page.
pub fn summary(results: &Results) -> String {
    let mut text = String::new();
    for account in accounts(results) {
        let grade = &account.student.grade;
        let (title, headline) = (literal(&results.rubric.title), account.headline());
        let _ = writeln!(text, "## {title}\n\n**{headline}**\n");
        for note in &account.student.record.notes {
            let _ = writeln!(text, "{}\n", literal(note));
        }
        text += "| Item | Marks | Evidence |\n|---|---|---|\n";
        for line in &grade.items {
            let (title, evidence) =
                (literal(&line.title), literal(&line.evidence.replace('\n', " ")));
            let _ = writeln!(text, "| {title} | {} | {evidence} |", account::marks(line));
        }
        for step in crate::report::adjustments_shown(grade) {
            let _ = writeln!(text, "| {} | {} | |", literal(&step.reason), step.marks);
        }
        for line in &grade.items {
            let failures = account.failures(line);
            if !failures.is_empty() {
                let _ = write!(text, "\n### {}\n\n{}", literal(&line.title), fenced(&failures));
            }
        }
        text += "\n";
    }
    text
}

/// The lines that set a step's outputs.
pub fn outputs(results: &Results) -> String {
    let lines = accounts(results).map(|account| {
        let score = account.score().map(ToString::to_string).unwrap_or_default();
        format!("score={score}\nmax={}\n", account.max())
    });
    lines.collect()
}

fn accounts(results: &Results) -> impl Iterator<Item = Account<'_>> {
    results.students.iter().map(|student| Account::new(&results.rubric, student))
}

fn file_of<'a>(account: &'a Account, line: &ItemGrade) -> Option<&'a str> {
    let wanted = account.rubric.item(&line.id)?.file.as_ref()?;
    match &account.student.record.parts.get(wanted)?.found {
        Found::File(path) => Some(path),
        _ => None,
    }
}

/// The line of `file` that a compiler or a rule names first, or the first traceback last.
fn line_in(file: &str, message: &str) -> Option<String> {
    let name = regex::escape(file.rsplit('/').next()?);
    let place = Regex::new(&format!(r#"\b{name}(", line | line |:)(\d+)"#)).ok()?;
    let block = message.split("\n\n").find(|block| place.is_match(block))?;
    let mut places = place.captures_iter(block);
    let found = if block.contains("Traceback") { places.last() } else { places.next() };
    Some(found?[2].to_owned())
}

fn command(name: &str, properties: &[(&str, String)], message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<String> = properties.iter().map(property).collect();
    format!("::{name} {}::{}\n", properties.join(","), data(message))
}

/// Text that Markdown shows as it is, on one line.
fn literal(text: &str) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        let _ = match c {
            '<' => write!(out, "&lt;"),
            '&' => write!(out, "&amp;"),
            _ if "\\`*_[]|#~$>@".contains(c) => write!(out, "\\{c}"),
            _ => write!(out, "{c}"),
        };
    }
    out
}

/// A code block whose fence is longer than any run of backticks in it.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}
