//! Small wrappers for system calls and their errors.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

/// A slice of older system calls, which ARM64 does not have. It is empty there.
macro_rules! legacy {
    ($($call:ident),*) => { &[$(#[cfg(target_arch = "x86_64")] libc::$call),*] };
}
pub(super) use legacy;

/// Adds to an error the name of the step that failed.
pub fn at<E: Into<io::Error>>(step: impl std::fmt::Display) -> impl FnOnce(E) -> io::Error {
    move |error| io::Error::other(format!("{step}: {}", error.into()))
}

/// The result of a C function that returns -1 and sets `errno` when it fails.
pub fn checked<T: Default + PartialOrd>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Waits until one of the descriptors is ready, the time is up or a signal arrives.
pub fn wait_for(descriptors: &mut [PollFd], time: Option<Duration>) -> io::Result<()> {
    let time = time.and_then(|time| Timespec::try_from(time).ok());
    match poll(descriptors, time.as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// What `poll` reports now for reading a descriptor.
pub fn input_events(descriptor: &OwnedFd) -> PollFlags {
    let mut state = [PollFd::new(descriptor, PollFlags::IN)];
    let _ = wait_for(&mut state, Some(Duration::ZERO));
    state[0].revents()
}

/// Closes every descriptor from `first` up.
///
/// # Safety
///
/// No value that owns or borrows one of these descriptors may be used or dropped afterwards.
pub unsafe fn close_from(first: i32) {
    // SAFETY: the calls take only integers, and the caller has given up the descriptors.
    unsafe {
        // Older kernels have no `close_range`.
        if libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) != 0 {
            (first..1024).for_each(|descriptor| _ = libc::close(descriptor));
        }
    }
}
