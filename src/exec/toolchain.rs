//! The tools that a recipe needs, what they must be able to read, and their identity.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use serde::Serialize;

use super::pool::lock;
use super::{Level, discover};
use crate::languages::python::packages::Packages;
use crate::languages::python::warm as python;
use crate::model::{Digest, GraderError, Language, Recipe};

/// The parts of an installation that its tools use. Whatever else lies beside them stays hidden.
const INSTALLED: [&str; 11] = [
    "bin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "release",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
];

#[derive(Debug)]
pub struct Toolchain {
    /// The language, or the command of a recipe that has none.
    pub name: String,
    /// The same on machines that are set up alike.
    pub version: String,
    /// Changes with the executables, their packages, our Python code and the sandbox level.
    pub identity: Digest,
    pub tools: Tools,
    /// Where the commands that the recipe names were found.
    pub commands: Vec<(String, PathBuf)>,
    pub packages: Packages,
    pub readable: Vec<PathBuf>,
    /// The outcome of building a program that is known to be right.
    pub soundness: OnceLock<Result<(), GraderError>>,
    /// Why a warm interpreter failed to start, after which none is tried again.
    pub stays_cold: OnceLock<GraderError>,
}

/// A language's own tools.
#[derive(Clone, Debug, Default)]
pub struct Tools {
    pub version: String,
    /// The compiler, or the interpreter where there is none.
    pub main: PathBuf,
    /// Further executables: Java's virtual machine, Rust's linker.
    pub others: Vec<PathBuf>,
    /// Options that go before the instructor's own.
    pub flags: Vec<&'static str>,
    /// Where an interpreter looks for modules.
    pub libraries: Vec<PathBuf>,
    /// The names in those folders, versions of packages included.
    pub modules: BTreeSet<String>,
}

impl Tools {
    pub fn is_jython(&self) -> bool {
        self.version.starts_with("Jython")
    }
}

/// What a recipe needs of the machine.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Wanted {
    language: Option<Language>,
    /// Whether `build` and `run` leave nothing to the language's own tools.
    replaced: bool,
    /// The first words of `build` and `run`.
    commands: Vec<String>,
    tools: Vec<String>,
    /// The commands within a shell script, which may be the shell's own or never be reached.
    scripted: BTreeSet<String>,
    packages: Vec<String>,
}

type Found = Result<Arc<Toolchain>, GraderError>;

/// Remembers each search, failed ones too.
pub struct ToolchainCache {
    level: Level,
    found: Mutex<HashMap<Wanted, Arc<OnceLock<Found>>>>,
}

impl ToolchainCache {
    pub fn new(level: Level) -> Self {
        Self { level, found: Mutex::default() }
    }

    pub fn find(&self, recipe: &Recipe) -> Found {
        let first_words =
            [&recipe.build, &recipe.run].into_iter().flatten().flat_map(|c| c.first());
        let wanted = Wanted {
            language: recipe.language,
            replaced: recipe.build.is_some() && recipe.run.is_some(),
            commands: first_words.filter(|word| !is_own_file(word)).cloned().collect(),
            tools: recipe.tools.clone(),
            scripted: [&recipe.build, &recipe.run]
                .into_iter()
                .flatten()
                .flat_map(|it| scripted(it))
                .collect(),
            packages: recipe.packages.clone(),
        };
        let slot = lock(&self.found).entry(wanted.clone()).or_default().clone();
        slot.get_or_init(|| assemble(wanted, self.level).map(Arc::new)).clone()
    }
}

/// Whether a command's first word names a file in the program's folder.
pub fn is_own_file(word: &str) -> bool {
    word.contains('{') || (word.contains(['/', '\\']) && Path::new(word).is_relative())
}

