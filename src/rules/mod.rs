//! Judges how a program is written.
//!
//! [`scope`] gathers the code that a rule binds, [`search`] finds in it what each test
//! looks for, and [`wording`] says so. Where the source cannot show the answer, the
//! finding goes to a person.

pub mod config;
mod recursion;
mod scope;
mod search;
mod style;
#[cfg(test)]
mod tests;
mod wording;

pub use style::style;

use scope::{Scope, Spot};

use crate::languages;
use crate::model::text::{boundary, one_line};
use crate::model::{Files, LanguageId, RuleResult, SourceLine, Status};
use crate::rules::config::{Rule, Test, Thing};
use crate::syntax::outline::Doubt;
use crate::syntax::project::Project;
use crate::syntax::{Grammar, ParseError, work};

const MAX_CITATIONS: usize = 10;
const MAX_CITED_BYTES: usize = 120;

/// What a rule is applied to.
pub struct Subject<'a> {
    pub files: &'a Files,
    /// The key in `files` of the file to read.
    pub path: &'a str,
    /// `None` goes by the file's extension.
    pub language: Option<LanguageId>,
    /// What the rule's `function_of` found.
    pub function: Option<&'a str>,
    /// Asks the real toolchain; `None` if it cannot say.
    pub compiles: &'a dyn Fn() -> Option<bool>,
}

/// How one test came out, the outcome that prevails first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    No,
    Perhaps,
    Yes,
}

struct Answer {
    holds: Holds,
    /// Without its full stop.
    sentence: String,
    spots: Vec<Spot>,
}

pub fn judge(rule: &Rule, subject: &Subject) -> RuleResult {
    work::limited(|| analyse(rule, subject)).unwrap_or_else(|| {
        unsure(format!("{} takes too much work to check against the rule", one_line(subject.path)))
    })
}

fn analyse(rule: &Rule, subject: &Subject) -> RuleResult {
    let Subject { files, path, .. } = *subject;
    let grammar = match subject.language.map(languages::get).or_else(|| languages::of_file(path)) {
        Some(language) => {
            language.info().grammar.ok_or(ParseError::NoGrammar(language.info().name))
        }
        None => Grammar::of_header(path).ok_or(ParseError::UnknownLanguage),
    };
    let grammar_of = |path: &str| languages::of_file(path)?.info().grammar;
    let project = match grammar.and_then(|grammar| Project::read(files, path, grammar, grammar_of))
    {
        Ok(project) => project,
        Err(why) => return unsure(format!("{} cannot be read, as {why}", one_line(path))),
    };
    let function = rule.function.as_deref().or(subject.function);
    let scope = match function {
        None if rule.function_of.is_some() => {
            return absent(format!("{} has no function that fits.", one_line(path)));
        }
        None => Scope::of_file(&project, rule),
        Some(name) => match Scope::of_function(&project, rule, name) {
            Some(scope) => scope,
            None => return no_such_function(&project, name),
        },
    };
    let title = function.map_or_else(|| one_line(path), |name| format!("`{}`", one_line(name)));
    let answers = rule.tests.iter().map(|test| answer(test, &scope, &title, subject));
    conclude(&project, answers.collect())
}

fn answer(test: &Test, scope: &Scope, title: &str, subject: &Subject) -> Answer {
    let (Test::Requires(thing) | Test::Forbids(thing)) = test;
    let required = matches!(test, Test::Requires(_));
    let (sure, possible): (Vec<_>, Vec<_>) =
        search::find(scope, thing, required).into_iter().partition(|hit| hit.certain);
    let spots = |hits: &[search::Hit]| hits.iter().map(|hit| hit.spot).collect();
    let (holds, sentence, spots) = if !sure.is_empty() {
        let holds = if required { Holds::Yes } else { Holds::No };
        (holds, wording::found(title, test, &sure), spots(&sure))
    } else if !possible.is_empty() {
        (Holds::Perhaps, wording::possible(title, thing, &possible), spots(&possible))
    } else if let Some((doubt, spot)) = doubt(scope, thing, subject) {
        (Holds::Perhaps, wording::doubtful(title, thing, doubt, spot.line), vec![spot])
    } else if required {
        (Holds::No, wording::lacking(title, thing), Vec::from_iter(scope.heading()))
    } else {
        (Holds::Yes, wording::lacking(title, thing), Vec::new())
    };
    Answer { holds, sentence, spots }
}

