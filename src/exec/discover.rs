//! Finds compilers and interpreters. Each is run and asked where it really lives,
//! which sees through version managers' shims and rules out stubs.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::toolchain::{Tools, fingerprint};
use crate::model::{GraderError, Language};

/// Without this, a program that reads a variable it never set passes or fails by chance.
const ZEROED_LOCALS: &str = "-ftrivial-auto-var-init=zero";

pub fn language(language: Language) -> Result<Tools, GraderError> {
    let (found, help) = match language {
        Language::Python => return crate::languages::python::find::python3(),
        Language::Python2 => return crate::languages::python::find::python2(),
        Language::C => (compiler(&["cc", "gcc", "clang"]), "gcc or clang"),
        Language::Cpp => (compiler(&["c++", "g++", "clang++"]), "g++ or clang++"),
        Language::Java => (java(), "a JDK, which has javac"),
        Language::JavaScript => (node(), "Node.js"),
        Language::Rust => (rust(), "rustc"),
    };
    found.ok_or_else(|| {
        let name = language.name();
        GraderError(format!(
            "no toolchain for {name} was found: install {help}, and put it on PATH"
        ))
    })
}

/// The first word of a `build` or `run` command. A known tool is found as for its language.
pub fn command(name: &str) -> Result<Tools, GraderError> {
    let known = match name {
        "python3" | "python" => crate::languages::python::find::python3().ok(),
        "python2" => crate::languages::python::find::python2().ok(),
        "javac" => java(),
        "java" => java().map(|jdk| Tools { main: jdk.others[0].clone(), ..jdk }),
        "node" => node(),
        "rustc" => rust(),
        "cargo" | "rustfmt" | "rustdoc" => rust().and_then(|rust| {
            let main =
                Some(rust.main.with_file_name(executable(name))).filter(|it| it.is_file())?;
            Some(Tools { main, ..rust })
        }),
        _ => None,
    };
    let other = || {
        let main = on_path(name).find_map(|path| behind_shim(path, name))?;
        // No flag is safe to try on an unknown command, so its content stands for its version.
        let version = format!("{name} {:.8}", fingerprint(&main)?.to_string());
        Some(Tools { version, main, ..Tools::default() })
    };
    known.or_else(other).ok_or_else(|| {
        GraderError(format!("the command `{name}` was not found: install it, and put it on PATH"))
    })
}

/// The program that a shim of pyenv, rbenv, asdf or mise would start. Any other path is its own.
fn behind_shim(path: PathBuf, name: &str) -> Option<PathBuf> {
    let root = path.parent().filter(|folder| folder.ends_with("shims")).and_then(Path::parent);
    let Some(root) = root.map(Path::to_owned) else { return Some(path) };
    let manager = root.file_name()?.to_str()?.trim_start_matches('.');
    let own = [manager, "pyenv"].map(|manager| root.join("bin").join(manager));
    let mut managers = own.into_iter().filter(|it| it.is_file()).chain(on_path(manager));
    let Some(manager) = managers.next() else { return Some(path) };
    first_line(&manager, &["which", name]).map(PathBuf::from).filter(|real| real.is_file())
}

/// The interpreter that a script names in its first line, unless it is the system's shell.
pub fn interpreter(script: &Path) -> Option<Tools> {
    let mut start = Vec::new();
    std::fs::File::open(script).ok()?.take(512).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!")?).into_owned();
    // Where the interpreter's path is long or has a space, pip has a shell start it.
    let line = match start.split_once("\n'''exec' ") {
        Some((_, rest)) => rest.lines().next()?,
        None => start.lines().next()?,
    };
    let words = shlex::split(line)?;
    let program = Path::new(words.first()?);
    match program.file_name()?.to_str()? {
        "sh" | "bash" => None,
        "env" => command(words[1..].iter().find(|word| !word.starts_with('-'))?).ok(),
        name if name.starts_with("python") => crate::languages::python::find::examine(program, '3')
            .or_else(|| crate::languages::python::find::examine(program, '2')),
        _ => Some(Tools { main: program.to_owned(), ..Tools::default() }),
    }
}

pub fn on_path(name: impl AsRef<OsStr>) -> impl Iterator<Item = PathBuf> {
    let found = which::which_all(name).into_iter().flatten();
    found.filter_map(|path| std::path::absolute(path).ok())
}

/// What a command prints on both streams, if it succeeds.
pub fn ask(program: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    output.status.success().then_some(text)
}

fn first_line(program: &Path, args: &[&str]) -> Option<String> {
    Some(ask(program, args)?.lines().next()?.trim().to_owned())
}

fn compiler(names: &[&str]) -> Option<Tools> {
    names.iter().flat_map(on_path).find_map(|main| {
        let version = first_line(&main, &["--version"])?;
        let flags = ask(&main, &[ZEROED_LOCALS, "-E", "-x", "c", "-"]).map(|_| ZEROED_LOCALS);
        Some(Tools { version, main, flags: flags.into_iter().collect(), ..Tools::default() })
    })
}

fn java() -> Option<Tools> {
    let beside_javac = on_path("javac")
        .filter_map(|javac| Some(javac.canonicalize().ok()?.with_file_name(executable("java"))));
    beside_javac.chain(on_path("java")).find_map(|java| {
        let settings = ask(&java, &["-XshowSettings:properties", "-version"])?;
        let property = |key| settings.lines().find_map(|line| line.trim().strip_prefix(key));
        let home = Path::new(property("java.home = ")?);
        // Up to Java 8, the home is a folder within the JDK.
        let bin = home.ancestors().take(2).map(|folder| folder.join("bin"));
        let main = bin.map(|bin| bin.join(executable("javac"))).find(|javac| javac.is_file())?;
        Some(Tools {
            version: format!("Java {}", property("java.version = ")?),
            others: vec![main.with_file_name(executable("java"))],
            libraries: vec![home.to_owned()],
            main,
            ..Tools::default()
        })
    })
}

fn node() -> Option<Tools> {
    on_path("node").chain(on_path("nodejs")).find_map(|node| {
        let line = first_line(&node, &["-p", "process.version + ' ' + process.execPath"])?;
        let (version, path) = line.split_once(' ')?;
        Some(Tools { version: format!("Node.js {version}"), main: path.into(), ..Tools::default() })
    })
}

fn rust() -> Option<Tools> {
    on_path("rustc").find_map(|shim| {
        let sysroot = PathBuf::from(first_line(&shim, &["--print", "sysroot"])?);
        let real = sysroot.join("bin").join(executable("rustc"));
        let main = if real.is_file() { real } else { shim };
        let (version, others) = (first_line(&main, &["-V"])?, on_path("cc").take(1).collect());
        Some(Tools { version, main, others, ..Tools::default() })
    })
}

pub fn executable(name: &str) -> String {
    format!("{name}{EXE_SUFFIX}")
}
