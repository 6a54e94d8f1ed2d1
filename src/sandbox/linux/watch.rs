//! The warden's side of one run: it measures the program until it ends or must be ended.
//!
//! Wall time is charged as CPU time plus the time for which the whole program slept of its
//! own accord. Waiting for a core, a disk or Markwell is free, so load cannot move a verdict.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::ioctl_fionread;

use super::broker::Notes;
use super::confine::Confinement;
use super::memory;
use super::server::Server;
use super::tree::{self, Process};
use super::waiting::{self, Wait};
use super::wire::{self, Event, Line, Order, Report};
use crate::model::{End, Limits, Permission, Refusal};
use crate::sandbox::launch::may_come_from_outside;
use crate::sandbox::reaping::{self, Reaped};
use crate::sandbox::{SCRATCH_BYTES, SCRATCH_FILES, folder};

/// The time between two looks at a program. Most have ended before the first.
const TICK: Duration = Duration::from_millis(10);
/// The first such time after each turn of a dialogue. It doubles up to a tick.
const SHORTEST_TICK: Duration = Duration::from_micros(200);
/// After this long asleep, a program's core goes to another.
const NAP: Duration = Duration::from_millis(30);
/// After this long asleep, a program that may be waiting for input is taken to be.
const QUIET: Duration = Duration::from_millis(400);

/// Runs a program on the server, and leaves none of its processes.
pub fn run(
    line: &Line,
    cell: &Confinement,
    server: &Server,
    limits: Limits,
    dialogue: bool,
    descriptors: &[OwnedFd],
) -> io::Result<Event> {
    let [_, input, outputs @ ..] = descriptors else { return Err(wire::out_of_turn()) };
    server.launch(descriptors)?;
    let now = Instant::now();
    let mut notes = Notes::default();
    notes.most_processes = cell.brokered_processes(server.bounds);
    let mut watch = Watch {
        cell,
        server,
        limits,
        dialogue,
        input,
        outputs,
        started: now,
        looked: now,
        looks: 0,
        tick: TICK,
        slept: Duration::ZERO,
        quiet: Duration::ZERO,
        napped: false,
        turn: None,
        orphans: Vec::new(),
        forced: None,
        stopped: false,
        notes,
    };
    watch.until_report(line)?;
    watch.conclude()
}

struct Watch<'a> {
    cell: &'a Confinement,
    server: &'a Server,
    limits: Limits,
    dialogue: bool,
    input: &'a OwnedFd,
    outputs: &'a [OwnedFd],
    started: Instant,
    looked: Instant,
    looks: u32,
    tick: Duration,
    /// All the sleep that is charged, and the part of it since the program last stirred.
    slept: Duration,
    quiet: Duration,
    napped: bool,
    /// The turn of the dialogue whose end Markwell waits to hear of.
    turn: Option<u64>,
    /// Processes that outlived their parents, and so were reaped here.
    orphans: Vec<Reaped>,
    forced: Option<End>,
    /// Whether a process was stopped by a signal when the program ran out of wall time.
    stopped: bool,
    notes: Notes,
}

