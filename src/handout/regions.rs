//! The parts of a cell between lines such as `### BEGIN SOLUTION` and `### END SOLUTION`.

use super::document::Cell;
use crate::diag::Result;

pub const SOLUTION: &str = "SOLUTION";
pub const HIDDEN_TESTS: &str = "HIDDEN TESTS";
pub const MARK_SCHEME: &str = "MARK SCHEME";
pub const IGNORE: &str = "IGNORE";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Outside,
    Begin,
    Inside,
    End,
}

pub type Lines<'a> = Vec<(Place, &'a str)>;

/// Whether the cell has a marker that is spelt as both tools require.
pub fn is_marked(cell: &Cell, region: &str) -> bool {
    cell.source.lines().any(|line| exact_marker(cell, line, region).is_some())
}

/// Each line of a cell of `file`, with its place. Markers that don't come in pairs are an error.
pub fn lines<'a>(file: &str, cell: &'a Cell, region: &str) -> Result<Lines<'a>> {
    let is_exact = is_marked(cell, region);
    let unmatched = |number: usize, found: &str, missing: &str| {
        let message = format!("line {number} has `{found} {region}` with no `{missing} {region}`");
        cell.error(file, message, "add the missing marker to this cell, or remove this one")
    };
    let (mut lines, mut begun) = (Vec::new(), None);
    for (line, number) in cell.source.split('\n').zip(1..) {
        let marker =
            if is_exact { exact_marker(cell, line, region) } else { misspelt(line, region) };
        match (marker, begun) {
            (Some(Place::Begin), Some(first)) => return Err(unmatched(first, "BEGIN", "END")),
            (Some(Place::Begin), None) => begun = Some(number),
            (Some(_), None) => return Err(unmatched(number, "END", "BEGIN")),
            (Some(_), Some(_)) => begun = None,
            (None, _) => {}
        }
        lines.push((marker.or(begun.map(|_| Place::Inside)).unwrap_or(Place::Outside), line));
    }
    begun.map_or(Ok(lines), |first| Err(unmatched(first, "BEGIN", "END")))
}

/// Like [`lines`], but if the markers don't come in pairs, all from the first `BEGIN` is inside.
pub fn lines_or_rest<'a>(cell: &'a Cell, region: &str) -> Lines<'a> {
    lines("", cell, region).unwrap_or_else(|_| {
        let mut place = Place::Outside;
        let with_place = |line| {
            if exact_marker(cell, line, region).or(misspelt(line, region)) == Some(Place::Begin) {
                place = Place::Inside;
            }
            (place, line)
        };
        cell.source.split('\n').map(with_place).collect()
    })
}

/// The text of the lines that are in one of `places`.
pub fn text(lines: &Lines, places: &[Place]) -> String {
    Vec::from_iter(lines.iter().filter(|it| places.contains(&it.0)).map(|it| it.1)).join("\n")
}

/// The cell without these regions.
pub fn without(file: &str, cell: &Cell, regions: &[&str]) -> Result<Cell> {
    regions.iter().try_fold(cell.clone(), |mut cell, region| {
        cell.source = text(&lines(file, &cell, region)?, &[Place::Outside]);
        Ok(cell)
    })
}

fn exact_marker(cell: &Cell, line: &str, region: &str) -> Option<Place> {
    // Instructions may quote a marker.
    let is_quoted = |at: usize| !cell.is_code() && line[..at].matches('`').count() % 2 == 1;
    let has = |word: &str| line.find(&format!("{word} {region}")).is_some_and(|at| !is_quoted(at));
    has("BEGIN").then_some(Place::Begin).or(has("END").then_some(Place::End))
}

/// A comment such as `# Begin hidden test`. Both tools would hand out what follows it.
fn misspelt(line: &str, region: &str) -> Option<Place> {
    let letters = |text: &str| {
        let letters = String::from_iter(text.chars().filter(|it| it.is_alphanumeric()));
        letters.to_uppercase().trim_end_matches('S').to_owned()
    };
    let words = letters(line.trim_start().strip_prefix(['#', '<'])?);
    match words.strip_suffix(&letters(region))? {
        "BEGIN" => Some(Place::Begin),
        "END" => Some(Place::End),
        _ => None,
    }
}
