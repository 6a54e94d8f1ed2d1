//! Chooses the packages that a warm interpreter loads before it forks.
//!
//! It loads those that the program imports. Once the program has passed its own imports, a fork is
//! in the state of a cold run, so only the code before them could see a difference.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::{Regex, regex};

use super::imports::{self, Import};
use crate::languages::run::{Executable, Run};
use crate::model::{Blob, path};

pub type Modules = BTreeSet<String>;

/// Slow packages that can be loaded before a fork: they print nothing and leave no thread running.
const FORK_SAFE: &str =
    "PIL datascience matplotlib networkx numpy pandas scipy seaborn sklearn sympy";

/// Their slow parts. A program chooses among these, so it can't make a server run any other module.
const SLOW_PARTS: &str = "PIL.Image matplotlib.pyplot scipy.integrate scipy.interpolate scipy.linalg \
    scipy.optimize scipy.signal scipy.sparse scipy.spatial scipy.special scipy.stats \
    sklearn.cluster sklearn.datasets sklearn.ensemble sklearn.linear_model sklearn.metrics \
    sklearn.model_selection sklearn.neighbors sklearn.preprocessing sklearn.svm sklearn.tree";

/// What a module imports, at once or when it is first used. No entry adds to an earlier one.
/// Programs that differ only in these share a server.
const BROUGHT: [(&str, &str); 8] = [
    ("datascience", "matplotlib matplotlib.pyplot pandas"),
    ("seaborn", "matplotlib matplotlib.pyplot pandas"),
    (PYPLOT, "matplotlib.backends.backend_agg"),
    ("matplotlib", "numpy"),
    ("pandas", "numpy"),
    ("sklearn", "numpy"),
    ("scipy", "numpy"),
    ("numpy", "numpy.ma numpy.random"),
];

const PYPLOT: &str = "matplotlib.pyplot";
const PLOT_DRIVER: &str = "markwell_plot";

/// Packages with parts that work without their own import once another package has imported them.
const WITH_PARTS: &str = "collections|concurrent|ctypes|dateutil|email|encodings|html|http|importlib\
    |logging|matplotlib|multiprocessing|PIL|sklearn|unittest|urllib|xml";

pub fn is_fork_safe(module: &str) -> bool {
    FORK_SAFE.split(' ').any(|it| it == package_of(module))
}

pub fn with_brought(mut modules: Modules) -> Modules {
    for (module, brought) in BROUGHT {
        if modules.contains(module) {
            modules.extend(brought.split(' ').map(String::from));
        }
    }
    modules
}

/// The modules that the program imports and a server may load. There are none if the program
/// could tell that they were loaded before it started.
pub fn imported(executable: &Executable) -> Modules {
    let (mut modules, mut importers) = (Modules::new(), Vec::new());
    let sources = reachable_sources(executable);
    for (source, imports) in &sources {
        for import in imports {
            let own = import.modules().filter(|it| may_load(it, &executable.recipe.packages));
            let own = Vec::from_iter(own);
            importers.extend((!own.is_empty()).then_some((*source, import)));
            modules.extend(own);
        }
    }
    let Some(&(last_source, last)) = importers.last() else { return modules };
    let mentions = |pattern: &Regex| sources.iter().any(|(source, _)| pattern.is_match(source));
    // pandas imports it for the first plot.
    let plots_later = modules.contains("pandas")
        && !modules.contains(PYPLOT)
        && mentions(regex!(r"(?-u)\.(plot|hist|boxplot)[.(]"));
    if plots_later {
        modules.extend(["matplotlib", PYPLOT].map(String::from));
    }
    let are_certain = !plots_later
        && importers.iter().all(|&(source, import)| {
            std::ptr::eq(source, last_source) && import.is_top_level(source)
        });
    let is_noticed = sources.iter().any(|&(source, _)| {
        let has_imports = are_certain && std::ptr::eq(source, last_source);
        may_notice(if has_imports { &source[..last.start] } else { source })
    });
    if is_noticed { Modules::new() } else { modules }
}

/// The modules to load for one run of a program that has `imported` these.
pub fn for_run(imported: &Modules, run: &Run) -> Vec<String> {
    let Run { executable, tools, packages, job, .. } = *run;
    let is_installed = |module: &&String| {
        tools.modules.contains(package_of(module)) || packages.preloaded.contains(module)
    };
    let request = job.driver.as_ref().map(|driver| &driver.request[..]);
    let mut modules = Modules::from_iter(imported.iter().filter(is_installed).cloned());
    // The instructor's code may run before the program's imports.
    let support = executable.recipe.layout.support.iter().filter(|name| name.ends_with(".py"));
    let support = support.filter_map(|name| Some(&executable.files.get(name)?[..]));
    let mut earlier = request.into_iter().chain(support.filter(|_| request.is_some()));
    if !modules.is_empty()
        && (earlier.any(may_notice) || job.files.keys().any(|it| it.ends_with(".py")))
    {
        modules.clear();
    }
    // The imports of a notebook, and of the instructor's code, are not followed.
    if (request.is_some() || !executable.main.ends_with(".py")) && names_listed_package(run) {
        modules.extend(packages.preloaded.iter().cloned());
    }
    let mut names = executable.files.keys().chain(job.files.keys());
    if modules.contains("matplotlib") && names.any(|name| path::name(name) == "matplotlibrc") {
        return Vec::new();
    }
    with_brought(modules).into_iter().collect()
}

pub fn package_of(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}

