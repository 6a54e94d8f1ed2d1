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

use super::filter::{self, Needs};
use super::view::{DEVICES, View};
use super::wire::Bounds;
use super::{at, identity, machine, mounts};
use crate::model::Permission;
use crate::sandbox::{Level, OPEN_FILES, SCRATCH_BYTES, ulimits};

/// The first version of Landlock that governs the truncation of files.
const GUARDS_TRUNCATION: i64 = 3;
/// The first version of Landlock that keeps signals within a sandbox.
const SCOPES_SIGNALS: i64 = 6;

/// A cell as its warden knows it.
pub struct Confinement {
    pub level: Level,
    pub owner: Option<u32>,
    /// Whether file modes keep part of the toolchain from `owner`.
    pub needs_key: bool,
    pub view: View,
    pub work: PathBuf,
    pub temp: PathBuf,
    pub allow: BTreeSet<Permission>,
    pub spare_processes: Option<u32>,
}

impl Confinement {
    /// Confines the calling process. Gives the descriptor on which its filter asks questions.
    pub fn apply(&self, bounds: Bounds) -> io::Result<Option<OwnedFd>> {
        // Without a terminal, a program can neither read from it nor type into it.
        process::setsid()?;
        process::chdir(&self.work)?;
        start_afresh();
        self.limit(bounds);
        let mut listener = None;
        if self.level != Level::None {
            identity::assume(self.owner, self.needs_key).map_err(at("dropping privileges"))?;
            let landlock = matches!(self.level, Level::Full | Level::Landlock);
            let version = if landlock { self.restrict_files()? } else { 0 };
            let (apart, guard_files) = (self.level.has_namespaces(), self.level == Level::Landlock);
            let unscoped = guard_files && version < SCOPES_SIGNALS;
            let needs = Needs {
                apart,
                guard_files,
                guard_truncation: guard_files && version < GUARDS_TRUNCATION,
                broker: true,
                all_signals: unscoped || bounds.conditions.trace_signals,
                redirect_paths: !apart && bounds.conditions.redirect_paths,
                count_processes: self.brokered_processes(bounds).is_some(),
                loopback: apart && self.allow.contains(&Permission::Loopback),
                ipc: apart && self.allow.contains(&Permission::Ipc),
            };
            let exposed = unscoped && self.owner.is_none();
            listener = match filter::install(needs) {
                // A process can have one listener, and some containers have taken it.
                Err(_) if !exposed => {
                    filter::install(Needs { broker: false, ..needs })
                }
                installed => installed,
            }
            .map_err(at("installing the seccomp filter"))?;
        }
        // A change of user undoes these two.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(listener)
    }

    /// Whether the kernel counts this cell's processes apart from all others. Linux has done
    /// so for each user namespace since 5.14.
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

    /// How many processes the broker lets a program have. It counts them only on a machine with
    /// few to spare, where one program must not take another's even for a moment.
    pub fn brokered_processes(&self, bounds: Bounds) -> Option<u32> {
        let spare = self.spare_processes?;
        (spare < bounds.processes || !self.counts_processes()).then(|| spare.min(bounds.processes))
    }

    fn limit(&self, bounds: Bounds) {
        let others = match (self.counts_processes(), self.owner) {
            // The server; or with it the warden and the process that reaps the warden.
            (true, Some(_)) => 1,
            (true, None) => 3,
            // The warden does the counting, and this only keeps a fork bomb from outrunning it.
            (false, _) => machine::threads_on_machine() + 4096,
        };
        let limits = [
            (Resource::Nproc, Some(u64::from(bounds.processes) + others)),
            (Resource::Data, bounds.heap),
            (Resource::Fsize, Some(SCRATCH_BYTES)),
            (Resource::Nofile, Some(OPEN_FILES)),
            (Resource::Core, Some(0)),
        ];
        for (resource, most) in limits {
            most.into_iter().for_each(|most| ulimits::lower(resource, most));
        }
        // Each thread reserves as much, which the kernel refuses if it could never be there.
        let machine = rustix::system::sysinfo();
        let installed = machine.totalram.saturating_mul(machine.mem_unit.into());
        let stack = bounds.conditions.stack.min(installed / 2);
        ulimits::set_stack(ulimits::stack(stack, bounds.processes));
    }

    /// Applies Landlock, and gives its version.
    fn restrict_files(&self) -> io::Result<i64> {
        // SAFETY: with this flag, the call only reports a number.
        let version =
            unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) };
        super::checked(version).map_err(at("asking for Landlock"))?;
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

/// Clears what would otherwise differ with the way that Markwell was started, or by chance.
fn start_afresh() {
    // SAFETY: these calls take plain numbers, and a set that lives through them.
    unsafe {
        (1..32).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        let none: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &raw const none, std::ptr::null_mut());
        // A program that reads memory it never set then does the same on every run.
        libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
    }
}
