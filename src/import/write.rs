//! Turns a draft into the files of a course.

use std::collections::HashSet;
use std::fmt::Write;

use toml::{Table, Value};

use super::draft::{Case, Draft, Exit, Part};
use crate::compare::expect::{Compare, CompareOptions};
use crate::config::{emit, helpers};
use crate::model::text::one_line;
use crate::model::{Blob, Files, Points, Sharing};

/// Longer texts go into files of their own.
const MAX_INLINE_BYTES: usize = 1024;

/// The keys that move up to the suite where all its cases agree on them.
const COMMON: [&str; 15] = [
    "compare",
    "trim",
    "ignore_case",
    "ignore_ascii_case",
    "tolerance",
    "relative_tolerance",
    "exit",
    "merge_stderr",
    "terminal",
    "after_last_input",
    "timeout",
    "wall_timeout",
    "memory",
    "output_limit",
    "hidden",
];

/// The assignment `id`, by path in the course folder.
pub fn course_files(draft: &Draft, id: &str) -> Files {
    let mut beside = Files::new();
    beside.extend(draft.statement.clone().map(|text| ("statement.md".to_owned(), text)));
    let mut taken = HashSet::new();
    let mut items = Vec::new();
    for part in &draft.parts {
        let name = unique(&mut taken, &slug(&part.name), |name, n| format!("{name}-{n}"));
        let weighed = !part.cases.iter().all(|case| case.weight == Some(Points::zero()));
        let suite = Suite { name: &name, weighed, beside: &mut beside, raw: false }.table(part);
        beside.insert(format!("{name}.toml"), Blob::new(emit::document(&suite)));
        items.push(item(part, &name));
    }
    let mut rubric = Table::new();
    set(&mut rubric, "title", Some(draft.title.as_deref().unwrap_or(id)));
    set(&mut rubric, "item", Some(items));
    let rubric = Blob::new(preface(draft) + &emit::document(&rubric));
    let beside = beside.into_iter().map(|(path, blob)| (format!("testcases/{id}/{path}"), blob));
    beside.chain([(format!("rubrics/{id}.toml"), rubric)]).collect()
}

/// Keeps what the import said where the instructor will see it again.
fn preface(draft: &Draft) -> String {
    let mut text = format!("# Imported from {}.\n", draft.origin);
    for (label, lines) in [("Left out", &draft.left_out), ("Note", &draft.notes)] {
        for line in lines {
            let _ = writeln!(text, "# {label}: {}", one_line(line));
        }
    }
    text + "\n"
}

fn item(part: &Part, name: &str) -> Table {
    let mut item = Table::new();
    set(&mut item, "id", Some(name));
    set(&mut item, "marks", Some(emit::points(&part.marks)));
    set(&mut item, "suite", Some(name));
    set(&mut item, "subtract", flag(part.sharing == Sharing::Subtract));
    set(&mut item, "all_or_nothing", flag(part.sharing == Sharing::AllOrNothing));
    item
}

/// A suite being written.
struct Suite<'a> {
    name: &'a str,
    /// Marks can't be shared by weights that are all 0.
    weighed: bool,
    beside: &'a mut Files,
    /// A file would be changed by the tidying that helper files usually get.
    raw: bool,
}

