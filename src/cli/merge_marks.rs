//! `markwell merge-marks`: imports the marks that other markers gave on copies of the results.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anstream::{eprintln, println};
use anyhow::Context;

use super::common::{Exit, warn};
use super::publish;
use crate::model::text::{count, one_line};
use crate::model::{ManualMark, Points, Results, unreplaced};
use crate::report::history;
use crate::results::{MarkBatch, ResultsDir, ScoredClass};

#[derive(clap::Args)]
pub struct Args {
    /// The results folder that receives the marks
    dir: ResultsDir,
    /// Copies of that folder, or just their marks/ folders; they are not changed
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut class = args.dir.load()?;
    let (mut new, mut summary) = (MarkBatch::default(), Vec::new());
    for (copy, batch) in args.copies.iter().zip(class.new_marks_in(&args.copies)?) {
        summary.push(format!("{}: {}", copy.display(), describe(&batch)));
        new.extend(batch);
    }
    let given = class.marks().chain(&new.marks).filter(|mark| mark.tally.is_some());
    let before: HashMap<String, _> = given.map(|it| (it.id.clone(), it.marks.clone())).collect();
    if !new.is_empty() {
        class.store(&new).context("no mark was merged")?;
        class.refresh()?;
    }
    println!("{}", summary.join("\n"));
    show_edits(&class, &before);
    show_conflicts(&class);
    warn_about_unapplied(&class, &new.marks);
    publish::republish(class)
}

fn describe(MarkBatch { marks, deductions }: &MarkBatch) -> String {
    let comments = marks.iter().filter(|mark| mark.target.is_line()).count();
    let mut parts = vec![count(marks.len() - comments, "new mark")];
    parts.extend((comments > 0).then(|| count(comments, "line comment")));
    let edits = deductions.len();
    parts.extend((edits > 0).then(|| count(edits, "new or edited deduction")));
    parts.join(", ")
}

/// Lists the marks that changed because a deduction was edited on one side only.
fn show_edits(class: &ScoredClass, before: &HashMap<String, Option<Points>>) {
    for mark in unreplaced(class.marks()) {
        if let (Some(Some(old)), Some(new)) = (before.get(&mark.id), &mark.marks)
            && old != new
        {
            let (student, item) = (one_line(&mark.student), &mark.target);
            println!("{student} {item}: {old} became {new}, as a deduction was edited");
        }
    }
}

fn show_conflicts(class: &ScoredClass) {
    let Results { rubric, students, .. } = class.results();
    let mut conflicts = 0;
    for student in students {
        let id = &student.record.who.id;
        for item in class.targets(id) {
            let marks = class.conflict(student, item);
            if !marks.is_empty() {
                conflicts += 1;
                println!("conflict: {} {item}", one_line(id));
                marks.iter().for_each(|mark| println!("  {}", history::summary(mark, rubric)));
            }
        }
    }
    let deductions = class.deductions();
    for item in &rubric.items {
        let present = deductions.keys(&item.id).into_iter().filter_map(|it| deductions.latest(it));
        for disputed in present.filter(|it| it.disputed) {
            println!("conflict: a deduction of {}; edit it in `review` to resolve it", item.id);
            for version in deductions.current(&disputed.key) {
                println!("  {}", history::deduction(version, rubric));
            }
        }
    }
    if conflicts > 0 {
        let conflicts = count(conflicts, "conflict");
        eprintln!("{conflicts} to resolve: give the mark again, in `review` or `mark`.");
    }
}

/// Such marks are stored too, because a later regrade may add their student or their work.
fn warn_about_unapplied(class: &ScoredClass, new: &[ManualMark]) {
    let new: HashSet<&String> = new.iter().map(|mark| &mark.id).collect();
    for (mark, mismatch) in class.set_aside().into_iter().filter(|(it, _)| new.contains(&it.id)) {
        let (student, item) = (one_line(&mark.student), &mark.target);
        warn(format!("the mark on {student} {item} is stored but not applied: {mismatch}"));
    }
}
