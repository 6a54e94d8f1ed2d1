//! Finds, measures and kills the supervisor's descendants, through `/proc`.
//!
//! The supervisor adopts every orphan, so no process can leave this tree.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{self, Pid, Signal};

use crate::sandbox::reaping::{self, Reaped};

/// Whether the kernel lists each thread's children, as nearly all do.
static LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| fs::exists("/proc/thread-self/children").unwrap_or(false));

pub struct Process {
    pub pid: i32,
    pub parent: i32,
    pub group: i32,
    pub threads: Vec<i32>,
    /// Its own CPU time, and that of the children that it has reaped.
    pub cpu: Duration,
    /// Some thread runs, or waits for a core or a disk.
    pub busy: bool,
    pub zombie: bool,
    /// Some thread waits and can't be interrupted.
    pub blocked: bool,
    /// A signal has stopped it.
    pub stopped: bool,
    /// Bytes in memory, and bytes of address space.
    pub resident: u64,
    pub mapped: u64,
}

impl Process {
    pub fn read(pid: i32) -> Option<Self> {
        let text = read(&format!("/proc/{pid}/stat"))?;
        let fields = stat_fields(&text)?;
        // Fields are numbered as in proc(5).
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(number).sum::<Option<_>>()?;
        let single = number(20)? <= 1;
        let threads = if single { vec![pid] } else { ids_in(&format!("/proc/{pid}/task")) };
        let state = |thread: &i32| {
            stat_fields(&read(&format!("/proc/{pid}/task/{thread}/stat"))?)?[0].chars().next()
        };
        let states: String =
            if single { fields[0].into() } else { threads.iter().filter_map(state).collect() };
        Some(Self {
            pid,
            parent: number(4)? as i32,
            group: number(5)? as i32,
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            busy: states.contains(['R', 'D']),
            blocked: states.contains('D'),
            stopped: fields[0] == "T",
            mapped: number(23)?,
            zombie: single && fields[0] == "Z",
            resident: number(24)? * page_size() as u64,
            threads,
        })
    }
}

/// Every descendant but the server. Parents come before their children.
pub fn programs(server: Option<i32>) -> Vec<Process> {
    let own = std::process::id() as i32;
    let mut pending = children(own, &[own]);
    let mut found = Vec::new();
    while let Some(pid) = pending.pop() {
        if Some(pid) == server {
            pending.extend(children(pid, &[pid]));
        } else if let Some(process) = Process::read(pid) {
            pending.extend(children(pid, &process.threads));
            found.push(process);
        }
    }
    found
}

/// The total number of threads.
pub fn tasks(processes: &[Process]) -> u32 {
    processes.iter().map(|process| process.threads.len() as u32).sum()
}

pub fn kill(processes: &[Process]) {
    processes.iter().for_each(|process| signal(process.pid, Signal::KILL));
}

/// Undoes a program's attempt to stop this process.
pub fn resume(pid: i32) {
    signal(pid, Signal::CONT);
}

/// Kills and reaps every descendant except `server`, which must have no child.
pub fn kill_and_reap(server: Option<i32>) -> Vec<Reaped> {
    let own = std::process::id() as i32;
    let mut reaped = Vec::new();
    if server.is_some_and(is_only_child) {
        return reaped;
    }
    loop {
        let mut left = children(own, &[own]);
        left.retain(|&pid| Some(pid) != server);
        if left.is_empty() {
            return reaped;
        }
        left.iter().rev().for_each(|&pid| signal(pid, Signal::KILL));
        kill(&programs(server));
        reaped.extend(left.into_iter().filter_map(|pid| reaping::reap(pid, 0).ok()?));
    }
}

/// This is asked after every run, so the list of children stays open.
fn is_only_child(pid: i32) -> bool {
    static LIST: LazyLock<Option<File>> =
        LazyLock::new(|| File::open("/proc/thread-self/children").ok());
    let mut bytes = [0; 32];
    let length = LIST.as_ref().and_then(|list| list.read_at(&mut bytes, 0).ok());
    length.is_some_and(|length| bytes[..length] == *format!("{pid} ").as_bytes())
}

fn signal(pid: i32, signal: Signal) {
    // It fails only for a process that has ended since it was found.
    let _ = Pid::from_raw(pid).map(|pid| process::kill_process(pid, signal));
}

fn children(pid: i32, threads: &[i32]) -> Vec<i32> {
    if !*LISTS_CHILDREN {
        let is_child = |&other: &i32| Process::read(other).is_some_and(|it| it.parent == pid);
        return ids_in("/proc").into_iter().filter(is_child).collect();
    }
    let list = |thread| read(&format!("/proc/{pid}/task/{thread}/children"));
    let lists: String = threads.iter().filter_map(list).collect();
    lists.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// The fields after the command's name, which may itself hold any character.
fn stat_fields(text: &str) -> Option<Vec<&str>> {
    Some(text.rsplit_once(") ")?.1.split(' ').collect())
}

/// The number after `label`, in the first line of a file that starts with it.
pub fn number_after(path: &str, label: &str) -> Option<u64> {
    let text = read(path)?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The process or thread ids in a folder of `/proc`.
pub fn ids_in(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Reads a file in `/proc` without asking for its size, which is always 0.
pub fn read(path: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
