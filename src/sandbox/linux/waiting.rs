//! Detects whether a program waits for input, from the system call that each thread sleeps in.

use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;

use super::sys::legacy;
use super::tree::{self, Process};

/// In order of increasing certainty.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    No,
    /// It waits for something unknown, or it has also set a timer.
    Maybe,
    /// An event loop watches the input and has no timer. Another thread may still wake it.
    Polling,
    Reading,
}

const OLD_EPOLL: &[i64] = legacy![SYS_epoll_wait];
const OLD_POLLS: &[i64] = legacy![SYS_poll, SYS_select];

pub fn detect(processes: &[Process], input: &OwnedFd) -> Wait {
    let Ok(pipe) = rustix::fs::fstat(input) else { return Wait::Maybe };
    let threads = processes.iter().filter(|it| !it.zombie).flat_map(|process| &process.threads);
    let wait = |&thread| of_thread(thread, (pipe.st_dev, pipe.st_ino)).unwrap_or(Wait::Maybe);
    threads.map(wait).max().unwrap_or(Wait::No)
}

/// `None` if the kernel does not report it.
fn of_thread(thread: i32, pipe: (u64, u64)) -> Option<Wait> {
    let text = tree::read(&format!("/proc/{thread}/syscall"))?;
    let mut words = text.split_whitespace();
    let Ok(call) = words.next()?.parse::<i64>() else { return Some(Wait::No) };
    let hexadecimal = |word: &str| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok();
    let arguments: Vec<_> = words.map(hexadecimal).collect::<Option<_>>()?;
    let first = *arguments.first()?;
    Some(match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            let file = std::fs::metadata(format!("/proc/{thread}/fd/{first}")).ok()?;
            if (file.dev(), file.ino()) == pipe { Wait::Reading } else { Wait::No }
        }
        _ if call == libc::SYS_epoll_pwait || OLD_EPOLL.contains(&call) => {
            let watched = tree::read(&format!("/proc/{thread}/fdinfo/{first}"))?;
            let endless = (*arguments.get(3)? as i32) < 0;
            match watched.contains(&format!(" ino:{:x} ", pipe.1)) {
                true if endless => Wait::Polling,
                true => Wait::Maybe,
                false => Wait::No,
            }
        }
        libc::SYS_ppoll | libc::SYS_pselect6 | libc::SYS_epoll_pwait2 => Wait::Maybe,
        _ if OLD_POLLS.contains(&call) => Wait::Maybe,
        _ => Wait::No,
    })
}
