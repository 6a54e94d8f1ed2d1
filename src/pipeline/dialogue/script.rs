//! Answers a program as a case's rules, or its fixed turns, say.

use std::sync::LazyLock;

use regex::Regex;

use super::stage::Reply;
use crate::course::dialogue::{Dialogue, Rule, Say};
use crate::judge::dialogue::{printed, question};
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

pub struct Script<'a> {
    dialogue: &'a Dialogue,
    /// How often each rule has answered.
    used: Vec<usize>,
    /// Why the dialogue was broken off, if no rule fitted a prompt.
    pub doubt: Option<String>,
}

impl<'a> Script<'a> {
    pub fn new(dialogue: &'a Dialogue) -> Self {
        Self { dialogue, used: vec![0; dialogue.rules.len()], doubt: None }
    }

    /// Equal for scripts that answer alike.
    pub fn identity(&self) -> String {
        let Dialogue { rules, ignores_strays, turns, .. } = self.dialogue;
        let turns: Vec<_> = turns.iter().map(|turn| &turn.say).collect();
        format!("{rules:?} {ignores_strays} {turns:?}")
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
        let recent = printed(timeline.rsplit(is_answer).next().unwrap_or_default());
        let fits =
            |text: &str, rule: &Rule| rule.asks.as_ref().is_some_and(|asks| asks.is_match(text));
        let reply = self
            .by_rule(|rule| fits(asked, rule))
            .or_else(|| self.stray(asked))
            .or_else(|| recent.lines().rev().find_map(|line| self.by_rule(|rule| fits(line, rule))))
            .or_else(|| self.by_rule(|rule| rule.asks.is_none()));
        reply.unwrap_or_else(|| {
            let asked = text::excerpt(asked.as_bytes());
            self.doubt = Some(format!("no rule of this case answers the prompt `{asked}`"));
            Reply::Stop
        })
    }

    /// The answer of the first rule that fits and has one left. If all that fit are spent,
    /// the dialogue has been played out.
    fn by_rule(&mut self, fits: impl Fn(&Rule) -> bool) -> Option<Reply> {
        let mut reply = None;
        for (rule, used) in
            self.dialogue.rules.iter().zip(&mut self.used).filter(|(rule, _)| fits(rule))
        {
            let line = match &rule.say {
                Say::Always(line) => Some(line),
                Say::InTurn(lines) => lines.get(*used),
            };
            reply = Some(Reply::Stop);
            if let Some(line) = line {
                *used += 1;
                return Some(Reply::Say {
                    text: line.clone(),
                    rule: rule.asks.as_ref().map(Regex::to_string),
                });
            }
        }
        reply
    }

    fn stray(&self, asked: &str) -> Option<Reply> {
        let mut strays = STRAYS.iter().filter(|_| !self.dialogue.ignores_strays);
        let (id, _, say) = strays.find(|(_, asks, _)| asks.is_match(asked))?;
        let spelt_out =
            ["yes/no", "yes or no"].iter().any(|form| asked.to_lowercase().contains(form));
        let text = match *say {
            "n" if spelt_out => "no",
            "y" if spelt_out => "yes",
            other => other,
        };
        Some(Reply::Say { text: text.to_owned(), rule: Some(format!("stray: {id}")) })
    }
}
