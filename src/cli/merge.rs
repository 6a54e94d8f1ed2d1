//! `markwell merge`: joins the shards of a class into the results that `grade` would write.

use std::path::PathBuf;

use anstream::eprintln;

use super::common::{Exit, Global, warn};
use super::publish;
use crate::cluster::merge::{self, ShardSet};
use crate::diag::Diagnostic;
use crate::results::{ResultsDir, shard};

#[derive(clap::Args)]
pub struct Args {
    /// Shard files, or folders that hold them [default: DIR/shards]
    shards: Vec<PathBuf>,
    /// The folder for the results; merging into it again keeps the manual marks
    #[arg(long, value_name = "DIR")]
    out: ResultsDir,
}

pub fn run(Args { shards, out }: Args, global: &Global) -> anyhow::Result<Exit> {
    let roots = if shards.is_empty() { vec![out.shards()] } else { shards };
    let files = shard::find(&roots, warn);
    let newest = merge::newest(&files).ok_or_else(|| {
        let help = "give the files that `markwell shard` wrote, or their folder";
        Diagnostic::new("no shard found", help).in_file(roots[0].display())
    })?;
    let total = newest.index.total;
    if files.iter().any(|file| file.manifest.index.total != total) {
        eprintln!("note: the newest shard is one of {total}; other splits are ignored");
    }
    let course = merge::current_course(global.course.as_deref(), &newest.assignment)?;
    let (run, files) = ShardSet::new(files, total, course).merge(&newest.command)?;
    publish::finish(&out, run, &Vec::from_iter(&files))
}
