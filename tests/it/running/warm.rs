//! A fork of a warm interpreter does what `python3 file.py` does.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use toml::Value;

use super::{GRADE, dir_with, verdict, verdicts_of_one};
use crate::support::{CommandOutput, TestDir, item, repository, student, verdicts};

const INPUT: &str = "1 2\nword\n";

/// The real interpreter behind `python3`.
fn usual_python() -> PathBuf {
    let output = CommandOutput::of(
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]),
    );
    output.exits(0).stdout.trim().into()
}

/// A suite that expects what the interpreter does without Markwell.
fn suite_from_bare_run(python: &Path, folder: &Path, name: &str) -> String {
    let dir = TestDir::new();
    dir.copy(folder, ".");
    let (mut reader, writer) = std::io::pipe().unwrap();
    let (input, mut input_writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut input_writer, INPUT.as_bytes()).unwrap();
    drop(input_writer);
    let mut command = Command::new(python);
    command
        .arg(format!("{name}.py"))
        .current_dir(dir.path(""))
        .env_clear()
        .stdin(Stdio::from(input));
    command.envs([("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1"), ("LANG", "C.UTF-8")]);
    command.env("HOME", dir.path("")).env("PYTHONDONTWRITEBYTECODE", "1");
    // A shell's background job ignores Ctrl-C, and Python would inherit that.
    // SAFETY: the closure makes one system call.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    let folder = format!("{}/", dir.path("").canonicalize().unwrap().display());
    let (output, status) = (Value::from(output.replace(&folder, "")), child.wait().unwrap());
    let mut case =
        format!("program = \"{name}.py\"\n[[case]]\nstdin = {INPUT:?}\nstdout = {output}\n");
    writeln!(case, "merge_stderr = true\ntimeout = 20\nexit = {}", status.code().unwrap()).unwrap();
    if let Ok(text) = fs::read_to_string(dir.path("out.txt")) {
        writeln!(case, "expect_files = {{ \"out.txt\" = {text:?} }}").unwrap();
    }
    case
}

/// Each example program gets a suite, and a student who submits only that program.
fn assert_matches_bare_runs(python: &Path, habits: &str) {
    let programs = fs::read_to_string(repository(&format!("tests/data/running/{habits}"))).unwrap();
    let programs: BTreeMap<String, BTreeMap<String, String>> = toml::from_str(&programs).unwrap();
    let (dir, mut rubric) = (TestDir::new(), "title = \"A\"\n".to_owned());
    for (name, modules) in &programs {
        for (module, text) in modules {
            let stem = if module == "main" { name } else { module };
            dir.write(&format!("class/{name}/{stem}.py"), text);
        }
        let suite = suite_from_bare_run(python, &dir.path(&format!("class/{name}")), name);
        dir.write(&format!("testcases/a/{name}.toml"), suite);
        writeln!(rubric, "[[item]]\nid = {name:?}\nmarks = 1\nsuite = {name:?}").unwrap();
    }
    dir.write("rubrics/a.toml", rubric);
    for flags in [&[][..], &["--cold"]] {
        let run = |args: &[&str]| {
            CommandOutput::of(dir.command(args).args(flags).env("MARKWELL_PYTHON", python))
        };
        run(&GRADE).exits(0);
        let results = dir.json("out/results.json");
        let differs = |name: &&String| item(student(&results, name), name)["met"] != true;
        let explain = |name| run(&["check", "a", &format!("class/{name}")]).stdout;
        let failures: String = programs.keys().filter(differs).map(explain).collect();
        assert!(failures.is_empty(), "on {python:?} {flags:?}:\n{failures}");
    }
    assert_eq!(is_forked(python), [true, false], "only the first should be a fork");
}

/// Whether a program is forked from the server, without `--cold` and with it.
fn is_forked(python: &Path) -> [bool; 2] {
    let source = "print('markwell_serve' in open('/proc/self/cmdline').read())";
    let dir = dir_with("main.py", source, "[[case]]\nstdout = \"True\\n\"");
    [&[][..], &["--cold"]].map(|flags| {
        CommandOutput::of(dir.command(&GRADE).args(flags).env("MARKWELL_PYTHON", python)).exits(0);
        verdicts_of_one(&dir.json("out/results.json")) == ["pass"]
    })
}

#[test]
fn warm_and_cold_do_what_the_bare_interpreter_does() {
    assert_matches_bare_runs(&usual_python(), "habits.toml");
}

#[test]
#[ignore = "needs pandas and matplotlib"]
fn programs_that_import_packages_do_what_the_bare_interpreter_does() {
    assert_matches_bare_runs(&usual_python(), "package_habits.toml");
}

#[test]
#[ignore = "needs Python 3.8 to 3.13, listed in MARKWELL_TEST_PYTHONS"]
fn warm_and_cold_match_on_every_supported_python() {
    let list = std::env::var_os("MARKWELL_TEST_PYTHONS").expect("see .ci/install/pythons.sh");
    let pythons: Vec<_> = std::env::split_paths(&list).collect();
    assert!(pythons.len() >= 6, "only {pythons:?}");
    pythons.iter().for_each(|python| assert_matches_bare_runs(python, "habits.toml"));
}

