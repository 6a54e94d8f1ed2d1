//! The suite and the rubric items of an imported notebook.

use toml::Table;

use super::part::{Form, NotebookPart, Position, Question, Test};
use crate::config::emit;
use crate::import::keys::{flag, list, set};
use crate::model::AnswerPlace;

/// Neither nbgrader nor otter limits memory. In MiB.
const MEMORY: i64 = 4096;

/// The suite for the questions that need hidden cells, or for the others. `None` if it has no case.
pub fn suite(part: &NotebookPart, has_hidden_cells: bool) -> Option<Table> {
    let questions = part.questions.iter().filter(|it| it.needs_hidden_cells == has_hidden_cells);
    let cases = questions.flat_map(|it| it.tests.iter().map(|test| case(part, it, test)));
    let cases = Some(Vec::from_iter(cases)).filter(|cases| !cases.is_empty())?;
    let mut suite = Table::new();
    set(&mut suite, "program", Some(part.program.as_str()));
    set(&mut suite, "packages", list(&part.packages));
    set(&mut suite, "support", list(&part.support));
    set(&mut suite, "timeout", Some(part.timeout));
    set(&mut suite, "memory", Some(MEMORY));
    set(&mut suite, "cell_setup", text(&part.cell_setup));
    set(&mut suite, "env", (!part.env.is_empty()).then(|| part.env.clone()));
    let cells = if has_hidden_cells { &part.whole_cells } else { &part.cells };
    let cells = Table::from_iter(cells.iter().map(|(id, code)| (id.clone(), code.as_str().into())));
    set(&mut suite, "cells", Some(cells).filter(|cells| !cells.is_empty()));
    set(&mut suite, "case", Some(cases));
    Some(suite)
}

fn case(part: &NotebookPart, question: &Question, test: &Test) -> Table {
    let mut case = Table::new();
    set(&mut case, "name", Some(format!("{}{}", question.id, test.suffix)));
    set(&mut case, "tags", Some(vec![question.id.as_str()]));
    set(&mut case, "hidden", flag(test.hidden));
    set(&mut case, "weight", test.weight.as_ref().map(emit::points));
    match &test.position {
        Position::Before(cell) => set(&mut case, "before", text(cell)),
        Position::After(cell) => set(&mut case, "after", text(cell)),
        Position::End => {}
    }
    let file = |name: &String| Table::from_iter([("file".to_owned(), name.as_str().into())]);
    let files = Table::from_iter(part.hidden_files.iter().map(|it| (it.clone(), file(it).into())));
    set(&mut case, "files", Some(files).filter(|files| test.hidden && !files.is_empty()));
    set(&mut case, "hint", test.hint.as_deref());
    set(&mut case, "prepare", text(&test.prepare));
    let key = match &test.form {
        Form::Script => "script",
        Form::Scored(most) => {
            set(&mut case, "out_of", Some(emit::points(most)));
            "script"
        }
        Form::Doctest => "doctest",
        Form::Unrecorded => "call",
    };
    set(&mut case, key, Some(test.code.as_str()));
    case
}

/// `suites` are the names of the suites without hidden cells and with them.
pub fn items(part: &NotebookPart, suites: &[String; 2], group: Option<&str>) -> Vec<Table> {
    let item = |question: &Question| {
        let mut item = Table::new();
        set(&mut item, "id", Some(question.id.as_str()));
        set(&mut item, "title", question.title.as_deref());
        set(&mut item, "group", group);
        set(&mut item, "marks", Some(emit::points(&question.marks)));
        if question.tests.is_empty() {
            set(&mut item, "manual", Some(true));
            set(&mut item, "file", Some(part.program.as_str()));
            match &question.answer {
                Some(AnswerPlace::Cell(id)) => set(&mut item, "cell", text(id)),
                Some(AnswerPlace::Question(number)) => {
                    set(&mut item, "question", Some(*number as i64))
                }
                None => {}
            }
            set(&mut item, "marking_points", list(&question.marking_points));
        } else {
            set(&mut item, "suite", Some(&*suites[usize::from(question.needs_hidden_cells)]));
            set(&mut item, "tag", Some(question.id.as_str()));
            set(&mut item, "all_or_nothing", flag(question.all_or_nothing));
        }
        item
    };
    part.questions.iter().map(item).collect()
}

fn text(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
