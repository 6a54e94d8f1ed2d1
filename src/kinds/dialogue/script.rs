//! Answers a program as a case's rules, or its fixed turns, say.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::config::{Dialogue, Rule, Say};
use super::judge::{Guess, printed, question};
use super::runner::Reply;
use crate::model::{Event, text};

/// Questions that any program may ask on the side: an id, the question, and a harmless answer.
static STRAYS: LazyLock<[(&str, Regex, &str); 4]> = LazyLock::new(|| {
    [
        ("again", r"\b(play|go|run|try|start)\w* (it )?again\s*[?(\[]|\banother\b.*[?(\[]|\brematch", "n"),
        ("pause", r"^\W*(please )?(press|hit)\W+(the )?(enter|return|any key)\b|[.!?]\s+(press|hit)\W+(enter|return|any key)\b", ""),
        ("name", r"\b(your|'s|a|the|player|enter) name\b|^\W*name\W*$|\bcall you\b", "Ada"),
        ("ready", r"\bready\b.*\by(es)?\b", "y"),
    ]
    .map(|(id, asks, say)| (id, Regex::new(&format!("(?im){asks}")).expect("the pattern is valid"), say))
});

/// Where the answer comes from when no rule's `asks` matches the prompt itself.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
enum Source {
    /// A rule whose `asks` matches a line printed since the last answer.
    EarlierLine,
    /// A rule with no `asks`.
    Default,
    BuiltIn,
}

/// One way of matching answers to prompts.
#[derive(Clone, Copy, Serialize)]
pub struct Strategy {
    order: [Source; 3],
    /// "Play again?" gets a yes for as long as the case has answers left.
    continues: bool,
}

impl Strategy {
    /// The instructor's answers come first. The others are for a case that fails with them.
    pub const ALL: [Self; 5] = {
        use Source::{BuiltIn, Default, EarlierLine};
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
    /// Why the dialogue was broken off, if no rule fitted a prompt.
    pub doubt: Option<String>,
    /// The first answer that the case's rules did not settle.
    pub guess: Option<Guess>,
}

impl<'a> Script<'a> {
    pub fn new(dialogue: &'a Dialogue, strategy: Strategy) -> Self {
        Self { dialogue, strategy, used: vec![0; dialogue.rules.len()], doubt: None, guess: None }
    }

    /// Equal for scripts that answer alike.
    pub fn identity(&self) -> impl Serialize + use<> {
        let Dialogue { rules, ignores_strays, turns, .. } = self.dialogue;
        let turns: Vec<_> = turns.iter().map(|turn| &turn.say).collect();
        (format!("{rules:?} {ignores_strays} {turns:?}"), self.strategy)
    }

    /// Whether this script would reply to every prompt of `timeline` as was done there.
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
            let turn =
                self.dialogue.turns.get(timeline.iter().filter(|event| is_answer(event)).count());
            let line = turn.and_then(|turn| turn.say.clone());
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
        // A line above the prompt may be no part of the question, as in a menu.
        let ambiguous = !default.is_empty() || self.stray(asked).is_some();
        let mut spent = false;
        for source in self.strategy.order {
            let rules = if source == Source::Default { &default } else { &earlier };
            if source == Source::BuiltIn {
                if let Some((id, text)) = self.stray(asked) {
                    let closes = id == "pause" || id == "again" && !self.has_answers_left();
                    self.note_guess(timeline, &text, closes);
                    return Reply::Say { text, rule: Some(format!("stray: {id}")) };
                }
            } else if !spent && !rules.is_empty() {
                let reply = self.by_rule(rules);
                if let Some(Reply::Say { text, .. }) = &reply
                    && source == Source::EarlierLine
                    && ambiguous
                {
                    self.note_guess(timeline, text, false);
                }
                match reply {
                    Some(reply) => return reply,
                    None => spent = true,
                }
            }
        }
        if !spent {
            let asked = text::excerpt(asked.as_bytes());
            self.doubt = Some(format!("no rule of this case answers the prompt `{asked}`"));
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

    /// The id and the answer of the built-in question that `asked` looks like.
    fn stray(&self, asked: &str) -> Option<(&'static str, String)> {
        let mut strays = STRAYS.iter().filter(|_| !self.dialogue.ignores_strays);
        let &(id, _, say) = strays.find(|(_, asks, _)| asks.is_match(asked))?;
        let goes_on = id == "again" && self.strategy.continues && self.has_answers_left();
        let spelt_out =
            ["yes/no", "yes or no"].iter().any(|form| asked.to_lowercase().contains(form));
        let text = match if goes_on { "y" } else { say } {
            "n" if spelt_out => "no",
            "y" if spelt_out => "yes",
            other => other,
        };
        Some((id, text.to_owned()))
    }

    fn note_guess(&mut self, timeline: &[Event], answer: &str, closes: bool) {
        let guess = self.guess.get_or_insert_with(|| {
            let asked = text::excerpt(question(timeline).unwrap_or_default().trim().as_bytes());
            let reason = format!(
                "Markwell guessed the answer `{}` for the prompt `{asked}`",
                text::one_line(answer)
            );
            Guess { reason, at: timeline.len(), closes }
        });
        guess.closes &= closes;
    }
}
