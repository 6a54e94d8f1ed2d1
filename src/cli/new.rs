//! `markwell new`: creates a working assignment for the instructor to edit.

use std::path::Path;

use anstream::{print, println};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::common::{Exit, Global};
use crate::course::starter::{self, Template};
use crate::languages::{self, Info};
use crate::model::LanguageId;
use crate::model::text::{one_line, shell_word};
use crate::report::terminal::{indent, table};

#[derive(clap::Args)]
pub struct Args {
    /// The assignment's id, such as lab1
    id: String,
    /// The language that students write
    #[arg(long, short, alias = "lang", value_parser = language_parser(), ignore_case = true)]
    #[arg(default_value = languages::SCRIPTING.0)]
    language: LanguageId,
    /// Test functions by calling them, instead of giving input to a program
    #[arg(long)]
    functions: bool,
    /// Start from a copy of this built-in assignment
    #[arg(long, value_name = "ID", conflicts_with_all = ["language", "functions"])]
    from: Option<String>,
}

/// Accepts the languages that have a starter.
fn language_parser() -> impl TypedValueParser<Value = LanguageId> {
    let offered = || languages::infos().filter(|info| info.starter.is_some());
    let value = |info: Info| PossibleValue::new(info.id.0).aliases(info.aliases);
    PossibleValuesParser::new(offered().map(value)).map(move |key| {
        offered().find(|&info| value(info).matches(&key, true)).expect("the key was validated").id
    })
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let (id, root) = (&args.id, global.course.as_deref().unwrap_or(Path::new("")));
    let (language, functions) = (&languages::get(args.language).info(), args.functions);
    let (template, task) = match &args.from {
        Some(id) => (Template::BuiltIn(id), "Set its due date and replace its hidden cases"),
        None => (Template::Starter { language, functions }, "Put in your own solution and inputs"),
    };
    let created = starter::create(root, id, template)?.into_iter();
    let rows =
        created.map(|(path, purpose)| vec![one_line(path.display().to_string()), purpose.into()]);
    println!("Made `{id}`, an assignment that works as it is:");
    print!("{}", indent(&table(&Vec::from_iter(rows)), 2));
    print!("\n{task}, then:\n{}", indent(&next_steps(&shell_word(id), global), 2));
    Ok(Exit::Done)
}

fn next_steps(id: &str, global: &Global) -> String {
    let course = global.course.as_ref().map(|folder| shell_word(&folder.to_string_lossy()));
    let flag = course.map(|folder| format!(" --course {folder}")).unwrap_or_default();
    let steps = [
        (format!("record {id}"), "fills in the expected answers"),
        (format!("verify {id} --mutants"), "shows mistakes that no case would catch"),
        (format!("pack {id}"), "makes the students' kit"),
    ];
    table(&steps.map(|(command, job)| vec![format!("markwell {command}{flag}"), job.to_owned()]))
}
