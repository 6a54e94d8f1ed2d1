//! Separates failures that the machine caused from a program's own.
//!
//! A suspect run is repeated once, under conditions that remove or reveal the cause. A program can
//! print anything, so its error messages count only if the state of the machine confirms them.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::admission::Kind;
use super::pool::Pool;
use crate::model::{End, GraderError, Limits, Refusal};
use crate::sandbox::{self, Capture, Conditions, Level, OPEN_FILES, SCRATCH_BYTES, space, ulimits};

const NO_SPACE: &[&str] = &["No space left on device", "Disk quota exceeded", "ENOSPC", "EDQUOT"];
const NO_THREAD: &[&str] = &[
    "can't start new thread",
    "unable to create native thread",
    "Cannot fork",
    "uv_thread_create",
];
const TRY_AGAIN: &[&str] = &["Resource temporarily unavailable", "EAGAIN"];
const STARTING: &[&str] = &["fork", "hread", "spawn", "exec", "system_error"];
const NO_MEMORY: &[&str] = &[
    "MemoryError",
    "bad_alloc",
    "allocat",
    "ut of memory",
    "Could not reserve",
    "insufficient memory",
    "failed to map",
    "Sanitizer",
    "OOM",
];
const KILLED: &[&str] = &["Killed", "Terminated", "SIGKILL", "SIGTERM", "BrokenProcessPool"];
const DENIED: &[&str] = &["Permission denied", "PermissionError", "EACCES", "getpwuid", "getgrgid"];

/// A longer run is not repeated for its messages alone, so that it can't delay a whole class.
const QUICK: Duration = Duration::from_secs(2);

/// The way in which a command is run.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub limits: Limits,
    pub conditions: Conditions,
    pub kind: Kind,
}

/// Runs a command, twice if needed. An error means that the machine caused its result.
/// `T` is whatever else the caller takes from the sandbox.
pub fn run_checked<T>(
    pool: &Pool,
    first: Attempt,
    mut run: impl FnMut(Attempt) -> Result<(Capture, T), GraderError>,
) -> Result<(Capture, T), GraderError> {
    let mut started = Instant::now();
    let mut result = run(first);
    if first.kind != Kind::Dialogue
        && let Some(second) = second_attempt(pool, first, &result, started)
    {
        let signal = result.ok().and_then(|(capture, _)| capture.stray_signal);
        started = Instant::now();
        result = run(second);
        if let (Some(signal), Ok((capture, _))) = (signal, &mut result) {
            if second.limits != first.limits && is_timeout(capture.end) {
                return Err(killed(signal, &first.limits));
            }
            // Where signals can't be traced, one that comes twice is the program's own. The
            // exception is SIGKILL, which the kernel sends each time that memory runs out.
            capture.stray_signal.take_if(|&mut it| it == signal && it != 9 && !capture.supervised);
        }
    }
    let (mut capture, rest) = result?;
    conclude(pool, &mut capture, &first.limits, started)?;
    Ok((capture, rest))
}

fn second_attempt<T>(
    pool: &Pool,
    first: Attempt,
    result: &Result<(Capture, T), GraderError>,
    started: Instant,
) -> Option<Attempt> {
    let alone = Attempt { kind: Kind::Alone, ..first };
    let capture = match result {
        Ok((capture, _)) => capture,
        // A run that was starved of time would delay all others.
        Err(_) => return (started.elapsed() < 15 * QUICK).then_some(alone),
    };
    let (messages, failed) = (Messages::of(capture), capture.end != End::Exit(0));
    let mut traced = first;
    traced.conditions.trace_signals = true;
    let lacks_resource = messages.has(NO_SPACE) || messages.could_not_start();
    let quick = capture.cpu < QUICK && !is_timeout(capture.end);
    let shell_status = matches!(capture.end, End::Exit(129..=131 | 137 | 143 | 152));
    if capture.shortage.is_some() {
        Some(alone)
    } else if capture.stray_signal.is_some() {
        // A program that sends itself the signal will do so at about the same time.
        let Limits { cpu, wall, .. } = &mut traced.limits;
        *cpu = (*cpu).min(capture.cpu * 2 + QUICK / 2);
        *wall = (*wall).min(started.elapsed() * 2 + QUICK / 2);
        Some(traced)
    } else if (lacks_resource && quick) || memory_ran_out(capture, started) {
        Some(alone)
    } else if shell_status || (failed && messages.has(KILLED)) {
        Some(traced)
    } else {
        let conditions = Conditions { redirect_paths: true, ..first.conditions };
        let helps = pool.level.shares_paths() && conditions != first.conditions;
        (helps && messages.has(DENIED)).then_some(Attempt { conditions, ..first })
    }
}

