//! GoogleTest, with GoogleMock.

use std::time::Duration;

use regex::bytes::{Regex, regex};

use super::link::{self, Link};
use super::macros;
use crate::frameworks::framework::{Framework, Info, OWN_FOLDER, Setup, mentions};
use crate::frameworks::log::{self, Log, MARKERS, Test};
use crate::languages::has_main;
use crate::model::{Files, GraderError, Job, Observation, Program, Recipe, path};
use crate::runtime;

pub struct GoogleTest;

fn test_macro() -> &'static Regex {
    regex!(r"(?-u)\b(GTEST_|TYPED_)?TEST(_[FP])?\s*\(")
}

impl Framework for GoogleTest {
    fn info(&self) -> Info {
        Info {
            key: "googletest",
            name: "GoogleTest",
            language: "cpp",
            debian_packages: &["libgtest-dev", "libgmock-dev"],
            startup: Duration::from_secs(2),
            markers: MARKERS,
            separates_files: true,
            ..Info::default()
        }
    }

    fn require(&self, recipe: &mut Recipe, _provided: &Files, _helpers: &Files) -> Files {
        link::require_named_folders(recipe);
        Files::new()
    }

    fn probe(&self) -> Option<Result<Program, GraderError>> {
        link::probe(&["gtest/gtest.h"]).map(Ok)
    }

    fn test_files(&self, files: &Files) -> Vec<String> {
        macros::files_with(files, test_macro())
    }

    fn program(&self, setup: &Setup) -> Result<Program, GraderError> {
        let mut link = Link::new(setup, &self.test_files(setup.files))?;
        let (mut libraries, mut own) = (Vec::new(), Vec::new());
        let uses_mocks = mentions(setup.files, "gmock");
        for (name, library) in [("gmock", "-lgmock"), ("gtest", "-lgtest")] {
            let header = link.find_provided(&format!("{name}/{name}.h"));
            let source = link.find_provided(&format!("{name}-all.cc"));
            // Its headers name each other, and its sources, from the folder above their own.
            for file in header.iter().chain(&source) {
                let above = path::parent(path::folder(file)).unwrap_or_default();
                link.program.recipe.flags.push(format!("-I./{above}"));
            }
            if name == "gtest" || uses_mocks {
                libraries.extend(source.is_none().then_some(library));
                own.extend(source);
            }
        }
        let needs_main = !link.provided_sources().any(|(_, source)| has_main(source));
        let flags = Vec::from_iter(needs_main.then(|| "-DMARKWELL_MAIN".to_owned()));
        let harness =
            (format!("{OWN_FOLDER}/googletest.cpp"), Some(runtime::file("unit/googletest.cpp")));
        for (name, source) in [harness].into_iter().chain(own.into_iter().map(|name| (name, None)))
        {
            link.add_library(&name, source, &flags)?.map_err(|it| link::unusable(self, &it))?;
        }
        libraries.push("-pthread");
        link.finish(&libraries)
    }

    fn job(&self, _setup: &Setup, _program: &Program, selected: Option<&[&Test]>, job: Job) -> Job {
        let names = selected.map(|tests| Vec::from_iter(tests.iter().map(|it| &*it.id)).join(":"));
        let args = Vec::from_iter(names.map(|names| format!("--gtest_filter={names}")));
        Job { args, reply: true, ..job }
    }

    fn read(&self, seen: &Observation) -> Log {
        let mut log = log::read(&seen.reply);
        for ending in log.tests.iter_mut().filter_map(|(_, ending)| ending.as_mut()) {
            let message = &ending.problem.message;
            if message.starts_with("C++ exception with")
                || message.starts_with("Unknown C++ exception")
            {
                ending.problem.exception = log::UNNAMED_EXCEPTION.to_owned();
            }
        }
        log
    }

    fn without_tests(&self, _file: &str, source: &[u8], tests: &[&Test]) -> Option<String> {
        macros::without_tests(source, test_macro(), tests)
    }
}
