//! The kinds of test case. Each has a directory with its keys, and an implementation of
//! [`CaseKind`] that runs, judges and records its cases. This is the only file that lists them.

mod call;
mod case_kind;
mod context;
mod dialogue;
mod drawing;
mod examiner;
mod io;
pub mod keys;
mod listing;
mod memcheck;
pub mod record;
mod unit;

use std::ops::Deref;
use std::sync::Arc;

pub use case_kind::{CaseKind, Readiness, Slot};
use context::CaseRef;
pub use context::{ReferenceFacts, Scope, SuiteContext, SuiteOutcome, require_graded};
pub use examiner::{Examination, LoggedRun, examiner_failed};
#[cfg(test)]
pub use io::Expected;
pub use io::judge::input_evidence;
use keys::{CaseSource, KeySet};
use record::Recorded;

use crate::config::table::Table;
use crate::diag::Result;
use crate::exec::RunError;
use crate::model::{Files, Job, LanguageId, Points, Recipe};

#[derive(Clone, Debug)]
pub struct Case {
    /// Unique in the suite. Results are matched to cases by it.
    pub name: String,
    pub weight: Points,
    pub hidden: bool,
    pub hint: Option<String>,
    pub tags: Vec<String>,
    /// Arguments, input, files and limits: all that the student's process may see.
    pub job: Job,
    pub kind: Kind,
}

impl Case {
    /// A placeholder with this case's weight and tags.
    pub fn withheld(&self, name: String) -> Self {
        Self { name, hidden: true, kind: Kind::Withheld, ..self.clone() }
    }

    /// Whether an examiner decides it.
    pub fn is_examined(&self) -> bool {
        matches!(self.kind, Kind::Examiner(_))
    }

    fn as_call(&self) -> Option<CaseRef<'_, call::FunctionCase>> {
        let Self { name, hidden, job, kind: Kind::Call(spec), .. } = self else { return None };
        Some(CaseRef { name, hidden: *hidden, job, spec })
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Gives the program input and compares what it writes.
    Io(Arc<io::Expected>),
    /// Calls a function, or checks that the program demonstrates one.
    Call(Arc<call::FunctionCase>),
    /// Answers the program's prompts and checks the timeline.
    Dialogue(Arc<dialogue::Dialogue>),
    /// Compares the turtle drawing of a program or of a call.
    Drawing(Arc<drawing::DrawingCase>),
    /// The instructor's own program runs dialogues and gives the verdict.
    Examiner(Arc<examiner::Examiner>),
    /// One test of the course's own unit tests.
    Unit(Arc<unit::UnitCase>),
    /// The placeholder for a hidden case in a student's kit.
    Withheld,
}

impl Deref for Kind {
    type Target = dyn CaseKind;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Io(spec) => &**spec,
            Self::Call(spec) => &**spec,
            Self::Dialogue(spec) => &**spec,
            Self::Drawing(spec) => &**spec,
            Self::Examiner(spec) => &**spec,
            Self::Unit(spec) => &**spec,
            Self::Withheld => &case_kind::Withheld,
        }
    }
}

/// Runs `cases` as one group for each kind. A case that is not ready gets no outcome. `peers` gives
/// the cases of all suites that run the same program, with which a group may share a run.
pub fn run<'a>(
    context: &SuiteContext,
    cases: &[&Case],
    peers: impl FnOnce() -> Vec<&'a Case>,
) -> SuiteOutcome {
    let (mut io, mut calls, mut dialogues, mut examined) = (vec![], vec![], vec![], vec![]);
    let (mut drawings, mut tests) = (vec![], vec![]);
    let is_ready = |case: &&&Case| case.kind.readiness() == Readiness::Ready;
    let peers = if call::shares_runs(context) { peers() } else { Vec::new() };
    let peers = Vec::from_iter(peers.iter().filter(is_ready).filter_map(|case| case.as_call()));
    let ready = cases.iter().filter(is_ready);
    for &Case { ref name, hidden, ref job, ref kind, .. } in ready.copied() {
        match kind {
            Kind::Io(spec) => io.push(CaseRef { name, hidden, job, spec: &**spec }),
            Kind::Call(spec) => calls.push(CaseRef { name, hidden, job, spec: &**spec }),
            Kind::Dialogue(spec) => dialogues.push(CaseRef { name, hidden, job, spec: &**spec }),
            Kind::Drawing(spec) => drawings.push(CaseRef { name, hidden, job, spec: &**spec }),
            Kind::Examiner(spec) => examined.push(CaseRef { name, hidden, job, spec: &**spec }),
            Kind::Unit(spec) => tests.push(CaseRef { name, hidden, job, spec: &**spec }),
            Kind::Withheld => {}
        }
    }
    (context.run_group(&io, io::run))
        .merge(context.run_group(&calls, |context, cases| call::run(context, cases, &peers)))
        .merge(context.run_group(&dialogues, dialogue::run))
        .merge(context.run_group(&drawings, drawing::run))
        .merge(context.run_group(&examined, examiner::run))
        .merge(context.run_group(&tests, unit::run))
}

