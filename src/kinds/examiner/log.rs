//! What happened in one run of an examiner, for the instructor who debugs it.

use std::collections::BTreeMap;

use crate::model::{Evidence, Failure, GraderError, Observation, Outcome};

/// All that an examiner did with one submission, up to its end or its crash.
#[derive(Default)]
pub struct Examination {
    pub log: Log,
    /// By the name that the examiner gave, which need not be that of a case.
    pub outcomes: BTreeMap<String, Outcome>,
    /// Why the student's program does not compile, if the examiner tried to run it.
    pub build_failure: Option<Failure>,
    /// Why the examiner did not finish.
    pub error: Option<GraderError>,
}

#[derive(Default)]
pub struct Log {
    /// The examiner's own process, once it has ended.
    pub process: Option<Observation>,
    pub runs: Vec<LoggedRun>,
    /// By case name, the numbers of the runs that its verdict cites.
    pub cited: BTreeMap<String, Vec<usize>>,
}

/// One dialogue with the student's program.
pub struct LoggedRun {
    pub transcript: Evidence,
    /// As the examiner sees it in `Run.ending`.
    pub ending: &'static str,
    pub(super) seen: Observation,
}
