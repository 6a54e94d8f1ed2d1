//! Explains common errors of the compiler and the linker.

use regex::regex;

use crate::model::{Failure, text};

pub fn undefined_name(output: &str) -> Option<Failure> {
    // As GNU ld, lld and Apple's linker report it.
    let undefined = regex!(
        r#"(?x) undefined\ reference\ to\ [`']([^'"\n]{1,120})'
        | undefined\ symbol:\ ([^'"\n]{1,120}) | "_?([^'"\n]{1,120})",\ referenced"#
    );
    let name = undefined.captures(output)?.iter().skip(1).flatten().next()?.as_str();
    let advice = match name {
        "main" | "WinMain" | "WinMain@16" => "A program needs a function named `main`.",
        _ => {
            "The name is used, but the linker found no definition. \
             Check its spelling, and that the file which defines it was submitted."
        }
    };
    let cause = format!("compile error: undefined reference to `{}`", text::one_line(name));
    Some(Failure::new(cause).advise(advice))
}

pub fn windows_header(output: &str) -> Option<Failure> {
    let missing = regex!(
        r"(?i)\b((?:conio|windows|dos|direct|process|tchar|stdafx)\.h)(?:: No such file|' file not found)"
    );
    Some(Failure::new("compile error").advise(format!(
        "`{}` comes only with compilers for Windows and DOS. Remove that `#include`, \
         and calls such as `getch()`, `clrscr()` and `Sleep()` that need it.",
        &missing.captures(output)?[1]
    )))
}
