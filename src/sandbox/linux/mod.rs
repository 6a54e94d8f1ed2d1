//! The sandbox for Linux. Each has three kinds of process:
//!
//! - The **supervisor** is Markwell's own executable, started again so that it has one thread.
//!   It sets up the namespaces, in which it is process 1, measures each program and kills
//!   whatever the program leaves running. It never runs a student's code.
//! - The **server** is the supervisor's child. It is confined once, permanently, and starts each
//!   program: by `exec`, or by forking if it is a warm interpreter.
//! - The **program** inherits that confinement, so the set-up adds no time to a case.
//!
//! This file is Markwell's side. It sends the supervisor instructions and new pipes over a socket.
//! The supervisor cleans up when that socket closes, which happens however Markwell exits.

mod broker;
mod confine;
mod filter;
mod identity;
mod machine;
mod memory;
mod monitor;
mod mounts;
mod relay;
mod server;
mod supervisor;
mod sys;
mod tree;
mod view;
mod waiting;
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
use super::space::SpaceMonitor;
use super::{Capture, Command, Conditions, Folder, Launch, Level, Plan, Sandbox, Start, ulimits};
use crate::model::{End, Refusal};
use crate::sandbox::{DEFAULT_STACK, SCRATCH_BYTES, ServerCost};
use sys::at;
use wire::{Bounds, Channel, Event, Instruction, Setup};

/// The argument that makes this executable a supervisor.
const SUPERVISOR_FLAG: &str = "--markwell-supervisor";

/// Runs as a supervisor, if this process was started as one.
pub fn helper() -> Option<ExitCode> {
    (std::env::args_os().nth(1)? == SUPERVISOR_FLAG).then(supervisor::main)
}

pub fn open(plan: &Plan) -> io::Result<Box<dyn Sandbox>> {
    match LinuxSandbox::open(plan) {
        Ok(sandbox) => Ok(Box::new(sandbox)),
        // A supervisor needs /proc, but the level `none` can work without one.
        Err(error) if plan.level == Level::None => {
            log::debug!("running without a supervisor: {error}");
            super::portable::open(plan)
        }
        Err(error) => Err(error),
    }
}

/// Without Landlock or namespaces, a program could write to an interpreter's memory,
/// and so reach the programs that are forked from it later.
pub fn can_serve(level: Level) -> bool {
    level != Level::User
}

pub fn probe(level: Level) -> io::Result<()> {
    let (readable, settings, private, allow) = Default::default();
    let plan = Plan { level, readable, settings, private, allow, spare_processes: None };
    let conditions = Conditions { stack: DEFAULT_STACK, trace_signals: false, redirect_paths: false };
    let bounds = Bounds { processes: 1, heap: None, conditions };
    LinuxSandbox::open(&plan)?.start_server(None, bounds).map(drop)
}

struct LinuxSandbox {
    supervisor: Supervisor,
    work: Folder,
    temp: Folder,
    /// What the running server was started with.
    bounds: Option<Bounds>,
    must_discard: bool,
    /// Sockets and IPC objects outlive their processes, so each run needs new namespaces.
    single_use: bool,
    /// The sandbox's own file system, if it has namespaces. We reach its folders through this.
    volume: Option<OwnedFd>,
    scratch: Scratch,
}

impl LinuxSandbox {
    fn open(plan: &Plan) -> io::Result<Self> {
        let has_namespaces = plan.level.has_namespaces();
        let scratch = if has_namespaces { Scratch::without_folder()? } else { Scratch::new()? };
        let supervisor = Supervisor::start()?;
        let channel = Arc::clone(&supervisor.channel);
        scratch.on_stop(Some(Box::new(move || channel.disconnect())));
        let owner = identity::choose(plan.level, supervisor.process.id())?;
        let folder = |name| Folder::create(scratch.path().join(name), owner);
        let on_disk = if has_namespaces { None } else { Some((folder("work")?, folder("tmp")?)) };
        if !has_namespaces && owner.is_some() {
            fs::set_permissions(scratch.path(), Permissions::from_mode(0o711))?;
        }
        let setup = Setup { plan: plan.clone(), owner, scratch: scratch.path().into() };
        let (mut event, mut descriptors) = supervisor.ask(&Instruction::Open(setup))?;
        if matches!(event, Event::Unshared) {
            identity::write_maps(supervisor.process.id(), owner).map_err(at("mapping user ids"))?;
            (event, descriptors) = supervisor.ask(&Instruction::Mapped)?;
        }
        let volume = descriptors.pop();
        let (work, temp) = match (event, on_disk, &volume) {
            (Event::Ready, Some(folders), _) => folders,
            (Event::Ready, None, Some(volume)) => folders_in(volume, owner)?,
            _ => return Err(wire::bad_message()),
        };
        let (bounds, must_discard, single_use) = (None, false, !plan.allow.is_empty());
        Ok(Self { supervisor, work, temp, bounds, must_discard, single_use, volume, scratch })
    }

