//! Finds Python 3 and Python 2.

use std::path::{Path, PathBuf};

use crate::languages::tools::{Tools, on_path, output_of};
use crate::model::GraderError;

/// Prints facts about the interpreter. It imports nothing that a local file could shadow.
const QUERY: &str = "import sys; \
    kind = 'Jython' if 'java' in sys.platform else 'PyPy' if 'PyPy' in sys.version else 'CPython'; \
    facts = ['markwell', kind + ' %d.%d.%d' % tuple(sys.version_info[:3]), sys.executable or '']; \
    text = '\\n'.join(facts + sys.path) + '\\n'; \
    getattr(sys.stdout, 'buffer', sys.stdout).write(text if str is bytes else text.encode())";

pub fn python3() -> Result<Tools, GraderError> {
    let names: &[_] =
        if cfg!(windows) { &["python", "py", "python3"] } else { &["python3", "python"] };
    let help = "install it and put it on PATH";
    find('3', "MARKWELL_PYTHON", names.iter().flat_map(on_path), help)
}

pub fn python2() -> Result<Tools, GraderError> {
    let found = ["python2.7", "python2"].into_iter().flat_map(on_path);
    // A shim is slow to run, and usually reports that the version is not selected.
    let (shims, real): (Vec<_>, Vec<_>) =
        found.partition(|path| path.parent().is_some_and(|folder| folder.ends_with("shims")));
    let candidates =
        real.into_iter().chain(managed_python2()).chain(shims).chain(on_path("jython"));
    let help =
        "run `conda create -n python2 -c conda-forge python=2.7` or `sudo apt install jython`";
    find('2', "MARKWELL_PYTHON2", candidates, help)
}

fn find(
    major: char,
    variable: &str,
    mut candidates: impl Iterator<Item = PathBuf>,
    help: &str,
) -> Result<Tools, GraderError> {
    match std::env::var_os(variable).filter(|choice| !choice.is_empty()) {
        Some(choice) => on_path(&choice).find_map(|path| inspect(&path, major)).ok_or_else(|| {
            GraderError(format!("{variable} is {choice:?}, which is not a working Python {major}"))
        }),
        None => candidates.find_map(|path| inspect(&path, major)).ok_or_else(|| {
            GraderError(format!("Python {major} was not found: {help}, or name it in {variable}"))
        }),
    }
}

/// Python 2.7 in the versions of pyenv and the environments of conda.
fn managed_python2() -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let mut roots = vec![variable("PYENV_ROOT").unwrap_or(home.join(".pyenv")).join("versions")];
    let usual = [".conda", "miniconda3", "anaconda3", "miniforge3", "micromamba"];
    let condas = ["CONDA_PREFIX", "MAMBA_ROOT_PREFIX"].into_iter().filter_map(variable);
    roots.extend(condas.chain(usual.map(|name| home.join(name))).map(|root| root.join("envs")));
    let installations = roots.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let mut found: Vec<_> = installations.map(|entry| entry.path().join("bin/python2.7")).collect();
    found.extend(cfg!(windows).then(|| PathBuf::from(r"C:\Python27\python.exe")));
    found.retain(|path| path.is_file());
    found.sort();
    found
}

pub fn inspect(candidate: &Path, major: char) -> Option<Tools> {
    let answer = output_of(candidate, &["-E", "-s", "-c", QUERY])?;
    let mut lines = answer.lines().skip_while(|&line| line != "markwell").skip(1);
    let version = lines.next().filter(|version| version.contains(&format!(" {major}.")))?;
    let real = Some(Path::new(lines.next()?)).filter(|path| path.is_absolute() && path.is_file());
    let folders = lines.map(PathBuf::from).filter(|path| path.is_absolute() && path.exists());
    let main = real.unwrap_or(candidate).to_owned();
    let mut tools = Tools::new(version.to_owned(), main).with_libraries(folders.collect());
    // Bytecode comes and goes without any change to what is installed.
    tools.modules.retain(|name| name != "__pycache__" && !name.ends_with(".pyc"));
    if tools.is_jython() {
        tools.others.extend(on_path("java").next());
    }
    Some(tools)
}

impl Tools {
    pub fn is_jython(&self) -> bool {
        self.version.starts_with("Jython")
    }
}
