//! Splits one example input into numbers, words, lists and the fixed text between them.

use std::collections::BTreeSet;

/// Brackets that are nested more deeply are not read.
const MAX_DEPTH: usize = 16;
/// A number with more digits is treated as text.
const MAX_DIGITS: usize = 24;
const MAX_PLACES: usize = 6;
/// The [`Number::value`] of the number 1.
pub const UNIT: i128 = 10_i128.pow(MAX_PLACES as u32);

/// The reference's source code. A word that it has in quotes is treated as a keyword.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a>(pub &'a str);

impl Vocabulary<'_> {
    /// Whether `words` are commands or names of options, and not free text. A quoted letter counts
    /// only among other letters, since programs also look for letters inside a text.
    pub fn has_keywords(self, words: &BTreeSet<&str>) -> bool {
        let is_letter = |word: &&str| word.chars().count() == 1;
        let only_letters = words.iter().all(is_letter);
        let is_quoted = |word: &&str| {
            ['"', '\''].iter().any(|quote| self.0.contains(&format!("{quote}{word}{quote}")))
        };
        let words = words.iter().filter(|word| !word.trim().is_empty());
        words.filter(|word| only_letters || !is_letter(word)).any(is_quoted)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Fixed(String),
    Number(Number),
    Text(String),
    Sequence(Vec<Node>),
    List(List),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// In millionths, so that decimals are exact.
    pub value: i128,
    pub places: usize,
    /// The width that leading zeros fill, or 0.
    pub padding: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub items: Vec<Node>,
    pub separator: &'static str,
    /// The first word, in an input whose lines are commands.
    pub command: Option<String>,
    /// Brackets end the list, so it needs no count or end marker.
    pub bracketed: bool,
}

impl Node {
    /// Nodes of the same kind are interchangeable.
    pub fn kind(&self) -> String {
        match self {
            Self::Fixed(text) => format!("{text:?}"),
            Self::Number(_) => "number".to_owned(),
            Self::Text(_) => "text".to_owned(),
            Self::Sequence(parts) => {
                format!("({})", parts.iter().map(Self::kind).collect::<Vec<_>>().join(" "))
            }
            Self::List(list) => format!("list {:?} {:?}", list.separator, list.command),
        }
    }

    /// The numbers in it, in order.
    pub fn numbers(&self) -> Vec<i128> {
        match self {
            Self::Number(number) => vec![number.value],
            Self::Sequence(items) | Self::List(List { items, .. }) => {
                items.iter().flat_map(Self::numbers).collect()
            }
            Self::Fixed(_) | Self::Text(_) => Vec::new(),
        }
    }
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let is_number = (1..=MAX_DIGITS).contains(&whole.len())
            && fraction.len() <= MAX_PLACES
            && !unsigned.ends_with('.')
            && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
        let digits = is_number.then(|| format!("{whole}{fraction:0<MAX_PLACES$}"))?;
        let value: i128 = digits.parse().ok()?;
        Some(Self {
            value: if unsigned.len() < text.len() { -value } else { value },
            places: fraction.len(),
            padding: if whole.len() > 1 && whole.starts_with('0') { whole.len() } else { 0 },
        })
    }
}

/// Each example of standard input, as a list of lines.
pub fn of_lines(examples: &[String], vocabulary: Vocabulary) -> Vec<Node> {
    let commands = has_commands(examples.iter().flat_map(|text| text.lines()), vocabulary);
    examples.iter().map(|text| lines(text, |text| line(text, commands))).collect()
}

/// Like [`of_lines`], for examples that are mostly prose. Each line is one text, except for a
/// line of numbers in a multi-line input.
pub fn of_prose(examples: &[String]) -> Vec<Node> {
    let with_letters = examples.iter().filter(|text| text.contains(char::is_alphabetic));
    let is_prose = 2 * with_letters.count() > examples.len();
    let is_one_line = examples.iter().all(|text| text.lines().count() == 1);
    let read = |text: &str| match text.split(' ').all(|word| Number::parse(word).is_some()) {
        true if !is_one_line => line(text, false),
        _ => Node::Text(text.to_owned()),
    };
    examples.iter().filter(|_| is_prose).map(|text| lines(text, read)).collect()
}

fn lines(text: &str, read: impl Fn(&str) -> Node) -> Node {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let lines = list(body.split('\n').map(read).collect(), "\n");
    Node::Sequence(vec![Node::List(lines), Node::Fixed(text[body.len()..].to_owned())])
}

