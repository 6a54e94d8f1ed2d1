//! Moodle's Assignment: `<name>_<participant id>_assignsubmission_<plugin>`, as a folder or
//! as the start of each file's name. The times are in the grading worksheet alone.
//!
//! Where students submit in groups, the name and the id are the group's, and the default group
//! has no id.

use super::super::pairing::ID_KIND;
use super::{Context, Sorted, Top, is_number};
use crate::diag::Diagnostic;

pub(super) fn sort(tops: &[Top], _: &Context) -> Result<Sorted, Diagnostic> {
    let mut sorted = Sorted::default();
    for top in tops {
        match split(&top.name) {
            Some((name, id, file)) => {
                let file = if matches!(file, "" | "." | "..") { &top.name } else { file };
                let handed = sorted.attempt(id.unwrap_or(name), Some(name), "");
                handed.entries.extend(top.entries(file));
            }
            None => sorted.strays.push(top.name.clone()),
        }
    }
    if sorted.handed.keys().any(|(id, _)| !is_number(id)) {
        for handed in sorted.handed.values_mut() {
            handed.who.extra.insert(ID_KIND.to_owned(), "group".to_owned());
        }
    }
    Ok(sorted)
}

/// The name, the id and the file. Moodle takes every `_` out of a name.
fn split(name: &str) -> Option<(&str, Option<&str>, &str)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = match who.rsplit_once('_') {
        Some((name, id)) if is_number(id) => (name, Some(id)),
        None if !who.trim().is_empty() => (who, None),
        _ => return None,
    };
    Some((name, id, rest.split_once('_').map_or("", |(_plugin, file)| file)))
}
