//! Runs one job in a cell, and reads what happened.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use super::pool::Purpose;
use super::python::{self, Server};
use super::{Answer, Built, Partner, Runner, Toolchain, commands};
use crate::model::{Digest, End, Fault, Files, Job, Language, Limits, Observation, Recipe};
use crate::sandbox::{Capture, Cell, Command, Launch, SCRATCH_BYTES, Start};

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

pub fn job(
    runner: &Runner,
    built: &Built,
    job: &Job,
    partner: Option<&mut dyn Partner>,
) -> Result<Observation, Fault> {
    let dialogue = partner.is_some();
    let mut files = Cow::Borrowed(&built.files);
    if !job.files.is_empty() {
        lay_over(files.to_mut(), &job.files);
    }
    let core = runner.pool.core();
    let (purpose, mut cell) = cell_for(runner, built, job, &files, dialogue)?;
    let (request, command);
    let start = if purpose.server.is_some() {
        request = python::request(built, job);
        Start::Fork(&request)
    } else {
        command = commands::run(&*cell, built, job, dialogue)?;
        Start::Spawn(&command)
    };
    if partner.as_ref().is_some_and(|partner| partner.runs_programs()) {
        core.release();
    }
    let mut partner = partner.map(PlainLineEnds);
    let launch = Launch {
        start,
        limits: with_allowance(job.limits, built),
        stdin: &job.stdin,
        partner: partner.as_mut().map(|partner| partner as &mut dyn Partner),
        reply: job.driver.is_some(),
        merge_stderr: job.merge_stderr,
        on_sleep: &|| core.release(),
    };
    let capture = execute(&mut *cell, launch)?;
    let observation = interpret(capture, &*cell, job);
    runner.pool.give_back(purpose, built.tenant, cell);
    Ok(observation)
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
    _recipe: &Recipe,
    files: &Files,
    limits: Limits,
    command: &dyn Fn(&dyn Cell) -> Command,
) -> Result<BuildStep, Fault> {
    let core = runner.pool.core();
    let purpose = Purpose { toolchain: toolchain.identity, server: None };
    let tenant = Digest::default();
    let mut cell = furnish(runner, toolchain, &purpose, tenant, files, &Files::new())?;
    let command = command(&*cell);
    let launch = Launch {
        start: Start::Spawn(&command),
        limits,
        stdin: &[],
        partner: None,
        reply: false,
        merge_stderr: true,
        on_sleep: &|| core.release(),
    };
    let Capture { end, stdout, .. } = execute(&mut *cell, launch)?;
    let files = (end == End::Exit(0)).then(|| cell.work().read_all(SCRATCH_BYTES)).flatten();
    let output = without_paths(stdout, &*cell);
    runner.pool.give_back(purpose, tenant, cell);
    Ok(BuildStep { end, output, files })
}

/// A warm cell if the job allows one and its server starts, and otherwise a cold one.
fn cell_for(
    runner: &Runner,
    built: &Built,
    job: &Job,
    files: &Files,
    dialogue: bool,
) -> Result<(Purpose, Box<dyn Cell>), Fault> {
    let toolchain = &built.toolchain;
    let warm = runner.warm && toolchain.stays_cold.get().is_none();
    if let Some(server) = warm.then(|| Server::for_job(built, job, dialogue)).flatten() {
        let purpose = Purpose { toolchain: toolchain.identity, server: Some(server) };
        match furnish(runner, toolchain, &purpose, built.tenant, files, &Files::new()) {
            Ok(cell) => return Ok((purpose, cell)),
            Err(fault) => drop(toolchain.stays_cold.set(fault)),
        }
    }
    let purpose = Purpose { toolchain: toolchain.identity, server: None };
    let temp = built.python.as_ref().map(|_| python::cold_files(job.driver.as_ref()));
    let cell =
        furnish(runner, toolchain, &purpose, built.tenant, files, &temp.unwrap_or_default())?;
    Ok((purpose, cell))
}

/// A cell whose folders hold exactly these files. One that its last program left beyond
/// cleaning is closed, and a new one takes its place.
pub fn furnish(
    runner: &Runner,
    toolchain: &Toolchain,
    purpose: &Purpose,
    tenant: Digest,
    work: &Files,
    temp: &Files,
) -> Result<Box<dyn Cell>, Fault> {
    let fill = |cell: Box<dyn Cell>| {
        cell.work().reset(work)?;
        cell.temp().reset(temp)?;
        Ok(cell)
    };
    let open = || -> io::Result<_> {
        let mut cell = runner.pool.open(toolchain)?;
        if let Some(server) = &purpose.server {
            server.start(&mut *cell, toolchain)?;
        }
        fill(cell)
    };
    let used = runner.pool.take(purpose, tenant).and_then(|cell| fill(cell).ok());
    used.map_or_else(open, Ok).map_err(|error| {
        Fault(format!("the sandbox could not be set up: {error}; `markwell doctor` may say more"))
    })
}

