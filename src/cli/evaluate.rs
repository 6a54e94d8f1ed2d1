//! `markwell evaluate`: grades one submission for the scripts that `pack` writes.
//!
//! The course comes on standard input, and the platform's own form goes to standard output.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use jiff::Timestamp;
use serde_json::Value;

use super::common::{Exit, Global};
use super::engine::{self, Terms};
use super::publish;
use crate::course::Course;
use crate::diag::Diagnostic;
use crate::export::{Waiting, gradescope, vpl};
use crate::grading::Scope;
use crate::model::{GradeStatus, Results, Rubric, Submission, When};
use crate::pack::archive;
use crate::{intake, sandbox, score};

#[derive(clap::Args)]
pub struct Args {
    /// Whose form to print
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

/// A fault is reported in the platform's form too, and gives no grade.
pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    if io::stdin().is_terminal() {
        let message = "`evaluate` is run by the scripts that `pack` writes";
        return Err(Diagnostic::new(message, "use `markwell check` or `markwell grade`").into());
    }
    let graded = grade(&args);
    // The error may quote a case, so only the instructor's log gets it.
    let reason = "The grader itself failed, and this work is not at fault.";
    match (args.platform, &graded) {
        (Platform::Gradescope, Ok(results)) => {
            gradescope::write(results, Waiting::SoFar, io::stdout())?
        }
        (Platform::Gradescope, Err(_)) => println!("{}", gradescope::refusal(reason)),
        (Platform::Vpl, Ok(results)) => {
            let bound = |name| std::env::var(name).ok()?.parse().ok();
            let range =
                bound("VPL_GRADEMAX").map(|high| (bound("VPL_GRADEMIN").unwrap_or_default(), high));
            print!("{}", vpl::report(&results.rubric, &results.students[0], range, Waiting::SoFar));
        }
        (Platform::Vpl, Err(_)) => print!("{}", vpl::refusal(reason)),
    }
    let students = graded?.students;
    // VPL shows both streams to the student.
    if matches!(args.platform, Platform::Gradescope) {
        publish::print_grader_errors(&students);
    }
    Ok(if students[0].grade.status == GradeStatus::NotGraded {
        Exit::NotGraded
    } else {
        Exit::Done
    })
}

fn grade(args: &Args) -> anyhow::Result<Results> {
    let files = archive::untar(io::stdin()).context("the course on standard input is damaged")?;
    sandbox::keep_to_itself()?;
    let course = Course::of_files(files);
    let assignment = course.load(&args.id)?;
    let mut submission = intake::single(&args.path, &assignment.rubric)?;
    if let Some(path) = args.metadata.as_deref().filter(|path| path.exists()) {
        date(&mut submission, &assignment.rubric, path)?;
    }
    let terms = Terms { private: vec![Path::new(".")], ..Terms::default() };
    let engine = engine::Args::default().start(&course, terms)?;
    let assignment = engine::complete(assignment, &engine)?;
    Ok(score::class(engine.examine(&assignment, &[submission], Scope::GRADE, &|| {}), &[]))
}

/// The work is due at the latest of the rubric's time and Gradescope's, which has the extensions.
fn date(submission: &mut Submission, rubric: &Rubric, metadata: &Path) -> anyhow::Result<()> {
    let named = || format!("can't read {}", metadata.display());
    let bytes = std::fs::read(metadata).with_context(named)?;
    let metadata: Value = serde_json::from_slice(&bytes).with_context(named)?;
    let time = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    let when = time(&metadata["created_at"]).map_or(When::Unknown, When::At);
    submission.parts.values_mut().for_each(|part| part.when = when);
    let holders = metadata["users"].as_array().into_iter().flatten().chain([&metadata]);
    let dues = holders.filter_map(|holder| time(&holder["assignment"]["due_date"]));
    submission.due = dues.chain(rubric.deadline.as_ref().map(|deadline| deadline.due)).max();
    Ok(())
}
