//! Adds up the points of gradescope-utils' decorators, without running the tests.
//!
//! Each test's weight is read again when it runs. Only the total is needed here, and wherever the
//! source leaves it in doubt, the instructor is asked for it.

use std::collections::BTreeMap;

use regex::regex;

use crate::diag::{Diagnostic, Result};
use crate::import::draft::Draft;
use crate::import::project::Project;
use crate::import::unit::discovery;
use crate::import::unit::files::Mentions;
use crate::model::Points;
use crate::syntax::declarations::{Call, Declaration, Module, Value};

const WEIGHTS: [&str; 2] = ["weight", "partial_credit"];

pub struct Reader<'a> {
    project: &'a Project,
    sources: Vec<&'a String>,
    modules: BTreeMap<&'a String, Module>,
    tests: &'a [String],
}

/// Without those that a later one of the same name replaces.
fn last_of_each(all: &[Declaration]) -> impl Iterator<Item = &Declaration> {
    BTreeMap::from_iter(all.iter().map(|it| (&it.name, it))).into_values()
}

fn weights(method: &Declaration) -> impl Iterator<Item = &Call> {
    method.decorators.iter().filter(|it| WEIGHTS.contains(&it.name()))
}

/// Whether a decorator keeps the weight of what it wraps, and makes no more or fewer tests.
fn is_plain(decorator: &Call) -> bool {
    regex!(r"\A(number|visibility|hide_errors|tags|weight|partial_credit)\z|\b(patch|timeout)\b")
        .is_match(&decorator.callee)
}

impl<'a> Reader<'a> {
    /// `all` holds `tests` and their helpers.
    pub fn new(project: &'a Project, tests: &'a [String], all: &'a [String]) -> Self {
        let sources =
            all.iter().filter(|it| discovery::is_module(it) && !it.contains("autograder_utils/"));
        let modules =
            sources.clone().filter_map(|name| Some((name, discovery::module(project, name)?)));
        Self { project, sources: sources.collect(), modules: modules.collect(), tests }
    }

    /// The points of each test file.
    pub fn points(&self, draft: &mut Draft) -> Result<BTreeMap<String, Points>> {
        let sum = |file: &&String| Ok(((*file).clone(), self.sum(file, draft)?));
        // Every file is read, for its warnings.
        let sums = Vec::from_iter(self.sources.iter().map(sum));
        let mut points: BTreeMap<_, _> = sums.into_iter().collect::<Result<_>>()?;
        points.retain(|file, _| self.tests.contains(file));
        Ok(points)
    }

    fn doubt(&self, file: &str, line: usize, why: &str) -> Diagnostic {
        let message = format!("only running the tests would tell the total, since {why}");
        let help =
            "pass the autograder's total, as in --marks 100; each test still keeps its weight";
        self.project.error(&format!("{file}:{line}"), message, help)
    }

    fn sum(&self, file: &String, draft: &mut Draft) -> Result<Points> {
        let text = self.project.text(file);
        let Some(module) = self.modules.get(file) else {
            let matters = self.tests.contains(file) || text.contains("gradescope_utils");
            let error = || self.doubt(file, 1, "this file can't be parsed");
            return if matters { Err(error()) } else { Ok(Points::zero()) };
        };
        if !self.tests.contains(file) && !text.contains("gradescope_utils") {
            return Ok(Points::zero());
        }
        let classes = last_of_each(&module.declarations).filter(|it| it.is_class);
        let sums = Vec::from_iter(classes.map(|class| self.class_sum(file, class, draft)));
        let indirect =
            regex!(r"__weight__|\bload_tests\b|\b(weight|partial_credit) +as\b|(?m)^del\b");
        if let Some(found) = indirect.find(&text) {
            let line = text[..found.start()].matches('\n').count() + 1;
            return Err(self.doubt(file, line, &format!("it uses `{}`", found.as_str())));
        }
        let methods = module.declarations.iter().flat_map(|class| &class.methods);
        let known = Vec::from_iter(methods.flat_map(weights).map(|it| it.line));
        let is_weight = |it: &&Call| {
            WEIGHTS.contains(&it.callee.trim_start_matches("decorators."))
                && !known.contains(&it.line)
        };
        match module.calls.iter().find(is_weight) {
            Some(call) => Err(self.doubt(
                file,
                call.line,
                "this weight is not on a method of a top-level class",
            )),
            None => sums.into_iter().sum(),
        }
    }

