//! Expected text, and the ways of comparing with it.

use std::fmt::Display;

use regex::bytes::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::{Diagnostic, Result};
use crate::model::{Blob, Files};

/// Texts of which any one must match. There is at least one.
#[derive(Clone, Debug)]
pub struct Expect(pub Vec<Alternative>);

#[derive(Clone, Debug)]
pub struct Alternative {
    pub text: Blob,
    pub options: CompareOptions,
    /// `text`, compiled, where it is compared as a regular expression.
    pub pattern: Option<Regex>,
}

/// How two texts are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CompareOptions {
    pub compare: Compare,
    pub trim: bool,
    pub after_last_input: bool,
    pub ignore_case: bool,
    pub ignore_ascii_case: bool,
    pub ignore_line_order: bool,
    pub tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// The keys that choose a [`CompareOptions`], in a suite, a case or one text.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct CompareKeys {
    /// How output is compared. The default is "exact".
    compare: Option<Compare>,
    /// Ignore the difference between upper and lower case.
    ignore_case: Option<bool>,
    /// The same, for the letters A to Z only.
    ignore_ascii_case: Option<bool>,
    /// Accept the lines in any order. A repeated line must be there equally often.
    ignore_line_order: Option<bool>,
    /// Ignore white space at the start and the end of the whole text.
    trim: Option<bool>,
    /// Also accept output that is correct from the last line of input onwards, as VPL does.
    after_last_input: Option<bool>,
    /// How far a number may be from the expected one.
    tolerance: Option<f64>,
    /// The same, as a fraction of the expected number.
    relative_tolerance: Option<f64>,
}

pub fn tolerance_error(table: &Table, key: &str) -> Diagnostic {
    table.error(key, "a tolerance must be 0 or more", "write a small number, such as 0.001")
}

impl CompareOptions {
    /// The key of a tolerance that is negative or not finite.
    pub fn invalid_tolerance(self) -> Option<&'static str> {
        let is_invalid = |value: f64| !value.is_finite() || value < 0.0;
        let all = [("tolerance", self.tolerance), ("relative_tolerance", self.relative_tolerance)];
        all.into_iter().find(|(_, value)| value.is_some_and(is_invalid)).map(|(key, _)| key)
    }

    pub fn with(self, keys: &CompareKeys) -> Self {
        Self {
            compare: keys.compare.unwrap_or(self.compare),
            ignore_case: keys.ignore_case.unwrap_or(self.ignore_case),
            ignore_ascii_case: keys.ignore_ascii_case.unwrap_or(self.ignore_ascii_case),
            ignore_line_order: keys.ignore_line_order.unwrap_or(self.ignore_line_order),
            trim: keys.trim.unwrap_or(self.trim),
            after_last_input: keys.after_last_input.unwrap_or(self.after_last_input),
            tolerance: keys.tolerance.or(self.tolerance),
            relative_tolerance: keys.relative_tolerance.or(self.relative_tolerance),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// Byte for byte.
    #[default]
    Exact,
    /// Ignores white space at the end of each line and of the whole.
    IgnoreTrailingSpace,
    /// The same words, however they are spaced.
    Tokens,
    /// Like `tokens`, with numbers equal within a tolerance.
    Numbers,
    /// The whole output matches a regular expression.
    Regex,
    /// The text appears somewhere in the output.
    Contains,
    /// A regular expression matches somewhere in the output.
    Search,
    /// Like `exact`, but the output may add one final line feed.
    OptionalFinalNewline,
    /// The output ends with the text, or with the text and one line feed.
    EndsWith,
    /// Like `numbers`, with the spacing compared exactly.
    SpacedNumbers,
    /// The same numbers, whatever text is around them, as in VPL.
    NumbersOnly,
    /// Like `numbers-only`, but other numbers may come first.
    LastNumbers,
    /// The output's words end with these, whatever the punctuation, as in VPL.
    LastWords,
}

impl Compare {
    /// Whether the expected text is a pattern or a part, so that it can't be recorded.
    pub fn is_partial(self) -> bool {
        matches!(self, Self::Regex | Self::Contains)
    }

    /// Whether each line can be compared by itself.
    fn works_by_line(self) -> bool {
        use Compare::{Exact, IgnoreTrailingSpace, Numbers, OptionalFinalNewline, SpacedNumbers};
        let whole = [Exact, IgnoreTrailingSpace, OptionalFinalNewline, SpacedNumbers];
        whole.contains(&self) || [Self::Tokens, Numbers].contains(&self)
    }
}

/// Text as a course file gives it: a string, or a table that can say more.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be text in quotes, or a table of `text` or `file` and how to compare"
)]
pub enum Text {
    Inline(String),
    Table(TextKeys),
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextKeys {
    /// The text itself.
    pub text: Option<String>,
    /// A file beside the suite that holds the text.
    pub file: Option<String>,
    #[serde(flatten)]
    pub options: CompareKeys,
}

/// Reads the texts of one table of a suite.
pub struct Texts<'a> {
    pub table: &'a Table<'a>,
    pub helpers: &'a Files,
    /// Keeps the bytes of files as saved, with any byte-order mark and CRLF.
    pub raw: bool,
    pub options: CompareOptions,
}

