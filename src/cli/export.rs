//! `markwell export`: writes the current marks for a spreadsheet or an LMS.

use std::io;
use std::path::{Path, PathBuf};

use anstream::eprintln;

use super::common::{Exit, warn};
use super::publish::RENDERERS;
use crate::atomic::is_stream;
use crate::diag::Diagnostic;
use crate::export::feedback::{self, Page};
use crate::export::{Format, MakeUpload, Request, Writer};
use crate::intake::{self, Sheet};
use crate::model::text::{count, one_line};
use crate::model::{GradeStatus, Results, Student};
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
    let Export { files, warnings, summary } = prepare(&args, &mut results)?;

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

/// Makes the files' contents, and leaves only the selected students in `results`.
fn prepare(args: &Args, results: &mut Results) -> anyhow::Result<Export> {
    let is_selected =
        |it: &Student| args.student.as_ref().is_none_or(|id| it.record.who.id == **id);
    let select = |results: &mut Results| results.students.retain(is_selected);
    let mut bytes = Vec::new();
    match args.format.writer() {
        // An upload's rows and groups are matched against the whole class.
        Writer::Gradebook(make) | Writer::Worksheet(make) => {
            return for_lms(args, results, make).inspect(|_| select(results));
        }
        Writer::File(write) => {
            select(results);
            write(results, &mut bytes)?;
        }
        Writer::FeedbackZip => {
            select(results);
            bytes = zip(args, results, &feedback::all(results))?;
        }
    }
    Ok(Export { files: vec![(args.to.clone(), bytes)], ..Export::default() })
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
    let mut summary = vec![upload.summary];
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

fn zip(args: &Args, results: &Results, pages: &[Page]) -> io::Result<Vec<u8>> {
    feedback::archive(pages, |view| (RENDERERS.feedback)(&results.rubric, view, &args.dir))
}

fn check_options(args: &Args) -> Result<(), Diagnostic> {
    let error = |flag: &str| {
        Err(Diagnostic::new(format!("this format does not take {flag}"), format!("remove {flag}")))
    };
    match args.format.writer() {
        Writer::Gradebook(_) => Ok(()),
        Writer::File(_) | Writer::FeedbackZip if args.template.is_some() => error("--template"),
        _ if args.column.is_some() => error("--column"),
        _ => Ok(()),
    }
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
