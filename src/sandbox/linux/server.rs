//! The confined process that starts a sandbox's programs, and the supervisor's handle on it.
//!
//! A warm interpreter follows the same protocol, on descriptor 5. It sends `ready`. For each
//! program it receives one message with the descriptors of the three standard streams, any reply
//! channel and the request. If it sent `ready singly`, each comes in a message of its own. When the
//! program has ended it sends `STATUS MICROSECONDS KIB`.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::time::Duration;

use rustix::io::{fcntl_dupfd_cloexec, ioctl_fionread};

use super::broker::Broker;
use super::confine::Confinement;
use super::sys::{at, checked, close_from};
use super::tree;
use super::wire::{self, Bounds, Channel};
use crate::sandbox::reaping::{self, Reaped};
use crate::sandbox::{Command, ServerCost};

const REPLY: i32 = 3;
const CONTROL: i32 = 5;

pub struct Server<'a> {
    pub pid: i32,
    pub channel: Channel,
    pub broker: Option<Broker<'a>>,
    pub bounds: Bounds,
    descriptors_per_message: usize,
}

impl<'a> Server<'a> {
    pub fn start(
        sandbox: &'a Confinement,
        interpreter: Option<&Command>,
        bounds: Bounds,
    ) -> io::Result<(Self, ServerCost)> {
        let (channel, theirs) = Channel::pair()?;
        let (mut error_reader, errors) = io::pipe()?;
        // SAFETY: the supervisor has one thread, so the child inherits no held lock.
        let pid = checked(unsafe { libc::fork() })?;
        if pid == 0 {
            let Err(error) = run_server(sandbox, interpreter, bounds, &theirs, errors.as_fd());
            let _ = write!(io::stderr(), "{error}");
            // SAFETY: it has no preconditions. The supervisor's destructors must not run here.
            unsafe { libc::_exit(1) };
        }
        drop((theirs, errors));
        let confined = channel.receive_with(|message| (message == b"confined").then_some(()));
        let started = confined.and_then(|((), mut listener)| {
            let broker = listener.pop().map(|listener| Broker { listener, sandbox, server: pid });
            // An interpreter may need the broker while it is starting.
            broker.iter().try_for_each(|broker| broker.answer_until(&channel))?;
            let (per_message, _) = channel.receive_with(|message| match message {
                b"ready" => Some(usize::MAX),
                b"ready singly" => Some(1),
                _ => None,
            })?;
            Ok((broker, per_message))
        });
        match started {
            Ok((broker, descriptors_per_message)) => {
                let used = tree::Process::read(pid).map(|it| (it.cpu, it.resident));
                let (cpu, memory) = used.unwrap_or_default();
                let printed = ioctl_fionread(&error_reader) != Ok(0);
                let server = Self { pid, broker, channel, bounds, descriptors_per_message };
                Ok((server, ServerCost { cpu, memory, printed }))
            }
            Err(error) => {
                tree::kill_and_reap(None);
                let mut text = String::new();
                let _ = error_reader.read_to_string(&mut text);
                Err(text.lines().last().map_or(error, io::Error::other))
            }
        }
    }

    /// The request is the first of the `descriptors`.
    pub fn launch(&self, descriptors: &[OwnedFd]) -> io::Result<()> {
        let mut descriptors = Vec::from_iter(descriptors.iter().map(AsFd::as_fd));
        descriptors.rotate_left(1);
        let mut messages = descriptors.chunks(self.descriptors_per_message);
        messages.try_for_each(|descriptors| self.channel.send_bytes(b".", descriptors))
    }

    /// How the program ended, or the number of the error that stopped it from starting.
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
        self.channel.receive_with(parse).map(|(report, _)| report)
    }
}

/// The server's main function, called just after the fork.
fn run_server(
    sandbox: &Confinement,
    interpreter: Option<&Command>,
    bounds: Bounds,
    channel: &Channel,
    errors: BorrowedFd,
) -> io::Result<Infallible> {
    // An interpreter sets its streams up as it starts, so they must be pipes already.
    let empty_input = ManuallyDrop::new(io::pipe()?.0);
    let streams = [empty_input.as_fd(), errors, errors, errors, errors, channel.0.as_fd()];
    let copies = streams.map(|descriptor| fcntl_dupfd_cloexec(descriptor, CONTROL + 1));
    for (number, copy) in (0..).zip(copies) {
        place(copy?, number)?;
    }
    // SAFETY: the copies were dropped by `place`. The other owners are not used again, and are
    // never dropped, because this process ends in `exec` or `_exit`.
    unsafe { close_from(CONTROL + 1) };
    // SAFETY: the descriptor was put there just now, and has no other owner.
    let channel = Channel(unsafe { OwnedFd::from_raw_fd(CONTROL) });
    let listener = sandbox.apply(bounds)?;
    channel.send_bytes(b"confined", listener.as_ref().map(AsFd::as_fd).as_slice())?;
    drop(listener);
    if let Some(command) = interpreter {
        return Err(at(command.words[0].display())(prepare(command).exec()));
    }
    for private in REPLY..=CONTROL {
        close_on_exec(private)?;
    }
    channel.send_bytes(b"ready", &[])?;
    loop {
        let report = match spawn(&channel)? {
            Ok(Reaped { status, cpu, memory, .. }) => {
                format!("{status} {} {}", cpu.as_micros(), memory >> 10)
            }
            Err(error) => error.raw_os_error().unwrap_or(libc::EINVAL).to_string(),
        };
        channel.send_bytes(report.as_bytes(), &[])?;
    }
}

/// Runs the next program that the supervisor asks for. The inner error says why it did not start.
fn spawn(channel: &Channel) -> io::Result<io::Result<Reaped>> {
    let mut descriptors = channel.receive_with(|_| Some(()))?.1.into_iter();
    let mut request_file = File::from(descriptors.next_back().ok_or_else(wire::bad_message)?);
    let (mut next, mut bytes) = (|| descriptors.next().ok_or_else(wire::bad_message), Vec::new());
    request_file.rewind()?;
    request_file.read_to_end(&mut bytes)?;
    let (command, reply) = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
    let mut process = prepare(&command);
    process.stdin(next()?).stdout(next()?).stderr(next()?).process_group(0);
    if reply {
        place(next()?, REPLY)?;
        process.env("MARKWELL_REPLY", reply_path());
    }
    let child = reaping::spawn(&mut process);
    close_on_exec(REPLY)?;
    match child {
        Ok(child) => reaping::reap(child.id() as i32, 0)?.map(Ok).ok_or_else(wire::bad_message),
        Err(error) => Ok(Err(error)),
    }
}

pub fn reply_path() -> String {
    format!("/dev/fd/{REPLY}")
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
    // SAFETY: `from` is open. The descriptor that it replaces has no owner that is used again.
    checked(unsafe { libc::dup2(from.as_raw_fd(), number) }).map(drop)
}

fn close_on_exec(number: i32) -> io::Result<()> {
    // SAFETY: the call takes only integers, and changes only a flag.
    checked(unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) }).map(drop)
}
