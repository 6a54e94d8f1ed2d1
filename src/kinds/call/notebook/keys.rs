//! The keys that only a suite for a notebook has.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::table::{Table, keys};
use crate::diag::Result;
use crate::kinds::keys::{SECONDS, check_range, one_of, reject};

const NOT_A_NOTEBOOK: &str = "unless the program is a notebook";

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct CellKeys {
    /// CPU seconds for each cell of a notebook. The default is 10, or `timeout` if that is more.
    pub cell_timeout: Option<f64>,
    /// Python code that runs before each cell, such as to seed random numbers.
    #[serde(default)]
    pub cell_setup: String,
    /// The instructor's code for cells, by id and in order. It replaces the student's copy.
    #[serde(default, deserialize_with = "in_order")]
    #[schemars(with = "std::collections::BTreeMap<String, String>")]
    pub cells: Vec<(String, String)>,
}

fn in_order<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<(String, String)>, D::Error> {
    let entry = |(id, code): (String, toml::Value)| match code {
        toml::Value::String(code) => Ok((id, code)),
        _ => Err(serde::de::Error::custom(format!("the cell `{id}` must be a string of code"))),
    };
    toml::Table::deserialize(from)?.into_iter().map(entry).collect()
}

impl CellKeys {
    pub fn read(suite: &Table, takes_notebook: bool) -> Result<Self> {
        if takes_notebook {
            reject(suite, &["any_name", "fallback"], "on a notebook", "remove it")?;
        } else {
            reject(suite, keys::<Self>(), NOT_A_NOTEBOOK, "remove it")?;
        }
        let own: Self = suite.read()?;
        check_range(suite, "cell_timeout", own.cell_timeout, SECONDS, "seconds").map(|()| own)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PositionKeys {
    /// Run the case just before the notebook's cell with this id or tag.
    before: Option<String>,
    /// Run the case just after that cell. The default is after the last cell.
    after: Option<String>,
}

impl PositionKeys {
    pub fn check(case: &Table, takes_notebook: bool) -> Result<()> {
        match takes_notebook {
            true => reject(case, &["demo"], "on a notebook", "use `call` or `script`"),
            false => reject(case, keys::<Self>(), NOT_A_NOTEBOOK, "remove it"),
        }
    }
}

/// Where in a notebook a case runs.
#[derive(Clone, Debug, serde::Serialize)]
pub enum Position {
    Before(String),
    After(String),
    End,
}

impl Position {
    pub fn read(case: &Table) -> Result<Self> {
        let PositionKeys { before, after } = case.read()?;
        let given = [("before", before.map(Self::Before)), ("after", after.map(Self::After))];
        Ok(one_of(case, given)?.map_or(Self::End, |(_, position)| position))
    }
}
