//! Reads a Kattis problem package, in the legacy format or that of 2025.

mod flags;
mod scoring;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use super::Options;
use super::draft::{Case, Draft};
use super::input::{Folder, scalar};
use super::pairs::{self, Pair};
use crate::diag::Diagnostic;
use crate::model::Blob;

pub const PROBLEM: &str = "problem.yaml";

/// The limits of a package that states none.
const DEFAULT_MEMORY_MIB: i64 = 1024;
const DEFAULT_OUTPUT_KIB: i64 = 8 << 10;

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// The package whose `data` folder `path` is, or else `path` itself.
pub fn package_around(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_default();
    match real.parent() {
        Some(parent) if real.ends_with("data") && parent.join(PROBLEM).is_file() => parent.into(),
        _ => path.to_owned(),
    }
}

pub fn recognises(folder: &Folder) -> bool {
    let has_answers = |group| folder.under(group).any(|path| path.ends_with(".ans"));
    let groups = ["data/secret/", "data/sample/", "secret/", "sample/"];
    let grouped = |path: &str| groups.iter().any(|group| path.starts_with(group));
    let mut inputs = folder.under("").filter(|path| path.ends_with(".in"));
    folder.paths.contains(PROBLEM) || groups.into_iter().any(has_answers) && inputs.all(grouped)
}

/// A package's settings, read once.
struct Package<'a> {
    folder: &'a Folder,
    /// `data/`, or nothing where the folder is the data itself.
    data: &'static str,
    problem: Yaml,
    /// The settings of each group, by its path with a final `/`.
    groups: BTreeMap<&'a str, Yaml>,
}

pub fn read(folder: &Folder, options: &Options) -> Result<Draft, Diagnostic> {
    let package = Package::open(folder)?;
    package.refuse_other_kinds()?;
    let mut draft = Draft { origin: "a Kattis package".to_owned(), ..Draft::default() };
    package.describe(&mut draft)?;

    let (sample, secret) = (package.group("sample"), package.group("secret"));
    let (paths, others): (Vec<&str>, Vec<&str>) = folder
        .under(package.data)
        .filter(|path| !path.contains(".files/"))
        .partition(|path| path.starts_with(&sample) || path.starts_with(&secret));
    let strays = others.iter().filter(|path| path.ends_with(".in"));
    draft.left_out.extend(strays.map(|path| format!("{path}: it is neither sample nor secret")));
    let pairs = pairs::find(folder, paths.into_iter(), &mut draft.left_out)?;
    let cases: Result<Vec<Case>, _> = pairs.iter().map(|pair| package.case(pair)).collect();
    scoring::share(&package, cases?, &options.program, &mut draft);
    Ok(draft)
}

impl<'a> Package<'a> {
    fn open(folder: &'a Folder) -> Result<Self, Diagnostic> {
        let data = if folder.under("data/").next().is_some() { "data/" } else { "" };
        let mut groups = BTreeMap::new();
        for path in folder.under(data) {
            let group = GROUP_FILES.iter().find_map(|name| path.strip_suffix(name));
            if let Some(group) = group.filter(|group| group.is_empty() || group.ends_with('/')) {
                groups.insert(group, folder.yaml(path)?);
            }
        }
        Ok(Self { folder, data, problem: folder.yaml(PROBLEM)?, groups })
    }

    fn group(&self, name: &str) -> String {
        format!("{}{name}/", self.data)
    }

    /// The value that the nearest group around `path` gives to `key`.
    fn inherited(&self, path: &str, key: &str) -> &Yaml {
        let around = self.groups.iter().rev().filter(|(group, _)| path.starts_with(**group));
        let mut values = around.map(|(_, settings)| &settings[key]);
        values.find(|value| !value.is_badvalue()).unwrap_or(&Yaml::BadValue)
    }

    fn is(&self, kind: &str) -> bool {
        let said = [&self.problem["type"], &self.problem["validation"]].map(words);
        said.iter().flatten().any(|word| word == kind)
    }

    fn refuse_other_kinds(&self) -> Result<(), Diagnostic> {
        match ["interactive", "multi-pass", "submit-answer"].into_iter().find(|kind| self.is(kind))
        {
            None => Ok(()),
            Some(kind) => Err(self.folder.error(
                PROBLEM,
                format!("the cases of this {kind} problem are not inputs with answers"),
                "write them as a dialogue, or with a `checker`",
            )),
        }
    }

