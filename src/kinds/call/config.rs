//! Reads the keys of cases that call a Python function, or watch a demonstration of one.

use schemars::JsonSchema;
use serde::Deserialize;

pub use super::value::{MAX_DEPTH, Value, by_key};

use crate::config::table::{Table, keys};
use crate::course::{Case, Kind, Suite};
use crate::diag::Diagnostic;
use crate::model::Language;

/// How a suite treats the function that it tests.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(rename = "FunctionKeys")]
pub struct SuiteKeys {
    /// Python statements that run first, in the program's own globals.
    #[serde(default)]
    pub setup: String,
    /// The name, in these cases, of a function that students may name as they like.
    pub any_name: Option<String>,
    /// With `any_name`: the function may take its arguments in any order.
    #[serde(default)]
    pub any_order: bool,
    /// When to try the file as a program, and leave the mark to a person if that works.
    pub fallback: Option<Fallback>,
}

/// The failures of a function after which its file is tried as a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fallback {
    /// Any failed case.
    Wrong,
    /// The function is missing, takes other arguments, reads its own input, or returns
    /// a value of another build.
    OtherShape,
}

/// The keys that a case may set, and its suite may set for all of its cases.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "SharedCallKeys")]
pub struct SharedKeys {
    /// A tuple will do for a list, and a list for a tuple.
    tuple_or_list: Option<bool>,
    /// The function must leave its arguments as they were.
    unchanged: Option<bool>,
}

