//! `markwell import`: makes an assignment from another grader's cases.

use std::path::{Path, PathBuf};

use anstream::{eprintln, println};

use super::common::{Exit, Global};
use crate::course::check_id;
use crate::import::{self, Draft, Format, Options};
use crate::model::Points;
use crate::model::text::{count, one_line};

/// How many warnings, and how many notes, are printed. The rubric file lists all of them.
const MAX_PRINTED: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A vpl_evaluate.cases, an autograding.json, or a folder of .in files with .out or .ans
    file: PathBuf,
    /// The id of the new assignment
    #[arg(long = "as", value_name = "ID")]
    id: String,
    /// The student's file that the cases run, such as main.py
    #[arg(long, value_name = "NAME")]
    program: String,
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
    let hidden = draft.cases().filter(|case| case.hidden).count();
    let cases = count(draft.cases().count(), "case");
    println!("Imported {cases} ({hidden} hidden), worth {}, from {}.", draft.marks(), draft.origin);
    println!("Wrote {} and {}.", rubric.display(), course.join("testcases").join(id).display());
}

fn marks(text: &str) -> Result<Points, &'static str> {
    text.parse().ok().filter(Points::is_positive).ok_or("write a number above 0, such as 7 or 2.5")
}