    fn class_sum(&self, file: &String, class: &Declaration, draft: &mut Draft) -> Result<Points> {
        let has = |it: &Declaration, name| it.decorators.iter().any(|it| it.name() == name);
        let runs = |it: &&Declaration| {
            it.name.starts_with("test") && !has(it, "skip") && !has(it, "leaderboard")
        };
        let mut total = Points::zero();
        for method in last_of_each(&class.methods).filter(runs).filter(|_| !has(class, "skip")) {
            let Some(weight) = weights(method).next() else { continue };
            let outer = method.decorators.iter().take_while(|it| it.line != weight.line);
            let skips = method
                .decorators
                .iter()
                .filter(|it| it.name().starts_with("skip") || it.name() == "expectedFailure");
            if let Some(other) =
                outer.chain(skips).chain(&class.decorators).find(|it| !is_plain(it))
            {
                return Err(self.doubt(
                    file,
                    other.line,
                    &format!("`@{}` may add or remove tests", other.callee),
                ));
            }
            let place = format!("`{}` at {file}:{}", method.name, method.line);
            match weight.arguments.first() {
                Some((_, Value::Number(points))) if points.is_positive() => total = total + points,
                Some((_, Value::Number(points)))
                    if points.is_zero() && weight.name() == "weight" => {}
                Some((_, Value::Number(_))) => draft.left_out.push(format!(
                    "the score of {place}: a test here earns from 0 up to its weight, so make it \
                     a `bonus` item or a deduction"
                )),
                _ => return Err(self.doubt(file, weight.line, "this weight is not a constant")),
            }
        }
        if total.is_positive() && !self.runs_once(file, class) {
            return Err(self.doubt(
                file,
                class.line,
                &format!("the tests of `{}` may run more than once, or never", class.name),
            ));
        }
        Ok(total)
    }

    fn classes(&self) -> impl Iterator<Item = &Declaration> {
        self.modules.values().flat_map(|it| &it.declarations).filter(|it| it.is_class)
    }

    fn is_test_case(&self, class: &Declaration) -> bool {
        let mut names = Vec::from_iter(&class.bases);
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            for base in self.classes().filter(|it| it.name == *name).flat_map(|it| &it.bases) {
                names.extend((!names.contains(&base)).then_some(base));
            }
            next += 1;
        }
        names.iter().any(|name| name.ends_with("TestCase"))
    }

    /// unittest runs a class again for each subclass, and in each test file that imports it.
    fn runs_once(&self, file: &String, class: &Declaration) -> bool {
        let others = Mentions::of(self.project, self.tests.iter().filter(|it| *it != file));
        self.tests.contains(file)
            && self.is_test_case(class)
            && !self.classes().any(|it| it.bases.contains(&class.name))
            && !others.names(file)
    }

    /// The names of the tests in `files` that state that they are visible.
    pub fn visible(&self, files: &[String]) -> Vec<String> {
        let mut tests = Vec::new();
        for (file, module) in self.modules.iter().filter(|it| files.contains(it.0)) {
            for class in last_of_each(&module.declarations).filter(|it| self.is_test_case(it)) {
                let methods = last_of_each(&class.methods).filter(|it| it.name.starts_with("test"));
                tests.extend(methods.map(|it| (file, format!("{}.{}", class.name, it.name), it)));
            }
        }
        let is_visible = |method: &Declaration| {
            let stated = method.decorators.iter().find(|it| it.name() == "visibility");
            stated.and_then(|it| it.argument(0, "val")) == Some(&Value::Text("visible".to_owned()))
        };
        let full_name = |(file, name, _): &(_, String, _)| match tests
            .iter()
            .filter(|it| it.1 == *name)
            .count()
        {
            1 => name.clone(),
            _ => format!("{file}::{name}"),
        };
        tests.iter().filter(|it| is_visible(it.2)).map(full_name).collect()
    }
}
