//! Finds the tests that a Jest command runs.

use regex::{Regex, RegexBuilder, regex};
use serde_json::Value;

use super::selection::{self, Declared, Result, Selection, split_values, unknown_option};
use crate::import::project::Project;
use crate::import::unit::files::{Mentions, with_tests};
use crate::languages::{self, scan};
use crate::model::path;
use crate::model::text::listed;
use crate::syntax::titles;

const FRAMEWORK: &str = "jest";
pub const MANIFEST: &str = "package.json";

/// Options that change only the report or the speed, without a value and with one.
const FLAGS: &str = "-- -i -b --runInBand --verbose --silent --ci --bail --colors --no-colors --coverage \
    --no-coverage --no-cache --forceExit --detectOpenHandles --passWithNoTests --noStackTrace --json \
    --watchAll --no-watchAll --runTestsByPath --testPathPattern --testPathPatterns true false";
const WITH_VALUE: &str = "-w --maxWorkers --reporters --outputFile --coverageDirectory";

pub fn manifest(project: &Project) -> Value {
    serde_json::from_str(&project.text(MANIFEST)).unwrap_or_default()
}

pub fn select(project: &Project, arguments: &[String]) -> Result<Selection> {
    let (mut words, mut paths, mut title) = (split_values(arguments).into_iter(), Vec::new(), None);
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| unknown_option(word));
        match word {
            "-t" | "--testNamePattern" => title = Some(pattern(value()?)?),
            _ if WITH_VALUE.split_whitespace().any(|it| it == word) => drop(value()),
            _ if FLAGS.split_whitespace().any(|it| it == word) => {}
            _ if word.starts_with('-') => return Err(unknown_option(word)),
            _ => paths.push(pattern(&word.replace("./", "/").replace("/*.", "/.*"))?),
        }
    }
    let (settings, configuration) = settings(project);
    let mut files = test_files(project, &configuration)?;
    files
        .retain(|name| paths.is_empty() || paths.iter().any(|it| it.is_match(&format!("/{name}"))));
    if files.is_empty() {
        return Err("it finds no test in the repository".to_owned());
    }
    let mut patterns = Vec::new();
    if let Some(title) = title {
        let tests = declared(project, &files)?;
        patterns = selection::patterns(&tests, " > ", |it| title.is_match(&it.parts.join(" ")))?;
    }
    let notes = notes(project, &configuration);
    Ok(Selection { framework: FRAMEWORK, files, patterns, settings, notes, ..Selection::default() })
}

/// Jest ignores letter case in the patterns of its command line.
fn pattern(text: &str) -> Result<Regex> {
    let built = RegexBuilder::new(text).case_insensitive(true).build();
    built.map_err(|_| format!("the pattern `{text}` can't be imported"))
}

fn declared(project: &Project, files: &[String]) -> Result<Vec<Declared>> {
    let mut tests = Vec::new();
    for file in files {
        let tree = languages::of_file(file).and_then(|it| it.parse(&project.files[file]).ok());
        let found = tree.filter(|it| it.first_error().is_none()).and_then(|it| titles::read(&it));
        let found = found
            .ok_or(format!("it selects by title, and only running {file} would tell its titles"))?;
        tests.extend(found.into_iter().map(|parts| Declared { file: file.clone(), parts }));
    }
    Ok(tests)
}

/// The files that configure Jest or that it reads by itself, and the text of its own settings.
fn settings(project: &Project) -> (Vec<String>, String) {
    let own = project.files.keys().find(|it| regex!(r"\Ajest\.config\.\w+\z").is_match(it));
    let text = match own {
        Some(name) => {
            String::from_utf8_lossy(&scan::without_comments(project.text(name).as_bytes())).into()
        }
        None => manifest(project)[FRAMEWORK].to_string(),
    };
    let mut mentions = Mentions::default();
    for key in ["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown"] {
        setting(&text, key).iter().for_each(|it| mentions.add(&format!("require('{it}')")));
    }
    let known = regex!(
        r"\A(package\.json|tsconfig\.json|(jest|babel)\.config\.\w+|\.babelrc.*)\z|(\A|/)__(mocks|snapshots)__/"
    );
    let files = project.files.keys().filter(|name| known.is_match(name) || mentions.names(name));
    (files.cloned().collect(), text)
}

