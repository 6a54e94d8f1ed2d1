//! The output of a check in GitHub Actions: annotations on the student's files, and a job summary.

use std::fmt::Write;

use regex::Regex;

use super::student_report::{self, StudentReport};
use crate::model::text::one_line;
use crate::model::{ItemGrade, ItemState, Results};

/// A workflow command for each item that lost marks or was not graded. `folder` is the submission's
/// path in the repository.
pub fn annotations(results: &Results, folder: &str) -> String {
    let mut text = String::new();
    for report in StudentReport::all(results) {
        let lost =
            |item: &&ItemGrade| item.met == Some(false) || item.state == ItemState::NotGraded;
        for item in report.student.grade.items.iter().filter(lost) {
            let message = format!("{}\n\n{}", item.evidence, report.failures(item));
            let mut properties = Vec::new();
            if let Some(file) = file_of(&report, item) {
                let path = [folder, file].join("/");
                properties.push(("file", path.trim_start_matches('/').to_owned()));
                properties.extend(line_in(file, &message).map(|number| ("line", number)));
            }
            properties.push(("title", format!("{}: {}", item.title, student_report::marks(item))));
            text += &command("error", &properties, message.trim_end());
        }
        text += &command("notice", &[("title", results.rubric.title.clone())], &report.headline());
    }
    text
}

/// Markdown for the job's summary page.
pub fn summary(results: &Results) -> String {
    let mut text = String::new();
    for report in StudentReport::all(results) {
        let grade = &report.student.grade;
        let (title, headline) = (escape(&results.rubric.title), report.headline());
        let _ = writeln!(text, "## {title}\n\n**{headline}**\n");
        for note in &report.student.record.notes {
            let _ = writeln!(text, "{}\n", escape(note));
        }
        text += "| Item | Marks | Evidence |\n|---|---|---|\n";
        for item in &grade.items {
            let (title, evidence) =
                (escape(&item.title), escape(&item.evidence.replace('\n', " ")));
            let _ = writeln!(text, "| {title} | {} | {evidence} |", student_report::marks(item));
        }
        for step in crate::report::adjustments_shown(grade) {
            let _ = writeln!(text, "| {} | {} | |", escape(&step.reason), step.marks);
        }
        for item in &grade.items {
            let failures = report.failures(item);
            if !failures.is_empty() {
                let _ = write!(text, "\n### {}\n\n{}", escape(&item.title), fenced(&failures));
            }
        }
        text += "\n";
    }
    text
}

/// The lines that set a step's outputs.
pub fn outputs(results: &Results) -> String {
    let lines = StudentReport::all(results).map(|report| {
        let score = report.score().map(ToString::to_string).unwrap_or_default();
        format!("score={score}\nmax={}\n", report.max())
    });
    lines.collect()
}

fn file_of<'a>(report: &'a StudentReport, item: &ItemGrade) -> Option<&'a str> {
    report.student.record.file_for(item.target.item(report.rubric)?.file.as_ref()?)
}

/// The first line of `file` that the message mentions. In a traceback, it is the last one.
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

/// Escapes text for Markdown, on one line.
fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if "\\`*_[]|#~$>@".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text).chars().map(escaped).collect()
}

/// A code block whose fence is longer than any run of backticks in it.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}