/// The keys that belong to one case alone.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "CallKeys")]
pub struct Keys {
    /// A Python expression that calls the student's code.
    call: Option<String>,
    /// Python statements that run just before the call.
    prepare: Option<String>,
    /// The expected value, as a Python literal.
    returns: Option<String>,
    /// The name of the exception that the call must raise.
    raises: Option<String>,
    /// Running the file must print this function's docstring and call it.
    demo: Option<String>,
    /// What to type if the demonstration asks: strings, numbers or lists of them.
    #[serde(default)]
    inputs: Vec<Answer>,
    /// A call that only these functions make leaves the `demo` to a person.
    #[serde(default)]
    not_through: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this cannot be typed, expected strings, numbers or lists of them")]
enum Answer {
    Text(String),
    Whole(i64),
    Real(f64),
    List(Vec<Answer>),
}

/// One call, and what must come of it.
#[derive(Clone, Debug)]
pub struct Call {
    pub prepare: String,
    pub expression: String,
    pub returns: Option<Value>,
    pub raises: Option<String>,
    pub tuple_or_list: bool,
    pub unchanged: bool,
}

/// A run of the whole file, which must show a function's docstring and call it.
#[derive(Clone, Debug)]
pub struct Demo {
    pub function: String,
    pub answers: Vec<Value>,
    pub not_through: Vec<String>,
}

impl SuiteKeys {
    pub fn read(root: &Table) -> Result<Self, Diagnostic> {
        let own: Self = root.read()?;
        if let Some(name) = &own.any_name {
            check_name(root, "any_name", name)?;
        } else if own.any_order {
            let help = "add `any_name = \"NAME\"`, or remove `any_order`";
            return Err(root.error("any_order", "`any_order` goes with `any_name`", help));
        }
        Ok(own)
    }
}

impl Call {
    /// The arguments, where the call is of one function on literals alone.
    pub fn literal_arguments(&self) -> Option<Vec<Value>> {
        let (name, rest) = self.expression.split_once('(')?;
        let inside = rest.strip_suffix(')').filter(|_| is_name(name.trim()))?;
        match Value::parse(&format!("[{inside}]")) {
            Ok(Value::List(arguments)) if self.prepare.is_empty() => Some(arguments),
            _ => None,
        }
    }
}

impl Case {
    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Whether this is a call that expects nothing yet: `markwell record` fills it in.
    pub fn awaits_value(&self) -> bool {
        let writes = self.expected.stdout.is_some() || !self.expected.files.is_empty();
        self.call().is_some_and(|call| call.returns.is_none() && call.raises.is_none() && !writes)
    }
}

/// Gives `case` its kind, if its `table` has `call` or `demo`. `root` is the suite's table.
pub fn read(table: &Table, root: &Table, suite: &Suite, case: &mut Case) -> Result<(), Diagnostic> {
    let Some(kind) = kind(table, root, &suite.calls)? else { return Ok(()) };
    if suite.recipe.language != Some(Language::Python) || suite.recipe.run.is_some() {
        let help = "test a `.py` program with no `run` command, or feed it with `stdin`";
        return Err(root.error("program", "functions can be called in Python 3 only", help));
    }
    let way = case.expected.way;
    for (key, gap) in [("tolerance", way.tolerance), ("relative_tolerance", way.relative_tolerance)]
    {
        if gap.is_some_and(|gap| !gap.is_finite() || gap < 0.0) {
            let place = if table.has(key) { table } else { root };
            return Err(place.error(
                key,
                "a tolerance is 0 or more",
                "write a small number, such as 0.001",
            ));
        }
    }
    case.kind = kind;
    Ok(())
}

fn kind(table: &Table, root: &Table, suite: &SuiteKeys) -> Result<Option<Kind>, Diagnostic> {
    let own: Keys = table.read()?;
    match (own.call.clone(), own.demo.clone()) {
        (Some(expression), None) => {
            refuse(table, &["inputs", "not_through"], "a case with `call`")?;
            for table in [table, root] {
                refuse(table, &["checker", "exit", "or_exit"], "a case with `call`")?;
            }
            let call = call(table, root, &expression, own)?;
            let uses = |name: &String| expression.contains(name) || call.prepare.contains(name);
            if let Some(name) = suite.any_name.as_ref().filter(|name| !uses(name)) {
                let message = format!("this case does not call `{name}`, the suite's `any_name`");
                return Err(table.error("call", message, "move it to a suite of its own"));
            }
            Ok(Some(Kind::Call(Box::new(call))))
        }
        (None, Some(function)) => {
            let others = ["prepare", "returns", "raises", "stdin", "stdin_file", "expect_files"];
            let outputs = ["stdout", "stdout_file", "stdout_any"];
            for idle in [&others[..], &outputs, keys::<SharedKeys>()] {
                refuse(table, idle, "a case with `demo`")?;
            }
            check_name(table, "demo", &function)?;
            let answers = own.inputs.into_iter().map(Value::from).collect();
            Ok(Some(Kind::Demo(Box::new(Demo { function, answers, not_through: own.not_through }))))
        }
        (Some(_), Some(_)) => {
            Err(table.error("demo", "this case has both `call` and `demo`", "make two cases"))
        }
        (None, None) => {
            for idle in [keys::<Keys>(), keys::<SharedKeys>()] {
                refuse(table, idle, "a case with no `call` or `demo`")?;
            }
            Ok(None)
        }
    }
}

fn call(table: &Table, root: &Table, expression: &str, own: Keys) -> Result<Call, Diagnostic> {
    if expression.trim().is_empty() {
        return Err(table.error("call", "this call is empty", "write one, as in \"area(3, 4)\""));
    }
    if own.returns.is_some() && own.raises.is_some() {
        let message = "this case has both `returns` and `raises`";
        return Err(table.error("raises", message, "keep one of them"));
    }
    if let Some(name) = &own.raises {
        check_name(table, "raises", name)?;
    }
    let returns = own.returns.map(|text| Value::parse(&text)).transpose().map_err(|why| {
        let help = "write it as Python shows it, a string in quotes of its own: \"'yes'\", \
                    \"[1, 2.5]\", \"True\"";
        table.error("returns", format!("this is no Python literal: {why}"), help)
    })?;
    let (near, far): (SharedKeys, SharedKeys) = (table.read()?, root.read()?);
    Ok(Call {
        prepare: own.prepare.unwrap_or_default(),
        expression: expression.trim().to_owned(),
        returns,
        raises: own.raises,
        tuple_or_list: near.tuple_or_list.or(far.tuple_or_list).unwrap_or(false),
        unchanged: near.unchanged.or(far.unchanged).unwrap_or(false),
    })
}

/// A key that is read and then ignored would mislead whoever wrote it.
fn refuse(table: &Table, idle: &[&str], place: &str) -> Result<(), Diagnostic> {
    idle.iter().find(|key| table.has(key)).map_or(Ok(()), |key| {
        Err(table.error(key, format!("`{key}` has no effect on {place}"), "remove it"))
    })
}

fn check_name(table: &Table, key: &str, name: &str) -> Result<(), Diagnostic> {
    if is_name(name) {
        return Ok(());
    }
    let help = "write the name alone, with no brackets or dots";
    Err(table.error(key, format!("`{name}` is not a Python name"), help))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric())
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl From<Answer> for Value {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Text(text) => Self::Str(text),
            Answer::Whole(whole) => Self::Int(whole.into()),
            Answer::Real(real) => Self::Float(real),
            Answer::List(items) => Self::List(items.into_iter().map(Self::from).collect()),
        }
    }
}
