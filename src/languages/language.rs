//! The trait that every language implements. The defaults suit a simple language.

use std::path::Path;
use std::time::Duration;

use super::batch::BatchHarness;
use super::build::{BuildResult, Builder};
use super::calls::CallHarness;
use super::command::{Args, BINARY, Environment, executable_name};
use super::file_types::is_build_file;
use super::run::{Executable, Run, RunJob};
use super::tools::{Packages, Tools};
use crate::encoding;
use crate::model::{Blob, End, Failure, GraderError, LanguageId, Layout, Program, Recipe, path};
use crate::syntax::{Grammar, ParseError, Tree};

/// The fixed facts about a language.
#[derive(Clone, Copy, Default)]
pub struct Info {
    /// The value of `language` in a suite, and other spellings of it.
    pub id: LanguageId,
    pub aliases: &'static [&'static str],
    /// The name that messages use.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub grammar: Option<Grammar>,
    /// The file name and the source of a program that prints `ok`.
    pub hello_world: (&'static str, &'static str),
    /// The files in `starters/solutions` that `new` and `new --functions` start from.
    pub starter: Option<&'static str>,
    pub function_starter: Option<&'static str>,
    /// The Debian and Ubuntu package that an evaluator installs.
    pub debian_package: &'static str,
    /// The usual command names.
    pub compilers: &'static [&'static str],
    pub interpreters: &'static [&'static str],
    /// The commands for which a suite gets the tools that [`Language::find_tools`] finds.
    pub commands: &'static [&'static str],
    /// The command that imports a suite's `packages`, if they are for this language.
    pub package_interpreter: Option<&'static str>,
    /// Set for every program, since a script may start a program in any language.
    pub environment: &'static [(&'static str, &'static str)],
    /// How the names of the entries of `/etc` that its tools read begin. None may hold a secret.
    pub settings: &'static [&'static str],
    pub profile: Profile,
    /// What the runtime prints when an allocation fails.
    pub out_of_memory: &'static [&'static str],
    /// The built-in exceptions that a student may see for a hidden case.
    pub exceptions: &'static [&'static str],
    /// Whether a compiler builds the program, which then starts at a `main` function.
    pub is_compiled: bool,
    /// Whether a linker joins the source files, so that they share one namespace.
    pub is_linked: bool,
    /// Whether a file uses another by naming its class, without an import.
    pub finds_classes_by_name: bool,
    /// Whether a file loads another by its path. They are then laid out like data files.
    pub loads_files_by_path: bool,
    /// Whether older courses may use it through `run`. Their suites and rules keep their meaning.
    pub was_custom: bool,
    /// Whether a job's [`crate::model::Driver`] can run the program.
    pub runs_drivers: bool,
    /// Whether the driver for `call` cases works. A compiled language has [`Language::call_harness`].
    pub has_call_harness: bool,
    /// Whether `memcheck` works.
    pub has_memcheck: bool,
    /// Files that the language's tools look for, and that are never the program.
    pub tool_files: &'static [&'static str],
    /// Text that shows a file to be a unit test.
    pub test_markers: &'static [&'static str],
    /// How to read without a prompt, if the usual function prints one.
    pub plain_read: Option<&'static str>,
    /// Code that uses the terminal instead of the standard streams.
    pub terminal_call: Option<&'static str>,
}

impl Info {
    pub fn has_extension(&self, file: &str) -> bool {
        path::has_extension(file, self.extensions)
    }

    pub fn hello_program(&self) -> Program {
        let (main, source) = self.hello_world;
        let recipe = Recipe { language: Some(self.id), ..Recipe::default() };
        Program { files: [(main.to_owned(), Blob::new(source))].into(), main: main.into(), recipe }
    }

    pub(super) fn not_installed(&self, package: &str) -> GraderError {
        GraderError(format!(
            "no toolchain for {} was found: install {package}, and put it on PATH",
            self.name
        ))
    }
}

/// How a language's runtime behaves in every run.
#[derive(Clone, Copy, Default)]
pub struct Profile {
    /// What the runtime uses for itself. It is added to the limits of a case.
    pub startup_time: Duration,
    pub extra_memory: u64,
    /// Whether output to a pipe is buffered, and so is lost when the program is killed.
    pub buffers_output: bool,
    /// Whether it opens a network socket only to find out if it can.
    pub probes_network: bool,
}

/// A way of reading input that works at a keyboard, but not with a case's input.
pub struct InputMistake {
    /// The advice is given if the error output has all of these.
    pub signs: &'static [&'static str],
    pub advice: &'static str,
}

pub trait Language: Sync {
    fn info(&self) -> Info;

    /// Finds the compiler or the interpreter on this machine.
    fn find_tools(&self) -> Result<Tools, GraderError>;

