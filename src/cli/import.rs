//! `markwell import`: makes an assignment from another grader's cases.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anstream::{eprintln, println};

use super::common::{Exit, Global};
use crate::course::check_id;
use crate::import::{self, Draft, Format, Options};
use crate::model::Points;
use crate::model::text::{count, one_line, shell_word};

/// How many warnings, and how many notes, are printed. The rubric file lists all of them.
const MAX_PRINTED: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A vpl_evaluate.cases, a Classroom autograding.json or workflow, a Gradescope autograder (zip
    /// or folder), an nbgrader or otter notebook or its folder, or a folder of .in files with .out
    /// or .ans
    file: PathBuf,
    /// The id of the new assignment
    #[arg(long = "as", value_name = "ID")]
    id: String,
    /// The student's file that the cases run, such as main.py [default for a notebook: its name]
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
    /// The format [default: detected from the contents]
    #[arg(long, value_name = "FORMAT")]
    from: Option<Format>,
    /// The assignment's total marks; for VPL, the activity's maximum grade
    #[arg(long, value_name = "N", value_parser = marks)]
    marks: Option<Points>,
    /// The VPL variation to import
    #[arg(long, value_name = "NAME")]
    variation: Option<String>,
    /// Overwrite an existing assignment with this id
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let Args { file, id, program, from: format, marks, variation, force } = args;
    check_id(&id)?;
    let draft = import::read(&file, &Options { format, program, marks, variation })?;
    let course = global.course.as_deref().unwrap_or(Path::new(""));
    import::save(&draft, &id, course, force)?;
    report(&draft, &id, course);
    if draft.unit_tests().next().is_some() || !draft.notebooks.is_empty() {
        next_steps(&draft, &id, course);
    }
    Ok(Exit::Done)
}

fn report(draft: &Draft, id: &str, course: &Path) {
    let rubric = course.join("rubrics").join(format!("{id}.toml"));
    for (label, lines) in [("warning: left out:", &draft.left_out), ("note:", &draft.notes)] {
        for line in lines.iter().take(MAX_PRINTED) {
            eprintln!("{label} {}", one_line(line));
        }
        if lines.len() > MAX_PRINTED {
            eprintln!("{label} {} more, listed in {}", lines.len() - MAX_PRINTED, rubric.display());
        }
    }
    let hidden = draft.hidden_flags().filter(|is_hidden| *is_hidden).count();
    let cases = count(draft.hidden_flags().count(), "case");
    let what = match (draft.cases().count(), draft.unit_tests().count()) {
        (_, 0) if draft.manual_items() > 0 => {
            format!("{cases} ({hidden} hidden) and {}", count(draft.manual_items(), "manual item"))
        }
        (_, 0) => format!("{cases} ({hidden} hidden)"),
        (0, suites) => format!("{} of unit tests", count(suites, "suite")),
        (_, suites) => format!("{cases} and {} of unit tests", count(suites, "suite")),
    };
    println!("Imported {what}, worth {}, from {}.", draft.marks(), draft.origin);
    println!("Wrote {} and {}.", rubric.display(), course.join("testcases").join(id).display());
}

/// Unit tests are listed by running the reference solution, so nothing is graded without one.
fn next_steps(draft: &Draft, id: &str, course: &Path) {
    let folder = course.join("reference").join(id);
    let programs = draft.unit_tests().flat_map(|(part, _)| part.program.split('|'));
    let programs = programs.chain(draft.notebooks.iter().map(|part| &*part.program));
    let missing =
        BTreeSet::from_iter(programs.map(|name| folder.join(name)).filter(|it| !it.exists()));
    if !draft.reference.is_empty() {
        println!("Wrote the reference solution to {}.", folder.display());
    }
    if !missing.is_empty() {
        let why = match draft.notebooks.is_empty() {
            true => "is needed, since the list of tests comes from running it",
            false => "shows whether the tests work on this machine",
        };
        println!("\nA reference solution {why}. Save it as:");
        missing.iter().for_each(|path| println!("  {}", one_line(path.display().to_string())));
    }
    let course = Some(course.to_string_lossy()).filter(|it| !it.is_empty());
    let flag = course.map(|it| format!(" --course {}", shell_word(&it))).unwrap_or_default();
    if let unrecorded @ 1.. = draft.unrecorded() {
        let tests = count(unrecorded, "test");
        println!("\nThe notebook has no saved output for {tests}. Record it from the reference:");
        println!("  markwell record {}{flag}", shell_word(id));
    }
    println!("\nBefore you grade, check that the reference earns full marks:");
    println!("  markwell verify {}{flag}", shell_word(id));
}

fn marks(text: &str) -> Result<Points, &'static str> {
    text.parse().ok().filter(Points::is_positive).ok_or("write a number above 0, such as 7 or 2.5")
}
