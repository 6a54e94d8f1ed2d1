//! The command of the default build.

use std::ffi::OsString;

use super::sources;
use crate::languages::build::listed_sources;
use crate::languages::command::{Args, BINARY, executable_name, operand};
use crate::model::{GraderError, Program, Recipe};

pub struct Command<'a> {
    pub compiler: Args,
    /// The language of the main file, as `-x` takes it.
    language: &'static str,
    /// The options that do not depend on how the student arranged the files.
    pub options: Vec<String>,
    header_options: Vec<String>,
    /// The main file, and then the others, as keys of the program's files.
    pub inputs: Vec<&'a str>,
    libraries: Vec<&'a String>,
}

impl<'a> Command<'a> {
    /// `before` and `after` are options to put around the suite's own.
    pub fn new(
        program: &'a Program,
        compiler: Args,
        language: &'static str,
        [before, after]: [&[&str]; 2],
    ) -> Result<Self, GraderError> {
        let (own, libraries) = split_libraries(&program.recipe.flags);
        let options =
            [before, &Vec::from_iter(own.into_iter().map(String::as_str)), after].concat();
        let inputs = [&program.main].into_iter().chain(listed_sources(program)?);
        Ok(Self {
            compiler,
            language,
            options: options.into_iter().map(String::from).collect(),
            header_options: sources::header_options(program),
            inputs: inputs.map(String::as_str).collect(),
            libraries,
        })
    }

    /// Compiles and links all the inputs.
    pub fn whole(&self, recipe: &Recipe) -> Args {
        let others = self.inputs[1..].iter().map(|name| operand(name, recipe).into());
        self.link(others.collect(), recipe)
    }

    /// Compiles the main file, and links it with `others`.
    pub fn link(&self, others: Vec<OsString>, recipe: &Recipe) -> Args {
        let command = self.start().args(["-o", &executable_name(BINARY), "-x", self.language]);
        // Clang warns about an `-x` that no file follows, and the suite may make that an error.
        let has_more = !others.is_empty() || self.libraries.iter().any(|it| it.ends_with(".a"));
        let end_language: &[_] = if has_more { &["-x", "none"] } else { &[] };
        let command = command.arg(operand(self.inputs[0], recipe)).args(end_language).args(others);
        command.args(&self.libraries).arg("-lm")
    }

    pub fn compile_one(&self, source: &str, object: &str, recipe: &Recipe) -> Args {
        self.start().args(["-o", object, "-c", &operand(source, recipe)])
    }

    fn start(&self) -> Args {
        self.compiler.clone().args(&self.options).args(&self.header_options)
    }
}

/// Separates the libraries from the other flags: a linker uses only those after the sources.
fn split_libraries(flags: &[String]) -> (Vec<&String>, Vec<&String>) {
    let mut name_follows = false;
    flags.iter().partition(|flag| {
        let is_library = name_follows || flag.starts_with("-l") || flag.ends_with(".a");
        name_follows = *flag == "-l";
        !is_library
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_of_the_main_file_is_ended_only_if_another_file_follows() {
        let end = |flag: &str| {
            let recipe = Recipe { flags: vec![flag.to_owned()], ..Recipe::default() };
            let program = Program { files: Default::default(), main: "a.c".to_owned(), recipe };
            let command = Command::new(&program, Args::new("cc"), "c", [&[], &[]]).unwrap();
            command.whole(&program.recipe).0[3..].join(" ".as_ref())
        };
        assert_eq!(end("-lz"), "-x c a.c -lz -lm");
        assert_eq!(end("libz.a"), "-x c a.c -x none libz.a -lm");
    }
}
