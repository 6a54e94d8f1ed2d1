//! `markwell pack`: a kit for students, or an evaluator for Gradescope or Moodle VPL.

use std::fs;
use std::path::PathBuf;

use anstream::println;

use super::common::{Exit, Global, warn};
use super::engine::{self, Setup};
use crate::course::Assignment;
use crate::diag::Diagnostic;
use crate::grading;
use crate::model::text::{count, one_line, printable};
use crate::model::{Blob, Files};
use crate::notebook::is_notebook;
use crate::pack::evaluator::{self, Linking};
use crate::pack::{bundle, kit};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// Who the bundle is for
    #[arg(long = "for", value_name = "WHOM", default_value = "students")]
    audience: Audience,
    /// A new folder, or a name that ends in .zip [default: ID-kit, ID-gradescope.zip or ID-vpl]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The static Linux build of Markwell to include in an evaluator [default: this program]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The git repository from which a kit's workflows install Markwell
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    #[command(flatten)]
    engine: engine::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Audience {
    /// The statement, the rubric and the visible cases
    Students,
    /// An autograder zip, with the hidden cases
    Gradescope,
    /// Two execution files for Moodle VPL, with the hidden cases
    Vpl,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let course = global.open_course()?;
    let mut assignment = course.load(&args.id)?;
    let for_students = args.audience == Audience::Students;
    grading::check_ready(&assignment, !for_students)?;
    let start_engine = || args.engine.start(&course, Setup::default());
    grading::stored::add_answers(&mut assignment, !for_students, start_engine)?;
    let generated = bundle::generate(&mut assignment, !for_students, start_engine)?;
    let mut warnings = Vec::new();
    let (files, ending) = match args.audience {
        Audience::Students => {
            (kit::files(&assignment, &generated, args.git.as_deref(), &mut warnings)?, "kit")
        }
        Audience::Gradescope => {
            (evaluator::gradescope(&assignment, &generated, binary(&args)?)?, "gradescope.zip")
        }
        Audience::Vpl => (evaluator::vpl(&assignment, &generated, binary(&args)?)?, "vpl"),
    };
    let out = args.out.clone().unwrap_or_else(|| format!("{}-{ending}", args.id).into());
    bundle::write(&out, &files)?;

    println!("Wrote {}, with {}:", out.display(), count(files.len(), "file"));
    files.keys().for_each(|path| println!("  {}", one_line(path)));
    let advice = match args.audience {
        Audience::Students => "It holds no hidden case, generator or reference.",
        Audience::Gradescope => "Upload it as the autograder. It holds the hidden cases.",
        Audience::Vpl => {
            "Upload both as the activity's execution files. They hold the hidden cases."
        }
    };
    println!("{advice}");
    warnings.iter().map(printable).for_each(warn);
    print_warnings(&args, &assignment, &files);
    Ok(Exit::Done)
}

fn binary(args: &Args) -> anyhow::Result<Blob> {
    let path = args.binary.clone().map_or_else(std::env::current_exe, Ok)?;
    let help = "give --binary the static Linux build of Markwell (see docs/platforms.md)";
    let refuse = |message: String| Diagnostic::new(message, help).in_file(path.display());
    let bytes = fs::read(&path).map_err(|error| refuse(format!("this can't be read: {error}")))?;
    match evaluator::linking(&bytes) {
        None => return Err(refuse("this is not a Linux program".to_owned()).into()),
        Some(Linking::Static) => {}
        Some(Linking::Dynamic) => warn(format!(
            "{} is not static, so it runs only where the C library is as new as where it was \
             built; {help}",
            path.display()
        )),
    }
    Ok(Blob::new(bytes))
}

fn print_warnings(args: &Args, assignment: &Assignment, files: &Files) {
    assignment.suites.iter().flat_map(|suite| &suite.warnings).map(printable).for_each(warn);
    if let public @ 1.. = bundle::public_cases(assignment) {
        let cases = count(public, "hidden case");
        warn(format!(
            "{cases} came with Markwell, so anyone can read them: replace them before real use"
        ));
    }
    let for_students = args.audience == Audience::Students;
    let has_statement = assignment.helpers.keys().any(|name| kit::is_statement(name));
    if for_students && !has_statement && !files.keys().any(|name| is_notebook(name)) {
        warn(format!("there is no statement: write testcases/{}/statement.md", assignment.id));
    }
    if for_students && args.git.is_none() {
        warn(
            "the kit's workflows need Markwell's git URL: give --git, or set the CI variable MARKWELL_GIT",
        );
    }
}
