//! unittest and pytest. Their harnesses are drivers, so a run can be a fork of a warm interpreter.

use std::collections::BTreeSet;
use std::time::Duration;

use regex::bytes::regex;
use serde_json::json;

use super::framework::{Framework, Info, OWN_FOLDER, Setup, is_helper, mentions};
use super::log::{MARKERS, Test};
use crate::languages::{self, scan};
use crate::model::{Blob, Files, GraderError, Job, Program, Recipe, path};
use crate::runtime;
pub use Runner::{Pytest, Unittest};

const DECORATORS: &str = "gradescope_utils";

#[derive(PartialEq)]
pub enum Runner {
    Unittest,
    Pytest,
}

impl Framework for Runner {
    fn info(&self) -> Info {
        let key = if *self == Pytest { "pytest" } else { "unittest" };
        let startup = Duration::from_secs(4);
        Info { key, name: key, language: "python", startup, markers: MARKERS, ..Info::default() }
    }

    fn require(&self, recipe: &mut Recipe, provided: &Files, _helpers: &Files) -> Files {
        let is_provided = provided.keys().any(|name| name.starts_with(DECORATORS));
        let decorators = (mentions(provided, DECORATORS) && !is_provided).then_some(DECORATORS);
        for package in (*self == Pytest).then_some("pytest").into_iter().chain(decorators) {
            if !recipe.packages.iter().any(|it| it == package) {
                recipe.packages.push(package.to_owned());
            }
        }
        Files::new()
    }

    fn install_command(&self, recipe: &Recipe) -> Option<&'static str> {
        recipe.packages.iter().any(|name| name == DECORATORS).then_some(
            "python3 -c 'import gradescope_utils' 2>/dev/null || { apt-get update -qq && \
             apt-get install -y -qq python3-pip && \
             PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install -q gradescope-utils; } || true",
        )
    }

    fn probe(&self) -> Option<Result<Program, GraderError>> {
        let mut program = languages::get(languages::SCRIPTING).info().hello_program();
        self.require(&mut program.recipe, &Files::new(), &Files::new());
        Some(Ok(program))
    }

    fn not_installed(&self) -> GraderError {
        GraderError(format!(
            "it can't be imported in the sandbox: install {} again",
            self.info().name
        ))
    }

    fn test_files(&self, files: &Files) -> Vec<String> {
        let test = regex!(
            r"(?m-u)^\s*((async\s+)?def\s+(test|load_tests)|class\s+(Test|\w+\s*\())|TestCase\b"
        );
        let is_named =
            |name: &str| path::name(name).starts_with("test_") || name.ends_with("_test.py");
        let is_module = |name: &str| {
            name.ends_with(".py")
                && !["__init__", "conftest"].contains(&path::stem(name))
                && !is_helper(name, files)
        };
        let found = files
            .iter()
            .filter(|(name, source)| is_module(name) && (is_named(name) || test.is_match(source)));
        found.map(|(name, _)| name.clone()).collect()
    }

    fn program(&self, setup: &Setup) -> Result<Program, GraderError> {
        Ok(setup.combined())
    }

    fn unchecked_program(&self, setup: &Setup) -> Option<Program> {
        let mut program = setup.combined();
        program.main = format!("{}{OWN_FOLDER}-start", path::folder(&program.main));
        program.add_file(program.main.clone(), Blob::default());
        Some(program)
    }

    fn job(&self, setup: &Setup, program: &Program, selected: Option<&[&Test]>, job: Job) -> Job {
        let layout = &program.recipe.layout;
        let own =
            program.files.keys().filter(|it| it.ends_with(".py") && !layout.support.contains(*it));
        let (expected, other): (Vec<_>, Vec<_>) = own.partition(|name| setup.expects(name));
        let imported = imported_names(program);
        let module = |name: &&String| match path::stem(name) {
            "__init__" => path::name(path::folder(name).trim_end_matches('/')).to_owned(),
            stem => stem.to_owned(),
        };
        let is_on_path = |name: &&&String| {
            [&*layout.folder, path::folder(&program.main)].contains(&path::folder(name))
        };
        let modules: BTreeSet<String> = expected.iter().filter(is_on_path).map(module).collect();
        let shadowed = other.iter().map(module);
        let request = json!({
            "files": setup.files_of(selected),
            "selected": selected.map(|tests| Vec::from_iter(tests.iter().map(|it| &it.id))),
            "shadowed": Vec::from_iter(shadowed.filter(|it| imported.contains(it) && !modules.contains(it))),
            "modules": modules,
            "has_decorators": program.recipe.packages.iter().any(|it| it == DECORATORS),
            "import_path": Vec::from_iter(layout.import_path.iter().map(|it| path::relative(it, &layout.folder))),
        });
        let package = if *self == Pytest { "markwell_pytest" } else { "markwell_unit" };
        Job { driver: Some(runtime::driver(package, request)), ..job }
    }
}

/// The words in the import statements of the course's files.
fn imported_names(program: &Program) -> BTreeSet<String> {
    let statement = regex!(r"(?m-u)^[ \t]*(?:from[ \t]+([\w.]+)|import[ \t]+([\w., \t]+))");
    let support = program.recipe.layout.support.iter().filter(|name| name.ends_with(".py"));
    let sources = support.filter_map(|name| program.files.get(name));
    let found = sources.flat_map(|source| statement.find_iter(source));
    let text = Vec::from_iter(found.map(|it| String::from_utf8_lossy(it.as_bytes()))).join(" ");
    scan::words(&text).map(String::from).collect()
}
