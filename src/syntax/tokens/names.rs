//! Distinguishes the names that a student chose from those of the language and its library.

use std::collections::HashSet;

use super::token::hash;
use crate::syntax::names::is_python_builtin;
use crate::syntax::tree::{Step, Tree, Walk};

/// What the files of one submission declare.
#[derive(Default)]
pub struct Names {
    /// Functions, types and fields.
    members: HashSet<u64>,
    variables: HashSet<u64>,
}

/// How a name is used.
#[derive(PartialEq)]
enum Role {
    Declared,
    Variable,
    Called,
    /// A member, a type or a keyword argument.
    Member,
}

impl Names {
    pub fn add(&mut self, tree: &Tree) {
        let mut walk = Walk::new(tree.root());
        while let Some(step) = walk.next() {
            let set = match role(&step, &walk) {
                Some(Role::Declared) => &mut self.members,
                Some(Role::Variable) => &mut self.variables,
                _ => continue,
            };
            set.insert(hash(tree.text(step.node)));
        }
    }

    /// Whether the last step of a walk is a name that the student could have changed.
    pub(super) fn is_user_defined(&self, step: &Step, walk: &Walk, text: &str) -> bool {
        let declared = || self.members.contains(&hash(text));
        let variable = || self.variables.contains(&hash(text));
        match role(step, walk) {
            Some(Role::Declared | Role::Variable) => true,
            Some(Role::Called) => declared() || variable() && !is_python_builtin(text),
            Some(Role::Member) if step.parent_kind == "keyword_argument" => {
                variable() && !["key", "end", "sep", "start", "reverse"].contains(&text)
            }
            Some(Role::Member) => declared(),
            None => false,
        }
    }
}

fn role(step: &Step, walk: &Walk) -> Option<Role> {
    if !step.kind.ends_with("identifier") || step.node.child_count() > 0 {
        return None;
    }
    let (parent, mut above) = (step.parent_kind, walk.ancestors());
    let is_assigned = above.next().is_some_and(|parent| parent.field == "left")
        && above.next().is_some_and(|outer| outer.kind.starts_with("assignment"));
    let in_field = || walk.ancestors().take(2).any(|outer| outer.kind == "field_declaration");
    Some(match step.field {
        "attribute" | "property" if is_assigned => Role::Declared,
        "attribute" | "property" | "field" => Role::Member,
        "name" if matches!(parent, "method_invocation" | "keyword_argument") => Role::Member,
        "name" | "function" if matches!(parent, "qualified_identifier" | "template_function") => {
            Role::Called
        }
        "name" if parent == "template_type" => Role::Member,
        "name" | "declarator" if in_field() => Role::Declared,
        "name" if parent.ends_with("parameter") || parent == "variable_declarator" => {
            Role::Variable
        }
        "name" | "key" => Role::Declared,
        "declarator" if matches!(parent, "function_declarator" | "type_definition") => {
            Role::Declared
        }
        "function" | "constructor" => Role::Called,
        _ if matches!(step.kind, "type_identifier" | "namespace_identifier") => Role::Member,
        _ => Role::Variable,
    })
}
