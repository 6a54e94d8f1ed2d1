//! Lets an instructor's program examine a submission: it asks for dialogues, answers their
//! prompts and gives each case its verdict. `python/markwell.py` is its side of the talk.
//!
//! It runs in a sandbox of its own, so the student's program never meets it.

use std::collections::{BTreeMap, VecDeque};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::channel::{Lines, Party, ProcessChannel};
use super::config::Dialogue;
use super::judge::{DialogueRun, transcript};
use super::runner;
use super::runner::{DialogueRunner, Reply, ScriptedRandom};
use crate::course::Case;
use crate::exec::{ProgramRunner, RunError};
use crate::grading::{SuiteContext, SuiteOutcome};
use crate::model::{
    End, Event, Evidence, Failure, GraderError, Job, Language, Limits, Observation, Outcome,
    Program, Status, Verdict, text,
};
use crate::{compare, document, syntax};

const CPU: Duration = Duration::from_secs(30);
/// It spends most of this waiting for the student's program, and for a free core to run it on.
const WALL: Duration = Duration::from_secs(3600);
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
struct Report {
    outcomes: BTreeMap<String, Outcome>,
    /// Why the program does not compile, if the examiner tried to run it.
    refusal: Option<Vec<u8>>,
    cpu: Duration,
}

pub fn examine(
    bench: &SuiteContext,
    trial: &ProgramRunner,
    examiner: &Program,
    dialogue: &Dialogue,
    cases: &[&Case],
) -> Result<SuiteOutcome, RunError> {
    let job = &cases[0].job;
    let toolchain = bench.engine.runner().toolchain(&examiner.recipe)?.identity;
    let key = ("examiner", runner::identity(), toolchain, examiner, job, &dialogue.jes);
    let report: String = trial.remember(&key, || {
        let examiner = bench.engine.trial(examiner.clone());
        let built = examiner.built().map_err(|halt| match halt {
            RunError::Build(words) => {
                GraderError(format!("the examiner does not compile: {}", text::excerpt(&words)))
            }
            RunError::GraderError(fault) => fault,
        })?;
        let report = thread::scope(|threads| {
            let line = ProcessChannel::open(
                threads,
                bench.engine.runner(),
                built,
                own_job(trial.program()),
                Party::Examiner,
            )?;
            let mut stage =
                DialogueRunner::new(threads, bench.engine, trial, job, dialogue.jes.as_ref());
            Sitting::new(line, trial.program()).hold(&mut stage)
        })?;
        // Trouble of the machine must not be cached.
        for outcome in report.outcomes.values() {
            if let Status::GraderError(reason) = &outcome.status {
                return Err(GraderError(reason.clone()).into());
            }
        }
        Ok(json!(report).to_string())
    })?;
    let mut report: Report = serde_json::from_str(&report).map_err(super::damaged)?;
    let share = u64::try_from(report.cpu.as_micros() / cases.len() as u128).unwrap_or(u64::MAX);
    let mut outcome = |case: &&Case| match (report.outcomes.remove(&case.name), &report.refusal) {
        (Some(outcome), _) => Outcome { cpu_micros: share, ..outcome },
        (None, Some(_)) => Outcome::of(Verdict::CompileError),
        (None, None) => Outcome::not_run(Status::GraderError(format!(
            "the examiner gave no verdict on the case `{}`",
            case.name
        ))),
    };
    let outcomes = cases.iter().map(&mut outcome).collect();
    let suite_failure =
        report.refusal.map(|words| compare::build_failure(trial.program().recipe.language, &words));
    Ok(SuiteOutcome { outcomes, suite_failure, ..SuiteOutcome::default() })
}

fn own_job(student: &Program) -> Job {
    let files: BTreeMap<_, _> =
        student.files.iter().map(|(path, blob)| (path, blob.digest().to_string())).collect();
    let request = json!({ "program": student.main, "files": files });
    Job {
        driver: Some(runner::driver("markwell_examiner", &runner::EXAMINER, request)),
        limits: Limits { wall: WALL, output: 16 << 20, ..Limits::with_cpu(CPU) },
        ..Job::default()
    }
}

/// One examination, while it lasts.
struct Sitting<'a> {
    line: ProcessChannel,
    lines: Lines,
    waiting: VecDeque<Order>,
    over: bool,
    student: &'a Program,
    runs: Vec<(Evidence, Observation)>,
    report: Report,
}

impl<'a> Sitting<'a> {
    fn new(line: ProcessChannel, student: &'a Program) -> Self {
        let (lines, waiting, runs, report) = Default::default();
        Self { line, lines, waiting, over: false, student, runs, report }
    }

    fn hold(mut self, stage: &mut DialogueRunner) -> Result<Report, GraderError> {
        while let Some(order) = self.next()? {
            let response = match order {
                Order::Play { label, chance } => self.play(stage, &label, &chance)?,
                Order::Text { path } => {
                    self.read(&path, |bytes| Ok(json!(document::text(&path, bytes)?)))
                }
                Order::Comments { path } => self.read(&path, |bytes| self.comments(&path, bytes)),
                Order::Rule(ruling) => {
                    self.report.outcomes.insert(ruling.case.clone(), self.outcome(ruling));
                    continue;
                }
                Order::Say { .. } => return Err(out_of_turn()),
            };
            self.line.say(&response.to_string());
        }
        Ok(self.report)
    }

    /// The examiner's next order, or `None` once it has finished.
    fn next(&mut self) -> Result<Option<Order>, GraderError> {
        while self.waiting.is_empty() && !self.over {
            let heard = self.line.listen()?;
            for line in self.lines.add(&heard.reply) {
                let unreadable =
                    |error| GraderError(format!("the examiner passed a wrong value: {error}"));
                self.waiting.push_back(serde_json::from_str(&line).map_err(unreadable)?);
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
                    self.line.pass()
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
            self.line.say(&json!({ "events": timeline[told..] }).to_string());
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
        let language = named.or(Language::of_file(path)).ok_or("its language is not known")?;
        let comments = syntax::comments(&syntax::Tree::parse(language, bytes)?);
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
