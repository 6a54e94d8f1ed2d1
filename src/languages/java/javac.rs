//! Runs `javac`, in a compiler that stays up wherever that gives the same result.

use regex::regex;

use super::classes::CLASSES;
use super::project::{self, Project, SOURCES};
use crate::languages::build::{BuildResult, Builder};
use crate::languages::command::Args;
use crate::languages::jvm;
use crate::languages::run::Executable;
use crate::languages::warm_compiler::{Compiled, WarmCompiler};
use crate::model::{Blob, Files, Program, path};
use crate::runtime;

const JVM_FLAGS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-Xmx1g"];

/// A path at which nothing can exist. It keeps a student's classes and plug-ins out of the JVM.
const NOWHERE: &str = "/dev/null/none";

/// Runs `javac`, and again without the optional sources if that fails.
pub fn build(
    project: &Project,
    program: &Program,
    class_path: &str,
    builder: &Builder,
) -> BuildResult {
    let compile = |optional: &[String]| {
        let options = ["-encoding", "UTF-8", "-proc:none", "-Xprefer:source", "-d", CLASSES];
        let options = options.into_iter().chain(["-cp", class_path, "-sourcepath", SOURCES]);
        let mut args = Vec::from_iter(options.map(String::from));
        args.extend(program.recipe.flags.iter().cloned());
        args.extend([&project.main].into_iter().chain(&project.required).chain(optional).cloned());
        let warm = can_run_warm(program, class_path)
            .then(|| run_warm(program, &project.files, &args, builder));
        warm.flatten().map_or_else(|| run_cold(program, &project.files, &args, builder), Ok)
    };
    let mut result = compile(&project.optional)?;
    if result.is_err() && !project.optional.is_empty() {
        result = compile(&[])?;
    }
    Ok(result.map_err(|output| project::without_source_root(&output)))
}

fn run_cold(program: &Program, files: &Files, args: &[String], builder: &Builder) -> BuildResult {
    let flags = jvm::FLAGS.iter().chain(&JVM_FLAGS).map(|flag| format!("-J{flag}"));
    (builder.run)(program, files, &Args::new(&builder.tools.main).args(flags).args(args))
}

/// Other flags may load code into the compiler. Only the `javac` command expands `*` in a class
/// path, and a warm compiler gets only the files of the working folder.
fn can_run_warm(Program { recipe, files, .. }: &Program, class_path: &str) -> bool {
    // A cold `javac` may start a plug-in that it finds on the class path.
    let service = regex::bytes::regex!(r"services/com\.sun\.source\.util\.Plugin");
    let has_plug_in = |(name, contents): (&String, &Blob)| {
        service.is_match(name.as_bytes())
            || (path::has_extension(name, &["jar"]) && service.is_match(contents))
    };
    let harmless = regex!(
        r"(?x)^( -(Xlint|Xdoclint|Xdiags|g)(:.*)? | --(release|source|target)(=\d+)? | [\d.]+ | UTF-8
        | -(Werror|nowarn|deprecation|parameters|Xmaxerrs|Xmaxwarns|source|target|encoding)
        | --enable-preview | -XDstringConcat=inline )$"
    );
    recipe.flags.iter().all(|flag| harmless.is_match(flag))
        && recipe.env.keys().all(|name| name == "CLASSPATH")
        && !class_path.contains('*')
        && !class_path.contains("..")
        && !files.iter().any(has_plug_in)
}

/// `None` unless `javac` accepted the program or found errors in its code.
fn run_warm(
    program: &Program,
    files: &Files,
    args: &[String],
    builder: &Builder,
) -> Option<Result<Executable, Vec<u8>>> {
    let java = Args::new(builder.tools.others.first()?).args(jvm::FLAGS).args(JVM_FLAGS);
    let compiler = WarmCompiler {
        command: java.args(["-Xms64m", "-cp", NOWHERE]),
        script: ("Compiler.java", runtime::file("java/Compiler.java")),
    };
    let folder = &program.recipe.layout.folder;
    let is_input = |name: &str| {
        path::has_extension(name, &["java", "class", "jar", "zip"]) || name.starts_with(CLASSES)
    };
    let inputs = files.iter().filter_map(|(name, contents)| {
        let name = name.strip_prefix(folder).filter(|name| is_input(name))?;
        Some((name.to_owned(), contents.clone()))
    });
    let args = [&["-processorpath", NOWHERE].map(String::from), args].concat();
    let Compiled { status, output, files: built } =
        (builder.run_warm)(&compiler, &inputs.collect(), &args)?;
    // Such an error has no place in a source file, or is about reading or writing one.
    let of_machine = regex::bytes::regex!(r"(?m-u)^error: |error (reading|while writing)");
    match status {
        0 => {
            let classes = built.into_iter().filter(|(name, _)| name.starts_with(CLASSES));
            let mut files = files.clone();
            files.extend(classes.map(|(name, class)| (format!("{folder}{name}"), class)));
            Some(Ok(Executable { output, ..Executable::new(program, files) }))
        }
        1 if !of_machine.is_match(&output) => Some(Err(output)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_that_could_load_code_into_the_compiler_runs_cold() {
        let is_warm = |flag: &str, jar: &'static str| {
            let mut program = Program {
                files: [("lib.jar".to_owned(), Blob::new(jar))].into(),
                main: String::new(),
                recipe: Default::default(),
            };
            program.recipe.flags = flag.split(' ').map(String::from).collect();
            can_run_warm(&program, ".")
        };
        assert!(is_warm("-Xlint:all -Werror --release 11", "org/Library.class"));
        assert!(!is_warm("-g", "META-INF/services/com.sun.source.util.Plugin"));
        for flag in ["-Xplugin:P", "-proc:full", "-J-Dx=1", "@options", "--system jdk"] {
            assert!(!is_warm(flag, ""), "{flag}");
        }
    }
}
