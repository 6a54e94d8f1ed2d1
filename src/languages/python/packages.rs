//! Finds the Python packages that a suite needs.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::preload;
use crate::languages::command::Args;
use crate::languages::tools::{IMPORT_TIME, Packages, output_of};
use crate::model::GraderError;

const SCRIPT: &str = include_str!("../../../runtime/tools/find_packages.py");

const IMPORT_SCRIPT: &str = include_str!("../../../runtime/tools/import_packages.py");

/// The parts of a package that nearly every program imports with it.
const USUAL_PARTS: [(&str, &str); 3] = [
    ("matplotlib", "matplotlib.pyplot"),
    ("matplotlib", "matplotlib.backends.backend_agg"),
    ("numpy", "numpy.random"),
];

#[derive(Deserialize)]
struct Package {
    module: String,
    /// Empty if the name is not that of a distribution.
    version: String,
    place: PathBuf,
}

/// Where `pip install --user` installs.
#[derive(Deserialize)]
struct UserSite {
    base: PathBuf,
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Listing {
    packages: Vec<Option<Package>>,
    user: Option<UserSite>,
}

pub fn find(python: &Path, names: &[String]) -> Result<Packages, GraderError> {
    let args: Vec<&str> = ["-c", SCRIPT].into_iter().chain(names.iter().map(|it| &**it)).collect();
    let listing = output_of(python, &args).unwrap_or_default();
    let listing = listing.lines().find_map(|line| serde_json::from_str::<Listing>(line).ok());
    let shown = python.display();
    let Listing { packages, user } =
        listing.ok_or_else(|| GraderError(format!("can't list the packages of {shown}")))?;
    let (mut found, mut result) = (Vec::new(), Packages::default());
    for (name, package) in names.iter().zip(packages) {
        let package = package.ok_or_else(|| {
            GraderError(format!(
                "the suite needs the Python package `{name}`, which is not installed for \
                 {shown}: install it with pip, or name another Python in MARKWELL_PYTHON"
            ))
        })?;
        result.versions.push(format!("{name} {}", package.version).trim_end().to_owned());
        result.paths.extend(package.place.is_absolute().then(|| package.place.clone()));
        found.push(package);
    }
    if let Some(user) = user {
        result.env.set("PYTHONUSERBASE", user.base);
        result.unset = Some("PYTHONNOUSERSITE");
        result.paths.push(user.folder);
    }
    let entries = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let entries = std::env::split_paths(&entries).filter_map(|it| std::path::absolute(it).ok());
    let holds_one = |folder: &PathBuf| found.iter().any(|it| it.place.parent() == Some(folder));
    let import_path: Vec<_> = entries.filter(holds_one).collect();
    if !import_path.is_empty() {
        result.env.set("PYTHONPATH", std::env::join_paths(&import_path).unwrap_or_default());
        result.extends_import_path = true;
        result.paths.extend(import_path);
    }
    let groups = Vec::from_iter(found.iter().map(|it| with_usual_parts(&it.module)));
    let import = Args::new(python).args(["-c", IMPORT_SCRIPT, IMPORT_TIME]);
    let import = import.args(groups.iter().map(|modules| modules.join(" ")));
    let modules = groups.concat();
    let safe = modules.iter().filter(|it| preload::is_fork_safe(it));
    let safe = safe.flat_map(|it| [preload::package_of(it), it]).map(str::to_owned);
    Ok(Packages {
        import_command: (!found.is_empty()).then_some(import),
        preloaded: preload::with_brought(safe.collect()).into_iter().collect(),
        preloads_all: modules.iter().all(|it| preload::is_fork_safe(it)),
        ..result
    })
}

fn with_usual_parts(module: &str) -> Vec<&str> {
    let parts = USUAL_PARTS.iter().filter(|(package, _)| *package == module);
    [module].into_iter().chain(parts.map(|(_, part)| *part)).collect()
}
