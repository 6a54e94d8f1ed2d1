//! `markwell hunt`: looks for wrong programs among those with full marks, and offers new cases.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anstream::{eprintln, print, println};
use anyhow::Result;
use serde_json::json;

use super::common::{Exit, Global};
use super::engine::{self, Terms};
use super::{edit, progress};
use crate::authoring::hunt::{self, Catch, Offer};
use crate::authoring::search::Plan;
use crate::course::{Assignment, Course, Suite, draft};
use crate::diag::Diagnostic;
use crate::grading::Scope;
use crate::intake;
use crate::model::StudentId;
use crate::model::text::{count, one_line, printable};
use crate::report::terminal::{self, BAD, OPEN, STRONG, indent, listed, paint};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// The class, as `grade` takes it
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// How many inputs to generate for each suite
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    inputs: u32,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Add the offered cases to their suites: all, or those numbered, as in --accept=1,3
    #[arg(long, value_name = "N,N", num_args = 0.., require_equals = true, value_delimiter = ',')]
    accept: Option<Vec<usize>>,
    /// Print the offers as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let course = Course::open(global.course.as_deref())?;
    let assignment = course.load(&args.id)?;
    refuse_undescribed(&assignment)?;
    if args.accept.is_some() {
        course.editable_testcases(&args.id)?;
    }
    let class = intake::class(&args.submissions, &assignment.rubric, None)?.submissions;
    let private = args.submissions.iter().map(PathBuf::as_path).collect();
    let engine =
        args.engine.start(&course, Terms { private, strangers: true, ..Terms::default() })?;
    let assignment = engine::complete(assignment, &engine)?;

    let suites: Vec<&Suite> =
        assignment.suites.iter().filter(|suite| suite.generate.is_some()).collect();
    let plan = Plan { seed: args.seed, inputs: args.inputs as usize, scope: Scope::GRADE };
    let bar = progress::bar("Hunting", suites.len() * class.len());
    let catches = suites
        .iter()
        .map(|suite| hunt::suite(&engine, &assignment, suite, &class, plan, &|| bar.inc(1)));
    let catches: Vec<Catch> = catches.collect::<Result<_>>()?;
    drop(bar);

    catches.iter().for_each(warn_of_refused);
    if args.json {
        print_json(&catches)
    } else {
        print_text(&catches)
    }
    let accepted = accepted(&args, &course, numbered(&catches).count())?;
    if !accepted.is_empty() {
        add(&assignment, &course.editable_testcases(&args.id)?, &catches, &accepted)?;
    }
    Ok(Exit::Done)
}

fn refuse_undescribed(assignment: &Assignment) -> Result<(), Diagnostic> {
    let bare = assignment.suites.iter().filter(|suite| suite.generate.is_none());
    let bare: Vec<&str> = bare.map(|suite| suite.name.as_str()).collect();
    if bare.len() == assignment.suites.len() {
        let help = "add to a suite, say, `[generate]` and `stdin = \"{2 of 1..100}\\n\"`";
        let error =
            Diagnostic::new("no suite describes its inputs, so none can be generated", help);
        return Err(error.in_file(format!("testcases/{}", assignment.id)));
    }
    if !bare.is_empty() {
        eprintln!(
            "{}: not hunted, for lack of `[generate]`: {}",
            paint(OPEN, "warning"),
            listed(bare, 10)
        );
    }
    Ok(())
}

fn warn_of_refused(catch: &Catch) {
    let Some(first) = catch.refused.first() else { return };
    eprintln!(
        "{}: {}: left out {} that the reference has no answer to. On the first: {}\n{}",
        paint(OPEN, "warning"),
        one_line(&catch.suite),
        count(catch.refused.len(), "input"),
        one_line(&first.cause),
        indent(&terminal::failure(first), 4),
    );
}

/// Every offer, with its suite and the number by which it is accepted.
fn numbered(catches: &[Catch]) -> impl Iterator<Item = (usize, (&str, &Offer))> {
    (1..).zip(
        catches
            .iter()
            .flat_map(|catch| catch.offers.iter().map(|offer| (catch.suite.as_str(), offer))),
    )
}

fn print_text(catches: &[Catch]) {
    for catch in catches {
        let exposed: usize = catch.offers.iter().map(|offer| offer.students.len()).sum();
        let (hunted, inputs) = (count(catch.hunted, "submission"), count(catch.inputs, "input"));
        println!(
            "{}: {exposed} wrong among {hunted} with full marks, on {inputs}",
            paint(STRONG, one_line(&catch.suite))
        );
        for (number, (_, offer)) in
            numbered(catches).filter(|(_, (suite, _))| catch.suite == *suite)
        {
            let Some(failure) = &offer.witness.outcome.failure else { continue };
            let students = listed(offer.students.iter().map(StudentId::as_str), 20);
            println!("  {} exposes {students}", paint(BAD, format!("Case {number}")));
            let shown = format!(
                "{}: {}\n{}\n",
                one_line(&offer.students[0]),
                one_line(&failure.cause),
                terminal::failure(failure)
            );
            print!("{}", indent(&shown, 4));
        }
    }
}

fn print_json(catches: &[Catch]) {
    let offer = |(number, (suite, offer)): (usize, (&str, &Offer))| {
        let draft = &offer.witness.made.draft;
        json!({"number": number, "suite": suite, "input": draft.input, "expected": draft.expected, "students": offer.students})
    };
    println!("{:#}", json!({"offers": numbered(catches).map(offer).collect::<Vec<_>>()}));
}

/// The numbers of the offers to take.
fn accepted(args: &Args, course: &Course, offers: usize) -> Result<BTreeSet<usize>, Diagnostic> {
    let all = 1..=offers;
    let question = format!("Add {} to the assignment?", count(offers, "case"));
    match args.accept.as_deref() {
        Some([]) => Ok(all.collect()),
        Some(numbers) => match numbers.iter().find(|number| !all.contains(number)) {
            Some(number) => {
                let message = format!("there is no case {number} among the {offers} offered");
                Err(Diagnostic::new(message, "nothing was added; give the numbers that are shown"))
            }
            None => Ok(numbers.iter().copied().collect()),
        },
        None if offers == 0 => Ok(BTreeSet::new()),
        None if !args.json && course.folder().is_some() && edit::agrees(&question) => {
            Ok(all.collect())
        }
        None => {
            eprintln!(
                "No mark has changed. To add these cases, run this again with --accept, or --accept=1,3 for some."
            );
            Ok(BTreeSet::new())
        }
    }
}

fn add(
    assignment: &Assignment,
    folder: &Path,
    catches: &[Catch],
    accepted: &BTreeSet<usize>,
) -> Result<()> {
    for suite in &assignment.suites {
        let own = numbered(catches)
            .filter(|(number, (name, _))| suite.name == *name && accepted.contains(number));
        let names = (1..).map(|number| format!("found by the hunt {number}"));
        let names = names.filter(|name| suite.cases.iter().all(|case| case.name != *name));
        let cases: Vec<String> = own
            .zip(names)
            .map(|((_, (_, offer)), name)| offer.witness.made.draft.toml(&name, true))
            .collect();
        if !cases.is_empty() {
            let path = folder.join(format!("{}.toml", suite.name));
            crate::course::edit::save_toml(
                &path,
                &draft::append(&draft::document(assignment, &suite.name)?, &cases)?,
            )?;
            eprintln!(
                "Added {} to {}.",
                count(cases.len(), "hidden case"),
                printable(path.display().to_string())
            );
        }
    }
    eprintln!(
        "Grade again to apply them, and bring any known-wrong submission's marks up to date."
    );
    Ok(())
}
