//! `markwell record`: fills in what cases expect, from the reference.

use std::path::Path;

use anstream::{eprint, eprintln, print, println};
use anyhow::Result;

use super::common::{Exit, Global};
use super::engine::{self, Terms};
use super::{diff, edit};
use crate::authoring::record::{self, Recording};
use crate::authoring::{self};
use crate::config::helpers;
use crate::course::{Assignment, Course, draft};
use crate::grading::answer;
use crate::model::text::{count, one_line};
use crate::report::terminal::{self, BAD, STRONG, indent, paint};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// The suites to record [default: all]
    suites: Vec<String>,
    /// Overwrite what cases already expect, without asking
    #[arg(long, short)]
    yes: bool,
    /// Show what would change, and write nothing
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let course = Course::open(global.course.as_deref())?;
    let assignment = authoring::with_spare_suites(&course, &course.load(&args.id)?)?;
    let folder = course.editable_testcases(&args.id)?;
    let named =
        args.suites.iter().map(|name| course.suite(&assignment, name.trim_end_matches(".toml")));
    let named = named.collect::<Result<Vec<_>, _>>()?;
    let engine = args.engine.start(&course, Terms::default())?;
    let reference = answer::reference(&assignment);
    let suites = if named.is_empty() { &assignment.suites } else { &named };
    let record = |suite| record::suite(&engine, &assignment, suite, &reference);
    let recordings: Vec<Recording> = suites.iter().map(record).collect::<Result<_>>()?;

    for recording in &recordings {
        show(&assignment, &folder, recording)?;
    }
    let total = |part: fn(&Recording) -> usize| recordings.iter().map(part).sum::<usize>();
    let (filled, overwritten) = (total(|one| one.filled), total(|one| one.overwritten));
    let refused = total(|one| one.refused.len());
    let question = format!("Overwrite what {} expected?", count(overwritten, "case"));
    if filled + overwritten == 0 {
        println!(
            "Nothing to record{}.",
            if refused == 0 { ": the reference passes every case" } else { "" }
        );
    } else if !args.dry_run && (overwritten == 0 || args.yes || edit::agrees(&question)) {
        recordings.iter().try_for_each(|recording| save(&folder, recording))?;
        println!(
            "Recorded {}: {filled} filled in, {overwritten} overwritten.",
            count(filled + overwritten, "case")
        );
    } else {
        println!("Nothing was written: {filled} to fill in, {overwritten} to overwrite.");
        if !args.dry_run {
            eprintln!("If these changes are right, run this again with --yes.");
        }
    }
    Ok(if refused > 0 { Exit::BadInput } else { Exit::Done })
}

fn show(assignment: &Assignment, folder: &Path, recording: &Recording) -> Result<()> {
    let changed = |file: &str, old: &str, new: &str| {
        if old != new {
            let name = one_line(folder.join(file).display().to_string());
            print!("{}\n{}", paint(STRONG, name), diff::unified(old, new, 3));
        }
    };
    let suite = &recording.suite;
    if recording.filled + recording.overwritten > 0 {
        changed(
            &format!("{suite}.toml"),
            &draft::document(assignment, suite)?.text,
            &recording.text.to_string(),
        );
    }
    for (file, bytes) in &recording.files {
        let old = helpers::find(&assignment.helpers, file).cloned().unwrap_or_default();
        changed(
            file,
            &String::from_utf8_lossy(&helpers::tidy(old)),
            &String::from_utf8_lossy(bytes),
        );
    }
    for (case, failure) in &recording.refused {
        let said = one_line(format!(
            "{suite}, `{case}` is not recorded. The reference: {}",
            failure.cause
        ));
        eprint!("{} {said}\n{}", paint(BAD, "✗"), indent(&terminal::failure(failure), 4));
    }
    Ok(())
}

fn save(folder: &Path, recording: &Recording) -> std::io::Result<()> {
    if recording.filled + recording.overwritten == 0 {
        return Ok(());
    }
    crate::course::edit::save_toml(
        &folder.join(format!("{}.toml", recording.suite)),
        &recording.text.to_string(),
    )?;
    recording
        .files
        .iter()
        .try_for_each(|(file, bytes)| crate::course::edit::save(&folder.join(file), bytes))
}
