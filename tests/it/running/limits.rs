//! Limits decide verdicts, machine load does not, and no process outlives its case.

use super::{dir_with, verdict, verdicts_of_one};

#[test]
fn computing_and_sleeping_both_hit_the_time_limit() {
    let spin = "import time\nwhile time.process_time() < 30: pass";
    assert_eq!(verdict("timeout = 0.3\nwall_timeout = 60", spin), "time-limit");
    assert_eq!(verdict("wall_timeout = 0.3", "import time; time.sleep(30)"), "time-limit");
}

#[cfg(unix)]
#[test]
fn the_time_of_children_counts() {
    let source = "import os, time
for _ in range(6):
    if not os.fork():
        while time.process_time() < 0.2: pass
        os._exit(0)
    os.wait()
print('ok')";
    assert_eq!(verdict("timeout = 0.7\nwall_timeout = 60", source), "time-limit");
}

#[test]
fn endless_output_is_stopped_where_it_is_compared() {
    let flood = |stream| format!("import sys\nfor _ in range(9000): sys.{stream}.write('x' * 999)");
    assert_eq!(verdict("", &flood("stdout")), "output-limit");
    assert_eq!(verdict("merge_stderr = true", &flood("stderr")), "output-limit");
    assert_eq!(verdict("", &format!("{}\nprint('ok')", flood("stderr"))), "pass");
}

