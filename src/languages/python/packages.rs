//! Finds the Python packages that a suite needs, and makes sure that programs can import them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;

use crate::exec::discover::ask;
use crate::exec::{Runner, Toolchain, compile, observe, variables};
use crate::model::{End, Files, GraderError, Recipe, text};
use crate::sandbox::{Command, Sandbox};

const SCRIPT: &str = include_str!("../../../runtime/tools/find_packages.py");

/// The packages of one interpreter that lie, or may lie, outside its own folders.
#[derive(Debug, Default)]
pub struct Packages {
    python: PathBuf,
    found: Vec<(String, Package)>,
    /// Where `pip install --user` installs, if anything is there.
    user: Option<UserSite>,
    /// The folders of this process's `PYTHONPATH` that hold one of the packages.
    pub import_path: Vec<PathBuf>,
    importable: OnceLock<Result<(), GraderError>>,
}

#[derive(Debug, Deserialize)]
struct Package {
    module: String,
    /// Empty where the name is not that of a distribution.
    version: String,
    place: PathBuf,
}

#[derive(Debug, Deserialize)]
struct UserSite {
    base: PathBuf,
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Answer {
    packages: Vec<Option<Package>>,
    user: Option<UserSite>,
}

impl Packages {
    pub fn find(python: &Path, names: &[String]) -> Result<Self, GraderError> {
        let args: Vec<&str> =
            ["-c", SCRIPT].into_iter().chain(names.iter().map(|it| &**it)).collect();
        let answer = ask(python, &args).unwrap_or_default();
        let answer = answer.lines().find_map(|line| serde_json::from_str::<Answer>(line).ok());
        let shown = python.display();
        let Answer { packages, user } = answer
            .ok_or_else(|| GraderError(format!("{shown} could not be asked for its packages")))?;
        let mut found = Vec::new();
        for (name, package) in names.iter().zip(packages) {
            let package = package.ok_or_else(|| {
                GraderError(format!(
                    "the suite needs the Python package `{name}`, which is not installed for \
                     {shown}: install it with pip, or name another Python in MARKWELL_PYTHON"
                ))
            })?;
            found.push((name.clone(), package));
        }
        let entries = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let entries = std::env::split_paths(&entries).filter_map(|it| std::path::absolute(it).ok());
        let holds_one =
            |folder: &PathBuf| found.iter().any(|(_, it)| it.place.parent() == Some(folder));
        let import_path = entries.filter(holds_one).collect();
        Ok(Self {
            python: python.to_owned(),
            found,
            user,
            import_path,
            importable: OnceLock::new(),
        })
    }

    /// The files and folders that importing the packages reads.
    pub fn places(&self) -> impl Iterator<Item = &PathBuf> {
        let own = self.found.iter().map(|(_, package)| &package.place);
        let user = self.user.iter().map(|user| &user.folder);
        own.filter(|place| place.is_absolute()).chain(user).chain(&self.import_path)
    }

    pub fn user_base(&self) -> Option<&Path> {
        self.user.as_ref().map(|user| &*user.base)
    }

    /// Each package's name, with its version where that is known.
    pub fn versions(&self) -> impl Iterator<Item = String> {
        self.found.iter().map(|(name, it)| format!("{name} {}", it.version).trim_end().to_owned())
    }
}

/// Imports the packages once in the sandbox. An installation that is broken, or that reads files
/// which the sandbox hides, must not look like a student's error.
pub fn check_in_sandbox(
    runner: &Runner,
    toolchain: &Toolchain,
    recipe: &Recipe,
) -> Result<(), GraderError> {
    let packages = &toolchain.packages;
    if packages.found.is_empty() {
        return Ok(());
    }
    let check = || {
        // Each gets a process of its own, since some packages can't be imported after others.
        let script = "import subprocess, sys\n\
            sys.exit(any(subprocess.call([sys.executable, '-c', '__import__(%r)' % name]) for name in sys.argv[1:]))";
        let mut words: Vec<OsString> = vec![(&packages.python).into(), "-c".into(), script.into()];
        words.extend(packages.found.iter().map(|(_, package)| (&package.module).into()));
        let recipe = Recipe { layout: Default::default(), ..recipe.clone() };
        let limits = compile::limits();
        let command = |cell: &dyn Sandbox| {
            let mut env = variables::environment(cell, toolchain);
            variables::add_suite_environment(&mut env, cell, &recipe);
            Command { words: words.clone(), env, processes: limits.processes, heap: None }
        };
        let step =
            observe::build_step(runner, toolchain, &recipe, &Files::new(), limits, &command)?;
        if step.end == End::Exit(0) {
            return Ok(());
        }
        let output = String::from_utf8_lossy(&step.output);
        let error = text::one_line(output.lines().last().unwrap_or_default());
        let names = packages.versions().collect::<Vec<_>>().join(", ");
        Err(GraderError(format!(
            "the suite's packages ({names}) are installed, but importing them in the sandbox fails \
             ({error}): install them again, for instance in a virtual environment"
        )))
    };
    packages.importable.get_or_init(check).clone()
}
