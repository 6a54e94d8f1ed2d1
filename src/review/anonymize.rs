//! Removes a student's name, ids and file names from what a marker sees.
//!
//! Names are matched as runs of words, ignoring case and accents, so `Zoë O'Neil`
//! is also found in `zoe_oneil.py` and `ONeilZoe2`, and `Ann` is not found in `planning`.
//! No line is added or removed. A name that Markwell does not know can't be found.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use maud::{Markup, PreEscaped, html};
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::{Identity, SubmissionResult, path};

/// It is a valid identifier, so code stays readable.
const REPLACEMENT: &str = "ANONYMOUS";
/// Up to `MAX_GAP` of these may separate the words of one name.
const SEPARATORS: &str = " \u{a0}·_-.,'’@";
const MAX_GAP: usize = 2;
/// A shorter number would be found all over a program's output.
const MIN_DIGITS: usize = 3;
/// Parts of ids that identify nobody.
const GENERIC_WORDS: [&str; 6] = ["student", "group", "team", "user", "participant", "submission"];
/// The entries of `Identity::extra` that hold no personal detail.
const IMPERSONAL: [&str; 3] = ["lms", "section", "group"];

/// The default value changes nothing.
#[derive(Default)]
pub struct Anonymizer {
    /// Normalized with [`fold`].
    terms: HashSet<String>,
    /// Every prefix of a term, so that a search can stop early.
    prefixes: HashSet<String>,
    /// Pairs of a file's name or path and its replacement, the longest first.
    files: Vec<(String, String)>,
    /// How many files have been given a number.
    renamed: usize,
}

impl Anonymizer {
    pub fn of(record: &SubmissionResult) -> Self {
        let mut anonymizer = Self::default();
        anonymizer.add_identity(&record.who);
        anonymizer.add_files(record, record.files.iter().map(|file| file.path.as_str()));
        anonymizer
    }

    pub fn add_identity(&mut self, who: &Identity) {
        let details = who.extra.iter().filter(|(key, _)| !IMPERSONAL.contains(&key.as_str()));
        for id in details.flat_map(|(_, value)| value.split(' ')).chain([who.id.as_str()]) {
            self.add_term(&words(id).concat());
            self.add_term(&words(id.split('@').next().unwrap_or(id)).concat());
        }
        let mut parts = words(&who.id);
        parts.retain(|part| part.chars().count() > 2 && !GENERIC_WORDS.contains(&part.as_str()));
        // In `student-017` the number identifies nobody without the rest.
        parts.retain(|part| !is_number(part) || part.len() > MIN_DIGITS + 1);
        self.add_name(&parts);
        if let Some(name) = &who.name {
            self.add_name(&words(name));
            // Canvas names a download `leeann`, which does not show where `Ann Lee` splits.
            if let [joined] = words(name).as_slice()
                && joined.len() > 5
            {
                for (middle, _) in joined.char_indices().take(40) {
                    self.add_term(&format!("{}{}", &joined[middle..], &joined[..middle]));
                }
            }
            let spaced = name.split([' ', ',']).map(|part| words(part).concat());
            self.add_name(&spaced.filter(|part| !part.is_empty()).collect::<Vec<_>>());
        }
    }

    /// A name, its parts, and the ways in which people and download tools join them.
    fn add_name(&mut self, parts: &[String]) {
        for (index, part) in parts.iter().enumerate() {
            self.add_term(part);
            self.add_term(&[&parts[index..], &parts[..index]].concat().concat());
            for other in parts.iter().filter(|other| *other != part).take(8) {
                self.add_term(&format!("{part}{other}"));
                if let (Some(initial), 4..) = (other.chars().next(), part.len()) {
                    self.add_term(&format!("{initial}{part}"));
                }
            }
        }
    }

    fn add_term(&mut self, term: &str) {
        if term.chars().count() >= if is_number(term) { MIN_DIGITS } else { 2 } {
            self.prefixes.extend(term.char_indices().map(|(end, _)| term[..end].to_owned()));
            self.terms.insert(term.to_owned());
        }
    }

