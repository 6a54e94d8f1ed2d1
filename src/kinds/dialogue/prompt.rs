//! Reads what a program printed before it waited: a question, and perhaps a menu above it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::Event;
use crate::runtime::prompts::pattern;

/// Lines further above a prompt are not read.
const MAX_LINES: usize = 100;

static AGAIN: LazyLock<Regex> = LazyLock::new(|| pattern("again"));
static CHOICE: LazyLock<Regex> = LazyLock::new(|| pattern("choice"));
static CONFIRM: LazyLock<Regex> = LazyLock::new(|| pattern("confirm"));
static MORE: LazyLock<Regex> = LazyLock::new(|| pattern("more"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern("name"));
static OTHER_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("other-name"));
static PAUSE: LazyLock<Regex> = LazyLock::new(|| pattern("pause"));
static OTHER_PAUSE: LazyLock<Regex> = LazyLock::new(|| pattern("other-pause"));
static QUIT: LazyLock<Regex> = LazyLock::new(|| pattern("quit"));
static READY: LazyLock<Regex> = LazyLock::new(|| pattern("ready"));
static SECRET: LazyLock<Regex> = LazyLock::new(|| pattern("secret"));

/// The first two of each are English.
const YES: [&str; 15] =
    ["y", "yes", "s", "si", "sí", "sim", "j", "ja", "o", "oui", "e", "t", "tak", "д", "да"];
const NO: [&str; 12] =
    ["n", "no", "não", "nao", "nein", "non", "nee", "h", "nie", "ne", "н", "нет"];

/// A prompt with its surroundings, without colour codes.
#[derive(Clone)]
pub struct Prompt {
    /// The text of the prompt itself, such as `>`.
    pub text: String,
    /// See [`question`].
    pub question: String,
    /// The question without a menu's options.
    pub own_words: String,
    /// The lines printed since the last answer that are not options, the nearest first.
    pub nearby: Vec<String>,
    pub menu: Option<Menu>,
}

/// The lines that list options.
#[derive(Clone)]
pub struct Menu {
    pub lines: Vec<String>,
}

/// A question that any program may ask besides those that the case is about.
#[derive(Clone, PartialEq, Eq)]
pub enum Stray {
    Pause,
    Name,
    Secret,
    YesNo { yes: String, no: String, about: Topic },
}

/// What a yes does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Continuing,
    Quitting,
    Other,
}

impl Prompt {
    /// Reads the prompt that ends `timeline`. A menu of words has no keys to find it by, so it is
    /// recognized only if it offers `word`.
    pub fn read(timeline: &[Event], word: Option<&str>) -> Self {
        let turn = timeline.rsplit(|it| matches!(it, Event::Answer { .. })).next();
        let mut lines = lines(turn.unwrap_or_default());
        lines.drain(..lines.len().saturating_sub(MAX_LINES));
        let text = match timeline.last() {
            Some(Event::Prompt { text, .. }) => plain(text).trim().to_owned(),
            _ => String::new(),
        };
        let question = question(timeline).unwrap_or_default();
        let menu = Menu::of_keys(&lines).or_else(|| Menu::of_words(&lines, word?));
        let is_option =
            |line: &str| menu.iter().flat_map(|it| &it.lines).any(|it| it == line.trim());
        let own_words = question.lines().map(|line| match keys(line).as_slice() {
            _ if !is_option(line) => line,
            [(first, _), _, ..] => &line[..*first],
            _ => "",
        });
        let own_words = own_words.collect::<Vec<_>>().join("\n");
        let nearby = lines.iter().rev().filter(|line| !is_option(line)).cloned().collect();
        Self { text, question, own_words, nearby, menu }
    }

    /// Equal for prompts that differ only in numbers and punctuation.
    pub fn signature(&self) -> String {
        let submenu = self.menu.as_ref().filter(|menu| menu.has_quit());
        letters(&self.question) + &submenu.map_or(String::new(), |menu| letters(&menu.lines[0]))
    }

    /// Whether its words are those of a menu's prompt, as in "Your choice:".
    pub fn asks_for_choice(&self) -> bool {
        CHOICE.is_match(&self.own_words)
    }

