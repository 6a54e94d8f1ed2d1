//! Any other language: the suite's own `build` and `run` commands.

use std::path::{Path, PathBuf};

use super::command::{Args, operand};
use super::language::{Info, Language};
use super::run::Run;
use super::tools::Tools;
use crate::model::{GraderError, Recipe};

pub struct Custom;

impl Language for Custom {
    fn info(&self) -> Info {
        Info { settings: &["fpc", "mono", "octave", "perl", "php"], ..Info::default() }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        Ok(Tools::default())
    }

    fn run_command(&self, _run: &Run, _temp: &Path) -> Option<Args> {
        None
    }
}

/// A suite's command with `{program}` filled in. `found` holds the paths of installed commands.
pub fn command(
    words: &[String],
    main: &str,
    recipe: &Recipe,
    found: &[(String, PathBuf)],
) -> Result<Args, GraderError> {
    let fill = |word: &String| word.replace("{program}", &operand(main, recipe));
    let (first, rest) = words.split_first().ok_or(GraderError("a command is empty".to_owned()))?;
    let found = found.iter().find(|(name, _)| name == first);
    let program = found.map_or_else(|| Path::new(".").join(fill(first)), |(_, path)| path.clone());
    Ok(Args::new(program).args(rest.iter().map(fill)))
}

/// The installed command that `words` start, unless they start one of the program's own files.
pub fn installed_command(words: &[String]) -> Option<&String> {
    let is_own_file = |word: &str| {
        word.contains('{') || (word.contains(['/', '\\']) && Path::new(word).is_relative())
    };
    words.first().filter(|word| !is_own_file(word))
}

/// The first word of each simple command, if `words` start a shell script.
pub fn script_commands(words: &[String]) -> Vec<String> {
    const PREFIXES: [&str; 9] = ["!", "do", "else", "env", "exec", "if", "then", "time", "while"];
    let [shell, option, script, ..] = words else { return Vec::new() };
    if !shell.ends_with("sh") || option != "-c" {
        return Vec::new();
    }
    let is_name =
        |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c));
    let commands = script.split(['\n', ';', '|', '&', '(', '`']).filter_map(|command| {
        let mut words = command.split_whitespace();
        words.find(|word| !PREFIXES.contains(word) && !word.contains('=')).filter(is_name)
    });
    commands.map(String::from).collect()
}
