//! Reads an nbgrader source notebook. Each graded cell becomes an item.

use std::collections::HashSet;
use std::path::Path;

use regex::regex;

use super::converted::Converted;
use super::disk::name_of;
use super::files::Declared;
use super::hidden::{History, Origin};
use super::locked::{self, LockedCell};
use super::nbgrader_config;
use super::part::{Form, NotebookPart, Position, Question, Test};
use crate::diag::Result;
use crate::handout::regions::{self, MARK_SCHEME, Place, SOLUTION};
use crate::handout::{Cell, Document};
use crate::import::draft::Draft;
use crate::model::{AnswerPlace, Points};
use crate::notebook::to_python;
use crate::syntax::statements::statements;

const EXECUTION: &str = "NBGRADER_EXECUTION";

/// With `is_whole`, the user named the notebook's folder as the assignment.
pub fn read(
    mut document: Document,
    folder: &Path,
    is_whole: bool,
    draft: &mut Draft,
) -> Result<Converted> {
    let timeout = nbgrader_config::apply(&mut document, folder)?;
    let part = NotebookPart { timeout, ..NotebookPart::default() };
    let mut reader = Reader { document: &document, folder, part, history: History::default() };
    let mut ids = HashSet::new();
    for cell in &document.cells {
        let is_used = ["grade", "task", "locked", "solution"].iter().any(|flag| cell.is(flag));
        if let Some(id) = cell.grade_id().filter(|id| is_used && !ids.insert(*id)) {
            return Err(document.error(
                cell,
                format!("two cells have the id `{id}`"),
                "rename one",
            ));
        }
        reader.add(cell, draft)?;
    }
    let mut part = reader.part;
    let apart = part.questions.iter().filter(|it| it.needs_hidden_cells).map(|it| it.id.clone());
    let what = "these tests rely on earlier hidden tests, so they are in a hidden suite that \
                runs those too";
    draft.note_on(what, &Vec::from_iter(apart));
    if document.code().any(|cell| cell.source.contains(EXECUTION)) {
        part.env.insert(EXECUTION.to_owned(), "autograde".to_owned());
    }
    let is_assignment = is_whole
        || folder
            .parent()
            .is_some_and(|it| ["source", "source_with_tests"].contains(&&*name_of(it)));
    draft.origin = "nbgrader".to_owned();
    draft.title = Some(name_of(folder)).filter(|name| is_assignment && !name.is_empty());
    let files = Declared { is_whole_folder: is_assignment, ..Declared::default() };
    Ok(Converted { part, is_solved: !is_released(&document), document, files })
}

/// Whether nbgrader has removed the solutions already.
fn is_released(document: &Document) -> bool {
    let stub = regex!(r"(?m)# YOUR CODE HERE\s+raise NotImplementedError|\AYOUR ANSWER HERE\s*\z");
    let answers = Vec::from_iter(document.cells.iter().filter(|cell| cell.is("solution")));
    let stubs = answers.iter().filter(|cell| stub.is_match(&cell.source) && cell.is_code());
    !answers.iter().any(|cell| regions::is_marked(cell, SOLUTION))
        && stubs.count() * 2 > answers.iter().filter(|cell| cell.is_code()).count()
}

struct Reader<'a> {
    document: &'a Document,
    folder: &'a Path,
    part: NotebookPart,
    history: History,
}

