//! `markwell demo`: grades the small class that the binary carries.

use anstream::eprintln;
use anyhow::Context;
use include_dir::{Dir, include_dir};

use super::common::{Exit, Global};
use super::engine::{self, Terms};
use super::grade;
use crate::atomic;
use crate::course::{Course, carried};
use crate::intake::{self, Class};
use crate::model::Files;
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

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let folder = CLASSES.dirs().next().context("this binary carries no class")?;
    let id = folder.path().to_string_lossy();
    let course = Course::built_in();
    let assignment = course.load(&id)?;
    args.out.claim(&id)?;
    let copy = args.out.path().join("class");
    let mut class = Class { submissions: Vec::new(), warnings: Vec::new() };
    for student in folder.dirs() {
        let name = student.path().file_name().unwrap_or_default().to_string_lossy();
        let files: Files = carried(student);
        for (file, bytes) in &files {
            let path = copy.join(&*name).join(file);
            // The copy is there to be played with, so changes to it are kept.
            if !path.exists() {
                atomic::write(&path, bytes)?;
            }
        }
        class.submissions.push(intake::of_files(&name, files, &assignment.rubric));
    }
    eprintln!("Grading `{id}` for the {} students in {}", class.submissions.len(), copy.display());
    // What is run is the binary's own copy, which is safe even with no sandbox.
    let engine = args.engine.start(&course, Terms::default())?;
    grade::into_folder(&engine, &engine::complete(assignment, &engine)?, class, &args.out)
}
