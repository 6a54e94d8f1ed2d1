//! Imports Moodle VPL's `vpl_evaluate.cases`, keeping VPL's verdicts and marks.
//!
//! VPL has two evaluators, with different grammars for that file. Both are parsed to [`VplCase`]s.

mod classic;
mod giotes;
mod parsed;
mod values;

use super::draft::{Draft, DraftCase, ExitRule, Part};
use super::input::{Text, too_many_cases};
use super::options::{Format, Options};
use crate::diag::Result;
use crate::model::{Blob, Points, Sharing};
use parsed::VplCase;
use values::{Reduction, SkipReason};

pub fn read(text: &Text, options: &Options) -> Result<Draft> {
    let mut draft = Draft::default();
    let grammar = options.format.unwrap_or_else(|| detect_grammar(&text.text, &mut draft.notes));
    let (parsed, name) = match grammar {
        Format::VplGiotes => (giotes::read(&text.text), "GIOTES"),
        _ => (classic::read(&text.text), "classic"),
    };
    if parsed.is_full() {
        return Err(too_many_cases().in_file(&text.name));
    }
    draft.origin = format!("VPL cases in the {name} grammar");
    draft.left_out = parsed.left_out;
    // VPL does not count the cases of other variations either.
    let selected = options.variation.as_deref().unwrap_or_default().trim();
    let is_selected = |name: &str| name.is_empty() || name.eq_ignore_ascii_case(selected);
    let mut entries = parsed.entries;
    for entry in entries.extract_if(.., |entry| !is_selected(&entry.variation)) {
        let (label, name) = (entry.label(), entry.variation);
        draft.left_out.push(format!("{label}: it is imported only with `--variation {name}`"));
    }
    if !entries.is_empty() {
        convert(&entries, options.program()?, options, &mut draft);
    }
    Ok(draft)
}

/// Detects the grammar from features that only one of them has. The default is classic.
fn detect_grammar(text: &str, notes: &mut Vec<String>) -> Format {
    if text.lines().any(classic::sets_marker) {
        return Format::VplClassic;
    }
    if giotes::has_own_features(text) {
        return Format::VplGiotes;
    }
    let (classic, giotes) = (classic::read(text), giotes::read(text));
    if !giotes.left_out.is_empty() && classic.left_out.len() < giotes.left_out.len() {
        return Format::VplClassic;
    }
    // In the classic grammar, these would be cases that nobody can pass.
    let expects_nothing = |entry: &VplCase| entry.outputs.is_empty() && entry.exit_code.is_none();
    let has_key_in_value = |entry: &VplCase| {
        let mut values = entry.outputs.iter().chain([&entry.input]);
        values.any(|value| value.lines().skip(1).any(giotes::is_key))
    };
    let has_defaults =
        classic.entries.len() == giotes.entries.len() + 1 && !giotes.entries.is_empty();
    if has_defaults && classic.entries.first().is_some_and(expects_nothing)
        || classic.entries.iter().any(has_key_in_value)
    {
        let help = "if the activity used the classic evaluator, add `--from vpl-classic`";
        notes.push(format!("the order of the keys is valid only in GIOTES; {help}"));
        return Format::VplGiotes;
    }
    if has_defaults || classic.entries.iter().any(|entry| entry.input.starts_with(' ')) {
        let reason = "the classic one sends a space after `input =` to the program";
        let help = "if the activity used GIOTES, add `--from vpl-giotes`";
        notes.push(format!("the file is valid in both grammars, and {reason}; {help}"));
    }
    Format::VplClassic
}

/// VPL subtracts each failed case's reduction from the full grade. If the reductions add up to
/// that grade, this is the same as sharing the marks by weight.
fn convert(entries: &[VplCase], program: &str, options: &Options, draft: &mut Draft) {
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

    let mut part = Part::new(program, Points::zero(), Vec::new());
    for (index, (entry, weight)) in entries.iter().zip(weights).enumerate() {
        match entry.case(index + 1, &mut draft.notes) {
            Ok(case) => {
                part.marks = part.marks + &weight;
                let weight = (!adds_up || !all_equal).then_some(weight);
                part.cases.push(DraftCase { weight, ..case });
            }
            Err(reason) => draft.left_out.push(format!("{}: {reason}", entry.label())),
        }
    }
    if !adds_up {
        draft.notes.push(format!(
            "the grade reductions add up to {}, not {full}; as in VPL, each failed case's \
             reduction is subtracted from the full grade, down to 0",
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
    let above_ten =
        |reduction: &Reduction| matches!(reduction, Reduction::Marks(marks) if *marks > 10.into());
    let full = Points::from(if reductions.iter().any(above_ten) { 100 } else { 10 });
    notes.push(format!("the file has no full grade, so it is {full}; set it with `--marks`"));
    full
}

impl VplCase {
    fn case(&self, number: usize, notes: &mut Vec<String>) -> Result<DraftCase, SkipReason> {
        if !["", "vpl_test", "./vpl_test"].contains(&self.program.as_str()) {
            return Err(SkipReason::OtherProgram(self.program.clone()));
        }
        let no_output = self.outputs.is_empty();
        let exit = match self.exit_code {
            Some(code @ 0..=255) if self.needs_both || no_output => ExitRule::MustBe(code),
            Some(code @ 0..=255) => ExitRule::PassesWith(code),
            Some(code) if no_output => return Err(SkipReason::ExitCode(code)),
            None if no_output => return Err(SkipReason::NoOutput),
            _ => ExitRule::Ignored,
        };
        if self.arguments.contains('\0') {
            return Err(SkipReason::NulInArguments);
        }
        let mut note = |note: &str| notes.push(format!("{}: {note}", self.label()));
        let outputs = self.outputs.iter().map(|output| values::expected(output, &mut note));
        let outputs = outputs.collect::<Result<_, _>>()?;
        let (hint, hidden) = values::message(&self.fail_message);
        Ok(DraftCase {
            name: if self.title.is_empty() { format!("case {number}") } else { self.title.clone() },
            stdin: Blob::new(self.input.clone()),
            outputs,
            args: values::arguments(&self.arguments),
            exit,
            hidden,
            hint,
            timeout: self.time_limit,
            runs_as_in_vpl: true,
            ..DraftCase::default()
        })
    }
}
