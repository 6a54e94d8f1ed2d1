//! The seccomp filter: the system calls that a program may not make, each with its reason.
//!
//! It is assembled here because the crates for the job either need a C library or cannot
//! pass a call on to a supervisor.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::sys::{checked, legacy};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

/// Calls from this number up (Linux 5.1) fail with `ENOSYS` unless listed, so that a new kernel
/// cannot add a way to escape. They include `io_uring`, `clone3` and the newer ways to mount and signal.
const FIRST_RECENT: u32 = 424;
const ALLOWED_RECENT: [c_long; 3] = [SYS_close_range, SYS_faccessat2, SYS_epoll_pwait2];

/// Pairs each call with its name.
macro_rules! named {
    ($($call:ident),* $(,)?) => { &[$(($call, stringify!($call))),*] };
}

/// Calls that act on other processes, on the machine, or on little-used parts of the kernel.
pub const FORBIDDEN: &[(c_long, &str)] = named![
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

/// The requests of `ptrace` with which LeakSanitizer stops a program's threads and reads their
/// registers: `ATTACH`, `DETACH`, `GETREGS` and `GETREGSET`. None changes another process.
const INSPECTING: [c_int; 4] = [16, 17, 12, 0x4204];

/// Calls that keep data after a case has ended, or hold memory that no process is charged for.
pub const UNAVAILABLE: &[(c_long, &str)] =
    named![SYS_add_key, SYS_request_key, SYS_keyctl, SYS_memfd_create];

/// IPC objects also outlive a case, unless the sandbox is recreated for each run.
pub const IPC: &[c_long] = &[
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
];

/// Landlock does not control extended attributes, and a file's size omits preallocated space.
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
pub const ON_A_PROCESS: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];

pub const SIGNALLING: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

const OLD_CHMOD: &[c_long] = legacy![SYS_chmod];
const OLD_OPEN: &[c_long] = legacy![SYS_open];
const OLD_NAMING: &[c_long] = legacy![SYS_link, SYS_unlink, SYS_mkdir, SYS_mknod];
const OLD_FORK: &[c_long] = legacy![SYS_fork, SYS_vfork];
const OLD_CHOWN: &[c_long] = legacy![SYS_chown, SYS_lchown];
const OLD_UTIME: &[c_long] = legacy![SYS_utime, SYS_utimes, SYS_futimesat];

pub fn is_forking(call: c_long) -> bool {
    call == SYS_clone || OLD_FORK.contains(&call)
}

#[derive(Clone, Copy)]
pub struct FilterOptions {
    /// Namespaces hide the machine's named sockets.
    pub has_namespaces: bool,
    /// Landlock alone guards the machine's files, and it has gaps.
    pub guard_files: bool,
    /// The supervisor decides the calls that a filter cannot judge.
    pub broker: bool,
    /// This version of Landlock lets a file be truncated without write access.
    pub guard_truncation: bool,
    /// The broker sees every signal, and not just those to the sandbox's own processes.
    pub all_signals: bool,
    pub redirect_paths: bool,
    pub count_processes: bool,
    pub loopback: bool,
    pub ipc: bool,
}

/// A rule's condition on the arguments of a call. They are counted from 0.
#[derive(Clone, Copy)]
enum When {
    Always,
    /// The argument, under the mask, has this value.
    Is(u32, u32, c_int),
    IsNot(u32, u32, c_int),
}

/// Installs the filter permanently. With a broker, it returns the descriptor to listen on.
pub fn install(options: FilterOptions) -> io::Result<Option<OwnedFd>> {
    let mut code = assemble(&rules(options));
    let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    let flags = if options.broker { SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
    // SAFETY: `program` and `code` outlive the call. With `NEW_LISTENER`, a successful result is a
    // new descriptor that nothing else owns.
    unsafe {
        let result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program);
        let result = checked(result)?;
        Ok(options.broker.then(|| OwnedFd::from_raw_fd(result as c_int)))
    }
}

use When::{Always, Is, IsNot};
const ALL: u32 = u32::MAX;

const fn fail(error: c_int) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// The first rule that matches a call decides it.
struct Rules {
    options: FilterOptions,
    list: Vec<(c_long, When, u32)>,
}

fn rules(options: FilterOptions) -> Vec<(c_long, When, u32)> {
    let mut rules = Rules { options, list: Vec::new() };
    rules.add(&ALLOWED_RECENT, Always, SECCOMP_RET_ALLOW);
    rules.on_processes();
    FORBIDDEN.iter().for_each(|&(call, _)| rules.notify(&[call], Always, fail(EPERM)));
    UNAVAILABLE.iter().for_each(|&(call, _)| rules.notify(&[call], Always, fail(ENOSYS)));
    if !options.ipc {
        rules.notify(IPC, Always, fail(ENOSYS));
    }
    rules.add(UNSUPPORTED, Always, fail(EOPNOTSUPP));
    rules.on_descriptors();
    rules.on_sockets();
    if options.guard_files {
        rules.on_files();
    }
    if options.redirect_paths {
        let modern = [SYS_openat, SYS_linkat, SYS_unlinkat, SYS_mkdirat, SYS_mknodat];
        rules.notify(&[&modern, OLD_OPEN, OLD_NAMING].concat(), Always, SECCOMP_RET_ALLOW);
    }
    rules.list
}

impl Rules {
    fn add(&mut self, calls: &[c_long], when: When, action: u32) {
        self.list.extend(calls.iter().map(|&call| (call, when, action)));
    }

    /// Leaves these calls to the broker, if there is one.
    fn notify(&mut self, calls: &[c_long], when: When, otherwise: u32) {
        self.add(calls, when, if self.options.broker { SECCOMP_RET_USER_NOTIF } else { otherwise });
    }

