//! Reads an otter notebook: a source for `otter assign`, or one whose tests were written out.

use std::path::Path;

use regex::regex;
use yaml_rust2::Yaml;

use super::converted::Converted;
use super::files::Declared;
use super::otter_points::{Stated, TestFile};
use super::part::{Form, NotebookPart, Position, Question, Test};
use super::{doctest, otter_files};
use crate::config::yaml::{flag, scalar};
use crate::diag::{Diagnostic, Result};
use crate::handout::otter::{self, ANSWER_TAG, BEGIN_QUESTION, SOLUTION_TAG};
use crate::handout::{Cell, Document};
use crate::import::draft::Draft;
use crate::import::input::Text;
use crate::model::text::count;
use crate::model::{AnswerPlace, Points};
use crate::notebook::Notebook;
use crate::syntax::statements::{self, statements};

/// CPU seconds. otter has no limit.
const TIMEOUT: i64 = 30;

pub fn read(document: Document, folder: &Path, draft: &mut Draft) -> Result<Converted> {
    draft.origin = "otter".to_owned();
    let converted = match otter::is_source(&document) {
        true => of_source(&document, folder, draft)?,
        false => of_generated(document, folder, draft)?,
    };
    if converted.part.tests().any(|test| test.hidden && test.hint.is_some()) {
        draft.note(
            "the failure messages of hidden tests are hints, which students see in their feedback"
                .to_owned(),
        );
    }
    Ok(converted)
}

fn of_source(document: &Document, folder: &Path, draft: &mut Draft) -> Result<Converted> {
    let otter::Source { mut config, questions, solution } = otter::read(document)?;
    if let (Some(file), Yaml::Hash(own)) = (scalar(&config["config_file"]), &config) {
        let mut all = Text::read(&folder.join(file))?.yaml()?.into_hash().unwrap_or_default();
        all.extend(own.clone());
        config = Yaml::Hash(all);
    }
    let has_doctests = flag(&config["tests"]["ok_format"]) != Some(false);
    let mut part = NotebookPart { timeout: TIMEOUT, ..NotebookPart::default() };
    let (mut worthless, mut not_run) = (Vec::new(), Vec::new());
    for question in &questions {
        let error = |why| {
            let message = format!("the question `{}` {why}", question.name);
            document.error(&question.cell, message, "correct its `points`")
        };
        let points = stated(&question.config["points"], question.tests.len()).map_err(error)?;
        let mut manual = Question { id: question.name.clone(), ..Question::default() };
        if !question.tests.is_empty() {
            let tests = question.tests.iter().map(|cell| test(document, cell, has_doctests));
            let all_or_nothing = flag(&question.config["all_or_nothing"]) == Some(true);
            let file = TestFile {
                name: question.name.clone(),
                points,
                all_or_nothing,
                tests: tests.collect::<Result<_>>()?,
            };
            let tested = part
                .questions
                .push_mut(file.question(&Position::After(question.name.clone())).map_err(error)?);
            let is_assumed = |(cell, test): &(&Cell, &Test)| {
                cell.saved_output.is_none()
                    && test.form == Form::Doctest
                    && test.code.ends_with("\nTrue")
            };
            let assumed = question.tests.iter().zip(&tested.tests).filter(is_assumed);
            not_run.extend(assumed.map(|(_, test)| format!("{}{}", question.name, test.suffix)));
            manual.id += "-manual";
        } else if !question.is_manual() {
            draft.left_out.push(format!(
                "the question `{}`: it has no tests, and is not manual",
                question.name
            ));
        } else if let Stated::Total(marks) = points {
            manual.marks = marks;
        }
        if question.is_manual() {
            manual.answer = question.number.map(AnswerPlace::Question);
            worthless.extend(manual.marks.is_zero().then(|| manual.id.clone()));
            question.model_answer.iter().for_each(|text| manual.add_model_answer(text));
            part.questions.push(manual);
        }
    }
    draft.note_on("these manual items have no points in otter, so set their `marks`", &worthless);
    draft.note_on("these tests have no saved output, and must give True", &not_run);
    draft.title = scalar(&config["name"]);
    let seed = match scalar(&config["seed"]["variable"]) {
        Some(variable) => (Some(variable), config["seed"]["autograder_value"].as_i64()),
        None => (
            scalar(&config["generate"]["seed_variable"]),
            config["generate"]["seed"].as_i64().or(config["seed"].as_i64()),
        ),
    };
    apply_settings(&config["generate"], seed, &mut part, draft);
    if !names(&config["plugins"]).is_empty()
        || solution.code().any(|it| it.source.contains("# BEGIN PLUGIN"))
    {
        draft.left_out.push("otter's plugins".to_owned());
    }
    let requirements = match scalar(&config["requirements"]) {
        Some(file) => Text::read(&folder.join(file)).map(|file| file.text).unwrap_or_default(),
        None => names(&config["requirements"]).join("\n"),
    };
    let files = Declared {
        public: names(&config["files"]),
        secret: [names(&config["autograder_files"]), names(&config["generate"]["files"])].concat(),
        submitted: names(&config["student_files"]),
        requirements,
        is_whole_folder: false,
    };
    Ok(Converted { part, document: solution, is_solved: true, files })
}

