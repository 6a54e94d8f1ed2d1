//! Runs one job in a cell, and reads what happened.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use super::admission::Kind;
use super::allowance::{check_permissions, stack, with_allowance};
use super::machine_error::{self, Attempt, Words};
use super::plain_output::{PlainLineEnds, plain_line_ends, without_paths};
use super::pool::PoolKey;
use super::{Built, Partner, Runner, Toolchain, commands};
use crate::languages::python::warm as python;
use crate::languages::python::warm::Server;
use crate::model::{
    Digest, End, Files, GraderError, Job, Language, Limits, Observation, Recipe, Refusal,
};
use crate::sandbox::{
    Capture, Command, Conditions, Launch, SCRATCH_BYTES, Sandbox, Start, USUAL_STACK,
};

/// How runtimes say, as they die, that an allocation failed.
const OUT_OF_MEMORY: [&str; 5] = [
    "java.lang.OutOfMemoryError",
    "std::bad_alloc",
    "JavaScript heap out of memory",
    "Array buffer allocation failed",
    "memory allocation of ",
];

/// The error number for a file in no format that the system can run.
const NOT_A_PROGRAM: i32 = if cfg!(windows) { 193 } else { 8 };

/// After a timeout, a program gets this much CPU time to show what it had left in its buffer.
const GLANCE: Duration = Duration::from_millis(100);
/// With this much output in hand, the rest of the buffer adds little.
const ENOUGH_OUTPUT: usize = 4096;

/// The files that a job collects, by name.
type Collected = BTreeMap<String, Vec<u8>>;

pub fn job(
    runner: &Runner,
    built: &Built,
    job: &Job,
    mut partner: Option<&mut dyn Partner>,
) -> Result<Observation, GraderError> {
    check_permissions(runner, &built.recipe)?;
    let dialogue = partner.is_some();
    let mut files = Cow::Borrowed(&built.files);
    if !job.files.is_empty() {
        lay_over(files.to_mut(), &job.files);
    }
    let task = Task { runner, built, job, files: &files };
    let conditions = Conditions {
        stack: stack(built, job),
        // A dialogue can't be repeated.
        trace_signals: dialogue,
        redirect_paths: runner.level.shares_paths() && python::may_need_shared_paths(built),
    };
    let attempt = Attempt { limits: with_allowance(job.limits, built), conditions, alone: false };
    let run = |attempt| task.run(attempt, partner.take(), dialogue);
    let (mut capture, collected) = machine_error::settle(runner, attempt, !dialogue, run)?;
    if let Some(stdout) = (!dialogue).then(|| task.unbuffered(&capture, attempt)).flatten() {
        capture.stdout = stdout;
    }
    Ok(interpret(capture, collected, built, job))
}

/// A job with all that it needs in order to run.
struct Task<'a> {
    runner: &'a Runner,
    built: &'a Built,
    job: &'a Job,
    files: &'a Files,
}

