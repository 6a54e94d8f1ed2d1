//! The tools that a recipe needs, what they must be able to read, and their identity.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::pool::lock;
use super::{Level, discover, python};
use crate::model::{Digest, Fault, Language, Recipe};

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
    pub(super) commands: Vec<(String, PathBuf)>,
    pub(super) readable: Vec<PathBuf>,
    /// The outcome of building a program that is known to be right.
    pub(super) soundness: OnceLock<Result<(), Fault>>,
    /// Why a warm interpreter failed to start, after which none is tried again.
    pub stays_cold: OnceLock<Fault>,
}

/// A language's own tools.
#[derive(Clone, Debug, Default)]
pub struct Tools {
    pub version: String,
    /// The compiler, or the interpreter where there is none.
    pub main: PathBuf,
    /// Further executables: Java's virtual machine, Rust's linker.
    pub(super) others: Vec<PathBuf>,
    /// Options that go before the instructor's own.
    pub(super) flags: Vec<&'static str>,
    /// Where an interpreter looks for modules.
    pub(super) libraries: Vec<PathBuf>,
    /// The names in those folders, versions of packages included.
    pub(super) modules: BTreeSet<String>,
}

impl Tools {
    pub(super) fn is_jython(&self) -> bool {
        self.version.starts_with("Jython")
    }
}

type Wanted = (Option<Language>, Vec<String>);
type Found = Result<Arc<Toolchain>, Fault>;

/// Remembers each search, failed ones too.
pub struct Shelf {
    level: Level,
    found: Mutex<HashMap<Wanted, Arc<OnceLock<Found>>>>,
}

impl Shelf {
    pub fn new(level: Level) -> Self {
        Self { level, found: Mutex::default() }
    }

    pub fn find(&self, recipe: &Recipe) -> Found {
        let first_words =
            [&recipe.build, &recipe.run].into_iter().flatten().flat_map(|c| c.first());
        let commands = first_words.filter(|word| !is_own_file(word)).cloned().collect();
        let replaced = recipe.build.is_some() && recipe.run.is_some();
        let wanted = (recipe.language.filter(|_| !replaced), commands);
        let slot = lock(&self.found).entry(wanted.clone()).or_default().clone();
        slot.get_or_init(|| assemble(wanted, self.level).map(Arc::new)).clone()
    }
}

/// Whether a command's first word names a file in the program's folder.
pub fn is_own_file(word: &str) -> bool {
    word.contains('{') || (word.contains(['/', '\\']) && Path::new(word).is_relative())
}

fn assemble((language, names): Wanted, level: Level) -> Result<Toolchain, Fault> {
    let tools = language.map(discover::language).transpose()?;
    let named = names.iter().map(|name| discover::command(name)).collect::<Result<Vec<_>, _>>()?;
    let all = || tools.iter().chain(&named);
    let executables = || all().flat_map(|tools| [&tools.main].into_iter().chain(&tools.others));
    let mut readable: Vec<_> = executables().flat_map(|path| installation(path)).collect();
    readable.extend(all().flat_map(|tools| tools.libraries.clone()));
    let identity = Digest::of_value(&(
        (env!("CARGO_PKG_VERSION"), level, python::SOURCES, language, &names),
        all().map(|tools| (&tools.version, &tools.modules)).collect::<Vec<_>>(),
        executables().map(|path| fingerprint(path)).collect::<Vec<_>>(),
    ));
    let name = match language {
        Some(language) => language.name().to_owned(),
        None => names.first().cloned().unwrap_or_else(|| "own executable".to_owned()),
    };
    let version = all().map(|tools| tools.version.as_str()).collect::<Vec<_>>().join(", ");
    Ok(Toolchain {
        name,
        version,
        identity,
        commands: names.into_iter().zip(named.into_iter().map(|tools| tools.main)).collect(),
        tools: tools.unwrap_or_default(),
        readable,
        soundness: OnceLock::new(),
        stays_cold: OnceLock::new(),
    })
}

/// An executable with the folders that were installed along with it.
fn installation(executable: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let mut paths = vec![executable.to_owned()];
    for path in [executable.to_owned()].into_iter().chain(executable.canonicalize()) {
        let prefix = path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        // These two hold a person's own data beside their tools.
        if let Some(prefix) = prefix.filter(|&it| it != home && it != home.join(".local")) {
            paths.extend(INSTALLED.map(|part| prefix.join(part)));
        }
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
