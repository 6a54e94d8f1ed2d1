//! The files that sit beside a suite, and the names by which its keys point at them.

use unicode_normalization::UnicodeNormalization;

use super::table::Table;
use crate::diag::{Diagnostic, suggest};
use crate::encoding;
use crate::model::{Blob, FilePattern, Files, Language, Program, Recipe};

/// A path that stays inside its folder, spelled as a key of [`Files`].
pub fn relative(table: &Table, key: &str, path: &str) -> Result<String, Diagnostic> {
    let spelled = spelled(path);
    let rooted = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    if rooted
        || spelled.is_empty()
        || spelled.split('/').any(|part| part == "..")
        || path.contains('\0')
    {
        let message = format!("`{path}` is not a file inside the folder");
        return Err(table.error(key, message, "write a relative path with no `..`"));
    }
    Ok(spelled)
}

/// A path with `/` between its steps, and no step that goes nowhere.
pub fn spelled(path: &str) -> String {
    let steps = path.split(['/', '\\']).filter(|step| !["", "."].contains(step));
    steps.collect::<Vec<_>>().join("/")
}

/// Validates a name or pattern for a file of the submission, and normalizes each choice.
pub fn file_pattern(table: &Table, key: &str, pattern: &str) -> Result<FilePattern, Diagnostic> {
    let pattern = FilePattern::from(pattern);
    let choices = pattern.choices().map(|choice| relative(table, key, choice.trim()));
    Ok(choices.collect::<Result<Vec<_>, _>>()?.join("|").into())
}

/// The names of the suites among an assignment's helper files.
pub fn suite_names(helpers: &Files) -> impl Iterator<Item = &str> {
    let names = helpers.keys().filter_map(|path| path.strip_suffix(".toml"));
    names.filter(|name| !name.contains('/') && !name.starts_with('.'))
}

/// The file at `path`, however its accents are composed: macOS saves them apart.
pub fn find<'a>(helpers: &'a Files, path: &str) -> Option<&'a Blob> {
    let alike = || helpers.iter().find(|(name, _)| name.nfc().eq(path.nfc()));
    helpers.get(path).or_else(|| alike().map(|(_, blob)| blob))
}

/// The helper file that the value `path` of `key` names, with its bytes as saved.
pub fn file(table: &Table, key: &str, path: &str, helpers: &Files) -> Result<Blob, Diagnostic> {
    let name = relative(table, key, path)?;
    find(helpers, &name).cloned().ok_or_else(|| {
        let message = format!("there is no file `{path}` beside this suite");
        table.error(key, message, suggest(&name, helpers.keys().map(String::as_str)))
    })
}

/// A checker or a generator, with the source files and headers that sit in its folder.
pub fn program(
    table: &Table,
    key: &str,
    path: &str,
    helpers: &Files,
) -> Result<Program, Diagnostic> {
    let source = file(table, key, path, helpers)?;
    let main = relative(table, key, path)?;
    let Some(language) = Language::of_file(&main) else {
        let help = "write it in Python, C, C++, Java, JavaScript or Rust";
        return Err(table.error(key, format!("`{path}` is in no known language"), help));
    };
    let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    let belongs = |name: &str| {
        let header = name.ends_with(".h") || name.ends_with(".hpp");
        folder(name) == folder(&main) && (header || Language::of_file(name) == Some(language))
    };
    let beside = helpers.iter().filter(|(name, _)| belongs(name));
    let mut files: Files = beside.map(|(name, blob)| (name.clone(), blob.clone())).collect();
    files.insert(main.clone(), tidy(source));
    let recipe = Recipe { language: Some(language), ..Recipe::default() };
    Ok(Program { files, main, recipe })
}

/// Undoes what a Windows editor or checkout does to a text file: a byte-order mark,
/// UTF-16, and CRLF at the end of every line. Anything else is left as it is.
pub fn tidy(blob: Blob) -> Blob {
    let binary = |text: &str| text.chars().any(|c| c.is_control() && !c.is_whitespace());
    let text = match encoding::unicode(&blob) {
        Ok(text) if !binary(&text) => text,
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
