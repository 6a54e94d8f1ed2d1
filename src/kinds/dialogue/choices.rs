//! Lists the ways to answer a prompt, the likeliest first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::prompt::{Prompt, Stray};

/// Where an answer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    /// The rule at this position, which has `asks`.
    Rule(usize),
    /// The first rule that has no `asks` and an answer left.
    Default,
    /// The built-in answer at this position among those for the prompt.
    BuiltIn(usize),
    /// A harmless line, for a question that the case does not know.
    Filler,
    /// The default answer, which is also kept for the next prompt.
    Repeat,
    /// The default answer after the next one.
    Swap,
    Stop,
}

impl Source {
    /// Whether it only tests if a failure comes from the order of the prompts. Such a run never
    /// earns a mark.
    pub fn is_probe(self) -> bool {
        matches!(self, Self::Repeat | Self::Swap)
    }
}

/// Why a source might suit a prompt, from the best reason to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Basis {
    /// The case says so, or the question has only one sensible answer.
    Certain,
    Guessed,
    /// The rule's `asks` matches nothing here, but its answer has to go somewhere.
    Inferred,
    /// Worth a try only if the likelier sources lead nowhere.
    Unlikely,
}

/// The prompt that the program comes back to.
pub struct MainPrompt {
    pub prompt: Prompt,
    pub source: Source,
    /// Otherwise it is only the first prompt that took a default answer.
    pub is_menu: bool,
    /// Whether its options were printed again when it came back.
    pub is_reprinted: bool,
}

impl MainPrompt {
    /// Whether `answer` looks like one of its keys.
    pub fn takes(&self, answer: &str) -> bool {
        self.prompt.menu.as_ref().map_or(is_short(answer), |menu| menu.offers(answer))
    }

    /// Whether the program has come back to it.
    pub fn is_asked_by(&self, prompt: &Prompt, answers: &Answers) -> bool {
        let has_answer =
            |text: &str| answers.matching(text).iter().any(|&it| answers.next(it).is_some());
        let same_words = prompt.signature() == self.prompt.signature();
        if let (Some(own), Some(shown)) = (&self.prompt.menu, &prompt.menu)
            && own.is_in(shown)
        {
            return same_words || !has_answer(&prompt.own_words) && prompt.stray().is_none();
        }
        if prompt.menu.as_ref().is_some_and(|menu| menu.has_quit()) {
            return same_words;
        }
        if self.is_reprinted && !prompt.asks_for_choice() {
            return false;
        }
        // A program may use one prompt for everything, and print its question above.
        let above = prompt.nearby.iter().find(|line| **line != prompt.text);
        let is_question = |line: &String| {
            line.ends_with(['?', ':']) || has_answer(line) && !line.contains(char::is_numeric)
        };
        let same_question = same_words && prompt.question.trim() != prompt.text;
        let same_prompt = !prompt.text.is_empty() && prompt.text == self.prompt.text;
        let same_line = || above.is_some_and(|line| self.prompt.nearby.contains(line));
        same_question
            || (same_words
                || same_prompt
                || prompt.own_words == self.prompt.own_words && prompt.asks_for_choice())
                && (!above.is_some_and(is_question) || same_line())
    }
}

/// What is known when a prompt appears that is not the main one.
pub struct Situation<'a> {
    pub prompt: &'a Prompt,
    pub answers: &'a Answers<'a>,
    pub main: Option<&'a MainPrompt>,
    /// What kind of stray prompt it is, and how many built-in answers it has.
    pub stray: Option<(&'a Stray, usize)>,
    /// The rule that was inferred when this prompt last appeared.
    pub inferred: Option<usize>,
    /// Whether Markwell may type what no rule gives for this prompt.
    pub improvises: bool,
}

pub type Choice = (Source, Basis);

