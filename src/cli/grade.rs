//! `markwell grade`: grades a class and writes its reports.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::common::{Exit, Global, warn};
use super::engine::{self, Setup};
use super::{progress, publish, slurm};
use crate::course::{Assignment, Course};
use crate::exec::Engine;
use crate::grading::{self, Grader, Scope};
use crate::intake::{self, Class};
use crate::model::{Blob, ClassRun};
use crate::results::ResultsDir;
use crate::score;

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
    /// The folder for the results; grading into it again keeps the manual marks
    #[arg(long, value_name = "DIR")]
    pub out: ResultsDir,
    /// The LMS's gradebook download, or a CSV or .xlsx table with `id` and optionally `name`, `submitted`, `due`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Take each git clone's last commit as its time of submission; students can forge that time
    #[arg(long)]
    commit_times: bool,
    /// Run every case again, even if nothing has changed
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(Args { work, cluster }: Args, global: &Global) -> Result<Exit> {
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
    pub fn read(&self, global: &Global) -> Result<(Course, Assignment, Class)> {
        let course = global.open_course()?;
        let assignment = course.load(&self.id)?;
        let (rubric, roster) = (&assignment.rubric, self.roster.as_deref());
        let class = intake::class_to_grade(&self.submissions, rubric, roster, self.commit_times)?;
        score::check_deadline(&assignment.id, rubric, &class.submissions)?.inspect(|it| warn(it));
        let students = class.submissions.iter().map(|it| it.who.id.as_str());
        self.out.check_overwrites(students, &self.inputs())?;
        Ok((course, assignment, class))
    }

    fn inputs(&self) -> Vec<&Path> {
        self.submissions.iter().chain(&self.roster).map(PathBuf::as_path).collect()
    }

    /// Starts an engine, and prepares the assignment with it.
    pub fn start(&self, course: &Course, assignment: Assignment) -> Result<(Engine, Assignment)> {
        let setup = Setup {
            private: [self.inputs(), vec![self.out.path()]].concat(),
            untrusted: true,
            cache: Some(self.out.cache()),
            reuse: !self.no_cache,
        };
        let engine = self.engine.start(course, setup)?;
        let assignment = grading::prepare(&engine, assignment, Scope::GRADE)?;
        Ok((engine, assignment))
    }

    /// The `markwell shard` command for this class, without `--shard`.
    pub fn shard_command(&self, global: &Global) -> Vec<String> {
        let Self { id, submissions, out, roster, commit_times, no_cache, engine } = self;
        let engine::Args { jobs, no_sandbox, cold } = engine;
        let path = |path: &Path| match path.to_string_lossy() {
            text if text.starts_with('-') => format!("./{text}"),
            text => text.into_owned(),
        };
        let mut words = vec!["shard".to_owned(), id.clone()];
        words.extend(submissions.iter().map(|it| path(it)));
        let options = [
            ("--out", Some(path(out.path()))),
            ("--course", global.course.as_deref().map(path)),
            ("--roster", roster.as_deref().map(path)),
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

/// Grades `class`, writes the results into `out`, and prints a summary.
pub fn into_folder(
    engine: &Engine,
    assignment: &Assignment,
    class: Class,
    out: &ResultsDir,
) -> Result<Exit> {
    out.claim(&assignment.id)?;
    publish::finish(out, run_class(engine, assignment, &class), &files(assignment, &class))
}

pub fn run_class(engine: &Engine, assignment: &Assignment, class: &Class) -> ClassRun {
    let bar = progress::bar("Grading", class.submissions.len() * assignment.suites.len());
    let mut run =
        Grader::new(engine, assignment).grade(&class.submissions, Scope::GRADE, &|| bar.inc(1));
    run.warnings.extend_from_slice(&class.warnings);
    run
}

/// The contents of the files that a run of `class` lists.
pub fn files<'a>(assignment: &'a Assignment, class: &'a Class) -> Vec<&'a Blob> {
    let files = class.submissions.iter().flat_map(|submission| submission.files.values());
    files.chain(assignment.reference.values()).collect()
}
