//! Reads one `[[case]]`: what every kind of case has in common.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::compare::expect::{Text, Texts};
use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::Diagnostic;
use crate::kinds::keys::{CaseSource, one_of};
use crate::kinds::{Case, KindReader};
use crate::model::{Files, Job, Limits, Points};

const MAX_SECONDS: f64 = 86_400.0;

/// The keys that belong to one case alone.
#[derive(Deserialize, JsonSchema)]
pub struct CaseKeys {
    /// Unique in the suite. The default is "case N".
    name: Option<String>,
    /// The program's standard input.
    stdin: Option<String>,
    /// A file beside the suite that holds the standard input.
    stdin_file: Option<String>,

    /// In a student's kit: this stands for a hidden case.
    #[serde(default)]
    withheld: bool,
}

/// The keys that a case may set, and its suite may set for all of its cases.
#[derive(Deserialize, JsonSchema)]
pub struct SharedKeys {
    /// The program's arguments.
    args: Option<Vec<String>>,
    /// Files to put in the program's folder, by name.
    #[serde(default)]
    files: BTreeMap<String, Text>,
    /// Take the bytes of helper files as saved, with any byte-order mark and CRLF.
    raw: Option<bool>,

    /// Compare standard error as part of the output.
    merge_stderr: Option<bool>,

    /// The case's share of its item's marks. The default is 1.
    weight: Option<Points>,
    /// Students see neither the input nor the output.
    hidden: Option<bool>,
    /// Shown to a student who fails the case, even a hidden one.
    hint: Option<String>,
    /// Labels by which a rubric item picks cases.
    tags: Option<Vec<String>>,
    /// What Python's `random` starts from. The default is 0.
    seed: Option<u64>,
    /// CPU seconds. The default is 2.
    timeout: Option<f64>,
    /// Seconds on the clock. The default is three times `timeout`, plus 1.
    wall_timeout: Option<f64>,
    /// MiB of memory. The default is 512.
    memory: Option<u32>,
    /// KiB of output. The default is 1024.
    output_limit: Option<u32>,
    /// Processes and threads at once. The default is 128.
    processes: Option<u32>,
}

/// What a case inherits from its suite.
#[derive(Clone)]
pub struct Defaults {
    pub case: Case,
    raw: bool,
    has_wall_timeout: bool,
}

impl Defaults {
    pub fn read(suite: &Table, kinds: &KindReader, helpers: &Files) -> Result<Self, Diagnostic> {
        let case = Case {
            name: String::new(),
            weight: 1.into(),
            hidden: false,
            hint: None,
            tags: Vec::new(),
            job: Job::default(),
            kind: kinds.default_kind(),
        };
        Self { case, raw: false, has_wall_timeout: false }.with(suite, helpers)
    }

    /// These defaults, overridden by the [`SharedKeys`] of `table`.
    fn with(&self, table: &Table, helpers: &Files) -> Result<Self, Diagnostic> {
        let keys: SharedKeys = table.read()?;
        let mut next = self.clone();
        next.raw = keys.raw.unwrap_or(self.raw);
        next.has_wall_timeout |= keys.wall_timeout.is_some();
        let Case { weight, hidden, hint, tags, job, .. } = &mut next.case;
        job.limits = limits(table, &keys, job.limits, self.has_wall_timeout)?;
        let texts = Texts { table, helpers, raw: next.raw, options: Default::default() };
        for (name, text) in &keys.files {
            job.files.insert(helpers::relative(table, "files", name)?, texts.bytes("files", text)?);
        }
        if keys.weight.as_ref().is_some_and(Points::is_negative) {
            return Err(table.error("weight", "a weight can't be negative", "write 0 or more"));
        }
        if keys.args.iter().flatten().any(|argument| argument.contains('\0')) {
            return Err(table.error("args", "an argument can't hold a NUL", "pass it in `stdin`"));
        }
        replace(weight, keys.weight);

        replace(&mut job.merge_stderr, keys.merge_stderr);

        replace(hidden, keys.hidden);
        replace(hint, keys.hint.map(Some));
        replace(tags, keys.tags);
        replace(&mut job.args, keys.args);
        replace(&mut job.seed, keys.seed);
        Ok(next)
    }

    /// Reads the case that is `number`th in `suite`.
    pub fn read_case(
        &self,
        table: &Table,
        number: usize,
        suite: &Table,
        kinds: &KindReader,
        helpers: &Files,
    ) -> Result<Case, Diagnostic> {
        let CaseKeys { name, stdin, stdin_file, withheld } = table.read()?;
        let Self { mut case, raw, .. } = self.with(table, helpers)?;
        case.name = name.unwrap_or_else(|| format!("case {number}"));
        case.hidden |= withheld;
        let inputs =
            [("stdin", stdin.map(Text::Inline)), ("stdin_file", stdin_file.map(Text::file))];
        if let Some((key, text)) = one_of(table, inputs)? {
            let texts = Texts { table, helpers, raw, options: Default::default() };
            case.job.stdin = texts.bytes(key, &text)?;
        }
        case.kind =
            kinds.read(&CaseSource { table, suite, helpers, raw, withheld }, &mut case.job)?;
        Ok(case)
    }
}

fn replace<T>(slot: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *slot = value;
    }
}

fn limits(
    table: &Table,
    keys: &SharedKeys,
    mut limits: Limits,
    keep_wall: bool,
) -> Result<Limits, Diagnostic> {
    let seconds = |key, value: f64| {
        if (0.001..=MAX_SECONDS).contains(&value) {
            return Ok(Duration::from_secs_f64(value));
        }
        let help = format!("write a number of seconds from 0.001 to {MAX_SECONDS}");
        Err(table.error(key, format!("`{key}` is out of range"), help))
    };
    let amount = |key, value: u32, unit, most: u32| {
        if (1..=most).contains(&value) {
            return Ok(value);
        }
        let help = format!("write a number of {unit} from 1 to {most}");
        Err(table.error(key, format!("`{key}` is out of range"), help))
    };
    if let Some(value) = keys.timeout {
        limits.cpu = seconds("timeout", value)?;
        if !keep_wall {
            limits.wall = Limits::with_cpu(limits.cpu).wall;
        }
    }
    if let Some(value) = keys.wall_timeout {
        limits.wall = seconds("wall_timeout", value)?;
    }
    if let Some(value) = keys.memory {
        limits.memory = u64::from(amount("memory", value, "MiB", 1 << 20)?) << 20;
    }
    if let Some(value) = keys.output_limit {
        limits.output = u64::from(amount("output_limit", value, "KiB", 1 << 20)?) << 10;
    }
    if let Some(value) = keys.processes {
        limits.processes = amount("processes", value, "processes", 4096)?;
    }
    Ok(limits)
}
