//! Infers the format of a suite's inputs from its cases, if it has no `[generate]` table.
//!
//! An inferred input has the layout of the cases, stays within the range of each of their values,
//! and keeps every relation between two values that is true in all cases. An unknown layout gives
//! no inputs. Inferred inputs are used only as counterexamples, and never affect marks.

mod field;
mod node;
mod shape;

use fastrand::Rng;

use crate::kinds::Slot;
use field::{Field, History, Sampler};
use node::Vocabulary;
use shape::Shape;

/// How many times a draw restarts when no values satisfy the relations.
const RESTARTS: usize = 100;

/// The format of a suite's inputs.
#[derive(Clone, Debug)]
pub struct Inferred {
    shape: Shape,
    fields: Vec<Field>,
    /// The result of a draw that found no input.
    fallback: String,
}

impl Inferred {
    /// `source` is the text of the reference, whose words may be commands in the input.
    pub fn of(slot: Slot, examples: &[String], source: &str) -> Option<Self> {
        let vocabulary = Vocabulary(source);
        let parses = match slot {
            Slot::Stdin => vec![node::of_lines(examples, vocabulary), node::of_prose(examples)],
            Slot::Args => vec![node::of_arguments(examples, vocabulary)],
            Slot::Call => vec![examples.iter().filter_map(|call| node::of_call(call)).collect()],
        };
        let with_shape = |nodes: Vec<_>| Some((shape::common(&nodes, vocabulary)?, nodes));
        let ((shape, mut fields), nodes) = parses.into_iter().find_map(with_shape)?;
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
            let (mut text, history) = (String::new(), History::new(self.fields.len()));
            let mut sampler = Sampler { fields: &self.fields, history, rng: &mut rng, size };
            self.shape.draw(&mut sampler, &mut text).map(|()| text)
        };
        (0..RESTARTS).find_map(attempt).unwrap_or_else(|| self.fallback.clone())
    }
}

#[cfg(test)]
mod tests;
