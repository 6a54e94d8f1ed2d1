//! A built program, and what a language is given in order to start it.

use std::path::Path;

use super::command::{Args, Environment, operand};
use super::tools::{Packages, Tools};
use crate::model::{Blob, Digest, Driver, Files, GraderError, Job, Observation, Program, Recipe};

/// Runs a job in the sandbox.
pub type RunJob<'a> = &'a dyn Fn(&Executable, &Job) -> Result<Observation, GraderError>;

/// The result of a build that succeeded.
#[derive(Default)]
pub struct Executable {
    /// The sources and all that was built from them.
    pub files: Files,
    pub main: String,
    pub recipe: Recipe,
    /// Identifies the program, so that it can go back to a sandbox that already has its files.
    pub digest: Digest,
    /// The compiler's warnings.
    pub output: Vec<u8>,
    /// Arguments that tell the runtime where the program starts.
    pub entry_point: Vec<String>,
    /// Variables for every run.
    pub env: Environment,
    /// Whether the compiler added code that zeroes local variables.
    pub zeroes_locals: bool,
    /// Whether a build that leaves local variables unset found some that would take long to zero.
    pub has_large_locals: bool,
    pub runtime: Option<Box<dyn Runtime>>,
}

impl Executable {
    pub fn new(program: &Program, files: Files) -> Self {
        let (main, recipe) = (program.main.clone(), program.recipe.clone());
        Self { files, main, recipe, digest: Digest::of_value(program), ..Self::default() }
    }
}

/// One job of a built program.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub executable: &'a Executable,
    pub tools: &'a Tools,
    pub packages: &'a Packages,
    pub job: &'a Job,
    /// Whether output must appear as soon as it is printed, as in a dialogue.
    pub unbuffered: bool,
}

impl Run<'_> {
    /// The main file, as an argument of a command.
    pub fn main(&self) -> String {
        operand(&self.executable.main, &self.executable.recipe)
    }

    /// The stack size for a virtual machine. Deep recursion may use much of the memory limit, as
    /// it may in a native program.
    pub fn stack_kib(&self) -> u64 {
        (self.job.limits.memory >> 12).clamp(8 << 10, 128 << 10)
    }

    pub fn needs(&self) -> Needs {
        let unknown = Needs { large_stack: true, shared_paths: true, heap_limit: None };
        self.executable.runtime.as_ref().map_or(unknown, |runtime| runtime.needs(self))
    }
}

/// What a run may need from the sandbox. A run that needs less is faster to set up.
pub struct Needs {
    pub large_stack: bool,
    /// `/dev/shm`, `/tmp` or `/etc/passwd`.
    pub shared_paths: bool,
    /// The heap size at which an allocation fails, for a runtime that reports this well.
    pub heap_limit: Option<u64>,
}

/// Our own code inside a language's runtime. It runs drivers, and can start a job warm: as a fork
/// of a server that has already started. `temp` is the sandbox's folder for temporary files.
pub trait Runtime: Send + Sync {
    fn needs(&self, run: &Run) -> Needs;

    /// The temporary files that a cold run starts with.
    fn temp_files(&self, job: &Job) -> Files;

    /// Sets its variables, after the suite's. They must turn off buffering if the run asks for it.
    fn set_variables(&self, env: &mut Environment, run: &Run, temp: &Path);

    /// The command that runs `driver` cold.
    fn driver_command(&self, run: &Run, driver: &Driver, temp: &Path) -> Args;

    /// The server whose forks give the same result as a cold run, if there is one.
    fn server(&self, run: &Run) -> Option<Server>;

    /// The interpreter's arguments and the temporary files. They must not depend on the program.
    fn server_setup(&self, server: &Server, env: &mut Environment, temp: &Path) -> (Args, Files);

    /// What a fork of the server reads in order to run the job.
    fn fork_request(&self, run: &Run) -> Vec<u8>;
}

/// Jobs can share a server if these are equal. It holds no student code and no case data.
#[derive(Clone, PartialEq, Eq)]
pub struct Server {
    /// The name and the source of the driver that it has loaded.
    pub driver: Option<(&'static str, Blob)>,
    /// How many groups of standard modules it has loaded.
    pub preloaded: usize,
    /// The modules of installed packages that it has loaded.
    pub packages: Vec<String>,
    /// Whether it resolves every symbol of its shared libraries as it starts, so that no fork has to.
    pub binds_early: bool,
    pub unbuffered: bool,
}
