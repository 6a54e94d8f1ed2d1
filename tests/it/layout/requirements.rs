//! The suite keys `tools`, `packages` and `env`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{GRADE, assert_marks, c_printing, course, hand_in, marks};
use crate::support::{CommandOutput, TestDir};

const IMPORTS: &str = "import lab_maths\nprint(lab_maths.N)";

fn install(dir: &TestDir, path: &str, script: &str) {
    dir.write(path, script);
    std::fs::set_permissions(dir.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Runs Markwell as a user whose home is `home/`, with the folder `bin` first on `PATH`.
fn run(dir: &TestDir, bin: &str, args: &[&str]) -> CommandOutput {
    let path = format!("{}:{}", dir.path(bin).display(), std::env::var("PATH").unwrap());
    let mut command = dir.command(args);
    command.env("PATH", path).env("HOME", dir.path("home"));
    CommandOutput::of(command.env("PYTHONPATH", dir.path("extra")).env_remove("PYTHONUSERBASE"))
}

#[track_caller]
fn graded(dir: &TestDir, bin: &str) -> String {
    let output = run(dir, bin, &GRADE);
    assert!(matches!(output.status, Some(0 | 3)), "{}", output.stderr);
    marks(&dir.json("out/results.json"))
}

/// What a Python script prints, without its line end.
fn python(dir: &TestDir, python: &str, script: &str) -> String {
    let mut command = Command::new(python);
    command.args(["-c", script]).env("HOME", dir.path("home")).current_dir(dir.path(""));
    CommandOutput::of(command.env_remove("PYTHONUSERBASE")).exits(0).stdout.trim_end().to_owned()
}

/// Makes a virtual environment, and gives its folder for packages.
fn make_venv(dir: &TestDir) -> String {
    python(dir, "python3", "import venv; venv.create('home/venv', symlinks=True)");
    let inner = dir.path("home/venv/bin/python3");
    python(dir, inner.to_str().unwrap(), "import site; print(site.getsitepackages()[0])")
}

#[test]
fn a_tool_must_be_installed_and_changing_it_runs_the_cases_again() {
    let dir = course("program = 'a.py'\ntools = ['lab-tool']", &[]);
    hand_in(&dir, &[("s/a.py", "import os\nos.system('lab-tool')")]);
    let bin = "home/.local/bin";
    dir.run(&["pack", "a", "--out", "kit"]).exits(0);
    let check = ["check", "a", "class/s", "--course", "kit"];
    run(&dir, bin, &check).exits(3).says("needs the tool `lab-tool`");
    assert_eq!(graded(&dir, bin), "s=!");
    for (number, expected) in [(41, "s=0"), (42, "s=10")] {
        install(&dir, &format!("{bin}/lab-tool"), &format!("#!/bin/sh\necho {number}\n"));
        assert_eq!(graded(&dir, bin), expected);
    }
    run(&dir, bin, &check).exits(0);
}

#[test]
fn a_tool_is_found_behind_a_shim_and_keeps_its_own_environment() {
    let dir = course("program = 'a.txt'\nrun = 'cd . && lab-tool'\ntools = ['lab-tool']", &[]);
    hand_in(&dir, &[("s/a.txt", "")]);
    dir.write(&format!("{}/lab_maths.py", make_venv(&dir)), "N = 42");
    let (real, inner) = (dir.path("home/apps/lab-tool"), dir.path("home/venv/bin/python3"));
    install(&dir, "home/apps/lab-tool", &format!("#!{}\n{IMPORTS}", inner.display()));
    install(&dir, "home/.rbenv/shims/lab-tool", "#!/bin/sh\nexit 1\n");
    install(&dir, "home/.rbenv/bin/rbenv", &format!("#!/bin/sh\necho '{}'\n", real.display()));
    assert_eq!(graded(&dir, "home/.rbenv/shims"), "s=10");
}

#[test]
fn a_package_must_be_installed_and_upgrading_it_runs_the_cases_again() {
    let dir = course("program = 'a.py'\npackages = ['Lab-Distribution']", &[]);
    hand_in(&dir, &[("s/a.py", IMPORTS)]);
    let (site, bin) = (make_venv(&dir), "home/venv/bin");
    run(&dir, bin, &GRADE).exits(3).says("needs the Python package `Lab-Distribution`");
    for (source, expected) in [("import lacking", "s=!"), ("N = 41", "s=0"), ("N = 42", "s=10")] {
        let record = format!("{site}/lab_distribution-1.dist-info");
        dir.write(&format!("{record}/METADATA"), "Name: Lab-Distribution\nVersion: 1\n");
        dir.write(&format!("{record}/top_level.txt"), "lab_maths\n");
        dir.write(&format!("{site}/lab_maths.py"), source);
        assert_eq!(graded(&dir, bin), expected);
    }
}

#[test]
fn a_package_may_be_the_users_own_or_on_the_python_path() {
    for is_user in [true, false] {
        let dir = course("program = 'a.py'\npackages = ['lab_maths']", &[]);
        hand_in(&dir, &[("s/a.py", IMPORTS)]);
        let base = "import os, sys; print(os.path.dirname(os.path.realpath(sys.executable)))";
        let bin = python(&dir, "python3", base);
        let user = python(&dir, "python3", "import site; print(site.getusersitepackages())");
        dir.write(
            &format!("{}/lab_maths/__init__.py", if is_user { &user } else { "extra" }),
            "N = 42",
        );
        assert_eq!(graded(&dir, &bin), "s=10");
    }
}

#[test]
fn env_reaches_the_build_and_the_run_in_a_kit_too() {
    let keys =
        "program = 'a.c'\nbuild = 'cc -DN=$HALF a.c'\nrun = './a.out'\nenv = { HALF = '21' }";
    let dir = course(keys, &[]);
    let source = c_printing("#include <stdlib.h>", "N + atoi(getenv(\"HALF\"))");
    assert_marks(&dir, &[("s/a.c", &source)], "s=10");
    dir.run(&["pack", "a", "--out", "kit"]).exits(0);
    dir.run(&["check", "a", "class/s", "--course", "kit"]).exits(0);
    dir.write("testcases/a/main.toml", dir.read("testcases/a/main.toml").replace("'21'", "'1'"));
    assert_marks(&dir, &[], "s=0");

    let keys = "program = 'a.py'\nsupport = ['lib']\nenv = { PYTHONPATH = 'lib' }";
    assert_marks(&course(keys, &[("lib/lab_maths.py", "N = 42")]), &[("s/a.py", IMPORTS)], "s=10");
}

#[test]
fn an_evaluator_installs_what_the_suites_need() {
    let keys = "program = 'a.py'\ntools = ['sh', 'lab-tool']\npackages = ['json', 'lab_maths']\nallow = ['ipc']";
    let dir = course(keys, &[]);
    dir.run(&["pack", "a", "--for", "gradescope", "--out", "bundle"]).exits(0);
    let log = dir.path("installed");
    install(&dir, "fake/apt-get", &format!("#!/bin/sh\necho \"$4\" >>'{}'\n", log.display()));
    install(&dir, "fake/dpkg", "#!/bin/sh\n");
    let path = format!("{}:{}", dir.path("fake").display(), std::env::var("PATH").unwrap());
    CommandOutput::of(Command::new(dir.path("bundle/setup.sh")).env("PATH", path)).exits(0);
    let installed = dir.read("installed");
    assert_eq!(installed.split_whitespace().collect::<Vec<_>>(), ["lab-tool", "python3-lab-maths"]);
    let course = String::from_utf8_lossy(&std::fs::read(dir.path("bundle/course.tar")).unwrap())
        .into_owned();
    assert!(["lab-tool", "lab_maths", "ipc"].iter().all(|word| course.contains(word)));
}

#[test]
fn a_bad_name_is_an_error() {
    for (keys, message) in [
        ("tools = ['gcc -v']", "invalid program name"),
        ("packages = ['pandas>=2']", "with no version"),
        ("env = { 'A=B' = '' }", "not a valid variable name"),
        ("env = { MARKWELL_SEED = '1' }", "is set by Markwell"),
    ] {
        let dir = course(&format!("program = 'a.py'\n{keys}"), &[]);
        dir.run(&["check", "a"]).exits(2).says("main.toml").says(message);
    }
}
