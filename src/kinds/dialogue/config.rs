//! The keys of a dialogue: how to answer the program, and what must happen.

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
}

#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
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
    pub pattern: Regex,
    pub times: Option<usize>,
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
        Self { jes, ..Self::default() }.with(suite)
    }

    /// Reads a case, if its keys or its suite's make it a dialogue.
    pub fn read_case(&self, source: &CaseSource, expected: &Expected) -> Result<Option<Self>> {
        let CaseSource { table, helpers, .. } = *source;
        let mut own = keys::<CaseKeys>().iter().chain(keys::<SharedKeys>());
        if self.jes.is_none() && self.rules.is_empty() && !own.any(|key| table.has(key)) {
            return Ok(None);
        }
        reject(table, &["stdin", "stdin_file"], "in a dialogue", "type it with `answers`")?;
        if expected.checker.is_some() {
            let help = "judge the dialogue with `expect`, or give the suite an `examiner`";
            return Err(table.error("checker", "a checker can't judge a dialogue", help));
        }
        let own: CaseKeys = table.read()?;
        let mut dialogue = Self { expected: expected.clone(), ..self.with(table)? };
        let texts = Texts { table, helpers, raw: false, options: expected.options };
        dialogue.turns = turns(table, own.dialogue, &texts)?;
        dialogue.expect = checks(table, "expect", own.expect)?;
        dialogue.never = checks(table, "never", own.never)?;
        let checks_no_output = dialogue.turns.iter().all(|turn| turn.prints.is_none());
        let has_no_checks = dialogue.expect.is_empty() && dialogue.never.is_empty();
        if checks_no_output && has_no_checks && expected.is_empty {
            let help = "add `expect`, `never`, `dialogue` or `stdout`";
            return Err(table.error("name", "this dialogue checks nothing", help));
        }
        Ok(Some(dialogue))
    }

    /// This dialogue, overridden by the [`SharedKeys`] of `table`.
    fn with(&self, table: &Table) -> Result<Self> {
        let own: SharedKeys = table.read()?;
        if own.random.iter().flatten().any(|draw| !(0.0..1.0).contains(draw)) {
            let help = "write fractions from 0 up to 1: of three choices, 0.5 picks the second";
            return Err(table.error("random", "a random number is out of range", help));
        }
        let places = table.children("answers")?;
        let rules = own.answers.into_iter().zip(&places).map(|(keys, place)| rule(place, keys));
        Ok(Self {
            rules: rules.chain(self.rules.iter().cloned().map(Ok)).collect::<Result<_, _>>()?,
            ignores_strays: own.stray.map_or(self.ignores_strays, |stray| !stray),
            random: own.random.unwrap_or_else(|| self.random.clone()),
            ..self.clone()
        })
    }
}

fn rule(table: &Table, keys: RuleKeys) -> Result<Rule> {
    match &keys.say {
        Say::Always(line) => check_lines(table, std::slice::from_ref(line))?,
        Say::InTurn(lines) => check_lines(table, lines)?,
    }
    let asks = keys.asks.map(|text| pattern(table, "asks", &text)).transpose()?;
    Ok(Rule { asks, say: keys.say })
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
        reject(table, &["answers", "stray"], "beside `dialogue`", "keep one of the two")?;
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

fn checks(table: &Table, list: &str, all: Vec<CheckKeys>) -> Result<Vec<Check>> {
    let check = |(keys, table): (CheckKeys, Table)| {
        if list == "never" {
            reject(&table, &["times"], "in `never`", "move this entry to `expect`")?;
        }
        let targets = [
            ("prints", Target::Prints, keys.prints),
            ("asks", Target::Asks, keys.asks),
            ("typed", Target::Typed, keys.typed),
            ("picture", Target::Picture, keys.picture),
            ("caption", Target::Caption, keys.caption),
            ("sound", Target::Sound, keys.sound),
        ];
        let mut given = targets.into_iter().filter_map(|(key, at, text)| Some((key, at, text?)));
        let (Some((key, target, text)), None) = (given.next(), given.next()) else {
            let help = "give it one of `prints`, `asks`, `typed`, `picture`, `caption` and `sound`";
            return Err(table.error("", "each entry must look for exactly one thing", help));
        };
        Ok(Check { target, pattern: pattern(&table, key, &text)?, times: keys.times })
    };
    all.into_iter().zip(table.children(list)?).map(check).collect()
}

fn pattern(table: &Table, key: &str, text: &str) -> Result<Regex> {
    let help = r"to match a character such as `(` or `?` itself, write '\(' in single quotes";
    let regex = RegexBuilder::new(text).case_insensitive(true).multi_line(true).build();
    regex.map_err(|error| regex_error(table, key, &error, help))
}
