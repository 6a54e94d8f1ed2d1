//! Reads Moodle VPL's `vpl_evaluate.cases`, and gives its cases VPL's verdicts and marks.
//!
//! Two evaluators read that one file name by different grammars. Both give [`Entry`]s,
//! which mean the same from there on.

mod classic;
mod giotes;
mod values;

use super::Options;
use super::draft::{Case, Draft, Exit, Part};
use super::input::{MAX_CASES, Text, too_many_cases};
use crate::diag::Diagnostic;
use crate::model::{Blob, Points, Sharing};
use values::Reduction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Classic,
    Giotes,
}

/// One case as the file has it.
#[derive(Clone, Debug, Default, PartialEq)]
struct Entry {
    line: usize,
    title: String,
    input: String,
    outputs: Vec<String>,
    reduction: Option<String>,
    fail_message: String,
    program: String,
    arguments: String,
    exit_code: Option<i32>,
    /// The exit code is needed as well as the output, not in place of it.
    needs_both: bool,
    variation: String,
    time_limit: Option<f64>,
}

/// What one grammar made of the file.
#[derive(Default)]
struct Reading {
    entries: Vec<Entry>,
    /// The lines that it could not use, each with the reason.
    left_out: Vec<String>,
}

impl Reading {
    fn is_full(&self) -> bool {
        self.entries.len() > MAX_CASES
    }

    fn skip(&mut self, number: usize, line: &str, reason: &str) {
        let start: String = line.trim().chars().take(60).collect();
        self.left_out.push(format!("line {number}, `{start}`: {reason}"));
    }
}

pub fn read(text: &Text, grammar: Option<Grammar>, options: &Options) -> Result<Draft, Diagnostic> {
    let mut draft = Draft::default();
    let grammar = grammar.unwrap_or_else(|| guess(&text.text, &mut draft.notes));
    let (reading, name) = match grammar {
        Grammar::Classic => (classic::read(&text.text), "classic"),
        Grammar::Giotes => (giotes::read(&text.text), "GIOTES"),
    };
    if reading.is_full() {
        return Err(too_many_cases().in_file(&text.name));
    }
    draft.origin = format!("VPL cases in the {name} grammar");
    draft.left_out = reading.left_out;
    let entries = of_variation(reading.entries, options, &mut draft.left_out);
    if !entries.is_empty() {
        carry_over(&entries, options, &mut draft);
    }
    Ok(draft)
}

/// Tells the grammar from what only one of them can read. A file that shows neither is classic.
fn guess(text: &str, notes: &mut Vec<String>) -> Grammar {
    if text.lines().any(classic::sets_marker) {
        return Grammar::Classic;
    }
    if giotes::shows_in(text) {
        return Grammar::Giotes;
    }
    let (old, new) = (classic::read(text), giotes::read(text));
    if !new.left_out.is_empty() && old.left_out.len() < new.left_out.len() {
        return Grammar::Classic;
    }
    // To the classic evaluator these would be cases that nobody can pass.
    let stillborn = |entry: &Entry| entry.outputs.is_empty() && entry.exit_code.is_none();
    let swallowed = |entry: &Entry| {
        let mut values = entry.outputs.iter().chain([&entry.input]);
        values.any(|value| value.lines().skip(1).any(giotes::is_key))
    };
    let has_defaults = old.entries.len() == new.entries.len() + 1 && !new.entries.is_empty();
    if has_defaults && old.entries.first().is_some_and(stillborn)
        || old.entries.iter().any(swallowed)
    {
        notes.push(
            "the order of the keys makes sense only to GIOTES; if the activity used VPL's classic \
             evaluator, import again with `--from vpl-classic`"
                .to_owned(),
        );
        return Grammar::Giotes;
    }
    if has_defaults || old.entries.iter().any(|entry| entry.input.starts_with(' ')) {
        notes.push(
            "the file fits both grammars, and the classic one sends a space after `input =` to the \
             program; if the activity used GIOTES, import again with `--from vpl-giotes`"
                .to_owned(),
        );
    }
    Grammar::Classic
}

/// Drops the cases of other variations, which VPL does not count either.
fn of_variation(entries: Vec<Entry>, options: &Options, left_out: &mut Vec<String>) -> Vec<Entry> {
    let wanted = options.variation.as_deref().unwrap_or_default().trim();
    let (kept, others): (Vec<Entry>, Vec<Entry>) = entries.into_iter().partition(|entry| {
        entry.variation.is_empty() || entry.variation.eq_ignore_ascii_case(wanted)
    });
    left_out.extend(others.iter().map(|entry| {
        let variation = &entry.variation;
        format!("{}: it is for one variation only; see `--variation {variation}`", entry.label())
    }));
    kept
}

