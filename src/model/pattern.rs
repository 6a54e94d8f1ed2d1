//! The name of a file that an assignment requires.

use super::id::string_type;

string_type! {
    /// File names or patterns with `*` and `?`, separated by `|`. Letter case is ignored.
    FilePattern
}

impl FilePattern {
    /// The alternatives, in order of preference.
    pub fn choices(&self) -> impl Iterator<Item = &str> + Clone {
        self.split('|')
    }

    pub fn preferred(&self) -> &str {
        self.choices().next().unwrap_or_default()
    }
}
