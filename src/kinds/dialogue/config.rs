//! The keys of a dialogue: how to answer the program, and what must happen.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::number::Number;
use crate::compare::expect::{Expect, Text, Texts, regex_error};
use crate::config::table::{Table, keys};
use crate::diag::Result;
use crate::kinds::io::Expected;
use crate::kinds::keys::{CaseSource, KeySet, Level, reject};
use crate::languages;
use crate::model::Recipe;

#[derive(Deserialize, JsonSchema)]
struct SuiteKeys {
    /// Run the program in the headless JES, as Python 2.
    #[serde(default)]
    jes: bool,
    /// What is typed to start a JES program, such as "main()". The default finds it.
    entry: Option<String>,
    /// JES's `getPixels` gives at most this many, evenly spread. The default is all.
    max_pixels: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SharedKeys {
    /// Rules for answering prompts. A case's own are tried before its suite's.
    #[serde(default)]
    answers: Vec<RuleKeys>,
    /// Whether names, "press enter" and "play again?" are answered without a rule. The default is true.
    stray: Option<bool>,
    /// Python's first random numbers, each as a fraction of its range, from 0 up to 1.
    random: Option<Vec<f64>>,
    /// What happens if a `prints`, `asks` or `caption` of `expect` is not met. The default is "fail".
    miss: Option<OnMiss>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum OnMiss {
    /// The case fails.
    Fail,
    /// The case goes to manual review.
    Review,
}

#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
    /// The lines to type, in order. Stray prompts and those that `answers` match take none of them.
    say: Option<Vec<String>>,
    /// A dialogue with fixed text, turn by turn.
    #[serde(default)]
    dialogue: Vec<TurnKeys>,
    /// What must happen, in this order.
    #[serde(default)]
    expect: Vec<CheckKeys>,
    /// What must not happen.
    #[serde(default)]
    never: Vec<CheckKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RuleKeys {
    /// A regular expression for the prompt. Without it, the rule answers all other prompts.
    asks: Option<String>,
    /// The line to type each time, or a list of lines to type in turn.
    say: Say,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "not an answer, expected text in quotes, or a list of texts")]
pub enum Say {
    Always(String),
    InTurn(Vec<String>),
}

impl Say {
    pub fn lines(&self) -> &[String] {
        match self {
            Self::Always(line) => std::slice::from_ref(line),
            Self::InTurn(lines) => lines,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TurnKeys {
    /// All that the program prints in this turn, its prompt included.
    prints: Option<Text>,
    /// The line that is then typed.
    say: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CheckKeys {
    /// A regular expression for something printed, in a prompt or not.
    prints: Option<String>,
    /// The same for a prompt.
    asks: Option<String>,
    /// The same for a line that was typed.
    typed: Option<String>,
    /// The same for the file name of a picture that is shown.
    picture: Option<String>,
    /// The same for text on a picture that is shown.
    caption: Option<String>,
    /// The same for the file name of a sound that is played.
    sound: Option<String>,
    /// A number that is printed, in any format.
    number: Option<f64>,
    /// How far the printed number may be from `number`.
    within: Option<f64>,
    /// What this entry looks for, in words. Students read it in place of the pattern.
    label: Option<String>,
    /// What happens if this entry is not met. It overrides the case's `miss`.
    miss: Option<OnMiss>,
    /// How often it happens in the whole dialogue, in any order.
    times: Option<usize>,
}

pub fn key_sets() -> Vec<KeySet> {
    vec![
        KeySet::of::<SuiteKeys>(Level::Suite),
        KeySet::of::<CaseKeys>(Level::Case),
        KeySet::of::<SharedKeys>(Level::Both),
    ]
}

#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    pub jes: Option<Jes>,
    /// What the whole run must print and write.
    pub expected: Expected,
    pub rules: Vec<Rule>,
    pub ignores_strays: bool,
    /// Whether a miss of wording goes to manual review.
    reviews_wording: bool,
    pub random: Vec<f64>,
    pub turns: Vec<Turn>,
    pub expect: Vec<Check>,
    pub never: Vec<Check>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Jes {
    pub entry: Option<String>,
    pub max_pixels: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub asks: Option<Regex>,
    pub say: Say,
    /// Whether it is the case's, and not its suite's.
    pub is_own: bool,
}

#[derive(Clone, Debug)]
pub struct Turn {
    /// `None` accepts any output.
    pub prints: Option<Expect>,
    pub say: Option<String>,
}

/// Something to look for in a timeline.
#[derive(Clone, Debug)]
pub struct Check {
    pub target: Target,
    pub pattern: Pattern,
    pub times: Option<usize>,
    pub label: Option<String>,
    pub reviews_miss: bool,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Text(Regex),
    Number(Number),
}

/// A digit in a regular expression, other than in a count such as `{2}` or a range such as `0-9`.
static LITERAL_DIGIT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[^-{,0-9])[0-9]+($|[^-},0-9])").expect("it is valid"));

impl Check {
    /// Whether it looks for a particular number in the output.
    pub fn is_for_a_number(&self) -> bool {
        match &self.pattern {
            Pattern::Number(_) => true,
            Pattern::Text(regex) => {
                self.target == Target::Prints && LITERAL_DIGIT.is_match(regex.as_str())
            }
        }
    }

    /// Whether it looks for a terminal's codes, which are otherwise removed from the output.
    pub fn wants_escapes(&self) -> bool {
        let Pattern::Text(regex) = &self.pattern else { return false };
        let source = regex.as_str().to_lowercase();
        ["\x1b", r"\x1b", r"\u001b", "{1b}", r"\[3", r"\[9"].iter().any(|it| source.contains(it))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Prints,
    Asks,
    Typed,
    Picture,
    Caption,
    Sound,
}

impl Dialogue {
    /// The defaults that a suite's keys give its cases. JES sets the language in `recipe`.
    pub fn of_suite(suite: &Table, recipe: &mut Recipe) -> Result<Self> {
        let own: SuiteKeys = suite.read()?;
        if own.jes {
            recipe.language = Some(languages::JES);
        } else {
            reject(suite, &["entry", "max_pixels"], "outside JES", "add `jes = true`")?;
        }
        let jes = own.jes.then_some(Jes { entry: own.entry, max_pixels: own.max_pixels });
        Self { jes, ..Self::default() }.with(suite, false)
    }

    /// Reads a case, if its keys or its suite's make it a dialogue.
    pub fn read_case(&self, source: &CaseSource, expected: &Expected) -> Result<Option<Self>> {
        let CaseSource { table, helpers, .. } = *source;
        let mut own = keys::<CaseKeys>().iter().chain(keys::<SharedKeys>());
        if self.jes.is_none() && self.rules.is_empty() && !own.any(|key| table.has(key)) {
            return Ok(None);
        }
        reject(
            table,
            &["stdin", "stdin_file"],
            "in a dialogue",
            "type it with `answers` or `say`",
        )?;
        if expected.checker.is_some() {
            let help = "judge the dialogue with `expect`, or give the suite an `examiner`";
            return Err(table.error("checker", "a checker can't judge a dialogue", help));
        }
        let own: CaseKeys = table.read()?;
        let mut dialogue = Self { expected: expected.clone(), ..self.with(table, true)? };
        if let Some(lines) = own.say {
            check_lines(table, &lines)?;
            if dialogue.rules.iter().any(|rule| rule.is_own && rule.asks.is_none()) {
                let help = "give each rule of `answers` an `asks`, or remove `say`";
                return Err(table.error("say", "a rule also answers by position", help));
            }
            dialogue.rules.insert(0, Rule { asks: None, say: Say::InTurn(lines), is_own: true });
        }
        let texts = Texts { table, helpers, raw: false, options: expected.options };
        dialogue.turns = turns(table, own.dialogue, &texts)?;
        dialogue.expect = checks(table, "expect", own.expect, dialogue.reviews_wording)?;
        dialogue.never = checks(table, "never", own.never, false)?;
        let checks_no_output = dialogue.turns.iter().all(|turn| turn.prints.is_none());
        let has_no_checks = dialogue.expect.is_empty() && dialogue.never.is_empty();
        if checks_no_output && has_no_checks && expected.is_empty {
            let help = "add `expect`, `never`, `dialogue` or `stdout`";
            return Err(table.error("name", "this dialogue checks nothing", help));
        }
        Ok(Some(dialogue))
    }

    /// This dialogue, overridden by the [`SharedKeys`] of `table`.
    fn with(&self, table: &Table, is_case: bool) -> Result<Self> {
        let own: SharedKeys = table.read()?;
        if own.random.iter().flatten().any(|draw| !(0.0..1.0).contains(draw)) {
            let help = "write fractions from 0 up to 1: of three choices, 0.5 picks the second";
            return Err(table.error("random", "a random number is out of range", help));
        }
        let places = table.children("answers")?;
        let rules =
            own.answers.into_iter().zip(&places).map(|(keys, place)| rule(place, keys, is_case));
        Ok(Self {
            rules: rules.chain(self.rules.iter().cloned().map(Ok)).collect::<Result<_, _>>()?,
            ignores_strays: own.stray.map_or(self.ignores_strays, |stray| !stray),
            reviews_wording: own.miss.map_or(self.reviews_wording, |miss| miss == OnMiss::Review),
            random: own.random.unwrap_or_else(|| self.random.clone()),
            ..self.clone()
        })
    }
}

fn rule(table: &Table, keys: RuleKeys, is_own: bool) -> Result<Rule> {
    check_lines(table, keys.say.lines())?;
    let asks = keys.asks.map(|text| pattern(table, "asks", &text)).transpose()?;
    Ok(Rule { asks, say: keys.say, is_own })
}

fn check_lines(table: &Table, answers: &[String]) -> Result<()> {
    if answers.iter().any(|answer| answer.contains(['\n', '\r'])) {
        let help = "leave out the line feed: Markwell presses Enter after each answer";
        return Err(table.error("say", "an answer must be one line", help));
    }
    Ok(())
}

fn turns(table: &Table, all: Vec<TurnKeys>, texts: &Texts) -> Result<Vec<Turn>> {
    if !all.is_empty() {
        reject(table, &["answers", "say", "stray"], "beside `dialogue`", "keep one of the two")?;
    }
    let (count, mut turns) = (all.len(), Vec::new());
    for (TurnKeys { prints, say }, table) in all.into_iter().zip(&table.children("dialogue")?) {
        if say.is_none() && turns.len() + 1 < count {
            let help = "add `say`, or join its text to the next turn's";
            return Err(table.error("say", "only the last turn may type nothing", help));
        }
        check_lines(table, say.as_slice())?;
        let prints = prints.map(|text| Texts { table, ..*texts }.expect("prints", &[text]));
        turns.push(Turn { prints: prints.transpose()?, say });
    }
    Ok(turns)
}

fn checks(
    table: &Table,
    list: &str,
    all: Vec<CheckKeys>,
    reviews_wording: bool,
) -> Result<Vec<Check>> {
    let check = |(keys, table): (CheckKeys, Table)| {
        if list == "never" {
            reject(&table, &["times", "miss"], "in `never`", "move this entry to `expect`")?;
        }
        if keys.label.as_ref().is_some_and(|label| label.trim().is_empty()) {
            let help = "say in words what the entry looks for, such as \"the new balance\"";
            return Err(table.error("label", "the label is empty", help));
        }
        let (target, pattern) = subject(&table, &keys)?;
        let is_wording = matches!(
            (target, &pattern),
            (Target::Prints | Target::Asks | Target::Caption, Pattern::Text(_))
        );
        let reviews_miss =
            keys.miss.map_or(reviews_wording && is_wording, |it| it == OnMiss::Review);
        Ok(Check { target, pattern, times: keys.times, label: keys.label, reviews_miss })
    };
    all.into_iter().zip(table.children(list)?).map(check).collect()
}

/// The one thing that an entry looks for.
fn subject(table: &Table, keys: &CheckKeys) -> Result<(Target, Pattern)> {
    let targets = [
        ("prints", Target::Prints, &keys.prints),
        ("asks", Target::Asks, &keys.asks),
        ("typed", Target::Typed, &keys.typed),
        ("picture", Target::Picture, &keys.picture),
        ("caption", Target::Caption, &keys.caption),
        ("sound", Target::Sound, &keys.sound),
    ];
    let mut given =
        targets.into_iter().filter_map(|(key, at, text)| Some((key, at, text.as_ref()?)));
    match (given.next(), given.next(), keys.number) {
        (Some((key, target, text)), None, None) => {
            reject(table, &["within"], "without `number`", "remove it")?;
            Ok((target, Pattern::Text(pattern(table, key, text)?)))
        }
        (None, _, Some(value)) if !value.is_finite() => {
            Err(table.error("number", "the number must be finite", "look for it with `prints`"))
        }
        (None, _, Some(_)) if keys.within.is_some_and(|it| !(0.0..f64::INFINITY).contains(&it)) => {
            let help = "write a small number, such as 0.01";
            Err(table.error("within", "a tolerance must be 0 or more", help))
        }
        (None, _, Some(value)) => {
            Ok((Target::Prints, Pattern::Number(Number { value, within: keys.within })))
        }
        _ => {
            let help = "give it one of `prints`, `number`, `asks`, `typed`, `picture`, `caption` and `sound`";
            Err(table.error("", "each entry must look for exactly one thing", help))
        }
    }
}

fn pattern(table: &Table, key: &str, text: &str) -> Result<Regex> {
    let help = r"to match a character such as `(` or `?` itself, write '\(' in single quotes";
    let regex = RegexBuilder::new(text).case_insensitive(true).multi_line(true).build();
    regex.map_err(|error| regex_error(table, key, &error, help))
}
