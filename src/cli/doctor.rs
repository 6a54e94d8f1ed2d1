//! `markwell doctor`: what is in force on this machine, and how to mend what is lacking.

use anstream::println;

use super::common::{Exit, Global};
use crate::exec::{Build, Level, Options, Runner};
use crate::model::{Blob, End, Files, GraderError, Job, Language, Program, Recipe, text};
use crate::sandbox;

/// A program in each language that prints `ok`.
const TRIALS: [(Language, &str, &str); 7] = [
    (Language::Python, "trial.py", "print('ok')"),
    (Language::Python2, "trial.py", "print 'ok'"),
    (Language::C, "trial.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }"),
    (Language::Cpp, "trial.cpp", "#include <cstdio>\nint main() { std::puts(\"ok\"); }"),
    (
        Language::Java,
        "Trial.java",
        "class Trial { public static void main(String[] a) { System.out.println(\"ok\"); } }",
    ),
    (Language::JavaScript, "trial.js", "console.log('ok')"),
    (Language::Rust, "trial.rs", "fn main() { println!(\"ok\"); }"),
];

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let runner = Runner::new(Options::default())?;
    show_sandbox(runner.level());
    let low = runner.low_limits();
    if !low.is_empty() {
        println!("\nLow limits. A case that fails because of one is not graded:");
        low.iter().for_each(|limit| println!("  {limit}"));
    }
    println!("\nToolchains, each tried in that sandbox:");
    let findings = std::thread::scope(|scope| {
        let threads = TRIALS.map(|trial| {
            let runner = &runner;
            scope.spawn(move || try_language(runner, trial))
        });
        threads.map(|thread| thread.join().expect("a trial does not panic"))
    });
    for ((language, ..), finding) in TRIALS.iter().zip(findings) {
        let line = finding.unwrap_or_else(|fault| format!("lacking: {fault}"));
        println!("  {:<11} {}", language.name(), line.replace('\n', "\n              "));
    }
    Ok(Exit::Done)
}

fn show_sandbox(level: Level) {
    let promise = match level {
        Level::Full => {
            "Namespaces, Landlock and seccomp. A program sees its own files and the toolchain,\n  \
             no network and no other process."
        }
        Level::Namespaces => {
            "Namespaces and seccomp. A program sees its own files and the toolchain, no network\n  \
             and no other process."
        }
        Level::Landlock => {
            "Landlock and seccomp. A program can open only its own files and the toolchain,\n  \
             and reaches no network and no other process."
        }
        Level::User => {
            "An unprivileged user id and seccomp. A program reaches no network, but can read\n  \
             whatever every user can: keep the cases in a folder that only root can open."
        }
        Level::None => {
            "Limits only. A program can do whatever you can. `check` runs; `grade` asks for\n  \
             --no-sandbox."
        }
    };
    println!("Sandbox level: {}\n  {promise}", level.name());
    for stronger in Level::ALL.into_iter().filter(|&other| other > level) {
        let why = sandbox::probe(stronger).err().map(|error| error.to_string());
        let why = why.unwrap_or_else(|| "it works, but MARKWELL_SANDBOX rules it out".to_owned());
        println!("  Not `{}`: {why}.", stronger.name());
    }
    if level < Level::Full && sandbox::probe(Level::Full).is_err() {
        println!("\n{}", help());
    }
}

/// How to get the full level on this machine.
fn help() -> String {
    let restriction = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
    if !cfg!(target_os = "linux") {
        "To grade in a sandbox, use Linux: a virtual machine or WSL 2 will do.".to_owned()
    } else if std::fs::read_to_string(restriction).is_ok_and(|value| value.trim() == "1") {
        let binary = std::env::current_exe().unwrap_or_else(|_| "/usr/local/bin/markwell".into());
        format!(
            "AppArmor restricts user namespaces here. To allow them for Markwell alone, save this\n\
             as /etc/apparmor.d/markwell and run `sudo apparmor_parser -r /etc/apparmor.d/markwell`:\n\n  \
             abi <abi/4.0>,\n  profile markwell {binary:?} flags=(unconfined) {{\n    userns,\n  }}"
        )
    } else {
        "The full level needs user namespaces. On a host, the sysctl user.max_user_namespaces must\n\
         be above 0, and kernel.unprivileged_userns_clone, where it exists, must be 1. In Docker,\n\
         add --security-opt seccomp=unconfined --security-opt systempaths=unconfined."
            .to_owned()
    }
}

fn try_language(
    runner: &Runner,
    (language, main, source): (Language, &str, &'static str),
) -> Result<String, GraderError> {
    let recipe = Recipe { language: Some(language), ..Recipe::default() };
    let toolchain = runner.toolchain(&recipe)?;
    let found = format!("{} at {}", toolchain.version, toolchain.tools.main.display());
    let broken =
        |words: &[u8]| GraderError(format!("{found} does not work: {}", text::excerpt(words)));
    let files = Files::from([(main.to_owned(), Blob::new(source))]);
    let built = match runner.build(&Program { files, main: main.to_owned(), recipe })? {
        Build::Ready(built) => built,
        Build::Failed(words) => return Err(broken(&words)),
    };
    let ran = runner.run(&built, &Job::default())?;
    if ran.end != End::Exit(0) || ran.stdout != b"ok\n" {
        return Err(broken(&ran.stderr));
    }
    Ok(match toolchain.stays_cold.get() {
        Some(why) => format!("{found}\nslow, since each case starts a new interpreter: {why}"),
        None => found,
    })
}
