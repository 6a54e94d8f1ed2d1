//! Reads GitHub Classroom's tests, and gives them Classroom's verdicts and points.

mod command;
mod json;
mod subject;
mod workflow;

use super::draft::{Case, DEFAULT_MARKS, Draft, Output, Part, way};
use super::input::{MAX_CASES, Text, too_many_cases};
use super::{Options, pattern};
use crate::compare::expect::{Compare, CompareOptions};
use crate::diag::Diagnostic;
use crate::model::{Blob, Points};
use command::{Builds, Call};

/// Classroom limits only the time on the clock, by default to minutes. With as much CPU time, each
/// endless loop would keep a core busy for that long.
const CPU_SECONDS: f64 = 10.0;

/// One test, from either kind of file.
#[derive(Default)]
struct Test {
    name: String,
    setup: String,
    run: String,
    input: String,
    output: String,
    comparison: String,
    minutes: f64,
    points: Points,
}

pub fn recognises(text: &Text) -> bool {
    is_json(text) || text.text.contains("uses: classroom-resources/") || {
        let name = text.name.to_ascii_lowercase();
        name.ends_with(".yml") || name.ends_with(".yaml")
    }
}

fn is_json(text: &Text) -> bool {
    text.text.trim_start().starts_with('{') || text.name.to_ascii_lowercase().ends_with(".json")
}

pub fn read(text: &Text, options: &Options) -> Result<Draft, Diagnostic> {
    let mut draft = Draft { origin: "GitHub Classroom tests".to_owned(), ..Draft::default() };
    let read = if is_json(text) { json::read } else { workflow::read };
    let tests = read(text, &mut draft.left_out)?;
    if tests.len() > MAX_CASES {
        return Err(too_many_cases().in_file(&text.name));
    }
    let (mut carried, mut builds) = (Vec::new(), Builds::new());
    for test in &tests {
        match test.carry_over(&options.program, &mut builds, &mut draft) {
            Ok(found) => carried.push(found),
            Err(reason) => draft.left_out.push(format!(
                "the test `{}`, with its {} points: {reason}",
                test.name, test.points
            )),
        }
    }
    if carried.iter().all(|(_, case)| case.weight.as_ref().is_some_and(Points::is_zero)) {
        draft.notes.push("no test has points, so they share the marks equally".to_owned());
        let share = Points::from(DEFAULT_MARKS) / &Points::from(carried.len().max(1) as i64);
        carried.iter_mut().for_each(|(_, case)| case.weight = Some(share.clone()));
    }
    if carried.iter().any(|(_, case)| case.wall_timeout > case.timeout) {
        draft.notes.push(format!(
            "Classroom's time limits are on the clock, so they became `wall_timeout`; each case also \
             has {CPU_SECONDS} s of CPU time, so raise `timeout` if a right program needs more"
        ));
    }
    draft.parts = parts(carried, &options.program);
    Ok(draft)
}

/// One part for each program and set of flags. Where all tests run one file, whatever
/// its name, `program` takes its place.
fn parts(carried: Vec<(Call, Case)>, program: &str) -> Vec<Part> {
    let mut files = carried.iter().filter_map(|(call, _)| call.file.clone());
    let first = files.next();
    let several = files.any(|file| Some(file) != first);
    let mut parts: Vec<Part> = Vec::new();
    let (mut last_file, mut last_flags) = (None, Vec::new());
    for (call, case) in carried {
        // The tests share a folder, so one that builds nothing runs what an earlier one built.
        if call.file.is_some() {
            (last_file, last_flags) = (call.file, call.flags);
        }
        let file = last_file.as_deref().filter(|_| several).unwrap_or(program);
        let known = parts.iter().position(|part| part.program == file && part.flags == last_flags);
        let index = known.unwrap_or_else(|| {
            let mut part = Part::new(file, Points::zero(), Vec::new());
            if several {
                part.name = file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
            }
            parts.push(Part { flags: last_flags.clone(), ..part });
            parts.len() - 1
        });
        parts[index].marks = case.weight.iter().sum::<Points>() + &parts[index].marks;
        parts[index].cases.push(case);
    }
    parts
}

impl Test {
    fn carry_over(
        &self,
        program: &str,
        builds: &mut Builds,
        draft: &mut Draft,
    ) -> Result<(Call, Case), String> {
        let call = command::understand(&self.setup, &self.run, !self.input.is_empty(), builds)?;
        let expected = self.expected()?;
        let name = &self.name;
        let output = expected.as_ref().map(|_| self.output.as_str());
        let has_input = !self.input.is_empty() || call.piped.is_some();
        if let Some(other) = subject::check(&call, program, has_input, output)? {
            let note =
                format!("`{other}` is taken to run the student's work, and no script of yours");
            draft.notes.extend((!draft.notes.contains(&note)).then_some(note));
        }
        if expected.is_some() && !["exact", "regex", "included"].contains(&&*self.comparison) {
            draft.notes.push(format!(
                "the test `{name}` has the comparison `{}`, which Classroom takes for `included`",
                self.comparison
            ));
        }
        let skipped = call.skipped.iter();
        draft.left_out.extend(skipped.map(|command| format!("`{command}` in the test `{name}`")));
        let case = Case {
            name: name.clone(),
            stdin: Blob::new(call.piped.clone().unwrap_or_else(|| self.input.clone())),
            outputs: expected.into_iter().collect(),
            args: call.args.clone(),
            weight: Some(self.points.clone()),
            timeout: Some(CPU_SECONDS),
            wall_timeout: Some(self.minutes * 60.0),
            ..Case::default()
        };
        Ok((call, case))
    }

    /// Classroom trims both sides before it compares, even for `exact`.
    fn expected(&self) -> Result<Option<Output>, String> {
        let output = self.output.replace("\r\n", "\n");
        let (text, compare) = match self.comparison.as_str() {
            _ if self.input.is_empty() && output.is_empty() => return Ok(None),
            "exact" => (output.trim().to_owned(), Compare::Exact),
            "regex" => {
                let refuse = |why| format!("its regular expression can't be carried over: {why}");
                (pattern::javascript(&self.output).map_err(refuse)?, Compare::Search)
            }
            _ if output.trim().is_empty() => return Ok(None),
            _ => (output.trim().to_owned(), Compare::Contains),
        };
        Ok(Some(Output {
            text: Blob::new(text),
            way: CompareOptions { trim: true, ..way(compare) },
        }))
    }
}
