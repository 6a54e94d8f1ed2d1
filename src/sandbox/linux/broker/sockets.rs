//! Unix sockets without namespaces: a program reaches those in its own folders, and no other.
//!
//! Landlock decides where a socket's file may be made, but not which ones may be connected to.
//! Abstract names are common to the whole machine, so a program gets none.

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
use super::caller::Caller;
use super::{Ruling, files};
use crate::model::Refusal;

fn unsupported(what: &str) -> Ruling {
    Ruling::Refuse(Refusal::AtThisLevel(what.to_owned()), EACCES)
}

fn abstract_name() -> Ruling {
    unsupported("a Unix socket with an abstract name")
}

/// This only notes why the call would fail. [`listen`] does the check that counts.
pub fn bind(cell: &Confinement, caller: Caller, words: [u64; 6]) -> io::Result<Ruling> {
    let Some(path) = address(caller, words)? else { return Ok(abstract_name()) };
    let refusal = files::in_tmp(&path).filter(|_| !path.starts_with(&cell.temp));
    Ok(refusal.map_or(Ruling::LetThrough, |what| Ruling::Refuse(what, EACCES)))
}

pub fn listen(caller: Caller, words: [u64; 6]) -> io::Result<Ruling> {
    with_socket(caller, words, |socket| {
        if SocketAddrUnix::try_from(net::getsockname(&socket)?)?.abstract_name().is_some() {
            return Ok(abstract_name());
        }
        net::listen(&socket, words[1] as i32)?;
        Ok(Ruling::Done(0))
    })
}

pub fn connect(cell: &Confinement, caller: Caller, words: [u64; 6]) -> io::Result<Ruling> {
    let Some(path) = address(caller, words)? else { return Ok(abstract_name()) };
    // With namespaces, the machine's sockets don't exist. The C library asks for some.
    let file = caller.own_file(cell, libc::AT_FDCWD, Some(&path), OFlags::empty())?;
    let target = file.ok_or(Errno::NOENT)?;
    with_socket(caller, words, |socket| {
        let flags = fcntl_getfl(&socket)?;
        fcntl_setfl(&socket, flags | OFlags::NONBLOCK)?;
        let connected = net::connect(&socket, &SocketAddrUnix::new(target.path())?);
        fcntl_setfl(&socket, flags)?;
        match connected {
            Err(Errno::AGAIN) if !flags.contains(OFlags::NONBLOCK) => Ok(Ruling::Postpone),
            result => Ok(result.map(|()| Ruling::Done(0))?),
        }
    })
}

fn with_socket(
    caller: Caller,
    words: [u64; 6],
    act: impl FnOnce(OwnedFd) -> io::Result<Ruling>,
) -> io::Result<Ruling> {
    match caller.descriptor(words[0] as i32) {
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
