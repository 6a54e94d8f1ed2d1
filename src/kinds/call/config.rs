//! The keys of cases that call a function, or check a demonstration of one.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::data::csv::Csv;
use super::form::{Form, FormKeys};
use super::harness::{Caller, check_class, check_compiled, choose_header_language, takes_notebook};
use super::notebook::keys::{CellKeys, Position, PositionKeys};
use super::plot::{PlotKeys, Plots};
use crate::compare::expect::tolerance_error;
use crate::config::helpers;
use crate::config::table::{Table, keys};
use crate::diag::Result;
use crate::kinds::context::CaseRef;
use crate::kinds::io::Expected;
use crate::kinds::keys::{CaseSource, KeySet, Level, one_of, reject};
use crate::languages::{self, CallHarness};
use crate::model::Recipe;
use crate::runtime::Value;

/// How a suite treats the function that it tests.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct SuiteKeys {
    /// Code that comes before every call. In Python it runs in the program's own globals.
    #[serde(default)]
    pub setup: String,
    /// The name, in these cases, of a function that students may name as they like.
    pub any_name: Option<String>,
    /// With `any_name`: the function may take its arguments in any order.
    #[serde(default)]
    pub any_order: bool,
    /// When to run the file as a program. If that works, the mark needs manual review.
    pub fallback: Option<Fallback>,
    #[serde(skip)]
    pub notebook: CellKeys,
}

/// The failures of a function after which its file is tried as a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fallback {
    /// Any failed case.
    Wrong,
    /// The function is missing, takes other arguments, reads its own input, or returns
    /// a value of another structure.
    OtherShape,
}

#[derive(Deserialize, JsonSchema)]
struct SharedKeys {
    /// Accept a tuple for a list, and a list for a tuple.
    tuple_or_list: Option<bool>,
    /// The function must not change its arguments.
    unchanged: Option<bool>,
    /// Accept the rows of an array or a table, and the items of a list, in any order.
    ignore_row_order: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct CaseKeys {
    /// An expression in the program's language that calls the student's code.
    call: Option<String>,
    /// Statements that run just before the call.
    prepare: Option<String>,
    /// The expected value, as a Python literal.
    returns: Option<String>,
    /// A CSV file beside the suite that holds the expected array or table.
    returns_file: Option<String>,
    /// The name of the exception that the call must raise.
    raises: Option<String>,
    /// Running the file must print this function's docstring and call it.
    demo: Option<String>,
    /// What to type if the demonstration asks: strings, numbers or lists of them.
    #[serde(default)]
    inputs: Vec<Input>,
    /// If only these functions make the call, the `demo` needs manual review.
    #[serde(default)]
    not_through: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "not an input, expected strings, numbers or lists of them")]
enum Input {
    Text(String),
    Integer(i64),
    Float(f64),
    List(Vec<Input>),
}

pub fn key_sets() -> Vec<KeySet> {
    let files = &["returns_file"];
    vec![
        KeySet::of::<SuiteKeys>(Level::Suite),
        KeySet { file_keys: files, answer_keys: files, ..KeySet::of::<CaseKeys>(Level::Case) },
        KeySet::of::<PlotKeys>(Level::Case),
        KeySet::of::<SharedKeys>(Level::Both),
        KeySet::of::<FormKeys>(Level::Case),
        KeySet { map_keys: &["cells"], ..KeySet::of::<CellKeys>(Level::Suite) },
        KeySet::of::<PositionKeys>(Level::Case),
    ]
}

pub type Case<'a> = CaseRef<'a, FunctionCase>;
/// A case with the call that it makes.
pub type CallCase<'a> = (&'a Case<'a>, &'a Call);

#[derive(Clone, Debug)]
pub struct FunctionCase {
    pub suite: Arc<SuiteKeys>,
    caller: Caller,
    /// What the run must print and write, besides passing `script`.
    pub expected: Expected,
    pub test: Test,
}

#[derive(Clone, Debug)]
pub enum Test {
    Call(Call),
    Demo(Demo),
}

/// One call and its expected result.
#[derive(Clone, Debug)]
pub struct Call {
    pub prepare: String,
    /// The code of `call`, `script` or `doctest`.
    pub expression: String,
    pub form: Form,
    pub position: Position,
    pub returns: Option<Value>,
    /// The inner `None` is an empty file, which `record` fills in.
    pub returns_file: Option<Option<Arc<Csv>>>,
    pub raises: Option<String>,
    pub plot: Option<Arc<Plots>>,
    pub tuple_or_list: bool,
    pub ignore_row_order: bool,
    pub unchanged: bool,
}

