//! Markwell's side of one run: it feeds the program's input, gathers its output and
//! carries a dialogue, until the warden says that the run is over.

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

use super::wire::{self, Event, Line, Order, Report};
use crate::sandbox::launch::{Recorder, Stream};
use crate::sandbox::space::Space;
use crate::sandbox::{Answer, Capture, Launch};

/// The longest time between two samples of the free space.
const SAMPLE_EVERY: Duration = Duration::from_millis(10);
/// Reading a pipe this often empties it, unless the program keeps it full.
const MOST_READS: usize = 32;

/// Runs a program. `shared` opens the pipes to a program with a user id of its own, which may
/// ask for `/dev/stdin` by name.
pub fn run(
    line: &Line,
    request: &[u8],
    launch: Launch<'_>,
    shared: bool,
    space: Option<&mut Space>,
) -> io::Result<Capture> {
    let mut letter = File::from(memfd_create("request", MemfdFlags::CLOEXEC)?);
    letter.write_all(request)?;
    let (their_input, input) = pipe(shared)?;
    fcntl_setfl(&input, OFlags::NONBLOCK)?;
    let mut theirs = vec![letter.into(), their_input];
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
    let order = Order::Run { limits: launch.limits, dialogue: launch.partner.is_some() };
    let mut relay = Relay {
        line,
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
    relay.feed();
    line.send(&order, &theirs.iter().map(AsFd::as_fd).collect::<Vec<_>>())?;
    drop(theirs);
    relay.carry(space)
}

fn pipe(shared: bool) -> io::Result<(OwnedFd, OwnedFd)> {
    let ends = pipe_with(PipeFlags::CLOEXEC)?;
    if shared {
        fchmod(&ends.0, Mode::from(0o666))?;
    }
    Ok(ends)
}

struct Relay<'a, 'b> {
    line: &'a Line,
    launch: Launch<'b>,
    recorder: Recorder,
    input: Option<OwnedFd>,
    unsent: Cow<'b, [u8]>,
    sent: usize,
    outputs: Vec<(Stream, OwnedFd)>,
    /// How often the partner has answered. News of an earlier turn is stale.
    turn: u64,
    listening: bool,
    stopping: bool,
}

impl Relay<'_, '_> {
    fn carry(mut self, mut space: Option<&mut Space>) -> io::Result<Capture> {
        loop {
            let typed = self.input.is_some() && self.sent == self.unsent.len();
            if typed && !std::mem::replace(&mut self.listening, true) {
                self.line.send(&Order::Listen(self.turn), &[])?;
            }
            let event = self.next_event(space.is_some().then_some(SAMPLE_EVERY))?;
            space.iter_mut().for_each(|space| space.sample());
            self.feed();
            self.gather()?;
            match event {
                Some(Event::Ended(report)) => {
                    let mut capture = self.recorder.finish(report.end, report.cpu);
                    let Report { memory, refused, stray_signal, sent_signals, supervised, .. } = report;
                    capture.interference.refused = refused;
                    return Ok(Capture { memory, stray_signal, sent_signals, supervised, ..capture });
                }
                Some(Event::Refused(number)) => return Err(io::Error::from_raw_os_error(number)),
                Some(Event::Failed(why)) => return Err(io::Error::other(why)),
                Some(Event::Asleep) => (self.launch.on_sleep)(),
                _ => {}
            }
            if self.recorder.overflowed {
                self.stop()?;
            } else if self.recorder.announced || event == Some(Event::Waiting(self.turn)) {
                self.converse()?;
            }
        }
    }

    /// Waits until there is anything to do, which may be to hear the warden.
    fn next_event(&self, patience: Option<Duration>) -> io::Result<Option<Event>> {
        let mut watched = vec![PollFd::new(&self.line.0, PollFlags::IN)];
        if !self.stopping {
            watched.extend(self.outputs.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)));
            let hungry = self.input.iter().filter(|_| self.sent < self.unsent.len());
            watched.extend(hungry.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        }
        wire::wait_for(&mut watched, patience)?;
        let spoke = !watched[0].revents().is_empty();
        spoke.then(|| self.line.receive().map(|(event, _)| event)).transpose()
    }

    /// Writes as much input as fits, and ends the input when no more is to come.
    fn feed(&mut self) {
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

    /// Empties the pipes. The reply goes first, so that all the output from before an
    /// announced wait is in hand.
    fn gather(&mut self) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); 64 << 10];
        for index in (0..self.outputs.len()).rev() {
            let (stream, pipe) = &self.outputs[index];
            let mut reads = 0;
            let open = loop {
                reads += 1;
                match rustix::io::read(pipe, &mut space) {
                    Ok(([], _)) => break false,
                    Ok((bytes, _)) => self.recorder.add(*stream, bytes),
                    Err(Errno::AGAIN) => break true,
                    Err(Errno::INTR) => {}
                    Err(error) => return Err(error.into()),
                }
                if self.recorder.overflowed || (*stream == Stream::Stderr && reads > MOST_READS) {
                    break true;
                }
            };
            if !open {
                self.outputs.remove(index);
            }
        }
        Ok(())
    }

    fn converse(&mut self) -> io::Result<()> {
        let open = self.input.is_some() && !self.stopping;
        let Some(partner) = self.launch.partner.as_mut().filter(|_| open) else { return Ok(()) };
        (self.turn, self.listening) = (self.turn + 1, false);
        match self.recorder.consult(&mut **partner) {
            Answer::Type(text) => {
                self.unsent = Cow::Owned([&self.unsent[self.sent..], &text].concat());
                self.sent = 0;
            }
            Answer::EndOfInput => self.launch.partner = None,
            Answer::Stop => return self.stop(),
        }
        self.feed();
        Ok(())
    }

    fn stop(&mut self) -> io::Result<()> {
        let first = !std::mem::replace(&mut self.stopping, true);
        if first { self.line.send(&Order::Stop, &[]) } else { Ok(()) }
    }
}
