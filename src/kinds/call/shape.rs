//! Finds a function that has no fixed name, by its parameters and its results.

use super::config::{CallCase, Case, Test};
use super::direct::{self, CallResults};
use super::driver;
use super::judge::grader_error;
use super::request::Binding;
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::GraderError;
use crate::runtime::Value;

const MAX_CANDIDATES: usize = 12;

/// The function that the student most likely meant.
pub struct Choice {
    pub function: String,
    /// Others that the student may have meant instead.
    pub others: Vec<String>,
}

/// Hints in the source that a function is the required one. The strongest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hints {
    /// Its docstring is printed.
    shown: bool,
    /// It takes as many arguments as the cases give.
    fits: bool,
    documented: bool,
    /// Running the file calls it.
    called: bool,
}

struct Candidate {
    name: String,
    hints: Hints,
    helpers: Vec<String>,
    results: CallResults,
}

impl Candidate {
    fn of(values: &[Value]) -> Option<Self> {
        use Value::{Bool, List, Str};
        let [Str(name), flags @ .., List(helpers)] = values else { return None };
        let [Bool(shown), Bool(fits), Bool(documented), Bool(called)] = *flags else { return None };
        let helpers = helpers.iter().filter_map(Value::text).map(str::to_owned).collect();
        let hints = Hints { shown, fits, documented, called };
        Some(Self { name: name.clone(), hints, helpers, results: CallResults::default() })
    }

    /// Results count more than hints. If two functions return the answer, the one that also
    /// prints is a demonstration of the other.
    fn rank(&self) -> impl Ord {
        let CallResults { resembles, silent, .. } = self.results;
        (self.results.passes(), resembles, self.hints.shown, resembles && silent, self.hints)
    }
}

/// Tries `calls` on each function; `None` if the file has none. `any` is any case of the suite.
pub fn find(
    context: &SuiteContext,
    any: &Case,
    calls: &[CallCase],
) -> Result<Option<(Choice, CallResults)>, RunError> {
    let (mut candidates, arguments) = survey(context, calls.first().map_or(any, |(case, _)| case))?;
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.hints));
    let untried = candidates.iter().skip(MAX_CANDIDATES).any(|candidate| candidate.hints.fits);
    candidates.truncate(MAX_CANDIDATES);
    for candidate in candidates.iter_mut().filter(|candidate| candidate.hints.fits) {
        candidate.results = best_order(context, calls, &candidate.name, arguments)?;
    }
    // In a tie, prefer the function that calls most others, and then the later one.
    let best = candidates.iter().enumerate().max_by_key(|(_, it)| (it.rank(), it.helpers.len()));
    let Some((best, _)) = best else { return Ok(None) };
    let mut chosen = candidates.remove(best);
    candidates.retain(|other| {
        let tied = other.rank() == chosen.rank() && !chosen.helpers.contains(&other.name);
        tied || (other.hints.shown && !chosen.hints.shown)
    });
    let others = candidates.into_iter().map(|other| other.name).collect();
    if !chosen.hints.fits {
        let binding = Binding { function: chosen.name.clone(), order: Vec::new() };
        chosen.results = direct::run(context, calls, &binding)?;
    }
    if untried {
        let reason = format!("only {MAX_CANDIDATES} of the file's functions were tried");
        let outcomes = chosen.results.outcomes.into_iter();
        chosen.results.outcomes = outcomes.map(|outcome| outcome.guessed(&reason)).collect();
    }
    Ok(Some((Choice { function: chosen.name, others }, chosen.results)))
}

/// The file's functions, and the number of arguments that `case` gives.
fn survey(context: &SuiteContext, case: &Case) -> Result<(Vec<Candidate>, usize), RunError> {
    let any_name = case.suite.any_name.as_deref().unwrap_or_default();
    let code = match &case.test {
        Test::Call(call) => format!("{}\n({}\n)", call.prepare, call.expression),
        Test::Demo(demo) => format!("{any_name}({})", "0,".repeat(demo.answers.len())),
    };
    let details = vec![("any_name", any_name.into()), ("case", Value::Str(code))];
    let report = driver::run(context, case, "markwell_call.survey", details)?;
    // None of the student's code has run, so an error here is never theirs.
    let Some([Value::List(arguments)]) = report.reply.first("surveyed") else {
        let unknown = GraderError("the file's functions could not be listed".to_owned());
        return Err(grader_error(&report).unwrap_or(unknown).into());
    };
    Ok((report.reply.all("function").filter_map(Candidate::of).collect(), arguments.len()))
}

/// The calls with the arguments in whichever allowed order passes most.
fn best_order(
    context: &SuiteContext,
    calls: &[CallCase],
    name: &str,
    arguments: usize,
) -> Result<CallResults, RunError> {
    let attempt = |order: &[usize]| {
        direct::run(context, calls, &Binding { function: name.to_owned(), order: order.to_vec() })
    };
    let others: &[&[usize]] = match arguments {
        2 => &[&[1, 0]],
        3 => &[&[0, 2, 1], &[1, 0, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0]],
        _ => &[],
    };
    let mut best = attempt(&[])?;
    for order in others.iter().filter(|_| calls.iter().any(|(case, _)| case.suite.any_order)) {
        if best.passes() == calls.len() || best.swapped {
            break;
        }
        let results = attempt(order)?;
        // Any order passes a few cases by luck, such as those where nothing is found.
        if results.passes() > best.passes() && 2 * results.passes() > calls.len() {
            best = results;
        }
    }
    Ok(best)
}
