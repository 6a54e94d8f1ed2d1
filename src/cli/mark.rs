//! `markwell mark`: a person's mark from the shell, for one student or for a group.

use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::{eprintln, println};
use anyhow::Context;

use super::{Exit, Global, publish};
use crate::diag::Diagnostic;
use crate::model::text::{count, one_line};
use crate::model::{ItemState, Mark, Source, Status, Student};
use crate::report::html::student::ruling;
use crate::report::terminal::listed;
use crate::review::{Entry, Ledger, causes};
use crate::store;

/// How many ids a line of `--list` names.
const NAMED: usize = 8;

#[derive(clap::Args)]
#[command(override_usage = "markwell mark [OPTIONS] <DIR> <STUDENT> <ITEM> <MARKS>\n       \
                            markwell mark --withdraw <DIR> <STUDENT> <ITEM>\n       \
                            markwell mark --list <DIR>")]
pub struct Args {
    /// The folder that `grade` wrote
    dir: PathBuf,
    /// The student's id
    #[arg(required_unless_present = "list")]
    student: Option<String>,
    /// An item's id; or `late-days`; or `copied:OTHER`, to rule on a pair
    #[arg(required_unless_present = "list")]
    item: Option<String>,
    /// What the item adds, such as 7, 2.5 or 10/3; 0 or less for a deduction
    #[arg(required_unless_present_any = ["list", "withdraw"], allow_hyphen_values = true)]
    marks: Option<String>,
    /// Why; the student will read it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// Also mark everyone who lost the same cases for the same causes and has no person's mark on it
    #[arg(long, conflicts_with = "withdraw")]
    same_cause: bool,
    /// Take a person's mark back, so that the item stands as the machine left it
    #[arg(long, conflicts_with = "marks")]
    withdraw: bool,
    /// Show what waits for a person, and the groups that share a cause
    #[arg(long, conflicts_with_all = ["student", "comment", "same_cause", "withdraw"])]
    list: bool,
    #[command(flatten)]
    marker: Marker,
}

/// Who is marking.
#[derive(clap::Args)]
pub struct Marker {
    /// The name to store with each mark [default: $MARKWELL_MARKER, or your login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Marker {
    pub fn name(self) -> Result<String, Diagnostic> {
        let variables = ["MARKWELL_MARKER", "USER", "USERNAME"].map(std::env::var);
        // A container or a scheduled job may set none of those.
        let asked = std::iter::once_with(|| Command::new("whoami").output().ok()).flatten();
        let names = self.by.into_iter().chain(variables.into_iter().flatten());
        let names = names.chain(asked.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()));
        let name = names.map(|name| one_line(name.trim())).find(|name| !name.is_empty());
        name.ok_or_else(|| Diagnostic::new("a mark needs its marker's name", "give --by NAME"))
    }
}

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let mut ledger = Ledger::open(&args.dir)?;
    let (Some(student), Some(item)) = (&args.student, &args.item) else {
        list(&ledger);
        return Ok(Exit::Done);
    };
    let (marks, comment) = (args.marks.as_deref(), args.comment.as_deref());
    let entry = Entry { student, item, marks, comment, by: &args.marker.name()?, seen: None };
    let mut drafts = entry.draft(&ledger)?;
    let first = ledger.student(student)?;
    if args.same_cause {
        for other in causes::companions(&ledger, student, item)? {
            drafts.extend(Entry { student: &other.record.who.id, ..entry }.draft(&ledger)?);
        }
    }
    if overrides_machine(&ledger, first, item) && marks.is_some() && drafts[0].comment.is_none() {
        eprintln!(
            "warning: this overrides an automatic mark with no reason; give one with --comment"
        );
    }

    store::marks::append(&args.dir, &drafts).context("the mark was not saved")?;
    ledger.catch_up()?;
    for mark in &drafts {
        acknowledge(&ledger, mark);
    }
    republish(&args.dir)
}

fn overrides_machine(ledger: &Ledger, student: &Student, item: &str) -> bool {
    let source = ledger.results().rubric.item(item).map(|item| &item.source);
    let decided = student.grade.item(item).is_some_and(|it| it.state == ItemState::Automatic);
    decided && !matches!(source, Some(Source::Person { .. }))
}

/// Rewrites the reports after marks were stored.
pub fn republish(dir: &Path) -> anyhow::Result<Exit> {
    publish::refresh(dir).context("the marks are saved, but the reports were not rewritten")?;
    Ok(Exit::Done)
}

fn acknowledge(ledger: &Ledger, mark: &Mark) {
    let Some(student @ Student { grade, .. }) = ledger.find(&mark.student) else { return };
    let (id, item) = (one_line(&mark.student), one_line(&mark.item));
    let given = mark.marks.as_ref().map_or("withdrawn".to_owned(), ToString::to_string);
    let so_far = if grade.status == Status::Graded { "" } else { " so far" };
    println!(
        "{id} {item}: {given}; total {} / {}{so_far}",
        grade.score,
        ledger.results().rubric.max
    );
    let replaced = ledger.history(&mark.student).iter().filter(|it| mark.replaces.contains(&it.id));
    for old in replaced.filter(|old| old.marks.is_some()) {
        println!("  replaces {}", ruling(old, &ledger.results().rubric));
    }
    if !ledger.conflict(student, &mark.item).is_empty() {
        eprintln!(
            "warning: another marker gave {id} a different mark just now; mark again to settle it"
        );
    }
}

fn list(ledger: &Ledger) {
    let mut waiting: Vec<(&str, Vec<&Student>)> = Vec::new();
    for student in &ledger.results().students {
        for item in student.grade.items.iter().filter(|item| item.score.is_none()) {
            match waiting.iter_mut().find(|(id, _)| *id == item.id) {
                Some((_, students)) => students.push(student),
                None => waiting.push((&item.id, vec![student])),
            }
        }
    }
    println!("{}", if waiting.is_empty() { "Nothing waits for a person." } else { "Waiting:" });
    for (item, students) in waiting {
        println!("  {}, {}: {}", one_line(item), count(students.len(), "student"), ids(&students));
    }
    let groups = causes::groups(ledger);
    for (place, group) in groups.iter().filter(|group| group.students.len() > 1).enumerate() {
        if place == 0 {
            println!("\nBy cause:");
        }
        let extent = group.extent.as_ref().map(|extent| format!(" ({extent})")).unwrap_or_default();
        let size = count(group.students.len(), "student");
        println!("  {}, {size}: {}{extent}", group.item, one_line(&group.cause));
        println!("      {}", ids(&group.students));
    }
}

fn ids(students: &[&Student]) -> String {
    listed(students.iter().map(|student| student.record.who.id.as_str()), NAMED)
}
