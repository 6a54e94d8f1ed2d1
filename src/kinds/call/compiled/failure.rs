//! The outcome of a case whose call does not compile or link.

use crate::kinds::call::config::Call;
use crate::kinds::call::judge::short;
use crate::kinds::context::{SuiteContext, require_graded};
use crate::languages::{self, BuildError, Problem, scan};
use crate::model::text::name_similarity;
use crate::model::{
    Evidence, Failure, Files, GraderError, Outcome, Program, Role, Verdict, path, text,
};

/// How alike two names must be for one to be suggested for the other.
const MIN_SIMILARITY: f64 = 0.7;

/// `errors` are those of the call, and `output` is all that the build printed. As in Python, the
/// verdict is an error: a compile error stands for a program of which nothing can run.
pub fn not_built(context: &SuiteContext, errors: &[&BuildError], output: &str) -> Outcome {
    let own = context.runner.program();
    // The other errors follow from this one.
    let first = errors.iter().min_by_key(|error| match error.problem {
        Problem::Broken(_) => 0,
        Problem::Retry(_) => 2,
        _ => 1,
    });
    let (problem, message) =
        first.map_or((&Problem::Other, output), |it| (&it.problem, &it.message));
    let named = |name: &str, what: &str| Failure::new(format!("`{}` {what}", short(name)));
    let failure = match problem {
        Problem::Invalid => {
            let message = text::one_line(message.trim_start_matches("error: "));
            return GraderError(format!("the case's own code has an error: {message}")).into();
        }
        Problem::Missing(name) => not_defined(own, name, "Define it, with exactly this name."),
        Problem::NoBody(name) => not_defined(
            own,
            name,
            "The linker found no definition. Give it a body, with the parameters that it is \
             declared with.",
        ),
        Problem::Arguments(name) => named(name, "does not take these arguments")
            .advise("Give it the parameters that the assignment describes."),
        Problem::Broken(name) => named(name, "does not compile"),
        Problem::Private(name) => named(name, "is private").advise("Make it public."),
        Problem::NotStatic(name) => named(name, "is not static")
            .advise("It is called with no object, so declare it `static`."),
        Problem::Unclear | Problem::Retry(_) | Problem::Other => {
            Failure::new("the call does not compile with this program")
                .advise("Use the names, parameters and types that the assignment describes.")
        }
    };
    let outcome = Outcome::failed(
        Verdict::Error,
        failure.show(Evidence::text(Role::CompilerMessage, message)),
    );
    match problem {
        Problem::Unclear => {
            outcome.guessed("the compile error may be the case's, and not the program's")
        }
        Problem::Missing(name) if is_from_library(context.reference, own, name) => {
            outcome.guessed(format!("the reference does not define `{}` either", short(name)))
        }
        _ if errors.is_empty() => outcome.guessed("the build failed with no error in the call"),
        _ => outcome,
    }
}

pub fn missing(own: &Program, name: &str) -> Outcome {
    Outcome::failed(Verdict::Error, not_defined(own, name, "Define it, with exactly this name."))
}

/// The student's code compiles by itself, but not with the harness.
pub fn clash(output: &str) -> Outcome {
    let failure = Failure::new("the program does not build with the code that calls it");
    Outcome::failed(Verdict::Error, failure.show(Evidence::text(Role::CompilerMessage, output)))
        .guessed("the program compiles by itself, but not with Markwell's code for the calls")
}

/// Shows the case's code first.
pub fn with_call(mut outcome: Outcome, call: &Call) -> Outcome {
    if let Some(failure) = &mut outcome.failure {
        let code = format!("{}\n{}", call.prepare.trim_end(), call.expression);
        failure.evidence.insert(0, Evidence::text(Role::Call, code.trim_start()));
    }
    outcome
}

/// The failure of a case that did not pass, unless it was not graded.
pub fn of_outcome(outcome: Outcome) -> Result<Failure, GraderError> {
    require_graded([&outcome])?;
    Ok(outcome.failure.map_or_else(|| Failure::new(outcome.verdict.label()), |failure| *failure))
}

/// Whether the reference has `name` only through a header or a class that a student need not use.
fn is_from_library(reference: &Files, own: &Program, name: &str) -> bool {
    let name = last_part(name);
    let support = own.files.iter().filter(|(file, _)| own.recipe.layout.support.contains(*file));
    let sources = reference.iter().chain(support).filter(|(file, _)| languages::is_source(file));
    let mut codes = sources.map(|(_, source)| scan::without_comments(source));
    reference.keys().any(|file| path::name(file) == path::name(&own.main))
        && !codes.any(|code| languages::may_define(&String::from_utf8_lossy(&code), name))
}

fn last_part(name: &str) -> &str {
    name.rsplit([':', '.']).next().unwrap_or(name)
}

fn not_defined(own: &Program, name: &str, advice: &str) -> Failure {
    let last = last_part(name);
    let failure = Failure::new(format!("`{}` is not defined", short(name)));
    match lookalike(own, last) {
        Some(other) => failure.advise(format!(
            "The program has `{other}`. Did you mean `{}`? The name must be exactly that.",
            short(last)
        )),
        None => failure.advise(advice),
    }
}

/// The function or class of the student's whose name is probably a misspelling of `name`.
fn lookalike(own: &Program, name: &str) -> Option<String> {
    let definition = regex::bytes::regex!(
        r"(?-u)\b(?:class|struct|enum|record|namespace)\s+(\w{1,60})\b|\b(\w{1,60})\s*\([^;{}()]*\)[\w\s,]*\{"
    );
    let is_own =
        |file: &str| languages::is_source(file) && !own.recipe.layout.support.contains(file);
    let mut names = Vec::new();
    for (_, source) in own.files.iter().filter(|(file, _)| is_own(file)) {
        let code = scan::without_comments(source);
        let found = definition.captures_iter(&code).filter_map(|it| it.get(1).or(it.get(2)));
        names.extend(found.map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned()));
    }
    // With the name itself there, the spelling is not what is wrong.
    if names.iter().any(|other| other == name) {
        return None;
    }
    let similarity = |it: &str| name_similarity(name, it);
    names.retain(|other| similarity(other) > MIN_SIMILARITY);
    names.into_iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
}
