//! Answers for the system calls that a filter cannot judge by their arguments alone.
//!
//! A signal is let through only if its target is the program's own. For the calls on files,
//! the warden does the work itself, since a program could change a path after it was checked.

use std::ffi::CStr;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{FileExt, PermissionsExt};

use rustix::fs::{Mode, OFlags};

use super::checked;
use super::confine::Confinement;
use super::filter::SIGNALLING;
use super::tree::{self, Process};

/// The descriptor on which a server's filter asks.
pub struct Broker(pub OwnedFd);

enum Ruling {
    LetThrough,
    Done(i64),
}

impl Broker {
    /// Answers one call. It may have been withdrawn, by a signal or the caller's end.
    pub fn answer(&self, cell: &Confinement, server: i32) {
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).is_err() {
            return;
        }
        let (caller, number, words) = (call.pid as i32, i64::from(call.data.nr), call.data.args);
        let descriptor = |word: u64| Some(word as i32).filter(|&it| it != libc::AT_FDCWD);
        let ruling = match number {
            _ if SIGNALLING.contains(&number) => signal(caller, words[0] as i32, server),
            libc::SYS_openat => self.nameless_file(cell, call.id, words[2] as u32),
            libc::SYS_fchmod => chmod(cell, caller, descriptor(words[0]), None, words[1]),
            libc::SYS_fchmodat => {
                chmod(cell, caller, descriptor(words[0]), Some(words[1]), words[2])
            }
            _ => chmod(cell, caller, None, Some(words[0]), words[1]),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match ruling {
            Ok(Ruling::LetThrough) => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
            }
            Ok(Ruling::Done(value)) => response.val = value,
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EPERM),
        }
        let _ = self.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    /// Hands the caller a nameless file in its own scratch space, wherever it asked for one.
    fn nameless_file(&self, cell: &Confinement, id: u64, flags: u32) -> io::Result<Ruling> {
        let flags = OFlags::from_bits_truncate(flags);
        let file = rustix::fs::open(&cell.temp, flags | OFlags::CLOEXEC, Mode::from(0o600))?;
        std::os::unix::fs::fchown(&file, cell.owner, cell.owner)?;
        let (srcfd, newfd_flags) = (file.as_raw_fd() as u32, (flags & OFlags::CLOEXEC).bits());
        let mut gift = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
        self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift).map(|it| Ruling::Done(it.into()))
    }

    fn request<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<i32> {
        // SAFETY: each caller passes the structure that its request names.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(data)) })
    }
}

/// `target` is a process or a thread, or as `kill` has it, a group or everything.
fn signal(caller: i32, target: i32, server: i32) -> io::Result<Ruling> {
    let read = |pid| Process::read(pid).ok_or(io::Error::from_raw_os_error(libc::ESRCH));
    let allowed = if target > 0 {
        let warden = std::process::id() as i32;
        let parent = |process: &Process| Process::read(process.parent);
        let mut line = std::iter::successors(Some(read(target)?), parent);
        target != server && line.any(|process| process.parent == warden)
    } else {
        let group = if target == 0 { read(caller)?.group } else { target.wrapping_neg() };
        let is_ours = tree::programs(Some(server)).iter().any(|process| process.group == group);
        target != -1 && group != server && is_ours
    };
    if allowed { Ok(Ruling::LetThrough) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

/// Changes the mode of a file in the scratch space, and of no other. The file is named by a
/// descriptor, by the address of a path, or by both.
fn chmod(
    cell: &Confinement,
    caller: i32,
    descriptor: Option<i32>,
    address: Option<u64>,
    mode: u64,
) -> io::Result<Ruling> {
    let start = descriptor.map_or("cwd".to_owned(), |number| format!("fd/{number}"));
    let mut path = std::path::PathBuf::from(format!("/proc/{caller}/{start}"));
    if let Some(address) = address {
        let mut bytes = [0; 4096];
        File::open(format!("/proc/{caller}/mem"))?.read_at(&mut bytes, address)?;
        let name = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
        path.push(name.to_str().map_err(io::Error::other)?);
    }
    let file = rustix::fs::open(&path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let held = format!("/proc/self/fd/{}", file.as_raw_fd());
    let real = fs::read_link(&held)?;
    if !real.starts_with(&cell.work) && !real.starts_with(&cell.temp) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    fs::set_permissions(held, Permissions::from_mode(mode as u32 & 0o777))?;
    Ok(Ruling::Done(0))
}
