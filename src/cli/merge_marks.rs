//! `markwell merge-marks`: brings in the marks that assistants gave on copies of the results.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anstream::{eprintln, println};
use anyhow::Context;

use super::{Exit, Global, mark};
use crate::diag::Diagnostic;
use crate::model::text::{count, one_line};
use crate::model::{Mark, Results};
use crate::report::html::student::ruling;
use crate::review::Ledger;
use crate::store;

#[derive(clap::Args)]
pub struct Args {
    /// The results folder that receives the marks
    dir: PathBuf,
    /// Copies of that folder, or just their marks/ folders; they are left as they are
    #[arg(required = true, value_name = "COPY")]
    copies: Vec<PathBuf>,
}

pub fn run(args: Args, _global: &Global) -> anyhow::Result<Exit> {
    let mut ledger = Ledger::open(&args.dir)?;
    let mut known: HashSet<String> = ledger.marks().map(|mark| mark.id.clone()).collect();
    let mut new = Vec::new();
    let mut tally = Vec::new();
    for copy in &args.copies {
        let before = new.len();
        let marks = read(copy, ledger.results())?;
        new.extend(marks.into_iter().filter(|mark| known.insert(mark.id.clone())));
        tally.push(format!("{}: {}", copy.display(), count(new.len() - before, "new mark")));
    }
    if !new.is_empty() {
        store::marks::append(&args.dir, &new).context("no mark was merged")?;
        ledger.catch_up()?;
    }
    println!("{}", tally.join("\n"));
    show_conflicts(&ledger);
    warn_of_misfits(&ledger, &new);
    mark::republish(&args.dir)
}

fn read(copy: &Path, results: &Results) -> Result<Vec<Mark>, Diagnostic> {
    let refuse = |why: &str, mend: &str| Diagnostic::new(why, mend).in_file(copy.display());
    if let Some(theirs) = store::run::assignment(copy)? {
        let ours = &results.assignment;
        if theirs != *ours {
            let why = format!("these are results of `{}`, not of `{ours}`", one_line(theirs));
            return Err(refuse(&why, "name a copy of the same results"));
        }
        return store::marks::load(copy);
    }
    let mend = "name a copy of the results folder, or its marks/ folder; unpack an archive first";
    let marks = if copy.is_dir() { store::marks::load_loose(copy)? } else { Vec::new() };
    if marks.is_empty() { Err(refuse("there are no marks here", mend)) } else { Ok(marks) }
}

fn show_conflicts(ledger: &Ledger) {
    let results = ledger.results();
    let mut conflicts = 0;
    for student in &results.students {
        let id = &student.record.who.id;
        let items: BTreeSet<&String> = ledger.history(id).iter().map(|mark| &mark.item).collect();
        for item in items {
            let marks = ledger.conflict(student, item);
            if !marks.is_empty() {
                conflicts += 1;
                println!("conflict: {} {}", one_line(id), one_line(item));
                marks.iter().for_each(|mark| println!("  {}", ruling(mark, &results.rubric)));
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
fn warn_of_misfits(ledger: &Ledger, new: &[Mark]) {
    for mark in new.iter().filter(|mark| mark.marks.is_some()) {
        let stands = ledger.standing(&mark.student, &mark.item).iter().any(|it| it.id == mark.id);
        let why = match ledger.find(&mark.student) {
            _ if !stands => continue,
            None => "these results have no such student",
            Some(_) if !ledger.has_item(&mark.item) => "the rubric has no such item",
            Some(student) if ledger.work(student, &mark.item) != mark.work => {
                "it was given on other work"
            }
            Some(_) => continue,
        };
        let (student, item) = (one_line(&mark.student), one_line(&mark.item));
        eprintln!("warning: the mark on {student} {item} is kept but not in force: {why}");
    }
}
