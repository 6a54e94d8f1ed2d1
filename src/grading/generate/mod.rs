//! Makes cases from a suite's `[generate]` table: draws inputs, and has the reference answer.

pub mod counterexample;
pub mod shrink;

use std::collections::HashSet;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use super::Scope;
use super::answer::{Oracle, helper_error, reference};
use crate::course::draft::{CaseTemplate, Draft};
use crate::course::generate::{Draws, Generate, Inferred, Source, Template};
use crate::course::{Assignment, Suite};
use crate::diag::Diagnostic;
use crate::exec::{Engine, ProgramRunner};
use crate::kinds::Case;
use crate::model::{End, Evidence, Failure, Job, Limits, Role, Submission, text};

/// The sizes that a generator program is given run from 1 to this.
const MAX_SIZE: u32 = 100;
/// How many times inputs are drawn to make up for repeats.
const ROUNDS: usize = 10;

/// Adds each suite's generated cases to it. Those outside `scope` are only counted.
pub fn expand(engine: &Engine, assignment: &mut Assignment, scope: Scope) -> Result<()> {
    if !assignment.suites.iter().any(Suite::generates) {
        return Ok(());
    }
    let reference = reference(assignment);
    let generated = assignment.suites.iter().map(|suite| match &suite.generate {
        Some(generate) if generate.hidden && !scope.hidden => {
            let withheld = |name| suite.blank.withheld(name);
            Ok(names(suite).take(generate.cases).map(withheld).collect())
        }
        Some(generate) if suite.generates() => {
            let made =
                CaseGenerator::new(engine, assignment, suite, generate, &reference)?.own_cases()?;
            Ok(made.into_iter().map(|made| made.case).collect())
        }
        _ => Ok(Vec::new()),
    });
    let generated: Vec<Vec<Case>> = generated.collect::<Result<_>>()?;
    for (suite, cases) in assignment.suites.iter_mut().zip(generated) {
        suite.cases.extend(cases);
    }
    Ok(())
}

fn names(suite: &Suite) -> impl Iterator<Item = String> {
    let names = (1..).map(|number| format!("generated {number}"));
    names.filter(|name| suite.cases.iter().all(|case| case.name != *name))
}

/// A valid input, with what it takes to make smaller ones.
#[derive(Clone)]
pub struct Input {
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Draws(Draws),
    /// The size that was asked for.
    Size(u32),
}

/// An input with the reference's answer, as text to offer and as a case to run.
#[derive(Clone)]
pub struct GeneratedCase {
    pub origin: Origin,
    pub draft: Draft,
    pub case: Case,
}

/// Where one suite's generated cases come from.
pub struct CaseGenerator<'a> {
    engine: &'a Engine,
    suite: &'a Suite,
    generate: &'a Generate,
    /// The suite's file, as errors name it.
    file: String,
    mould: CaseTemplate<'a>,
    oracle: Oracle<'a>,
    maker: Maker<'a>,
}

