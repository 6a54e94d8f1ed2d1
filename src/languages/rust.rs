//! Rust, built by `rustc` without Cargo.

use std::path::PathBuf;

use super::build::{BuildResult, Builder};
use super::command::{Args, BINARY, executable_name, operand};
use super::language::{Info, Language};
use super::tools::{Tools, first_line_of, on_path};
use crate::model::{GraderError, LanguageId, Program};

pub struct Rust;

impl Language for Rust {
    fn info(&self) -> Info {
        Info {
            id: LanguageId("rust"),
            name: "Rust",
            extensions: &["rs"],
            hello_world: ("hello.rs", "fn main() { println!(\"ok\"); }"),
            starter: Some("main.rs"),
            debian_package: "rustc",
            compilers: &["rustc"],
            commands: &["rustc", "cargo", "rustfmt", "rustdoc"],
            out_of_memory: &["memory allocation of "],
            is_compiled: true,
            ..Info::default()
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        let found = on_path("rustc").find_map(|shim| {
            let sysroot = PathBuf::from(first_line_of(&shim, &["--print", "sysroot"])?);
            let real = sysroot.join("bin").join(executable_name("rustc"));
            let main = if real.is_file() { real } else { shim };
            let others = on_path("cc").take(1).collect();
            Some(Tools { others, ..Tools::new(first_line_of(&main, &["-V"])?, main) })
        });
        found.ok_or_else(|| self.info().not_installed("rustc"))
    }

    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        let Program { main, recipe, .. } = program;
        let has_edition = recipe.flags.iter().any(|flag| flag.starts_with("--edition"));
        let rustc = Args::new(&builder.tools.main)
            .args((!has_edition).then_some("--edition=2021"))
            .args(["--crate-name=program", "-Cstrip=debuginfo", "-o", &executable_name(BINARY)]);
        builder.compile(program, Some(rustc.args(&recipe.flags).arg(operand(main, recipe))))
    }
}
