//! Where the kernel refuses part of the sandbox, Markwell falls back to a named level and says why.

use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{SYS_landlock_create_ruleset, SYS_mount, SYS_unshare, c_long, sock_filter};

use super::{GRADE, dir_with, verdicts_of_one};
use crate::support::{CommandOutput, TestDir};

/// Runs the command as on a kernel that refuses these calls.
fn refusing(mut command: Command, calls: &[c_long]) -> CommandOutput {
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut code = vec![step(libc::BPF_LD | libc::BPF_ABS, 0, 0)];
    for &call in calls {
        code.push(step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 1));
        code.push(step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32, 0));
    }
    code.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
    let install = move || {
        let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: `program` and `code` outlive the call.
        match unsafe { libc::prctl(libc::PR_SET_SECCOMP, 2, &raw const program) } {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        }
    };
    // SAFETY: the closure only makes system calls. It takes no lock and allocates nothing.
    CommandOutput::of(unsafe { command.env_remove("MARKWELL_SANDBOX").pre_exec(install) })
}

fn dir() -> TestDir {
    dir_with("main.py", "print('ok')", "[[case]]\nstdout = \"ok\\n\"")
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn the_level_that_works_is_taken_and_recorded() {
    // Ubuntu 24.04 lets a namespace be made, and then refuses what is done in it.
    let refusals = [
        (SYS_unshare, "landlock"),
        (SYS_mount, "landlock"),
        (SYS_landlock_create_ruleset, "namespaces"),
    ];
    for (call, level) in refusals {
        let dir = dir();
        refusing(dir.command(&GRADE), &[call]).exits(0);
        let results = dir.json("out/results.json");
        assert_eq!((&results["sandbox"], verdicts_of_one(&results)), (&level.into(), vec!["pass"]));
    }
}

#[test]
fn with_no_isolation_check_runs_and_grade_asks_for_the_flag() {
    let (dir, both) = (dir(), [SYS_unshare, SYS_landlock_create_ruleset]);
    refusing(dir.command(&["check", "a", "class/s"]), &both).exits(0);
    refusing(dir.command(&GRADE), &both).exits(2).says("--no-sandbox");
    refusing(dir.command(&[&GRADE[..], &["--no-sandbox"]].concat()), &both).exits(0);
    assert_eq!(dir.json("out/results.json")["sandbox"], "none");
}

#[test]
fn doctor_shows_the_level_the_tools_and_the_fix() {
    let dir = dir();
    let mut doctor = dir.command(&["doctor"]);
    doctor.env("MARKWELL_PYTHON2", "absent");
    let output = refusing(doctor, &[SYS_unshare, SYS_landlock_create_ruleset]).exits(0);
    let output =
        output.says("Sandbox level: none").says("making a user namespace: Operation not permitted");
    output.says("CPython 3.").says("MARKWELL_PYTHON2 is \"absent\"").says("namespaces");
}

#[test]
fn a_misspelt_level_is_refused() {
    let dir = dir();
    let output = CommandOutput::of(dir.command(&GRADE).env("MARKWELL_SANDBOX", "ful"));
    assert_ne!(output.status, Some(0));
    output.says("the levels are full, namespaces, landlock, user, none");
}
