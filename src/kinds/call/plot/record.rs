//! Writes the reference's plots into the `plot` key.

use toml::{Table, Value as Toml};
use toml_edit::{Item, TableLike};

use super::drawn::{self, Plot, Series};
use super::judge::{distance, kinds, problems};
use super::keys::{Kind, Plots, TEXT_KEYS};
use super::series::rounded;
use crate::config::emit;
use crate::kinds::call::data::{Rules, iso_date};
use crate::kinds::call::judge::DriverReply;
use crate::kinds::record::CaseEdit;
use crate::model::Failure;
use crate::runtime::Value;

/// Longer lists are written on several lines.
const LINE_LENGTH: usize = 90;

/// A TOML document with the keys of the drawn plot for each expected one. It has no keys for one
/// that is already right. A case with one plot that has no keys gets all the plots.
pub fn answer(rules: Rules, wanted: &Plots, reply: &DriverReply) -> Result<String, Failure> {
    let mut plots = drawn::plots(reply);
    plots.retain(|plot| !plot.is_elsewhere && (!plot.series.is_empty() || plot.has_unknown));
    let mut all = Vec::new();
    for want in &wanted.0 {
        let is_blank = want.kind.is_none() && want.series.is_empty() && want.legend.is_none();
        if wanted.0.len() == 1 && is_blank && want.texts.iter().all(Option::is_none) {
            // A figure that is saved and then changed is reported twice.
            let has_same_data = |a: &Table, b: &Table| {
                ["x", "y", "series"].iter().all(|it| a.get(*it) == b.get(*it))
            };
            all.extend(plots.iter().rev().map(keys));
            all.dedup_by(|a, b| has_same_data(a, b));
            all.reverse();
            all.retain(|keys| !keys.is_empty());
            if all.is_empty() {
                return Err(Failure::new("draws a plot that Markwell can't read")
                    .advise("Write `plot = true` to show it to the marker, or check its texts."));
            }
            break;
        }
        let distances = plots.iter().map(|plot| distance(&problems(rules, want, plot)));
        let nearest = distances.enumerate().min_by_key(|(_, distance)| *distance);
        let (at, (_, wrong)) = nearest.ok_or_else(|| Failure::new("draws too few plots"))?;
        let plot = plots.remove(at);
        all.push(if wrong == 0 && !want.is_unrecorded { Table::new() } else { keys(&plot) });
    }
    Ok(emit::document(&Table::from_iter([("plot".to_owned(), all.into())])))
}

fn keys(plot: &Plot) -> Table {
    let mut table = Table::new();
    // Bars that touch are reported both as a histogram and as bars.
    let is_repeat = |bars: &Series| {
        let values = |it: &Series| Value::List(it.y.concat());
        let mut histograms = plot.series.iter().filter(|it| it.kind == Kind::Histogram);
        bars.kind == Kind::Bar && histograms.any(|it| values(it).order(&values(bars)).is_eq())
    };
    let drawn = Vec::from_iter(plot.series.iter().filter(|it| !is_repeat(it)));
    let own = kinds(drawn.iter().map(|it| it.kind));
    if let [kind] = own[..] {
        table.insert("kind".to_owned(), kind.name().into());
    }
    for (key, texts) in TEXT_KEYS.into_iter().zip(&plot.texts) {
        table.extend(texts.first().map(|text| (key.to_owned(), (*text).into())));
    }
    if !plot.legend.is_empty() {
        table.insert("legend".to_owned(), plot.legend.clone().into());
    }
    let series = |series: &Series| {
        let kind = (own.len() > 1).then(|| ("kind".to_owned(), series.kind.name().into()));
        let label = series.label.filter(|it| drawn.len() > 1 && plot.legend.contains(it));
        let label = label.map(|label| ("label".to_owned(), label.into()));
        Table::from_iter(kind.into_iter().chain(label).chain(data(series)))
    };
    let mut all = Vec::from_iter(drawn.iter().copied().map(series));
    // Each box is reported as a series, and each bar may be one.
    let is_single = |it: &&Series| it.y.first().is_some_and(|y| y.len() == 1);
    if own.len() == 1 && drawn.iter().all(is_single) && all.iter().all(|it| it.len() == 2) {
        let joined = |key: &str| {
            let items = all.iter().filter_map(|it| it.get(key)?.as_array()).flatten();
            (key.to_owned(), Toml::Array(items.cloned().collect()))
        };
        all = vec![Table::from_iter(["x", "y"].map(joined))];
    }
    match all.len() {
        0 | 1 => table.extend(all.into_iter().flatten()),
        _ => table.extend([("series".to_owned(), all.into())]),
    }
    table
}

