//! Reads the `.ipynb` format, versions 3 and 4. Saved outputs are never read.

use regex::regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::encoding;
use crate::model::{path, text};

/// The tags with which Jupyter and otter leave a cell out of a run.
const SKIP_TAGS: [&str; 2] = ["skip-execution", "otter_ignore"];

pub fn is_notebook(file: &str) -> bool {
    path::has_extension(file, &["ipynb"])
}

#[derive(Clone, Debug, Default)]
pub struct Notebook {
    pub cells: Vec<Cell>,
    pub metadata: Json,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// Its position among all cells, counted from 1. Messages name a cell by it.
    pub number: usize,
    pub kind: CellKind,
    /// With line feeds as line ends.
    pub source: String,
    pub id: Option<String>,
    pub metadata: Json,
    pub attachments: Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CellKind {
    #[default]
    Code,
    #[serde(alias = "heading")]
    Markdown,
    #[serde(other)]
    Raw,
}

#[derive(Deserialize)]
struct SavedNotebook {
    cells: Option<Vec<SavedCell>>,
    /// Version 3 keeps its cells here.
    worksheets: Option<Vec<Worksheet>>,
    #[serde(default)]
    metadata: Json,
}

#[derive(Deserialize)]
struct Worksheet {
    cells: Vec<SavedCell>,
}

#[derive(Deserialize)]
struct SavedCell {
    cell_type: CellKind,
    #[serde(alias = "input")]
    source: Source,
    #[serde(default)]
    id: Json,
    #[serde(default)]
    metadata: Json,
    #[serde(default)]
    attachments: Json,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source is not text")]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

impl Notebook {
    /// The error says what is damaged and where, as a phrase that can follow a colon.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let saved: SavedNotebook = serde_json::from_str(&encoding::guess(bytes))
            .map_err(|error| text::one_line(text::excerpt(error.to_string().as_bytes())))?;
        let sheets = saved.worksheets.map(|all| all.into_iter().flat_map(|it| it.cells).collect());
        let cells = saved.cells.or(sheets).ok_or("it has no list of cells")?;
        let cell = |(saved, number): (SavedCell, usize)| {
            let source = match saved.source {
                Source::Whole(text) => text,
                Source::Lines(lines) => lines.concat(),
            };
            let source = source.replace("\r\n", "\n").replace('\r', "\n");
            let id = saved.id.as_str().map(str::to_owned);
            let SavedCell { cell_type: kind, metadata, attachments, .. } = saved;
            Cell { number, kind, source, id, metadata, attachments }
        };
        Ok(Self { cells: cells.into_iter().zip(1..).map(cell).collect(), metadata: saved.metadata })
    }

    /// The notebook in version 4 of the format, with no outputs.
    pub fn to_json(&self) -> String {
        let object = |value: &Json| if value.is_object() { value.clone() } else { json!({}) };
        let cell = |cell: &Cell| {
            let Cell { kind, source, id, metadata, attachments, .. } = cell;
            let mut saved =
                json!({"cell_type": kind, "source": source, "metadata": object(metadata)});
            if let Some(id) = id {
                saved["id"] = id.as_str().into();
            }
            if *kind == CellKind::Code {
                (saved["outputs"], saved["execution_count"]) = (json!([]), Json::Null);
            } else if attachments.is_object() {
                saved["attachments"] = attachments.clone();
            }
            saved
        };
        let minor = if self.cells.iter().any(|cell| cell.id.is_some()) { 5 } else { 4 };
        let (cells, metadata) =
            (Json::from_iter(self.cells.iter().map(cell)), object(&self.metadata));
        json!({"nbformat": 4, "nbformat_minor": minor, "metadata": metadata, "cells": cells})
            .to_string()
    }

    /// The kernel's language, if the notebook names one that is not Python.
    pub fn other_language(&self) -> Option<&str> {
        let named = self.metadata["kernelspec"]["language"].as_str();
        let named = named.or(self.metadata["language_info"]["name"].as_str());
        named.filter(|name| !name.is_empty() && !regex!("(?i)python").is_match(name))
    }

    /// The cell that a course file means by `name`. Of several, it is the last, unless only an
    /// earlier one has that id.
    pub fn find(&self, name: &str) -> Option<&Cell> {
        let by_id = self.cells.iter().find(|cell| cell.has_id(name));
        let is_marked = |cell: &&Cell| cell.tags().any(|tag| tag == name) || cell.checks(name);
        by_id.or_else(|| self.cells.iter().rfind(is_marked))
    }

