//! Serves the requests of a running examiner. The Python module `markwell` is the other side.

use std::collections::{BTreeMap, VecDeque};

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::kinds::dialogue::channel::ProcessChannel;

use crate::kinds::dialogue::judge::{DialogueRun, transcript};

use crate::kinds::dialogue::runner::{DialogueRunner, Reply, ScriptedRandom};

use crate::exec::RunError;

use crate::model::{
    End, Event, Evidence, Failure, GraderError, Observation, Outcome, Program, Status, Verdict,
    text,
};
use crate::{document, languages, syntax};

const MAX_RUNS: usize = 1000;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Order {
    Play { label: String, chance: ScriptedRandom },
    Say { text: Option<String> },
    Text { path: String },
    Comments { path: String },
    Rule(Ruling),
}

#[derive(Deserialize)]
struct Ruling {
    case: String,
    verdict: Finding,
    why: String,
    advice: String,
    quote: String,
    runs: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Finding {
    Passed,
    Failed,
    #[serde(rename = "unsure")]
    NeedsReview,
}

/// All that an examination found.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub outcomes: BTreeMap<String, Outcome>,
    /// Why the program does not compile, if the examiner tried to run it.
    pub refusal: Option<Vec<u8>>,
    pub cpu: Duration,
}

/// One examination, while it lasts.
pub struct Sitting<'a> {
    line: ProcessChannel,
    waiting: VecDeque<Order>,
    over: bool,
    student: &'a Program,
    runs: Vec<(Evidence, Observation)>,
    report: Report,
}

impl<'a> Sitting<'a> {
    pub fn new(line: ProcessChannel, student: &'a Program) -> Self {
        let (waiting, runs, report) = Default::default();
        Self { line, waiting, over: false, student, runs, report }
    }

    pub fn serve(mut self, stage: &mut DialogueRunner) -> Result<Report, GraderError> {
        while let Some(order) = self.next()? {
            let response = match order {
                Order::Play { label, chance } => self.play(stage, &label, &chance)?,
                Order::Text { path } => self.read(&path, |bytes| {
                    Ok(json!(document::text(&path, bytes).map_err(|error| error.to_string())?))
                }),
                Order::Comments { path } => self.read(&path, |bytes| self.comments(&path, bytes)),
                Order::Rule(ruling) => {
                    self.report.outcomes.insert(ruling.case.clone(), self.outcome(ruling));
                    continue;
                }
                Order::Say { .. } => return Err(out_of_turn()),
            };
            self.line.send(response);
        }
        Ok(self.report)
    }

    /// The examiner's next order, or `None` once it has finished.
    fn next(&mut self) -> Result<Option<Order>, GraderError> {
        while self.waiting.is_empty() && !self.over {
            let heard = self.line.receive()?;
            for message in heard.messages {
                let unreadable =
                    |error| GraderError(format!("the examiner passed a wrong value: {error}"));
                self.waiting.push_back(serde_json::from_value(message).map_err(unreadable)?);
            }
            match heard.ended {
                Some(seen) if seen.end == End::Exit(0) => self.over = true,
                Some(seen) => {
                    let said = text::excerpt(&seen.stderr);
                    return Err(GraderError(format!(
                        "the examiner failed ({:?}): {said}",
                        seen.end
                    )));
                }
                None if self.waiting.iter().all(|order| matches!(order, Order::Rule(_))) => {
                    self.line.resume()
                }
                None => {}
            }
        }
        Ok(self.waiting.pop_front())
    }

