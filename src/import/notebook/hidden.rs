//! Finds the statements of earlier hidden tests that a test needs.
//!
//! nbgrader runs all tests in the notebook's own process. Here a case runs in a copy of it, so
//! what its hidden code imports, defines or changes does not reach later cases.

use std::collections::{BTreeMap, BTreeSet};

use crate::syntax::names::is_python_builtin;
use crate::syntax::statements::{Form, Statement};

/// Who wrote a statement, and who sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A student may change it.
    Student,
    Locked,
    Hidden,
}

/// The statements of a notebook so far.
#[derive(Clone, Default)]
pub struct History {
    /// Each hidden statement, with the indexes of those that it needs.
    hidden: Vec<(Statement, BTreeSet<usize>)>,
    names: BTreeMap<String, Name>,
}

#[derive(Clone, Default)]
struct Name {
    is_imported: bool,
    /// The hidden statements that gave it its value.
    sources: BTreeSet<usize>,
}

impl History {
    pub fn add(&mut self, statement: &Statement, origin: Origin) {
        let is_imported = statement.form == Form::Import;
        let mut sources = BTreeSet::new();
        if origin == Origin::Hidden {
            let index = self.hidden.len();
            self.hidden.push((statement.clone(), self.sources(statement)));
            sources.insert(index);
            // Most tests only look at a student's object, as `assert table.sum() == 3` does.
            let is_only_a_change =
                statement.binds.is_empty() && !matches!(statement.form, Form::Assert);
            for name in &statement.changes {
                let Some(name) = self.names.get_mut(name).filter(|it| !it.is_imported) else {
                    continue;
                };
                if is_only_a_change || !name.sources.is_empty() {
                    name.sources.insert(index);
                }
            }
        }
        for name in &statement.binds {
            let entry = self.names.entry(name.clone()).or_default();
            // A student's own solution may lack the import.
            if name != "*" && !(is_imported && origin == Origin::Student) {
                entry.sources.clear();
            }
            entry.sources.extend(&sources);
            entry.is_imported = is_imported;
        }
    }

    /// The hidden statements so far that `test` needs, in their order.
    pub fn needed_by(&self, test: &[Statement]) -> Vec<Statement> {
        let (mut history, mut needed) = (self.clone(), BTreeSet::new());
        for statement in test {
            needed.extend(history.sources(statement));
            history.add(statement, Origin::Locked);
        }
        needed.into_iter().map(|index| self.hidden[index].0.clone()).collect()
    }

    fn sources(&self, statement: &Statement) -> BTreeSet<usize> {
        let name = |name: &String| {
            self.names
                .get(name)
                .or_else(|| self.names.get("*").filter(|_| !is_python_builtin(name)))
        };
        let direct = statement.reads.iter().filter_map(name).flat_map(|name| &name.sources);
        direct.flat_map(|index| self.hidden[*index].1.iter().chain([index])).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::statements::statements;

    #[test]
    fn a_test_needs_only_what_reaches_it() {
        let mut history = History::default();
        for (code, origin) in [
            ("import math\nk = 2\ndef near(a): return math.isclose(a, k)", Origin::Hidden),
            ("x = 1\ns = Stack()\nassert s.pop() == 1\nassert x == 1", Origin::Hidden),
            ("import math\nx = 5\nbank = Bank()", Origin::Student),
            ("assert bank.total() == 0\nbank.pay(1)\nmath.sqrt(2)", Origin::Hidden),
        ] {
            statements(code).unwrap().iter().for_each(|it| history.add(it, origin));
        }
        for (test, lines) in [
            ("assert near(x)", "import math; k = 2; def near(a): return math.isclose(a, k)"),
            ("assert s.is_empty()", "s = Stack(); assert s.pop() == 1"),
            ("assert bank.total() == 1", "bank.pay(1)"),
            ("s = Stack()\nassert s.size() == x", ""),
        ] {
            let needed = history.needed_by(&statements(test).unwrap());
            assert_eq!(Vec::from_iter(needed.iter().map(|it| &*it.text)).join("; "), lines);
        }
    }
}
