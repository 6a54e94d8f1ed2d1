//! Decides the system calls that the seccomp filter cannot judge by their arguments alone, and
//! records what a program was refused.
//!
//! A call on a process is allowed only if the target belongs to the program. The supervisor makes
//! calls on files and sockets itself, because a program could change a path after it was checked.

mod call;
mod files;
mod sockets;

use std::collections::BTreeSet;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use libc::{EACCES, EAGAIN, ENOSYS, EPERM};
use rustix::event::{PollFd, PollFlags};

use super::confine::Confinement;
use super::filter::{self, UNAVAILABLE, FORBIDDEN, IPC, ON_A_PROCESS, SIGNALLING};
use super::sys::{self, checked};
use super::tree::{self, Process};
use super::wire::Channel;
use crate::model::Refusal;
use call::{Call, Decision};

pub struct Broker<'a> {
    /// The seccomp notification descriptor of the server's filter.
    pub listener: OwnedFd,
    pub sandbox: &'a Confinement,
    pub server: i32,
}

/// What the broker records during one run.
#[derive(Default)]
pub struct CallNotes {
    pub refused: BTreeSet<Refusal>,
    /// The signals that the program sent to its own processes.
    pub signals: BTreeSet<i32>,
    /// How many processes and threads it may have, where the broker counts them.
    pub max_processes: Option<u32>,
    /// Calls that would have blocked the supervisor. They are tried again.
    postponed: Vec<libc::seccomp_notif>,
}

impl Broker<'_> {
    /// Answers one call. A signal or the caller's exit may have cancelled it.
    pub fn answer(&self, notes: &mut CallNotes) {
        // SAFETY: all zeros is a valid `seccomp_notif`, and the kernel requires it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).is_ok() {
            self.respond(call, notes);
        }
    }

    /// Answers calls until there is a message on `channel`.
    pub fn answer_until(&self, channel: &Channel) -> io::Result<()> {
        loop {
            let mut watched = [&channel.0, &self.listener].map(|it| PollFd::new(it, PollFlags::IN));
            sys::wait_for(&mut watched, None)?;
            if !watched[0].revents().is_empty() {
                return Ok(());
            } else if watched[1].revents().contains(PollFlags::IN) {
                self.answer(&mut CallNotes::default());
            }
        }
    }

    pub fn retry_postponed(&self, notes: &mut CallNotes) {
        for mut call in std::mem::take(&mut notes.postponed) {
            if self.request(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut call.id).is_ok() {
                self.respond(call, notes);
            }
        }
    }

    /// Whether a program waits for an answer.
    pub fn has_pending_call(&self) -> bool {
        sys::input_events(&self.listener).contains(PollFlags::IN)
    }

    fn respond(&self, call: libc::seccomp_notif, notes: &mut CallNotes) {
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        let (thread, number, args) = (call.pid as i32, call.data.nr.into(), call.data.args);
        let pending = Call { thread, number, args, sandbox: self.sandbox };
        let decision = decide(pending, self.server, notes).and_then(|decision| match decision {
            Decision::ReturnFile(file, closes) => {
                self.add_descriptor(call.id, &file, closes).map(Decision::Return)
            }
            other => Ok(other),
        });
        match decision {
            Ok(Decision::Postpone) => return notes.postponed.push(call),
            Ok(Decision::Return(value)) => response.val = value,
            Ok(Decision::Refuse(what, error)) => {
                notes.refused.insert(what);
                response.error = -error;
            }
            Ok(Decision::Allow | Decision::ReturnFile(..)) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
            }
            Err(error) => response.error = -error.raw_os_error().unwrap_or(EPERM),
        }
        let _ = self.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    /// Installs a descriptor in the caller, and returns its number there.
    fn add_descriptor(&self, id: u64, file: &OwnedFd, closes: bool) -> io::Result<i64> {
        let srcfd = file.as_raw_fd() as u32;
        let newfd_flags = if closes { libc::O_CLOEXEC as u32 } else { 0 };
        let mut add_fd = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
        self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut add_fd).map(i64::from)
    }

    fn request<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<i32> {
        // SAFETY: `data` is valid and exclusive during the call, and each caller in this file
        // passes the structure that its request names.
        checked(unsafe { libc::ioctl(self.listener.as_raw_fd(), request, &raw mut *data) })
    }
}

