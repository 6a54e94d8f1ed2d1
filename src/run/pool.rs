//! Shares out the cores, and keeps cells open between jobs.

use std::io;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Level, Toolchain};
use crate::model::Digest;
use crate::sandbox::{self, Cell, Plan};

/// What a cell is fit for.
#[derive(Clone, PartialEq, Eq)]
pub struct Purpose {
    pub toolchain: Digest,
    pub server: Option<super::python::Server>,
}

pub struct Pool {
    level: Level,
    private: Vec<PathBuf>,
    /// The least recently used comes first.
    idle: Mutex<Vec<Idle>>,
    most_idle: usize,
    free_cores: Mutex<usize>,
    core_freed: Condvar,
}

struct Idle {
    purpose: Purpose,
    /// The program whose files it holds.
    tenant: Digest,
    cell: Box<dyn Cell>,
}

impl Pool {
    pub fn new(level: Level, jobs: usize, private: &[PathBuf]) -> Self {
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let home = std::env::home_dir();
        Self {
            level,
            private: private.iter().chain(&home).filter_map(real).collect(),
            idle: Mutex::default(),
            most_idle: 6 * jobs + 4,
            free_cores: Mutex::new(jobs),
            core_freed: Condvar::new(),
        }
    }

    /// Waits for a turn to compute.
    pub fn core(&self) -> Core<'_> {
        let free = self.core_freed.wait_while(lock(&self.free_cores), |free| *free == 0);
        *free.unwrap_or_else(PoisonError::into_inner) -= 1;
        Core { pool: self, held: true.into() }
    }

    /// An idle cell; for choice, one that already holds the tenant's files.
    pub fn take(&self, purpose: &Purpose, tenant: Digest) -> Option<Box<dyn Cell>> {
        let mut idle = lock(&self.idle);
        let fitting = idle.iter().enumerate().filter(|(_, idle)| idle.purpose == *purpose);
        let (index, _) = fitting.max_by_key(|(_, idle)| idle.tenant == tenant)?;
        Some(idle.remove(index).cell)
    }

    pub fn open(&self, toolchain: &Toolchain) -> io::Result<Box<dyn Cell>> {
        let (readable, private) = (toolchain.readable.clone(), self.private.clone());
        sandbox::open(&Plan { level: self.level, readable, private })
    }

    pub fn give_back(&self, purpose: Purpose, tenant: Digest, cell: Box<dyn Cell>) {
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
