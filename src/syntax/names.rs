//! The names in each language's standard library.
//!
//! The lists are fixed, so a mark never depends on what a machine has installed.
//! Python 3's is the union over its versions from 3.6 to 3.14.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::grammar::Grammar;

type Words = LazyLock<HashSet<&'static str>>;

macro_rules! words {
    ($file:literal) => {
        LazyLock::new(|| include_str!($file).split_whitespace().collect())
    };
}

static PYTHON_FUNCTIONS: Words = words!("names/python-functions.txt");
static PYTHON_METHODS: Words = words!("names/python-methods.txt");
static PYTHON2_MODULES: Words = words!("names/python2-modules.txt");
static PYTHON3_MODULES: Words = words!("names/python3-modules.txt");
static C_HEADERS: Words = words!("names/c-headers.txt");
static CPP_HEADERS: Words = words!("names/cpp-headers.txt");

/// Whether Python 2 or 3 has a function or type of this name that needs no import.
pub fn is_python_builtin(name: &str) -> bool {
    PYTHON_FUNCTIONS.contains(name)
}

/// Whether Python's strings, numbers or containers have a method of this name.
pub fn is_python_method(name: &str) -> bool {
    PYTHON_METHODS.contains(name)
}

impl Grammar {
    /// Whether a module, package or header is part of the language's standard library.
    pub fn is_standard(self, import: &str) -> bool {
        let top = super::outline::package(import);
        match self {
            Self::Python => PYTHON3_MODULES.contains(top),
            Self::Python2 => PYTHON2_MODULES.contains(top),
            Self::C => C_HEADERS.contains(import),
            Self::Cpp => C_HEADERS.contains(import) || CPP_HEADERS.contains(import),
            Self::Java => {
                let parsers = ["org.w3c.dom", "org.xml.sax"];
                matches!(top, "java" | "javax")
                    || parsers.iter().any(|name| import.starts_with(name))
            }
            Self::JavaScript => false,
        }
    }
}
