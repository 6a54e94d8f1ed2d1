//! The command lines and the environment of each language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::GlobBuilder;

use super::discover::{executable, on_path};
use super::{Built, Toolchain, java, python};
use crate::model::{Fault, Job, Language, Program};
use crate::sandbox::{Cell, Command};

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

/// The command that builds or checks a program, if it needs one.
pub fn build(program: &Program, toolchain: &Toolchain) -> Result<Option<Vec<OsString>>, Fault> {
    let recipe = &program.recipe;
    if let Some(words) = &recipe.build {
        return custom(words, &program.main, toolchain).map(Some);
    }
    let (main, flags, binary) = (operand(&program.main), &recipe.flags, executable(BINARY));
    let mut words = Words::new(&toolchain.tools.main);
    match recipe.language {
        Some(language @ (Language::C | Language::Cpp)) => {
            let (options, libraries) = split_libraries(flags);
            let kind = if language == Language::C { "c" } else { "c++" };
            words.add(&toolchain.tools.flags).add(options);
            words.add(["-o", &binary, "-x", kind, &main, "-x", "none"]);
            words.add(sources(program)?).add(libraries).add(["-lm"]);
        }
        Some(Language::Java) => {
            words.add(JVM_FLAGS.map(|flag| format!("-J{flag}")));
            words.add(["-J-XX:TieredStopAtLevel=1", "-J-Xmx1g", "-encoding", "UTF-8"]);
            words.add(["-proc:none", "-Xprefer:source", "-d", java::CLASSES]);
            words.add(["-cp", &java::class_path(&program.files)]);
            words.add(["-sourcepath", &java::source_path(&program.main)]).add(flags).add([main]);
            words.add(sources(program)?);
            words.add(java::stray_sources(program).iter().map(|name| operand(name)));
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

/// The command that starts a job cold.
pub fn run(cell: &dyn Cell, built: &Built, job: &Job, dialogue: bool) -> Result<Command, Fault> {
    let mut words = Words::default();
    let mut env = environment(cell, &built.toolchain);
    if built.python.is_some() {
        env.extend(python::environment(cell, job.seed, dialogue));
    } else if let (true, Some(stdbuf)) = (dialogue, &*STDBUF) {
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
    words.add(start(cell, built, job)?).add(&job.args);
    let heap = python::heap(built, job);
    Ok(Command { words: words.0, env, processes: job.limits.processes, heap })
}

fn start(cell: &dyn Cell, built: &Built, job: &Job) -> Result<Vec<OsString>, Fault> {
    let (tools, flags, main) = (&built.toolchain.tools, &built.recipe.flags, operand(&built.main));
    let mut words = Words::default();
    match (&job.driver, &built.recipe.run, built.recipe.language) {
        (Some(driver), _, _) if built.python.is_some() => {
            words.add([&tools.main]).add(flags).add(python::driver_words(cell, driver)).add([main])
        }
        (Some(_), _, _) => return Err(Fault("only a Python program can be called".to_owned())),
        (_, Some(run), _) => words.add(custom(run, &built.main, &built.toolchain)?),
        (_, _, Some(Language::Python | Language::Python2)) => {
            words.add([&tools.main]).add(flags).add([main])
        }
        (_, _, Some(Language::JavaScript)) => {
            let heap = format!("--max-old-space-size={}", (job.limits.memory >> 20).max(16));
            words.add([&tools.main]).add([heap]).add(flags).add([main])
        }
        (_, _, Some(Language::Java)) => {
            let mut temp = OsString::from("-Djava.io.tmpdir=");
            temp.push(&cell.temp().inside);
            words.add(&tools.others).add(JVM_FLAGS).add([temp]).add(["-Xss8m"]);
            words.add([format!("-Xmx{}k", (job.limits.memory >> 10).max(8192))]);
            words.add(["-cp", &java::class_path(&built.files)]);
            words.add([java::main_class(&built.main, &built.files)])
        }
        (_, _, Some(_)) if built.recipe.build.is_none() => {
            words.add([format!("./{}", executable(BINARY))])
        }
        _ => return Err(Fault(format!("the suite must give `run` to say how {main} is started"))),
    };
    Ok(words.0)
}

/// All that a program learns of its surroundings. Nothing of the instructor's is in it.
pub fn environment(cell: &dyn Cell, toolchain: &Toolchain) -> Vec<(String, OsString)> {
    let fixed = [
        ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
        ("TZ", "UTC"),
        ("USER", "student"),
        ("PYTHONHASHSEED", "0"),
        ("PYTHONUTF8", "1"),
        ("PYTHONIOENCODING", "utf-8:surrogateescape"),
        ("PYTHONDONTWRITEBYTECODE", "1"),
        ("PYTHONNOUSERSITE", "1"),
        ("OPENBLAS_NUM_THREADS", "1"),
        ("CCACHE_DISABLE", "1"),
    ];
    let temp: &[_] =
        if cfg!(windows) { &["USERPROFILE", "TEMP", "TMP"] } else { &["HOME", "TMPDIR"] };
    // Without these, the system's own libraries and compilers do not work.
    let inherited: &[_] = match std::env::consts::OS {
        "windows" => &["SystemRoot", "SystemDrive", "ComSpec", "PATHEXT", "INCLUDE", "LIB"],
        "macos" => &["DEVELOPER_DIR", "SDKROOT"],
        _ => &["LD_LIBRARY_PATH"],
    };
    let mut env = vec![("PATH", search_path(toolchain))];
    env.extend(fixed.map(|(name, value)| (name, value.into())));
    env.extend(temp.iter().map(|&name| (name, cell.temp().inside.clone().into())));
    env.extend(inherited.iter().filter_map(|&name| Some((name, std::env::var_os(name)?))));
    env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn search_path(toolchain: &Toolchain) -> OsString {
    let named = toolchain.commands.iter().map(|(_, path)| path);
    let tools = [&toolchain.tools.main].into_iter().chain(&toolchain.tools.others).chain(named);
    let mut folders: Vec<_> = tools.filter_map(|path| path.parent()).map(Path::to_owned).collect();
    if cfg!(windows) {
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    } else {
        folders.extend(["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from));
    }
    std::env::join_paths(folders).unwrap_or_default()
}

/// A file's name in a form that no tool takes for an option or a list of options.
pub fn operand(name: &str) -> String {
    if name.starts_with(['-', '@', '+']) { format!("./{name}") } else { name.to_owned() }
}

fn custom(words: &[String], main: &str, toolchain: &Toolchain) -> Result<Vec<OsString>, Fault> {
    let fill = |word: &String| OsString::from(word.replace("{program}", &operand(main)));
    let (first, rest) = words.split_first().ok_or(Fault("a command is empty".to_owned()))?;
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

/// The further files that the recipe's patterns match, from the top or from the main file's folder.
fn sources(program: &Program) -> Result<Vec<String>, Fault> {
    let mut patterns = Vec::new();
    for pattern in &program.recipe.sources {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        patterns
            .push(glob.map_err(|error| Fault(format!("`sources`: {error}")))?.compile_matcher());
    }
    let folder = Path::new(&program.main).parent().unwrap_or(Path::new(""));
    let wanted = |name: &&String| {
        let near = Path::new(name).strip_prefix(folder).unwrap_or(Path::new(name));
        **name != program.main && patterns.iter().any(|it| it.is_match(name) || it.is_match(near))
    };
    Ok(program.files.keys().filter(wanted).map(|name| operand(name)).collect())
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
