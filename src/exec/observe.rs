//! Runs one job in a sandbox, and reads what happened.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::admission::Kind;
use super::machine_error::{self, Attempt};
use super::normalize::{PlainLineEnds, plain_line_ends, without_paths};
use super::pool::{PoolKey, WarmStart};
use super::runner::Runner;
use super::toolchain::Toolchain;
use super::{allowance, data_files, environment, launch, missing};
use crate::languages::command::Args;
use crate::languages::tools::on_path;
use crate::languages::{self, Executable, Run, Runtime, Server, custom};
use crate::model::{End, Files, GraderError, Job, Limits, Observation, REPLY_ARGUMENT, path};
use crate::runtime;
use crate::sandbox::{Capture, Command, Conditions, Launch, Partner, Sandbox, ServerCost, Start};

/// The C library buffers output that goes to a pipe. This command turns that off.
static STDBUF: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| on_path("/usr/bin/stdbuf").next().filter(|_| cfg!(target_os = "linux")));

/// After a timeout, a program is run again for this CPU time, to show what was in its buffer.
const UNBUFFERED_CPU: Duration = Duration::from_millis(100);
/// With this much output, the rest of the buffer adds little.
const ENOUGH_OUTPUT: usize = 4096;

/// The files that a job collects, by name.
type Collected = BTreeMap<String, Vec<u8>>;

/// A sandbox that is ready for a job, with its key in the pool.
type Opened = (PoolKey, Box<dyn Sandbox>);

pub fn job(
    runner: &Runner,
    toolchain: &Toolchain,
    executable: &Executable,
    job: &Job,
    mut partner: Option<&mut dyn Partner>,
) -> Result<Observation, GraderError> {
    let (recipe, tools, is_dialogue) = (&executable.recipe, &toolchain.tools, partner.is_some());
    let key = runner.pool.key(toolchain, recipe)?;
    let (names, job) = (&job.collect, &*data_files::in_working_folder(executable, job));
    let mut files = Cow::Borrowed(&executable.files);
    if !job.files.is_empty() {
        overlay(files.to_mut(), &job.files);
    }
    let run =
        Run { executable, tools, packages: &toolchain.packages, job, unbuffered: is_dialogue };
    let (needs, profile) = (run.needs(), languages::get(recipe.language).profile(tools));
    let server = server(runner, toolchain, &run);
    let (files, heap) = (&*files, needs.heap_limit);
    let mut task = Task { runner, toolchain, key, run, files, names, heap, server };
    let conditions = Conditions {
        stack: allowance::stack(recipe, &job.limits, needs.large_stack),
        // A dialogue can't be repeated.
        trace_signals: is_dialogue,
        redirect_paths: runner.level().shares_paths() && needs.shared_paths,
    };
    let limits = allowance::limits(job.limits, recipe, profile);
    let kind = if is_dialogue { Kind::Dialogue } else { Kind::Usual };
    let attempt = Attempt { limits, conditions, kind };
    let unpaid = task.prepare_packages(attempt)?;
    let mut run = |task: &Task| {
        let start = |attempt| task.start(attempt, partner.take());
        machine_error::run_checked(&runner.pool, attempt, start)
    };
    let (mut capture, (mut collected, elapsed)) = run(&task)?;
    if let Some(cost) = unpaid.filter(|_| !is_dialogue && !machine_error::is_timeout(capture.end)) {
        let limits = allowance::for_packages(limits, toolchain, None);
        if allowance::has_room_for(cost, &capture, elapsed, &limits, job.steps) {
            capture.cpu += cost.cpu;
        } else {
            task.drop_packages();
            (capture, (collected, _)) = run(&task)?;
        }
    }
    if profile.buffers_output && !is_dialogue && job.driver.is_none() && job.steps.is_none() {
        task.recover_buffered_output(&mut capture, attempt);
    }
    if profile.probes_network {
        launch::ignore_network_probe(&mut capture);
    }
    let observation = interpret(capture, collected, job);
    missing::in_run(recipe, &observation)?;
    Ok(observation)
}

/// The server for a run. It has the default options, environment and working folder.
fn server(runner: &Runner, toolchain: &Toolchain, run: &Run) -> Option<Server> {
    let Executable { recipe, runtime, .. } = run.executable;
    let can_start_warm = runner.warm
        && !toolchain.packages.extends_import_path
        && recipe.run.is_none()
        && recipe.flags.is_empty()
        && recipe.env.is_empty()
        && recipe.layout.folder.is_empty()
        && recipe.layout.import_path.is_empty();
    runtime.as_ref().filter(|_| can_start_warm)?.server(run)
}

