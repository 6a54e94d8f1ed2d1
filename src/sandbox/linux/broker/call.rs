//! A system call that waits for the broker: access to its arguments, and the possible decisions.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::super::confine::Confinement;
use super::super::tree;
use crate::model::Refusal;

pub enum Decision {
    /// The kernel carries out the call.
    Allow,
    Return(i64),
    /// The call returns this file, which is closed on `exec` if the flag is set.
    ReturnFile(OwnedFd, bool),
    /// The call fails with this `errno`.
    Refuse(Refusal, i32),
    Postpone,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub thread: i32,
    pub number: libc::c_long,
    pub args: [u64; 6],
    pub sandbox: &'a Confinement,
}

/// An open file in the sandbox's own folders. Renaming or replacing its path does not change it.
pub struct OwnFile(OwnedFd);

impl OwnFile {
    pub fn path(&self) -> String {
        format!("/proc/self/fd/{}", self.0.as_raw_fd())
    }
}

impl Call<'_> {
    /// Reads the caller's memory, as far as it is mapped.
    pub fn read(self, address: u64, buffer: &mut [u8]) -> io::Result<usize> {
        File::open(format!("/proc/{}/mem", self.thread))?.read_at(buffer, address)
    }

    pub fn path(self, address: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; 4096];
        self.read(address, &mut bytes)?;
        let name = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
        Ok(OsStr::from_bytes(name.to_bytes()).into())
    }

    /// The file that a descriptor, a path or both name, unless it is outside the sandbox's folders.
    pub fn own_file(
        self,
        descriptor: i32,
        name: Option<&Path>,
        flags: OFlags,
    ) -> io::Result<Option<OwnFile>> {
        let mut path = PathBuf::from(match descriptor {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.thread),
            number => format!("/proc/{}/fd/{number}", self.thread),
        });
        path.extend(name);
        let flags = flags | OFlags::PATH | OFlags::CLOEXEC;
        let file = OwnFile(rustix::fs::open(&path, flags, Mode::empty())?);
        let real = fs::read_link(file.path())?;
        let inside = real.starts_with(&self.sandbox.work) || real.starts_with(&self.sandbox.temp);
        Ok(inside.then_some(file))
    }

    /// A copy of a descriptor of the caller. Old kernels and some containers don't allow this.
    pub fn descriptor(self, number: i32) -> io::Result<OwnedFd> {
        let process = tree::number_after(&format!("/proc/{}/status", self.thread), "Tgid:");
        let process = process.and_then(|id| Pid::from_raw(id as i32));
        let handle = pidfd_open(process.ok_or(io::ErrorKind::NotFound)?, PidfdFlags::empty())?;
        Ok(pidfd_getfd(handle, number, PidfdGetfdFlags::empty())?)
    }
}
