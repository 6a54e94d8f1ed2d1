//! The answers of a case's rules that are not typed yet.

use std::collections::VecDeque;

use super::config::{Rule, Say};

/// A rule that types one line at any of these is for programs that happen to ask.
const OPTIONAL_PROMPTS: [&str; 5] = [
    "What is your name?",
    "Press Enter to continue",
    "Again? Another? (y/n) (yes/no)",
    "Are you sure? Confirm:",
    "PIN or password:",
];

/// A rule is named by its position in `rules`.
pub struct Answers<'a> {
    rules: &'a [Rule],
    /// What each rule has left. A rule with one line never runs out.
    left: Vec<VecDeque<&'a str>>,
    /// The last line that each rule typed.
    last: Vec<Option<&'a str>>,
    /// How many different answers were typed.
    pub given: usize,
}

impl<'a> Answers<'a> {
    pub fn new(rules: &'a [Rule]) -> Self {
        let left = rules.iter().map(|rule| rule.say.lines().iter().map(String::as_str).collect());
        Self { rules, left: left.collect(), last: vec![None; rules.len()], given: 0 }
    }

    /// The rules whose `asks` matches `text`, with answers left or not.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        let matches = |rule: &Rule| rule.asks.as_ref().is_some_and(|asks| asks.is_match(text));
        (0..self.rules.len()).filter(|&at| matches(&self.rules[at])).collect()
    }

    /// The rules that have `asks` and an answer left.
    pub fn with_pattern(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.len()).filter(|&at| self.rules[at].asks.is_some() && self.next(at).is_some())
    }

    pub fn has_default(&self) -> bool {
        self.rules.iter().any(|rule| rule.asks.is_none())
    }

    /// The first rule that has no `asks` and an answer left.
    pub fn default(&self) -> Option<usize> {
        (0..self.rules.len()).find(|&at| self.rules[at].asks.is_none() && self.next(at).is_some())
    }

    pub fn next(&self, rule: usize) -> Option<&'a str> {
        self.left[rule].front().copied()
    }

    pub fn left(&self, rule: usize) -> &VecDeque<&'a str> {
        &self.left[rule]
    }

    pub fn take(&mut self, rule: usize) -> Option<&'a str> {
        let line = self.next(rule)?;
        self.given += usize::from(self.is_list(rule) || !self.is_started(rule));
        if self.is_list(rule) {
            self.left[rule].pop_front();
        }
        self.last[rule] = Some(line);
        Some(line)
    }

    /// Exchanges a rule's next two answers.
    pub fn swap(&mut self, rule: usize) {
        self.left[rule].swap(0, 1);
    }

    pub fn is_list(&self, rule: usize) -> bool {
        matches!(self.rules[rule].say, Say::InTurn(_))
    }

    pub fn is_started(&self, rule: usize) -> bool {
        self.last[rule].is_some()
    }

    pub fn is_optional(&self, rule: usize) -> bool {
        let Some(asks) = &self.rules[rule].asks else { return !self.is_list(rule) };
        self.rules[rule].say.lines().len() == 1
            && (!self.is_list(rule) || !self.rules[rule].is_own)
            && OPTIONAL_PROMPTS.iter().any(|prompt| asks.is_match(prompt))
    }

    /// Whether the case means the program to get an answer that this rule still has. A suite's
    /// rule may be there for other cases.
    pub fn is_owed(&self, rule: usize) -> bool {
        let own = || self.rules.iter().filter(|rule| rule.is_own);
        let is_meant = match &self.rules[rule] {
            Rule { is_own: true, .. } => true,
            Rule { asks: None, .. } => own().all(|rule| rule.asks.is_some()),
            Rule { .. } => own().next().is_none(),
        };
        match self.is_started(rule) {
            true => self.is_list(rule) && self.next(rule).is_some(),
            false => is_meant && self.next(rule).is_some() && !self.is_optional(rule),
        }
    }

    pub fn owed(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.len()).filter(|&rule| self.is_owed(rule))
    }

    /// Whether a rule has only copies of its last answer left, such as a spare key for quitting.
    pub fn has_only_copies(&self, rule: usize) -> bool {
        self.left[rule].iter().all(|line| Some(*line) == self.last[rule])
    }
}