/// A job with all that it needs in order to run.
struct Task<'a> {
    runner: &'a Runner,
    toolchain: &'a Toolchain,
    /// The key of a cold sandbox.
    key: PoolKey,
    run: Run<'a>,
    files: &'a Files,
    /// The names that the case gives to the collected files.
    names: &'a [String],
    heap: Option<u64>,
    server: Option<Server>,
}

impl Task<'_> {
    /// Makes sure that the suite's packages work, and that the server can load its own. Returns the
    /// server's cost if it has loaded a package that the suite does not list.
    fn prepare_packages(&mut self, attempt: Attempt) -> Result<Option<ServerCost>, GraderError> {
        let Self { runner, toolchain: toolchain @ Toolchain { packages, imports, .. }, .. } = *self;
        let Run { executable, job, .. } = self.run;
        if job.driver.as_ref().is_some_and(|it| it.name == runtime::SYNTAX_CHECK) {
            return Ok(None);
        }
        let modules = self.server.as_ref().map_or(&[][..], |server| &server.packages);
        let is_check = packages.are_exactly(modules);
        let has_unlisted = modules.iter().any(|it| !packages.preloaded.contains(it));
        // The other threads start their servers meanwhile.
        if !is_check && imports.claim_check() {
            runner.check_packages(toolchain, &executable.recipe)?;
        }
        let cost = (!modules.is_empty()).then(|| self.server_cost(modules, attempt)).flatten();
        if let Some(cost) = cost.filter(|_| is_check) {
            imports.time.get_or_init(|| Ok(cost.cpu));
        }
        runner.check_packages(toolchain, &executable.recipe)?;
        let Limits { cpu, memory, .. } = allowance::for_packages(attempt.limits, toolchain, None);
        let is_small = |it: &ServerCost| !it.printed && it.cpu < cpu && it.memory < memory / 2;
        let cost = cost.filter(|it| !has_unlisted || is_small(it));
        if cost.is_none() {
            self.drop_packages();
        }
        Ok(cost.filter(|_| has_unlisted))
    }

    /// Starts the server unless one with these modules has been tried. `None` if it fails.
    fn server_cost(&self, modules: &[String], attempt: Attempt) -> Option<ServerCost> {
        let (pool, imports) = (&self.runner.pool, &self.toolchain.imports);
        imports.server_cost(modules).unwrap_or_else(|| {
            let (_ticket, _core) =
                (pool.admit(attempt.limits.processes, attempt.kind), pool.core());
            if imports.server_cost(modules).is_none()
                && let Some(Ok((key, sandbox))) = self.warm_sandbox(attempt.conditions)
            {
                pool.give_back(key, self.run.executable.digest, sandbox);
            }
            imports.server_cost(modules).flatten()
        })
    }

    /// Leaves it to the program to import its packages.
    fn drop_packages(&mut self) {
        self.server.iter_mut().for_each(|server| server.packages.clear());
    }

    /// Also returns how long the program ran.
    fn start(
        &self,
        Attempt { limits, conditions, kind }: Attempt,
        partner: Option<&mut dyn Partner>,
    ) -> Result<(Capture, (Collected, Duration)), GraderError> {
        let (pool, Run { executable, job, .. }) = (&self.runner.pool, self.run);
        let is_examiner = partner.as_ref().is_some_and(|partner| partner.runs_programs());
        let _ticket = (!is_examiner).then(|| pool.admit(limits.processes, kind));
        let core = pool.core();
        let (key, mut sandbox) = self.sandbox(conditions)?;
        let server = key.warm.as_ref().map(|warm| &warm.server);
        let limits = allowance::for_packages(limits, self.toolchain, server);
        let (request, command);
        let start = if let (Some(_), Some(runtime)) = (&key.warm, &executable.runtime) {
            request = runtime.fork_request(&self.run);
            Start::Fork(&request)
        } else {
            command = self.cold_command(&*sandbox)?;
            Start::Spawn(&command)
        };
        if is_examiner {
            core.release();
        }
        let mut partner = partner.map(PlainLineEnds);
        let launch = Launch {
            start,
            limits,
            steps: job.steps,
            conditions,
            stdin: &job.stdin,
            partner: partner.as_mut().map(|partner| partner as &mut dyn Partner),
            reply: job.has_reply(),
            merge_stderr: job.merge_stderr,
            on_sleep: &|| core.release(),
        };
        let started = Instant::now();
        let mut capture = launch::execute(&mut *sandbox, launch)?;
        let elapsed = started.elapsed();
        capture.stderr = without_paths(capture.stderr, &*sandbox);
        capture.stdout = match job.merge_stderr {
            true => without_paths(capture.stdout, &*sandbox),
            false => plain_line_ends(capture.stdout),
        };
        let read = |(name, path): (&String, &String)| {
            Some((name.clone(), sandbox.work().read(path, job.limits.output.saturating_add(1))?))
        };
        let mut collected: Collected =
            self.names.iter().zip(&job.collect).filter_map(read).collect();
        if let Some(pattern) = job.collect_matching.as_deref().and_then(|it| path::glob(it).ok()) {
            let folder = &executable.recipe.layout.folder;
            let matches =
                |it: &String| it.strip_prefix(folder).is_some_and(|it| pattern.is_match(it));
            let mut room = job.limits.output;
            for name in sandbox.work().names().filter(matches) {
                let bytes = sandbox.work().read(&name, room).unwrap_or_default();
                room -= bytes.len() as u64;
                collected.insert(name, bytes);
            }
        }
        pool.give_back(key, executable.digest, sandbox);
        Ok((capture, (collected, elapsed)))
    }

    fn cold_command(&self, sandbox: &dyn Sandbox) -> Result<Command, GraderError> {
        let Run { executable, job, unbuffered, .. } = self.run;
        let Executable { main, recipe, runtime, .. } = executable;
        let temp = &sandbox.temp().inside;
        let (mut args, mut env) = (Args::default(), environment::base(sandbox, self.toolchain));
        if let (true, None, Some(stdbuf)) = (unbuffered, runtime, &*STDBUF) {
            args = Args::new(stdbuf).arg("-o0");
            env.set("ASAN_OPTIONS", "verify_asan_link_order=0");
        }
        env.extend(&executable.env);
        environment::add_recipe(&mut env, sandbox, recipe);
        if let Some(runtime) = runtime {
            runtime.set_variables(&mut env, &self.run, temp);
        }
        let start = match (&job.driver, runtime, &recipe.run) {
            (Some(driver), Some(runtime), _) => runtime.driver_command(&self.run, driver, temp),
            (Some(_), None, _) => {
                return Err(GraderError("this program's functions can't be called".to_owned()));
            }
            (None, _, Some(run)) => custom::command(run, main, recipe, &self.toolchain.commands)?,
            _ => languages::get(recipe.language).run_command(&self.run, temp).ok_or_else(|| {
                let main = self.run.main();
                GraderError(format!("the suite must give `run` to say how {main} is started"))
            })?,
        };
        let fill = |arg: &String| match job.reply && arg == REPLY_ARGUMENT {
            true => sandbox.reply_path().into_os_string(),
            false => arg.into(),
        };
        let words = args.args(start.0).args(job.args.iter().map(fill)).0;
        Ok(Command { words, env: env.0, processes: job.limits.processes, heap: self.heap })
    }

    /// A warm sandbox if the job allows one and its server starts, and otherwise a cold one.
    fn sandbox(&self, conditions: Conditions) -> Result<Opened, GraderError> {
        let Self { runner: Runner { pool, .. }, toolchain, files, .. } = *self;
        let Run { executable: Executable { digest, runtime, .. }, job, .. } = self.run;
        let warm_error = match self.warm_sandbox(conditions) {
            Some(Ok(found)) => return Ok(found),
            // The fault may be that of a package, and then concerns only its own servers.
            Some(Err(error)) => {
                self.server.as_ref().filter(|it| it.packages.is_empty()).and(Some(error))
            }
            None => None,
        };
        let temp = runtime.as_ref().map(|runtime| runtime.temp_files(job)).unwrap_or_default();
        let open = || pool.open(toolchain, &self.key);
        let sandbox = launch::acquire(pool, &self.key, *digest, files, &temp, open)?;
        // A cold sandbox opens, so the cause was the interpreter.
        if let Some(error) = warm_error.filter(|it| toolchain.warm_error.set(it.clone()).is_ok()) {
            log::warn!("the warm start of {} failed, so cases start cold: {error}", toolchain.name);
        }
        Ok((self.key.clone(), sandbox))
    }

    fn warm_sandbox(&self, conditions: Conditions) -> Option<Result<Opened, GraderError>> {
        let Self { runner, toolchain, run: Run { executable, job, .. }, heap, .. } = *self;
        let server = self.server.as_ref().filter(|_| toolchain.warm_error.get().is_none())?;
        let (runtime, processes) = (executable.runtime.as_deref()?, job.limits.processes);
        let warm = WarmStart { server: server.clone(), processes, heap, conditions };
        let key = PoolKey { warm: Some(warm.clone()), ..self.key.clone() };
        let open = || self.start_server(runtime, &warm);
        let found =
            launch::acquire(&runner.pool, &key, executable.digest, self.files, &Files::new(), open);
        Some(found.map(|sandbox| (key, sandbox)))
    }

    fn start_server(
        &self,
        runtime: &dyn Runtime,
        &WarmStart { ref server, processes, heap, conditions }: &WarmStart,
    ) -> std::io::Result<Box<dyn Sandbox>> {
        let mut sandbox = self.runner.pool.open(self.toolchain, &self.key)?;
        let mut env = environment::base(&*sandbox, self.toolchain);
        let temp = sandbox.temp();
        let (args, files) = runtime.server_setup(server, &mut env, &temp.inside);
        temp.reset(&files)?;
        let words = Args::new(&self.run.tools.main).args(args.0).0;
        let cost = sandbox.serve(&Command { words, env: env.0, processes, heap }, conditions);
        if !server.packages.is_empty() {
            log::debug!(
                "starting a warm interpreter with {}: {cost:?}",
                server.packages.join(", ")
            );
            self.toolchain.imports.record_server(&server.packages, cost.as_ref().ok().copied());
        }
        cost.map(|_| sandbox)
    }

    /// Adds what a killed program had printed but not flushed. A second run without a buffer finds
    /// that. It is only shown, and decides nothing.
    fn recover_buffered_output(mut self, capture: &mut Capture, mut attempt: Attempt) {
        let was_killed = machine_error::is_timeout(capture.end)
            || matches!(capture.end, End::Signal(_) | End::MemoryLimit);
        if !was_killed || capture.stdout.len() >= ENOUGH_OUTPUT {
            return;
        }
        let Limits { cpu, wall, output, .. } = &mut attempt.limits;
        (*cpu, *wall) = (UNBUFFERED_CPU.min(*cpu), (3 * UNBUFFERED_CPU).min(*wall));
        *output = (*output).min(4 * ENOUGH_OUTPUT as u64);
        self.run.unbuffered = true;
        self.server.iter_mut().for_each(|server| server.unbuffered = true);
        match self.start(attempt, None) {
            // A run that exits this time does not show the same failure.
            Ok((Capture { end: End::Exit(_), .. }, _)) => {}
            Ok((again, _)) if !again.stdout.starts_with(&capture.stdout) => {}
            Ok((again, _)) => capture.stdout = again.stdout,
            Err(error) => log::debug!("can't recover buffered output: {error}"),
        }
    }
}

/// The job's files also replace a folder of the same name, or a file named like their folder.
fn overlay(files: &mut Files, over: &Files) {
    let nested = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
    files.retain(|name, _| !over.keys().any(|other| nested(name, other)));
    files.extend(over.clone());
}

fn interpret(capture: Capture, mut files: Collected, job: &Job) -> Observation {
    let Capture { mut end, cpu, clock, stdout, stderr, reply, mut interference, .. } = capture;
    if matches!(end, End::Exit(_) | End::Signal(_)) && end != End::Exit(0) {
        let errors = String::from_utf8_lossy(if job.merge_stderr { &stdout } else { &stderr });
        // A script may start a program in any language.
        if languages::ALL.iter().any(|language| language.ran_out_of_memory(&errors)) {
            end = End::MemoryLimit;
        }
    }
    for bytes in files.values_mut() {
        if bytes.len() as u64 > job.limits.output {
            bytes.pop();
            interference.wrote_too_much |= end != End::OutputLimit;
            end = End::OutputLimit;
        }
        *bytes = plain_line_ends(std::mem::take(bytes));
    }
    Observation { end, stdout, stderr, reply, files, cpu, steps: clock.steps, interference }
}
