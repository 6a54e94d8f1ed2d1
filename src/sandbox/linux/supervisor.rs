//! The supervisor process: it sets up a sandbox and follows instructions until disconnected.

use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::ExitCode;

use rustix::fs::Mode;
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{self, Signal};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::confine::Confinement;
use super::server::Server;
use super::sys::{at, checked, close_from};
use super::view::View;
use super::wire::{self, Channel, Event, Instruction, Setup};
use super::{identity, monitor, mounts, tree};
use crate::model::Permission;
use crate::sandbox::{Level, Plan, folder, reaping};

/// World-writable folders, where a program at the level `user` can leave files.
const COMMON_FOLDERS: [&str; 4] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"];

pub fn main() -> ExitCode {
    let Ok(channel) = take_channel() else { return ExitCode::FAILURE };
    let Ok((Instruction::Open(setup), _)) = channel.receive() else { return ExitCode::FAILURE };
    // A sandbox that failed to open has run nothing, and its /proc may be another namespace's.
    let Err(error) = open(&channel, &setup).and_then(|sandbox| {
        serve(&channel, &sandbox).inspect_err(|_| drop(tree::kill_and_reap(None)))
    });
    if !setup.plan.level.has_namespaces() {
        let _ = folder::remove(&setup.scratch);
    }
    let _ = channel.send(&Event::Failed(error.to_string()), &[]);
    ExitCode::SUCCESS
}

/// Takes the socket from standard input, and closes all other inherited descriptors.
fn take_channel() -> io::Result<Channel> {
    // SAFETY: the process has just started, so nothing owns a descriptor above the standard three.
    unsafe { close_from(3) };
    let channel = io::stdin().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(io::stdout())?;
    Ok(Channel(channel))
}

fn open(channel: &Channel, setup: &Setup) -> io::Result<Confinement> {
    let (level, owner) = (setup.plan.level, setup.owner);
    process::umask(Mode::from(0o022));
    // If the machine runs out of memory, a sandbox is killed first.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let view = if level > Level::User { View::of(&setup.plan) } else { View::default() };
    let (volume, work, temp): (Option<OwnedFd>, PathBuf, PathBuf);
    let ignore_modes;
    if level.has_namespaces() {
        ignore_modes = !view.roots.iter().all(|root| identity::is_public(root));
        enter_namespaces(channel)?;
        if setup.plan.allow.contains(&Permission::Loopback) {
            start_loopback().map_err(at("starting the loopback interface"))?;
        }
        volume = Some(mounts::enter(&view, owner, setup.plan.allow.contains(&Permission::Ipc))?);
        (work, temp) = (mounts::WORK.into(), mounts::TEMP.into());
    } else {
        let reachable = |path: &PathBuf| path.ancestors().all(identity::is_public);
        ignore_modes =
            level == Level::Landlock && !view.roots.iter().chain([&setup.scratch]).all(reachable);
        process::set_child_subreaper(Some(process::getpid()))?;
        (volume, work, temp) = (None, setup.scratch.join("work"), setup.scratch.join("tmp"));
    }
    std::fs::metadata("/proc/self/stat").map_err(at("reading /proc"))?;
    channel.send(&Event::Ready, volume.as_ref().map(AsFd::as_fd).as_slice())?;
    let Plan { allow, spare_processes, .. } = setup.plan.clone();
    Ok(Confinement { level, owner, ignore_modes, view, work, temp, allow, spare_processes })
}

/// Returns as process 1 of the new namespaces. The calling process stays behind to reap it.
fn enter_namespaces(channel: &Channel) -> io::Result<()> {
    let others = UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC
        | UnshareFlags::NEWUTS;
    // SAFETY: there is one thread, and the table of descriptors is not unshared.
    unsafe { unshare_unsafe(UnshareFlags::NEWUSER) }.map_err(at("making a user namespace"))?;
    channel.send(&Event::Unshared, &[])?;
    let (Instruction::Mapped, _) = channel.receive()? else { return Err(wire::bad_message()) };
    // SAFETY: there is still one thread, and `others` does not include `FILES`.
    unsafe { unshare_unsafe(others) }.map_err(at("making namespaces"))?;
    // SAFETY: there is one thread, so the child inherits no held lock.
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
    // SAFETY: all zeros is a valid `ifreq`, which is the structure that `SIOCSIFFLAGS` reads.
    unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|byte| byte as libc::c_char));
        request.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_RUNNING) as libc::c_short;
        checked(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &raw const request))?;
    }
    Ok(())
}

fn serve(channel: &Channel, sandbox: &Confinement) -> io::Result<std::convert::Infallible> {
    let mut server = None;
    loop {
        match channel.receive()? {
            (Instruction::Serve { interpreter, bounds }, _) => {
                tree::kill_and_reap(None);
                let (started, cost) = Server::start(sandbox, interpreter.as_ref(), bounds)?;
                server = Some(started);
                channel.send(&Event::Serving(cost), &[])?;
            }
            (Instruction::Run { limits, dialogue }, descriptors) => {
                let server = server.as_ref().ok_or_else(wire::bad_message)?;
                let event = monitor::run(channel, sandbox, server, limits, dialogue, &descriptors);
                if let (Level::User, Some(owner)) = (sandbox.level, sandbox.owner) {
                    remove_files_of(owner);
                }
                channel.send(&event?, &[])?;
            }
            // These were sent before Markwell learned that the last program had ended.
            (Instruction::Listen(_) | Instruction::Enter(_) | Instruction::Stop, _) => {}
            _ => return Err(wire::bad_message()),
        }
    }
}

fn remove_files_of(owner: u32) {
    for entry in COMMON_FOLDERS.iter().flat_map(std::fs::read_dir).flatten().flatten() {
        if entry.metadata().is_ok_and(|data| data.uid() == owner) {
            let _ = folder::remove(&entry.path());
        }
    }
}
