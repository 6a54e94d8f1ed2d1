//! Lets only as many programs run at once as the machine has processes for, and lets one run alone.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// A dialogue may wait for another that its own partner holds open, so it goes ahead after this.
const MAX_DIALOGUE_WAIT: Duration = Duration::from_secs(60);

pub struct Admission {
    /// How many processes and threads all programs together may have.
    total: u64,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    reserved: u64,
    /// How many programs run alone or wait to.
    exclusive: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Usual,
    /// It can't be repeated.
    Dialogue,
    /// No other program runs meanwhile.
    Alone,
}

/// Processes that are reserved for one run.
pub struct Ticket<'a> {
    admission: &'a Admission,
    processes: u64,
    alone: bool,
}

impl Admission {
    pub fn new(total: u64) -> Self {
        Self { total, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits until these processes, or all that there are, can be reserved.
    pub fn admit(&self, processes: u64, kind: Kind) -> Ticket<'_> {
        let alone = kind == Kind::Alone;
        let processes = if alone { self.total } else { processes.min(self.total) };
        let mut state = self.state.lock();
        state.exclusive += usize::from(alone);
        let must_wait = |state: &mut State| {
            state.reserved + processes > self.total || (kind == Kind::Usual && state.exclusive > 0)
        };
        if kind == Kind::Dialogue {
            self.changed.wait_while_for(&mut state, must_wait, MAX_DIALOGUE_WAIT);
        } else {
            self.changed.wait_while(&mut state, must_wait);
        }
        state.reserved += processes;
        Ticket { admission: self, processes, alone }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let mut state = self.admission.state.lock();
        state.reserved -= self.processes;
        state.exclusive -= usize::from(self.alone);
        self.admission.changed.notify_all();
    }
}
