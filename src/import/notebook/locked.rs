//! Splits a cell that nbgrader restores in each submission into what students see and the rest.

use std::path::Path;

use regex::regex;

use super::files;
use super::hidden::{History, Origin};
use crate::handout::Cell;
use crate::handout::regions::{self, HIDDEN_TESTS, Place};
use crate::notebook::to_python;
use crate::syntax::statements::{Form, Gives, Statement, statements};

#[derive(Default)]
pub struct LockedCell {
    /// Its code with its hidden tests, and without them.
    pub whole: String,
    pub visible: String,
    /// The imports from hidden tests that each of those needs.
    pub whole_imports: String,
    pub visible_imports: String,
    pub has_hidden_code: bool,
    /// It needs more than imports from earlier hidden tests.
    pub needs_hidden_code: bool,
    /// The visible part uses some name, and runs without hidden code.
    pub has_visible_test: bool,
    pub may_end_with_number: bool,
    pub has_syntax_error: bool,
}

/// Also adds the cell to `history`. `folder` is the notebook's.
pub fn split(cell: &Cell, history: &mut History, folder: &Path) -> LockedCell {
    let lines = regions::lines_or_rest(cell, HIDDEN_TESTS);
    let text = |places: &[Place]| regions::text(&lines, places).trim_matches('\n').to_owned();
    let (whole, visible) = (text(&[Place::Outside, Place::Inside]), text(&[Place::Outside]));
    let Some(all) = statements(&to_python(&cell.source)) else {
        let has_hidden_code = whole != visible;
        return LockedCell {
            whole,
            visible,
            has_hidden_code,
            has_syntax_error: true,
            ..LockedCell::default()
        };
    };
    let is_hidden = |it: &Statement| {
        lines.iter().take(it.last_line).skip(it.first_line - 1).any(|it| it.0 == Place::Inside)
    };
    // The import of a library gives nothing away.
    let is_public = |it: &Statement| {
        it.form == Form::Import
            && !it.imports.iter().any(|module| files::has_module(folder, module))
    };
    let needed = history.needed_by(&all);
    let needs_hidden_code = !needed.iter().all(is_public);

    let shown = statements(&to_python(&visible));
    let (mut stands_alone, mut imports) = (shown.is_some(), Vec::new());
    for statement in &all {
        if !is_hidden(statement) {
            imports.extend(history.needed_by(std::slice::from_ref(statement)));
        }
        stands_alone &= imports.iter().all(is_public);
        let is_shown = stands_alone && !is_hidden(statement);
        history.add(statement, if is_shown { Origin::Locked } else { Origin::Hidden });
    }
    let may_end_with_number = all.last().is_some_and(|last| {
        let line = lines.get(last.last_line - 1).map_or("", |line| line.1);
        last.form == Form::Expression(Gives::Unknown)
            && !last.text.starts_with("get_ipython()")
            && !regex!(r";\s*(#.*)?\z").is_match(line)
    });
    LockedCell {
        whole_imports: if needs_hidden_code { String::new() } else { code(&needed) },
        visible_imports: if stands_alone { code(&imports) } else { String::new() },
        has_hidden_code: all.iter().any(is_hidden),
        has_visible_test: stands_alone && shown.iter().flatten().any(|it| !it.reads.is_empty()),
        has_syntax_error: false,
        whole,
        visible,
        needs_hidden_code,
        may_end_with_number,
    }
}

fn code(statements: &[Statement]) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for Statement { text, .. } in statements {
        lines.extend((!lines.contains(&&**text)).then_some(&**text));
    }
    lines.join("\n")
}
