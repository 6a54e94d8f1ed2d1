//! What Java needs beyond a command line: the sources to name, and the class to start.

use std::path::Path;

use crate::model::{Files, Program};

/// The folder that `javac` writes to.
pub const CLASSES: &str = ".classes";

/// Every folder from the main file's own upwards, any of which may be the root of its packages.
pub fn source_path(main: &str) -> String {
    let folders = Path::new(main).ancestors().skip(1).filter_map(Path::to_str);
    join(folders.map(|folder| if folder.is_empty() { "." } else { folder }))
}

pub fn class_path(files: &Files) -> String {
    let jars = files.keys().map(String::as_str).filter(|name| name.ends_with(".jar"));
    join([CLASSES, "."].into_iter().chain(jars))
}

/// The neighbours that the main file mentions, directly or not, if its package has lost
/// its folders, as it does in an upload. `javac` would not find them by itself.
pub fn stray_sources(program: &Program) -> Vec<String> {
    let text = |name: &str| String::from_utf8_lossy(&program.files[name]).into_owned();
    let folder = Path::new(&program.main).parent();
    let main = text(&program.main);
    let package =
        main.lines().find_map(|line| line.trim().strip_prefix("package ")?.split_once(';'));
    let astray = |(name, _): (&str, _)| {
        !folder.is_some_and(|it| it.ends_with(name.trim().replace('.', "/")))
    };
    if !package.is_some_and(astray) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut unread = vec![main.clone()];
    while let Some(source) = unread.pop() {
        for name in program.files.keys().filter(|name| name.ends_with(".java")) {
            let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
            let is_new = *name != program.main && !found.contains(name);
            if is_new && words.any(|word| word == stem(name)) {
                found.push(name.clone());
                unread.push(text(name));
            }
        }
    }
    found
}

/// The full name of the class with a `main` that was compiled from the main file.
/// The one named after the file is preferred.
pub fn main_class(main: &str, files: &Files) -> String {
    let file_name = main.rsplit('/').next().unwrap_or(main);
    let classes = files.iter().filter_map(|(path, bytes)| {
        let name = path.strip_prefix(CLASSES)?.strip_prefix('/')?.strip_suffix(".class")?;
        let has = |text| has_constant(bytes, text);
        let named = name.rsplit('/').next() == Some(stem(main));
        let rank = (has(file_name), has("main"), named, has("([Ljava/lang/String;)V"));
        Some((rank, name.replace('/', ".")))
    });
    classes.max().map_or_else(|| stem(main).to_owned(), |(_, name)| name)
}

/// A class file spells a text constant as the byte 1, a length of two bytes, and the text.
fn has_constant(class: &[u8], text: &str) -> bool {
    let entry = [&[1][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    class.windows(entry.len()).any(|window| window == entry)
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

fn join<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    paths.collect::<Vec<_>>().join(if cfg!(windows) { ";" } else { ":" })
}
