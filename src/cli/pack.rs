//! `markwell pack`: a kit for students, or an evaluator for Gradescope or Moodle VPL.

use std::fs;
use std::path::{Path, PathBuf};

use anstream::println;

use super::common::{Exit, Global, warn};
use super::engine::{self, Terms};
use crate::atomic;
use crate::course::{Assignment, Course};
use crate::diag::Diagnostic;
use crate::grading::answer::reference;
use crate::grading::generate::CaseGenerator;
use crate::model::text::{count, one_line};
use crate::model::{Blob, Digest, Files};
use crate::pack::evaluator::{self, Linking};
use crate::pack::{Generated, archive, kit};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// Whom the bundle is for
    #[arg(long = "for", value_name = "WHOM", default_value = "students")]
    audience: Audience,
    /// A new folder, or a name that ends in .zip [default: ID-kit, ID-gradescope.zip or ID-vpl]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The static Linux build of Markwell that an evaluator carries [default: this program]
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
    let course = Course::open(global.course.as_deref())?;
    let assignment = course.load(&args.id)?;
    let for_students = args.audience == Audience::Students;
    engine::refuse_unready(&assignment, !for_students)?;
    let generated = generate(&args, &course, &assignment, !for_students)?;
    let (files, ending) = match args.audience {
        Audience::Students => (kit::files(&assignment, &generated, args.git.as_deref())?, "kit"),
        Audience::Gradescope => {
            (evaluator::gradescope(&assignment, &generated, binary(&args)?)?, "gradescope.zip")
        }
        Audience::Vpl => (evaluator::vpl(&assignment, &generated, binary(&args)?)?, "vpl"),
    };
    let out = args.out.clone().unwrap_or_else(|| format!("{}-{ending}", args.id).into());
    write(&out, &files)?;

    println!("Wrote {}, with {}:", out.display(), count(files.len(), "file"));
    files.keys().for_each(|path| println!("  {}", one_line(path)));
    println!(
        "{}",
        match args.audience {
            Audience::Students => "It holds no hidden case, generator or reference.",
            Audience::Gradescope => "Upload it as the autograder. It holds the hidden cases.",
            Audience::Vpl =>
                "Upload both as the activity's execution files. They hold the hidden cases.",
        }
    );
    for warning in warnings(&args, &assignment) {
        warn(warning);
    }
    Ok(Exit::Done)
}

/// The generated cases that go into the bundle, so that it needs no reference.
fn generate(
    args: &Args,
    course: &Course,
    assignment: &Assignment,
    hidden: bool,
) -> anyhow::Result<Generated> {
    let suites = assignment.suites.iter().filter(|suite| suite.generates());
    let suites = suites.filter_map(|suite| Some((suite, suite.generate.as_ref()?)));
    let suites: Vec<_> = suites.filter(|(_, generate)| hidden || !generate.hidden).collect();
    let mut generated = Generated::new();
    if suites.is_empty() {
        return Ok(generated);
    }
    let (engine, reference) = (args.engine.start(course, Terms::default())?, reference(assignment));
    for (suite, generate) in suites {
        let made =
            CaseGenerator::new(&engine, assignment, suite, generate, &reference)?.own_cases()?;
        let keys = made.iter().map(|made| made.draft.keys(&made.case.name, made.case.hidden));
        generated.insert(suite.name.to_string(), keys.collect());
    }
    Ok(generated)
}

fn binary(args: &Args) -> anyhow::Result<Blob> {
    let path = args.binary.clone().map_or_else(std::env::current_exe, Ok)?;
    let help = "give --binary the static Linux build of Markwell (see docs/platforms.md)";
    let refuse = |message: String| Diagnostic::new(message, help).in_file(path.display());
    let bytes = fs::read(&path).map_err(|error| refuse(format!("this can't be read: {error}")))?;
    match evaluator::linking(&bytes) {
        None => return Err(refuse("this is no Linux program".to_owned()).into()),
        Some(Linking::Static) => {}
        Some(Linking::Dynamic) => warn(format!(
            "{} is not static, so it runs only where the C library is as new as where it was \
             built; {help}",
            path.display()
        )),
    }
    Ok(Blob::new(bytes))
}

/// A folder that has files may hold someone's work, or a case that has since been hidden.
fn write(out: &Path, files: &Files) -> anyhow::Result<()> {
    let unwritable =
        |error: std::io::Error| Diagnostic::new(error.to_string(), "give --out a place of yours");
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Ok(atomic::write(out, &archive::zip(files)?).map_err(unwritable)?);
    }
    if out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let error = Diagnostic::new("this folder is not empty", "remove it, or give --out another");
        return Err(error.in_file(out.display()).into());
    }
    for (path, contents) in files {
        let path = out.join(path);
        atomic::write(&path, contents).map_err(unwritable)?;
        #[cfg(unix)]
        if archive::is_executable(contents) {
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
    }
    Ok(())
}

fn warnings(args: &Args, assignment: &Assignment) -> Vec<String> {
    let (id, mut warnings) = (&assignment.id, Vec::new());
    let public = public_cases(assignment);
    if public > 0 {
        warnings.push(format!(
            "{} came with Markwell, so anyone can read them: replace them before real use",
            count(public, "hidden case")
        ));
    }
    if args.audience == Audience::Students {
        if !assignment.helpers.keys().any(|name| kit::is_statement(name)) {
            warnings.push(format!("there is no statement: write testcases/{id}/statement.md"));
        }
        if args.git.is_none() {
            let warning = "the kit's workflows need Markwell's git URL: give --git, or set the \
                           CI variable MARKWELL_GIT";
            warnings.push(warning.to_owned());
        }
    }
    warnings
}

/// How many of the hidden cases are also among those that the binary carries.
fn public_cases(assignment: &Assignment) -> usize {
    let built_in = Course::built_in();
    let ids = built_in.ids().unwrap_or_default();
    let carried: Vec<Assignment> = ids.iter().filter_map(|id| built_in.load(id).ok()).collect();
    let hidden = |assignment: &Assignment| -> Vec<String> {
        let cases = assignment.suites.iter().flat_map(|suite| &suite.cases);
        let hidden = cases.filter(|case| case.hidden);
        hidden
            .map(|case| {
                format!(
                    "{:?}",
                    (Digest::of(&case.job.stdin), &case.job.args, case.kind.fingerprint())
                )
            })
            .collect()
    };
    let known: Vec<String> = carried.iter().flat_map(hidden).collect();
    hidden(assignment).iter().filter(|case| known.contains(case)).count()
}
