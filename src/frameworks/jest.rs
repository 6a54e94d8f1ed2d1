//! Jest 27 and later.

use std::time::Duration;

use regex::bytes::regex;

use super::framework::{Framework, Info, OWN_FOLDER, Setup, add, is_helper, with_selection};
use super::log::{MARKERS, Test};
use crate::languages;
use crate::model::{Blob, Files, GraderError, Job, Program, Recipe, path};
use crate::runtime;
use crate::syntax::blank;

const HARNESS: [&str; 5] = ["run.js", "runner.js", "reporter.js", "sequencer.js", "silent.js"];
const EXTENSIONS: [&str; 7] = ["js", "cjs", "mjs", "jsx", "ts", "mts", "tsx"];

pub struct Jest;

impl Framework for Jest {
    fn info(&self) -> Info {
        Info {
            key: "jest",
            name: "Jest",
            language: "javascript",
            startup: Duration::from_secs(15),
            overhead: Duration::from_millis(500),
            markers: MARKERS,
            ..Info::default()
        }
    }

    fn require(&self, recipe: &mut Recipe, provided: &Files, _helpers: &Files) -> Files {
        if !provided.contains_key("node_modules/jest/package.json") {
            recipe.tools.push("jest".to_owned());
        }
        Files::new()
    }

    fn probe(&self) -> Option<Result<Program, GraderError>> {
        let mut program = languages::of_file("hello.js")?.info().hello_program();
        self.require(&mut program.recipe, &Files::new(), &Files::new());
        Some(
            languages::tools::on_path("jest")
                .next()
                .map(|_| program)
                .ok_or_else(|| self.not_installed()),
        )
    }

    fn not_installed(&self) -> GraderError {
        GraderError("Jest was not found: run `npm install --global jest`".to_owned())
    }

    fn test_files(&self, files: &Files) -> Vec<String> {
        let test = regex!(r"(?m-u)(^|[^\w.])[xf]?(test|it|describe)(\.\w+)*\s*[(`]");
        let is_code = |name: &str| {
            path::has_extension(name, &EXTENSIONS)
                && !name.contains("node_modules/")
                && !is_helper(name, files)
        };
        let found = files.iter().filter(|(name, source)| is_code(name) && test.is_match(source));
        found.map(|(name, _)| name.clone()).collect()
    }

    fn program(&self, setup: &Setup) -> Result<Program, GraderError> {
        let mut program = setup.combined();
        for name in HARNESS {
            let source = runtime::file(&format!("unit/jest/{name}"));
            add(&mut program, &format!("{OWN_FOLDER}/{name}"), source);
        }
        // Jest needs one in the working folder, and the course's may declare another module system.
        for name in ["package.json".to_owned(), format!("{OWN_FOLDER}/package.json")] {
            if !program.files.contains_key(&format!("{}{name}", program.recipe.layout.folder)) {
                add(&mut program, &name, Blob::new("{}"));
            }
        }
        let node = ["node", "--experimental-vm-modules", "--no-warnings"].map(String::from);
        let flags = program.recipe.flags.iter().cloned();
        program.recipe.run =
            Some(node.into_iter().chain(flags).chain([format!("{OWN_FOLDER}/run.js")]).collect());
        Ok(program)
    }

    fn job(&self, setup: &Setup, _program: &Program, selected: Option<&[&Test]>, job: Job) -> Job {
        with_selection(Job { args: setup.files_of(selected), ..job }, selected)
    }

    fn without_tests(&self, file: &str, source: &[u8], tests: &[&Test]) -> Option<String> {
        let tree = languages::of_file(file)?.parse(source).ok()?;
        blank::statements(&tree, &Vec::from_iter(tests.iter().map(|test| test.line)))
    }
}
