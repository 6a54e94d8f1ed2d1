//! Reads the script that starts `JSONTestRunner`, usually `run_tests.py`.

use super::scripts::ENTRY;
use crate::diag::Result;
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::unit::discovery::{self, DEFAULT_PATTERN, as_folder};
use crate::model::path;
use crate::syntax::declarations::{Call, Value};

const CLASS: &str = "JSONTestRunner";

pub struct Runner {
    pub file: String,
    /// The folder that it searches.
    pub folder: String,
    /// The files that it finds there.
    pub tests: Vec<String>,
    /// The visibility of a test that states none.
    pub hidden: bool,
}

pub fn has_runner(project: &Project) -> bool {
    !candidates(project).is_empty()
}

fn candidates(project: &Project) -> Vec<&String> {
    let starts_it = regex::regex!(r"(?m)^[^#\n]*\bJSONTestRunner\s*\(");
    let is_runner = |name: &&String| {
        discovery::is_module(name)
            && !name.contains("autograder_utils/")
            && starts_it.is_match(&project.text(name))
    };
    project.files.keys().filter(is_runner).collect()
}

pub fn read(project: &Project, draft: &mut Draft) -> Result<Runner> {
    let file = find(project)?;
    let unparsed = || project.error(file, "this has a syntax error", "correct it");
    let calls = discovery::module(project, file).ok_or_else(unparsed)?.calls;
    let mut runner =
        Runner { file: file.clone(), folder: String::new(), tests: Vec::new(), hidden: false };
    for call in &calls {
        let text = |position, keyword| text_argument(project, file, call, position, keyword);
        match call.name() {
            "discover" => {
                let start = text(0, "start_dir")?.unwrap_or_default();
                let start = as_folder(start.trim_start_matches("/autograder/source"));
                let is_there = project.files.keys().any(|name| name.starts_with(&start));
                let start = if is_there { start } else { format!("{}{start}", path::folder(file)) };
                let pattern = text(1, "pattern")?.unwrap_or(DEFAULT_PATTERN);
                runner.tests.extend(discovery::discover(project, &start, pattern));
                runner.folder = start;
            }
            CLASS => {
                runner.hidden |= text(5, "visibility")?.is_some_and(|it| it != "visible");
                for (position, option) in [(3, "failfast"), (7, "post_processor")] {
                    if call.argument(position, option).is_some_and(|it| !is_off(it)) {
                        draft.left_out.push(format!(
                            "`{option}` at {file}:{}: it can change the marks on Gradescope",
                            call.line
                        ));
                    }
                }
            }
            _ => {}
        }
    }
    let chooses =
        |call: &&Call| call.name().starts_with("loadTestsFrom") || call.name() == "makeSuite";
    let other = calls.iter().find(chooses);
    if other.is_some() || calls.iter().filter(|call| call.name() == "discover").count() != 1 {
        let place = other.map_or(file.clone(), |call| format!("{file}:{}", call.line));
        let help = "make it load them with one call such as `unittest.defaultTestLoader.discover('tests')`";
        return Err(project.error(
            &place,
            "only running this would tell which tests it loads",
            help,
        ));
    }
    runner.tests.retain(|name| name != file);
    Ok(runner)
}

/// The runner that `run_autograder` names, or else the only one.
fn find(project: &Project) -> Result<&String> {
    let (all, script) = (candidates(project), project.text(ENTRY));
    let lines = || script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let is_named = |name: &&String| {
        lines().flat_map(|it| it.split([' ', '/', '"', '\''])).any(|it| it == path::name(name))
    };
    let named = Vec::from_iter(all.iter().copied().filter(is_named));
    match (&named[..], &all[..]) {
        ([file], _) | ([], [file]) => Ok(file),
        (_, []) => {
            let message = format!("this autograder does not use unittest with {CLASS}");
            let help = "only that kind can be imported; for other tests, start with `markwell new ID --framework NAME`";
            Err(project.error(ENTRY, message, help))
        }
        _ => {
            let message = format!("several files start {CLASS}");
            Err(project.error(ENTRY, message, "make this script run just one of them"))
        }
    }
}

fn is_off(value: &Value) -> bool {
    matches!(value, Value::Other(it) if it == "None" || it == "False")
}

fn text_argument<'a>(
    project: &Project,
    file: &str,
    call: &'a Call,
    position: usize,
    keyword: &str,
) -> Result<Option<&'a str>> {
    match call.argument(position, keyword).filter(|it| !is_off(it)) {
        None => Ok(None),
        Some(Value::Text(text)) => Ok(Some(text)),
        Some(_) => {
            let message =
                format!("only running this would tell the `{keyword}` of `{}`", call.name());
            Err(project.error(
                &format!("{file}:{}", call.line),
                message,
                "write it as a plain string",
            ))
        }
    }
}
