//! Confines a server, and so every program that it starts.

use std::collections::BTreeSet;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};
use rustix::process::{self, DumpableBehavior, Resource, Signal};

use super::filter::{self, FilterOptions};
use super::sys::{at, checked};
use super::view::{DEVICES, View};
use super::wire::Bounds;
use super::{identity, machine, mounts};
use crate::model::Permission;
use crate::sandbox::{Level, OPEN_FILES, SCRATCH_BYTES, ulimits};

/// The first version of Landlock that controls the truncation of files.
const GUARDS_TRUNCATION: i64 = 3;
/// The first version of Landlock that keeps signals within a sandbox.
const SCOPES_SIGNALS: i64 = 6;

/// The supervisor's description of its sandbox.
pub struct Confinement {
    pub level: Level,
    pub owner: Option<u32>,
    /// Whether file modes would stop `owner` from reading part of the toolchain.
    pub ignore_modes: bool,
    pub view: View,
    pub work: PathBuf,
    pub temp: PathBuf,
    pub allow: BTreeSet<Permission>,
    pub spare_processes: Option<u32>,
}

impl Confinement {
    /// Confines the calling process. Returns the seccomp notification descriptor, if there is one.
    pub fn apply(&self, bounds: Bounds) -> io::Result<Option<OwnedFd>> {
        // Without a terminal, a program can neither read from it nor type into it.
        process::setsid()?;
        process::chdir(&self.work)?;
        reset_process_state();
        self.limit(bounds);
        let mut listener = None;
        if self.level != Level::None {
            identity::drop_privileges(self.owner, self.ignore_modes)
                .map_err(at("dropping privileges"))?;
            let landlock = matches!(self.level, Level::Full | Level::Landlock);
            let version = if landlock { self.restrict_files()? } else { 0 };
            let has_namespaces = self.level.has_namespaces();
            let guard_files = self.level == Level::Landlock;
            let unscoped = guard_files && version < SCOPES_SIGNALS;
            let options = FilterOptions {
                has_namespaces,
                guard_files,
                guard_truncation: guard_files && version < GUARDS_TRUNCATION,
                broker: true,
                all_signals: unscoped || bounds.conditions.trace_signals,
                redirect_paths: !has_namespaces && bounds.conditions.redirect_paths,
                count_processes: self.brokered_processes(bounds).is_some(),
                loopback: has_namespaces && self.allow.contains(&Permission::Loopback),
                ipc: has_namespaces && self.allow.contains(&Permission::Ipc),
            };
            let exposed = unscoped && self.owner.is_none();
            listener = match filter::install(options) {
                // A process can have only one listener, and some containers already use it.
                Err(_) if !exposed => filter::install(FilterOptions { broker: false, ..options }),
                installed => installed,
            }
            .map_err(at("installing the seccomp filter"))?;
        }
        // Changing the user id resets these two, so they come last.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(listener)
    }

    /// Whether the kernel counts this sandbox's processes separately from all others. Linux has
    /// done so for each user namespace since 5.14.
    pub fn counts_processes(&self) -> bool {
        let recent = || {
            let name = rustix::system::uname();
            let numbers = name.release().to_string_lossy();
            let mut numbers = numbers.split('.').map(|word| word.parse::<u32>().ok());
            (numbers.next().flatten(), numbers.next().flatten()) >= (Some(5), Some(14))
        };
        self.owner.is_some()
            || (self.level.has_namespaces() && !process::getuid().is_root() && recent())
    }

    /// How many processes the broker allows a program. It counts them only on a machine with few to
    /// spare, where one program must not use another's share even for a moment.
    pub fn brokered_processes(&self, bounds: Bounds) -> Option<u32> {
        let spare = self.spare_processes?;
        (spare < bounds.processes || !self.counts_processes()).then(|| spare.min(bounds.processes))
    }

    fn limit(&self, bounds: Bounds) {
        let others = match (self.counts_processes(), self.owner) {
            // The server; or the server, the supervisor and the process that reaps the supervisor.
            (true, Some(_)) => 1,
            (true, None) => 3,
            // The supervisor counts them. This limit only stops a fork bomb between its samples.
            (false, _) => machine::threads_on_machine() + 4096,
        };
        let limits = [
            (Resource::Nproc, Some(u64::from(bounds.processes) + others)),
            (Resource::Data, bounds.heap),
            (Resource::Fsize, Some(SCRATCH_BYTES)),
            (Resource::Nofile, Some(OPEN_FILES)),
            (Resource::Core, Some(0)),
        ];
        for (resource, max) in limits {
            max.into_iter().for_each(|max| ulimits::lower(resource, max));
        }
        // Each thread reserves a stack of this size. The kernel refuses one larger than its memory.
        let machine = rustix::system::sysinfo();
        let installed = machine.totalram.saturating_mul(machine.mem_unit.into());
        let stack = bounds.conditions.stack.min(installed / 2);
        ulimits::set_stack(ulimits::stack(stack, bounds.processes));
    }

    /// Applies Landlock, and returns its version.
    fn restrict_files(&self) -> io::Result<i64> {
        // SAFETY: with this flag and a null pointer, the call only returns the ABI version.
        let result = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) };
        let version = checked(result).map_err(at("checking for Landlock"))?;
        let mut readable: Vec<&Path> = self.view.roots.iter().map(PathBuf::as_path).collect();
        let mut writable = vec![self.work.as_path(), &self.temp];
        writable.extend(DEVICES.map(Path::new));
        if self.level.has_namespaces() {
            readable = vec![Path::new("/")];
            writable.extend([mounts::SHARED_MEMORY, mounts::MESSAGE_QUEUES].map(Path::new));
        } else {
            readable.push(Path::new("/proc"));
        }
        let restrict = || -> Result<_, RulesetError> {
            let abi = ABI::V6;
            Ruleset::default()
                .handle_access(AccessFs::from_all(abi))?
                .scope(Scope::from_all(abi))?
                .create()?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
                .add_rules(path_beneath_rules(writable, AccessFs::from_all(abi)))?
                .restrict_self()
        };
        let status = restrict().map_err(io::Error::other).map_err(at("applying Landlock"))?;
        if status.ruleset == landlock::RulesetStatus::NotEnforced {
            return Err(io::Error::other("Landlock is not enforced"));
        }
        Ok(version)
    }
}

/// Resets the state that would otherwise be random, or depend on how Markwell was started.
fn reset_process_state() {
    // SAFETY: no handler is installed, all zeros is the empty signal set, and the only pointer is
    // valid during its call.
    unsafe {
        (1..32).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        let none: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &raw const none, std::ptr::null_mut());
        // A program that reads uninitialised memory then behaves the same on every run.
        libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
    }
}
