//! Finds out from a test's shell commands which file it runs, and how. Nothing is run.

use std::collections::BTreeMap;

use crate::import::pattern::PatternError;
use crate::import::shell::{is_one_of, split_commands, words};
use crate::languages;

/// The compiler flags that are imported.
const FLAG_PREFIXES: &[&str] =
    &["-std", "-W", "-l", "-D", "-O", "-f", "-ansi", "-pedantic", "-pthread"];

/// Why a test can't be imported.
#[derive(Debug, thiserror::Error)]
pub enum SkipReason {
    #[error("it has no command to run")]
    NoCommand,
    #[error("`{0}` does not run the student's program directly")]
    Indirect(String),
    #[error("only its exit status counts, and `{0}` decides that")]
    ScriptDecides(String),
    #[error(
        "`{command}` runs something other than {program}, which may be your own test script; \
         if it is the student's file, name it with --program"
    )]
    MayBeScript { command: String, program: String },
    #[error("{0}")]
    UnitTests(String),
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

pub type Result<T> = std::result::Result<T, SkipReason>;

/// The source files of each executable that earlier tests built.
pub type Builds = BTreeMap<String, Vec<String>>;

/// A run of one program.
#[derive(Default)]
pub struct Invocation {
    /// The source file, if a command names it.
    pub file: Option<String>,
    /// The command that starts the program.
    pub command: Vec<String>,
    /// The program's known source files.
    pub sources: Vec<String>,
    pub is_interpreted: bool,
    /// Compiler flags.
    pub flags: Vec<String>,
    pub args: Vec<String>,
    /// What an `echo` sends to the program.
    pub piped: Option<String>,
    pub has_input: bool,
    /// The commands that can't be imported.
    pub skipped: Vec<String>,
}

/// Finds how `setup` and `run` start the program. A command that gets input is assumed to start
/// it, even if it does not name it (such as `make run`).
pub fn parse(setup: &str, run: &str, has_input: bool, builds: &mut Builds) -> Result<Invocation> {
    let mut call = Invocation::default();
    let mut commands = split_commands(run);
    let last = commands.pop().ok_or(SkipReason::NoCommand)?;
    for command in split_commands(setup).into_iter().chain(commands) {
        match words(command).as_deref() {
            Some([tool, rest @ ..]) if is_compiler(tool) => call.compile(rest, builds),
            _ => call.skipped.push(command.to_owned()),
        }
    }
    let indirect = || SkipReason::Indirect(last.to_owned());
    let words = call.take_echo(words(last).ok_or_else(indirect)?).ok_or_else(indirect)?;
    let language_of =
        |tool| languages::ALL.iter().find(|it| is_one_of(tool, it.info().interpreters));
    match words.as_slice() {
        [tool, rest @ ..] if let Some(language) = language_of(tool) => {
            let (target, args) = script_and_args(rest).ok_or_else(indirect)?;
            let file = source(target).or_else(|| source(&language.source_of(target)?));
            call.sources = vec![file.clone().ok_or_else(indirect)?];
            (call.file, call.args, call.is_interpreted) = (file, args.to_vec(), true);
        }
        [tool, rest @ ..]
            if tool.starts_with("./") && !tool.ends_with(".sh") && tool != "./gradlew" =>
        {
            call.file = call.file.or_else(|| source(tool));
            let built = builds.get(tool.trim_start_matches("./")).cloned();
            call.is_interpreted = built.is_none() && source(tool).is_some();
            call.sources = built.unwrap_or_else(|| source(tool).into_iter().collect());
            call.args = rest.to_vec();
        }
        _ if has_input => call.skipped.push(last.to_owned()),
        _ => return Err(indirect()),
    }
    Ok(Invocation { command: words, has_input: has_input || call.piped.is_some(), ..call })
}

impl Invocation {
    fn compile(&mut self, words: &[String], builds: &mut Builds) {
        self.file = words.iter().find_map(|word| source(word));
        let output = words.iter().skip_while(|word| *word != "-o").nth(1);
        let is_input = |word: &&String| languages::of_file(word).is_some() || word.ends_with(".o");
        let inputs = words.iter().filter(is_input).cloned().collect();
        let output = output.map_or("a.out", |name| name.trim_start_matches("./"));
        builds.insert(output.to_owned(), inputs);
        let is_flag = |word: &&String| FLAG_PREFIXES.iter().any(|start| word.starts_with(start));
        self.flags = words.iter().filter(is_flag).cloned().collect();
    }

    /// Removes a leading `echo TEXT |`. Returns `None` for any other pipeline.
    fn take_echo(&mut self, mut words: Vec<String>) -> Option<Vec<String>> {
        if let Some(pipe) = words.iter().position(|word| word == "|") {
            let (tool, text) = words[..pipe].split_first()?;
            let is_plain = |word: &String| !word.contains('\\') && word != "-e" && word != "-n";
            if tool != "echo" || !text.iter().all(is_plain) {
                return None;
            }
            self.piped = Some(text.join(" ") + "\n");
            words.drain(..=pipe);
        }
        (!words.iter().any(|word| word == "|")).then_some(words)
    }
}

/// Skips an interpreter's own flags. Returns `None` if it does not run a script.
fn script_and_args(mut words: &[String]) -> Option<(&String, &[String])> {
    loop {
        match words.first()?.as_str() {
            "-m" | "-c" | "-e" | "-jar" | "--test" => return None,
            "-cp" | "-classpath" => words = words.get(2..)?,
            flag if flag.starts_with('-') => words = &words[1..],
            _ => return words.split_first(),
        }
    }
}

fn is_compiler(tool: &str) -> bool {
    languages::ALL.iter().any(|language| is_one_of(tool, language.info().compilers))
}

fn source(word: &str) -> Option<String> {
    let path = word.trim_start_matches("./");
    let plain = |part: &str| !["", ".."].contains(&part) && !part.contains(['\\', '|', ':', '*']);
    languages::of_file(path).filter(|_| path.split('/').all(plain)).map(|_| path.to_owned())
}
