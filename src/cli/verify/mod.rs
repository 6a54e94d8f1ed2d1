//! `markwell verify`: checks an assignment with its reference solution.

mod mutants;
mod output;

use anstream::println;
use anyhow::Result;

use self::output::{fail, pass, warn};
use super::common::{Exit, Global, print_error};
use super::engine::{self, Setup};
use super::progress;
use crate::authoring;
use crate::authoring::reference::{self, Concern, Report, Warning};
use crate::course::{Assignment, Course, wrong};
use crate::diag::Diagnostic;
use crate::exec::Engine;
use crate::grading::{self, Grader, Scope};
use crate::model::text::{count, listed, one_line, printable};
use crate::model::{Points, Source};
use crate::report::terminal::{self, Detail, STRONG, paint};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment [default: every assignment of the course]
    id: Option<String>,
    /// Make small changes (mutants) to the reference, and show those that no case catches
    #[arg(long)]
    mutants: bool,
    /// Mutate only this file or function of the reference
    #[arg(long, value_name = "NAME", requires = "mutants", requires = "id")]
    only: Option<String>,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let course = global.open_course()?;
    let ids = args.id.clone().map_or_else(|| course.ids(), |id| Ok(vec![id]))?;
    if ids.is_empty() {
        let help = "start one with `markwell new`";
        return Err(Diagnostic::new("this course has no assignment", help).into());
    }
    let engine = args.engine.start(&course, Setup::default())?;
    // An error in one assignment does not stop the others.
    let exits = ids.iter().map(|id| verify(&engine, &course, id, &args));
    let exits = exits.map(|exit| exit.unwrap_or_else(|error| print_error(&error)));
    Ok(exits.max().unwrap_or(Exit::Done))
}

fn verify(engine: &Engine, course: &Course, id: &str, args: &Args) -> Result<Exit> {
    let mut graded = course.load(id)?;
    let mut whole = authoring::with_spare_suites(course, &graded)?;
    println!("{}", paint(STRONG, one_line(id)));
    if whole.reference.is_empty() {
        let heading = format!("there is no reference: save a solution in reference/{id}/");
        return Ok(fail(&heading, ""));
    }
    if let Some(error) = grading::unit_tests::list(engine, &mut whole)?.pop() {
        return Err(error.into());
    }
    let whole = grading::prepare(engine, whole, Scope::GRADE)?;
    graded.suites = whole.suites[..graded.suites.len()].to_vec();

    let bar = progress::bar("Running the reference", 1);
    let report = reference::check(&Grader::new(engine, &whole))?;
    drop(bar);
    let exit = print_reference(&whole, &report);
    whole.suites.iter().flat_map(|suite| &suite.warnings).for_each(|it| warn(&printable(it)));
    report.warnings.iter().for_each(|warning| warn(&concern(warning)));
    // The other checks modify the reference, so they mean nothing if it is wrong.
    if exit != Exit::Done {
        return Ok(exit);
    }
    let exit = known_wrong(engine, &graded)?;
    let harmless = wrong::harmless(&whole)?;
    if !args.mutants {
        return Ok(exit);
    }
    let (record, only) = (&report.student.record, args.only.as_deref());
    Ok(exit.max(mutants::run(engine, &whole, record, &harmless, only)?))
}

fn print_reference(assignment: &Assignment, report: &Report) -> Exit {
    let rubric = &assignment.rubric;
    if !report.sound {
        let details = terminal::submission(rubric, &report.student, Detail::FirstFailures);
        let details = details.split_once('\n').map_or("", |(_title, rest)| rest.trim_start());
        let problem = match report.student.grade.items.iter().all(|item| item.met != Some(false))
            && report.fails_memory_check()
        {
            true => "the reference does not pass its memory checks",
            false => "the reference does not earn every automatic mark",
        };
        return fail(problem, details);
    }
    let automatic =
        rubric.items.iter().filter(|item| !matches!(item.source, Source::Manual { .. }));
    let marks: Points = automatic.map(|item| item.max()).sum();
    let cases = count(assignment.suites.iter().map(|suite| suite.cases.len()).sum(), "case");
    pass(&format!("the reference earns all {marks} automatic marks, on {cases}"))
}

fn concern(Warning { suite, cases, concern }: &Warning) -> String {
    let place = format!("{} ({})", one_line(suite), listed(cases.iter().map(String::as_str), 3));
    match concern {
        Concern::Flaky => format!(
            "the reference is not deterministic: two runs differed in {place}. Does it read the clock, \
             or memory that it never set?"
        ),
        Concern::Seeded => format!(
            "the reference is not deterministic: it depends on random numbers in {place}. A correct \
             program that draws in another order would differ; set `seed` if that is intended."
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
    let grader = Grader::new(engine, assignment);
    let check = |wrong| authoring::wrong::mismatches(&grader, wrong).inspect(|_| bar.inc(1));
    let mismatches: Result<Vec<_>, _> = grader.par_map(&all, check);
    drop(bar);
    let mut exit = Exit::Done;
    for (wrong, mismatches) in all.iter().zip(mismatches?).filter(|(_, it)| !it.is_empty()) {
        let name = one_line(&wrong.name);
        let details = printable(format!("{}\n{}", wrong.why, mismatches.join("\n")));
        exit = fail(&format!("the known-wrong `{name}` does not earn what is declared"), &details);
    }
    if exit == Exit::Done && !all.is_empty() {
        let submissions = count(all.len(), "known-wrong submission");
        pass(&format!("{submissions} graded as declared"));
    }
    Ok(exit)
}
