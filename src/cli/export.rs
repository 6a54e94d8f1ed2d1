//! `markwell export`: writes the current marks for a spreadsheet or an LMS.

use std::io;
use std::path::{Path, PathBuf};

use anstream::eprintln;

use super::common::{Exit, warn};
use super::publish::RENDERERS;
use crate::atomic::is_stream;
use crate::diag::Diagnostic;
use crate::export::feedback::{self, Page};
use crate::export::{
    Request, Upload, Waiting, blackboard, brightspace, canvas, gradescope, junit, moodle, vpl, xlsx,
};
use crate::intake::{self, Sheet};
use crate::model::text::{count, one_line};
use crate::model::{GradeStatus, Results};
use crate::report::gradebook;
use crate::results::ResultsDir;

#[derive(clap::Args)]
pub struct Args {
    /// The results folder that `grade` wrote
    dir: ResultsDir,
    /// What to write
    #[arg(long, value_name = "F")]
    format: Format,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Your own download of the LMS's gradebook, or of Moodle's grading worksheet
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The assignment's title or number in the LMS's gradebook [default: the rubric's title]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Do not scale the marks if the template has a different maximum
    #[arg(long, requires = "template")]
    no_scale: bool,
    /// Export only this student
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
    /// For the upload of Blackboard's Grade Center
    Blackboard,
    /// For the import of Brightspace's Grades
    Brightspace,
    /// A zip of every student's feedback page
    Feedback,
    /// Gradescope's results.json
    Gradescope,
    /// What Moodle VPL reads from an evaluation
    Vpl,
    /// JUnit XML, for CI services
    Junit,
}

type MakeUpload = fn(Request) -> Result<Upload, Diagnostic>;

/// The files to write, and the messages to print afterwards.
#[derive(Default)]
struct Export {
    files: Vec<(PathBuf, Vec<u8>)>,
    warnings: Vec<String>,
    summary: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    check_options(&args)?;
    let class = args.dir.load()?;
    args.student.as_ref().map(|id| class.student(id)).transpose()?;
    let absent_students = class.absent_students_warning();
    let mut results = class.into_results();
    let upload: Option<MakeUpload> = match args.format {
        Format::Canvas => Some(canvas::upload),
        Format::Moodle => Some(moodle::upload),
        Format::Blackboard => Some(blackboard::upload),
        Format::Brightspace => Some(brightspace::upload),
        _ => None,
    };
    let upload = upload.map(|make| for_lms(&args, &results, make)).transpose()?;
    results.students.retain(|it| args.student.as_ref().is_none_or(|id| it.record.who.id == **id));
    let Export { files, warnings, summary } = upload.map_or_else(|| report(&args, &results), Ok)?;

    let is_gradebook = args.format == Format::Csv && args.student.is_none();
    for (path, contents) in &files {
        args.dir.check_export(path, contents, args.template.as_deref(), is_gradebook)?;
    }
    let help = "give --to a file in a folder that you can write to";
    let unwritable = |error: io::Error| Diagnostic::new(error.to_string(), help);
    for (path, contents) in &files {
        args.dir.write_export(path, contents).map_err(unwritable)?;
    }

    let warnings = warnings.into_iter().chain(unused_marks(&results)).chain(absent_students);
    for warning in warnings.chain(unfinished(&results)) {
        warn(one_line(warning));
    }
    let done = results.students.iter().filter(|it| it.grade.status == GradeStatus::Graded).count();
    let paths: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    let students = count(results.students.len(), "student");
    eprintln!("Wrote {}: {done} of {students} with a final mark.", paths.join(" and "));
    summary.iter().for_each(|line| eprintln!("{line}"));
    Ok(Exit::Done)
}

/// The table that `make` gives, and any feedback zip that goes with it.
fn for_lms(args: &Args, results: &Results, make: MakeUpload) -> anyhow::Result<Export> {
    let template = args.template.as_deref().map(Sheet::open).transpose()?;
    let upload = make(Request {
        results,
        template: template.as_ref(),
        column: args.column.as_deref(),
        may_scale: !args.no_scale,
        student: args.student.as_deref(),
    })?;
    let to = &args.to;
    let mut files = vec![(to.clone(), upload.to_csv()?)];
    let mut summary = vec![upload.changes.summary()];
    match &upload.pages {
        Some(pages) if to.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) => {
            files[0].1 = zip(args, results, pages)?;
            summary[0] = "The zip changes no grade. Upload the grading worksheet first.".to_owned();
        }
        // A device or a pipe has no folder for a second file.
        Some(pages) if !is_stream(to) => {
            let path = feedback_path(to);
            summary.push(format!(
                "Upload {} first, then {}. In the other order, Moodle treats the worksheet as \
                 outdated and skips its grades.",
                to.display(),
                path.display()
            ));
            files.push((path, zip(args, results, pages)?));
        }
        _ => {}
    }
    Ok(Export { files, warnings: upload.warnings, summary })
}

/// A format that sets no grade in a gradebook.
fn report(args: &Args, results: &Results) -> anyhow::Result<Export> {
    let mut bytes = Vec::new();
    match args.format {
        Format::Xlsx => bytes = xlsx::workbook(results)?,
        Format::Feedback => bytes = zip(args, results, &feedback::all(results))?,
        Format::Gradescope => gradescope::write(results, Waiting::Blank, &mut bytes)?,
        Format::Vpl => vpl::write(results, &mut bytes)?,
        Format::Junit => junit::write(results, &mut bytes)?,
        _ => gradebook::write(results, &mut bytes)?,
    }
    Ok(Export { files: vec![(args.to.clone(), bytes)], ..Export::default() })
}

fn zip(args: &Args, results: &Results, pages: &[Page]) -> io::Result<Vec<u8>> {
    feedback::archive(pages, |view| (RENDERERS.feedback)(&results.rubric, view, &args.dir))
}

fn check_options(args: &Args) -> Result<(), Diagnostic> {
    let has_columns =
        matches!(args.format, Format::Canvas | Format::Blackboard | Format::Brightspace);
    if args.template.is_some() && !has_columns && args.format != Format::Moodle {
        let message = "only the formats canvas, moodle, blackboard and brightspace take a template";
        return Err(Diagnostic::new(message, "remove --template"));
    }
    if args.column.is_some() && !has_columns {
        let message = "only the formats canvas, blackboard and brightspace have a column to choose";
        return Err(Diagnostic::new(message, "remove --column"));
    }
    Ok(())
}

/// A warning for each manual mark that is stored but not applied.
fn unused_marks(results: &Results) -> impl Iterator<Item = String> {
    results.students.iter().flat_map(|student| {
        let items = student.grade.items.iter();
        items.filter(|item| item.mark.is_none() && !item.set_aside.is_empty()).map(|item| {
            let who = intake::label(&student.record.who);
            format!("{who} has a manual mark for `{}` that is not applied: review it", item.target)
        })
    })
}

/// A warning for each student whose total is not final.
fn unfinished(results: &Results) -> impl Iterator<Item = String> {
    results.students.iter().filter_map(|student| {
        let why = match student.grade.status {
            GradeStatus::Graded => return None,
            GradeStatus::NeedsReview => "needs manual review",
            GradeStatus::NotGraded => "was not graded",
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
