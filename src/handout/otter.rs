//! Reads the blocks of a source notebook for `otter assign`, and makes the solution notebook from
//! them as that command does: with a check in place of each question's tests.

use regex::regex;
use yaml_rust2::Yaml;

use super::document::{Cell, Document};
use super::{otter_v0, regions};
use crate::config::yaml::{self, flag, scalar};
use crate::diag::Result;
use crate::notebook::CellKind;

pub const SOLUTION_TAG: &str = "otter_assign_solution_cell";
pub const ANSWER_TAG: &str = "otter_answer_cell";
pub const BEGIN_QUESTION: &str = "<!-- BEGIN QUESTION -->";
const END_QUESTION: &str = "<!-- END QUESTION -->";
pub const ANSWER_PROMPT: &str = "_Type your answer here, replacing this text._";

pub struct Source {
    pub config: Yaml,
    pub questions: Vec<Question>,
    pub solution: Document,
}

pub struct Question {
    pub name: String,
    pub config: Yaml,
    /// The cell that begins it.
    pub cell: Cell,
    pub tests: Vec<Cell>,
    /// Its position among the questions that are between `BEGIN QUESTION` comments, from 1.
    pub number: Option<usize>,
    /// The text cells of its solution.
    pub model_answer: Vec<String>,
    has_prompt: bool,
}

impl Question {
    pub fn is_manual(&self) -> bool {
        flag(&self.config["manual"]) == Some(true)
    }
}

pub fn is_source(document: &Document) -> bool {
    let has_fence = |cell: &Cell| cell.source.lines().any(|line| line.trim() == "```otter");
    let is_boundary = |cell: &Cell| boundary(cell).is_some() || is_config(cell);
    document.cells.iter().any(|cell| is_boundary(cell) || has_fence(cell))
        || otter_v0::is_source(document)
}

pub fn read(document: &Document) -> Result<Source> {
    let solution = Document { cells: Vec::new(), ..document.clone() };
    let source = Source { config: Yaml::Null, questions: Vec::new(), solution };
    let mut reader = Reader { source, question: None, block: None };
    let cells = match otter_v0::is_source(document) {
        true => otter_v0::with_blocks(document),
        false => document.cells.iter().flat_map(unfenced).collect(),
    };
    let is_ignored =
        |cell: &Cell| regex!(r"(?i)\A(##\s*ignore\s*##|#\s*ignore)").is_match(cell.first_line());
    cells.into_iter().filter(|cell| !is_ignored(cell)).try_for_each(|cell| reader.add(cell))?;
    let Reader { mut source, question, .. } = reader;
    if let Some(question) = question {
        let message = format!("the question `{}` has no end", question.name);
        return Err(document.error(
            &question.cell,
            message,
            "add a raw cell with `# END QUESTION`",
        ));
    }
    if flag(&source.config["init_cell"]) != Some(false) {
        let start = locked(CellKind::Code, "import otter\ngrader = otter.Notebook()");
        source.solution.cells.insert(0, start);
    }
    Ok(source)
}

/// The YAML mapping in `text`, which is in `cell` after `lines_before` lines.
pub fn settings(document: &Document, cell: &Cell, text: &str, lines_before: usize) -> Result<Yaml> {
    match yaml::load(text) {
        Ok(settings @ (Yaml::Hash(_) | Yaml::Null | Yaml::BadValue)) => Ok(settings),
        Ok(_) => {
            Err(document.error(cell, "these are not settings", "write lines such as `points: 2`"))
        }
        Err(error) => {
            let message = format!("line {}: {}", lines_before + error.line, error.message);
            Err(document.error(cell, message, error.help))
        }
    }
}

struct Reader {
    source: Source,
    question: Option<Question>,
    /// The open block inside the question: `PROMPT`, `SOLUTION` or `TESTS`.
    block: Option<String>,
}

impl Reader {
    fn add(&mut self, cell: Cell) -> Result<()> {
        let document = &self.source.solution;
        if is_config(&cell) {
            self.source.config = settings(document, &cell, &cell.source, 0)?;
            return Ok(());
        }
        let Some((begins, block)) = boundary(&cell) else { return self.add_content(cell) };
        match (begins, &*block, &mut self.question, self.block.as_deref()) {
            (true, "QUESTION", None, _) => return self.begin_question(cell),
            (false, "QUESTION", Some(_), None) => self.end_question(),
            (true, "PROMPT" | "SOLUTION" | "TESTS", Some(question), None) => {
                question.has_prompt |= block == "PROMPT";
                self.block = Some(block);
            }
            (false, _, _, Some(open)) if open == block => self.block = None,
            (_, _, question, open) => {
                let open = open.or(question.as_ref().map(|_| "QUESTION"));
                let help = match open {
                    Some(open) if begins || block == "QUESTION" || open != "QUESTION" => {
                        format!("add a raw cell with `# END {open}` before it")
                    }
                    _ if begins => "add a raw cell with `# BEGIN QUESTION` before it".to_owned(),
                    _ => format!("add a raw cell with `# BEGIN {block}` before it"),
                };
                let message = format!("`{}` is out of place", cell.first_line().trim());
                return Err(document.error(&cell, message, &help));
            }
        }
        Ok(())
    }

