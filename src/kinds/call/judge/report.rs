//! What a run of the driver says about one call.

use regex::regex;

use super::reply::DriverReply;
use crate::model::text::name_similarity;
use crate::model::text::one_line;
use crate::model::{End, Failure, Observation};
use crate::runtime::Value;

/// The longest part of a student's identifier that is shown.
const MAX_NAME: usize = 60;

/// A run of one call, and the messages that it sent.
pub struct Report {
    pub seen: Observation,
    pub reply: DriverReply,
}

/// The result of a call.
pub enum CallResult<'a> {
    Returned(&'a Value),
    Raised(Raised<'a>),
    TooLarge,
    /// The process ended first.
    Nothing,
    /// Something other than the driver wrote to the reply.
    Tampered,
}

/// An exception.
pub struct Raised<'a> {
    /// Its class, followed by its base classes.
    classes: &'a [Value],
    pub traceback: &'a str,
}

impl Report {
    pub fn of(mut seen: Observation) -> Self {
        let mut reply = DriverReply::read(&seen.reply);
        // The case was over, so a limit that was reached while reading its figures is not its own.
        if reply.has("finished") && reply.has("reading figures") && !reply.has("figures sent") {
            (seen.end, reply.garbled) = (End::Exit(0), false);
        }
        Self { reply, seen }
    }

    /// The name of the function that was called.
    pub fn function(&self) -> &str {
        self.reply.text("calling").unwrap_or_default()
    }

    pub fn result(&self) -> CallResult<'_> {
        let reply = &self.reply;
        let returned: Vec<_> = reply.all("returned").collect();
        let raised: Vec<_> = reply.all("raised").collect();
        match (returned.as_slice(), raised.as_slice()) {
            _ if reply.garbled => CallResult::Tampered,
            _ if reply.has("too large") => CallResult::TooLarge,
            ([], []) => CallResult::Nothing,
            ([[value]], []) if reply.has("finished") => CallResult::Returned(value),
            ([], [values]) if reply.has("finished") => {
                Raised::of(values).map_or(CallResult::Tampered, CallResult::Raised)
            }
            _ => CallResult::Tampered,
        }
    }

    /// Whether the automatic input answered a question such as "Play again?" or a menu.
    pub fn answered_side_prompt(&self) -> bool {
        self.reply.has("side prompt")
    }

    /// Whether the program may have failed only because it expects input in another format.
    pub fn rejected_input(&self) -> bool {
        self.reply.has("input rejected")
    }

    /// The top-level statement that ended the process before the call could be made.
    pub fn fatal_statement(&self) -> Option<Value> {
        let position = self.reply.all("running").last().filter(|_| !self.reply.has("loaded"))?;
        matches!(position, [Value::Str(_), Value::Int(_), Value::Int(_)])
            .then(|| Value::Tuple(position.to_vec()))
    }

    /// Whether the process ended while the file was being loaded.
    pub fn stopped_in_loading(&self) -> bool {
        self.reply.has("calling") && !self.reply.has("loaded")
    }

    /// What the loader left out although the call may need it.
    pub fn guess(&self) -> Option<String> {
        if self.reply.all("rendering").count() > self.reply.all("rendered").count()
            && !self.reply.has("finished")
        {
            return Some(
                "the run ended while Markwell was making a picture of a figure".to_owned(),
            );
        }
        if self.stopped_in_loading() {
            return Some("the file did not finish loading, so the call was not made".to_owned());
        }
        let [Value::Str(file), Value::Int(line), Value::Str(why)] = self.reply.first("guessed")?
        else {
            return None;
        };
        let (file, line, why) = (short(file), u32::try_from(line).ok()?, short(why));
        Some(format!("line {line} of {file} {why} and was left out, but the call may depend on it"))
    }

    /// Why the function can't be called in this way, regardless of what it computes.
    pub fn call_error(&self) -> Option<Failure> {
        let CallResult::Raised(raised) = self.result() else { return None };
        self.error_in_calling(&raised)
    }

    /// As [`Self::call_error`], for any exception of this run.
    pub fn error_in_calling(&self, raised: &Raised) -> Option<Failure> {
        let (name, traceback) = (self.function(), raised.traceback);
        // These match a traceback with no frame of the student's: the call itself was not made.
        let undefined = regex!(r"^NameError: name '(\w+)' ");
        let wrong_arguments =
            regex!(r"^TypeError: (\S+)\(\) (?:missing \d+ required|(?:takes|got) .*argument)");
        if let Some(found) = undefined.captures(traceback) {
            let name = &short(&found[1]);
            let advice = match self.lookalike(name) {
                Some(other) => {
                    format!("The file has `{other}`; the name must be exactly `{name}`.")
                }
                None if name == self.function() => {
                    format!("Define it at the top level of the file: `def {name}(...):`.")
                }
                None => "Define it at the top level of the file.".to_owned(),
            };
            Some(Failure::new(format!("`{name}` is not defined")).advise(advice))
        } else if let Some(found) = wrong_arguments.captures(traceback) {
            // `prepare` may call another function than the one that the case is about.
            let named = found[1].trim_end_matches(".__init__").rsplit('.').next();
            let name = named.filter(|it| !it.starts_with(['<', '_'])).unwrap_or(name);
            let failure = Failure::new(format!("`{}` does not take these arguments", short(name)));
            Some(failure.advise("Give it the parameters that the assignment describes."))
        } else if raised.is("EOFError") && traceback.ends_with("EOF when reading a line") {
            let who =
                if name.is_empty() { "the code".to_owned() } else { format!("`{}`", short(name)) };
            let cause = format!("{who} asked for input that is not there");
            Some(Failure::new(cause).advise(
                "A function gets its data from its arguments; leave `input()` to the code that \
                 calls it.",
            ))
        } else {
            None
        }
    }

    /// A function in the file whose name is probably a misspelling of `name`.
    pub fn lookalike(&self, name: &str) -> Option<String> {
        let defined = self.reply.first("defined")?.first()?.sequence()?;
        let similarity = |other| name_similarity(name, other);
        let mut names = defined.iter().filter_map(Value::text);
        names.find(|other| other.len() <= MAX_NAME && similarity(other) > 0.8).map(short)
    }
}

impl<'a> Raised<'a> {
    pub fn of(values: &'a [Value]) -> Option<Self> {
        let [Value::List(classes), Value::Str(traceback)] = values else { return None };
        Some(Self { classes, traceback })
    }

    pub fn is(&self, class: &str) -> bool {
        self.classes.iter().any(|name| name.text() == Some(class))
    }

    pub fn class(&self) -> String {
        short(self.classes.first().and_then(Value::text).unwrap_or("an exception"))
    }
}

/// A name that is safe to put in a sentence.
pub fn short(name: &str) -> String {
    one_line(&name[..name.floor_char_boundary(MAX_NAME)])
}
