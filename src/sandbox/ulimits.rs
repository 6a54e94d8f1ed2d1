//! The resource limits that Markwell inherits. Soft limits are raised. Hard limits can't be, so a
//! run that one of them may have affected is reported as a machine error.

use std::sync::LazyLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Capture, DEFAULT_STACK, OPEN_FILES, SCRATCH_BYTES};
use crate::model::{End, Limits};

/// What a runtime and its libraries map, beyond the memory that the program uses.
const MAPPED: u64 = 256 << 20;

struct Hard {
    stack: u64,
    /// The lower of the limits on address space and on data, with its option of `ulimit`.
    memory: (u64, char),
    /// The memory that all processes together may reserve, if the kernel forbids overcommit.
    commit: Option<u64>,
    file_size: u64,
    open_files: u64,
    cpu: u64,
}

static HARD: LazyLock<Hard> = LazyLock::new(|| Hard {
    stack: hard(Resource::Stack),
    memory: (hard(Resource::As), 'v').min((hard(Resource::Data), 'd')),
    commit: commit_limit(),
    file_size: hard(Resource::Fsize),
    open_files: hard(Resource::Nofile),
    cpu: hard(Resource::Cpu),
});

fn commit_limit() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).ok();
    read("/proc/sys/vm/overcommit_memory").filter(|mode| mode.trim() == "2")?;
    let text = read("/proc/meminfo")?;
    let kib = text.lines().find_map(|line| line.strip_prefix("CommitLimit:"))?;
    Some(kib.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

pub(super) fn hard(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

/// Raises this process's soft limits, so that only a suite's own limits apply to its programs. A
/// write beyond the file size limit then fails instead of killing Markwell.
pub fn raise() {
    use Resource::{As, Cpu, Data, Fsize, Nofile, Nproc};
    for resource in [As, Cpu, Data, Fsize, Nofile, Nproc] {
        let max = getrlimit(resource).maximum;
        if let Err(error) = setrlimit(resource, Rlimit { current: max, maximum: max }) {
            log::debug!("cannot raise the soft limit {resource:?}: {error}");
        }
    }
    // SAFETY: `SIG_IGN` installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Permanently lowers a limit of the calling process, unless it is lower already.
pub(super) fn lower(resource: Resource, max: u64) {
    let max = Some(max.min(hard(resource)));
    let _ = setrlimit(resource, Rlimit { current: max, maximum: max });
}

/// The stack size that a program can have here. The C library gives every thread a stack of that
/// size, and all of them must fit within any limit on address space.
pub(super) fn stack(requested: u64, processes: u32) -> u64 {
    let share =
        HARD.memory.0.min(HARD.commit.unwrap_or(u64::MAX)) / (2 * u64::from(processes).max(1));
    requested.min(share.max(DEFAULT_STACK)).min(HARD.stack)
}

pub(super) fn set_stack(bytes: u64) {
    let limit = Rlimit { current: Some(bytes), ..getrlimit(Resource::Stack) };
    let _ = setrlimit(Resource::Stack, limit);
}

fn too_low(what: &str, option: char, value: u64) -> String {
    format!("this machine limits {what} (ulimit -H{option} is {value}); raise that limit")
}

fn low_stack() -> String {
    too_low("the stack", 's', HARD.stack >> 10)
}

/// Describes the limit on memory, if there is one. Runtimes reserve far more than they use.
pub fn memory_limit() -> Option<String> {
    let (bytes, option) = HARD.memory;
    let strict = || "this machine limits reserved memory (vm.overcommit_memory is 2)".to_owned();
    let limited = (bytes < u64::MAX).then(|| too_low("memory", option, bytes >> 10));
    limited.or_else(|| HARD.commit.map(|_| strict()))
}

/// Describes the limit on CPU time, if a run could reach it.
pub fn cpu_limit(limits: &Limits) -> Option<String> {
    (HARD.cpu <= limits.cpu.as_secs() + 1).then(|| too_low("CPU time", 't', HARD.cpu))
}

/// The limits whose effect on a run cannot be detected.
fn undetectable(limits: &Limits) -> Vec<String> {
    let Hard { memory: (memory, _), file_size, open_files, .. } = *HARD;
    let found = [
        memory_limit().filter(|_| memory < limits.memory.saturating_add(MAPPED)),
        (file_size < SCRATCH_BYTES).then(|| too_low("the size of a file", 'f', file_size >> 10)),
        (open_files < OPEN_FILES).then(|| too_low("open files", 'n', open_files)),
    ];
    found.into_iter().flatten().collect()
}

/// Every hard limit that is below what a run with these limits may use.
pub fn too_low_for(limits: &Limits) -> Vec<String> {
    let stack = (HARD.stack < limits.memory && cfg!(target_os = "linux")).then(low_stack);
    undetectable(limits).into_iter().chain(stack).chain(cpu_limit(limits)).collect()
}

/// Records in a capture how the hard limits may have affected it. `requested` is a stack size.
pub(super) fn record_effects(capture: &mut Capture, limits: &Limits, requested: u64) {
    let given = stack(requested, limits.processes);
    // Under the usual limits of macOS and of `ulimit -v`, only a filled stack counts.
    let reduced = HARD.stack < if cfg!(target_os = "linux") { requested } else { DEFAULT_STACK };
    let filled = given < requested && capture.memory >= given / 10 * 9;
    let printed = |words: &str| String::from_utf8_lossy(&capture.stderr).contains(words);
    let overflowed = matches!(capture.end, End::Signal(libc::SIGSEGV) | End::Exit(139));
    if (reduced || filled)
        && (overflowed || printed("stack-overflow") || printed("Segmentation fault"))
    {
        capture.shortage =
            memory_limit().filter(|_| given < HARD.stack).or_else(|| Some(low_stack()));
    }
    let undetectable = undetectable(limits);
    if !undetectable.is_empty() {
        let why = Some(undetectable.join("; "));
        if capture.interference.wrote_too_much && HARD.file_size < SCRATCH_BYTES {
            capture.shortage = why;
        } else {
            capture.interference.machine_error = why;
        }
    }
}
