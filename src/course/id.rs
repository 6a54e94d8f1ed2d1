//! The rule for the id of a new assignment.

use crate::diag::{Diagnostic, Result};
use crate::model::text::one_line;

const MAX_CHARS: usize = 100;
/// With `.toml` added, this is the longest file name on most systems.
const MAX_BYTES: usize = 250;

/// Checks that `id` is safe as a file name, as a command-line argument and in a TOML string.
pub fn check_id(id: &str) -> Result<()> {
    let is_valid = id.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c))
        && id.starts_with(char::is_alphanumeric)
        // Windows drops these from the end of a folder name.
        && !id.ends_with(['.', ' '])
        && id.chars().count() <= MAX_CHARS
        && id.len() <= MAX_BYTES;
    if is_valid {
        return Ok(());
    }
    let help = format!("an id has up to {MAX_CHARS} letters, digits, `-` and `_`, as in `lab-1`");
    Err(Diagnostic::new(format!("invalid assignment id `{}`", one_line(id)), help))
}

#[cfg(test)]
mod tests {
    use super::check_id;

    #[test]
    fn an_id_must_be_a_portable_file_name() {
        for id in ["lab-1", "lab 1.2", "été_2", &"a".repeat(100), &"課".repeat(64)] {
            assert!(check_id(id).is_ok(), "{id}");
        }
        for id in ["", "../a", "a/b", "-a", ".a", "a.", "a ", "a\"", "a\n", &"a".repeat(101)] {
            assert!(check_id(id).is_err(), "{id}");
        }
    }
}
