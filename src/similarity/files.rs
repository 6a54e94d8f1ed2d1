//! Selects the files of a submission that are compared, and reads them into tokens.

use globset::GlobSet;

use super::notebook::{self, Handout, ParsedNotebook};
use crate::document::{self, DocumentError};
use crate::languages;
use crate::model::pairs::Problem;
use crate::model::{Blob, CellMap, Files, Found, SourcePlace, Submission, path};
use crate::notebook::is_notebook;
use crate::syntax::tokens::{self, Names, Passage};
use crate::syntax::{Grammar, MAX_BYTES, OTHER_SOURCE, ParseError, Tree};

/// The most text that is compared for one student.
const MAX_TOTAL_BYTES: usize = 4 << 20;

const DOCUMENTS: [&str; 8] = ["", "docx", "md", "odt", "pdf", "pseudo", "rtf", "txt"];

/// A notebook is two of these, its code and its written answers, since either may be copied alone.
pub struct File {
    pub path: String,
    pub text: String,
    /// Where a notebook's cells are in `text`.
    pub cells: Option<CellMap>,
    pub passages: Vec<Passage>,
}

/// Why a file is not compared.
#[derive(Debug, thiserror::Error)]
enum Skipped {
    #[error(transparent)]
    Source(#[from] ParseError),
    #[error(transparent)]
    Document(#[from] DocumentError),
    #[error("it has over {} MiB of text", MAX_BYTES >> 20)]
    FileTooLarge,
    #[error("the submission has over {} MiB of text", MAX_TOTAL_BYTES >> 20)]
    SubmissionTooLarge,
}

enum Parsed {
    Code(Tree),
    Text(String),
    Notebook(ParsedNotebook),
}

/// All source files and all files that the assignment requires, or else all documents
/// and notebooks.
fn selected<'s>(submission: &'s Submission, ignore: &GlobSet) -> Vec<(&'s String, &'s Blob)> {
    let found = || submission.parts.values().map(|part| &part.found);
    let is_required =
        |path: &str| found().any(|found| matches!(found, Found::File(at) if at == path));
    let is_ignored = |file: &str| ignore.is_match(file) || ignore.is_match(path::name(file));
    let files = || submission.files.iter().filter(|(path, _)| !is_ignored(path));
    let mut chosen: Vec<_> =
        files().filter(|(path, _)| is_source(path) || is_required(path)).collect();
    if chosen.is_empty() {
        let is_document = |path: &str| path::has_extension(path, &DOCUMENTS) || is_notebook(path);
        chosen.extend(files().filter(|(path, _)| is_document(path)));
    }
    // If there is too much, the extra files are left out first.
    chosen.sort_by_key(|(path, _)| !is_required(path));
    chosen
}

/// Roughly how many bytes of text [`read`] returns.
pub fn size(submission: &Submission, ignore: &GlobSet) -> usize {
    const DOCUMENT_BYTES: usize = 16 << 10;
    let size = |(path, bytes): (&String, &Blob)| match is_source(path) {
        true if bytes.len() > MAX_BYTES => 0,
        true => bytes.len(),
        false => bytes.len().min(DOCUMENT_BYTES),
    };
    selected(submission, ignore).into_iter().map(size).sum::<usize>().min(MAX_TOTAL_BYTES)
}

pub fn read(
    submission: &Submission,
    ignore: &GlobSet,
    handout: &Handout,
) -> (Vec<File>, Vec<Problem>) {
    let (mut parsed, mut problems, mut total) = (Vec::new(), Vec::new(), 0);
    let mut note = |file: &str, reason| {
        problems.push(Problem { student: submission.who.id.clone(), file: file.into(), reason });
    };
    for (required, part) in &submission.parts {
        if let Found::GraderError(why) = &part.found {
            note(required, format!("not compared, because {why}"));
        }
    }
    let mut names = Names::default();
    for (path, bytes) in selected(submission, ignore) {
        let has_room = total <= MAX_TOTAL_BYTES;
        match if has_room { parse(path, bytes, handout) } else { Err(Skipped::SubmissionTooLarge) }
        {
            Ok(file) => {
                file.trees().into_iter().for_each(|tree| names.add(tree));
                if let Some(place) = file.first_error() {
                    note(path, format!("{place} does not parse; compared anyway"));
                }
                total += file.text().len();
                parsed.push((path, file));
            }
            Err(why) => note(path, format!("not compared, because {why}")),
        }
    }
    parsed.sort_by_key(|(path, _)| *path);
    let mut files = Vec::new();
    for (path, file) in parsed {
        let cells = if let Parsed::Notebook(it) = &file { Some(&it.cells) } else { None };
        files.extend(file.parts(&names).into_iter().map(|passages| File {
            path: path.clone(),
            text: file.text().to_owned(),
            cells: cells.cloned(),
            passages,
        }));
    }
    (files, problems)
}

/// The passages of starter code, both with and without its dead code.
pub fn starter_passages(files: &Files) -> Vec<Vec<Passage>> {
    let read = |(path, bytes): (&String, &Blob)| {
        parse(path, bytes, &Handout::default())
            .inspect_err(|why| log::debug!("starter file {path} skipped: {why}"))
            .ok()
    };
    let parsed: Vec<_> = files.iter().filter_map(read).collect();
    let trees = parsed.iter().flat_map(Parsed::trees);
    let mut names = Names::default();
    trees.clone().for_each(|tree| names.add(tree));
    let whole = trees.map(|tree| tokens::of_starter(tree, &names));
    whole.chain(parsed.iter().flat_map(|file| file.parts(&names))).collect()
}

impl Parsed {
    fn text(&self) -> &str {
        match self {
            Self::Code(tree) => tree.source(),
            Self::Text(text) | Self::Notebook(ParsedNotebook { text, .. }) => text,
        }
    }

