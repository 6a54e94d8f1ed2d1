//! The files of one attempt, with those that could not be read and what was done to the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::name::{self, quote, stem_and_extension};
use crate::encoding;
use crate::model::{Blob, FilePattern, Files, Rubric, path};

/// What every file system that programs run on can hold.
const MAX_STEP_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1_000;

/// No more than this is searched for imports and paths.
const MAX_SOURCE_BYTES: usize = 1 << 20;

/// Why a file's contents are not at hand. Each reason reads on from "was not read: ".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unread {
    /// A link or an oversized file, which stands for its own name alone.
    File(String),
    /// An archive, which might hold anything.
    Archive(String),
    /// The machine's fault, such as a failed read.
    GraderError(String),
}

impl Unread {
    pub fn link() -> Self {
        Self::File("it is a link".to_owned())
    }

    pub fn special() -> Self {
        Self::File("it is not a plain file".to_owned())
    }

    pub fn into_archive(self) -> Self {
        if let Self::File(reason) = self { Self::Archive(reason) } else { self }
    }

    pub fn into_fault(self) -> Self {
        Self::GraderError(self.reason().to_owned())
    }

    pub fn reason(&self) -> &str {
        let (Self::File(reason) | Self::Archive(reason) | Self::GraderError(reason)) = self;
        reason
    }

    pub fn describe(&self, path: &str) -> String {
        format!("{} was not read: {}", quote(path), self.reason())
    }
}

/// A file's contents, or why they are lacking.
pub type Contents = Result<Blob, Unread>;

#[derive(Clone, Debug, Default)]
pub struct Work {
    pub files: Files,
    pub unread: BTreeMap<String, Unread>,
    /// By path: why the file may not be the one that its name suggests.
    pub doubts: BTreeMap<String, String>,
    /// By wanted file: what was guessed in finding it.
    pub guesses: BTreeMap<String, String>,
    /// The names of what was left out as clutter.
    pub clutter: BTreeSet<String>,
    pub notes: Vec<String>,
}

impl Work {
    pub fn of(files: Files) -> Self {
        Self { files, ..Self::default() }
    }

    /// Adds a file. One that clashes with another gets a new name, and puts that one in doubt.
    pub fn add(&mut self, path: &str, contents: Contents) {
        let too_long =
            path.len() > MAX_PATH_BYTES || path.split('/').any(|step| step.len() > MAX_STEP_BYTES);
        match contents {
            Err(unread) => drop(self.unread.insert(path.to_owned(), unread)),
            Ok(_) if too_long || path.contains('\0') => {
                let reason = Unread::File("no file system allows its name".to_owned());
                self.unread.insert(path.replace('/', "\\"), reason);
            }
            Ok(blob) => {
                let mut place = path.to_owned();
                for copy in 2.. {
                    if !self.clashes(&place, &blob) {
                        break;
                    }
                    place = format!("copy {copy}/{path}");
                    self.doubts.insert(
                        path.to_owned(),
                        format!("There are two files named {}.", quote(path)),
                    );
                }
                self.files.insert(place, blob);
            }
        }
    }

    /// Whether the path is taken by other contents, or would be both a file and a folder.
    pub fn clashes(&self, path: &str, blob: &Blob) -> bool {
        let folder = format!("{path}/");
        self.files.get(path).is_some_and(|other| other != blob)
            || self
                .files
                .range(folder.clone()..)
                .next()
                .is_some_and(|(next, _)| next.starts_with(&folder))
            || path.match_indices('/').any(|(slash, _)| self.files.contains_key(&path[..slash]))
    }

    /// Takes in all of `other`, under `folder`, which is empty or ends in `/`.
    pub fn absorb(&mut self, folder: &str, other: Work) {
        let files = other.files.into_iter().map(|(path, blob)| (path, Ok(blob)));
        for (path, contents) in
            files.chain(other.unread.into_iter().map(|(path, why)| (path, Err(why))))
        {
            self.add(&format!("{folder}{path}"), contents);
        }
        self.doubts
            .extend(other.doubts.into_iter().map(|(path, why)| (format!("{folder}{path}"), why)));
        self.clutter.extend(other.clutter);
        self.notes.extend(other.notes);
    }

