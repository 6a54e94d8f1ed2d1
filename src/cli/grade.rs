//! `markwell grade`: a class, from its download to its reports.

use std::path::PathBuf;

use super::common::{Exit, Global, warn};
use super::engine::{self, Terms};
use super::{overwrite, progress, publish, slurm};
use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::grading::Scope;
use crate::intake::{self, Class};
use crate::model::{Blob, ClassRun, Found, Rubric, Submission};

use crate::score::late::{self, Lateness};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    cluster: slurm::Args,
}

/// What to grade, and where the results go.
#[derive(clap::Args)]
pub struct Work {
    /// The assignment
    id: String,
    /// A folder with one folder for each student, or an LMS download; several merge by student
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// The folder for the results; grading into it again keeps people's marks
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The LMS's gradebook download, or a CSV or .xlsx table with `id` and optionally `name`, `submitted`, `due`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Take each git clone's last commit as its time of submission; students can forge that time
    #[arg(long)]
    commit_times: bool,
    /// Run every case again, even where nothing has changed
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(Args { work, cluster }: Args, global: &Global) -> anyhow::Result<Exit> {
    let (course, assignment, class) = work.read(global)?;
    if cluster.slurm {
        let (students, command) = (class.submissions.len(), work.shard_command(global));
        drop(class);
        return slurm::submit(cluster, &assignment, students, &work.out, &command);
    }
    let (engine, assignment) = work.start(&course, assignment)?;
    into_folder(&engine, &assignment, class, &work.out)
}

impl Work {
    pub fn read(&self, global: &Global) -> anyhow::Result<(Course, Assignment, Class)> {
        let course = Course::open(global.course.as_deref())?;
        let assignment = course.load(&self.id)?;
        let class = intake::class_to_grade(
            &self.submissions,
            &assignment.rubric,
            self.roster.as_deref(),
            self.commit_times,
        )?;
        refuse_stale_deadline(&assignment, &class.submissions)?;
        let inputs: Vec<_> =
            self.submissions.iter().chain(&self.roster).map(PathBuf::as_path).collect();
        overwrite::refuse(
            &self.out,
            class.submissions.iter().map(|one| one.who.id.as_str()),
            &inputs,
        )?;
        Ok((course, assignment, class))
    }

    /// An engine for this work, and the assignment made ready to grade with.
    pub fn start(
        &self,
        course: &Course,
        assignment: Assignment,
    ) -> anyhow::Result<(Engine, Assignment)> {
        let private = self.submissions.iter().chain([&self.out]).chain(&self.roster);
        let terms = Terms {
            private: private.map(PathBuf::as_path).collect(),
            strangers: true,
            cache: Some(crate::results::ResultsDir::new(&self.out).cache()),
            reuse: !self.no_cache,
        };
        let engine = self.engine.start(course, terms)?;
        let assignment = engine::complete(assignment, &engine)?;
        Ok((engine, assignment))
    }

    /// The arguments that have `markwell shard` do a share of this work.
    pub fn shard_command(&self, global: &Global) -> Vec<String> {
        let Self { id, submissions, out, roster, commit_times, no_cache, engine } = self;
        let engine::Args { jobs, no_sandbox, cold } = engine;
        let path = |path: &PathBuf| match path.to_string_lossy() {
            text if text.starts_with('-') => format!("./{text}"),
            text => text.into_owned(),
        };
        let mut words = vec!["shard".to_owned(), id.clone()];
        words.extend(submissions.iter().map(path));
        let options = [
            ("--out", Some(path(out))),
            ("--course", global.course.as_ref().map(path)),
            ("--roster", roster.as_ref().map(path)),
            ("--jobs", jobs.map(|jobs| jobs.to_string())),
        ];
        let options =
            options.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?]));
        words.extend(options.flatten());
        let flags = [
            ("--commit-times", commit_times),
            ("--no-cache", no_cache),
            ("--no-sandbox", no_sandbox),
            ("--cold", cold),
        ];
        words.extend(flags.into_iter().filter(|(_, on)| **on).map(|(name, _)| name.to_owned()));
        words
    }
}

/// Grades `class`, writes the results into `out`, and sums up.
pub fn into_folder(
    engine: &Engine,
    assignment: &Assignment,
    class: Class,
    out: &std::path::Path,
) -> anyhow::Result<Exit> {
    publish::claim(out, &assignment.id)?;
    publish::finish(out, examine(engine, assignment, &class), &files(assignment, &class))
}

pub fn examine(engine: &Engine, assignment: &Assignment, class: &Class) -> ClassRun {
    let bar = progress::bar("Grading", class.submissions.len() * assignment.suites.len());
    let mut run = engine.examine(assignment, &class.submissions, Scope::GRADE, &|| bar.inc(1));
    bar.finish_and_clear();
    run.warnings.extend_from_slice(&class.warnings);
    run
}

/// The contents of the files that a run of `class` lists.
pub fn files<'a>(assignment: &'a Assignment, class: &'a Class) -> Vec<&'a Blob> {
    let files = class.submissions.iter().flat_map(|submission| submission.files.values());
    files.chain(assignment.reference.values()).collect()
}

/// A class in which lateness leaves everyone with nothing has last term's due date. One student
/// alone may really be that late, so there it is a warning.
pub fn refuse_stale_deadline(
    assignment: &Assignment,
    class: &[Submission],
) -> Result<(), Diagnostic> {
    let rubric = &assignment.rubric;
    let Some(deadline) = &rubric.deadline else { return Ok(()) };
    let students =
        class.iter().filter(|submission| forfeits(rubric, submission).next().is_some()).count();
    let mut losses = class.iter().flat_map(|submission| forfeits(rubric, submission));
    if students == 0 || !losses.all(|forfeit| forfeit) {
        return Ok(());
    }
    let due = deadline
        .due
        .to_zoned_datetime(late::zone(rubric))
        .strftime("%Y-%m-%d %H:%M (%Q)")
        .to_string();
    if students == 1 {
        warn(format!("lateness leaves the only submission with nothing: the work was due {due}"));
        return Ok(());
    }
    let message =
        format!("lateness would leave every student with nothing: the work was due {due}");
    let help = "set `due` under `[late]` to this term's date, or give each student a `due` in the \
                roster; to change a built-in assignment, copy it with `markwell new ID --from ID`";
    Err(Diagnostic::new(message, help).in_file(format!("rubrics/{}.toml", assignment.id)))
}

/// For each part that was handed in, whether lateness takes all of it.
fn forfeits(rubric: &Rubric, submission: &Submission) -> impl Iterator<Item = bool> {
    let parts = submission.parts.values().filter(|part| part.found != Found::Missing);
    let lateness = parts.map(|part| Lateness::by_time(rubric, submission.due, part.when));
    lateness.map(|lateness| lateness.is_some_and(|lateness| lateness.loss(rubric) == 1.into()))
}
