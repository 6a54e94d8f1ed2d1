//! `markwell merge`: joins the shards of a class into the results that `grade` would write.

use std::path::{Path, PathBuf};

use anstream::eprintln;

use super::common::{Exit, Global};
use super::publish;
use crate::cluster::merge::{self, Found, Survey};
use crate::cluster::shard;
use crate::course::Course;
use crate::diag::Diagnostic;
use crate::model::Digest;

#[derive(clap::Args)]
pub struct Args {
    /// Shard files, or folders that hold them [default: DIR/shards]
    shards: Vec<PathBuf>,
    /// The folder for the results; merging into it again keeps people's marks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Args { mut shards, out }: Args, global: &Global) -> anyhow::Result<Exit> {
    if shards.is_empty() {
        shards.push(shard::folder(&out));
    }
    let found = labelled(&shards);
    let newest = found.iter().map(|shard| &shard.label).max_by_key(|label| label.made);
    let Some(newest) = newest.cloned() else {
        let help = "name the files that `markwell shard` wrote, or their folder";
        return Err(Diagnostic::new("there is no shard here", help)
            .in_file(shards[0].display())
            .into());
    };
    if found.iter().any(|shard| shard.label.share.of != newest.share.of) {
        eprintln!(
            "note: the newest shard is one of {}; other splits are left out",
            newest.share.of
        );
    }
    let survey = Survey::new(found, newest.share.of, course_at_hand(global, &newest.assignment)?);
    into_folder(survey, &newest.command, &out)
}

/// The shards at or under `places`. A file that is none is named, and then counts as missing.
pub fn labelled(places: &[PathBuf]) -> Vec<Found> {
    let read = |path: PathBuf| match shard::label(&path) {
        Ok(label) => Some(Found { path, label }),
        Err(error) => {
            eprintln!("warning: {} can't be read as a shard: {error}", path.display());
            None
        }
    };
    merge::files(places).into_iter().filter_map(read).collect()
}

pub fn into_folder(survey: Survey, command: &[String], out: &Path) -> anyhow::Result<Exit> {
    let (run, files) = survey.join(command)?;
    publish::finish(out, run, &files.iter().collect::<Vec<_>>())
}

/// A merge needs no course; but where there is one, the shards must be of its present version.
fn course_at_hand(global: &Global, id: &str) -> Result<Option<Digest>, Diagnostic> {
    let course = Course::open(global.course.as_deref())?;
    let has_it = course.folder().is_some() && course.ids()?.iter().any(|known| known == id);
    let assignment = (has_it || global.course.is_some()).then(|| course.load(id)).transpose()?;
    Ok(assignment.as_ref().map(shard::course_digest))
}
