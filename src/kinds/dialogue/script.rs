//! Answers a program's prompts from a case's rules or its fixed turns.

use std::collections::BTreeMap;

use regex::Regex;
use serde::Serialize;

use super::answers::Answers;
use super::choices::{Basis, Choice, MainPrompt, Situation, Source};
use super::config::Dialogue;
use super::delivery::{Delivery, Step};
use super::prompt::{Menu, Prompt, Stray, Topic, letters};
use super::runner::Reply;
use super::wording::TYPED_NAME;
use crate::model::{End, Event, text};

/// A program that needs more made-up answers in a row is rejecting them.
const MAX_MADE_UP: usize = 8;

/// The prompts, by signature, that are not answered in the likeliest way.
pub type Plan = BTreeMap<String, Source>;

pub struct Script<'a> {
    dialogue: &'a Dialogue,
    plan: &'a Plan,
    answers: Answers<'a>,
    main: Option<MainPrompt>,
    steps: Vec<Step>,
    /// Why the dialogue was stopped, if no rule matched a prompt.
    pub review_reason: Option<String>,
}

impl<'a> Script<'a> {
    pub fn new(dialogue: &'a Dialogue, plan: &'a Plan) -> Self {
        let answers = Answers::new(&dialogue.rules);
        Self { dialogue, plan, answers, main: None, steps: Vec::new(), review_reason: None }
    }

    /// Equal for scripts that give the same answers.
    pub fn identity(&self) -> impl Serialize + use<> {
        let Dialogue { rules, ignores_strays, turns, .. } = self.dialogue;
        let turns: Vec<_> = turns.iter().map(|turn| &turn.say).collect();
        (format!("{rules:?} {ignores_strays} {turns:?}"), self.plan.clone())
    }

    /// How well the answers reached a program that ended in this way.
    pub fn delivery(&self, end: End) -> Delivery {
        Delivery::of(&self.steps, &self.answers, self.main.as_ref(), end)
    }

    pub fn answer(&mut self, timeline: &[Event]) -> Reply {
        if !self.dialogue.turns.is_empty() {
            let answers = timeline.iter().filter(|it| matches!(it, Event::Answer { .. })).count();
            let line = self.dialogue.turns.get(answers).and_then(|turn| turn.say.clone());
            return line.map_or(Reply::EndOfInput, |text| Reply::Say { text, rule: None });
        }
        let has_menu = self.main.as_ref().is_some_and(|main| main.is_menu);
        let word = self.answers.default().and_then(|rule| self.answers.next(rule));
        let prompt = Prompt::read(timeline, word.filter(|_| !has_menu));
        let main = self.main.as_ref().filter(|main| main.is_asked_by(&prompt, &self.answers));
        let at_main = main.is_some();
        let mut signature = main.map_or(&prompt, |it| &it.prompt).signature();
        if !at_main && self.main.as_ref().is_some_and(|it| it.prompt.signature() == signature) {
            // Only the lines above tell it from the main prompt.
            signature += &letters(&prompt.nearby.concat());
        }
        let stray = (!at_main && !self.dialogue.ignores_strays).then(|| prompt.stray()).flatten();
        let built_in = stray.as_ref().map_or(Vec::new(), |it| self.built_in(it, &signature));
        let mut choices = match main {
            Some(main) => vec![(self.source_for(main, &prompt), Basis::Certain)],
            None => self.choices(&prompt, &signature, stray.as_ref().zip(Some(built_in.len()))),
        };
        let planned = choices.iter().position(|it| self.plan.get(&signature) == Some(&it.0));
        let likeliest = choices.iter().position(|it| it.1 != Basis::Unlikely);
        let chosen = planned.or(likeliest).map(|at| choices.remove(at));
        let chosen = chosen.filter(|(source, _)| self.may_use(*source, stray.as_ref()));
        let question = text::excerpt(prompt.question.trim().as_bytes());
        if chosen.is_none() {
            self.review_reason =
                Some(format!("no rule of this case answers the prompt `{question}`"));
        }
        let (source, basis) = chosen.unwrap_or((Source::Stop, Basis::Certain));
        let answer = self.line(source, &built_in);
        let step = Step {
            is_offered: answer
                .as_deref()
                .and_then(|it| self.is_offered(it, &prompt, at_main, source)),
            is_stray: stray.is_some(),
            given: self.answers.given,
            others: choices,
            answer,
            signature,
            question,
            source,
            basis,
        };
        let reply = step.answer.clone().map_or(Reply::Stop, |text| Reply::Say {
            text,
            rule: self.rule_name(source, stray.as_ref(), &prompt),
        });
        if let Some(main) = self.main.as_mut().filter(|_| at_main) {
            main.is_reprinted |= prompt.menu.as_ref().is_some_and(Menu::has_quit);
        } else if !has_menu {
            self.note_main(prompt, &step);
        }
        self.steps.push(step);
        reply
    }

    fn choices(
        &self,
        prompt: &Prompt,
        signature: &str,
        stray: Option<(&Stray, usize)>,
    ) -> Vec<Choice> {
        let inferred = self.steps.iter().rev().find_map(|step| match (step.source, step.basis) {
            (Source::Rule(rule), Basis::Inferred) if step.signature == signature => Some(rule),
            _ => None,
        });
        let (answers, main) = (&self.answers, self.main.as_ref());
        let improvises = !self.dialogue.ignores_strays;
        Situation { prompt, answers, main, stray, inferred, improvises }.choices()
    }

