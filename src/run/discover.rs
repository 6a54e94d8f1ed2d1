//! Finds compilers and interpreters. Each is run and asked where it really lives,
//! which sees through version managers' shims and rules out stubs.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::python;
use super::toolchain::{Tools, fingerprint};
use crate::model::{Fault, Language};

/// Without this, a program that reads a variable it never set passes or fails by chance.
const ZEROED_LOCALS: &str = "-ftrivial-auto-var-init=zero";

pub fn language(language: Language) -> Result<Tools, Fault> {
    let (found, mend) = match language {
        Language::Python => return python::find::python3(),
        Language::Python2 => return python::find::python2(),
        Language::C => (compiler(&["cc", "gcc", "clang"]), "gcc or clang"),
        Language::Cpp => (compiler(&["c++", "g++", "clang++"]), "g++ or clang++"),
        Language::Java => (java(), "a JDK, which has javac"),
        Language::JavaScript => (node(), "Node.js"),
        Language::Rust => (rust(), "rustc"),
    };
    found.ok_or_else(|| {
        let name = language.name();
        Fault(format!("no toolchain for {name} was found: install {mend}, and put it on PATH"))
    })
}

/// The first word of a `build` or `run` command. A known tool is found as for its language.
pub fn command(name: &str) -> Result<Tools, Fault> {
    let known = match name {
        "python3" | "python" => python::find::python3().ok(),
        "python2" => python::find::python2().ok(),
        "javac" => java(),
        "java" => java().map(|jdk| Tools { main: jdk.others[0].clone(), ..jdk }),
        "node" => node(),
        "rustc" => rust(),
        _ => None,
    };
    let other = || {
        let main = on_path(name).next()?;
        // No flag is safe to try on an unknown command, so its content stands for its version.
        let version = format!("{name} {:.8}", fingerprint(&main)?.to_string());
        Some(Tools { version, main, ..Tools::default() })
    };
    known.or_else(other).ok_or_else(|| {
        Fault(format!("the command `{name}` was not found: install it, and put it on PATH"))
    })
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
