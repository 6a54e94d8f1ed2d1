//! Turns a draft into the files of a course.

use std::collections::HashSet;

use toml::{Table, Value};

use super::draft::{CPU_SECONDS, Draft, DraftCase, ExitRule, Part, UnitTests};
use super::keys::{flag, list, set};
use super::notebook;
use crate::compare::expect::{Compare, CompareOptions};
use crate::config::{emit, helpers};
use crate::model::text::one_line;
use crate::model::{Blob, Files, Points, Sharing, path};

/// Longer texts go into files of their own.
const MAX_INLINE_BYTES: usize = 1024;

/// Keys that move to the top of the suite if all its cases have the same value.
const SHARED_KEYS: &str = "compare trim ignore_case ignore_ascii_case tolerance relative_tolerance \
    exit merge_stderr terminal after_last_input timeout wall_timeout memory output_limit hidden";

/// The tag of the unit tests that count, in a suite where only some do.
const SELECTED: &str = "selected";

/// The files of the assignment `id`, by path in the course folder.
pub fn course_files(draft: &Draft, id: &str) -> Files {
    let mut helpers = draft.helpers.clone();
    helpers.extend(draft.statement.clone().map(|text| ("statement.md".to_owned(), text)));
    let mut taken = helpers::suite_names(&helpers).map(str::to_lowercase).collect();
    let mut items = Vec::new();
    for part in &draft.parts {
        let name = unique(&mut taken, &slug(&part.name), |name, n| format!("{name}-{n}"));
        let has_weights = !part.cases.iter().all(|case| case.weight == Some(Points::zero()));
        let writer = SuiteWriter { name: &name, has_weights, helpers: &mut helpers, raw: false };
        let suite = match &part.unit {
            Some(unit) => unit_suite(part, unit),
            None => writer.table(part),
        };
        helpers.insert(format!("{name}.toml"), Blob::new(emit::document(&suite)));
        items.push(item(part, &name));
    }
    let mut groups = Vec::new();
    for part in &draft.notebooks {
        let stem = path::stem(&part.program);
        let names = [slug(stem), slug(stem) + "-hidden"];
        let names = names.map(|name| unique(&mut taken, &name, |name, n| format!("{name}-{n}")));
        for (name, has_hidden_cells) in names.iter().zip([false, true]) {
            let suite = notebook::write::suite(part, has_hidden_cells);
            helpers
                .extend(suite.map(|it| (format!("{name}.toml"), Blob::new(emit::document(&it)))));
        }
        let name = names[0].as_str();
        items.extend(notebook::write::items(
            part,
            &names,
            (draft.notebooks.len() > 1).then_some(name),
        ));
        let group = groups.push_mut(Table::new());
        set(group, "title", Some(stem).filter(|stem| *stem != name));
        set(group, "id", Some(name));
    }
    let mut rubric = Table::new();
    set(&mut rubric, "title", Some(draft.title.as_deref().unwrap_or(id)));
    set(&mut rubric, "group", (groups.len() > 1).then_some(groups));
    set(&mut rubric, "item", Some(items));
    let rubric = Blob::new(header_comment(draft) + &emit::document(&rubric));
    let helpers = helpers.into_iter().map(|(path, blob)| (format!("testcases/{id}/{path}"), blob));
    let reference =
        draft.reference.iter().map(|(path, blob)| (format!("reference/{id}/{path}"), blob.clone()));
    helpers.chain(reference).chain([(format!("rubrics/{id}.toml"), rubric)]).collect()
}

/// The import's warnings and notes, as comments for the top of the rubric.
fn header_comment(draft: &Draft) -> String {
    let left_out = draft.left_out.iter().map(|line| format!("# Left out: {}\n", one_line(line)));
    let notes = draft.notes.iter().map(|line| format!("# Note: {}\n", one_line(line)));
    format!("# Imported from {}.\n{}\n", draft.origin, String::from_iter(left_out.chain(notes)))
}

fn item(part: &Part, name: &str) -> Table {
    let mut item = Table::new();
    set(&mut item, "id", Some(name));
    set(&mut item, "marks", Some(emit::points(&part.marks)));
    set(&mut item, "suite", Some(name));
    let selects = part.unit.as_ref().is_some_and(|unit| !unit.selected.is_empty());
    set(&mut item, "tag", selects.then_some(SELECTED));
    set(&mut item, "subtract", flag(part.sharing == Sharing::Subtract));
    set(&mut item, "all_or_nothing", flag(part.sharing == Sharing::AllOrNothing));
    item
}