/// VPL starts from the full grade and takes each failed case's reduction off. Where the
/// reductions add up to the grade, that is sharing by weight.
fn carry_over(entries: &[Entry], options: &Options, draft: &mut Draft) {
    let reductions: Vec<Reduction> =
        entries.iter().map(|entry| Reduction::of(entry, &mut draft.notes)).collect();
    let full = options.marks.clone().unwrap_or_else(|| full_grade(&reductions, &mut draft.notes));
    let mut weights: Vec<Points> =
        reductions.iter().map(|reduction| reduction.marks(&full, entries.len())).collect();
    if weights.iter().all(Points::is_zero) {
        draft.left_out.push("grade reductions that are all 0: the cases share equally".into());
        weights.fill(Reduction::EqualShare.marks(&full, entries.len()));
    }
    let adds_up = weights.iter().sum::<Points>() == full;
    let all_equal = weights.iter().all(|weight| *weight == weights[0]);

    let mut part = Part::new(&options.program, Points::zero(), Vec::new());
    for (index, (entry, weight)) in entries.iter().zip(weights).enumerate() {
        match entry.case(index + 1, &mut draft.notes) {
            Ok(case) => {
                part.marks = part.marks + &weight;
                part.cases
                    .push(Case { weight: (!adds_up || !all_equal).then_some(weight), ..case });
            }
            Err(reason) => draft.left_out.push(format!("{}: {reason}", entry.label())),
        }
    }
    if !adds_up {
        draft.notes.push(format!(
            "the grade reductions add up to {}, not {full}; as in VPL, each failed case takes its \
             own off the full grade, down to 0",
            part.marks
        ));
        (part.marks, part.sharing) = (full, Sharing::Subtract);
    }
    if entries.iter().any(|entry| entry.time_limit.is_none()) {
        draft.notes.push("VPL keeps its time limit outside this file; the default applies".into());
    }
    draft.parts.push(part);
}

/// The activity's grade is not in the file. VPL's own fallback is 10, and Moodle's usual one 100.
fn full_grade(reductions: &[Reduction], notes: &mut Vec<String>) -> Points {
    let beyond_ten =
        |reduction: &Reduction| matches!(reduction, Reduction::Marks(marks) if *marks > 10.into());
    let full = Points::from(if reductions.iter().any(beyond_ten) { 100 } else { 10 });
    notes
        .push(format!("the file does not give the full grade, so it is {full}; `--marks` sets it"));
    full
}

impl Entry {
    fn label(&self) -> String {
        match self.title.as_str() {
            "" => format!("the case on line {}", self.line),
            title => format!("the case `{title}` on line {}", self.line),
        }
    }

    /// The case, or why there can be none.
    fn case(&self, number: usize, notes: &mut Vec<String>) -> Result<Case, String> {
        if !["", "vpl_test", "./vpl_test"].contains(&self.program.as_str()) {
            return Err(format!("its `program to run` is another program, {}", self.program));
        }
        let exit = match self.exit_code {
            None if self.outputs.is_empty() => return Err("it expects no output".to_owned()),
            None => Exit::Ignored,
            Some(code) if !(0..=255).contains(&code) && !self.outputs.is_empty() => Exit::Ignored,
            Some(code) if !(0..=255).contains(&code) => return Err("nothing can pass it".into()),
            Some(code) if self.needs_both || self.outputs.is_empty() => Exit::MustBe(code),
            Some(code) => Exit::Suffices(code),
        };
        if self.arguments.contains('\0') {
            return Err("no program can be given its arguments".to_owned());
        }
        let mut remark = |remark: &str| notes.push(format!("{}: {remark}", self.label()));
        let outputs = self.outputs.iter().map(|output| values::expected(output, &mut remark));
        let outputs = outputs.collect::<Result<_, _>>()?;
        let (hint, hidden) = values::message(&self.fail_message);
        Ok(Case {
            name: if self.title.is_empty() { format!("case {number}") } else { self.title.clone() },
            stdin: Blob::new(self.input.clone()),
            outputs,
            args: values::arguments(&self.arguments),
            exit,
            hidden,
            hint,
            timeout: self.time_limit,
            merge_stderr: true,
            terminal: true,
            after_last_input: true,
            ..Case::default()
        })
    }
}
