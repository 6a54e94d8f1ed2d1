//! Catch2, versions 2 and 3. It needs no harness: its XML reporter writes each test as it runs.

use std::time::Duration;

use regex::bytes::{Regex, regex};

use super::link::{self, Link};
use super::{includes, macros};
use crate::frameworks::framework::{Framework, Info, OWN_FOLDER, Setup, provided};
use crate::frameworks::log::{Ending, Log, Problem, Status, Test, UNNAMED_EXCEPTION};
use crate::frameworks::xml::Element;
use crate::languages::{has_main, scan};
use crate::model::{
    Blob, Files, GraderError, Job, Observation, Program, REPLY_ARGUMENT, Recipe, path,
};

/// Debian and Ubuntu install `catch.hpp` here, and older courses include it with no folder.
const SYSTEM_HEADERS: &str = "/usr/include/catch2";

pub struct Catch2;

fn test_macro() -> &'static Regex {
    regex!(r"(?-u)\b(\w*TEST_CASE\w*|(CATCH_)?SCENARIO(_METHOD)?)\s*\(")
}

impl Framework for Catch2 {
    fn info(&self) -> Info {
        Info {
            key: "catch2",
            name: "Catch2",
            language: "cpp",
            debian_packages: &["catch2"],
            startup: Duration::from_secs(2),
            markers: Some(("<TestCase ", "</TestCase>")),
            separates_files: true,
            ..Info::default()
        }
    }

    fn require(&self, recipe: &mut Recipe, _provided: &Files, _helpers: &Files) -> Files {
        link::require_named_folders(recipe);
        Files::new()
    }

    fn probe(&self) -> Option<Result<Program, GraderError>> {
        link::probe(&["catch2/catch.hpp", "catch2/catch_test_macros.hpp"]).map(Ok)
    }

    fn test_files(&self, files: &Files) -> Vec<String> {
        macros::files_with(files, test_macro())
    }

    fn program(&self, setup: &Setup) -> Result<Program, GraderError> {
        let mut link = Link::new(setup, &self.test_files(setup.files))?;
        link.program.recipe.flags.extend(["-idirafter", SYSTEM_HEADERS].map(String::from));
        let wants_main = regex!(r"(?m-u)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_MAIN\b.*");
        // Catch2's `main` takes long to compile, so it is moved to a source that the class shares.
        let names = Vec::from_iter(link.provided_sources().map(|(name, _)| name.clone()));
        for name in names {
            let source = wants_main.replace_all(&link.program.files[&name], b"").into_owned();
            link.program.files.insert(name, Blob::new(source));
        }
        let files = provided(&link.program);
        let runners = macros::files_with(&files, regex!(r"\bCatch::Session\b"));
        let folder = link.program.recipe.layout.folder.clone();
        let test = link.test.strip_prefix(&folder).unwrap_or_default().to_owned();
        let is_separate = |name: &&String| {
            has_main(&files[*name])
                && !setup.run.contains(name)
                && !test_macro().is_match(&files[*name])
        };
        let runner = runners.iter().find(is_separate).filter(|_| !runners.contains(&test));
        link.sources.extend(runner.map(|name| format!("{folder}{name}")));
        let needs_main = runner.is_none() && !runners.contains(&test);

        // Without signal handlers, Catch2 before 2.13.5 also compiles with glibc 2.34.
        let mut flags = Vec::from(["-O0", "-DCATCH_CONFIG_NO_POSIX_SIGNALS"].map(String::from));
        flags.extend((!needs_main).then(|| "-DCATCH_AMALGAMATED_CUSTOM_MAIN".to_owned()));
        let own = |source: String| (format!("{OWN_FOLDER}/catch.cpp"), Some(Blob::new(source)));
        let (library, installed): (_, &[&str]) =
            match (link.find_provided("catch_amalgamated.cpp"), single_header(&files, &test)) {
                (Some(name), _) => (Some((name, None)), &[]),
                (None, Some(header)) => {
                    (needs_main.then(|| own(main_source(&files[&test], &header))), &[])
                }
                (None, None) => {
                    let check = "#include <catch2/catch_version_macros.hpp>\n".to_owned();
                    (Some(own(check)), &["-lCatch2Main", "-lCatch2"])
                }
            };
        if let Some((name, source)) = library {
            link.add_library(&name, source, &flags)?.map_err(|it| link::unusable(self, &it))?;
        }
        link.finish(installed)
    }

    fn job(&self, _setup: &Setup, _program: &Program, selected: Option<&[&Test]>, job: Job) -> Job {
        let escaped =
            |test: &&Test| regex::regex!(r"[^\w ]").replace_all(&test.id, r"\$0").into_owned();
        let names = selected.map(|tests| Vec::from_iter(tests.iter().map(escaped)).join(","));
        let options =
            ["--reporter", "xml", "--order", "decl", "--rng-seed", "1", "--out", REPLY_ARGUMENT];
        Job {
            args: options.map(String::from).into_iter().chain(names).collect(),
            reply: true,
            ..job
        }
    }

