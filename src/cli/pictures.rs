//! Saves the pictures of a student's own check, which a terminal can't show.

use std::path::Path;

use anstream::eprintln;

use crate::atomic;
use crate::model::media_type;
use crate::model::text::{count, words};
use crate::results::StudentView;

/// Without a `folder`, says how to get the pictures of the failures, if there are any.
pub fn save(view: &StudentView, folder: Option<&Path>) -> std::io::Result<()> {
    let mut files = Vec::new();
    for (suite, case) in view.record.cases() {
        let passed = case.outcome.evidence.iter().filter(|_| folder.is_some());
        let failed = case.outcome.failure.iter().flat_map(|failure| &failure.evidence);
        for picture in passed.chain(failed).filter_map(|evidence| evidence.artifact()) {
            let Some(bytes) = picture.contents() else { continue };
            let Some(ending) = media_type(bytes).and_then(|it| it.strip_prefix("image/")) else {
                continue;
            };
            let title = words(&format!("{} {} {}", suite.name, case.name, picture.label)).join("-");
            let title = String::from_iter(title.chars().take(60));
            files.push((format!("{}-{title}.{ending}", files.len() + 1), bytes));
        }
    }
    match folder {
        Some(folder) => {
            files.iter().try_for_each(|(name, bytes)| atomic::write(&folder.join(name), bytes))?;
            eprintln!("Saved {} in {}.", count(files.len(), "picture"), folder.display());
        }
        None if files.is_empty() => {}
        None => eprintln!("To see the pictures, add `--pictures FOLDER`."),
    }
    Ok(())
}
