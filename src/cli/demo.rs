//! `markwell demo`: grades a small built-in class.

use anstream::eprintln;
use anyhow::Context;
use include_dir::{Dir, include_dir};

use super::common::Exit;
use super::engine::{self, Setup};
use super::grade;
use crate::atomic;
use crate::course::{Course, embedded_files};
use crate::grading::{self, Scope};
use crate::intake::{self, Class};
use crate::results::ResultsDir;

/// Holds `ID/STUDENT/FILE`, where `ID` is an assignment of the built-in course.
static CLASSES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/demo");

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the results, and for a copy of the class
    #[arg(long, value_name = "DIR", default_value = "markwell-demo")]
    out: ResultsDir,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let folder = CLASSES.dirs().next().context("this binary has no built-in class")?;
    let id = folder.path().to_string_lossy();
    let course = Course::built_in();
    let assignment = course.load(&id)?;
    args.out.claim(&id)?;
    let copy = args.out.demo_class();
    let mut class = Class { submissions: Vec::new(), warnings: Vec::new() };
    for student in folder.dirs() {
        let name = student.path().file_name().unwrap_or_default().to_string_lossy();
        let files = embedded_files(student);
        for (file, bytes) in &files {
            let path = copy.join(&*name).join(file);
            // Users may experiment with the copy, so their changes are kept.
            if !path.exists() {
                atomic::write(&path, bytes)?;
            }
        }
        class.submissions.push(intake::of_files(&name, files, &assignment.rubric));
    }
    eprintln!("Grading `{id}` for the {} students in {}", class.submissions.len(), copy.display());
    // This runs the built-in files and not the copy, so it is safe without a sandbox.
    let engine = args.engine.start(&course, Setup::default())?;
    let assignment = grading::prepare(&engine, assignment, Scope::GRADE)?;
    grade::into_folder(&engine, &assignment, class, &args.out)
}