impl Task<'_> {
    fn run(
        &self,
        Attempt { limits, conditions, alone }: Attempt,
        partner: Option<&mut dyn Partner>,
        unbuffered: bool,
    ) -> Result<(Capture, Collected), GraderError> {
        let Self { runner, built, job, .. } = *self;
        let examines = partner.as_ref().is_some_and(|partner| partner.runs_programs());
        let kind = if partner.is_some() { Kind::Dialogue } else { kind(alone) };
        let _ticket = (!examines).then(|| runner.pool.admit(limits.processes, kind));
        let core = runner.pool.core();
        let (purpose, mut cell) = self.cell(conditions, unbuffered)?;
        let (request, command);
        let start = if purpose.server.is_some() {
            request = python::request(built, job);
            Start::Fork(&request)
        } else {
            command = commands::run(&*cell, built, job, unbuffered)?;
            Start::Spawn(&command)
        };
        if examines {
            core.release();
        }
        let mut partner = partner.map(PlainLineEnds);
        let launch = Launch {
            start,
            limits,
            conditions,
            stdin: &job.stdin,
            partner: partner.as_mut().map(|partner| partner as &mut dyn Partner),
            reply: job.driver.is_some(),
            merge_stderr: job.merge_stderr,
            on_sleep: &|| core.release(),
        };
        let mut capture = execute(&mut *cell, launch)?;
        capture.stderr = without_paths(capture.stderr, &*cell);
        capture.stdout = match job.merge_stderr {
            true => without_paths(capture.stdout, &*cell),
            false => plain_line_ends(capture.stdout),
        };
        let read = |name: &String| {
            Some((name.clone(), cell.work().read(name, job.limits.output.saturating_add(1))?))
        };
        let collected = job.collect.iter().filter_map(read).collect();
        runner.pool.give_back(purpose, built.tenant, cell);
        Ok((capture, collected))
    }

    /// A warm cell if the job allows one and its server starts, and otherwise a cold one.
    fn cell(
        &self,
        conditions: Conditions,
        unbuffered: bool,
    ) -> Result<(PoolKey, Box<dyn Sandbox>), GraderError> {
        let Self { runner, built, job, files } = *self;
        let toolchain = &built.toolchain;
        let cold = purpose(toolchain, &built.recipe);
        let warm = runner.warm && toolchain.stays_cold.get().is_none();
        let server = warm.then(|| Server::for_job(built, job, unbuffered, conditions)).flatten();
        let mut failure = None;
        if server.is_some() {
            let purpose = PoolKey { server, ..cold.clone() };
            match furnish(runner, toolchain, &purpose, built.tenant, files, &Files::new()) {
                Ok(cell) => return Ok((purpose, cell)),
                Err(fault) => failure = Some(fault),
            }
        }
        let temp = built.python.as_ref().map(|_| python::cold_files(job.driver.as_ref()));
        let temp = temp.unwrap_or_default();
        let cell = furnish(runner, toolchain, &cold, built.tenant, files, &temp)?;
        // The interpreter is to blame only where a cold cell does open.
        if let Some(fault) = failure {
            let _ = toolchain.stays_cold.set(fault);
        }
        Ok((cold, cell))
    }

    /// The output of a program that was cut short, with what it had printed but not flushed.
    /// A second run without a buffer finds that. It is for showing, and decides nothing.
    fn unbuffered(&self, capture: &Capture, mut attempt: Attempt) -> Option<Vec<u8>> {
        let flushes = [Language::Java, Language::JavaScript, Language::Rust];
        let buffers = self.built.recipe.language.is_some_and(|it| !flushes.contains(&it))
            && !self.built.toolchain.tools.is_jython()
            && self.job.driver.is_none();
        let cut_short = machine_error::is_timeout(capture.end)
            || matches!(capture.end, End::Signal(_) | End::MemoryLimit);
        if !buffers || !cut_short || capture.stdout.len() >= ENOUGH_OUTPUT {
            return None;
        }
        let Limits { cpu, wall, output, .. } = &mut attempt.limits;
        (*cpu, *wall) = (GLANCE.min(*cpu), (3 * GLANCE).min(*wall));
        *output = (*output).min(4 * ENOUGH_OUTPUT as u64);
        let (again, _) = self.run(attempt, None, true).ok()?;
        // A run that ends well this time is not the one that failed.
        let alike = !matches!(again.end, End::Exit(_)) && again.stdout.starts_with(&capture.stdout);
        alike.then_some(again.stdout)
    }
}

fn kind(alone: bool) -> Kind {
    if alone { Kind::Alone } else { Kind::Usual }
}

fn purpose(toolchain: &Toolchain, recipe: &Recipe) -> PoolKey {
    PoolKey { toolchain: toolchain.identity, server: None, allow: recipe.allow.clone() }
}

/// What one command of a build did.
pub struct BuildStep {
    pub end: End,
    /// Both streams, with no path of this machine's scratch folders.
    pub output: Vec<u8>,
    /// The folder's files after exit status 0, unless they are too large.
    pub files: Option<Files>,
}

/// Runs one command of a build. Whatever the machine or the sandbox caused is an error.
pub fn build_step(
    runner: &Runner,
    toolchain: &Toolchain,
    recipe: &Recipe,
    files: &Files,
    limits: Limits,
    command: &dyn Fn(&dyn Sandbox) -> Command,
) -> Result<BuildStep, GraderError> {
    check_permissions(runner, recipe)?;
    let run = |Attempt { limits, conditions, alone }| {
        let _ticket = runner.pool.admit(limits.processes, kind(alone));
        let core = runner.pool.core();
        let (purpose, tenant) = (purpose(toolchain, recipe), Digest::default());
        let mut cell = furnish(runner, toolchain, &purpose, tenant, files, &Files::new())?;
        let command = command(&*cell);
        let launch = Launch {
            start: Start::Spawn(&command),
            limits,
            conditions,
            stdin: &[],
            partner: None,
            reply: false,
            merge_stderr: true,
            on_sleep: &|| core.release(),
        };
        let mut capture = execute(&mut *cell, launch)?;
        let made = (capture.end == End::Exit(0)).then(|| cell.work().read_all(SCRATCH_BYTES));
        let made =
            made.transpose().map_err(|why| GraderError(format!("can't read a build: {why}")))?;
        capture.stdout = without_paths(capture.stdout, &*cell);
        runner.pool.give_back(purpose, tenant, cell);
        Ok((capture, made.flatten()))
    };
    let redirect_paths = runner.level.shares_paths() && recipe.build.is_some();
    let conditions = Conditions { stack: USUAL_STACK, trace_signals: false, redirect_paths };
    let attempt = Attempt { limits, conditions, alone: false };
    let (mut capture, files) = machine_error::settle(runner, attempt, true, run)?;
    drop_probes(&mut capture);
    let Capture { end, stdout: mut output, interference, .. } = capture;
    if files.is_none() {
        interference.obstacle().map_or(Ok(()), |why| Err(GraderError(why)))?;
        output.extend(
            interference.sentence().map(|it| format!("{it}\n")).unwrap_or_default().bytes(),
        );
    }
    Ok(BuildStep { end, output, files })
}

