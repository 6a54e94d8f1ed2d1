//! Plays dialogues with one program, and records their timelines.
//!
//! An ordinary program is restarted for each. A JES program's dialogues share one
//! interpreter for as long as they can, since Jython takes seconds to start.

use std::collections::HashSet;
use std::thread::Scope;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::channel::{ProcessChannel, Role};
use super::config::Jes;
use super::judge::{DialogueRun, printed};
use super::pictures::{PictureDecoder, PixelRequest};
use crate::exec::{Answer, Engine, ProgramRunner, RunError};
use crate::model::{End, Event, GraderError, Job, Observation, Timeline, text};
use crate::runtime::Value;
use crate::{languages, runtime};

/// A program that asks more often than this is assumed to be in an endless loop.
const MAX_ANSWERS: usize = 500;

/// A JES program that waits this often in a row without asking reads its input directly, as with
/// `os.read`. Fewer such waits are no proof, since some systems take any silence for a wait.
const MAX_SILENT_WAITS: usize = 200;

/// Room for the events of all the dialogues that one interpreter plays.
const JES_REPLY_BYTES: u64 = 64 << 20;

/// The CPU time of one interpreter, in time limits. On Jython, the earlier dialogues and the last
/// have 5 each, and the driver's allowance for work on pixels and samples is up to 10.
const JES_TIME_LIMITS: u32 = 22;

/// What a Python program's random numbers will be.
#[derive(Serialize, Deserialize)]
pub struct ScriptedRandom {
    pub seed: u64,
    pub random: Vec<f64>,
}

/// What to do about a prompt.
pub enum Reply {
    Say { text: String, rule: Option<String> },
    EndOfInput,
    Stop,
}

/// Chooses the reply to the prompt that ends a timeline.
pub type Responder<'p> = &'p mut dyn FnMut(&[Event]) -> Result<Reply, GraderError>;

pub struct DialogueRunner<'s, 'e> {
    threads: &'s Scope<'s, 'e>,
    engine: &'s Engine,
    program: &'s ProgramRunner<'s>,
    job: &'s Job,
    jes: Option<&'s Jes>,
    /// A JES interpreter that waits for its next dialogue.
    idle: Option<ProcessChannel>,
    pictures: PictureDecoder,
}

/// The JES driver's last message in a dialogue. Like its events, a program could forge it.
#[derive(Deserialize)]
struct JesEnding {
    how: EndKind,
    detail: String,
    /// A feature of JES that the program needed, even if it caught the error, or nothing.
    lacked: String,
    /// What the program read that may differ from JES's, such as the edge of an oval, or nothing.
    approximated: String,
    millis: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum EndKind {
    Exit,
    Error,
    Stopped,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Unsupported,
    /// Out of time, while still reaching new pixels or samples.
    SlowMedia,
}

impl<'s, 'e> DialogueRunner<'s, 'e> {
    pub fn new(
        threads: &'s Scope<'s, 'e>,
        engine: &'s Engine,
        program: &'s ProgramRunner<'s>,
        job: &'s Job,
        jes: Option<&'s Jes>,
    ) -> Self {
        Self { threads, engine, program, job, jes, idle: None, pictures: Default::default() }
    }

    fn open(&self, job: Job) -> Result<ProcessChannel, RunError> {
        let built = self.program.built()?;
        Ok(ProcessChannel::open(self.threads, self.engine.runner(), built, job, Role::Student)?)
    }

