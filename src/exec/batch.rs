//! Runs several jobs of one program in one process. A job that gets no result here runs cold.
//!
//! The harness reads a list of jobs from standard input, in the format of [`super::frames`]. Each
//! is its time in milliseconds, its output limit, whether errors are merged, its arguments and its
//! input. After each job it writes [`RESULT_MARKER`], the exit status, the microseconds, and the
//! output, errors and reply. After the last, it signals that it waits for another list.
//!
//! The jobs of hidden cases are sent only when the results of all visible ones have arrived.

use std::time::Duration;

use super::build::{Built, RunError};
use super::frames::{Reader, Writer};
use super::observe;
use super::runner::Runner;
use crate::languages::{BatchHarness, Executable};
use crate::model::{Blob, End, Files, GraderError, Job, Limits, Observation};
use crate::sandbox::{Answer, Partner};

const RESULT_MARKER: u32 = u32::from_be_bytes(*b"MWL1");

/// Fewer jobs do not pay for the harness.
const MIN_JOBS: usize = 3;
/// The most jobs in one process, and the most bytes of each one's input and of each of its outputs.
const MAX_JOBS: usize = 200;
const MAX_BYTES: usize = 256 << 10;
const MAX_TOTAL_OUTPUT: u64 = 8 << 20;

/// With a shorter time limit, starting the runtime may be what exceeds it.
const MIN_TIME_LIMIT: Duration = Duration::from_secs(1);
/// The time for the first job, which loads what the others find loaded, and for each later one.
/// They also get at most a half and an eighth of their limit, so that they would meet it cold.
const FIRST_JOB: Duration = Duration::from_secs(1);
const LATER_JOB: Duration = Duration::from_millis(300);
/// Jobs that take more CPU time than this on average are better run in parallel.
const AVERAGE_JOB: Duration = Duration::from_millis(50);
/// About the time that a runtime takes to reach the first job.
const STARTUP: Duration = Duration::from_millis(40);

pub struct Batch<'a> {
    runner: &'a Runner,
    /// Each with whether it is hidden. The visible ones come first.
    jobs: Vec<(&'a Job, bool)>,
}

