//! A failure names what the sandbox refused, and a suite can allow a network or IPC of its own.

use std::net::TcpListener;

use super::{GRADE, dir_with, verdict, verdicts_of_one};
use crate::support::{CommandOutput, student};

const OK: &str = "[[case]]\nstdout = \"ok\\n\"\n";

#[test]
fn a_failure_says_what_was_refused() {
    let threads = "for _ in range(30): threading.Thread(target=time.sleep, args=(50,), daemon=True).start()\ntime.sleep(1)";
    for (action, words) in [
        ("socket.socket()", "refused a network socket"),
        ("ctypes.CDLL(None).msgctl(-1, 2, 0)", "refused System V IPC"),
        ("os.memfd_create('x')", "refused the system call memfd_create"),
        ("os.kill(os.getppid(), 0)", "a process that the program did not start"),
        ("open('/usr/markwell-test', 'w')", "outside the program's folder"),
        ("import pty; pty.openpty()", "a pseudo-terminal"),
        (threads, "more than 10 processes and threads"),
        ("held = [open('main.py') for _ in range(2000)]", "more than 1024 open files"),
    ] {
        let source = format!("import ctypes, os, socket, threading, time\n{action}");
        let dir = dir_with("main.py", &source, &format!("processes = 10\n{OK}"));
        let output = dir.run(&["check", "a", "class/s"]);
        let text = output.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(text.contains(words), "no {words:?} in {text}");
    }
}

#[test]
fn a_refusal_costs_nothing_by_itself() {
    let source = "import socket\ntry: socket.socket()\nexcept OSError: print('ok')";
    assert_eq!(verdict("", source), "pass");
}

#[test]
fn ipc_that_the_suite_does_not_allow_goes_to_manual_review() {
    let dir = dir_with("main.py", "import ctypes\nctypes.CDLL(None).msgctl(-1, 2, 0)", OK);
    assert_eq!(student(&dir.grade(), "s")["status"], "needs-review");
}

#[test]
fn the_suites_environment_reaches_a_run() {
    let source = "import os\nprint(os.environ['WORD'])";
    let dir = dir_with("main.py", source, &format!("env = {{ WORD = \"ok\" }}\n{OK}"));
    assert_eq!(verdicts_of_one(&dir.grade()), ["pass"]);
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn what_is_allowed_is_new_for_each_case_and_is_never_the_machines() {
    let machine = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = machine.local_addr().unwrap().port();
    // The port is free though the test holds it, and though the last case closed it first.
    let source = format!(
        "import ctypes, socket
assert socket.socket().connect_ex(('127.0.0.1', {port}))
server = socket.socket()
server.bind(('127.0.0.1', {port}))
server.listen()
client = socket.create_connection(('localhost', {port}))
server.accept()[0].close()
assert ctypes.CDLL(None).shmget({port}, 4096, 0o3600) >= 0
print('ok')"
    );
    let cases: String = (0..3).map(|n| format!("{OK}stdin = \"{n}\"\n")).collect();
    let dir = dir_with("main.py", &source, &format!("allow = [\"loopback\", \"ipc\"]\n{cases}"));
    let grade = |level| {
        CommandOutput::of(dir.command(&GRADE).arg("--jobs=1").env("MARKWELL_SANDBOX", level))
    };
    for level in ["full", "namespaces"] {
        grade(level).exits(0);
        assert_eq!(verdicts_of_one(&dir.json("out/results.json")), ["pass"; 3]);
    }
    grade("landlock").exits(3).says("`allow` needs the sandbox level `full`");
}

#[test]
#[ignore = "needs user namespaces"]
fn shared_memory_that_no_process_holds_hits_the_memory_limit() {
    let source = "import ctypes, time
c = ctypes.CDLL(None)
c.shmat.restype = ctypes.c_void_p
for _ in range(12):
    block = ctypes.c_void_p(c.shmat(c.shmget(0, 10 << 20, 0o600), None, 0))
    ctypes.memset(block, 1, 10 << 20)
    c.shmdt(block)
time.sleep(2)
print('ok')";
    let dir = dir_with("main.py", source, &format!("allow = [\"ipc\"]\nmemory = 64\n{OK}"));
    assert_eq!(verdicts_of_one(&dir.grade()), ["memory-limit"]);
}
