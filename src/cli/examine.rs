//! `markwell examine`: runs the examiners on one submission, and shows all that they do.

use std::path::PathBuf;

use anstream::{print, println};

use super::common::{Exit, Global, warn};
use super::engine::{self, Setup};
use crate::course::{Assignment, Course, Suite};
use crate::diag::{Diagnostic, suggest};
use crate::grading::{Grader, Scope};
use crate::intake;
use crate::kinds::{self, Case, Examination, LoggedRun};
use crate::model::text::{count, describe_pattern, one_line, printable, sentence};
use crate::model::{End, Evidence, Found, Outcome, Status, Submission};
use crate::report::terminal::{self, BAD, FAINT, GOOD, OPEN, STRONG, indent, paint, table};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// The submission: a folder, a file or an archive [default: the reference solution]
    path: Option<PathBuf>,
    /// Run only this suite's examiner. The rubric need not use the suite
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,
    /// Also show the transcript of every run
    #[arg(long)]
    transcripts: bool,
    #[command(flatten)]
    engine: engine::Args,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let course = global.open_course()?;
    let assignment = with_examined_suites(&course, &args)?;
    let given = args.path.as_deref().map(|path| intake::single(path, &assignment.rubric));
    let given = given.transpose()?;
    if given.is_none() && assignment.reference.is_empty() {
        let help = format!("name a submission, or save a solution in reference/{}/", args.id);
        return Err(Diagnostic::new("there is no reference solution to examine", help).into());
    }
    let setup = Setup { untrusted: given.is_some(), ..Setup::default() };
    let engine = args.engine.start(&course, setup)?;
    let grader = Grader::new(&engine, &assignment);
    let (work, scope) = match &given {
        Some(work) => (work, Scope::GRADE),
        None => (&grader.reference, Scope::TRUSTED),
    };
    let mut exit = Exit::Done;
    for (index, suite) in assignment.suites.iter().enumerate() {
        let heading = paint(STRONG, format!("Suite {}", one_line(&suite.name)));
        println!("{}{heading}", if index > 0 { "\n" } else { "" });
        exit = exit.max(examine(&grader, suite, work, scope, args.transcripts));
    }
    Ok(exit)
}

/// The assignment with only the suites to run.
fn with_examined_suites(course: &Course, args: &Args) -> Result<Assignment, Diagnostic> {
    let mut assignment = course.load(&args.id)?;
    let mut subject = format!("`{}`", assignment.id);
    if let Some(name) = &args.suite {
        let suite = course.suite(&assignment, name.trim_end_matches(".toml"))?;
        if !assignment.rubric.required_files.contains(&suite.program) {
            assignment.rubric.required_files.push(suite.program.clone());
        }
        subject = format!("the suite `{}`", suite.name);
        assignment.suites = vec![suite];
    }
    assignment.suites.retain(|suite| suite.cases.iter().any(Case::is_examined));
    if assignment.suites.is_empty() {
        let help = "use `markwell check` for suites that have no `examiner` key";
        return Err(Diagnostic::new(format!("{subject} has no examiner"), help));
    }
    Ok(assignment)
}