    /// A file keeps its name only if the assignment requires that name. Folders are removed.
    pub fn add_files<'a>(
        &mut self,
        record: &SubmissionResult,
        paths: impl Iterator<Item = &'a str>,
    ) {
        for path in paths {
            let name = path::name(path);
            let required = record.parts.keys().any(|pattern| path::name(pattern) == name);
            if !required && !self.files.iter().any(|(original, _)| original == name) {
                let extension = name.rsplit_once('.').map(|(_, extension)| extension);
                let extension =
                    extension.filter(|it| it.len() <= 5 && self.replace_names(*it) == *it);
                let extension = extension.map(|it| format!(".{it}")).unwrap_or_default();
                self.renamed += 1;
                self.files.push((name.to_owned(), format!("file-{}{extension}", self.renamed)));
            }
            if path != name {
                self.files.push((path.to_owned(), self.path(name).to_owned()));
            }
        }
        self.files.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    }

    /// The name to show for a file.
    pub fn path<'a>(&'a self, path: &'a str) -> &'a str {
        let renamed = self.files.iter().find(|(original, _)| original == path);
        renamed.map_or(path, |(_, replacement)| replacement)
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        // A name with no extension, such as `main`, is an ordinary word too.
        for (name, replacement) in self.files.iter().filter(|(name, _)| name.contains('.')) {
            let is_whole = |&(start, _): &(usize, &str)| {
                !text[..start].ends_with(|it: char| it.is_alphanumeric() || it == '-')
                    && !text[start + name.len()..].starts_with(char::is_alphanumeric)
            };
            let found = text.match_indices(name.as_str()).filter(is_whole);
            let ranges: Vec<_> = found.map(|(start, _)| start..start + name.len()).collect();
            text = replace(text, &ranges, replacement);
        }
        self.replace_names(text)
    }

    fn replace_names<'a>(&self, text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
        let text = text.into();
        let spans = if self.terms.is_empty() { Vec::new() } else { spans(&text) };
        let (mut ranges, mut next) = (Vec::new(), 0);
        while next < spans.len() {
            let length = self.longest_match(&text, &spans[next..]);
            ranges.extend(length.map(|it| spans[next].start..spans[next + it - 1].end));
            next += length.unwrap_or(1);
        }
        replace(text, &ranges, REPLACEMENT)
    }

    /// How many of the words at `spans` make up a term.
    fn longest_match(&self, text: &str, spans: &[Range<usize>]) -> Option<usize> {
        let (mut joined, mut longest) = (String::new(), None);
        for (index, span) in spans.iter().enumerate() {
            let word = &text[span.clone()];
            if let Some(previous) = index.checked_sub(1).map(|it| &spans[it]) {
                let gap = &text[previous.end..span.start];
                // The output `1 0 1` is not the id 101.
                let numbers = is_number(word) && is_number(&text[previous.clone()]) && gap != "-";
                let joins = gap.chars().all(|it| SEPARATORS.contains(it));
                if numbers || !joins || gap.chars().count() > MAX_GAP {
                    break;
                }
            }
            joined += &fold(word);
            // `Do` and `An` are names, but `do` and `an` are more often words.
            let plain = joined.len() == 2 && word.bytes().all(|it| it.is_ascii_lowercase());
            if !plain && self.terms.contains(&joined) {
                longest = Some(index + 1);
            }
            if !self.prefixes.contains(&joined) {
                break;
            }
        }
        longest
    }

    /// For markup that `maud` built, in which `<`, `>` and `"` are escaped in all text.
    pub fn markup(&self, markup: Markup) -> Markup {
        // A diff highlights one character, which may be in the middle of a name.
        static TEXT: LazyLock<Regex> = LazyLock::new(|| {
            let text = r"[^<]*<mark>[^<]*</mark>[^<]*|[^<]+";
            Regex::new(&format!("(?<text>{text})|<[^>]*>")).expect("a valid pattern")
        });
        static LABEL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"( (?:alt|title|aria-label)=")([^"]*)"#).expect("a valid pattern")
        });
        if self.terms.is_empty() && self.files.is_empty() {
            return markup;
        }
        let label =
            |found: &Captures| format!("{}{}", &found[1], self.replace_in_markup(&found[2]));
        let piece = |found: &Captures| match found.name("text") {
            Some(text) => self.replace_in_markup(text.as_str()),
            None => LABEL.replace_all(&found[0], label).into_owned(),
        };
        PreEscaped(TEXT.replace_all(&markup.0, piece).into_owned())
    }

    fn replace_in_markup(&self, markup: &str) -> String {
        let steps =
            [("<mark>", ""), ("</mark>", ""), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\"")];
        let text = steps.iter().fold(markup.to_owned(), |text, (from, to)| text.replace(from, to));
        match self.text(&text.replace("&amp;", "&")) {
            Cow::Borrowed(_) => markup.to_owned(),
            Cow::Owned(changed) => html! { (changed) }.0,
        }
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// `ranges` must be sorted. If there are none, `text` is returned unchanged.
fn replace<'a>(text: Cow<'a, str>, ranges: &[Range<usize>], with: &str) -> Cow<'a, str> {
    if ranges.is_empty() {
        return text;
    }
    let (mut result, mut done) = (String::new(), 0);
    for range in ranges {
        result.extend([&text[done..range.start], with]);
        done = range.end;
    }
    Cow::Owned(result + &text[done..])
}