    pub fn stray(&self) -> Option<Stray> {
        let words = &self.own_words;
        let numbered = || self.menu.as_ref()?.yes_and_no();
        let hint = numbered().or_else(|| yes_and_no(words));
        let is_closed = || {
            let asks = words.contains('?') && !words.contains(" or ") && self.menu.is_none();
            asks && (AGAIN.is_match(words) || CONFIRM.is_match(words)) || READY.is_match(words)
        };
        if hint.is_some() || is_closed() {
            let (yes, no) = hint.unwrap_or_else(|| ("y".to_owned(), "n".to_owned()));
            let above = self.nearby.iter().find(|line| line.contains('?'));
            let above = above.filter(|_| !words.contains('?')).map_or("", String::as_str);
            let subject = format!("{above} {words}");
            let about = if AGAIN.is_match(&subject) || MORE.is_match(&subject) {
                Topic::Continuing
            } else if QUIT.is_match(&subject) {
                Topic::Quitting
            } else {
                Topic::Other
            };
            return Some(Stray::YesNo { yes, no, about });
        }
        let kinds = [
            (&PAUSE, Stray::Pause),
            (&OTHER_PAUSE, Stray::Pause),
            (&NAME, Stray::Name),
            (&OTHER_NAME, Stray::Name),
            (&SECRET, Stray::Secret),
        ];
        kinds.into_iter().find(|(pattern, _)| pattern.is_match(words)).map(|(_, stray)| stray)
    }
}

impl Stray {
    /// Whether the built-in answer can't change what the program works out.
    pub fn has_obvious_answer(&self) -> bool {
        matches!(self, Self::Pause | Self::YesNo { about: Topic::Continuing | Topic::Quitting, .. })
    }

    /// Whether `answer` could be meant for this question.
    pub fn takes(&self, answer: &str) -> bool {
        match self {
            Self::Pause => answer.is_empty(),
            Self::Name => letters(answer).chars().count() > 1,
            Self::Secret => answer.chars().count() > 3,
            Self::YesNo { .. } => YES.iter().chain(&NO).any(|it| *it == answer.to_lowercase()),
        }
    }
}

impl Menu {
    /// A menu whose keys count from 1, or are letters.
    fn of_keys(lines: &[String]) -> Option<Self> {
        let keys: Vec<Vec<&str>> =
            lines.iter().map(|line| keys(line).into_iter().map(|(_, key)| key).collect()).collect();
        let all = || keys.iter().flatten();
        let is_letter = |key: &str| key.starts_with(char::is_alphabetic);
        let last = (1..).take_while(|n: &u8| all().any(|key| key.parse() == Ok(*n))).count();
        let by_letter = all().filter(|key| is_letter(key)).count() > 1;
        let is_key = |key: &&str| match key.parse::<usize>() {
            Ok(number) => last > 1 && (1..=last).contains(&number),
            Err(_) => by_letter,
        };
        all().any(is_key).then_some(())?;
        let is_option = |(line, keys): &(&String, &Vec<&str>)| {
            keys.iter().any(is_key)
                || line.starts_with("0.") && keys.len() == 1
                || QUIT.is_match(line)
        };
        let lines = lines.iter().zip(&keys).filter(is_option).map(|(line, _)| line.clone());
        Some(Self { lines: lines.collect() })
    }

    fn of_words(lines: &[String], word: &str) -> Option<Self> {
        let menu = Self { lines: lines.to_vec() };
        (word.parse::<f64>().is_err() && menu.offers(word) && menu.has_quit()).then_some(menu)
    }

    pub fn offers(&self, answer: &str) -> bool {
        let answer = answer.trim().to_lowercase();
        let has_word = |line: &String| words(line).any(|(_, word)| word.to_lowercase() == answer);
        match answer.chars().all(char::is_alphanumeric) {
            true => self.lines.iter().any(has_word),
            false => self.lines.iter().any(|line| line.to_lowercase().contains(&answer)),
        }
    }

    /// Whether it has a way out. A numbered list of things has none.
    pub fn has_quit(&self) -> bool {
        self.lines.iter().any(|line| QUIT.is_match(line))
    }

    /// Whether `other` has most of these options.
    pub fn is_in(&self, other: &Self) -> bool {
        let theirs: Vec<String> = other.lines.iter().map(|line| letters(line)).collect();
        let shared = self.lines.iter().filter(|line| theirs.contains(&letters(line)));
        shared.count() * 2 > self.lines.len()
    }