    /// For each id and code of the instructor's cells, the number of its copy here. A copy is found
    /// by its id or, if an editor dropped that, by its code.
    pub fn copies_of(&self, provided: &[(String, String)]) -> Vec<Option<usize>> {
        let mut copies = Vec::new();
        for (id, code) in provided {
            let is_free = |cell: &&Cell| !copies.contains(&Some(cell.number));
            let is_same = |cell: &&Cell| {
                cell.kind == CellKind::Code
                    && !code.trim().is_empty()
                    && cell.source.trim() == code.trim()
            };
            let by_code = || self.cells.iter().filter(is_same).find(is_free);
            copies.push(self.find(id).filter(is_free).or_else(by_code).map(|cell| cell.number));
        }
        copies
    }
}

impl Cell {
    /// Whether a run of the notebook includes this cell.
    pub fn is_run(&self) -> bool {
        self.kind == CellKind::Code
            && !self.tags().any(|tag| SKIP_TAGS.contains(&tag))
            && self.metadata["otter"]["ignore"] != true
    }

    /// Whether `name` is its nbgrader id or its Jupyter id.
    pub fn has_id(&self, name: &str) -> bool {
        self.metadata["nbgrader"]["grade_id"] == name || self.id.as_deref() == Some(name)
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.metadata["tags"].as_array().into_iter().flatten().filter_map(Json::as_str)
    }

    /// Whether it asks otter to check `question`.
    fn checks(&self, question: &str) -> bool {
        let mut calls =
            regex!(r#"(?m)^[^#\n]*\.check\(\s*["']([^"'\n]+)["']"#).captures_iter(&self.source);
        // A question whose tests are all hidden has no call, and is named in a cell's metadata.
        let mut listed = self.metadata["otter"]["tests"].as_array().into_iter().flatten();
        self.is_run() && calls.any(|call| &call[1] == question) || listed.any(|it| it == question)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn parse(notebook: Json) -> Result<Notebook, String> {
        Notebook::parse(notebook.to_string().as_bytes())
    }

    #[test]
    fn both_versions_give_the_same_cells() {
        let new = json!({"cells": [
            {"cell_type": "markdown", "source": "Title"},
            {"cell_type": "code", "source": ["a = 1\r\n", "b = 2"], "outputs": 7},
        ]});
        let old = json!({"worksheets": [{"cells": [
            {"cell_type": "heading", "source": ["Title"]},
            {"cell_type": "code", "input": "a = 1\nb = 2"},
        ]}]});
        for notebook in [new, old] {
            let cells = parse(notebook).unwrap().cells;
            let found = Vec::from_iter(cells.iter().map(|it| (it.number, it.kind, &*it.source)));
            assert_eq!(
                found,
                [(1, CellKind::Markdown, "Title"), (2, CellKind::Code, "a = 1\nb = 2")]
            );
        }
    }

    #[test]
    fn damage_is_described() {
        assert_eq!(parse(json!({"metadata": {}})).unwrap_err(), "it has no list of cells");
        let conflict = Notebook::parse(b"{\"cells\": [\n<<<<<<< HEAD\n").unwrap_err();
        assert!(conflict.contains("line 2"), "{conflict}");
    }

    #[test]
    fn a_cell_is_found_by_id_tag_or_check() {
        let code =
            |source, metadata| json!({"cell_type": "code", "source": source, "metadata": metadata});
        let notebook = parse(json!({"cells": [
            code("", json!({"nbgrader": {"grade_id": "a"}})),
            code("grader.check('q1')", json!({"tags": ["a", "b"]})),
            code("grader.check(\"q1\")", json!(null)),
            code("# grader.check('q1')\ngrader.check('q10')", json!({"otter": {"tests": ["q2"]}})),
        ]}));
        let notebook = notebook.unwrap();
        let found =
            ["a", "b", "q1", "q2", "c"].map(|name| notebook.find(name).map(|cell| cell.number));
        assert_eq!(found, [Some(1), Some(2), Some(3), Some(4), None]);
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_truncated_notebook_is_an_error(source in ".{0,20}", at: prop::sample::Index) {
            let text = json!({"cells": [{"cell_type": "code", "source": source}]}).to_string();
            prop_assert!(Notebook::parse(text.as_bytes()).is_ok());
            prop_assert!(Notebook::parse(&text.as_bytes()[..at.index(text.len())]).is_err());
        }
    }
}
