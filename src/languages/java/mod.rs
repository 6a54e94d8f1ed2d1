//! Java, built by `javac` as an IDE would build it.

mod batch;
mod calls;
mod classes;
mod javac;
mod project;
mod source;

use std::ffi::OsString;
use std::path::Path;

use super::batch::BatchHarness;
use super::build::{BuildResult, Builder, listed_sources};
use super::calls::CallHarness;
use super::command::{Args, executable_name};
use super::exception::{ENDLESS_RECURSION, Exception, UNCAUGHT};
use super::jvm;
use super::language::{Info, InputMistake, Language, Profile};
use super::run::Run;
use super::tools::{Tools, on_path, output_of};
use crate::model::{Blob, End, Failure, GraderError, LanguageId, Program};
use crate::syntax::Grammar;
use classes::CLASSES;
use project::{Project, SOURCES};
pub use source::Source;

/// With a larger stack, endless recursion reaches the time limit before it overflows.
const MAX_STACK_KIB: u64 = 64 << 10;

const HELLO: &str =
    "class Hello { public static void main(String[] a) { System.out.println(\"ok\"); } }";

pub struct Java;

impl Language for Java {
    fn info(&self) -> Info {
        Info {
            id: LanguageId("java"),
            name: "Java",
            extensions: &["java"],
            grammar: Some(Grammar::Java),
            hello_world: ("Hello.java", HELLO),
            starter: Some("Main.java"),
            function_starter: Some("Passes.java"),
            debian_package: "default-jdk-headless",
            compilers: &["javac"],
            interpreters: &["java"],
            commands: &["java", "javac"],
            settings: &["java", "maven"],
            profile: Profile {
                extra_memory: 256 << 20,
                probes_network: true,
                ..Profile::default()
            },
            out_of_memory: &["java.lang.OutOfMemoryError"],
            exceptions: &[
                "ArithmeticException",
                "ArrayIndexOutOfBoundsException",
                "AssertionError",
                "ClassCastException",
                "ConcurrentModificationException",
                "FileNotFoundException",
                "IndexOutOfBoundsException",
                "InputMismatchException",
                "NegativeArraySizeException",
                "NoSuchElementException",
                "NullPointerException",
                "NumberFormatException",
                "StackOverflowError",
                "StringIndexOutOfBoundsException",
            ],
            is_compiled: true,
            finds_classes_by_name: true,
            test_markers: &["org.junit"],
            terminal_call: Some("System.console()"),
            ..Info::default()
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        let java_beside = |javac: &Path| javac.with_file_name(executable_name("java"));
        let in_jdks = on_path("javac").filter_map(|it| Some(java_beside(&it.canonicalize().ok()?)));
        let found = in_jdks.chain(on_path("java")).find_map(|java| {
            let settings = output_of(&java, &["-XshowSettings:properties", "-version"])?;
            let property = |key| settings.lines().find_map(|line| line.trim().strip_prefix(key));
            let home = Path::new(property("java.home = ")?);
            // Up to Java 8, the home is a folder within the JDK.
            let bin = home.ancestors().take(2).map(|folder| folder.join("bin"));
            let javac =
                bin.map(|bin| bin.join(executable_name("javac"))).find(|it| it.is_file())?;
            Some(Tools {
                others: vec![java_beside(&javac)],
                libraries: vec![home.to_owned()],
                ..Tools::new(format!("Java {}", property("java.version = ")?), javac)
            })
        });
        found.ok_or_else(|| self.info().not_installed("a JDK, which has javac"))
    }

    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        let class_path = classes::class_path(program);
        let (result, main) = match &builder.suite_command {
            Some(command) => (build_with(command, program, builder)?, program.main.clone()),
            None => {
                let project = Project::of(program, &listed_sources(program)?, builder.is_source);
                (javac::build(&project, program, &class_path, builder)?, project.main)
            }
        };
        Ok(result.map(|mut compiled| {
            let folder = &program.recipe.layout.folder;
            let copies = format!("{folder}{SOURCES}/");
            compiled.files.retain(|name, _| !name.starts_with(&copies));
            if program.recipe.run.is_some() {
                compiled.env.set("CLASSPATH", &class_path);
            }
            let class = program.recipe.layout.module.clone();
            let class =
                class.unwrap_or_else(|| classes::main_class(&main, folder, &compiled.files));
            compiled.entry_point = vec!["-cp".to_owned(), class_path, class];
            compiled
        }))
    }