/// A file of the program's own that cannot be started is its failure, as it is in a shell.
pub fn execute(cell: &mut dyn Cell, launch: Launch<'_>) -> Result<Capture, Fault> {
    let program = match launch.start {
        Start::Spawn(command) => Path::new(&command.words[0]),
        Start::Fork(_) => Path::new("/python"),
    };
    cell.execute(launch).or_else(|error| {
        let words = format!("{} could not be run: {error}", program.display());
        let unfit =
            error.kind() == ErrorKind::NotFound || error.raw_os_error() == Some(NOT_A_PROGRAM);
        if !(unfit && program.starts_with(".")) {
            return Err(Fault(words));
        }
        let (stdout, stderr, reply) = (Vec::new(), words.into_bytes(), Vec::new());
        Ok(Capture { end: End::Exit(127), cpu: Duration::ZERO, stdout, stderr, reply })
    })
}

/// The job's files win, also over a folder of the same name or a file named like their folder.
fn lay_over(files: &mut Files, over: &Files) {
    let nested = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
    files.retain(|name, _| !over.keys().any(|other| nested(name, other)));
    files.extend(over.clone());
}

/// Adds what a virtual machine needs for itself, so that the limits bind the program alone.
fn with_allowance(mut limits: Limits, built: &Built) -> Limits {
    let (seconds, mebibytes) = match built.recipe.language {
        _ if built.toolchain.tools.is_jython() => (15, 512),
        Some(Language::Java) => (0, 256),
        Some(Language::JavaScript) => (0, 128),
        _ => (0, 0),
    };
    limits.cpu += Duration::from_secs(seconds);
    limits.wall += Duration::from_secs(seconds);
    limits.memory = limits.memory.saturating_add(mebibytes << 20);
    limits
}

fn interpret(capture: Capture, cell: &dyn Cell, job: &Job) -> Observation {
    let Capture { mut end, cpu, stdout, stderr, reply } = capture;
    let crashed = matches!(end, End::Exit(_) | End::Signal(_)) && end != End::Exit(0);
    if crashed && ran_out_of_memory(if job.merge_stderr { &stdout } else { &stderr }) {
        end = End::MemoryLimit;
    }
    let mut files = std::collections::BTreeMap::new();
    for name in &job.collect {
        if let Some(mut bytes) = cell.work().read(name, job.limits.output.saturating_add(1)) {
            if bytes.len() as u64 > job.limits.output {
                bytes.pop();
                end = End::OutputLimit;
            }
            files.insert(name.clone(), plain_line_ends(bytes));
        }
    }
    let stderr = without_paths(stderr, cell);
    let stdout =
        if job.merge_stderr { without_paths(stdout, cell) } else { plain_line_ends(stdout) };
    Observation { end, stdout, stderr, reply, files, cpu }
}

fn ran_out_of_memory(stderr: &[u8]) -> bool {
    let text = String::from_utf8_lossy(stderr);
    let exception = text.lines().last().and_then(|line| line.split(':').next());
    exception.is_some_and(|name| name.ends_with("MemoryError"))
        || OUT_OF_MEMORY.iter().any(|words| text.contains(words))
}

/// Messages read the same whichever cell they came from.
pub fn without_paths(message: Vec<u8>, cell: &dyn Cell) -> Vec<u8> {
    if message.is_empty() {
        return message;
    }
    let work = format!("{}{MAIN_SEPARATOR}", cell.work().inside.display());
    let message = replace(&message, work.as_bytes(), b"");
    let message = replace(&message, cell.temp().inside.as_os_str().as_encoded_bytes(), b"/tmp");
    // The JVM under Jython announces the options that it was given.
    let announcement = |line: &&[u8]| line.starts_with(b"Picked up JAVA_TOOL_OPTIONS");
    let lines = message.split_inclusive(|&byte| byte == b'\n').skip_while(announcement);
    plain_line_ends(lines.flatten().copied().collect())
}

/// Undoes Windows' translation of `\n` to `\r\n`.
fn plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    if cfg!(windows) { replace(&bytes, b"\r\n", b"\n") } else { bytes }
}

struct PlainLineEnds<'a>(&'a mut dyn Partner);

impl Partner for PlainLineEnds<'_> {
    fn answer(&mut self, stdout: &[u8], reply: &[u8]) -> Answer {
        self.0.answer(&plain_line_ends(stdout.to_vec()), reply)
    }
}

fn replace(mut bytes: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(bytes.len());
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        result.extend_from_slice(&bytes[..at]);
        result.extend_from_slice(to);
        bytes = &bytes[at + from.len()..];
    }
    result.extend_from_slice(bytes);
    result
}