/// A run of the whole file, which must show a function's docstring and call it.
#[derive(Clone, Debug, Default)]
pub struct Demo {
    pub function: String,
    pub answers: Vec<Value>,
    pub not_through: Vec<String>,
}

impl Call {
    pub fn expects_nothing(&self) -> bool {
        self.records_value() && !self.compares_value() && self.raises.is_none()
    }

    pub fn compares_value(&self) -> bool {
        self.returns.is_some() || self.returns_file.is_some()
    }

    /// A call with `plot` often returns a figure, so its value counts only if the case says so.
    pub fn records_value(&self) -> bool {
        self.form.is_expression() && (self.plot.is_none() || self.compares_value())
    }

    /// Whether a file or a plot is left empty for `record` to fill in.
    pub fn has_gap(&self) -> bool {
        matches!(self.returns_file, Some(None))
            || self.plot.as_ref().is_some_and(|plots| plots.is_unrecorded())
    }

    /// The same call, which passes with any value and any plot.
    pub fn without_expected(&self) -> Self {
        let plot = self.plot.as_ref().map(|_| Arc::default());
        Self { returns: None, returns_file: None, raises: None, plot, ..self.clone() }
    }

    /// The arguments, if the call is of one function and has only literal arguments.
    pub fn literal_arguments(&self) -> Option<Vec<Value>> {
        let (name, rest) = self.expression.split_once('(')?;
        let inside = rest.strip_suffix(')').filter(|_| is_name(name.trim()))?;
        match Value::parse(&format!("[{inside}]")) {
            Ok(Value::List(arguments)) if self.prepare.is_empty() && self.form.is_expression() => {
                Some(arguments)
            }
            _ => None,
        }
    }
}

impl FunctionCase {
    /// `None` for a language whose calls a driver makes.
    pub fn harness(&self) -> Option<&'static dyn CallHarness> {
        let Caller::Compiled(language) = self.caller else { return None };
        languages::get(language).call_harness()
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.test {
            Test::Call(call) => Some(call),
            Test::Demo(_) => None,
        }
    }
}

/// What a case inherits from its suite.
pub struct Defaults {
    keys: Arc<SuiteKeys>,
    recipe: Recipe,
    /// Whether some student's program may be a notebook.
    takes_notebook: bool,
}

impl Defaults {
    pub fn read(suite: &Table, recipe: &mut Recipe) -> Result<Self> {
        choose_header_language(suite, recipe)?;
        let takes_notebook = takes_notebook(suite, recipe)?;
        let has_plot = suite.children("case")?.iter().any(|case| case.has("plot"));
        if has_plot && !recipe.packages.iter().any(|name| name == "matplotlib") {
            recipe.packages.push("matplotlib".to_owned());
        }
        let keys = SuiteKeys { notebook: CellKeys::read(suite, takes_notebook)?, ..suite.read()? };
        if let Some(name) = &keys.any_name {
            check_name(suite, "any_name", name)?;
        } else if keys.any_order {
            let help = "add `any_name = \"NAME\"`, or remove `any_order`";
            return Err(suite.error("any_order", "`any_order` needs `any_name`", help));
        }
        Ok(Self { keys: Arc::new(keys), recipe: recipe.clone(), takes_notebook })
    }

    /// Reads a case, if it has code, `plot` or `demo`.
    pub fn read_case(
        &self,
        source: &CaseSource,
        expected: &Expected,
    ) -> Result<Option<FunctionCase>> {
        let CaseSource { table, suite, .. } = *source;
        let is_function =
            ["call", "script", "doctest", "plot", "demo"].iter().any(|key| table.has(key));
        PositionKeys::check(table, self.takes_notebook)?;
        let caller = if is_function { Caller::of(suite, &self.recipe)? } else { Caller::Driver };
        if let Caller::Compiled(language) = caller {
            check_compiled(language, table, suite)?;
        }
        let Some(test) = read_test(source, &self.keys, caller)? else { return Ok(None) };
        if let Some(key) = expected.options.invalid_tolerance() {
            return Err(tolerance_error(if table.has(key) { table } else { suite }, key));
        }
        Ok(Some(FunctionCase {
            suite: self.keys.clone(),
            caller,
            expected: expected.clone(),
            test,
        }))
    }
}

