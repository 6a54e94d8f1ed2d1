//! The three ways to write a function case's code: `call`, `script` and `doctest`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::doctest::{self, Example};
use crate::config::table::Table;
use crate::diag::Result;
use crate::kinds::keys::{one_of, reject};
use crate::model::Points;

#[derive(Deserialize, JsonSchema)]
pub struct FormKeys {
    /// Python statements, such as `assert`s. The case passes if they raise no exception.
    script: Option<String>,
    /// Examples as Python's prompt shows them: `>>> code`, followed by its output.
    doctest: Option<String>,
    /// If the last statement of `script` is a number, it is a score out of this many.
    out_of: Option<Points>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// An expression, whose value is compared.
    Expression,
    Script {
        out_of: Option<Points>,
    },
    Doctest(Vec<Example>),
    /// No code: the case checks the plots of the whole program.
    Program,
}

impl Form {
    pub fn is_expression(&self) -> bool {
        matches!(self, Self::Expression)
    }

    /// The case's code and its form, if it has any. `call` is the value of that key.
    pub fn read(
        case: &Table,
        suite: &Table,
        call: Option<String>,
    ) -> Result<Option<(String, Self)>> {
        let FormKeys { script, doctest, out_of } = case.read()?;
        if script.is_none() {
            reject(case, &["out_of"], "on a case with no `script`", "remove it")?;
        } else if out_of.as_ref().is_some_and(|most| !most.is_positive()) {
            return Err(case.error("out_of", "`out_of` must be above 0", "write the full score"));
        }
        let given = one_of(case, [("call", call), ("script", script), ("doctest", doctest)])?;
        let has_plot = case.has("plot");
        let whole = (has_plot && !case.has("demo")).then(|| ("plot", String::new()));
        let Some((key, code)) = given.or(whole) else { return Ok(None) };
        let form = match key {
            "call" => return Ok(Some((code, Self::Expression))),
            "plot" => {
                reject(case, &["prepare"], "on a case with no `call`", "use `setup`")?;
                Self::Program
            }
            _ if code.trim().is_empty() => {
                return Err(case.error(key, format!("this `{key}` is empty"), "write its code"));
            }
            "script" => Self::Script { out_of },
            _ => Self::Doctest(doctest::parse(&code).map_err(|why| {
                case.error(key, why, "write each example as `>>> code`, with its output below")
            })?),
        };
        let place = format!("on a case with `{key}`");
        let place = if key == "plot" { "on a case with no `call`".to_owned() } else { place };
        let of_values = ["returns", "returns_file", "raises", "unchanged", "tuple_or_list"];
        let of_data = ["tolerance", "relative_tolerance", "ignore_row_order"];
        let others = [&of_values[..], if has_plot { &[] } else { &of_data }].concat();
        reject(case, &others, &place, "use `call`, or check that in the code")?;
        reject(suite, &["any_name"], &place, "move the case to a suite of its own")?;
        Ok(Some((code, form)))
    }
}
