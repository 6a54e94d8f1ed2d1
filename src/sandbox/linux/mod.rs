//! The cell for Linux. Each has three kinds of process:
//!
//! - The **warden** is Markwell's own executable, started afresh so that it has one thread.
//!   It sets up the namespaces, in which it is process 1, measures each program and ends
//!   whatever the program leaves. It never runs a student's code.
//! - The **server** is the warden's child. It is confined once, for good, and starts each
//!   program: by `exec`, or by forking if it is a warm interpreter.
//! - The **program** inherits that confinement, so a case pays for none of the set-up.
//!
//! This file is Markwell's end. It sends the warden orders and fresh pipes over a socket,
//! and the warden winds the cell up when that socket closes, however Markwell ends.

mod broker;
mod confine;
mod filter;
mod identity;
mod machine;
mod memory;
mod mounts;
mod relay;
mod server;
mod tree;
mod view;
mod waiting;
mod supervisor;
mod watch;
mod wire;

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitCode, Stdio};
use std::sync::Arc;

pub use machine::{memory_kills, spare_processes};

use super::scratch::{self, Scratch};
use super::space::Space;
use super::{Capture, Sandbox, Command, Conditions, Folder, Launch, Level, Plan, Start, ulimits};
use crate::model::{End, Refusal};
use wire::{Bounds, Event, Line, Order, Setup};

/// The argument that makes this executable a warden.
const WARDEN: &str = "--markwell-warden";

/// Does the work of a warden, if this process was started as one.
pub fn helper() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == WARDEN).then(supervisor::main)
}

pub fn open(plan: &Plan) -> io::Result<Box<dyn Sandbox>> {
    match LinuxCell::open(plan) {
        Ok(cell) => Ok(Box::new(cell)),
        // A warden needs /proc, and limits alone do not.
        Err(_) if plan.level == Level::None => super::portable::open(plan),
        Err(error) => Err(error),
    }
}

/// Without Landlock or namespaces, a program could write to an interpreter's memory,
/// and so reach the programs that are forked from it later.
pub fn can_serve(level: Level) -> bool {
    level != Level::User
}

pub fn probe(level: Level) -> io::Result<()> {
    let (readable, private, allow) = Default::default();
    let mut cell = LinuxCell::open(&Plan { level, readable, private, allow, spare_processes: None })?;
    let conditions =
        Conditions { stack: super::USUAL_STACK, trace_signals: false, redirect_paths: false };
    cell.start_server(None, Bounds { processes: 1, heap: None, conditions })
}

struct LinuxCell {
    warden: Warden,
    work: Folder,
    temp: Folder,
    /// What the running server was started with.
    bounds: Option<Bounds>,
    broken: bool,
    /// Sockets and IPC objects outlast their processes, so each run needs new namespaces.
    single_use: bool,
    /// Keeps the folders of a cell with namespaces within our reach.
    volume: Option<OwnedFd>,
    scratch: Scratch,
}

impl LinuxCell {
    fn open(plan: &Plan) -> io::Result<Self> {
        let apart = plan.level.has_namespaces();
        let scratch = if apart { Scratch::without_folder()? } else { Scratch::new()? };
        let warden = Warden::start()?;
        let line = Arc::clone(&warden.line);
        scratch.on_stop(Some(Box::new(move || line.hang_up())));
        let owner = identity::choose(plan.level, warden.process.id())?;
        let folder = |name| Folder::create(scratch.path().join(name), owner);
        let on_disk = if apart { None } else { Some((folder("work")?, folder("tmp")?)) };
        if !apart && owner.is_some() {
            fs::set_permissions(scratch.path(), Permissions::from_mode(0o711))?;
        }
        let setup = Setup { plan: plan.clone(), owner, scratch: scratch.path().into() };
        let (mut event, mut descriptors) = warden.ask(&Order::Open(setup))?;
        if event == Event::Unshared {
            identity::write_maps(warden.process.id(), owner).map_err(at("mapping user ids"))?;
            (event, descriptors) = warden.ask(&Order::Mapped)?;
        }
        let volume = descriptors.pop();
        let (work, temp) = match (event, on_disk, &volume) {
            (Event::Ready, Some(folders), _) => folders,
            (Event::Ready, None, Some(volume)) => folders_in(volume, owner)?,
            _ => return Err(wire::out_of_turn()),
        };
        let (bounds, broken, single_use) = (None, false, !plan.allow.is_empty());
        Ok(Self { warden, work, temp, bounds, broken, single_use, volume, scratch })
    }

