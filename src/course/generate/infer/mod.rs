//! Infers the form of a suite's inputs from its cases, where it has no `[generate]` table.
//!
//! An inferred input has the layout of the cases, stays within the range of each of their values,
//! and keeps every relation between two values that all the cases keep. A layout that is not
//! understood is refused. Such inputs serve only as counterexamples, never as marked cases.

mod field;
mod node;
mod shape;

use fastrand::Rng;

use super::{Generate, Slot, Source};
use crate::compare::expect::Compare;
use crate::course::{Case, Kind, Suite};
use crate::model::Files;
use field::{Field, History};
use node::Vocabulary;
use shape::Shape;

/// A longer case is not used as an example.
const MAX_EXAMPLE_BYTES: usize = 64 << 10;
/// How often a draw starts again because its values could not keep their relations.
const RESTARTS: usize = 100;

/// The form of a suite's inputs.
#[derive(Clone, Debug)]
pub struct Inferred {
    shape: Shape,
    fields: Vec<Field>,
    /// The result of a draw that found no input.
    fallback: String,
}

/// A description of the suite's inputs, or `None` if its cases don't show their form.
pub fn infer(suite: &Suite, reference: &Files) -> Option<Generate> {
    let expected = &suite.blank.expected;
    let is_partial = matches!(expected.way.compare, Compare::Regex | Compare::Contains);
    let slots = [Slot::Call, Slot::Args, Slot::Stdin].into_iter();
    let slots =
        slots.filter(|slot| *slot == Slot::Call || !is_partial || expected.checker.is_some());
    let examples_for = |slot| -> Vec<String> {
        suite.cases.iter().filter_map(|case| example(slot, case, &suite.blank)).collect()
    };
    let (slot, examples) =
        slots.map(|slot| (slot, examples_for(slot))).max_by_key(|(_, examples)| examples.len())?;
    let source: String = reference.values().map(|file| String::from_utf8_lossy(file)).collect();
    let source = Source::Inferred(Inferred::of(slot, &examples, Vocabulary(&source))?);
    Some(Generate { source, slot, seed: 0, cases: 0, hidden: true })
}

/// The input of a case that differs from the suite's defaults in `slot` alone.
fn example(slot: Slot, case: &Case, blank: &Case) -> Option<String> {
    let (job, expected) = (&case.job, &case.expected);
    let is_plain = (slot == Slot::Stdin || job.stdin.is_empty())
        && (slot == Slot::Args || job.args == blank.job.args)
        && job.files == blank.job.files
        && expected.files.is_empty()
        && (expected.way, expected.exit) == (blank.expected.way, blank.expected.exit)
        && expected.checker.is_some() == blank.expected.checker.is_some();
    let is_word = |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
    let text = match (slot, &case.kind) {
        (Slot::Stdin, Kind::Io) if !job.stdin.is_empty() => {
            std::str::from_utf8(&job.stdin).ok()?.to_owned()
        }
        (Slot::Args, Kind::Io) if job.args != blank.job.args && job.args.iter().all(is_word) => {
            job.args.join(" ")
        }
        (Slot::Call, Kind::Call(call)) if call.prepare.is_empty() && call.returns.is_some() => {
            call.expression.clone()
        }
        _ => return None,
    };
    (is_plain && text.len() <= MAX_EXAMPLE_BYTES).then_some(text)
}

impl Inferred {
    fn of(slot: Slot, examples: &[String], vocabulary: Vocabulary) -> Option<Self> {
        let readings = match slot {
            Slot::Stdin => vec![node::of_lines(examples, vocabulary), node::of_prose(examples)],
            Slot::Args => vec![node::of_arguments(examples, vocabulary)],
            Slot::Call => vec![examples.iter().filter_map(|call| node::of_call(call)).collect()],
        };
        let ((shape, mut fields), nodes) = readings
            .into_iter()
            .find_map(|nodes| Some((shape::common(&nodes, vocabulary)?, nodes)))?;
        for node in &nodes {
            let mut history = History::new(fields.len());
            shape.learn(node, &mut fields, &mut history);
        }
        Some(Self { shape, fields, fallback: examples.first()?.clone() })
    }

    /// One input. A larger `size`, from 1 to 100, allows longer lists and larger numbers.
    pub fn draw(&self, seed: u32, size: u32) -> String {
        let mut rng = Rng::with_seed(seed.into());
        let attempt = |_| {
            let (mut text, mut history) = (String::new(), History::new(self.fields.len()));
            self.shape.draw(&self.fields, &mut history, &mut rng, size, &mut text)?;
            Some(text)
        };
        (0..RESTARTS).find_map(attempt).unwrap_or_else(|| self.fallback.clone())
    }
}

#[cfg(test)]
mod tests;
