//! Reads a folder in which each `NAME.in` has its `NAME.out` or `NAME.ans`.

use std::collections::BTreeMap;

use super::draft::{DEFAULT_MARKS, Draft, DraftCase, Output, Part};
use super::input::{CaseFolder, MAX_CASES, too_many_cases};
use super::options::Options;
use crate::diag::Result;
use crate::model::path;
use crate::model::text::count;

/// The files of one case.
pub struct Pair<'a> {
    /// Their path without the extension.
    pub stem: &'a str,
    input: &'a str,
    answer: &'a str,
}

impl Pair<'_> {
    pub fn case(&self, folder: &CaseFolder, name: &str) -> Result<DraftCase> {
        let text = folder.data(self.answer)?;
        // Allow twice the answer's size, for different spacing, if that is above the default 1 MiB.
        let limit_kib = i64::try_from(text.len() / 512).unwrap_or(i64::MAX);
        Ok(DraftCase {
            name: name.to_owned(),
            stdin: folder.data(self.input)?,
            outputs: vec![Output { text, options: Default::default() }],
            output_limit: (limit_kib > 1024).then_some(limit_kib),
            ..DraftCase::default()
        })
    }
}

/// Pairs inputs with answers, sorted by name. Unpaired files are added to `left_out`.
pub fn find<'a>(
    folder: &CaseFolder,
    paths: impl Iterator<Item = &'a str>,
    left_out: &mut Vec<String>,
) -> Result<Vec<Pair<'a>>> {
    let mut stems: BTreeMap<&str, BTreeMap<String, &str>> = BTreeMap::new();
    for path in paths {
        if let Some((stem, extension)) = path.rsplit_once('.') {
            stems.entry(stem).or_default().insert(extension.to_ascii_lowercase(), path);
        }
    }
    let mut pairs = Vec::new();
    for (stem, files) in stems {
        let (input, ans, out) = (files.get("in"), files.get("ans"), files.get("out"));
        match (input, ans.or(out)) {
            (Some(input), Some(answer)) => pairs.push(Pair { stem, input, answer }),
            (Some(input), None) => left_out.push(format!("{input}: it has no .out or .ans file")),
            (None, Some(answer)) => left_out.push(format!("{answer}: it has no .in file")),
            (None, None) => {}
        }
        if let (Some(_), Some(ans), Some(out)) = (input, ans, out) {
            left_out.push(format!("{out}: {ans} is used as the answer instead"));
        }
    }
    if pairs.len() > MAX_CASES {
        return Err(too_many_cases().in_file(folder.root.display()));
    }
    Ok(pairs)
}

pub fn read(folder: &CaseFolder, options: &Options) -> Result<Draft> {
    let mut draft = Draft { origin: "a folder of inputs and answers".into(), ..Draft::default() };
    let mut cases = Vec::new();
    for pair in find(folder, folder.under(""), &mut draft.left_out)? {
        let mut folders = pair.stem.split('/').rev().skip(1);
        let hidden = folders.any(|name| ["secret", "hidden"].contains(&&*name.to_lowercase()));
        cases.push(DraftCase { hidden, ..pair.case(folder, pair.stem)? });
    }
    let others = folder.under("").filter(|it| !path::has_extension(it, &["in", "out", "ans"]));
    draft.left_out.extend(others.map(|path| format!("{path}: not a .in, .out or .ans file")));

    let answers = cases.iter().flat_map(|case| &case.outputs);
    let unterminated =
        answers.filter(|answer| answer.text.last().is_some_and(|&byte| byte != b'\n'));
    draft.notes.push(match unterminated.count() {
        0 => "output is compared byte for byte; set `compare` in the suite to change that".into(),
        number => format!(
            "output is compared byte for byte, and there is no final newline in {}; to accept \
             one, set `compare = \"ignore-trailing-space\"` in the suite",
            count(number, "answer")
        ),
    });
    draft.parts.push(Part::new(options.program()?, DEFAULT_MARKS.into(), cases));
    Ok(draft)
}
