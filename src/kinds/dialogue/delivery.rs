//! Judges whether a program got the answers that its case meant, whatever it printed in reply.

use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::choices::{Basis, Choice, MainPrompt, Source};
use crate::model::End;
use crate::model::text::one_line;

/// One prompt, and what was done about it.
pub struct Step {
    pub signature: String,
    /// Safe to show.
    pub question: String,
    /// `None` if the dialogue was ended here.
    pub answer: Option<String>,
    pub source: Source,
    pub basis: Basis,
    /// The other ways to answer.
    pub others: Vec<Choice>,
    pub is_stray: bool,
    /// At a menu with known keys, whether the answer is one of them.
    pub is_offered: Option<bool>,
    /// How many different answers of the case were typed by the end of this step.
    pub given: usize,
}

impl Step {
    fn answer(&self) -> &str {
        self.answer.as_deref().unwrap_or_default()
    }

    fn is_from_case(&self) -> bool {
        matches!(self.source, Source::Rule(_) | Source::Default | Source::Swap)
    }

    fn is_matched(&self) -> bool {
        matches!((self.source, self.basis), (Source::Rule(_), Basis::Certain))
    }

    fn misplaced(&self) -> String {
        let (answer, question) = (one_line(self.answer()), &self.question);
        format!("the answer `{answer}` may not have been meant for the prompt `{question}`")
    }
}

/// Each text is a reason for manual review.
#[derive(Serialize, Deserialize)]
pub struct Delivery {
    /// How many different answers of the case were typed.
    pub given: usize,
    /// The first answer that the case's rules did not determine.
    pub guess: Option<String>,
    /// Whether a rule answered a prompt that its `asks` does not match.
    pub has_inferred: bool,
    /// Whether a menu's key went to an unknown prompt that a rule could also have answered.
    pub has_rival: bool,
    /// A sign that the answers and the prompts were out of step.
    pub disorder: Option<String>,
    /// Whether the case meant the program to get more answers.
    has_unused: bool,
    /// The way the dialogue ended, if that may explain a failure.
    ending: Option<String>,
    /// The other ways to answer each prompt, by its signature.
    pub others: Vec<(String, Choice)>,
}

impl Delivery {
    pub fn of(steps: &[Step], answers: &Answers, main: Option<&MainPrompt>, end: End) -> Self {
        let run = Run { steps, main, main_signature: main.map(|it| it.prompt.signature()), end };
        let has_exited = end == End::Exit(0);
        let unused = answers.owed().find(|&rule| !(has_exited && answers.has_only_copies(rule)));
        let unread =
            unused.filter(|_| !run.explains_unused(answers)).and_then(|it| answers.next(it));
        let unread =
            unread.map(|it| format!("the program was not given the answer `{}`", one_line(it)));
        let guess = steps.iter().find(|step| step.basis != Basis::Certain).map(|step| {
            let (answer, question) = (one_line(step.answer()), &step.question);
            format!("Markwell guessed the answer `{answer}` for the prompt `{question}`")
        });
        // Where an answer seems out of place, every other way to answer is likely.
        let misplaced = run.misplaced();
        let promoted = misplaced.iter().flat_map(|step| {
            step.others
                .iter()
                .map(|&(source, _)| (step.signature.clone(), (source, Basis::Guessed)))
        });
        let mut others: Vec<_> = promoted.collect();
        // A prompt that a rule matches is the least likely to be answered wrongly.
        let (matched, unmatched): (Vec<_>, Vec<_>) = steps.iter().partition(|it| it.is_matched());
        for step in unmatched.into_iter().chain(matched) {
            let is_choice = step.is_offered.is_some() && run.is_at_menu(step);
            for &choice in step.others.iter().filter(|it| !(is_choice && it.0.is_probe())) {
                let other = (step.signature.clone(), choice);
                if !others.contains(&other) {
                    others.push(other);
                }
            }
        }
        Self {
            given: answers.given,
            guess,
            has_inferred: steps.iter().any(|step| step.basis >= Basis::Inferred),
            has_rival: steps.iter().any(|step| {
                run.is_key_elsewhere(step) && step.others.iter().any(|it| it.1 == Basis::Inferred)
            }),
            disorder: misplaced.map(Step::misplaced).or_else(|| run.cut_short()),
            has_unused: unused.is_some(),
            ending: unread
                .or_else(|| run.rejected_last(unused.is_some()).map(Step::misplaced))
                .or_else(|| run.stuck(answers)),
            others,
        }
    }

    /// Whether every answer was typed, and none seems out of place.
    pub fn is_complete(&self) -> bool {
        !self.has_unused && self.disorder.is_none()
    }

    /// Why a failure may not be the program's fault.
    pub fn doubt(&self) -> Option<&String> {
        self.guess.as_ref().or(self.disorder.as_ref()).or(self.ending.as_ref())
    }
}

struct Run<'a> {
    steps: &'a [Step],
    main: Option<&'a MainPrompt>,
    main_signature: Option<String>,
    end: End,
}

