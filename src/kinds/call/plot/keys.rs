//! Reads the `plot` key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::table::Table;
use crate::diag::Result;
use crate::runtime::Value;

#[derive(Deserialize, JsonSchema)]
pub struct PlotKeys {
    /// What a matplotlib plot must show, or a list of several plots. `true` accepts any plot.
    #[schemars(with = "Option<PlotKey>")]
    plot: Option<toml::Value>,
}

/// For the schema. The key is read table by table, which gives better errors.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code)]
enum PlotKey {
    Any(bool),
    One(Box<OneKeys>),
    Several(Vec<OneKeys>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneKeys {
    /// The kind of plot.
    kind: Option<Kind>,
    /// The title of the plot or of its figure.
    title: Option<String>,
    /// The label of the x axis.
    xlabel: Option<String>,
    /// The label of the y axis.
    ylabel: Option<String>,
    /// The texts of the legend, in any order.
    legend: Option<Vec<String>>,
    /// The x values, or the categories, or the edges of a histogram's bins.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    x: Option<Vec<toml::Value>>,
    /// The y values, or the rows of an image. `markwell record` fills in an empty list.
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    y: Option<Vec<toml::Value>>,
    /// Several series in one plot, in any order.
    series: Option<Vec<SeriesKeys>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SeriesKeys {
    /// The default is the plot's `kind`.
    kind: Option<Kind>,
    /// The name of the series in the legend.
    label: Option<String>,
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    x: Option<Vec<toml::Value>>,
    #[schemars(with = "Option<Vec<serde_json::Value>>")]
    y: Option<Vec<toml::Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Line,
    Scatter,
    Bar,
    #[serde(alias = "barh")]
    HorizontalBar,
    #[serde(alias = "hist")]
    Histogram,
    Pie,
    Box,
    Image,
}

impl Kind {
    pub fn name(self) -> String {
        toml::Value::try_from(self).ok().and_then(|it| it.try_into().ok()).unwrap_or_default()
    }
}

/// The plots that a case expects. With none, any plot passes.
#[derive(Clone, Debug, Default)]
pub struct Plots(pub Vec<Wanted>);

#[derive(Clone, Debug)]
pub struct Wanted {
    pub kind: Option<Kind>,
    /// The title, the x label and the y label.
    pub texts: [Option<String>; 3],
    pub legend: Option<Vec<String>>,
    pub series: Vec<WantedSeries>,
    /// It has no key, or an empty list, for `record` to fill in.
    pub is_unrecorded: bool,
}

/// An empty `x` or `y` is not checked. For an image, `x` is the shape and `y` has all the values.
#[derive(Clone, Debug)]
pub struct WantedSeries {
    pub kind: Option<Kind>,
    pub label: Option<String>,
    pub x: Vec<Value>,
    pub y: Vec<Value>,
}

/// The keys of [`Wanted::texts`].
pub const TEXT_KEYS: [&str; 3] = ["title", "xlabel", "ylabel"];

impl Plots {
    pub fn read(case: &Table) -> Result<Option<Self>> {
        let tables = match case.read::<PlotKeys>()?.plot {
            None => return Ok(None),
            Some(toml::Value::Boolean(true)) => Vec::new(),
            Some(toml::Value::Table(_)) => Vec::from_iter(case.child("plot")?),
            Some(toml::Value::Array(list)) if !list.is_empty() => case.children("plot")?,
            Some(_) => {
                let help = "write `plot = { kind = \"line\" }`, or `plot = true` for any plot";
                return Err(case.error("plot", "`plot` must say what to expect", help));
            }
        };
        tables.iter().map(Wanted::read).collect::<Result<_>>().map(|all| Some(Self(all)))
    }

    pub fn is_unrecorded(&self) -> bool {
        self.0.iter().any(|plot| plot.is_unrecorded)
    }
}

impl Wanted {
    fn read(table: &Table) -> Result<Self> {
        let OneKeys { kind, title, xlabel, ylabel, legend, x, y, series } = table.read_all()?;
        let own = (x.is_some() || y.is_some()).then_some(SeriesKeys { kind, label: None, x, y });
        if own.is_some() && series.is_some() {
            let message = "this plot has both `series` and its own `x` or `y`";
            return Err(table.error("series", message, "move them into a series"));
        }
        let texts = [title, xlabel, ylabel];
        let has_text = texts.iter().any(Option::is_some) || legend.is_some();
        let mut is_unrecorded = match &series {
            Some(series) => series.is_empty(),
            None => own.is_none() && kind.is_none() && !has_text,
        };
        let (tables, mut all) = (table.children("series")?, Vec::new());
        for (keys, table) in series.into_iter().flatten().zip(&tables).chain(own.zip(Some(table))) {
            is_unrecorded |= [&keys.x, &keys.y].into_iter().flatten().any(Vec::is_empty);
            all.push(WantedSeries::read(table, SeriesKeys { kind: keys.kind.or(kind), ..keys })?);
        }
        Ok(Self { kind, texts, legend, series: all, is_unrecorded })
    }
}

impl WantedSeries {
    fn read(table: &Table, SeriesKeys { mut kind, label, x, y }: SeriesKeys) -> Result<Self> {
        let (x, mut y) = (x.unwrap_or_default(), y.unwrap_or_default());
        if y.first().is_some_and(toml::Value::is_array) {
            kind = kind.or(Some(Kind::Image));
        }
        let mut shape = vec![y.len().into()];
        while let Some(toml::Value::Array(first)) = y.first().filter(|_| kind == Some(Kind::Image))
        {
            let length = first.len();
            let rows = y.iter().map(|row| row.as_array().filter(|row| row.len() == length));
            let uneven = || table.error("y", "the rows differ in length", "make them equally long");
            let rows = rows.collect::<Option<Vec<_>>>().ok_or_else(uneven)?;
            y = rows.into_iter().flatten().cloned().collect();
            shape.push(length.into());
        }
        let values = |key: &str, list: Vec<toml::Value>| -> Result<Vec<Value>> {
            let help = "write numbers, dates, or text in quotes";
            let error = || table.error(key, format!("`{key}` has an invalid item"), help);
            list.into_iter().map(value).collect::<Option<_>>().ok_or_else(error)
        };
        let (mut x, mut y) = (values("x", x)?, values("y", y)?);
        if kind == Some(Kind::Image) {
            if !x.is_empty() || (shape.len() == 1 && !y.is_empty()) {
                return Err(table.error(
                    "y",
                    "an image has only `y`",
                    "write it as a list of rows",
                ));
            }
            return Ok(Self { kind, label, x: if y.is_empty() { Vec::new() } else { shape }, y });
        }
        let edges = usize::from(kind == Some(Kind::Histogram));
        if !x.is_empty() && !y.is_empty() && x.len() != y.len() + edges {
            let message = format!("`x` has {} values, and `y` has {}", x.len(), y.len());
            let help =
                ["give both the same number", "give the edges of the bins, which are one more"];
            return Err(table.error("x", message, help[edges]));
        }
        // The categories of horizontal bars are on the y axis, but are easily written as `x`.
        let is_text = |values: &[Value]| values.iter().any(|it| it.text().is_some());
        if kind == Some(Kind::HorizontalBar) && (is_text(&x) || (x.is_empty() && !is_text(&y))) {
            std::mem::swap(&mut x, &mut y);
        }
        Ok(Self { kind, label, x, y })
    }
}

fn value(item: toml::Value) -> Option<Value> {
    Some(match item {
        toml::Value::Integer(integer) => Value::Int(integer.into()),
        toml::Value::Float(real) => Value::Float(real),
        toml::Value::String(text) => Value::Str(text),
        toml::Value::Datetime(date) => Value::Str(date.to_string()),
        _ => return None,
    })
}
