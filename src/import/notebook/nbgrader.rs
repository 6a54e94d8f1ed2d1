//! Reads an nbgrader source notebook. Each graded cell becomes an item.

use std::collections::HashSet;
use std::path::Path;

use regex::regex;

use super::files::{self, Declared};
use super::hidden::{self, History, Origin};
use super::part::{Form, NotebookPart, Position, Question, Test};
use super::{Converted, name_of, nbgrader_config, note_on};
use crate::diag::Result;
use crate::handout::regions::{self, HIDDEN_TESTS, MARK_SCHEME, Place, SOLUTION};
use crate::handout::{Cell, Document};
use crate::import::draft::Draft;
use crate::model::Points;
use crate::notebook::to_python;
use crate::syntax::statements::{self, Gives, Statement, statements};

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
    let mut reader = Reader {
        document: &document,
        folder,
        part,
        history: History::default(),
        repeats: Vec::new(),
    };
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
    let Reader { mut part, repeats, .. } = reader;
    let repeats = note_on(
        "these tests repeat the statements that they need from earlier hidden tests",
        &repeats,
    );
    draft.notes.extend(repeats);
    if document.code().any(|cell| cell.source.contains(EXECUTION)) {
        part.env.insert(EXECUTION.to_owned(), "autograde".to_owned());
    }
    let is_assignment =
        is_whole || folder.parent().is_some_and(|it| name_of(it).starts_with("source"));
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
    /// The tests that repeat more than imports.
    repeats: Vec<String>,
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
            return self.add_locked(
                &regions::without(&self.document.name, cell, &[MARK_SCHEME])?,
                is_test,
                draft,
            );
        }
        let code = parse(&cell.source).filter(|_| cell.is_code()).unwrap_or_default();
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
        let scheme = regions::text(
            &regions::lines(&self.document.name, cell, MARK_SCHEME)?,
            &[Place::Inside],
        );
        let lines = scheme.lines().map(|line| line.trim_start_matches(['#', '-', '*', ' ']).trim());
        question.marking_points =
            lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
        if cell.is("solution") && !cell.is_code() {
            let cell = regions::without(&self.document.name, cell, &[MARK_SCHEME])?;
            let marked = regions::lines(&self.document.name, &cell, SOLUTION).unwrap_or_default();
            let marked = Some(regions::text(&marked, &[Place::Inside])).filter(|it| !it.is_empty());
            question.add_model_answer(marked.as_ref().unwrap_or(&cell.source));
        }
        self.part.questions.push(question);
        Ok(())
    }

    /// A cell that nbgrader restores in each submission.
    fn add_locked(&mut self, cell: &Cell, is_test: bool, draft: &mut Draft) -> Result<()> {
        if regex!(r"(?m)^\s*#.*\bAUTOTEST\s+\S").is_match(&cell.source) && is_test {
            let help = "run `nbgrader generate_assignment NAME --source_with_tests`, and import source_with_tests/NAME";
            let message =
                "this cell has an AUTOTEST directive, whose tests only nbgrader can generate";
            return Err(self.document.error(cell, message, help));
        }
        let lines = regions::lines(&self.document.name, cell, HIDDEN_TESTS)?;
        let visible = regions::text(&lines, &[Place::Outside]).trim_matches('\n').to_owned();
        let whole =
            regions::text(&lines, &[Place::Outside, Place::Inside]).trim_matches('\n').to_owned();
        let Some(all) = parse(&cell.source) else {
            let id = cell.grade_id().unwrap_or_default();
            draft.note(format!("the cell `{id}` seems to have a syntax error"));
            self.part.cells.push((id.to_owned(), visible.clone()));
            let test = Test { hidden: visible != whole, code: whole, ..Test::default() };
            return if is_test { self.add_question(cell, vec![test]) } else { Ok(()) };
        };
        let is_hidden = |it: &Statement| {
            lines.iter().take(it.last_line).skip(it.first_line - 1).any(|it| it.0 == Place::Inside)
        };
        let needed = self.history.needed_by(&all);
        let needs_secrets = needed.iter().any(|it| !self.is_public(it));
        let mut test = Test {
            code: whole,
            prepare: hidden::repeated(&needed),
            hidden: needs_secrets || all.iter().any(is_hidden),
            ..Test::default()
        };

        // The visible part is a case too, unless it can't run without hidden code.
        let shown = parse(&visible).unwrap_or_default();
        let mut history = self.history.clone();
        let mut imports = Vec::new();
        let mut stands_alone = !shown.is_empty() || all.iter().all(is_hidden);
        for statement in &all {
            if !is_hidden(statement) {
                imports.extend(
                    history.needed_by(std::slice::from_ref(statement)).into_iter().cloned(),
                );
            }
            stands_alone &= imports.iter().all(|it| self.is_public(it));
            let is_shown = stands_alone && !is_hidden(statement);
            history.add(statement, if is_shown { Origin::Locked } else { Origin::Hidden });
        }
        self.history = history;
        let mut seen = HashSet::new();
        imports.retain(|it| stands_alone && seen.insert(it.text.clone()));
        let imports = hidden::repeated(&Vec::from_iter(&imports));
        let id = cell.grade_id().unwrap_or_default().to_owned();
        let is_plain = imports.is_empty() || visible.starts_with("%%");
        self.part.cells.push((
            id.clone(),
            if is_plain { visible.clone() } else { format!("{imports}\n{visible}") },
        ));
        if !is_test {
            return Ok(());
        }

        self.repeats.extend(needs_secrets.then(|| id.clone()));
        if regex!(r"file\s*=\s*(sys\.)?stderr|stderr\.write").is_match(&cell.source) {
            draft.left_out.push(format!("nbgrader's rule that `{id}` fails if it writes to standard error: raise an exception there"));
        }
        let may_be_number = all.last().is_some_and(|last| {
            let line = lines.get(last.last_line - 1).map_or("", |line| line.1);
            last.form == statements::Form::Expression(Gives::Unknown)
                && !last.text.starts_with("get_ipython()")
                && !regex!(r";\s*(#.*)?\z").is_match(line)
        });
        let marks = self.question(cell)?.marks;
        if may_be_number && marks.is_positive() {
            test.form = Form::Scored(marks);
        } else if all.is_empty() {
            draft.note(format!("the test `{id}` has no code, so every student passes it"));
            (test.code, test.hidden) = ("pass".to_owned(), false);
        }
        let checks = |it: &Statement| it.form != statements::Form::Import && !it.reads.is_empty();
        if !(test.hidden && stands_alone && shown.iter().any(checks)) {
            return self.add_question(cell, vec![test]);
        }
        // The hidden case is the whole cell, so it alone decides the mark.
        let visible = Test {
            code: visible,
            prepare: imports,
            weight: Some(Points::zero()),
            ..Test::default()
        };
        self.add_question(
            cell,
            vec![visible, Test { suffix: " with its hidden tests".to_owned(), ..test }],
        )
    }

    fn add_question(&mut self, cell: &Cell, mut tests: Vec<Test>) -> Result<()> {
        let question = self.question(cell)?;
        tests.iter_mut().for_each(|test| test.position = Position::Before(question.id.clone()));
        self.part.questions.push(Question { tests, ..question });
        Ok(())
    }

    /// Whether a hidden statement only imports a library, and so may be shown.
    fn is_public(&self, statement: &Statement) -> bool {
        statement.form == statements::Form::Import
            && !statement.imports.iter().any(|module| files::has_module(self.folder, module))
    }
}

fn parse(cell: &str) -> Option<Vec<Statement>> {
    statements(&to_python(cell))
}
