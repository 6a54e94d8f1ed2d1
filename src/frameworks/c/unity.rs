//! Unity, the framework for C. A course provides its sources.

use std::time::Duration;

use regex::bytes::regex;

use super::link::{self, Link};
use super::macros;
use crate::frameworks::framework::{Framework, Info, OWN_FOLDER, Setup, with_selection};
use crate::frameworks::log::{self, Log, MARKERS, Test};
use crate::languages::file_types::CPP_SOURCES;
use crate::languages::scan::{self, without_comments};
use crate::languages::{self, has_main};
use crate::model::{Blob, End, Files, GraderError, Job, Observation, Program, Recipe, path};
use crate::runtime;
use crate::syntax::blank::{self, Definition};

pub struct Unity;

impl Framework for Unity {
    fn info(&self) -> Info {
        Info {
            key: "unity",
            name: "Unity",
            language: "c",
            startup: Duration::from_secs(2),
            markers: MARKERS,
            separates_files: true,
            ..Info::default()
        }
    }

    fn require(&self, recipe: &mut Recipe, provided: &Files, _helpers: &Files) -> Files {
        let in_cpp =
            self.test_files(provided).into_iter().find(|it| path::has_extension(it, CPP_SOURCES));
        recipe.language = in_cpp.and_then(|name| languages::id_of_file(&name)).or(recipe.language);
        Files::new()
    }

    fn not_installed(&self) -> GraderError {
        let fix = "put unity.c, unity.h and unity_internals.h beside the suite, and name them in `support`";
        GraderError(format!("Unity comes with the course: {fix}"))
    }

    /// Each file that has `RUN_TEST`, or test functions that no such file runs.
    fn test_files(&self, files: &Files) -> Vec<String> {
        let runners = macros::files_with(files, regex!(r"(?m-u)^[^#\n]*\bRUN_TEST\s*\("));
        let is_run_elsewhere =
            |name: &String| runners.iter().any(|it| runs_tests_of(&files[it], &files[name]));
        let mut found = macros::files_with(files, test_function());
        found.retain(|name| !is_run_elsewhere(name) && !runners.contains(name));
        found.extend(runners.iter().filter(|name| has_main(&files[*name])).cloned());
        found.sort();
        found.dedup();
        found
    }

    fn program(&self, setup: &Setup) -> Result<Program, GraderError> {
        let mut link = Link::new(setup, &self.test_files(setup.files))?;
        let unity = link.find_provided("unity.c").ok_or_else(|| self.not_installed())?;
        let (test, files) = (link.program.files[&link.test].clone(), &link.program.files);
        let support = &link.program.recipe.layout.support;
        let is_for_another = |name: &String| {
            let source = &files[name];
            support.contains(name)
                && !test_names(source).is_empty()
                && !has_runner(source)
                && !runs_tests_of(&test, source)
        };
        link.sources.retain(|name| !is_for_another(name));

        let mut added = String::from("\n");
        for fixture in ["setUp", "tearDown"] {
            let definition = regex::bytes::Regex::new(&format!(r"\b{fixture}\s*\([^()]*\)\s*\{{"))
                .expect("it is valid");
            if !link.provided_sources().any(|(_, source)| definition.is_match(source)) {
                added += &format!("void {fixture}(void);\nvoid {fixture}(void) {{}}\n");
            }
        }
        if !has_main(&test) {
            let run = |name: &String| format!("UnityDefaultTestRun({name}, \"{name}\", 0);\n");
            let calls = String::from_iter(test_names(&test).iter().map(run));
            added +=
                &format!("int main(void) {{\nUnityBegin(\"\");\n{calls}return UnityEnd();\n}}\n");
        }
        link.program.files.insert(link.test.clone(), Blob::new([&test, added.as_bytes()].concat()));

        let harness = String::from_utf8_lossy(&runtime::file("unit/unity.c"))
            .replace("#include MARKWELL_UNITY", &format!("#include \"../{unity}\""));
        let built =
            link.add_library(&format!("{OWN_FOLDER}/harness.c"), Some(Blob::new(harness)), &[])?;
        built.map_err(|message| link::unusable(self, &message))?;
        link.finish(&[])
    }

    fn job(&self, _setup: &Setup, _program: &Program, selected: Option<&[&Test]>, job: Job) -> Job {
        with_selection(job, selected)
    }

    /// A message is Unity's own line: `FILE:LINE:TEST:FAIL: Expected 1 Was 2`.
    fn read(&self, seen: &Observation) -> Log {
        let mut log = log::read(&seen.reply);
        log.finished = matches!(seen.end, End::Exit(_))
            && log.interrupted().is_none()
            && !log.tests.is_empty();
        let line = regex::regex!(r"([^\s:]*):(\d{1,7}):\w+:FAIL:?(.*)");
        for problem in
            log.tests.iter_mut().filter_map(|(_, ending)| Some(&mut ending.as_mut()?.problem))
        {
            let message = anstream::adapter::strip_str(&problem.message).to_string();
            if let Some(found) = line.captures(&message) {
                problem.frames = vec![(found[1].to_owned(), found[2].parse().unwrap_or(0))];
                problem.message = found[3].trim().to_owned();
            }
        }
        log
    }

    fn without_tests(&self, file: &str, source: &[u8], tests: &[&Test]) -> Option<String> {
        let tree = languages::of_file(file)?.parse(source).ok()?;
        let named = |test: &&Test| Definition { class: String::new(), name: test.id.clone() };
        let source = blank::functions(&tree, &Vec::from_iter(tests.iter().map(named)))?;
        let uses = regex::regex!(
            r"(?:\bRUN_TEST\s*\(|(?:(?:static|extern)\s+)?\bvoid\s)\s*(\w+)[^;{\n]*;"
        );
        let is_hidden = |it: &regex::Captures| tests.iter().any(|test| test.id == it[1]);
        let ranges = uses.captures_iter(&source).filter(is_hidden).map(|it| it.get_match().range());
        Some(blank::without(&source, ranges.collect(), ""))
    }
}

fn test_function() -> &'static regex::bytes::Regex {
    regex!(r"(?-u)\bvoid\s+((?:test|spec|should)\w*)\s*\(\s*(?:void)?\s*\)\s*\{")
}

fn test_names(source: &[u8]) -> Vec<String> {
    let code = without_comments(source);
    test_function().captures_iter(&code).map(|it| String::from_utf8_lossy(&it[1]).into()).collect()
}

fn has_runner(source: &[u8]) -> bool {
    regex!(r"\bRUN_TEST\b").is_match(&without_comments(source))
}

/// Whether `runner` names a test that `other` defines and that it does not define itself.
fn runs_tests_of(runner: &[u8], other: &[u8]) -> bool {
    let (own, code) = (test_names(runner), without_comments(runner));
    let code = String::from_utf8_lossy(&code);
    test_names(other)
        .iter()
        .any(|name| !own.contains(name) && scan::words(&code).any(|it| it == name))
}