    fn run_command(&self, run: &Run, temp: &Path) -> Option<Args> {
        let mut temp_option = OsString::from("-Djava.io.tmpdir=");
        temp_option.push(temp);
        let java = Args::new(run.tools.others.first()?)
            .args(jvm::FLAGS)
            .args(&run.executable.recipe.runtime_flags)
            .arg(temp_option)
            .arg(format!("-Xss{}k", run.stack_kib().min(MAX_STACK_KIB)))
            .arg(format!("-Xmx{}k", (run.job.limits.memory >> 10).max(8192)));
        Some(java.args(&run.executable.entry_point))
    }

    fn call_harness(&self) -> Option<&'static dyn CallHarness> {
        Some(&calls::Harness)
    }

    fn batch_harness(&self) -> Option<&'static dyn BatchHarness> {
        Some(&batch::Harness)
    }

    fn links_with(&self, file: &str) -> Option<bool> {
        Some(self.info().has_extension(file))
    }

    fn source_of(&self, class: &str) -> Option<String> {
        Some(format!("{}.java", class.replace('.', "/")))
    }

    fn build_guess(&self, program: &Program) -> Option<String> {
        let is_other = |name: &String| *name != program.main && self.info().has_extension(name);
        let may_clash = program.recipe.build.is_none() && program.files.keys().any(is_other);
        may_clash.then(|| project::guess(program))?
    }

    fn explain_crash(&self, end: End, stderr: &str) -> Option<Failure> {
        let no_main = ["Error: Main method ", "error: can't find main("];
        if matches!(end, End::Exit(_)) && no_main.iter().any(|sign| stderr.contains(sign)) {
            let advice = "The class needs `public static void main(String[] args)`.";
            return Some(Failure::new("there is no `main` method").advise(advice));
        }
        let thrown = stderr.rsplit_once("Exception in thread \"main\" ")?.1;
        let exception = Exception::parse(thrown).filter(|_| end == UNCAUGHT)?;
        Some(exception.failure(match exception.name {
            "NoSuchElementException" if exception.details.contains("java.util.Scanner.") => Some(
                "A `Scanner` found nothing left to read. Does the program read too much, \
                 or create its `Scanner` more than once?",
            ),
            "StackOverflowError" => Some(ENDLESS_RECURSION),
            _ => None,
        }))
    }

    fn input_mistake(&self, sources: &[&Blob]) -> Option<InputMistake> {
        // A comment, or a buffered reader on standard input.
        let pattern = regex::bytes::regex!(
            r"(?-u)//.*|/\*(?s:.*?)\*/|(new\s+[\w.]*(?:Scanner|InputStreamReader)\s*\(\s*System\.in\b)"
        );
        let matches = sources.iter().flat_map(|source| pattern.captures_iter(source));
        (matches.filter(|found| found.get(1).is_some()).count() > 1).then_some(InputMistake {
            signs: &["NoSuchElementException", "java.util.Scanner."],
            advice: "The program creates more than one `Scanner` or reader on `System.in`. \
                     The first takes all the input and leaves none for a second `Scanner`. \
                     Create one, and use it everywhere.",
        })
    }
}

/// Runs the suite's command, and again without the unused sources if that fails.
fn build_with(command: &Args, program: &Program, builder: &Builder) -> BuildResult {
    let mut program = program.clone();
    let classes = format!("{}{CLASSES}/.keep", program.recipe.layout.folder);
    program.files.insert(classes, Blob::default());
    let result = (builder.run)(&program, &program.files, command)?;
    if result.is_err() {
        let unused = Project::of(&program, &[], builder.is_source).unused;
        program.files.retain(|name, _| !unused.contains(name));
        if !unused.is_empty()
            && let Ok(compiled) = (builder.run)(&program, &program.files, command)?
        {
            return Ok(Ok(compiled));
        }
    }
    Ok(result)
}
