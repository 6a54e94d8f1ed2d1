//! Checks source rules, which are about how a program is written.
//!
//! [`scope`] collects the code that a rule applies to, [`search`] finds what each test looks for,
//! and [`wording`] describes the result. If the source cannot show the answer, the result needs
//! manual review.

pub mod config;
mod recursion;
mod scope;
mod search;
mod style;
#[cfg(test)]
mod tests;
mod wording;

pub use style::style;

use scope::{Location, Scope};

use crate::languages;
use crate::model::text::{boundary, one_line};
use crate::model::{Files, LanguageId, RuleResult, SourceLine, Status};
use crate::rules::config::{Query, Rule, Test};
use crate::syntax::outline::Gap;
use crate::syntax::project::Project;
use crate::syntax::{Grammar, ParseError, work};

const MAX_CITATIONS: usize = 10;
const MAX_CITED_BYTES: usize = 120;

/// What a rule is applied to.
pub struct Subject<'a> {
    pub files: &'a Files,
    /// The key in `files` of the file to read.
    pub path: &'a str,
    /// `None` means the language of the file's extension.
    pub language: Option<LanguageId>,
    /// What the rule's `function_of` found.
    pub function: Option<&'a str>,
    /// Asks the real toolchain; `None` if that is not possible.
    pub compiles: &'a dyn Fn() -> Option<bool>,
}

/// Whether a test is met. A rule's result is the minimum over its tests.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    No,
    Maybe,
    Yes,
}

struct TestResult<'a> {
    /// The function that was looked for, if the test found that it is not called.
    absent_call: Option<&'a str>,
    holds: Holds,
    /// Without its full stop.
    sentence: String,
    lines: Vec<Location>,
}

pub fn judge(rule: &Rule, subject: &Subject) -> RuleResult {
    let path = one_line(subject.path);
    match work::limited(|| read_project(subject).map(|project| analyse(rule, subject, &project))) {
        Some(Ok(result)) => result,
        Some(Err(why)) => needs_review(format!("{path} cannot be read, because {why}")),
        None => needs_review(format!("{path} takes too much work to check against the rule")),
    }
}

fn read_project<'a>(subject: &Subject<'a>) -> Result<Project<'a>, ParseError> {
    let Subject { files, path, language, .. } = *subject;
    let grammar = match language.map(languages::get).or_else(|| languages::of_file(path)) {
        Some(language) => {
            let grammar = language.info().grammar.filter(|grammar| grammar.supports_rules());
            grammar.ok_or(ParseError::NoRules(language.info().name))?
        }
        None => Grammar::of_header(path).ok_or(ParseError::UnknownLanguage)?,
    };
    Project::read(files, path, grammar, |path| languages::of_file(path)?.info().grammar)
}

fn analyse(rule: &Rule, subject: &Subject, project: &Project) -> RuleResult {
    let path = subject.path;
    let function = rule.function.as_deref().or(subject.function);
    let scope = match function {
        None if rule.function_of.is_some() => {
            return absent(format!("{} has no function that fits.", one_line(path)));
        }
        None => Scope::of_file(project, rule),
        Some(name) => match Scope::of_function(project, rule, name) {
            Some(scope) => scope,
            None => return no_such_function(project, name),
        },
    };
    let title = function.map_or_else(|| one_line(path), |name| format!("`{}`", one_line(name)));
    let results = rule.tests.iter().map(|test| run_test(test, &scope, &title, subject));
    combine(project, &title, results.collect())
}

fn run_test<'a>(test: &'a Test, scope: &Scope, title: &str, subject: &Subject) -> TestResult<'a> {
    let (Test::Requires(query) | Test::Forbids(query)) = test;
    let required = matches!(test, Test::Requires(_));
    let (sure, possible): (Vec<_>, Vec<_>) =
        search::find(scope, query, required).into_iter().partition(|hit| hit.certain);
    let lines = |hits: &[search::Hit]| hits.iter().map(|hit| hit.at).collect();
    let mut absent_call = None;
    let (holds, sentence, lines) = if !sure.is_empty() {
        let holds = if required { Holds::Yes } else { Holds::No };
        (holds, wording::found(title, test, &sure), lines(&sure))
    } else if !possible.is_empty() {
        (Holds::Maybe, wording::possible(title, query, &possible), lines(&possible))
    } else if let Some((gap, at)) = gap(scope, query, subject) {
        (Holds::Maybe, wording::uncertain(title, query, gap, at.line), vec![at])
    } else {
        if let Query::Call(name) = query {
            absent_call = Some(name.as_str());
        }
        let (holds, heading) =
            if required { (Holds::No, scope.heading()) } else { (Holds::Yes, None) };
        (holds, wording::lacking(title, query), Vec::from_iter(heading))
    };
    TestResult { absent_call, holds, sentence, lines }
}

/// The first place that could hide `query`.
fn gap(scope: &Scope, query: &Query, subject: &Subject) -> Option<(Gap, Location)> {
    let mut gaps = search::gaps(scope, query);
    // A real syntax error must not send every rule to manual review, so the keywords decide. If the
    // compiler accepts the file, the grammar is at fault, and the keywords are not enough.
    if gaps.iter().any(|(gap, _)| *gap == Gap::KeywordsOnly)
        && !search::is_about_imports(query)
        && (subject.compiles)() == Some(false)
    {
        gaps.retain(|(gap, _)| *gap != Gap::KeywordsOnly);
    }
    gaps.into_iter().next()
}

fn combine(project: &Project, title: &str, mut results: Vec<TestResult>) -> RuleResult {
    let holds = results.iter().map(|result| result.holds).min().unwrap_or(Holds::Yes);
    results.retain(|result| result.holds == holds);
    let mut lines: Vec<Location> = Vec::new();
    for &at in results.iter().flat_map(|result| &result.lines) {
        if lines.len() < MAX_CITATIONS && !lines.contains(&at) {
            lines.push(at);
        }
    }
    let cite = |at: &Location| {
        let source = &project.sources[at.source];
        citation(source.path, at.line, source.outline.line(at.line))
    };
    results.dedup_by(|a, b| a.sentence == b.sentence);
    let runs = results.chunk_by(|a, b| a.absent_call.is_some() && b.absent_call.is_some());
    let sentences = runs.map(|run| match run {
        [one] => one.sentence.clone(),
        _ => wording::no_calls(title, run.iter().filter_map(|result| result.absent_call)),
    });
    let summary = Vec::from_iter(sentences).join(". ");
    RuleResult {
        met: holds == Holds::Yes,
        status: match holds {
            Holds::Maybe => Status::NeedsReview(summary.clone()),
            _ => Status::Final,
        },
        summary: summary + ".",
        citations: lines.iter().map(cite).collect(),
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
        let reason = format!("{lacks}, but it has `{}`", one_line(&near.name));
        return RuleResult { citations, ..needs_review(reason) };
    }
    match outline.first_unreadable_line().filter(|_| outline.has_word(last)) {
        Some(line) => RuleResult {
            citations: vec![citation(main.path, line, outline.line(line))],
            ..needs_review(format!("{lacks} that can be read, because line {line} does not parse"))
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

fn needs_review(reason: String) -> RuleResult {
    let summary = format!("{reason}.");
    RuleResult { status: Status::NeedsReview(reason), summary, ..RuleResult::default() }
}

fn absent(summary: String) -> RuleResult {
    RuleResult { absent: true, summary, ..RuleResult::default() }
}
