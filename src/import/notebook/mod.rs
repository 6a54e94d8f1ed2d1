//! Imports the source notebooks of nbgrader and otter: one, or a folder of them.

mod converted;
mod disk;
mod doctest;
mod files;
mod hidden;
mod locked;
mod nbgrader;
mod nbgrader_config;
mod otter;
mod otter_files;
mod otter_points;
mod packages;
pub mod part;
mod uses;
pub mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex::regex;

use super::draft::Draft;
use super::input::Text;
use super::options::{Format, Options};
use crate::diag::{Diagnostic, Result};
use crate::handout::{self, Document};
use crate::model::text::one_line;
use crate::model::{self, path};
use crate::notebook::is_notebook;
use converted::Converted;
use disk::{name_of, notebooks_in, open};
use part::NotebookPart;

/// Whether `path` is a notebook, or a folder with a notebook that was made for either tool.
pub fn recognises(path: &Path) -> bool {
    let is_source = |path: &PathBuf| match open(path) {
        Ok(document) => document.has_nbgrader_cells() || format_of(&document, path).is_some(),
        // Reading it again reports the damage.
        Err(_) => {
            Text::read(path).is_ok_and(|it| regex!("nbgrader|BEGIN QUESTION").is_match(&it.text))
        }
    };
    match path.is_dir() {
        true => notebooks_in(path).is_ok_and(|all| all.iter().any(is_source)),
        false => is_notebook(&path.to_string_lossy()),
    }
}

pub fn read(path: &Path, options: &Options) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut sources = Vec::new();
    for file in if path.is_dir() { notebooks_in(path)? } else { vec![path.to_owned()] } {
        let document = open(&file)?;
        match options.format.filter(|_| !path.is_dir()).or(format_of(&document, &file)) {
            Some(format) => sources.push((file, document, format)),
            None => {
                draft.left_out.push(format!("{}: it has no tests and no points", name_of(&file)))
            }
        }
    }
    let program = options.program.as_ref().filter(|_| sources.len() == 1);
    if options.program.is_some() && sources.len() > 1 {
        draft.note("--program was not used, since each notebook keeps its name".to_owned());
    } else if let Some(name) = program.filter(|name| !is_notebook(name)) {
        let message = format!("the program `{}` is not a notebook", one_line(name));
        return Err(Diagnostic::new(
            message,
            "give --program a name that ends in .ipynb, or omit it",
        ));
    }
    for (file, document, format) in sources {
        if let Some(language) = &document.other_language {
            let message = format!("this notebook is in {}", one_line(language));
            return Err(Diagnostic::new(message, "only Python notebooks can be imported")
                .in_file(file.display()));
        }
        let whole = std::path::absolute(&file).map_err(|it| Diagnostic::unreadable(&file, it))?;
        let folder = whole.parent().unwrap_or(&whole);
        let mut converted = match format {
            Format::Nbgrader => nbgrader::read(document, folder, path.is_dir(), &mut draft)?,
            _ => otter::read(document, folder, &mut draft)?,
        };
        converted.part.program = program.cloned().unwrap_or_else(|| name_of(&file));
        add(converted, folder, &mut draft)?;
    }
    name_items(&mut draft);
    files::finish(&mut draft);
    Ok(draft)
}

fn add(converted: Converted, folder: &Path, draft: &mut Draft) -> Result<()> {
    let Converted { mut part, document, is_solved, files } = converted;
    let name = part.program.clone();
    if part.questions.is_empty() {
        draft.left_out.push(format!("{name}: it has no tests and no points"));
        return Ok(());
    }
    let handed_out = match handout::for_students(&document) {
        _ if !is_solved => {
            draft.left_out.push(format!(
                "the solution and any hidden tests, since {name} is the students' version: \
                 import the source notebook if you have it"
            ));
            Some(document.clone())
        }
        Ok(Some(handout)) => Some(handout.document),
        Ok(None) => {
            draft.note(format!("{name} marks no solution, so `pack` will not hand it out"));
            None
        }
        Err(error) => {
            draft.note(format!("`pack` will refuse the reference. {}", error.sentences()));
            None
        }
    };
    let texts = uses::Texts::new(&part, &document, handed_out.as_ref());
    let modules = files::copy(folder, texts, &files, &mut part, draft)?;
    part.packages = packages::of(&part, &document, &modules);
    packages::note_unlisted(&files.requirements, &part, draft);
    if is_solved {
        draft.reference.insert(name, document.to_blob());
    }
    if document.code().next().is_some() {
        part.ensure_run();
    }
    draft.notebooks.push(part);
    Ok(())
}

/// Puts the notebook's name before each id that is reserved, or that another notebook has too.
fn name_items(draft: &mut Draft) {
    let mut seen = HashSet::new();
    let ids = draft.notebooks.iter().flat_map(|part| &part.questions).map(|it| it.id.clone());
    let repeated: HashSet<String> = ids.filter(|id| !seen.insert(id.clone())).collect();
    for NotebookPart { program, questions, .. } in &mut draft.notebooks {
        for id in questions.iter_mut().map(|question| &mut question.id) {
            if repeated.contains(id) || model::is_reserved_item_id(id) {
                *id = format!("{}-{id}", path::stem(program));
            }
        }
    }
}

fn format_of(document: &Document, path: &Path) -> Option<Format> {
    let is_graded = document.cells.iter().any(|cell| cell.is("grade") || cell.is("task"));
    match handout::otter::is_source(document) {
        false if is_graded => Some(Format::Nbgrader),
        false if !otter_files::has_tests(document, &path.with_file_name("")) => None,
        _ => Some(Format::Otter),
    }
}