fn decide(call: Call, server: i32, notes: &mut CallNotes) -> io::Result<Decision> {
    let Call { thread, number, args, .. } = call;
    let named = |calls: &[(libc::c_long, &str)], error| {
        let (_, name) = calls.iter().find(|(call, _)| *call == number)?;
        Some(Decision::Refuse(Refusal::Feature(name.replace("SYS_", "the system call ")), error))
    };
    if let Some(decision) = named(FORBIDDEN, EPERM).or_else(|| named(UNAVAILABLE, ENOSYS)) {
        return Ok(decision);
    }
    let if_own = |own| match own {
        true => Decision::Allow,
        false => Decision::Refuse(Refusal::OtherProcess, EPERM),
    };
    Ok(match number {
        _ if IPC.contains(&number) => Decision::Refuse(Refusal::Ipc, ENOSYS),
        _ if SIGNALLING.contains(&number) => {
            let own = is_own(thread, args[0] as i32, server)?;
            let to_thread = matches!(number, libc::SYS_tgkill | libc::SYS_rt_tgsigqueueinfo);
            notes.signals.extend(own.then_some(args[1 + usize::from(to_thread)] as i32 & 0x7F));
            if_own(own)
        }
        _ if ON_A_PROCESS.contains(&number) => if_own(is_own(thread, args[0] as i32, server)?),
        libc::SYS_setpriority => if_own(is_own(thread, args[1] as i32, server)?),
        libc::SYS_fcntl => if_own(is_own(thread, args[2] as i32, server)?),
        _ if filter::is_forking(number) => {
            let tasks = || tree::tasks(&tree::programs(Some(server)));
            match notes.max_processes.filter(|&max| thread != server && tasks() >= max) {
                Some(max) => Decision::Refuse(Refusal::Processes(max), EAGAIN),
                None => Decision::Allow,
            }
        }
        libc::SYS_socket | libc::SYS_socketpair if args[0] as i32 == libc::AF_UNIX => {
            Decision::Refuse(Refusal::AtThisLevel("a Unix socket of this type".into()), EACCES)
        }
        libc::SYS_socket => Decision::Refuse(Refusal::Network, EACCES),
        libc::SYS_bind => sockets::bind(call)?,
        libc::SYS_listen => sockets::listen(call)?,
        libc::SYS_connect => sockets::connect(call)?,
        _ => files::decide(call, &mut notes.refused)?,
    })
}

/// Whether `target` belongs to the program. As in `kill`, it is a process, a thread, a group or -1.
fn is_own(caller: i32, target: i32, server: i32) -> io::Result<bool> {
    let read = |pid| Process::read(pid).ok_or(io::Error::from_raw_os_error(libc::ESRCH));
    Ok(if target > 0 {
        let supervisor = std::process::id() as i32;
        let parent = |process: &Process| Process::read(process.parent);
        let mut ancestors = std::iter::successors(Some(read(target)?), parent);
        target != server && ancestors.any(|process| process.parent == supervisor)
    } else {
        let group = if target == 0 { read(caller)?.group } else { target.wrapping_neg() };
        let is_ours = tree::programs(Some(server)).iter().any(|process| process.group == group);
        // A group that no longer exists gives the kernel's own error, and is not a refusal.
        let ended = || {
            // SAFETY: the call takes only integers, and signal 0 is never delivered.
            checked(unsafe { libc::kill(target, 0) }).err().filter(|_| target < -1)
        };
        if let Some(error) = (!is_ours).then(ended).flatten() {
            return Err(error);
        }
        target != -1 && group != server && is_ours
    })
}
