//! `markwell verify --mutants`: prints the number of mutants, and each one that survives.

use anyhow::Result;

use super::output::{fail, pass, warn};
use crate::authoring::mutants::{MutantStatus, Survivor, Tester};
use crate::authoring::mutate::Mutant;
use crate::cli::common::Exit;
use crate::cli::{diff, progress};
use crate::config::emit;
use crate::course::Assignment;
use crate::course::wrong::Harmless;
use crate::diag::{Diagnostic, suggest};
use crate::exec::Engine;
use crate::grading::Grader;
use crate::model::SubmissionResult;
use crate::model::text::{count, one_line, printable};
use crate::report::terminal::indent;

pub fn run(
    engine: &Engine,
    assignment: &Assignment,
    passed: &SubmissionResult,
    harmless: &[Harmless],
    only: Option<&str>,
) -> Result<Exit> {
    let grader = Grader::new(engine, assignment);
    let tester = Tester::new(&grader, passed);
    let mutants = select_mutants(&tester, only)?;
    let bar = progress::bar("Testing mutants", mutants.len());
    let statuses = tester.test(&mutants, &|| bar.inc(1))?;
    bar.set_message("Looking for inputs that would catch them");
    let survived =
        mutants.into_iter().zip(&statuses).filter(|(_, status)| **status == MutantStatus::Survived);
    let survivors = tester.survivors(survived.map(|(mutant, _)| mutant).collect(), harmless)?;
    drop(bar);

    let uncaught: Vec<&Survivor> =
        survivors.iter().filter(|one| !one.listed || one.failing.is_some()).collect();
    for survivor in &uncaught {
        fail(&heading(survivor), &details(assignment, survivor));
    }
    let is_stale =
        |entry: &&Harmless| only.is_none() && !survivors.iter().any(|one| one.mutant.is(entry));
    for Harmless { file, becomes, .. } in harmless.iter().filter(is_stale) {
        let (file, becomes) = (one_line(file), one_line(becomes));
        warn(&format!(
            "`{becomes}` in {file} is listed as harmless, but no such mutant survives. Remove it."
        ));
    }
    if statuses.iter().all(|status| *status == MutantStatus::Broken) {
        warn("no mutant could be made from the reference, so the cases were not tested");
        return Ok(Exit::Done);
    }
    let summary = summary(&statuses, uncaught.len());
    Ok(if uncaught.is_empty() { pass(&summary) } else { fail(&summary, "") })
}

fn select_mutants(tester: &Tester, only: Option<&str>) -> Result<Vec<Mutant>, Diagnostic> {
    let mut mutants = Vec::new();
    for (file, result) in tester.mutate() {
        match result {
            Ok(more) => mutants.extend(more),
            Err(why) => warn(&format!("no mutants are made from {}: {why}", one_line(file))),
        }
    }
    let Some(only) = only else { return Ok(mutants) };
    let (chosen, others): (Vec<_>, Vec<_>) =
        mutants.into_iter().partition(|one| names(one).any(|name| name == only));
    if chosen.is_empty() {
        let message = format!("the reference has no file or function `{only}` to mutate");
        return Err(Diagnostic::new(message, suggest(only, others.iter().flat_map(names))));
    }
    Ok(chosen)
}

fn names(mutant: &Mutant) -> impl Iterator<Item = &str> {
    std::iter::once(mutant.file.as_str()).chain(mutant.function.as_deref())
}

fn summary(statuses: &[MutantStatus], uncaught: usize) -> String {
    let of = |kind| statuses.iter().filter(|status| **status == kind).count();
    let parts = [
        (of(MutantStatus::Caught), "caught"),
        (of(MutantStatus::NeedsReview), "sent to manual review"),
        (of(MutantStatus::Survived) - uncaught, "listed as harmless"),
        (uncaught, "not caught"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<String> = parts.map(|(number, status)| format!("{number} {status}")).collect();
    let mutants = count(statuses.len() - of(MutantStatus::Broken), "mutant");
    let summary = format!("{mutants} tested: {}", parts.join(", "));
    match of(MutantStatus::Broken) {
        0 => summary,
        broken => format!("{summary} ({broken} more did not compile)"),
    }
}

fn heading(Survivor { mutant, listed, .. }: &Survivor) -> String {
    let function = mutant.function.as_ref().map(|name| format!(", in {name}")).unwrap_or_default();
    let place = one_line(mutant.place().in_file(&mutant.file) + &function);
    match listed {
        true => format!("a mutant is listed as harmless, but changes a result: {place}"),
        false => format!("no case catches a mutant in {place}"),
    }
}

/// The diff, and the TOML to add: a case that catches the mutant, or an entry for `harmless.toml`.
fn details(assignment: &Assignment, Survivor { mutant, failing, .. }: &Survivor) -> String {
    let folder = format!("testcases/{}", assignment.id);
    let (advice, text) = match failing {
        Some((suite, failing)) => {
            let name = format!("catches a bug on {} of {}", mutant.place(), mutant.file);
            let advice = format!("This case, added to {folder}/{suite}.toml, would catch it:");
            (advice, failing.generated.draft.toml(&name, true))
        }
        None => {
            let searched = assignment.suites.iter().any(|suite| suite.generate.is_some());
            let start = if searched { "No generated input shows it. " } else { "" };
            let advice =
                format!("{start}Add a case, or give a reason in {folder}/wrong/harmless.toml:");
            (advice, entry(mutant))
        }
    };
    let diff = diff::unified(&mutant.original, &mutant.source(), 1);
    format!("{diff}{}\n{}\n", printable(advice), indent(&printable(text), 2))
}

fn entry(mutant: &Mutant) -> String {
    let (line, becomes) = mutant.change();
    let keys = [
        ("file", Some(&mutant.file)),
        ("function", mutant.function.as_ref()),
        ("line", Some(&line)),
        ("becomes", Some(&becomes)),
    ];
    let keys =
        keys.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}\n", emit::text(text?))));
    format!("[[harmless]]\n{}why = \"\"\n", keys.collect::<String>())
}
