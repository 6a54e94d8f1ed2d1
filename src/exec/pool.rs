//! Shares out the cores, and keeps cells open between jobs.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::admission::{Admission, Kind, Ticket};
use super::{Level, Toolchain};
use crate::model::{Digest, Permission};
use crate::sandbox::{self, Plan, Sandbox};

/// A cell's own processes.
const PER_CELL: u64 = 3;
/// With fewer spare processes than this, each program's are counted as it starts them.
const FEW: u64 = 2048;

/// What a cell is fit for.
#[derive(Clone, PartialEq, Eq)]
pub struct PoolKey {
    pub toolchain: Digest,
    pub server: Option<crate::languages::python::warm::Server>,
    pub allow: BTreeSet<Permission>,
}

pub struct Pool {
    level: Level,
    private: Vec<PathBuf>,
    /// The least recently used comes first.
    idle: Mutex<Vec<Idle>>,
    most_idle: usize,
    admission: Admission,
    spare_processes: Option<u32>,
    free_cores: Mutex<usize>,
    core_freed: Condvar,
}

struct Idle {
    purpose: PoolKey,
    /// The program whose files it holds.
    tenant: Digest,
    cell: Box<dyn Sandbox>,
}

impl Pool {
    pub fn new(level: Level, jobs: usize, threads: usize, private: &[PathBuf]) -> Self {
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let home = std::env::home_dir();
        let spare = sandbox::spare_processes().min(u32::MAX.into());
        let most_idle = if spare < FEW { 2 } else { 6 * jobs + 4 };
        // Each of our threads may start another, for a dialogue.
        let ours = 2 * threads as u64 + 4 + most_idle as u64 * PER_CELL;
        let total = spare.saturating_sub(ours).max(PER_CELL + 1);
        Self {
            level,
            private: private.iter().chain(&home).filter_map(real).collect(),
            idle: Mutex::default(),
            most_idle,
            admission: Admission::new(total),
            spare_processes: (spare < FEW).then_some((total - PER_CELL) as u32),
            free_cores: Mutex::new(jobs),
            core_freed: Condvar::new(),
        }
    }

    /// How many processes and threads a program can have, if the machine has few to spare.
    pub fn spare_processes(&self) -> Option<u32> {
        self.spare_processes
    }

    /// Waits until the machine has room for a run. Call it before [`Self::core`].
    pub fn admit(&self, processes: u32, kind: Kind) -> Ticket<'_> {
        let ticket = self.admission.admit(u64::from(processes) + PER_CELL, kind);
        if kind == Kind::Alone {
            // Idle cells hold files and processes too.
            let idle = std::mem::take(&mut *lock(&self.idle));
            drop(idle);
        }
        ticket
    }

    /// Waits for a turn to compute.
    pub fn core(&self) -> Core<'_> {
        let free = self.core_freed.wait_while(lock(&self.free_cores), |free| *free == 0);
        *free.unwrap_or_else(PoisonError::into_inner) -= 1;
        Core { pool: self, held: true.into() }
    }

    /// An idle cell; for choice, one that already holds the tenant's files.
    pub fn take(&self, purpose: &PoolKey, tenant: Digest) -> Option<Box<dyn Sandbox>> {
        let mut idle = lock(&self.idle);
        let fitting = idle.iter().enumerate().filter(|(_, idle)| idle.purpose == *purpose);
        let (index, _) = fitting.max_by_key(|(_, idle)| idle.tenant == tenant)?;
        Some(idle.remove(index).cell)
    }

    pub fn open(&self, toolchain: &Toolchain, purpose: &PoolKey) -> io::Result<Box<dyn Sandbox>> {
        let (readable, private) = (toolchain.readable.clone(), self.private.clone());
        let (allow, spare_processes) = (purpose.allow.clone(), self.spare_processes);
        sandbox::open(&Plan { level: self.level, readable, private, allow, spare_processes })
    }

    pub fn give_back(&self, purpose: PoolKey, tenant: Digest, cell: Box<dyn Sandbox>) {
        if cell.is_reusable() {
            let mut idle = lock(&self.idle);
            idle.push(Idle { purpose, tenant, cell });
            let oldest = (idle.len() > self.most_idle).then(|| idle.remove(0));
            // Closing a cell takes a while, so the lock goes first.
            drop(idle);
            drop(oldest);
        }
    }
}

impl Drop for Pool {
    /// The kernel takes a while over each cell, so they are closed side by side.
    fn drop(&mut self) {
        let cells = std::mem::take(&mut *lock(&self.idle));
        std::thread::scope(|scope| {
            for idle in cells {
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || drop(idle));
            }
        });
    }
}

/// The right to keep one core busy.
pub struct Core<'a> {
    pool: &'a Pool,
    held: std::cell::Cell<bool>,
}

impl Core<'_> {
    pub fn release(&self) {
        if self.held.replace(false) {
            *lock(&self.pool.free_cores) += 1;
            self.pool.core_freed.notify_one();
        }
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.release();
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