    fn start_server(&mut self, interpreter: Option<Command>, bounds: Bounds) -> io::Result<()> {
        self.warden.ask(&Order::Serve { interpreter, bounds })?;
        self.bounds = Some(bounds);
        Ok(())
    }
}

impl Sandbox for LinuxCell {
    fn work(&self) -> &Folder {
        &self.work
    }

    fn temp(&self) -> &Folder {
        &self.temp
    }

    fn serve(&mut self, server: &Command, conditions: Conditions) -> io::Result<()> {
        self.start_server(Some(server.clone()), Bounds::of(server, conditions))
    }

    fn execute(&mut self, launch: Launch<'_>) -> io::Result<Capture> {
        self.broken = true;
        let (limits, conditions) = (launch.limits, launch.conditions);
        let encoded;
        let request = match launch.start {
            Start::Fork(request) => request,
            Start::Spawn(command) => {
                let bounds = Bounds::of(command, conditions);
                if self.bounds != Some(bounds) {
                    self.start_server(None, bounds)?;
                }
                encoded = wire::encode(&(command, launch.reply))?;
                &encoded
            }
        };
        let shared = self.work.owner.is_some();
        let mut space = self.volume.is_none().then(|| Space::watch(self.scratch.path()));
        let mut capture = relay::run(&self.warden.line, request, launch, shared, space.as_mut())?;
        if scratch::stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let cluttered = match (space, &self.volume) {
            (Some(space), _) => space.finish(&mut capture),
            (None, Some(volume)) => review_volume(volume, &mut capture)?,
            (None, None) => false,
        };
        ulimits::review(&mut capture, &limits, conditions.stack);
        self.broken = cluttered || self.single_use;
        Ok(capture)
    }

    fn is_reusable(&self) -> bool {
        !self.broken
    }
}

/// Notes if the program filled its own file system. Returns whether that holds much memory.
fn review_volume(volume: &OwnedFd, capture: &mut Capture) -> io::Result<bool> {
    let state = rustix::fs::fstatvfs(volume)?;
    if state.f_bavail == 0 && capture.end != End::OutputLimit {
        capture.interference.refused.insert(Refusal::Space(super::SCRATCH_BYTES));
    }
    Ok(state.f_bavail < state.f_blocks / 4 * 3)
}

/// The folders on a cell's own file system, which is mounted nowhere that we can name.
fn folders_in(volume: &OwnedFd, owner: Option<u32>) -> io::Result<(Folder, Folder)> {
    let top = PathBuf::from(format!("/proc/self/fd/{}", volume.as_raw_fd()));
    let folder = |inside: &str| -> io::Result<_> {
        let host = top.join(inside.trim_start_matches('/'));
        let entries = fs::read_dir(&host)?.map(|entry| entry.map(|entry| entry.file_name()));
        let fixtures = entries.collect::<io::Result<_>>()?;
        Ok(Folder { host, inside: Path::new(inside).into(), owner, fixtures })
    };
    Ok((folder(mounts::WORK)?, folder(mounts::TEMP)?))
}

struct Warden {
    line: Arc<Line>,
    process: Child,
}

impl Warden {
    fn start() -> io::Result<Self> {
        let (line, theirs) = Line::pair()?;
        let mut command = std::process::Command::new("/proc/self/exe");
        command.arg0("markwell").arg(WARDEN).env_clear().current_dir("/").process_group(0);
        command.stdin(theirs.0).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { line: Arc::new(line), process: command.spawn()? })
    }

    fn ask(&self, order: &Order) -> io::Result<(Event, Vec<OwnedFd>)> {
        self.line.send(order, &[])?;
        match self.line.receive()? {
            (Event::Failed(why), _) => Err(io::Error::other(why)),
            answer => Ok(answer),
        }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.line.hang_up();
        let _ = self.process.wait();
    }
}

/// Names the step at which an error arose.
fn at<E: Into<io::Error>>(step: impl std::fmt::Display) -> impl FnOnce(E) -> io::Error {
    move |error| io::Error::other(format!("{step}: {}", error.into()))
}

/// The result of a C function that gives -1 and sets `errno` when it fails.
fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
