//! `markwell verify`: is the assignment itself sound?

mod mutants;

use anstream::{eprintln, print, println};
use anyhow::Result;
use rayon::prelude::*;

use super::common::{Exit, Global};
use super::engine::{self, Terms};
use super::progress;
use crate::authoring::reference::{self, Concern, Report, Warning};
use crate::authoring::{self};
use crate::course::{Assignment, Course, wrong};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::model::text::{count, one_line, printable};
use crate::model::{Points, Source};
use crate::report::terminal::{self, BAD, Detail, GOOD, OPEN, STRONG, indent, listed, paint};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment [default: every assignment of the course]
    id: Option<String>,
    /// Plant small faults in the reference, and show those that no case catches
    #[arg(long)]
    mutants: bool,
    /// Plant faults only in this file or function of the reference
    #[arg(long, value_name = "NAME", requires = "mutants", requires = "id")]
    only: Option<String>,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let course = Course::open(global.course.as_deref())?;
    let ids = args.id.clone().map_or_else(|| course.ids(), |id| Ok(vec![id]))?;
    if ids.is_empty() {
        return Err(Diagnostic::new(
            "this course has no assignment",
            "start one with `markwell new`",
        )
        .into());
    }
    let engine = args.engine.start(&course, Terms::default())?;
    // One assignment's error does not keep the others from being verified.
    let exits = ids.iter().map(|id| {
        assignment(&engine, &course, id, &args)
            .unwrap_or_else(|error| super::common::print_error(&error))
    });
    Ok(exits.max().unwrap_or(Exit::Done))
}

fn assignment(engine: &Engine, course: &Course, id: &str, args: &Args) -> Result<Exit> {
    let mut graded = course.load(id)?;
    let whole = authoring::with_spare_suites(course, &graded)?;
    println!("{}", paint(STRONG, one_line(id)));
    if whole.reference.is_empty() {
        return Ok(tell(
            false,
            format!("there is no reference: save a solution in reference/{id}/"),
            "",
        ));
    }
    let whole = engine::complete(whole, engine)?;
    graded.suites = whole.suites[..graded.suites.len()].to_vec();

    let bar = progress::bar("Running the reference", 1);
    let report = reference::check(engine, &whole)?;
    drop(bar);
    let exit = tell_reference(&whole, &report);
    report.warnings.iter().for_each(|warning| warn(&concern(warning)));
    // Whatever is made from a reference that is wrong would be wrong for that reason too.
    if exit != Exit::Done {
        return Ok(exit);
    }
    let exit = known_wrong(engine, &graded)?;
    let harmless = wrong::harmless(&whole)?;
    if !args.mutants {
        return Ok(exit);
    }
    Ok(exit.max(mutants::run(
        engine,
        &whole,
        &report.student.record,
        &harmless,
        args.only.as_deref(),
    )?))
}

fn tell_reference(assignment: &Assignment, report: &Report) -> Exit {
    let rubric = &assignment.rubric;
    if !report.sound {
        let details = terminal::submission(rubric, &report.student, Detail::FirstFailures);
        let details = details.split_once('\n').map_or("", |(_title, rest)| rest.trim_start());
        return tell(false, "the reference does not earn every automatic mark", details);
    }
    let automatic =
        rubric.items.iter().filter(|item| !matches!(item.source, Source::Person { .. }));
    let marks: Points = automatic.map(|item| item.max()).sum();
    let cases = count(assignment.suites.iter().map(|suite| suite.cases.len()).sum(), "case");
    tell(true, format!("the reference earns all {marks} automatic marks, on {cases}"), "")
}

fn concern(Warning { suite, cases, concern }: &Warning) -> String {
    let place = format!("{} ({})", one_line(suite), listed(cases.iter().map(String::as_str), 3));
    match concern {
        Concern::Unsteady => format!(
            "the reference is unsteady: two runs differed in {place}. Does it read the clock, \
             or memory that it never set?"
        ),
        Concern::Seeded => format!(
            "the reference is unsteady: it depends on Python's `random` in {place}. A right \
             program that draws in another order would differ; set `seed` if that is meant."
        ),
        Concern::Slow { used, limit } => format!(
            "the reference is near its time limit in {place}: {:.2} s of {} s. Raise `timeout`, \
             or make the input smaller.",
            used.as_secs_f64(),
            limit.as_secs_f64()
        ),
    }
}

fn known_wrong(engine: &Engine, assignment: &Assignment) -> Result<Exit> {
    let all = wrong::submissions(assignment)?;
    let bar = progress::bar("Grading the known-wrong submissions", all.len());
    let surprises =
        |wrong| authoring::wrong::surprises(engine, assignment, wrong).inspect(|_| bar.inc(1));
    let surprises: Result<Vec<_>, _> =
        engine.install(|| all.par_iter().with_max_len(1).map(surprises).collect());
    drop(bar);
    let mut exit = Exit::Done;
    for (wrong, surprises) in
        all.iter().zip(surprises?).filter(|(_, surprises)| !surprises.is_empty())
    {
        let heading =
            format!("the known-wrong `{}` does not earn what is declared", one_line(&wrong.name));
        exit = tell(false, heading, &printable(format!("{}\n{}", wrong.why, surprises.join("\n"))));
    }
    if exit == Exit::Done && !all.is_empty() {
        tell(
            true,
            format!("{} graded as declared", count(all.len(), "known-wrong submission")),
            "",
        );
    }
    Ok(exit)
}

/// Prints one finding, with any details below it.
fn tell(good: bool, heading: impl AsRef<str>, details: &str) -> Exit {
    let sign = if good { paint(GOOD, "✓") } else { paint(BAD, "✗") };
    print!("  {sign} {}\n{}", heading.as_ref(), indent(details, 6));
    if good { Exit::Done } else { Exit::Failure }
}

fn warn(message: &str) {
    eprintln!("  {}: {message}", paint(OPEN, "warning"));
}
