//! Times each step of a run separately, such as each test of a unit test program.
//!
//! The markers on the reply channel divide the run into phases. The odd phases are the steps.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{End, Limits, Steps};

/// Shorter steps are not recorded, and no more than [`MAX_RECORDED`], so that a message is small.
const SHORT: Duration = Duration::from_millis(5);
const MAX_RECORDED: usize = 1000;

/// A part of a run with its own time limits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Phase {
    number: usize,
    cpu: Duration,
    wall: Duration,
    /// The wall time of the whole run after which no new phase starts.
    total: Duration,
}

/// Finds the markers in a reply as it grows.
pub struct Markers {
    steps: Steps,
    between: Limits,
    offsets: Vec<usize>,
    /// No further marker starts before this offset.
    searched: usize,
    announced: usize,
}

impl Markers {
    pub fn new(steps: Steps, between: Limits) -> Self {
        Self { steps, between, offsets: Vec::new(), searched: 0, announced: 0 }
    }

    /// The current phase, if it has changed since the last call.
    pub fn new_phase(&mut self, reply: &[u8]) -> Option<Phase> {
        let Steps { begin, end, cpu, wall, total } = self.steps;
        loop {
            let marker = [begin, end][self.offsets.len() % 2].as_bytes();
            let rest = reply.get(self.searched..).unwrap_or_default();
            let Some(at) = rest.windows(marker.len()).position(|it| it == marker) else {
                self.searched += rest.len().saturating_sub(marker.len());
                break;
            };
            self.offsets.push(self.searched + at);
            self.searched += at + marker.len();
        }
        let number = self.offsets.len();
        let (cpu, wall) =
            if number % 2 == 1 { (cpu, wall) } else { (self.between.cpu, self.between.wall) };
        (std::mem::replace(&mut self.announced, number) != number).then_some(Phase {
            number,
            cpu,
            wall,
            total,
        })
    }

    /// A program may go on for a moment after its time is up. This removes what it reported then,
    /// so that the step that took too long is the last one.
    pub fn cut_after_timeout(mut self, reply: &mut Vec<u8>, end: End, clock: &Clock) {
        self.new_phase(reply);
        if let (End::CpuLimit | End::WallLimit, Some(&at)) = (end, self.offsets.get(clock.phase)) {
            reply.truncate(at);
        }
    }
}

/// The time that the current phase has used. A run with no steps has one phase.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    phase: usize,
    cpu_before: Duration,
    slept_before: Duration,
    /// The CPU time of each longer step, by its position.
    pub steps: Vec<(usize, Duration)>,
}

impl Clock {
    /// Starts `phase` and sets its limits, unless the run has taken too long in total. `cpu` and
    /// `slept` are those of the whole run so far.
    pub fn start(
        &mut self,
        phase: Phase,
        limits: &mut Limits,
        cpu: Duration,
        slept: Duration,
    ) -> bool {
        if cpu + slept > phase.total {
            return false;
        }
        let (used, _) = self.used(cpu, slept);
        if self.phase % 2 == 1 && used > SHORT && self.steps.len() < MAX_RECORDED {
            self.steps.push((self.phase / 2, used));
        }
        (self.phase, self.cpu_before, self.slept_before) = (phase.number, cpu, slept);
        (limits.cpu, limits.wall) = (phase.cpu, phase.wall);
        true
    }

    /// The CPU time and the wall time of the current phase.
    pub fn used(&self, cpu: Duration, slept: Duration) -> (Duration, Duration) {
        let cpu = cpu.saturating_sub(self.cpu_before);
        (cpu, cpu + slept.saturating_sub(self.slept_before))
    }

    /// Whether the first phase is over.
    pub fn was_restarted(&self) -> bool {
        self.phase > 0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn markers() -> Markers {
        let second = Duration::from_secs(1);
        let steps = Steps { begin: "<t ", end: "</t>", cpu: second, wall: second, total: second };
        Markers::new(steps, Limits::default())
    }

    #[test]
    fn a_step_that_ends_after_its_timeout_stays_open() {
        let mut reply = b"<t 1</t><t 2</t><t 3".to_vec();
        let clock = Clock { phase: 3, ..Clock::default() };
        markers().cut_after_timeout(&mut reply, End::CpuLimit, &clock);
        assert_eq!(reply, b"<t 1</t><t 2");
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn markers_are_found_however_the_reply_is_split(
            reply in "(<t |</t>|<|t|/|x){0,20}", size in 1_usize..6,
        ) {
            let (mut whole, mut parts) = (markers(), markers());
            whole.new_phase(reply.as_bytes());
            for length in (0..reply.len()).step_by(size).chain([reply.len()]) {
                parts.new_phase(&reply.as_bytes()[..length]);
            }
            prop_assert_eq!(whole.offsets, parts.offsets);
        }
    }
}
