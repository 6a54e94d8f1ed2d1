//! Cases that are the tests in a course's own unit test files.
//!
//! A run of the reference solution lists the tests. A test passes only if a run on the submission
//! reports that it started and passed.

mod bundle;
mod config;
mod files;
mod group;
mod judge;
mod list;
mod memory;
mod reference;
mod rules;
mod run;
mod secrecy;
mod sources;
mod suite;

pub use bundle::test_keys;
pub use config::{Expand, key_sets, read, read_case};
pub use list::{Listed, list};
pub use run::run;
pub use suite::{State, UnitCase, UnitSuite};

use super::case_kind::CaseKind;
use crate::exec::{Engine, ProgramRunner};
use crate::languages;

impl CaseKind for UnitCase {
    fn needs_whole_group(&self) -> bool {
        true
    }

    fn checks_memory(&self) -> bool {
        self.suite.framework.info().markers.is_some()
    }

    /// Without its tests, a compiled program may have no `main`.
    fn compiles(&self, _engine: &Engine, runner: &ProgramRunner) -> Option<bool> {
        let is_compiled = languages::get(runner.program().recipe.language).info().is_compiled;
        (!is_compiled).then(|| runner.compiles())?
    }

    fn fingerprint(&self) -> String {
        format!("{:?} {:?}", self.state, self.suite.all)
    }
}
