//! Function cases in C and C++. The harness includes the student's file, so that a function needs
//! no header and may be `static`.

mod errors;
mod files;
mod library;

use std::fmt::Write;

use super::exit_status::with_final_return;
use super::student_main::{has_main, main_renaming, rename_student_main};
use crate::languages::calls::code::{bare, called_names, may_define, words_of};
use crate::languages::calls::setup::Setup;
use crate::languages::calls::{
    BuildError, CallCode, CallHarness, CallRules, call_marker, calls_by_line, fill, joined,
};
use crate::languages::file_types::is_header;
use crate::model::{Blob, Files, GraderError, Program, path};
use errors::IGNORING_CONST;

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../../../runtime/calls/", $name))
    };
}

/// Drops the functions that no call leads to, so that they may use others that are missing.
const DROP_UNUSED: [&str; 3] = [
    "-ffunction-sections",
    "-fdata-sections",
    if cfg!(target_os = "macos") { "-Wl,-dead_strip" } else { "-Wl,--gc-sections" },
];

/// If `source` holds the harness's `main`, all the files that it is built from.
pub fn files_of_main<'a>(program: &'a Program, source: &str) -> Option<Vec<&'a str>> {
    let start = path::strip_tail(source, "markwell-main.cpp")?;
    let file = |name| Some(&**program.files.get_key_value(&format!("{start}markwell-{name}"))?.0);
    let files = ["main.cpp", "main.h", "reply.h", "result.h"].map(file);
    program.recipe.layout.support.contains(source).then(|| files.into_iter().collect())?
}

/// Whether it is the part of the harness that comes before the student's code. It means the same
/// before and after any standard header.
pub fn is_preamble(program: &Program, file: &str) -> bool {
    let start = path::strip_tail(file, "markwell-values.h");
    start
        .is_some_and(|start| files_of_main(program, &format!("{start}markwell-main.cpp")).is_some())
}

pub struct Harness {
    pub is_cpp: bool,
}

impl CallHarness for Harness {
    fn rules(&self) -> CallRules {
        CallRules {
            has_exceptions: self.is_cpp,
            integers_are_booleans: true,
            runs_code_before_main: true,
            out_of_memory: "std::bad_alloc",
            stack_overflow: None,
            plain_data_advice: "name a member, or write `ARRAY(pointer, length)`",
        }
    }

    fn program(
        &self,
        own: &Program,
        setup: &str,
        calls: &[CallCode],
    ) -> Result<Program, GraderError> {
        let mut program = files::with_linked_sources(own, self.is_cpp)?;
        let source = self.source(&program, &Setup::for_calls(setup, calls), calls);
        // A driver among the support files has a `main` too.
        let support = std::mem::take(&mut program.recipe.layout.support);
        rename_student_main(&mut program);
        program.recipe.layout.support = support;
        // The harness renames the `main` of this file, whose lines a compiler then quotes rightly.
        let main = &own.files[&own.main];
        program
            .files
            .insert(own.main.clone(), with_final_return(main).map_or(main.clone(), Blob::new));

        let (values, result) = match self.is_cpp {
            true => (source!("values.hpp"), source!("result.hpp")),
            false => (source!("values.h"), source!("result.h")),
        };
        let folder = path::folder(&own.main);
        let headers = [("values", values), ("result", result), ("main", source!("main.h"))];
        let more = [("reply", source!("reply.h")), ("warnings", source!("warnings.h"))];
        for (name, text) in headers.into_iter().chain(more) {
            program.add_file(format!("{folder}markwell-{name}.h"), Blob::new(text));
        }
        // Only an included file can be a system header, to which no warning applies.
        let start = self.file(own, "main");
        program.add_file(start.clone(), Blob::new("#include \"markwell-main.h\"\n"));
        program.recipe.sources.push(globset::escape(&start));
        program.recipe.layout.support.insert(start);
        program.main = self.file(own, "calls");
        program.add_file(program.main.clone(), Blob::new(source));

        let is_lenient = calls.iter().any(|call| call.form > 0);
        let makes_errors = |flag: &str| flag.starts_with("-Werror") || flag == "-pedantic-errors";
        // `-w` would also hide the warnings that the harness makes errors.
        program.recipe.flags.retain(|flag| flag != "-w" && !(is_lenient && makes_errors(flag)));
        program.recipe.flags.extend(DROP_UNUSED.map(String::from));
        // The compiler would work out `abs(-3)` itself, and never call the student's `abs`.
        let called = called_names(&format!("{setup}\n{}", joined(calls)));
        let defined = files::defined_functions(own.files.iter());
        let replaced = called.intersection(&defined).map(|name| format!("-fno-builtin-{name}"));
        program.recipe.flags.extend(replaced);
        Ok(program)
    }

