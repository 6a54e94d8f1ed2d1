//! The command lines of each language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::GlobBuilder;

use super::discover::{executable, on_path};
pub use super::variables::environment;
use super::variables::{add_suite_environment, set};
use super::{Built, Toolchain, c, java};
use crate::languages::python::warm as python;
use crate::model::{GraderError, Job, Language, Program, Recipe, path};
use crate::sandbox::{Command, Sandbox};

/// What a compiler's output is called.
const BINARY: &str = "markwell-program";

/// One collector thread, no shared statistics file, and the same text on every machine.
const JVM_FLAGS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:ActiveProcessorCount=2",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Duser.language=en",
    "-Djava.awt.headless=true",
];

/// C's library holds output back when it goes to a pipe; this turns that off for a dialogue.
static STDBUF: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| on_path("/usr/bin/stdbuf").next().filter(|_| cfg!(target_os = "linux")));

/// With more, endless recursion passes the time limit before it overflows the stack.
const MOST_JAVA_STACK_KIB: u64 = 64 << 10;

/// Makes the compiler report local variables that take long to zero, and fail on no warning.
const LARGE_LOCALS: [&str; 3] = ["-Wframe-larger-than=16384", "-Wvla", "-Wno-error"];

/// What C and C++ local variables hold before the program sets them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locals {
    /// Zero, where [`zeroes_locals`] holds.
    Zeroed,
    Unset,
}

/// Whether Markwell has the compiler zero local variables. It does not where the suite decides
/// that itself, or looks for reads of unset memory.
pub fn zeroes_locals(recipe: &Recipe, toolchain: &Toolchain) -> bool {
    let text = format!("{} {}", recipe.flags.join(" "), recipe.command_text());
    let signs = ["-ftrivial-auto-var-init", "-fsanitize=memory", "valgrind"];
    recipe.build.is_none()
        && !toolchain.tools.flags.is_empty()
        && !signs.iter().any(|sign| text.contains(sign))
}

/// Whether a build with [`Locals::Unset`] found large local variables.
pub fn reports_large_locals(output: &[u8]) -> bool {
    let output = String::from_utf8_lossy(output);
    output.contains("[-Wframe-larger-than") || output.contains("[-Wvla")
}

/// The command that builds or checks a program, if it needs one. Java has [`javac`].
pub fn build(
    program: &Program,
    toolchain: &Toolchain,
    locals: Locals,
) -> Result<Option<Vec<OsString>>, GraderError> {
    let recipe = &program.recipe;
    let local = |name: &str| operand(&path::relative(name, &recipe.layout.folder));
    let (main, flags, binary) = (local(&program.main), &recipe.flags, executable(BINARY));
    if let Some(words) = &recipe.build {
        return custom(words, &main, toolchain).map(Some);
    }
    let mut words = Words::new(&toolchain.tools.main);
    match recipe.language {
        Some(language @ (Language::C | Language::Cpp)) => {
            let (options, libraries) = split_libraries(flags);
            let kind = if language == Language::C { "c" } else { "c++" };
            if locals == Locals::Zeroed && zeroes_locals(recipe, toolchain) {
                words.add(&toolchain.tools.flags);
            }
            words.add(options).add(c::header_options(program));
            words.add(LARGE_LOCALS.iter().filter(|_| locals == Locals::Unset));
            words.add(["-o", &binary, "-x", kind, &main, "-x", "none"]);
            words.add(sources(program)?.into_iter().map(|name| local(name)));
            words.add(libraries).add(["-lm"]);
        }
        Some(Language::Rust) => {
            if !flags.iter().any(|flag| flag.starts_with("--edition")) {
                words.add(["--edition=2021"]);
            }
            words.add(["--crate-name=program", "-Cstrip=debuginfo", "-o", &binary]);
            words.add(flags).add([main]);
        }
        Some(Language::JavaScript) if recipe.run.is_none() => {
            words.add(flags).add(["--check", &main]);
        }
        _ => return Ok(None),
    }
    Ok(Some(words.0))
}

/// The command that compiles these files of a [`java::Project`].
pub fn javac<'a>(
    program: &Program,
    toolchain: &Toolchain,
    sources: impl Iterator<Item = &'a String>,
) -> Vec<OsString> {
    let mut words = Words::new(&toolchain.tools.main);
    words.add(JVM_FLAGS.map(|flag| format!("-J{flag}")));
    words.add(["-J-XX:TieredStopAtLevel=1", "-J-Xmx1g", "-encoding", "UTF-8"]);
    words.add(["-proc:none", "-Xprefer:source", "-d", java::CLASSES]);
    words.add(["-cp", &java::class_path(program), "-sourcepath", java::SOURCES]);
    words.add(&program.recipe.flags).add(sources);
    words.0
}

/// The command that starts a job cold.
pub fn run(
    cell: &dyn Sandbox,
    built: &Built,
    job: &Job,
    dialogue: bool,
) -> Result<Command, GraderError> {
    let mut words = Words::default();
    let mut env = environment(cell, &built.toolchain);
    if let (true, None, Some(stdbuf)) = (dialogue, &built.python, &*STDBUF) {
        words.add([stdbuf]).add(["-o0"]);
        env.push(("ASAN_OPTIONS".to_owned(), "verify_asan_link_order=0".into()));
    }
    if built.toolchain.tools.is_jython() {
        let heap = format!("-XX:TieredStopAtLevel=1 -Xmx{}k", (job.limits.memory >> 10) + 65536);
        env.push((
            "JAVA_TOOL_OPTIONS".to_owned(),
            format!("{} {heap}", JVM_FLAGS.join(" ")).into(),
        ));
    }
    if let Some(java) = built.java.as_ref().filter(|_| built.recipe.run.is_some()) {
        set(&mut env, "CLASSPATH", (&java.class_path).into());
    }
    add_suite_environment(&mut env, cell, &built.recipe);
    if built.python.is_some() {
        for (name, value) in python::environment(cell, job.seed, dialogue) {
            set(&mut env, &name, value);
        }
    }
    words.add(start(cell, built, job)?).add(&job.args);
    let heap = python::heap(built, job);
    Ok(Command { words: words.0, env, processes: job.limits.processes, heap })
}