    fn play(
        &mut self,
        stage: &mut DialogueRunner,
        label: &str,
        chance: &ScriptedRandom,
    ) -> Result<Value, GraderError> {
        if self.runs.len() == MAX_RUNS {
            return Err(GraderError(format!(
                "the examiner asked for more than {MAX_RUNS} dialogues"
            )));
        }
        let mut told = 0;
        let played = stage.play(chance, &mut |timeline| {
            self.line.send(json!({ "events": timeline[told..] }));
            told = timeline.len();
            match self.next()? {
                Some(Order::Say { text: Some(text) }) => Ok(Reply::Say { text, rule: None }),
                Some(Order::Say { text: None }) => Ok(Reply::Stop),
                _ => Err(out_of_turn()),
            }
        });
        let DialogueRun { mut timeline, seen, doubt } = match played {
            Ok(played) => played,
            Err(RunError::GraderError(fault)) => return Err(fault),
            Err(RunError::Build(words)) => {
                self.report.refusal = Some(words);
                return Ok(json!({ "refused": true }));
            }
        };
        let ending = match seen.end {
            _ if doubt.is_some() => "doubt",
            End::Exit(0) => "exit",
            End::Stopped => "stopped",
            end => verdict(end).words(),
        };
        let detail = doubt.unwrap_or_else(|| text::excerpt(&seen.stderr));
        let response = json!({ "events": timeline[told..], "ending": ending, "detail": detail });
        if !matches!(seen.end, End::Exit(0) | End::Stopped) {
            timeline.push(Event::Note { text: format!("{}\n{detail}", verdict(seen.end).words()) });
        }
        self.report.cpu += seen.cpu;
        let seen = Observation { stdout: Vec::new(), reply: Vec::new(), ..seen };
        self.runs.push((transcript(label, &timeline), seen));
        Ok(response)
    }

    fn read(&self, path: &str, read: impl Fn(&[u8]) -> Result<Value, String>) -> Value {
        let file = self.student.files.get(path).ok_or_else(|| "it was not handed in".to_owned());
        match file.and_then(|bytes| read(bytes)) {
            Ok(value) => json!({ "value": value }),
            Err(reason) => json!({ "unreadable": reason }),
        }
    }

    fn comments(&self, path: &str, bytes: &[u8]) -> Result<Value, String> {
        let named = self.student.recipe.language.filter(|_| path == self.student.main);
        let language = named.or(languages::id_of_file(path)).ok_or("its language is not known")?;
        let comments = syntax::comments(
            &languages::get(language).parse(bytes).map_err(|error| error.to_string())?,
        );
        Ok(comments
            .iter()
            .map(|comment| json!([comment.line, comment.text, comment.docstring]))
            .collect())
    }

    fn outcome(&self, ruling: Ruling) -> Outcome {
        let runs = || ruling.runs.iter().filter_map(|&number| self.runs.get(number));
        let quote = (!ruling.quote.is_empty())
            .then(|| Evidence::text(text::one_line(&self.student.main), &ruling.quote));
        let evidence = quote.into_iter().chain(runs().map(|(shown, _)| shown.clone())).collect();
        let why = text::excerpt(ruling.why.as_bytes());
        match ruling.verdict {
            Finding::Passed => {
                Outcome { remark: Some(why), evidence, ..Outcome::of(Verdict::Pass) }
            }
            Finding::NeedsReview => {
                Outcome { evidence, ..Outcome::not_run(Status::NeedsReview(why)) }
            }
            Finding::Failed => {
                let advice =
                    Some(text::excerpt(ruling.advice.as_bytes())).filter(|it| !it.is_empty());
                let verdict =
                    runs().next().map_or(Verdict::WrongOutput, |(_, seen)| verdict(seen.end));
                let failed = Outcome::failed(verdict, Failure { cause: why, advice, evidence });
                runs().fold(failed, |outcome, (_, seen)| seen.qualify(outcome))
            }
        }
    }
}

/// The verdict on a failed case whose run ended so.
fn verdict(end: End) -> Verdict {
    match end {
        End::Exit(0) | End::Stopped => Verdict::WrongOutput,
        End::Exit(_) | End::Signal(_) => Verdict::Error,
        End::CpuLimit | End::WallLimit => Verdict::TimeLimit,
        End::MemoryLimit => Verdict::MemoryLimit,
        End::OutputLimit => Verdict::OutputLimit,
    }
}

fn out_of_turn() -> GraderError {
    GraderError("the examiner called `markwell` while a prompt waited for its answer".to_owned())
}
