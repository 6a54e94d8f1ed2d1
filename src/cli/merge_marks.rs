//! `markwell merge-marks`: brings in the marks that assistants gave on copies of the results.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anstream::{eprintln, println};
use anyhow::Context;

use super::common::{Exit, Global};
use super::mark;
use crate::diag::Diagnostic;
use crate::model::text::{count, one_line};
use crate::model::{ManualMark, Points, commented_line, unreplaced};
use crate::report::html::student::ruling;
use crate::results;
use crate::results::marks::{MarkBatch, Reader};
use crate::review::{ScoredClass, history};

#[derive(clap::Args)]
pub struct Args {
    /// The results folder that receives the marks
    dir: PathBuf,
    /// Copies of that folder, or just their marks/ folders; they are left as they are
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
}

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let mut class = ScoredClass::open(&args.dir)?;
    let mut known: HashSet<String> = class.marks().map(|mark| mark.id.clone()).collect();
    known.extend(class.deductions().all().map(|version| version.id.clone()));
    let mut new = MarkBatch::default();
    let mut tally = Vec::new();
    for copy in &args.copies {
        let MarkBatch { mut marks, mut deductions } = read(copy, &class)?;
        marks.retain(|mark| known.insert(mark.id.clone()));
        deductions.retain(|version| known.insert(version.id.clone()));
        tally.push(format!("{}: {}", copy.display(), contents(&marks, deductions.len())));
        new.marks.extend(marks);
        new.deductions.extend(deductions);
    }
    let given = class.marks().chain(&new.marks).filter(|mark| mark.tally.is_some());
    let before: HashMap<String, _> = given.map(|it| (it.id.clone(), it.marks.clone())).collect();
    if !new.is_empty() {
        class.store(&new).context("no mark was merged")?;
        class.catch_up()?;
    }
    println!("{}", tally.join("\n"));
    show_edits(&class, &before);
    show_conflicts(&class);
    warn_of_misfits(&class, &new.marks);
    mark::republish(&args.dir)
}

fn contents(marks: &[ManualMark], deductions: usize) -> String {
    let comments = marks.iter().filter(|mark| commented_line(&mark.item).is_some()).count();
    let mut parts = vec![count(marks.len() - comments, "new mark")];
    parts.extend((comments > 0).then(|| count(comments, "line comment")));
    parts.extend((deductions > 0).then(|| count(deductions, "new or edited deduction")));
    parts.join(", ")
}

fn read(copy: &Path, class: &ScoredClass) -> Result<MarkBatch, Diagnostic> {
    let refuse = |why: &str, help: &str| Diagnostic::new(why, help).in_file(copy.display());
    let ours = &class.results().assignment;
    if let Some(theirs) = results::run::assignment(copy)? {
        if theirs != *ours {
            let why = format!("these are results of `{}`, not of `{ours}`", one_line(theirs));
            return Err(refuse(&why, "name a copy of the same results"));
        }
        return Reader::new(copy, ours).fresh();
    }
    let mut reader = Reader::loose(copy, ours);
    let batch = if copy.is_dir() { reader.fresh()? } else { MarkBatch::default() };
    if batch.is_empty() {
        let help =
            "name a copy of the results folder, or its marks/ folder; unpack an archive first";
        return Err(refuse("there are no marks here", help));
    }
    if !reader.is_named() && !batch.marks.iter().any(|mark| is_ours(class, mark)) {
        let why = format!("none of these marks is about work that was handed in for `{ours}`");
        let help = "if they are of this assignment, name the whole copy of the results folder";
        return Err(refuse(&why, help));
    }
    Ok(batch)
}

/// For a file that does not name its assignment: whether the mark is known here, or is
/// about a student's present work. Work with no files looks the same in every assignment.
fn is_ours(class: &ScoredClass, mark: &ManualMark) -> bool {
    let has_files = class.find(&mark.student).is_some_and(|it| !it.record.files.is_empty());
    (has_files && class.misfit(mark).is_none())
        || class.history(&mark.student).iter().any(|known| known.id == mark.id)
}

/// Lists the marks that moved because a deduction was edited on one side only.
fn show_edits(class: &ScoredClass, before: &HashMap<String, Option<Points>>) {
    for mark in unreplaced(class.marks()) {
        if let (Some(Some(old)), Some(new)) = (before.get(&mark.id), &mark.marks)
            && old != new
        {
            let (student, item) = (one_line(&mark.student), one_line(&mark.item));
            println!("{student} {item}: {old} became {new}, as a deduction was edited");
        }
    }
}

fn show_conflicts(class: &ScoredClass) {
    let results = class.results();
    let mut conflicts = 0;
    for student in &results.students {
        let id = &student.record.who.id;
        let items: BTreeSet<&String> = class.history(id).iter().map(|mark| &mark.item).collect();
        for item in items {
            let marks = class.conflict(student, item);
            if !marks.is_empty() {
                conflicts += 1;
                println!("conflict: {} {}", one_line(id), one_line(item));
                marks.iter().for_each(|mark| println!("  {}", ruling(mark, &results.rubric)));
            }
        }
    }
    let deductions = class.deductions();
    for item in &results.rubric.items {
        let present = deductions.keys(&item.id).into_iter().filter_map(|it| deductions.present(it));
        for disputed in present.filter(|it| it.disputed) {
            println!("conflict: a deduction of {}; edit it in `review` to settle it", item.id);
            for version in deductions.current(&disputed.key) {
                println!("  {}", history::deduction(version, &results.rubric));
            }
        }
    }
    if conflicts > 0 {
        eprintln!(
            "{} to settle: give the mark again, in `review` or `mark`.",
            count(conflicts, "conflict")
        );
    }
}

/// Such marks are kept too: a later regrade may bring in their student or their work.
fn warn_of_misfits(class: &ScoredClass, new: &[ManualMark]) {
    let new: HashSet<&String> = new.iter().map(|mark| &mark.id).collect();
    for (mark, misfit) in class.set_aside().into_iter().filter(|(it, _)| new.contains(&it.id)) {
        let why = misfit.words();
        let (student, item) = (one_line(&mark.student), one_line(&mark.item));
        eprintln!("warning: the mark on {student} {item} is kept but not in force: {why}");
    }
}
