//! The `text`, `comments` and `header` tables of a rule.

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::compare::expect::regex_error;
use crate::config::table::Table;
use crate::diag::Result;
use crate::rules::list::{List, entries};

/// One thing that must be written. Patterns are regular expressions that ignore case, and a list
/// of them matches if any does.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SearchKeys {
    /// What is required, in words for the student, such as "a version number".
    what: String,
    /// A line that matches is enough.
    pattern: Option<List<String>>,
    /// The words of a heading or a label. It is enough if it has real content.
    section: Option<List<String>>,
    /// What a line of the section must match. Other content goes to manual review.
    content: Option<List<String>>,
    /// If nothing is found, a line that matches sends the item to manual review.
    review: Option<List<String>>,
    /// Lines to leave out.
    ignore: Option<List<String>>,
    /// Parts of lines to leave out.
    ignore_parts: Option<List<String>>,
    /// A sentence for a student who does not have it.
    advice: Option<String>,
}

/// The part of a file that is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Text,
    Comments,
    /// The comments before any code except imports.
    Header,
}

impl Part {
    pub const KEYS: [(&str, Self); 3] =
        [("text", Self::Text), ("comments", Self::Comments), ("header", Self::Header)];
}

#[derive(Clone, Debug)]
pub struct TextSearch {
    pub part: Part,
    pub what: String,
    pub pattern: Patterns,
    /// Matches the whole of a heading's words.
    pub heading: Patterns,
    /// Matches a heading's words anywhere in a line.
    pub heading_words: Patterns,
    pub content: Patterns,
    pub review: Patterns,
    pub ignore: Patterns,
    pub ignore_parts: Patterns,
    pub advice: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Patterns(pub Vec<Regex>);

impl Patterns {
    pub fn is_match(&self, text: &str) -> bool {
        self.0.iter().any(|regex| regex.is_match(text))
    }
}

/// The searches of a rule. Each key has one table or a list of them.
pub fn read(rule: &Table) -> Result<Vec<TextSearch>> {
    let mut searches = Vec::new();
    for (key, part) in Part::KEYS {
        let tables = rule.child(key).map(Vec::from_iter).or_else(|_| rule.children(key));
        let tables = tables.map_err(|_| {
            let help = format!("write `{key} = {{ what = \"the author\", section = \"author\" }}`");
            rule.error(key, format!("`{key}` must be a table, or a list of tables"), help)
        })?;
        for table in tables {
            searches.push(search(&table, part)?);
        }
    }
    Ok(searches)
}

fn search(table: &Table, part: Part) -> Result<TextSearch> {
    let keys: SearchKeys = table.read_all()?;
    let [pattern, section, content, review, ignore, ignore_parts] =
        [keys.pattern, keys.section, keys.content, keys.review, keys.ignore, keys.ignore_parts]
            .map(|list| Vec::from_iter(entries(list)));
    if pattern.is_empty() && section.is_empty() {
        let help = "add `pattern = 'version \\d'`, say, or `section = \"usage\"`";
        return Err(table.error("", "this table has nothing to look for", help));
    }
    if section.is_empty() && !content.is_empty() {
        let help = "add `section`, or write `pattern` in place of `content`";
        return Err(table.error("content", "`content` needs `section`", help));
    }
    if section.iter().any(|it| it.starts_with('#') || it.ends_with(':')) {
        let help = "write only its words, as in \"usage\", with no `#` or `:`";
        return Err(table.error("section", "no heading can match this", help));
    }
    let plain = |key, texts| compile(table, key, texts, str::to_owned);
    // The line feed ends any comment of a verbose pattern.
    let wrapped = |start, end| {
        compile(table, "section", &section, |text| format!("{start}(?:{text}(?x)\n){end}"))
    };
    Ok(TextSearch {
        part,
        what: keys.what,
        pattern: plain("pattern", &pattern)?,
        heading: wrapped(r"\A", r"\z")?,
        heading_words: wrapped(r"\b{start-half}", r"\b{end-half}")?,
        content: plain("content", &content)?,
        review: plain("review", &review)?,
        ignore: plain("ignore", &ignore)?,
        ignore_parts: plain("ignore_parts", &ignore_parts)?,
        advice: keys.advice,
    })
}

fn compile(
    table: &Table,
    key: &str,
    texts: &[String],
    wrap: impl Fn(&str) -> String,
) -> Result<Patterns> {
    let compile = |text: &String| {
        if text.contains('\u{8}') {
            let help = r"put the pattern in 'single quotes'";
            return Err(table.error(key, r"in double quotes, `\b` is a backspace", help));
        }
        let help = "fix the pattern; look-around and back-references are not available";
        let regex = RegexBuilder::new(&wrap(text)).case_insensitive(true).multi_line(true).build();
        let regex = regex.map_err(|error| regex_error(table, key, &error, help))?;
        if regex.is_match("") {
            let help = "look for a `|` with nothing beside it, or a `*` that should be `+`";
            return Err(table.error(key, "this pattern matches an empty line", help));
        }
        Ok(regex)
    };
    texts.iter().map(compile).collect::<Result<_>>().map(Patterns)
}
