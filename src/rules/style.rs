//! Style measures for a marker: the longest function, the deepest nesting and repeated blocks.

use super::wording::citation;
use crate::languages::{self, notebook::NOTEBOOK};
use crate::model::text::{count, one_line};
use crate::model::{CellMap, LanguageId, RuleResult};
use crate::notebook::Listing;
use crate::syntax::measure::{Measures, Repeat, measure};
use crate::syntax::{ParseError, Tree, cells, work};

/// The most repeated blocks that are listed for one file.
const MAX_REPEATS: usize = 5;

pub struct StyledFile<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// The ids and the code of the instructor's cells in a notebook, which are not measured.
    pub provided: Vec<(String, String)>,
}

struct Measured<'a> {
    path: &'a str,
    measures: Measures,
    tree: Tree,
    cells: CellMap,
    /// The first error in a cell that was left out.
    error: Option<usize>,
}

impl<'a> Measured<'a> {
    fn of(file: &StyledFile<'a>, language: LanguageId) -> Result<Self, ParseError> {
        let (tree, cells, error) = if language == NOTEBOOK {
            let listing = Listing::of_code(&cells::read(file.bytes)?, &file.provided);
            let code = cells::own_code(&listing)?;
            (code.tree, listing.map(), code.first_error)
        } else {
            (languages::get(language).parse(file.bytes)?, CellMap::default(), None)
        };
        Ok(Self { path: file.path, measures: measure(&tree), tree, cells, error })
    }
}

/// The summary gives the worst values over all files.
pub fn style(files: &[StyledFile]) -> RuleResult {
    let mut result = RuleResult::default();
    let mut read: Vec<Measured> = Vec::new();
    for file @ StyledFile { path, .. } in files {
        let Some(language) = languages::id_of_file(path) else { continue };
        let analyse = || Measured::of(file, language);
        let analysed = work::limited(analyse).unwrap_or(Err(ParseError::TooMuchWork));
        let text = match &analysed {
            Ok(measured) => describe(measured),
            Err(why) => format!("not measured, because {why}"),
        };
        result.measures.push(format!("{}: {text}", one_line(path)));
        read.extend(analysed);
    }
    if read.is_empty() {
        return RuleResult { summary: "There is no source to measure.".to_owned(), ..result };
    }
    let mut cite = |Measured { path, tree, cells, .. }: &Measured, line: usize| {
        let text = tree.source().lines().nth(line - 1).unwrap_or_default();
        result.citations.push(citation(path, cells.place(line), text));
    };
    let functions =
        read.iter().rev().filter_map(|file| Some((file, file.measures.longest.as_ref()?)));
    let longest = match functions.max_by_key(|(_, function)| function.lines) {
        Some((file, function)) => {
            cite(file, function.line);
            format!("The longest function has {}", count(function.lines, "line"))
        }
        None => "There is no function".to_owned(),
    };
    let nestings = read.iter().rev().filter_map(|file| Some((file, file.measures.deepest?)));
    let deepest = nestings.max_by_key(|(_, (depth, _))| *depth);
    deepest.inspect(|&(file, (_, line))| cite(file, line));
    let deepest = deepest.map_or(0, |(_, (depth, _))| depth);
    let repeats =
        || read.iter().flat_map(|file| file.measures.repeats.iter().map(move |r| (file, r)));
    if let Some((file, repeat)) = repeats().max_by_key(|(_, repeat)| repeat.lines) {
        cite(file, repeat.line);
    }
    let repeated = count(repeats().count(), "repeated block");
    result.summary = format!("{longest}; the deepest nesting is {deepest}; {repeated}.");
    result
}

fn describe(Measured { measures, cells, error, .. }: &Measured) -> String {
    let at = |line: usize| cells.place(line);
    let mut parts = vec![format!("{} of code", count(measures.lines, "line"))];
    parts.extend(measures.longest.as_ref().map(|function| {
        let (name, lines) = (one_line(&function.name), count(function.lines, "line"));
        format!("longest function `{name}`, {lines} from {}", at(function.line))
    }));
    parts.extend(measures.deepest.map(|(depth, line)| format!("nesting {depth} at {}", at(line))));
    for Repeat { lines, line, earlier } in measures.repeats.iter().take(MAX_REPEATS) {
        parts.push(format!("{lines} lines from {} repeat those from {}", at(*line), at(*earlier)));
    }
    parts.extend(
        error.map(|line| format!("cells that do not parse are left out, as at {}", at(line))),
    );
    parts.join("; ")
}
