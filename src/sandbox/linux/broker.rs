//! Answers for the system calls that a filter cannot judge by their arguments alone, and
//! notes what a program was refused.
//!
//! A call on a process is let through only if its target is the program's own. For the calls on
//! files and sockets, the warden does the work itself, since a program could change a path
//! after it was checked.

mod caller;
mod files;
mod sockets;

use std::collections::BTreeSet;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use libc::{EACCES, EAGAIN, ENOSYS, EPERM};
use rustix::event::{PollFd, PollFlags};

use super::confine::Confinement;
use super::filter::{self, ABSENT, FORBIDDEN, IPC, ON_A_PROCESS, SIGNALLING};
use super::tree::{self, Process};
use super::{checked, wire};
use crate::model::Refusal;
use caller::Caller;

/// The descriptor on which a server's filter asks.
pub struct Broker(pub OwnedFd);

/// What the broker learns during one run.
#[derive(Default)]
pub struct Notes {
    pub refused: BTreeSet<Refusal>,
    /// The signals that the program sent to its own processes.
    pub signals: BTreeSet<i32>,
    /// How many processes and threads it may have, where the broker counts them.
    pub most_processes: Option<u32>,
    /// Calls that would have blocked the warden. They are tried again.
    postponed: Vec<libc::seccomp_notif>,
}

enum Ruling {
    LetThrough,
    Done(i64),
    /// The call returns this file, which is closed on `exec` if the flag is set.
    Give(OwnedFd, bool),
    Refuse(Refusal, i32),
    Postpone,
}

impl Broker {
    /// Answers one call. It may have been withdrawn, by a signal or the caller's end.
    pub fn answer(&self, cell: &Confinement, server: i32, notes: &mut Notes) {
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).is_ok() {
            self.respond(call, cell, server, notes);
        }
    }

    pub fn retry_postponed(&self, cell: &Confinement, server: i32, notes: &mut Notes) {
        for mut call in std::mem::take(&mut notes.postponed) {
            if self.request(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut call.id).is_ok() {
                self.respond(call, cell, server, notes);
            }
        }
    }

    /// Whether a program waits for an answer.
    pub fn is_asked(&self) -> bool {
        let mut state = [PollFd::new(&self.0, PollFlags::IN)];
        let _ = wire::wait_for(&mut state, Some(std::time::Duration::ZERO));
        state[0].revents().contains(PollFlags::IN)
    }

    fn respond(
        &self,
        call: libc::seccomp_notif,
        cell: &Confinement,
        server: i32,
        notes: &mut Notes,
    ) {
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        let ruling = rule(&call, cell, server, notes).and_then(|ruling| match ruling {
            Ruling::Give(file, closes) => self.give(call.id, &file, closes).map(Ruling::Done),
            other => Ok(other),
        });
        match ruling {
            Ok(Ruling::Postpone) => return notes.postponed.push(call),
            Ok(Ruling::Done(value)) => response.val = value,
            Ok(Ruling::Refuse(what, error)) => {
                notes.refused.insert(what);
                response.error = -error;
            }
            Ok(Ruling::LetThrough | Ruling::Give(..)) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
            }
            Err(error) => response.error = -error.raw_os_error().unwrap_or(EPERM),
        }
        let _ = self.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    /// Installs a descriptor in the caller, and returns its number there.
    fn give(&self, id: u64, file: &OwnedFd, closes: bool) -> io::Result<i64> {
        let (srcfd, newfd_flags) = (file.as_raw_fd() as u32, u32::from(closes) * O_CLOEXEC);
        let mut gift = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
        self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift).map(i64::from)
    }

    fn request<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<i32> {
        // SAFETY: each caller passes the structure that its request names.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(data)) })
    }
}

const O_CLOEXEC: u32 = libc::O_CLOEXEC as u32;

fn rule(
    call: &libc::seccomp_notif,
    cell: &Confinement,
    server: i32,
    notes: &mut Notes,
) -> io::Result<Ruling> {
    let (caller, number, words) = (Caller(call.pid as i32), call.data.nr.into(), call.data.args);
    let named = |calls: &[(libc::c_long, &str)], error| {
        let (_, name) = calls.iter().find(|(call, _)| *call == number)?;
        Some(Ruling::Refuse(Refusal::Feature(name.replace("SYS_", "the system call ")), error))
    };
    if let Some(ruling) = named(FORBIDDEN, EPERM).or_else(|| named(ABSENT, ENOSYS)) {
        return Ok(ruling);
    }
    let if_own = |own| match own {
        true => Ruling::LetThrough,
        false => Ruling::Refuse(Refusal::OtherProcess, EPERM),
    };
    Ok(match number {
        _ if IPC.contains(&number) => Ruling::Refuse(Refusal::Ipc, ENOSYS),
        _ if SIGNALLING.contains(&number) => {
            let own = is_own(caller.0, words[0] as i32, server)?;
            let to_thread = matches!(number, libc::SYS_tgkill | libc::SYS_rt_tgsigqueueinfo);
            notes.signals.extend(own.then_some(words[1 + usize::from(to_thread)] as i32 & 0x7F));
            if_own(own)
        }
        _ if ON_A_PROCESS.contains(&number) => if_own(is_own(caller.0, words[0] as i32, server)?),
        libc::SYS_setpriority => if_own(is_own(caller.0, words[1] as i32, server)?),
        libc::SYS_fcntl => if_own(is_own(caller.0, words[2] as i32, server)?),
        _ if filter::is_forking(number) => {
            let tasks = || tree::tasks(&tree::programs(Some(server)));
            match notes.most_processes.filter(|&most| caller.0 != server && tasks() >= most) {
                Some(most) => Ruling::Refuse(Refusal::Processes(most), EAGAIN),
                None => Ruling::LetThrough,
            }
        }
        libc::SYS_socket | libc::SYS_socketpair if words[0] as i32 == libc::AF_UNIX => {
            Ruling::Refuse(Refusal::AtThisLevel("a Unix socket of this type".into()), EACCES)
        }
        libc::SYS_socket => Ruling::Refuse(Refusal::Network, EACCES),
        libc::SYS_bind => sockets::bind(cell, caller, words)?,
        libc::SYS_listen => sockets::listen(caller, words)?,
        libc::SYS_connect => sockets::connect(cell, caller, words)?,
        _ => files::rule(cell, caller, number, words, &mut notes.refused)?,
    })
}

/// `target` is a process or a thread, or as `kill` has it, a group or everything.
fn is_own(caller: i32, target: i32, server: i32) -> io::Result<bool> {
    let read = |pid| Process::read(pid).ok_or(io::Error::from_raw_os_error(libc::ESRCH));
    Ok(if target > 0 {
        let warden = std::process::id() as i32;
        let parent = |process: &Process| Process::read(process.parent);
        let mut line = std::iter::successors(Some(read(target)?), parent);
        target != server && line.any(|process| process.parent == warden)
    } else {
        let group = if target == 0 { read(caller)?.group } else { target.wrapping_neg() };
        let is_ours = tree::programs(Some(server)).iter().any(|process| process.group == group);
        // A group that has ended is not another's.
        let ended = || {
            // SAFETY: signal 0 is never delivered.
            checked(unsafe { libc::kill(target, 0) }).err().filter(|_| target < -1)
        };
        if let Some(error) = (!is_ours).then(ended).flatten() {
            return Err(error);
        }
        target != -1 && group != server && is_ours
    })
}
