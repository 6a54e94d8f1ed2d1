//! Turns a Classroom test that runs pytest, unittest or Jest into a suite of unit tests.

use std::collections::BTreeMap;

use regex::regex;

use super::repository::{self, Repository};
use super::selection::{Result, Selection};
use super::test::ClassroomTest;
use super::{jest, pytest, unittest};
use crate::import::draft::{Draft, Part, UnitTests};
use crate::import::project::Project;
use crate::import::shell::{self, split_commands};
use crate::import::unit::packages::Packages;
use crate::import::unit::{files, solution};
use crate::languages;
use crate::model::Sharing;
use crate::model::text::listed;

/// A command that starts a framework.
struct Command {
    select: fn(&Project, &[String]) -> Result<Selection>,
    arguments: Vec<String>,
    env: BTreeMap<String, String>,
}

/// Returns `None` if the test runs none of these frameworks.
pub fn convert(
    test: &ClassroomTest,
    repository: &Repository,
    program: &str,
    draft: &mut Draft,
) -> Option<Result<Part>> {
    let mut before = split_commands(&test.run);
    let command = match test.is_pytest_grader {
        true => Command {
            select: |it, _| pytest::of_grader(it),
            arguments: Vec::new(),
            env: BTreeMap::new(),
        },
        false => recognise(&shell::words(before.pop()?)?, Some(repository))?,
    };
    Some(repository.project().and_then(|project| {
        let packages = packages(test, &before, project, draft)?;
        let mut selection = (command.select)(project, &command.arguments)?;
        selection.env.extend(command.env);
        part(test, project, selection, packages, program, draft)
    }))
}

/// With a `repository`, this follows `npm test` to its script.
fn recognise(words: &[String], repository: Option<&Repository>) -> Option<Command> {
    let is_variable = |word: &&String| regex!(r"\A([A-Za-z_]\w*=|(cross-)?env\z)").is_match(word);
    let (variables, words) = words.split_at(words.iter().take_while(is_variable).count());
    let env = variables.iter().filter_map(|it| it.split_once('='));
    let env =
        env.filter(|(name, _)| *name != "NODE_OPTIONS").map(|(name, it)| (name.into(), it.into()));
    let words = Vec::from_iter(shell::without_launcher(words).iter().map(String::as_str));
    let is_jest = |word: &str| regex!(r"\A(.*node_modules/.*/)?jest(\.js)?\z").is_match(word);
    let (select, arguments): (fn(&Project, &[String]) -> _, _) = match words[..] {
        _ if words.contains(&"|") => return None,
        ["pytest" | "py.test" | "pytest-3", ref rest @ ..] => (pytest::select, rest),
        ["unittest", ref rest @ ..] => (unittest::select, rest),
        [tool, ref rest @ ..]
        | ["npx" | "yarn" | "node", tool, ref rest @ ..]
        | ["npx" | "node", "-y" | "--yes" | "--experimental-vm-modules", tool, ref rest @ ..]
            if is_jest(tool) =>
        {
            (jest::select, rest)
        }
        ["npm" | "yarn", "run" | "run-script", script, ref rest @ ..]
        | ["npm" | "yarn", script @ ("test" | "t"), ref rest @ ..] => {
            let mut command = of_script(if script == "t" { "test" } else { script }, repository?)?;
            // npm keeps the options before `--` for itself.
            let end = rest.iter().position(|it| *it == "--").unwrap_or(rest.len());
            let is_passed =
                |(at, it): &(usize, &&str)| words[0] != "npm" || *at > end || !it.starts_with('-');
            command
                .arguments
                .extend(rest.iter().enumerate().filter(is_passed).map(|it| it.1.to_string()));
            command.env.extend(env);
            return Some(command);
        }
        _ => return None,
    };
    Some(Command {
        select,
        arguments: arguments.iter().map(|it| it.to_string()).collect(),
        env: env.collect(),
    })
}

/// npm also runs `pretest` and `posttest`, which could fail a submission.
fn of_script(name: &str, repository: &Repository) -> Option<Command> {
    let scripts = &jest::manifest(repository.project().ok()?)["scripts"];
    let has_hooks = ["pre", "post"].iter().any(|it| scripts[format!("{it}{name}")].is_string());
    let [script] = split_commands(scripts[name].as_str()?)[..] else { return None };
    recognise(&shell::words(script).filter(|_| !has_hooks)?, None)
}

/// The packages that the test installs. `before` are the commands that `run` has before the tests.
fn packages(
    test: &ClassroomTest,
    before: &[&str],
    project: &Project,
    draft: &mut Draft,
) -> Result<Vec<String>> {
    let mut packages = Packages::default();
    let harmless = regex!(r"\A(sudo )?((npm|yarn) (install|ci|i)\b|yarn\z|apt(-get)? update)");
    for command in split_commands(&test.setup).into_iter().chain(before.iter().copied()) {
        let words = shell::words(command).unwrap_or_default();
        if packages.add_command(&words, project, draft) || harmless.is_match(command) {
            continue;
        } else if before.contains(&command) {
            return Err(format!("its result also depends on `{command}`"));
        }
        draft.left_out.push(format!("`{command}` in the test `{}`", test.name));
    }
    Ok(packages.names)
}

fn part(
    test: &ClassroomTest,
    project: &Project,
    selection: Selection,
    packages: Vec<String>,
    program: &str,
    draft: &mut Draft,
) -> Result<Part> {
    let program = repository::locate(project, program);
    if selection.files.contains(&program) {
        return Err(format!("its tests are in {program}, which is the student's file"));
    }
    let helpers = repository::helpers(project, &selection, &program);
    let Selection { framework, files: tests, patterns: selected, env, notes, .. } = selection;
    let wall_timeout = Some(test.minutes * 60.0);
    let mut unit =
        UnitTests { framework, packages, env, selected, wall_timeout, ..UnitTests::default() };
    files::copy(project, &tests, &helpers, &mut unit, draft);
    solution::take(project, &program, draft);
    notes.into_iter().for_each(|note| draft.note(note));
    if !test.output.trim().is_empty() {
        draft.note(format!(
            "the output of the test `{}` is not compared; its unit tests decide",
            test.name
        ));
    }

    // Each suite needs only the files that its own tests use.
    let mut used = repository::used(project, &[tests, helpers].concat(), framework);
    used.sort_by_key(|name| *name != program);
    let language = languages::id_of_file(&program);
    let (sources, data): (Vec<_>, Vec<_>) = used.into_iter().partition(|name| {
        *name == program || (language.is_some() && languages::id_of_file(name) == language)
    });
    let is_named = project.files.contains_key(&program) && !sources.is_empty();
    let programs =
        if is_named { sources.clone() } else { [vec![program.clone()], sources.clone()].concat() };
    let others = Vec::from_iter(
        sources.iter().chain(&data).filter(|it| **it != program).map(String::as_str),
    );
    if !others.is_empty() {
        draft.note(format!(
            "as in Classroom, each submission and the reference must have {}. Copy any that students \
             don't write to beside the suite, and name them in `support`",
            listed(others, 5)
        ));
    }
    Ok(Part {
        name: test.name.clone(),
        sharing: if test.is_pytest_grader { Sharing::ByWeight } else { Sharing::AllOrNothing },
        unit: Some(unit),
        ..Part::new(&programs.join("|"), test.points.clone(), Vec::new())
    })
}
