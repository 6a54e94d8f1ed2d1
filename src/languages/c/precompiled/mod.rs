//! Builds a C++ program with headers that were precompiled for its class.
//!
//! A source gets a precompiled header only if it includes each of its headers before any code, so
//! it sees the same declarations as in a plain build. Only a success counts: after any failure, the
//! plain build gives the result and the messages.

mod headers;
mod leading;
mod plan;
mod product;
mod store;

use std::ffi::OsString;
use std::sync::Arc;

use regex::regex;

use super::calls;
use super::command::Command;
use crate::languages::build::{BuildResult, Class};
use crate::languages::command::{Args, operand};
use crate::languages::file_types::is_c_or_cpp;
use crate::languages::run::Executable;
use crate::model::{Blob, Digest, Files, Program, path};
use headers::Header;
use leading::Leading;
use product::{Inputs, PREFIX};
use store::{Request, Set, Store, Turn};

/// Has `malloc` use huge pages, which spares the linker most of its page faults.
const MALLOC_SETTINGS: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");

/// Builds the program with what its class shares, or else calls `plain`.
pub fn build(
    program: &Program,
    command: &Command,
    class: &dyn Class,
    plain: impl FnOnce() -> BuildResult,
) -> BuildResult {
    let store = || {
        let new = || Box::new(Store::new(&class.submissions())) as _;
        class.state().get_or_init(new).downcast_ref::<Store>()
    };
    let is_possible = cfg!(target_os = "linux") && is_suitable(program, command);
    let Some(store) = is_possible.then(store).flatten() else { return plain() };
    let build = Build { program, command, class };
    let mut units = Vec::from_iter(command.inputs.iter().map(|name| build.unit(name, store)));
    let requests = Vec::from_iter(units.iter().filter_map(Unit::request));
    // A plain build keeps its turn too, or all that wait would start before a header is ready.
    let turn = store.wait_for_turn(&requests, class.progress().jobs);
    units.iter_mut().for_each(|unit| unit.header = build.find_header(unit, &turn));
    let is_faster =
        |it: &&Unit| it.header.is_some() || (it.object.is_some() && is_c_or_cpp(it.name));
    let faster = Vec::from_iter(units.iter().filter(is_faster).map(|unit| unit.name));
    let Some(built) = (!faster.is_empty()).then(|| build.run(&units)).flatten() else {
        return plain();
    };
    log::debug!("used precompiled code for {}", faster.join(", "));
    Ok(Ok(built))
}

/// Whether the options and the files are known to work the same way with a precompiled header.
fn is_suitable(program: &Program, command: &Command) -> bool {
    let known = regex!(
        r"(?x) \A(?: \x00 (?: -(?:[DUIL]|isystem|idirafter) \x00? [^\x00-][^\x00]* | -(?:std=|O|m)[^\x00]*
        | -W[\w=+-]* | -Wl,[^\x00]* | -(?:w|ansi|pedantic(?:-errors)?|g(?:gdb)?[0-3]?|pipe|pthread)
        | -(?:gdwarf(?:-\d)?|static[\w+-]*|rdynamic|no-pie)
        | -f(?:no-)?(?: sanitize | builtin | stack-protector | trivial-auto-var-init | diagnostics
            | max-errors | omit-frame-pointer | (?:function|data)-sections | exceptions | rtti
            | inline | elide-constructors | strict-aliasing | wrapv | permissive | (?i:pi[ce])
            | (?:un)?signed-char ) [\w=,-]* ) )* \z"
    );
    let options = String::from_iter(command.options.iter().map(|option| format!("\0{option}")));
    let is_input = |name: &&str| is_c_or_cpp(name) || path::has_extension(name, &["o", "a"]);
    let interferes = |file: &String| {
        let is_own = !program.recipe.layout.support.contains(file);
        (is_own && Header::named(path::name(file)).is_some())
            || file.contains(".gch")
            || file.contains(PREFIX)
    };
    known.is_match(&options)
        && command.inputs[1..].iter().all(is_input)
        && !program.files.keys().any(interferes)
}

