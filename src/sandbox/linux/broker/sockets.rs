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

use super::call::{Call, Decision};
use super::files;
use crate::model::Refusal;

fn unsupported(what: &str) -> Decision {
    Decision::Refuse(Refusal::AtThisLevel(what.to_owned()), EACCES)
}

fn abstract_name() -> Decision {
    unsupported("a Unix socket with an abstract name")
}

/// This only records why the call would fail. [`listen`] does the security check.
pub fn bind(call: Call) -> io::Result<Decision> {
    let Some(path) = address(call)? else { return Ok(abstract_name()) };
    let refusal = files::in_tmp(&path).filter(|_| !path.starts_with(&call.sandbox.temp));
    Ok(refusal.map_or(Decision::Allow, |what| Decision::Refuse(what, EACCES)))
}

pub fn listen(call: Call) -> io::Result<Decision> {
    with_socket(call, |socket| {
        if SocketAddrUnix::try_from(net::getsockname(&socket)?)?.abstract_name().is_some() {
            return Ok(abstract_name());
        }
        net::listen(&socket, call.args[1] as i32)?;
        Ok(Decision::Return(0))
    })
}

pub fn connect(call: Call) -> io::Result<Decision> {
    let Some(path) = address(call)? else { return Ok(abstract_name()) };
    // With namespaces, the machine's sockets don't exist. The C library asks for some.
    let file = call.own_file(libc::AT_FDCWD, Some(&path), OFlags::empty())?;
    let target = file.ok_or(Errno::NOENT)?;
    with_socket(call, |socket| {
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

fn with_socket(call: Call, act: impl Fn(OwnedFd) -> io::Result<Decision>) -> io::Result<Decision> {
    match call.descriptor(call.args[0] as i32) {
        Ok(socket) => act(socket),
        Err(error) if error.raw_os_error() == Some(libc::EBADF) => Err(error),
        Err(_) => Ok(unsupported("a named Unix socket")),
    }
}

/// The path in a call's address, or `None` for an abstract name.
fn address(call: Call) -> io::Result<Option<PathBuf>> {
    let [_, pointer, length, ..] = call.args;
    let mut bytes = [0; size_of::<libc::sockaddr_un>()];
    let bytes = bytes.get_mut(..length as u32 as usize).ok_or(Errno::INVAL)?;
    call.read(pointer, bytes)?;
    let name = bytes.get(size_of::<libc::sa_family_t>()..).ok_or(Errno::INVAL)?;
    let name = name.split(|&byte| byte == 0).next().filter(|name| !name.is_empty());
    Ok(name.map(|name| OsStr::from_bytes(name).into()))
}
