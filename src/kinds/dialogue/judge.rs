//! Judges a dialogue by its timeline, and shortens a timeline to a transcript.

use std::collections::BTreeSet;

use super::config::{Check, Dialogue, Pattern, Target};
use super::expect::{Finder, texts};
use super::wording;
use crate::compare::output;
use crate::kinds::context::CaseRef;
use crate::kinds::io::judge as io;
use crate::model::text::{self, count, one_line};
use crate::model::{
    End, Event, Evidence, Failure, Observation, Outcome, Role, Status, Timeline, Verdict,
};

/// The middle of a longer transcript is left out.
const MAX_EVENTS: usize = 60;
const MAX_NAME_CHARS: usize = 200;

// Why a run needs manual review.
const AMBIGUOUS: &str = "a number in the output may be the same in another format";
const UNCHANGING: &str = "the program prints the same numbers whatever is typed";
const REWORDED: &str = "the program may use other words";
const REORDERED: &str = "the program may ask or answer in another order";

/// One finished dialogue.
pub struct DialogueRun {
    pub timeline: Timeline,
    /// The run as any other kind of case sees one. Its output holds the prompts, and no answer.
    pub seen: Observation,
    /// Why Markwell could not continue the dialogue. The program is not the cause.
    pub review_reason: Option<String>,
}

/// How many of the things that a dialogue expects were seen, in any order.
pub fn progress(dialogue: &Dialogue, timeline: &[Event]) -> usize {
    let finder = Finder { timeline, is_generous: false };
    dialogue.expect.iter().filter(|check| !finder.occurrences(check).is_empty()).count()
}

/// The outcome of a run, if the program got the answers that the case meant.
pub fn outcome(case: &CaseRef<Dialogue>, run: &DialogueRun) -> Outcome {
    let DialogueRun { timeline, seen, review_reason } = run;
    if let Some(reason) = review_reason {
        return Outcome::not_run(Status::NeedsReview(reason.clone()));
    }
    let (usual, generous) =
        (Finder { timeline, is_generous: false }, Finder { timeline, is_generous: true });
    // A program that reads nothing can't have been given the wrong answers.
    let has_read = timeline.iter().any(|event| matches!(event, Event::Answer { .. }));
    let is_typed = |check: &&Check| check.target == Target::Typed;
    let is_mistyped = has_read && !usual.misses(case.expect.iter().filter(is_typed)).is_empty();
    let is_firm = |check: &&Check| !(check.reviews_miss || is_mistyped && is_typed(check));
    let firm = || case.expect.iter().filter(is_firm);
    let firm_miss =
        usual.misses(firm()).into_iter().next().filter(|_| !generous.misses(firm()).is_empty());
    let failure = wrong_turn(case, timeline)
        .or_else(|| usual.forbidden(&case.never))
        .or(firm_miss.map(|miss| miss.failure))
        .or_else(|| (seen.end == End::Stopped && !case.turns.is_empty()).then(extra_prompt));
    let outcome = io::outcome(&case.expected, case.job, seen, failure);
    if outcome.verdict != Verdict::Pass {
        return outcome;
    }
    let (reason, failure) = match usual.misses(&case.expect).into_iter().next() {
        Some(miss) if generous.misses(&case.expect).is_empty() => (AMBIGUOUS, miss.failure),
        Some(miss) if miss.check.reviews_miss => (REWORDED, miss.failure),
        Some(miss) => (REORDERED, miss.failure),
        None => match generous.forbidden(&case.never) {
            Some(failure) => (AMBIGUOUS, failure),
            None if ignores_answers(case, timeline) => {
                return Outcome::not_run(Status::NeedsReview(UNCHANGING.to_owned()));
            }
            None => return outcome,
        },
    };
    let reason = format!("{reason} ({})", failure.cause);
    io::outcome(&case.expected, case.job, seen, Some(failure)).guessed(reason)
}

