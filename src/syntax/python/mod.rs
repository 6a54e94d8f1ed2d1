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

use super::outline::Outline;
use super::tree::{ParseError, Tree};
use module::{Module, Scope};

pub(super) fn outline(tree: &Tree) -> Result<Outline, ParseError> {
    let mut module = Module { scopes: vec![Scope::default()], ..Module::default() };
    if blocks::is_damaged(tree) {
        for block in blocks::split(tree)? {
            match blocks::function_name(&block).filter(|_| blocks::is_damaged(&block)) {
                Some(name) => blocks::add_by_keywords(&mut module, name, &block),
                None => collect::add(&mut module, &block),
            }
        }
    } else {
        collect::add(&mut module, tree);
    }
    module.outline.docstring = collect::docstring(tree, tree.root());
    Ok(resolve::finish(module))
}