/// Each example of a program's arguments, joined by spaces.
pub fn of_arguments(examples: &[String], vocabulary: Vocabulary) -> Vec<Node> {
    let commands = has_commands(examples.iter().map(String::as_str), vocabulary);
    examples.iter().map(|text| line(text, commands)).collect()
}

fn has_commands<'a>(lines: impl Iterator<Item = &'a str>, vocabulary: Vocabulary) -> bool {
    vocabulary.has_keywords(&lines.filter_map(first_word).collect())
}

fn first_word(line: &str) -> Option<&str> {
    line.split(' ').next().filter(|word| Number::parse(word).is_none())
}

fn line(text: &str, commands: bool) -> Node {
    for separator in [", ", ","] {
        let numbers: Option<Vec<_>> = text.split(separator).map(Number::parse).collect();
        if let Some(numbers) = numbers.filter(|numbers| numbers.len() > 1) {
            return Node::List(list(numbers.into_iter().map(Node::Number).collect(), separator));
        }
    }
    let words = text.split(' ').filter(|_| !text.is_empty()).map(word).collect();
    let command = first_word(text).filter(|_| commands).map(str::to_owned);
    Node::List(List { command, ..list(words, " ") })
}

fn list(items: Vec<Node>, separator: &'static str) -> List {
    List { items, separator, command: None, bracketed: false }
}

/// A word of digits and punctuation, such as a date, keeps its punctuation.
fn word(text: &str) -> Node {
    if let Some(number) = Number::parse(text) {
        return Node::Number(number);
    }
    if text.contains(char::is_alphabetic) || !text.contains(|c: char| c.is_ascii_digit()) {
        return Node::Text(text.to_owned());
    }
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let runs = runs.map(|run| String::from_utf8_lossy(run).into_owned());
    Node::Sequence(
        runs.map(|run| Number::parse(&run).map_or(Node::Fixed(run), Node::Number)).collect(),
    )
}

/// A call, in any language that writes lists in brackets and strings in quotes.
/// `None` if a string has an escape, or the brackets don't match.
pub fn of_call(text: &str) -> Option<Node> {
    let mut rest = text;
    let node = expression(&mut rest, 0)?;
    rest.is_empty().then_some(node)
}

/// Reads up to a comma or a closing bracket.
fn expression(rest: &mut &str, depth: usize) -> Option<Node> {
    let mut parts = Vec::new();
    *rest = rest.trim_start();
    while let Some(first) = rest.chars().next().filter(|c| !",)]}".contains(*c)) {
        let after = &rest[first.len_utf8()..];
        if let Some(close) = [('(', ')'), ('[', ']'), ('{', '}')].iter().find(|it| it.0 == first) {
            *rest = after;
            parts.extend(bracketed(rest, *close, depth + 1)?);
        } else if first == '"' || first == '\'' {
            let (text, after) = after.split_once(first).filter(|it| !it.0.contains('\\'))?;
            let quote = Node::Fixed(first.to_string());
            parts.extend([quote.clone(), Node::Text(text.to_owned()), quote]);
            *rest = after;
        } else {
            let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
            let continues = in_word(first) || (first == '-' && expects_operand(&parts));
            let length = if continues { after.find(|c| !in_word(c)) } else { Some(0) };
            let (token, after) = rest.split_at(first.len_utf8() + length.unwrap_or(after.len()));
            parts.push(Number::parse(token).map_or(Node::Fixed(token.to_owned()), Node::Number));
            *rest = after;
        }
    }
    Some(Node::Sequence(parts))
}

/// Whether a `-` after `parts` is the sign of a number, and not a subtraction.
fn expects_operand(parts: &[Node]) -> bool {
    parts.last().is_none_or(|last| matches!(last, Node::Fixed(text) if text == " " || text == "="))
}

/// Arguments and tuples have a fixed number of items. Other brackets contain a list.
fn bracketed(rest: &mut &str, (open, close): (char, char), depth: usize) -> Option<Vec<Node>> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut items = Vec::new();
    loop {
        items.push(expression(rest, depth)?);
        let Some(after) = rest.strip_prefix(',') else { break };
        *rest = after;
    }
    *rest = rest.strip_prefix(close)?;
    let mut parts = vec![Node::Fixed(open.to_string())];
    if open == '(' {
        parts.extend(items.into_iter().flat_map(|item| [Node::Fixed(", ".into()), item]).skip(1));
    } else {
        items.retain(|item| *item != Node::Sequence(Vec::new()));
        parts.push(Node::List(List { bracketed: true, ..list(items, ", ") }));
    }
    parts.push(Node::Fixed(close.to_string()));
    Some(parts)
}
