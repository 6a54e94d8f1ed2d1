//! The `[generate]` table of a suite: a description of its valid inputs.
//!
//! This module makes inputs from templates. Running a generator program, and asking the
//! reference for the answers, is the pipeline's job.

mod draws;
mod fill;
mod infer;
mod parse;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use draws::Draws;
pub use fill::Template;
pub use infer::Inferred;

use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::Diagnostic;
use crate::kinds::Case;
pub use crate::kinds::Slot;
use crate::model::{Files, Program};

const MAX_CASES: usize = 1000;
const MAX_PARTS: usize = 50;
/// A longer case is not used as an example for inference.
const MAX_EXAMPLE_BYTES: usize = 64 << 10;
/// How many inputs are drawn on reading, so that most faults of a template get a line number.
const TRIAL_DRAWS: u64 = 3;

/// Describes the suite's inputs, with one of `stdin`, `args`, `call` and `generator`.
#[derive(Deserialize, schemars::JsonSchema)]
pub struct GenerateKeys {
    /// A template for standard input, such as "{2 of 1..100}\n".
    stdin: Option<String>,
    /// A template for the program's arguments, which are split at white space.
    args: Option<String>,
    /// A template for a call, such as "total([{0..5 of 1..9 by ', '}])".
    call: Option<String>,
    /// A program beside the suite that is given a seed and a size, and prints one input.
    generator: Option<String>,
    /// What the generator prints. The default is "stdin".
    prints: Option<Slot>,
    /// Further templates, which a hole uses by name.
    #[serde(default)]
    parts: BTreeMap<String, String>,
    /// The same seed always gives the same inputs.
    #[serde(default)]
    seed: u64,
    /// How many cases to add to the suite. With 0, the inputs serve the hunt and the mutants.
    #[serde(default)]
    cases: usize,
    /// Whether the added cases are hidden, as they are unless this is false.
    hidden: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Generate {
    pub source: Source,
    pub slot: Slot,
    pub seed: u64,
    pub cases: usize,
    pub hidden: bool,
}

/// Where inputs come from.
#[derive(Clone, Debug)]
pub enum Source {
    Template(Template),
    Generator(Program),
    /// The suite has no `[generate]` table, and its cases stand in for one.
    Inferred(Inferred),
}

/// Reads the table. `blank` is what the suite's own keys make of a case.
pub fn read(table: &Table, blank: &Case, helpers: &Files) -> Result<Generate, Diagnostic> {
    let keys: GenerateKeys = table.read_all()?;
    if keys.cases > MAX_CASES {
        let help = format!("draw at most {MAX_CASES}; `markwell hunt` can try many more");
        return Err(table.error("cases", "too many generated cases", help));
    }
    let drawn = |key, text| template(table, key, text, &keys.parts).map(Source::Template);
    let (slot, source) = match (&keys.stdin, &keys.args, &keys.call, &keys.generator) {
        (.., None) if keys.prints.is_some() => {
            return Err(table.error("prints", "`prints` is about a `generator`", "remove it"));
        }
        (Some(text), None, None, None) => (Slot::Stdin, drawn("stdin", text)?),
        (None, Some(text), None, None) => (Slot::Args, drawn("args", text)?),
        (None, None, Some(text), None) => (Slot::Call, drawn("call", text)?),
        (None, None, None, Some(_)) if !keys.parts.is_empty() => {
            return Err(table.error("parts", "a generator has no use for `parts`", "remove them"));
        }
        (None, None, None, Some(path)) => {
            let program = helpers::program(table, "generator", path, helpers)?;
            (keys.prints.unwrap_or(Slot::Stdin), Source::Generator(program))
        }
        _ => {
            let message =
                "`[generate]` takes exactly one of `stdin`, `args`, `call` and `generator`";
            return Err(table.error("", message, "write, say, `stdin = \"{2 of 1..100}\\n\"`"));
        }
    };
    if blank.kind.matches_partially() && slot != Slot::Call {
        let message =
            "the reference gives whole outputs, but this suite matches by pattern or part";
        return Err(table.error("", message, "move `compare` to the cases that need it"));
    }
    let hidden = keys.hidden != Some(false);
    Ok(Generate { source, slot, seed: keys.seed, cases: keys.cases, hidden })
}

/// Describes the inputs of `cases`, or returns `None` if they don't show a format.
pub fn infer(cases: &[Case], blank: &Case, reference: &Files) -> Option<Generate> {
    // An example differs from the suite's defaults only in `slot`.
    let example = |slot, Case { job, kind, .. }: &Case| {
        let is_plain = (slot == Slot::Stdin || job.stdin.is_empty())
            && (slot == Slot::Args || job.args == blank.job.args)
            && job.files == blank.job.files;
        kind.example(slot, job, &blank.job).filter(|it| is_plain && it.len() <= MAX_EXAMPLE_BYTES)
    };
    let (slot, examples) = [Slot::Call, Slot::Args, Slot::Stdin]
        .into_iter()
        .filter(|slot| *slot == Slot::Call || !blank.kind.matches_partially())
        .map(|slot| (slot, Vec::from_iter(cases.iter().filter_map(|case| example(slot, case)))))
        .max_by_key(|(_, examples)| examples.len())?;
    let source: String = reference.values().map(|file| String::from_utf8_lossy(file)).collect();
    let source = Source::Inferred(Inferred::of(slot, &examples, &source)?);
    Some(Generate { source, slot, seed: 0, cases: 0, hidden: true })
}

fn template(
    table: &Table,
    key: &str,
    text: &str,
    parts: &BTreeMap<String, String>,
) -> Result<Template, Diagnostic> {
    if parts.len() > MAX_PARTS {
        return Err(table.error("parts", "too many parts", format!("use at most {MAX_PARTS}")));
    }
    let parts_table = table.child("parts")?;
    let template =
        parse::template(text, parts).map_err(|flaw| match (&flaw.part, &parts_table) {
            (Some(part), Some(parts)) => parts.error(part, flaw.message, flaw.help),
            _ => table.error(key, flaw.message, flaw.help),
        })?;
    for seed in 0..TRIAL_DRAWS {
        template
            .draw(seed)
            .map_err(|why| table.error(key, why.to_string(), "change the template"))?;
    }
    Ok(template)
}

#[cfg(test)]
mod tests;