    /// The keys of "1. Yes, 2. No".
    fn yes_and_no(&self) -> Option<(String, String)> {
        let text = self.lines.join(" ").to_lowercase();
        let words: Vec<&str> = words(&text).map(|it| it.1).filter(|word| *word != "for").collect();
        let key = |label| {
            let is_option = |pair: &&[&str]| pair[1] == label && pair[0].parse::<u8>().is_ok();
            Some(words.windows(2).find(is_option)?[0].to_owned())
        };
        key("yes").zip(key("no"))
    }
}

/// The answers that a question such as "Again? (S/N)" offers, as it spells them.
fn yes_and_no(question: &str) -> Option<(String, String)> {
    let words: Vec<(usize, &str)> = words(question).collect();
    let is_in = |list: &[&str], word: &str| list.contains(&word.to_lowercase().as_str());
    let pair = words.windows(2).rev().find_map(|pair| {
        let [(start, yes), (end, no)] = *pair else { return None };
        let is_pair = question[start + yes.len()..end].contains(['/', '|', '\\']);
        (is_pair && is_in(&YES, yes) && is_in(&NO, no)).then_some((yes, no))
    });
    let english = |list: &[&str]| words.iter().map(|it| it.1).find(|word| is_in(&list[..2], word));
    let (yes, no) = pair.or_else(|| english(&YES).zip(english(&NO)))?;
    Some((yes.to_owned(), no.to_owned()))
}

/// What could be keys of a menu, with their offsets: small numbers, and letters as in "(a)dd".
fn keys(line: &str) -> Vec<(usize, &str)> {
    let is_key = |&(at, word): &(usize, &str)| {
        let (before, after) = (&line[..at], &line[at + word.len()..]);
        let is_digit = |c: char| c.is_ascii_digit();
        if word.len() <= 2 && word.chars().all(is_digit) {
            let has_fraction = after.strip_prefix('.').is_some_and(|it| it.starts_with(is_digit));
            let is_fraction = before.strip_suffix('.').is_some_and(|it| it.ends_with(is_digit));
            return !(has_fraction || is_fraction || before.ends_with(['$', '£', '€']));
        }
        let in_word = before
            .strip_suffix(['\'', '/', '.'])
            .is_some_and(|it| it.ends_with(char::is_alphabetic));
        let is_marked =
            after.trim_start().starts_with([')', ']', '.', ':', '=', '-', '>', '\'', '"']);
        word.len() == 1
            && !in_word
            && (is_marked || after.starts_with(" for ") || after.starts_with(" to "))
    };
    words(line).filter(is_key).collect()
}

/// The runs of letters and digits, with their offsets.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// `text` without a terminal's codes for colours and the like.
pub fn plain(text: &str) -> Cow<'_, str> {
    match text.contains('\x1b') {
        true => anstream::adapter::strip_str(text).to_string().into(),
        false => text.into(),
    }
}

/// The lines that these events print, trimmed and plain, without empty ones.
pub fn lines(events: &[Event]) -> Vec<String> {
    let mut lines = Vec::new();
    for event in events {
        if let Event::Text { text } | Event::Prompt { text, .. } = event {
            lines.extend(plain(text).lines().map(|line| line.trim().to_owned()));
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

/// What the last of `events` asks, if it is a prompt. For a prompt with no letters,
/// that is the nearest line above it that has some.
pub fn question(events: &[Event]) -> Option<String> {
    let (Event::Prompt { text, .. }, before) = events.split_last()? else { return None };
    let (text, has_letters) = (plain(text), |text: &str| text.contains(char::is_alphabetic));
    let above = match before.last() {
        Some(Event::Text { text: above }) if !has_letters(&text) => plain(above),
        _ => return Some(text.into_owned()),
    };
    Some(above.trim_end().lines().rfind(|line| has_letters(line)).unwrap_or(&text).to_owned())
}

/// Each prompt of a dialogue, with the number of its event.
fn prompts(timeline: &[Event]) -> impl Iterator<Item = (usize, Prompt)> {
    let places = (0..timeline.len()).filter(|&at| matches!(timeline[at], Event::Prompt { .. }));
    places.map(|at| (at, Prompt::read(&timeline[..=at], None)))
}

/// The options and the prompt of the program's first menu, and the number of that prompt's event.
pub fn first_menu(timeline: &[Event]) -> Option<(usize, Vec<String>)> {
    prompts(timeline).find_map(|(at, prompt)| {
        let menu = prompt.menu.as_ref().filter(|it| it.has_quit() || prompt.asks_for_choice())?;
        Some((at, menu.lines.iter().cloned().chain([prompt.question.trim().to_owned()]).collect()))
    })
}