    fn read(&self, seen: &Observation) -> Log {
        let document = Element::parse(&seen.reply);
        let finished = document.children.first().is_some_and(|root| root.is_closed);
        let mut log = Log { finished, ..Log::default() };
        for case in document.find(&["TestCase"]) {
            let name = case.get("name").to_owned();
            let line = case.get("line").parse().unwrap_or(0);
            // Catch2 reports a crash, completes its report, and then ends.
            let has_ended = case.is_closed && case.find(&["FatalErrorCondition"]).is_empty();
            log.tests.push((
                Test { id: name.clone(), name, line, ..Test::default() },
                has_ended.then(|| ending(case)),
            ));
        }
        log.finished &= log.interrupted().is_none();
        log
    }

    fn without_tests(&self, _file: &str, source: &[u8], tests: &[&Test]) -> Option<String> {
        macros::without_tests(source, test_macro(), tests)
    }
}

/// The operand of an `#include` for the header of version 2, if `test` uses that version.
fn single_header(files: &Files, test: &str) -> Option<String> {
    let used = includes::closure(files, test).files;
    if let Some(own) = used.iter().find(|name| path::name(name) == "catch.hpp") {
        return Some(format!("\"{own}\""));
    }
    let sources = used.iter().map(String::as_str).chain([test]);
    let mut lines = sources.flat_map(|name| scan::includes(&files[name]));
    lines.find(|it| path::name(&it.name) == "catch.hpp").map(|it| format!("<{}>", it.name))
}

/// A source with Catch2's `main`, and with the options that `test` defines.
fn main_source(test: &[u8], header: &str) -> String {
    let options = regex!(r"(?m-u)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_.*\n").find_iter(test);
    let options = String::from_iter(options.map(|it| String::from_utf8_lossy(it.as_bytes())));
    format!("{options}#define CATCH_CONFIG_MAIN\n#include {header}\n")
}

fn ending(case: &Element) -> Ending {
    let result = case.child("OverallResult");
    let (success, skips) = result.map_or(("", ""), |it| (it.get("success"), it.get("skips")));
    let output = result.and_then(|it| it.child("StdOut")).map(|it| it.text.trim().to_owned());
    let problem = first_problem(case);
    let status = match (success == "true", &problem) {
        // It may fail, or is expected to.
        (true, Some(_)) => Status::Skipped,
        (true, None) if skips.is_empty() || skips == "0" => Status::Passed,
        (true, None) => Status::Skipped,
        (false, _) => Status::Failed,
    };
    let stops = |it: &&Element| {
        it.name != "Expression"
            || (it.get("success") != "true" && it.get("type").contains("REQUIRE"))
    };
    let went_on = status == Status::Failed
        && !case.find(&["Expression", "Exception", "Failure"]).iter().any(stops);
    Ending {
        output: output.unwrap_or_default(),
        went_on,
        ..Ending::new(status, problem.unwrap_or_default())
    }
}

fn first_problem(parent: &Element) -> Option<Problem> {
    let text =
        |element: &Element, name| element.child(name).map_or("", |it| it.text.trim()).to_owned();
    let mut notes = String::new();
    parent.children.iter().find_map(|child| {
        let frames =
            vec![(child.get("filename").to_owned(), child.get("line").parse().unwrap_or(0))];
        let is_only_a_condition =
            child.get("type").starts_with("CHECKED_") || child.get("type") == "CHECK_NOFAIL";
        let (exception, message) = match &*child.name {
            "Section" => {
                let inner = first_problem(child)?;
                let part = format!("{} {}", child.get("name"), inner.part).trim().to_owned();
                return Some(Problem { part, ..inner });
            }
            "Info" => {
                notes += &format!("\n{}", child.text.trim());
                return None;
            }
            "Expression" if child.get("success") == "true" || is_only_a_condition => return None,
            "Expression" if child.child("Exception").is_some() => {
                (UNNAMED_EXCEPTION, text(child, "Exception"))
            }
            "Expression" if child.get("type").contains("THROWS") => {
                ("", "The expected exception was not thrown.".to_owned())
            }
            "Expression" => ("", text(child, "Expanded")),
            "Exception" => (UNNAMED_EXCEPTION, child.text.trim().to_owned()),
            "Failure" => ("", child.text.trim().to_owned()),
            _ => return None,
        };
        Some(Problem {
            exception: exception.to_owned(),
            message: message + &notes,
            frames,
            part: String::new(),
        })
    })
}
