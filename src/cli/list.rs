//! `markwell list`: the assignments of a course, or the items of one.

use anstream::{eprintln, print};

use super::common::{Exit, Global, print_error};
use crate::course::Assignment;
use crate::model::text::one_line;
use crate::model::{Effect, Item, Source};
use crate::report::terminal::{STRONG, paint, table};

#[derive(clap::Args)]
pub struct Args {
    /// List the items of this assignment instead
    id: Option<String>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Exit> {
    let course = global.open_course()?;
    if let Some(id) = args.id {
        let rows = course.load(&id)?.rubric.items.iter().map(item_row).collect();
        print!("{}", with_heading(["ITEM", "MARKS", "DECIDED BY", "TITLE"], rows));
        return Ok(Exit::Done);
    }
    let (mut rows, mut exit) = (Vec::new(), Exit::Done);
    for id in course.ids()? {
        match course.load(&id) {
            Ok(assignment) => rows.push(assignment_row(&assignment)),
            Err(error) => exit = print_error(&error.into()),
        }
    }
    if !rows.is_empty() {
        print!("{}", with_heading(["ID", "MARKS", "CASES", "TITLE"], rows));
    } else if exit == Exit::Done {
        eprintln!("This course has no assignments yet. Start one with `markwell new ID`.");
    }
    Ok(exit)
}

fn with_heading(heading: [&str; 4], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, heading.map(|name| paint(STRONG, name)).into());
    table(&rows)
}

fn assignment_row(Assignment { id, rubric, suites, .. }: &Assignment) -> Vec<String> {
    let cases = || suites.iter().flat_map(|suite| &suite.cases);
    let hidden = cases().filter(|case| case.hidden).count();
    let generated =
        if suites.iter().any(|suite| suite.generates()) { ", more generated" } else { "" };
    let written = format!("{} visible, {hidden} hidden{generated}", cases().count() - hidden);
    let cases = match suites.iter().filter(|suite| suite.is_unlisted()).count() {
        0 => written,
        all if all == suites.len() => "unit tests".to_owned(),
        _ => format!("{written}, and unit tests"),
    };
    let marks = rubric.max.round(rubric.decimals).to_string();
    vec![one_line(id), marks, cases, one_line(&rubric.title)]
}

fn item_row(item: &Item) -> Vec<String> {
    let marks = match &item.effect {
        Effect::Adds(marks) => marks.to_string(),
        Effect::Deducts(marks) => format!("-{marks}"),
        Effect::Caps(cap) => format!("cap {cap}"),
    };
    let source = match &item.source {
        Source::Cases { suite, .. } if item.memory => {
            format!("memory in suite {}", one_line(suite))
        }
        Source::Cases { suite, .. } => format!("suite {}", one_line(suite)),
        Source::Rule => "source rule".to_owned(),
        Source::Manual { optional: true } => "manual (optional)".to_owned(),
        Source::Manual { optional: false } => "manual".to_owned(),
    };
    vec![one_line(&item.id), marks, source, one_line(&item.title)]
}
