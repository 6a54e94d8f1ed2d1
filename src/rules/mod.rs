//! Checks source rules, which are about how a program is written.
//!
//! [`scope`] collects the code that a rule applies to, [`search`] checks each condition in it,
//! and [`wording`] describes the result. An uncertain result needs manual review. [`text`] checks
//! the rules about what a document or a comment says.

pub mod config;
mod list;
mod notebook;
mod recursion;
mod result;
mod scope;
mod search;
mod style;
mod subject;
#[cfg(test)]
mod tests;
mod text;
mod wording;

pub use notebook::KnownCells;
pub use style::{StyledFile, style};
pub use subject::Subject;

use std::collections::BTreeSet;

use crate::languages::{self, notebook::NOTEBOOK};
use crate::model::RuleResult;
use crate::model::text::one_line;
use crate::syntax::outline::Gap;
use crate::syntax::project::Project;
use crate::syntax::{Grammar, ParseError, work};
use config::{Condition, Query, Rule};
use result::{Holds, needs_review};
use scope::{Location, Scope};
use wording::citation;

const MAX_CITATIONS: usize = 10;

/// The result for one condition.
struct Check<'a> {
    /// The function that was looked for, if it is not called.
    absent_call: Option<&'a str>,
    holds: Holds,
    /// Without its full stop.
    sentence: String,
    lines: Vec<Location>,
}

pub fn judge(rule: &Rule, subject: &Subject) -> RuleResult {
    let path = one_line(subject.path);
    let judge = || match subject.language.or_else(|| languages::id_of_file(subject.path)) {
        _ if !rule.searches.is_empty() => Ok(text::judge(&rule.searches, subject)),
        Some(NOTEBOOK) => analyse_notebook(rule, subject),
        _ => read_project(subject).map(|project| analyse(rule, subject, &project)),
    };
    match work::limited(judge) {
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

fn analyse_notebook(rule: &Rule, subject: &Subject) -> Result<RuleResult, ParseError> {
    // A notebook builds whether or not its cells parse.
    let subject = &Subject { compiles: &|| None, ..*subject };
    let (mut listing, files) = notebook::read(subject.files, subject.path, subject.cells)?;
    let project = Project::of_cells(&files, subject.path, &listing)?;
    let result = analyse(rule, subject, &project);
    let doubtful = notebook::doubtful_cells(&listing, &project.sources[0].outline, subject.cells);
    let Some(cell) = doubtful.first().filter(|_| rule.function.is_some()) else {
        return Ok(result);
    };
    for cell in &mut listing.cells {
        if cell.span.cell.is_some_and(|number| doubtful.contains(&number)) {
            cell.source.retain(|c| c == '\n');
        }
    }
    let other = analyse(rule, subject, &Project::of_cells(&files, subject.path, &listing)?);
    if !result.status.is_final()
        || other.absent
        || other.status.is_final() && other.met == result.met
    {
        return Ok(result);
    }
    let reason = format!(
        "The result depends on cell {cell}, which failed and defines a function that another cell \
         also defines"
    );
    Ok(RuleResult {
        citations: [result.citations, other.citations].concat(),
        ..needs_review(reason)
    })
}

fn analyse(rule: &Rule, subject: &Subject, project: &Project) -> RuleResult {
    let path = subject.path;
    let function = rule.function.as_deref().or(subject.function);
    let scope = match function {
        None if rule.function_of.is_some() => {
            return absent(format!("{} has no matching function.", one_line(path)));
        }
        None => Scope::of_file(project, rule),
        Some(name) => match Scope::of_function(project, rule, name) {
            Some(scope) => scope,
            None => return no_such_function(project, name),
        },
    };
    let title = function.map_or_else(|| one_line(path), |name| format!("`{}`", one_line(name)));
    let results = rule.conditions.iter().map(|condition| check(condition, &scope, &title, subject));
    combine(project, &title, results.collect())
}

fn check<'a>(condition: &'a Condition, scope: &Scope, title: &str, subject: &Subject) -> Check<'a> {
    let (Condition::Requires(query) | Condition::Forbids(query)) = condition;
    let required = matches!(condition, Condition::Requires(_));
    let (certain, possible): (Vec<_>, Vec<_>) =
        search::find(scope, query, required).into_iter().partition(|hit| hit.certain);
    let lines = |hits: &[search::Hit]| hits.iter().map(|hit| hit.at).collect();
    let (holds, sentence, lines) = if !certain.is_empty() {
        let holds = if required { Holds::Yes } else { Holds::No };
        (holds, wording::found(title, condition, &certain), lines(&certain))
    } else if !possible.is_empty() {
        (Holds::Maybe, wording::possible(title, query, &possible), lines(&possible))
    } else if let Some((gap, at)) = gap(scope, query, subject) {
        let place = scope.project.sources[at.source].outline.place(at.line);
        (Holds::Maybe, wording::uncertain(title, query, gap, place), vec![at])
    } else {
        let (holds, heading) =
            if required { (Holds::No, scope.heading()) } else { (Holds::Yes, None) };
        (holds, wording::not_found(title, query), Vec::from_iter(heading))
    };
    let absent_call = match query {
        Query::Call(name) if certain.is_empty() && holds != Holds::Maybe => Some(name.as_str()),
        _ => None,
    };
    Check { absent_call, holds, sentence, lines }
}