/// Makes a virtual environment, `venv`, with one module.
fn make_venv(dir: &TestDir, module: &str, source: &str) -> PathBuf {
    let venv = dir.path("venv");
    CommandOutput::of(
        Command::new(usual_python()).args(["-m", "venv", "--without-pip"]).arg(&venv),
    )
    .exits(0);
    let version = fs::read_dir(venv.join("lib")).unwrap().next().unwrap().unwrap().path();
    let package = version.join("site-packages").join(module);
    fs::create_dir(&package).unwrap();
    fs::write(package.join("__init__.py"), source).unwrap();
    venv
}

/// The verdict on each program, for a case that expects `ok`, with `library` installed as SymPy.
fn verdicts_with_package(keys: &str, library: &str, programs: &[&str]) -> Vec<String> {
    let dir = TestDir::with_suite(&format!(
        "program = 'main.py'\n{keys}\n[[case]]\nstdout = \"ok\\n\"\nmerge_stderr = true"
    ));
    let python = make_venv(&dir, "sympy", library).join("bin/python");
    for (number, source) in programs.iter().enumerate() {
        dir.write(&format!("class/s{number}/main.py"), source);
    }
    CommandOutput::of(dir.command(&GRADE).env("MARKWELL_PYTHON", python));
    let results = dir.json("out/results.json");
    let verdict = |number| verdicts(student(&results, &format!("s{number}")))[0].to_owned();
    (0..programs.len()).map(verdict).collect()
}

#[test]
fn a_server_loads_a_package_only_for_the_programs_that_import_it() {
    let programs = [
        "import os, sympy\nassert sympy.process != os.getpid()\nprint('ok')",
        "import sys\nassert 'sym' + 'py' not in sys.modules\nprint('ok')",
        "import os\nos.environ['WORD'] = 'ok'\nimport sympy\nprint(sympy.word)",
    ];
    let library = "import os\nprocess, word = os.getpid(), os.environ.get('WORD')";
    for keys in ["", "packages = ['sympy']"] {
        assert_eq!(verdicts_with_package(keys, library, &programs), ["pass"; 3], "{keys}");
    }
}

#[test]
fn a_package_that_prints_or_fails_is_left_to_the_program() {
    let prints = "import sys\nprint('ok', file=sys.stderr)";
    assert_eq!(verdicts_with_package("", prints, &["import sympy"]), ["pass"]);
    let programs = [
        "try: import sympy\nexcept ImportError: print('ok')",
        "assert 'markwell_serve' in open('/proc/self/cmdline').read()\nprint('ok')",
    ];
    assert_eq!(verdicts_with_package("", "raise ImportError", &programs), ["pass"; 2]);
    let listed = verdicts_with_package("packages = ['sympy']", "raise ImportError", &programs);
    assert_eq!(listed, ["not-run"; 2]);
}

#[test]
fn importing_a_package_counts_towards_the_limits_unless_it_is_listed() {
    let works =
        "import time\nend = time.process_time() + 0.3\nwhile time.process_time() < end: pass";
    let program = format!("import sympy\n{works}\nprint('ok')");
    let verdicts = |keys| verdicts_with_package(keys, works, &[&program]);
    assert_eq!(verdicts("timeout = 0.5"), ["time-limit"]);
    assert_eq!(verdicts("timeout = 0.5\npackages = ['sympy']"), ["pass"]);
}

#[test]
fn a_virtual_environment_behind_a_shim_is_warm_and_has_its_packages() {
    use std::os::unix::fs::PermissionsExt;
    let dir = dir_with("main.py", "import extra", "[[case]]\nstdout = \"ok\\n\"");
    let (venv, shim) = (make_venv(&dir, "extra", "print('ok')"), dir.path("shims/python3"));
    dir.write("shims/python3", format!("#!/bin/sh\nexec {venv:?}/bin/python \"$@\"\n"));
    fs::set_permissions(&shim, PermissionsExt::from_mode(0o755)).unwrap();
    CommandOutput::of(dir.command(&GRADE).env("PATH", dir.path("shims"))).exits(0);
    assert_eq!(verdicts_of_one(&dir.json("out/results.json")), ["pass"]);
    assert_eq!(is_forked(&shim), [true, false]);
}

#[test]
fn random_starts_from_the_seed_however_it_is_loaded() {
    for import in ["import random", "random = __import__('ran' + 'dom')"] {
        let source = format!("{import}\nprint(random.random())");
        let cases = "[[case]]\nstdout = \"0.8444218515250481\\n\"
            [[case]]\nseed = 1\nstdout = \"0.13436424411240122\\n\"";
        let dir = dir_with("main.py", &source, cases);
        for flags in [&[][..], &["--cold"]] {
            CommandOutput::of(dir.command(&GRADE).args(flags)).exits(0);
            assert_eq!(verdicts_of_one(&dir.json("out/results.json")), ["pass"; 2]);
        }
    }
}

#[test]
fn a_program_inherits_no_descriptor_of_the_servers() {
    let source = "import os\nassert len(os.listdir('/proc/self/fd')) == 4\nprint('ok')";
    assert_eq!(verdict("", source), "pass");
}
