//! Answers a program's prompts from a case's rules or its fixed turns.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::config::{Dialogue, Rule, Say};
use super::judge::{Guess, printed, question};
use super::runner::Reply;
use crate::model::{Event, text};
use crate::runtime::prompts;

/// A question that any program may ask besides those that the case is about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SidePrompt {
    Again,
    Pause,
    Name,
    Ready,
}

/// Each one's kind in the table of prompts, and a harmless answer. The first that matches is used.
const SIDE_PROMPTS: [(SidePrompt, &str, &str); 4] = [
    (SidePrompt::Again, "again", "n"),
    (SidePrompt::Pause, "pause", ""),
    (SidePrompt::Name, "name", "Ada"),
    (SidePrompt::Ready, "ready", "y"),
];
static PATTERNS: LazyLock<[Regex; 4]> =
    LazyLock::new(|| SIDE_PROMPTS.map(|(_, kind, _)| prompts::pattern(kind)));

/// Where the answer comes from when no rule's `asks` matches the prompt itself.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
enum AnswerSource {
    /// A rule whose `asks` matches a line printed since the last answer.
    EarlierLine,
    /// A rule with no `asks`.
    Default,
    BuiltIn,
}

/// One way of matching answers to prompts.
#[derive(Clone, Copy, Serialize)]
pub struct Strategy {
    order: [AnswerSource; 3],
    /// "Play again?" gets a yes for as long as the case has answers left.
    continues: bool,
}

impl Strategy {
    /// The first prefers the instructor's answers. The others are tried if the case fails.
    pub const ALL: [Self; 5] = {
        use AnswerSource::{BuiltIn, Default, EarlierLine};
        [
            Self { order: [EarlierLine, Default, BuiltIn], continues: false },
            Self { order: [BuiltIn, EarlierLine, Default], continues: false },
            Self { order: [BuiltIn, EarlierLine, Default], continues: true },
            Self { order: [BuiltIn, Default, EarlierLine], continues: false },
            Self { order: [BuiltIn, Default, EarlierLine], continues: true },
        ]
    };
}

pub struct Script<'a> {
    dialogue: &'a Dialogue,
    strategy: Strategy,
    /// How often each rule has answered.
    used: Vec<usize>,
    /// Why the dialogue was stopped, if no rule matched a prompt.
    pub review_reason: Option<String>,
    /// The first answer that the case's rules did not determine.
    pub guess: Option<Guess>,
}

impl<'a> Script<'a> {
    pub fn new(dialogue: &'a Dialogue, strategy: Strategy) -> Self {
        let used = vec![0; dialogue.rules.len()];
        Self { dialogue, strategy, used, review_reason: None, guess: None }
    }

    /// Equal for scripts that give the same answers.
    pub fn identity(&self) -> impl Serialize + use<> {
        let Dialogue { rules, ignores_strays, turns, .. } = self.dialogue;
        let turns: Vec<_> = turns.iter().map(|turn| &turn.say).collect();
        (format!("{rules:?} {ignores_strays} {turns:?}"), self.strategy)
    }

    /// Whether this script would reply to every prompt of `timeline` with the same answer.
    pub fn repeats(mut self, timeline: &[Event]) -> bool {
        timeline.windows(2).enumerate().all(|(at, pair)| {
            let [Event::Prompt { .. }, next] = pair else { return true };
            match (self.answer(&timeline[..=at]), next) {
                (Reply::Say { text, .. }, Event::Answer { text: typed, .. }) => text == *typed,
                (Reply::Say { .. }, _) | (_, Event::Answer { .. }) => false,
                _ => true,
            }
        })
    }

