//! Shares out the cores, and keeps sandboxes open between jobs.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use parking_lot::{Condvar, Mutex};

use super::admission::{Admission, Kind, Ticket};
use super::toolchain::Toolchain;
use crate::languages::{self, Server};
use crate::model::{Digest, GraderError, Permission, Recipe};
use crate::sandbox::{self, Conditions, Level, Plan, Sandbox};

/// The processes that a sandbox itself uses.
const PER_SANDBOX: u64 = 3;
/// With fewer spare processes than this, each program's are counted as it starts them.
const FEW: u64 = 2048;

/// Jobs can use the same sandbox if their keys are equal.
#[derive(Clone, PartialEq, Eq)]
pub struct PoolKey {
    pub toolchain: Digest,
    pub warm: Option<WarmStart>,
    pub allow: BTreeSet<Permission>,
}

/// A server, and the settings that its forks inherit.
#[derive(Clone, PartialEq, Eq)]
pub struct WarmStart {
    pub server: Server,
    pub processes: u32,
    pub heap: Option<u64>,
    pub conditions: Conditions,
}

pub struct Pool {
    pub level: Level,
    /// How many programs may compute at once.
    pub jobs: usize,
    /// How many threads should run jobs. The extra ones take over the cores of programs that sleep.
    pub threads: usize,
    private: Vec<PathBuf>,
    /// The least recently used comes first.
    idle: Mutex<Vec<Idle>>,
    max_idle: usize,
    admission: Admission,
    /// How many processes and threads a program can have, if the machine has few to spare.
    pub spare_processes: Option<u32>,
    free_cores: Mutex<usize>,
    core_freed: Condvar,
}

struct Idle {
    key: PoolKey,
    /// The program whose files it holds.
    program: Digest,
    sandbox: Box<dyn Sandbox>,
}

impl Pool {
    pub fn new(level: Level, jobs: usize, private: &[PathBuf]) -> Self {
        let threads = jobs + (3 * jobs).min(24);
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let home = std::env::home_dir();
        let spare = sandbox::spare_processes().min(u32::MAX.into());
        let max_idle = if spare < FEW { 2 } else { 6 * jobs + 4 };
        // Each of our threads may start another, for a dialogue.
        let ours = 2 * threads as u64 + 4 + max_idle as u64 * PER_SANDBOX;
        let total = spare.saturating_sub(ours).max(PER_SANDBOX + 1);
        Self {
            level,
            jobs,
            threads,
            private: private.iter().chain(&home).filter_map(real).collect(),
            idle: Mutex::default(),
            max_idle,
            admission: Admission::new(total),
            spare_processes: (spare < FEW).then_some((total - PER_SANDBOX) as u32),
            free_cores: Mutex::new(jobs),
            core_freed: Condvar::new(),
        }
    }

    /// The key of a cold sandbox for this recipe, if the level supports what the recipe allows.
    pub fn key(&self, toolchain: &Toolchain, recipe: &Recipe) -> Result<PoolKey, GraderError> {
        if !recipe.allow.is_empty() && !self.level.has_namespaces() {
            return Err(GraderError(format!(
                "the suite's `allow` needs the sandbox level `full` or `namespaces`: at `{}`, a \
                 program would share the machine's network and IPC; see `markwell doctor`",
                self.level.name()
            )));
        }
        Ok(PoolKey { toolchain: toolchain.identity, warm: None, allow: recipe.allow.clone() })
    }

    /// Waits until the machine has room for a run. Call it before [`Self::core`].
    pub fn admit(&self, processes: u32, kind: Kind) -> Ticket<'_> {
        let ticket = self.admission.admit(u64::from(processes) + PER_SANDBOX, kind);
        if kind == Kind::Alone {
            // Idle sandboxes hold files and processes too.
            let idle = std::mem::take(&mut *self.idle.lock());
            drop(idle);
        }
        ticket
    }

    /// Waits for a turn to compute.
    pub fn core(&self) -> Core<'_> {
        let mut free = self.free_cores.lock();
        self.core_freed.wait_while(&mut free, |free| *free == 0);
        *free -= 1;
        Core { pool: self, held: true.into() }
    }

    /// An idle sandbox, preferably one that already holds the program's files.
    pub fn take(&self, key: &PoolKey, program: Digest) -> Option<Box<dyn Sandbox>> {
        let mut idle = self.idle.lock();
        let matching = idle.iter().enumerate().filter(|(_, idle)| idle.key == *key);
        let (index, _) = matching.max_by_key(|(_, idle)| idle.program == program)?;
        Some(idle.remove(index).sandbox)
    }

    pub fn open(&self, toolchain: &Toolchain, key: &PoolKey) -> io::Result<Box<dyn Sandbox>> {
        let (readable, private) = (toolchain.readable.clone(), self.private.clone());
        let (allow, spare_processes) = (key.allow.clone(), self.spare_processes);
        let (level, settings) = (self.level, languages::settings());
        sandbox::open(&Plan { level, readable, settings, private, allow, spare_processes })
    }

    pub fn give_back(&self, key: PoolKey, program: Digest, sandbox: Box<dyn Sandbox>) {
        if sandbox.is_reusable() {
            let mut idle = self.idle.lock();
            idle.push(Idle { key, program, sandbox });
            let oldest = (idle.len() > self.max_idle).then(|| idle.remove(0));
            // Closing a sandbox takes a while, so the lock is released first.
            drop(idle);
            drop(oldest);
        }
    }
}

impl Drop for Pool {
    /// The kernel takes a while to close a sandbox, so they are closed in parallel.
    fn drop(&mut self) {
        let sandboxes = std::mem::take(&mut *self.idle.lock());
        std::thread::scope(|scope| {
            for idle in sandboxes {
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || drop(idle));
            }
        });
    }
}

/// The right to keep one core busy.
pub struct Core<'a> {
    pool: &'a Pool,
    held: Cell<bool>,
}

impl Core<'_> {
    pub fn release(&self) {
        if self.held.replace(false) {
            *self.pool.free_cores.lock() += 1;
            self.pool.core_freed.notify_one();
        }
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.release();
    }
}
