//! `markwell export`: writes the marks as they now stand for a spreadsheet or an LMS.

use std::io::Write;
use std::path::{Path, PathBuf};

use anstream::eprintln;

use super::{Exit, Global, warn};
use crate::diag::{Diagnostic, suggest};
use crate::export::{Waiting, canvas, gradescope, junit, moodle, vpl, xlsx};
use crate::intake::{self, Sheet};
use crate::model::text::{count, one_line};
use crate::model::{FileEntry, Results, Status};
use crate::report::{gradebook, html};
use crate::score;
use crate::store::{self, atomic};

#[derive(clap::Args)]
pub struct Args {
    /// The results folder that `grade` wrote
    dir: PathBuf,
    /// What to write
    #[arg(long, value_name = "F")]
    format: Format,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Your own download of the Canvas gradebook or the Moodle grading worksheet, to fill in
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The assignment's title or number in Canvas [default: the rubric's title]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Keep the marks as they are where the template has another maximum
    #[arg(long, requires = "template")]
    no_scale: bool,
    /// Export this student alone
    #[arg(long, value_name = "ID")]
    student: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A row for each student and a column for each item
    Csv,
    /// The same as a workbook, with the evidence on a second sheet
    Xlsx,
    /// For the Canvas gradebook's import
    Canvas,
    /// Moodle's grading worksheet, with a zip of feedback pages beside it
    Moodle,
    /// Gradescope's results.json
    Gradescope,
    /// What Moodle VPL reads from an evaluation
    Vpl,
    /// JUnit XML, for CI services
    Junit,
}

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    refuse_misuse(&args)?;
    let results = load(&args)?;
    let template = args.template.as_deref().map(Sheet::open).transpose()?;
    let (to, column, may_scale) = (&args.to, args.column.as_deref(), !args.no_scale);

    let mut bytes = Vec::new();
    let (mut warnings, mut feedback) = (Vec::new(), None);
    match args.format {
        Format::Csv => gradebook::write(&results, &mut bytes)?,
        Format::Xlsx => bytes = xlsx::workbook(&results)?,
        Format::Gradescope => gradescope::write(&results, Waiting::Blank, &mut bytes)?,
        Format::Vpl => vpl::write(&results, &mut bytes)?,
        Format::Junit => junit::write(&results, &mut bytes)?,
        Format::Canvas => {
            let upload = match &template {
                Some(sheet) => canvas::fill(&results, sheet, column, may_scale)?,
                None => canvas::fresh(&results, column),
            };
            upload.write(&mut bytes)?;
            warnings = upload.warnings;
        }
        Format::Moodle => {
            let mut worksheet = match &template {
                Some(sheet) => moodle::fill(&results, sheet, may_scale)?,
                None => moodle::fresh(&results),
            };
            worksheet.upload.write(&mut bytes)?;
            warnings = std::mem::take(&mut worksheet.upload.warnings);
            feedback = Some(worksheet);
        }
    }

    let is_zip = to.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let mut written = Vec::new();
    if feedback.is_none() || !is_zip {
        atomic::write_with(to, |file| file.write_all(&bytes)).map_err(unwritable)?;
        written.push(to.clone());
    }
    // Nothing can lie beside a device or a pipe.
    if let Some(worksheet) = feedback.filter(|_| is_zip || !is_stream(to)) {
        let path = if is_zip { to.clone() } else { feedback_path(to) };
        let contents = |file: &FileEntry| store::run::file(&args.dir, file.digest).ok();
        let page = |student: &_| html::feedback(&results, student, &contents);
        atomic::write_with(&path, |file| worksheet.write_feedback(page, file))
            .map_err(unwritable)?;
        written.push(path);
    }

    for warning in warnings.into_iter().chain(unfinished(&results)) {
        warn(one_line(warning));
    }
    let done =
        results.students.iter().filter(|student| student.grade.status == Status::Graded).count();
    let written: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
    eprintln!(
        "Wrote {}: {done} of {} with a final mark.",
        written.join(" and "),
        count(results.students.len(), "student")
    );
    Ok(Exit::Done)
}

fn refuse_misuse(args: &Args) -> Result<(), Diagnostic> {
    if args.template.is_some() && !matches!(args.format, Format::Canvas | Format::Moodle) {
        return Err(Diagnostic::new(
            "only the formats canvas and moodle fill in a template",
            "leave out --template",
        ));
    }
    if args.column.is_some() && args.format != Format::Canvas {
        return Err(Diagnostic::new(
            "only the format canvas has a column to choose",
            "leave out --column",
        ));
    }
    let kept = [args.dir.join("marks"), store::workings(&args.dir), args.dir.join("results.json")];
    let to = args.to.canonicalize().ok();
    if kept
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .any(|path| to.as_ref().is_some_and(|to| to.starts_with(path)))
    {
        let error = Diagnostic::new("the results folder needs this file", "give --to another name");
        return Err(error.in_file(args.to.display()));
    }
    Ok(())
}

fn load(args: &Args) -> Result<Results, Diagnostic> {
    let mut results = score::class(store::run::load(&args.dir)?, &store::marks::load(&args.dir)?);
    if let Some(id) = &args.student {
        let ids = || results.students.iter().map(|student| student.record.who.id.as_str());
        if !ids().any(|known| known == id) {
            return Err(Diagnostic::new(
                format!("there is no student `{}`", one_line(id)),
                suggest(id, ids()),
            ));
        }
        results.students.retain(|student| student.record.who.id == *id);
    }
    Ok(results)
}

/// A warning for each student whose total is not final.
fn unfinished(results: &Results) -> impl Iterator<Item = String> {
    results.students.iter().filter_map(|student| {
        let why = match student.grade.status {
            Status::Graded => return None,
            Status::NeedsReview => "waits for a person",
            Status::NotGraded => "was not graded",
        };
        Some(format!("{} {why}, and has no mark yet", intake::label(&student.record.who)))
    })
}

/// `grades-feedback.zip`, beside `grades.csv`.
fn feedback_path(worksheet: &Path) -> PathBuf {
    let mut name = worksheet.file_stem().unwrap_or_default().to_owned();
    name.push("-feedback.zip");
    worksheet.with_file_name(name)
}

fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") || !path.is_file()
}

fn unwritable(error: std::io::Error) -> Diagnostic {
    Diagnostic::new(error.to_string(), "give --to a file in a folder of yours")
}
