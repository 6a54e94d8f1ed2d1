//! Runs Python, cold or warm. A cold `python3 file.py` defines what is correct. A warm run is a
//! fork of a waiting interpreter, and is used only where it gives the same result.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::{Regex, regex};

use super::imports;
use super::preload::{self, Modules, sources};
use crate::languages::command::{Args, Environment};
use crate::languages::jvm;
use crate::languages::run::{Executable, Needs, Run, Runtime, Server};
use crate::model::{Blob, Driver, Files, Job};
use crate::runtime::{self, Value, wire};

/// The folder of our Python code, within the folder for temporary files.
const HOST_FOLDER: &str = ".markwell";

/// A server loads these groups up to the last one that the program imports from. Each module makes
/// every fork slower, and each choice needs its own server. None starts a thread or an exit hook.
const PRELOAD_GROUPS: [&[&str]; 4] = [
    &["__future__", "bisect", "heapq", "itertools", "math", "operator"],
    &["collections", "copy", "datetime", "functools"],
    &["enum", "json", "random", "re", "string", "typing"],
    &["dataclasses", "fractions"],
];

static IMPORTS_FROM_GROUP: LazyLock<[Regex; PRELOAD_GROUPS.len()]> = LazyLock::new(|| {
    PRELOAD_GROUPS.map(|group| {
        let import = r"(?m-u)^[ \t]*(from|import)[ \t]([\w \t,.]*[ \t,])?";
        Regex::new(&format!(r"{import}({})\b", group.join("|"))).expect("the pattern is valid")
    })
});

/// What the build learned about a Python program.
#[derive(Clone)]
pub struct PythonRuntime {
    /// The compiled main file; empty if each run must compile it. With `None`, it runs cold.
    pub code: Option<Blob>,
    /// How many of the [`PRELOAD_GROUPS`] to load.
    pub preloaded: usize,
    /// The modules of packages that the program imports, if they can be loaded before it starts.
    pub imported: Modules,
    /// An installed package may load a library that works only if its symbols are resolved late.
    pub uses_only_standard_modules: bool,
    pub may_use_threads: bool,
    pub may_need_stack: bool,
    pub may_need_shared_paths: bool,
}

impl PythonRuntime {
    pub fn for_program(executable: &Executable) -> Self {
        let has = |pattern| mentions(executable, pattern);
        // With other modules preloaded, this submodule would work without its own import.
        let needs_own_import = || has(regex!(r"collections\.abc"));
        // `turtle` imports most of what these modules do.
        let uses_turtle = has(regex!(r"(?m-u)^[ \t]*(from|import)[ \t]+turtle\b"));
        let last_group = IMPORTS_FROM_GROUP.iter().rposition(|it| uses_turtle || has(it));
        let shared_paths =
            regex!(r"(?-u)multiprocessing|ProcessPool|ctypes|/dev/shm|/tmp|\b(pwd|grp|getpass)\b");
        Self {
            code: None,
            preloaded: last_group.filter(|_| !needs_own_import()).map_or(0, |last| last + 1),
            imported: preload::imported(executable),
            uses_only_standard_modules: sources(executable)
                .all(|source| imports::are_standard_or_own(source, &executable.files)),
            may_use_threads: has(regex!("[Tt]hread|concurrent|multiprocessing|asyncio")),
            may_need_stack: sources(executable).any(|source| may_need_stack(source)),
            may_need_shared_paths: has(shared_paths) || has(starts_programs()),
        }
    }
}

impl Runtime for PythonRuntime {
    fn needs(&self, Run { tools, job, .. }: &Run) -> Needs {
        let large_stack =
            self.may_need_stack || job.driver.iter().any(|it| may_need_stack(&it.request));
        // Thread stacks count towards the heap limit although they are barely used, so they get
        // extra room. No room would be enough for a large stack, or for another runtime.
        let stacks = if self.may_use_threads { u64::from(job.limits.processes) + 8 } else { 8 };
        let heap_limit = (!large_stack && !tools.is_jython())
            .then(|| job.limits.memory.saturating_add(stacks * (8 << 20)));
        Needs { large_stack, shared_paths: self.may_need_shared_paths, heap_limit }
    }

    fn temp_files(&self, job: &Job) -> Files {
        let driver = job.driver.iter();
        host_files(driver.flat_map(|it| [("driver", &it.source), ("request", &it.request)]))
    }

    fn set_variables(&self, env: &mut Environment, run: &Run, temp: &Path) {
        if run.tools.is_jython() && !run.executable.recipe.env.contains_key(jvm::OPTIONS_VARIABLE) {
            let (flags, heap) = (jvm::FLAGS.join(" "), (run.job.limits.memory >> 10) + 65536);
            env.set(jvm::OPTIONS_VARIABLE, format!("{flags} -XX:TieredStopAtLevel=1 -Xmx{heap}k"));
        }
        set_host_variables(env, temp, run.job.seed, run.unbuffered);
    }

