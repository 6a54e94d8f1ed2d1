//! The `[generate]` table of a suite: a description of its valid inputs.
//!
//! This module makes inputs from templates. `grading` runs generator programs and the reference.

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
use crate::diag::Result;
use crate::kinds::Case;
pub use crate::kinds::Slot;
use crate::model::{Files, Program};

const MAX_CASES: usize = 1000;
const MAX_PARTS: usize = 50;
/// A longer case is not used as an example for inference.
const MAX_EXAMPLE_BYTES: usize = 64 << 10;
/// How many inputs are drawn on reading, so that most template errors get a line number.
const TEST_DRAWS: u64 = 3;

/// Describes the suite's inputs, with one of `stdin`, `args`, `call` and `generator`.
#[derive(Deserialize, schemars::JsonSchema)]
pub struct GenerateKeys {
    /// A template for standard input, such as "{2 of 1..100}\n".
    stdin: Option<String>,
    /// A template for the program's arguments, which are split at white space.
    args: Option<String>,
    /// A template for a call, such as "total([{0..5 of 1..9 by ', '}])".
    call: Option<String>,
    /// A program beside the suite that receives a seed and a size, and prints one input.
    generator: Option<String>,
    /// What the generator prints. The default is "stdin".
    prints: Option<Slot>,
    /// More templates, which a placeholder can use by name.
    #[serde(default)]
    parts: BTreeMap<String, String>,
    /// The same seed always gives the same inputs.
    #[serde(default)]
    seed: u64,
    /// How many cases to add to the suite. With 0, the inputs are used only by `hunt` and `verify`.
    #[serde(default)]
    cases: usize,
    /// Whether the added cases are hidden. The default is true.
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
    Generator(Box<Program>),
    /// The suite has no `[generate]` table, so the format is inferred from its cases.
    Inferred(Inferred),
}

/// Reads the table. `default_case` is a case with only the suite's defaults.
pub fn read(table: &Table, default_case: &Case, helpers: &Files) -> Result<Generate> {
    let keys: GenerateKeys = table.read_all()?;
    if keys.cases > MAX_CASES {
        let help = format!("generate at most {MAX_CASES}; `markwell hunt` can try many more");
        return Err(table.error("cases", "too many generated cases", help));
    }
    let drawn = |key, text| template(table, key, text, &keys).map(Source::Template);
    let (slot, source) = match (&keys.stdin, &keys.args, &keys.call, &keys.generator) {
        (.., None) if keys.prints.is_some() => {
            return Err(table.error("prints", "`prints` needs a `generator`", "remove it"));
        }
        (Some(text), None, None, None) => (Slot::Stdin, drawn("stdin", text)?),
        (None, Some(text), None, None) => (Slot::Args, drawn("args", text)?),
        (None, None, Some(text), None) => (Slot::Call, drawn("call", text)?),
        (None, None, None, Some(_)) if !keys.parts.is_empty() => {
            return Err(table.error("parts", "a generator does not use `parts`", "remove them"));
        }
        (None, None, None, Some(path)) => {
            let program = helpers::program(table, "generator", path, helpers)?;
            (keys.prints.unwrap_or(Slot::Stdin), Source::Generator(Box::new(program)))
        }
        _ => {
            let message = "this needs exactly one of `stdin`, `args`, `call` and `generator`";
            return Err(table.error("", message, "for example, `stdin = \"{2 of 1..100}\\n\"`"));
        }
    };
    if default_case.kind.matches_partially() && slot != Slot::Call {
        let message = "generated cases compare the whole output, not a pattern or a part";
        return Err(table.error("", message, "move `compare` to the cases that need it"));
    }
    let hidden = keys.hidden != Some(false);
    Ok(Generate { source, slot, seed: keys.seed, cases: keys.cases, hidden })
}

/// Describes the inputs of `cases`, or returns `None` if they don't show a format.
pub fn infer(cases: &[Case], default_case: &Case, reference: &Files) -> Option<Generate> {
    // An example differs from the suite's defaults only in `slot`.
    let example = |slot, Case { job, kind, .. }: &Case| {
        let is_plain = (slot == Slot::Stdin || job.stdin.is_empty())
            && (slot == Slot::Args || job.args == default_case.job.args)
            && job.files == default_case.job.files;
        kind.example(slot, job, &default_case.job)
            .filter(|it| is_plain && it.len() <= MAX_EXAMPLE_BYTES)
    };
    let (slot, examples) = [Slot::Call, Slot::Args, Slot::Stdin]
        .into_iter()
        .filter(|slot| *slot == Slot::Call || !default_case.kind.matches_partially())
        .map(|slot| (slot, Vec::from_iter(cases.iter().filter_map(|case| example(slot, case)))))
        .max_by_key(|(_, examples)| examples.len())?;
    let source: String = reference.values().map(|file| String::from_utf8_lossy(file)).collect();
    let source = Source::Inferred(Inferred::of(slot, &examples, &source)?);
    Some(Generate { source, slot, seed: 0, cases: 0, hidden: true })
}

fn template(table: &Table, key: &str, text: &str, keys: &GenerateKeys) -> Result<Template> {
    if keys.parts.len() > MAX_PARTS {
        return Err(table.error("parts", "too many parts", format!("use at most {MAX_PARTS}")));
    }
    let parts_table = table.child("parts")?;
    let template = parse::template(text, &keys.parts).map_err(|error| {
        let in_part = parts_table.as_ref().zip(error.part.as_deref());
        let (table, key) = in_part.unwrap_or((table, key));
        table.error(key, &error.message, &error.help)
    })?;
    let tested = (0..TEST_DRAWS).try_for_each(|seed| template.draw(seed).map(drop));
    tested.map_err(|error| table.error(key, error.to_string(), "change the template"))?;
    Ok(template)
}

#[cfg(test)]
mod tests;