impl<'a> Batch<'a> {
    /// Those of the `jobs` that can share a process, if they are enough.
    pub fn of<'j: 'a>(
        runner: &'a Runner,
        jobs: impl Iterator<Item = (&'j Job, bool)>,
    ) -> Option<Self> {
        let mut jobs = Vec::from_iter(runner.warm.then_some(jobs)?.filter(|it| can_share(it.0)));
        jobs.sort_by_key(|&(_, hidden)| hidden);
        (jobs.len() >= MIN_JOBS).then_some(Self { runner, jobs })
    }

    /// Calls `store` for each job that got the result of a cold run. `products` builds the harness.
    pub fn run(
        &self,
        harness: &dyn BatchHarness,
        built: &Built,
        products: impl FnOnce() -> Result<Files, RunError>,
        store: impl Fn(&Job, Observation),
    ) {
        let (own, mut count) = (built.executable(), 0);
        let run_all = || -> Result<(), String> {
            let mut executable = harness.executable(own)?;
            executable.files.extend(products().map_err(|_| "the harness can't be built")?);
            for jobs in self.jobs.chunks(MAX_JOBS) {
                let results = self.run_process(built, &executable, jobs).map_err(|it| it.0)?;
                let is_complete = results.len() == jobs.len();
                for (&(job, _), seen) in jobs.iter().zip(results) {
                    let outputs = [&seen.stdout, &seen.stderr, &seen.reply];
                    if !outputs.iter().any(|it| harness.shows_harness(it)) {
                        store(job, seen);
                        count += 1;
                    }
                }
                if !is_complete {
                    return Err("the harness gave up".to_owned());
                }
            }
            Ok(())
        };
        let why = run_all().err().map(|why| format!(", because {why}")).unwrap_or_default();
        let (all, main) = (self.jobs.len(), &own.main);
        log::debug!("{count} of {all} cases of {main:?} shared a process{why}");
    }

    /// The results of the first jobs, up to one on which the harness gave up.
    fn run_process(
        &self,
        built: &Built,
        executable: &Executable,
        jobs: &[(&Job, bool)],
    ) -> Result<Vec<Observation>, GraderError> {
        let mut limits = Limits::with_cpu(2 * FIRST_JOB + AVERAGE_JOB * jobs.len() as u32);
        limits.output = MAX_TOTAL_OUTPUT;
        for (job, _) in jobs {
            // A job that needs more than half of its memory is too near the limit.
            limits.memory = limits.memory.min(job.limits.memory / 2);
            limits.processes = limits.processes.min(job.limits.processes);
        }
        let (visible, hidden) = jobs.split_at(jobs.partition_point(|&(_, hidden)| !hidden));
        let job =
            Job { stdin: Blob::new(request(visible, true)), reply: true, limits, ..Job::default() };
        let hidden = Some(hidden).filter(|it| !it.is_empty());
        let mut feeder = HiddenJobs {
            after: visible.len(),
            request: hidden.map(|hidden| request(hidden, visible.is_empty())),
        };
        let seen =
            observe::job(self.runner, built.toolchain(), executable, &job, Some(&mut feeder))?;
        let mut results = results(&seen.stdout);
        // Times are compared with those of cold runs, each of which has to start.
        let first = results.first().map_or(Duration::ZERO, |first| first.cpu);
        for (at, result) in results.iter_mut().enumerate() {
            result.cpu += if at == 0 { STARTUP } else { STARTUP + first };
        }
        Ok(results)
    }
}

/// A job's `files` don't matter, since a program that can open files runs cold.
fn can_share(job: &Job) -> bool {
    job.collect.is_empty()
        && job.collect_matching.is_none()
        && job.driver.is_none()
        && job.steps.is_none()
        && job.stdin.len() <= MAX_BYTES
        && job.args.iter().all(|arg| arg.is_ascii())
        && job.limits.cpu.min(job.limits.wall) >= MIN_TIME_LIMIT
}

fn request(jobs: &[(&Job, bool)], starts_process: bool) -> Vec<u8> {
    let mut request = Writer::default();
    request.number(jobs.len());
    for (at, (job, _)) in jobs.iter().enumerate() {
        let limit = job.limits.cpu.min(job.limits.wall);
        let is_first = starts_process && at == 0;
        let time = if is_first { FIRST_JOB.min(limit / 2) } else { LATER_JOB.min(limit / 8) };
        request.number(time.as_millis() as usize);
        request.number(job.limits.output.min(MAX_BYTES as u64) as usize);
        request.number(job.merge_stderr.into());
        request.texts(&job.args);
        request.bytes(&job.stdin);
    }
    request.0
}

/// The whole results at the start of `output`.
fn results(output: &[u8]) -> Vec<Observation> {
    let mut reader = Reader(output);
    let next = || {
        reader.number().filter(|&marker| marker == RESULT_MARKER)?;
        Some(Observation {
            end: End::Exit(reader.number()? as i32),
            cpu: Duration::from_micros(reader.number()?.into()),
            stdout: reader.bytes()?.to_vec(),
            stderr: reader.bytes()?.to_vec(),
            reply: reader.bytes()?.to_vec(),
            ..Observation::default()
        })
    };
    std::iter::from_fn(next).collect()
}

/// Sends the hidden jobs `after` this many results, and ends the run when those are done.
struct HiddenJobs {
    after: usize,
    request: Option<Vec<u8>>,
}

impl Partner for HiddenJobs {
    fn answer(&mut self, stdout: &[u8], _reply: &[u8]) -> Answer {
        let request = self.request.take().filter(|_| results(stdout).len() == self.after);
        request.map_or(Answer::Stop, Answer::Type)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(outputs: &[Vec<u8>]) -> Vec<u8> {
        let mut writer = Writer::default();
        for output in outputs {
            [RESULT_MARKER as usize, 3, 7].into_iter().for_each(|it| writer.number(it));
            [&output[..], b"", b""].into_iter().for_each(|it| writer.bytes(it));
        }
        writer.0
    }

    #[test]
    fn hidden_jobs_wait_for_every_visible_result() {
        let feeder = || HiddenJobs { after: 2, request: Some(b"hidden".into()) };
        assert_eq!(feeder().answer(&written(&[vec![1]]), b""), Answer::Stop);
        let all = written(&[vec![1], vec![2]]);
        assert_eq!(feeder().answer(&all, b""), Answer::Type(b"hidden".into()));
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_result_that_is_cut_short_is_left_out(
            outputs in prop::collection::vec(any::<Vec<u8>>(), 1..4), missing in 1_usize..24,
        ) {
            let whole = written(&outputs);
            let read = |bytes| Vec::from_iter(results(bytes).into_iter().map(|it| it.stdout));
            prop_assert_eq!(&read(&whole), &outputs);
            prop_assert_eq!(read(&whole[..whole.len() - missing]), &outputs[..outputs.len() - 1]);
        }
    }
}
