//! Runs the cases of one program in one JVM, with a new class loader for each.
//!
//! A new `java Main` defines what is right, and three checks keep to it. [`library`] admits only a
//! program that can't reach the state of the process. The harness in `runtime/java/markwell` gives
//! up on a job that nears a limit or asks for an identity hash code. Output that shows the harness
//! is discarded.

mod class_file;
mod library;

use std::collections::BTreeSet;

use regex::bytes::regex;

use super::classes::CLASSES;
use crate::languages::batch::BatchHarness;
use crate::languages::run::Executable;
use crate::model::{Blob, Digest, Program, Recipe, path};
use crate::runtime;
use class_file::ClassFile;

const SOURCES: [&str; 6] = ["Batch", "Job", "Output", "ProgramLoader", "Runtime_", "System_"];

/// A program may catch these two errors, and where they occur differs from a cold run. So they end
/// the JVM. Jobs are too short for the optimising compiler to pay.
const FLAGS: [&str; 7] = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:AbortVMOnException=java.lang.StackOverflowError",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:-CreateCoredumpOnCrash",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:TieredStopAtLevel=1",
    "-Xmn4m",
];

pub struct Harness;

impl BatchHarness for Harness {
    fn program(&self, recipe: &Recipe) -> Program {
        let names = SOURCES.map(|class| format!("markwell/{class}.java"));
        let source = |name: &String| (name.clone(), runtime::file(&format!("java/{name}")));
        let Recipe { language, tools, .. } = recipe.clone();
        let sources = vec!["markwell/*.java".to_owned()];
        let recipe = Recipe { language, tools, sources, ..Recipe::default() };
        Program { files: names.iter().map(source).collect(), main: names[0].clone(), recipe }
    }

    fn executable(&self, built: &Executable) -> Result<Executable, String> {
        let (recipe, Some(main)) = (&built.recipe, built.entry_point.last()) else {
            return Err("it has no main class".to_owned());
        };
        if recipe.run.is_some() || !recipe.env.is_empty() {
            return Err("its suite has `run` or `env`".to_owned());
        }
        let classes = classes_of(built)?;
        let internal = main.replace('.', "/");
        // The harness of function cases is ours. It uses reflection and opens the reply channel.
        let call_harness = format!("{}Runtime/Harness", path::name(&internal));
        let is_trusted =
            |class: &ClassFile| recipe.layout.module.is_some() && class.name == call_harness;
        check(Vec::from_iter(classes.iter().filter(|it| !is_trusted(it))), &classes, built)?;
        if !classes.iter().any(|class| class.name == internal && class.has_main) {
            return Err("it has no `public static void main(String[])`".to_owned());
        }
        let rewrite = |class: &ClassFile| {
            Ok((format!("program/{}.class", class.name), Blob::new(class.rewritten()?)))
        };
        let rest = ["-cp", CLASSES, "markwell.Batch", main];
        Ok(Executable {
            files: classes.iter().map(rewrite).collect::<Result<_, String>>()?,
            recipe: Recipe { language: recipe.language, ..Recipe::default() },
            digest: Digest::of_value(&("batch", built.digest)),
            entry_point: FLAGS.iter().chain(&rest).map(|it| (*it).to_owned()).collect(),
            ..Executable::default()
        })
    }

    /// Our frames in a stack trace, our class loader in a message, or the default `toString`.
    fn shows_harness(&self, output: &[u8]) -> bool {
        regex!(r"(?-u)markwell[./]|@[0-9a-f]{4,8}\b").is_match(output)
    }
}

fn classes_of(built: &Executable) -> Result<Vec<ClassFile<'_>>, String> {
    let folder = format!("{}{CLASSES}/", built.recipe.layout.folder);
    let files = built.files.iter().filter_map(|(file, bytes)| {
        Some((file.strip_prefix(&folder)?.strip_suffix(".class")?, &bytes[..]))
    });
    let read = |(name, bytes): (&str, _)| {
        let class = ClassFile::read(bytes).filter(|class| class.name == name);
        class.ok_or_else(|| format!("the class {name} can't be read"))
    };
    files.map(read).collect()
}

/// Fails if one of the `checked` classes could behave differently in a shared JVM.
fn check(checked: Vec<&ClassFile>, all: &[ClassFile], built: &Executable) -> Result<(), String> {
    let own: BTreeSet<&str> = all.iter().map(|class| class.name).collect();
    checked.iter().try_for_each(|class| library::check(class, &own))?;
    // The harness sees each use of an identity hash code, except that of these kinds of key.
    let key = regex!(
        r"(?-u)(Map|Set|Hashtable)\s*<\s*(\w+\s*\[|StringBu|(Object|Class|DayOfWeek|Month)\b)"
    );
    let has_key = |(name, text): (&String, &Blob)| name.ends_with(".java") && key.is_match(text);
    let may_be_key = all.iter().any(ClassFile::is_enum) || built.files.iter().any(has_key);
    if may_be_key && checked.iter().flat_map(|class| &class.members).any(library::uses_hash_codes) {
        return Err("it may use the hash code of an enum or an array".to_owned());
    }
    Ok(())
}
