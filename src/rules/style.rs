//! Style measures for a marker: the longest function, the deepest nesting and repeated blocks.

use super::wording::citation;
use crate::languages;
use crate::model::RuleResult;
use crate::model::text::{count, one_line};
use crate::syntax::measure::{Measures, Repeat, measure};
use crate::syntax::{ParseError, Tree, work};

/// The most repeated blocks that are listed for one file.
const MAX_REPEATS: usize = 5;

/// Takes each file's path and contents. The summary gives the worst values over all files.
pub fn style(files: &[(&str, &[u8])]) -> RuleResult {
    let mut result = RuleResult::default();
    let mut read: Vec<(&str, Measures, Tree)> = Vec::new();
    for &(path, bytes) in files {
        let Some(language) = languages::of_file(path) else { continue };
        let analyse = || language.parse(bytes).map(|tree| (path, measure(&tree), tree));
        let analysed = work::limited(analyse).unwrap_or(Err(ParseError::TooMuchWork));
        let text = match &analysed {
            Ok((_, measures, _)) => describe(measures),
            Err(why) => format!("not measured, because {why}"),
        };
        result.measures.push(format!("{}: {text}", one_line(path)));
        read.extend(analysed);
    }
    if read.is_empty() {
        return RuleResult { summary: "There is no source to measure.".to_owned(), ..result };
    }
    let mut cite = |(path, _, tree): &(&str, Measures, Tree), line: usize| {
        let text = tree.source().lines().nth(line - 1).unwrap_or_default();
        result.citations.push(citation(path, line, text));
    };
    let functions = read.iter().rev().filter_map(|file| Some((file, file.1.longest.as_ref()?)));
    let longest = match functions.max_by_key(|(_, function)| function.lines) {
        Some((file, function)) => {
            cite(file, function.line);
            format!("The longest function has {}", count(function.lines, "line"))
        }
        None => "There is no function".to_owned(),
    };
    let nestings = read.iter().rev().filter_map(|file| Some((file, file.1.deepest?)));
    let deepest = nestings.max_by_key(|(_, (depth, _))| *depth);
    deepest.inspect(|&(file, (_, line))| cite(file, line));
    let deepest = deepest.map_or(0, |(_, (depth, _))| depth);
    let repeats = || read.iter().flat_map(|file| file.1.repeats.iter().map(move |r| (file, r)));
    if let Some((file, repeat)) = repeats().max_by_key(|(_, repeat)| repeat.lines) {
        cite(file, repeat.line);
    }
    let repeated = count(repeats().count(), "repeated block");
    result.summary = format!("{longest}; the deepest nesting is {deepest}; {repeated}.");
    result
}

fn describe(measures: &Measures) -> String {
    let mut parts = vec![format!("{} of code", count(measures.lines, "line"))];
    parts.extend(measures.longest.as_ref().map(|function| {
        let (name, lines) = (one_line(&function.name), count(function.lines, "line"));
        format!("longest function `{name}`, {lines} from line {}", function.line)
    }));
    parts.extend(measures.deepest.map(|(depth, line)| format!("nesting {depth} at line {line}")));
    for Repeat { lines, line, earlier } in measures.repeats.iter().take(MAX_REPEATS) {
        parts.push(format!("{lines} lines from line {line} repeat those from line {earlier}"));
    }
    parts.join("; ")
}
