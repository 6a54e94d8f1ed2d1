//! The languages that can be parsed, and the file types that are only ever read as source.

/// Extensions of source files in languages that have no grammar here.
pub const OTHER_SOURCE: [&str; 22] = [
    "asm", "cs", "dart", "go", "hs", "jl", "kt", "lisp", "lua", "m", "ml", "php", "pl", "r", "rb",
    "rkt", "rs", "s", "scala", "sql", "swift", "ts",
];

/// A tree-sitter grammar, with the dialect where the analysis depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Python,
    Python2,
    C,
    Cpp,
    Java,
    JavaScript,
}

impl Grammar {
    /// The languages for which [`Self::supports_rules`] is true, for messages.
    pub const RULE_LANGUAGES: &str = "Python, C, C++ and Java";

    /// The grammar for a header file that a rule names.
    pub fn of_header(path: &str) -> Option<Self> {
        (path.ends_with(".h") || path.ends_with(".hpp")).then_some(Self::Cpp)
    }

    /// The grammar for a lower-case extension that is never a program's main file.
    pub fn of_secondary_extension(extension: &str) -> Option<Self> {
        match extension {
            "h" | "hh" | "hpp" | "hxx" => Some(Self::Cpp),
            "jsx" => Some(Self::JavaScript),
            "pyw" => Some(Self::Python),
            _ => None,
        }
    }

    /// Whether source rules can be checked in this language.
    pub fn supports_rules(self) -> bool {
        self != Self::JavaScript
    }

    /// Whether one file can be compiled without the rest of its program. Where there is a link
    /// step, a valid file may still fail to build.
    pub fn compiles_single_files(self) -> bool {
        self.is_python()
    }

    pub(super) fn is_python(self) -> bool {
        matches!(self, Self::Python | Self::Python2)
    }

    pub(super) fn tree_sitter(self) -> tree_sitter::Language {
        match self {
            Self::Python | Self::Python2 => tree_sitter_python::LANGUAGE.into(),
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::JavaScript => tree_sitter_javascript::LANGUAGE.into(),
        }
    }
}