impl Situation<'_> {
    /// With no choice, the case has nothing to say to this prompt.
    pub fn choices(&self) -> Vec<Choice> {
        let mut choices = self.of_rules();
        if let Some((stray, count)) = self.stray {
            self.add_built_in(&mut choices, stray, count);
        }
        if self.improvises && self.answers.has_default() && !choices.is_empty() {
            choices.push((Source::Filler, Basis::Unlikely));
        }
        if let (Some((Source::Default, _)), Some(rule)) = (choices.first(), self.answers.default())
        {
            let probes = [(Source::Repeat, 0), (Source::Swap, 1)].into_iter();
            let left = if self.answers.is_list(rule) { self.answers.left(rule).len() } else { 0 };
            choices.extend(probes.filter(|it| left > it.1).map(|it| (it.0, Basis::Guessed)));
        }
        let mut listed = BTreeSet::new();
        choices.retain(|(source, _)| listed.insert(*source));
        choices
    }

    fn of_rules(&self) -> Vec<Choice> {
        let Self { prompt, answers, .. } = *self;
        let with_answer = |rules: &[usize]| -> Vec<usize> {
            rules.iter().copied().filter(|&rule| answers.next(rule).is_some()).collect()
        };
        let mut direct = answers.matching(&prompt.own_words);
        if direct.is_empty() && !prompt.text.contains(char::is_alphanumeric) {
            direct = answers.matching(&prompt.text);
        }
        let nearby: Vec<_> = prompt.nearby.iter().flat_map(|it| answers.matching(it)).collect();
        let unspent = with_answer(&direct);
        let default = answers.default().filter(|_| self.inferred.is_none());
        let mut choices = Vec::new();
        let mut add = |source, basis| choices.push((source, basis));

        if self.is_menu_for_default(unspent.first().copied()) {
            add(Source::Default, Basis::Certain);
        }
        let is_overruled = |&rule: &usize| !self.offers(rule) && prompt.asks_for_choice();
        if self.improvises && unspent.first().is_some_and(is_overruled) {
            self.with_keys().into_iter().for_each(|rule| add(Source::Rule(rule), Basis::Inferred));
        }
        for (rank, &rule) in unspent.iter().enumerate() {
            add(Source::Rule(rule), if rank == 0 { Basis::Certain } else { Basis::Guessed });
        }
        // A line above the prompt may not be part of the question.
        let above = if answers.has_default() { Basis::Guessed } else { Basis::Certain };
        if direct.is_empty() {
            for rule in self.with_keys() {
                let is_named = nearby.contains(&rule) || self.named_by_options().contains(&rule);
                if is_named || self.improvises {
                    add(Source::Rule(rule), if is_named { above } else { Basis::Inferred });
                }
            }
            with_answer(&nearby).into_iter().for_each(|rule| add(Source::Rule(rule), above));
            let (sooner, later): (Vec<_>, Vec<_>) =
                self.unmatched().into_iter().partition(|&rule| self.precedes_default(rule));
            sooner.into_iter().for_each(|rule| add(Source::Rule(rule), Basis::Inferred));
            if default.is_some() {
                add(Source::Default, Basis::Certain);
            } else if answers.has_default() || !nearby.is_empty() || self.inferred.is_some() {
                add(Source::Stop, Basis::Certain);
            }
            if answers.has_default() {
                later.into_iter().for_each(|rule| add(Source::Rule(rule), Basis::Inferred));
            }
        } else {
            if unspent.is_empty() {
                add(Source::Stop, Basis::Certain);
            }
            // The match may be in a menu's question, or in a result above the main prompt.
            let may_be_main =
                self.is_menu() || self.main.is_some_and(|it| it.prompt.text == prompt.text);
            let basis = if may_be_main { Basis::Guessed } else { Basis::Unlikely };
            default.iter().for_each(|_| add(Source::Default, basis));
            for rule in self.with_keys().into_iter().filter(|_| self.improvises) {
                add(Source::Rule(rule), Basis::Inferred);
            }
            self.unmatched().into_iter().for_each(|rule| add(Source::Rule(rule), Basis::Unlikely));
        }
        for rule in with_answer(&self.named_by_options()).into_iter().filter(|_| !self.is_menu()) {
            add(Source::Rule(rule), Basis::Unlikely);
        }
        choices
    }

    fn named_by_options(&self) -> Vec<usize> {
        let lines = self.prompt.menu.iter().flat_map(|menu| &menu.lines);
        lines.flat_map(|line| self.answers.matching(line)).collect()
    }

    /// Whether this is a menu of actions, and not a list of things to pick from.
    fn is_menu(&self) -> bool {
        let is_first = !self.main.is_some_and(|main| main.is_menu);
        match &self.prompt.menu {
            Some(menu) => is_first || menu.has_quit(),
            None => is_first && self.prompt.asks_for_choice(),
        }
    }

    fn offers(&self, rule: usize) -> bool {
        let next = self.answers.next(rule);
        next.is_some_and(|it| {
            self.prompt.menu.as_ref().map_or(is_short(it), |menu| menu.offers(it))
        })
    }

    /// Whether this is a menu that the default answer suits better than that of `direct`, the rule
    /// whose `asks` matches the prompt.
    fn is_menu_for_default(&self, direct: Option<usize>) -> bool {
        let overrules = |rule| !self.offers(rule) && self.prompt.asks_for_choice();
        let Some(default) = self.answers.default().filter(|_| self.is_menu()) else { return false };
        direct.map_or(self.prompt.menu.is_some() || self.offers(default), |rule| {
            self.offers(default) && overrules(rule)
        })
    }

    /// At a menu, the rules whose next answer is one of its keys, the longest first.
    fn with_keys(&self) -> Vec<usize> {
        let rules = self.answers.with_pattern().filter(|&rule| self.is_menu() && self.offers(rule));
        let mut rules: Vec<usize> = rules.collect();
        rules.sort_by_key(|&rule| Reverse(self.answers.left(rule).len()));
        rules
    }

    /// The rules that this prompt may be meant for, though their `asks` does not match it. Of
    /// unused rules with as many answers of one type, only the first counts: in another order, a
    /// program that mixes up two numbers would pass.
    fn unmatched(&self) -> Vec<usize> {
        let answers = self.answers;
        if !self.improvises || self.is_menu() && self.prompt.menu.is_some() {
            return Vec::new();
        }
        let main = self.main.map(|main| main.source);
        let rules = answers.with_pattern().filter(|&rule| Some(Source::Rule(rule)) != main);
        let (started, mut unused): (Vec<_>, Vec<_>) = rules.partition(|&it| answers.is_started(it));
        let kind = |rule| {
            let is_number = answers.next(rule).is_some_and(|it| it.parse::<f64>().is_ok());
            (is_number, answers.left(rule).len(), answers.is_owed(rule), answers.is_optional(rule))
        };
        let all = unused.clone();
        unused.retain(|&rule| all.iter().find(|&&first| kind(first) == kind(rule)) == Some(&rule));
        let mut rules: Vec<usize> = unused.into_iter().chain(started).collect();
        rules.sort_by_key(|&rule| (Some(rule) != self.inferred, !answers.is_owed(rule)));
        rules
    }

    /// Whether an unknown prompt is likelier to be for `rule` than for the default answer.
    fn precedes_default(&self, rule: usize) -> bool {
        let answers = self.answers;
        if Some(rule) == self.inferred || !answers.has_default() {
            return Some(rule) == self.inferred || !answers.is_optional(rule);
        }
        let Some(main) = self.main else { return false };
        let Some(default) = answers.default() else { return answers.is_owed(rule) };
        let mut keys = answers.left(default).iter().map(|answer| main.takes(answer));
        match answers.is_owed(rule) {
            true => keys.next() == Some(true),
            false => !answers.is_optional(rule) && !answers.is_started(rule) && keys.all(|it| it),
        }
    }

    /// Built-in answers come first, unless the case has an answer that suits the question.
    fn add_built_in(&self, choices: &mut Vec<Choice>, stray: &Stray, count: usize) {
        let asks_for_value = matches!(stray, Stray::Name | Stray::Secret);
        let suits = |&(source, basis): &Choice| {
            let rule = match source {
                Source::Rule(_) if asks_for_value && basis == Basis::Certain => return true,
                Source::Rule(_) if basis >= Basis::Inferred && self.main.is_none() => None,
                Source::Rule(rule) => Some(rule),
                Source::Default => self.answers.default(),
                _ => None,
            };
            rule.and_then(|rule| self.answers.next(rule)).is_some_and(|it| stray.takes(it))
        };
        let (mut ordered, others): (Vec<_>, Vec<_>) =
            choices.drain(..).partition(|it| it.1 != Basis::Unlikely && suits(it));
        let is_obvious = ordered.is_empty() && stray.has_obvious_answer();
        let basis = |index| if index == 0 && is_obvious { Basis::Certain } else { Basis::Guessed };
        ordered.extend((0..count).map(|index| (Source::BuiltIn(index), basis(index))));
        let others = others.into_iter().filter(|(source, _)| *source != Source::Stop);
        ordered.extend(others.map(|(source, basis)| match (source, basis) {
            (Source::Rule(_), Basis::Certain) => (source, basis),
            _ => (source, Basis::Unlikely),
        }));
        *choices = ordered;
    }
}

fn is_short(answer: &str) -> bool {
    answer.chars().count() == 1
}
