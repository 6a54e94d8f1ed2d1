//! Works out, from a test's shell commands, which file it runs and how. Nothing is run.

use std::collections::BTreeMap;

use crate::model::Language;

const COMPILERS: &[&str] = &["gcc", "g++", "cc", "c++", "clang", "clang++", "javac", "rustc"];
const INTERPRETERS: &[&str] = &["python", "py", "pypy", "node", "nodejs", "java"];

/// By the name of an executable: the source files from which the tests so far have built it.
pub type Builds = BTreeMap<String, Vec<String>>;

/// A run of one program.
#[derive(Default)]
pub struct Call {
    /// The source file, where a command names it.
    pub file: Option<String>,
    /// The command that starts the program.
    pub command: Vec<String>,
    /// All the source files of the program that are known.
    pub sources: Vec<String>,
    pub is_interpreted: bool,
    /// The compiler's.
    pub flags: Vec<String>,
    pub args: Vec<String>,
    /// What an `echo` sends to the program.
    pub piped: Option<String>,
    /// The commands that have no counterpart here.
    pub skipped: Vec<String>,
}

/// The call that `setup` and `run` make, or why they make none. A command that is given
/// input is taken to start the program even if it does not name it, as `make run` doesn't.
pub fn understand(
    setup: &str,
    run: &str,
    has_input: bool,
    builds: &mut Builds,
) -> Result<Call, String> {
    let mut call = Call::default();
    let mut commands = sequence(run);
    let last = commands.pop().ok_or("it has no command to run")?;
    for command in sequence(setup).into_iter().chain(commands) {
        match words(command).as_deref() {
            Some([tool, rest @ ..]) if is_one_of(tool, COMPILERS) => call.compile(rest, builds),
            _ => call.skipped.push(command.to_owned()),
        }
    }
    let refuse = || format!("`{last}` is not a plain run of the student's program");
    let words = call.take_echo(words(last).ok_or_else(refuse)?).ok_or_else(refuse)?;
    match words.as_slice() {
        [tool, rest @ ..] if is_one_of(tool, INTERPRETERS) => {
            call.interpret(tool, rest).ok_or_else(refuse)?;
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
        _ => return Err(refuse()),
    }
    Ok(Call { command: words, ..call })
}

impl Call {
    fn compile(&mut self, words: &[String], builds: &mut Builds) {
        self.file = words.iter().find_map(|word| source(word));
        let output = words.iter().skip_while(|word| *word != "-o").nth(1);
        let is_input = |word: &&String| Language::of_file(word).is_some() || word.ends_with(".o");
        let inputs = words.iter().filter(is_input).cloned().collect();
        builds.insert(
            output.map_or("a.out", |name| name.trim_start_matches("./")).to_owned(),
            inputs,
        );
        let is_flag = |word: &&String| {
            ["-std", "-W", "-l", "-D", "-O", "-f", "-ansi", "-pedantic", "-pthread"]
                .iter()
                .any(|start| word.starts_with(start))
        };
        self.flags = words.iter().filter(is_flag).cloned().collect();
    }

    fn interpret(&mut self, tool: &str, mut words: &[String]) -> Option<()> {
        loop {
            match words.first()?.as_str() {
                "-m" | "-c" | "-e" | "-jar" | "--test" => return None,
                "-cp" | "-classpath" => words = words.get(2..)?,
                flag if flag.starts_with('-') => words = &words[1..],
                _ => break,
            }
        }
        let (target, args) = words.split_first()?;
        let class = || (tool == "java").then(|| format!("{}.java", target.replace('.', "/")));
        let file = source(target).or_else(|| source(&class()?))?;
        (self.sources, self.is_interpreted) = (vec![file.clone()], true);
        (self.file, self.args) = (Some(file), args.to_vec());
        Some(())
    }

    /// Takes `echo TEXT |` off the front. Gives `None` if any other work is left to the shell.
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

/// The characters of `line` that the shell may give a meaning to, with their offsets.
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

/// The commands that `&&`, `;` and line ends separate.
fn sequence(line: &str) -> Vec<&str> {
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

/// The words of a command in which the shell expands and redirects nothing.
fn words(command: &str) -> Option<Vec<String>> {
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
fn is_one_of(tool: &str, names: &[&str]) -> bool {
    let name = tool.rsplit('/').next().filter(|_| !tool.starts_with("./")).unwrap_or_default();
    names.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c)))
}

fn source(word: &str) -> Option<String> {
    let path = word.trim_start_matches("./");
    let plain = |part: &str| !["", ".."].contains(&part) && !part.contains(['\\', '|', ':', '*']);
    Language::of_file(path).filter(|_| path.split('/').all(plain)).map(|_| path.to_owned())
}
