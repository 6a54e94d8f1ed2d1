//! Finds a heading in any common layout, and tells real content under it from none.
//!
//! Plain text does not mark its headings, so a short line may be the content or the next heading.
//! Where the layout does not say which, the content is doubtful.

use regex::regex;

use super::config::TextSearch;
use super::lines::{Kind, Line};
use crate::syntax::Follows;

/// The most words in a heading.
const MAX_WORDS: usize = 6;
/// How many parts of one line may be labels, as in "Lab 2 | Author: Ada".
const MAX_LABELS: usize = 8;

/// What is under a heading. The numbers count lines from the heading's own.
pub enum Content {
    Real(usize),
    Doubtful(usize),
    /// Nothing but placeholders, in this many lines.
    Missing(usize),
}

/// A line, split as if it began with a heading.
struct Label<'a> {
    words: &'a str,
    /// What follows a colon or another separator.
    value: Option<&'a str>,
}

impl<'a> Label<'a> {
    fn of(line: &'a str) -> Self {
        let is_mark = |c: char| !c.is_alphanumeric();
        let text = line.trim_start_matches(is_mark);
        let is_tag = line[..line.len() - text.len()].ends_with('@');
        let number = regex!(r"^(?:[0-9][0-9.]*\)?|(?:[a-zA-Z]|[IVX]+)[.)])\s+").find(text);
        let text = text[number.map_or(0, |it| it.end())..].trim_start_matches(is_mark);
        let separator = match is_tag {
            true => regex!(r"[:\s]"),
            false => regex!(r"[:：|\t–—]|\s-+\s|-+>|\s{3}|\*\*\s"),
        };
        let mut parts = separator.splitn(text, 2);
        let words = parts.next().unwrap_or_default();
        let words = words.split('(').next().unwrap_or_default();
        Self {
            words: words.trim_end_matches(|c| is_mark(c) && !".,".contains(c)),
            value: parts.next(),
        }
    }

    fn word_count(&self) -> usize {
        self.words.split_whitespace().count()
    }

    /// Whether it is a usual heading of a README or a program, and seldom a part of another.
    fn is_common(&self) -> bool {
        let common = regex!(
            r"(?ix-u)^(?: authors? | date | version | course | assignment | description | purpose
            | features | usage | (?:known\ )?(?:bugs|issues|problems|limits|limitations) | history
            | licen[cs]e | references | credits | acknowledge?ments | contributing )$"
        );
        common.is_match(self.words)
    }

    /// Whether it is a few words with a colon, and nothing after that.
    fn is_bare(&self) -> bool {
        self.value == Some("") && self.word_count() <= MAX_WORDS
    }

    fn may_be_heading(&self) -> bool {
        let is_plain = |c: char| c.is_alphabetic() || " '&/-".contains(c);
        let most = if self.value.is_some() { MAX_WORDS / 2 } else { MAX_WORDS };
        let is_cased = self.value.is_some() || !self.words.starts_with(char::is_lowercase);
        is_cased && self.word_count() <= most && self.words.chars().all(is_plain)
    }
}

/// If `line` has the heading, the rest of the line.
pub fn heading<'a>(search: &TextSearch, line: &'a Line) -> Option<&'a str> {
    let first = Label::of(&line.text);
    if search.heading.is_match(first.words) && !is_link(line) {
        return Some(first.value.unwrap_or_default());
    }
    let starts = regex!(r"[.;,|]\s|\s\s|\t").find_iter(&line.text).take(MAX_LABELS);
    let mut later = starts.map(|start| Label::of(&line.text[start.end()..]));
    later.find_map(|label| label.value.filter(|_| search.heading.is_match(label.words)))
}

/// Whether `line` has the heading's words where they may be meant as a heading.
pub fn resembles_heading(search: &TextSearch, line: &Line) -> bool {
    let label = Label::of(&line.text);
    let words = || search.heading_words.0.iter();
    let has_colon = |end: usize| line.text[end..].trim_start().starts_with([':', '=']);
    let is_short = label.word_count() <= MAX_WORDS || matches!(line.kind, Kind::Heading(_));
    let in_label =
        words().filter_map(|it| it.find(label.words)).any(|it| is_short || it.start() == 0);
    let mut anywhere = words().flat_map(|it| it.find_iter(&line.text));
    !is_link(line) && (in_label || anywhere.any(|it| has_colon(it.end())))
}

/// An entry of a table of contents.
fn is_link(line: &Line) -> bool {
    regex!(r"^[^\[a-zA-Z]*\[[^\]]*\]\(#[^)]*\)$").is_match(&line.text)
}

/// `lines` start with the heading's, and `rest` is what follows the heading on its own line.
pub fn content(search: &TextSearch, lines: &[Line], rest: &str) -> Content {
    let (mut doubtful, mut is_detached) = (None, false);
    let mut end = lines.len();
    for (at, line) in lines.iter().enumerate() {
        let text = if at == 0 { rest } else { &line.text };
        is_detached |= at > 0 && (line.follows == Follows::Gap || closes(lines, at));
        let role = match at {
            0 if Label::of(rest).is_common() && rest.contains(':') => Role::NextHeading,
            0 => Role::Content,
            _ if line.follows == Follows::Code => Role::NextHeading,
            _ => role(lines, at),
        };
        if role == Role::NextHeading {
            end = at.max(1);
            break;
        }
        if is_placeholder(text) {
            continue;
        }
        let fits = search.content.is_match(text);
        match role {
            _ if is_detached || may_be_empty(text) => {
                return Content::Doubtful(doubtful.unwrap_or(at));
            }
            Role::Content if fits || search.content.0.is_empty() => return Content::Real(at),
            Role::ShortLine if fits => return Content::Real(at),
            Role::Content | Role::Subheading => doubtful = doubtful.or(Some(at)),
            _ => return Content::Doubtful(doubtful.unwrap_or(at)),
        }
    }
    doubtful.map_or(Content::Missing(end), Content::Doubtful)
}

