//! What the Python drivers are told about a call. It never holds an expected value.

use regex::regex;

use super::config::{Call, Case};
use super::form::Form;
use super::notebook::keys::Position;
use super::plot::CLOCK_MARKERS;
use crate::kinds::context::SuiteContext;
use crate::languages;
use crate::model::Files;
use crate::notebook::{Notebook, is_notebook};
use crate::runtime::Value;
use crate::syntax::names::is_python_builtin;

/// Reserved in the reply for the messages that follow a value.
const SPARE_BYTES: u64 = 512;

pub type Fields = Vec<(&'static str, Value)>;

/// The student's function that is called instead of the suite's `any_name`.
#[derive(Clone, Default)]
pub struct Binding {
    pub function: String,
    /// For each parameter, the index of the case's argument. Empty keeps the case's order.
    pub order: Vec<usize>,
}

pub fn dictionary(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    Value::Dict(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// The field that limits a reply of which the sandbox keeps `bytes`.
pub fn limit(bytes: u64) -> (&'static str, Value) {
    ("limit", Value::Int((bytes - SPARE_BYTES).into()))
}

/// `redefined` is the result of [`redefined_builtins`].
pub fn for_call(case: &Case, call: &Call, binding: &Binding, redefined: Value) -> Fields {
    let (form, examples) = match &call.form {
        Form::Expression => ("call", Vec::new()),
        Form::Program => ("program", Vec::new()),
        Form::Script { .. } => ("script", Vec::new()),
        Form::Doctest(all) => ("doctest", all.iter().map(|it| it.source.as_str().into()).collect()),
    };
    let code = if examples.is_empty() { call.expression.as_str() } else { "" };
    vec![
        ("setup", case.suite.setup.as_str().into()),
        ("prepare", call.prepare.as_str().into()),
        ("form", form.into()),
        ("call", code.into()),
        ("examples", Value::List(examples)),
        ("scored", Value::Bool(matches!(call.form, Form::Script { out_of: Some(_) }))),
        ("watch", Value::Bool(call.unchanged)),
        ("any_name", case.suite.any_name.as_deref().unwrap_or_default().into()),
        ("function", binding.function.as_str().into()),
        ("order", Value::List(binding.order.iter().copied().map(Value::from).collect())),
        ("redefined", redefined),
        plot(call, true),
    ]
}

/// The field that asks for the figures of a case with `plot`, with their pictures if it `renders`.
pub fn plot(call: &Call, renders: bool) -> (&'static str, Value) {
    let shown = match (&call.form, &call.position) {
        (Form::Program, Position::After(_)) => "cell",
        (Form::Program, _) => "all",
        _ => "",
    };
    let markers = Value::Tuple(CLOCK_MARKERS.map(Value::from).into());
    let fields = [("shown", shown.into()), ("renders", Value::Bool(renders)), ("markers", markers)];
    ("plot", if call.plot.is_some() { dictionary(fields) } else { Value::None })
}

/// The built-in names that the reference defines, so that students must define them too. The
/// variables of a notebook are answers, so they count as well.
pub fn redefined_builtins(context: &SuiteContext, for_notebook: bool) -> Value {
    let known = &context.reference_facts.redefined[usize::from(for_notebook)];
    known.get_or_init(|| defined_builtins(context.reference, for_notebook)).clone()
}

fn defined_builtins(reference: &Files, for_notebook: bool) -> Value {
    let mut names = Vec::new();
    for (path, bytes) in reference.iter().filter(|(path, _)| for_notebook || !is_notebook(path)) {
        let (source, definition) = if is_notebook(path) {
            let cells = Notebook::parse(bytes).into_iter().flat_map(|notebook| notebook.cells);
            let sources = Vec::from_iter(cells.filter(|it| it.is_run()).map(|it| it.source));
            (sources.join("\n").into(), regex!(r"(?m)^(?:(?:def|class) +(\w+)|(\w+) *=[^=])"))
        } else if languages::of_file(path).is_some_and(|it| it.info().has_call_harness) {
            (String::from_utf8_lossy(bytes), regex!(r"(?m)^(?:def|class) +(\w+)"))
        } else {
            continue;
        };
        let found = definition.captures_iter(&source).map(|found| found.extract::<1>().1[0]);
        names.extend(found.filter(|name| is_python_builtin(name)).map(Value::from));
    }
    Value::List(names)
}
