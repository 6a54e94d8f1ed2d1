//! The warden's life: it sets a cell up, then obeys orders until Markwell hangs up.

use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustix::fs::Mode;
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{self, Signal};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::confine::{Confinement};
use super::server::{Server};
use super::view::{View};
use super::{at, checked, identity, mounts, tree, watch};
use super::wire::{Event, Line, Order, Setup, self};
use crate::model::{Permission};
use crate::sandbox::{Level, Plan, folder, reaping};

/// Where every user may write, and so where a program of the level `user` can leave files.
const COMMON_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];

pub fn main() -> ExitCode {
    let Ok(line) = take_line() else { return ExitCode::FAILURE };
    let Ok((Order::Open(setup), _)) = line.receive() else { return ExitCode::FAILURE };
    // A cell that failed to open has run nothing, and its /proc may be another namespace's.
    let Err(error) = open(&line, &setup)
        .and_then(|cell| obey(&line, &cell).inspect_err(|_| drop(tree::sweep(None))));
    if !setup.plan.level.has_namespaces() {
        let _ = folder::remove(&setup.scratch);
    }
    let _ = line.send(&Event::Failed(error.to_string()), &[]);
    ExitCode::SUCCESS
}

/// Takes the socket that came as standard input, and closes whatever else was inherited.
fn take_line() -> io::Result<Line> {
    close_from(3);
    let line = io::stdin().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(io::stdout())?;
    Ok(Line(line))
}

/// Closes every descriptor from `first` up. No owner of one may be used afterwards.
pub fn close_from(first: i32) {
    // SAFETY: see above. Older kernels lack the first call.
    unsafe {
        if libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) != 0 {
            (first..1024).for_each(|descriptor| _ = libc::close(descriptor));
        }
    }
}

fn open(line: &Line, setup: &Setup) -> io::Result<Confinement> {
    let (level, owner) = (setup.plan.level, setup.owner);
    process::umask(Mode::from(0o022));
    // If the machine runs out of memory, a cell is the first to go.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let view = if level > Level::User { View::of(&setup.plan) } else { View::default() };
    let (volume, work, temp): (Option<OwnedFd>, PathBuf, PathBuf);
    let key;
    if level.has_namespaces() {
        key = !view.roots.iter().all(|root| identity::is_public(root));
        enter_namespaces(line)?;
        if setup.plan.allow.contains(&Permission::Loopback) {
            start_loopback().map_err(at("starting the loopback interface"))?;
        }
        volume = Some(mounts::enter(&view, owner, setup.plan.allow.contains(&Permission::Ipc))?);
        (work, temp) = (mounts::WORK.into(), mounts::TEMP.into());
    } else {
        let reachable = |path: &PathBuf| path.ancestors().all(identity::is_public);
        key = level == Level::Landlock && !view.roots.iter().chain([&setup.scratch]).all(reachable);
        process::set_child_subreaper(Some(process::getpid()))?;
        (volume, work, temp) = (None, setup.scratch.join("work"), setup.scratch.join("tmp"));
    }
    std::fs::metadata("/proc/self/stat").map_err(at("reading /proc"))?;
    line.send(&Event::Ready, volume.as_ref().map(AsFd::as_fd).as_slice())?;
    let Plan { allow, spare_processes, .. } = setup.plan.clone();
    Ok(Confinement { level, owner, needs_key: key, view, work, temp, allow, spare_processes })
}

/// Returns as process 1 of the new namespaces. The process that called stays to reap it.
fn enter_namespaces(line: &Line) -> io::Result<()> {
    let others = UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS;
    // SAFETY: there is one thread, and the table of descriptors is not unshared.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER) }.map_err(at("making a user namespace"))?;
    line.send(&Event::Unshared, &[])?;
    let (Order::Mapped, _) = line.receive()? else { return Err(wire::out_of_turn()) };
    // SAFETY: as above.
    unsafe { unshare_unsafe(others) }.map_err(at("making namespaces"))?;
    // SAFETY: there is one thread.
    if let child @ 1.. = checked(unsafe { libc::fork() })? {
        let _ = reaping::reap(child, 0);
        std::process::exit(0);
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    rustix::system::sethostname(b"markwell").map_err(at("naming the host"))
}

/// The only interface of a new network namespace starts out down.
fn start_loopback() -> io::Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: the structure is plain numbers, and is the one that the request names.
    unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|byte| byte as libc::c_char));
        request.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_RUNNING) as libc::c_short;
        checked(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &raw const request))?;
    }
    Ok(())
}

fn obey(line: &Line, cell: &Confinement) -> io::Result<std::convert::Infallible> {
    let mut server = None;
    loop {
        match line.receive()? {
            (Order::Serve { interpreter, bounds }, _) => {
                tree::sweep(None);
                server = Some(Server::start(cell, interpreter.as_ref(), bounds)?);
                line.send(&Event::Ready, &[])?;
            }
            (Order::Run { limits, dialogue }, descriptors) => {
                let server = server.as_ref().ok_or_else(wire::out_of_turn)?;
                let outcome = watch::run(line, cell, server, limits, dialogue, &descriptors);
                if let (Level::User, Some(owner)) = (cell.level, cell.owner) {
                    COMMON_FOLDERS.iter().for_each(|folder| remove_litter(folder.as_ref(), owner));
                }
                line.send(&outcome?, &[])?;
            }
            // These were on their way when the last program ended.
            (Order::Listen(_) | Order::Stop, _) => {}
            _ => return Err(wire::out_of_turn()),
        }
    }
}

fn remove_litter(common: &Path, owner: u32) {
    use std::os::unix::fs::MetadataExt;
    for entry in std::fs::read_dir(common).into_iter().flatten().flatten() {
        if entry.metadata().is_ok_and(|data| data.uid() == owner) {
            let _ = folder::remove(&entry.path());
        }
    }
}