fn may_load(module: &str, listed: &[String]) -> bool {
    let is_known = |list: &str| list.split(' ').any(|it| it == module);
    is_known(FORK_SAFE)
        || is_known(SLOW_PARTS)
        || (is_fork_safe(module) && listed.iter().any(|it| it == module))
}

/// The main file and all other Python files.
pub fn sources(executable: &Executable) -> impl Iterator<Item = &Blob> {
    let is_source = |name: &str| name == executable.main || name.ends_with(".py");
    executable.files.iter().filter(move |(name, _)| is_source(name)).map(|(_, source)| source)
}

fn names_listed_package(Run { executable, packages, job, .. }: &Run) -> bool {
    let mut texts = sources(executable).chain(job.driver.iter().map(|driver| &driver.request));
    let names_one = |text: &[u8]| {
        let mut words = FORK_SAFE_NAME.find_iter(text).map(|it| it.as_bytes());
        words.any(|word| packages.preloaded.iter().any(|it| package_of(it).as_bytes() == word))
    };
    !packages.preloaded.is_empty()
        && (job.driver.iter().any(|it| it.name == PLOT_DRIVER) || texts.any(|it| names_one(it)))
}

static FORK_SAFE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&FORK_SAFE.replace(' ', "|")).expect("the pattern is valid"));

/// The main file and the files whose names it imports, directly or not, each with its imports.
fn reachable_sources(executable: &Executable) -> Vec<(&[u8], Vec<Import>)> {
    let (mut found, mut names) = (Vec::new(), BTreeSet::new());
    if !executable.main.ends_with(".py")
        || !sources(executable).any(|it| FORK_SAFE_NAME.is_match(it))
    {
        return found;
    }
    let mut unread = Vec::from_iter(executable.files.iter().filter(|it| it.0.ends_with(".py")));
    let is_reached = |file: &str, names: &BTreeSet<String>| {
        let module = file.trim_end_matches(".py").trim_end_matches("/__init__");
        file == executable.main || names.contains(path::name(module))
    };
    while let Some(at) = unread.iter().position(|(file, _)| is_reached(file, &names)) {
        let source = &unread.swap_remove(at).1[..];
        let imports = imports::read(source);
        let modules = imports.iter().flat_map(Import::modules);
        names.extend(modules.filter_map(|it| it.rsplit('.').next().map(String::from)));
        found.push((source, imports));
    }
    found
}

/// Whether this code could change what importing a package does, or see that it has been imported.
fn may_notice(code: &[u8]) -> bool {
    static SENSITIVE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!(
            r"(?x-u) environ | putenv | chdir | matplotlibrc | builtins | __import__ | meta_path
            | sys(\.|\x20import.*)modules | filterwarnings | simplefilter | (catch_|reset)warnings | basicConfig
            | \bstd(in|out|err)\s*= | redirect_std | setlocale | setrlimit
            | setrecursionlimit\(\d{{1,3}}\) | \.abc\b | \b({WITH_PARTS})(\.\w|\x20+as\b)"
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    // Comments, the imports of parts, and uses that come out the same.
    let harmless = regex!(
        r#"(?xm-u) ^[\x20\t]*\#.* | \b(from|import)[\x20\t]+\w+\.[\w.]+
        | \bcollections\.(Counter|OrderedDict|defaultdict|deque|namedtuple)\b
        | \bunittest\.(TestCase|main|skip)
        | \bmatplotlib\.use\(['"][Aa]gg['"]\)"#
    );
    SENSITIVE.is_match(&harmless.replace_all(code, &b" "[..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(files: &[(&str, &str)]) -> String {
        let files = files
            .iter()
            .map(|&(name, text)| (name.to_owned(), Blob::new(text.to_owned())))
            .collect();
        let executable = Executable { files, main: "a.py".into(), ..Executable::default() };
        Vec::from_iter(imported(&executable)).join(" ")
    }

    #[test]
    fn only_what_the_program_imports_is_loaded() {
        for (source, expected) in [
            ("import math  # not pandas", ""),
            ("import sys, numpy as np", "numpy"),
            ("import matplotlib", "matplotlib"),
            ("from matplotlib import pyplot as plt", "matplotlib matplotlib.pyplot"),
            ("from scipy.stats.mstats import gmean", "scipy scipy.stats"),
            ("import sympy.this", "sympy"),
            ("from . import pandas", ""),
            ("def f():\n    import pandas", "pandas"),
            ("import pandas\nt.plot.bar()", "matplotlib matplotlib.pyplot pandas"),
            ("import helper", "sympy"),
        ] {
            let files = [("a.py", source), ("helper.py", "import sympy"), ("b.py", "import PIL")];
            assert_eq!(loaded(&files), expected, "{source}");
        }
    }

    #[test]
    fn nothing_is_loaded_if_earlier_code_could_notice() {
        for code in [
            "os.environ['A'] = '1'",
            "warnings.simplefilter('error')",
            "print(urllib.parse)",
            "import urllib as u",
            "matplotlib.use('svg')",
            "print('numpy' in sys.modules)",
        ] {
            let of = |source: String| loaded(&[("a.py", &source)]);
            assert_eq!(of(format!("import numpy\n{code}")), "numpy");
            assert_eq!(of(format!("{code}\nimport numpy")), "");
            assert_eq!(of(format!("def f():\n    import numpy\n{code}")), "");
            assert_eq!(of(format!("'''\nimport numpy\n'''\n{code}")), "");
            assert_eq!(loaded(&[("a.py", "import b, numpy"), ("b.py", code)]), "");
        }
        let source = "import urllib.parse\nmatplotlib.use('Agg')\n# os.environ\nimport numpy";
        assert_eq!(loaded(&[("a.py", source)]), "numpy");
    }
}
