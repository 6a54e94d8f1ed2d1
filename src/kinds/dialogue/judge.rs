//! Judges a dialogue by its timeline, and shortens a timeline to a transcript.

use serde::{Deserialize, Serialize};

use super::config::{Check, Dialogue, Target};
use crate::compare::output;
use crate::kinds::context::CaseRef;
use crate::kinds::io::judge as io;
use crate::model::text::{self, count, one_line, printable};
use crate::model::{End, Event, Evidence, Failure, Observation, Outcome, Role, Status, Timeline};

/// The middle of a longer transcript is left out.
const MAX_EVENTS: usize = 60;
const MAX_NAME_CHARS: usize = 200;

/// One finished dialogue.
pub struct DialogueRun {
    pub timeline: Timeline,
    /// The run as any other kind of case sees one. Its output holds the prompts, and no answer.
    pub seen: Observation,
    /// Why Markwell could not continue the dialogue. The program is not the cause.
    pub review_reason: Option<String>,
}

/// An answer that Markwell chose, because the case's rules did not determine it.
#[derive(Serialize, Deserialize)]
pub struct Guess {
    pub reason: String,
    /// The number of events before it.
    pub at: usize,
    /// It and all later answers only end the program, as at "Press Enter to exit".
    pub closes: bool,
}

impl Guess {
    /// Whether a dialogue that failed might have passed with another answer.
    pub fn matters(&self, dialogue: &Dialogue, run: &DialogueRun) -> bool {
        let before = run.timeline.get(..self.at).unwrap_or_default();
        let failed_before = forbidden(&dialogue.never, before).is_some();
        !(failed_before || self.closes && run.seen.end == End::Exit(0))
    }
}

/// How many of the things that a dialogue expects were seen, in any order.
pub fn progress(dialogue: &Dialogue, timeline: &[Event]) -> usize {
    dialogue.expect.iter().filter(|check| !occurrences(check, timeline).is_empty()).count()
}

pub fn outcome(case: &CaseRef<Dialogue>, run: &DialogueRun) -> Outcome {
    let DialogueRun { timeline, seen, review_reason } = run;
    let failure = wrong_turn(case, timeline)
        .or_else(|| forbidden(&case.never, timeline))
        .or_else(|| unmet(&case.expect, timeline))
        .or_else(|| (seen.end == End::Stopped && !case.turns.is_empty()).then(extra_prompt));
    let mut outcome = match review_reason {
        Some(reason) => Outcome::not_run(Status::NeedsReview(reason.clone())),
        None => io::outcome(&case.expected, case.job, seen, failure),
    };
    // The transcript shows the same output, with the answers in place.
    outcome.failure.iter_mut().for_each(|failure| failure.remove(Role::PartialOutput));
    let evidence = outcome.failure.as_mut().map_or(&mut outcome.evidence, |it| &mut it.evidence);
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

fn forbidden(checks: &[Check], timeline: &[Event]) -> Option<Failure> {
    let check = checks.iter().find(|check| !occurrences(check, timeline).is_empty())?;
    Some(Failure::new(format!("there must be no {}", describe(check))))
}

fn unmet(checks: &[Check], timeline: &[Event]) -> Option<Failure> {
    // The position and the description of the last match.
    let (mut reached, mut previous) = (None, String::new());
    for check in checks {
        let (found, what) = (occurrences(check, timeline), describe(check));
        if let Some(times) = check.times {
            if found.len() != times {
                let (actual, expected) = (count(found.len(), "time"), count(times, "time"));
                let advice = format!("It happened {actual}, but should happen {expected}.");
                let cause = format!("the wrong number of times: {what}");
                return Some(Failure::new(cause).advise(advice));
            }
        } else if let Some(&next) = found.iter().find(|&&at| Some(at) > reached) {
            (reached, previous) = (Some(next), what);
        } else if found.is_empty() {
            return Some(Failure::new(format!("no {what}")));
        } else {
            return Some(Failure::new(format!("no {what} after the {previous}")));
        }
    }
    None
}

/// Where a check matches: the number of the event, and the offset in its text.
fn occurrences(check: &Check, timeline: &[Event]) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for (number, event) in timeline.iter().enumerate() {
        let asked = question(&timeline[..=number]).filter(|_| check.target == Target::Asks);
        let texts = asked.map_or_else(|| texts(event, check.target), |line| vec![line]);
        let matches = texts.iter().flat_map(|text| check.pattern.find_iter(text));
        let most = if check.target == Target::Prints { usize::MAX } else { 1 };
        found.extend(matches.take(most).map(|at| (number, at.start())));
    }
    found
}

/// What the last of `events` asks, if it is a prompt. For a prompt with no letters,
/// that is the line above it.
pub fn question(events: &[Event]) -> Option<&str> {
    match events {
        [.., Event::Text { text: above }, Event::Prompt { text, .. }]
            if !text.contains(char::is_alphabetic) =>
        {
            above.trim_end().lines().last()
        }
        [.., Event::Prompt { text, .. }] => Some(text),
        _ => None,
    }
}

fn texts(event: &Event, target: Target) -> Vec<&str> {
    match (event, target) {
        (Event::Text { text } | Event::Prompt { text, .. }, Target::Prints)
        | (Event::Answer { text, .. }, Target::Typed) => vec![text],
        (Event::Picture { name, .. }, Target::Picture)
        | (Event::Sound { name, .. }, Target::Sound) => vec![name.as_deref().unwrap_or("")],
        (Event::Picture { captions, .. }, Target::Caption) => {
            captions.iter().map(String::as_str).collect()
        }
        _ => Vec::new(),
    }
}

fn describe(check: &Check) -> String {
    let noun = match check.target {
        Target::Prints => "output",
        Target::Asks => "prompt",
        Target::Typed => "answer",
        Target::Picture => "picture",
        Target::Caption => "text on a picture",
        Target::Sound => "sound",
    };
    match check.pattern.as_str() {
        "" => noun.to_owned(),
        pattern => format!("{noun} like `{}`", printable(pattern)),
    }
}