fn data(series: &Series) -> Table {
    let list = |readings: &[&[Value]]| {
        // A reading in which some positions have no label says too little.
        let values = readings.first().filter(|all| all.iter().all(|it| it.text() != Some("")))?;
        Some(Vec::from_iter(values.iter().map(item)))
    };
    let (mut x, mut y) = (list(&series.x), list(&series.y));
    if series.kind == Kind::Image {
        let shape = series.x.first().into_iter().flat_map(|shape| shape.iter().skip(1));
        for size in shape.rev().filter_map(Value::index).filter(|size| *size > 0) {
            y = y.map(|all| all.chunks(size).map(|row| Toml::Array(row.to_vec())).collect());
        }
        x = None;
    }
    let named = [("x", x), ("y", y)].into_iter();
    named.filter_map(|(key, values)| Some((key.to_owned(), Toml::Array(values?)))).collect()
}

fn item(value: &Value) -> Toml {
    match (value.text(), value.real().map_or(f64::NAN, rounded)) {
        (Some(text), _) => iso_date(text).unwrap_or_else(|| text.to_owned()).into(),
        (_, whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => (whole as i64).into(),
        (_, number) => number.into(),
    }
}

/// Puts what [`answer`] gave into the `case`. A plot that has keys gets no others.
pub fn update(case: &mut dyn TableLike, answer: &[u8], edit: &mut CaseEdit) -> Result<(), Failure> {
    let document = String::from_utf8_lossy(answer).parse::<toml_edit::DocumentMut>();
    let recorded = document.ok().and_then(|mut it| it.remove("plot")?.into_array_of_tables().ok());
    let (Some(recorded), Some(old)) = (recorded, case.get_mut("plot")) else { return Ok(()) };
    let mut recorded = Vec::from_iter(recorded.iter().map(laid_out));
    if old.as_table_like().is_some_and(TableLike::is_empty) {
        case.remove("plot");
        let item = match recorded.len() {
            1 => Item::Table(recorded.remove(0)),
            _ => Item::ArrayOfTables(recorded.into_iter().collect()),
        };
        case.insert("plot", item);
        edit.fills = true;
        return Ok(());
    }
    for (at, new) in recorded.iter().enumerate().filter(|(_, new)| !new.is_empty()) {
        let own = if old.is_table_like() { Some(&mut *old) } else { old.get_mut(at) };
        if let Some(own) = own.and_then(Item::as_table_like_mut) {
            update_one(own, new, edit)?;
        }
        if let Some(inline) = old.as_inline_table_mut() {
            inline.fmt();
        }
    }
    Ok(())
}

fn update_one(
    old: &mut dyn TableLike,
    new: &toml_edit::Table,
    edit: &mut CaseEdit,
) -> Result<(), Failure> {
    let is_data = |key: &str| ["x", "y", "series"].contains(&key);
    let is_empty = |item: &Item| item.as_array().is_some_and(toml_edit::Array::is_empty);
    let has_data = old.iter().any(|(key, _)| is_data(key));
    let fills = old.is_empty() || old.iter().any(|(key, item)| is_data(key) && is_empty(item));
    if has_data && !new.iter().any(|(key, _)| is_data(key)) {
        return Err(Failure::new("draws data that can't be recorded").advise(
            "It has too many values, or is of another kind. Check only the plot's texts.",
        ));
    }
    // Filling in the data must not change what the instructor wrote.
    let is_replaced = |key: &str| match is_data(key) {
        true => has_data || old.is_empty(),
        false => old.is_empty() || (old.contains_key(key) && !fills),
    };
    let keys = ["kind", "title", "xlabel", "ylabel", "legend", "x", "y", "series"];
    let mut replaced = Vec::from_iter(keys.into_iter().filter(|key| is_replaced(key)));
    // Without its kind, the data of a histogram or an image could not be read.
    replaced.extend((has_data && !old.contains_key("kind")).then_some("kind"));
    for key in replaced {
        match new.get(key) {
            Some(item) => drop(old.insert(key, item.clone())),
            None => drop(old.remove(key)),
        }
    }
    *(if fills { &mut edit.fills } else { &mut edit.overwrites }) = true;
    Ok(())
}

/// A copy that has no position in a document, with its long lists on several lines.
fn laid_out(table: &toml_edit::Table) -> toml_edit::Table {
    let mut copy = toml_edit::Table::from_iter(table.iter().map(|(key, it)| (key, it.clone())));
    for list in copy.iter_mut().filter_map(|(_, item)| item.as_array_mut()) {
        if list.to_string().len() <= LINE_LENGTH {
            continue;
        }
        let mut used = LINE_LENGTH;
        for item in list.iter_mut() {
            let length = item.to_string().trim().len() + 2;
            used = if used + length > LINE_LENGTH { length } else { used + length };
            item.decor_mut().set_prefix(if used == length { "\n    " } else { " " });
        }
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    copy
}
