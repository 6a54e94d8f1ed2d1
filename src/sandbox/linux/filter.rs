//! The seccomp filter: the system calls that a program may not make, each with its reason.
//!
//! It is assembled here because the crates for the job either need a C library or cannot
//! pass a call on to a supervisor.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::checked;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

/// Calls from this number up (Linux 5.1) are absent unless listed, so that no new kernel opens
/// a new door. Among them are `io_uring`, `clone3` and the newer ways to mount and to signal.
const FIRST_RECENT: u32 = 424;
const HARMLESS_RECENT: [c_long; 3] = [SYS_close_range, SYS_faccessat2, SYS_epoll_pwait2];

/// Calls that act on other processes, on the machine, or on little-used parts of the kernel.
const FORBIDDEN: &[c_long] = &[
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_kcmp,
    SYS_migrate_pages,
    SYS_move_pages,
    SYS_ioprio_set,
    SYS_unshare,
    SYS_setns,
    SYS_mount,
    SYS_umount2,
    SYS_pivot_root,
    SYS_chroot,
    SYS_open_by_handle_at,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_fanotify_init,
    SYS_quotactl,
];

/// Calls that keep data beyond a case, or hold memory that no process is charged for.
const ABSENT: &[c_long] = &[
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_add_key,
    SYS_request_key,
    SYS_keyctl,
    SYS_memfd_create,
];

/// Landlock does not govern attributes, and room taken ahead is not seen as a file's size.
const UNSUPPORTED: &[c_long] = &[
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_fallocate,
];

/// Calls whose first argument names a process, with 0 for the caller.
const ONLY_ON_ITSELF: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];

pub const SIGNALLING: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

#[cfg(target_arch = "x86_64")]
mod older {
    use libc::*;
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const STAMPING: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    pub const CHMOD: &[libc::c_long] = &[];
    pub const OPEN: &[libc::c_long] = &[];
    pub const STAMPING: &[libc::c_long] = &[];
}

#[derive(Clone, Copy)]
pub struct Needs {
    /// Namespaces keep the machine's named sockets out of reach.
    pub apart: bool,
    /// Landlock alone guards the machine's files, and it has gaps.
    pub guard_files: bool,
    /// The warden answers for the calls that a filter cannot judge.
    pub broker: bool,
}

/// Which uses of a call a rule is about. Arguments are counted from 0.
#[derive(Clone, Copy)]
enum When {
    Always,
    /// The argument, under the mask, has this value.
    Is(u32, u32, c_int),
    IsNot(u32, u32, c_int),
}

/// Installs the filter for good. With a broker, it gives the descriptor to listen on.
pub fn install(needs: Needs) -> io::Result<Option<OwnedFd>> {
    let mut code = assemble(&rules(needs));
    let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    let flags = if needs.broker { SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
    // SAFETY: the program outlives the call, and with that flag the result is a new descriptor.
    unsafe {
        let result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program);
        let result = checked(result)?;
        Ok(needs.broker.then(|| OwnedFd::from_raw_fd(result as c_int)))
    }
}