    /// Takes away the folders that hold everything, unless a wanted path goes through them
    /// or code may refer to them.
    pub fn unwrap_folders(&mut self, rubric: &Rubric) {
        let (mut removed, mut code) = (String::new(), None);
        while let Some(folder) = self.wrapper() {
            let name = &folder[..folder.len() - 1];
            if starts_any(&rubric.wanted, &folder)
                || rubric.provided.values().any(|provided| provided.words.contains(name))
                || refers_to(code.get_or_insert_with(|| self.code()), name)
            {
                break;
            }
            self.files = strip(take(&mut self.files), &folder);
            self.unread = strip(take(&mut self.unread), &folder);
            self.doubts = strip(take(&mut self.doubts), &folder);
            removed += &folder;
        }
        if !removed.is_empty() {
            self.notes.push(format!("The files were taken out of the folder {}.", quote(removed)));
        }
    }

    /// The source files as one text, as far as a program of any usual size goes.
    fn code(&self) -> String {
        let mut code = String::new();
        for path in self.files.keys().filter(|path| path::is_source(path)) {
            if code.len() < MAX_SOURCE_BYTES {
                code += &self.source(path);
            }
        }
        code
    }

    fn wrapper(&self) -> Option<String> {
        let folder = format!("{}/", self.files.keys().next()?.split_once('/')?.0);
        self.files.keys().all(|path| path.starts_with(&folder)).then_some(folder)
    }

    /// Whether the file at `user` imports, includes or uses a class of the one at `path`.
    pub fn imports(&self, user: &str, path: &str) -> bool {
        let module = stem_and_extension(path).0;
        let names_it = |line: &str| {
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let imports =
                ["import ", "from ", "#include"].iter().any(|start| line.starts_with(start));
            (imports || line.contains("require(")) && words.any(|word| word == module)
        };
        user != path
            && (self.uses_class(user, path)
                || self.source(user).lines().any(|line| names_it(line.trim_start())))
    }

    /// Whether the Java file at `user` names the class that the file at `path` is named for.
    fn uses_class(&self, user: &str, path: &str) -> bool {
        let (class, extension) = stem_and_extension(path);
        let is_java = extension == "java" && stem_and_extension(user).1 == "java";
        is_java
            && self
                .source(user)
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|it| it == class)
    }

    /// The file as text, or nothing if it is too large to be a program.
    pub fn source(&self, path: &str) -> std::borrow::Cow<'_, str> {
        let blob = self.files.get(path).filter(|blob| blob.len() < MAX_SOURCE_BYTES);
        let blob = blob.filter(|blob| path::is_source(path) || !blob.contains(&0));
        encoding::guess(blob.map_or(&[], |blob| blob))
    }
}

/// Whether code imports the folder as a Python package, or has a path that leads through it or
/// out of it.
fn refers_to(code: &str, folder: &str) -> bool {
    let is_reference = |(at, name): (usize, &str)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let is_import = (before.ends_with("from ") || before.ends_with("import "))
            && after.starts_with(['.', ' ', '\r', '\n']);
        let is_path = before.ends_with(['"', '\'', '/']) && after.starts_with(['"', '\'', '/']);
        is_import || is_path
    };
    code.match_indices(folder).chain(code.match_indices("..")).any(is_reference)
        || code.contains(".parent.parent")
}

fn strip<T>(paths: BTreeMap<String, T>, folder: &str) -> BTreeMap<String, T> {
    let strip = |path: String| path.strip_prefix(folder).unwrap_or(&path).to_owned();
    paths.into_iter().map(|(path, value)| (strip(path), value)).collect()
}

fn starts_any(wanted: &[FilePattern], folder: &str) -> bool {
    let pattern = |path: &str| path.split_once('/').map(|(first, _)| format!("{first}/"));
    let paths = wanted.iter().flat_map(FilePattern::choices);
    paths.filter_map(pattern).any(|first| name::fits(&first, folder))
}
