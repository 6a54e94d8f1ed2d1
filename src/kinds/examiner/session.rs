//! Serves the requests of a running examiner. The Python module `markwell` is the other side.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::log::{Log, LoggedRun};
use crate::compare::verdict_of_end;
use crate::exec::{Answer, RunError};
use crate::kinds::dialogue::channel::ProcessChannel;
use crate::kinds::dialogue::judge::{DialogueRun, transcript};
use crate::kinds::dialogue::runner::{DialogueRunner, Reply, ScriptedRandom};
use crate::model::{
    End, Event, Evidence, Failure, GraderError, Observation, Outcome, Program, Status, Verdict,
    text,
};
use crate::syntax::ParseError;
use crate::{document, languages, syntax};

const MAX_RUNS: usize = 1000;

/// The names are those of the wire format.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Request {
    Play { label: String, chance: ScriptedRandom },
    Say { text: Option<String> },
    Text { path: String },
    Comments { path: String },
    Rule(Decision),
}

/// The examiner's verdict on one case.
#[derive(Deserialize)]
struct Decision {
    case: String,
    verdict: ExaminerVerdict,
    why: String,
    advice: String,
    quote: String,
    runs: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ExaminerVerdict {
    Passed,
    Failed,
    Unsure,
}

/// The results of one run of the examiner.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub outcomes: BTreeMap<String, Outcome>,
    /// Why the program does not compile, if the examiner tried to run it.
    pub build_error: Option<Vec<u8>>,
    pub cpu: Duration,
}

pub struct ExaminerSession<'a> {
    channel: ProcessChannel,
    pending: VecDeque<Request>,
    student: &'a Program,
    report: &'a mut Report,
    log: &'a mut Log,
}

impl<'a> ExaminerSession<'a> {
    pub fn new(
        channel: ProcessChannel,
        student: &'a Program,
        report: &'a mut Report,
        log: &'a mut Log,
    ) -> Self {
        Self { channel, pending: VecDeque::new(), student, report, log }
    }

    /// After an error, the report and the log have what the examiner did before it.
    pub fn serve(mut self, runner: &mut DialogueRunner) -> Result<(), GraderError> {
        let served = self.respond(runner);
        while self.log.process.is_none() {
            self.channel.answer(Answer::Stop);
            let Ok(chunk) = self.channel.receive() else { break };
            self.log.process = chunk.ended;
        }
        served
    }

    fn respond(&mut self, runner: &mut DialogueRunner) -> Result<(), GraderError> {
        while let Some(request) = self.next()? {
            let response = match request {
                Request::Play { label, chance } => self.play(runner, &label, &chance)?,
                Request::Text { path } => {
                    self.read(&path, |it| Ok(document::text(&path, it)?.into()))
                }
                Request::Comments { path } => self.read(&path, |it| Ok(self.comments(&path, it)?)),
                Request::Rule(decision) => {
                    let case = decision.case.clone();
                    self.log.cited.insert(case.clone(), decision.runs.clone());
                    self.report.outcomes.insert(case, self.outcome(decision));
                    continue;
                }
                Request::Say { .. } => return Err(unexpected_request()),
            };
            self.channel.send(response);
        }
        Ok(())
    }

    /// The examiner's next request, or `None` once it has finished.
    fn next(&mut self) -> Result<Option<Request>, GraderError> {
        let invalid = |error| GraderError(format!("the examiner passed a wrong value: {error}"));
        let needs_no_response = |request: &Request| matches!(request, Request::Rule(_));
        while self.pending.is_empty() && self.log.process.is_none() {
            let chunk = self.channel.receive()?;
            self.log.process = chunk.ended;
            for message in chunk.messages {
                self.pending.push_back(serde_json::from_value(message).map_err(invalid)?);
            }
            if self.log.process.is_none() && self.pending.iter().all(needs_no_response) {
                self.channel.resume();
            }
        }
        match &self.log.process {
            Some(Observation { end, stderr, .. })
                if *end != End::Exit(0) && !self.pending.front().is_some_and(needs_no_response) =>
            {
                Err(GraderError(format!("{}: {}", examiner_failed(*end), text::excerpt(stderr))))
            }
            _ => Ok(self.pending.pop_front()),
        }
    }

