//! `markwell evaluate`: grades one submission for the scripts that `pack` writes.
//!
//! It reads the course from standard input, and prints the results in the platform's format.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::common::Exit;
use super::engine::{self, Setup};
use super::publish;
use crate::course::Course;
use crate::diag::Diagnostic;
use crate::export::{PendingTotal, gradescope, vpl};
use crate::grading::{self, Grader, Scope};
use crate::model::Results;
use crate::pack::archive;
use crate::{intake, sandbox, score};

#[derive(clap::Args)]
pub struct Args {
    /// The platform whose format to print
    platform: Platform,
    /// The assignment
    id: String,
    /// The student's folder
    path: PathBuf,
    /// Gradescope's submission_metadata.json, for the times of submission and of an extension
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Platform {
    Gradescope,
    Vpl,
}

/// An error is also reported in the platform's format, and gives no grade.
pub fn run(args: Args) -> anyhow::Result<Exit> {
    if io::stdin().is_terminal() {
        let message = "`evaluate` is run by the scripts that `pack` writes";
        return Err(Diagnostic::new(message, "use `markwell check` or `markwell grade`").into());
    }
    let graded = grade(&args);
    // The error may quote a case, so only the instructor's log gets it.
    let reason = "The grader had an error. Your work did not cause it.";
    match (args.platform, &graded) {
        (Platform::Gradescope, Ok(results)) => {
            gradescope::write(results, PendingTotal::SoFar, io::stdout())?
        }
        (Platform::Gradescope, Err(_)) => println!("{}", gradescope::not_graded(reason)),
        (Platform::Vpl, Ok(Results { rubric, students, .. })) => {
            let bound = |name| std::env::var(name).ok()?.parse().ok();
            let range =
                bound("VPL_GRADEMAX").map(|high| (bound("VPL_GRADEMIN").unwrap_or_default(), high));
            print!("{}", vpl::report(rubric, &students[0], range, PendingTotal::SoFar));
        }
        (Platform::Vpl, Err(_)) => print!("{}", vpl::not_graded(reason)),
    }
    let students = graded?.students;
    // VPL shows both streams to the student.
    if matches!(args.platform, Platform::Gradescope) {
        publish::print_grader_errors(&students);
    }
    Ok(Exit::of(&students))
}

fn grade(args: &Args) -> anyhow::Result<Results> {
    let files = archive::untar(io::stdin()).context("the course on standard input is damaged")?;
    sandbox::protect_process()?;
    let course = Course::Memory(files);
    let assignment = course.load(&args.id)?;
    let mut submission = intake::single(&args.path, &assignment.rubric)?;
    if let Some(path) = args.metadata.as_deref().filter(|path| path.exists()) {
        intake::apply_gradescope_times(&mut submission, &assignment.rubric, path)?;
    }
    let setup = Setup { private: vec![Path::new(".")], ..Setup::default() };
    let engine = engine::Args::default().start(&course, setup)?;
    let assignment = grading::prepare(&engine, assignment, Scope::GRADE)?;
    let run = Grader::new(&engine, &assignment).grade(&[submission], Scope::GRADE, &|| {});
    Ok(score::class(run, &[]))
}
