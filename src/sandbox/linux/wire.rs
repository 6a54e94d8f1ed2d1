//! The messages between Markwell and a warden, and the socket that carries them.

use std::collections::BTreeSet;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{End, Limits, Refusal};
use crate::sandbox::{Command, Conditions, Plan};

const LONGEST_MESSAGE: usize = 64 << 10;
const MOST_DESCRIPTORS: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub plan: Plan,
    /// The user and group id for programs, if Markwell is root and has one to give.
    pub owner: Option<u32>,
    /// The parent of `work` and `tmp`, at a level without namespaces.
    pub scratch: PathBuf,
}

/// The limits that the kernel holds a server to, and with it every program that it starts.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub processes: u32,
    pub heap: Option<u64>,
    pub conditions: Conditions,
}

impl Bounds {
    pub fn of(command: &Command, conditions: Conditions) -> Self {
        Self { processes: command.processes, heap: command.heap, conditions }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Open(Setup),
    /// The answer to [`Event::Unshared`].
    Mapped,
    Serve {
        interpreter: Option<Command>,
        bounds: Bounds,
    },
    /// Comes with the descriptors of the request, the three standard streams and any reply.
    Run {
        limits: Limits,
        dialogue: bool,
    },
    /// All the input up to this turn of a dialogue has been written.
    Listen(u64),
    Stop,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// The warden is in a new user namespace, whose ids only its parent can map.
    Unshared,
    Ready,
    Failed(String),
    /// The program sleeps, and needs no core.
    Asleep,
    /// The program has read all the input up to this turn, and waits for more.
    Waiting(u64),
    /// The program could not be started, for the reason with this number.
    Refused(i32),
    /// No process of the program's is left.
    Ended(Report),
}

/// What the warden knows of a run. Most fields are those of a [`crate::sandbox::Capture`].
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub end: End,
    pub cpu: Duration,
    pub memory: u64,
    pub refused: BTreeSet<Refusal>,
    pub stray_signal: Option<i32>,
    pub sent_signals: bool,
    pub supervised: bool,
}

/// One end of a socket that keeps messages apart.
pub struct Line(pub OwnedFd);

impl Line {
    pub fn pair() -> io::Result<(Self, Self)> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (one, other) = net::socketpair(family, kind, SocketFlags::CLOEXEC, None)?;
        Ok((Self(one), Self(other)))
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        self.send_bytes(&encode(message)?, descriptors)
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        self.receive_with(|bytes| postcard::from_bytes(bytes).ok())
    }

    pub fn send_bytes(&self, bytes: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let parts = [IoSlice::new(bytes)];
        retry_on_intr(|| net::sendmsg(&self.0, &parts, &mut control, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// The next message as `parse` reads it, with the descriptors that came along.
    pub fn receive_with<T>(
        &self,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut bytes = [0; LONGEST_MESSAGE];
        let mut parts = [IoSliceMut::new(&mut bytes)];
        let receive = || net::recvmsg(&self.0, &mut parts, &mut control, RecvFlags::CMSG_CLOEXEC);
        let length = retry_on_intr(receive)?.bytes;
        if length == 0 {
            let why = "a process of the sandbox's own has ended";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, why));
        }
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        Ok((parse(&bytes[..length]).ok_or_else(out_of_turn)?, descriptors))
    }

    /// Tells the other end to wind up, and waits until it has.
    pub fn hang_up(&self) {
        let _ = net::shutdown(&self.0, Shutdown::Write);
        let patience = Some(Duration::from_secs(10));
        let _ = wait_for(&mut [PollFd::new(&self.0, PollFlags::HUP)], patience);
    }
}

/// Waits until one of the descriptors is ready, the time is up or a signal comes.
pub fn wait_for(descriptors: &mut [PollFd], time: Option<Duration>) -> io::Result<()> {
    let time = time.and_then(|time| Timespec::try_from(time).ok());
    match poll(descriptors, time.as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(message).map_err(io::Error::other)
}

pub fn out_of_turn() -> io::Error {
    io::Error::other("a process of the sandbox's own sent a message that makes no sense")
}