/// What a line is to the heading above it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Content,
    Subheading,
    NextHeading,
    /// Content, unless it is a heading with no markup.
    ShortLine,
    Unclear,
}

fn role(lines: &[Line], at: usize) -> Role {
    let (heading, line) = (&lines[0], &lines[at]);
    if line.kind == Kind::Code || !line.text.contains(char::is_alphanumeric) {
        return Role::Content;
    }
    let label = Label::of(&line.text);
    let has_body = || {
        let next = lines[at + 1..].iter().find(|it| !it.text.is_empty());
        next.is_some_and(|it| !matches!(it.kind, Kind::Heading(_)))
    };
    let is_item = |line: &Line| regex!(r"^(?:[-*+•>]|[0-9]+[.)])\s").is_match(&line.text);
    let is_nested = line.indent > heading.indent + 1 || is_item(line) && !is_item(heading);
    match (heading.kind, line.kind) {
        (Kind::Heading(own), Kind::Heading(level)) if level > own && !label.is_common() => {
            Role::Subheading
        }
        (Kind::Heading(own), Kind::Heading(level)) if level > own => Role::Unclear,
        (_, Kind::Heading(_)) if label.is_common() => Role::NextHeading,
        (Kind::Heading(_), Kind::Heading(_)) if label.may_be_heading() && has_body() => {
            Role::NextHeading
        }
        (_, Kind::Heading(_)) => Role::Unclear,
        (Kind::Heading(_), _) if !label.is_common() => Role::Content,
        (Kind::Heading(_), _) => Role::Unclear,
        _ if label.is_common() && is_nested => Role::Unclear,
        _ if label.is_common() => Role::NextHeading,
        _ if is_nested => Role::Content,
        _ if lines[at - 1].text.is_empty() && label.is_bare() => Role::Unclear,
        _ if !label.may_be_heading() => Role::Content,
        _ if is_underlined(lines, at) => Role::Unclear,
        _ if is_underlined(lines, 0) => Role::Content,
        _ if label.value.is_some() => Role::Unclear,
        _ if heading.text.contains(':') && line.text.contains(char::is_lowercase) => Role::Content,
        _ => Role::ShortLine,
    }
}

fn is_separator(line: &Line) -> bool {
    regex!(r"^[-=~_*#]{3,}$").is_match(&line.text)
}

fn is_underlined(lines: &[Line], at: usize) -> bool {
    lines.get(at + 1).is_some_and(is_separator)
}

/// Whether the line is a separator that may end the section, and not the heading's underline.
fn closes(lines: &[Line], at: usize) -> bool {
    let ends_box = matches!(lines[0].kind, Kind::Comment { .. }) && lines[0].text.contains(':');
    is_separator(&lines[at]) && (at > 1 || ends_box)
}

/// Whether the text is blank, or what a template leaves to be replaced.
fn is_placeholder(text: &str) -> bool {
    let words = text.trim_matches(|c: char| !c.is_alphanumeric());
    let placeholder = regex!(
        r"(?ix-u)^(?: to\ ?do | tb[adc] | fixme | x+ | placeholder | coming\ soon | lorem\ ipsum[\ -~]*
        | to\ be\ (?:added|written|done|completed|determined|filled\ in) | fill\ (?:this\ |me\ )?in
        | to\ ?do[-:\ ]+(?:write|fill|describe|list|explain|document)\b[\ -~]*
        | (?:add|write|list|insert|describe|explain|put|enter|type|fill|your)\b[\ -~]*\ here
        | [\ -~]*\ goes?\ here | your[\ _]+(?:full\ )?(?:name|e-?mail|id) )$"
    );
    words.is_empty() || placeholder.is_match(words)
}

/// Whether the text may be a placeholder, or may say that there is nothing to say.
fn may_be_empty(text: &str) -> bool {
    let empty = regex!(
        r"(?ix-u)^(?: (?:none|nothing|n/?a|nil|unknown|see|describe|explain|to\ ?do)\b | no$
        | (?:there\ (?:is|are)\ )?no\ (?:known|bugs?|issues?|problems?|limit) )"
    );
    let is_bracketed = regex!(r"^[-*_ ]*(?:<[^<>]*>|\[[^\[\]]*\]|\{.*\}|\$\{.*\})[*_ ]*$");
    empty.is_match(text.trim_matches(|c: char| !c.is_alphanumeric()))
        || is_bracketed.is_match(text.trim())
        || has_placeholder(text)
}

/// Whether a part of the text may be left over from a template.
pub fn has_placeholder(text: &str) -> bool {
    let left = regex!(
        r"(?ix-u)\b(?: todo | tbd | (?:goes|name)[\ _]here )\b
        | (?:^|[:<\[(=])\ *your[\ _.-]?(?:full\ |student\ )?(?:name|e-?mail|id|number)"
    );
    left.is_match(text)
}
