//! Unix sockets without namespaces: a program can reach only those in its own folders.
//!
//! Landlock decides where a socket's file may be made, but not which ones may be connected to.
//! Abstract names are shared by the whole machine, so they are refused.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use libc::EACCES;
use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};
use rustix::io::Errno;
use rustix::net::{self, SocketAddrUnix};

use super::super::confine::Confinement;
use super::caller::{Caller, Decision};
use super::files;
use crate::model::Refusal;

fn unsupported(what: &str) -> Decision {
    Decision::Refuse(Refusal::AtThisLevel(what.to_owned()), EACCES)
}

fn abstract_name() -> Decision {
    unsupported("a Unix socket with an abstract name")
}

/// This only records why the call would fail. [`listen`] does the security check.
pub fn bind(sandbox: &Confinement, caller: Caller, args: [u64; 6]) -> io::Result<Decision> {
    let Some(path) = address(caller, args)? else { return Ok(abstract_name()) };
    let refusal = files::in_tmp(&path).filter(|_| !path.starts_with(&sandbox.temp));
    Ok(refusal.map_or(Decision::Allow, |what| Decision::Refuse(what, EACCES)))
}

pub fn listen(caller: Caller, args: [u64; 6]) -> io::Result<Decision> {
    with_socket(caller, args, |socket| {
        if SocketAddrUnix::try_from(net::getsockname(&socket)?)?.abstract_name().is_some() {
            return Ok(abstract_name());
        }
        net::listen(&socket, args[1] as i32)?;
        Ok(Decision::Return(0))
    })
}

pub fn connect(sandbox: &Confinement, caller: Caller, args: [u64; 6]) -> io::Result<Decision> {
    let Some(path) = address(caller, args)? else { return Ok(abstract_name()) };
    // With namespaces, the machine's sockets don't exist. The C library asks for some.
    let file = caller.own_file(sandbox, libc::AT_FDCWD, Some(&path), OFlags::empty())?;
    let target = file.ok_or(Errno::NOENT)?;
    with_socket(caller, args, |socket| {
        let flags = fcntl_getfl(&socket)?;
        fcntl_setfl(&socket, flags | OFlags::NONBLOCK)?;
        let connected = net::connect(&socket, &SocketAddrUnix::new(target.path())?);
        fcntl_setfl(&socket, flags)?;
        match connected {
            Err(Errno::AGAIN) if !flags.contains(OFlags::NONBLOCK) => Ok(Decision::Postpone),
            result => Ok(result.map(|()| Decision::Return(0))?),
        }
    })
}

fn with_socket(
    caller: Caller,
    args: [u64; 6],
    act: impl FnOnce(OwnedFd) -> io::Result<Decision>,
) -> io::Result<Decision> {
    match caller.descriptor(args[0] as i32) {
        Ok(socket) => act(socket),
        Err(error) if error.raw_os_error() == Some(libc::EBADF) => Err(error),
        Err(_) => Ok(unsupported("a named Unix socket")),
    }
}

/// The path in a call's address, or `None` for an abstract name.
fn address(caller: Caller, [_, pointer, length, ..]: [u64; 6]) -> io::Result<Option<PathBuf>> {
    let mut bytes = [0; size_of::<libc::sockaddr_un>()];
    let bytes = bytes.get_mut(..length as u32 as usize).ok_or(Errno::INVAL)?;
    caller.read(pointer, bytes)?;
    let name = bytes.get(size_of::<libc::sa_family_t>()..).ok_or(Errno::INVAL)?;
    let name = name.split(|&byte| byte == 0).next().filter(|name| !name.is_empty());
    Ok(name.map(|name| OsStr::from_bytes(name).into()))
}