impl Suite<'_> {
    fn table(mut self, part: &Part) -> Table {
        let mut names = HashSet::new();
        let mut cases = Vec::new();
        for (number, case) in (1..).zip(&part.cases) {
            let name = unique(&mut names, &case.name, |name, n| format!("{name} ({n})"));
            cases.push(self.case(case, &name, number));
        }
        let mut suite = Table::new();
        set(&mut suite, "program", Some(part.program.as_str()));
        set(&mut suite, "flags", (!part.flags.is_empty()).then(|| part.flags.clone()));
        set(&mut suite, "raw", flag(self.raw));
        // A case that expects no output must say by itself that its exit status decides.
        let by_status = part.cases.iter().any(|case| case.outputs.is_empty());
        for key in COMMON.into_iter().filter(|key| *key != "exit" || !by_status) {
            let first = cases[0].get(key).cloned();
            if cases.iter().all(|case| case.get(key) == first.as_ref()) {
                cases.iter_mut().for_each(|case| case.retain(|name, _| name != key));
                set(&mut suite, key, first);
            }
        }
        set(&mut suite, "case", Some(cases));
        suite
    }

    fn case(&mut self, case: &Case, name: &str, number: usize) -> Table {
        let mut table = Table::new();
        set(&mut table, "name", Some(name));
        set(&mut table, "hidden", flag(case.hidden));
        set(&mut table, "weight", case.weight.as_ref().filter(|_| self.weighed).map(emit::points));
        set(&mut table, "args", (!case.args.is_empty()).then(|| case.args.clone()));
        if !case.stdin.is_empty() {
            self.text(&mut table, ["stdin", "stdin_file"], &case.stdin, &format!("{number}.in"));
        }
        let mut files = Table::new();
        for (index, (path, contents)) in (1..).zip(&case.files) {
            let entry = self.entry(contents, &format!("{number}-{index}.file"));
            files.insert(path.clone(), entry.into());
        }
        set(&mut table, "files", (!files.is_empty()).then_some(files));
        self.outputs(&mut table, case, number);
        match case.exit {
            Exit::MustBe(0) if !case.outputs.is_empty() => {}
            Exit::MustBe(status) => set(&mut table, "exit", Some(status)),
            Exit::Ignored | Exit::Suffices(_) => set(&mut table, "exit", Some("any")),
        }
        if let Exit::Suffices(status) = case.exit {
            set(&mut table, "or_exit", Some(status));
        }
        set(&mut table, "merge_stderr", flag(case.merge_stderr));
        set(&mut table, "terminal", flag(case.terminal));
        set(&mut table, "after_last_input", flag(case.after_last_input));
        for (key, seconds) in [("timeout", case.timeout), ("wall_timeout", case.wall_timeout)] {
            set(&mut table, key, seconds.map(|seconds| seconds.clamp(0.001, 86_400.0)));
        }
        set(&mut table, "memory", case.memory);
        set(&mut table, "output_limit", case.output_limit);
        set(&mut table, "hint", case.hint.as_deref());
        table
    }

    fn outputs(&mut self, table: &mut Table, case: &Case, number: usize) {
        if let [only] = case.outputs.as_slice() {
            self.text(table, ["stdout", "stdout_file"], &only.text, &format!("{number}.out"));
            return way(table, only.way);
        }
        let mut any = Vec::new();
        for (index, output) in (1..).zip(&case.outputs) {
            let mut entry = self.entry(&output.text, &format!("{number}-{index}.out"));
            way(&mut entry, output.way);
            any.push(entry);
        }
        set(table, "stdout_any", (!any.is_empty()).then_some(any));
    }

    fn entry(&mut self, bytes: &Blob, file: &str) -> Table {
        let mut entry = Table::new();
        self.text(&mut entry, ["text", "file"], bytes, file);
        entry
    }

    /// Sets the first key to the text itself, or else the second to a file that holds it.
    fn text(&mut self, table: &mut Table, keys: [&str; 2], bytes: &Blob, file: &str) {
        match str::from_utf8(bytes) {
            Ok(text) if text.len() <= MAX_INLINE_BYTES => set(table, keys[0], Some(text)),
            _ => {
                let path = format!("data/{}/{file}", self.name);
                self.raw |= helpers::tidy(bytes.clone()) != *bytes;
                self.beside.insert(path.clone(), bytes.clone());
                set(table, keys[1], Some(path));
            }
        }
    }
}

fn way(table: &mut Table, way: CompareOptions) {
    let compare = Some(way.compare).filter(|compare| *compare != Compare::Exact);
    set(table, "compare", compare.and_then(|compare| Value::try_from(compare).ok()));
    set(table, "trim", flag(way.trim));
    set(table, "ignore_case", flag(way.ignore_case));
    set(table, "ignore_ascii_case", flag(way.ignore_ascii_case));
    set(table, "tolerance", way.tolerance);
    set(table, "relative_tolerance", way.relative_tolerance);
}

fn set(table: &mut Table, key: &str, value: Option<impl Into<Value>>) {
    table.extend(value.map(|value| (key.to_owned(), value.into())));
}

fn flag(on: bool) -> Option<bool> {
    on.then_some(true)
}

/// A name that is a file name on every system.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String =
        words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
    if slug.is_empty() { "cases".to_owned() } else { slug }
}

/// `name`, numbered if it is taken.
fn unique(taken: &mut HashSet<String>, name: &str, numbered: fn(&str, usize) -> String) -> String {
    let mut candidate = name.to_owned();
    let mut number = taken.len();
    while !taken.insert(candidate.clone()) {
        number += 1;
        candidate = numbered(name, number);
    }
    candidate
}
