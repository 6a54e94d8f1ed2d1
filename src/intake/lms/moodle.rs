//! Moodle's Assignment: `<name>_<participant id>_assignsubmission_<plugin>`, as a folder or
//! as the start of each file's name. The times are in the grading worksheet alone.

use super::{Context, Sorted, Top, is_number};
use crate::diag::Diagnostic;

pub(super) fn sort(tops: &[Top], _: &Context) -> Result<Sorted, Diagnostic> {
    let mut sorted = Sorted::default();
    for top in tops {
        match split(&top.name) {
            Some((name, id, file)) => {
                let file = if matches!(file, "" | "." | "..") { &top.name } else { file };
                sorted.attempt(id, Some(name), "").entries.extend(top.entries(file));
            }
            None => sorted.strays.push(top.name.clone()),
        }
    }
    Ok(sorted)
}

/// The name, the participant and the file.
fn split(name: &str) -> Option<(&str, &str, &str)> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    Some((name, id, rest.split_once('_').map_or("", |(_plugin, file)| file)))
}
