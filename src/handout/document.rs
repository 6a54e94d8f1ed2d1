//! A notebook that can be edited and written again. Outputs are never written.

use std::collections::HashSet;

use regex::regex;
use serde_json::{Value as Json, json};

use crate::diag::{Diagnostic, Result};
use crate::encoding;
use crate::model::Blob;
use crate::notebook::{CellKind, Notebook};

#[derive(Clone, Debug)]
pub struct Document {
    /// Its path, for messages.
    pub name: String,
    pub cells: Vec<Cell>,
    pub metadata: Json,
    /// The kernel's language, unless it is Python.
    pub other_language: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// The number of the cell in the file that it comes from, or 0.
    pub number: usize,
    pub kind: CellKind,
    pub source: String,
    pub id: Option<String>,
    /// Always an object.
    pub metadata: Json,
    attachments: Json,
    /// What it printed and returned when it was last run, if it was.
    pub saved_output: Option<String>,
}

impl Document {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let notebook = Notebook::parse(bytes).map_err(|why| {
            let message = format!("this can't be read as a notebook: {why}");
            Diagnostic::new(message, "open it in Jupyter, and save it again").in_file(name)
        })?;
        let saved: Json = serde_json::from_str(&encoding::guess(bytes)).unwrap_or_default();
        let cells = notebook.cells.iter().map(|cell| {
            let saved = &saved["cells"][cell.number - 1];
            Cell {
                number: cell.number,
                id: cell.id.clone(),
                metadata: object(&cell.metadata),
                attachments: saved["attachments"].clone(),
                saved_output: saved_output(saved),
                ..Cell::new(cell.kind, &cell.source)
            }
        });
        Ok(Self {
            name: name.to_owned(),
            cells: cells.collect(),
            metadata: object(&notebook.metadata),
            other_language: notebook.other_language().map(str::to_owned),
        })
    }

    pub fn error(&self, cell: &Cell, message: impl Into<String>, help: &str) -> Diagnostic {
        cell.error(&self.name, message, help)
    }

    pub fn code(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| cell.is_code())
    }

    pub fn has_nbgrader_cells(&self) -> bool {
        self.cells.iter().any(|cell| ["grade", "solution", "task"].iter().any(|it| cell.is(it)))
    }

    /// The file, in version 4.5 of the format, which gives each cell an id.
    pub fn to_blob(&self) -> Blob {
        let own = self.cells.iter().flat_map(|cell| [cell.id.as_deref(), cell.grade_id()]);
        let own: HashSet<&str> = own.flatten().collect();
        let mut fresh = (1..).map(|it| format!("markwell-{it}")).filter(|it| !own.contains(&**it));
        let mut seen = HashSet::new();
        let cells = self.cells.iter().map(|cell| {
            let mut cell = cell.clone();
            match cell.id.clone().filter(|id| seen.insert(id.clone())) {
                Some(id) if regex!(r"\A[A-Za-z0-9_-]{1,64}\z").is_match(&id) => {}
                invalid => {
                    // Cases find a cell by a tag as well.
                    invalid.iter().for_each(|id| cell.add_tag(id));
                    cell.id = fresh.next();
                }
            }
            cell.to_json()
        });
        let (cells, metadata) = (Vec::from_iter(cells), &self.metadata);
        let file =
            json!({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5});
        Blob::new(format!("{file:#}\n"))
    }
}

impl Cell {
    pub fn new(kind: CellKind, source: &str) -> Self {
        let (source, metadata, attachments) = (source.to_owned(), json!({}), Json::Null);
        Self { number: 0, kind, source, id: None, metadata, attachments, saved_output: None }
    }

    /// A cell for a part of this one's text.
    pub fn part(&self, kind: CellKind, source: &str) -> Self {
        Self { kind, source: source.to_owned(), id: None, ..self.clone() }
    }

    pub fn error(&self, file: &str, message: impl Into<String>, help: &str) -> Diagnostic {
        Diagnostic::new(message, help).in_file(format!("{file}, cell {}", self.number))
    }

    pub fn is_code(&self) -> bool {
        self.kind == CellKind::Code
    }

    pub fn first_line(&self) -> &str {
        self.source.lines().next().unwrap_or_default()
    }

    /// Whether it has one of nbgrader's flags, such as `grade`.
    pub fn is(&self, flag: &str) -> bool {
        self.metadata["nbgrader"][flag] == true
    }

    pub fn grade_id(&self) -> Option<&str> {
        self.metadata["nbgrader"]["grade_id"].as_str().filter(|id| !id.trim().is_empty())
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.metadata["tags"].as_array().into_iter().flatten().filter_map(Json::as_str)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
    }

    pub fn add_tag(&mut self, tag: &str) {
        self.remove_tag(tag);
        self.metadata["tags"] = self.tags().chain([tag]).collect();
    }

    pub fn remove_tag(&mut self, tag: &str) {
        if self.has_tag(tag) {
            self.metadata["tags"] = self.tags().filter(|own| *own != tag).collect();
        }
    }

    pub fn lock(&mut self) {
        self.metadata["editable"] = false.into();
        self.metadata["deletable"] = false.into();
    }

    fn to_json(&self) -> Json {
        let kind = match self.kind {
            CellKind::Code => "code",
            CellKind::Markdown => "markdown",
            CellKind::Raw => "raw",
        };
        let source = Vec::from_iter(self.source.split_inclusive('\n'));
        let mut cell =
            json!({"cell_type": kind, "id": self.id, "metadata": self.metadata, "source": source});
        // The picture in a removed solution must go with it.
        let mut attachments = self.attachments.as_object().cloned().unwrap_or_default();
        let text = self.source.replace("%20", " ");
        attachments.retain(|name, _| text.contains(&format!("attachment:{name}")));
        if self.is_code() {
            (cell["execution_count"], cell["outputs"]) = (Json::Null, json!([]));
        } else if !attachments.is_empty() {
            cell["attachments"] = attachments.into();
        }
        cell
    }
}

fn object(value: &Json) -> Json {
    value.as_object().cloned().unwrap_or_default().into()
}

fn saved_output(cell: &Json) -> Option<String> {
    let outputs = cell["outputs"].as_array().map_or(&[][..], Vec::as_slice);
    let texts = outputs.iter().filter_map(|output| match output["output_type"].as_str()? {
        "stream" if output["name"] != "stderr" => Some(&output["text"]),
        "execute_result" => Some(&output["data"]["text/plain"]),
        _ => None,
    });
    let lines = texts.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    let has_failed = outputs.iter().any(|output| output["output_type"] == "error");
    let was_run = !outputs.is_empty() || cell["execution_count"].is_number();
    (was_run && !has_failed)
        .then(|| String::from_iter(lines.filter_map(Json::as_str)).replace("\r\n", "\n"))
}
