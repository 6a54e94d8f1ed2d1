//! Prepares a notebook for a rule: the code that runs, and the modules that its cells use.

use std::collections::{BTreeSet, HashMap};

use regex::{Captures, regex};

use crate::model::{Blob, Files, path};
use crate::notebook::{Content, Listing, Notebook};
use crate::syntax::outline::Outline;
use crate::syntax::{ParseError, cells};

/// What the suites know about a notebook's cells.
#[derive(Clone, Default)]
pub struct KnownCells {
    /// The ids and the code of the instructor's cells.
    pub provided: Vec<(String, String)>,
    /// The numbers of the cells that failed when the notebook ran.
    pub failed: BTreeSet<usize>,
}

/// The notebook's code, and the submission's files with the modules that it writes.
pub fn read(files: &Files, main: &str, known: &KnownCells) -> Result<(Listing, Files), ParseError> {
    let mut notebook = cells::read(files.get(main).ok_or(ParseError::Missing)?)?;
    let mut files = files.clone();
    add_written_modules(&notebook, path::folder(main), &mut files);
    // `%run` gives the notebook a file's names, as this import does.
    let import = |run: &Captures| match format!("{}{}.py", path::folder(main), &run[2]) {
        file if files.contains_key(&file) => format!("{}from {} import *", &run[1], &run[2]),
        _ => run[0].to_owned(),
    };
    let run = regex!(r"(?m)^([ \t]*)%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)?(?: .*)?$");
    for cell in &mut notebook.cells {
        cell.source = run.replace_all(&cell.source, import).into_owned();
    }
    Ok((Listing::of_code(&notebook, &known.provided), files))
}

fn add_written_modules(notebook: &Notebook, folder: &str, files: &mut Files) {
    let magic = regex!(r#"\A\s*%%(?:writefile|file) +(-\S+ +)?["']?(?:\./)?([\w/]+\.py)["']? *\n"#);
    for cell in notebook.cells.iter().filter(|cell| cell.is_run()) {
        let Some(found) = magic.captures(&cell.source) else { continue };
        let (file, body) = (format!("{folder}{}", &found[2]), &cell.source[found[0].len()..]);
        let start = files.get(&file).filter(|_| found.get(1).is_some()).map_or(&[][..], |it| it);
        let contents = Blob::new([start, body.as_bytes(), b"\n"].concat());
        files.insert(file, contents);
    }
}

/// The student's cells that may not have run to their end, and that define a function which
/// another cell defines too. The cases may have tested either definition.
pub fn doubtful_cells(listing: &Listing, outline: &Outline, known: &KnownCells) -> BTreeSet<usize> {
    let cell = |line| outline.place(line).cell;
    let mut failed = BTreeSet::from_iter(outline.error_lines().filter_map(cell));
    failed.extend(&known.failed);
    let own = listing.cells.iter().filter(|it| it.content == Content::Code);
    let failed = &failed & &own.filter_map(|it| it.span.cell).collect();
    let mut definitions: HashMap<_, BTreeSet<usize>> = HashMap::new();
    for function in outline.functions.iter().filter(|it| it.within.is_none() && !it.name.is_empty())
    {
        let key = (&function.class, &function.name);
        definitions.entry(key).or_default().extend(cell(function.line));
    }
    let repeated = definitions.into_values().filter(|cells| cells.len() > 1).flatten();
    repeated.filter(|cell| failed.contains(cell)).collect()
}
