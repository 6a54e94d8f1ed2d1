//! The environment variables of a build or a run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Toolchain;
use crate::model::Recipe;
use crate::sandbox::Sandbox;

/// Variables whose values are lists. A new value goes before the one that is there.
const LISTS: [&str; 4] = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "CLASSPATH"];

pub type Environment = Vec<(String, OsString)>;

/// All that a program learns of its surroundings. Nothing of the instructor's is in it.
pub fn environment(cell: &dyn Sandbox, toolchain: &Toolchain) -> Environment {
    let fixed = [
        ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
        ("TZ", "UTC"),
        ("USER", "student"),
        ("PYTHONHASHSEED", "0"),
        ("PYTHONUTF8", "1"),
        ("PYTHONIOENCODING", "utf-8:surrogateescape"),
        ("PYTHONDONTWRITEBYTECODE", "1"),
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
    env.push(match toolchain.packages.user_base() {
        Some(base) => ("PYTHONUSERBASE", base.into()),
        None => ("PYTHONNOUSERSITE", "1".into()),
    });
    let import_path = std::env::join_paths(&toolchain.packages.import_path).ok();
    env.extend(import_path.filter(|it| !it.is_empty()).map(|it| ("PYTHONPATH", it)));
    env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// Adds the suite's `env`, and the variables that follow from the program's layout.
pub fn add_suite_environment(env: &mut Environment, cell: &dyn Sandbox, recipe: &Recipe) {
    let layout = &recipe.layout;
    let inside = |folder: &str| {
        let mut path = cell.work().inside.clone();
        path.extend(folder.split_terminator('/'));
        path.into_os_string()
    };
    if !layout.folder.is_empty() {
        set(env, "PWD", inside(&layout.folder));
    }
    for folder in layout.import_path.iter().rev() {
        set(env, "PYTHONPATH", inside(folder));
    }
    if let Some(module) = &layout.module {
        set(env, "MARKWELL_MODULE", module.into());
    }
    for (name, value) in &recipe.env {
        set(env, name, value.into());
    }
}

/// Sets a variable, or adds to it if it holds a list.
pub fn set(env: &mut Environment, name: &str, mut value: OsString) {
    let Some((_, old)) = env.iter_mut().rfind(|(known, _)| known == name) else {
        return env.push((name.to_owned(), value));
    };
    if LISTS.contains(&name) {
        value.push(if cfg!(windows) { ";" } else { ":" });
        value.push(&*old);
    } else if name.ends_with("SAN_OPTIONS") {
        // A sanitizer takes the last value of each option.
        value = [&*old, &value].map(OsString::as_os_str).join(":".as_ref());
    }
    *old = value;
}

fn search_path(toolchain: &Toolchain) -> OsString {
    let named = toolchain.commands.iter().map(|(_, path)| path);
    let tools = [&toolchain.tools.main].into_iter().chain(&toolchain.tools.others).chain(named);
    let mut folders: Vec<_> = tools.filter_map(|path| path.parent()).map(Path::to_owned).collect();
    if cfg!(windows) {
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    } else {
        // These go last, or the system's `python3` would hide that of a virtual environment.
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from);
        folders.retain(|folder| !system.contains(folder));
        folders.extend(system);
    }
    std::env::join_paths(folders).unwrap_or_default()
}
