//! Builds a program once, in the sandbox, and keeps the files that result.

use std::sync::Arc;
use std::time::Duration;

use super::{Partner, Runner, Toolchain, commands, java, observe, python};
use crate::model::{
    Blob, Digest, End, Fault, Files, Job, Language, Limits, Observation, Program, Recipe, text,
};
use crate::sandbox::{Cell, Command};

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
    pub(super) files: Files,
    pub(super) main: String,
    pub(super) recipe: Box<Recipe>,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) python: Option<python::Traits>,
    /// Tells programs apart, so that each goes back to a cell that has its files.
    pub(super) tenant: Digest,
}

impl Built {
    /// Whether it needs a working folder or an environment that a warm interpreter lacks.
    pub(super) fn needs_cold_start(&self) -> bool {
        !self.recipe.env.is_empty()
    }
}

/// Runs one job of a built program.
pub fn run(
    runner: &Runner,
    built: &Built,
    job: &Job,
    partner: Option<&mut dyn Partner>,
) -> Result<Observation, Fault> {
    observe::job(runner, built, job, partner)
}

/// Far more than an honest build needs.
pub fn limits() -> Limits {
    let usual = Limits::with_cpu(Duration::from_secs(60));
    Limits { memory: 2 << 30, output: 16 << 20, processes: 256, ..usual }
}

pub fn build(runner: &Runner, program: &Program) -> Result<Build, Fault> {
    if !program.files.contains_key(&program.main) {
        return Err(Fault(format!("the program has no file {:?}", program.main)));
    }
    let toolchain = runner.toolchain(&program.recipe)?;
    let files = match compile(runner, program, &toolchain)? {
        Ok(files) => files,
        Err(words) => {
            let language = program.recipe.language.filter(|_| program.recipe.build.is_none());
            toolchain.soundness.get_or_init(|| prove(runner, language, &toolchain)).clone()?;
            return Ok(Build::Failed(words));
        }
    };
    let is_python =
        python::is_python(program.recipe.language) && toolchain.tools.main.is_absolute();
    let built = Built {
        files,
        main: program.main.clone(),
        recipe: Box::new(program.recipe.clone()),
        toolchain,
        python: None,
        tenant: Digest::of_value(program),
    };
    if is_python { python::check::check(runner, built) } else { Ok(Build::Ready(built)) }
}

/// The files after the build command, or its words if it fails.
fn compile(
    runner: &Runner,
    program: &Program,
    toolchain: &Toolchain,
) -> Result<Result<Files, Vec<u8>>, Fault> {
    let Some(words) = commands::build(program, toolchain)? else {
        return Ok(Ok(program.files.clone()));
    };
    let mut files = program.files.clone();
    if program.recipe.language == Some(Language::Java) {
        // Older compilers do not make the folder, and no class may come from the student.
        files.retain(|name, _| !name.starts_with(java::CLASSES));
        files.insert(format!("{}/.keep", java::CLASSES), Blob::default());
    }
    let limits = limits();
    let command = |cell: &dyn Cell| Command {
        words: words.clone(),
        env: commands::environment(cell, toolchain),
        processes: limits.processes,
        heap: None,
    };
    let step = observe::build_step(runner, toolchain, &program.recipe, &files, limits, &command)?;
    Ok(match step.end {
        End::Exit(0) => step.files.ok_or(b"The build is too large.".into()),
        End::Exit(_) if !step.output.is_empty() => Err(step.output),
        end => Err([step.output, remark(end).into_bytes()].concat()),
    })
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

/// Builds a program that is known to be right. A compiler that rejects it is broken,
/// and its complaints must not cost a student marks.
fn prove(runner: &Runner, language: Option<Language>, toolchain: &Toolchain) -> Result<(), Fault> {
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
    compile(runner, &program, toolchain)?.map(drop).map_err(|words| {
        let (name, words) = (&toolchain.name, text::excerpt(&words));
        Fault(format!("the toolchain for {name} cannot build even a correct program: {words}"))
    })
}
