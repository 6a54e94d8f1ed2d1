//! Embeds the top-level `runtime/` folder. Each of its folders with an `__init__.py` is a package
//! that `host/markwell_drive.py` imports from memory, so no student's file can shadow it.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use super::value::Value;
use super::wire;
use crate::model::{Blob, Digest, Driver};

static RUNTIME: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/runtime");

/// A dictionary of every package's files, by path.
static PACKAGES: LazyLock<Blob> = LazyLock::new(|| {
    let entry = |file: &File| {
        let path = file.path().to_string_lossy().replace('\\', "/");
        (Value::Str(path), Value::Bytes(file.contents().to_vec()))
    };
    let packages = RUNTIME.dirs().filter(|dir| dir.contains(dir.path().join("__init__.py")));
    let packages = packages.filter(|dir| !dir.path().ends_with(TURTLE_PACKAGE));
    Blob::new(wire::encode(&Value::Dict(packages.flat_map(Dir::files).map(entry).collect())))
});

const TURTLE_PACKAGE: &str = "markwell_turtle";

/// The names and sources of that package's modules, each after those that it imports. Any program
/// may need them, with or without a driver, so `host/sitecustomize.py` loads them.
static TURTLE: LazyLock<Blob> = LazyLock::new(|| {
    let entry = |stem: &str| {
        let name = format!("{TURTLE_PACKAGE}.{stem}").replace(".__init__", "");
        let source = file(&format!("{TURTLE_PACKAGE}/{stem}.py"));
        Value::Tuple(vec![Value::Str(name), Value::Bytes(source.to_vec())])
    };
    let stems = ["__init__", "clock", "colors", "tk", "export", "session"];
    Blob::new(wire::encode(&Value::List(stems.map(entry).into())))
});

/// The scripts that the interpreter itself starts, and what they read, by file name.
pub fn host_scripts() -> impl Iterator<Item = (&'static str, Blob)> {
    let files = RUNTIME.get_dir("host").into_iter().flat_map(Dir::files);
    files
        .filter_map(|file| Some((file.path().file_name()?.to_str()?, Blob::new(file.contents()))))
        .chain([("turtle", TURTLE.clone())])
}

/// A file that is not part of a Python package, by its path in `runtime/`.
pub fn file(path: &str) -> Blob {
    Blob::new(RUNTIME.get_file(path).expect("the file is embedded").contents())
}

/// Changes with any runtime file, so it belongs in the cache key of every Python run.
pub fn identity() -> Digest {
    static IDENTITY: LazyLock<Digest> =
        LazyLock::new(|| Digest::of_value(&(Vec::from_iter(host_scripts()), &*PACKAGES)));
    *IDENTITY
}

/// Calls `main(program_path, request, reply)` in `module`. The modules of one package share a
/// warm interpreter.
pub fn driver(module: &'static str, request: impl Into<Value>) -> Driver {
    Driver {
        name: module.split_once('.').map_or(module, |(package, _)| package),
        source: PACKAGES.clone(),
        request: Blob::new(wire::encode(&Value::Tuple(vec![module.into(), request.into()]))),
    }
}

pub const SYNTAX_CHECK: &str = "markwell_check";

/// The driver that compiles a program without running it.
pub fn syntax_check() -> Driver {
    driver(SYNTAX_CHECK, Value::None)
}
