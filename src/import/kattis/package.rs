//! The settings and cases of a Kattis problem package.

use std::collections::BTreeMap;

use yaml_rust2::Yaml;

use super::flags;
use crate::diag::Result;
use crate::import::draft::{Draft, DraftCase};
use crate::import::input::{CaseFolder, scalar};
use crate::import::pairs::Pair;
use crate::model::Blob;

pub const PROBLEM: &str = "problem.yaml";

/// Kattis's default limits.
const DEFAULT_MEMORY_MIB: i64 = 1024;
const DEFAULT_OUTPUT_KIB: i64 = 8 << 10;

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub struct Package<'a> {
    folder: &'a CaseFolder,
    /// `data/`, or empty if the folder is itself the data folder.
    pub data: &'static str,
    pub problem: Yaml,
    /// The settings of each group, by its path with a final `/`.
    pub groups: BTreeMap<&'a str, Yaml>,
}

impl<'a> Package<'a> {
    pub fn open(folder: &'a CaseFolder) -> Result<Self> {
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

    pub fn group(&self, name: &str) -> String {
        format!("{}{name}/", self.data)
    }

    /// The value of `key` in the innermost group that contains `path` and sets it.
    pub fn inherited(&self, path: &str, key: &str) -> &Yaml {
        let enclosing = self.groups.iter().rev().filter(|(group, _)| path.starts_with(**group));
        let mut values = enclosing.map(|(_, settings)| &settings[key]);
        values.find(|value| !value.is_badvalue()).unwrap_or(&Yaml::BadValue)
    }

    pub fn has_type(&self, kind: &str) -> bool {
        let types = [&self.problem["type"], &self.problem["validation"]].map(words);
        types.iter().flatten().any(|word| word == kind)
    }

    pub fn check_type(&self) -> Result<()> {
        let mut unsupported = ["interactive", "multi-pass", "submit-answer"].into_iter();
        let Some(kind) = unsupported.find(|kind| self.has_type(kind)) else { return Ok(()) };
        let help = "write its cases as a dialogue, or with a `checker`";
        Err(self.folder.error(PROBLEM, format!("{kind} problems can't be imported"), help))
    }

    /// Whether the package has its own output validator.
    fn has_validator(&self) -> bool {
        self.has_type("custom") || self.folder.under("output_validator/").next().is_some()
    }

    /// Reads the title and the statement, and lists the parts that are not imported.
    pub fn describe(&self, draft: &mut Draft) -> Result<()> {
        let name = &self.problem["name"];
        draft.title = scalar(name).or_else(|| scalar(&name["en"]));
        let statement = ["statement/", "problem_statement/"]
            .into_iter()
            .flat_map(|folder| self.folder.under(folder))
            .find(|path| path.ends_with("/problem.en.md") || path.ends_with("/problem.md"));
        draft.statement = statement.map(|path| self.folder.data(path)).transpose()?;
        if self.has_validator() {
            let reason = "the package's own output validator: answers are compared word by word \
                          instead, which may fail a correct program. Add a `checker` to the suite";
            draft.left_out.push(reason.to_owned());
        }
        let rest = self.folder.under("").filter(|&path| Some(path) != statement);
        let mut folders: Vec<&str> =
            rest.filter_map(|path| Some(path.split_once('/')?.0)).collect();
        folders.dedup();
        folders.retain(|name| !["data", "sample", "secret"].contains(name));
        draft.left_out.extend(folders.iter().map(|name| format!("{name}/: it contains no cases")));
        if self.seconds()?.is_none() {
            draft.notes.push("the package has no time limit, so the default applies".into());
        }
        Ok(())
    }

    fn seconds(&self) -> Result<Option<f64>> {
        let mut stated = scalar(&self.problem["limits"]["time_limit"]);
        if stated.is_none() && self.folder.root.join(".timelimit").is_file() {
            stated = Some(String::from_utf8_lossy(&self.folder.data(".timelimit")?).into_owned());
        }
        Ok(stated.and_then(|seconds| seconds.trim().parse().ok()))
    }

    pub fn case(&self, pair: &Pair) -> Result<DraftCase> {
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
        let mut case = pair.case(self.folder, name)?;
        let path = self.folder.root.join(pair.stem);
        for answer in &mut case.outputs {
            answer.options =
                flags::parse(&flags, &answer.text).map_err(|it| it.in_file(path.display()))?;
        }
        let provided = format!("{}.files/", pair.stem);
        for path in self.folder.under(&provided) {
            let contents = Blob::new(self.folder.bytes(path)?);
            case.files.insert(path[provided.len()..].to_owned(), contents);
        }
        let limits = &self.problem["limits"];
        Ok(DraftCase {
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

    fn hint(&self, pair: &Pair, own: &Yaml) -> Result<Option<String>> {
        let path = format!("{}.hint", pair.stem);
        if !self.folder.paths.contains(&path) {
            return Ok(scalar(&own["hint"]));
        }
        Ok(Some(String::from_utf8_lossy(&self.folder.data(&path)?).trim().to_owned()))
    }
}

/// The legacy format has words in one string where the newer one has a list.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(list) => list.iter().filter_map(scalar).collect(),
        _ => scalar(value).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    }
}
