//! `markwell grade`: a class, from its download to its reports.

use std::path::PathBuf;

use super::engine::{self, Terms};
use super::{Exit, Global, progress, publish};
use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::intake::{self, Class};
use crate::model::{Blob, Found, Rubric, Submission};
use crate::pipeline::{Engine, Scope};
use crate::score::late;
use crate::store;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// A folder with one folder for each student, or an LMS download; several merge by student
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// The folder for the results; grading into it again keeps people's marks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The LMS's gradebook download, or a CSV with `id` and optionally `name`, `submitted`, `due`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Run every case again, even where nothing has changed
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let course = Course::open(global.course.as_deref())?;
    let assignment = course.load(&args.id)?;
    let class = intake::class(&args.submissions, &assignment.rubric, args.roster.as_deref())?;
    refuse_stale_deadline(&assignment, &class.submissions)?;
    let private = args.submissions.iter().chain([&args.out]).chain(&args.roster);
    let terms = Terms {
        private: private.map(PathBuf::as_path).collect(),
        strangers: true,
        cache: Some(store::cache::folder(&args.out)),
        reuse: !args.no_cache,
    };
    let engine = args.engine.start(&course, terms)?;
    let assignment = engine::complete(assignment, &engine)?;
    into_folder(&engine, &assignment, class, &args.out)
}

/// Grades `class`, writes the results into `out`, and sums up.
pub fn into_folder(
    engine: &Engine,
    assignment: &Assignment,
    Class { submissions, warnings, .. }: Class,
    out: &std::path::Path,
) -> anyhow::Result<Exit> {
    publish::claim(out, &assignment.id)?;
    let bar = progress::bar("Grading", submissions.len() * assignment.suites.len());
    let mut run = engine.examine(assignment, &submissions, Scope::GRADE, &|| bar.inc(1));
    bar.finish_and_clear();
    run.warnings.extend(warnings);
    let files = submissions.iter().flat_map(|submission| submission.files.values());
    let files: Vec<&Blob> = files.chain(assignment.reference.values()).collect();
    publish::finish(out, run, &files)
}

/// A class in which lateness leaves everyone with nothing has last term's due date.
pub fn refuse_stale_deadline(
    assignment: &Assignment,
    class: &[Submission],
) -> Result<(), Diagnostic> {
    let rubric = &assignment.rubric;
    let Some(deadline) = &rubric.deadline else { return Ok(()) };
    let mut losses = class.iter().flat_map(|submission| forfeits(rubric, submission)).peekable();
    if losses.peek().is_none() || !losses.all(|forfeit| forfeit) {
        return Ok(());
    }
    let due = deadline
        .due
        .to_zoned_datetime(late::zone(rubric))
        .strftime("%Y-%m-%d %H:%M (%Q)")
        .to_string();
    let message =
        format!("lateness would leave every student with nothing: the work was due {due}");
    let mend =
        "set `due` under `[late]` to this term's date, or give each student a `due` in the roster";
    Err(Diagnostic::new(message, mend).in_file(format!("rubrics/{}.toml", assignment.id)))
}

/// For each part that was handed in, whether lateness takes all of it.
fn forfeits(rubric: &Rubric, submission: &Submission) -> impl Iterator<Item = bool> {
    let parts = submission.parts.values().filter(|part| part.found != Found::Missing);
    let days = parts.map(|part| late::days(rubric, submission.due, part.when));
    days.map(|days| days.is_some_and(|days| late::loss(rubric, days) == 1.into()))
}
