//! Builds a program once, in the sandbox, and keeps the files that result.

use std::sync::{Arc, OnceLock};

use super::commands::{self, Locals};
pub use super::compile::limits;
use super::compile::{Compiled, Compiler};
use super::{Partner, Runner, Toolchain, c, data_files, java, missing, observe};
use crate::languages::python::{packages, warm as python};
use crate::model::{
    Blob, Digest, End, Files, GraderError, Job, Language, Observation, Program, Recipe, text,
};

#[derive(Debug)]
pub enum Build {
    Ready(Built),
    /// The compiler's words, with no path of this machine's scratch folders.
    Failed(Vec<u8>),
}

/// A program that is ready for jobs.
#[derive(Debug)]
pub struct Built {
    /// The sources and all that was made from them.
    pub files: Files,
    pub main: String,
    pub recipe: Box<Recipe>,
    pub toolchain: Arc<Toolchain>,
    pub python: Option<python::Traits>,
    /// Tells programs apart, so that each goes back to a cell that has its files.
    pub tenant: Digest,
    pub java: Option<Box<JavaStart>>,
    /// Present if the compiler zeroed the local variables.
    unzeroed: Option<Box<Unzeroed>>,
}

#[derive(Debug)]
pub struct JavaStart {
    pub class: String,
    pub class_path: String,
}

/// The same program as the compiler builds it by default. It is built when it is first needed.
#[derive(Debug)]
struct Unzeroed {
    program: Program,
    /// The build, and whether its local variables are so large that zeroing them takes time.
    built: OnceLock<Result<Option<(Built, bool)>, GraderError>>,
}

impl Built {
    fn new(program: &Program, toolchain: Arc<Toolchain>, compiled: Compiled) -> Self {
        let Compiled { mut files, class, .. } = compiled;
        data_files::copy_to_working_folder(program, &mut files);
        let start = |class| Box::new(JavaStart { class, class_path: java::class_path(program) });
        Self {
            files,
            main: program.main.clone(),
            recipe: Box::new(program.recipe.clone()),
            toolchain,
            python: None,
            tenant: Digest::of_value(program),
            java: class.map(start),
            unzeroed: None,
        }
    }

    /// Whether it needs a working folder or an environment that a warm interpreter lacks.
    pub fn needs_cold_start(&self) -> bool {
        let layout = &self.recipe.layout;
        !(self.recipe.env.is_empty()
            && layout.folder.is_empty()
            && layout.import_path.is_empty()
            && self.toolchain.packages.import_path.is_empty())
    }

    fn unzeroed(&self, runner: &Runner) -> Result<Option<&(Built, bool)>, GraderError> {
        let Some(Unzeroed { program, built }) = self.unzeroed.as_deref() else { return Ok(None) };
        let built = built.get_or_init(|| {
            let compiler = Compiler { runner, toolchain: &self.toolchain, locals: Locals::Unset };
            Ok(compiler.compile(program)?.ok().map(|compiled| {
                let is_large = commands::reports_large_locals(&compiled.output);
                (Self::new(program, self.toolchain.clone(), compiled), is_large)
            }))
        });
        built.as_ref().map(Option::as_ref).map_err(GraderError::clone)
    }
}

/// Runs one job of a built program. Zeroed local variables never cost it a limit: a run that
/// passes one is repeated without them.
pub fn run(
    runner: &Runner,
    built: &Built,
    job: &Job,
    partner: Option<&mut dyn Partner>,
) -> Result<Observation, GraderError> {
    if partner.is_some() {
        // A dialogue can't be repeated, so the choice is made beforehand.
        let unzeroed = built.unzeroed(runner)?.filter(|(_, is_large)| *is_large);
        return run_once(runner, unzeroed.map_or(built, |(built, _)| built), job, partner);
    }
    let seen = run_once(runner, built, job, None)?;
    if matches!(seen.end, End::CpuLimit | End::WallLimit | End::MemoryLimit)
        && let Some((unzeroed, _)) = built.unzeroed(runner)?
        && unzeroed.files != built.files
    {
        return run_once(runner, unzeroed, job, None);
    }
    Ok(seen)
}

fn run_once(
    runner: &Runner,
    built: &Built,
    job: &Job,
    partner: Option<&mut dyn Partner>,
) -> Result<Observation, GraderError> {
    let placed = data_files::in_working_folder(built, job);
    let mut seen = observe::job(runner, built, &placed, partner)?;
    missing::in_run(&built.recipe, &seen)?;
    let names = job.collect.iter().zip(&placed.collect);
    seen.files =
        names.filter_map(|(name, place)| Some((name.clone(), seen.files.remove(place)?))).collect();
    Ok(seen)
}

pub fn build(runner: &Runner, program: &Program) -> Result<Build, GraderError> {
    if !program.files.contains_key(&program.main) {
        return Err(GraderError(format!("the program has no file {:?}", program.main)));
    }
    let (recipe, toolchain) = (&program.recipe, runner.toolchain(&program.recipe)?);
    packages::check_in_sandbox(runner, &toolchain, recipe)?;
    let compiler = Compiler { runner, toolchain: &toolchain, locals: Locals::Zeroed };
    let compiled = match compiler.compile(program)? {
        Ok(compiled) => compiled,
        Err(words) => {
            let language = recipe.language.filter(|_| recipe.build.is_none());
            toolchain.soundness.get_or_init(|| prove(&compiler, language)).clone()?;
            return Ok(Build::Failed(words));
        }
    };
    let mut built = Built::new(program, toolchain, compiled);
    if c::is_c(recipe.language) && commands::zeroes_locals(recipe, &built.toolchain) {
        built.unzeroed =
            Some(Box::new(Unzeroed { program: program.clone(), built: OnceLock::new() }));
    }
    if !(python::is_python(recipe.language) && built.toolchain.tools.main.is_absolute()) {
        return Ok(Build::Ready(built));
    }
    // Python reports a syntax error plainly only in a file that it runs as a script.
    let module = built.recipe.layout.module.take();
    let mut build = crate::languages::python::check::check(runner, built)?;
    if let Build::Ready(built) = &mut build {
        built.recipe.layout.module = module;
    }
    Ok(build)
}

/// Builds a program that is known to be right. A compiler that rejects it is broken,
/// and its complaints must not cost a student marks.
fn prove(compiler: &Compiler, language: Option<Language>) -> Result<(), GraderError> {
    let (main, source) = match language {
        Some(Language::C) => ("a.c", "#include <stdio.h>\nint main(void) { return puts(\"\"); }\n"),
        Some(Language::Cpp) => ("a.cpp", "#include <cstdio>\nint main() { std::puts(\"\"); }\n"),
        Some(Language::Java) => ("A.java", "class A {}\n"),
        Some(Language::JavaScript) => ("a.js", "0;\n"),
        Some(Language::Rust) => ("a.rs", "fn main() {}\n"),
        Some(Language::Python | Language::Python2) | None => return Ok(()),
    };
    let program = Program {
        files: Files::from([(main.to_owned(), Blob::new(source))]),
        main: main.to_owned(),
        recipe: Recipe { language, ..Recipe::default() },
    };
    compiler.compile(&program)?.map(drop).map_err(|words| {
        let (name, words) = (&compiler.toolchain.name, text::excerpt(&words));
        GraderError(format!(
            "the toolchain for {name} cannot build even a correct program: {words}"
        ))
    })
}
