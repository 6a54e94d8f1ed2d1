//! The tools that a recipe needs, what they must be able to read, and their identity.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use serde::Serialize;

use super::discover::{self, fingerprint};
use super::imports::Imports;
use crate::languages::tools::{Packages, Tools, installation};
use crate::languages::{self, custom};
use crate::model::{Digest, GraderError, LanguageId, Recipe};
use crate::sandbox::Level;

#[derive(Debug)]
pub struct Toolchain {
    /// The language, or the command of a recipe that has none.
    pub name: String,
    /// The same on machines that are set up alike.
    pub version: String,
    /// Changes with the executables, their packages, our runtime code and the sandbox level.
    pub identity: Digest,
    pub tools: Tools,
    /// Where the commands that the recipe names were found.
    pub commands: Vec<(String, PathBuf)>,
    pub packages: Packages,
    pub readable: Vec<PathBuf>,
    /// The result of building a correct program.
    pub(super) compiler_works: OnceLock<Result<(), GraderError>>,
    pub(super) imports: Imports,
    /// Why a warm interpreter failed to start. After that, none is tried again.
    pub warm_error: OnceLock<GraderError>,
}

/// What a recipe needs of the machine.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Requirements {
    language: Option<LanguageId>,
    /// Whether `build` and `run` leave nothing to the language's own tools.
    replaced: bool,
    /// The first words of `build` and `run`.
    commands: Vec<String>,
    tools: Vec<String>,
    /// The commands within a shell script, which may be the shell's own or never be reached.
    scripted: BTreeSet<String>,
    packages: Vec<String>,
    libraries: Vec<PathBuf>,
}

type Found = Result<Arc<Toolchain>, GraderError>;

/// The result of each search, including those that failed.
#[derive(Default)]
pub struct ToolchainCache(Mutex<HashMap<Requirements, Arc<OnceLock<Found>>>>);

impl ToolchainCache {
    pub fn find(&self, recipe: &Recipe, level: Level) -> Found {
        let commands = || recipe.commands().map(Vec::as_slice);
        let needs = Requirements {
            language: recipe.language,
            replaced: recipe.build.is_some() && recipe.run.is_some(),
            commands: commands().filter_map(custom::installed_command).cloned().collect(),
            tools: recipe.tools.clone(),
            scripted: commands().flat_map(custom::script_commands).collect(),
            packages: recipe.packages.clone(),
            libraries: recipe.libraries.clone(),
        };
        let slot = self.0.lock().entry(needs.clone()).or_default().clone();
        slot.get_or_init(|| assemble(needs, level).map(Arc::new)).clone()
    }
}

fn assemble(needs: Requirements, level: Level) -> Result<Toolchain, GraderError> {
    let language = needs.language.filter(|_| !needs.replaced);
    let find_tools = |id| languages::get(id).find_tools();
    let tools = language.map(find_tools).transpose()?;
    let mut named = Vec::new();
    for name in &needs.commands {
        named.push((name.clone(), discover::command(name)?));
    }
    for name in &needs.tools {
        let absent = |_| {
            GraderError(format!(
                "the suite needs the tool `{name}`, which was not found: install it, and put it on PATH"
            ))
        };
        named.push((name.clone(), discover::command(name).map_err(absent)?));
    }
    let owner = languages::package_language(needs.language);
    let own = tools.as_ref().filter(|_| language == Some(owner.info().id));
    let mut interpreter = own.filter(|_| !needs.packages.is_empty()).map(|it| it.main.clone());
    if let (None, [_, ..], Some(name)) = (own, &*needs.packages, owner.info().package_interpreter) {
        let found = discover::command(name)?;
        interpreter = Some(found.main.clone());
        named.push((name.to_owned(), found));
    }
    let essential = tools.iter().chain(named.iter().map(|(_, tools)| tools));
    let mut versions: Vec<String> = essential.map(|tools| tools.version.clone()).collect();

    // A makefile or a script may call these, but they are not required.
    let compiler = needs.language.filter(|_| needs.replaced).map(find_tools);
    named.extend(compiler.into_iter().flatten().map(|tools| (String::new(), tools)));
    let scripted = needs.scripted.iter();
    named.extend(scripted.filter_map(|name| Some((name.clone(), discover::command(name).ok()?))));
    let interpreters: Vec<Tools> =
        named.iter().filter_map(|(_, tools)| discover::interpreter(&tools.main)).collect();
    // A script that is installed for one user imports from that user's own packages.
    let of_script = interpreters.iter().find(|tools| !tools.modules.is_empty());
    let packages = match (interpreter, of_script) {
        (Some(interpreter), _) => owner.find_packages(&interpreter, &needs.packages)?,
        (None, Some(tools)) => languages::package_language(None).find_packages(&tools.main, &[])?,
        (None, None) => Packages::default(),
    };
    versions.extend(packages.versions.clone());
    named.extend(interpreters.into_iter().map(|tools| (String::new(), tools)));

    let all = || tools.iter().chain(named.iter().map(|(_, tools)| tools));
    let executables = || all().flat_map(Tools::executables);
    let libraries = || all().flat_map(|tools| &tools.libraries).chain(&packages.paths);
    let mut readable: Vec<_> = executables().flat_map(|path| installation(path)).collect();
    readable.extend(libraries().cloned());
    for path in &needs.libraries {
        let real = path.canonicalize().map_err(|error| {
            let path = path.display();
            GraderError(format!(
                "the suite needs {path}, which can't be read ({error}): install it"
            ))
        })?;
        readable.extend([path.clone(), real]);
    }
    let is_installed_into = |folder: &&PathBuf| {
        folder.to_string_lossy().ends_with("-packages") || packages.paths.contains(folder)
    };
    let identity = Digest::of_value(&(
        (env!("CARGO_PKG_VERSION"), level, crate::runtime::identity(), &needs),
        all().map(|tools| (&tools.version, &tools.modules)).collect::<Vec<_>>(),
        executables().map(|path| (fingerprint(path), modified(path))).collect::<Vec<_>>(),
        libraries().filter(is_installed_into).map(|path| modified(path)).collect::<Vec<_>>(),
        needs.libraries.iter().map(|path| modified(path)).collect::<Vec<_>>(),
        format!("{readable:?} {packages:?}"),
    ));
    let name = match language {
        Some(language) => languages::get(language).info().name.to_owned(),
        None => needs.commands.first().cloned().unwrap_or_else(|| "own executable".to_owned()),
    };
    Ok(Toolchain {
        name,
        version: versions.join(", "),
        identity,
        commands: named.into_iter().map(|(name, tools)| (name, tools.main)).collect(),
        tools: tools.unwrap_or_default(),
        packages,
        readable,
        compiler_works: OnceLock::new(),
        imports: Imports::default(),
        warm_error: OnceLock::new(),
    })
}

/// Installing or removing a package changes the time of its folder.
fn modified(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()
}
