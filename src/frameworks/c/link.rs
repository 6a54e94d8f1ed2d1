//! Links one test file with the student's code. What does not depend on that code is compiled once
//! for the class.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::includes::{self, closure};
use super::macros::is_library;
use crate::frameworks::framework::{Framework, OWN_FOLDER, Setup, add, provided};
use crate::languages::file_types::{C_SOURCES, is_c_or_cpp, is_header};
use crate::languages::scan::Include;
use crate::languages::{self, has_main, listed_sources};
use crate::model::{Blob, Files, GraderError, Program, Recipe, path, text};
use crate::runtime;

pub struct Link<'a> {
    setup: &'a Setup<'a>,
    pub program: Program,
    /// The test file, and the other sources to link with it, as keys of the program's files.
    pub test: String,
    pub sources: BTreeSet<String>,
    declares_c_linkage: bool,
    objects: Vec<Blob>,
}

impl<'a> Link<'a> {
    /// `tests` lists all the test files, of which only the one to run is linked.
    pub fn new(setup: &'a Setup<'a>, tests: &[String]) -> Result<Self, GraderError> {
        let mut program = setup.combined();
        let layout = program.recipe.layout.clone();
        let place = |name: &String| format!("{}{name}", layout.folder);
        let test = setup.run.first().map(place).unwrap_or_default();
        let is_own_test = |name: &String, source: &Blob| {
            is_c_or_cpp(name)
                && !layout.support.contains(name)
                && *name != setup.student.main
                && includes::uses_framework(source)
        };
        program.files.retain(|name, source| !is_own_test(name, source));
        languages::rename_student_main(&mut program);

        let mut sources: BTreeSet<String> =
            listed_sources(&program)?.into_iter().cloned().collect();
        sources.extend(setup.files.keys().map(place).chain([program.main.clone()]));
        let is_allowed =
            |name: &str| !tests.iter().any(|it| place(it) == name) && !is_library(name);
        sources.retain(|name| is_allowed(name));
        sources.insert(test.clone());
        let included = add_sources_of_headers(&program, &mut sources, is_allowed);
        let code =
            program.files.iter().filter(|it| sources.contains(it.0) || included.contains(it.0));
        let mut code = code.filter(|(name, _)| !includes::is_framework(name));
        let declares_c_linkage =
            code.any(|(_, it)| String::from_utf8_lossy(it).contains("extern \"C\""));
        let has_own_main = has_main(&program.files[&test]);
        let is_other_program = |name: &String| {
            layout.support.contains(name)
                && has_main(&program.files[name])
                && (has_own_main || !closure(&program.files, name).has_framework)
        };
        sources.retain(|it| is_c_or_cpp(it) && !included.contains(it) && !is_other_program(it));
        sources.remove(&test);
        Ok(Self { setup, program, test, sources, declares_c_linkage, objects: Vec::new() })
    }

    /// The course's sources that are linked, starting with the test file.
    pub fn provided_sources(&self) -> impl Iterator<Item = (&String, &Blob)> {
        let names = [&self.test].into_iter().chain(&self.sources);
        let names = names.filter(|name| self.program.recipe.layout.support.contains(*name));
        names.map(|name| (name, &self.program.files[name]))
    }

    /// The course's file whose path ends with `tail`, from the working folder.
    pub fn find_provided(&self, tail: &str) -> Option<String> {
        let found =
            provided(&self.program).into_keys().filter(|it| path::strip_tail(it, tail).is_some());
        found.min_by_key(String::len)
    }

    /// Compiles and links a source of the framework or of its harness. Returns the compiler's
    /// message if that fails. The name of a new file is from the working folder.
    pub fn add_library(
        &mut self,
        name: &str,
        source: Option<Blob>,
        flags: &[String],
    ) -> Result<Result<(), Vec<u8>>, GraderError> {
        let mut files = provided(&self.program);
        files.insert(format!("{OWN_FOLDER}/reporter.h"), runtime::file("unit/reporter.h"));
        files.extend(source.map(|source| (name.to_owned(), source)));
        for own in [name, &format!("{OWN_FOLDER}/reporter.h")] {
            add(&mut self.program, own, files[own].clone());
        }
        // Its warnings are not the course's concern. Debugging data slows each link, and only a
        // memory check needs it, to tell these frames from the student's.
        let debugging = if self.program.recipe.memcheck.is_some() { "-g1" } else { "-g0" };
        let flags = [flags, &["-w", "-g0", debugging].map(String::from)].concat();
        let object = self.compile(&files, name, &flags)?;
        Ok(object.map(|object| self.objects.push(object)))
    }

    /// One of `files` as an object file, built from just what it includes.
    fn compile(
        &self,
        files: &Files,
        name: &str,
        flags: &[String],
    ) -> Result<Result<Blob, Vec<u8>>, GraderError> {
        let Recipe { mut language, flags: mut own, env, libraries, .. } =
            self.program.recipe.clone();
        if self.is_foreign(name) {
            language = languages::id_of_file(name);
            own.retain(|flag| !(flag.starts_with("-std=") && flag.contains("++")));
        }
        let flags = [&own, flags, &["-c", "-Wno-error"].map(String::from)].concat();
        let recipe = Recipe { language, env, flags, libraries, ..Recipe::default() };
        let mut unit = Program { files: Files::new(), main: name.to_owned(), recipe };
        for name in closure(files, name).files.into_iter().chain([name.to_owned()]) {
            add(&mut unit, &name, files[&name].clone());
        }
        Ok((self.setup.shared)(unit)?.map(|files| files.into_values().next().unwrap_or_default()))
    }