impl Text {
    pub fn file(path: String) -> Self {
        Self::Table(TextKeys { file: Some(path), ..TextKeys::default() })
    }
}

impl Texts<'_> {
    /// The bytes of `text`, which is the value of `key` or a part of it.
    pub fn bytes(&self, key: &str, text: &Text) -> Result<Blob> {
        match text {
            Text::Inline(text) | Text::Table(TextKeys { text: Some(text), file: None, .. }) => {
                Ok(Blob::new(text.clone()))
            }
            Text::Table(TextKeys { text: None, file: Some(path), .. }) => {
                let blob = helpers::file(self.table, key, path, self.helpers)?;
                Ok(if self.raw { blob } else { helpers::normalize_text(blob) })
            }
            Text::Table(_) => {
                Err(self.table.error(key, "this needs `text` or `file`", "give one of the two"))
            }
        }
    }

    pub fn expect(&self, key: &str, texts: &[Text]) -> Result<Expect> {
        if texts.is_empty() {
            return Err(self.table.error(key, "no output could match", "list at least one text"));
        }
        texts.iter().map(|text| self.alternative(key, text)).collect::<Result<_, _>>().map(Expect)
    }

    fn alternative(&self, key: &str, text: &Text) -> Result<Alternative> {
        let options = match text {
            Text::Inline(_) => self.options,
            Text::Table(keys) => self.options.with(&keys.options),
        };
        if options.invalid_tolerance().is_some() {
            return Err(tolerance_error(self.table, "tolerance"));
        }
        if options.ignore_line_order && !options.compare.works_by_line() {
            let message = "`ignore_line_order` does not work with this value of `compare`";
            let help = "set `ignore_line_order = false` here, or use `compare = \"tokens\"`";
            return Err(self.table.error(key, message, help));
        }
        let text = self.bytes(key, text)?;
        let is_pattern = matches!(options.compare, Compare::Regex | Compare::Search);
        let pattern = is_pattern.then(|| self.compile(key, &text, options)).transpose()?;
        Ok(Alternative { text, options, pattern })
    }

    /// The pattern must match the whole output, unless it is one to search for.
    fn compile(&self, key: &str, text: &[u8], with: CompareOptions) -> Result<Regex> {
        let help = "fix the pattern; look-around and back-references are not available";
        let invalid = |error: &dyn Display| regex_error(self.table, key, error, help);
        let pattern = str::from_utf8(text).map_err(|_| invalid(&"it is not UTF-8"))?;
        let ignore_case = with.ignore_case || with.ignore_ascii_case;
        let build = |pattern: &str| {
            let regex = RegexBuilder::new(pattern).case_insensitive(ignore_case).build();
            regex.map_err(|error| invalid(&error))
        };
        // First without the wrapping, which could pair up unbalanced brackets.
        let plain = build(pattern)?;
        let whole = || build(&format!(r"\A(?:{pattern})\z"));
        if with.compare == Compare::Search { Ok(plain) } else { whole() }
    }
}

pub fn regex_error(table: &Table, key: &str, error: &dyn Display, help: &str) -> Diagnostic {
    let report = error.to_string();
    let reason = report.rsplit("error: ").next().unwrap_or_default();
    table.error(key, format!("invalid regular expression: {reason}"), help)
}
