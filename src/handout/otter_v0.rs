//! The format of otter before version 4, and of jassign. A fenced block in a question's text
//! describes it, the next cell is its solution, and each test cell starts with a comment.

use regex::{Captures, regex};

use super::document::{Cell, Document};
use crate::notebook::CellKind;

pub fn is_source(document: &Document) -> bool {
    document.cells.iter().any(|cell| settings(cell).is_some())
}

/// The cells, with the raw cells that mark blocks in today's format.
pub fn with_blocks(document: &Document) -> Vec<Cell> {
    let (mut cells, mut rest) = (Vec::new(), &document.cells[..]);
    while let [cell, others @ ..] = rest {
        rest = others;
        let raw = |text: &str| cell.part(CellKind::Raw, text);
        let Some(found) = settings(cell) else {
            // A test that belongs to no question is never run, and may be hidden.
            cells.extend((!is_test(cell)).then(|| cell.clone()));
            continue;
        };
        let text = cell.part(cell.kind, cell.source.replacen(&found[0], "", 1).trim());
        let text = (!text.source.is_empty()).then_some(text);
        if &found[1] == "ASSIGNMENT" {
            cells.extend(
                [raw(&format!("# ASSIGNMENT CONFIG\n{}", &found[2]))].into_iter().chain(text),
            );
            continue;
        }
        cells.extend([raw(&format!("# BEGIN QUESTION\n{}", &found[2]))].into_iter().chain(text));
        let own = &rest[..rest.iter().take_while(|it| settings(it).is_none()).count()];
        let is_answer = |at: usize| own.get(at).is_some_and(|it| !is_test(it));
        let has_prompt = is_answer(0) && own.get(1).is_some_and(is_written_solution);
        let answers = usize::from(has_prompt) + usize::from(is_answer(0));
        let end = own.iter().rposition(is_test).map_or(0, |at| at + 1).max(answers);
        for (at, cell) in own[..end].iter().enumerate() {
            let block = match at {
                _ if is_test(cell) => "TESTS",
                0 if has_prompt => "PROMPT",
                _ if is_written_solution(cell) || at < answers && cell.is_code() => "SOLUTION",
                _ => {
                    cells.push(cell.clone());
                    continue;
                }
            };
            cells.extend([
                raw(&format!("# BEGIN {block}")),
                cell.clone(),
                raw(&format!("# END {block}")),
            ]);
        }
        cells.push(raw("# END QUESTION"));
        rest = &rest[end..];
    }
    cells
}

pub fn is_written_solution(cell: &Cell) -> bool {
    let start = regex!(r"(?mi)^(<strong>|\*\*)solution:?(</strong>|\*\*)");
    cell.kind == CellKind::Markdown && start.is_match(&cell.source)
}

fn settings(cell: &Cell) -> Option<Captures<'_>> {
    let block = regex!(r"(?ms)^```[ \t]*\n\s*BEGIN (QUESTION|ASSIGNMENT)[ \t]*\n(.*?)^```[ \t]*$");
    block.captures(&cell.source).filter(|_| cell.kind == CellKind::Markdown)
}

fn is_test(cell: &Cell) -> bool {
    let start = regex!(
        r"(?i)\A\s*(##?\s*(hidden\s*)?test\s*#*\s*$|##?\s*(?-i:(HIDDEN )?TEST)\b|.*#\s*BEGIN\s*TEST\s*CONFIG)"
    );
    cell.is_code() && start.is_match(cell.first_line())
}
