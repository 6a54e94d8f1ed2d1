//! Function cases in Java. The calls are in the package of the student's class, so they can use
//! all that is not private.

mod errors;

use std::collections::BTreeSet;

use regex::regex;

use super::source::Source;
use crate::languages::calls::code::{bare, words_of};
use crate::languages::calls::setup::Setup;
use crate::languages::calls::{
    BuildError, CallCode, CallHarness, CallRules, call_marker, calls_by_line, fill,
};
use crate::model::{Blob, Files, GraderError, Program, path};
use errors::{AS_STATEMENT, AS_VALUE};

const CALLS: &str = include_str!("../../../../runtime/calls/Calls.java.in");
const RUNTIME: &str = include_str!("../../../../runtime/calls/Harness.java");
/// The class with the calls. It is also the start of the name of the runtime's package.
const NAME: &str = "MarkwellCalls";

/// Classes that calls use to write arguments and to convert results. A student's class of such a
/// name belongs to another exercise, unless the main file mentions it.
const LIBRARY: &str = "java.lang.Character java.lang.Double java.lang.Integer java.lang.Math \
    java.lang.String java.lang.System java.util.ArrayList java.util.Arrays java.util.Collections \
    java.util.HashMap java.util.List java.util.Map java.util.Objects java.util.Set";

pub struct Harness;

impl CallHarness for Harness {
    fn rules(&self) -> CallRules {
        CallRules {
            has_exceptions: true,
            integers_are_booleans: false,
            runs_code_before_main: false,
            out_of_memory: "java.lang.OutOfMemoryError",
            stack_overflow: Some("java.lang.StackOverflowError"),
            plain_data_advice: "call a getter or `toString()` on it",
        }
    }

    fn program(
        &self,
        own: &Program,
        setup: &str,
        calls: &[CallCode],
    ) -> Result<Program, GraderError> {
        let (main, sources) = (Source::read(&own.main, &own.files[&own.main]), sources(&own.files));
        let mut name = NAME.to_owned();
        while sources.iter().flat_map(|it| &it.words).any(|word| word.starts_with(&name)) {
            name.push('_');
        }
        let setup = Setup::for_calls(setup, calls);
        let cases = calls.iter().enumerate().map(|(at, call)| method(at, &setup, call));
        let cases = String::from_iter(cases);
        let used = words_of(format!("{}\n{cases}", setup.definitions));
        let (package, prefix) = match main.package.as_str() {
            "" => Default::default(),
            package => (format!("package {package};"), format!("{package}.")),
        };
        let dispatch = |at| format!("case {at}: calls.markwellCall{at}(); break;\n");
        let values = [
            ("PACKAGE", &*package),
            ("IMPORTS", &(imports(&main, &sources, used, &setup) + &setup.directives)),
            ("NAME", &name),
            ("SHARED", &setup.definitions),
            ("CASES", &cases),
            ("DISPATCH", &String::from_iter((0..calls.len()).map(dispatch))),
        ];
        let files = [
            (name.clone(), fill(CALLS, &values)),
            (format!("{name}Runtime"), RUNTIME.replace(NAME, &name)),
        ];
        let mut program = own.clone();
        for (stem, text) in files {
            let file = format!("{}{stem}.java", path::folder(&own.main));
            program.add_file(file.clone(), Blob::new(text));
            program.recipe.sources.push(globset::escape(&file));
            program.recipe.layout.support.insert(file);
        }
        program.recipe.layout.module = Some(prefix + &name);
        program.recipe.flags.extend(["-Xmaxerrs", "10000", "-Xdiags:verbose"].map(String::from));
        Ok(program)
    }

    fn alone(&self, own: &Program) -> Result<Program, GraderError> {
        Ok(own.clone())
    }

    fn errors(&self, program: &Program, output: &str) -> Vec<BuildError> {
        let class = program.recipe.layout.module.as_deref().unwrap_or_default();
        let file = format!("{}.java", class.rsplit('.').next().unwrap_or_default());
        let source = program.files.get(&format!("{}{file}", path::folder(&program.main)));
        errors::read(output, &file, &source.map(|it| calls_by_line(it)).unwrap_or_default())
    }

    fn missing_name(&self, own: &Program, reference: &Files, code: &str) -> Option<String> {
        let (file, text) = reference.iter().find(|it| path::name(it.0) == path::name(&own.main))?;
        let (used, own) = (words_of(code), sources(&own.files));
        let mut types = Source::read(file, text).types.into_iter();
        types.find(|name| used.contains(name) && !own.iter().any(|it| it.declared.contains(name)))
    }
}

fn sources(files: &Files) -> Vec<Source<'_>> {
    let files = files.iter().filter(|(name, _)| path::has_extension(name, &["java"]));
    files.map(|(name, text)| Source::read(name, text)).collect()
}

/// Makes the `used` names mean what they do in the main file, or else finds them in the student's
/// other packages.
fn imports(main: &Source, sources: &[Source], mut used: BTreeSet<String>, setup: &Setup) -> String {
    let explicit = words_of(&setup.directives);
    used.retain(|name| !explicit.contains(name));
    let is_type = |import: &&String| {
        let mut steps = import.rsplit('.');
        steps.nth(1).is_some_and(|step| step.starts_with(char::is_lowercase))
    };
    let mut imports = main.imports.iter().filter(is_type).cloned().collect::<Vec<_>>();
    let is_unmentioned =
        |class: &&str| !main.has_word(class.rsplit('.').next().unwrap_or_default());
    imports.extend(LIBRARY.split(' ').filter(is_unmentioned).map(String::from));
    imports.retain(|import| used.remove(import.rsplit('.').next().unwrap_or_default()));
    let (near, far): (Vec<_>, Vec<_>) = sources.iter().partition(|it| it.package == main.package);
    used.retain(|name| !near.iter().any(|source| source.types.contains(name)));
    for source in far.iter().filter(|it| !it.package.is_empty() && !path::is_backup(it.root())) {
        // A class of another package replaces the library's only if the main file says so.
        let is_meant = main.uses(&source.package, &source.name) || !main.has_word(&source.name);
        if is_meant && used.remove(&source.name) {
            imports.push(format!("{}.{}", source.package, source.name));
        }
    }
    imports.iter().map(|import| format!("import {import};\n")).collect()
}

fn method(position: usize, setup: &Setup, call: &CallCode) -> String {
    let CallCode { prepare, expression, form } = *call;
    // Only a call of a method can be void. With a lambda, the compiler finds out if it is.
    let may_be_void = regex!(r"\)\s*$").is_match(&bare(expression));
    let result = match form {
        AS_STATEMENT => format!("{expression}\n; markwellVoid();"),
        _ if form == AS_VALUE || !may_be_void => format!("markwellReturn(\n{expression}\n);"),
        _ => format!("markwellCall(() ->\n{expression}\n);"),
    };
    let (marker, statements) = (call_marker(position), &setup.statements);
    format!(
        "\n{marker}\nprivate void markwellCall{position}() throws java.lang.Throwable {{\n\
         {statements}\n;\n{prepare}\n;\n{result}\n}}\n"
    )
}
