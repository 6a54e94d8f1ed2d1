//! Plays dialogues with one program, and writes down their timelines.
//!
//! An ordinary program is started afresh for each. A JES program's dialogues share one
//! interpreter for as long as they can, since Jython takes seconds to start.

use std::sync::LazyLock;
use std::thread::Scope;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::channel::{Lines, Party, ProcessChannel};
use super::config::Jes;
use super::judge::{DialogueRun, printed};
use crate::exec::{Answer, Engine, ProgramRunner, RunError};
use crate::model::{
    Blob, Digest, Driver, End, Event, GraderError, Job, Observation, Timeline, text,
};

/// A program that asks more often than this is taken to ask for ever.
const MAX_ANSWERS: usize = 500;

/// Room for the events of all the dialogues that one interpreter plays.
const JES_REPLY_BYTES: u64 = 64 << 20;

/// One driver's source: the loader, and then each module, after those that it imports.
macro_rules! driver {
    ($($name:literal)*) => {
        LazyLock::new(|| bundle(&[$(($name, include_str!(concat!("../../../runtime/dialogue/", $name, ".py")))),*]))
    };
}

static PLAIN: LazyLock<Blob> = driver!("markwell_chance" "markwell_plain");
static JES: LazyLock<Blob> = driver!(
    "markwell_chance" "markwell_link" "jes_files" "jes_colors" "jes_java" "jes_formats"
    "jes_pictures" "jes_sounds" "jes_turtles" "jes_dialogs" "jes_entry" "jes" "markwell_session"
);
pub static EXAMINER: LazyLock<Blob> = driver!("markwell" "markwell_examine");

fn bundle(modules: &[(&str, &str)]) -> Blob {
    // A JSON string of ASCII is a string literal in both Pythons.
    let calls = modules
        .iter()
        .map(|(name, source)| format!("install({}, {})\n", json!(name), json!(source)));
    Blob::new(
        include_str!("../../../runtime/dialogue/loader.py").to_owned() + &calls.collect::<String>(),
    )
}

/// Changes with the drivers, and so belongs in the key of whatever they gave.
pub fn identity() -> Digest {
    static IDENTITY: LazyLock<Digest> =
        LazyLock::new(|| Digest::of_value(&[&*PLAIN, &*JES, &*EXAMINER]));
    *IDENTITY
}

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
pub type Player<'p> = &'p mut dyn FnMut(&[Event]) -> Result<Reply, GraderError>;

pub struct DialogueRunner<'s, 'e> {
    threads: &'s Scope<'s, 'e>,
    engine: &'s Engine,
    trial: &'s ProgramRunner<'s>,
    job: &'s Job,
    jes: Option<&'s Jes>,
    /// A JES interpreter that waits for its next dialogue.
    idle: Option<ProcessChannel>,
}

/// The JES driver's last line of a dialogue. Like its events, a program could forge it.
#[derive(Deserialize)]
struct Ending {
    how: How,
    detail: String,
    cpu: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum How {
    Exit,
    Error,
    Stopped,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Unsupported,
}

impl<'s, 'e> DialogueRunner<'s, 'e> {
    pub fn new(
        threads: &'s Scope<'s, 'e>,
        engine: &'s Engine,
        trial: &'s ProgramRunner<'s>,
        job: &'s Job,
        jes: Option<&'s Jes>,
    ) -> Self {
        Self { threads, engine, trial, job, jes, idle: None }
    }

    pub fn play(
        &mut self,
        chance: &ScriptedRandom,
        player: Player,
    ) -> Result<DialogueRun, RunError> {
        match self.jes {
            Some(jes) => self.play_in_jes(jes, chance, player),
            None => self.play_plainly(chance, player),
        }
    }

    fn open(&self, job: Job) -> Result<ProcessChannel, RunError> {
        Ok(ProcessChannel::open(
            self.threads,
            self.engine.runner(),
            self.trial.built()?,
            job,
            Party::Student,
        )?)
    }

    fn play_plainly(
        &self,
        chance: &ScriptedRandom,
        player: Player,
    ) -> Result<DialogueRun, RunError> {
        let recipe = &self.trial.program().recipe;
        let python = crate::languages::get(recipe.language).info().runs_drivers;
        let driver = (python && recipe.run.is_none())
            .then(|| driver("markwell_plain", &PLAIN, json!(chance)));
        let line = self.open(Job { driver, ..self.job.clone() })?;
        let mut timeline = Timeline::new();
        loop {
            let heard = line.listen()?;
            let mut text = String::from_utf8_lossy(&heard.stdout).into_owned();
            let prompt = heard
                .ended
                .is_none()
                .then(|| text.split_off(text.rfind('\n').map_or(0, |at| at + 1)));
            timeline.extend((!text.is_empty()).then_some(Event::Text { text }));
            timeline.extend(prompt.map(|text| Event::Prompt { text, via: "stdin".to_owned() }));
            if let Some(seen) = heard.ended {
                return Ok(played(timeline, seen));
            }
            match reply(&mut timeline, player)? {
                Reply::Say { text, .. } => line.say(&text),
                Reply::EndOfInput => line.tell(Answer::EndOfInput),
                Reply::Stop => line.tell(Answer::Stop),
            }
        }
    }

