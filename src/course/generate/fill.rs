//! Fills in a template, at random or from the draws of an earlier input.
//!
//! Shrunk inputs are made here too, so every input is valid for the template.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;

use super::draws::Draws;
use crate::model::text;

const MAX_BYTES: usize = 4 << 20;
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 128;
/// How many times a repeated item of a `different` list is redrawn before that is an error.
const RETRIES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Template {
    pub(super) main: Arc<Expr>,
    pub(super) parts: Arc<BTreeMap<String, Expr>>,
}

#[derive(Debug)]
pub(super) enum Expr {
    Text(String),
    Number(i64),
    Name(String),
    Sequence(Vec<Expr>),
    Range(Box<Expr>, Box<Expr>),
    Letters(char, char),
    Choice(Vec<Expr>),
    Arithmetic(Box<Expr>, Operator, Box<Expr>),
    Repeat { count: Box<Expr>, item: Box<Expr>, different: bool, by: Option<String> },
    Set { name: String, silent: bool, value: Box<Expr> },
}

/// Returns `None` on overflow.
pub(super) type Operator = fn(i64, i64) -> Option<i64>;

/// Why a template could not be filled in.
#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    #[error("placeholders and parts are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("generating one input takes more than {MAX_STEPS} steps")]
    TooManySteps,
    #[error("an input is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("`{0}` is used before it is set")]
    Unset(String),
    #[error("a result does not fit in 64 bits")]
    Overflow,
    #[error("a count is {0}, but it must be 0 or more")]
    NegativeCount(i64),
    #[error("expected a whole number, found `{0}`")]
    NotANumber(String),
    #[error("there are not {0} different values to choose from")]
    TooFewValues(usize),
    #[error("the range {0}..{1} is empty")]
    EmptyRange(i64, i64),
}

type Result<T> = std::result::Result<T, DrawError>;

impl Template {
    /// The input for `seed`, with the draws that made it.
    pub fn draw(&self, seed: u64) -> Result<(String, Draws)> {
        self.fill(Draws::default(), Some(Rng::with_seed(seed)))
    }

    /// The input for `draws`, after each one is clamped to its range.
    pub fn redraw(&self, draws: Draws) -> Option<(String, Draws)> {
        self.fill(draws, None).ok()
    }

    fn fill(&self, mut draws: Draws, rng: Option<Rng>) -> Result<(String, Draws)> {
        let mut filler = Filler {
            parts: &self.parts,
            rng,
            variables: HashMap::new(),
            option_pools: HashMap::new(),
            earlier: Vec::new(),
            steps: 0,
            depth: 0,
        };
        Ok((filler.text(&self.main, &mut draws)?, draws))
    }
}

struct Filler<'a> {
    parts: &'a BTreeMap<String, Expr>,
    /// `None` when earlier draws are replayed.
    rng: Option<Rng>,
    variables: HashMap<&'a str, String>,
    /// For each choice, the option indexes to pick from. Repeats make an option more likely.
    option_pools: HashMap<*const Expr, Vec<i64>>,
    earlier: Vec<i64>,
    steps: usize,
    depth: usize,
}

