//! A program: its files, and how it is built and started.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Files;

/// A language that Markwell builds and runs without being told how.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Python,
    Python2,
    C,
    #[serde(alias = "c++")]
    Cpp,
    Java,
    JavaScript,
    Rust,
}

pub type LanguageId = Language;

impl Language {
    /// The language that a file's extension stands for.
    pub fn of_file(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "py" => Self::Python,
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Python => "Python 3",
            Self::Python2 => "Python 2",
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::JavaScript => "JavaScript",
            Self::Rust => "Rust",
        }
    }
}

/// How a program is built and started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Recipe {
    /// `None` for a language that only `build` and `run` describe.
    pub language: Option<Language>,
    /// For the compiler, or for the interpreter where there is none.
    pub flags: Vec<String>,
    /// Patterns for further files to compile with the main one.
    pub sources: Vec<String>,
    /// Commands that replace the language's own. `{program}` stands for the main file.
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    /// Programs that must be installed, besides the language's own.
    pub tools: Vec<String>,
    /// Python packages that must be installed.
    pub packages: Vec<String>,
    /// Environment variables for the build and the run.
    pub env: BTreeMap<String, String>,
    pub allow: BTreeSet<Permission>,
    pub layout: Layout,
}

impl Recipe {
    /// The words of `build` and `run` as one text. It is empty if the recipe has neither.
    pub fn command_text(&self) -> String {
        let words = [&self.build, &self.run].into_iter().flatten().flatten();
        words.map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

/// How one program's files are arranged. Every path is from the top of its files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Layout {
    /// The working folder of the build and the run: empty, or ending in `/`.
    pub folder: String,
    /// The files that came from the suite.
    pub support: BTreeSet<String>,
    /// Folders for Python to import from.
    pub import_path: Vec<String>,
    /// The dotted name of a Python main file that is part of a package.
    pub module: Option<String>,
}

/// Something that the sandbox refuses unless the suite allows it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    /// TCP and UDP between the program's own processes.
    Loopback,
    /// System V and POSIX IPC between the program's own processes.
    Ipc,
}

/// Source files and the way to run them: built once, then given many jobs.
#[derive(Clone, Debug, Serialize)]
pub struct Program {
    pub files: Files,
    /// The key in `files` of the file to start from.
    pub main: String,
    pub recipe: Recipe,
}