fn read_test(source: &CaseSource, suite: &SuiteKeys, caller: Caller) -> Result<Option<Test>> {
    let CaseSource { table, suite: root, .. } = *source;
    let reject = |table, keys: &[&[&str]], case: &str| {
        reject(table, &keys.concat(), &format!("on a case with {case}"), "remove it")
    };
    let own: CaseKeys = table.read()?;
    match (Form::read(table, root, own.call.clone())?, own.demo.clone()) {
        (Some((expression, form)), None) => {
            let by_run = ["checker", "exit", "or_exit"];
            let key = if matches!(form, Form::Program) { "`plot`" } else { "`call`" };
            reject(table, &[&["inputs", "not_through"], &by_run], key)?;
            reject(root, &[&by_run], key)?;
            let call = read_call(source, &expression, form, own, caller)?;
            let uses = |name: &String| expression.contains(name) || call.prepare.contains(name);
            if let Some(name) = suite.any_name.as_ref().filter(|name| !uses(name)) {
                let message = format!("this case does not call `{name}`, the suite's `any_name`");
                return Err(table.error("call", message, "move it to a suite of its own"));
            }
            Ok(Some(Test::Call(call)))
        }
        (None, Some(function)) => {
            let others = ["prepare", "returns", "raises", "stdin", "stdin_file", "expect_files"];
            let outputs = ["stdout", "stdout_file", "stdout_any", "returns_file", "plot"];
            reject(table, &[&others, &outputs, keys::<SharedKeys>()], "`demo`")?;
            check_name(table, "demo", &function)?;
            let answers = own.inputs.into_iter().map(Value::from).collect();
            Ok(Some(Test::Demo(Demo { function, answers, not_through: own.not_through })))
        }
        (Some(_), Some(_)) => {
            Err(table.error("demo", "this case has both `call` and `demo`", "make two cases"))
        }
        (None, None) => {
            reject(
                table,
                &[keys::<CaseKeys>(), keys::<SharedKeys>(), keys::<PositionKeys>()],
                "no `call` or `demo`",
            )?;
            Ok(None)
        }
    }
}

fn read_call(
    source: &CaseSource,
    expression: &str,
    form: Form,
    own: CaseKeys,
    caller: Caller,
) -> Result<Call> {
    let CaseSource { table, suite: root, .. } = *source;
    let is_compiled = caller != Caller::Driver;
    // The call of a void function is easily written as a statement.
    let expression = if is_compiled { expression.trim().trim_end_matches(';') } else { expression };
    if expression.trim().is_empty() && form.is_expression() {
        return Err(table.error("call", "this call is empty", "write one, as in \"area(3, 4)\""));
    }
    let (returns, file, raises) = (&own.returns, &own.returns_file, &own.raises);
    let given = [("returns", returns), ("returns_file", file), ("raises", raises)];
    one_of(table, given.map(|(key, value)| (key, value.as_ref())))?;
    match &own.raises {
        Some(name) if is_compiled => check_class(table, name)?,
        Some(name) => check_name(table, "raises", name)?,
        None => {}
    }
    let parse = if is_compiled { Value::parse_with_aliases } else { Value::parse };
    let returns = own.returns.map(|text| parse(&text)).transpose().map_err(|why| {
        let help = "write it as Python shows it, with inner quotes for a string: \"'yes'\", \
                    \"[1, 2.5]\", \"True\"";
        table.error("returns", format!("invalid Python literal: {why}"), help)
    })?;
    let (case, suite): (SharedKeys, SharedKeys) = (table.read()?, root.read()?);
    Ok(Call {
        prepare: own.prepare.unwrap_or_default(),
        expression: if form.is_expression() { expression.trim() } else { expression.trim_end() }
            .to_owned(),
        form,
        position: Position::read(table)?,
        returns,
        returns_file: own.returns_file.map(|path| read_csv(source, &path)).transpose()?,
        raises: own.raises,
        plot: Plots::read(table)?.map(Arc::new),
        ignore_row_order: case.ignore_row_order.or(suite.ignore_row_order).unwrap_or(false),
        tuple_or_list: case.tuple_or_list.or(suite.tuple_or_list).unwrap_or(false),
        unchanged: case.unchanged.or(suite.unchanged).unwrap_or(false),
    })
}

fn read_csv(source: &CaseSource, path: &str) -> Result<Option<Arc<Csv>>> {
    let bytes = helpers::file(source.table, "returns_file", path, source.helpers)?;
    Ok(Csv::read(&source.table.beside(path), &bytes)?.map(Arc::new))
}

fn check_name(table: &Table, key: &str, name: &str) -> Result<()> {
    if is_name(name) {
        return Ok(());
    }
    let help = "write only the name, with no brackets or dots";
    Err(table.error(key, format!("`{name}` is not a Python name"), help))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric())
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl From<Input> for Value {
    fn from(input: Input) -> Self {
        match input {
            Input::Text(text) => Self::Str(text),
            Input::Integer(integer) => Self::Int(integer.into()),
            Input::Float(float) => Self::Float(float),
            Input::List(items) => Self::List(items.into_iter().map(Self::from).collect()),
        }
    }
}
