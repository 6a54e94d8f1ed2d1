//! Builds a program once, in the sandbox, and runs jobs with the files that result.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::runner::Runner;
use super::toolchain::Toolchain;
use super::{data_files, launch, observe};
use crate::languages::tools::IMPORT_TIME;
use crate::languages::{self, BuildResult, Builder, Executable, Locals, custom};
use crate::model::{End, Files, GraderError, Job, Observation, Program, Recipe, text};
use crate::sandbox::Partner;

/// Why no job of a program can run.
#[derive(Clone, Debug)]
pub enum RunError {
    /// The program does not compile; this is the compiler's output.
    Build(Vec<u8>),
    GraderError(GraderError),
}

impl From<GraderError> for RunError {
    fn from(error: GraderError) -> Self {
        Self::GraderError(error)
    }
}

/// A program that is ready for jobs.
pub struct Built {
    executable: Executable,
    toolchain: Arc<Toolchain>,
    /// The program, if the compiler zeroed its local variables.
    zeroed_program: Option<Program>,
    /// The same program as the compiler builds it by default. It is built when first needed.
    unzeroed: OnceLock<Result<Option<Executable>, GraderError>>,
}

impl Built {
    pub(super) fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    pub(super) fn executable(&self) -> &Executable {
        &self.executable
    }

    /// The sources and all that was built from them.
    pub fn files(&self) -> &Files {
        &self.executable.files
    }
}

impl Runner {
    /// Compiles a program, or has its interpreter check the syntax.
    pub fn build(&self, program: &Program) -> Result<Built, RunError> {
        if !program.files.contains_key(&program.main) {
            return Err(GraderError(format!("the program has no file {:?}", program.main)).into());
        }
        let (recipe, toolchain) = (&program.recipe, self.toolchain(&program.recipe)?);
        let language = languages::get(recipe.language);
        // Otherwise the first job checks them, since a server that loads them may make that needless.
        if !self.warm || toolchain.packages.preloaded.is_empty() || recipe.build.is_some() {
            self.check_packages(&toolchain, recipe)?;
        }
        let executable = match self.compile(program, &toolchain, Locals::Zeroed)? {
            Ok(executable) => executable,
            Err(errors) => {
                if recipe.build.is_none() {
                    let check = || self.check_compiler(&toolchain, language.info().hello_program());
                    toolchain.compiler_works.get_or_init(check).clone()?;
                }
                return Err(RunError::Build(errors));
            }
        };
        let zeroed_program = executable.zeroes_locals.then(|| program.clone());
        let run = |it: &Executable, job: &Job| observe::job(self, &toolchain, it, job, None);
        let prepared = language.prepare(executable, &toolchain.tools, &run)?;
        let executable = prepared.map_err(RunError::Build)?;
        Ok(Built { executable, toolchain, zeroed_program, unzeroed: OnceLock::new() })
    }

    /// Runs one job. Zeroing local variables takes time and memory, so a run that exceeds a limit
    /// is repeated without that.
    pub fn run(&self, built: &Built, job: &Job) -> Result<Observation, GraderError> {
        let run = |executable| observe::job(self, &built.toolchain, executable, job, None);
        let observation = run(&built.executable)?;
        if matches!(observation.end, End::CpuLimit | End::WallLimit | End::MemoryLimit)
            && let Some(executable) = self.unzeroed(built)?
            && executable.files != built.executable.files
        {
            return run(executable);
        }
        Ok(observation)
    }

    /// Runs a job whose input, after `job.stdin`, comes from `partner`.
    pub fn converse(
        &self,
        built: &Built,
        job: &Job,
        partner: &mut dyn Partner,
    ) -> Result<Observation, GraderError> {
        // A dialogue can't be repeated, so the build is chosen beforehand.
        let unzeroed = self.unzeroed(built)?.filter(|it| it.has_large_locals);
        let executable = unzeroed.unwrap_or(&built.executable);
        observe::job(self, &built.toolchain, executable, job, Some(partner))
    }

    fn unzeroed<'a>(&self, built: &'a Built) -> Result<Option<&'a Executable>, GraderError> {
        let Some(program) = &built.zeroed_program else { return Ok(None) };
        let build = || self.compile(program, &built.toolchain, Locals::Unset).map(Result::ok);
        built.unzeroed.get_or_init(build).as_ref().map(Option::as_ref).map_err(GraderError::clone)
    }

    fn compile(&self, program: &Program, toolchain: &Toolchain, locals: Locals) -> BuildResult {
        let Program { main, recipe, .. } = program;
        let command = |it: &Vec<_>| custom::command(it, main, recipe, &toolchain.commands);
        let class = self.class_builds();
        let builder = Builder {
            tools: &toolchain.tools,
            class: class.as_ref().map(|it| it as _),
            locals,
            suite_command: recipe.build.as_ref().map(command).transpose()?,
            is_source: languages::is_source,
            run: &|program, files, args| launch::build_step(self, toolchain, program, files, args),
            run_warm: &|compiler, files, args| {
                self.warm
                    .then(|| self.compilers.compile(&self.pool, toolchain, compiler, files, args))?
            },
        };
        let mut result = languages::get(recipe.language).build(program, &builder)?;
        if let Ok(executable) = &mut result {
            data_files::copy_to_working_folder(program, &mut executable.files);
        }
        Ok(result)
    }

    /// Builds a correct program. A compiler that rejects it is broken, and its errors must not
    /// cost a student marks.
    fn check_compiler(&self, toolchain: &Toolchain, hello: Program) -> Result<(), GraderError> {
        self.compile(&hello, toolchain, Locals::Zeroed)?.map(drop).map_err(|errors| {
            let (name, errors) = (&toolchain.name, text::excerpt(&errors));
            GraderError(format!(
                "the toolchain for {name} cannot build even a correct program: {errors}"
            ))
        })
    }

    /// Imports the packages in the sandbox, once. An installation that is broken, or that reads
    /// files which the sandbox hides, must not look like a student's error.
    pub(super) fn check_packages(
        &self,
        toolchain: &Toolchain,
        recipe: &Recipe,
    ) -> Result<(), GraderError> {
        let time = toolchain.imports.time.get_or_init(|| self.import_time(toolchain, recipe));
        time.clone().map(drop)
    }

    fn import_time(&self, toolchain: &Toolchain, recipe: &Recipe) -> Result<Duration, GraderError> {
        let Some(command) = &toolchain.packages.import_command else { return Ok(Duration::ZERO) };
        let (env, allow) = (recipe.env.clone(), recipe.allow.clone());
        let recipe = Recipe { env, allow, ..Recipe::default() };
        let empty = Program { files: Default::default(), main: String::new(), recipe };
        let result = launch::build_step(self, toolchain, &empty, &empty.files, command)?;
        let seconds = |line: &str| {
            Duration::try_from_secs_f64(line.split_once(IMPORT_TIME)?.1.trim().parse().ok()?).ok()
        };
        let time =
            |it: Executable| String::from_utf8_lossy(&it.output).lines().filter_map(seconds).sum();
        result.map(time).map_err(|output| {
            let output = String::from_utf8_lossy(&output);
            let error = text::one_line(output.lines().last().unwrap_or_default());
            let names = toolchain.packages.versions.join(", ");
            GraderError(format!(
                "the suite's packages ({names}) are installed, but importing them in the sandbox \
                 fails ({error}): install them again, for instance in a virtual environment"
            ))
        })
    }
}