    fn start_server(&mut self, interpreter: Option<Command>, bounds: Bounds) -> io::Result<ServerCost> {
        let (event, _) = self.supervisor.ask(&Instruction::Serve { interpreter, bounds })?;
        let Event::Serving(cost) = event else { return Err(wire::bad_message()) };
        self.bounds = Some(bounds);
        Ok(cost)
    }
}

impl Sandbox for LinuxSandbox {
    fn work(&self) -> &Folder {
        &self.work
    }

    fn temp(&self) -> &Folder {
        &self.temp
    }

    fn serve(&mut self, server: &Command, conditions: Conditions) -> io::Result<ServerCost> {
        self.start_server(Some(server.clone()), Bounds::of(server, conditions))
    }

    fn reply_path(&self) -> std::path::PathBuf {
        server::reply_path().into()
    }

    fn execute(&mut self, launch: Launch<'_>) -> io::Result<Capture> {
        self.must_discard = true;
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
        let mut space = self.volume.is_none().then(|| SpaceMonitor::watch(self.scratch.path()));
        let mut capture =
            relay::run(&self.supervisor.channel, request, launch, shared, space.as_mut())?;
        if scratch::stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let uses_much_space = match (space, &self.volume) {
            (Some(space), _) => space.finish(&mut capture),
            (None, Some(volume)) => check_volume(volume, &mut capture)?,
            (None, None) => false,
        };
        ulimits::record_effects(&mut capture, &limits, conditions.stack);
        self.must_discard = uses_much_space || self.single_use;
        Ok(capture)
    }

    fn is_reusable(&self) -> bool {
        !self.must_discard
    }
}

/// Records whether the program filled its file system. Returns whether that uses much memory.
fn check_volume(volume: &OwnedFd, capture: &mut Capture) -> io::Result<bool> {
    let state = rustix::fs::fstatvfs(volume)?;
    if state.f_bavail == 0 && capture.end != End::OutputLimit {
        capture.interference.refused.insert(Refusal::Space(SCRATCH_BYTES));
    }
    Ok(state.f_bavail < state.f_blocks / 4 * 3)
}

/// The folders on a sandbox's own file system, which has no path in our mount namespace.
fn folders_in(volume: &OwnedFd, owner: Option<u32>) -> io::Result<(Folder, Folder)> {
    let top = PathBuf::from(format!("/proc/self/fd/{}", volume.as_raw_fd()));
    let folder = |inside: &str| -> io::Result<_> {
        let host = top.join(inside.trim_start_matches('/'));
        let entries = fs::read_dir(&host)?.map(|entry| entry.map(|entry| entry.file_name()));
        let reserved = entries.collect::<io::Result<_>>()?;
        Ok(Folder { host, inside: Path::new(inside).into(), owner, reserved })
    };
    Ok((folder(mounts::WORK)?, folder(mounts::TEMP)?))
}

struct Supervisor {
    channel: Arc<Channel>,
    process: Child,
}

impl Supervisor {
    fn start() -> io::Result<Self> {
        let (channel, theirs) = Channel::pair()?;
        let mut command = std::process::Command::new("/proc/self/exe");
        command.arg0("markwell").arg(SUPERVISOR_FLAG).env_clear().current_dir("/").process_group(0);
        command.stdin(theirs.0).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { channel: Arc::new(channel), process: command.spawn()? })
    }

    fn ask(&self, instruction: &Instruction) -> io::Result<(Event, Vec<OwnedFd>)> {
        self.channel.send(instruction, &[])?;
        match self.channel.receive()? {
            (Event::Failed(why), _) => Err(io::Error::other(why)),
            answer => Ok(answer),
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.channel.disconnect();
        let _ = self.process.wait();
    }
}
