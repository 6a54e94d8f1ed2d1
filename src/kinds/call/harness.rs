//! Which languages' functions can be called, and which keys each of them has.

use crate::config::helpers;
use crate::config::table::Table;
use crate::diag::Result;
use crate::kinds::keys::reject;
use crate::languages::notebook::NOTEBOOK;
use crate::languages::{self, unbalanced};
use crate::model::{FilePattern, LanguageId, Recipe};

/// How the calls of a suite are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// A driver loads the program, and evaluates the call.
    Driver,
    /// The calls are compiled with the program.
    Compiled(LanguageId),
}

/// The keys that need to look inside a running program, with what to do without each.
const DRIVER_KEYS: [(&str, &str); 8] = [
    ("plot", "compare the picture's file with `expect_files`, or mark it by hand"),
    ("returns_file", "write the value in `returns`"),
    ("script", "write a `call`, or unit tests"),
    ("doctest", "write a `call`, or unit tests"),
    ("unchanged", "pass a variable from `prepare`, and check it afterwards in a case of its own"),
    ("any_name", "give the function a fixed name in the assignment"),
    ("fallback", "test the whole program in cases with `stdin`"),
    ("demo", "test the whole program in a case with `stdin`"),
];

impl Caller {
    /// The error is for the suite's first function case.
    pub fn of(suite: &Table, recipe: &Recipe) -> Result<Self> {
        let language = languages::get(recipe.language);
        let has_driver =
            |file| languages::of_file(file).is_some_and(|it| it.info().has_call_harness);
        let is_choice = recipe.language.is_none() && program(suite)?.choices().all(has_driver);
        if (is_choice || language.info().has_call_harness) && recipe.run.is_none() {
            return Ok(Self::Driver);
        }
        if let Some(id) = recipe.language.filter(|_| language.call_harness().is_some()) {
            let help = "remove it, and use `flags`, `sources` and `support`";
            return match ["build", "run"].into_iter().find(|key| suite.has(key)) {
                Some(key) => {
                    Err(suite.error(key, format!("function cases can't use `{key}`"), help))
                }
                None => Ok(Self::Compiled(id)),
            };
        }
        if recipe.language.is_none() && recipe.run.is_none() {
            let message = "function cases need to know the language of this program";
            return Err(suite.error("program", message, "name it, as in `language = \"c\"`"));
        }
        let help = "test such a program with no `run` command, or give this one input with `stdin`";
        Err(suite.error(
            "program",
            "functions can be called in Python 3, Java, C and C++ only",
            help,
        ))
    }
}

fn program(suite: &Table) -> Result<FilePattern> {
    #[derive(serde::Deserialize)]
    struct Keys {
        program: String,
    }
    helpers::file_pattern(suite, "program", &suite.read::<Keys>()?.program)
}

/// Whether the suite's program, or one of its choices, is run as a notebook.
pub fn takes_notebook(suite: &Table, recipe: &Recipe) -> Result<bool> {
    let is_choice = |file| languages::infer(file, recipe.run.is_some()) == Some(NOTEBOOK);
    Ok(match recipe.language {
        Some(language) => language == NOTEBOOK,
        None => program(suite)?.choices().any(is_choice),
    })
}

/// Gives a language to a suite that calls the functions of a header, if its extension shows one.
pub fn choose_header_language(suite: &Table, recipe: &mut Recipe) -> Result<()> {
    if recipe.language.is_none() && recipe.commands().next().is_none() {
        let tables = suite.children("case")?.into_iter().chain(suite.child("generate")?);
        if tables.into_iter().any(|table| table.has("call")) {
            recipe.language = languages::id_of_header(&program(suite)?);
        }
    }
    Ok(())
}

/// Rejects what a compiled case can't do, and code that would break the other cases of its build.
pub fn check_compiled(id: LanguageId, case: &Table, suite: &Table) -> Result<()> {
    let language = languages::get(id);
    let name = language.info().name;
    let no_exceptions = language.call_harness().is_some_and(|it| !it.rules().has_exceptions);
    let raises = no_exceptions.then_some(("raises", "check an error code with `returns`"));
    reject(case, &["args"], "on a case with `call`", "pass them in the call")?;
    for table in [case, suite] {
        for (key, help) in DRIVER_KEYS.into_iter().chain(raises) {
            if table.has(key) {
                return Err(table.error(key, format!("`{key}` does not work in {name}"), help));
            }
        }
        let Code { setup, prepare, call } = table.read()?;
        for (key, code) in [("setup", setup), ("prepare", prepare), ("call", call)] {
            if let Some(why) = code.as_deref().and_then(unbalanced) {
                let help = "check its brackets and quotes";
                return Err(table.error(key, format!("this is not valid {name}: {why}"), help));
            }
        }
    }
    Ok(())
}

pub fn check_class(case: &Table, name: &str) -> Result<()> {
    if regex::regex!(r"^(\w+(\.|::))*\w+$|^const char ?\*$").is_match(name) {
        return Ok(());
    }
    let help = "write the class alone, as in \"IOException\" or \"std::out_of_range\"";
    Err(case.error("raises", format!("`{name}` is not the name of a class"), help))
}

#[derive(serde::Deserialize)]
struct Code {
    setup: Option<String>,
    prepare: Option<String>,
    call: Option<String>,
}