    /// The main prompt is answered as it was before, for as long as there are answers.
    fn source_for(&self, main: &MainPrompt, prompt: &Prompt) -> Source {
        let Source::Rule(first) = main.source else {
            return self.answers.default().map_or(Source::Stop, |_| Source::Default);
        };
        let mut rules = [first].into_iter().chain(self.answers.matching(&prompt.own_words));
        rules.find(|&rule| self.answers.next(rule).is_some()).map_or(Source::Stop, Source::Rule)
    }

    /// Takes the first menu as the main prompt, or until there is one, the first prompt that gets a
    /// default answer.
    fn note_main(&mut self, prompt: Prompt, step: &Step) {
        let is_default = step.source == Source::Default && !step.is_stray;
        let is_menu = match step.source {
            Source::Rule(_) => step.is_offered == Some(true) && !step.is_stray,
            _ => is_default && (step.is_offered.is_some() || prompt.asks_for_choice()),
        };
        if is_menu || is_default && self.main.is_none() {
            self.main =
                Some(MainPrompt { prompt, source: step.source, is_menu, is_reprinted: false });
        }
    }

    /// Whether `answer` is a key of the menu, if the prompt is that of a menu with known keys.
    fn is_offered(
        &self,
        answer: &str,
        prompt: &Prompt,
        at_main: bool,
        source: Source,
    ) -> Option<bool> {
        let main = self.main.as_ref();
        if at_main {
            return Some(main?.prompt.menu.as_ref()?.offers(answer));
        }
        let menu = prompt.menu.as_ref()?;
        let is_first = !main.is_some_and(|main| main.is_menu);
        // A program may show its menu, and ask for something else before the choice.
        let is_choice = prompt.asks_for_choice() || !prompt.own_words.contains(char::is_alphabetic);
        match source {
            Source::BuiltIn(_) => None,
            _ if menu.offers(answer) => (is_first || menu.has_quit()).then_some(true),
            _ => (is_choice && (is_first || menu.has_quit())).then_some(false),
        }
    }

    /// The steps since the case last typed an answer that it had not typed before.
    fn idle_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().rev().take_while(|step| step.given == self.answers.given)
    }

    fn may_use(&self, source: Source, stray: Option<&Stray>) -> bool {
        let is_made_up =
            |source| matches!(source, Source::BuiltIn(_) | Source::Filler | Source::Repeat);
        let in_a_row = || self.idle_steps().filter(|step| is_made_up(step.source)).count();
        !is_made_up(source) || stray == Some(&Stray::Pause) || in_a_row() < MAX_MADE_UP
    }

    /// The answers to a stray prompt, the likeliest first.
    fn built_in(&self, stray: &Stray, signature: &str) -> Vec<String> {
        let (yes, no, about) = match stray {
            Stray::Pause => return vec![String::new()],
            Stray::Name => return vec!["Ada".to_owned()],
            Stray::Secret => return vec!["1234".to_owned()],
            Stray::YesNo { yes, no, about } => (yes, no, *about),
        };
        let is_repeated = self.idle_steps().any(|step| step.signature == signature);
        let continues = self.answers.owed().next().is_some() && !is_repeated;
        let agrees = about == Topic::Other || continues == (about == Topic::Continuing);
        let (first, second) = if agrees { (yes, no) } else { (no, yes) };
        // A program may not accept the spelling that it shows.
        let respelt = match first.as_str() {
            "y" => "yes".to_owned(),
            "n" => "no".to_owned(),
            other => other.to_lowercase(),
        };
        let respelt = Some(respelt).filter(|it| it != first);
        [first.clone(), second.clone()].into_iter().chain(respelt).collect()
    }

    fn line(&mut self, source: Source, built_in: &[String]) -> Option<String> {
        let answers = &mut self.answers;
        let line = match source {
            Source::Rule(rule) => answers.take(rule),
            Source::Default => answers.take(answers.default()?),
            Source::Repeat => answers.next(answers.default()?),
            Source::Swap => {
                let rule = answers.default()?;
                answers.swap(rule);
                answers.take(rule)
            }
            Source::BuiltIn(index) => Some(built_in[index].as_str()),
            // It passes for a text, a number and a key.
            Source::Filler => Some("1"),
            Source::Stop => None,
        };
        line.map(str::to_owned)
    }

    fn rule_name(&self, source: Source, stray: Option<&Stray>, prompt: &Prompt) -> Option<String> {
        let is_users_name = prompt.own_words.to_lowercase().contains("your name");
        let name = match (source, stray) {
            (Source::BuiltIn(_), Some(Stray::Name)) => TYPED_NAME,
            _ if is_users_name => TYPED_NAME,
            (Source::BuiltIn(_) | Source::Filler, _) => "stray",
            (Source::Rule(rule), _) => {
                return self.dialogue.rules[rule].asks.as_ref().map(Regex::to_string);
            }
            _ => return None,
        };
        Some(name.to_owned())
    }
}
