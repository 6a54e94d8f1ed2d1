//! Names the cause of a failed build from the compiler's or the linker's message.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Evidence, Failure, Language, Role, text};

/// As GNU ld, lld and Apple's linker word it.
static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"[^'"\n]{1,120}"#;
    let pattern = format!(
        r#"undefined reference to [`']({name})'|undefined symbol: ({name})|"_?({name})", referenced"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

static WINDOWS_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let header = r"\b((?:conio|windows|dos|direct|process|tchar|stdafx)\.h)";
    Regex::new(&format!("(?i){header}(?:: No such file|' file not found)"))
        .expect("the pattern is valid")
});

/// What a compiler, or an interpreter's syntax check, said against a program.
pub fn build_failure(language: Option<Language>, message: &[u8]) -> Failure {
    let said = String::from_utf8_lossy(message);
    let failure = match language {
        Some(Language::Python | Language::Python2 | Language::JavaScript) => {
            Failure::new("syntax error").advise(general_advice(&said))
        }
        _ => undefined_name(&said).unwrap_or_else(|| {
            let advice = windows_header(&said);
            Failure::new("compile error").advise(advice.as_deref().unwrap_or(general_advice(&said)))
        }),
    };
    failure.show(Evidence::text(Role::CompilerMessage, message))
}

fn undefined_name(said: &str) -> Option<Failure> {
    let name = UNDEFINED.captures(said)?.iter().skip(1).flatten().next()?.as_str();
    let advice = match name {
        "main" | "WinMain" | "WinMain@16" => "A program needs a function named `main`.",
        _ => {
            "The name is used, but the linker found no definition. \
              Check its spelling, and that the file which defines it was handed in."
        }
    };
    let cause = format!("compile error: undefined reference to `{}`", text::one_line(name));
    Some(Failure::new(cause).advise(advice))
}

fn windows_header(said: &str) -> Option<String> {
    let header = WINDOWS_HEADER.captures(said)?.get(1)?.as_str();
    Some(format!(
        "`{header}` comes only with compilers for Windows and DOS. Remove that `#include`, \
         and calls such as `getch()`, `clrscr()` and `Sleep()` that need it."
    ))
}

fn general_advice(said: &str) -> &'static str {
    let said = said.to_lowercase();
    let misencoded = ["non-utf-8", "codec can't decode byte", "unmappable character", "null bytes"];
    if misencoded.iter().any(|sign| said.contains(sign)) {
        "The file is not saved as UTF-8. Save it as UTF-8 in your editor."
    } else {
        "No case could run. Fix the first error; the later ones often follow from it."
    }
}
