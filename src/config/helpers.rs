//! Resolves the paths in course files. Helper files are the files under `testcases/ID/`.

use unicode_normalization::UnicodeNormalization;

use super::table::Table;
use crate::diag::{Result, suggest};
use crate::model::path::folder;
use crate::model::{Blob, FilePattern, Files, Program, Recipe};
use crate::{encoding, languages};

/// Checks that `path` stays inside its folder, and returns it as a key of [`Files`].
pub fn relative(table: &Table, key: &str, path: &str) -> Result<String> {
    let normalized = normalize_path(path);
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    let goes_up = normalized.split('/').any(|part| part == "..");
    if is_absolute || goes_up || normalized.is_empty() || path.contains('\0') {
        let message = format!("`{path}` is not a file inside the folder");
        return Err(table.error(key, message, "write a relative path with no `..`"));
    }
    Ok(normalized)
}

/// `path` with `/` as its separator, and without empty and `.` components.
pub fn normalize_path(path: &str) -> String {
    let parts = path.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    parts.collect::<Vec<_>>().join("/")
}

/// Validates a name or pattern for a file of the submission, and normalizes each choice.
pub fn file_pattern(table: &Table, key: &str, pattern: &str) -> Result<FilePattern> {
    let pattern = FilePattern::from(pattern);
    let choices = pattern.choices().map(|choice| relative(table, key, choice.trim()));
    Ok(choices.collect::<Result<Vec<_>, _>>()?.join("|").into())
}

/// The files whose paths start with `prefix`, by the rest of their paths.
pub fn subfolder(files: &Files, prefix: &str) -> Files {
    let inside = files.iter().filter_map(|(path, blob)| Some((path.strip_prefix(prefix)?, blob)));
    inside.map(|(path, blob)| (path.to_owned(), blob.clone())).collect()
}

/// The names of the top-level TOML files: the suites among helper files, or the ids of rubrics.
pub fn suite_names(helpers: &Files) -> impl Iterator<Item = &str> {
    let names = helpers.keys().filter_map(|path| path.strip_suffix(".toml"));
    names.filter(|name| !name.contains('/') && !name.starts_with('.'))
}

/// The file at `path`, ignoring Unicode normalization: macOS stores accents decomposed.
pub fn find<'a>(helpers: &'a Files, path: &str) -> Option<&'a Blob> {
    let equivalent = || helpers.iter().find(|(name, _)| name.nfc().eq(path.nfc()));
    helpers.get(path).or_else(|| equivalent().map(|(_, blob)| blob))
}

/// The unchanged bytes of the helper file `path`, which is the value of `key`.
pub fn file(table: &Table, key: &str, path: &str, helpers: &Files) -> Result<Blob> {
    let name = relative(table, key, path)?;
    find(helpers, &name).cloned().ok_or_else(|| {
        let message = format!("there is no file `{path}` beside this suite");
        table.error(key, message, suggest(&name, helpers.keys().map(String::as_str)))
    })
}

/// One of the instructor's programs, such as a checker, with the source files and headers in its folder.
pub fn program(table: &Table, key: &str, path: &str, helpers: &Files) -> Result<Program> {
    let source = file(table, key, path, helpers)?;
    let main = relative(table, key, path)?;
    let Some(language) = languages::id_of_file(&main) else {
        let help = format!("write it in {}", languages::names());
        return Err(table.error(key, format!("the language of `{path}` is not supported"), help));
    };
    let belongs = |name: &str| {
        let header = name.ends_with(".h") || name.ends_with(".hpp");
        folder(name) == folder(&main) && (header || languages::id_of_file(name) == Some(language))
    };
    let siblings = helpers.iter().filter(|(name, _)| belongs(name));
    let mut files: Files = siblings.map(|(name, blob)| (name.clone(), blob.clone())).collect();
    files.insert(main.clone(), normalize_text(source));
    let recipe = Recipe { language: Some(language), ..Recipe::default() };
    Ok(Program { files, main, recipe })
}

/// Undoes what a Windows editor or checkout does to a text file: a byte-order mark,
/// UTF-16, and CRLF at the end of every line. Binary files and mixed line endings are kept.
pub fn normalize_text(blob: Blob) -> Blob {
    let is_binary = |text: &str| text.chars().any(|c| c.is_control() && !c.is_whitespace());
    let text = match encoding::unicode(&blob) {
        Ok(text) if !is_binary(&text) => text,
        _ => return blob,
    };
    let line_ends = text.matches('\n').count();
    if line_ends > 0 && text.matches("\r\n").count() == line_ends {
        Blob::new(text.replace("\r\n", "\n"))
    } else if text.as_bytes() == &*blob {
        blob.clone()
    } else {
        Blob::new(text.into_owned())
    }
}