    fn begin_question(&mut self, cell: Cell) -> Result<()> {
        let Source { solution, questions, .. } = &mut self.source;
        let config = settings(solution, &cell, &cell.source, 0)?;
        let is_usable =
            |name: &String| !name.trim().is_empty() && !name.contains(['"', '\'', '\\', '\n']);
        let Some(name) = scalar(&config["name"]).filter(is_usable) else {
            return Err(solution.error(&cell, "this question has no valid name", "add `name: q1`"));
        };
        if questions.iter().any(|other| other.name == name) {
            return Err(solution.error(
                &cell,
                format!("two questions are named `{name}`"),
                "rename one",
            ));
        }
        let is_exported = ["manual", "export"].iter().any(|key| flag(&config[*key]) == Some(true));
        let before = solution.cells.iter().map(|it| it.source.matches(BEGIN_QUESTION).count());
        let number = is_exported.then(|| before.sum::<usize>() + 1);
        solution.cells.extend(number.map(|_| locked(CellKind::Markdown, BEGIN_QUESTION)));
        let (tests, model_answer) = Default::default();
        self.question =
            Some(Question { name, config, cell, tests, number, model_answer, has_prompt: false });
        Ok(())
    }

    fn end_question(&mut self) {
        let Some(question) = self.question.take() else { return };
        let cells = &mut self.source.solution.cells;
        if !question.tests.is_empty() {
            let wants_check = flag(&question.config["check_cell"]) != Some(false);
            match cells.iter_mut().rfind(|cell| cell.is_code()).filter(|_| !wants_check) {
                Some(last) => last.add_tag(&question.name),
                None => {
                    let check = format!("grader.check(\"{}\")", question.name);
                    cells.push(locked(CellKind::Code, &check));
                }
            }
        }
        cells.extend(question.number.map(|_| locked(CellKind::Markdown, END_QUESTION)));
        self.source.questions.push(question);
    }

    fn add_content(&mut self, mut cell: Cell) -> Result<()> {
        let solution = &mut self.source.solution;
        if cell.is_code()
            && regex!(r"(?i)\A#\s+(BEGIN|END)\s+(QUESTION|TESTS)\s*$").is_match(cell.first_line())
        {
            return Err(solution.error(
                &cell,
                "a code cell can't begin or end a block",
                "make it a raw cell",
            ));
        }
        match (&mut self.question, self.block.as_deref()) {
            (Some(_), Some("TESTS")) if !cell.is_code() => {
                return Err(solution.error(
                    &cell,
                    "this is among tests, but is not code",
                    "move it",
                ));
            }
            (Some(question), Some("TESTS")) => {
                question.tests.push(cell);
                return Ok(());
            }
            (Some(question), Some("SOLUTION")) => {
                if !cell.is_code() && question.is_manual() && !question.has_prompt {
                    solution
                        .cells
                        .push_mut(Cell::new(CellKind::Markdown, ANSWER_PROMPT))
                        .add_tag(ANSWER_TAG);
                    question.has_prompt = true;
                }
                question.model_answer.extend((!cell.is_code()).then(|| cell.source.clone()));
                cell.add_tag(SOLUTION_TAG);
            }
            (Some(_), Some(_)) => cell.add_tag(ANSWER_TAG),
            _ => {}
        }
        let kept = regions::without(&solution.name, &cell, &[regions::IGNORE])?.source;
        let kept = kept.split('\n').filter(|line| !line.trim_end().ends_with("# IGNORE"));
        cell.source = Vec::from_iter(kept).join("\n");
        solution.cells.push(cell);
        Ok(())
    }
}

fn locked(kind: CellKind, source: &str) -> Cell {
    let mut cell = Cell::new(kind, source);
    cell.lock();
    cell
}

fn is_config(cell: &Cell) -> bool {
    cell.kind == CellKind::Raw && regex!(r"(?i)\A\s*#\s*assignment\s+config").is_match(&cell.source)
}

/// Whether the cell begins a block or ends it, and the block's name in capitals.
fn boundary(cell: &Cell) -> Option<(bool, String)> {
    let found = regex!(r"(?i)\A\s*#\s*(begin|end)\s+(question|prompt|solution|tests)")
        .captures(&cell.source)
        .filter(|_| cell.kind == CellKind::Raw)?;
    Some((found[1].eq_ignore_ascii_case("begin"), found[2].to_uppercase()))
}

/// Splits a text cell at each fenced `otter` block, which stands for a raw cell.
fn unfenced(cell: &Cell) -> Vec<Cell> {
    let fence = regex!(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)(?:^[ \t]*```[ \t]*$|\z)");
    if !fence.is_match(&cell.source) {
        return vec![cell.clone()];
    }
    let mut blocks = fence.captures_iter(&cell.source);
    let mut cells = Vec::new();
    for text in fence.split(&cell.source) {
        cells.push(cell.part(CellKind::Markdown, text.trim_matches('\n')));
        cells.extend(blocks.next().map(|block| cell.part(CellKind::Raw, &block[1])));
    }
    cells.retain(|cell| !cell.source.trim().is_empty());
    cells
}