/// One input of the compiler.
struct Unit<'a> {
    name: &'a str,
    /// What to link, if it needs no compiling.
    object: Option<OsString>,
    leading: Leading<'a>,
    /// The inputs of a header that it could use, and the one that it gets.
    inputs: Inputs,
    header: Option<Arc<Set>>,
}

impl Unit<'_> {
    fn request(&self) -> Option<Request<'_>> {
        let sequence = &self.leading.sequence;
        (!sequence.all().is_empty()).then_some((&self.inputs, sequence))
    }
}

struct Build<'a> {
    program: &'a Program,
    command: &'a Command<'a>,
    class: &'a dyn Class,
}

impl<'a> Build<'a> {
    fn unit(&self, name: &'a str, store: &Store) -> Unit<'a> {
        let Self { program, command, class } = *self;
        let object = if name != program.main && !is_c_or_cpp(name) {
            Some(operand(name, &program.recipe).into())
        } else {
            calls::files_of_main(program, name).and_then(|files| {
                let inputs = Inputs::new(program, &command.options, &files);
                let main = path::relative(name, &program.recipe.layout.folder);
                let compile = || inputs.compile(class, &command.compiler, &main);
                let product = store.object(Digest::of_value(&inputs), compile)?;
                product.suits(program).then(|| product.path.clone().into())
            })
        };
        let leading =
            if object.is_none() { Leading::of(program, name) } else { Leading::default() };
        let inputs = Inputs::new(program, &command.options, leading.provided.as_slice());
        Unit { name, object, leading, inputs, header: None }
    }

    fn find_header(&self, unit: &Unit, turn: &Turn) -> Option<Arc<Set>> {
        let Self { program, command, class } = *self;
        let precompile = |set: &[Header]| unit.inputs.precompile(class, &command.compiler, set);
        let mut sets = turn.sets_for(unit.request()?, class.progress(), precompile).into_iter();
        sets.find(|set| set.product().is_some_and(|it| it.suits(program)))
    }

    /// A command can have only one precompiled header, so the other sources are compiled first.
    /// The linker gets the same inputs as in a plain build, in the same order.
    fn run(&self, units: &[Unit]) -> Option<Executable> {
        let (main, others) = units.split_first()?;
        let mut program = self.program.clone();
        let (name, value) = MALLOC_SETTINGS;
        program.recipe.env.entry(name.to_owned()).or_insert(value.to_owned());
        let (mut files, mut objects, mut output) = (program.files.clone(), Vec::new(), Vec::new());
        for (number, unit) in others.iter().enumerate() {
            let object = format!("{PREFIX}-{number}.o");
            if unit.object.is_none() {
                let args = self.command.compile_one(unit.name, &object, &program.recipe);
                let built = self.step(&program, files, unit, args)?;
                output.extend(built.output);
                files = built.files;
            }
            objects.push(unit.object.clone().unwrap_or(object.into()));
        }
        let args = self.command.link(objects, &program.recipe);
        let last = self.step(&program, files, main, args)?;
        output.extend(last.output);
        let mut files = last.files;
        files.retain(|name, _| !name.contains(PREFIX));
        Some(Executable { output, ..Executable::new(self.program, files) })
    }

    /// Runs a command that compiles `unit`, with its precompiled header if it has one.
    fn step(
        &self,
        program: &Program,
        mut files: Files,
        unit: &Unit,
        mut args: Args,
    ) -> Option<Executable> {
        if let Some(set) = &unit.header {
            // GCC refuses a precompiled header that mentions a macro which is already defined. So
            // the source's early macros are defined for that check, and then removed.
            let macros = Vec::from_iter(unit.leading.macros_before(&set.headers));
            let removal = String::from_iter(macros.iter().map(|name| format!("#undef {name}\n")));
            files.insert(format!("{}{PREFIX}.h", program.recipe.layout.folder), Blob::new(removal));
            args = args.args(macros.iter().map(|name| format!("-D{name}=markwell")));
            args = args.arg("-include").arg(&set.product()?.path);
            args = args.args(["-include", &format!("{PREFIX}.h")]);
        }
        let built = self.class.run(program, &files, &args).ok().and_then(Result::ok);
        unit.header.iter().for_each(|set| set.record(built.is_some()));
        built
    }
}