/// Fails if the machine certainly caused the result, and records it if it may have.
fn conclude(
    pool: &Pool,
    capture: &mut Capture,
    limits: &Limits,
    started: Instant,
) -> Result<(), GraderError> {
    let messages = Messages::of(capture);
    if let Some(why) =
        capture.shortage.take().or_else(|| shortage(pool, capture, limits, &messages))
    {
        return Err(GraderError(why));
    } else if let Some(signal) = capture.stray_signal.or_else(|| killed_child(capture, &messages)) {
        return Err(killed(signal, limits));
    }
    let spare = pool.spare_processes.filter(|&spare| spare < limits.processes);
    let capped = |spare| capture.interference.refused.contains(&Refusal::Processes(spare));
    if spare.is_some_and(|spare| !capture.supervised || capped(spare)) {
        capture.interference.machine_error = Some(few_processes(limits));
    } else if memory_ran_out(capture, started) {
        let why = "the machine ran out of memory; grade again, with a lower --jobs";
        capture.interference.machine_error = Some(why.to_owned());
    }
    capture.interference.refused.extend(refusals(pool.level, capture, limits, &messages));
    Ok(())
}

/// The signal that a shell, `make` or GCC says ended its child, unless the program sent one.
fn killed_child(capture: &Capture, messages: &Messages) -> Option<i32> {
    let End::Exit(status @ 1..) = capture.end else { return None };
    let reported = |&(signal, name): &(i32, &str)| {
        (status == 128 + signal && messages.has(&[name]))
            || messages.has(&[&format!("{name} signal terminated program"), &format!("] {name}\n")])
    };
    let found = [(9, "Killed"), (15, "Terminated")].into_iter().find(reported);
    found.filter(|_| !capture.sent_signals).map(|(signal, _)| signal)
}

/// The resource that the program reported as missing, if the machine really lacks it.
fn shortage(
    pool: &Pool,
    capture: &Capture,
    limits: &Limits,
    messages: &Messages,
) -> Option<String> {
    let on_disk = !pool.level.has_namespaces() && !capture.interference.wrote_too_much;
    let temp = std::env::temp_dir();
    let fix = "set TMPDIR to another folder";
    let spare = || pool.spare_processes.map_or_else(sandbox::spare_processes, u64::from);
    // Memory that the program did use is within its own limit or beyond it, on any machine.
    let reserved = matches!(capture.end, End::Exit(1..) | End::Signal(_))
        && capture.memory < limits.memory / 10 * 9;
    if on_disk && messages.has(NO_SPACE) && space::probe_temporary_folder().is_err() {
        Some(format!("the temporary folder {} is full; free some space, or {fix}", temp.display()))
    } else if on_disk && messages.has(DENIED) && space::is_noexec(&temp) {
        Some(format!("programs can't run in the temporary folder {}; {fix}", temp.display()))
    } else if messages.could_not_start() && spare() < limits.processes.into() {
        Some(few_processes(limits))
    } else if reserved && (messages.has(NO_MEMORY) || messages.could_not_start()) {
        ulimits::memory_limit()
    } else {
        None
    }
}