    fn play_in_jes(
        &mut self,
        jes: &Jes,
        chance: &ScriptedRandom,
        player: Player,
    ) -> Result<DialogueRun, RunError> {
        let chance = json!(chance).to_string();
        let line = match self.idle.take() {
            Some(line) => {
                line.say(&chance);
                line
            }
            None => self.open(self.jes_job(jes, chance))?,
        };
        let (mut timeline, mut lines, mut ending) = (Timeline::new(), Lines::default(), None);
        let whole_run = loop {
            let heard = line.listen()?;
            let (mut asks, mut ready) = (false, false);
            for text in lines.add(&heard.reply) {
                (asks, ready) = (text == "?", text == ".");
                timeline.extend(serde_json::from_str::<Event>(&text));
                ending = ending.or_else(|| serde_json::from_str::<Ending>(&text).ok());
            }
            if heard.ended.is_some() {
                break heard.ended;
            } else if ready {
                self.idle = Some(line);
                break None;
            }
            match asks.then(|| reply(&mut timeline, player)).transpose()? {
                Some(Reply::Say { text, .. }) => line.say(&format!("={text}")),
                Some(Reply::EndOfInput | Reply::Stop) => line.say("!"),
                None => line.pass(),
            }
        };
        Ok(concluded(timeline, ending, whole_run)?)
    }

    /// The driver holds each dialogue to the case's limits, and retires once it has used one
    /// dialogue's time. The limits on the whole run are there for a program that gets round it.
    fn jes_job(&self, jes: &Jes, chance: String) -> Job {
        let mut job = self.job.clone();
        let program = self.trial.program();
        let request = json!({
            "files": program.files.keys().chain(job.files.keys()).collect::<Vec<_>>(),
            "entry": jes.entry,
            "max_pixels": jes.max_pixels,
            "cpu": job.limits.cpu.as_secs_f64(),
            "output": job.limits.output,
            "last": !job.collect.is_empty(),
        });
        job.driver = Some(driver("markwell_jes", &JES, request));
        job.stdin = Blob::new(chance + "\n");
        job.limits.cpu = job.limits.cpu * 12 + Duration::from_secs(10);
        job.limits.wall = job.limits.wall.max(job.limits.cpu * 3);
        job.limits.output = job.limits.output.max(JES_REPLY_BYTES);
        job
    }
}

pub fn driver(name: &'static str, source: &Blob, request: serde_json::Value) -> Driver {
    Driver { name, source: source.clone(), request: Blob::new(request.to_string()) }
}

/// Asks the player, and notes its answer.
fn reply(timeline: &mut Timeline, player: Player) -> Result<Reply, GraderError> {
    let reply = if answers(timeline) < MAX_ANSWERS { player(timeline)? } else { Reply::Stop };
    timeline.push(match &reply {
        Reply::Say { text, rule } => Event::Answer { text: text.clone(), rule: rule.clone() },
        Reply::EndOfInput => Event::Note { text: "the input ends here".to_owned() },
        Reply::Stop => Event::Note { text: "the dialogue was ended here".to_owned() },
    });
    Ok(reply)
}

fn answers(timeline: &[Event]) -> usize {
    timeline.iter().filter(|event| matches!(event, Event::Answer { .. })).count()
}

fn played(timeline: Timeline, seen: Observation) -> DialogueRun {
    let endless = seen.end == End::Stopped && answers(&timeline) >= MAX_ANSWERS;
    let doubt =
        endless.then(|| format!("the program was still asking after {MAX_ANSWERS} answers"));
    DialogueRun { timeline, seen, doubt }
}

/// One dialogue in JES, told as if it had been a run of its own.
fn concluded(
    timeline: Timeline,
    ending: Option<Ending>,
    whole_run: Option<Observation>,
) -> Result<DialogueRun, GraderError> {
    let mut seen = whole_run.unwrap_or_default();
    let started = !std::mem::take(&mut seen.reply).is_empty();
    seen.stdout = printed(&timeline).into_bytes();
    let Some(Ending { how, detail, cpu }) = ending else {
        let said = text::excerpt(&seen.stderr);
        return match started {
            true => Ok(played(timeline, seen)),
            false => {
                Err(GraderError(format!("the headless JES did not start ({:?}): {said}", seen.end)))
            }
        };
    };
    seen.cpu = Duration::try_from_secs_f32(cpu).unwrap_or_default();
    seen.stderr = detail.clone().into_bytes();
    seen.end = match how {
        How::Exit => End::Exit(0),
        How::Error | How::Unsupported => End::Exit(1),
        How::Stopped => End::Stopped,
        How::TimeLimit => End::CpuLimit,
        How::MemoryLimit => End::MemoryLimit,
        How::OutputLimit => End::OutputLimit,
    };
    let mut played = played(timeline, seen);
    if matches!(how, How::Unsupported) {
        let lack = text::excerpt(detail.trim_end().lines().last().unwrap_or_default().as_bytes());
        played.doubt =
            Some(format!("the program needs something that the headless JES lacks: {lack}"));
    }
    Ok(played)
}
