//! `markwell new`: starts an assignment that already works, to be changed bit by bit.

use std::path::{Path, PathBuf};

use anstream::{print, println};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use include_dir::{Dir, include_dir};

use super::common::{Exit, Global};
use crate::atomic;
use crate::course::{self, Course, carried};
use crate::diag::Diagnostic;
use crate::languages::{self, Info};
use crate::model::text::one_line;
use crate::report::terminal::{indent, table};

/// In these files `@ID@` stands for the assignment, and `@PROGRAM@` for the solution's name.
static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starters");

const GIT_ATTRIBUTES: &str = "# Expected output is compared byte for byte, so git must leave line ends alone.\n\
                              /testcases/** -text\n";

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's id, such as lab1
    id: String,
    /// The language that students write
    #[arg(long, short, alias = "lang", value_parser = language_parser(), ignore_case = true)]
    #[arg(default_value = languages::SCRIPTING.0)]
    language: &'static Info,
    /// Test functions by calling them, instead of feeding a program
    #[arg(long)]
    functions: bool,
    /// Start from a copy of this built-in assignment
    #[arg(long, value_name = "ID", conflicts_with_all = ["language", "functions"])]
    from: Option<String>,
}

/// Accepts the languages that have a starter.
fn language_parser() -> impl TypedValueParser<Value = &'static Info> {
    let offered = || languages::infos().filter(|info| info.starter.is_some());
    let value = |info: &Info| PossibleValue::new(info.id.0).aliases(info.aliases);
    PossibleValuesParser::new(offered().map(value)).map(move |key| {
        offered().find(|info| value(info).matches(&key, true)).expect("the key was validated")
    })
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let id = &args.id;
    course::check_id(id)?;
    let root = global.course.as_deref().unwrap_or(Path::new(""));
    refuse_taken(root, id)?;
    let (rows, task) = match &args.from {
        Some(original) => {
            (copy(original, root, id)?, "Set its due date and replace its hidden cases")
        }
        None => (start(&args, root)?, "Put in your own solution and inputs"),
    };
    course::write_schemas(&root.join("schemas"))?;
    if !root.join(".gitattributes").exists() {
        atomic::write(&root.join(".gitattributes"), GIT_ATTRIBUTES.as_bytes())?;
    }
    println!("Made `{id}`, an assignment that works as it is:");
    print!("{}", indent(&table(&rows), 2));
    print!("\n{task}, then:\n{}", indent(&next_steps(id, global), 2));
    Ok(Exit::Done)
}

/// Writes a built-in assignment under a new id, and gives a row for each of its parts.
fn copy(original: &str, root: &Path, id: &str) -> anyhow::Result<Vec<Vec<String>>> {
    let assignment = Course::built_in().load(original)?;
    let rubric = root.join(format!("rubrics/{id}.toml"));
    atomic::write(&rubric, &assignment.rubric_file)?;
    let mut rows = vec![vec![one_line(rubric.display().to_string())]];
    for (top, files) in [("testcases", assignment.helpers), ("reference", assignment.reference)] {
        let folder = root.join(format!("{top}/{id}/"));
        files.iter().try_for_each(|(path, bytes)| atomic::write(&folder.join(path), bytes))?;
        rows.push(vec![one_line(folder.display().to_string())]);
    }
    Ok(rows)
}

/// Writes the small starter, and gives a row for each file.
fn start(args: &Args, root: &Path) -> anyhow::Result<Vec<Vec<String>>> {
    let (id, (kind, program)) = (&args.id, starter(args)?);
    let files = [
        (format!("solutions/{program}"), format!("reference/{id}/{program}"), "a solution"),
        (
            format!("{kind}/statement.md"),
            format!("testcases/{id}/statement.md"),
            "what students read",
        ),
        (format!("{kind}/main.toml"), format!("testcases/{id}/main.toml"), "the cases"),
        (
            "wrong.toml".to_owned(),
            format!("testcases/{id}/wrong/wrong.toml"),
            "mistakes that the cases must catch",
        ),
        ("rubric.toml".to_owned(), format!("rubrics/{id}.toml"), "what the marks are for"),
    ];
    let starters = carried(&STARTERS);
    let mut rows = Vec::new();
    for (from, to, purpose) in files {
        let text = String::from_utf8_lossy(&starters[&from])
            .replace("@PROGRAM@", program)
            .replace("@ID@", id);
        let path = root.join(to);
        atomic::write(&path, text.as_bytes())?;
        rows.push(vec![one_line(path.display().to_string()), purpose.to_owned()]);
    }
    Ok(rows)
}

/// The folder of the starter's suite, and the name of its solution.
fn starter(args: &Args) -> Result<(&'static str, &'static str), Diagnostic> {
    let Info { starter, function_starter, name, .. } = *args.language;
    let (kind, program) =
        if args.functions { ("function", function_starter) } else { ("program", starter) };
    let help = "leave out --functions, and give the suite a `support` file that calls them";
    let error = || Diagnostic::new(format!("{name} functions can't be called directly"), help);
    Ok((kind, program.ok_or_else(error)?))
}

fn refuse_taken(root: &Path, id: &str) -> Result<(), Diagnostic> {
    let own = [format!("rubrics/{id}.toml"), format!("testcases/{id}"), format!("reference/{id}")];
    let taken: Option<PathBuf> =
        own.iter().map(|path| root.join(path)).find(|path| path.symlink_metadata().is_ok());
    match taken {
        Some(path) => {
            Err(Diagnostic::new("this exists already", "choose another id, or move it away")
                .in_file(path.display()))
        }
        None => Ok(()),
    }
}

fn next_steps(id: &str, global: &Global) -> String {
    let course = global.course.as_ref().map(|folder| folder.to_string_lossy());
    let flag =
        course.map(|folder| format!(" --course {}", shlex::try_quote(&folder).unwrap_or_default()));
    let id = shlex::try_quote(id).unwrap_or_default();
    let steps = [
        (format!("record {id}"), "fills in the expected answers"),
        (format!("verify {id} --mutants"), "shows faults that no case would catch"),
        (format!("pack {id}"), "makes the students' kit"),
    ];
    let flag = flag.unwrap_or_default();
    table(&steps.map(|(command, job)| vec![format!("markwell {command}{flag}"), job.to_owned()]))
}
