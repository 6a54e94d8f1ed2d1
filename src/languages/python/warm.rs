//! Runs Python, cold or warm. A cold `python3 file.py` defines what is right; a warm
//! run is a fork of a waiting interpreter, and is used only where it gives the same.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use crate::exec::{Built, Toolchain, commands};
use crate::model::{Blob, Driver, Files, Job, Language};
use crate::runtime::{self, Value};
use crate::sandbox::{Command, Conditions, Sandbox};

/// Where that code lies within the folder for temporary files.
const KIT: &str = ".markwell";

/// Loaded ahead, up to the last rank from which a program imports. Each module makes every fork
/// dearer, and each choice of them needs its own server. None starts a thread or an exit hook.
pub const COMMON_MODULES: [&[&str]; 4] = [
    &["__future__", "bisect", "heapq", "itertools", "math", "operator"],
    &["collections", "copy", "datetime", "functools"],
    &["enum", "json", "random", "re", "string", "typing"],
    &["dataclasses", "fractions"],
];

/// What the build learned about a Python program.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    /// The main file, compiled; or empty, if each run must compile it. With none, it runs cold.
    pub code: Option<Blob>,
    /// How many ranks of [`COMMON_MODULES`] to load ahead.
    pub ranks: usize,
    pub may_use_threads: bool,
    /// It raises its recursion limit or starts other programs, so the usual stack may not do.
    pub may_need_stack: bool,
    pub may_need_shared_paths: bool,
}

/// All that sets one warm interpreter apart from another.
#[derive(Clone, PartialEq, Eq)]
pub struct Server {
    driver: Option<(&'static str, Blob)>,
    pub ranks: usize,
    dialogue: bool,
    processes: u32,
    heap: Option<u64>,
    conditions: Conditions,
}

impl Server {
    /// The server that can stand in for a cold run of this job, if there is one.
    pub fn for_job(
        built: &Built,
        job: &Job,
        dialogue: bool,
        conditions: Conditions,
    ) -> Option<Self> {
        let (recipe, traits) = (&built.recipe, built.python.as_ref()?);
        let version = &built.toolchain.tools.version;
        let minor = version.strip_prefix("CPython 3.").and_then(|rest| rest.split('.').next());
        let modern = minor.and_then(|minor| minor.parse::<u32>().ok()) >= Some(8);
        let able = match job.driver {
            Some(_) => modern || version.starts_with("CPython 2.7."),
            None => modern && traits.code.is_some() && !job.files.contains_key(&built.main),
        };
        let plain = recipe.flags.is_empty() && recipe.run.is_none() && !built.needs_cold_start();
        (able && plain).then(|| Self {
            driver: job.driver.as_ref().map(|driver| (driver.name, driver.source.clone())),
            ranks: if job.driver.is_some() || shadows(built, job) { 0 } else { traits.ranks },
            dialogue,
            processes: job.limits.processes,
            heap: heap(built, job),
            conditions,
        })
    }

    pub fn start(&self, cell: &mut dyn Sandbox, toolchain: &Toolchain) -> io::Result<()> {
        let mut files = kit();
        let mut words =
            vec![toolchain.tools.main.clone().into(), script(cell, "markwell_serve.py")];
        if let Some((name, source)) = &self.driver {
            files.insert(format!("{KIT}/driver"), source.clone());
            words.extend(["driver", name].map(OsString::from));
        } else {
            words.push("program".into());
            words.extend(COMMON_MODULES[..self.ranks].concat().into_iter().map(OsString::from));
        }
        let mut env = commands::environment(cell, toolchain);
        env.extend(environment(cell, 0, self.dialogue));
        cell.temp().reset(&files)?;
        let command = Command { words, env, processes: self.processes, heap: self.heap };
        cell.serve(&command, self.conditions)
    }
}

/// What a server's child is told: a list of byte strings, in the format of Python's `marshal`.
pub fn request(built: &Built, job: &Job) -> Vec<u8> {
    let code = built.python.as_ref().and_then(|traits| traits.code.as_ref());
    let payload = job.driver.as_ref().map(|driver| &driver.request).or(code);
    let (seed, main) = (job.seed.to_string(), commands::operand(&built.main));
    let mut fields = vec![payload.map_or(&[][..], |blob| blob), seed.as_bytes(), main.as_bytes()];
    fields.extend(job.args.iter().map(String::as_bytes));
    runtime::wire::encode(&Value::List(
        fields.into_iter().map(|it| Value::Bytes(it.into())).collect(),
    ))
}

/// The temporary files that a cold run starts with.
pub fn cold_files(driver: Option<&Driver>) -> Files {
    let mut files = kit();
    if let Some(driver) = driver {
        files.insert(format!("{KIT}/driver"), driver.source.clone());
        files.insert(format!("{KIT}/request"), driver.request.clone());
    }
    files
}

/// What comes before the program's name when a driver runs cold.
pub fn driver_words(cell: &dyn Sandbox, driver: &Driver) -> [OsString; 2] {
    [script(cell, "markwell_drive.py"), driver.name.into()]
}

pub fn environment(cell: &dyn Sandbox, seed: u64, dialogue: bool) -> Vec<(String, OsString)> {
    let mut env = vec![
        ("PYTHONPATH", cell.temp().inside.join(KIT).into()),
        ("MARKWELL_SEED", seed.to_string().into()),
    ];
    env.extend(dialogue.then(|| ("PYTHONUNBUFFERED", "1".into())));
    env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// The size at which CPython gets a `MemoryError`. Threads' stacks count towards it
/// though they are barely touched, so a program that may start many is given room.
/// With a large stack, or for other runtimes that it starts, no room would be enough.
pub fn heap(built: &Built, job: &Job) -> Option<u64> {
    let traits = built.python.as_ref().filter(|_| !may_need_stack(built, job));
    let traits = traits.filter(|_| !built.toolchain.tools.is_jython())?;
    let stacks = if traits.may_use_threads { u64::from(job.limits.processes) + 8 } else { 8 };
    Some(job.limits.memory.saturating_add(stacks * (8 << 20)))
}

/// Whether a program may need more than the usual stack. Only Python's source can rule it out.
pub fn may_need_stack(built: &Built, job: &Job) -> bool {
    let in_case = || job.driver.as_ref().is_some_and(|it| super::check::DEEP.is_match(&it.request));
    built.python.as_ref().is_none_or(|traits| traits.may_need_stack || in_case())
}

/// Whether it may use `/dev/shm`, `/tmp` or `/etc/passwd`.
pub fn may_need_shared_paths(built: &Built) -> bool {
    built.python.as_ref().is_none_or(|traits| traits.may_need_shared_paths)
}

pub fn is_python(language: Option<Language>) -> bool {
    matches!(language, Some(Language::Python | Language::Python2))
}

fn kit() -> Files {
    runtime::host_scripts().map(|(name, text)| (format!("{KIT}/{name}"), text)).collect()
}

fn script(cell: &dyn Sandbox, name: &str) -> OsString {
    cell.temp().inside.join(KIT).join(name).into()
}

/// Whether a file of the program's would be imported in place of one of the library's.
fn shadows(built: &Built, job: &Job) -> bool {
    let modules = &built.toolchain.tools.modules;
    let parts = built.files.keys().chain(job.files.keys()).flat_map(|name| name.split('/'));
    parts.filter_map(|part| Path::new(part).file_stem()?.to_str()).any(|stem| {
        let with_suffix = format!("{stem}.");
        let next = modules.range(with_suffix.clone()..).next();
        modules.contains(stem) || next.is_some_and(|name| name.starts_with(&with_suffix))
    })
}
