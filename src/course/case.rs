//! Reads one `[[case]]`: the keys that every kind of case has.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::compare::expect::{Text, Texts};
use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::Result;
use crate::kinds::keys::{CaseSource, SECONDS, check_range, check_weight, one_of};
use crate::kinds::{Case, KindReader};
use crate::model::{Files, Job, Limits, Points};

/// In MiB for memory, and in KiB for output.
const MAX_SIZE: f64 = 1_048_576.0;

/// The keys that only a case may set.
#[derive(Deserialize, JsonSchema)]
pub struct CaseKeys {
    /// Unique in the suite. The default is "case N".
    name: Option<String>,
    /// The program's standard input.
    stdin: Option<String>,
    /// A file beside the suite that contains the standard input.
    stdin_file: Option<String>,
    /// In a student's kit: this is a placeholder for a hidden case.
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
    /// Use the exact bytes of helper files, with any byte-order mark and CRLF.
    raw: Option<bool>,
    /// Compare standard error as part of the output.
    merge_stderr: Option<bool>,
    /// The case's share of its item's marks. The default is 1.
    weight: Option<Points>,
    /// Students see neither the input nor the output.
    hidden: Option<bool>,
    /// Shown to a student who fails the case, even a hidden one.
    hint: Option<String>,
    /// Labels that a rubric item can use to select cases.
    tags: Option<Vec<String>>,
    /// The seed for the program's random numbers, in languages that support it. The default is 0.
    seed: Option<u64>,
    /// CPU seconds. The default is 2.
    timeout: Option<f64>,
    /// Wall-clock seconds. The default is three times `timeout`, plus 1.
    wall_timeout: Option<f64>,
    /// MiB of memory. The default is 512.
    memory: Option<u32>,
    /// KiB of output. The default is 1024.
    output_limit: Option<u32>,
    /// The maximum number of processes and threads. The default is 128.
    processes: Option<u32>,
}

/// What a case inherits from its suite.
#[derive(Clone)]
pub struct Defaults<'a> {
    suite: &'a Table<'a>,
    helpers: &'a Files,
    pub case: Case,
    raw: bool,
    has_wall_timeout: bool,
}

impl<'a> Defaults<'a> {
    pub fn read(suite: &'a Table<'a>, kinds: &KindReader, helpers: &'a Files) -> Result<Self> {
        let case = Case {
            name: String::new(),
            weight: 1.into(),
            hidden: false,
            hint: None,
            tags: Vec::new(),
            job: Job::default(),
            kind: kinds.default_kind(),
        };
        Self { suite, helpers, case, raw: false, has_wall_timeout: false }.with(suite)
    }

    /// These defaults, overridden by the [`SharedKeys`] of `table`.
    fn with(&self, table: &Table) -> Result<Self> {
        let keys: SharedKeys = table.read()?;
        let mut next = self.clone();
        next.raw = keys.raw.unwrap_or(self.raw);
        next.has_wall_timeout |= keys.wall_timeout.is_some();
        let Case { weight, hidden, hint, tags, job, .. } = &mut next.case;
        keys.check_limits(table)?;
        keys.set_limits(&mut job.limits, self.has_wall_timeout);
        let texts =
            Texts { table, helpers: self.helpers, raw: next.raw, options: Default::default() };
        for (name, text) in &keys.files {
            job.files.insert(helpers::relative(table, "files", name)?, texts.bytes("files", text)?);
        }
        check_weight(table, keys.weight.as_ref())?;
        if keys.args.iter().flatten().any(|argument| argument.contains('\0')) {
            return Err(table.error("args", "an argument has a NUL character", "use `stdin`"));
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

    /// Reads a case. `number` is its position in the suite, counted from 1.
    pub fn read_case(&self, table: &Table, number: usize, kinds: &KindReader) -> Result<Case> {
        let CaseKeys { name, stdin, stdin_file, withheld } = table.read()?;
        let Self { suite, helpers, mut case, raw, .. } = self.with(table)?;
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

impl SharedKeys {
    fn check_limits(&self, table: &Table) -> Result<()> {
        for (key, value, range, unit) in [
            ("timeout", self.timeout, SECONDS, "seconds"),
            ("wall_timeout", self.wall_timeout, SECONDS, "seconds"),
            ("memory", self.memory.map(f64::from), 1.0..=MAX_SIZE, "MiB"),
            ("output_limit", self.output_limit.map(f64::from), 1.0..=MAX_SIZE, "KiB"),
            ("processes", self.processes.map(f64::from), 1.0..=4096.0, "processes"),
        ] {
            check_range(table, key, value, range, unit)?;
        }
        Ok(())
    }

    fn set_limits(&self, limits: &mut Limits, keep_wall: bool) {
        let cpu = self.timeout.map(Duration::from_secs_f64);
        let implied_wall = cpu.filter(|_| !keep_wall).map(|cpu| Limits::with_cpu(cpu).wall);
        replace(&mut limits.cpu, cpu);
        replace(&mut limits.wall, self.wall_timeout.map(Duration::from_secs_f64).or(implied_wall));
        replace(&mut limits.memory, self.memory.map(|mib| u64::from(mib) << 20));
        replace(&mut limits.output, self.output_limit.map(|kib| u64::from(kib) << 10));
        replace(&mut limits.processes, self.processes);
    }
}
