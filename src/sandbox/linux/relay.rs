//! Markwell's side of one run: it writes the program's input, collects its output and relays a
//! dialogue, until the supervisor reports that the run has ended.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{MemfdFlags, Mode, OFlags, fchmod, fcntl_setfl, memfd_create};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use super::sys;
use super::wire::{Channel, Event, Instruction};
use crate::sandbox::launch::{Recorder, Stream};
use crate::sandbox::space::SpaceMonitor;
use crate::sandbox::{Answer, Capture, Launch};

/// The longest time between two samples of the free space.
const SAMPLE_EVERY: Duration = Duration::from_millis(10);
/// Most programs end within this time. Their output is then read once, and not as it is written.
const SHORT_RUN: Duration = Duration::from_millis(4);
/// Reading a pipe this often empties it, unless the program keeps it full.
const MAX_READS: usize = 32;

/// Runs a program. `shared` makes the pipes accessible to a program with its own user id, which may
/// open `/dev/stdin` by name.
pub fn run(
    channel: &Channel,
    request: &[u8],
    launch: Launch<'_>,
    shared: bool,
    space: Option<&mut SpaceMonitor>,
) -> io::Result<Capture> {
    let mut request_file = File::from(memfd_create("request", MemfdFlags::CLOEXEC)?);
    request_file.write_all(request)?;
    let (their_input, input) = pipe(shared)?;
    fcntl_setfl(&input, OFlags::NONBLOCK)?;
    let mut theirs = vec![request_file.into(), their_input];
    let mut outputs = Vec::new();
    for stream in Stream::ALL {
        if stream == Stream::Stderr && launch.merge_stderr {
            theirs.push(theirs[2].try_clone()?);
        } else if stream != Stream::Reply || launch.reply {
            let (ours, writer) = pipe(shared)?;
            fcntl_setfl(&ours, OFlags::NONBLOCK)?;
            outputs.push((stream, ours));
            theirs.push(writer);
        }
    }
    let run = Instruction::Run { limits: launch.limits, dialogue: launch.partner.is_some() };
    let mut relay = Relay {
        channel,
        recorder: Recorder::new(&launch),
        input: Some(input),
        unsent: Cow::Borrowed(launch.stdin),
        sent: 0,
        outputs,
        turn: 0,
        listening: false,
        stopping: false,
        launch,
    };
    relay.write_input();
    channel.send(&run, &theirs.iter().map(AsFd::as_fd).collect::<Vec<_>>())?;
    drop(theirs);
    relay.run(space)
}

fn pipe(shared: bool) -> io::Result<(OwnedFd, OwnedFd)> {
    let ends = pipe_with(PipeFlags::CLOEXEC)?;
    if shared {
        fchmod(&ends.0, Mode::from(0o666))?;
    }
    Ok(ends)
}

struct Relay<'a, 'b> {
    channel: &'a Channel,
    launch: Launch<'b>,
    recorder: Recorder,
    input: Option<OwnedFd>,
    unsent: Cow<'b, [u8]>,
    sent: usize,
    outputs: Vec<(Stream, OwnedFd)>,
    /// How often the partner has answered. An event about an earlier turn is ignored.
    turn: u64,
    listening: bool,
    stopping: bool,
}

impl Relay<'_, '_> {
    fn run(mut self, mut space: Option<&mut SpaceMonitor>) -> io::Result<Capture> {
        if self.input.is_none() && self.launch.steps.is_none() {
            sys::wait_for(&mut [PollFd::new(&self.channel.0, PollFlags::IN)], Some(SHORT_RUN))?;
        }
        loop {
            let all_sent = self.input.is_some() && self.sent == self.unsent.len();
            if all_sent && !std::mem::replace(&mut self.listening, true) {
                self.channel.send(&Instruction::Listen(self.turn), &[])?;
            }
            let event = self.next_event(space.is_some().then_some(SAMPLE_EVERY))?;
            space.iter_mut().for_each(|space| space.sample());
            self.write_input();
            self.read_output()?;
            match event {
                Some(Event::Ended(capture)) => return Ok(self.recorder.finish(*capture)),
                Some(Event::StartFailed(errno)) => return Err(io::Error::from_raw_os_error(errno)),
                Some(Event::Failed(why)) => return Err(io::Error::other(why)),
                Some(Event::Asleep) => (self.launch.on_sleep)(),
                _ => {}
            }
            if let Some(phase) = self.recorder.new_phase() {
                self.channel.send(&Instruction::Enter(phase), &[])?;
            }
            if self.recorder.overflowed {
                self.stop()?;
            } else if self.recorder.awaits_input
                || matches!(event, Some(Event::Waiting(turn)) if turn == self.turn)
            {
                self.ask_partner()?;
            }
        }
    }

    /// Waits until a pipe is ready or the supervisor sends an event.
    fn next_event(&self, timeout: Option<Duration>) -> io::Result<Option<Event>> {
        let mut watched = vec![PollFd::new(&self.channel.0, PollFlags::IN)];
        if !self.stopping {
            watched.extend(self.outputs.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)));
            let writable = self.input.iter().filter(|_| self.sent < self.unsent.len());
            watched.extend(writable.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        }
        sys::wait_for(&mut watched, timeout)?;
        let has_event = !watched[0].revents().is_empty();
        has_event.then(|| self.channel.receive().map(|(event, _)| event)).transpose()
    }

    /// Writes as much input as fits, and ends the input when no more is to come.
    fn write_input(&mut self) {
        let Some(pipe) = &self.input else { return };
        if self.sent < self.unsent.len() {
            match rustix::io::write(pipe, &self.unsent[self.sent..]) {
                Ok(length) => self.sent += length,
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(_) => self.input = None,
            }
        }
        if self.sent == self.unsent.len() && self.launch.partner.is_none() {
            self.input = None;
        }
    }

    /// Empties the pipes. The reply channel is read first, so that all output from before a
    /// signalled wait has been read too.
    fn read_output(&mut self) -> io::Result<()> {
        let mut buffer = [MaybeUninit::uninit(); 64 << 10];
        for index in (0..self.outputs.len()).rev() {
            let (stream, pipe) = &self.outputs[index];
            let mut reads = 0;
            let open = loop {
                reads += 1;
                match rustix::io::read(pipe, &mut buffer) {
                    Ok(([], _)) => break false,
                    Ok((bytes, _)) => self.recorder.add(*stream, bytes),
                    Err(Errno::AGAIN) => break true,
                    Err(Errno::INTR) => {}
                    Err(error) => return Err(error.into()),
                }
                let is_endless = *stream == Stream::Stderr || self.launch.steps.is_some();
                if self.recorder.overflowed || (is_endless && reads > MAX_READS) {
                    break true;
                }
            };
            if !open {
                self.outputs.remove(index);
            }
        }
        Ok(())
    }

    fn ask_partner(&mut self) -> io::Result<()> {
        let open = self.input.is_some() && !self.stopping;
        let Some(partner) = self.launch.partner.as_mut().filter(|_| open) else { return Ok(()) };
        (self.turn, self.listening) = (self.turn + 1, false);
        match self.recorder.ask(&mut **partner) {
            Answer::Type(text) => {
                self.unsent = Cow::Owned([&self.unsent[self.sent..], &text].concat());
                self.sent = 0;
            }
            Answer::EndOfInput => self.launch.partner = None,
            Answer::Stop => return self.stop(),
        }
        self.write_input();
        Ok(())
    }

    fn stop(&mut self) -> io::Result<()> {
        let first = !std::mem::replace(&mut self.stopping, true);
        if first { self.channel.send(&Instruction::Stop, &[]) } else { Ok(()) }
    }
}