    /// Namespaces, Landlock or the user id protect other programs. They do not protect the server,
    /// which installs this filter, or its parent.
    fn on_processes(&mut self) {
        let server = std::process::id() as c_int;
        let supervisor = std::os::unix::process::parent_id() as c_int;
        for target in [server, supervisor] {
            self.notify(&[SYS_ptrace], Is(1, ALL, target), fail(EPERM));
        }
        for request in INSPECTING {
            self.add(&[SYS_ptrace], Is(0, ALL, request), SECCOMP_RET_ALLOW);
        }
        for target in [server, -server, supervisor, -1] {
            self.notify(SIGNALLING, Is(0, ALL, target), fail(EPERM));
        }
        self.add(&[SYS_setpgid], Is(1, ALL, server), fail(EPERM));
        if self.options.all_signals {
            self.notify(SIGNALLING, Always, SECCOMP_RET_ALLOW);
        }
        self.notify(ON_A_PROCESS, IsNot(0, ALL, 0), fail(EPERM));
        self.add(&[SYS_setpriority], IsNot(0, ALL, 0), fail(EPERM));
        self.notify(&[SYS_setpriority], IsNot(1, ALL, 0), fail(EPERM));
        // A user namespace would allow all the other kinds. A sibling process would be mistaken for
        // the next program.
        self.add(&[SYS_clone], IsNot(0, (CLONE_NEWUSER | CLONE_PARENT) as u32, 0), fail(EPERM));
        if self.options.count_processes {
            self.notify(&[&[SYS_clone], OLD_FORK].concat(), Always, SECCOMP_RET_ALLOW);
        }
    }

    fn on_descriptors(&mut self) {
        // The owner of a descriptor is sent signals, and it can be any process.
        const F_SETOWN_EX: c_int = 15;
        self.notify(&[SYS_fcntl], Is(1, ALL, F_SETOWN), fail(EPERM));
        for command in [F_SETOWN_EX, F_SETLEASE] {
            self.add(&[SYS_fcntl], Is(1, ALL, command), fail(EPERM));
        }
        if self.options.loopback {
            // These ranges of requests describe interfaces. Changing one needs a capability.
            for row in [0x8910, 0x8920, 0x8930] {
                self.add(&[SYS_ioctl], Is(1, !0xF, row), SECCOMP_RET_ALLOW);
            }
        }
        // Allow only requests for terminals and pipes (type `T`). Others set owners and flags.
        self.add(&[SYS_ioctl], IsNot(1, 0xFF00, 0x5400), fail(ENOTTY));
    }

    fn on_sockets(&mut self) {
        for family in [AF_INET, AF_INET6] {
            if self.options.loopback {
                self.add(&[SYS_socket], Is(0, ALL, family), SECCOMP_RET_ALLOW);
            } else {
                self.notify(&[SYS_socket], Is(0, ALL, family), fail(EACCES));
            }
        }
        self.add(&[SYS_socket, SYS_socketpair], IsNot(0, ALL, AF_UNIX), fail(EACCES));
        if !self.options.has_namespaces {
            // A datagram socket can send to any name, even if it is one of a pair.
            let datagram = IsNot(1, 0xF & !4, SOCK_STREAM);
            self.notify(&[SYS_socket, SYS_socketpair], datagram, fail(EACCES));
            self.notify(&[SYS_bind, SYS_listen, SYS_connect], Always, fail(EACCES));
        }
    }

    fn on_files(&mut self) {
        // These succeed and do nothing, because ordinary programs copy a file with its owner.
        self.add(&[SYS_fchown, SYS_fchownat], Always, fail(0));
        self.add(&[OLD_CHOWN, OLD_UTIME].concat(), Always, fail(0));
        self.notify(&[SYS_fchmod, SYS_fchmodat, SYS_utimensat], Always, fail(0));
        self.notify(OLD_CHMOD, Always, fail(0));
        if self.options.guard_truncation {
            self.add(&[SYS_truncate], Always, fail(EPERM));
        }
        for (calls, flags) in [(&[SYS_openat][..], 2), (OLD_OPEN, 1)] {
            for mode in [O_RDONLY, 3] {
                self.add(calls, Is(flags, 3 | O_TRUNC as u32, mode | O_TRUNC), fail(EACCES));
            }
            self.notify(calls, Is(flags, O_TMPFILE as u32, O_TMPFILE), SECCOMP_RET_ALLOW);
        }
    }
}

fn assemble(rules: &[(c_long, When, u32)]) -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    // The kernel's record holds the call's number, the architecture, an address and the arguments.
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    let equal = |value, yes, no| step(BPF_JMP | BPF_JEQ | BPF_K, value, yes, no);
    let ret = |action| step(BPF_RET | BPF_K, action, 0, 0);
    let mut code = vec![load(4), equal(ARCHITECTURE, 1, 0), ret(SECCOMP_RET_KILL_PROCESS), load(0)];
    for &(call, when, action) in rules {
        let (argument, mask, test) = match when {
            When::Always => {
                code.extend([equal(call as u32, 0, 1), ret(action)]);
                continue;
            }
            When::Is(argument, mask, value) => (argument, mask, equal(value as u32, 0, 1)),
            When::IsNot(argument, mask, value) => (argument, mask, equal(value as u32, 1, 0)),
        };
        let masked = step(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
        let block = [load(16 + 8 * argument), masked, test, ret(action), load(0)];
        code.push(equal(call as u32, 0, block.len() as u8));
        code.extend(block);
    }
    code.push(step(BPF_JMP | BPF_JGE | BPF_K, FIRST_RECENT, 0, 1));
    code.extend([ret(SECCOMP_RET_ERRNO | ENOSYS as u32), ret(SECCOMP_RET_ALLOW)]);
    code
}
