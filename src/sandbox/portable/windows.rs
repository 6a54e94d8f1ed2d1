//! A process tree as a Windows job object, which is killed when Markwell exits.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdin, Command};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
    WaitForSingleObject,
};

use super::usage::Usage;
use crate::model::{End, Limits};
use crate::sandbox::Launch;

/// Whether [`Tree::usage`] works while the program is running.
pub const HAS_LIVE_USAGE: bool = true;

pub struct Tree {
    job: Arc<OwnedHandle>,
    child: Child,
}

impl Tree {
    /// The program starts suspended, so that it cannot start a process outside the job.
    pub fn spawn(mut command: Command, launch: &Launch<'_>) -> io::Result<(Self, ChildStdin)> {
        let job = Arc::new(new_job(&launch.limits)?);
        let flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP;
        let mut child = command.creation_flags(flags).spawn()?;
        // SAFETY: `job` and `child` keep both handles open.
        let joined =
            unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
        if let Err(error) = succeeded(joined).and_then(|()| resume(child.id())) {
            let _ = child.kill();
            return Err(error);
        }
        let stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { job, child }, stdin))
    }

    pub fn stopper(&self) -> impl Fn() + Send + 'static {
        let job = Arc::clone(&self.job);
        move || {
            // SAFETY: the closure keeps the handle open.
            unsafe { TerminateJobObject(job.as_raw_handle(), 1) };
        }
    }

    pub fn exits_within(&mut self, pause: Duration) -> io::Result<bool> {
        let milliseconds = pause.as_millis().max(1) as u32;
        // SAFETY: `self.child` keeps the handle open.
        let state = unsafe { WaitForSingleObject(self.child.as_raw_handle(), milliseconds) };
        Ok(state == WAIT_OBJECT_0)
    }

    pub fn usage(&self) -> Usage {
        let times = self.accounting();
        let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            self.query(JobObjectExtendedLimitInformation);
        let cpu = Duration::from_nanos((times.TotalUserTime + times.TotalKernelTime) as u64 * 100);
        Usage { cpu, memory: limits.PeakJobMemoryUsed as u64 }
    }

    /// Kills what is left of the tree, and waits until it has closed its files.
    pub fn finish(mut self) -> io::Result<(End, Usage)> {
        self.stopper()();
        let status = self.child.wait()?;
        for _ in (0..500).take_while(|_| self.accounting().ActiveProcesses > 0) {
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok((End::of_windows_status(status.code().unwrap_or(1)), self.usage()))
    }

    fn accounting(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        self.query(JobObjectBasicAccountingInformation)
    }

    fn query<T: Default>(&self, class: i32) -> T {
        let mut answer = T::default();
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: `size` is the size of `answer`. Both callers pass the structure that `class`
        // names, in which any bytes are valid.
        unsafe {
            QueryInformationJobObject(job, class, (&raw mut answer).cast(), size, null_mut())
        };
        answer
    }
}

fn new_job(limits: &Limits) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments may be null, and the call returns a new handle or null.
    let job = unsafe { owned(CreateJobObjectW(null(), null())) }?;
    let mut settings = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    settings.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | JOB_OBJECT_LIMIT_JOB_MEMORY;
    // A launcher, such as a virtual environment's, is a process too.
    settings.BasicLimitInformation.ActiveProcessLimit = limits.processes.saturating_add(2);
    // The margin lets a program be measured above the limit, instead of crashing just below it.
    settings.JobMemoryLimit =
        usize::try_from(limits.memory.saturating_mul(2)).unwrap_or(usize::MAX);
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&settings) as u32);
    // SAFETY: the handle is open, and `settings` has the type and size that `class` requires.
    succeeded(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const settings).cast(), size)
    })?;
    Ok(job)
}

/// The standard library keeps no handle of the first thread, so it is looked up.
fn resume(process: u32) -> io::Result<()> {
    let size = size_of::<THREADENTRY32>() as u32;
    let mut entry = THREADENTRY32 { dwSize: size, ..THREADENTRY32::default() };
    // SAFETY: `owned` gets only new handles and checks them, and `entry.dwSize` is its size.
    unsafe {
        let snapshot = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        succeeded(Thread32First(snapshot.as_raw_handle(), &raw mut entry))?;
        while entry.th32OwnerProcessID != process {
            succeeded(Thread32Next(snapshot.as_raw_handle(), &raw mut entry))?;
        }
        let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        succeeded(i32::from(ResumeThread(thread.as_raw_handle()) != u32::MAX))
    }
}

/// # Safety
///
/// `handle` must be null, invalid, or an open handle that nothing else owns.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    succeeded(i32::from(!handle.is_null() && handle != INVALID_HANDLE_VALUE))?;
    // SAFETY: the handle is neither null nor invalid, so by the contract it is open and unowned.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
