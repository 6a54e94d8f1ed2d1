//! Shares a few warm compilers among all builds.

use std::collections::HashMap;

use parking_lot::{Condvar, Mutex};

use super::admission::Kind;
use super::pool::Pool;
use super::toolchain::Toolchain;
use super::warm_compiler::CompilerProcess;
use crate::languages::{Compiled, WarmCompiler};
use crate::model::{Digest, Files};

#[derive(Default)]
pub struct Compilers {
    /// By the toolchain's identity.
    groups: Mutex<HashMap<Digest, Group>>,
    released: Condvar,
}

#[derive(Default)]
struct Group {
    idle: Vec<CompilerProcess>,
    busy: usize,
    /// Whether any request has had an answer. `Some(false)` means that none is tried again.
    works: Option<bool>,
}

impl Compilers {
    /// `None` if the build has to run cold. An idle compiler is not counted by the admission of
    /// processes, so none is started on a machine that has few to spare.
    pub fn compile(
        &self,
        pool: &Pool,
        toolchain: &Toolchain,
        compiler: &WarmCompiler,
        files: &Files,
        args: &[String],
    ) -> Option<Compiled> {
        let key = toolchain.identity;
        if pool.spare_processes.is_some() {
            return None;
        }
        // Each compiler has to warm up by itself, and builds are less than half of the work.
        let idle = self.reserve(key, pool.jobs.div_ceil(2))?;
        let (_ticket, _core) = (pool.admit(0, Kind::Usual), pool.core());
        let start = || {
            let process = CompilerProcess::start(pool, toolchain, compiler);
            process.inspect_err(|error| log::debug!("can't start a warm compiler: {error}")).ok()
        };
        let process = idle.filter(|it| !it.has_ended()).or_else(start);
        let compiled = process.as_ref().and_then(|it| it.compile(files, args));
        self.release(key, process.filter(|_| compiled.is_some()));
        compiled
    }

    /// Waits until fewer than `max` are busy, and takes an idle one if there is any.
    fn reserve(&self, key: Digest, max: usize) -> Option<Option<CompilerProcess>> {
        let mut groups = self.groups.lock();
        self.released.wait_while(&mut groups, |it| it.entry(key).or_default().busy >= max);
        let group = groups.get_mut(&key).filter(|group| group.works != Some(false))?;
        group.busy += 1;
        Some(group.idle.pop())
    }

    /// `process` is `None` if it failed.
    fn release(&self, key: Digest, process: Option<CompilerProcess>) {
        let mut groups = self.groups.lock();
        let group = groups.entry(key).or_default();
        group.busy -= 1;
        group.works = Some(process.is_some() || group.works == Some(true));
        group.idle.extend(process);
        self.released.notify_all();
    }
}