    /// Whether a program of the package's own judges the output.
    fn has_validator(&self) -> bool {
        self.is("custom") || self.folder.under("output_validator/").next().is_some()
    }

    /// Takes the title and the statement, and names the rest of the package.
    fn describe(&self, draft: &mut Draft) -> Result<(), Diagnostic> {
        let name = &self.problem["name"];
        draft.title = scalar(name).or_else(|| scalar(&name["en"]));
        let statement = ["statement/", "problem_statement/"]
            .into_iter()
            .flat_map(|folder| self.folder.under(folder))
            .find(|path| path.ends_with("/problem.en.md") || path.ends_with("/problem.md"));
        draft.statement = statement.map(|path| self.folder.data(path)).transpose()?;
        if self.has_validator() {
            draft.left_out.push(
                "the package's own output validator: answers are compared word by word instead, \
                 which may fail a right program. Give the suite a `checker` before you grade"
                    .to_owned(),
            );
        }
        let rest = self.folder.under("").filter(|&path| Some(path) != statement);
        let mut folders: Vec<&str> =
            rest.filter_map(|path| Some(path.split_once('/')?.0)).collect();
        folders.dedup();
        folders.retain(|name| !["data", "sample", "secret"].contains(name));
        draft.left_out.extend(folders.iter().map(|name| format!("{name}/: it holds no cases")));
        if self.seconds()?.is_none() {
            draft.notes.push("the package states no time limit, so the default applies".into());
        }
        Ok(())
    }

    fn seconds(&self) -> Result<Option<f64>, Diagnostic> {
        let mut stated = scalar(&self.problem["limits"]["time_limit"]);
        if stated.is_none() && self.folder.root.join(".timelimit").is_file() {
            stated = Some(String::from_utf8_lossy(&self.folder.data(".timelimit")?).into_owned());
        }
        Ok(stated.and_then(|seconds| seconds.trim().parse().ok()))
    }

    fn case(&self, pair: &Pair) -> Result<Case, Diagnostic> {
        let own = self.folder.yaml(&format!("{}.yaml", pair.stem))?;
        let setting = |key| match &own[key] {
            Yaml::BadValue => words(self.inherited(pair.stem, key)),
            value => words(value),
        };
        let mut flags = words(&self.problem["validator_flags"]);
        flags.extend(setting("output_validator_flags"));
        flags.extend(setting("output_validator_args"));
        if self.has_validator() {
            flags.clear();
        }
        let name = &pair.stem[self.data.len()..];
        let mut case = pair.case(self.folder, name, Default::default())?;
        for answer in &mut case.outputs {
            answer.way = flags::way(&flags, &answer.text).map_err(|(message, help)| {
                self.folder.error(pair.stem, format!("in its validator flags, {message}"), &help)
            })?;
        }
        let provided = format!("{}.files/", pair.stem);
        for path in self.folder.under(&provided) {
            let contents = Blob::new(self.folder.bytes(path)?);
            case.files.insert(path[provided.len()..].to_owned(), contents);
        }
        let limits = &self.problem["limits"];
        Ok(Case {
            args: setting("args"),
            hidden: name.starts_with("secret/"),
            hint: self.hint(pair, &own)?,
            timeout: self.seconds()?,
            memory: limits["memory"].as_i64().or(Some(DEFAULT_MEMORY_MIB)),
            output_limit: (limits["output"].as_i64().map(|mib| mib.saturating_mul(1024)))
                .or(case.output_limit.max(Some(DEFAULT_OUTPUT_KIB))),
            ..case
        })
    }

    fn hint(&self, pair: &Pair, own: &Yaml) -> Result<Option<String>, Diagnostic> {
        let path = format!("{}.hint", pair.stem);
        if !self.folder.paths.contains(&path) {
            return Ok(scalar(&own["hint"]));
        }
        Ok(Some(String::from_utf8_lossy(&self.folder.data(&path)?).trim().to_owned()))
    }
}

/// The legacy format has words in one string where the newer one has a list.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(list) => list.iter().filter_map(scalar).collect(),
        _ => scalar(value).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    }
}