    fn play_in_new_process(
        &self,
        random: &ScriptedRandom,
        responder: Responder,
    ) -> Result<DialogueRun, RunError> {
        let recipe = &self.program.program().recipe;
        let scripted = languages::get(recipe.language).info().runs_drivers && recipe.run.is_none();
        let driver = scripted.then(|| runtime::driver("markwell_dialogue", json!(random)));
        let channel = self.open(Job { driver, ..self.job.clone() })?;
        let mut timeline = Timeline::new();
        loop {
            let chunk = channel.receive()?;
            let mut text = String::from_utf8_lossy(&chunk.stdout).into_owned();
            let last_line = text.rfind('\n').map_or(0, |at| at + 1);
            let prompt = chunk.ended.is_none().then(|| text.split_off(last_line));
            timeline.extend((!text.is_empty()).then_some(Event::Text { text }));
            timeline.extend(prompt.map(|text| Event::Prompt { text, via: "stdin".to_owned() }));
            if let Some(seen) = chunk.ended {
                return Ok(dialogue_run(timeline, seen));
            }
            match reply(&mut timeline, responder)? {
                Reply::Say { text, .. } => channel.answer(Answer::Type((text + "\n").into_bytes())),
                Reply::EndOfInput => channel.answer(Answer::EndOfInput),
                Reply::Stop => channel.answer(Answer::Stop),
            }
        }
    }

    /// Plays one dialogue. A JES program reuses the idle interpreter, if there is one.
    pub fn play(
        &mut self,
        random: &ScriptedRandom,
        responder: Responder,
    ) -> Result<DialogueRun, RunError> {
        let Some(jes) = self.jes else { return self.play_in_new_process(random, responder) };
        let channel = match self.idle.take() {
            Some(channel) => {
                channel.send(json!(random));
                channel
            }
            None => self.open(self.jes_job(jes, random))?,
        };
        let (mut timeline, mut ending) = (Timeline::new(), None);
        let (mut requested, mut silent_waits) = (HashSet::new(), 0);
        let whole_run = loop {
            let chunk = channel.receive()?;
            let (mut asks, mut ready, mut picture) = (false, false, None);
            silent_waits = if chunk.messages.is_empty() { silent_waits + 1 } else { 0 };
            for message in chunk.messages {
                (asks, ready) = (message == "ask", message == "ready");
                picture = PixelRequest::deserialize(&message).ok();
                timeline.extend(Event::deserialize(&message));
                ending = ending.or_else(|| JesEnding::deserialize(&message).ok());
            }
            if chunk.ended.is_some() {
                break chunk.ended;
            } else if ready {
                self.idle = Some(channel);
                break None;
            } else if let Some(request) = picture {
                let sources = [&self.job.files, &self.program.program().files];
                // The driver asks once. Repeated answers that nobody reads would fill our memory.
                let pixels = self.pictures.pixels(&request, &sources);
                let pixels = pixels.filter(|_| requested.insert(request.file));
                channel.send(pixels.map_or(Value::None, |rgb| Value::Bytes(rgb.to_vec())));
                continue;
            }
            match asks.then(|| reply(&mut timeline, responder)).transpose()? {
                Some(Reply::Say { text, .. }) => channel.send(json!(text)),
                Some(Reply::EndOfInput | Reply::Stop) => channel.send(json!(null)),
                None if silent_waits < MAX_SILENT_WAITS => channel.resume(),
                None => channel.answer(Answer::Stop),
            }
        };
        let mut run = jes_dialogue_run(timeline, ending, whole_run)?;
        if silent_waits >= MAX_SILENT_WAITS {
            let reason = "the program reads its input in a way that the headless JES can't answer";
            run.review_reason = Some(reason.to_owned());
        }
        Ok(run)
    }

