//! Outlines Python 2 and 3.
//!
//! [`collect`] records scopes, bindings and mentions of names. [`resolve`] then applies Python's
//! scoping rules, so that a variable called `max` is not the built-in, and an alias of it is.

mod bind;
mod blocks;
mod collect;
mod expression;
mod module;
mod resolve;

use super::cells;
use super::outline::{Gap, Kind, Outline};
use super::tree::{ParseError, Tree};
use crate::notebook::{Content, Listing};
use module::{Module, Scope};

pub(super) fn outline(tree: &Tree) -> Result<Outline, ParseError> {
    let mut module = Module { scopes: vec![Scope::default()], ..Module::default() };
    add(&mut module, tree)?;
    module.outline.docstring = collect::docstring(tree, tree.root());
    Ok(resolve::finish(module))
}

/// The cells of a notebook share their names, like the parts of one file.
pub(super) fn outline_of_cells(listing: &Listing) -> Result<Outline, ParseError> {
    let mut module = Module { scopes: vec![Scope::default()], ..Module::default() };
    module.outline.cells = listing.map();
    let cells = cells::parse(listing)?;
    for parsed in &cells {
        let is_read = parsed.tree.as_ref().is_some_and(|tree| add(&mut module, tree).is_ok());
        let error = parsed.first_error().or((!is_read).then_some(parsed.cell.span.lines.start));
        if let Some(line) = error {
            module.outline.add_fact(None, line, Kind::Gap(Gap::SyntaxError));
        }
    }
    let (own, provided): (Vec<_>, Vec<_>) =
        cells.iter().partition(|it| it.cell.content == Content::Code);
    let first = own.iter().find(|it| !it.cell.source.trim().is_empty());
    let first = first.and_then(|it| it.tree.as_ref());
    module.outline.docstring = first.and_then(|tree| collect::docstring(tree, tree.root()));
    module.outline.provided = provided.iter().map(|it| it.cell.span.lines.clone()).collect();
    Ok(resolve::finish(module))
}

fn add(module: &mut Module, tree: &Tree) -> Result<(), ParseError> {
    if !blocks::is_damaged(tree) {
        collect::add(module, tree);
        return Ok(());
    }
    for block in blocks::split(tree)? {
        match blocks::function_name(&block).filter(|_| blocks::is_damaged(&block)) {
            Some(name) => blocks::add_by_keywords(module, name, &block),
            None => collect::add(module, &block),
        }
    }
    Ok(())
}
