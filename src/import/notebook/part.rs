//! One imported notebook: a suite, and a rubric item for each question.

use std::collections::BTreeMap;

use crate::model::{AnswerPlace, Points, path};

#[derive(Debug, Default)]
pub struct NotebookPart {
    pub program: String,
    pub packages: Vec<String>,
    /// Helper files for every case.
    pub support: Vec<String>,
    /// Helper files for the hidden cases alone.
    pub hidden_files: Vec<String>,
    /// Helper files that are in its folder, but that it does not name.
    pub spare_files: Vec<String>,
    /// The files of its folder that may give the solution away.
    pub withheld_files: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// CPU seconds for a test, and for a cell.
    pub timeout: i64,
    pub cell_setup: String,
    /// The instructor's code for cells, by id.
    pub cells: Vec<(String, String)>,
    /// The same cells with their hidden tests.
    pub whole_cells: Vec<(String, String)>,
    pub questions: Vec<Question>,
}

#[derive(Debug, Default)]
pub struct Question {
    pub id: String,
    pub title: Option<String>,
    pub marks: Points,
    /// With none, it is marked manually.
    pub tests: Vec<Test>,
    pub all_or_nothing: bool,
    /// Its tests work only if the earlier hidden tests have run in the notebook.
    pub needs_hidden_cells: bool,
    /// Where the marker finds the answer.
    pub answer: Option<AnswerPlace>,
    pub marking_points: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    /// What follows the question's id in the case's name.
    pub suffix: String,
    pub form: Form,
    pub code: String,
    pub prepare: String,
    pub position: Position,
    pub hidden: bool,
    /// `None` is the default weight of 1.
    pub weight: Option<Points>,
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Script,
    /// A script whose value may be a score out of this.
    Scored(Points),
    Doctest,
    /// An expression whose value must be recorded from the reference.
    Unrecorded,
}

#[derive(Clone, Debug, Default)]
pub enum Position {
    Before(String),
    After(String),
    #[default]
    End,
}

impl NotebookPart {
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.questions.iter().flat_map(|question| &question.tests)
    }

    /// Adds an item of no marks if no case would give the marker and the student fresh outputs.
    /// Those must not come from a run with hidden cells.
    pub fn ensure_run(&mut self) {
        let has_hidden_cells = self.questions.iter().any(|question| question.needs_hidden_cells);
        if self.tests().any(|test| !(has_hidden_cells && test.hidden)) {
            return;
        }
        self.questions.push(Question {
            id: format!("{}-run", path::stem(&self.program)),
            title: Some(format!("{} is run for the marker", self.program)),
            tests: vec![Test { code: "pass".to_owned(), ..Test::default() }],
            ..Question::default()
        });
    }
}

impl Question {
    pub fn add_model_answer(&mut self, text: &str) {
        let text = Some(text.trim()).filter(|it| !it.is_empty() && *it != "YOUR ANSWER HERE");
        self.marking_points.extend(text.map(|text| format!("Model answer: {text}")));
    }
}

impl Test {
    /// All of its code, as Python.
    pub fn source(&self) -> String {
        let code = match self.form {
            Form::Doctest => {
                let lines = self.code.lines().map(str::trim_start);
                let code =
                    lines.filter_map(|it| it.strip_prefix(">>> ").or(it.strip_prefix("... ")));
                Vec::from_iter(code).join("\n")
            }
            _ => self.code.clone(),
        };
        format!("{}\n{}", self.prepare, crate::notebook::to_python(&code))
    }
}
