//! Judges a dialogue by its timeline, and cuts a timeline down to a transcript.

use serde::{Deserialize, Serialize};

use super::config::{Dialogue, Place, Sign};
use crate::compare::output;
use crate::kinds::context::CaseRef;
use crate::kinds::io::judge as io;
use crate::model::text::{self, count, one_line, printable};
use crate::model::{End, Event, Evidence, Failure, Observation, Outcome, Role, Status, Timeline};

/// A longer transcript loses its middle.
const MAX_EVENTS: usize = 60;
const MAX_NAME_CHARS: usize = 200;

/// One dialogue, played to its end.
pub struct DialogueRun {
    pub timeline: Timeline,
    /// The run as any other kind of case sees one. Its output holds the prompts, and no answer.
    pub seen: Observation,
    /// Why Markwell could not carry the dialogue on, through no fault of the program's.
    pub doubt: Option<String>,
}

/// An answer that Markwell chose, where the case's rules did not settle it.
#[derive(Serialize, Deserialize)]
pub struct Guess {
    pub reason: String,
    /// How many events came before it.
    pub at: usize,
    /// It and all later answers only end the program, as at "Press Enter to exit".
    pub closes: bool,
}

impl Guess {
    /// Whether a dialogue that failed might have passed with another answer.
    pub fn matters(&self, dialogue: &Dialogue, played: &DialogueRun) -> bool {
        let before = played.timeline.get(..self.at).unwrap_or_default();
        let failed_before = forbidden(&dialogue.never, before).is_some();
        !(failed_before || self.closes && played.seen.end == End::Exit(0))
    }
}

/// How many of the things that a dialogue expects were seen, in any order.
pub fn progress(dialogue: &Dialogue, timeline: &[Event]) -> usize {
    dialogue.expect.iter().filter(|sign| !sightings(sign, timeline).is_empty()).count()
}

pub fn outcome(case: &CaseRef<Dialogue>, played: &DialogueRun) -> Outcome {
    let dialogue = case.spec;
    let DialogueRun { timeline, seen, doubt } = played;
    let objection = wrong_turn(dialogue, timeline)
        .or_else(|| forbidden(&dialogue.never, timeline))
        .or_else(|| unmet(&dialogue.expect, timeline))
        .or_else(|| (seen.end == End::Stopped && !dialogue.turns.is_empty()).then(asked_too_much));
    let mut outcome = match doubt {
        Some(reason) => Outcome::not_run(Status::NeedsReview(reason.clone())),
        None => io::outcome(&case.with(&case.expected), seen, objection),
    };
    let shown = transcript("The dialogue", timeline);
    match &mut outcome.failure {
        Some(failure) => {
            // The transcript shows the same output, with the answers in place.
            failure.remove(Role::PartialOutput);
            failure.evidence.push(shown);
        }
        None => outcome.evidence.push(shown),
    }
    outcome
}

/// What the program printed in these events, prompts included.
pub fn printed(events: &[Event]) -> String {
    events.iter().flat_map(|event| texts(event, Place::Prints)).collect()
}

/// A timeline that is safe to show.
pub fn transcript(label: &str, timeline: &[Event]) -> Evidence {
    let left_out = timeline.len().saturating_sub(MAX_EVENTS);
    let (start, rest) = timeline.split_at(timeline.len().min(MAX_EVENTS * 3 / 4));
    let gap = (left_out > 0)
        .then(|| Event::Note { text: format!("{} left out", count(left_out, "step")) });
    let timeline = start.iter().chain(&gap).chain(&rest[left_out..]).map(safe).collect();
    Evidence::Transcript { label: name(label), timeline }
}

fn safe(event: &Event) -> Event {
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
    let heard: Vec<String> =
        timeline.split(|event| matches!(event, Event::Answer { .. })).map(printed).collect();
    dialogue.turns.iter().enumerate().find_map(|(number, turn)| {
        let subject = format!("output in turn {}", number + 1);
        let actual = heard.get(number).map_or("", String::as_str).as_bytes();
        let wrong =
            turn.prints.as_ref().and_then(|expect| output::compare(expect, &subject, actual));
        let unread = turn.say.as_ref().filter(|_| heard.len() <= number + 1);
        wrong.or(unread.map(|line| {
            let advice =
                format!("In turn {} it should have read `{}`.", number + 1, one_line(line));
            Failure::new("ended before it read an answer").advise(advice)
        }))
    })
}

fn asked_too_much() -> Failure {
    Failure::new("asked for more input than there is")
        .advise("The program should have ended here, but it waited for another line.")
}

fn forbidden(signs: &[Sign], timeline: &[Event]) -> Option<Failure> {
    let sign = signs.iter().find(|sign| !sightings(sign, timeline).is_empty())?;
    Some(Failure::new(format!("there must be no {}", describe(sign))))
}

fn unmet(signs: &[Sign], timeline: &[Event]) -> Option<Failure> {
    let mut reached = None;
    let mut before: Option<&Sign> = None;
    for sign in signs {
        let found = sightings(sign, timeline);
        if let Some(times) = sign.times {
            if found.len() != times {
                let advice = format!(
                    "It came {}, and should come {}.",
                    count(found.len(), "time"),
                    count(times, "time")
                );
                return Some(
                    Failure::new(format!("the wrong number of times: {}", describe(sign)))
                        .advise(advice),
                );
            }
            continue;
        }
        reached = found.iter().copied().find(|&at| Some(at) > reached);
        match (reached, before) {
            (Some(_), _) => before = Some(sign),
            (None, Some(before)) if !found.is_empty() => {
                return Some(Failure::new(format!(
                    "no {} after the {}",
                    describe(sign),
                    describe(before)
                )));
            }
            (None, _) => return Some(Failure::new(format!("no {}", describe(sign)))),
        }
    }
    None
}

/// Where a sign is seen: the number of the event, and the offset in its text.
fn sightings(sign: &Sign, timeline: &[Event]) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for (number, event) in timeline.iter().enumerate() {
        let asked = question(&timeline[..=number]).filter(|_| sign.place == Place::Asks);
        let texts = asked.map_or_else(|| texts(event, sign.place), |line| vec![line]);
        let matches = texts.iter().flat_map(|text| sign.pattern.find_iter(text));
        let most = if sign.place == Place::Prints { usize::MAX } else { 1 };
        found.extend(matches.take(most).map(|at| (number, at.start())));
    }
    found
}

/// What the last of `events` asks, if it is a prompt. A bare one asks the line above it.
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

fn texts(event: &Event, place: Place) -> Vec<&str> {
    match (event, place) {
        (Event::Text { text } | Event::Prompt { text, .. }, Place::Prints)
        | (Event::Answer { text, .. }, Place::Typed) => vec![text],
        (Event::Picture { name, .. }, Place::Picture)
        | (Event::Sound { name, .. }, Place::Sound) => {
            vec![name.as_deref().unwrap_or_default()]
        }
        (Event::Picture { captions, .. }, Place::Caption) => {
            captions.iter().map(String::as_str).collect()
        }
        _ => Vec::new(),
    }
}

fn describe(sign: &Sign) -> String {
    let noun = match sign.place {
        Place::Prints => "output",
        Place::Asks => "prompt",
        Place::Typed => "answer",
        Place::Picture => "picture",
        Place::Caption => "text on a picture",
        Place::Sound => "sound",
    };
    match sign.pattern.as_str() {
        "" => noun.to_owned(),
        pattern => format!("{noun} like `{}`", printable(pattern)),
    }
}