/// The first place that could hide `query`.
fn gap(scope: &Scope, query: &Query, subject: &Subject) -> Option<(Gap, Location)> {
    let gaps = search::gaps(scope, query);
    // A real syntax error must not send every rule to manual review, so the keywords decide. If the
    // compiler accepts the file, the grammar is at fault, and the keywords are not enough.
    let keywords_decide = gaps.iter().any(|(gap, _)| *gap == Gap::KeywordsOnly)
        && !search::is_about_imports(query)
        && (subject.compiles)() == Some(false);
    gaps.into_iter().find(|(gap, _)| !(keywords_decide && *gap == Gap::KeywordsOnly))
}

fn combine(project: &Project, title: &str, mut results: Vec<Check>) -> RuleResult {
    let holds = results.iter().map(|result| result.holds).min().unwrap_or(Holds::Yes);
    results.retain(|result| result.holds == holds);
    let cite = |at: &Location| {
        let source = &project.sources[at.source];
        citation(source.path, source.outline.place(at.line), source.outline.line(at.line))
    };
    let mut seen = BTreeSet::new();
    let lines = results.iter().flat_map(|result| &result.lines).filter(|&&at| seen.insert(at));
    let citations = lines.take(MAX_CITATIONS).map(cite).collect();
    results.dedup_by(|a, b| a.sentence == b.sentence);
    let runs = results.chunk_by(|a, b| a.absent_call.is_some() && b.absent_call.is_some());
    let sentences = runs.map(|run| match run {
        [one] => one.sentence.clone(),
        _ => wording::no_calls(title, run.iter().filter_map(|result| result.absent_call)),
    });
    let summary = Vec::from_iter(sentences).join(". ");
    RuleResult {
        met: holds == Holds::Yes,
        status: holds.status(&summary),
        summary: summary + ".",
        citations,
        ..RuleResult::default()
    }
}

fn no_such_function(project: &Project, name: &str) -> RuleResult {
    let main = &project.sources[0];
    let (path, outline) = (one_line(main.path), &main.outline);
    let last = name.rsplit('.').next().unwrap_or_default();
    let missing = format!("{path} has no function `{}`", one_line(name));
    let similar = outline.functions.iter().find(|it| search::is_misspelt(&it.name, last));
    let mut errors = Vec::from_iter(outline.error_lines());
    errors.dedup_by_key(|line| outline.lines_parsed_with(*line));
    let error =
        errors.into_iter().find(|&it| outline.has_word(outline.lines_parsed_with(it), last));
    let (line, reason) = match (similar, error) {
        (Some(similar), _) => (similar.line, format!(", but it has `{}`", one_line(&similar.name))),
        (None, Some(line)) => {
            (line, format!(" that can be read, because {} does not parse", outline.place(line)))
        }
        _ => return absent(missing + "."),
    };
    let citations = vec![citation(main.path, outline.place(line), outline.line(line))];
    RuleResult { citations, ..needs_review(missing + &reason) }
}

fn absent(summary: String) -> RuleResult {
    RuleResult { absent: true, summary, ..RuleResult::default() }
}