/// Whether a number is expected of a program that gave one reply to three or more different answers.
fn ignores_answers(dialogue: &Dialogue, timeline: &[Event]) -> bool {
    let answers: BTreeSet<_> = timeline.iter().flat_map(|it| texts(it, Target::Typed)).collect();
    let replies = timeline.split(|it| matches!(it, Event::Answer { .. })).skip(1).map(printed);
    dialogue.expect.iter().any(|check| matches!(check.pattern, Pattern::Number(_)))
        && answers.len() >= 3
        && replies.collect::<BTreeSet<_>>().len() == 1
}

/// Adds the transcript to the outcome that counts, and what a marker has to rule on.
pub fn explain(case: &Dialogue, timeline: &[Event], mut outcome: Outcome) -> Outcome {
    // The transcript shows the same output, with the answers in place.
    outcome.failure.iter_mut().for_each(|failure| failure.remove(Role::PartialOutput));
    let evidence = outcome.failure.as_mut().map_or(&mut outcome.evidence, |it| &mut it.evidence);
    if matches!(outcome.status, Status::NeedsReview(_)) && outcome.verdict == Verdict::WrongOutput {
        let misses = Finder { timeline, is_generous: false }.misses(&case.expect);
        evidence.extend((!misses.is_empty()).then(|| wording::evidence(timeline, &misses)));
    }
    evidence.push(transcript("The dialogue", timeline));
    outcome
}

/// What the program printed in these events, prompts included.
pub fn printed(events: &[Event]) -> String {
    events.iter().flat_map(|event| texts(event, Target::Prints)).collect()
}

/// A timeline that is safe to show.
pub fn transcript(label: &str, timeline: &[Event]) -> Evidence {
    let left_out = timeline.len().saturating_sub(MAX_EVENTS);
    let (start, rest) = timeline.split_at(timeline.len().min(MAX_EVENTS * 3 / 4));
    let gap = (left_out > 0)
        .then(|| Event::Note { text: format!("{} left out", count(left_out, "step")) });
    let timeline = start.iter().chain(&gap).chain(&rest[left_out..]).map(sanitize).collect();
    Evidence::Transcript { label: name(label), timeline }
}

fn sanitize(event: &Event) -> Event {
    let lines = |text: &String| text::excerpt(text.trim_start_matches('\n').as_bytes());
    let mut event = event.clone();
    match &mut event {
        Event::Text { text } | Event::Note { text } | Event::Answer { text, .. } => {
            *text = lines(text)
        }
        Event::Prompt { text, via } => (*text, *via) = (lines(text), name(via)),
        Event::Missing { name: asked } => *asked = name(asked),
        Event::Sound { name: asked, .. } => *asked = asked.as_deref().map(name),
        Event::Picture { name: asked, captions, .. } => {
            *asked = asked.as_deref().map(name);
            *captions = captions.iter().take(MAX_EVENTS).map(|text| name(text)).collect();
        }
    }
    event
}

fn name(text: &str) -> String {
    one_line(text.chars().take(MAX_NAME_CHARS).collect::<String>())
}

fn wrong_turn(dialogue: &Dialogue, timeline: &[Event]) -> Option<Failure> {
    let outputs: Vec<String> =
        timeline.split(|event| matches!(event, Event::Answer { .. })).map(printed).collect();
    (1..).zip(&dialogue.turns).find_map(|(number, turn): (usize, _)| {
        let subject = format!("output in turn {number}");
        let actual = outputs.get(number - 1).map_or("", String::as_str).as_bytes();
        let wrong =
            turn.prints.as_ref().and_then(|expect| output::compare(expect, &subject, actual));
        let unread = turn.say.as_ref().filter(|_| outputs.len() <= number);
        wrong.or(unread.map(|line| {
            let advice = format!("In turn {number} it should have read `{}`.", one_line(line));
            Failure::new("ended before it read an answer").advise(advice)
        }))
    })
}

fn extra_prompt() -> Failure {
    Failure::new("asked for more input than there is")
        .advise("The program should have ended here, but it waited for another line.")
}
