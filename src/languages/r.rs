//! R, run by `Rscript`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use regex::bytes::{Regex, regex};

use super::build::{BuildResult, Builder};
use super::command::{Args, executable_name, operand};
use super::exception::{ENDLESS_RECURSION, UNCAUGHT};
use super::language::{Info, InputMistake, Language, Profile};
use super::run::Run;
use super::tools::{Packages, Tools, on_path, output_of};
use crate::model::{Blob, End, Failure, GraderError, LanguageId, Program};

/// Without this, R first runs the `.Rprofile` and reads the `.Renviron` of the current folder.
const VANILLA: &str = "--vanilla";
/// Our own scripts need no packages, which take most of the start-up time.
const RUN_SCRIPT: [&str; 3] = [VANILLA, "--default-packages=base", "-e"];

const QUERY: &str =
    "writeLines(c(R.version.string, R.home('bin'), R.home(), .Library.site, .Library))";
/// Prints one line for each package, which is empty if it is missing, and then the libraries.
const FIND_PACKAGES: &str = "writeLines(c(vapply(commandArgs(TRUE), function(name) \
    tryCatch(format(utils::packageVersion(name)), error = function(e) ''), ''), .libPaths()))";
const LOAD_PACKAGES: &str = "for (name in commandArgs(TRUE)) loadNamespace(name)";
const PARSE: &str = "invisible(parse(commandArgs(TRUE), keep.source = FALSE))";

pub struct R;

impl Language for R {
    fn info(&self) -> Info {
        Info {
            id: LanguageId("r"),
            aliases: &["R"],
            name: "R",
            extensions: &["r"],
            hello_world: ("hello.R", "writeLines('ok')"),
            starter: Some("main.R"),
            debian_package: "r-base-core",
            package_interpreter: Some("Rscript"),
            settings: &["R"],
            profile: Profile {
                startup_time: Duration::from_millis(500),
                extra_memory: 128 << 20,
                ..Profile::default()
            },
            out_of_memory: &["cannot allocate vector of size"],
            loads_files_by_path: true,
            was_custom: true,
            ..Info::default()
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        let found = on_path("Rscript").find_map(|rscript| {
            let output = output_of(&rscript, &[&RUN_SCRIPT[..], &[QUERY]].concat())?;
            let mut lines = output.lines();
            let version = lines.next()?.replacen(" version", "", 1);
            let main = Path::new(lines.next()?).join(executable_name("Rscript"));
            main.is_file().then(|| Tools::new(version, main).with_libraries(folders(lines)))
        });
        found.ok_or_else(|| self.info().not_installed("R, which has Rscript"))
    }

    fn find_packages(&self, rscript: &Path, names: &[String]) -> Result<Packages, GraderError> {
        let args =
            RUN_SCRIPT.into_iter().chain([FIND_PACKAGES]).chain(names.iter().map(|it| &**it));
        let output = output_of(rscript, &Vec::from_iter(args)).unwrap_or_default();
        let (mut lines, mut packages) = (output.lines(), Packages::default());
        for name in names {
            let version = lines.next().filter(|line| !line.is_empty()).ok_or_else(|| {
                GraderError(format!(
                    "the suite needs the R package `{name}`, which is not installed for {}: \
                     install it with install.packages(\"{name}\")",
                    rscript.display()
                ))
            })?;
            packages.versions.push(format!("{name} {version}"));
        }
        packages.paths = folders(lines);
        packages.env.set("R_LIBS", std::env::join_paths(&packages.paths).unwrap_or_default());
        packages.import_command = Some(script(rscript, LOAD_PACKAGES).args(names));
        Ok(packages)
    }

    fn package_requirement(&self, name: &str) -> Option<(String, String)> {
        Some((format!("Rscript -e 'library({name})'"), format!("r-cran-{}", name.to_lowercase())))
    }

    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        let Program { files, main, recipe } = program;
        // R runs one statement at a time. What follows these need not be code, and may never run.
        let may_skip_text = [console_read(), regex!(r"(?m-u)^q(uit)?\(")];
        let is_all_code = !may_skip_text.iter().any(|it| it.is_match(&code(&files[main])));
        let check = script(&builder.tools.main, PARSE).arg(operand(main, recipe));
        builder.compile(program, (is_all_code && recipe.run.is_none()).then_some(check))
    }

    fn run_command(&self, run: &Run, _temp: &Path) -> Option<Args> {
        let rscript = Args::new(&run.tools.main).arg(VANILLA);
        Some(rscript.args(&run.executable.recipe.flags).arg(run.main()))
    }

    fn explain_crash(&self, end: End, stderr: &str) -> Option<Failure> {
        let errors = stderr.trim_end().strip_suffix("Execution halted")?;
        let known = [
            ("unable to install packages", "Remove `install.packages()`: it does not work here."),
            ("there is no package called", "It loads a package that is not installed here."),
            ("cannot change working directory", "Remove `setwd()`, and use relative paths."),
            ("infinite recursion", ENDLESS_RECURSION),
            ("C stack usage", ENDLESS_RECURSION),
            ("node stack overflow", ENDLESS_RECURSION),
        ];
        let advice = known.iter().find(|(sign, _)| errors.contains(sign)).map(|it| it.1.to_owned());
        (end == UNCAUGHT).then(|| Failure { advice, ..Failure::new("stopped with an error") })
    }

    fn input_mistake(&self, sources: &[&Blob]) -> Option<InputMistake> {
        let code = sources.iter().map(|source| code(source)).collect::<Vec<_>>().join(&b'\n');
        let opens = regex!(r#"["'](/dev/)?stdin["']"#).find_iter(&code).count();
        // An indented read of one line is in a loop or a function, so it probably runs again.
        let repeats = regex!(r#"(?m-u)^[ \t].*["']stdin["']\)?, *(n\w* *= *)?1L?\b"#);
        let advice = if opens == 0 && console_read().is_match(&code) {
            "In a script, `readline()`, `scan()` and `stdin()` do not read the input. \
             Use `lines <- readLines(\"stdin\")`."
        } else if opens > 1 || repeats.is_match(&code) {
            "If the program opens `\"stdin\"` more than once, the first read takes all the input. \
             Open it once with `input <- file(\"stdin\", \"r\")`, and read from `input`."
        } else {
            return None;
        };
        Some(InputMistake { signs: &[], advice })
    }
}

/// The command that runs our own `code`. An error prints its message and nothing else.
fn script(rscript: &Path, code: &str) -> Args {
    let report = "function(e) { message(conditionMessage(e)); quit(status = 1) }";
    Args::new(rscript).args(RUN_SCRIPT).arg(format!("tryCatch({code}, error = {report})"))
}

fn folders<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    lines.map(PathBuf::from).filter(|path| path.is_absolute() && path.is_dir()).collect()
}

/// The source without the lines that are comments.
fn code(source: &[u8]) -> Vec<u8> {
    regex!(r"(?m-u)^[ \t]*#.*").replace_all(source, b"").into_owned()
}

/// Matches a read from the console. Under `Rscript`, that gives nothing, or the script's next lines.
fn console_read() -> &'static Regex {
    regex!(
        r#"(?x-u) \b(readline|stdin)\( | \breadLines\((\)|n\s*=)
        | \bscan\((\)|(file\s*=\s*)?(""|'')|(what|n|nmax|nlines|quiet|sep)\s*=)"#
    )
}