/// The JVM asks for a network socket just to learn whether it could have one.
fn drop_probes(capture: &mut Capture) {
    if !Words::of(capture).has(&["Socket", "java.net", "Permission denied"]) {
        capture.interference.refused.remove(&Refusal::Network);
    }
}

/// A cell whose folders hold exactly these files. One that its last program left beyond
/// cleaning is closed, and a new one takes its place.
fn furnish(
    runner: &Runner,
    toolchain: &Toolchain,
    purpose: &PoolKey,
    tenant: Digest,
    work: &Files,
    temp: &Files,
) -> Result<Box<dyn Sandbox>, GraderError> {
    let fill = |cell: Box<dyn Sandbox>| {
        cell.work().reset(work)?;
        cell.temp().reset(temp)?;
        Ok(cell)
    };
    let open = || -> io::Result<_> {
        let mut cell = runner.pool.open(toolchain, purpose)?;
        if let Some(server) = &purpose.server {
            server.start(&mut *cell, toolchain)?;
        }
        fill(cell)
    };
    let used = runner.pool.take(purpose, tenant).and_then(|cell| fill(cell).ok());
    used.map_or_else(open, Ok).map_err(|error| {
        GraderError(format!(
            "the sandbox could not be set up: {error}; `markwell doctor` may say more"
        ))
    })
}

/// A file of the program's own that cannot be started is its failure, as it is in a shell.
fn execute(cell: &mut dyn Sandbox, launch: Launch<'_>) -> Result<Capture, GraderError> {
    let program = match launch.start {
        Start::Spawn(command) => Path::new(&command.words[0]),
        Start::Fork(_) => Path::new("Python"),
    };
    cell.execute(launch).or_else(|error| {
        let words = format!("{} could not be run: {error}", program.display());
        let unfit =
            error.kind() == ErrorKind::NotFound || error.raw_os_error() == Some(NOT_A_PROGRAM);
        if !(unfit && program.starts_with(".")) {
            return Err(GraderError(words));
        }
        Ok(Capture { end: End::Exit(127), stderr: words.into_bytes(), ..Capture::default() })
    })
}

/// The job's files win, also over a folder of the same name or a file named like their folder.
fn lay_over(files: &mut Files, over: &Files) {
    let nested = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
    files.retain(|name, _| !over.keys().any(|other| nested(name, other)));
    files.extend(over.clone());
}

fn interpret(mut capture: Capture, mut files: Collected, built: &Built, job: &Job) -> Observation {
    if built.recipe.language == Some(Language::Java) || built.toolchain.tools.is_jython() {
        drop_probes(&mut capture);
    }
    let Capture { mut end, cpu, stdout, stderr, reply, mut interference, .. } = capture;
    let crashed = matches!(end, End::Exit(_) | End::Signal(_)) && end != End::Exit(0);
    if crashed && ran_out_of_memory(if job.merge_stderr { &stdout } else { &stderr }) {
        end = End::MemoryLimit;
    }
    for bytes in files.values_mut() {
        if bytes.len() as u64 > job.limits.output {
            bytes.pop();
            interference.wrote_too_much |= end != End::OutputLimit;
            end = End::OutputLimit;
        }
        *bytes = plain_line_ends(std::mem::take(bytes));
    }
    Observation { end, stdout, stderr, reply, files, cpu, interference }
}

fn ran_out_of_memory(stderr: &[u8]) -> bool {
    let text = String::from_utf8_lossy(stderr);
    let exception = text.lines().last().and_then(|line| line.split(':').next());
    exception.is_some_and(|name| name.ends_with("MemoryError"))
        || OUT_OF_MEMORY.iter().any(|words| text.contains(words))
}
