//! The list of built-in languages, and look-ups in it.

use std::borrow::Cow;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error};

use super::language::{Info, Language};
use super::{c, custom, file_types, java, node, notebook, python, r, rust};
use crate::model::{LanguageId, path};

/// In the order in which `doctor` and the schema list them.
pub static ALL: &[&dyn Language] = &[
    &python::V3,
    &python::V2,
    &c::C,
    &c::Cpp,
    &java::Java,
    &node::Node,
    &rust::Rust,
    &r::R,
    &notebook::Jupyter,
];

pub fn infos() -> impl Iterator<Item = Info> {
    ALL.iter().map(|language| language.info())
}

/// The language with this id. With no id, it is the one that `build` and `run` describe.
pub fn get(id: impl Into<Option<LanguageId>>) -> &'static dyn Language {
    let id = id.into();
    ALL.iter().copied().find(|language| Some(language.info().id) == id).unwrap_or(&custom::Custom)
}

/// The language that a suite's `language` names with `key`.
pub fn of_key(key: &str) -> Option<LanguageId> {
    infos().find(|it| it.id.0 == key || it.aliases.contains(&key)).map(|it| it.id)
}

/// The [`Info::settings`] of all languages, since a script may start a program in any of them.
pub fn settings() -> Vec<String> {
    infos().chain([get(None).info()]).flat_map(|it| it.settings).map(|&it| it.to_owned()).collect()
}

/// The language that a file's extension indicates.
pub fn of_file(file: &str) -> Option<&'static dyn Language> {
    ALL.iter().copied().find(|language| language.info().has_extension(file))
}

pub fn id_of_file(file: &str) -> Option<LanguageId> {
    Some(of_file(file)?.info().id)
}

/// The language of a header, unless it is a `.h` file, which C and C++ share.
pub fn id_of_header(file: &str) -> Option<LanguageId> {
    let is_cpp = file_types::is_header(file) && !path::has_extension(file, &["h", "inc"]);
    is_cpp.then(|| c::Cpp.info().id)
}

/// The language of a program whose suite names none. `has_run` says that the suite gives `run`.
pub fn infer(main: &str, has_run: bool) -> Option<LanguageId> {
    let info = of_file(main)?.info();
    (!(info.was_custom && has_run)).then_some(info.id)
}

/// The language whose packages a suite in the language `id` lists.
pub fn package_language(id: Option<LanguageId>) -> &'static dyn Language {
    Some(get(id)).filter(|it| it.info().package_interpreter.is_some()).unwrap_or(&python::V3)
}

/// The language of a file, unless programs open it by its path as they open data.
pub fn of_source(file: &str) -> Option<&'static dyn Language> {
    of_file(file).filter(|language| !language.info().loads_files_by_path)
}

/// Whether a compiler or an import system reads the file.
pub fn is_source(file: &str) -> bool {
    of_source(file).is_some() || file_types::is_other_source(file)
}

/// The names of the languages that have an extension of their own, as in "C, Java or Rust".
pub fn names() -> String {
    let names: Vec<_> = infos().filter(|it| !it.extensions.is_empty()).map(|it| it.name).collect();
    let (last, others) = names.split_last().expect("there are built-in languages");
    format!("{} or {last}", others.join(", "))
}

impl<'de> Deserialize<'de> for LanguageId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static KEYS: LazyLock<Vec<&str>> =
            LazyLock::new(|| infos().flat_map(|it| [it.aliases, &[it.id.0]].concat()).collect());
        let key = String::deserialize(deserializer)?;
        of_key(&key).ok_or_else(|| D::Error::unknown_variant(&key, &KEYS))
    }
}

impl JsonSchema for LanguageId {
    fn schema_name() -> Cow<'static, str> {
        "Language".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": Vec::from_iter(infos().map(|it| it.id)) })
    }
}
