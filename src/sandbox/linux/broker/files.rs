//! The calls on files that the supervisor makes for a program at a level without namespaces.
//!
//! Landlock does not control modes and times, and it can't give a program its own `/tmp`,
//! `/dev/shm` or `/etc/passwd`, as namespaces do. It still checks every call that is allowed here.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use libc::{EPERM, c_long};
use rustix::fs::{AtFlags, CWD, MemfdFlags, Mode, OFlags, Timespec, Timestamps};

use super::super::confine::Confinement;
use super::super::{identity, mounts};
use super::call::{Call, Decision};
use crate::model::Refusal;
use crate::sandbox::Level;

pub fn decide(call: Call, refused: &mut BTreeSet<Refusal>) -> io::Result<Decision> {
    let sandbox = call.sandbox;
    let (number, [folder, name, third, fourth]) = at_form(call.number, call.args);
    let folder = folder as i32;
    // A path that can't be read is left to the kernel.
    let mut private = |address, writes: bool| {
        let path = call.path(address).ok().filter(|path| !sandbox.temp.starts_with(path))?;
        refused.extend(in_tmp(&path).filter(|_| writes && sandbox.level == Level::Landlock));
        private_path(sandbox, &path)
    };
    let done = |result: io::Result<()>| result.map(|()| Decision::Return(0));
    match number {
        libc::SYS_fchmod => chmod(call, folder, None, name),
        libc::SYS_fchmodat => chmod(call, folder, Some(&call.path(name)?), third),
        libc::SYS_utimensat => set_times(call, folder, [name, third, fourth]),
        libc::SYS_openat => {
            let flags = OFlags::from_bits_truncate(third as u32);
            let creates = flags.contains(OFlags::CREATE);
            let file = if flags.contains(OFlags::TMPFILE) {
                // C's `tmpfile` always asks for an unnamed file in `/tmp`.
                open(sandbox, &sandbox.temp, flags, 0o600)?
            } else if let Some(path) = private(name, creates).filter(|it| creates || it.exists()) {
                open(sandbox, &path, flags | OFlags::NOFOLLOW, fourth as u32)?
            } else if let Some(text) = call.path(name).ok().and_then(|it| etc_file(sandbox, &it)) {
                sealed_file(&text)?
            } else {
                return Ok(Decision::Allow);
            };
            Ok(Decision::ReturnFile(file, flags.contains(OFlags::CLOEXEC)))
        }
        libc::SYS_unlinkat => match private(name, false) {
            Some(path) => done(fs::remove_file(path)),
            None => Ok(Decision::Allow),
        },
        libc::SYS_linkat => match private(name, false).zip(private(fourth, true)) {
            Some((from, to)) => done(fs::hard_link(from, to)),
            None => Ok(Decision::Allow),
        },
        _ => {
            // These create a folder or a pipe. That is recorded, but not redirected.
            private(name, true);
            Ok(Decision::Allow)
        }
    }
}

/// Converts an older call to its `*at` form, which takes a folder's descriptor first.
fn at_form(number: c_long, [a, b, c, d, ..]: [u64; 6]) -> (c_long, [u64; 4]) {
    #[cfg(target_arch = "x86_64")]
    let here = libc::AT_FDCWD as u64;
    #[cfg(target_arch = "x86_64")]
    match number {
        libc::SYS_open => return (libc::SYS_openat, [here, a, b, c]),
        libc::SYS_chmod => return (libc::SYS_fchmodat, [here, a, b, 0]),
        libc::SYS_unlink => return (libc::SYS_unlinkat, [here, a, 0, 0]),
        libc::SYS_link => return (libc::SYS_linkat, [here, a, here, b]),
        libc::SYS_mkdir | libc::SYS_mknod => return (libc::SYS_mkdirat, [here, a, b, 0]),
        _ => {}
    }
    (number, [a, b, c, d])
}