    pub fn answer(&mut self, timeline: &[Event]) -> Reply {
        let is_answer = |event: &Event| matches!(event, Event::Answer { .. });
        if !self.dialogue.turns.is_empty() {
            let answers = timeline.iter().filter(|event| is_answer(event)).count();
            let line = self.dialogue.turns.get(answers).and_then(|turn| turn.say.clone());
            return line.map_or(Reply::EndOfInput, |text| Reply::Say { text, rule: None });
        }
        let asked = question(timeline).unwrap_or_default();
        let direct = self.rules_for(Some(asked));
        if !direct.is_empty() {
            return self.by_rule(&direct).unwrap_or(Reply::Stop);
        }
        let recent = printed(timeline.rsplit(is_answer).next().unwrap_or_default());
        let mut earlier = recent.lines().rev().map(|line| self.rules_for(Some(line)));
        let earlier = earlier.find(|rules| !rules.is_empty()).unwrap_or_default();
        let default = self.rules_for(None);
        let side_prompt = PATTERNS.iter().position(|pattern| pattern.is_match(asked));
        let side_prompt = side_prompt.filter(|_| !self.dialogue.ignores_strays);
        // A line above the prompt may not be part of the question, as in a menu.
        let ambiguous = !default.is_empty() || side_prompt.is_some();
        let mut exhausted = false;
        for source in self.strategy.order {
            let rules = if source == AnswerSource::Default { &default } else { &earlier };
            if source == AnswerSource::BuiltIn {
                if let Some(index) = side_prompt {
                    return self.built_in_answer(timeline, index);
                }
            } else if !exhausted && !rules.is_empty() {
                let Some(reply) = self.by_rule(rules) else {
                    exhausted = true;
                    continue;
                };
                if let (Reply::Say { text, .. }, AnswerSource::EarlierLine) = (&reply, source)
                    && ambiguous
                {
                    self.record_guess(timeline, text, false);
                }
                return reply;
            }
        }
        if !exhausted {
            let asked = text::excerpt(asked.as_bytes());
            self.review_reason = Some(format!("no rule of this case answers the prompt `{asked}`"));
        }
        Reply::Stop
    }

    /// The rules whose `asks` matches `line`; with no line, those that have no `asks`.
    fn rules_for(&self, line: Option<&str>) -> Vec<usize> {
        let fits = |rule: &Rule| match (&rule.asks, line) {
            (Some(asks), Some(line)) => asks.is_match(line),
            (asks, line) => asks.is_none() && line.is_none(),
        };
        (0..self.used.len()).filter(|&at| fits(&self.dialogue.rules[at])).collect()
    }

    /// The answer of the first of `rules` that has one left.
    fn by_rule(&mut self, rules: &[usize]) -> Option<Reply> {
        let (at, line) = rules.iter().find_map(|&at| match &self.dialogue.rules[at].say {
            Say::Always(line) => Some((at, line)),
            Say::InTurn(lines) => Some((at, lines.get(self.used[at])?)),
        })?;
        self.used[at] += 1;
        if let Some(guess) = &mut self.guess {
            guess.closes = false;
        }
        let rule = self.dialogue.rules[at].asks.as_ref().map(Regex::to_string);
        Some(Reply::Say { text: line.clone(), rule })
    }

    fn has_answers_left(&self) -> bool {
        self.dialogue.rules.iter().zip(&self.used).any(|(rule, &used)| match &rule.say {
            Say::Always(_) => used == 0,
            Say::InTurn(lines) => used < lines.len(),
        })
    }

    fn built_in_answer(&mut self, timeline: &[Event], index: usize) -> Reply {
        let (prompt, kind, answer) = SIDE_PROMPTS[index];
        let (again, unfinished) = (prompt == SidePrompt::Again, self.has_answers_left());
        let asked = question(timeline).unwrap_or_default().to_lowercase();
        let full_words = asked.contains("yes/no") || asked.contains("yes or no");
        let text = match if again && unfinished && self.strategy.continues { "y" } else { answer } {
            "n" if full_words => "no",
            "y" if full_words => "yes",
            other => other,
        };
        self.record_guess(timeline, text, prompt == SidePrompt::Pause || again && !unfinished);
        Reply::Say { text: text.to_owned(), rule: Some(format!("stray: {kind}")) }
    }

    fn record_guess(&mut self, timeline: &[Event], answer: &str, closes: bool) {
        let guess = self.guess.get_or_insert_with(|| {
            let asked = text::excerpt(question(timeline).unwrap_or_default().trim().as_bytes());
            let answer = text::one_line(answer);
            let reason = format!("Markwell guessed the answer `{answer}` for the prompt `{asked}`");
            Guess { reason, at: timeline.len(), closes }
        });
        guess.closes &= closes;
    }
}
