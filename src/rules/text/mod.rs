//! Checks text rules, which are about what a document or a program's comments say.

pub mod config;
mod lines;
mod search;
mod section;

use super::result::{Holds, needs_review};
use super::subject::Subject;
use super::wording::citation;
use crate::document::{self, DocumentError};
use crate::languages::{self, notebook::NOTEBOOK};
use crate::model::text::{one_line, sentence};
use crate::model::{RuleResult, SourceLine, Status};
use crate::notebook::{Notebook, is_notebook};
use crate::syntax::{self, Grammar, MAX_BYTES, ParseError, Tree, cells};
use config::{Part, TextSearch};
use lines::{Kind, Line};
use search::{Finding, Strength};

/// The lines to search in.
struct Contents {
    lines: Vec<Line>,
    /// All of a file with a syntax error, which may hide a comment from the parser.
    unparsed: Vec<Line>,
}

/// The result of one search.
struct Check {
    holds: Holds,
    sentence: String,
    citations: Vec<SourceLine>,
}

pub fn judge(searches: &[TextSearch], subject: &Subject) -> RuleResult {
    let mut checks = Vec::new();
    for group in searches.chunk_by(|a, b| (a.part == Part::Text) == (b.part == Part::Text)) {
        let contents = match read(group[0].part, subject) {
            Ok(contents) => contents,
            Err(error) => return unreadable(subject.path, &error),
        };
        checks.extend(group.iter().map(|search| check(search, &contents, subject.path)));
    }
    let holds = checks.iter().map(|it| it.holds).min().unwrap_or(Holds::Yes);
    checks.retain(|it| it.holds == holds);
    let summary = Vec::from_iter(checks.iter().map(|it| it.sentence.as_str())).join(" ");
    let mut citations = Vec::from_iter(checks.into_iter().flat_map(|it| it.citations));
    citations.sort_by_key(SourceLine::place);
    citations.dedup();
    let status = holds.status(&summary);
    RuleResult { met: holds == Holds::Yes, status, summary, citations, ..RuleResult::default() }
}

fn read(part: Part, subject: &Subject) -> anyhow::Result<Contents> {
    let Subject { files, path, language, cells, .. } = *subject;
    let bytes = files.get(path).ok_or(ParseError::Missing)?;
    let whole = |lines| Ok(Contents { lines, unparsed: Vec::new() });
    if part == Part::Text && is_notebook(path) {
        let notebook = Notebook::parse(bytes).map_err(ParseError::DamagedNotebook)?;
        return whole(lines::of_notebook(&notebook));
    }
    if part == Part::Text {
        let text = document::text(path, bytes)?;
        anyhow::ensure!(
            text.len() <= MAX_BYTES,
            "it has more than {} MiB of text",
            MAX_BYTES >> 20
        );
        return whole(lines::of_text(&text, None));
    }
    let tree = match language.or_else(|| languages::id_of_file(path)) {
        Some(NOTEBOOK) => {
            let comments = cells::comments(bytes, &cells.provided)?.into_iter();
            return whole(comments.flat_map(|it| lines::of_comment(&it.1, Some(it.0))).collect());
        }
        Some(language) => languages::get(language).parse(bytes)?,
        None => Tree::new(Grammar::of_header(path).ok_or(ParseError::UnknownLanguage)?, bytes)?,
    };
    let comments = syntax::comments(&tree);
    let unparsed = if tree.first_error().is_some() { tree.source() } else { "" };
    Ok(Contents {
        lines: comments.iter().flat_map(|it| lines::of_comment(it, None)).collect(),
        unparsed: lines::of_text(unparsed, None),
    })
}

fn unreadable(path: &str, error: &anyhow::Error) -> RuleResult {
    let reason = format!("{} cannot be read, because {error}", one_line(path));
    match error.downcast_ref() {
        Some(DocumentError::PdfReader(_)) => {
            RuleResult { status: Status::GraderError(reason), ..RuleResult::default() }
        }
        _ => needs_review(reason),
    }
}

/// The sentence does not name the file, so that it is the same for the same mistake.
fn check(search: &TextSearch, contents: &Contents, path: &str) -> Check {
    let (what, all) = (one_line(&search.what), &contents.lines[..]);
    let (place, lines) = match search.part {
        Part::Text => ("the text", all),
        Part::Comments => ("the comments", all),
        Part::Header => {
            let end = all.partition_point(|it| it.kind == Kind::Comment { in_header: true });
            ("the comments at the top", &all[..end])
        }
    };
    let cite = |lines: &[Line], found: &Finding| {
        let cited = found.lines.iter().map(|&at| citation(path, lines[at].place, &lines[at].text));
        Vec::from_iter(cited)
    };
    let found = search::find(search, lines);
    let mut citations = cite(lines, &found);
    let unclear = |citations: Vec<SourceLine>, reason: &str| {
        let quote = citations.last().map_or("", |it| &it.text);
        let sentence =
            format!("Did not find {what} for certain{reason}. The closest is “{quote}”.");
        Check { holds: Holds::Maybe, sentence, citations }
    };
    match found.strength {
        Strength::Found => {
            let sentence = format!("Found {what} in {place}.");
            return Check { holds: Holds::Yes, sentence, citations };
        }
        Strength::Doubtful | Strength::NearMiss => return unclear(citations, ""),
        Strength::BareHeading | Strength::Absent => {}
    }
    for (wider, reason) in [
        (if lines.len() < all.len() { all } else { &[] }, ", because it is not at the top"),
        (&contents.unparsed[..], ", because the file does not parse"),
    ] {
        let found = search::find(search, wider);
        if found.strength >= Strength::Doubtful {
            return unclear(cite(wider, &found), reason);
        }
    }
    if is_in_other_script(lines, &search.what) {
        let sentence = format!("Did not find {what}, but the words are in another alphabet.");
        return Check { holds: Holds::Maybe, sentence, citations };
    }
    let problem = match found.strength {
        Strength::BareHeading => format!("Did not find {what}, only a heading with no content."),
        _ => format!("Did not find {what} in {place}."),
    };
    // The first line shows which file was read.
    let first = lines.iter().find(|it| !it.text.is_empty()).filter(|_| search.part == Part::Text);
    citations.extend(
        first.filter(|_| found.lines.is_empty()).map(|it| citation(path, it.place, &it.text)),
    );
    let advice = search.advice.iter().map(|it| format!(" {}", sentence(&one_line(it))));
    Check { holds: Holds::No, sentence: problem + &String::from_iter(advice), citations }
}

/// Whether much of the text is not in Latin letters, though the rubric is. Its patterns are then
/// unlikely to match.
fn is_in_other_script(lines: &[Line], rubric_words: &str) -> bool {
    let is_other =
        |c: char| c.is_alphabetic() && !matches!(c, 'A'..='\u{24f}' | '\u{1e00}'..='\u{1eff}');
    let letters = || lines.iter().flat_map(|it| it.text.chars()).filter(|c| c.is_alphabetic());
    let other = letters().filter(|&c| is_other(c)).count();
    other * 4 > letters().count() && !rubric_words.contains(is_other)
}
