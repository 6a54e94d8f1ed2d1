//! `markwell grade --slurm`: grades the shards on a cluster, and merges them.

use std::sync::atomic::{AtomicBool, Ordering};

use anstream::eprintln;

use super::common::Exit;
use super::{engine, progress, publish};
use crate::cluster::dispatch::{self, Dispatcher, Event};
use crate::cluster::merge::course_digest;
use crate::cluster::slurm::{JobArray, SlurmError};
use crate::course::Assignment;
use crate::model::ShardIndex;
use crate::results::ResultsDir;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[group(id = "cluster")]
pub struct Args {
    /// Grade on a Slurm cluster, as a job array
    #[arg(long)]
    pub slurm: bool,
    /// The number of tasks [default: one for every 10 students, from 4 to 64]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u16).range(1..=1000))]
    tasks: Option<u16>,
    /// An option for sbatch, such as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

/// `command` holds the arguments of `markwell shard`, without `--shard`.
pub fn submit(
    args: Args,
    assignment: &Assignment,
    students: usize,
    out: &ResultsDir,
    command: &[String],
) -> anyhow::Result<Exit> {
    out.claim(&assignment.id)?;
    let tasks = dispatch::task_count(students, args.tasks.map(usize::from));
    let array = JobArray::prepare(out, &assignment.id, command, tasks, args.sbatch)?;
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst))?;
    let mut bar = indicatif::ProgressBar::hidden();
    let notify = |event| match event {
        Event::Started(tasks) => bar = progress::bar("Grading", tasks),
        Event::TasksDone(done) => bar.set_position(done as u64),
        Event::Status(status) if !bar.is_hidden() => bar.set_message(status),
        Event::Status(text) | Event::Message(text) => {
            bar.finish_and_clear();
            eprintln!("{text}");
        }
    };
    let (dir, course) = (out.clone(), course_digest(assignment));
    let mut dispatcher = Dispatcher { array, dir, course, interrupted: &INTERRUPTED, notify };
    let succeeded = dispatcher.run();
    progress::clear();
    let succeeded = match succeeded {
        Err(SlurmError::BadInput(diagnostic)) => return Err(diagnostic.into()),
        Err(cancelled @ SlurmError::Cancelled(_)) => {
            eprintln!("{cancelled}");
            std::process::exit(engine::INTERRUPTED);
        }
        other => other?,
    };
    let (run, files) = match dispatcher.shards().merge(command) {
        Err(diagnostic) if !succeeded => {
            eprintln!("{}", diagnostic.render(true));
            return Ok(Exit::NotGraded);
        }
        merged => merged?,
    };
    let exit = publish::finish(out, run, &Vec::from_iter(&files))?;
    if succeeded {
        out.remove_shards(ShardIndex::all(tasks));
    }
    Ok(exit)
}