enum Maker<'a> {
    Template(&'a Template),
    Program(ProgramRunner<'a>),
    Inferred(&'a Inferred),
}

impl<'a> CaseGenerator<'a> {
    pub fn new(
        engine: &'a Engine,
        assignment: &'a Assignment,
        suite: &'a Suite,
        generate: &'a Generate,
        reference: &'a Submission,
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            engine,
            suite,
            generate,
            file: format!("testcases/{}/{}.toml", assignment.id, suite.name),
            mould: CaseTemplate::new(assignment, &suite.name)?,
            oracle: Oracle::new(engine, assignment, suite, reference)?,
            maker: match &generate.source {
                Source::Template(template) => Maker::Template(template),
                Source::Generator(program) => {
                    Maker::Program(engine.program_runner(program.clone()))
                }
                Source::Inferred(inferred) => Maker::Inferred(inferred),
            },
        })
    }

    /// Up to `count` different inputs; fewer only where the description allows few.
    pub fn inputs(&self, seed: u64, count: usize) -> Result<Vec<Input>> {
        let mut rng = Rng::with_seed(seed);
        let mut sizes = (1..).map(|index: u32| index.saturating_mul(3).min(MAX_SIZE));
        let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
        for _ in 0..ROUNDS {
            let orders = sizes.by_ref().take(count - inputs.len());
            let orders: Vec<_> =
                orders.map(|most| (rng.u32(..1 << 31), rng.u32(1..=most))).collect();
            let draw = |&(seed, size): &(u32, u32)| self.input(seed, size);
            for input in self.engine.install(|| orders.par_iter().map(draw).collect::<Vec<_>>()) {
                inputs.extend(Some(input?).filter(|input| seen.insert(input.text.clone())));
            }
        }
        Ok(inputs)
    }

    /// One input. A template has no use for `size`.
    pub fn input(&self, seed: u32, size: u32) -> Result<Input> {
        match &self.maker {
            Maker::Template(template) => {
                let drawn = template.draw(seed.into());
                let (text, draws) =
                    drawn.map_err(|why| self.error(why.to_string(), "change the template"))?;
                Ok(Input { text, origin: Origin::Draws(draws) })
            }
            Maker::Program(trial) => {
                Ok(Input { text: self.printed(trial, seed, size)?, origin: Origin::Size(size) })
            }
            Maker::Inferred(inferred) => {
                Ok(Input { text: inferred.draw(seed, size), origin: Origin::Size(size) })
            }
        }
    }

    /// The input that altered `draws` make, if they make one.
    pub fn redraw(&self, draws: Draws) -> Option<Input> {
        let Maker::Template(template) = self.maker else { return None };
        template.redraw(draws).map(|(text, draws)| Input { text, origin: Origin::Draws(draws) })
    }

    /// The case for each input, or how the reference failed on it.
    pub fn answer(&self, inputs: Vec<Input>) -> Result<Vec<Result<GeneratedCase, Failure>>> {
        let made: Vec<_> =
            self.engine.install(|| inputs.into_par_iter().map(|input| self.make(input)).collect());
        made.into_iter().collect()
    }

    fn make(&self, input: Input) -> Result<Result<GeneratedCase, Failure>> {
        let mut draft = Draft { slot: self.generate.slot, input: input.text, expected: None };
        let answer = self.oracle.answer(&self.mould.case(&draft)?)?;
        let expected = answer.and_then(|answer| {
            String::from_utf8(answer.text)
                .map_err(|_| Failure::new("printed bytes that are not UTF-8"))
        });
        match expected {
            Ok(expected) => draft.expected = Some(expected),
            Err(mut failure) => {
                failure.evidence.insert(0, Evidence::data(Role::Input, &draft.input));
                return Ok(Err(failure));
            }
        }
        // The name must differ from those of the suite's cases, which may run beside it.
        let name = names(self.suite).next().unwrap_or_default();
        let case = Case { name, ..self.mould.case(&draft)? };
        Ok(Ok(GeneratedCase { origin: input.origin, draft, case }))
    }

    /// The cases that the suite asks for, named.
    pub fn own_cases(&self) -> Result<Vec<GeneratedCase>> {
        let Generate { seed, cases, hidden, .. } = *self.generate;
        let made = self.answer(self.inputs(seed, cases)?)?;
        let case = |(made, name): (Result<GeneratedCase, Failure>, String)| match made {
            Ok(made) => Ok(GeneratedCase { case: Case { name, hidden, ..made.case }, ..made }),
            Err(failure) => Err(self.unanswered(&failure).into()),
        };
        // Few inputs are repeated, so that the count is known without running anything.
        made.into_iter().cycle().take(cases).zip(names(self.suite)).map(case).collect()
    }

    /// The error for an input that the reference failed on.
    pub fn unanswered(&self, failure: &Failure) -> Diagnostic {
        let message =
            format!("the reference has no answer to a generated input: {}", failure.cause);
        let mut help = "fix the reference, or narrow `[generate]` to valid inputs".to_owned();
        for exhibit in &failure.evidence {
            if let Evidence::Text { label, text } = exhibit {
                help += &format!("\n{label}:\n{text}");
            }
        }
        self.error(message, &help)
    }

    fn printed(&self, generator: &ProgramRunner, seed: u32, size: u32) -> Result<String> {
        let job = Job {
            args: vec![seed.to_string(), size.to_string()],
            seed: seed.into(),
            limits: Limits {
                output: 4 << 20,
                ..Limits::with_cpu(std::time::Duration::from_secs(10))
            },
            ..Job::default()
        };
        let main = &generator.program().main;
        let run = |turn: u8| generator.remember(&(turn, &job), || generator.run_uncached(&job));
        let seen = run(1).map_err(|halt| helper_error(halt, main))?;
        let command = format!("`{main} {seed} {size}`");
        if seen.end != End::Exit(0) {
            let help = "it must print an input of up to 4 MiB and exit with 0 within 10 s";
            let help = format!("{help}\n{}", text::excerpt(&seen.stderr));
            return Err(self
                .error(format!("the generator failed, run as {command}"), help.trim_end())
                .into());
        }
        // Otherwise two gradings, or two shards of one, would mark on different cases.
        if run(2).map_err(|halt| helper_error(halt, main))?.stdout != seen.stdout {
            let help = "take all its chance from the seed, which is its first argument";
            return Err(self.error(format!("{command} printed two different inputs"), help).into());
        }
        let not_text =
            |_| self.error(format!("{command} printed bytes that are not UTF-8"), "print text");
        Ok(String::from_utf8(seen.stdout).map_err(not_text)?)
    }

    fn error(&self, message: String, help: &str) -> Diagnostic {
        Diagnostic::new(message, help).in_file(&self.file)
    }
}
