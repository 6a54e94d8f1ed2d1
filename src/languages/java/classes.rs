//! Finds the class path and the class to start.

use std::io::Cursor;

use super::source::Source;
use crate::languages::command::LIST_SEPARATOR;
use crate::model::{Files, Program, path};

/// The folder that `javac` writes to, within the working folder.
pub const CLASSES: &str = ".classes";

/// The class path, from the working folder. Support jars come first. A student's jar is
/// left out if it is damaged, or is an earlier build of the program.
pub fn class_path(program: &Program) -> String {
    let layout = &program.recipe.layout;
    let own_class = format!("{}.class", path::stem(&program.main));
    let is_library = |contents: &[u8]| {
        zip::ZipArchive::new(Cursor::new(contents)).is_ok_and(|jar| {
            let is_own = |entry: &str| {
                let package = path::strip_tail(entry, &own_class).map(|it| it.replace('/', "."));
                package.is_some_and(|package| {
                    let main = Source::read(&program.main, &program.files[&program.main]);
                    package.trim_end_matches('.') == main.package
                })
            };
            !(0..jar.len()).any(|index| {
                jar.by_index_data(index)
                    .is_ok_and(|it| is_own(&String::from_utf8_lossy(it.name_raw())))
            })
        })
    };
    let jars = program.files.iter().filter(|(name, _)| path::has_extension(name, &["jar"]));
    let (support, own): (Vec<_>, Vec<_>) =
        jars.partition(|(name, _)| layout.support.contains(*name));
    let jars =
        support.into_iter().chain(own.into_iter().filter(|(_, contents)| is_library(contents)));
    let jars = jars.map(|(name, _)| path::relative(name, &layout.folder));
    let named = program.recipe.env.get("CLASSPATH").cloned();
    let entries = [CLASSES, "."].map(String::from).into_iter().chain(named).chain(jars);
    entries.collect::<Vec<_>>().join(LIST_SEPARATOR)
}

/// The full name of the class with a `main` that was compiled from the file `main`.
/// The one named after the file is preferred.
pub fn main_class(main: &str, folder: &str, files: &Files) -> String {
    let classes = files.iter().filter_map(|(file, bytes)| {
        let name = file.strip_prefix(folder)?.strip_suffix(".class")?;
        let name = name.strip_prefix(CLASSES).map_or(name, |name| name.trim_start_matches('/'));
        let has = |text| has_constant(bytes, text);
        let is_named = path::name(name) == path::stem(main);
        let in_package = main.ends_with(&format!("/{}{}", path::folder(name), path::name(main)));
        let starts = (has("main"), is_named, has("([Ljava/lang/String;)V"));
        Some(((has(path::name(main)), in_package, starts), name.replace('/', ".")))
    });
    classes.max().map_or_else(|| path::stem(main).to_owned(), |(_, name)| name)
}

/// A class file stores a text constant as the byte 1, a length of two bytes, and the text.
fn has_constant(class: &[u8], text: &str) -> bool {
    let entry = [&[1][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    class.windows(entry.len()).any(|window| window == entry)
}