#[test]
fn long_error_output_keeps_its_end() {
    let source = "import sys\nsys.stderr.write('debug\\n' * 400000)\n1 / 0";
    let dir = dir_with("main.py", source, "[[case]]\nstdout = \"\"");
    dir.run(&["check", "a", "class/s"]).exits(1).says("crashed with ZeroDivisionError");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_was_still_buffered_is_shown() {
    let c = |end| format!("#include <stdio.h>\nint main(void) {{ printf(\"n%d\", 6 * 7); {end} }}");
    for (program, source) in [
        ("main.c", c("*(volatile int *)0 = 1;")),
        ("main.c", c("for (volatile long i = 0; i < 30000000000; i++);")),
        ("main.py", "import time\nprint(f'n{6 * 7}')\ntime.sleep(30)".to_owned()),
    ] {
        let dir = dir_with(program, &source, "[[case]]\nstdout = \"\"\ntimeout = 0.2");
        dir.run(&["check", "a", "class/s"]).exits(1).says("n42");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_stack_may_use_the_memory_limit_and_no_more() {
    let source = "#include <stdlib.h>
static int f(int n) { volatile char pad[1000]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 0; }
int main(int count, char **words) { return f(atoi(words[1])); }";
    let case = |depth| format!("[[case]]\nargs = [\"{depth}\"]\nstdout = \"\"\n");
    let keys = format!("memory = 64\n{}{}", case(45_000), case(90_000));
    assert_eq!(verdicts_of_one(&dir_with("main.c", source, &keys).grade()), ["pass", "error"]);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_children_share_is_counted_once() {
    let source = "#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    volatile char *held = memset(malloc(40 << 20), 1, 40 << 20);
    if (!vfork()) { usleep(100000); _exit(0); }
    for (int i = 0; i < 40; i++) if (!fork()) { usleep(3000 * i); _exit(0); }
    while (wait(0) > 0);
    return !held[9];
}";
    let dir = dir_with("main.c", source, "memory = 64\n[[case]]\nstdout = \"\"");
    assert_eq!(verdicts_of_one(&dir.grade()), ["pass"]);
}

#[test]
fn large_input_and_output_do_not_block_each_other() {
    let text = "a line of text\n".repeat(50_000);
    let echo = "import sys\nfor line in sys.stdin: print(line, end='')";
    let dir = dir_with("main.py", echo, "[[case]]\nstdin_file = \"t\"\nstdout_file = \"t\"");
    dir.write("testcases/a/t", &text).write("class/deaf/main.py", "print('no')");
    let results = dir.grade();
    assert_eq!(verdicts_of_one(&results), ["pass"]);
    assert_eq!(results["students"][0]["cases"][0]["verdict"], "wrong-output");
}

#[test]
fn each_case_starts_from_the_submitted_files() {
    let source = "import os
assert os.listdir() == ['main.py'] and len(open('main.py').read()) > 100
os.makedirs('a/b'); open('main.py', 'w'); os.chmod('a', 0); print('ok')";
    let dir = dir_with("main.py", source, "");
    let cases: String =
        (0..6).map(|n| format!("[[case]]\nstdin = \"{n}\"\nstdout = \"ok\\n\"\n")).collect();
    dir.write("testcases/a/main.toml", format!("program = \"main.py\"\n{cases}"));
    assert_eq!(verdicts_of_one(&dir.grade()), ["pass"; 6]);
    assert_eq!(dir.read("class/s/main.py"), source);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    use super::super::{GRADE, process_with, wait_for};
    use super::*;
    use crate::support::CommandOutput;

    /// A program that starts a sleeper in a session of its own, and the word to find it by.
    fn with_detached_child(then: &str) -> (String, String) {
        let word = format!("50.{:09}", fastrand::u32(..1_000_000_000));
        let start = format!("subprocess.Popen(['sleep', '{word}'], start_new_session=True)");
        (format!("import subprocess, time\n{start}\n{then}"), word)
    }

    fn is_running(word: &str) -> bool {
        process_with(word).is_some()
    }

    #[track_caller]
    fn wait_until(condition: impl Fn() -> bool) {
        wait_for(|| condition().then_some(()));
    }

    #[test]
    fn a_child_left_asleep_with_the_pipe_open_passes_and_is_gone() {
        for flags in [&[][..], &["--cold"], &["--no-sandbox"]] {
            let (source, word) = with_detached_child("print('ok')");
            let dir = dir_with("main.py", &source, "[[case]]\nstdout = \"ok\\n\"");
            CommandOutput::of(dir.command(&GRADE).args(flags)).exits(0);
            assert_eq!(verdicts_of_one(&dir.json("out/results.json")), ["pass"]);
            assert!(!is_running(&word));
        }
    }

    #[test]
    fn nothing_outlives_an_interrupted_or_killed_grader() {
        for flags in [&[][..], &["--no-sandbox"]] {
            for signal in [Signal::INT, Signal::KILL] {
                let (source, word) = with_detached_child("time.sleep(55)");
                let dir = dir_with("main.py", &source, "[[case]]\nstdout = \"\"\ntimeout = 30");
                dir.write("temp/keep", "");
                let mut command = dir.command(&GRADE);
                command.args(flags).env("TMPDIR", dir.path("temp")).stderr(Stdio::null());
                let mut grader = command.spawn().unwrap();
                wait_until(|| is_running(&word));
                kill_process(Pid::from_child(&grader), signal).unwrap();
                grader.wait().unwrap();
                wait_until(|| !is_running(&word));
                wait_until(|| std::fs::read_dir(dir.path("temp")).unwrap().count() == 1);
            }
        }
    }

    /// Twelve programs share one core, so each takes several times its wall limit.
    #[test]
    fn waiting_for_a_core_is_not_charged() {
        let source = "import time\nwhile time.process_time() < 0.1: pass\nprint('ok')";
        let case = |n| format!("[[case]]\nstdin = \"{n}\"\nstdout = \"ok\\n\"\n");
        let cases: String = (0..12).map(case).collect();
        let dir = dir_with("main.py", source, &format!("wall_timeout = 0.4\n{cases}"));
        let mut one = rustix::thread::CpuSet::new();
        one.set(rustix::thread::sched_getcpu());
        rustix::thread::sched_setaffinity(None, &one).unwrap();
        CommandOutput::of(dir.command(&GRADE).args(["--jobs", "12"])).exits(0);
        assert_eq!(verdicts_of_one(&dir.json("out/results.json")), ["pass"; 12]);
    }

    #[test]
    fn attacking_its_parent_costs_only_the_attacker() {
        // Without a sandbox, nothing shows who killed the parent.
        for (flags, status, killer) in
            [(&[][..], 0, "graded"), (&["--no-sandbox"], 3, "not-graded")]
        {
            let dir = dir_with("main.py", "print('ok')", "[[case]]\nstdout = \"ok\\n\"");
            for signal in ["SIGKILL", "SIGSTOP"] {
                let source = format!("import os, signal\nos.kill(os.getppid(), signal.{signal})");
                dir.write(&format!("class/{signal}/main.py"), source);
            }
            CommandOutput::of(dir.command(&GRADE).args(flags).args(["--jobs", "1"])).exits(status);
            let results = dir.json("out/results.json");
            let scores: Vec<_> = (0..3).map(|n| results["students"][n]["score"].clone()).collect();
            assert_eq!(scores, [0, 0, 10]);
            assert_eq!(results["students"][0]["status"], killer);
        }
    }

    #[test]
    fn an_expected_file_that_is_a_link_is_not_followed() {
        let dir = dir_with("main.py", "", "[[case]]\nexpect_files = { out = \"secret\" }");
        dir.write("answer", "secret");
        let source = format!("import os; os.symlink({:?}, 'out')", dir.path("answer"));
        dir.write("class/s/main.py", source);
        assert_eq!(verdicts_of_one(&dir.grade()), ["wrong-output"]);
    }
}
