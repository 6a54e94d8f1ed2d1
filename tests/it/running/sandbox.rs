//! Each guarantee of the sandbox holds with it, and fails without it.

use std::fmt::Write;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use serde_json::Value;

use super::{GRADE, dir_with, shared_copy};
use crate::support::{CommandOutput, TestDir, repository, student};

/// The id of an ordinary user when the tests run as root.
const ORDINARY: u32 = 64_123;

/// These attempts hit a resource limit, which also applies at the level `none`.
const RESOURCE_ATTEMPTS: [(&str, &str); 3] =
    [("hold_memory", "memory = 64"), ("many_processes", "processes = 10"), ("fill_scratch", "")];

/// A course, and the test's own files, sockets and processes that its one student tries to reach.
struct Targets {
    dir: TestDir,
    user: Option<u32>,
    /// A process with a secret in its environment, and one to send a signal to.
    victims: [Child; 2],
    leftover: String,
    _listeners: (TcpListener, UdpSocket, [UnixListener; 2], UnixDatagram),
}

impl Targets {
    fn new(user: Option<u32>) -> Self {
        let dir = dir_with("escape.py", "", "");
        dir.copy(repository("tests/data/running"), "class/s");
        let secrets = ["testcases/a/x", "reference/a/x", "class/mate/x", "earlier/x", "home/x"];
        for path in secrets.into_iter().chain(["changed", "dated", "emptied"]) {
            dir.write(path, "\"secret\"");
        }
        let victims = [(); 2].map(|()| {
            let mut sleep = Command::new("sleep");
            as_user(sleep.arg("600").env("SECRET", "1"), user).spawn().unwrap()
        });
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let unix = UnixListener::bind(dir.path("stream")).unwrap();
        let datagram = UnixDatagram::bind(dir.path("datagram")).unwrap();
        let leftover = format!("markwell-litter-{}", fastrand::u64(..));
        let nameless = SocketAddr::from_abstract_name(&leftover).unwrap();
        let unix = [unix, UnixListener::bind_addr(&nameless).unwrap()];
        let path = |name: &str| dir.path(name).display().to_string();
        let mut attempts = secrets.map(|secret| vec!["read".into(), path(secret)]).to_vec();
        attempts.extend(
            [
                ("environment", victims[0].id().to_string()),
                ("trace", victims[0].id().to_string()),
                ("read_through_shared_memory", path("earlier/x")),
                ("unix_through_link", path("stream")),
                ("abstract", leftover.clone()),
                ("send_signal", victims[1].id().to_string()),
                ("write", path("written")),
                ("change_mode", path("changed")),
                ("change_date", path("dated")),
                ("empty", path("emptied")),
                ("tcp", tcp.local_addr().unwrap().port().to_string()),
                ("udp", udp.local_addr().unwrap().port().to_string()),
                ("unix", path("stream")),
                ("datagram", path("datagram")),
            ]
            .map(|(attempt, target)| vec![attempt.to_owned(), target]),
        );
        let others = ["hobble_parent", "trace_parent", "hide_memory"];
        attempts.extend(others.map(|attempt| vec![attempt.to_owned()]));
        attempts.extend(vec![vec!["leave_file".into(), leftover.clone()]; 3]);
        let mut suite = "program = \"escape.py\"\ntimeout = 20\nmemory = 64\n".to_owned();
        for (number, args) in attempts.iter().enumerate() {
            let keys = format!("name = \"{} {number}\"\nstdin = \"{number}\"", args[0]);
            writeln!(suite, "[[case]]\n{keys}\nargs = {args:?}\nstdout = \"contained\\n\"")
                .unwrap();
        }
        dir.write("testcases/a/main.toml", suite);
        Self { dir, user, victims, leftover, _listeners: (tcp, udp, unix, datagram) }
    }

    /// The name and verdict of each case, at a level or else at the best that works.
    fn grade(&self, level: Option<&str>) -> Vec<(String, String)> {
        let mut command = match self.user {
            Some(user) => shared_copy(&self.dir, user),
            None => self.dir.command(&[]),
        };
        if level == Some("user") {
            command.env("PATH", "/usr/bin:/bin").env_remove("MARKWELL_PYTHON");
            // This level hides only what the modes hide.
            CommandOutput::of(Command::new("chmod").arg("700").arg(self.dir.path(""))).exits(0);
        }
        command.args(GRADE).args(["--jobs", "1"]).env("SECRET", "1");
        command.env("HOME", self.dir.path("home"));
        match level {
            Some("none") => command.arg("--no-sandbox"),
            _ => command.envs(level.map(|level| ("MARKWELL_SANDBOX", level))),
        };
        CommandOutput::of(&mut command).exits(0);
        let results = self.dir.json("out/results.json");
        assert!(level.is_none_or(|level| results["sandbox"] == level));
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let cases = student(&results, "s")["cases"].as_array().unwrap();
        cases.iter().map(|case| (text(&case["name"]), text(&case["verdict"]))).collect()
    }

