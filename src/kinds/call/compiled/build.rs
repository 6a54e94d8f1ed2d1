//! Builds the calls of many cases into as few programs as possible.
//!
//! If a build fails, the student's code is first built with no calls. If that works, the calls that
//! the compiler names are left out and the rest are built again. If it names none, they are halved.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeSet, HashMap};

use super::failure;
use crate::exec::{ProgramRunner, RunError};
use crate::kinds::call::config::CallCase;
use crate::kinds::context::SuiteContext;
use crate::languages::{BuildError, CallCode, CallHarness, Problem, call_shape, words_of};
use crate::model::{Outcome, Program};

/// A built program, and which of its calls a case makes.
#[derive(Clone)]
pub struct Entry<'a> {
    pub runner: ProgramRunner<'a>,
    pub position: usize,
}

/// Where a call is, or the outcome of a case whose call can't be built.
pub type Placed<'a> = Result<Entry<'a>, Box<Outcome>>;

pub struct Builds<'a> {
    context: &'a SuiteContext<'a>,
    harness: &'a dyn CallHarness,
    setup: &'a str,
    /// The result of [`Self::check_own_code`].
    own_code: OnceCell<Result<Option<Outcome>, RunError>>,
}

/// A call that has no place yet, with its index among the different calls.
type Pending<'c> = (usize, CallCode<'c>);

impl<'a> Builds<'a> {
    pub fn new(context: &'a SuiteContext, harness: &'a dyn CallHarness, setup: &'a str) -> Self {
        Self { context, harness, setup, own_code: OnceCell::new() }
    }

    /// The result is in the order of `cases`. An error in the student's own code fails them all.
    pub fn place(&self, cases: &[CallCase]) -> Result<Vec<Placed<'a>>, RunError> {
        let (mut indexes, mut group, mut placed) = (HashMap::new(), Vec::new(), HashMap::new());
        let own = self.context.runner.program();
        let mut order = Vec::new();
        for (_, call) in cases {
            let code = CallCode { prepare: &call.prepare, expression: &call.expression, form: 0 };
            let next = indexes.len();
            order.push(*indexes.entry(code).or_insert_with(|| {
                group.push((next, code));
                next
            }));
        }
        let mut by_shape = HashMap::new();
        for (index, code) in std::mem::take(&mut group) {
            let find = || self.harness.missing_name(own, self.context.reference, &code.text());
            match by_shape.entry(shape(&code)).or_insert_with(find) {
                None => group.push((index, code)),
                Some(name) => {
                    let outcome = self.own_code()?.unwrap_or_else(|| failure::missing(own, name));
                    placed.insert(index, Err(outcome.into()));
                }
            }
        }
        let mut groups = vec![group];
        while let Some(group) = groups.pop() {
            if !group.is_empty() {
                groups.extend(self.build(group, &mut placed)?);
            }
        }
        Ok(order.into_iter().map(|index| placed[&index].clone()).collect())
    }

    /// Builds one program. Each call is either `placed`, or in one of the groups to try next.
    fn build<'c>(
        &self,
        mut group: Vec<Pending<'c>>,
        placed: &mut HashMap<usize, Placed<'a>>,
    ) -> Result<Vec<Vec<Pending<'c>>>, RunError> {
        let runner = self.runner(self.setup, &Vec::from_iter(group.iter().map(|it| it.1)))?;
        let Some(output) = errors_of(&runner)? else {
            let entry = |position| Ok(Entry { runner: runner.clone(), position });
            placed.extend(group.iter().enumerate().map(|(at, (index, _))| (*index, entry(at))));
            return Ok(Vec::new());
        };
        if let Some(clash) = self.own_code()? {
            placed.extend(group.iter().map(|(index, _)| (*index, Err(clash.clone().into()))));
            return Ok(Vec::new());
        }
        let errors = self.harness.errors(runner.program(), &output);
        let shapes = Vec::from_iter(group.iter().map(|(_, code)| shape(code)));
        let blamed = blame(&errors, &group, &shapes);
        if group.len() > 1 && blamed.iter().all(Vec::is_empty) {
            return Ok(halves(group, &shapes));
        }
        let (mut blamed, is_alone) = (blamed.into_iter(), group.len() == 1);
        group.retain_mut(|(index, code)| {
            let errors = blamed.next().unwrap_or_default();
            let form = |error: &&BuildError| match error.problem {
                Problem::Retry(form) if form > code.form => Some(form),
                _ => None,
            };
            let forms: Option<Vec<u8>> = errors.iter().map(form).collect();
            if let Some(forms) = forms.filter(|forms| !(forms.is_empty() && is_alone)) {
                code.form = forms.into_iter().fold(code.form, u8::max);
                return true;
            }
            placed.insert(*index, Err(failure::not_built(self.context, &errors, &output).into()));
            false
        });
        Ok(vec![group])
    }

    fn own_code(&self) -> Result<Option<Outcome>, RunError> {
        self.own_code.get_or_init(|| self.check_own_code()).clone()
    }

    /// Fails if the student's code does not build. No case's code is in that message. Gives an
    /// outcome for every case if the code builds, but not with the harness.
    fn check_own_code(&self) -> Result<Option<Outcome>, RunError> {
        let empty = self.runner("", &[])?;
        let Some(output) = errors_of(&empty)? else { return Ok(None) };
        let own: &Program = self.context.runner.program();
        if let Some(output) =
            errors_of(&self.context.engine.program_runner(self.harness.alone(own)?))?
        {
            return Err(RunError::Build(output.into_bytes()));
        }
        let errors = self.harness.errors(empty.program(), &output);
        if !errors.is_empty() && errors.iter().all(|error| error.is_late) {
            let messages = errors.into_iter().map(|error| error.message + "\n");
            return Err(RunError::Build(String::from_iter(messages).into_bytes()));
        }
        Ok(Some(failure::clash(&output)))
    }

    fn runner(&self, setup: &str, calls: &[CallCode]) -> Result<ProgramRunner<'a>, RunError> {
        let program = self.harness.program(self.context.runner.program(), setup, calls)?;
        Ok(self.context.engine.program_runner(program))
    }
}

