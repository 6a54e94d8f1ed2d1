//! Measures the memory of a program whose processes start and end while they are read.

use super::tree::{self, Process};

/// Whether the processes hold more than `limit` bytes among them.
pub fn exceeds(processes: &[Process], limit: u64) -> bool {
    let unclear = processes.iter().any(|process| process.resident == 0 && !process.dead);
    if !unclear && processes.iter().map(|process| process.resident).sum::<u64>() <= limit {
        return false;
    }
    let distinct: Vec<_> = processes.iter().filter(|it| !borrows_memory(it, processes)).collect();
    let first: Vec<_> = distinct.iter().map(|process| share(process)).collect();
    // If a process ends during a pass, its shared pages are counted again for those that are read
    // later. It has no memory in a second pass, so the smaller of the two values counts no page
    // twice.
    let lesser = || distinct.iter().zip(&first).map(|(process, &first)| share(process).min(first));
    first.iter().sum::<u64>() > limit && lesser().sum::<u64>() > limit
}

/// Whether it runs in its parent's address space, as between `vfork` and `exec`.
fn borrows_memory(process: &Process, all: &[Process]) -> bool {
    const KCMP_VM: i32 = 1;
    let Some(parent) = all.iter().find(|other| other.pid == process.parent) else { return false };
    // SAFETY: `KCMP_VM` takes only integers, and changes nothing.
    match unsafe { libc::syscall(libc::SYS_kcmp, parent.pid, process.pid, KCMP_VM, 0, 0) } {
        0 => parent.resident > 0,
        1.. => false,
        // Containers often refuse the call. A parent waits uninterruptibly for such a child.
        _ => parent.blocked && parent.mapped == process.mapped,
    }
}

/// Its proportional set size (PSS). A process whose main thread has ended shows its memory only
/// through the other threads.
fn share(process: &Process) -> u64 {
    let proportional = |thread: &i32| {
        let text = tree::read(&format!("/proc/{thread}/smaps_rollup"))?;
        let kib = text.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        kib.split_whitespace().next()?.parse::<u64>().ok()
    };
    // It may have ended, or may keep its maps from being read.
    let resident = || Process::read(process.pid).map_or(0, |now| now.resident);
    process.threads.iter().find_map(proportional).map_or_else(resident, |kib| kib << 10)
}

/// The bytes in the System V objects of this IPC namespace, which may belong to no process.
pub fn in_ipc_objects() -> u64 {
    // The kernel's own record of a message or a semaphore takes about 64 bytes.
    let columns =
        [("shm", "rss", 1), ("msg", "cbytes", 1), ("msg", "qnum", 64), ("sem", "nsems", 64)];
    let total = |(table, column, size): (&str, &str, u64)| {
        let text = tree::read(&format!("/proc/sysvipc/{table}"))?;
        let mut rows = text.lines().map(str::split_whitespace);
        let index = rows.next()?.position(|name| name == column)?;
        Some(size * rows.filter_map(|mut row| row.nth(index)?.parse::<u64>().ok()).sum::<u64>())
    };
    columns.into_iter().filter_map(total).sum()
}