impl<'a> Filler<'a> {
    fn text(&mut self, expr: &'a Expr, draws: &mut Draws) -> Result<String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(DrawError::TooDeep);
        }
        let text = self.evaluate(expr, draws)?;
        self.depth -= 1;
        self.steps += 1 + text.len() / 64;
        if self.steps > MAX_STEPS {
            return Err(DrawError::TooManySteps);
        }
        Ok(text)
    }

    fn evaluate(&mut self, expr: &'a Expr, draws: &mut Draws) -> Result<String> {
        match expr {
            Expr::Text(text) => Ok(text.clone()),
            Expr::Number(number) => Ok(number.to_string()),
            Expr::Name(name) => match self.parts.get(name) {
                Some(part) => self.text(part, draws),
                None => (self.variables.get(name.as_str()).cloned())
                    .ok_or_else(|| DrawError::Unset(name.clone())),
            },
            Expr::Sequence(pieces) => {
                let mut whole = String::new();
                for (index, piece) in pieces.iter().enumerate() {
                    append(&mut whole, &self.text(piece, draws.child(index))?)?;
                }
                Ok(whole)
            }
            Expr::Range(low, high) => {
                let low = self.number(low, draws.child(0))?;
                let high = self.number(high, draws.child(1))?;
                Ok(self.between(low, high, draws)?.to_string())
            }
            Expr::Letters(low, high) => {
                let code = self.between(u32::from(*low).into(), u32::from(*high).into(), draws)?;
                Ok(u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(*low).to_string())
            }
            Expr::Choice(options) => {
                let index = self.option(expr, options.len(), draws);
                self.text(&options[index], draws.child(0))
            }
            Expr::Arithmetic(left, operator, right) => {
                let left = self.number(left, draws.child(0))?;
                let right = self.number(right, draws.child(1))?;
                Ok(operator(left, right).ok_or(DrawError::Overflow)?.to_string())
            }
            Expr::Repeat { count, item, different, by } => {
                let count = self.number(count, draws.child(0))?;
                let count = usize::try_from(count).map_err(|_| DrawError::NegativeCount(count))?;
                self.list(count, item, *different, by.as_deref(), draws)
            }
            Expr::Set { name, silent, value } => {
                let text = self.text(value, draws)?;
                draws.may_be_length = true;
                self.variables.insert(name, text.clone());
                Ok(if *silent { String::new() } else { text })
            }
        }
    }

    fn number(&mut self, expr: &'a Expr, draws: &mut Draws) -> Result<i64> {
        let value = self.text(expr, draws)?;
        let start = || text::one_line(&value[..value.floor_char_boundary(20)]);
        value.trim().parse().map_err(|_| DrawError::NotANumber(start()))
    }

    fn list(
        &mut self,
        count: usize,
        item: &'a Expr,
        different: bool,
        by: Option<&str>,
        draws: &mut Draws,
    ) -> Result<String> {
        let mut whole = String::new();
        let mut seen = HashSet::new();
        for index in 1..=count {
            let mut text = self.text(item, draws.child(index))?;
            let mut retries = if self.rng.is_some() { RETRIES } else { 0 };
            while different && !seen.insert(text.clone()) {
                retries = retries.checked_sub(1).ok_or(DrawError::TooFewValues(count))?;
                self.option_pools.clear();
                *draws.child(index) = Draws::default();
                text = self.text(item, draws.child(index))?;
            }
            if index > 1 {
                let space = if whole.ends_with('\n') { "" } else { " " };
                append(&mut whole, by.unwrap_or(space))?;
            }
            append(&mut whole, &text)?;
        }
        draws.close_list(count);
        Ok(whole)
    }

    /// Favours the ends of the range, small values and repeats, since those often expose bugs.
    fn between(&mut self, low: i64, high: i64, draws: &mut Draws) -> Result<i64> {
        if low > high {
            return Err(DrawError::EmptyRange(low, high));
        }
        let Some(rng) = &mut self.rng else {
            draws.value = draws.value.clamp(low, high);
            return Ok(draws.value);
        };
        let uniform = rng.i64(low..=high);
        let special = match rng.u8(..20) {
            0 => low,
            1 => high,
            2 => uniform >> rng.u32(..=64 - uniform.unsigned_abs().leading_zeros()).min(63),
            3..=5 => {
                let recent = self.earlier.iter().rev().nth(usize::from(rng.u8(..4)));
                recent.copied().unwrap_or(uniform)
            }
            _ => uniform,
        };
        draws.value = if (low..=high).contains(&special) { special } else { uniform };
        self.earlier.push(draws.value);
        Ok(draws.value)
    }

    /// Each input gets its own random weights for the options. Equal weights would almost never
    /// give an input of one kind only, such as a long list of small numbers.
    fn option(&mut self, choice: *const Expr, options: usize, draws: &mut Draws) -> usize {
        let last = options as i64 - 1;
        if let Some(rng) = &mut self.rng {
            let pool = self.option_pools.entry(choice).or_insert_with(|| {
                (0..rng.i64(1..=2 * last + 2)).map(|_| rng.i64(0..=last)).collect()
            });
            draws.value = pool[rng.u32(..pool.len() as u32) as usize];
        }
        draws.value = draws.value.clamp(0, last);
        draws.value as usize
    }
}

fn append(whole: &mut String, text: &str) -> Result<()> {
    if whole.len() + text.len() > MAX_BYTES {
        return Err(DrawError::TooLarge);
    }
    whole.push_str(text);
    Ok(())
}
