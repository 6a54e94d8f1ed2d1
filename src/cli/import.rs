//! `markwell import`: makes an assignment from another grader's cases.

use std::path::{Path, PathBuf};

use anstream::{eprintln, println};

use super::common::{Exit, Global};
use crate::atomic;
use crate::course::Course;
use crate::diag::Diagnostic;
use crate::import::{self, Draft, Format, Grammar};
use crate::model::Points;
use crate::model::text::{count, one_line};

/// How many remarks of a kind are printed. The rubric keeps them all.
const PRINTED: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A vpl_evaluate.cases, an autograding.json, or a folder of .in files with .out or .ans
    file: PathBuf,
    /// The id of the new assignment
    #[arg(long = "as", value_name = "ID", value_parser = id)]
    id: String,
    /// The student's file that the cases run, such as main.py
    #[arg(long, value_name = "NAME")]
    program: String,
    /// The format, where it can't be told from the contents
    #[arg(long, value_name = "FORMAT")]
    from: Option<Source>,
    /// What the assignment is worth; for VPL, the activity's maximum grade
    #[arg(long, value_name = "N", value_parser = marks)]
    marks: Option<Points>,
    /// The VPL variation whose cases are wanted
    #[arg(long, value_name = "NAME")]
    variation: Option<String>,
    /// Overwrite an assignment that has this id
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Source {
    VplClassic,
    VplGiotes,
    Classroom,
    Kattis,
    Pairs,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let Args { file, id, program, from, marks, variation, force } = args;
    let format = from.map(|source| match source {
        Source::VplClassic => Format::Vpl(Grammar::Classic),
        Source::VplGiotes => Format::Vpl(Grammar::Giotes),
        Source::Classroom => Format::Classroom,
        Source::Kattis => Format::Kattis,
        Source::Pairs => Format::Pairs,
    });
    let draft = import::read(&file, &import::Options { format, program, marks, variation })?;
    let files = import::course_files(&draft, &id);
    // Nothing is written unless it will load.
    Course::of_files(files.clone()).load(&id)?;

    let course = global.course.as_deref().unwrap_or(Path::new(""));
    let mut paths = files.keys().map(|path| course.join(path));
    if let Some(taken) = paths.find(|path| !force && path.exists()) {
        let help = "choose another id with --as, or overwrite it with --force";
        return Err(Diagnostic::new("this exists already", help).in_file(taken.display()).into());
    }
    // The rubric sorts first and goes last, so an import that is cut short leaves no assignment.
    for (path, contents) in files.iter().rev() {
        atomic::write(&course.join(path), contents)?;
    }
    report(&draft, &id, course);
    Ok(Exit::Done)
}

fn report(draft: &Draft, id: &str, course: &Path) {
    let rubric = course.join("rubrics").join(format!("{id}.toml"));
    for (label, lines) in [("warning: left out:", &draft.left_out), ("note:", &draft.notes)] {
        for line in lines.iter().take(PRINTED) {
            eprintln!("{label} {}", one_line(line));
        }
        if lines.len() > PRINTED {
            eprintln!("{label} {} more, listed in {}", lines.len() - PRINTED, rubric.display());
        }
    }
    let hidden = draft.cases().filter(|case| case.hidden).count();
    let cases = count(draft.cases().count(), "case");
    println!("Imported {cases} ({hidden} hidden), worth {}, from {}.", draft.marks(), draft.origin);
    println!("Wrote {} and {}.", rubric.display(), course.join("testcases").join(id).display());
}

fn id(text: &str) -> Result<String, String> {
    let plain = text.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
    let starts_well = text.starts_with(char::is_alphanumeric);
    if plain && starts_well && text.len() <= 100 {
        Ok(text.to_owned())
    } else {
        Err("an id names a file, so use letters, digits, `-` and `_`".to_owned())
    }
}

fn marks(text: &str) -> Result<Points, String> {
    Some(text.parse()?).filter(Points::is_positive).ok_or("write a number above 0".to_owned())
}
