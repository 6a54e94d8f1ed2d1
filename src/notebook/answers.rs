//! Finds the answers in a notebook, by the markers that nbgrader and otter leave in it.

use std::collections::BTreeSet;

use regex::regex;

use super::file::{Cell, CellKind, Notebook};
use crate::model::AnswerPlace;

const SOLUTION_TAGS: [&str; 2] = ["otter_answer_cell", "otter_assign_solution_cell"];

/// The lines of a solution, as pairs of a cell's number and a line's.
pub type SolutionLines = BTreeSet<(usize, usize)>;

impl Notebook {
    /// The cells that answer an item. It is empty if they can't be found.
    pub fn answer(&self, place: &AnswerPlace) -> &[Cell] {
        match place {
            AnswerPlace::Cell(name) => self.find(name).map(std::slice::from_ref),
            AnswerPlace::Question(number) => self.questions().get(number.wrapping_sub(1)).copied(),
        }
        .unwrap_or_default()
    }

    /// The cells of each of otter's questions. A question still counts if one of its two comments
    /// was deleted, so that the later ones keep their numbers.
    fn questions(&self) -> Vec<&[Cell]> {
        let marker = regex!(r"<!--\s*(BEGIN|END) QUESTION\s*-->");
        let (mut questions, mut start, mut is_open) = (Vec::new(), 0, false);
        let texts = self.cells.iter().enumerate().filter(|(_, it)| it.kind != CellKind::Code);
        for (at, cell) in texts {
            for found in marker.captures_iter(&cell.source) {
                // otter puts the closing comment at the start of the cell after the question.
                let before = marker.split(&cell.source[..found.get_match().start()]).last();
                let end = at + usize::from(before.is_some_and(|text| !text.trim().is_empty()));
                let begins = &found[1] == "BEGIN";
                if is_open || !begins {
                    questions.push(&self.cells[start..end.max(start)]);
                }
                (start, is_open) = (at, begins);
            }
        }
        questions.extend(is_open.then(|| &self.cells[start..]));
        questions
    }

    /// What the instructor marked as the solution, or `None` if nothing is marked.
    pub fn solution_lines(&self) -> Option<SolutionLines> {
        let (mut lines, mut in_block, mut is_marked) = (SolutionLines::new(), false, false);
        for cell in &self.cells {
            match cell.otter_boundary("SOLUTION") {
                Some(begins) => in_block = begins,
                None => {
                    let is_solution = in_block
                        || cell.metadata["nbgrader"]["solution"] == true
                        || cell.tags().any(|tag| SOLUTION_TAGS.contains(&tag));
                    let mut own = marked_lines(&cell.source);
                    is_marked |= is_solution || !own.is_empty();
                    if is_solution && own.is_empty() {
                        own.extend(1..=cell.source.split('\n').count());
                    }
                    lines.extend(own.into_iter().map(|line| (cell.number, line)));
                }
            }
        }
        is_marked.then_some(lines)
    }

    /// The cells that test a solution, and those that nbgrader leaves to a marker.
    pub fn grading_cells(&self) -> BTreeSet<usize> {
        let mut in_block = false;
        let grades = |cell: &&Cell| {
            in_block = cell.otter_boundary("TESTS").unwrap_or(in_block);
            in_block || cell.metadata["nbgrader"]["grade"] == true
        };
        self.cells.iter().filter(grades).map(|cell| cell.number).collect()
    }
}

impl Cell {
    /// Whether this cell of an otter source notebook begins a `block`, if it begins or ends one.
    fn otter_boundary(&self, block: &str) -> Option<bool> {
        let found = regex!(r"\A\s*(?:```otter\s*)?#\s*(BEGIN|END) (\w+)\s*(?:```\s*)?\z");
        let found = found.captures(&self.source).filter(|_| self.kind != CellKind::Code)?;
        (&found[2] == block).then(|| &found[1] == "BEGIN")
    }
}

/// The lines from `BEGIN SOLUTION` to `END SOLUTION`, and those that end in `# SOLUTION`.
fn marked_lines(source: &str) -> Vec<usize> {
    let mut is_inside = false;
    let is_marked = |(line, _): &(&str, usize)| {
        let boundary = regex!(r"^\s*[#=]+\s*(BEGIN|END) SOLUTION").captures(line);
        is_inside = boundary.as_ref().map_or(is_inside, |found| &found[1] == "BEGIN");
        is_inside || boundary.is_some() || regex!(r"# ?SOLUTION( NO PROMPT)?\s*$").is_match(line)
    };
    source.split('\n').zip(1..).filter(is_marked).map(|(_, number)| number).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn notebook(cells: impl IntoIterator<Item = Value>) -> Notebook {
        Notebook::parse(json!({"cells": Vec::from_iter(cells)}).to_string().as_bytes()).unwrap()
    }

    #[test]
    fn a_question_keeps_its_number_when_a_comment_is_deleted() {
        let (begin, end) = ("<!-- BEGIN QUESTION -->\n", "<!-- END QUESTION -->\n");
        for (first_begin, first_end) in [(begin, end), ("", end), (begin, "")] {
            let texts =
                [&format!("{first_begin}Q1"), "A1", &format!("{first_end}{begin}Q2"), "A2", end];
            let notebook = notebook(texts.map(|it| json!({"cell_type": "markdown", "source": it})));
            let cells = |number| {
                let cells = notebook.answer(&AnswerPlace::Question(number));
                Vec::from_iter(cells.iter().map(|cell| cell.number))
            };
            assert_eq!([1, 2, 3].map(cells), [vec![1, 2], vec![3, 4], vec![]]);
        }
    }

    #[test]
    fn the_solution_is_the_marked_lines_or_else_the_marked_cell() {
        let cell = |kind, source| json!({"cell_type": kind, "source": source});
        let mut whole = cell("code", "a\nb");
        assert_eq!(notebook([whole.clone()]).solution_lines(), None);
        whole["metadata"] = json!({"nbgrader": {"solution": true}});
        let marked = notebook([
            whole,
            cell("code", "a\n### BEGIN SOLUTION\nb\n### END SOLUTION\nc"),
            cell("raw", "# BEGIN SOLUTION"),
            cell("code", "a\nb = 1 # SOLUTION"),
            cell("markdown", "Because."),
            cell("raw", "# END SOLUTION"),
            cell("code", "a"),
        ]);
        let expected = [(1, 1), (1, 2), (2, 2), (2, 3), (2, 4), (4, 2), (5, 1)];
        assert_eq!(marked.solution_lines(), Some(expected.into()));
    }
}