/// Runs the context's program on each case, and returns its answers instead of verdicts.
pub fn answers(context: &SuiteContext, cases: &[Case]) -> Result<Vec<Recorded>, RunError> {
    let calls = cases.iter().map(|case| case.as_call().filter(|it| it.runs_together(context)));
    match calls.collect::<Option<Vec<_>>>() {
        Some(calls) => call::answers(context, &calls),
        None => cases.iter().map(|case| case.kind.answer(context, &case.job)).collect(),
    }
}

/// Runs the examiner of `cases`, if they have one, and never from the cache.
pub fn examine(context: &SuiteContext, cases: &[Case]) -> Option<Examination> {
    cases.iter().find_map(|case| match &case.kind {
        Kind::Examiner(examiner) => Some(examiner.examine(context, &case.job)),
        _ => None,
    })
}

/// The keys that the kinds add to a suite file.
pub fn key_sets() -> Vec<KeySet> {
    [written_key_sets(), unit::key_sets(), vec![memcheck::key_set()]].concat()
}

/// Those of the kinds whose cases are written in the suite's file.
fn written_key_sets() -> Vec<KeySet> {
    [io::key_sets, call::key_sets, dialogue::key_sets, drawing::key_sets, examiner::key_sets]
        .into_iter()
        .flat_map(|key_sets| key_sets())
        .collect()
}

/// Reads the kind of each case in one suite.
pub struct KindReader {
    io: io::Expected,
    call: call::Defaults,
    dialogue: dialogue::Dialogue,
    examiner: Option<Arc<examiner::Examiner>>,
    unit: Option<Arc<unit::UnitCase>>,
    language: Option<LanguageId>,
}

impl KindReader {
    /// Reads the suite's own keys. They may change its `recipe` and its `support`.
    pub fn new(
        suite: &Table,
        helpers: &Files,
        expand: unit::Expand,
        recipe: &mut Recipe,
        support: &mut Files,
    ) -> Result<Self> {
        let unit = unit::read(suite, helpers, expand, recipe, support)?.map(Arc::new);
        memcheck::read(suite, recipe)?;
        unit.iter().try_for_each(|unit| memcheck::check_case(suite, &**unit))?;
        for set in written_key_sets().iter().filter(|_| unit.is_some()) {
            keys::reject(suite, set.names, "with unit tests", "remove it")?;
        }
        let io = io::Expected::of_suite(suite, helpers)?;
        let dialogue = dialogue::Dialogue::of_suite(suite, recipe)?;
        let examiner = examiner::Examiner::read(suite, helpers, &dialogue)?.map(Arc::new);
        let call = call::Defaults::read(suite, recipe)?;
        Ok(Self { io, call, dialogue, examiner, unit, language: recipe.language })
    }

    /// The kind of a case that sets no keys. Generated cases start from it.
    pub fn default_kind(&self) -> Kind {
        self.unit.clone().map_or_else(|| Kind::Io(Arc::new(self.io.clone())), Kind::Unit)
    }

    pub fn read(&self, source: &CaseSource, job: &mut Job) -> Result<Kind> {
        let mut kind = self.select(source, job)?;
        if drawing::DrawingCase::is_selected(source)? {
            let subject = match kind {
                Kind::Io(spec) => Some(drawing::Subject::Program(spec)),
                Kind::Call(spec) => Some(drawing::Subject::Call(spec)),
                _ => None,
            };
            let case = drawing::DrawingCase::read(source, subject, self.language, job)?;
            kind = Kind::Drawing(Arc::new(case));
        }
        memcheck::check_case(source.suite, &*kind).map(|()| kind)
    }

    /// The first kind that the keys select. Most kinds also check what an `io` case checks.
    fn select(&self, source: &CaseSource, job: &mut Job) -> Result<Kind> {
        if !source.withheld
            && let Some(case) = unit::read_case(source, self.unit.as_deref())?
        {
            return Ok(Kind::Unit(Arc::new(case)));
        }
        let expected = self.io.read_case(source, job)?;
        Ok(if let Some(case) = self.call.read_case(source, &expected)? {
            Kind::Call(Arc::new(case))
        } else if source.withheld {
            Kind::Withheld
        } else if let Some(examiner) = &self.examiner {
            examiner::check_case(source.table)?;
            Kind::Examiner(examiner.clone())
        } else if let Some(dialogue) = self.dialogue.read_case(source, &expected)? {
            Kind::Dialogue(Arc::new(dialogue))
        } else {
            Kind::Io(Arc::new(expected))
        })
    }
}