fn test(document: &Document, cell: &Cell, is_doctest: bool) -> Result<Test> {
    let block = regex!(
        r"(?is)\A[^\n]*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)[^\n]*#\s*END\s*TEST\s*CONFIG[^\n]*"
    )
    .captures(&cell.source);
    let config = otter::settings(document, cell, block.as_ref().map_or("", |it| &it[1]), 1)?;
    let code = statements(&cell.source[block.map_or(0, |it| it[0].len())..]);
    let code = code.ok_or_else(|| {
        document.error(cell, "this test is not valid Python", "fix it, and remove any magics")
    })?;
    let test = match code.first().map(|first| &first.form) {
        _ if is_doctest => doctest::of_cell(&code, cell.saved_output.as_deref()),
        Some(statements::Form::Function(function)) => doctest::of_function(function),
        _ => {
            return Err(document.error(
                cell,
                "this test does not start with a function",
                "define one, as `ok_format: false` requires",
            ));
        }
    };
    let is_hidden = regex!(r"(?i)\A\s*#.*\bhidden\b").is_match(cell.first_line());
    Ok(Test {
        hidden: flag(&config["hidden"]).unwrap_or(is_hidden),
        weight: points(&config["points"])
            .map_err(|why| document.error(cell, format!("this test {why}"), "write a number"))?,
        hint: scalar(&config["failure_message"]),
        ..test
    })
}

fn of_generated(mut document: Document, folder: &Path, draft: &mut Draft) -> Result<Converted> {
    let mut part = NotebookPart { timeout: TIMEOUT, ..NotebookPart::default() };
    let mut files = otter_files::read(&document, folder)?;
    document.metadata["otter"] = serde_json::json!({});
    // A cell's metadata names the tests that have no check.
    for cell in &mut document.cells {
        let tests = cell.metadata["otter"]["tests"].as_array().cloned().unwrap_or_default();
        tests.iter().filter_map(|name| name.as_str()).for_each(|name| cell.add_tag(name));
    }
    let notebook = Notebook::parse(&document.to_blob()).ok();
    let place = |file: &TestFile| Some(notebook.as_ref()?.find(&file.name)?.number);
    files.retain(|file| !file.tests.is_empty());
    files.sort_by_key(|file| place(file).unwrap_or(usize::MAX));
    for file in files {
        let name = file.name.clone();
        let position = place(&file).map_or(Position::End, |_| Position::After(name.clone()));
        part.questions.push(file.question(&position).map_err(|why| {
            Diagnostic::new(format!("the test `{name}` {why}"), "correct its `points`")
                .in_file(&document.name)
        })?);
    }
    if let written @ 1.. =
        document.cells.iter().filter(|it| it.source.contains(BEGIN_QUESTION)).count()
    {
        let questions = count(written, "manual question");
        draft.left_out.push(format!(
            "{questions}, whose points are only in the source notebook: add manual items"
        ));
    }
    let settings = Text::read(&folder.join("otter_config.json"))
        .and_then(|file| file.yaml())
        .unwrap_or(Yaml::Null);
    apply_settings(
        &settings,
        (scalar(&settings["seed_variable"]), settings["seed"].as_i64()),
        &mut part,
        draft,
    );
    let has = |tag| document.cells.iter().any(|cell| cell.has_tag(tag));
    let has_gaps = document
        .code()
        .any(|it| regex!(r"(?m)^\s*([^#\n]*=\s*|return )?\.\.\.\s*$").is_match(&it.source));
    let is_marked = document.code().any(|it| regex!(r"# (BEGIN )?SOLUTION").is_match(&it.source));
    let is_solved = has(SOLUTION_TAG) || is_marked || !(has(ANSWER_TAG) || has_gaps);
    Ok(Converted { part, document, is_solved, files: Declared::default() })
}

/// Applies the settings of otter's autograder. `seed` is the variable, if any, and the value.
fn apply_settings(
    settings: &Yaml,
    seed: (Option<String>, Option<i64>),
    part: &mut NotebookPart,
    draft: &mut Draft,
) {
    part.cell_setup = match seed {
        (_, None) => String::new(),
        (Some(variable), Some(seed)) => format!("{variable} = {seed}"),
        (None, Some(seed)) => {
            format!("__import__('random').seed({seed})\n__import__('numpy').random.seed({seed})")
        }
    };
    if !part.cell_setup.is_empty() {
        draft.note("the seed is in `cell_setup`, which students can read in a kit".to_owned());
    }
    let tested = part.questions.iter_mut().filter(|question| !question.tests.is_empty());
    let mut marks = Vec::from_iter(tested.map(|question| &mut question.marks));
    let sum: Points = marks.iter().map(|marks| &**marks).sum();
    if let Ok(Some(total)) = points(&settings["points_possible"])
        && sum.is_positive()
    {
        marks.iter_mut().for_each(|marks| **marks = &**marks * &total / &sum);
        draft.note(format!("the tests' points were scaled to `points_possible`, which is {total}"));
    }
    for key in ["score_threshold", "grade_from_log", "plugins"] {
        if scalar(&settings[key]).is_some_and(|it| it != "false")
            || !names(&settings[key]).is_empty()
        {
            draft.left_out.push(format!("otter's setting `{key}`"));
        }
    }
}

fn stated(value: &Yaml, tests: usize) -> Result<Stated, String> {
    Ok(match value {
        Yaml::Array(list) => Stated::PerTest(list.iter().map(points).collect::<Result<_, _>>()?),
        Yaml::Hash(_) => {
            Stated::Total(points(&value["each"])?.unwrap_or(1.into()) * &Points::from(tests as i64))
        }
        _ => points(value)?.map_or(Stated::Nothing, Stated::Total),
    })
}

fn points(value: &Yaml) -> Result<Option<Points>, String> {
    let number =
        scalar(value).and_then(|text| text.parse().ok()).filter(|it: &Points| !it.is_negative());
    match value {
        Yaml::Null | Yaml::BadValue => Ok(None),
        _ => {
            number.map(Some).ok_or_else(|| "has points that are not a number from 0 up".to_owned())
        }
    }
}

/// The entries of a list.
fn names(list: &Yaml) -> Vec<String> {
    list.as_vec().into_iter().flatten().map(|it| scalar(it).unwrap_or_default()).collect()
}