fn unit_suite(part: &Part, unit: &UnitTests) -> Table {
    let mut suite = Table::new();
    set(&mut suite, "program", Some(part.program.as_str()));
    set(&mut suite, "framework", Some(unit.framework));
    set(&mut suite, "tests", list(&unit.tests));
    set(&mut suite, "support", list(&unit.support));
    set(&mut suite, "packages", list(&unit.packages));
    set(&mut suite, "weight", unit.needs_weights.then_some(0));
    set(&mut suite, "hidden", flag(unit.hidden));
    set(&mut suite, "timeout", Some(CPU_SECONDS));
    set(
        &mut suite,
        "wall_timeout",
        unit.wall_timeout.map(|seconds| seconds.clamp(0.001, 86_400.0)),
    );
    set(&mut suite, "memory", unit.memory);
    set(&mut suite, "env", (!unit.env.is_empty()).then(|| unit.env.clone()));
    let rule = |pattern: &String, key: &str, value: Value| {
        Table::from_iter([("match".to_owned(), pattern.as_str().into()), (key.to_owned(), value)])
    };
    let visible = unit.visible.iter().map(|it| rule(it, "hidden", false.into()));
    let selected = unit.selected.iter().map(|it| rule(it, "tags", vec![SELECTED].into()));
    let rules = Vec::from_iter(visible.chain(selected));
    set(&mut suite, "test", (!rules.is_empty()).then_some(rules));
    suite
}

struct SuiteWriter<'a> {
    name: &'a str,
    /// False if all weights are 0. They are then omitted, since they can't share marks.
    has_weights: bool,
    helpers: &'a mut Files,
    /// Whether the suite needs `raw = true`, because normalization would change a helper file.
    raw: bool,
}

impl SuiteWriter<'_> {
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
        // A case with no expected output needs its own `exit` key, or it counts as unrecorded.
        let by_status = part.cases.iter().any(|case| case.outputs.is_empty());
        for key in SHARED_KEYS.split(' ').filter(|key| *key != "exit" || !by_status) {
            let first = cases[0].get(key).cloned();
            if cases.iter().all(|case| case.get(key) == first.as_ref()) {
                cases.iter_mut().for_each(|case| case.retain(|name, _| name != key));
                set(&mut suite, key, first);
            }
        }
        set(&mut suite, "case", Some(cases));
        suite
    }

    fn case(&mut self, case: &DraftCase, name: &str, number: usize) -> Table {
        let mut table = Table::new();
        set(&mut table, "name", Some(name));
        set(&mut table, "hidden", flag(case.hidden));
        let weight = case.weight.as_ref().filter(|_| self.has_weights);
        set(&mut table, "weight", weight.map(emit::points));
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
            ExitRule::MustBe(0) if !case.outputs.is_empty() => {}
            ExitRule::MustBe(status) => set(&mut table, "exit", Some(status)),
            ExitRule::Ignored | ExitRule::PassesWith(_) => set(&mut table, "exit", Some("any")),
        }
        if let ExitRule::PassesWith(status) = case.exit {
            set(&mut table, "or_exit", Some(status));
        }
        for key in ["merge_stderr", "terminal", "after_last_input"] {
            set(&mut table, key, flag(case.runs_as_in_vpl));
        }
        for (key, seconds) in [("timeout", case.timeout), ("wall_timeout", case.wall_timeout)] {
            set(&mut table, key, seconds.map(|seconds| seconds.clamp(0.001, 86_400.0)));
        }
        set(&mut table, "memory", case.memory);
        set(&mut table, "output_limit", case.output_limit);
        set(&mut table, "hint", case.hint.as_deref());
        table
    }

    fn outputs(&mut self, table: &mut Table, case: &DraftCase, number: usize) {
        if let [only] = case.outputs.as_slice() {
            self.text(table, ["stdout", "stdout_file"], &only.text, &format!("{number}.out"));
            return set_comparison(table, only.options);
        }
        let mut any = Vec::new();
        for (index, output) in (1..).zip(&case.outputs) {
            let mut entry = self.entry(&output.text, &format!("{number}-{index}.out"));
            set_comparison(&mut entry, output.options);
            any.push(entry);
        }
        set(table, "stdout_any", (!any.is_empty()).then_some(any));
    }

    fn entry(&mut self, bytes: &Blob, file: &str) -> Table {
        let mut entry = Table::new();
        self.text(&mut entry, ["text", "file"], bytes, file);
        entry
    }

    /// Sets `keys[0]` to the text. Long or binary text goes to a file, which `keys[1]` names.
    fn text(&mut self, table: &mut Table, keys: [&str; 2], bytes: &Blob, file: &str) {
        match str::from_utf8(bytes) {
            Ok(text) if text.len() <= MAX_INLINE_BYTES => set(table, keys[0], Some(text)),
            _ => {
                let path = format!("data/{}/{file}", self.name);
                self.raw |= helpers::normalize_text(bytes.clone()) != *bytes;
                self.helpers.insert(path.clone(), bytes.clone());
                set(table, keys[1], Some(path));
            }
        }
    }
}

fn set_comparison(table: &mut Table, options: CompareOptions) {
    let compare = Some(options.compare).filter(|compare| *compare != Compare::Exact);
    set(table, "compare", compare.and_then(|compare| Value::try_from(compare).ok()));
    set(table, "trim", flag(options.trim));
    set(table, "ignore_case", flag(options.ignore_case));
    set(table, "ignore_ascii_case", flag(options.ignore_ascii_case));
    set(table, "tolerance", options.tolerance);
    set(table, "relative_tolerance", options.relative_tolerance);
}

/// `name` as a portable file name.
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