    fn trees(&self) -> Vec<&Tree> {
        match self {
            Self::Code(tree) => vec![tree],
            Self::Text(_) => Vec::new(),
            Self::Notebook(it) => [&it.code.tree].into_iter().chain(&it.code.damaged).collect(),
        }
    }

    fn first_error(&self) -> Option<SourcePlace> {
        match self {
            Self::Code(tree) => Some(SourcePlace { cell: None, line: tree.first_error()? }),
            Self::Text(_) => None,
            Self::Notebook(it) => Some(it.cells.place(it.code.first_error?)),
        }
    }

    /// The passages of each [`File`] that it counts as.
    fn parts(&self, names: &Names) -> Vec<Vec<Passage>> {
        match self {
            Self::Code(tree) => vec![tokens::of_code(tree, names)],
            Self::Text(text) => vec![tokens::of_text(text)],
            Self::Notebook(notebook) => {
                let code = self.trees().into_iter().flat_map(|tree| tokens::of_cells(tree, names));
                vec![code.collect(), notebook.written.clone()]
            }
        }
    }
}

fn parse(path: &str, bytes: &[u8], handout: &Handout) -> Result<Parsed, Skipped> {
    if is_notebook(path) {
        return Ok(Parsed::Notebook(notebook::parse(bytes, handout)?));
    }
    if let Some(grammar) = grammar(path) {
        return Ok(Parsed::Code(Tree::new(grammar, bytes)?));
    }
    match document::text(path, bytes)? {
        text if text.len() > MAX_BYTES => Err(Skipped::FileTooLarge),
        text => Ok(Parsed::Text(text)),
    }
}

fn grammar(path: &str) -> Option<Grammar> {
    let extension = path::stem_and_extension(path).1.to_ascii_lowercase();
    Grammar::of_secondary_extension(&extension).or_else(|| languages::of_file(path)?.info().grammar)
}

/// A notebook that the assignment does not require is often a copy of a lecture's.
fn is_source(path: &str) -> bool {
    languages::of_file(path).is_some() && !is_notebook(path)
        || grammar(path).is_some()
        || path::has_extension(path, &OTHER_SOURCE)
}
