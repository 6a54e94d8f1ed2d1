//! The files of one attempt, with those that could not be read and what was done to the rest.

use std::collections::BTreeMap;

use super::name::{self, quote};
use crate::model::{Blob, Files};

/// Why a file's contents are not at hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unread {
    /// A link or an oversized file, which stands for its own name alone.
    File(String),
    /// An archive, which might hold anything.
    Archive(String),
    /// The machine's fault, such as a failed read.
    Fault(String),
}

impl Unread {
    pub fn describe(&self, path: &str) -> String {
        let (Self::File(reason) | Self::Archive(reason) | Self::Fault(reason)) = self;
        format!("{} was not read: {reason}", quote(path))
    }
}

/// A file's contents, or why they are lacking.
pub type Contents = Result<Blob, Unread>;

#[derive(Clone, Debug, Default)]
pub struct Work {
    pub files: Files,
    pub unread: BTreeMap<String, Unread>,
    pub notes: Vec<String>,
}

impl Work {
    pub fn of(files: Files) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn add(&mut self, path: String, contents: Contents) {
        match contents {
            Ok(blob) => drop(self.files.insert(path, blob)),
            Err(unread) => drop(self.unread.insert(path, unread)),
        }
    }

    /// Takes away the folders that hold everything, unless a wanted path goes through them.
    pub fn unwrap_folders(&mut self, wanted: &[String]) {
        let mut removed = String::new();
        while let Some(folder) = self.wrapper().filter(|folder| !starts_any(wanted, folder)) {
            let strip = |path: String| path[folder.len()..].to_owned();
            let (files, unread) =
                (std::mem::take(&mut self.files), std::mem::take(&mut self.unread));
            self.files = files.into_iter().map(|(path, blob)| (strip(path), blob)).collect();
            self.unread = unread.into_iter().map(|(path, why)| (strip(path), why)).collect();
            removed += &folder;
        }
        if !removed.is_empty() {
            self.notes.push(format!("The files were taken out of the folder {}.", quote(removed)));
        }
    }

    fn wrapper(&self) -> Option<String> {
        let mut paths = self.files.keys().chain(self.unread.keys());
        let folder = format!("{}/", paths.next()?.split_once('/')?.0);
        paths.all(|path| path.starts_with(&folder)).then_some(folder)
    }
}

fn starts_any(wanted: &[String], folder: &str) -> bool {
    let pattern = |path: &str| path.split_once('/').map(|(first, _)| format!("{first}/"));
    let paths = wanted.iter().flat_map(|wanted| wanted.split('|'));
    paths.filter_map(pattern).any(|first| name::fits(&first, folder))
}