    /// The driver applies the case's limits to each dialogue, and exits once it has used one
    /// dialogue's CPU time. The limits on the whole run stop a program that bypasses the driver.
    fn jes_job(&self, jes: &Jes, random: &ScriptedRandom) -> Job {
        let mut job = self.job.clone();
        let request = json!({
            "files": self.program.program().files.keys().chain(job.files.keys()).collect::<Vec<_>>(),
            "random": random,
            "entry": jes.entry,
            "max_pixels": jes.max_pixels,
            "cpu": job.limits.cpu.as_secs_f64(),
            "output": job.limits.output,
            "last": !job.collect.is_empty(),
        });
        job.driver = Some(runtime::driver("markwell_jes.driver", request));
        job.stdin = Default::default();
        job.limits.cpu = job.limits.cpu * JES_TIME_LIMITS + Duration::from_secs(10);
        job.limits.wall = job.limits.wall.max(job.limits.cpu * 3);
        job.limits.output = job.limits.output.max(JES_REPLY_BYTES);
        job
    }
}

/// Asks the responder, and records its answer.
fn reply(timeline: &mut Timeline, responder: Responder) -> Result<Reply, GraderError> {
    let reply = if asks_endlessly(timeline) { Reply::Stop } else { responder(timeline)? };
    timeline.push(match &reply {
        Reply::Say { text, rule } => Event::Answer { text: text.clone(), rule: rule.clone() },
        Reply::EndOfInput => Event::Note { text: "the input ends here".to_owned() },
        Reply::Stop => Event::Note { text: "the dialogue was ended here".to_owned() },
    });
    Ok(reply)
}

fn asks_endlessly(timeline: &[Event]) -> bool {
    timeline.iter().filter(|event| matches!(event, Event::Answer { .. })).count() >= MAX_ANSWERS
}

fn dialogue_run(timeline: Timeline, seen: Observation) -> DialogueRun {
    let review_reason = (seen.end == End::Stopped && asks_endlessly(&timeline))
        .then(|| format!("the program was still asking after {MAX_ANSWERS} answers"));
    DialogueRun { timeline, seen, review_reason }
}

/// Converts one JES dialogue to the result of a separate run.
fn jes_dialogue_run(
    timeline: Timeline,
    ending: Option<JesEnding>,
    whole_run: Option<Observation>,
) -> Result<DialogueRun, GraderError> {
    let mut seen = whole_run.unwrap_or_default();
    let started = !std::mem::take(&mut seen.reply).is_empty();
    seen.stdout = printed(&timeline).into_bytes();
    let Some(JesEnding { how, detail, lacked, approximated, millis }) = ending else {
        if started {
            return Ok(dialogue_run(timeline, seen));
        }
        let (end, stderr) = (seen.end, text::excerpt(&seen.stderr));
        return Err(GraderError(format!("the headless JES did not start ({end:?}): {stderr}")));
    };
    seen.cpu = Duration::from_millis(millis);
    seen.stderr = detail.clone().into_bytes();
    seen.end = match how {
        EndKind::Exit => End::Exit(0),
        EndKind::Error | EndKind::Unsupported => End::Exit(1),
        EndKind::Stopped => End::Stopped,
        EndKind::TimeLimit | EndKind::SlowMedia => End::CpuLimit,
        EndKind::MemoryLimit => End::MemoryLimit,
        EndKind::OutputLimit => End::OutputLimit,
    };
    let quote = |text: &str| text::excerpt(text.trim_end().lines().last().unwrap_or("").as_bytes());
    let lacks = |what| format!("the program needs something that the headless JES lacks: {what}");
    let reason = match how {
        EndKind::SlowMedia => Some(
            "the program ran out of time while it was still going through pixels, samples or \
             shapes, which JES has no limit for"
                .to_owned(),
        ),
        EndKind::Exit | EndKind::Stopped => None,
        _ if !lacked.is_empty() => Some(lacks(quote(&lacked))),
        EndKind::Unsupported => Some(lacks(quote(&detail))),
        _ => None,
    };
    if !lacked.is_empty() {
        seen.interference.approximation = Some(lacks(quote(&lacked)));
    } else if !approximated.is_empty() && !matches!(how, EndKind::TimeLimit) {
        let what = quote(&approximated);
        seen.interference.approximation =
            Some(format!("the program read what the headless JES only approximates: {what}"));
    }
    let run = dialogue_run(timeline, seen);
    Ok(DialogueRun { review_reason: reason.or(run.review_reason), ..run })
}