/// Where a file directly in `/dev/shm` or `/tmp` is kept instead.
fn private_path(sandbox: &Confinement, path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?.to_str()?;
    let closed = folder == mounts::TEMP && sandbox.level == Level::Landlock;
    let shared = closed || folder == mounts::SHARED_MEMORY;
    shared.then_some(sandbox.temp.join(path.file_name()?))
}

/// Only opening and removing are redirected, so a program that uses `/tmp` may still fail.
pub fn in_tmp(path: &Path) -> Option<Refusal> {
    // Every JVM tries to create such a folder, and works without it.
    let optional = path.file_name()?.as_encoded_bytes().starts_with(b"hsperfdata_");
    (path.parent()? == Path::new(mounts::TEMP) && !optional)
        .then(|| Refusal::AtThisLevel("full use of /tmp (and not $TMPDIR)".into()))
}

/// Opens a regular file. The supervisor must never block, as it would on a named pipe.
fn open(sandbox: &Confinement, path: &Path, flags: OFlags, mode: u32) -> io::Result<OwnedFd> {
    let ours = (flags - OFlags::PATH) | OFlags::CLOEXEC | OFlags::NONBLOCK;
    let file = File::from(rustix::fs::open(path, ours, Mode::from(mode & 0o777))?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::from_raw_os_error(libc::EACCES));
    }
    rustix::fs::fcntl_setfl(&file, flags & (OFlags::APPEND | OFlags::NONBLOCK))?;
    fchown(&file, sandbox.owner, sandbox.owner)?;
    Ok(file.into())
}

/// The text of a file such as `/etc/passwd`, as the program would see it with namespaces.
fn etc_file(sandbox: &Confinement, path: &Path) -> Option<String> {
    let name = path.strip_prefix("/etc").ok().filter(|it| it.iter().count() == 1)?;
    let files = identity::etc_files(sandbox.owner, &sandbox.temp);
    files.into_iter().find(|(file, _)| name == Path::new(file)).map(|(_, text)| text)
}

/// An in-memory file. It is sealed, because its memory counts against no limit.
fn sealed_file(text: &str) -> io::Result<OwnedFd> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(rustix::fs::memfd_create("etc", flags)?);
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    rustix::fs::fcntl_add_seals(&file, rustix::fs::SealFlags::GROW | rustix::fs::SealFlags::WRITE)?;
    Ok(file.into())
}

fn chmod(call: Call, descriptor: i32, name: Option<&Path>, mode: u64) -> io::Result<Decision> {
    let Some(file) = call.own_file(descriptor, name, OFlags::empty())? else {
        return Ok(Decision::Refuse(Refusal::OutsideFolder, EPERM));
    };
    fs::set_permissions(file.path(), Permissions::from_mode(mode as u32 & 0o777))?;
    Ok(Decision::Return(0))
}

/// For a file that is not the program's own, this succeeds and does nothing.
fn set_times(call: Call, descriptor: i32, [name, times, flags]: [u64; 3]) -> io::Result<Decision> {
    let name = (name != 0).then(|| call.path(name)).transpose()?;
    let follows = flags as i32 & libc::AT_SYMLINK_NOFOLLOW == 0;
    let flags = if follows { OFlags::empty() } else { OFlags::NOFOLLOW };
    let mut numbers = [0, rustix::fs::UTIME_NOW, 0, rustix::fs::UTIME_NOW].map(i64::to_ne_bytes);
    if times != 0 {
        call.read(times, numbers.as_flattened_mut())?;
    }
    let [a, b, c, d] = numbers.map(i64::from_ne_bytes);
    let times = Timestamps {
        last_access: Timespec { tv_sec: a, tv_nsec: b },
        last_modification: Timespec { tv_sec: c, tv_nsec: d },
    };
    if let Some(file) = call.own_file(descriptor, name.as_deref(), flags)? {
        // The path names exactly the open file, even if that is a link.
        rustix::fs::utimensat(CWD, file.path(), &times, AtFlags::empty())?;
    }
    Ok(Decision::Return(0))
}
