//! Builds the files that a class shares: precompiled headers, and the object file of a harness.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::headers::Header;
use crate::languages::build::Class;
use crate::languages::command::{Args, operand};
use crate::model::{Blob, Files, Program, Recipe, path, text};

/// How the name of each of our files starts.
pub const PREFIX: &str = "markwell-precompiled";

/// All that a product depends on, besides the compiler and the list of headers.
#[derive(Serialize)]
pub struct Inputs {
    /// Its flags are the compiler's options.
    recipe: Recipe,
    /// None is a student's. Their names are from the working folder.
    files: Files,
}

pub struct Product {
    pub path: PathBuf,
    /// How the paths of the system's headers that it was built from end.
    headers: BTreeSet<String>,
}

impl Product {
    /// Whether the program has no file that its own build could take for one of those headers.
    pub fn suits(&self, program: &Program) -> bool {
        let hides =
            |file: &String| self.headers.iter().any(|it| path::strip_tail(file, it).is_some());
        !program.files.keys().any(hides)
    }
}

impl Inputs {
    pub fn new(program: &Program, options: &[String], files: &[&str]) -> Self {
        let Recipe { language, env, libraries, layout, .. } = program.recipe.clone();
        let file =
            |name: &&str| (path::relative(name, &layout.folder), program.files[*name].clone());
        let recipe =
            Recipe { language, env, libraries, flags: options.into(), ..Recipe::default() };
        Self { recipe, files: files.iter().map(file).collect() }
    }

    /// A file for `-include`. It exists only as a `.gch` file, so a compiler that can't use that
    /// fails at once.
    pub fn precompile(&self, class: &dyn Class, tool: &Args, set: &[Header]) -> Option<Product> {
        let provided = |name: &str| self.files.keys().find(|file| path::name(file) == name);
        let line = |header: &Header| match provided(header.name()) {
            Some(file) => format!("#include \"{file}\"\n"),
            None => format!("#include <{}>\n", header.name()),
        };
        // Other compilers do not check a precompiled header against the macros that are defined.
        let source = format!(
            "#if defined __clang__ || defined __EDG__ || !defined __GNUC__\n#error not GCC\n\
             #else\n{}#endif\n",
            String::from_iter(set.iter().map(line))
        );
        let main = format!("{PREFIX}.h");
        let mut files = self.files.clone();
        files.insert(main.clone(), Blob::new(source));
        let program = Program { files, main, recipe: self.recipe.clone() };
        let product = build(class, tool, &program, "c++-header", "h.gch")?;
        log::debug!("precompiled {}", Vec::from_iter(set.iter().map(|it| it.name())).join(", "));
        Some(Product { path: product.path.with_extension(""), ..product })
    }

    pub fn compile(&self, class: &dyn Class, tool: &Args, main: &str) -> Option<Product> {
        let (files, recipe) = (self.files.clone(), self.recipe.clone());
        build(class, tool, &Program { files, main: main.to_owned(), recipe }, "c++", "o")
    }
}

fn build(
    class: &dyn Class,
    tool: &Args,
    program: &Program,
    language: &str,
    extension: &str,
) -> Option<Product> {
    let (recipe, output, rule) =
        (&program.recipe, format!("{PREFIX}.{extension}"), format!("{PREFIX}.d"));
    let args = tool.clone().args(&recipe.flags).args(["-MD", "-MF", &rule, "-o", &output]);
    let args = args.args(["-c", "-x", language, &operand(&program.main, recipe)]);
    let kept = class.keep(program, &args, &output);
    let (path, built) = kept.inspect_err(|why| log::debug!("can't build {output}: {why}")).ok()?;
    if !built.output.is_empty() {
        // A student's build might have failed on this warning.
        log::debug!("not using {output}: {}", text::excerpt(&built.output));
        return None;
    }
    let rule = built.files.get(&rule)?;
    let is_input = |name: &&str| program.files.keys().any(|file| path::name(file) == *name);
    let rule = String::from_utf8_lossy(rule);
    let headers = rule.split_whitespace().map(included_name).filter(|name| !is_input(name));
    Some(Product { path, headers: headers.map(str::to_owned).collect() })
}

/// The end of a header's path that every `#include` of it has.
fn included_name(header: &str) -> &str {
    let in_folder = regex::regex!(r"/((?:bits|sys)/[^/]+)\z").captures(header);
    in_folder.and_then(|it| it.get(1)).map_or(path::name(header), |it| it.as_str())
}
