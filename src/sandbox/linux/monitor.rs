//! The supervisor's side of one run: it measures the program until it ends or must be killed.
//!
//! Wall time is counted as CPU time plus the time for which the whole program slept voluntarily.
//! Waiting for a core, a disk or Markwell is not counted, so load cannot change a verdict.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::ioctl_fionread;

use super::broker::CallNotes;
use super::confine::Confinement;
use super::memory;
use super::server::Server;
use super::sys;
use super::tree::{self, Process};
use super::waiting::{self, Wait};
use super::wire::{self, Channel, Event, Instruction};
use crate::model::{End, Interference, Limits, Permission, Refusal};
use crate::sandbox::launch::possibly_external_signal;
use crate::sandbox::reaping::{self, Reaped};
use crate::sandbox::steps::Clock;
use crate::sandbox::{Capture, SCRATCH_BYTES, SCRATCH_FILES, folder};

/// The time between two samples of a program. Most programs end before the first.
const TICK: Duration = Duration::from_millis(10);
/// The first interval after each turn of a dialogue. It doubles until it reaches [`TICK`].
const SHORTEST_TICK: Duration = Duration::from_micros(200);
/// The interval while a program sleeps until Markwell has an answer for it, as a warm compiler does.
const IDLE_TICK: Duration = Duration::from_millis(250);
/// After this long asleep, a program releases its core.
const RELEASE_CORE_AFTER: Duration = Duration::from_millis(30);
/// After this long asleep, a program that may be waiting for input is assumed to be.
const QUIET: Duration = Duration::from_millis(400);

/// Runs a program on the server, and kills all of its processes afterwards.
pub fn run(
    channel: &Channel,
    sandbox: &Confinement,
    server: &Server,
    limits: Limits,
    dialogue: bool,
    descriptors: &[OwnedFd],
) -> io::Result<Event> {
    let [_, input, outputs @ ..] = descriptors else { return Err(wire::bad_message()) };
    server.launch(descriptors)?;
    let now = Instant::now();
    let mut notes = CallNotes::default();
    notes.max_processes = sandbox.brokered_processes(server.bounds);
    let mut monitor = Monitor {
        sandbox,
        server,
        limits,
        dialogue,
        input,
        outputs,
        clock: Clock::default(),
        started: now,
        last_sample: now,
        samples: 0,
        tick: TICK,
        slept: Duration::ZERO,
        quiet: Duration::ZERO,
        released_core: false,
        turn: None,
        orphans: Vec::new(),
        forced: None,
        stopped: false,
        notes,
    };
    monitor.until_report(channel)?;
    monitor.finish()
}

struct Monitor<'a> {
    sandbox: &'a Confinement,
    server: &'a Server<'a>,
    limits: Limits,
    dialogue: bool,
    input: &'a OwnedFd,
    outputs: &'a [OwnedFd],
    clock: Clock,
    /// When the current phase started.
    started: Instant,
    last_sample: Instant,
    samples: u32,
    tick: Duration,
    /// The sleep that counts as wall time.
    slept: Duration,
    /// The time since the program was last active.
    quiet: Duration,
    released_core: bool,
    /// The turn of the dialogue for which Markwell awaits [`Event::Waiting`].
    turn: Option<u64>,
    /// Processes that outlived their parents, and so were reaped here.
    orphans: Vec<Reaped>,
    forced: Option<End>,
    /// Whether a process was stopped by a signal when the program ran out of wall time.
    stopped: bool,
    notes: CallNotes,
}