/// In lower case, without accents.
fn fold(word: &str) -> String {
    word.nfkd().filter(|it| !is_combining_mark(*it)).flat_map(char::to_lowercase).collect()
}

fn words(text: &str) -> Vec<String> {
    spans(text).into_iter().map(|span| fold(&text[span])).collect()
}

/// The byte ranges of the words. A word also ends before a capital that follows a lower-case
/// letter, between a digit and a letter, and after each character of an unspaced script.
fn spans(text: &str) -> Vec<Range<usize>> {
    let unspaced = |letter: char| letter >= '\u{2e80}' || ('\u{e00}'..='\u{eff}').contains(&letter);
    let (mut spans, mut last) = (Vec::<Range<usize>>::new(), None::<char>);
    for (start, letter) in text.char_indices() {
        let (end, accent) = (start + letter.len_utf8(), is_combining_mark(letter));
        let continues = last.is_some_and(|last| {
            letter.is_alphanumeric()
                && !(unspaced(last) || unspaced(letter))
                && last.is_numeric() == letter.is_numeric()
                && !(last.is_lowercase() && letter.is_uppercase())
        });
        match spans.last_mut() {
            Some(span) if continues || (accent && last.is_some()) => span.end = end,
            _ if letter.is_alphanumeric() => spans.push(start..end),
            _ => {}
        }
        if !accent {
            last = Some(letter).filter(|it| it.is_alphanumeric());
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Digest, FileEntry};

    fn of(id: &str, name: &str) -> Anonymizer {
        let extra = [("email".to_owned(), "zq77@uni.example".to_owned())].into();
        let who = Identity { id: id.into(), name: Some(name.into()), extra };
        let file =
            FileEntry { path: "mine/zozo-pet.jpg".into(), digest: Digest::default(), size: 0 };
        Anonymizer::of(&SubmissionResult { who, files: vec![file], ..SubmissionResult::default() })
    }

    #[test]
    fn a_name_is_found_however_it_is_written() {
        let anonymizer = of("40117", "O'Neil, Zoë Ann");
        for name in ["Zoë", "ZOE", "zoe\u{308}", "zoe_oneil", "ONeilZoe", "zoneil", "O’Neil"] {
            assert_eq!(anonymizer.text(&format!("# {name}!")), "# ANONYMOUS!", "{name}");
        }
        assert_eq!(anonymizer.text("s40117, zq77@uni.example"), "sANONYMOUS, ANONYMOUS");
        assert_eq!(anonymizer.text("show('zozo-pet.jpg')"), "show('file-1.jpg')");
        assert_eq!(anonymizer.text("In mine/zozo-pet.jpg:"), "In file-1.jpg:");
        assert_eq!(of("101", "leeann").text("Ann Lee"), "ANONYMOUS");
        assert_eq!(of("7", "王小明").text("作者王小明写"), "作者ANONYMOUS写");
    }

    #[test]
    fn other_words_and_numbers_stay() {
        let text = "planning an annual 1 0 1 and 1010 for a student, then do 7";
        for anonymizer in [of("101", "Ann Do"), of("student-7", "An Lee"), of("7", "Lee")] {
            assert_eq!(anonymizer.text(text), text);
        }
    }

    #[test]
    fn a_name_is_removed_from_labels_and_around_a_highlighted_character() {
        let markup = html! { span.ann { "<A" mark { "n" } "n&" } img alt="Ann"; "a" mark { "b" } };
        let expected = "<span class=\"ann\">&lt;ANONYMOUS&amp;</span><img alt=\"ANONYMOUS\">\
                        a<mark>b</mark>";
        assert_eq!(of("1", "Ann").markup(markup).0, expected);
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn the_name_is_removed_and_every_line_is_kept(name in "[A-Z][a-zé]{3,8}", around in "(\\PC|\n){0,30}") {
            let text = format!("{around}\n{name}\n{around}");
            let replacement = of("1", &name).text(&text).into_owned();
            prop_assert_eq!(replacement.matches('\n').count(), text.matches('\n').count());
            prop_assert!(replacement.lines().all(|line| line != name));
        }
    }
}