fn examine(
    grader: &Grader,
    suite: &Suite,
    work: &Submission,
    scope: Scope,
    transcripts: bool,
) -> Exit {
    let part = work.parts.get(&suite.program);
    let context = grader.context(suite, work, scope);
    let found = context.and_then(|it| grader.engine.install(|| kinds::examine(&it, &suite.cases)));
    let Some(found) = found else {
        let (reason, exit) = match part.map(|part| &part.found) {
            Some(Found::NeedsReview(reason)) => (reason.clone(), Exit::Done),
            Some(Found::GraderError(reason)) => (reason.clone(), Exit::NotGraded),
            _ => (format!("The suite needs {}", describe_pattern(&suite.program)), Exit::Done),
        };
        println!("The examiner was not run. {}", printable(sentence(&reason)));
        return exit;
    };
    if let Some(guess) = part.and_then(|part| part.guess.as_ref()) {
        warn(format!("{}, so `grade` sends each failure to manual review", printable(guess)));
    }
    let Examination { log, outcomes, build_failure, error } = &found;
    let cases = suite.cases.iter().filter(|case| case.is_examined());
    let names = Vec::from_iter(cases.map(|case| case.name.as_str()));
    section(&count(log.runs.len(), "run"), &runs(&log.runs, transcripts));
    if let Some(failure) = build_failure {
        section(&format!("The program: {}", one_line(&failure.cause)), &terminal::failure(failure));
    }
    section("Verdicts", &String::from_iter(names.iter().map(|name| case(&found, name))));
    let unknown = outcomes.keys().filter(|name| !names.contains(&name.as_str())).map(|name| {
        format!("`{}`: {}\n", one_line(name), one_line(suggest(name, names.iter().copied())))
    });
    section("Verdicts on cases that the suite does not have", &String::from_iter(unknown));
    if let Some(process) = &log.process {
        section("The examiner printed", &printable(&process.stdout));
        section("The examiner's error output", &printable(&process.stderr));
    }
    if let Some(error) = error {
        // The message of a crash ends with the error output, which is shown in full above.
        let end = log.process.as_ref().map(|it| it.end);
        let reason = match end.filter(|end| !matches!(end, End::Exit(0) | End::Stopped)) {
            Some(end) => kinds::examiner_failed(end),
            None => printable(&error.0),
        };
        println!("\n{}: {reason}", paint(BAD, "Not graded"));
    }
    let is_graded = |name: &&str| match outcomes.get(*name) {
        Some(outcome) => outcome.status.grader_error().is_none(),
        None => build_failure.is_some(),
    };
    if error.is_none() && names.iter().all(is_graded) { Exit::Done } else { Exit::NotGraded }
}

/// Prints nothing if `body` is empty.
fn section(heading: &str, body: &str) {
    if !body.is_empty() {
        print!("\n{}\n{}", paint(STRONG, format!("{heading}:")), indent(body, 2));
    }
}

fn runs(runs: &[LoggedRun], transcripts: bool) -> String {
    let (mut rows, mut bodies) = (Vec::new(), Vec::new());
    for (number, LoggedRun { transcript, ending, .. }) in runs.iter().enumerate() {
        let Evidence::Transcript { label, timeline } = transcript else { continue };
        rows.push(vec![number.to_string(), (*ending).to_owned(), one_line(label)]);
        bodies.push(transcripts.then(|| indent(&terminal::whole_transcript(timeline), 4)));
    }
    let lines = table(&rows);
    let with_body = |(line, body): (&str, Option<String>)| match body {
        Some(body) => format!("{}\n{body}", paint(STRONG, line)),
        None => format!("{line}\n"),
    };
    lines.lines().zip(bodies).map(with_body).collect()
}

/// A case's verdict, with its reason, the runs that it cites, and what it quotes.
fn case(found: &Examination, name: &str) -> String {
    let title = one_line(name);
    let Some(outcome) = found.outcomes.get(name) else {
        return match found.build_failure {
            Some(_) => format!("{} {title}: compile error\n", paint(BAD, "✗")),
            None => format!("{} {title}: no verdict, so it is not graded\n", paint(BAD, "!")),
        };
    };
    let Outcome { status, verdict, remark, failure, evidence, .. } = outcome;
    let (symbol, verdict) = match status {
        Status::NeedsReview(_) => (paint(OPEN, "?"), "needs manual review"),
        Status::GraderError(_) => (paint(BAD, "!"), "not graded"),
        _ if outcome.passed() => (paint(GOOD, "✓"), verdict.label()),
        _ => (paint(BAD, "✗"), verdict.label()),
    };
    let numbers = found.log.cited.get(name).into_iter().flatten().map(usize::to_string);
    let cited = match &Vec::from_iter(numbers)[..] {
        [] => String::new(),
        [one] => paint(FAINT, format!(" (run {one})")),
        all => paint(FAINT, format!(" (runs {})", all.join(", "))),
    };
    let failure = failure.as_deref();
    let (cause, advice) =
        (failure.map(|it| &*it.cause), failure.and_then(|it| it.advice.as_deref()));
    let reasons = [status.reason(), remark.as_deref(), cause, advice].into_iter().flatten();
    let quotes = evidence.iter().chain(failure.into_iter().flat_map(|it| &it.evidence));
    let quotes = quotes.filter(|it| matches!(it, Evidence::Text { .. })).map(terminal::evidence);
    let details = String::from_iter(reasons.map(|it| indent(&printable(it), 0)).chain(quotes));
    format!("{symbol} {title}: {verdict}{cited}\n{}", indent(&details, 4))
}
