//! C and C++, which share their compilers and their build rules.

mod calls;
mod command;
mod errors;
mod exit_status;
mod precompiled;
mod sources;
mod student_main;

use super::build::{BuildResult, Builder, Locals};
use super::calls::CallHarness;
use super::command::Args;
use super::file_types::{C_SOURCES, CPP_SOURCES, is_c_or_cpp, is_header};
use super::language::{Info, Language, Profile};
use super::run::Executable;
use super::tools::{Tools, first_line_of, on_path, output_of};
use crate::model::{End, Failure, GraderError, LanguageId, Program, Recipe};
use crate::syntax::Grammar;
pub use Dialect::{C, Cpp};
use command::Command;
pub use student_main::{has_main, main_renaming, rename_student_main};

/// Without this, a program that reads a variable that it never set passes or fails by chance.
const ZERO_LOCALS: &str = "-ftrivial-auto-var-init=zero";
/// Makes the compiler report local variables that take long to zero, and fail on no warning.
const REPORT_LARGE_LOCALS: [&str; 3] = ["-Wframe-larger-than=16384", "-Wvla", "-Wno-error"];
/// How often a build is repeated with fewer sources.
const MAX_RETRIES: usize = 4;

const HELLO_C: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }";
const HELLO_CPP: &str = "#include <cstdio>\nint main() { std::puts(\"ok\"); }";

#[derive(PartialEq)]
pub enum Dialect {
    C,
    Cpp,
}

impl Language for Dialect {
    fn info(&self) -> Info {
        let shared = Info {
            debian_package: "build-essential",
            settings: &["clang"],
            profile: Profile { buffers_output: true, ..Profile::default() },
            is_compiled: true,
            is_linked: true,
            has_memcheck: true,
            ..Info::default()
        };
        match self {
            C => Info {
                id: LanguageId("c"),
                name: "C",
                extensions: C_SOURCES,
                grammar: Some(Grammar::C),
                hello_world: ("hello.c", HELLO_C),
                starter: Some("main.c"),
                function_starter: Some("passes.c"),
                compilers: &["cc", "gcc", "clang"],
                environment: &[("CCACHE_DISABLE", "1")],
                ..shared
            },
            Cpp => Info {
                id: LanguageId("cpp"),
                aliases: &["c++"],
                name: "C++",
                extensions: CPP_SOURCES,
                grammar: Some(Grammar::Cpp),
                hello_world: ("hello.cpp", HELLO_CPP),
                starter: Some("main.cpp"),
                function_starter: Some("passes.cpp"),
                exceptions: &[
                    "std::domain_error",
                    "std::invalid_argument",
                    "std::length_error",
                    "std::logic_error",
                    "std::out_of_range",
                    "std::runtime_error",
                ],
                compilers: &["c++", "g++", "clang++"],
                out_of_memory: &["std::bad_alloc"],
                test_markers: &["gtest/"],
                ..shared
            },
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        let found = self.info().compilers.iter().flat_map(on_path).find_map(|main| {
            let version = first_line_of(&main, &["--version"])?;
            let zero = output_of(&main, &[ZERO_LOCALS, "-E", "-x", "c", "-"]).map(|_| ZERO_LOCALS);
            Some(Tools { flags: Vec::from_iter(zero), ..Tools::new(version, main) })
        });
        found.ok_or_else(|| self.info().not_installed(&self.info().compilers[1..].join(" or ")))
    }

    /// Retries without unused sources. If no retry succeeds, the errors are those of the first try.
    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        let compile = |program: &Program| self.compile(program, builder);
        let mut program = program.clone();
        let mut result = compile(&program)?;
        let takes_any_source = program.recipe.build.is_some() || !program.recipe.sources.is_empty();
        let mut last_errors = result.as_ref().err().filter(|_| takes_any_source).cloned();
        for _ in 0..MAX_RETRIES {
            let Some(errors) = last_errors.take() else { break };
            let unused = sources::to_leave_out(&program, &errors, builder.is_source);
            if unused.is_empty() {
                break;
            }
            program.files.retain(|name, _| !unused.contains(name));
            match compile(&program)? {
                Ok(compiled) => result = Ok(compiled),
                Err(errors) => last_errors = Some(errors),
            }
        }
        // The source as it was submitted decides whether the program compiles.
        if result.is_ok()
            && let Some(changed) = exit_status::add(&program)
            && let Ok(compiled) = compile(&changed)?
        {
            result = Ok(compiled);
        }
        Ok(result.map(|compiled| {
            let output = String::from_utf8_lossy(&compiled.output);
            let has_large_locals =
                output.contains("[-Wframe-larger-than") || output.contains("[-Wvla");
            let zeroes_locals = zeroes_locals(&program.recipe, builder);
            Executable { zeroes_locals, has_large_locals, ..compiled }
        }))
    }

    fn call_harness(&self) -> Option<&'static dyn CallHarness> {
        Some(if *self == C {
            &calls::Harness { is_cpp: false }
        } else {
            &calls::Harness { is_cpp: true }
        })
    }

    fn links_with(&self, file: &str) -> Option<bool> {
        Some(is_c_or_cpp(file) || is_header(file))
    }

    fn explain_build_error(&self, output: &str) -> Option<Failure> {
        errors::undefined_name(output).or_else(|| errors::windows_header(output))
    }

    fn explain_crash(&self, end: End, stderr: &str) -> Option<Failure> {
        let threw = end == End::Signal(6) && stderr.contains("terminate called after throwing");
        threw.then(|| Failure::new("crashed: uncaught exception"))
    }
}

impl Dialect {
    fn compile(&self, program: &Program, builder: &Builder) -> BuildResult {
        if builder.suite_command.is_some() {
            return builder.compile(program, None);
        }
        let recipe = &program.recipe;
        let before: &[_] = if zeroes_locals(recipe, builder) { &builder.tools.flags } else { &[] };
        let after: &[_] = if builder.locals == Locals::Unset { &REPORT_LARGE_LOCALS } else { &[] };
        let language = if *self == C { "c" } else { "c++" };
        let command =
            Command::new(program, Args::new(&builder.tools.main), language, [before, after])?;
        let plain = || builder.compile(program, Some(command.whole(recipe)));
        match builder.class.filter(|_| *self == Cpp) {
            Some(class) => precompiled::build(program, &command, class, plain),
            None => plain(),
        }
    }
}

/// Locals are not zeroed if the suite decides that itself, or looks for reads of unset memory.
fn zeroes_locals(recipe: &Recipe, builder: &Builder) -> bool {
    let text = format!("{} {}", recipe.flags.join(" "), recipe.command_text());
    let signs = ["-ftrivial-auto-var-init", "-fsanitize=memory", "valgrind"];
    builder.locals == Locals::Zeroed
        && recipe.build.is_none()
        && !builder.tools.flags.is_empty()
        && !signs.iter().any(|sign| text.contains(sign))
}
