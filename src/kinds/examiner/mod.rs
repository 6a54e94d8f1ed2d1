//! Cases that an instructor's program decides: it asks for dialogues, answers their prompts and
//! gives each case its verdict. It runs in its own sandbox, separately from the student's program.

mod log;
mod session;

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use log::Log;
pub use log::{Examination, LoggedRun};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
pub use session::examiner_failed;
use session::{ExaminerSession, Report};

use super::case_kind::CaseKind;
use super::context::{CaseRef, SuiteContext, SuiteOutcome, helper_failed, require_graded};
use super::dialogue::channel::{ProcessChannel, Role};
use super::dialogue::config::{Dialogue, Jes, SharedKeys};
use super::dialogue::runner::DialogueRunner;
use super::dialogue::{damaged_cache, jes};
use super::keys::{KeySet, Level, reject};
use crate::config::helpers;
use crate::config::table::{Table, keys};
use crate::diag::{Diagnostic, Result};
use crate::exec::{Engine, ProgramRunner, RunError};
use crate::languages;
use crate::model::{Files, GraderError, Job, Limits, Outcome, Program, Verdict};
use crate::{compare, runtime};

const CPU: Duration = Duration::from_secs(30);
/// It spends most of this waiting for the student's program, and for a free core to run it on.
const WALL: Duration = Duration::from_secs(3600);

#[derive(Deserialize, JsonSchema)]
struct SuiteKeys {
    /// A Python program beside the suite that plays the dialogues and decides every case.
    examiner: Option<String>,
}

pub fn key_sets() -> Vec<KeySet> {
    vec![KeySet { answer_keys: &["examiner"], ..KeySet::of::<SuiteKeys>(Level::Suite) }]
}

/// The examiner chooses how the program is run, so a case has only these keys.
pub fn check_case(table: &Table) -> Result<()> {
    table.only(&[&["name", "weight", "hidden", "hint", "tags", "withheld"]])
}

#[derive(Debug)]
pub struct Examiner {
    program: Program,
    jes: Option<Jes>,
}

impl Examiner {
    /// The suite's examiner, if it has one.
    pub fn read(suite: &Table, helpers: &Files, dialogue: &Dialogue) -> Result<Option<Self>> {
        let Some(path) = suite.read::<SuiteKeys>()?.examiner else { return Ok(None) };
        reject(suite, keys::<SharedKeys>(), "beside an examiner", "remove it")?;
        if languages::id_of_file(&path) != Some(languages::SCRIPTING) {
            let message = "an examiner must be a Python file";
            return Err(suite.error("examiner", message, "name a `.py` file"));
        }
        let program = helpers::program(suite, "examiner", &path, helpers)?;
        Ok(Some(Self { program, jes: dialogue.jes.clone() }))
    }

    /// Runs the examiner without the cache, and keeps what it did even if it fails.
    pub fn examine(&self, context: &SuiteContext, job: &Job) -> Examination {
        let student = jes::runner(context, self.jes.as_ref());
        let (mut report, mut log) = Default::default();
        let error = self.serve(context.engine, &student, job, &mut report, &mut log).err();
        let language = student.program().recipe.language;
        let build_failure = report.build_error.map(|it| compare::build_failure(language, &it));
        Examination { log, outcomes: report.outcomes, build_failure, error }
    }

    fn serve(
        &self,
        engine: &Engine,
        student: &ProgramRunner,
        job: &Job,
        report: &mut Report,
        log: &mut Log,
    ) -> Result<(), GraderError> {
        let examiner = engine.program_runner(self.program.clone());
        let built = examiner.built().map_err(|error| helper_failed("examiner", error))?;
        thread::scope(|threads| {
            let own_job = examiner_job(student.program());
            let channel =
                ProcessChannel::open(threads, engine.runner(), built, own_job, Role::Examiner)?;
            let mut runner = DialogueRunner::new(threads, engine, student, job, self.jes.as_ref());
            ExaminerSession::new(channel, student.program(), report, log).serve(&mut runner)
        })
    }
}

pub fn run(context: &SuiteContext, cases: &[CaseRef<Examiner>]) -> Result<SuiteOutcome, RunError> {
    let CaseRef { job, spec: examiner @ Examiner { program, jes }, .. } = cases[0];
    let (engine, student) = (context.engine, jes::runner(context, jes.as_ref()));
    let toolchain = engine.runner().toolchain(&program.recipe)?.identity;
    let key = ("examiner", runtime::identity(), toolchain, program, job, jes);
    let report: String = student.remember(&key, || {
        let mut report = Report::default();
        examiner.serve(engine, &student, job, &mut report, &mut Log::default())?;
        // As an error, a problem of the machine stays out of the cache.
        require_graded(report.outcomes.values())?;
        Ok(json!(report).to_string())
    })?;
    let mut report: Report = serde_json::from_str(&report).map_err(damaged_cache)?;
    let cpu_micros =
        u64::try_from(report.cpu.as_micros() / cases.len() as u128).unwrap_or(u64::MAX);
    let outcomes = cases.iter().map(|&CaseRef { name, .. }| match report.outcomes.remove(name) {
        Some(outcome) => Outcome { cpu_micros, ..outcome },
        None if report.build_error.is_some() => Outcome::of(Verdict::CompileError),
        None => GraderError(format!("the examiner gave no verdict on the case `{name}`")).into(),
    });
    let result = SuiteOutcome::of(cases, outcomes);
    let language = student.program().recipe.language;
    let suite_failure = report.build_error.map(|it| compare::build_failure(language, &it));
    Ok(SuiteOutcome { suite_failure, ..result })
}

fn examiner_job(student: &Program) -> Job {
    let files: BTreeMap<_, _> =
        student.files.iter().map(|(path, blob)| (path, blob.digest().to_string())).collect();
    let request = json!({ "program": student.main, "files": files });
    Job {
        driver: Some(runtime::driver("markwell._driver", request)),
        limits: Limits { wall: WALL, output: 16 << 20, ..Limits::with_cpu(CPU) },
        ..Job::default()
    }
}

impl CaseKind for Examiner {
    fn helper_program(&self) -> Option<&Program> {
        Some(&self.program)
    }

    fn needs_whole_group(&self) -> bool {
        true
    }

    fn keeps_folder_layout(&self) -> bool {
        self.jes.is_some()
    }

    fn check_kit(&self) -> Result<()> {
        let message = "this suite's examiner goes into the kit, and it decides hidden cases too";
        let help = "move the hidden cases to a suite with an examiner in a folder of its own";
        Err(Diagnostic::new(message, help))
    }
}