    fn alone(&self, own: &Program) -> Result<Program, GraderError> {
        let mut program = files::with_linked_sources(own, self.is_cpp)?;
        if is_header(&own.main) {
            let source = format!("#include \"{}\"\nextern int markwell;\n", path::name(&own.main));
            program.main = self.file(own, "header");
            program.add_file(program.main.clone(), Blob::new(source));
        }
        program.recipe.flags.extend(["-fsyntax-only", "-Wno-unused-function"].map(String::from));
        Ok(program)
    }

    fn errors(&self, program: &Program, output: &str) -> Vec<BuildError> {
        errors::read(output, &calls_by_line(&program.files[&program.main]))
    }

    fn missing_name(&self, own: &Program, reference: &Files, code: &str) -> Option<String> {
        let mut names = called_names(code);
        for (_, source) in own.files.iter().filter(|(name, _)| files::is_code(name)) {
            let code = bare(&**source);
            names.retain(|name| !may_define(&code, name));
        }
        let model = reference.iter().filter(|(name, _)| path::stem(name) == path::stem(&own.main));
        names.intersection(&files::defined_functions(model)).next().cloned()
    }
}

impl Harness {
    fn file(&self, own: &Program, name: &str) -> String {
        let extension = if self.is_cpp { "cpp" } else { "c" };
        format!("{}markwell-{name}.{extension}", path::folder(&own.main))
    }

    fn source(&self, own: &Program, setup: &Setup, calls: &[CallCode]) -> String {
        let code = format!("{}\n{}\n{}", setup.definitions, setup.statements, joined(calls));
        let (includes, usings) = library::declarations(own, &code, self.is_cpp);
        let mut shared = includes + &files::prototypes(own, &called_names(&code));
        if words_of(&code).contains("ARRAY") {
            shared += "#undef ARRAY\n#define ARRAY MARKWELL_ARRAY\n";
        }
        shared += &setup.directives;
        // The namespace keeps the names that the calls take from `std` apart from the student's.
        let (open, close, scope) = match self.is_cpp {
            true => ("namespace markwell_calls {", "}", "markwell_calls::"),
            false => ("", "", ""),
        };
        let _ = write!(shared, "\n{open}\n{usings}\n{}", setup.definitions);
        let cases = calls.iter().enumerate().map(|(at, call)| self.function(at, setup, call));
        let dispatch = |at| format!("    case {at}: {scope}markwell_call_{at}(); break;\n");
        let main = &own.files[&own.main];
        let (before, after) =
            main_renaming(main, "student_main", has_main(main)).unwrap_or_default();
        let values = [
            ("BEFORE", &*before),
            ("PROGRAM", path::name(&own.main)),
            ("AFTER", after),
            ("SHARED", &shared),
            ("CASES", &(String::from_iter(cases) + close)),
            ("DISPATCH", &String::from_iter((0..calls.len()).map(dispatch))),
        ];
        fill(source!("calls.c.in"), &values)
    }

    fn function(&self, position: usize, setup: &Setup, call: &CallCode) -> String {
        let CallCode { prepare, expression, form } = *call;
        let mut text = call_marker(position) + "\n#pragma GCC diagnostic push\n";
        if form == IGNORING_CONST {
            text += "#pragma GCC diagnostic ignored \"-Wincompatible-pointer-types\"\n";
        }
        // The linker names the function that has an undefined reference, unless it is inlined.
        let _ =
            writeln!(text, "__attribute__((__noinline__)) void markwell_call_{position}(void) {{");
        let code = format!("{}\n{}", setup.statements, call.text());
        // C reports an implicit declaration only once, and the student's code may have had it.
        for name in called_names(&code).iter().filter(|_| !self.is_cpp) {
            let _ = writeln!(text, "#ifndef {name}\n(void)sizeof(&{name});\n#endif");
        }
        let statements = &setup.statements;
        let _ = write!(text, "{statements}\n;{{\n{prepare}\n;MARKWELL_RETURN((\n{expression}\n));");
        text + "\n}}\n#pragma GCC diagnostic pop\n"
    }
}
