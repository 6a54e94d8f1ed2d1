//! The environment variables of a build or a run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::Toolchain;
use crate::languages::{self, command::Environment};
use crate::model::{Recipe, path};
use crate::sandbox::Sandbox;

/// The variables that every program gets. The instructor's own are not passed on.
pub fn base(sandbox: &dyn Sandbox, toolchain: &Toolchain) -> Environment {
    let fixed = [
        ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
        ("TZ", "UTC"),
        ("USER", "student"),
        ("OPENBLAS_NUM_THREADS", "1"),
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
    let of_languages = languages::infos().flat_map(|info| info.environment);
    env.extend(fixed.iter().chain(of_languages).map(|&(name, value)| (name, value.into())));
    env.extend(temp.iter().map(|&name| (name, sandbox.temp().inside.clone().into())));
    env.extend(inherited.iter().filter_map(|&name| Some((name, std::env::var_os(name)?))));
    env.retain(|(name, _)| Some(*name) != toolchain.packages.unset);
    let mut env = Environment(env.into_iter().map(|(name, it)| (name.to_owned(), it)).collect());
    env.extend(&toolchain.packages.env);
    env
}

/// Adds the variables that follow from the program's layout, and the suite's `env`.
pub fn add_recipe(env: &mut Environment, sandbox: &dyn Sandbox, recipe: &Recipe) {
    let (layout, work) = (&recipe.layout, &sandbox.work().inside);
    if !layout.folder.is_empty() {
        env.set("PWD", path::native(work, &layout.folder));
    }
    languages::get(recipe.language).set_layout_variables(env, layout, work);
    recipe.env.iter().for_each(|(name, value)| env.set(name, value));
}

fn search_path(toolchain: &Toolchain) -> OsString {
    let tools = toolchain.tools.executables().chain(toolchain.commands.iter().map(|(_, it)| it));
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
