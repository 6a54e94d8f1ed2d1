//! The build of a Python program: the interpreter's own check of its syntax.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{COMMON_MODULES, SOURCES, Traits};
use crate::model::{Blob, Driver, End, Fault, Job, Language, text};
use crate::run::build::limits;
use crate::run::{Build, Built, Runner};

static IMPORTS_COMMON: LazyLock<Regex> = LazyLock::new(|| {
    let modules = COMMON_MODULES.join("|");
    pattern(&format!(r"(?m)^[ \t]*(from|import)[ \t]([\w \t,.]*[ \t,])?({modules})\b"))
});
static THREADS: LazyLock<Regex> =
    LazyLock::new(|| pattern("[Tt]hread|concurrent|multiprocessing|asyncio"));
/// A program that looks at the frames below its own would see the server's.
static INTROSPECTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"_getframe|_stack\b|import inspect|from inspect|stack_info|set(trace|profile)|orig_argv",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

pub fn check(runner: &Runner, mut built: Built) -> Result<Build, Fault> {
    let mut traits = survey(&built);
    built.python = Some(traits.clone());
    if built.recipe.run.is_some() || built.recipe.build.is_some() {
        return Ok(Build::Ready(built));
    }
    let source = Blob::new(SOURCES[3].1);
    let driver = Driver { name: "markwell_check", source, request: Blob::default() };
    let job = Job { driver: Some(driver), limits: limits(), ..Job::default() };
    let checked = runner.run(&built, &job)?;
    let source = &built.files[&built.main];
    // Reading a file is stricter about encodings than `compile` is.
    let readable = built.recipe.language == Some(Language::Python2)
        || (str::from_utf8(source).is_ok() && !source.contains(&0));
    match checked.reply.split_first() {
        None => {
            let (name, why) = (&built.toolchain.name, text::excerpt(&checked.stderr));
            return Err(Fault(format!("{name} does not start ({:?}): {why}", checked.end)));
        }
        Some((b'>', [b'+', code @ ..])) if readable && checked.end == End::Exit(0) => {
            // A warning from the compiler belongs in each run's own error output.
            let quiet = checked.stderr.is_empty() && !code.is_empty();
            traits.code =
                (quiet && !INTROSPECTS.is_match(source)).then(|| Blob::new(code.to_vec()));
        }
        Some(_) => {
            if let Some(words) = refusal(runner, &built)? {
                return Ok(Build::Failed(words));
            }
        }
    }
    built.python = Some(traits);
    Ok(Build::Ready(built))
}

fn survey(built: &Built) -> Traits {
    let is_source = |name: &String| *name == built.main || name.ends_with(".py");
    let sources = || built.files.iter().filter(|(name, _)| is_source(name)).map(|(_, text)| text);
    Traits {
        code: None,
        imports_common: IMPORTS_COMMON.is_match(&built.files[&built.main]),
        may_use_threads: sources().any(|text| THREADS.is_match(text)),
    }
}

/// The interpreter's words if it will not start the file. It then shows no traceback.
fn refusal(runner: &Runner, built: &Built) -> Result<Option<Vec<u8>>, Fault> {
    let ran = runner.run(built, &Job::default())?;
    let words = String::from_utf8_lossy(&ran.stderr);
    let named = ["SyntaxError", "IndentationError", "TabError"].iter().any(|it| words.contains(it));
    let refused = ran.end != End::Exit(0) && named && !words.contains("Traceback (most recent");
    Ok(refused.then_some(ran.stderr))
}
