//! Runs the shards of a class on Slurm: waits for the tasks, and resubmits those that fail.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::merge::ShardSet;
use super::slurm::{Job, JobArray, QueueState, SlurmError};
use crate::diag::Diagnostic;
use crate::model::text::count;
use crate::model::{Digest, ShardIndex};
use crate::results::{ResultsDir, shard};

const MAX_ATTEMPTS: usize = 3;
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// All users share Slurm's controller, so the interval between queries grows up to this.
const MAX_QUERY_INTERVAL: Duration = Duration::from_secs(30);
const CONTROLLER_TIMEOUT: Duration = Duration::from_secs(600);
/// A network file system shows another machine's files late.
const FILE_SYSTEM_DELAY: Duration = Duration::from_secs(2);
/// The exit status of `markwell shard` for bad arguments or a bad course.
const BAD_INPUT: i32 = 2;

pub enum Event {
    /// A job with this many tasks was submitted.
    Started(usize),
    TasksDone(usize),
    /// A description of the queue, sent when it changes.
    Status(String),
    Message(String),
}

/// One task for every 10 students unless a number is `requested`, and never an empty one.
pub fn task_count(students: usize, requested: Option<usize>) -> usize {
    requested.unwrap_or(students.div_ceil(10).clamp(4, 64)).min(students.max(1))
}

pub struct Dispatcher<F> {
    pub array: JobArray,
    pub dir: ResultsDir,
    /// The course version that the shards must have.
    pub course: Digest,
    /// Setting this cancels the job.
    pub interrupted: &'static AtomicBool,
    pub notify: F,
}

impl<F: FnMut(Event)> Dispatcher<F> {
    /// Returns whether every task succeeded within the allowed attempts.
    pub fn run(&mut self) -> Result<bool, SlurmError> {
        let (mut tasks, mut excluded) = (Vec::from_iter(1..=self.array.size), BTreeSet::new());
        for attempt in 1..=MAX_ATTEMPTS {
            let total = self.array.size;
            self.dir.remove_shards(tasks.iter().map(|&number| ShardIndex { number, total }));
            let job = self.array.submit(&tasks, &excluded)?;
            let size = count(tasks.len(), "task");
            self.message(format!("Submitted {size} as Slurm job {}.", job.id));
            self.wait(&job, &tasks)?;
            let shards = self.shards();
            self.check_input_accepted(&shards)?;
            tasks = self.failed_tasks(shards, attempt);
            if tasks.is_empty() {
                return Ok(true);
            }
            // Slurm may have requeued a failed task by itself.
            if let Err(error) = job.cancel() {
                log::debug!("did not cancel Slurm job {}: {error}", job.id);
            }
            excluded.extend(self.failing_nodes(&tasks));
        }
        let log = self.array.files.log(tasks[0]);
        self.message(format!("Gave up after {MAX_ATTEMPTS} attempts. {log}"));
        Ok(false)
    }

    pub fn shards(&mut self) -> ShardSet {
        let files = shard::find(&[self.dir.shards()], |it| self.message(format!("warning: {it}")));
        ShardSet::new(files, self.array.size, Some(self.course))
    }

    fn message(&mut self, text: String) {
        (self.notify)(Event::Message(text));
    }

    /// A grader error may be caused by the node, so such a shard gets one more attempt.
    fn failed_tasks(&mut self, shards: ShardSet, attempt: usize) -> Vec<usize> {
        let failed = shards.0.into_iter().filter_map(|(index, file)| {
            let reason = match file.map(|file| file.manifest.not_graded) {
                Ok(left @ 1..) if attempt == 1 => format!("{} not graded", count(left, "student")),
                Ok(_) => return None,
                Err(error) => error.to_string(),
            };
            self.message(format!("Shard {index} can't be used: {reason}."));
            Some(index.number)
        });
        failed.collect()
    }

    /// Fails if the tasks rejected their input, because another attempt would too.
    fn check_input_accepted(&self, shards: &ShardSet) -> Result<(), Diagnostic> {
        let rejected = |task: &usize| {
            self.array.files.exit(*task).is_some_and(|(status, _)| status == BAD_INPUT)
        };
        match (1..=self.array.size).find(rejected) {
            Some(task) if shards.0.iter().all(|(_, file)| file.is_err()) => Err(Diagnostic::new(
                "the tasks could not start grading",
                format!("see {}", self.array.files.log(task)),
            )),
            _ => Ok(()),
        }
    }

    /// The nodes on which every task that finished has failed, provided that other nodes work.
    fn failing_nodes(&self, failed: &[usize]) -> BTreeSet<String> {
        let nodes = |of_failed: bool| -> BTreeSet<String> {
            let tasks = (1..=self.array.size).filter(|task| failed.contains(task) == of_failed);
            let exits = tasks.filter_map(|task| self.array.files.exit(task));
            // A status above 127 means that the task was killed, which is not the node's fault.
            let exits = exits.filter(|(status, node)| *status < 128 && !node.is_empty());
            exits.map(|(_, node)| node).collect()
        };
        let working = nodes(false);
        if working.is_empty() { working } else { &nodes(true) - &working }
    }

    /// Returns when every task has exited, or Slurm no longer has the job.
    fn wait(&mut self, job: &Job, tasks: &[usize]) -> Result<(), SlurmError> {
        (self.notify)(Event::Started(tasks.len()));
        let (started, mut last_reply) = (Instant::now(), Instant::now());
        let (mut next_query, mut last_status) = (started, String::new());
        let mut pending = tasks.to_vec();
        while !self.interrupted.load(Ordering::SeqCst) {
            pending.retain(|task| self.array.files.exit(*task).is_none());
            let done = tasks.len() - pending.len();
            (self.notify)(Event::TasksDone(done));
            if pending.is_empty() {
                return Ok(());
            }
            if Instant::now() >= next_query {
                next_query += (started.elapsed() / 10).clamp(4 * POLL_INTERVAL, MAX_QUERY_INTERVAL);
                match job.queue() {
                    Ok(Some(queue)) => {
                        last_reply = Instant::now();
                        let status = describe(done, tasks.len(), queue);
                        if std::mem::replace(&mut last_status, status.clone()) != status {
                            (self.notify)(Event::Status(status));
                        }
                    }
                    Ok(None) => {
                        thread::sleep(FILE_SYSTEM_DELAY);
                        return Ok(());
                    }
                    Err(error) if last_reply.elapsed() > CONTROLLER_TIMEOUT => {
                        return Err(SlurmError::Unreachable { job: job.id.clone(), error });
                    }
                    Err(error) => log::warn!("squeue failed: {error}"),
                }
            }
            thread::sleep(POLL_INTERVAL);
        }
        job.cancel()?;
        Err(SlurmError::Cancelled(job.id.clone()))
    }
}

fn describe(done: usize, tasks: usize, queue: QueueState) -> String {
    let QueueState { running, pending_reason } = queue;
    let reason = pending_reason.filter(|reason| running == 0 && reason != "None");
    let reason = reason.map(|reason| format!("; waiting on {reason}")).unwrap_or_default();
    format!("{done} of {} done, {running} running{reason}", count(tasks, "task"))
}
