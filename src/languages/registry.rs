//! The list of built-in languages, and look-ups in it.

use super::language::{Info, Language};
use crate::model::{LanguageId, path};
use crate::syntax::Grammar;

struct Simple(Info);

impl Language for Simple {
    fn info(&self) -> &Info {
        &self.0
    }

    fn links_with(&self, file: &str) -> Option<bool> {
        let is_c = |id| matches!(id, Some(LanguageId::C | LanguageId::Cpp));
        match self.0.id {
            id if is_c(id) => Some(is_c(id_of_file(file)) || path::is_header(file)),
            Some(LanguageId::Java) => Some(self.0.has_extension(file)),
            _ => None,
        }
    }

    fn source_of(&self, target: &str) -> Option<String> {
        self.0.finds_classes_by_name.then(|| format!("{}.java", target.replace('.', "/")))
    }
}

static CUSTOM: Simple = Simple(Info::DEFAULT);

pub static ALL: &[&dyn Language] = &[
    &Simple(Info {
        id: Some(LanguageId::Python),
        name: "Python 3",
        extensions: &["py"],
        grammar: Some(Grammar::Python),
        runs_drivers: true,
        has_call_harness: true,
        debian_package: "python3",
        interpreters: &["python", "py", "pypy"],
        tool_files: &["__init__.py", "setup.py", "conftest.py"],
        test_markers: &["import unittest", "import pytest"],
        ..Info::DEFAULT
    }),
    &Simple(Info {
        id: Some(LanguageId::Python2),
        name: "Python 2",
        grammar: Some(Grammar::Python2),
        runs_drivers: true,
        debian_package: "jython",
        ..Info::DEFAULT
    }),
    &Simple(Info {
        id: Some(LanguageId::C),
        name: "C",
        extensions: &["c"],
        grammar: Some(Grammar::C),
        is_compiled: true,
        debian_package: "build-essential",
        compilers: &["cc", "gcc", "clang"],
        ..Info::DEFAULT
    }),
    &Simple(Info {
        id: Some(LanguageId::Cpp),
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        grammar: Some(Grammar::Cpp),
        is_compiled: true,
        debian_package: "build-essential",
        compilers: &["c++", "g++", "clang++"],
        test_markers: &["gtest/"],
        ..Info::DEFAULT
    }),
    &Simple(Info {
        id: Some(LanguageId::Java),
        name: "Java",
        extensions: &["java"],
        grammar: Some(Grammar::Java),
        is_compiled: true,
        finds_classes_by_name: true,
        debian_package: "default-jdk-headless",
        compilers: &["javac"],
        interpreters: &["java"],
        test_markers: &["org.junit"],
        ..Info::DEFAULT
    }),
    &Simple(Info {
        id: Some(LanguageId::JavaScript),
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        grammar: Some(Grammar::JavaScript),
        debian_package: "nodejs",
        interpreters: &["node", "nodejs"],
        ..Info::DEFAULT
    }),
    &Simple(Info {
        id: Some(LanguageId::Rust),
        name: "Rust",
        extensions: &["rs"],
        is_compiled: true,
        debian_package: "rustc",
        compilers: &["rustc"],
        ..Info::DEFAULT
    }),
];

/// The language of examiners, and of a suite's `packages`.
pub const SCRIPTING: LanguageId = LanguageId::Python;
/// The language of JES programs.
pub const JES: LanguageId = LanguageId::Python2;

/// The language with this id. With no id, it is the one that `build` and `run` describe.
pub fn get(id: impl Into<Option<LanguageId>>) -> &'static dyn Language {
    let id = id.into();
    ALL.iter().copied().find(|language| language.info().id == id).unwrap_or(&CUSTOM)
}

/// The language that a file's extension stands for.
pub fn of_file(file: &str) -> Option<&'static dyn Language> {
    ALL.iter().copied().find(|language| language.info().has_extension(file))
}

pub fn id_of_file(file: &str) -> Option<LanguageId> {
    of_file(file)?.info().id
}

/// The names of the languages that have an extension of their own, as in "C, Java or Rust".
pub fn names() -> String {
    let infos = ALL.iter().map(|language| language.info());
    let names: Vec<_> = infos.filter(|it| !it.extensions.is_empty()).map(|it| it.name).collect();
    let (last, others) = names.split_last().expect("there are built-in languages");
    format!("{} or {last}", others.join(", "))
}

/// A shell test for one of a suite's `packages`, and the Debian package that usually provides it.
pub fn package_requirement(name: &str) -> (String, String) {
    let test = format!("{{ python3 -c 'import {name}' || python3 -m pip show {name}; }}");
    (test, format!("python3-{}", name.to_lowercase().replace('_', "-")))
}
