//! Starts one command in a sandbox from the pool: a step of a build, or a job.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::admission::Kind;
use super::machine_error::{self, Attempt, Messages};
use super::normalize::without_paths;
use super::pool::{Pool, PoolKey};
use super::runner::Runner;
use super::toolchain::Toolchain;
use super::{environment, missing};
use crate::languages::command::Args;
use crate::languages::{self, BuildResult, Executable};
use crate::model::{Digest, End, Files, GraderError, Limits, Program, Refusal};
use crate::sandbox::{
    Capture, Command, Conditions, DEFAULT_STACK, Folder, Launch, SCRATCH_BYTES, Sandbox, Start,
};

/// The error number for a file that is not in an executable format.
const NOT_A_PROGRAM: i32 = if cfg!(windows) { 193 } else { 8 };

/// Runs one command of a build. A failure that the machine or the sandbox caused is an error.
pub fn build_step(
    runner: &Runner,
    toolchain: &Toolchain,
    program: &Program,
    files: &Files,
    args: &Args,
) -> BuildResult {
    build_step_then(runner, toolchain, program, files, args, &|_| Ok(()))
}

/// As [`build_step`]. After a success, `take` may remove files before the rest are read.
pub fn build_step_then(
    Runner { pool, .. }: &Runner,
    toolchain: &Toolchain,
    program: &Program,
    files: &Files,
    args: &Args,
    take: &dyn Fn(&Folder) -> io::Result<()>,
) -> BuildResult {
    let recipe = &program.recipe;
    let key = pool.key(toolchain, recipe)?;
    let run = |Attempt { limits, conditions, kind }| {
        let _ticket = pool.admit(limits.processes, kind);
        let core = pool.core();
        let no_program = Digest::default();
        let open = || pool.open(toolchain, &key);
        let mut sandbox = acquire(pool, &key, no_program, files, &Files::new(), open)?;
        if recipe.build.is_some() {
            make_sources_newest(&*sandbox, program);
        }
        let mut env = environment::base(&*sandbox, toolchain);
        environment::add_recipe(&mut env, &*sandbox, recipe);
        let command =
            Command { words: args.0.clone(), env: env.0, processes: limits.processes, heap: None };
        let launch = Launch {
            start: Start::Spawn(&command),
            limits,
            steps: None,
            conditions,
            stdin: &[],
            partner: None,
            reply: false,
            merge_stderr: true,
            on_sleep: &|| core.release(),
        };
        let mut capture = execute(&mut *sandbox, launch)?;
        if capture.end == End::Exit(0) {
            take(sandbox.work()).map_err(|why| GraderError(format!("can't keep a file: {why}")))?;
        }
        let built =
            (capture.end == End::Exit(0)).then(|| sandbox.work().read_all(files, SCRATCH_BYTES));
        let built =
            built.transpose().map_err(|why| GraderError(format!("can't read a build: {why}")))?;
        capture.stdout = without_paths(capture.stdout, &*sandbox);
        pool.give_back(key.clone(), no_program, sandbox);
        Ok((capture, built.flatten()))
    };
    let redirect_paths = pool.level.shares_paths() && recipe.build.is_some();
    let conditions = Conditions { stack: DEFAULT_STACK, trace_signals: false, redirect_paths };
    let attempt = Attempt { limits: Limits::for_build(), conditions, kind: Kind::Usual };
    let (mut capture, files) = machine_error::run_checked(pool, attempt, run)?;
    ignore_network_probe(&mut capture);
    let Capture { end, stdout: mut output, interference, .. } = capture;
    if let Some(files) = files {
        return Ok(Ok(Executable { output, ..Executable::new(program, files) }));
    }
    interference.obstacle().map_or(Ok(()), |why| Err(GraderError(why)))?;
    output.extend(interference.sentence().map(|it| it + "\n").unwrap_or_default().bytes());
    if let End::Exit(status @ 1..) = end {
        missing::in_build(recipe, status, &output)?;
    }
    let what = match end {
        End::Exit(0) => return Ok(Err(b"The build is too large.".into())),
        End::Exit(_) if !output.is_empty() => return Ok(Err(output)),
        End::Exit(status) => format!("ended with status {status}"),
        End::Signal(signal) => format!("was ended by signal {signal}"),
        End::MemoryLimit => "used too much memory".to_owned(),
        End::OutputLimit => "wrote too much".to_owned(),
        End::CpuLimit | End::WallLimit | End::Stopped => "took too long".to_owned(),
    };
    Ok(Err([output, format!("The build {what}.\n").into_bytes()].concat()))
}

/// Submitted files have no modification times. With these, every target of a rule is out of date.
fn make_sources_newest(sandbox: &dyn Sandbox, program: &Program) {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    for name in program.files.keys() {
        let is_input =
            *name == program.main || languages::is_source(name) || languages::is_build_file(name);
        let time = SystemTime::UNIX_EPOCH + YEAR * if is_input { 31 } else { 30 };
        // Known build products were removed, so a file that keeps its time does little harm.
        if let Err(error) = sandbox.work().set_modified(name, time) {
            log::debug!("can't set the modification time of {name:?}: {error}");
        }
    }
}

/// Some runtimes open a network socket only to find out if they can.
pub fn ignore_network_probe(capture: &mut Capture) {
    if !Messages::of(capture).has(languages::NETWORK_ERROR_SIGNS) {
        capture.interference.refused.remove(&Refusal::Network);
    }
}

/// A sandbox whose folders hold exactly these files. If an idle one can't be cleaned, it is closed
/// and a new one is opened.
pub fn acquire(
    pool: &Pool,
    key: &PoolKey,
    program: Digest,
    work: &Files,
    temp: &Files,
    open: impl FnOnce() -> io::Result<Box<dyn Sandbox>>,
) -> Result<Box<dyn Sandbox>, GraderError> {
    let fill = |sandbox: Box<dyn Sandbox>| -> io::Result<_> {
        sandbox.work().reset(work)?;
        sandbox.temp().reset(temp)?;
        Ok(sandbox)
    };
    let idle = pool.take(key, program).and_then(|sandbox| {
        fill(sandbox).inspect_err(|error| log::debug!("can't reuse a sandbox: {error}")).ok()
    });
    idle.map_or_else(|| open().and_then(fill), Ok).map_err(|error| {
        GraderError(format!(
            "the sandbox could not be set up: {error}; `markwell doctor` may say more"
        ))
    })
}

/// If one of the program's own files can't be started, the program fails, as it does in a shell.
pub fn execute(sandbox: &mut dyn Sandbox, launch: Launch<'_>) -> Result<Capture, GraderError> {
    let program = match launch.start {
        Start::Spawn(command) => Path::new(&command.words[0]),
        Start::Fork(_) => Path::new("the interpreter"),
    };
    sandbox.execute(launch).or_else(|error| {
        let message = format!("{} could not be run: {error}", program.display());
        let is_invalid =
            error.kind() == ErrorKind::NotFound || error.raw_os_error() == Some(NOT_A_PROGRAM);
        if !(is_invalid && program.starts_with(".")) {
            return Err(GraderError(message));
        }
        Ok(Capture { end: End::Exit(127), stderr: message.into_bytes(), ..Capture::default() })
    })
}
