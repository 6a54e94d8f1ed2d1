//! Finds the files that the parts of a notebook name, import or write.

use std::collections::BTreeSet;
use std::path::Path;

use regex::regex;

use super::disk::name_of;
use super::part::NotebookPart;
use crate::config::helpers::normalize_path;
use crate::handout::Document;
use crate::import::unit::files::Mentions;
use crate::languages;
use crate::model::path;
use crate::notebook::to_python;

/// Text that may name files.
#[derive(Default)]
pub struct Uses {
    pub text: String,
    mentions: Mentions,
}

impl Uses {
    pub fn add(&mut self, text: &str) {
        let text = regex!(r"\]\(<?([^)>\s]+)").replace_all(text, "](\"$1\"").replace("%20", " ");
        self.mentions.add(&text);
        self.text += &format!("{text}\n");
    }

    fn add_cells(&mut self, document: &Document, with_text: bool) {
        for cell in document.cells.iter().filter(|cell| cell.is_code() || with_text) {
            self.add(&if cell.is_code() { to_python(&cell.source) } else { cell.source.clone() });
        }
    }

    /// Whether it has the top folder of `file` in a path, or imports it. True for a top-level file.
    pub fn reaches(&self, file: &str) -> bool {
        let Some((top, _)) = file.split_once('/') else { return true };
        let has = |text: String| self.text.contains(&text);
        ["\"", "'", "./", "import ", "from "].iter().any(|before| {
            let ends: &[&str] =
                if before.ends_with(' ') { &[".", " ", "\n", ","] } else { &["/", "\"", "'"] };
            ends.iter().any(|after| has(format!("{before}{top}{after}")))
        }) || has(format!(" {top}/"))
    }

    pub fn names(&self, file: &str) -> bool {
        self.reaches(file) && self.mentions.names(file)
    }

    /// Whether it may compute the file's name, or list its folder.
    pub fn may_use(&self, file: &str) -> bool {
        let is_quoted = |folder: &str| {
            let folder = folder.trim_end_matches('/');
            ["\"", "'", "/\"", "/'", "/{", "/*", "/%"]
                .iter()
                .any(|end| self.text.contains(&format!("{folder}{end}")))
        };
        let is_in_named_folder =
            path::ancestors(path::folder(file)).any(|it| !it.is_empty() && is_quoted(it));
        self.reaches(file)
            && (self.mentions.may_build(file)
                || is_in_named_folder
                || file.contains('/') && languages::is_source(file))
    }
}

/// The parts of an assignment, by who reads them.
#[derive(Default)]
pub struct Texts {
    /// The name of the source notebook, without its extension.
    pub stem: String,
    /// The students' notebook and the visible tests.
    pub public: Uses,
    /// The code of the solution, without hidden tests.
    pub solution: Uses,
    pub hidden_tests: Uses,
    /// The whole source notebook.
    pub source: Uses,
}

impl Texts {
    pub fn new(part: &NotebookPart, document: &Document, handed_out: Option<&Document>) -> Self {
        let stem = path::stem(&name_of(Path::new(&document.name))).to_owned();
        let mut texts = Self { stem, ..Self::default() };
        handed_out.iter().for_each(|document| texts.public.add_cells(document, true));
        texts.source.add_cells(document, true);
        let mut solution = document.clone();
        solution.cells.retain(|cell| !part.cells.iter().any(|it| Some(&*it.0) == cell.grade_id()));
        texts.solution.add_cells(&solution, false);
        part.cells.iter().for_each(|cell| texts.public.add(&to_python(&cell.1)));
        for test in part.tests() {
            if test.hidden { &mut texts.hidden_tests } else { &mut texts.public }
                .add(&test.source());
        }
        texts
    }
}

/// The files that the notebook writes before it reads them.
/// A copy of one would do a student's work.
pub fn written(texts: &Texts) -> BTreeSet<String> {
    let text = &texts.source.text;
    let writing = regex!(
        r#"run_cell_magic\("(?:write)?file", "([^" ]+)"|open\(\s*["']([^"'\n]+)["']\s*,\s*(?:mode\s*=\s*)?["']w|\.(?:to_\w+|save\w*)\(\s*["']([^"'\n]+)["']"#
    );
    let is_first_use = |found: &regex::Captures| {
        let (name, start) = (found.extract::<1>().1[0], found.get_match().start());
        !regex!(r"(?:open|read\w*|load\w*)\([^\n]*")
            .find_iter(&text[..start])
            .any(|it| it.as_str().contains(name))
    };
    writing
        .captures_iter(text)
        .filter(is_first_use)
        .map(|it| normalize_path(it.extract::<1>().1[0]))
        .collect()
}
