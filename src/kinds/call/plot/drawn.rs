//! Reads the figures that `runtime/markwell_plot/capture.py` reports. The values are untrusted.

use super::keys::Kind;
use crate::kinds::call::judge::DriverReply;
use crate::model::Evidence;
use crate::runtime::Value;

/// The driver sends the second before it renders a figure, and the first to go on with the case.
/// Each restarts the sandbox's clock.
pub const CLOCK_MARKERS: [&str; 2] = ["\u{1}markwell step\u{2}", "\u{1}markwell pause\u{2}"];

/// One plot of a figure.
pub struct Plot<'a> {
    /// The number of its figure.
    pub figure: usize,
    /// A notebook showed it before the cell that the case names.
    pub is_elsewhere: bool,
    /// What may count as the title, the x label and the y label.
    pub texts: [Vec<&'a str>; 3],
    pub legend: Vec<&'a str>,
    pub other_texts: Vec<&'a str>,
    pub series: Vec<Series<'a>>,
    /// It also has something that is no series of a known kind.
    pub has_unknown: bool,
}

pub struct Series<'a> {
    pub kind: Kind,
    pub label: Option<&'a str>,
    /// The ways to read the values, such as by label and by position. The best comes first.
    pub x: Vec<&'a [Value]>,
    /// Empty if there were too many values to send.
    pub y: Vec<&'a [Value]>,
}

/// Whether the driver sent all the figures.
pub fn were_read(reply: &DriverReply) -> bool {
    reply.has("all figures")
}

pub fn plots(reply: &DriverReply) -> Vec<Plot<'_>> {
    let mut all = Vec::new();
    for values in reply.all("figure") {
        if let [number, Value::List(plots), Value::Bool(is_elsewhere)] = values {
            all.extend(plots.iter().filter_map(|it| plot(it, number.index()?, *is_elsewhere)));
        }
    }
    all
}

/// The pictures of the figures with these numbers.
pub fn pictures(reply: &DriverReply, figures: &[usize]) -> Vec<Evidence> {
    let picture = |values: &[Value]| match values {
        [number, Value::Bytes(png)] if figures.contains(&number.index()?) => {
            Evidence::picture("Plot", png)
        }
        _ => None,
    };
    reply.all("picture").filter_map(picture).take(figures.len()).collect()
}

fn plot(value: &Value, figure: usize, is_elsewhere: bool) -> Option<Plot<'_>> {
    let [title, xlabel, ylabel, legend, others, all, Value::Bool(has_unknown)] =
        value.sequence()?
    else {
        return None;
    };
    Some(Plot {
        figure,
        is_elsewhere,
        texts: [title, xlabel, ylabel].map(texts),
        legend: texts(legend),
        other_texts: texts(others),
        series: all.sequence()?.iter().filter_map(series).collect(),
        has_unknown: *has_unknown,
    })
}

fn series(value: &Value) -> Option<Series<'_>> {
    let [kind, label, x, y] = value.sequence()? else { return None };
    let [x, y]: [Option<Vec<_>>; 2] =
        [x, y].map(|all| all.sequence()?.iter().map(Value::sequence).collect());
    let kind = toml::Value::from(kind.text()?).try_into().ok()?;
    Some(Series { kind, label: label.text(), x: x?, y: y? })
}

fn texts(list: &Value) -> Vec<&str> {
    list.sequence().into_iter().flatten().filter_map(Value::text).collect()
}
