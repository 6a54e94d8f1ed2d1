//! Gradescope: a folder for each submission, and a YAML file with the submitters and times.

use std::collections::BTreeMap;

use yaml_rust2::{Yaml, YamlLoader};

use super::{Context, Download, ParseResult, TopLevelEntry};
use crate::diag::Diagnostic;
use crate::intake::identity::EMAIL;
use crate::intake::name::{list, quote};
use crate::intake::time::Clock;

const METADATA: &str = "submission_metadata.yml";

pub fn parse(tops: &[TopLevelEntry], context: &Context) -> ParseResult {
    let mut parsed = Download::default();
    let Some(file) = tops.iter().find(|top| top.name == METADATA).and_then(|top| top.file.as_ref())
    else {
        return Ok(parsed);
    };
    let error = |cause: &str| {
        let message = format!("`{METADATA}` can't be read: {cause}");
        Diagnostic::new(message, "export the submissions from Gradescope again")
    };
    let documents = YamlLoader::load_from_str(&indent_closing_quotes(&file.text()))
        .map_err(|cause| error(&cause.to_string()))?;
    let metadata =
        documents.first().and_then(Yaml::as_hash).ok_or_else(|| error("it lists no submission"))?;

    let mut unlisted: BTreeMap<&str, &TopLevelEntry> =
        tops.iter().map(|top| (&*top.name, top)).collect();
    unlisted.remove(METADATA);
    for (key, submission) in metadata {
        let key = text(key).unwrap_or_default();
        let submitters = field(submission, "submitters").as_vec().map_or(&[][..], Vec::as_slice);
        let Some(top) = (!submitters.is_empty()).then(|| unlisted.remove(&*key)) else { continue };
        let names: Vec<String> =
            submitters.iter().filter_map(|who| text(field(who, "name"))).collect();
        for submitter in submitters {
            let [name, number, email] =
                ["name", "sid", "email"].map(|key| text(field(submitter, key)));
            let id = number.as_ref().or(email.as_ref()).or(name.as_ref()).unwrap_or(&key);
            let attempt = parsed.attempt(id, name.as_deref(), &key);
            attempt.who.extra.extend(email.clone().map(|email| (EMAIL.to_owned(), email)));
            match top {
                Some(top) => attempt.entries = top.entries(&top.name),
                None => attempt.ambiguity = Some(format!("The download lacks {}.", quote(&key))),
            }
            if let Some(time) = text(field(submission, "created_at")) {
                attempt.set_time(&time, Clock::read_single, context)?;
            }
            if submitters.len() > 1 {
                attempt.notes.push(format!("This is the work of a group: {}.", list(&names)));
            }
        }
    }
    // Work with no listed submitter is still graded, under the folder's name.
    for (name, top) in unlisted {
        if top.file.is_some() {
            parsed.unmatched.push(name.to_owned());
        } else {
            parsed.warnings.push(format!("`{METADATA}` lists no student for {}", quote(name)));
            parsed.attempt(name, None, "").entries = top.entries(name);
        }
    }
    Ok(parsed)
}

/// When a quoted string ends in a line break, Ruby puts the closing quote at the start of a line,
/// which strict YAML forbids. Indenting it does not change the string.
fn indent_closing_quotes(yaml: &str) -> String {
    let mut text = String::with_capacity(yaml.len());
    let mut last_length = 0;
    for line in yaml.lines() {
        if !line.starts_with([' ', '#']) && line.trim_end().ends_with(['\'', '"']) {
            text += &" ".repeat(last_length.min(1_000));
        } else if !line.trim().is_empty() {
            last_length = line.len();
        }
        text.extend([line, "\n"]);
    }
    text
}

/// Ruby writes a colon before each key.
fn field<'a>(table: &'a Yaml, key: &str) -> &'a Yaml {
    Some(&table[&*format!(":{key}")]).filter(|value| !value.is_badvalue()).unwrap_or(&table[key])
}

fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => {
            Some(text.trim().to_owned()).filter(|text| !text.is_empty())
        }
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