    fn driver_command(&self, run: &Run, driver: &Driver, temp: &Path) -> Args {
        let python = Args::new(&run.tools.main).args(&run.executable.recipe.flags);
        let script = temp.join(HOST_FOLDER).join("markwell_drive.py");
        python.arg(script).args([driver.name, &run.main()])
    }

    fn server(&self, run: &Run) -> Option<Server> {
        let Run { executable, tools, job, unbuffered, .. } = *run;
        let minor = tools.version.strip_prefix("CPython 3.").and_then(|it| it.split('.').next());
        let is_recent = minor.and_then(|minor| minor.parse::<u32>().ok()) >= Some(8);
        let can_fork = match job.driver {
            Some(_) => is_recent || tools.version.starts_with("CPython 2.7."),
            None => is_recent && self.code.is_some() && !job.files.contains_key(&executable.main),
        };
        let is_check = job.driver.as_ref().is_some_and(|it| it.name == runtime::SYNTAX_CHECK);
        let can_preload = is_recent && !is_check && !shadows_library(run);
        let packages = if can_preload { preload::for_run(&self.imported, run) } else { Vec::new() };
        // A package imports most of the groups itself.
        let needs_groups = can_preload && job.driver.is_none() && packages.is_empty();
        can_fork.then(|| Server {
            packages,
            driver: job.driver.as_ref().map(|driver| (driver.name, driver.source.clone())),
            preloaded: if needs_groups { self.preloaded } else { 0 },
            binds_early: needs_groups
                && executable.main.ends_with(".py")
                && self.uses_only_standard_modules,
            unbuffered,
        })
    }

    fn server_setup(&self, server: &Server, env: &mut Environment, temp: &Path) -> (Args, Files) {
        set_host_variables(env, temp, 0, server.unbuffered);
        if server.binds_early {
            env.set("LD_BIND_NOW", "1");
        }
        let serve = Args::new(temp.join(HOST_FOLDER).join("markwell_serve.py"));
        let command = match &server.driver {
            Some((name, _)) => serve.args(["driver", name]),
            None => serve.arg("program").args(PRELOAD_GROUPS[..server.preloaded].concat()),
        };
        (
            command.args(&server.packages),
            host_files(server.driver.iter().map(|(_, source)| ("driver", source))),
        )
    }

    fn fork_request(&self, run: &Run) -> Vec<u8> {
        let payload = run.job.driver.as_ref().map(|it| &it.request).or(self.code.as_ref());
        let payload = Value::Bytes(payload.map_or_else(Vec::new, |blob| blob.to_vec()));
        let is_python2 = run.tools.version.starts_with("CPython 2.");
        let text = |it: String| if is_python2 { Value::Bytes(it.into()) } else { Value::Str(it) };
        let arguments = [run.main()].into_iter().chain(run.job.args.clone()).map(text).collect();
        let seed = Value::Int(run.job.seed.into());
        wire::encode(&Value::Tuple(vec![payload, seed, Value::List(arguments)]))
    }
}

/// A program that looks at the frames below its own, or at the collector, would see the server.
pub fn introspects(executable: &Executable) -> bool {
    let pattern = regex!(
        r"(?x-u) _getframe | f_back | (print|extract|format|walk)_stack | stack_?(info|level)
        | set(trace|profile) | orig_argv | (import|from)\s[\w\x20,]*\b(inspect|gc|weakref)\b"
    );
    mentions(executable, pattern)
}

fn starts_programs() -> &'static Regex {
    regex!(r"(?-u)subprocess|\b(system|popen|exec[lv]p?e?|posix_spawnp?)\(")
}

fn may_need_stack(code: &[u8]) -> bool {
    regex!("setrecursionlimit").is_match(code) || starts_programs().is_match(code)
}

fn mentions(executable: &Executable, pattern: &Regex) -> bool {
    sources(executable).any(|source| pattern.is_match(source))
}

/// The host scripts, and `extra` files beside them.
fn host_files<'a>(extra: impl Iterator<Item = (&'static str, &'a Blob)>) -> Files {
    let files = runtime::host_scripts().chain(extra.map(|(name, blob)| (name, blob.clone())));
    files.map(|(name, blob)| (format!("{HOST_FOLDER}/{name}"), blob)).collect()
}

fn set_host_variables(env: &mut Environment, temp: &Path, seed: u64, unbuffered: bool) {
    env.set("PYTHONPATH", temp.join(HOST_FOLDER));
    env.set("MARKWELL_SEED", seed.to_string());
    if unbuffered {
        env.set("PYTHONUNBUFFERED", "1");
    }
}

/// Whether one of the program's files would be imported instead of a library module.
fn shadows_library(Run { executable, tools, job, .. }: &Run) -> bool {
    let parts = executable.files.keys().chain(job.files.keys()).flat_map(|name| name.split('/'));
    parts.filter_map(|part| Path::new(part).file_stem()?.to_str()).any(|stem| {
        let with_suffix = format!("{stem}.");
        let next = tools.modules.range(with_suffix.clone()..).next();
        tools.modules.contains(stem) || next.is_some_and(|name| name.starts_with(&with_suffix))
    })
}
