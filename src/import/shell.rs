//! Splits shell commands into words. Nothing is run.

use crate::languages;

/// The characters of `line` that quotes and escapes don't hide from the shell, with their offsets.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    line.char_indices().filter(move |&(_, c)| {
        if std::mem::take(&mut escaped) {
            return false;
        }
        match (quote, c) {
            (None | Some('"'), '\\') => escaped = true,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (None, _) | (Some('"'), '$' | '`') => return true,
            _ => {}
        }
        false
    })
}

/// Splits `line` into commands at `&&`, `;` and newlines.
pub fn split_commands(line: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    let mut start = 0;
    for (at, c) in unquoted(line) {
        let width = if line[at..].starts_with("&&") { 2 } else { usize::from(";\n".contains(c)) };
        if width > 0 && at >= start {
            commands.push(line[start..at].trim());
            start = at + width;
        }
    }
    commands.push(line[start..].trim());
    commands.retain(|command| !command.is_empty());
    commands
}

/// Splits a command into words. Returns `None` if it has an expansion or a redirection.
pub fn words(command: &str) -> Option<Vec<String>> {
    let mut plain = String::new();
    let mut start = 0;
    for (at, c) in unquoted(command) {
        match c {
            '<' | '>' | '$' | '`' | '&' | '(' | ')' => return None,
            '|' => {
                plain.extend([&command[start..at], " | "]);
                start = at + 1;
            }
            _ => {}
        }
    }
    shlex::split(&(plain + &command[start..]))
}

/// Ignores a folder and a version, as in `/usr/bin/python3.12` and `gcc-14`.
pub fn is_one_of(tool: &str, names: &[&str]) -> bool {
    let name = tool.rsplit('/').next().filter(|_| !tool.starts_with("./")).unwrap_or_default();
    names.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c)))
}

/// The words after `python -m` or `sudo`, which start the same tool as they would alone.
pub fn without_launcher(mut words: &[String]) -> &[String] {
    loop {
        words = match words {
            [sudo, flag, rest @ ..] if sudo == "sudo" && flag.starts_with('-') => rest,
            [sudo, rest @ ..] if sudo == "sudo" => rest,
            [tool, flag, rest @ ..] if is_interpreter(tool) && flag == "-m" => rest,
            _ => return words,
        };
    }
}

/// Whether `tool` is the interpreter of the scripting language.
pub fn is_interpreter(tool: &str) -> bool {
    is_one_of(tool, languages::get(languages::SCRIPTING).info().interpreters)
}