impl Watch<'_> {
    fn until_report(&mut self, line: &Line) -> io::Result<()> {
        loop {
            let listener = self.server.broker.as_ref().map(|broker| &broker.0);
            let sources = [&self.server.line.0, &line.0].into_iter().chain(listener);
            let mut watched: Vec<_> = sources.map(|it| PollFd::new(it, PollFlags::IN)).collect();
            wire::wait_for(&mut watched, Some(self.tick.saturating_sub(self.looked.elapsed())))?;
            let ready = |index: usize| !watched[index].revents().is_empty();
            if ready(0) {
                return Ok(());
            }
            if ready(1) {
                match line.receive()? {
                    (Order::Listen(turn), _) => {
                        (self.turn, self.quiet) = (Some(turn), Duration::ZERO);
                        (self.tick, self.looked) = (SHORTEST_TICK, Instant::now());
                    }
                    _ => self.force(End::Stopped),
                }
            }
            if let Some(broker) = self.server.broker.as_ref().filter(|_| ready(2)) {
                broker.answer(self.cell, self.server.pid, &mut self.notes);
            }
            if self.looked.elapsed() >= self.tick {
                self.look(line)?;
            }
        }
    }

    fn force(&mut self, end: End) {
        self.forced.get_or_insert(end);
        tree::kill(&tree::programs(Some(self.server.pid)));
    }

    fn look(&mut self, line: &Line) -> io::Result<()> {
        // A longer gap means that the machine itself stood still.
        let gap = self.looked.elapsed().min(Duration::from_secs(1));
        (self.looked, self.looks) = (Instant::now(), self.looks + 1);
        self.tick = (self.tick * 2).min(TICK);
        self.orphans.extend(std::iter::from_fn(|| reaping::reap(-1, libc::WNOHANG).ok()?));
        tree::resume(self.server.pid);
        let drained = ioctl_fionread(self.input) == Ok(0);
        let processes = tree::programs(Some(self.server.pid));
        let live = processes.iter().map(|process| process.cpu);
        let cpu: Duration = live.chain(self.orphans.iter().map(|orphan| orphan.cpu)).sum();
        let mut asleep = processes.iter().any(|it| !it.dead) && !processes.iter().any(|it| it.busy);
        if let Some(broker) = &self.server.broker {
            asleep &= !broker.is_asked();
            broker.retry_postponed(self.cell, self.server.pid, &mut self.notes);
        }
        self.quiet = if asleep { self.quiet + gap } else { Duration::ZERO };
        let wants_input = drained && self.wants_input(&processes, asleep);
        if let Some(turn) = self.turn.take_if(|_| wants_input) {
            line.send(&Event::Waiting(turn), &[])?;
        }
        let unread = self.outputs.iter().any(|pipe| ioctl_fionread(pipe).is_ok_and(|n| n > 0));
        if asleep && !wants_input && !unread {
            self.slept += gap;
            if self.quiet > NAP && !std::mem::replace(&mut self.napped, true) {
                line.send(&Event::Asleep, &[])?;
            }
        }
        if let Some(end) = self.forced.or_else(|| self.excess(&processes, cpu)) {
            self.force(end);
        } else if self.started.elapsed() > self.limits.wall * 20 + Duration::from_secs(120) {
            return Err(io::Error::other("the machine gave it too little time; grade again"));
        }
        Ok(())
    }

    /// Whether the program waits for input that Markwell has yet to write.
    fn wants_input(&self, processes: &[Process], asleep: bool) -> bool {
        let mut state = [PollFd::new(self.input, PollFlags::IN)];
        let _ = wire::wait_for(&mut state, Some(Duration::ZERO));
        // Anything to report is either input or its end.
        if !state[0].revents().is_empty() {
            return false;
        }
        match if self.dialogue { waiting::of(processes, self.input) } else { Wait::Reading } {
            Wait::Reading => true,
            Wait::Polling => asleep && self.quiet > TICK / 4,
            Wait::Perhaps => self.quiet > QUIET,
            Wait::No => false,
        }
    }

    fn excess(&mut self, processes: &[Process], cpu: Duration) -> Option<End> {
        let Limits { memory, processes: most, .. } = self.limits;
        let has_ipc = self.cell.allow.contains(&Permission::Ipc);
        if cpu > self.limits.cpu {
            Some(End::CpuLimit)
        } else if memory::exceeds(processes, memory) || (has_ipc && memory::in_ipc_objects() > memory) {
            Some(End::MemoryLimit)
        } else if (self.slept + cpu).min(self.started.elapsed()) > self.limits.wall {
            self.stopped = processes.iter().any(|process| process.stopped);
            Some(End::WallLimit)
        } else if tree::tasks(processes) > most && !self.cell.counts_processes() {
            self.notes.refused.insert(Refusal::Processes(most));
            Some(End::Signal(libc::SIGKILL))
        } else {
            (self.looks.is_multiple_of(4) && self.fills_disk()).then_some(End::OutputLimit)
        }
    }

    /// With namespaces, the scratch space is a file system that cannot grow too large.
    fn fills_disk(&self) -> bool {
        let folders = [&self.cell.work, &self.cell.temp];
        let sizes = || folders.into_iter().flat_map(|it| folder::regular_files(it)).map(|it| it.1);
        !self.cell.level.has_namespaces()
            && (sizes().sum::<u64>() > SCRATCH_BYTES || sizes().count() > SCRATCH_FILES)
    }

    fn conclude(mut self) -> io::Result<Event> {
        let report = self.server.report();
        self.orphans.extend(tree::sweep(report.is_ok().then_some(self.server.pid)));
        let leader = match report {
            Ok(Ok(leader)) => leader,
            Ok(Err(number)) => return Ok(Event::Refused(number)),
            Err(_) => return Err(io::Error::other("its parent process was killed; grade again")),
        };
        let all = || self.orphans.iter().chain([&leader]);
        let cpu = all().map(|reaped| reaped.cpu).sum();
        let memory = all().map(|reaped| reaped.memory).max().unwrap_or(0);
        let end = match self.forced {
            Some(end) => end,
            None if memory > self.limits.memory => End::MemoryLimit,
            None if cpu > self.limits.cpu => End::CpuLimit,
            None => leader.end,
        };
        let signal = match end {
            End::Signal(signal) if self.forced.is_none() && may_come_from_outside(signal) => {
                Some(signal)
            }
            _ => self.stopped.then_some(libc::SIGSTOP),
        };
        let stopping = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];
        let same = |a, b| a == b || (stopping.contains(&a) && stopping.contains(&b));
        let Notes { refused, signals, .. } = self.notes;
        let stray_signal = signal.filter(|&it| !signals.iter().any(|&sent| same(sent, it)));
        let (sent_signals, supervised) = (!signals.is_empty(), self.server.broker.is_some());
        Ok(Event::Ended(Report { end, cpu, memory, refused, stray_signal, sent_signals, supervised }))
    }
}
