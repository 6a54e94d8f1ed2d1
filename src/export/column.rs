//! Finds the assignment's column in a gradebook, and reads the numbers in it.

use unicode_normalization::UnicodeNormalization;

use super::upload::Request;
use crate::diag::Result;
use crate::intake::Sheet;
use crate::model::Points;
use crate::model::text::{one_line, words};

/// A column of a gradebook that contains grades.
#[derive(Clone, Copy)]
pub struct GradeColumn<'a> {
    pub column: usize,
    pub title: &'a str,
    /// The LMS's number for it.
    pub id: Option<&'a str>,
    /// As written in the gradebook.
    pub maximum: &'a str,
}

/// The requested column, or else the one with the assignment's title or id. A title that is only
/// similar is never used, because the upload would overwrite another assignment's grades.
pub fn find<'a>(
    request: &Request,
    sheet: &Sheet,
    all: impl Iterator<Item = GradeColumn<'a>>,
) -> Result<GradeColumn<'a>> {
    let all: Vec<GradeColumn> = all.collect();
    let Request { results, column: requested, .. } = *request;
    let title = requested.unwrap_or(&results.rubric.title).trim();
    let heading = |it: &GradeColumn| sheet.heading(it.column);
    let tests: [&dyn Fn(&GradeColumn) -> bool; 5] = [
        &|it| heading(it) == title,
        &|it| it.id.is_some() && it.id == requested,
        &|it| it.title == title,
        &|it| is_same_title(it.title, title) || is_same_title(heading(it), title),
        &|it| requested.is_none() && is_same_title(it.title, &results.assignment),
    ];
    let matches = tests.iter().map(|test| all.iter().filter(|it| test(it)).collect::<Vec<_>>());
    let (problem, choices) = match matches.into_iter().find(|found| !found.is_empty()) {
        Some(found) if found.len() == 1 => return Ok(*found[0]),
        Some(found) => ("more than one column has", found),
        None => ("no column has", all.iter().collect()),
    };
    let choices: Vec<String> =
        choices.into_iter().map(|it| format!("`{}`", one_line(heading(it)))).collect();
    let help = match choices.is_empty() {
        true => "create the assignment in the LMS, download the gradebook again, and name the \
                 column with --column if its title differs"
            .to_owned(),
        false => format!("name one with --column: {}", choices.join(", ")),
    };
    let message = format!("{problem} the title `{}`", one_line(title));
    Err(sheet.header_error(&message, &help))
}

/// Ignores letter case, spacing and separators, but not the symbols in `C++`, `C#` or `Lab 1*`.
fn is_same_title(a: &str, b: &str) -> bool {
    let symbols = |title: &str| title.matches(['+', '#', '*']).collect::<String>();
    !words(a).is_empty() && words(a) == words(b) && symbols(a) == symbols(b)
}

/// Parses a number in any locale, such as `7,50` or `1,000.00`. `1,000` could be one or a thousand,
/// so it is rejected.
pub fn number(cell: &str) -> Option<Points> {
    let text: String = cell.nfkc().filter(|c| !matches!(c, ' ' | '\'')).collect();
    if text.contains('/') {
        return None;
    }
    let Some(at) = text.rfind([',', '.']) else { return text.parse().ok() };
    let (whole, separator, part) = (&text[..at], &text[at..=at], &text[at + 1..]);
    if whole.contains(separator) || separator == "," && part.len() == 3 && !whole.contains('.') {
        return None;
    }
    format!("{}.{part}", whole.replace([',', '.'], "")).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn numbers_parse_in_any_locale_unless_ambiguous() {
        let read = |cell| number(cell).map(|number| number.to_string());
        let plain = ["1250.5", "1250,50", "1250.50000", "１２５０．５"];
        for cell in plain.into_iter().chain(["1,250.50", "1.250,50", "1\u{a0}250,5"]) {
            assert_eq!(read(cell).as_deref(), Some("1250.5"), "{cell}");
        }
        for cell in ["", "-", "N/A", "1,250", "1.2.3", "8/10", "(read only)", "ten"] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }
}
