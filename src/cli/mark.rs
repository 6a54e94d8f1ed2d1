//! `markwell mark`: a person's mark from the shell, for one student or for a group.

use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::{eprintln, println};
use anyhow::Context;

use super::common::{Exit, Global};
use super::publish;
use crate::diag::Diagnostic;
use crate::model::text::{count, one_line};
use crate::model::{GradeStatus, ItemState, ManualMark, Source, Student, joined_comments};
use crate::report::html::student::ruling;
use crate::report::terminal::listed;
use crate::review::{Entry, Misfit, ScoredClass, causes, spell};

/// How many ids a line of `--list` names.
const NAMED: usize = 8;

#[derive(clap::Args)]
#[command(override_usage = "markwell mark [OPTIONS] <DIR> <STUDENT> <ITEM> <MARKS>\n       \
                            markwell mark --withdraw <DIR> <STUDENT> <ITEM>\n       \
                            markwell mark --confirm <DIR> <STUDENT> <ITEM>\n       \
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
    /// What the item adds, such as 7, 2.5, 10/3, or 4/5 for 4 out of 5; 0 or less for a deduction
    #[arg(required_unless_present_any = ["list", "withdraw", "confirm"], allow_hyphen_values = true)]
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
    /// Put a mark that was given on an earlier version of the work back in force
    #[arg(long, conflicts_with_all = ["marks", "withdraw", "same_cause"])]
    confirm: bool,
    /// Show what needs manual review, the marks that are set aside, and the groups that share a cause
    #[arg(long, conflicts_with_all = ["student", "comment", "same_cause", "withdraw", "confirm"])]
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
    let mut class = ScoredClass::open(&args.dir)?;
    let (Some(student), Some(item)) = (&args.student, &args.item) else {
        list(&class);
        return Ok(Exit::Done);
    };
    let (marks, comment) = (args.marks.as_deref(), args.comment.as_deref());
    let by = &args.marker.name()?;
    let entry = Entry { student, item, marks, comment, deductions: &[], by, seen: None };
    let mut drafts = if args.confirm { confirmed(&class, entry)? } else { entry.draft(&class)? };
    if args.withdraw && class.unreplaced(student, item).iter().all(|mark| mark.is_withdrawal()) {
        println!("{} {}: there is no mark to withdraw", one_line(student), one_line(item));
        return republish(&args.dir);
    }
    if args.same_cause {
        for other in causes::companions(&class, student, item)? {
            drafts.extend(Entry { student: &other.record.who.id, ..entry }.draft(&class)?);
        }
    }
    if overrides_machine(&class, student, item) && marks.is_some() && drafts[0].comment.is_none() {
        eprintln!(
            "warning: this overrides an automatic mark with no reason; give one with --comment"
        );
    }

    class.store(&drafts.clone().into()).context("the mark was not saved")?;
    class.catch_up()?;
    for mark in &drafts {
        acknowledge(&class, mark);
    }
    republish(&args.dir)
}

/// The stale mark on the entry's item, given again on the work as it is now.
fn confirmed(class: &ScoredClass, entry: Entry) -> Result<Vec<ManualMark>, Diagnostic> {
    let mut marks = class.unreplaced(entry.student, entry.item);
    marks.retain(|mark| mark.marks.is_some());
    let subject = format!("{} {}", one_line(entry.student), one_line(entry.item));
    let refuse = |why: &str| {
        let help = "give a new mark, or take this one back with --withdraw";
        Err(Diagnostic::new(format!("the mark on {subject} cannot be confirmed: {why}"), help))
    };
    let Some(last @ ManualMark { marks: Some(value), .. }) = marks.last() else {
        let help = "`markwell mark DIR --list` shows the marks that are set aside";
        return Err(Diagnostic::new(format!("there is no mark on {subject}"), help));
    };
    if marks.iter().any(|mark| mark.marks != last.marks) {
        return refuse("markers gave different marks");
    }
    if let Some(misfit) = class.misfit(last).filter(|misfit| *misfit != Misfit::Stale) {
        return refuse(misfit.words());
    }
    let most = class.results().rubric.item(entry.item).map(|item| item.range().1);
    let (value, comments) = (spell(value, &most.unwrap_or_default()), joined_comments(&marks));
    let applied = last.tally.iter().flat_map(|tally| &tally.deductions);
    let deductions: Vec<String> = applied.map(|it| it.key.clone()).collect();
    let comment = entry.comment.or(comments.as_deref());
    Entry { marks: Some(&value), comment, deductions: &deductions, ..entry }.draft(class)
}

fn overrides_machine(class: &ScoredClass, student: &str, item: &str) -> bool {
    let source = class.results().rubric.item(item).map(|item| &item.source);
    let grade = class.find(student).and_then(|student| student.grade.item(item));
    let decided = grade.is_some_and(|it| it.state == ItemState::Automatic);
    decided && !matches!(source, Some(Source::Person { .. }))
}

/// Rewrites the reports after marks were stored.
pub fn republish(dir: &Path) -> anyhow::Result<Exit> {
    publish::refresh(dir).context("the marks are saved, but the reports were not rewritten")?;
    Ok(Exit::Done)
}

fn acknowledge(class: &ScoredClass, mark: &ManualMark) {
    let (id, item) = (one_line(&mark.student), one_line(&mark.item));
    let given = mark.marks.as_ref().map_or("withdrawn".to_owned(), ToString::to_string);
    let student = class.find(&mark.student);
    let total = student.map(|Student { grade, .. }| {
        let so_far = if grade.status == GradeStatus::Graded { "" } else { " so far" };
        format!("; total {} / {}{so_far}", grade.score, class.results().rubric.max)
    });
    println!("{id} {item}: {given}{}", total.unwrap_or_default());
    let replaced = class.history(&mark.student).iter().filter(|it| mark.replaces.contains(&it.id));
    for old in replaced.filter(|old| old.marks.is_some()) {
        println!("  replaces {}", ruling(old, &class.results().rubric));
    }
    if student.is_some_and(|student| !class.conflict(student, &mark.item).is_empty()) {
        eprintln!(
            "warning: another marker gave {id} a different mark just now; mark again to settle it"
        );
    }
}

fn list(class: &ScoredClass) {
    let mut waiting: Vec<(&str, Vec<&Student>)> = Vec::new();
    for student in &class.results().students {
        for item in student.grade.items.iter().filter(|item| item.score.is_none()) {
            match waiting.iter_mut().find(|(id, _)| item.id == *id) {
                Some((_, students)) => students.push(student),
                None => waiting.push((&item.id, vec![student])),
            }
        }
    }
    println!("{}", if waiting.is_empty() { "Nothing waits for a person." } else { "Waiting:" });
    for (item, students) in waiting {
        println!("  {}, {}: {}", one_line(item), count(students.len(), "student"), ids(&students));
    }
    for (place, (mark, misfit)) in class.set_aside().into_iter().enumerate() {
        if place == 0 {
            println!("\nSet aside (give a new mark, or use --confirm or --withdraw):");
        }
        println!("  {} {}: {}", one_line(&mark.student), one_line(&mark.item), misfit.words());
        println!("      {}", ruling(mark, &class.results().rubric));
    }
    let groups = causes::groups(class);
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
