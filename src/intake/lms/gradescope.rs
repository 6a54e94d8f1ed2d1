//! Gradescope: a folder for each submission, and one YAML file that says whose and when.

use std::collections::BTreeMap;

use yaml_rust2::{Yaml, YamlLoader};

use super::super::name::{list, quote};
use super::{Context, Sorted, Top};
use crate::diag::Diagnostic;

const METADATA: &str = "submission_metadata.yml";

pub(super) fn sort(tops: &[Top], context: &Context) -> Result<Sorted, Diagnostic> {
    let mut sorted = Sorted::default();
    let Some(file) = tops.iter().find(|top| top.name == METADATA).and_then(|top| top.file.as_ref())
    else {
        return Ok(sorted);
    };
    let error = |cause: &str| {
        let message = format!("`{METADATA}` can't be read: {cause}");
        Diagnostic::new(message, "export the submissions from Gradescope again")
    };
    let documents = YamlLoader::load_from_str(&indent_closing_quotes(&file.text()))
        .map_err(|cause| error(&cause.to_string()))?;
    let metadata =
        documents.first().and_then(Yaml::as_hash).ok_or_else(|| error("it lists no submission"))?;

    let mut unclaimed: BTreeMap<&str, &Top> = tops.iter().map(|top| (&*top.name, top)).collect();
    unclaimed.remove(METADATA);
    for (key, submission) in metadata {
        let key = text(key).unwrap_or_default();
        let submitters = field(submission, "submitters").as_vec().map_or(&[][..], Vec::as_slice);
        let Some(top) = (!submitters.is_empty()).then(|| unclaimed.remove(&*key)) else { continue };
        let names: Vec<String> =
            submitters.iter().filter_map(|who| text(field(who, "name"))).collect();
        for submitter in submitters {
            let [name, number, email] =
                ["name", "sid", "email"].map(|key| text(field(submitter, key)));
            let id = number.as_ref().or(email.as_ref()).or(name.as_ref()).unwrap_or(&key);
            let handed = sorted.attempt(id, name.as_deref(), &key);
            handed.who.extra.extend(email.clone().map(|email| ("email".to_owned(), email)));
            match top {
                Some(top) => handed.entries = top.entries(&top.name),
                None => {
                    handed.doubt =
                        Some(format!("The download lists {} and does not hold it.", quote(&key)))
                }
            }
            if let Some(time) = text(field(submission, "created_at")) {
                handed.time(
                    &time,
                    context.clock.read(&time, None).map(|reading| reading.at),
                    context,
                )?;
            }
            if submitters.len() > 1 {
                handed.notes.push(format!("This is the work of a group: {}.", list(&names)));
            }
        }
    }
    // Work with no submitter is still somebody's, so it is graded under the folder's name.
    for (name, top) in unclaimed {
        if top.file.is_some() {
            sorted.strays.push(name.to_owned());
        } else {
            sorted.warnings.push(format!("`{METADATA}` does not say whose {} is", quote(name)));
            sorted.attempt(name, None, "").entries = top.entries(name);
        }
    }
    Ok(sorted)
}

/// Where a quoted text ends in a line break, Ruby puts the closing mark at the start of a line,
/// which strict YAML forbids. Spaces before it are no part of the text.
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
