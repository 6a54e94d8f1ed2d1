//! Checks the `needs` of a rubric's items.

use crate::config::table::Table;
use crate::diag::{Result, suggest};
use crate::model::text::one_line;
use crate::model::{Effect, Item, Rubric};

/// `tables` are the tables of the rubric's items, in the same order.
pub(super) fn check(rubric: &Rubric, tables: &[Table]) -> Result<()> {
    rubric
        .items
        .iter()
        .zip(tables)
        .try_for_each(|(item, table)| check_item(rubric, item, table))?;
    let cycle = cycle(rubric);
    let Some(&first) = cycle.first() else { return Ok(()) };
    let ids = cycle.iter().chain([&first]).map(|&at| format!("`{}`", rubric.items[at].id));
    let message = format!("these items need each other: {}", Vec::from_iter(ids).join(" needs "));
    Err(tables[first].error("needs", message, "remove one of these `needs`"))
}

fn check_item(rubric: &Rubric, item: &Item, table: &Table) -> Result<()> {
    if !item.needs.is_empty() && !matches!(item.effect, Effect::Adds(_)) {
        let message = "`needs` has no effect on a deduction or a cap, which earns nothing";
        return Err(table.error("needs", message, "put it on an item with positive `marks`"));
    }
    for (index, id) in item.needs.iter().enumerate() {
        let (message, help) = if *id == item.id {
            ("an item can't need itself".to_owned(), format!("remove `{id}` from the list"))
        } else if rubric.item(id).is_none() {
            let others = rubric.items.iter().filter(|other| other.id != item.id);
            let help = suggest(id, others.map(|other| other.id.as_str()));
            (format!("there is no item `{}`", one_line(id.as_str())), help)
        } else if item.needs[..index].contains(id) {
            (format!("`{id}` is listed twice"), "remove one".to_owned())
        } else {
            continue;
        };
        return Err(table.error("needs", message, help));
    }
    Ok(())
}

/// The indexes of the items of one cycle. It is empty if there is none.
fn cycle(rubric: &Rubric) -> Vec<usize> {
    let order = rubric.scoring_order();
    let stuck: Vec<usize> = (0..rubric.items.len()).filter(|at| !order.contains(at)).collect();
    // Each item that has no place in the order needs another such item.
    let (mut path, mut next) = (Vec::new(), stuck.first());
    while let Some(&at) = next {
        if let Some(start) = path.iter().position(|seen| *seen == at) {
            return path.split_off(start);
        }
        path.push(at);
        next =
            stuck.iter().find(|&&other| rubric.items[at].needs.contains(&rubric.items[other].id));
    }
    Vec::new()
}
