//! The messages between Markwell and a supervisor, and the socket that carries them.

use std::cell::RefCell;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::io::retry_on_intr;
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, Shutdown, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::sys::wait_for;
use crate::model::Limits;
use crate::sandbox::steps::Phase;
use crate::sandbox::{Capture, Command, Conditions, Plan, ServerCost};

const MAX_MESSAGE_BYTES: usize = 64 << 10;
const MAX_DESCRIPTORS: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub plan: Plan,
    /// The user and group id for programs, if Markwell is root and can assign one.
    pub owner: Option<u32>,
    /// The parent of `work` and `tmp`, at a level without namespaces.
    pub scratch: PathBuf,
}

/// The limits that the kernel enforces on a server, and so on every program that it starts.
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
pub enum Instruction {
    Open(Setup),
    /// The answer to [`Event::Unshared`].
    Mapped,
    Serve {
        interpreter: Option<Command>,
        bounds: Bounds,
    },
    /// Sent with the descriptors of the request, the three standard streams and any reply.
    Run {
        limits: Limits,
        dialogue: bool,
    },
    /// All the input up to this turn of a dialogue has been written.
    Listen(u64),
    /// The program has begun or ended a step.
    Enter(Phase),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The supervisor is in a new user namespace, whose ids only its parent can map.
    Unshared,
    Ready,
    Serving(ServerCost),
    Failed(String),
    /// The program sleeps, and needs no core.
    Asleep,
    /// The program has read all the input up to this turn, and waits for more.
    Waiting(u64),
    /// The program could not be started, with this `errno`.
    StartFailed(i32),
    /// All of the program's processes have ended. Markwell adds the output to the capture.
    Ended(Box<Capture>),
}

/// One end of a socket that keeps message boundaries.
pub struct Channel(pub OwnedFd);

impl Channel {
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
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !descriptors.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(descriptors));
        }
        let parts = [IoSlice::new(bytes)];
        retry_on_intr(|| net::sendmsg(&self.0, &parts, &mut control, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// The next message as `parse` reads it, with its descriptors.
    pub fn receive_with<T>(
        &self,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> io::Result<(T, Vec<OwnedFd>)> {
        thread_local! {
            /// Clearing a new one for each message would take longer than receiving it.
            static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; MAX_MESSAGE_BYTES]);
        }
        BUFFER.with_borrow_mut(|buffer| {
            let (length, descriptors) = self.receive_into(buffer)?;
            Ok((parse(&buffer[..length]).ok_or_else(bad_message)?, descriptors))
        })
    }

    fn receive_into(&self, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(buffer)];
        let receive = || net::recvmsg(&self.0, &mut parts, &mut control, RecvFlags::CMSG_CLOEXEC);
        let length = retry_on_intr(receive)?.bytes;
        if length == 0 {
            let why = "a sandbox helper process has ended";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, why));
        }
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        Ok((length, descriptors))
    }

    /// Tells the other end to shut down, and waits until it has.
    pub fn disconnect(&self) {
        let _ = net::shutdown(&self.0, Shutdown::Write);
        let timeout = Some(Duration::from_secs(10));
        let _ = wait_for(&mut [PollFd::new(&self.0, PollFlags::HUP)], timeout);
    }
}

pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(message).map_err(io::Error::other)
}

pub fn bad_message() -> io::Error {
    io::Error::other("a sandbox helper process sent an unexpected message")
}