impl Reader<'_> {
    fn add(&mut self, cell: &Cell, draft: &mut Draft) -> Result<()> {
        let is_test =
            cell.is("grade") && cell.is_code() && !cell.is("solution") && !cell.is("task");
        let has_solution = cell.is("solution") || regions::is_marked(cell, SOLUTION);
        if is_test && has_solution {
            let message = "this test cell has a solution region";
            return Err(self.document.error(cell, message, "move the solution to an answer cell"));
        } else if !is_test && (cell.is("grade") || cell.is("task")) {
            self.add_manual(cell)?;
        }
        let is_locked = is_test || cell.is("locked") && !has_solution && !cell.is("task");
        if is_locked && cell.is_code() && (is_test || cell.grade_id().is_some()) {
            let cell = regions::without(&self.document.name, cell, &[MARK_SCHEME])?;
            return self.add_locked(&cell, is_test, draft);
        }
        let code =
            statements(&to_python(&cell.source)).filter(|_| cell.is_code()).unwrap_or_default();
        code.iter().for_each(|statement| self.history.add(statement, Origin::Student));
        Ok(())
    }

    fn question(&self, cell: &Cell) -> Result<Question> {
        let points = cell.metadata["nbgrader"]["points"].to_string();
        let marks = points.trim_matches('"').parse().ok().filter(|it: &Points| !it.is_negative());
        let help = "set it in nbgrader's Create Assignment toolbar";
        let error =
            |what| self.document.error(cell, format!("this graded cell has no valid {what}"), help);
        let id = cell.grade_id().ok_or_else(|| error("id"))?.to_owned();
        Ok(Question {
            id,
            marks: marks.ok_or_else(|| error("number of points"))?,
            ..Question::default()
        })
    }

    fn add_manual(&mut self, cell: &Cell) -> Result<()> {
        let mut question = self.question(cell)?;
        question.answer = Some(AnswerPlace::Cell(question.id.clone()));
        let scheme = regions::text(&regions::lines_or_rest(cell, MARK_SCHEME), &[Place::Inside]);
        let lines = scheme.lines().map(|line| line.trim_start_matches(['#', '-', '*', ' ']).trim());
        question.marking_points =
            lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
        if cell.is("solution") && !cell.is_code() {
            let marked = regions::lines_or_rest(cell, SOLUTION);
            let marked = Some(regions::text(&marked, &[Place::Inside])).filter(|it| !it.is_empty());
            question.add_model_answer(marked.as_ref().unwrap_or(&cell.source));
        }
        self.part.questions.push(question);
        Ok(())
    }

    /// A cell that nbgrader restores in each submission.
    fn add_locked(&mut self, cell: &Cell, is_test: bool, draft: &mut Draft) -> Result<()> {
        let id = cell.grade_id().unwrap_or_default();
        if is_test && regex!(r"(?m)^\s*#.*\bAUTOTEST\s+\S").is_match(&cell.source) {
            let message =
                "this cell has an AUTOTEST directive, whose tests only nbgrader can generate";
            let help = "run `nbgrader generate_assignment NAME --source_with_tests`, and import \
                        source_with_tests/NAME";
            return Err(self.document.error(cell, message, help));
        }
        if is_test && regex!(r"file\s*=\s*(sys\.)?stderr|stderr\.write").is_match(&cell.source) {
            draft.left_out.push(format!(
                "nbgrader's rule that `{id}` fails if it writes to standard error: raise an \
                 exception there"
            ));
        }
        let code = locked::split(cell, &mut self.history, self.folder);
        if code.has_syntax_error {
            draft.note(format!("the cell `{id}` seems to have a syntax error"));
        }
        let visible = match code.visible_imports.is_empty() || code.visible.starts_with("%%") {
            true => code.visible.clone(),
            false => format!("{}\n{}", code.visible_imports, code.visible),
        };
        self.part.cells.push((id.to_owned(), visible));
        self.part.whole_cells.push((id.to_owned(), code.whole.clone()));
        if is_test {
            self.add_test(self.question(cell)?, code, draft);
        }
        Ok(())
    }

    fn add_test(&mut self, mut question: Question, code: LockedCell, draft: &mut Draft) {
        let position = Position::Before(question.id.clone());
        let mut test = Test {
            code: code.whole,
            prepare: code.whole_imports,
            hidden: code.has_hidden_code || code.needs_hidden_code,
            position: position.clone(),
            ..Test::default()
        };
        if code.may_end_with_number && question.marks.is_positive() {
            test.form = Form::Scored(question.marks.clone());
        } else if test.code.lines().map(str::trim).all(|it| it.is_empty() || it.starts_with('#')) {
            draft.note(format!(
                "the test `{}` has no code, so every student passes it",
                question.id
            ));
            test.code = "pass".to_owned();
        }
        let (prepare, needs_hidden_cells) = (code.visible_imports, code.needs_hidden_code);
        let visible = Test { code: code.visible, prepare, position, ..Test::default() };
        match Some(visible).filter(|_| test.hidden && code.has_visible_test) {
            // An item's cases are in one suite, and `all_or_nothing` would drop a partial score.
            Some(visible) if needs_hidden_cells || test.form != Form::Script => {
                let (id, tests) = (format!("{}-visible", question.id), vec![visible]);
                self.part.questions.push(Question { id, tests, ..Question::default() });
            }
            Some(visible) => {
                question.tests.push(visible);
                question.all_or_nothing = true;
                test.suffix = " with its hidden tests".to_owned();
            }
            None => {}
        }
        question.tests.push(test);
        self.part.questions.push(Question { needs_hidden_cells, ..question });
    }
}
