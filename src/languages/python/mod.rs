//! Python 3 and Python 2.

mod check;
mod find;
mod imports;
mod packages;
mod preload;
mod warm;

use std::path::Path;
use std::time::Duration;

use super::build::BuildResult;
use super::command::{Args, Environment};
use super::exception::{ENDLESS_RECURSION, Exception, UNCAUGHT};
use super::language::{Info, Language, Profile};
use super::run::{Executable, Run, RunJob};
use super::tools::{Packages, Tools};
use crate::encoding;
use crate::model::{Blob, End, Failure, GraderError, LanguageId, Layout, Program, Recipe, path};
use crate::syntax::Grammar;
pub use Python::{V2, V3};

/// Also the language of examiners and of a suite's `packages`.
pub const PYTHON3: LanguageId = LanguageId("python");
/// Also the language of JES programs.
pub const PYTHON2: LanguageId = LanguageId("python2");

#[derive(PartialEq)]
pub enum Python {
    V3,
    V2,
}

const JYTHON: Profile = Profile {
    startup_time: Duration::from_secs(15),
    extra_memory: 512 << 20,
    buffers_output: false,
    probes_network: true,
};

impl Language for Python {
    fn info(&self) -> Info {
        let shared = Info {
            profile: Profile { buffers_output: true, ..Profile::default() },
            settings: &["python", "jython"],
            runs_drivers: true,
            ..Info::default()
        };
        match self {
            V3 => Info {
                id: PYTHON3,
                name: "Python 3",
                extensions: &["py"],
                grammar: Some(Grammar::Python),
                hello_world: ("hello.py", "print('ok')"),
                starter: Some("main.py"),
                function_starter: Some("passes.py"),
                debian_package: "python3",
                interpreters: &["python", "py", "pypy"],
                commands: &["python", "python3"],
                package_interpreter: Some("python3"),
                environment: &[
                    ("PYTHONHASHSEED", "0"),
                    ("PYTHONUTF8", "1"),
                    ("PYTHONIOENCODING", "utf-8:surrogateescape"),
                    ("PYTHONDONTWRITEBYTECODE", "1"),
                    ("PYTHONNOUSERSITE", "1"),
                    ("MPLBACKEND", "Agg"),
                ],
                exceptions: &[
                    "AssertionError",
                    "AttributeError",
                    "EOFError",
                    "FileNotFoundError",
                    "IndexError",
                    "KeyError",
                    "NameError",
                    "OverflowError",
                    "RecursionError",
                    "TypeError",
                    "UnboundLocalError",
                    "ValueError",
                    "ZeroDivisionError",
                ],
                has_call_harness: true,
                plain_read: Some("input() with no argument"),
                tool_files: &["__init__.py", "setup.py", "conftest.py"],
                test_markers: &["import unittest", "import pytest"],
                ..shared
            },
            V2 => Info {
                id: PYTHON2,
                name: "Python 2",
                grammar: Some(Grammar::Python2),
                hello_world: ("hello.py", "print 'ok'"),
                // Recent releases of Debian and Ubuntu have no CPython 2.7.
                debian_package: "jython",
                commands: &["python2"],
                package_interpreter: Some("python2"),
                ..shared
            },
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        if *self == V2 { find::python2() } else { find::python3() }
    }

    fn inspect_interpreter(&self, program: &Path) -> Option<Tools> {
        let is_python = program.file_name()?.to_str()?.starts_with("python");
        is_python.then(|| find::inspect(program, if *self == V2 { '2' } else { '3' }))?
    }

    fn find_packages(&self, python: &Path, names: &[String]) -> Result<Packages, GraderError> {
        packages::find(python, names)
    }

    fn package_requirement(&self, name: &str) -> Option<(String, String)> {
        let test = format!("{{ python3 -c 'import {name}' || python3 -m pip show {name}; }}");
        Some((test, format!("python3-{}", name.to_lowercase().replace('_', "-"))))
    }

    fn profile(&self, tools: &Tools) -> Profile {
        if tools.is_jython() { JYTHON } else { self.info().profile }
    }

    fn prepare(&self, mut executable: Executable, tools: &Tools, run: RunJob) -> BuildResult {
        // With both `build` and `run`, the suite starts an interpreter of its own choice.
        if !tools.main.is_absolute() {
            return Ok(Ok(executable));
        }
        let source = &executable.files[&executable.main];
        // Reading a file is stricter about encodings than `compile` is.
        let is_readable = *self == V2 || is_utf8(source);
        // Python reports a syntax error clearly only in a file that it runs as a script.
        let module = executable.recipe.layout.module.take();
        let error = check::syntax(&mut executable, self.info().name, is_readable, run)?;
        executable.recipe.layout.module = module;
        Ok(error.map_or(Ok(executable), Err))
    }

    fn run_command(&self, run: &Run, _temp: &Path) -> Option<Args> {
        let python = Args::new(&run.tools.main).args(&run.executable.recipe.flags);
        Some(match &run.executable.recipe.layout.module {
            Some(module) => python.args(["-m", module]),
            None => python.arg(run.main()),
        })
    }

    fn set_layout_variables(&self, env: &mut Environment, layout: &Layout, work: &Path) {
        for folder in layout.import_path.iter().rev() {
            env.set("PYTHONPATH", path::native(work, folder));
        }
        if let Some(module) = &layout.module {
            env.set("MARKWELL_MODULE", module);
        }
    }

    fn adjust_working_folder(&self, program: &mut Program) {
        imports::start_above_package(program, &self.info());
    }

    fn resolve_imports(&self, program: &mut Program) {
        imports::resolve(program, &self.info());
    }

    /// Python 3 applies its own rule. Python 2 takes a byte-order mark as a declaration of UTF-8.
    fn decode(&self, source: &[u8], recipe: &Recipe) -> Option<Blob> {
        let declaration = regex::bytes::regex!(r"(?-u)\A(?:.*\n)?[ \t]*#.*coding[:=]");
        (recipe.language == Some(PYTHON2) && !is_utf8(source) && !declaration.is_match(source))
            .then(|| Blob::new(format!("\u{feff}{}", encoding::guess(source))))
    }

    fn shadowing_file(&self, name: &str) -> Option<String> {
        Some(format!("{}/__init__.py", name.strip_suffix(".py")?))
    }

    /// Each package has its own names.
    fn is_support_copy(&self, program: &Program, folder: &str, name: &str, is_near: bool) -> bool {
        (is_near && path::name(name) != "__init__.py")
            || !program.files.contains_key(&format!("{folder}__init__.py"))
    }

    fn explain_crash(&self, end: End, stderr: &str) -> Option<Failure> {
        // The exception is on the first line without indentation after the last frame.
        let mut lines = stderr.rsplit_once("  File \"")?.1.lines().skip(1);
        let line = lines.find(|line| !line.is_empty() && !line.starts_with(char::is_whitespace))?;
        let exception = Exception::parse(line).filter(|_| end == UNCAUGHT)?;
        Some(exception.failure(match exception.name {
            "EOFError" if exception.details.contains("when reading a line") => {
                Some("The program read more input than there is.")
            }
            "ModuleNotFoundError" => {
                Some("It imports a module that is neither installed here nor among its own files.")
            }
            "RecursionError" => Some(ENDLESS_RECURSION),
            _ => None,
        }))
    }

    fn ran_out_of_memory(&self, stderr: &str) -> bool {
        let exception = stderr.lines().last().and_then(|line| line.split(':').next());
        exception.is_some_and(|name| name.ends_with("MemoryError"))
    }
}

fn is_utf8(source: &[u8]) -> bool {
    str::from_utf8(source).is_ok() && !source.contains(&0)
}
