//! Turns otter's tests into the code of cases.

use super::part::{Form, Test};
use crate::syntax::statements::{self, Function, Gives, Statement};

/// A test cell whose statements must print `output`. If the cell was never run, the output is
/// taken from its last statement where that is clear, and must otherwise be recorded.
pub fn of_cell(code: &[Statement], output: Option<&str>) -> Test {
    let Some((last, before)) = code.split_last() else {
        return Test { code: "pass".to_owned(), ..Test::default() };
    };
    let output = match (output, &last.form) {
        (Some(output), _) => output,
        (None, statements::Form::Expression(Gives::Truth)) => "True",
        (None, statements::Form::Expression(Gives::Text | Gives::Unknown)) => {
            let prepare = Vec::from_iter(before.iter().map(|it| &*it.text)).join("\n");
            return Test {
                form: Form::Unrecorded,
                code: last.text.clone(),
                prepare,
                ..Test::default()
            };
        }
        (None, _) => "",
    };
    let example = |it: &Statement| {
        let prompts = std::iter::once(">>>").chain(std::iter::repeat("..."));
        let line = |(prompt, line): (&str, &str)| {
            format!("{prompt}{}{line}", if line.is_empty() { "" } else { " " })
        };
        Vec::from_iter(prompts.zip(it.text.lines()).map(line))
    };
    let output =
        output.lines().map(|line| if line.trim().is_empty() { "<BLANKLINE>" } else { line });
    let lines = Vec::from_iter(code.iter().flat_map(example).chain(output.map(str::to_owned)));
    Test { form: Form::Doctest, code: lines.join("\n"), ..Test::default() }
}

/// An exception-based test. otter passes it the notebook's variable for each parameter, or `None`.
pub fn of_function(function: &Function) -> Test {
    let argument = |name: &String| match name.as_str() {
        "env" => "    env=globals(),\n".to_owned(),
        _ => format!("    {name}={name} if \"{name}\" in globals() else None,\n"),
    };
    let arguments = String::from_iter(function.parameters.iter().map(argument));
    let arguments = if arguments.is_empty() { arguments } else { format!("\n{arguments}") };
    let code = format!("{}\n\n{}({arguments})", function.definition, function.name);
    Test { code, ..Test::default() }
}
