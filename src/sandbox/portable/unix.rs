//! A process tree as a Unix process group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Signal, WaitId, WaitIdOptions};

use super::usage::Usage;
use crate::model::End;
use crate::sandbox::{Launch, OPEN_FILES, SCRATCH_BYTES, reaping, ulimits};

/// Whether [`Tree::usage`] works while the program is running.
pub const HAS_LIVE_USAGE: bool = cfg!(target_os = "macos");

pub struct Tree(Pid);

impl Tree {
    pub fn spawn(mut command: Command, launch: &Launch<'_>) -> io::Result<(Self, ChildStdin)> {
        let limits = launch.limits;
        // The kernel's own limits apply even if Markwell is killed.
        let rlimits = [
            (Resource::Cpu, limits.cpu.as_secs() + 2),
            (Resource::Fsize, SCRATCH_BYTES.max(limits.output + 1)),
            (Resource::Nofile, OPEN_FILES),
            (Resource::Core, 0),
        ];
        let stack = ulimits::stack(launch.conditions.stack, limits.processes);
        let restrict = move || {
            rlimits.into_iter().for_each(|(resource, max)| ulimits::lower(resource, max));
            ulimits::set_stack(stack);
            // SAFETY: `SIG_DFL` installs no handler.
            unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: the closure only makes system calls and reads its own copies. It takes no lock
        // and allocates nothing, so it is safe between `fork` and `exec`.
        unsafe { command.process_group(0).pre_exec(restrict) };
        let mut child = reaping::spawn(&mut command)?;
        let stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self(Pid::from_child(&child)), stdin))
    }

    pub fn stopper(&self) -> impl Fn() + Send + 'static {
        let group = self.0;
        move || {
            let _ = process::kill_process_group(group, Signal::KILL);
            let _ = process::kill_process(group, Signal::KILL);
        }
    }

    /// The leader is not reaped yet, so that its id cannot be reused for another group.
    pub fn exits_within(&mut self, pause: Duration) -> io::Result<bool> {
        std::thread::sleep(pause);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.0), options)?.is_some())
    }

    #[cfg(not(target_os = "macos"))]
    pub fn usage(&self) -> Usage {
        Usage::default()
    }

    #[cfg(target_os = "macos")]
    pub fn usage(&self) -> Usage {
        let mut members = [0 as libc::pid_t; 1024];
        let (group, size) = (self.0.as_raw_nonzero().get(), size_of_val(&members) as i32);
        // SAFETY: `size` is the size of the buffer in bytes.
        unsafe { libc::proc_listpgrppids(group, members.as_mut_ptr().cast(), size) };
        let mut usage = Usage::default();
        for pid in members.into_iter().take_while(|&pid| pid != 0) {
            // SAFETY: all zeros is a valid `rusage_info_v2`, which is what `RUSAGE_INFO_V2` writes.
            let info = unsafe {
                let mut info: libc::rusage_info_v2 = std::mem::zeroed();
                libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut info).cast());
                info
            };
            let own = info.ri_user_time + info.ri_system_time;
            usage.cpu += mach_time(own + info.ri_child_user_time + info.ri_child_system_time);
            usage.memory += info.ri_phys_footprint;
        }
        usage
    }

    /// Kills what is left of the tree.
    pub fn finish(self) -> io::Result<(End, Usage)> {
        self.stopper()();
        let reaped = reaping::reap(self.0.as_raw_nonzero().get(), 0)?;
        let reaped = reaped.ok_or(io::ErrorKind::NotFound)?;
        Ok((reaped.end, Usage { cpu: reaped.cpu, memory: reaped.memory }))
    }
}

#[cfg(target_os = "macos")]
fn mach_time(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    let mut ratio = [1, 1];
    // SAFETY: `ratio` has the layout of `mach_timebase_info_data_t`: two `u32` values.
    unsafe { mach_timebase_info(&raw mut ratio) };
    Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]))
}