fn start(cell: &dyn Sandbox, built: &Built, job: &Job) -> Result<Vec<OsString>, GraderError> {
    let (tools, flags, layout) =
        (&built.toolchain.tools, &built.recipe.flags, &built.recipe.layout);
    let main = operand(&path::relative(&built.main, &layout.folder));
    // As for a native program, deep recursion may use a good part of the memory limit.
    let stack_kib = (job.limits.memory >> 12).clamp(8 << 10, 128 << 10);
    let mut words = Words::default();
    match (&job.driver, &built.recipe.run, built.recipe.language) {
        (Some(driver), _, _) if built.python.is_some() => {
            words.add([&tools.main]).add(flags).add(python::driver_words(cell, driver)).add([main])
        }
        (Some(_), _, _) => {
            return Err(GraderError("only a Python program can be called".to_owned()));
        }
        (_, Some(run), _) => words.add(custom(run, &main, &built.toolchain)?),
        (_, _, Some(Language::Python | Language::Python2)) => match &layout.module {
            Some(module) => words.add([&tools.main]).add(flags).add(["-m", module]),
            None => words.add([&tools.main]).add(flags).add([main]),
        },
        (_, _, Some(Language::JavaScript)) => {
            let heap = format!("--max-old-space-size={}", (job.limits.memory >> 20).max(16));
            // Node.js trusts this figure, and only Linux is given a stack that large.
            let stack =
                cfg!(target_os = "linux").then(|| format!("--stack-size={}", stack_kib - 1024));
            words.add([&tools.main]).add([heap]).add(stack).add(flags).add([main])
        }
        (_, _, Some(Language::Java)) if let Some(java) = &built.java => {
            let mut temp = OsString::from("-Djava.io.tmpdir=");
            temp.push(&cell.temp().inside);
            words
                .add(&tools.others)
                .add(JVM_FLAGS)
                .add([temp])
                .add([format!("-Xss{}k", stack_kib.min(MOST_JAVA_STACK_KIB))]);
            words.add([format!("-Xmx{}k", (job.limits.memory >> 10).max(8192))]);
            words.add(["-cp", &java.class_path, &java.class])
        }
        (_, _, Some(_)) if built.recipe.build.is_none() => {
            words.add([format!("./{}", executable(BINARY))])
        }
        _ => {
            return Err(GraderError(format!(
                "the suite must give `run` to say how {main} is started"
            )));
        }
    };
    Ok(words.0)
}

/// A file's name in a form that no tool takes for an option or a list of options.
pub fn operand(name: &str) -> String {
    if name.starts_with(['-', '@', '+']) { format!("./{name}") } else { name.to_owned() }
}

fn custom(
    words: &[String],
    main: &str,
    toolchain: &Toolchain,
) -> Result<Vec<OsString>, GraderError> {
    let fill = |word: &String| OsString::from(word.replace("{program}", main));
    let (first, rest) = words.split_first().ok_or(GraderError("a command is empty".to_owned()))?;
    let found = toolchain.commands.iter().find(|(name, _)| name == first);
    let program = found.map_or_else(|| Path::new(".").join(fill(first)), |(_, path)| path.clone());
    Ok([program.into()].into_iter().chain(rest.iter().map(fill)).collect())
}

/// Parts the libraries from the other flags: a linker heeds only those named after the sources.
fn split_libraries(flags: &[String]) -> (Vec<&String>, Vec<&String>) {
    let mut name_follows = false;
    flags.iter().partition(|flag| {
        let library = name_follows || flag.starts_with("-l") || flag.ends_with(".a");
        name_follows = *flag == "-l";
        !library
    })
}

/// The further files that the recipe's patterns match, from the main file's folder or one above it.
pub fn sources(program: &Program) -> Result<Vec<&String>, GraderError> {
    let mut patterns = Vec::new();
    for pattern in &program.recipe.sources {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        patterns.push(
            glob.map_err(|error| GraderError(format!("`sources`: {error}")))?.compile_matcher(),
        );
    }
    let home = program.recipe.layout.folder.as_str();
    let own = path::folder(&program.main);
    let is_listed = |name: &&String| {
        let fits = |base: &str| {
            let rest = name.strip_prefix(base);
            // Above the working folder, only a pattern that names a folder reaches.
            let rest = rest.filter(|rest| base.starts_with(home) || rest.contains('/'));
            rest.is_some_and(|rest| patterns.iter().any(|pattern| pattern.is_match(rest)))
        };
        **name != program.main && path::ancestors(own).any(fits)
    };
    Ok(program.files.keys().filter(is_listed).collect())
}

#[derive(Default)]
struct Words(Vec<OsString>);

impl Words {
    fn new(program: &Path) -> Self {
        Self(vec![program.into()])
    }

    fn add(&mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> &mut Self {
        self.0.extend(words.into_iter().map(Into::into));
        self
    }
}
