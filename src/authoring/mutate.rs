//! Makes mutants: copies of a source file that each have one small bug.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::course::wrong::Harmless;
use crate::languages;
use crate::model::{LanguageId, SourcePlace};
use crate::notebook::{Content, ListedCell, Listing, Notebook};
use crate::syntax::mutations::{Mutation, displays, mutations};
use crate::syntax::{ParseError, cells};

/// One file with one mutation.
#[derive(Clone)]
pub struct Mutant {
    pub file: String,
    /// The innermost function around the mutation.
    pub function: Option<String>,
    /// The text of the file, or of the cell in a notebook.
    pub original: Arc<str>,
    /// The notebook, and the number of that cell.
    cell: Option<(Arc<Notebook>, usize)>,
    edit: Mutation,
}

impl Mutant {
    /// [`Self::original`] with the mutation.
    pub fn source(&self) -> String {
        self.mutated(0..self.original.len())
    }

    /// The whole file, with the mutation.
    pub fn contents(&self) -> String {
        let Some((notebook, number)) = &self.cell else { return self.source() };
        let mut notebook = Notebook::clone(notebook);
        notebook.cells[number - 1].source = self.source();
        notebook.to_json()
    }

    /// The line on which the mutation starts.
    pub fn place(&self) -> SourcePlace {
        let line = self.original[..self.edit.span.start].matches('\n').count() + 1;
        SourcePlace { cell: self.cell.as_ref().map(|(_, number)| *number), line }
    }

    /// The lines that the mutation touches, before and after, each joined into one.
    pub fn change(&self) -> (String, String) {
        let Range { start, end } = self.edit.span;
        let start = self.original[..start].rfind('\n').map_or(0, |at| at + 1);
        let end = self.original[end..].find('\n').map_or(self.original.len(), |at| end + at);
        (one_line(&self.original[start..end]), one_line(&self.mutated(start..end)))
    }

    /// Compares text and not line numbers, so that an entry still matches after other edits.
    pub fn is(&self, entry: &Harmless) -> bool {
        entry.file == self.file
            && (entry.function.is_none() || entry.function == self.function)
            && self.change() == (one_line(&entry.line), one_line(&entry.becomes))
    }

    fn mutated(&self, within: Range<usize>) -> String {
        let Mutation { span, replacement, .. } = &self.edit;
        let (before, after) = (within.start..span.start, span.end..within.end);
        [&self.original[before], replacement, &self.original[after]].concat()
    }
}

/// Every mutant of one file, in source order.
pub fn all(file: &str, id: Option<LanguageId>, bytes: &[u8]) -> Result<Vec<Mutant>, ParseError> {
    let tree = languages::get(id).parse(bytes)?;
    let text: Arc<str> = tree.source().into();
    let mutant = |(edit, function)| Mutant {
        file: file.into(),
        function,
        original: text.clone(),
        cell: None,
        edit,
    };
    Ok(mutations(&tree).into_iter().map(mutant).collect())
}

/// The mutants of the code that students write in a notebook. `provided` has the instructor's
/// cells, and `manual` the numbers of those that are marked manually.
pub fn of_notebook(
    file: &str,
    notebook: Notebook,
    provided: &[(String, String)],
    manual: &BTreeSet<usize>,
) -> Result<Vec<Mutant>, ParseError> {
    let (solution, skipped) = (notebook.solution_lines(), &notebook.grading_cells() | manual);
    let (listing, notebook) = (Listing::of_code(&notebook, provided), Arc::new(notebook));
    let mut mutants = Vec::new();
    for cell in listing.cells.iter().filter(|cell| cell.content == Content::Code) {
        let Some(number) = cell.span.cell.filter(|it| !skipped.contains(it)) else { continue };
        let original: Arc<str> = cell.source.as_str().into();
        mutants.extend(cell_mutations(cell)?.into_iter().map(|(edit, function)| Mutant {
            file: file.into(),
            function,
            original: original.clone(),
            cell: Some((notebook.clone(), number)),
            edit,
        }));
    }
    if let Some(lines) = solution {
        let is_solution =
            |at: SourcePlace| at.cell.is_some_and(|it| lines.contains(&(it, at.line)));
        mutants.retain(|mutant| is_solution(mutant.place()));
    }
    Ok(mutants)
}

/// The mutations of a cell, as edits of its source. A line with a magic gets none.
fn cell_mutations(cell: &ListedCell) -> Result<Vec<(Mutation, Option<String>)>, ParseError> {
    let tree = cells::tree(&cell.python())?;
    let (python, displays) = (tree.source(), displays(&tree));
    let in_source = |(mut edit, function): (Mutation, _)| {
        let Range { start, end } = edit.span;
        let line_start = python[..start].rfind('\n').map_or(0, |at| at + 1);
        let lines = cell.source.split_inclusive('\n').take(python[..start].matches('\n').count());
        let offset: usize = lines.map(str::len).sum();
        edit.span = offset + start - line_start..offset + end - line_start;
        let is_plain = cell.source[offset..].starts_with(&python[line_start..end]);
        (is_plain && !displays.iter().any(|it| it.contains(&start))).then_some((edit, function))
    };
    Ok(mutations(&tree).into_iter().filter_map(in_source).collect())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
