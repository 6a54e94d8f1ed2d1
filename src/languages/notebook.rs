//! Jupyter notebooks in Python 3.
//!
//! The build replaces the notebook with a Python script that runs its cells, so that any kind of
//! case can start it. Function cases have a driver of their own, in `kinds/call/notebook`.

use std::path::Path;

use super::build::{BuildResult, Builder};
use super::command::{Args, Environment};
use super::language::{Info, Language};
use super::python::V3;
use super::run::{Executable, Run, RunJob};
use super::tools::{Packages, Tools};
use crate::model::{Blob, GraderError, LanguageId, Layout, Program, Recipe, path, text};
use crate::notebook::{Notebook, to_python};
use crate::runtime::{self, Value};

pub const NOTEBOOK: LanguageId = LanguageId("notebook");

pub struct Jupyter;

impl Language for Jupyter {
    fn info(&self) -> Info {
        let python = V3.info();
        Info {
            id: NOTEBOOK,
            name: "Jupyter notebook",
            extensions: &["ipynb"],
            hello_world: (
                "hello.ipynb",
                r#"{"cells": [{"cell_type": "code", "source": "print('ok')"}]}"#,
            ),
            debian_package: python.debian_package,
            package_interpreter: python.package_interpreter,
            profile: python.profile,
            plain_read: python.plain_read,
            loads_files_by_path: true,
            was_custom: true,
            runs_drivers: true,
            has_call_harness: true,
            ..Info::default()
        }
    }

    fn find_tools(&self) -> Result<Tools, GraderError> {
        V3.find_tools()
    }

    fn find_packages(&self, python: &Path, names: &[String]) -> Result<Packages, GraderError> {
        V3.find_packages(python, names)
    }

    fn package_requirement(&self, name: &str) -> Option<(String, String)> {
        V3.package_requirement(name)
    }

    fn build(&self, program: &Program, builder: &Builder) -> BuildResult {
        let mut executable = match builder.compile(program, None)? {
            Ok(executable) => executable,
            failed => return Ok(failed),
        };
        Ok(read(program).map_err(String::into_bytes).map(|notebook| {
            executable.files.insert(program.main.clone(), script(&notebook, &program.main));
            executable
        }))
    }

    fn prepare(&self, executable: Executable, tools: &Tools, run: RunJob) -> BuildResult {
        V3.prepare(executable, tools, run)
    }

    fn run_command(&self, run: &Run, temp: &Path) -> Option<Args> {
        V3.run_command(run, temp)
    }

    fn set_layout_variables(&self, env: &mut Environment, layout: &Layout, work: &Path) {
        V3.set_layout_variables(env, layout, work);
    }

    fn decode(&self, _source: &[u8], _recipe: &Recipe) -> Option<Blob> {
        None
    }

    fn build_guess(&self, program: &Program) -> Option<String> {
        let language = match read(program) {
            Ok(notebook) => text::one_line(notebook.other_language()?),
            Err(damage) => return Some(damage),
        };
        Some(format!("the notebook was saved with a kernel for {language}, but was run as Python"))
    }
}

/// The program's main file. The error is a sentence that names it.
pub fn read(program: &Program) -> Result<Notebook, String> {
    let bytes = program.files.get(&program.main).map_or(&[][..], |blob| blob);
    Notebook::parse(bytes).map_err(|why| {
        format!("{} can't be read as a notebook: {why}", text::one_line(&program.main))
    })
}

/// The name under which a cell's code appears in tracebacks.
pub fn cell_label(file: &str, number: usize) -> String {
    format!("{}, cell {number}", path::name(file))
}

fn script(notebook: &Notebook, file: &str) -> Blob {
    let cells = notebook.cells.iter().filter(|cell| cell.is_run()).map(|cell| {
        Value::Tuple(vec![
            Value::Str(cell_label(file, cell.number)),
            Value::Str(to_python(&cell.source)),
        ])
    });
    let shell = Value::Bytes(runtime::file("markwell_notebook/shell.py").to_vec());
    Blob::new(format!(
        "__shell__ = {{'__name__': 'markwell_shell'}}\n\
         exec(compile({shell}, '<markwell>/shell.py', 'exec'), __shell__)\n\
         __shell__['run_as_program']({}, globals())\n",
        Value::List(cells.collect())
    ))
}
