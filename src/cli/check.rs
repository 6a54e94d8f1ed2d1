//! `markwell check`: one submission on the visible cases, once or on every save.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstream::{eprintln, print};

use super::common::{Exit, Global, warn};
use super::engine::{self, Terms};
use super::{ci, progress};
use crate::course::{Assignment, Course};
use crate::exec::Engine;
use crate::grading::Scope;
use crate::model::{Digest, GradeStatus, Results, Submission, text};
use crate::report::json;
use crate::report::terminal::{self, Detail};
use crate::results::StudentView;
use crate::{intake, score};

/// How often `--watch` looks for a change.
const GLANCE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// The work: a folder, a file or an archive
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Show every failure in full, not just the first few
    #[arg(long)]
    all: bool,
    /// Check again whenever a file changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// Also write the results to FILE as JUnit XML
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let course = Course::open(global.course.as_deref())?;
    let assignment = course.load(&args.id)?;
    let mut submission = intake::single(&args.path, &assignment.rubric)?;
    let engine = args.engine.start(&course, Terms::default())?;
    let assignment = engine::visible(assignment, &engine)?;
    loop {
        let seen = Digest::of_value(&submission.files);
        let results = examine(&engine, &assignment, submission);
        let delivery =
            ci::Delivery { junit: args.junit.as_deref(), work: &args.path, json: args.json };
        delivery.around(&results, || show(&results, &args))?;
        if !args.watch {
            return Ok(exit(&results));
        }
        eprintln!("\nWatching {} for changes. Ctrl-C stops.", args.path.display());
        submission = changed(&args.path, &assignment, seen);
    }
}

fn examine(engine: &Engine, assignment: &Assignment, submission: Submission) -> Results {
    let bar = progress::bar("Checking", assignment.suites.len());
    let run = engine.examine(assignment, &[submission], Scope::CHECK, &|| bar.inc(1));
    bar.finish_and_clear();
    run.warnings.iter().map(text::printable).for_each(warn);
    score::class(run, &[])
}

fn show(results: &Results, args: &Args) -> anyhow::Result<()> {
    let view = StudentView::of(&results.students[0]);
    if args.json {
        let mut text = Vec::new();
        json::write_for_student(results, &view, &mut text)?;
        print!("{}", String::from_utf8_lossy(&text));
    } else {
        if args.watch && std::io::stdout().is_terminal() {
            let _ = write!(anstream::AutoStream::always(std::io::stdout()), "\x1b[2J\x1b[H");
        }
        let detail = if args.all { Detail::EveryFailure } else { Detail::FirstFailures };
        print!("{}", terminal::feedback(&results.rubric, &view, detail));
    }
    Ok(())
}

fn exit(results: &Results) -> Exit {
    let grades = || results.students.iter().map(|student| &student.grade);
    if grades().any(|grade| grade.status == GradeStatus::NotGraded) {
        Exit::NotGraded
    } else if results.students.iter().any(|student| student.missed_a_requirement(&results.rubric)) {
        Exit::Failure
    } else {
        Exit::Done
    }
}

/// Waits until the work is no longer that which was `seen`. An editor may remove a
/// file for a moment as it saves, so a read that fails is tried again.
fn changed(path: &Path, assignment: &Assignment, seen: Digest) -> Submission {
    loop {
        std::thread::sleep(GLANCE);
        match intake::single(path, &assignment.rubric) {
            Ok(submission) if Digest::of_value(&submission.files) != seen => return submission,
            _ => {}
        }
    }
}