    fn play(
        &mut self,
        runner: &mut DialogueRunner,
        label: &str,
        random: &ScriptedRandom,
    ) -> Result<Value, GraderError> {
        if self.log.runs.len() == MAX_RUNS {
            let message = format!("the examiner asked for more than {MAX_RUNS} dialogues");
            return Err(GraderError(message));
        }
        let mut sent = 0;
        let run = runner.play(random, &mut |timeline| {
            self.channel.send(json!({ "events": timeline[sent..] }));
            sent = timeline.len();
            let reply = self.next().and_then(|request| match request {
                Some(Request::Say { text: Some(text) }) => Ok(Reply::Say { text, rule: None }),
                Some(Request::Say { text: None }) => Ok(Reply::Stop),
                _ => Err(unexpected_request()),
            });
            reply.inspect_err(|_| {
                let (transcript, seen) = (labelled(label, timeline), Observation::default());
                self.log.runs.push(LoggedRun { transcript, ending: "unfinished", seen });
            })
        });
        let DialogueRun { mut timeline, seen, review_reason } = match run {
            Ok(run) => run,
            Err(RunError::GraderError(error)) => return Err(error),
            Err(RunError::Build(message)) => {
                self.report.build_error = Some(message);
                return Ok(json!({ "refused": true }));
            }
        };
        let verdict = verdict_of_end(seen.end).label();
        let ending = match seen.end {
            _ if review_reason.is_some() => "doubt",
            End::Exit(0) => "exit",
            End::Stopped => "stopped",
            _ => verdict,
        };
        let detail = review_reason.unwrap_or_else(|| text::excerpt(&seen.stderr));
        let response = json!({ "events": timeline[sent..], "ending": ending, "detail": detail });
        if !matches!(seen.end, End::Exit(0) | End::Stopped) {
            timeline.push(Event::Note { text: format!("{verdict}\n{detail}") });
        }
        self.report.cpu += seen.cpu;
        let seen = Observation { stdout: Vec::new(), reply: Vec::new(), ..seen };
        self.log.runs.push(LoggedRun { transcript: labelled(label, &timeline), ending, seen });
        Ok(response)
    }

    fn read(&self, path: &str, read: impl Fn(&[u8]) -> anyhow::Result<Value>) -> Value {
        match self.student.files.get(path).context("it was not submitted").and_then(|it| read(it)) {
            Ok(value) => json!({ "value": value }),
            Err(reason) => json!({ "unreadable": reason.to_string() }),
        }
    }

    fn comments(&self, path: &str, bytes: &[u8]) -> Result<Value, ParseError> {
        let named = self.student.recipe.language.filter(|_| path == self.student.main);
        let language = named.or(languages::id_of_file(path)).ok_or(ParseError::UnknownLanguage)?;
        if language == languages::notebook::NOTEBOOK {
            let comments = syntax::cells::comments(bytes, &[])?.into_iter();
            return Ok(comments
                .map(|(cell, it)| json!([it.line, it.text, it.docstring, cell]))
                .collect());
        }
        let comments = syntax::comments(&languages::get(language).parse(bytes)?);
        Ok(comments.iter().map(|it| json!([it.line, it.text, it.docstring])).collect())
    }

    fn outcome(&self, Decision { verdict, why, advice, quote, runs, .. }: Decision) -> Outcome {
        let runs = || runs.iter().filter_map(|&number| self.log.runs.get(number));
        let file = text::one_line(&self.student.main);
        let quote = (!quote.is_empty()).then(|| Evidence::text(file, &quote));
        let evidence = quote.into_iter().chain(runs().map(|run| run.transcript.clone())).collect();
        let why = text::excerpt(why.as_bytes());
        let outcome = match verdict {
            ExaminerVerdict::Passed => Outcome { remark: Some(why), ..Outcome::of(Verdict::Pass) },
            ExaminerVerdict::Unsure => Outcome::not_run(Status::NeedsReview(why)),
            ExaminerVerdict::Failed => {
                let advice = Some(text::excerpt(advice.as_bytes())).filter(|it| !it.is_empty());
                let end = runs().next().map(|run| run.seen.end).filter(|end| *end != End::Exit(0));
                let verdict = end.map_or(Verdict::WrongOutput, verdict_of_end);
                let failed = Outcome::failed(verdict, Failure { cause: why, advice, evidence });
                return runs().fold(failed, |outcome, run| run.seen.qualify(outcome));
            }
        };
        Outcome { evidence, ..outcome }
    }
}

/// Describes the end of an examiner that crashed or passed a limit.
pub fn examiner_failed(end: End) -> String {
    let how = match end {
        End::Exit(status) => format!("exit status {status}"),
        End::Signal(signal) => format!("signal {signal}"),
        _ => verdict_of_end(end).label().to_owned(),
    };
    format!("the examiner failed ({how})")
}

/// A run with no label is named after what was typed.
fn labelled(label: &str, timeline: &[Event]) -> Evidence {
    let answers = timeline.iter().filter_map(|event| match event {
        Event::Answer { text, .. } => Some(if text.is_empty() { "Enter" } else { text }),
        _ => None,
    });
    match (label, Vec::from_iter(answers).join(", ")) {
        ("", typed) if typed.is_empty() => transcript("A run with nothing typed", timeline),
        ("", typed) => transcript(&format!("A run with the answers {typed}"), timeline),
        _ => transcript(label, timeline),
    }
}

fn unexpected_request() -> GraderError {
    GraderError("the examiner called `markwell` while a prompt waited for its answer".to_owned())
}
