//! The confined process that starts a cell's programs, and the warden's handle on it.
//!
//! A warm interpreter keeps to the same protocol, on descriptor 5. It sends `ready`. For each
//! program it gets one message for each descriptor: the request, the three standard streams
//! and any reply channel. Once the program has ended it sends `STATUS MICROSECONDS KIB`.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::io::fcntl_dupfd_cloexec;

use super::broker::{Broker, Notes};
use super::confine::{Confinement};
use super::supervisor::{close_from};
use super::{at, checked, tree};
use super::wire::{Bounds, Line, self};
use crate::sandbox::{Command};
use crate::sandbox::reaping::{Reaped, self};

const REPLY: i32 = 3;
const CONTROL: i32 = 5;

pub struct Server {
    pub pid: i32,
    pub line: Line,
    pub broker: Option<Broker>,
    pub bounds: Bounds,
}

impl Server {
    pub fn start(
        cell: &Confinement,
        interpreter: Option<&Command>,
        bounds: Bounds,
    ) -> io::Result<Self> {
        let (line, theirs) = Line::pair()?;
        let (mut complaints, mouth) = io::pipe()?;
        // SAFETY: the warden has one thread.
        let pid = checked(unsafe { libc::fork() })?;
        if pid == 0 {
            let Err(error) = live(cell, interpreter, bounds, &theirs, mouth.as_fd());
            let _ = write!(io::stderr(), "{error}");
            // SAFETY: the warden's own ways of cleaning up must not run here.
            unsafe { libc::_exit(1) };
        }
        drop((theirs, mouth));
        let hear = |word: &[u8]| line.receive_with(|heard| (heard == word).then_some(()));
        let started = hear(b"confined").and_then(|((), mut listener)| {
            let broker = listener.pop().map(Broker);
            broker.iter().try_for_each(|broker| answer_until_ready(broker, cell, pid, &line))?;
            hear(b"ready").map(|_| broker)
        });
        match started {
            Ok(broker) => Ok(Self { pid, broker, line, bounds }),
            Err(error) => {
                tree::sweep(None);
                let mut words = String::new();
                let _ = complaints.read_to_string(&mut words);
                Err(words.lines().last().map_or(error, io::Error::other))
            }
        }
    }

    pub fn launch(&self, descriptors: &[OwnedFd]) -> io::Result<()> {
        descriptors.iter().try_for_each(|one| self.line.send_bytes(b".", &[one.as_fd()]))
    }

    /// How the program ended, or the number of the error that kept it from starting.
    pub fn report(&self) -> io::Result<Result<Reaped, i32>> {
        let parse = |bytes: &[u8]| {
            let words = str::from_utf8(bytes).ok()?.split(' ');
            match words.map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>()?[..] {
                [error] => Some(Err(error as i32)),
                [status, micros, kib] => {
                    Some(Ok(Reaped::new(status as i32, Duration::from_micros(micros), kib)))
                }
                _ => None,
            }
        };
        self.line.receive_with(parse).map(|(report, _)| report)
    }
}

/// An interpreter that starts up may need the broker already.
fn answer_until_ready(broker: &Broker, cell: &Confinement, pid: i32, line: &Line) -> io::Result<()> {
    loop {
        let mut watched = [&line.0, &broker.0].map(|it| PollFd::new(it, PollFlags::IN));
        wire::wait_for(&mut watched, None)?;
        if !watched[0].revents().is_empty() {
            return Ok(());
        } else if watched[1].revents().contains(PollFlags::IN) {
            broker.answer(cell, pid, &mut Notes::default());
        }
    }
}

/// The server's whole life, from just after the fork.
fn live(
    cell: &Confinement,
    interpreter: Option<&Command>,
    bounds: Bounds,
    line: &Line,
    mouth: BorrowedFd,
) -> io::Result<Infallible> {
    // An interpreter sets its streams up as it starts, so they must be pipes already.
    let silence = ManuallyDrop::new(io::pipe()?.0);
    let wanted = [silence.as_fd(), mouth, mouth, mouth, mouth, line.0.as_fd()];
    let copies = wanted.map(|descriptor| fcntl_dupfd_cloexec(descriptor, CONTROL + 1));
    for (number, copy) in (0..).zip(copies) {
        place(copy?, number)?;
    }
    close_from(CONTROL + 1);
    // SAFETY: the descriptor was put there just now, and has no other owner.
    let line = Line(unsafe { OwnedFd::from_raw_fd(CONTROL) });
    let listener = cell.apply(bounds)?;
    line.send_bytes(b"confined", listener.as_ref().map(AsFd::as_fd).as_slice())?;
    drop(listener);
    if let Some(command) = interpreter {
        return Err(at(Path::new(&command.words[0]).display())(prepare(command).exec()));
    }
    for private in REPLY..=CONTROL {
        close_on_exec(private)?;
    }
    line.send_bytes(b"ready", &[])?;
    loop {
        let report = match spawn(&line)? {
            Ok(Reaped { status, cpu, memory, .. }) => {
                format!("{status} {} {}", cpu.as_micros(), memory >> 10)
            }
            Err(error) => error.raw_os_error().unwrap_or(libc::EINVAL).to_string(),
        };
        line.send_bytes(report.as_bytes(), &[])?;
    }
}

/// Runs the next program that the warden asks for. The inner error is the program's.
fn spawn(line: &Line) -> io::Result<io::Result<Reaped>> {
    let next = || line.receive_with(|_| Some(()))?.1.pop().ok_or_else(wire::out_of_turn);
    let (mut letter, mut bytes) = (File::from(next()?), Vec::new());
    letter.rewind()?;
    letter.read_to_end(&mut bytes)?;
    let (command, reply): (Command, bool) =
        postcard::from_bytes(&bytes).map_err(io::Error::other)?;
    let mut process = prepare(&command);
    process.stdin(next()?).stdout(next()?).stderr(next()?).process_group(0);
    if reply {
        place(next()?, REPLY)?;
        process.env("MARKWELL_REPLY", format!("/dev/fd/{REPLY}"));
    }
    let child = reaping::spawn(&mut process);
    close_on_exec(REPLY)?;
    match child {
        Ok(child) => reaping::reap(child.id() as i32, 0)?.map(Ok).ok_or_else(wire::out_of_turn),
        Err(error) => Ok(Err(error)),
    }
}

fn prepare(command: &Command) -> std::process::Command {
    let mut process = std::process::Command::new(&command.words[0]);
    process.args(&command.words[1..]).env_clear().envs(command.env.iter().cloned());
    if let Some(folder) = command.folder() {
        process.current_dir(folder);
    }
    process
}

/// Moves a descriptor to a fixed number, at which programs inherit it.
fn place(from: OwnedFd, number: i32) -> io::Result<()> {
    // SAFETY: nothing that is still in use owns the low numbers.
    checked(unsafe { libc::dup2(from.as_raw_fd(), number) }).map(drop)
}

fn close_on_exec(number: i32) -> io::Result<()> {
    // SAFETY: this changes a flag and nothing else.
    checked(unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) }).map(drop)
}