    /// The program to build for this submission. `libraries` are flags for the linker.
    pub fn finish(mut self, libraries: &[&str]) -> Result<Program, GraderError> {
        let (provided, folder) =
            (provided(&self.program), self.program.recipe.layout.folder.clone());
        let mut sources = std::mem::take(&mut self.sources);
        sources.insert(self.test.clone());
        // The compiler needs one source that is not an object file.
        let main =
            Some(&self.program.main).filter(|it| sources.contains(*it) && !self.is_foreign(it));
        let main = main.unwrap_or(&self.test).clone();
        sources.remove(&main);
        let mut listed = Vec::new();
        for name in sources {
            let object = match name.strip_prefix(&folder) {
                Some(own) if self.is_independent(&provided, own) => {
                    self.compile(&provided, own, &[])?.ok()
                }
                _ if self.is_foreign(&name) => self.compile(&self.program.files, &name, &[])?.ok(),
                _ => None,
            };
            // A source that does not compile goes into the build, which then reports its errors.
            listed.extend(object.is_none().then_some(name));
            self.objects.extend(object);
        }
        for (number, object) in std::mem::take(&mut self.objects).into_iter().enumerate() {
            add(&mut self.program, &format!("{OWN_FOLDER}/{number}.o"), object);
            listed.push(format!("{folder}{OWN_FOLDER}/{number}.o"));
        }
        let recipe = &mut self.program.recipe;
        recipe.sources = listed.iter().map(|name| globset::escape(name)).collect();
        recipe.flags.extend(libraries.iter().map(|&it| it.to_owned()));
        Ok(Program { main, ..self.program })
    }

    /// Whether it is a C file that tests in C++ expect to be compiled as C.
    fn is_foreign(&self, name: &str) -> bool {
        path::has_extension(name, C_SOURCES)
            && languages::id_of_file(name) != self.program.recipe.language
            && (name.starts_with(OWN_FOLDER) || self.declares_c_linkage)
    }

    /// Whether it is a source of the course that includes nothing of the student's.
    fn is_independent(&self, provided: &Files, name: &str) -> bool {
        let is_students = |it: &Include| {
            it.is_quoted || includes::candidates(it, &self.program.files).next().is_some()
        };
        // A memory check builds the tests again, with its own flags.
        self.program.recipe.memcheck.is_none()
            && provided.contains_key(name)
            && !closure(provided, name).unresolved.iter().any(is_students)
    }
}

/// Adds to `sources` the source file of each header that they include, if `is_allowed` accepts it.
/// Returns all the files that they include.
fn add_sources_of_headers(
    program: &Program,
    sources: &mut BTreeSet<String>,
    is_allowed: impl Fn(&str) -> bool,
) -> BTreeSet<String> {
    let mut included = BTreeSet::new();
    let mut unread = Vec::from_iter(sources.iter().cloned());
    while let Some(file) = unread.pop() {
        let files = closure(&program.files, &file).files;
        for header in files.iter().chain([&file]).filter(|name| is_header(name)) {
            let is_source = |it: &&String| {
                is_c_or_cpp(it) && path::stem(it) == path::stem(header) && is_allowed(it)
            };
            let distance = |name: &&String| {
                let relative = path::relative(name, path::folder(&program.main));
                (
                    !sources.contains(*name),
                    path::is_backup(path::folder(&relative)),
                    relative.matches('/').count(),
                )
            };
            let source = program.files.keys().filter(is_source).min_by_key(distance).cloned();
            unread.extend(source.filter(|source| sources.insert(source.clone())));
        }
        included.extend(files);
    }
    included
}

/// Makes the folders in flags such as `-I/opt/catch2/include` readable in the sandbox.
pub fn require_named_folders(recipe: &mut Recipe) {
    let option = regex::regex!(r"\A(?:-I|-L|-isystem)?(/.+)");
    let named =
        recipe.flags.iter().filter_map(|flag| Some(PathBuf::from(&option.captures(flag)?[1])));
    recipe.libraries.extend(named.filter(|path| path.exists()));
}

/// The error for a framework that does not compile.
pub fn unusable(framework: &dyn Framework, message: &[u8]) -> GraderError {
    let message = text::excerpt(message);
    let absent = regex::regex!(r"(gtest|catch\w*)\.h(pp)?(: No such file|' file not found)");
    match absent.is_match(&message) {
        true => framework.not_installed(),
        false => GraderError(format!("{} does not compile: {message}", framework.info().name)),
    }
}

/// A C++ program that compiles only if one of `headers` is installed.
pub fn probe(headers: &[&str]) -> Option<Program> {
    let mut program = languages::of_file("hello.cpp")?.info().hello_program();
    let absent = Vec::from_iter(headers.iter().map(|it| format!("!__has_include(<{it}>)")));
    let source = program.files.get_mut(&program.main)?;
    *source = Blob::new(
        [format!("#if {}\n#error\n#endif\n", absent.join(" && ")).as_bytes(), source].concat(),
    );
    Some(program)
}
