//! Starts and reaps Unix processes.

use std::io;
use std::process::{Child, Command};
use std::time::Duration;

use crate::model::End;

/// A process that has ended, with what it and its reaped children used.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only a supervisor reads it all"))]
pub struct Reaped {
    pub end: End,
    pub cpu: Duration,
    /// The peak memory of any one of them, in bytes.
    pub memory: u64,
    pub status: i32,
}

impl Reaped {
    /// Takes the values that `wait4` returns.
    pub fn new(status: i32, cpu: Duration, max_rss: u64) -> Self {
        let end = match libc::WIFEXITED(status) {
            true => End::Exit(libc::WEXITSTATUS(status)),
            false if libc::WTERMSIG(status) == libc::SIGXFSZ => End::OutputLimit,
            false => End::Signal(libc::WTERMSIG(status)),
        };
        let memory = if cfg!(target_os = "macos") { max_rss } else { max_rss << 10 };
        Self { end, cpu, memory, status }
    }
}

/// `wait4`. It returns `None` if there is no such child, or none has ended under `WNOHANG`.
pub fn reap(pid: i32, options: i32) -> io::Result<Option<Reaped>> {
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    loop {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are valid during the call.
        let (found, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(pid, &raw mut status, options, &raw mut usage), usage)
        };
        let error = io::Error::last_os_error();
        match (found, error.raw_os_error()) {
            (1.., _) => {
                let cpu = time(usage.ru_utime) + time(usage.ru_stime);
                return Ok(Some(Reaped::new(status, cpu, usage.ru_maxrss as u64)));
            }
            (0, _) | (_, Some(libc::ECHILD)) => return Ok(None),
            (_, Some(libc::EINTR)) => {}
            _ => return Err(error),
        }
    }
}

/// Retries while the executable is busy. A file that one thread has just written stays busy until
/// another thread's child, which inherited the descriptor, reaches its `exec`.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..500 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
    command.spawn()
}
