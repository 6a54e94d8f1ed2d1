//! Reads one `[[case]]`: what every kind of case has in common.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Case, Expected, Kind};
use crate::compare::expect::{Checker, Text, Texts};
use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::Diagnostic;
use crate::model::{Files, Job, Limits, Points};

const MAX_SECONDS: f64 = 86_400.0;

/// The keys that belong to one case alone.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Keys {
    /// Unique in the suite. The default is "case N".
    name: Option<String>,
    /// The program's standard input.
    stdin: Option<String>,
    /// A file beside the suite that holds the standard input.
    stdin_file: Option<String>,
    /// The expected standard output.
    stdout: Option<String>,
    /// A file beside the suite that holds the expected output.
    stdout_file: Option<String>,
    /// Several outputs, of which any one is right.
    stdout_any: Option<Vec<Text>>,
    /// Files that the program must write, by name, with what they must hold.
    #[serde(default)]
    expect_files: BTreeMap<String, Text>,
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
    /// The expected exit status, or "any". The default is 0.
    exit: Option<ExitKey>,
    /// An exit status that passes the case whatever the program printed.
    or_exit: Option<u8>,
    /// Compare standard error as part of the output.
    merge_stderr: Option<bool>,
    /// Run as on a terminal: input comes a line at a time, and carriage returns are dropped.
    terminal: Option<bool>,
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
    /// A program beside the suite that judges the output.
    checker: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an exit status, such as 1, or \"any\"")]
enum ExitKey {
    Status(u8),
    Word(Any),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Any {
    Any,
}

/// What a case inherits: a case, and what was named in making it.
#[derive(Clone)]
pub struct Defaults {
    pub case: Case,
    raw: bool,
    wall_named: bool,
    compare_named: bool,
}

impl Default for Defaults {
    fn default() -> Self {
        let case = Case {
            name: String::new(),
            weight: 1.into(),
            hidden: false,
            hint: None,
            tags: Vec::new(),
            job: Job::default(),
            expected: Expected { exit: Some(0), ..Expected::default() },
            kind: Kind::Io,
        };
        Self { case, raw: false, wall_named: false, compare_named: false }
    }
}

impl Defaults {
    /// These defaults, with the [`SharedKeys`] of `table` laid over them.
    pub fn with(&self, table: &Table, helpers: &Files) -> Result<Self, Diagnostic> {
        let keys: SharedKeys = table.read()?;
        let mut next = self.clone();
        next.raw = keys.raw.unwrap_or(self.raw);
        next.wall_named |= keys.wall_timeout.is_some();
        next.compare_named |= table.has("compare");
        let Case { weight, hidden, hint, tags, job, expected, .. } = &mut next.case;
        job.limits = limits(table, &keys, job.limits, self.wall_named)?;
        expected.way = expected.way.with(&table.read()?);
        let texts = Texts { table, helpers, raw: next.raw, way: expected.way };
        for (name, text) in &keys.files {
            job.files.insert(helpers::relative(table, "files", name)?, texts.bytes("files", text)?);
        }
        match keys.exit {
            Some(ExitKey::Status(status)) => expected.exit = Some(status.into()),
            Some(ExitKey::Word(Any::Any)) => expected.exit = None,
            None => {}
        }
        if let Some(path) = &keys.checker {
            expected.checker =
                Some(Checker { program: helpers::program(table, "checker", path, helpers)? });
        }
        if keys.weight.as_ref().is_some_and(Points::is_negative) {
            return Err(table.error("weight", "a weight can't be negative", "write 0 or more"));
        }
        if keys.args.iter().flatten().any(|argument| argument.contains('\0')) {
            return Err(table.error("args", "an argument can't hold a NUL", "pass it in `stdin`"));
        }
        replace(weight, keys.weight);
        replace(&mut expected.or_exit, keys.or_exit.map(|status| Some(status.into())));
        replace(&mut job.merge_stderr, keys.merge_stderr);
        replace(&mut job.terminal, keys.terminal);
        replace(hidden, keys.hidden);
        replace(hint, keys.hint.map(Some));
        replace(tags, keys.tags);
        replace(&mut job.args, keys.args);
        replace(&mut job.seed, keys.seed);
        Ok(next)
    }
}

/// Reads the case that is `number`th in its suite, as one that feeds the program.
pub fn read(
    table: &Table,
    number: usize,
    defaults: &Defaults,
    helpers: &Files,
) -> Result<Case, Diagnostic> {
    let keys: Keys = table.read()?;
    let Defaults { mut case, raw, compare_named, .. } = defaults.with(table, helpers)?;
    let way = case.expected.way;
    let texts = Texts { table, helpers, raw, way };
    case.name = keys.name.unwrap_or_else(|| format!("case {number}"));

    let inputs = [keys.stdin.map(Text::Inline), keys.stdin_file.map(Text::file)];
    if let Some((key, text)) = one_of(table, ["stdin", "stdin_file"], inputs)? {
        case.job.stdin = texts.bytes(key, &text)?;
    }
    let outputs = [
        keys.stdout.map(|text| vec![Text::Inline(text)]),
        keys.stdout_file.map(|path| vec![Text::file(path)]),
        keys.stdout_any,
    ];
    if let Some((key, any)) = one_of(table, ["stdout", "stdout_file", "stdout_any"], outputs)? {
        let tolerant = way.tolerance.or(way.relative_tolerance).is_some();
        if tolerant && !compare_named && !table.has("call") && key != "stdout_any" {
            let message = "a tolerance has no effect on output that is compared exactly";
            return Err(table.error(key, message, "add `compare = \"numbers\"`"));
        }
        case.expected.stdout = Some(texts.expect(key, &any)?);
    }
    for (name, text) in keys.expect_files {
        let name = helpers::relative(table, "expect_files", &name)?;
        case.expected.files.insert(name.clone(), texts.expect("expect_files", &[text])?);
        case.job.collect.push(name);
    }

    let Expected { stdout, files, checker, or_exit, .. } = &case.expected;
    let by_status = table.has("exit") || or_exit.is_some();
    if keys.withheld {
        (case.kind, case.hidden) = (Kind::Withheld, true);
    } else if stdout.is_none() && files.is_empty() && checker.is_none() && !by_status {
        case.kind = Kind::Unrecorded;
    }
    Ok(case)
}

fn replace<T>(slot: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *slot = value;
    }
}

/// The one value that was given, with its key.
fn one_of<T, const N: usize>(
    table: &Table,
    keys: [&'static str; N],
    values: [Option<T>; N],
) -> Result<Option<(&'static str, T)>, Diagnostic> {
    let mut given = keys.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?)));
    match (given.next(), given.next()) {
        (Some((first, _)), Some((second, _))) => {
            let message = format!("this case has both `{first}` and `{second}`");
            Err(table.error(second, message, "keep one of them"))
        }
        (first, _) => Ok(first),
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