/// The strings that a setting has, in JSON or in JavaScript.
fn setting(configuration: &str, key: &str) -> Vec<String> {
    let entry = regex!(r#"(\w+)["']?\s*:\s*(\[(?:"[^"]*"|'[^']*'|[^\]])*\]|"[^"]*"|'[^']*')"#);
    let value =
        entry.captures_iter(configuration).find(|it| &it[1] == key).and_then(|it| it.get(2));
    let strings =
        regex!(r#""([^"]*)"|'([^']*)'"#).captures_iter(value.map_or("", |it| it.as_str()));
    strings.map(|it| it.extract::<1>().1[0].replace(r"\\", r"\").replace("<rootDir>", "")).collect()
}

fn test_files(project: &Project, configuration: &str) -> Result<Vec<String>> {
    if let Some(found) = regex!(r#"\b(projects|rootDir)["']?\s*:"#).captures(configuration) {
        return Err(format!("Jest's setting `{}` can't be imported", &found[1]));
    }
    let compile = |texts: Vec<String>| -> Result<Vec<Regex>> {
        texts
            .iter()
            .map(|it| {
                Regex::new(it).map_err(|_| format!("Jest's pattern `{it}` can't be imported"))
            })
            .collect()
    };
    let mut wanted = setting(configuration, "testRegex");
    wanted.extend(setting(configuration, "testMatch").iter().map(|it| glob_as_regex(it)));
    if wanted.is_empty() {
        wanted.push(r"(/__tests__/.*|[./](test|spec))\.[cm]?[jt]sx?$".to_owned());
    }
    let (wanted, roots) = (compile(wanted)?, setting(configuration, "roots"));
    let ignored = compile(setting(configuration, "testPathIgnorePatterns"))?;
    let is_test = |name: &&String| {
        let is_in = |root: &String| {
            path::ancestors(path::folder(name))
                .any(|it| it.trim_end_matches('/') == root.trim_matches(['.', '/']))
        };
        let matches = |pattern: &Regex| pattern.is_match(&format!("/{name}"));
        wanted.iter().any(matches)
            && !ignored.iter().any(matches)
            && (roots.is_empty() || roots.iter().any(is_in))
    };
    Ok(with_tests(
        project,
        FRAMEWORK,
        &Vec::from_iter(project.files.keys().filter(is_test).cloned()),
    ))
}

/// Jest's globs have groups such as `?(x)` and `+(a|b)`, which `globset` lacks. A negation gives an
/// invalid pattern.
fn glob_as_regex(glob: &str) -> String {
    let (mut result, mut endings) = (String::from("^"), Vec::new());
    for token in regex!(r"\*\*/?|[?+*@]\(|\[[^\]]*\]|.").find_iter(glob).map(|it| it.as_str()) {
        result += &match token {
            "**/" => "(.*/)?".to_owned(),
            "**" => ".*".to_owned(),
            "*" => "[^/]*".to_owned(),
            "?" => "[^/]".to_owned(),
            "!" => "(?!".to_owned(),
            "|" | "," => "|".to_owned(),
            ")" | "}" => format!("){}", endings.pop().unwrap_or_default()),
            _ if token.ends_with(['(', '{']) => {
                endings.push(token.trim_matches(['(', '{', '@']));
                "(".to_owned()
            }
            _ if token.starts_with('[') => token.to_owned(),
            _ => regex::escape(token),
        };
    }
    result + "$"
}

fn notes(project: &Project, configuration: &str) -> Vec<String> {
    let (manifest, mut notes) = (manifest(project), Vec::new());
    let lists = ["dependencies", "devDependencies"].map(|key| manifest[key].as_object());
    let names = lists.into_iter().flatten().flat_map(|it| it.keys()).map(String::as_str);
    let not_needed =
        regex!(r"\A(jest|babel-jest|@jest/.*|@types/.*|.*eslint.*|prettier|nodemon|cross-env)\z");
    let needed = Vec::from_iter(names.filter(|name| !not_needed.is_match(name)));
    if !needed.is_empty() {
        let names = listed(needed, 5);
        notes.push(format!(
            "`npm install` does not run here, so install beside Jest what the tests need of {names}"
        ));
    }
    if configuration.contains("coverageThreshold") {
        notes.push("Jest's `coverageThreshold` is not checked; only the tests count".to_owned());
    }
    notes
}
