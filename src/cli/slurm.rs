//! `markwell grade --slurm`: submits the shards, reruns those that were lost, and merges.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use anstream::eprintln;

use super::common::{Exit, Global};
use super::engine::INTERRUPTED;
use super::{grade, merge, progress, publish};
use crate::cluster::merge::Survey;
use crate::cluster::slurm::{Array, Job, Queue};
use crate::cluster::{Share, shard};
use crate::diag::Diagnostic;
use crate::model::text::count;

/// How often a shard is tried in all.
const ATTEMPTS: usize = 3;
const GLANCE: Duration = Duration::from_millis(250);
/// Slurm's controller serves everyone, so it is asked ever less often, down to this.
const RAREST_QUESTION: Duration = Duration::from_secs(30);
/// How long the controller may stay silent.
const PATIENCE: Duration = Duration::from_secs(600);
/// A network file system shows another machine's files late.
const SETTLING: Duration = Duration::from_secs(2);

static STOP: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[group(id = "cluster")]
pub struct Args {
    /// Grade on a Slurm cluster, as a job array
    #[arg(long)]
    pub slurm: bool,
    /// How many tasks to make [default: one for every 10 students, from 4 to 64]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u16).range(1..=1000))]
    tasks: Option<u16>,
    /// An option for sbatch, as in --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

pub fn run(args: Args, work: &grade::Work, global: &Global) -> anyhow::Result<Exit> {
    let (_, assignment, class) = work.read(global)?;
    let (out, students) = (&work.out, class.submissions.len());
    drop(class);
    publish::claim(out, &assignment.id)?;
    let of =
        args.tasks.map_or(students.div_ceil(10).clamp(4, 64), usize::from).min(students.max(1));
    let command = work.shard_command(global);
    let array = Array::prepare(out, &assignment.id, &command, of, args.sbatch)?;
    let survey = || {
        let found = merge::labelled(&[shard::folder(out)]);
        Survey::new(found, of, Some(shard::course_digest(&assignment)))
    };
    ctrlc::set_handler(|| STOP.store(true, Ordering::SeqCst))?;

    let (mut tasks, mut avoid): (Vec<usize>, _) = ((1..=of).collect(), BTreeSet::new());
    for attempt in 1..=ATTEMPTS {
        remove_shards(out, &tasks, of);
        let job = array.submit(&tasks, &avoid)?;
        eprintln!("Submitted {} as Slurm job {}.", count(tasks.len(), "task"), job.id);
        wait(&job, &array, &tasks)?;
        let survey = survey();
        refuse_bad_call(&survey, &array)?;
        let lost = lost(&survey, attempt);
        if lost.is_empty() {
            let exit = merge::into_folder(survey, &command, out)?;
            remove_shards(out, &Vec::from_iter(1..=of), of);
            let _ = fs::remove_dir(shard::folder(out));
            return Ok(exit);
        }
        // Slurm may have put a lost task back in the queue by itself.
        let _ = job.cancel();
        for (task, reason) in &lost {
            eprintln!("Shard {task}/{of} can't be used: {reason}.");
        }
        tasks = lost.into_iter().map(|(task, _)| task).collect();
        avoid.extend(suspect_nodes(&array, &tasks, of));
    }
    eprintln!("Gave up after {ATTEMPTS} attempts. {}", array.log(tasks[0]));
    match survey().join(&command) {
        Err(refusal) => eprintln!("{}", refusal.render(true)),
        Ok((run, files)) => return publish::finish(out, run, &files.iter().collect::<Vec<_>>()),
    }
    Ok(Exit::NotGraded)
}

/// The tasks to run again, with the reasons. A fault may be the node's, so it gets one more try.
fn lost(survey: &Survey, attempt: usize) -> Vec<(usize, String)> {
    let reasons = survey.0.iter().filter_map(|(share, slot)| match slot {
        Ok(found) if found.label.faults > 0 && attempt == 1 => Some((
            share.number,
            format!("it left {} not graded", count(found.label.faults, "student")),
        )),
        Ok(_) => None,
        Err(reason) => Some((share.number, reason.clone())),
    });
    reasons.collect()
}

/// Stops where the tasks refused their call: that would happen again.
fn refuse_bad_call(survey: &Survey, array: &Array) -> Result<(), Diagnostic> {
    let refused =
        |task: &usize| array.ending(*task).is_some_and(|end| end.status == Exit::BadInput as i32);
    match (1..=survey.0.len()).find(refused) {
        Some(task) if survey.0.iter().all(|(_, slot)| slot.is_err()) => {
            Err(Diagnostic::new("the tasks refused to grade", format!("see {}", array.log(task))))
        }
        _ => Ok(()),
    }
}

/// The nodes that ran tasks to their end and gave nothing of use, where other nodes did.
fn suspect_nodes(array: &Array, lost: &[usize], of: usize) -> BTreeSet<String> {
    let nodes = |failed: bool| -> BTreeSet<String> {
        let tasks = (1..=of).filter(|task| lost.contains(task) == failed);
        let endings = tasks.filter_map(|task| array.ending(task));
        // A status above 127 is a signal's: the task was killed, which is not the node's doing.
        endings.filter(|end| end.status < 128 && !end.node.is_empty()).map(|end| end.node).collect()
    };
    let sound = nodes(false);
    if sound.is_empty() { sound } else { &nodes(true) - &sound }
}

/// Returns when every task has ended, or Slurm no longer has the job.
fn wait(job: &Job, array: &Array, tasks: &[usize]) -> anyhow::Result<()> {
    let bar = progress::bar("Grading", tasks.len());
    let (started, mut answered) = (Instant::now(), Instant::now());
    let (mut next_question, mut told) = (started, String::new());
    let mut open = tasks.to_vec();
    loop {
        if STOP.load(Ordering::SeqCst) {
            progress::clear();
            job.cancel()?;
            eprintln!("Cancelled Slurm job {}.", job.id);
            process::exit(INTERRUPTED);
        }
        open.retain(|task| array.ending(*task).is_none());
        let done = tasks.len() - open.len();
        bar.set_position(done as u64);
        if open.is_empty() {
            return Ok(());
        }
        if Instant::now() >= next_question {
            next_question += (started.elapsed() / 10).clamp(4 * GLANCE, RAREST_QUESTION);
            match job.queue() {
                Ok(Some(queue)) => {
                    answered = Instant::now();
                    let state = describe(done, tasks.len(), &queue);
                    if bar.is_hidden() && state != told {
                        eprintln!("{state}");
                    }
                    bar.set_message(state.clone());
                    told = state;
                }
                Ok(None) => break,
                Err(error) if answered.elapsed() > PATIENCE => {
                    anyhow::bail!(
                        "squeue fails ({error}); once job {} ends, use `markwell merge`",
                        job.id
                    )
                }
                Err(_) => {}
            }
        }
        thread::sleep(GLANCE);
    }
    thread::sleep(SETTLING);
    Ok(())
}

fn describe(done: usize, tasks: usize, Queue { running, waiting }: &Queue) -> String {
    let why = waiting.as_ref().filter(|reason| *running == 0 && *reason != "None");
    let why = why.map(|reason| format!("; waiting on {reason}")).unwrap_or_default();
    format!("{done} of {} done, {running} running{why}", count(tasks, "task"))
}

fn remove_shards(out: &Path, tasks: &[usize], of: usize) {
    for &number in tasks {
        let _ = fs::remove_file(shard::path(out, Share { number, of }));
    }
}