/// The output of a build that fails. A program that is known to build is not built again.
fn errors_of(runner: &ProgramRunner) -> Result<Option<String>, RunError> {
    if runner.compiles() == Some(true) {
        return Ok(None);
    }
    match runner.built() {
        Ok(_) => Ok(None),
        Err(RunError::Build(output)) => Ok(Some(String::from_utf8_lossy(&output).into_owned())),
        Err(error) => Err(error),
    }
}

fn shape(code: &CallCode) -> String {
    call_shape(&code.text())
}

/// For each call of a failed build, the errors that it is known to have.
fn blame<'e>(
    errors: &'e [BuildError],
    group: &[Pending],
    shapes: &[String],
) -> Vec<Vec<&'e BuildError>> {
    let is_uniform = shapes.iter().all(|shape| *shape == shapes[0]);
    let of_call = |((at, (_, code)), shape): ((usize, &Pending), &String)| {
        let words = LazyCell::new(|| words_of(code.text()));
        let applies = |error: &&BuildError| match (error.call, &error.problem) {
            _ if group.len() == 1 => true,
            (Some(call), _) if error.is_reported_once => shapes.get(call) == Some(shape),
            (Some(call), _) => call == at,
            (None, Problem::Retry(_)) => true,
            (None, Problem::Broken(class)) => is_uniform || words.contains(class),
            (None, Problem::Missing(_) | Problem::NoBody(_) | Problem::Arguments(_)) => is_uniform,
            (None, _) => false,
        };
        errors.iter().filter(applies).collect()
    };
    group.iter().enumerate().zip(shapes).map(of_call).collect()
}

/// Splits two or more calls in two. Those of one shape stay together, as they fail together.
fn halves<'c>(mut group: Vec<Pending<'c>>, shapes: &[String]) -> Vec<Vec<Pending<'c>>> {
    let mut different = Vec::from_iter(BTreeSet::from_iter(shapes));
    different.truncate(different.len() / 2);
    if different.is_empty() {
        return vec![group.split_off(group.len() / 2), group];
    }
    let mut shapes = shapes.iter();
    let (first, second) =
        group.into_iter().partition(|_| shapes.next().is_some_and(|it| different.contains(&it)));
    vec![first, second]
}
