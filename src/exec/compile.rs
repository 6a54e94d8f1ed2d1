//! Runs a program's build command in the sandbox, and tries again without stray sources.

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

use super::commands::{self, Locals};
use super::observe::{self, BuildStep};
use super::{Runner, Toolchain, c, java, missing, variables};
use crate::model::{End, Files, GraderError, Language, Limits, Program, path};
use crate::sandbox::{Command, Sandbox};

/// How often a build is repeated with fewer sources.
const MOST_RETRIES: usize = 4;

/// A build that succeeded.
pub struct Compiled {
    pub files: Files,
    /// The compiler's warnings.
    pub output: Vec<u8>,
    /// For Java, the class to start.
    pub class: Option<String>,
}

/// A build, or the compiler's errors.
pub type Attempt = Result<Result<Compiled, Vec<u8>>, GraderError>;

/// Far more than an honest build needs.
pub fn limits() -> Limits {
    let usual = Limits::with_cpu(Duration::from_secs(60));
    Limits { memory: 2 << 30, output: 16 << 20, processes: 256, ..usual }
}

pub struct Compiler<'a> {
    pub runner: &'a Runner,
    pub toolchain: &'a Toolchain,
    pub locals: Locals,
}

impl Compiler<'_> {
    pub fn compile(&self, program: &Program) -> Attempt {
        match program.recipe.language {
            Some(Language::Java) => self.java(program),
            language if c::is_c(language) => self.c(program),
            _ => self.once(program),
        }
    }

    /// If no retry succeeds, the errors are those of the first build.
    fn c(&self, program: &Program) -> Attempt {
        let mut program = program.clone();
        let mut result = self.once(&program)?;
        let takes_any_source = program.recipe.build.is_some() || !program.recipe.sources.is_empty();
        let mut output = result.as_ref().err().filter(|_| takes_any_source).cloned();
        for _ in 0..MOST_RETRIES {
            let Some(errors) = output.take() else { break };
            let strays = c::stray_sources(&program, &errors);
            if strays.is_empty() {
                break;
            }
            program.files.retain(|name, _| !strays.contains(name));
            match self.once(&program)? {
                Ok(compiled) => result = Ok(compiled),
                Err(errors) => output = Some(errors),
            }
        }
        // The source as it was handed in decides whether the program compiles.
        if result.is_ok()
            && let Some(changed) = c::with_exit_status(&program)
            && let Ok(compiled) = self.once(&changed)?
        {
            return Ok(Ok(compiled));
        }
        Ok(result)
    }

    fn java(&self, program: &Program) -> Attempt {
        let (result, main) = if program.recipe.build.is_some() {
            let mut program = program.clone();
            let classes = format!("{}{}/.keep", program.recipe.layout.folder, java::CLASSES);
            program.files.insert(classes, Default::default());
            let mut result = self.once(&program)?;
            if result.is_err() {
                let unused = java::Project::of(&program, &[]).unused;
                program.files.retain(|name, _| !unused.contains(name));
                if !unused.is_empty()
                    && let Ok(compiled) = self.once(&program)?
                {
                    result = Ok(compiled);
                }
            }
            (result, program.main)
        } else {
            let project = java::Project::of(program, &commands::sources(program)?);
            let build = |optional: &[String]| {
                let sources = [&project.main].into_iter().chain(&project.required).chain(optional);
                let words = commands::javac(program, self.toolchain, sources);
                self.step(program, &project.files, &words)
            };
            let mut result = build(&project.optional)?;
            if result.is_err() && !project.optional.is_empty() {
                result = build(&[])?;
            }
            (result.map_err(|output| java::plain_paths(&output)), project.main)
        };
        Ok(result.map(|mut compiled| {
            let folder = &program.recipe.layout.folder;
            let copies = format!("{folder}{}/", java::SOURCES);
            compiled.files.retain(|name, _| !name.starts_with(&copies));
            Compiled { class: Some(java::main_class(&main, folder, &compiled.files)), ..compiled }
        }))
    }

    fn once(&self, program: &Program) -> Attempt {
        match commands::build(program, self.toolchain, self.locals)? {
            Some(words) => self.step(program, &program.files, &words),
            None => {
                Ok(Ok(Compiled { files: program.files.clone(), output: Vec::new(), class: None }))
            }
        }
    }

    fn step(&self, program: &Program, files: &Files, words: &[OsString]) -> Attempt {
        let (recipe, limits) = (&program.recipe, limits());
        let command = |cell: &dyn Sandbox| {
            if recipe.build.is_some() {
                make_sources_newest(cell, program);
            }
            let mut env = variables::environment(cell, self.toolchain);
            variables::add_suite_environment(&mut env, cell, recipe);
            Command { words: words.to_vec(), env, processes: limits.processes, heap: None }
        };
        let BuildStep { end, output, files, .. } =
            observe::build_step(self.runner, self.toolchain, recipe, files, limits, &command)?;
        if let End::Exit(status @ 1..) = end {
            missing::in_build(recipe, status, &output)?;
        }
        Ok(match (end, files) {
            (End::Exit(0), Some(files)) => Ok(Compiled { files, output, class: None }),
            (End::Exit(0), None) => Err(b"The build is too large.".into()),
            (End::Exit(_), _) if !output.is_empty() => Err(output),
            (end, _) => Err([output, remark(end).into_bytes()].concat()),
        })
    }
}

/// Submitted files have no times. These make every file that a rule builds out of date.
fn make_sources_newest(cell: &dyn Sandbox, program: &Program) {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
    for name in program.files.keys() {
        let is_input = *name == program.main || path::is_source(name) || path::is_build_file(name);
        let time = SystemTime::UNIX_EPOCH + YEAR * if is_input { 31 } else { 30 };
        // Known build products are gone already, so a file that keeps its time does little harm.
        let _ = cell.work().set_modified(name, time);
    }
}

fn remark(end: End) -> String {
    let what = match end {
        End::Exit(status) => format!("ended with status {status}"),
        End::Signal(signal) => format!("was ended by signal {signal}"),
        End::MemoryLimit => "used too much memory".to_owned(),
        End::OutputLimit => "wrote too much".to_owned(),
        End::CpuLimit | End::WallLimit | End::Stopped => "took too long".to_owned(),
    };
    format!("The build {what}.\n")
}
