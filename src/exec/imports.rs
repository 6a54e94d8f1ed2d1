//! Records what importing packages costs, alone and in a warm interpreter.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use crate::model::GraderError;
use crate::sandbox::ServerCost;

/// What is known so far about importing packages with one toolchain.
#[derive(Debug, Default)]
pub struct Imports {
    /// The CPU time that importing the suite's packages takes, unless that fails.
    pub time: OnceLock<Result<Duration, GraderError>>,
    is_claimed: AtomicBool,
    /// By the modules that a server loads. `None` if it failed to start.
    servers: Mutex<HashMap<Vec<String>, Option<ServerCost>>>,
}

impl Imports {
    /// Whether the caller is the first to ask, and so should measure [`Self::time`].
    pub fn claim_check(&self) -> bool {
        !self.is_claimed.swap(true, Ordering::SeqCst)
    }

    /// `None` if no such server has been started.
    pub fn server_cost(&self, modules: &[String]) -> Option<Option<ServerCost>> {
        self.servers.lock().get(modules).copied()
    }

    /// The first cost is kept, but a failure replaces it.
    pub fn record_server(&self, modules: &[String], cost: Option<ServerCost>) {
        let mut servers = self.servers.lock();
        let known = servers.entry(modules.to_vec()).or_insert(cost);
        *known = cost.and(*known);
    }
}