/// What the kernel refused for the sandbox. Only the program's messages show it.
fn refusals(level: Level, capture: &Capture, limits: &Limits, messages: &Messages) -> Vec<Refusal> {
    let outside = |line: &str| {
        let absolute = line.starts_with('/') || ["'/", " /"].iter().any(|it| line.contains(it));
        absolute && line.to_lowercase().contains("permission denied")
    };
    let denied = level == Level::Landlock && messages.0.lines().any(outside);
    let hidden = |line: &str| {
        line.contains("No such file")
            && ["/etc/", "/var/", "/sys/"].iter().any(|it| line.contains(it))
    };
    let unmounted = level.has_namespaces()
        && (messages.has(&["Read-only file system", "EROFS"]) || messages.0.lines().any(hidden));
    let terminal =
        level > Level::User && messages.has(&["openpty", "forkpty", "pty devices", "ptmx"]);
    let untraced = level.shares_paths() && !capture.supervised && messages.has(DENIED);
    let limited = cfg!(target_os = "linux") && capture.end != End::Exit(0);
    let found = [
        (denied || unmounted, Refusal::OutsideFolder),
        (terminal, Refusal::Feature("a pseudo-terminal".into())),
        (untraced, Refusal::AtThisLevel("a file or a socket".into())),
        (limited && messages.could_not_start(), Refusal::Processes(limits.processes)),
        (
            limited && messages.has(&["Too many open files", "EMFILE"]),
            Refusal::OpenFiles(OPEN_FILES),
        ),
        (limited && messages.has(&["File too large", "EFBIG"]), Refusal::Space(SCRATCH_BYTES)),
    ];
    found.into_iter().filter_map(|(seen, refusal)| seen.then_some(refusal)).collect()
}

pub fn few_processes(limits: &Limits) -> String {
    format!(
        "this machine can't spare the {} processes and threads that a run may have; raise \
         ulimit -u or the container's limit, or end other processes",
        limits.processes
    )
}

fn killed(signal: i32, limits: &Limits) -> GraderError {
    GraderError(ulimits::cpu_limit(limits).unwrap_or_else(|| {
        format!(
            "the program got signal {signal} from outside, from a user, a job scheduler or a \
             machine out of memory; grade again"
        )
    }))
}

pub fn is_timeout(end: End) -> bool {
    matches!(end, End::CpuLimit | End::WallLimit)
}

/// The kernel's count of processes killed for lack of memory, and when it was seen to rise.
static MEMORY_KILLS: Mutex<(u64, Option<Instant>)> = Mutex::new((0, None));

pub fn note_starting_state() {
    MEMORY_KILLS.lock().0 = sandbox::memory_kills();
}

/// Whether the kernel may have killed one of the program's processes for lack of memory.
fn memory_ran_out(capture: &Capture, started: Instant) -> bool {
    // The count takes a while to read, and the kernel does not choose small processes.
    if capture.end == End::Exit(0) && capture.memory < 64 << 20 {
        return false;
    }
    let mut known = MEMORY_KILLS.lock();
    let count = sandbox::memory_kills();
    if count > known.0 {
        *known = (count, Some(Instant::now()));
    }
    known.1 >= Some(started) && capture.end != End::MemoryLimit
}

/// The start and the end of each of a run's streams, where error messages are.
pub struct Messages(String);

impl Messages {
    pub fn of(capture: &Capture) -> Self {
        const PART: usize = 4096;
        let ends = |bytes: &[u8]| {
            let (start, rest) = bytes.split_at(bytes.len().min(PART));
            [start, &rest[rest.len().saturating_sub(PART)..], b"\n"].concat()
        };
        let all = [&capture.stdout, &capture.stderr, &capture.reply].map(|bytes| ends(bytes));
        Self(String::from_utf8_lossy(&all.concat()).into_owned())
    }

    pub fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.0.contains(phrase))
    }

    /// Whether a process or a thread could not be started.
    fn could_not_start(&self) -> bool {
        self.has(NO_THREAD) || (self.has(TRY_AGAIN) && self.has(STARTING))
    }
}
