//! JavaScript, run by Node.js.

use std::path::Path;

use super::build::{BuildResult, Builder};
use super::command::{Args, operand};
use super::exception::{Exception, UNCAUGHT};
use super::language::{Info, Language, Profile};
use super::run::Run;
use super::tools::{Tools, first_line_of, on_path};
use crate::model::{End, Failure, GraderError, LanguageId, Program};
use crate::syntax::Grammar;

pub struct Node;

impl Language for Node {
    fn info(&self) -> Info {
        Info {
            id: LanguageId("javascript"),
            name: "JavaScript",
            extensions: &["js", "mjs", "cjs"],
            grammar: Some(Grammar::JavaScript),
            hello_world: ("hello.js", "console.log('ok')"),
            starter: Some("main.js"),
            debian_package: "nodejs",
            interpreters: &["node", "nodejs"],
            commands: &["node"],
            profile: Profile { extra_memory: 128 << 20, ..Profile::default() },
            out_of_memory: &["JavaScript heap out of memory", "Array buffer allocation failed"],
            exceptions: &["RangeError", "ReferenceError", "TypeError"],
            ..Info::default()
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        let found = self.info().interpreters.iter().flat_map(on_path).find_map(|node| {
            let line = first_line_of(&node, &["-p", "process.version + ' ' + process.execPath"])?;
            let (version, path) = line.split_once(' ')?;
            Some(Tools::new(format!("Node.js {version}"), path.into()))
        });
        found.ok_or_else(|| self.info().not_installed("Node.js"))
    }

    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        let Program { main, recipe, .. } = program;
        let node = Args::new(&builder.tools.main).args(&recipe.flags);
        let check = node.arg("--check").arg(operand(main, recipe));
        builder.compile(program, recipe.run.is_none().then_some(check))
    }

    fn run_command(&self, run: &Run, _temp: &Path) -> Option<Args> {
        let heap = format!("--max-old-space-size={}", (run.job.limits.memory >> 20).max(16));
        // Node.js trusts this figure, and only on Linux is the real stack that large.
        let stack =
            cfg!(target_os = "linux").then(|| format!("--stack-size={}", run.stack_kib() - 1024));
        let node = Args::new(&run.tools.main).arg(heap).args(stack);
        Some(node.args(&run.executable.recipe.flags).arg(run.main()))
    }

    fn explain_crash(&self, end: End, stderr: &str) -> Option<Failure> {
        let before_frames = stderr.split_once("\n    at ").filter(|_| end == UNCAUGHT)?.0;
        let mut exceptions = before_frames.lines().rev().filter_map(Exception::parse);
        Some(exceptions.find(|it| it.name.ends_with("Error"))?.failure(None))
    }
}
