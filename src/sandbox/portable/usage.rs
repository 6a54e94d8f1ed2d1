//! What a process tree has used so far.

use std::time::Duration;

use crate::model::{End, Limits};

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

impl Usage {
    pub fn exceeded_limit(self, limits: &Limits) -> Option<End> {
        let memory = (self.memory > limits.memory).then_some(End::MemoryLimit);
        memory.or((self.cpu > limits.cpu).then_some(End::CpuLimit))
    }
}