/// The first place that could hide `thing`.
fn doubt(scope: &Scope, thing: &Thing, subject: &Subject) -> Option<(Doubt, Spot)> {
    let mut doubts = search::doubts(scope, thing);
    // A syntax error of the student's must not send every rule to a person. One that
    // only the grammar sees is no reason to judge by less than the whole tree.
    if doubts.iter().any(|(doubt, _)| *doubt == Doubt::Skimmed)
        && !search::is_about_imports(thing)
        && (subject.compiles)() == Some(false)
    {
        doubts.retain(|(doubt, _)| *doubt != Doubt::Skimmed);
    }
    doubts.into_iter().next()
}

fn conclude(project: &Project, mut answers: Vec<Answer>) -> RuleResult {
    let holds = answers.iter().map(|answer| answer.holds).min().unwrap_or(Holds::Yes);
    answers.retain(|answer| answer.holds == holds);
    let mut sentences: Vec<&str> = answers.iter().map(|answer| &*answer.sentence).collect();
    sentences.dedup();
    let mut spots: Vec<Spot> = Vec::new();
    for &spot in answers.iter().flat_map(|answer| &answer.spots) {
        if spots.len() < MAX_CITATIONS && !spots.contains(&spot) {
            spots.push(spot);
        }
    }
    let cite = |spot: &Spot| {
        let source = &project.sources[spot.source];
        citation(source.path, spot.line, source.outline.line(spot.line))
    };
    let summary = wording::together(&sentences);
    RuleResult {
        met: holds == Holds::Yes,
        status: match holds {
            Holds::Perhaps => Status::NeedsReview(summary.clone()),
            _ => Status::Final,
        },
        summary: summary + ".",
        citations: spots.iter().map(cite).collect(),
        ..RuleResult::default()
    }
}

fn no_such_function(project: &Project, name: &str) -> RuleResult {
    let main = &project.sources[0];
    let (path, outline) = (one_line(main.path), &main.outline);
    let last = name.rsplit('.').next().unwrap_or_default();
    let lacks = format!("{path} has no function `{}`", one_line(name));
    if let Some(near) = outline.functions.iter().find(|f| search::is_misspelt(&f.name, last)) {
        let citations = vec![citation(main.path, near.line, outline.line(near.line))];
        let reason = format!("{lacks}, but `{}` may be meant", one_line(&near.name));
        return RuleResult { citations, ..unsure(reason) };
    }
    match outline.first_unreadable_line().filter(|_| outline.has_word(last)) {
        Some(line) => RuleResult {
            citations: vec![citation(main.path, line, outline.line(line))],
            ..unsure(format!("{lacks} that can be read, as line {line} does not parse"))
        },
        None => absent(lacks + "."),
    }
}

fn citation(file: &str, line: usize, text: &str) -> SourceLine {
    let text = text.trim().as_bytes();
    let end = boundary(text, MAX_CITED_BYTES);
    let text = one_line(&text[..end]) + if end < text.len() { "…" } else { "" };
    SourceLine { file: file.to_owned(), line, text }
}

fn unsure(reason: String) -> RuleResult {
    let summary = format!("{reason}.");
    RuleResult { status: Status::NeedsReview(reason), summary, ..RuleResult::default() }
}

fn absent(summary: String) -> RuleResult {
    RuleResult { absent: true, summary, ..RuleResult::default() }
}
