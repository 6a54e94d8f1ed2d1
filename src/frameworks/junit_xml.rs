//! Any tool that the suite's own command starts, and that writes JUnit XML.

use std::time::Duration;

use regex::regex;

use super::c;
use super::framework::{Framework, Info, Setup, add};
use super::log::{EARLY_EXIT, Ending, Log, Problem, Status, Test};
use super::xml::Element;
use crate::model::{Blob, End, Files, GraderError, Job, Limits, Observation, Program, path};
use crate::{encoding, languages};

/// CTest and cargo-nextest take an exit status of 0 for a pass. Rust's tests and GoogleTest print
/// the first of these texts before a test, and the second if it has run to its end.
const PROGRESS_SIGNS: [(&str, &str); 2] =
    [("running 1 test\n", "test result: "), ("[ RUN      ] ", "[       OK ] ")];
/// What CTest puts in place of the rest of a long output.
const TRUNCATED: &str = "was removed since it exceeds";

const NEXTEST_SETTINGS: &str = ".config/nextest.toml";

pub struct JunitXml;

impl Framework for JunitXml {
    fn info(&self) -> Info {
        Info {
            key: "junit-xml",
            name: "JUnit XML",
            own_keys: &["build", "run", "report", "run_one"],
            startup: Duration::from_secs(30),
            ..Info::default()
        }
    }

    fn test_files(&self, files: &Files) -> Vec<String> {
        files.keys().cloned().collect()
    }

    fn program(&self, setup: &Setup) -> Result<Program, GraderError> {
        let mut program = setup.combined();
        let pattern =
            path::glob(&setup.options.report).map_err(|it| GraderError(it.to_string()))?;
        let (folder, main) = (&program.recipe.layout.folder, &program.main);
        // A report must be written by this run.
        let is_report =
            |name: &str| name.strip_prefix(folder).is_some_and(|it| pattern.is_match(it));
        let support = &program.recipe.layout.support;
        let is_input =
            |name: &str| name == main || support.contains(name) || languages::is_build_file(name);
        program.files.retain(|name, _| is_input(name) || !is_report(name));
        let settings = setup.files.get(NEXTEST_SETTINGS).and_then(|it| with_output_of_passes(it));
        settings.into_iter().for_each(|it| add(&mut program, NEXTEST_SETTINGS, Blob::new(it)));
        c::give_way_to_test_main(&mut program);
        // With no `build`, it is `run` that compiles. The program may not compile on its own.
        if languages::get(program.recipe.language).info().is_compiled {
            program.recipe.build.get_or_insert_with(|| vec!["true".to_owned()]);
        }
        Ok(program)
    }

    /// The names are arguments of the shell, so that they stay text whatever they hold.
    fn program_for_one(&self, setup: &Setup) -> Option<Program> {
        let places = [("{program}", "\"$0\""), ("{class}", "\"$1\""), ("{name}", "\"$2\"")];
        let script = places
            .iter()
            .fold(setup.options.run_one.clone()?, |it, (from, to)| it.replace(from, to));
        let mut program = self.program(setup).ok()?;
        program.recipe.run = Some(["sh", "-c", &script, "{program}"].map(String::from).into());
        Some(program)
    }

    /// The command may run a compiler, so each limit that is left at its default is that of a build.
    fn job(&self, setup: &Setup, _: &Program, selected: Option<&[&Test]>, mut job: Job) -> Job {
        let (usual, build, own) = (Limits::default(), Limits::for_build(), &mut job.limits);
        own.memory = if own.memory == usual.memory { build.memory } else { own.memory };
        own.processes =
            if own.processes == usual.processes { build.processes } else { own.processes };
        own.output = own.output.max(build.output);
        let names = selected.into_iter().flatten().flat_map(|it| [&it.class, &it.function]);
        job.args = names.cloned().collect();
        Job { collect_matching: Some(setup.options.report.clone()), merge_stderr: true, ..job }
    }

    fn build_error(&self, seen: &Observation) -> Option<Vec<u8>> {
        let error = regex::bytes::regex!(
            r"(?m-u)^(\S+:\d+(:\d+)?: (fatal )?error: |error(\[E\d+\]|: could not compile)|.*(COMPILATION ERROR|undefined reference to))"
        );
        let output = anstream::adapter::strip_bytes(&seen.stdout).into_vec();
        let has_no_report = matches!(seen.end, End::Exit(1..)) && self.read(seen).tests.is_empty();
        (has_no_report && error.is_match(&output)).then_some(output)
    }

