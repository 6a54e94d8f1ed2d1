//! Picks the files of a submission that are compared, and reads them into tokens.

use globset::GlobSet;

use crate::document;
use crate::languages;
use crate::model::pairs::Problem;
use crate::model::{Blob, Files, Found, Submission};
use crate::syntax::tokens::{self, Names, Passage};
use crate::syntax::{Grammar, MAX_BYTES, Tree, is_other_source};

/// The most text that is compared for one student.
const MAX_TOTAL_BYTES: usize = 4 << 20;

const DOCUMENTS: [&str; 8] = ["", "docx", "md", "odt", "pdf", "pseudo", "rtf", "txt"];

pub struct File {
    pub path: String,
    pub text: String,
    pub passages: Vec<Passage>,
}

pub struct Reader<'a> {
    pub ignore: &'a GlobSet,
}

enum Parsed {
    Code(Tree),
    Text(String),
}

impl Reader<'_> {
    /// All source, and what else the assignment asks for. Where that is nothing, all documents.
    fn chosen<'s>(&self, submission: &'s Submission) -> Vec<(&'s String, &'s Blob)> {
        let is_asked = |path: &str| {
            submission
                .parts
                .values()
                .any(|part| matches!(&part.found, Found::File(at) if at == path))
        };
        let is_ignored = |path: &str| {
            self.ignore.is_match(path)
                || self.ignore.is_match(path.rsplit('/').next().unwrap_or(path))
        };
        let files = || submission.files.iter().filter(|(path, _)| !is_ignored(path));
        let mut chosen: Vec<_> =
            files().filter(|(path, _)| is_source(path) || is_asked(path)).collect();
        if chosen.is_empty() {
            chosen.extend(files().filter(|(path, _)| DOCUMENTS.contains(&&*extension(path))));
        }
        // If there is too much, it is the extra files that are left out.
        chosen.sort_by_key(|(path, _)| !is_asked(path));
        chosen
    }

    /// About how much text [`Self::read`] gives.
    pub fn size(&self, submission: &Submission) -> usize {
        const DOCUMENT_BYTES: usize = 16 << 10;
        let size = |(path, bytes): (&String, &Blob)| match is_source(path) {
            true if bytes.len() > MAX_BYTES => 0,
            true => bytes.len(),
            false => bytes.len().min(DOCUMENT_BYTES),
        };
        self.chosen(submission).into_iter().map(size).sum::<usize>().min(MAX_TOTAL_BYTES)
    }

    pub fn read(&self, submission: &Submission) -> (Vec<File>, Vec<Problem>) {
        let (mut parsed, mut problems, mut total) = (Vec::new(), Vec::new(), 0);
        let mut note = |file: &str, reason| {
            problems.push(Problem {
                student: submission.who.id.clone(),
                file: file.into(),
                reason,
            });
        };
        for (wanted, part) in &submission.parts {
            if let Found::GraderError(why) = &part.found {
                note(wanted, format!("not compared, as {why}"));
            }
        }
        let mut names = Names::default();
        for (path, bytes) in self.chosen(submission) {
            let full = || Err(format!("the work has over {} MiB of text", MAX_TOTAL_BYTES >> 20));
            match if total > MAX_TOTAL_BYTES { full() } else { parse(path, bytes) } {
                Ok(file) => {
                    if let Parsed::Code(tree) = &file {
                        names.add(tree);
                        if let Some(line) = tree.first_error() {
                            note(
                                path,
                                format!("line {line} does not parse; compared all the same"),
                            );
                        }
                    }
                    total += file.text().len();
                    parsed.push((path, file));
                }
                Err(why) => note(path, format!("not compared, as {why}")),
            }
        }
        parsed.sort_by_key(|(path, _)| *path);
        let file = |(path, file): (&String, Parsed)| File {
            path: path.clone(),
            text: file.text().to_owned(),
            passages: file.passages(&names),
        };
        (parsed.into_iter().map(file).collect(), problems)
    }
}

/// The passages of starter code, both as it stands and as a student's own would be read.
pub fn skeletons(files: &Files) -> Vec<Vec<Passage>> {
    let parsed: Vec<_> = files.iter().filter_map(|(path, bytes)| parse(path, bytes).ok()).collect();
    let trees = parsed.iter().filter_map(|file| match file {
        Parsed::Code(tree) => Some(tree),
        Parsed::Text(_) => None,
    });
    let mut names = Names::default();
    trees.clone().for_each(|tree| names.add(tree));
    let whole = trees.map(|tree| tokens::of_skeleton(tree, &names));
    whole.chain(parsed.iter().map(|file| file.passages(&names))).collect()
}

impl Parsed {
    fn text(&self) -> &str {
        match self {
            Self::Code(tree) => tree.source(),
            Self::Text(text) => text,
        }
    }

    fn passages(&self, names: &Names) -> Vec<Passage> {
        match self {
            Self::Code(tree) => tokens::of_code(tree, names),
            Self::Text(text) => tokens::of_text(text),
        }
    }
}

fn parse(path: &str, bytes: &[u8]) -> Result<Parsed, String> {
    if let Some(grammar) = grammar(path) {
        return Tree::new(grammar, bytes).map(Parsed::Code).map_err(|error| error.to_string());
    }
    match document::text(path, bytes)? {
        text if text.len() > MAX_BYTES => {
            Err(format!("it has over {} MiB of text", MAX_BYTES >> 20))
        }
        text => Ok(Parsed::Text(text)),
    }
}

fn grammar(path: &str) -> Option<Grammar> {
    Grammar::of_secondary_extension(&extension(path))
        .or_else(|| languages::of_file(path)?.info().grammar)
}

fn is_source(path: &str) -> bool {
    languages::of_file(path).is_some()
        || grammar(path).is_some()
        || is_other_source(&extension(path))
}

fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}
