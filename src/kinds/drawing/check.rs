//! The part of a run's judging that looks at its drawing. `io::judge` calls it for programs and for
//! calls alike.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::format::{Drawing, FILE};
use super::judge::{Judgement, judge};
use super::options::Ignored;
use crate::model::{
    Artifact, Digest, End, Evidence, Failure, GraderError, Observation, Outcome, Role,
};

#[derive(Debug)]
pub enum Check {
    /// For the reference: fails every run, and attaches its drawing as the artifact [`FILE`]. A
    /// failed call is made again without the file's demonstration, which is the run that is wanted.
    Capture,
    Compare(Box<Target>),
}

#[derive(Debug)]
pub struct Target {
    expected: Drawing,
    ignored: Ignored,
    /// A run is judged several times, and many students draw the same.
    judged: Mutex<HashMap<Digest, Judgement>>,
}

impl Check {
    pub fn against(expected: Drawing, ignored: Ignored) -> Self {
        Self::Compare(Box::new(Target { expected, ignored, judged: Mutex::default() }))
    }

    /// The failure of a run that is otherwise right.
    pub fn failure(&self, seen: &Observation) -> Option<Failure> {
        match self {
            Self::Capture => Some(Failure::new("the drawing is not known yet")),
            Self::Compare(target) => target.judge(seen).failure,
        }
    }

    /// Adds the picture, and sends a failure that may not be the student's fault to a person.
    pub fn complete(&self, seen: &Observation, mut outcome: Outcome) -> Outcome {
        let errors =
            outcome.failure.iter().flat_map(|it| it.texts(&[Role::ErrorOutput, Role::Traceback]));
        let errors = Vec::from_iter(errors).join("\n");
        if errors.contains("No module named 'turtle'") {
            return GraderError("this Python has no `turtle` module: install Tk for it".to_owned())
                .into();
        }
        let Self::Compare(target) = self else {
            let artifact = Artifact::new(FILE.to_owned(), drawn(seen));
            outcome.evidence.extend(artifact.map(Evidence::Artifact));
            return outcome;
        };
        // A program that was killed has saved nothing.
        if !matches!(seen.end, End::Exit(_)) {
            return outcome;
        }
        let Judgement { failure, doubt, picture } = target.judge(seen);
        outcome.evidence.extend(picture);
        let Some(shown) = &mut outcome.failure else { return outcome };
        let uses_tk = ["no display name", "named 'tkinter'", "named '_tkinter'", "libtk"];
        let doubt = match failure {
            _ if uses_tk.iter().any(|sign| errors.contains(sign)) => {
                Some("the program uses `tkinter` itself, which needs a display")
            }
            None if errors.contains("EOFError") => {
                Some("the drawing is right, but the program then waits for more input")
            }
            Some(failure) if failure.cause == shown.cause => doubt,
            Some(failure) if !drawn(seen).is_empty() => {
                shown.evidence.extend(failure.evidence);
                None
            }
            _ => None,
        };
        doubt.into_iter().fold(outcome, Outcome::guessed)
    }
}

impl Target {
    fn judge(&self, seen: &Observation) -> Judgement {
        let key = Digest::of(drawn(seen));
        if let Some(known) = self.judged.lock().get(&key) {
            return known.clone();
        }
        let judgement = match Drawing::parse(drawn(seen)) {
            Ok(actual) => judge(&self.expected, &actual, &self.ignored),
            Err(_) => Judgement {
                failure: Some(Failure::new("the drawing can't be read")),
                doubt: Some("the record of the drawing is damaged"),
                picture: None,
            },
        };
        self.judged.lock().insert(key, judgement.clone());
        judgement
    }
}

fn drawn(seen: &Observation) -> &[u8] {
    seen.files.get(FILE).map_or(&[], Vec::as_slice)
}