impl Run<'_> {
    fn answers_of_case(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().filter(|step| step.is_from_case())
    }

    fn is_at_main(&self, step: &Step) -> bool {
        self.main_signature.as_ref() == Some(&step.signature)
    }

    fn is_at_menu(&self, step: &Step) -> bool {
        self.is_at_main(step) && self.main.is_some_and(|main| main.is_menu)
    }

    fn has_crashed(&self) -> bool {
        !matches!(self.end, End::Exit(0) | End::Stopped)
    }

    fn stop(&self) -> Option<&Step> {
        self.steps.last().filter(|step| step.answer.is_none())
    }

    /// An answer that seems meant for another prompt.
    fn misplaced(&self) -> Option<&Step> {
        self.wrong_for_menu()
            .or_else(|| self.key_outside_menu())
            .or_else(|| self.wrongly_inferred())
    }

    fn is_by_position(&self, step: &Step) -> bool {
        step.source == Source::Default && !self.is_at_menu(step)
    }

    fn wrong_for_menu(&self) -> Option<&Step> {
        // If a list serves only the menu, a key that the menu lacks is a test of the program.
        let tests_menu = !self.steps.iter().any(|it| self.is_by_position(it) && !it.is_stray)
            && self.steps.iter().any(|step| step.is_offered == Some(true));
        let main_source = self.main.map(|main| main.source);
        self.answers_of_case().find(|step| match Some(step.source) == main_source {
            true => step.is_offered == Some(false) && !tests_menu,
            false => {
                step.is_offered == Some(false)
                    || self.is_at_menu(step) && main_source == Some(Source::Default)
            }
        })
    }

    fn is_key_elsewhere(&self, step: &Step) -> bool {
        self.is_by_position(step)
            && self.main.is_some_and(|it| it.is_menu && it.takes(step.answer()))
    }

    /// A key that was typed before the menu appeared, or as the last answer though more was asked.
    fn key_outside_menu(&self) -> Option<&Step> {
        let is_key = |step: &&Step| self.is_key_elsewhere(step);
        let before_menu = self.steps.iter().take_while(|step| !self.is_at_menu(step)).find(is_key);
        before_menu.or(self.stop().and(self.answers_of_case().next_back().filter(is_key)))
    }

    fn wrongly_inferred(&self) -> Option<&Step> {
        let steps = self.steps;
        let inferred = || steps.iter().enumerate().filter(|it| it.1.basis >= Basis::Inferred);
        let has_rule = inferred().any(|(_, step)| matches!(step.source, Source::Rule(_)));
        let is_wrong = |&(at, step): &(usize, &Step)| {
            // The rule's own prompt comes next.
            let is_early =
                steps.get(at + 1).is_some_and(|it| it.is_matched() && it.source == step.source);
            // One prompt asks for one thing, so it can't be for two rules at different times.
            let is_shared = inferred().take_while(|it| it.0 < at).any(|(from, earlier)| {
                earlier.signature == step.signature
                    && earlier.source != step.source
                    && steps[from..at].iter().any(|it| it.signature != step.signature)
            });
            // If Markwell chooses both which prompts get the case's answers and which do not,
            // it can make a wrong program look right.
            let is_invented = step.source == Source::Filler && has_rule && step.given > 0;
            is_early || is_shared || is_invented
        };
        inferred().find(is_wrong).map(|(_, step)| step)
    }

    /// The answers ran out in the middle of something, and not where the program starts anew.
    fn cut_short(&self) -> Option<String> {
        let first = self.answers_of_case().next().map(|step| &step.signature);
        let stop = self.stop().filter(|it| !self.is_at_main(it) && Some(&it.signature) != first)?;
        Some(no_answer_left(stop))
    }

    /// A prompt that is no menu and keeps coming back may be rejecting the default answers, or
    /// asking for those of a rule that it does not match.
    fn stuck(&self, answers: &Answers) -> Option<String> {
        let stop = self.stop().filter(|step| !self.is_at_menu(step))?;
        let is_idle = |rule| !answers.is_started(rule) && !answers.is_optional(rule);
        (self.is_at_main(stop) || answers.with_pattern().any(is_idle)).then(|| no_answer_left(stop))
    }

    /// The last answer, if the program may have crashed because it expected another type.
    fn rejected_last(&self, has_unused: bool) -> Option<&Step> {
        let last = self.steps.last().filter(|_| self.has_crashed())?;
        let is_safe = last.answer().parse::<i64>().is_ok()
            || last.is_offered == Some(true)
            || last.is_matched() && !has_unused;
        (!is_safe).then_some(last)
    }

    /// Whether answers are left over because of what the program did with the right ones.
    fn explains_unused(&self, answers: &Answers) -> bool {
        let Some(last) = self.steps.last() else { return true };
        if self.has_crashed() {
            return last.is_matched() || self.steps.iter().any(|step| self.is_at_menu(step));
        }
        // A list of guesses, say, may be longer than a game.
        let Some(first) = self.answers_of_case().next() else { return false };
        let is_same = |step: &Step| step.is_matched() && step.signature == first.signature;
        self.stop().is_none()
            && !self.is_at_menu(first)
            && self.steps.iter().all(is_same)
            && answers.owed().all(|rule| Source::Rule(rule) == first.source)
    }
}

fn no_answer_left(step: &Step) -> String {
    format!("the case had no answer left for the prompt `{}`", step.question)
}
