//! Reads an autograder's shell scripts, `run_autograder` and `setup.sh`.

use regex::regex;

use crate::config::helpers::normalize_path;
use crate::diag::Result;
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::shell;
use crate::import::unit::packages::Packages;
use crate::model::path;
use crate::model::text::listed;

pub const ENTRY: &str = "run_autograder";
const SETUP: &str = "setup.sh";
/// Commands that have no effect on the marks.
const HARMLESS: [&str; 8] = ["cd", "set", "mkdir", "chmod", "ls", "pwd", "echo", "exit"];

/// What `run_autograder` takes from a submission.
pub struct Submitted {
    /// The files that it names, the program first.
    pub names: Vec<String>,
    /// Whether it may take other files too.
    pub takes_all: bool,
}

/// Each command of a script, with its words if it has no expansion or redirection.
fn commands(project: &Project, script: &str) -> Vec<(String, Option<Vec<String>>)> {
    let text = project.text(script).replace("\\\n", " ");
    let text = regex!(r"(?m)(^|[ \t])#.*").replace_all(&text, "");
    let command = |it: &str| (it.to_owned(), shell::words(it));
    text.lines().flat_map(shell::split_commands).map(command).collect()
}

pub fn submitted(
    project: &Project,
    runner: &str,
    program: &str,
    draft: &mut Draft,
) -> Result<Submitted> {
    let (mut names, mut takes_all, mut others) = (Vec::new(), false, Vec::new());
    for (command, words) in commands(project, ENTRY) {
        let words = words.unwrap_or_default();
        let words =
            Vec::from_iter(words.iter().map(String::as_str).filter(|it| !it.starts_with('-')));
        match words[..] {
            ["cp" | "mv", ref sources @ .., target]
                if sources.iter().all(|it| in_submission(it).is_some()) =>
            {
                for name in sources.iter().filter_map(|it| in_submission(it)) {
                    if name.contains(['*', '?', '{']) || !path::name(&name).contains('.') {
                        takes_all = true;
                        continue;
                    }
                    let new = path::name(target);
                    if new.trim_matches('.').contains('.') && new != path::name(&name) {
                        draft.left_out.push(format!(
                            "the renaming of {name} to {new} in {ENTRY}: edit the tests to use {name}"
                        ));
                    }
                    names.extend((!names.contains(&name)).then_some(name));
                }
            }
            [tool, file]
                if shell::is_interpreter(tool) && path::name(file) == path::name(runner) => {}
            [tool, ..] if HARMLESS.contains(&tool) => {}
            _ if command.contains(path::name(runner)) && command.contains("results/") => {}
            _ => {
                takes_all |= command.to_lowercase().contains("submi");
                others.push(command);
            }
        }
    }
    warn(ENTRY, &others, "they do not run here, so check whether the marks depend on them", draft);
    takes_all |= names.is_empty();
    match names.iter().position(|name| path::name(name) == path::name(program)) {
        Some(index) => names[..=index].rotate_right(1),
        None if takes_all => names.insert(0, program.to_owned()),
        None => {
            let taken = listed(names.iter().map(String::as_str), 5);
            let message = format!("this takes {taken} from a submission, and not {program}");
            return Err(project.error(ENTRY, message, &format!("pass --program {}", names[0])));
        }
    }
    Ok(Submitted { names, takes_all })
}

/// The part of a path that follows the submission's folder.
fn in_submission(path: &str) -> Option<String> {
    let found = regex!(r"\A(?:/autograder/|\.\.?/)?submission(/.*)?\z").captures(path)?;
    Some(normalize_path(found.get(1).map_or("", |it| it.as_str())))
}

pub fn packages(project: &Project, draft: &mut Draft) -> Vec<String> {
    let (mut packages, mut others) = (Packages::default(), Vec::new());
    for (command, words) in commands(project, SETUP) {
        let words = words.unwrap_or_default();
        if !packages.add_command(&words, project, draft) && !is_usual_setup(&words) {
            others.push(command);
        }
    }
    if packages.files.is_empty() && project.files.contains_key("requirements.txt") {
        packages.add_file("requirements.txt", project, draft);
    }
    warn(
        SETUP,
        &others,
        "install what the tests need, and name it in `tools` or `packages`",
        draft,
    );
    packages.names
}

/// Whether the command does no more than install the interpreter.
fn is_usual_setup(words: &[String]) -> bool {
    let usual =
        regex!(r"\A(-.*|update|upgrade|install|python[\d.]*(-(pip|dev|venv|distutils))?)\z");
    match shell::without_launcher(words) {
        [tool, rest @ ..] if tool.starts_with("apt") => rest.iter().all(|it| usual.is_match(it)),
        [tool, ..] => HARMLESS.contains(&tool.as_str()),
        [] => false,
    }
}

fn warn(script: &str, commands: &[String], advice: &str, draft: &mut Draft) {
    if !commands.is_empty() {
        let quoted = Vec::from_iter(commands.iter().map(|it| format!("`{it}`")));
        let commands = listed(quoted.iter().map(String::as_str), 5);
        draft.left_out.push(format!("{commands} in {script}: {advice}"));
    }
}