    fn read(&self, seen: &Observation) -> Log {
        let mut log = Log::default();
        for report in seen.files.values().map(|bytes| Element::parse(bytes)) {
            let cases = report.find(&["testcase"]).into_iter().filter(|case| case.is_closed);
            log.tests.extend(cases.map(|case| (test(case), Some(ending(case)))));
        }
        // A tool that runs tests in parallel reports them in a different order each time.
        log.tests.sort_by(|(a, _), (b, _)| a.id.cmp(&b.id));
        log.finished = matches!(seen.end, End::Exit(_)) && !seen.files.is_empty();
        log
    }
}

/// The settings of cargo-nextest, changed so that its report has what a passing test printed.
fn with_output_of_passes(settings: &[u8]) -> Option<String> {
    let mut settings: toml::Table = encoding::guess(settings).parse().ok()?;
    for (_, profile) in settings.get_mut("profile")?.as_table_mut()? {
        if let Some(report) = profile.get_mut("junit").and_then(toml::Value::as_table_mut) {
            report.insert("store-success-output".to_owned(), true.into());
        }
    }
    Some(settings.to_string())
}

fn has_exited_early(case: &Element) -> bool {
    let output = case.child("system-out").map_or("", |it| &it.text);
    let stops = |(start, end): &(&str, &str)| output.contains(start) && !output.contains(end);
    PROGRESS_SIGNS.iter().any(stops) && !output.contains(TRUNCATED)
}

fn test(case: &Element) -> Test {
    let (class, function) = (case.get("classname").to_owned(), case.get("name").to_owned());
    let name = match class.is_empty() || class == function {
        true => function.clone(),
        false => format!("{class}.{function}"),
    };
    Test { id: name.clone(), name, class, function, ..Test::default() }
}

fn ending(case: &Element) -> Ending {
    let status = case.get("status");
    if let Some(failure) = case.child("failure").or_else(|| case.child("error")) {
        Ending::new(Status::Failed, problem(case, failure))
    } else if status.starts_with("fail") || status == "error" {
        Ending::new(Status::Failed, problem(case, &Element::default()))
    } else if case.child("skipped").is_some() || ["notrun", "disabled", "skipped"].contains(&status)
    {
        Ending::new(Status::Skipped, Problem::default())
    } else if has_exited_early(case) {
        Ending::new(
            Status::Failed,
            Problem { exception: EARLY_EXIT.to_owned(), ..Problem::default() },
        )
    } else {
        Ending::new(Status::Passed, Problem::default())
    }
}

fn problem(case: &Element, failure: &Element) -> Problem {
    let printed = || {
        Vec::from_iter(case.find(&["system-out", "system-err"]).iter().map(|it| &*it.text)).concat()
    };
    let details =
        Some(failure.text.clone()).filter(|it| !it.trim().is_empty()).unwrap_or_else(printed);
    let place = regex!(r#"([\w./+-]+\.[A-Za-z]\w*)(?::|", line )(\d{1,7})"#);
    let frames =
        place.captures_iter(&details).map(|it| (it[1].to_owned(), it[2].parse().unwrap_or(0)));
    let stack = regex!(
        r"^\s*(at |\d+: |\.\.\. \d+ more|stack backtrace:|note: run with|thread .* panicked at .*:$)"
    );
    // A message that only names the result or the place leaves the values to the details.
    let stated = failure.get("message");
    let message = match stated.contains(' ') && !stated.contains("panicked at") {
        true => stated.to_owned(),
        false => Vec::from_iter(details.lines().filter(|it| !stack.is_match(it))).join("\n"),
    };
    let named = regex!(r"\A[\w.$]*?(\w+(?:Error|Exception))\b");
    let exception = [failure.get("type"), stated].into_iter().find_map(|it| named.captures(it));
    let exception = exception.map(|it| it[1].to_owned()).filter(|it| !it.contains("Assertion"));
    Problem {
        exception: exception.unwrap_or_default(),
        message,
        frames: frames.collect(),
        ..Problem::default()
    }
}
