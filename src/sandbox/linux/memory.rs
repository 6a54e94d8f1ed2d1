//! Measures the memory of a program whose processes start and end while they are read.

use super::tree::{self, Process};

/// Whether the processes hold more than `limit` bytes among them.
pub fn exceeds(processes: &[Process], limit: u64) -> bool {
    let unknown = processes.iter().any(|process| process.resident == 0 && !process.zombie);
    if !unknown && processes.iter().map(|process| process.resident).sum::<u64>() <= limit {
        return false;
    }
    let distinct: Vec<_> = processes.iter().filter(|it| !is_vfork_child(it, processes)).collect();
    let first: Vec<_> = distinct.iter().map(|process| pss_bytes(process)).collect();
    // If a process ends during a pass, its shared pages are counted again for those read later. It
    // has no memory in a second pass, so the minimum of the two passes counts no page twice.
    let min = || distinct.iter().zip(&first).map(|(process, &first)| pss_bytes(process).min(first));
    first.iter().sum::<u64>() > limit && min().sum::<u64>() > limit
}

/// Whether it runs in its parent's address space, as between `vfork` and `exec`.
fn is_vfork_child(process: &Process, all: &[Process]) -> bool {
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
fn pss_bytes(process: &Process) -> u64 {
    let pss = |thread| tree::number_after(&format!("/proc/{thread}/smaps_rollup"), "Pss:");
    // It may have ended, or may keep its maps from being read.
    let resident = || Process::read(process.pid).map_or(0, |now| now.resident);
    process.threads.iter().find_map(pss).map_or_else(resident, |kib| kib << 10)
}

/// The bytes in the System V objects of this IPC namespace, which may belong to no process.
pub fn in_ipc() -> u64 {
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