/// The first rule that fits a call decides it.
fn rules(needs: Needs) -> Vec<(c_long, When, u32)> {
    use When::{Always, Is, IsNot};
    const ALL: u32 = u32::MAX;
    let fail = |error: c_int| SECCOMP_RET_ERRNO | error as u32;
    let mut rules = Vec::new();
    let mut add = |calls: &[c_long], when, action| {
        rules.extend(calls.iter().map(|&call| (call, when, action)));
    };
    add(&HARMLESS_RECENT, Always, SECCOMP_RET_ALLOW);
    add(FORBIDDEN, Always, fail(EPERM));
    add(ABSENT, Always, fail(ENOSYS));
    add(UNSUPPORTED, Always, fail(EOPNOTSUPP));
    add(ONLY_ON_ITSELF, IsNot(0, ALL, 0), fail(EPERM));
    add(&[SYS_setpriority], IsNot(0, ALL, 0), fail(EPERM));
    add(&[SYS_setpriority], IsNot(1, ALL, 0), fail(EPERM));
    // A new user namespace leads to all the others. A sibling would be taken for the next program.
    add(&[SYS_clone], IsNot(0, (CLONE_NEWUSER | CLONE_PARENT) as u32, 0), fail(EPERM));
    // The owner of a descriptor is sent signals, and it can be any process.
    const F_SETOWN_EX: c_int = 15;
    for command in [F_SETOWN, F_SETOWN_EX, F_SETLEASE] {
        add(&[SYS_fcntl], Is(1, ALL, command), fail(EPERM));
    }
    // Only the requests for terminals and pipes, whose type is `T`. Others set owners and flags.
    add(&[SYS_ioctl], IsNot(1, 0xFF00, 0x5400), fail(ENOTTY));
    add(&[SYS_socket, SYS_socketpair], IsNot(0, ALL, AF_UNIX), fail(EACCES));
    if !needs.apart {
        add(&[SYS_socket], Always, fail(EACCES));
        // One of a pair of datagram sockets can still send to any name.
        add(&[SYS_socketpair], IsNot(1, 0xF & !4, SOCK_STREAM), fail(EACCES));
    }
    if needs.broker {
        add(SIGNALLING, Always, SECCOMP_RET_USER_NOTIF);
    }
    if needs.guard_files {
        // These succeed and do nothing, since honest programs copy a file's times with it.
        add(&[SYS_fchown, SYS_fchownat, SYS_utimensat], Always, fail(0));
        add(older::STAMPING, Always, fail(0));
        let chmod = if needs.broker { SECCOMP_RET_USER_NOTIF } else { fail(0) };
        add(&[SYS_fchmod, SYS_fchmodat], Always, chmod);
        add(older::CHMOD, Always, chmod);
        // Before Linux 6.2, Landlock lets a file be emptied without being opened for writing.
        add(&[SYS_truncate], Always, fail(EPERM));
        for (calls, flags) in [(&[SYS_openat][..], 2), (older::OPEN, 1)] {
            for mode in [O_RDONLY, 3] {
                add(calls, Is(flags, 3 | O_TRUNC as u32, mode | O_TRUNC), fail(EACCES));
            }
        }
        // C's `tmpfile` always asks for a nameless file in `/tmp`.
        if needs.broker {
            add(&[SYS_openat], Is(2, O_TMPFILE as u32, O_TMPFILE), SECCOMP_RET_USER_NOTIF);
        }
    }
    rules
}

fn assemble(rules: &[(c_long, When, u32)]) -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    // The kernel's record holds the call's number, the architecture, an address and the arguments.
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    let equal = |value, yes, no| step(BPF_JMP | BPF_JEQ | BPF_K, value, yes, no);
    let give = |action| step(BPF_RET | BPF_K, action, 0, 0);
    let mut code =
        vec![load(4), equal(ARCHITECTURE, 1, 0), give(SECCOMP_RET_KILL_PROCESS), load(0)];
    for &(call, when, action) in rules {
        let (argument, mask, test) = match when {
            When::Always => {
                code.extend([equal(call as u32, 0, 1), give(action)]);
                continue;
            }
            When::Is(argument, mask, value) => (argument, mask, equal(value as u32, 0, 1)),
            When::IsNot(argument, mask, value) => (argument, mask, equal(value as u32, 1, 0)),
        };
        let masked = step(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
        let block = [load(16 + 8 * argument), masked, test, give(action), load(0)];
        code.push(equal(call as u32, 0, block.len() as u8));
        code.extend(block);
    }
    code.push(step(BPF_JMP | BPF_JGE | BPF_K, FIRST_RECENT, 0, 1));
    code.extend([give(SECCOMP_RET_ERRNO | ENOSYS as u32), give(SECCOMP_RET_ALLOW)]);
    code
}
