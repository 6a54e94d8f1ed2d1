//! Finds a function that has no fixed name, by what it takes and what it gives back.

use super::config::Value;
use super::config::{Case, Test};
use super::direct::{self, CallCase, CallResults};
use super::driver::{self, Task};
use super::judge::fault;
use super::loading::Binding;
use crate::exec::RunError;
use crate::kinds::context::SuiteContext;
use crate::model::GraderError;

const MAX_CANDIDATES: usize = 12;

/// The function that was meant, as far as can be told.
pub struct Choice {
    pub function: String,
    /// Others that the student may have meant instead.
    pub others: Vec<String>,
}

/// What the source says of a function, with the strongest sign of its being meant first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Signs {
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
    signs: Signs,
    helpers: Vec<String>,
    tried: CallResults,
}

impl Candidate {
    fn of(fact: &[Value]) -> Option<Self> {
        use Value::{Bool, List, Str};
        let &[
            Str(ref name),
            Bool(shown),
            Bool(fits),
            Bool(documented),
            Bool(called),
            List(ref helpers),
        ] = fact
        else {
            return None;
        };
        let helpers = helpers.iter().filter_map(Value::text).map(str::to_owned).collect();
        let signs = Signs { shown, fits, documented, called };
        Some(Self { name: name.clone(), signs, helpers, tried: CallResults::default() })
    }

    /// Behaviour counts before any sign. Of two that return the answer, one that also
    /// prints is a demonstration of the other.
    fn merit(&self) -> impl Ord {
        let CallResults { resembles, silent, .. } = self.tried;
        (self.tried.passes(), resembles, self.signs.shown, resembles && silent, self.signs)
    }
}

/// Tries `calls` on each function; `None` if the file has none. `any` is any case of the suite.
pub fn find(
    context: &SuiteContext,
    any: &Case,
    calls: &[CallCase],
) -> Result<Option<(Choice, CallResults)>, RunError> {
    let (mut candidates, arguments) = survey(context, calls.first().map_or(any, |(case, _)| case))?;
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.signs));
    let untried = candidates.iter().skip(MAX_CANDIDATES).any(|candidate| candidate.signs.fits);
    candidates.truncate(MAX_CANDIDATES);
    for candidate in candidates.iter_mut().filter(|candidate| candidate.signs.fits) {
        candidate.tried = best_order(context, calls, &candidate.name, arguments)?;
    }
    // Between equals, a function that uses the others is the whole answer, and a later one the last word.
    let best = candidates.iter().enumerate().max_by_key(|(_, it)| (it.merit(), it.helpers.len()));
    let Some((best, _)) = best else { return Ok(None) };
    let mut chosen = candidates.remove(best);
    let is_rival = |other: &Candidate| {
        let tied = other.merit() == chosen.merit() && !chosen.helpers.contains(&other.name);
        tied || (other.signs.shown && !chosen.signs.shown)
    };
    let others =
        candidates.iter().filter(|other| is_rival(other)).map(|other| other.name.clone()).collect();
    if !chosen.signs.fits {
        let binding = Binding { function: chosen.name.clone(), order: Vec::new() };
        chosen.tried = direct::run(context, calls, &binding)?;
    }
    if untried {
        let reason = format!("only {MAX_CANDIDATES} of the file's functions were tried");
        let outcomes = chosen.tried.outcomes.into_iter();
        chosen.tried.outcomes = outcomes.map(|outcome| outcome.guessed(&reason)).collect();
    }
    Ok(Some((Choice { function: chosen.name, others }, chosen.tried)))
}

/// The file's functions, and the number of arguments that `case` gives.
fn survey(context: &SuiteContext, case: &Case) -> Result<(Vec<Candidate>, usize), RunError> {
    let stand_in = case.suite.any_name.as_deref().unwrap_or_default();
    let code = match &case.test {
        Test::Call(call) => format!("{}\n({}\n)", call.prepare, call.expression),
        Test::Demo(demo) => format!("{stand_in}({})", "0,".repeat(demo.answers.len())),
    };
    let details = vec![("stand_in", stand_in.into()), ("case", Value::Str(code))];
    let report = driver::run(&context.runner, case.job, Task::Survey, details)?;
    // No code of the student's has run, so whatever went wrong is not theirs.
    let Some([Value::List(arguments)]) = report.reply.first("surveyed") else {
        let reason =
            fault(&report).unwrap_or_else(|| "the file's functions could not be listed".into());
        return Err(GraderError(reason).into());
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
        let tried = attempt(order)?;
        // Any order passes a few cases by luck, such as those where nothing is found.
        if tried.passes() > best.passes() && 2 * tried.passes() > calls.len() {
            best = tried;
        }
    }
    Ok(best)
}
