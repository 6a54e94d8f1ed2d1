//! The build of a Python program: the interpreter's own check of its syntax.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::warm::{COMMON_MODULES, Traits};
use crate::exec::build::limits;
use crate::exec::{Build, Built, Runner};
use crate::model::{Blob, End, GraderError, Job, Language, text};

static IMPORTS_FROM_RANK: LazyLock<[Regex; COMMON_MODULES.len()]> = LazyLock::new(|| {
    COMMON_MODULES.map(|rank| {
        let modules = rank.join("|");
        pattern(&format!(r"(?m)^[ \t]*(from|import)[ \t]([\w \t,.]*[ \t,])?({modules})\b"))
    })
});
/// These would be there without an import of their own, if other modules were loaded ahead.
static SUBMODULES: LazyLock<Regex> = LazyLock::new(|| pattern(r"collections\.abc"));
static THREADS: LazyLock<Regex> =
    LazyLock::new(|| pattern("[Tt]hread|concurrent|multiprocessing|asyncio"));
const STARTS_PROGRAMS: &str = r"subprocess|\b(system|popen|exec[lv]p?e?|posix_spawnp?)\(";
pub static DEEP: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("setrecursionlimit|{STARTS_PROGRAMS}")));
static SHARED_PATHS: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"multiprocessing|ProcessPool|ctypes|/dev/shm|/tmp|\b(pwd|grp|getpass)\b";
    pattern(&format!("{names}|{STARTS_PROGRAMS}"))
});
/// A program that looks at the frames below its own, or at the collector, would see the server.
static INTROSPECTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) _getframe | f_back | (print|extract|format|walk)_stack | stack_?(info|level)
        | set(trace|profile) | orig_argv | (import|from)\s[\w\x20,]*\b(inspect|gc|weakref)\b",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

pub fn check(runner: &Runner, mut built: Built) -> Result<Build, GraderError> {
    let mut traits = survey(&built);
    built.python = Some(traits.clone());
    if built.recipe.run.is_some() || built.recipe.build.is_some() {
        return Ok(Build::Ready(built));
    }
    let driver = crate::runtime::syntax_check();
    let job = Job { driver: Some(driver), limits: limits(), ..Job::default() };
    let checked = runner.run(&built, &job)?;
    if let Some(why) = checked.interference.obstacle().filter(|_| checked.end != End::Exit(0)) {
        return Err(GraderError(why));
    }
    let source = &built.files[&built.main];
    // Reading a file is stricter about encodings than `compile` is.
    let readable = built.recipe.language == Some(Language::Python2)
        || (str::from_utf8(source).is_ok() && !source.contains(&0));
    match checked.reply.split_first() {
        None => {
            let (name, why) = (&built.toolchain.name, text::excerpt(&checked.stderr));
            return Err(GraderError(format!("{name} does not start ({:?}): {why}", checked.end)));
        }
        Some((b'>', [b'+', code @ ..])) if readable && checked.end == End::Exit(0) => {
            // A warning from the compiler belongs in each run's own error output.
            let code = if checked.stderr.is_empty() { code } else { &[] };
            traits.code = (!mentions(&built, &INTROSPECTS)).then(|| Blob::new(code.to_vec()));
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
    let last = IMPORTS_FROM_RANK.iter().rposition(|rank| mentions(built, rank));
    Traits {
        code: None,
        ranks: last.filter(|_| !mentions(built, &SUBMODULES)).map_or(0, |last| last + 1),
        may_use_threads: mentions(built, &THREADS),
        may_need_stack: mentions(built, &DEEP),
        may_need_shared_paths: mentions(built, &SHARED_PATHS),
    }
}

fn mentions(built: &Built, pattern: &Regex) -> bool {
    let is_source = |name: &str| name == built.main || name.ends_with(".py");
    built.files.iter().any(|(name, text)| is_source(name) && pattern.is_match(text))
}

/// The interpreter's words if it will not start the file. It then shows no traceback.
fn refusal(runner: &Runner, built: &Built) -> Result<Option<Vec<u8>>, GraderError> {
    let ran = runner.run(built, &Job::default())?;
    let words = String::from_utf8_lossy(&ran.stderr);
    let named = ["SyntaxError", "IndentationError", "TabError"].iter().any(|it| words.contains(it));
    let refused = ran.end != End::Exit(0) && named && !words.contains("Traceback (most recent");
    Ok(refused.then_some(ran.stderr))
}