    /// Finds a command of this language that a suite's `build`, `run` or `tools` names.
    fn find_command(&self, name: &str) -> Option<Tools> {
        let Info { commands, is_compiled, .. } = self.info();
        let tools = commands.contains(&name).then(|| self.find_tools().ok())??;
        if !is_compiled {
            return Some(tools);
        }
        // The other tools are installed beside the compiler.
        let main = tools.main.with_file_name(executable_name(name));
        main.is_file().then_some(Tools { main, ..tools })
    }

    /// Inspects the program in a script's `#!` line, if it is this language's interpreter.
    fn inspect_interpreter(&self, _program: &Path) -> Option<Tools> {
        None
    }

    /// Finds a suite's `packages`, if the language has a [`Info::package_interpreter`].
    fn find_packages(&self, _interpreter: &Path, _: &[String]) -> Result<Packages, GraderError> {
        Ok(Packages::default())
    }

    /// A shell test for one of those packages, and the Debian package that usually provides it.
    fn package_requirement(&self, _name: &str) -> Option<(String, String)> {
        None
    }

    fn profile(&self, _tools: &Tools) -> Profile {
        self.info().profile
    }

    /// Compiles a program, or checks its syntax.
    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        builder.compile(program, None)
    }

    /// The last step of a build. It may attach a [`Runtime`](super::run::Runtime), and run jobs.
    fn prepare(&self, executable: Executable, _tools: &Tools, _run: RunJob) -> BuildResult {
        Ok(Ok(executable))
    }

    /// The command that starts a program, without the job's arguments. `temp` is the folder for
    /// temporary files. `None` means that the suite has to give `run`.
    fn run_command(&self, run: &Run, _temp: &Path) -> Option<Args> {
        let recipe = &run.executable.recipe;
        if !self.info().is_compiled {
            return Some(Args::new(&run.tools.main).args(&recipe.flags).arg(run.main()));
        }
        // A suite's own `build` does not write this file.
        recipe.build.is_none().then(|| Args::new(format!("./{}", executable_name(BINARY))))
    }

    /// What builds the calls of function cases into a program.
    fn call_harness(&self) -> Option<&'static dyn CallHarness> {
        None
    }

    /// What runs several jobs of a program in one process, if its runtime is slow to start.
    fn batch_harness(&self) -> Option<&'static dyn BatchHarness> {
        None
    }

    /// Sets the variables that follow from `layout`. `work` is the top of the program's files.
    fn set_layout_variables(&self, _env: &mut Environment, _layout: &Layout, _work: &Path) {}

    /// Corrects the working folder, before the support files are added.
    fn adjust_working_folder(&self, _program: &mut Program) {}

    /// Completes the layout, once all files are in place.
    fn resolve_imports(&self, _program: &mut Program) {}

    /// The source as the tools need it, if an editor saved it in another encoding.
    fn decode(&self, source: &[u8], _recipe: &Recipe) -> Option<Blob> {
        let text = encoding::guess(source);
        (text.as_bytes() != source).then(|| Blob::new(text.into_owned()))
    }

    /// The file that would be imported instead of the support file `name`, if both existed.
    fn shadowing_file(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether the student's file `{folder}{name}` is a copy of the support file `name`.
    /// `is_near` says that the folder is the working folder, or contains the main file.
    fn is_support_copy(&self, _: &Program, _folder: &str, name: &str, is_near: bool) -> bool {
        let Info { extensions, is_linked, loads_files_by_path, .. } = self.info();
        let has_modules = !(extensions.is_empty() || is_linked || loads_files_by_path);
        is_near || !(has_modules || is_build_file(name))
    }

    /// Whether a program in this language can be built together with `file`. `None` for a
    /// script, which may start a program in any language.
    fn links_with(&self, _file: &str) -> Option<bool> {
        None
    }

    /// The source file that one of [`Info::interpreters`] runs, if `target` is not a file name.
    fn source_of(&self, _target: &str) -> Option<String> {
        None
    }

    /// Describes a choice between files that the build had to guess.
    fn build_guess(&self, _program: &Program) -> Option<String> {
        None
    }

    /// Recognises a build error. Every language is asked, since `build` may run any compiler.
    fn explain_build_error(&self, _output: &str) -> Option<Failure> {
        None
    }

    /// Recognises a crash. Every language is asked, since `run` may start any runtime.
    fn explain_crash(&self, _end: End, _stderr: &str) -> Option<Failure> {
        None
    }

    fn ran_out_of_memory(&self, stderr: &str) -> bool {
        self.info().out_of_memory.iter().any(|message| stderr.contains(message))
    }

    fn input_mistake(&self, _sources: &[&Blob]) -> Option<InputMistake> {
        None
    }

    fn parse(&self, source: &[u8]) -> Result<Tree, ParseError> {
        let Info { grammar, name, .. } = self.info();
        Tree::new(grammar.ok_or(ParseError::NoGrammar(name))?, source)
    }
}
