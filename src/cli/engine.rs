//! Starts the engine for any command that runs programs, with the flags that they share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::progress;
use crate::course::Course;
use crate::diag::Diagnostic;
use crate::exec::{self, Engine, Level};

/// The exit status after Ctrl-C.
pub const INTERRUPTED: i32 = 130;

/// The environment variable that limits the size of the cache folder, and its default.
const CACHE_VARIABLE: &str = "MARKWELL_CACHE_MIB";
const CACHE_MIB: u32 = 256;

#[derive(clap::Args, Clone, Default)]
#[group(id = "engine")]
pub struct Args {
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", display_order = 90)]
    pub jobs: Option<NonZeroUsize>,
    /// Run programs with limits but no isolation
    #[arg(long, display_order = 91)]
    pub no_sandbox: bool,
    /// Start a new process for each case and build, with nothing preloaded
    #[arg(long, display_order = 92)]
    pub cold: bool,
}

/// A command's own settings for the engine.
#[derive(Default)]
pub struct Setup<'a> {
    /// The paths that no program may read, besides the course.
    pub private: Vec<&'a Path>,
    /// The programs are other people's, so running them without isolation needs `--no-sandbox`.
    pub untrusted: bool,
    /// The cache folder, and whether to use the runs that are already in it.
    pub cache: Option<PathBuf>,
    pub reuse: bool,
}

impl Args {
    /// After this, Ctrl-C stops every program before this process exits.
    pub fn start(&self, course: &Course, setup: Setup) -> anyhow::Result<Engine> {
        let parts = ["rubrics", "testcases", "reference"];
        let course =
            course.folder().into_iter().flat_map(|folder| parts.map(|part| folder.join(part)));
        let private = course.chain(setup.private.iter().map(|path| path.to_path_buf()));
        let run = exec::Options {
            level: self.no_sandbox.then_some(Level::None),
            cold: self.cold,
            jobs: self.jobs.map_or(0, usize::from),
            private: private.filter_map(|path| std::path::absolute(path).ok()).collect(),
        };
        // This fails only if the handler is already set, in a command that starts two engines.
        let _ = ctrlc::set_handler(|| {
            exec::interrupt();
            progress::clear();
            std::process::exit(INTERRUPTED);
        });
        let cache = setup.cache.map(|folder| cache_limit().map(|it| (folder, it))).transpose()?;
        let engine = Engine::new(run, exec::Cache::new(cache, setup.reuse))?;
        if setup.untrusted && !self.no_sandbox && engine.runner().level() == Level::None {
            let message =
                "this machine can't isolate programs, so they could read and change your files";
            let help =
                "`markwell doctor` says how to fix that; or accept the risk with --no-sandbox";
            return Err(Diagnostic::new(message, help).into());
        }
        Ok(engine)
    }
}

/// In bytes.
fn cache_limit() -> Result<u64, Diagnostic> {
    let text = std::env::var(CACHE_VARIABLE).ok().filter(|text| !text.is_empty());
    let mebibytes = text.map_or(Ok(CACHE_MIB), |text| text.trim().parse()).map_err(|_| {
        let help = format!("set it to a number of MiB, or unset it for {CACHE_MIB}");
        Diagnostic::new(format!("{CACHE_VARIABLE} is not a whole number"), help)
    })?;
    Ok(u64::from(mebibytes) << 20)
}