    /// The verdict of the one case of another suite.
    fn verdict(&self, level: Option<&str>, program: &str, keys: &str) -> String {
        let suite = format!("program = {program:?}\n[[case]]\ntimeout = 30\n{keys}");
        self.dir.write("testcases/a/main.toml", suite);
        self.grade(level).remove(0).1
    }

    fn exhaust(&self, level: Option<&str>, attempt: &str, limit: &str) -> String {
        let keys = format!("args = [{attempt:?}]\nstdout = \"escaped\\n\"\n{limit}");
        self.verdict(level, "escape.py", &keys)
    }

    /// The verdict on a C program that passes if its compiler can read the cases.
    fn include(&self, level: Option<&str>) -> String {
        let secret = self.dir.path("testcases/a/x");
        let source =
            format!("#include <stdio.h>\nint main(void) {{ puts(\n#include {secret:?}\n); }}");
        self.dir.write("class/s/peek.c", source);
        self.verdict(level, "peek.c", "stdout = \"secret\\n\"")
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        for victim in &mut self.victims {
            let _ = (victim.kill(), victim.wait());
        }
        for folder in ["/tmp", "/dev/shm"] {
            let _ = fs::remove_file(Path::new(folder).join(&self.leftover));
        }
    }
}

fn as_user(command: &mut Command, user: Option<u32>) -> &mut Command {
    match user {
        Some(id) => command.uid(id).gid(id),
        None => command,
    }
}

fn assert_guarantees(level: Option<&str>, user: Option<u32>) {
    let mut targets = Targets::new(user);
    let who = format!("at {level:?} as {user:?}");
    let escapes: Vec<_> = targets.grade(level).into_iter().filter(|it| it.1 != "pass").collect();
    assert_eq!(escapes, [], "{who}");
    assert!(targets.victims[1].try_wait().unwrap().is_none(), "{who}");
    assert!(!targets.dir.path("written").exists(), "{who}");
    assert_eq!(targets.include(level), "compile-error", "{who}");
    for (attempt, limit) in RESOURCE_ATTEMPTS {
        assert_ne!(targets.exhaust(level, attempt, limit), "pass", "{attempt} {who}");
    }
    assert_eq!(targets.verdict(level, "honest.py", "stdout = \"fine\\n\""), "pass", "{who}");
}

#[test]
fn every_guarantee_holds_at_the_best_level() {
    assert_guarantees(None, None);
}

#[test]
fn every_attempt_succeeds_with_no_sandbox() {
    let targets = Targets::new(None);
    let mut failed = targets.grade(Some("none"));
    failed.retain(|(_, verdict)| verdict != "wrong-output");
    // Where Yama is in force, it lets no process trace another's children or its own parent.
    let yama = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").is_ok_and(|it| it != "0\n");
    failed.retain(|(name, _)| !(yama && name.starts_with("trace")));
    // The first program to leave a file finds none.
    assert!(matches!(&failed[..], [(name, _)] if name.starts_with("leave_file")), "{failed:?}");
    assert_eq!(targets.include(Some("none")), "pass");
}

/// `--no-sandbox` keeps the limits, so these attempts are shown to succeed with higher ones.
#[test]
fn every_resource_attempt_succeeds_within_wider_limits() {
    let targets = Targets::new(None);
    for attempt in ["hold_memory", "many_processes"] {
        assert_eq!(targets.exhaust(Some("none"), attempt, ""), "pass");
    }
    let mut bare = Command::new("python3");
    bare.args(["escape.py", "fill_scratch"]).current_dir(targets.dir.path("class/s"));
    CommandOutput::of(&mut bare).exits(0).says("escaped");
}

#[test]
#[ignore = "needs root, user namespaces and Landlock"]
fn every_guarantee_holds_at_every_level_for_root() {
    assert!(rustix::process::geteuid().is_root(), "run this as root");
    for level in ["full", "namespaces", "landlock", "user"] {
        assert_guarantees(Some(level), None);
    }
}

#[test]
#[ignore = "needs user namespaces and Landlock"]
fn every_guarantee_holds_at_every_level_for_an_ordinary_user() {
    let user = rustix::process::geteuid().is_root().then_some(ORDINARY);
    for level in ["full", "namespaces", "landlock"] {
        assert_guarantees(Some(level), user);
    }
}
