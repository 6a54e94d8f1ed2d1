//! Creates the files of a new assignment.

use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, include_dir};

use super::unit_starter::UnitStarter;
use super::{Course, check_id, embedded_files, write_schemas};
use crate::atomic;
use crate::diag::Diagnostic;
use crate::languages::Info;
use crate::model::Blob;

/// In these files `@ID@` is the assignment's id, and `@PROGRAM@` is the solution's file name.
static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starters");

/// Each file's path in `STARTERS`, its path in the course, and its purpose. Not every starter has
/// them all.
const FILES: [(&str, &str, &str); 7] = [
    ("solutions/@PROGRAM@", "reference/@ID@/@PROGRAM@", "a solution"),
    ("@KIND@/statement.md", "testcases/@ID@/statement.md", "what students read"),
    ("@KIND@/main.toml", "testcases/@ID@/main.toml", "the cases"),
    ("@KIND@/examiner.py", "testcases/@ID@/examiner.py", "plays the game and decides the cases"),
    ("wrong.toml", "testcases/@ID@/wrong/wrong.toml", "mistakes that the cases must catch"),
    ("@KIND@/harmless.toml", "testcases/@ID@/wrong/harmless.toml", "changes that cost no mark"),
    ("rubric.toml", "rubrics/@ID@.toml", "what the marks are for"),
];

/// A starter for one kind of work, in Python.
#[derive(Clone, Copy)]
pub struct Subject {
    /// Its folder in `STARTERS`, where a file replaces the shared one of that name.
    folder: &'static str,
    program: &'static str,
}

pub const TURTLE: Subject = Subject { folder: "turtle", program: "stairs.py" };
pub const EXAMINER: Subject = Subject { folder: "examiner", program: "guess.py" };
pub const NOTEBOOK: Subject = Subject { folder: "notebook", program: "marks.ipynb" };

const GIT_ATTRIBUTES: &str = "# Expected output is compared byte for byte, so git must leave line ends alone.\n\
                              /testcases/** -text\n";

pub enum Template<'a> {
    BuiltIn(&'a str),
    Starter { language: &'a Info, functions: bool },
    Subject(Subject),
    UnitTests(&'a UnitStarter),
}

/// The starter for the unit test framework `key`.
pub fn for_framework(key: &str) -> Result<UnitStarter> {
    UnitStarter::of(key, embedded_files(&STARTERS))
}

/// The paths that were written, each with its purpose or an empty string.
type Created = Vec<(PathBuf, &'static str)>;

/// Creates the assignment `id` in the course folder `root`. It overwrites no assignment.
pub fn create(root: &Path, id: &str, template: Template) -> Result<Created> {
    check_id(id)?;
    let paths =
        [format!("rubrics/{id}.toml"), format!("testcases/{id}"), format!("reference/{id}")];
    let paths = paths.map(|path| root.join(path));
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let error = Diagnostic::new("this exists already", "choose another id, or move it away");
        return Err(error.in_file(path.display()).into());
    }
    let created = match template {
        Template::BuiltIn(original) => copy(original, paths)?,
        Template::UnitTests(starter) => starter.write(root, id)?,
        Template::Starter { language, functions } => write_starter(root, id, language, functions)?,
        Template::Subject(Subject { folder, program }) => write_files(root, id, folder, program)?,
    };
    write_schemas(&root.join("schemas"))?;
    if !root.join(".gitattributes").exists() {
        atomic::write(&root.join(".gitattributes"), GIT_ATTRIBUTES.as_bytes())?;
    }
    Ok(created)
}

fn copy(original: &str, [rubric, testcases, reference]: [PathBuf; 3]) -> Result<Created> {
    let assignment = Course::built_in().load(original)?;
    atomic::write(&rubric, &assignment.rubric_file)?;
    for (folder, files) in [(&testcases, assignment.helpers), (&reference, assignment.reference)] {
        files.iter().try_for_each(|(path, bytes)| atomic::write(&folder.join(path), bytes))?;
    }
    Ok([rubric, testcases.join(""), reference.join("")].map(|path| (path, "")).into())
}

fn write_starter(root: &Path, id: &str, language: &Info, functions: bool) -> Result<Created> {
    let Info { starter, function_starter, name, .. } = *language;
    let (kind, program) = match functions {
        // The calls are in the program's language.
        true => (format!("function/{}", language.id.0), function_starter),
        false => ("program".to_owned(), starter),
    };
    let help = "remove --functions, and give the suite a `support` file that calls them";
    let error = || Diagnostic::new(format!("{name} functions can't be called directly"), help);
    write_files(root, id, &kind, program.ok_or_else(error)?)
}

fn write_files(root: &Path, id: &str, kind: &str, program: &str) -> Result<Created> {
    let starters = embedded_files(&STARTERS);
    let fill =
        |text: &str| text.replace("@KIND@", kind).replace("@PROGRAM@", program).replace("@ID@", id);
    let find = |(from, to, purpose): (&str, _, _)| {
        let text = starters.get(&format!("{kind}/{from}")).or(starters.get(&fill(from)))?;
        Some((text, root.join(fill(to)), purpose))
    };
    let write = |(text, path, purpose): (&Blob, PathBuf, _)| {
        atomic::write(&path, fill(&String::from_utf8_lossy(text)).as_bytes())?;
        Ok((path, purpose))
    };
    FILES.into_iter().filter_map(find).map(write).collect()
}
