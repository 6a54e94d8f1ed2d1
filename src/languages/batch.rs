//! What a language provides so that several jobs of a program can share one process.

use super::run::Executable;
use crate::model::{Program, Recipe};

/// A new process for each job defines what is right. The harness must give the same result, or none.
pub trait BatchHarness: Sync {
    /// The harness, for the toolchain of `recipe`. It is built once for the class.
    fn program(&self, recipe: &Recipe) -> Program;

    /// What runs the jobs of `built`, without the harness's own files. The error says why each
    /// job needs a new process.
    fn executable(&self, built: &Executable) -> Result<Executable, String>;

    /// Whether a job's output has anything that a new process would have written differently.
    fn shows_harness(&self, output: &[u8]) -> bool;
}
