//! Rust, built by `rustc` without Cargo.

use std::path::{Path, PathBuf};

use super::build::Builder;
use super::command::{Args, BINARY, executable_name, operand, start_binary};
use super::language::{Info, Language};
use super::run::Run;
use super::tools::{Tools, first_line_of, on_path};
use crate::model::{GraderError, LanguageId, Program};

pub struct Rust;

const INFO: Info = Info {
    id: LanguageId("rust"),
    name: "Rust",
    extensions: &["rs"],
    hello_world: ("hello.rs", "fn main() { println!(\"ok\"); }"),
    starter: Some("main.rs"),
    debian_package: "rustc",
    compilers: &["rustc"],
    out_of_memory: &["memory allocation of "],
    is_compiled: true,
    ..Info::DEFAULT
};

impl Language for Rust {
    fn info(&self) -> &Info {
        &INFO
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        let found = on_path("rustc").find_map(|shim| {
            let sysroot = PathBuf::from(first_line_of(&shim, &["--print", "sysroot"])?);
            let real = sysroot.join("bin").join(executable_name("rustc"));
            let main = if real.is_file() { real } else { shim };
            let others = on_path("cc").take(1).collect();
            Some(Tools { others, ..Tools::new(first_line_of(&main, &["-V"])?, main) })
        });
        found.ok_or_else(|| INFO.not_installed("rustc"))
    }

    fn find_command(&self, name: &str) -> Option<Tools> {
        let is_ours = ["rustc", "cargo", "rustfmt", "rustdoc"].contains(&name);
        let rustc = is_ours.then(|| self.find_tools().ok())??;
        let main = rustc.main.with_file_name(executable_name(name));
        main.is_file().then_some(Tools { main, ..rustc })
    }

    fn build_command(
        &self,
        Program { main, recipe, .. }: &Program,
        builder: &Builder,
    ) -> Result<Option<Args>, GraderError> {
        let has_edition = recipe.flags.iter().any(|flag| flag.starts_with("--edition"));
        let rustc = Args::new(&builder.tools.main)
            .args((!has_edition).then_some("--edition=2021"))
            .args(["--crate-name=program", "-Cstrip=debuginfo", "-o", &executable_name(BINARY)]);
        Ok(Some(rustc.args(&recipe.flags).arg(operand(main, recipe))))
    }

    fn run_command(&self, run: &Run, _temp: &Path) -> Option<Args> {
        start_binary(&run.executable.recipe)
    }
}