/// The first word of each simple command, if `words` start a shell script.
fn scripted(words: &[String]) -> Vec<String> {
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

fn assemble(wanted: Wanted, level: Level) -> Result<Toolchain, GraderError> {
    let language = wanted.language.filter(|_| !wanted.replaced);
    let tools = language.map(discover::language).transpose()?;
    let mut named = Vec::new();
    for name in &wanted.commands {
        named.push((name.clone(), discover::command(name)?));
    }
    for name in &wanted.tools {
        let absent = |_| {
            GraderError(format!(
                "the suite needs the tool `{name}`, which was not found: install it, and put it on PATH"
            ))
        };
        named.push((name.clone(), discover::command(name).map_err(absent)?));
    }
    let own_python = tools.as_ref().filter(|_| python::is_python(language));
    if own_python.is_none() && !wanted.packages.is_empty() {
        let name = if wanted.language == Some(Language::Python2) { "python2" } else { "python3" };
        named.push((name.to_owned(), discover::command(name)?));
    }
    let required = || tools.iter().chain(named.iter().map(|(_, tools)| tools));
    let mut versions: Vec<String> = required().map(|tools| tools.version.clone()).collect();
    let python = own_python.or(named.last().map(|(_, tools)| tools));
    let python = python.filter(|_| !wanted.packages.is_empty()).map(|it| it.main.clone());

    // A makefile or a script may well call these, but nothing says that it must.
    let compiler = wanted.language.filter(|_| wanted.replaced).map(discover::language);
    named.extend(compiler.into_iter().flatten().map(|tools| (String::new(), tools)));
    let scripted = wanted.scripted.iter();
    named.extend(scripted.filter_map(|name| Some((name.clone(), discover::command(name).ok()?))));
    let interpreters: Vec<Tools> =
        named.iter().filter_map(|(_, tools)| discover::interpreter(&tools.main)).collect();
    // A Python script that is installed for one user imports from that user's own packages.
    let script_python = interpreters.iter().find(|tools| !tools.modules.is_empty());
    let packages = match python.as_ref().or(script_python.map(|tools| &tools.main)) {
        Some(python) => Packages::find(python, &wanted.packages)?,
        None => Packages::default(),
    };
    versions.extend(packages.versions());
    named.extend(interpreters.into_iter().map(|tools| (String::new(), tools)));

    let all = || tools.iter().chain(named.iter().map(|(_, tools)| tools));
    let executables = || all().flat_map(|tools| [&tools.main].into_iter().chain(&tools.others));
    let libraries = || all().flat_map(|tools| &tools.libraries).chain(packages.places());
    let mut readable: Vec<_> = executables().flat_map(|path| installation(path)).collect();
    readable.extend(libraries().cloned());
    let is_installed_into = |folder: &&PathBuf| {
        folder.to_string_lossy().ends_with("-packages") || packages.places().any(|it| it == *folder)
    };
    let identity = Digest::of_value(&(
        (env!("CARGO_PKG_VERSION"), level, crate::runtime::identity(), &wanted),
        all().map(|tools| (&tools.version, &tools.modules)).collect::<Vec<_>>(),
        executables().map(|path| (fingerprint(path), modified(path))).collect::<Vec<_>>(),
        libraries().filter(is_installed_into).map(|path| modified(path)).collect::<Vec<_>>(),
        format!("{readable:?} {packages:?}"),
    ));
    let name = match language {
        Some(language) => language.name().to_owned(),
        None => wanted.commands.first().cloned().unwrap_or_else(|| "own executable".to_owned()),
    };
    Ok(Toolchain {
        name,
        version: versions.join(", "),
        identity,
        commands: named.into_iter().map(|(name, tools)| (name, tools.main)).collect(),
        tools: tools.unwrap_or_default(),
        packages,
        readable,
        soundness: OnceLock::new(),
        stays_cold: OnceLock::new(),
    })
}

/// Installing or removing a package changes the time of its folder.
fn modified(path: &Path) -> Option<std::time::Duration> {
    path.metadata().ok()?.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()
}

/// An executable with the folders that were installed along with it.
fn installation(executable: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let mut paths = vec![executable.to_owned()];
    for path in [executable.to_owned()].into_iter().chain(executable.canonicalize()) {
        let prefix = path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        match prefix {
            // These two hold a person's own data beside their tools.
            Some(prefix) if prefix == home => {}
            Some(prefix) if prefix == home.join(".local") => {
                paths.extend(
                    ["bin", "lib", "lib64", "libexec", "include"].map(|it| prefix.join(it)),
                );
                paths.extend(path.file_name().map(|name| prefix.join("share").join(name)));
            }
            Some(prefix) => paths.extend(INSTALLED.map(|part| prefix.join(part))),
            None => {}
        }
        paths
            .extend(path.ancestors().filter(|it| it.ends_with("node_modules")).map(Path::to_owned));
    }
    paths
}

/// Stands for an executable's content. Its size and start tell builds apart, and some
/// are too large to read whole on every run.
pub fn fingerprint(path: &Path) -> Option<Digest> {
    let file = File::open(path).ok()?;
    let mut bytes = file.metadata().ok()?.len().to_le_bytes().to_vec();
    file.take(1 << 20).read_to_end(&mut bytes).ok()?;
    Some(Digest::of(&bytes))
}