impl Monitor<'_> {
    fn until_report(&mut self, channel: &Channel) -> io::Result<()> {
        loop {
            let listener = self.server.broker.as_ref().map(|broker| &broker.listener);
            let sources = [&self.server.channel.0, &channel.0].into_iter().chain(listener);
            let mut watched: Vec<_> = sources.map(|it| PollFd::new(it, PollFlags::IN)).collect();
            let until_sample = self.tick.saturating_sub(self.last_sample.elapsed());
            sys::wait_for(&mut watched, Some(until_sample))?;
            let ready = |index: usize| !watched[index].revents().is_empty();
            if ready(0) {
                return Ok(());
            }
            if ready(1) {
                match channel.receive()? {
                    (Instruction::Listen(turn), _) => {
                        (self.turn, self.quiet) = (Some(turn), Duration::ZERO);
                        (self.tick, self.last_sample) = (SHORTEST_TICK, Instant::now());
                    }
                    (Instruction::Enter(phase), _) if self.forced.is_none() => {
                        let cpu = self.cpu(&tree::programs(Some(self.server.pid)));
                        if self.clock.start(phase, &mut self.limits, cpu, self.slept) {
                            self.started = Instant::now();
                        }
                    }
                    _ => self.force(End::Stopped),
                }
            }
            if let Some(broker) = self.server.broker.as_ref().filter(|_| ready(2)) {
                broker.answer(&mut self.notes);
            }
            if self.last_sample.elapsed() >= self.tick {
                self.sample(channel)?;
            }
        }
    }

    fn force(&mut self, end: End) {
        self.forced.get_or_insert(end);
        tree::kill(&tree::programs(Some(self.server.pid)));
    }

    fn sample(&mut self, channel: &Channel) -> io::Result<()> {
        // A longer gap means that the machine itself was paused.
        let gap = self.last_sample.elapsed().min(Duration::from_secs(1));
        (self.last_sample, self.samples) = (Instant::now(), self.samples + 1);
        self.tick = (self.tick * 2).min(TICK);
        self.orphans.extend(std::iter::from_fn(|| reaping::reap(-1, libc::WNOHANG).ok()?));
        tree::resume(self.server.pid);
        let drained = ioctl_fionread(self.input) == Ok(0);
        let processes = tree::programs(Some(self.server.pid));
        let (cpu, wall) = self.clock.used(self.cpu(&processes), self.slept);
        let mut asleep = processes.iter().any(|it| !it.zombie) && !processes.iter().any(|it| it.busy);
        if let Some(broker) = &self.server.broker {
            asleep &= !broker.has_pending_call();
            broker.retry_postponed(&mut self.notes);
        }
        self.quiet = if asleep { self.quiet + gap } else { Duration::ZERO };
        let wants_input = drained && self.wants_input(&processes, asleep);
        if self.dialogue && asleep && wants_input && self.turn.is_none() {
            self.tick = IDLE_TICK;
        }
        if let Some(turn) = self.turn.take_if(|_| wants_input) {
            channel.send(&Event::Waiting(turn), &[])?;
        }
        let unread = self.outputs.iter().any(|pipe| ioctl_fionread(pipe).is_ok_and(|n| n > 0));
        if asleep && !wants_input && !unread {
            self.slept += gap;
            if self.quiet > RELEASE_CORE_AFTER && !self.released_core {
                self.released_core = true;
                channel.send(&Event::Asleep, &[])?;
            }
        }
        if let Some(end) = self.forced.or_else(|| self.exceeded_limit(&processes, cpu, wall)) {
            self.force(end);
        } else if self.started.elapsed() > self.limits.wall * 20 + Duration::from_secs(120) {
            return Err(io::Error::other("the machine was too busy to run it; grade again"));
        }
        Ok(())
    }

    fn cpu(&self, processes: &[Process]) -> Duration {
        let live = processes.iter().map(|process| process.cpu);
        live.chain(self.orphans.iter().map(|orphan| orphan.cpu)).sum()
    }

    /// Whether the program waits for input that Markwell has yet to write.
    fn wants_input(&self, processes: &[Process], asleep: bool) -> bool {
        // Any event means that there is input, or that the input is closed.
        if !sys::input_events(self.input).is_empty() {
            return false;
        }
        match if self.dialogue { waiting::detect(processes, self.input) } else { Wait::Reading } {
            Wait::Reading => true,
            Wait::Polling => asleep && self.quiet > TICK / 4,
            Wait::Maybe => self.quiet > QUIET,
            Wait::No => false,
        }
    }

    fn exceeded_limit(&mut self, processes: &[Process], cpu: Duration, wall: Duration) -> Option<End> {
        let Limits { memory, processes: max, .. } = self.limits;
        let has_ipc = self.sandbox.allow.contains(&Permission::Ipc);
        // An unread reply may say that the step has ended.
        let may_be_late = self.clock.was_restarted()
            && self.outputs.last().is_some_and(|reply| ioctl_fionread(reply).is_ok_and(|n| n > 0));
        if cpu > self.limits.cpu && !may_be_late {
            Some(End::CpuLimit)
        } else if memory::exceeds(processes, memory) || (has_ipc && memory::in_ipc() > memory) {
            Some(End::MemoryLimit)
        } else if wall.min(self.started.elapsed()) > self.limits.wall && !may_be_late {
            self.stopped = processes.iter().any(|process| process.stopped);
            Some(End::WallLimit)
        } else if tree::tasks(processes) > max && !self.sandbox.counts_processes() {
            self.notes.refused.insert(Refusal::Processes(max));
            Some(End::Signal(libc::SIGKILL))
        } else {
            (self.samples.is_multiple_of(4) && self.fills_disk()).then_some(End::OutputLimit)
        }
    }

    /// With namespaces, the scratch space is a file system that cannot grow too large.
    fn fills_disk(&self) -> bool {
        let folders = [&self.sandbox.work, &self.sandbox.temp];
        let sizes = || folders.into_iter().flat_map(|it| folder::regular_files(it)).map(|it| it.1);
        !self.sandbox.level.has_namespaces()
            && (sizes().sum::<u64>() > SCRATCH_BYTES || sizes().count() > SCRATCH_FILES)
    }

    fn finish(mut self) -> io::Result<Event> {
        let report = self.server.report();
        self.orphans.extend(tree::kill_and_reap(report.is_ok().then_some(self.server.pid)));
        let leader = match report {
            Ok(Ok(leader)) => leader,
            Ok(Err(number)) => return Ok(Event::StartFailed(number)),
            Err(_) => return Err(io::Error::other("its parent process was killed; grade again")),
        };
        let all = || self.orphans.iter().chain([&leader]);
        let cpu = all().map(|reaped| reaped.cpu).sum();
        let memory = all().map(|reaped| reaped.memory).max().unwrap_or(0);
        let end = match self.forced {
            Some(end) => end,
            None if memory > self.limits.memory => End::MemoryLimit,
            None if cpu > self.limits.cpu && !self.clock.was_restarted() => End::CpuLimit,
            None => leader.end,
        };
        let signal = possibly_external_signal(end).filter(|_| self.forced.is_none());
        let signal = signal.or(self.stopped.then_some(libc::SIGSTOP));
        let stopping = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];
        let same = |a, b| a == b || (stopping.contains(&a) && stopping.contains(&b));
        let CallNotes { refused, signals, .. } = self.notes;
        let stray_signal = signal.filter(|&it| !signals.iter().any(|&sent| same(sent, it)));
        let (sent_signals, supervised) = (!signals.is_empty(), self.server.broker.is_some());
        let interference = Interference { refused, ..Interference::default() };
        let clock = self.clock;
        let measured = Capture { end, cpu, clock, memory, interference, ..Capture::default() };
        Ok(Event::Ended(Box::new(Capture { stray_signal, sent_signals, supervised, ..measured })))
    }
}
