//! Turns `pip install` commands and requirements files into a suite's `packages`.

use regex::regex;

use crate::config::helpers::normalize_path;
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::shell;

/// What the framework asks for by itself, and tools that no test imports.
const NOT_NEEDED: &str = "pytest gradescope-utils pip setuptools wheel pytest-cov coverage flake8 \
    pylint black autopep8 isort ruff iniconfig pluggy atomicwrites exceptiongroup tomli colorama";
/// The options of `pip install` that take a value.
const WITH_VALUE: [&str; 7] =
    ["-i", "--index-url", "--extra-index-url", "-f", "--find-links", "-c", "--constraint"];

#[derive(Default)]
pub struct Packages {
    pub names: Vec<String>,
    /// The requirements files that were read.
    pub files: Vec<String>,
}

impl Packages {
    /// Takes the packages of a `pip install`. Returns false for any other command.
    pub fn add_command(&mut self, words: &[String], project: &Project, draft: &mut Draft) -> bool {
        let [tool, verb, rest @ ..] = shell::without_launcher(words) else { return false };
        if !shell::is_one_of(tool, &["pip"]) || verb != "install" {
            return false;
        }
        let mut words = rest.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match word {
                "-r" | "--requirement" => self.add_file(words.next().unwrap_or(""), project, draft),
                _ if WITH_VALUE.contains(&word) => drop(words.next()),
                _ if word.starts_with('-') => {}
                _ => self.add(word, draft),
            }
        }
        true
    }

    pub fn add_file(&mut self, name: &str, project: &Project, draft: &mut Draft) {
        let name = normalize_path(name);
        let mut pending = vec![name.trim_start_matches("autograder/source/").to_owned()];
        while let Some(name) = pending.pop() {
            if self.files.contains(&name) {
                continue;
            } else if !project.files.contains_key(&name) {
                draft.note(format!("{name} is missing, so add its libraries to `packages`"));
            }
            for line in project.text(&name).lines() {
                let line =
                    line.split('#').next().unwrap_or_default().trim_matches([' ', '\t', '\\']);
                match line.strip_prefix("-r ") {
                    Some(other) => pending.push(normalize_path(other.trim())),
                    None if line.is_empty() || line.starts_with("--") || line.starts_with("-i") => {
                    }
                    None => self.add(line, draft),
                }
            }
            self.files.push(name);
        }
    }

    fn add(&mut self, requirement: &str, draft: &mut Draft) {
        let plain =
            regex!(r"\A([A-Za-z0-9][A-Za-z0-9_.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~][^;]*)?(;.*)?\z");
        let found = plain.captures(requirement);
        let key = found.as_ref().map(|it| it[1].to_lowercase().replace('_', "-"));
        if NOT_NEEDED.split(' ').any(|it| Some(it) == key.as_deref()) {
            return;
        }
        let Some(found) = found.filter(|it| it.get(3).is_none()) else {
            let line = format!(
                "the requirement `{requirement}`: if the tests need it, add its name to `packages`"
            );
            return draft.left_out.extend((!draft.left_out.contains(&line)).then_some(line));
        };
        if found.get(2).is_some() {
            draft.note(
                "`packages` has no versions, so install those that the tests need".to_owned(),
            );
        }
        if !self.names.iter().any(|name| name.eq_ignore_ascii_case(&found[1])) {
            self.names.push(found[1].to_owned());
        }
    }
}
