//! Makes cases from a suite's `[generate]` table: draws inputs, and has the reference answer them.

pub mod counterexample;
pub mod shrink;

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;

use super::grader::Grader;
use super::oracle::{Oracle, helper_error};
use crate::course::Suite;
use crate::course::draft::{CaseTemplate, Draft};
use crate::course::generate::{Draws, Generate, Source};
use crate::diag::Diagnostic;
use crate::exec::ProgramRunner;
use crate::kinds::Case;
use crate::kinds::record::Recorded;
use crate::model::{End, Evidence, Failure, Job, Limits, Role, text};

/// A generator program is given a size from 1 to this.
const MAX_SIZE: u32 = 100;
/// How many times inputs are drawn to replace duplicates.
const ROUNDS: usize = 10;

/// Names for generated cases. They differ from those of the suite's own cases.
pub fn unused_names(suite: &Suite) -> impl Iterator<Item = String> {
    let names = (1..).map(|number| format!("generated {number}"));
    names.filter(|name| suite.cases.iter().all(|case| case.name != *name))
}

/// A valid input.
struct Input {
    text: String,
    origin: Origin,
}

/// What an input was made from. Shrinking starts from this.
#[derive(Clone)]
enum Origin {
    Draws(Draws),
    Size(u32),
}

/// An input with the reference's answer, as text to suggest and as a case to run.
#[derive(Clone)]
pub struct GeneratedCase {
    origin: Origin,
    pub draft: Draft,
    pub case: Case,
}

/// A generated case, or how the reference failed on its input.
pub type Answered = Result<GeneratedCase, Failure>;

/// Makes the generated cases of one suite.
pub struct CaseGenerator<'a> {
    grader: &'a Grader<'a>,
    suite: &'a Suite,
    generate: &'a Generate,
    template: CaseTemplate<'a>,
    oracle: Oracle<'a>,
    /// Keeps the generator program built.
    _build: Option<ProgramRunner<'a>>,
}

impl<'a> CaseGenerator<'a> {
    pub fn new(grader: &'a Grader, suite: &'a Suite, generate: &'a Generate) -> Result<Self> {
        let template = CaseTemplate::new(grader.assignment, &suite.name)?;
        let _build = match &generate.source {
            Source::Generator(program) => Some(grader.engine.program_runner((**program).clone())),
            Source::Template(_) | Source::Inferred(_) => None,
        };
        Ok(Self { grader, suite, generate, template, oracle: Oracle::new(grader, suite)?, _build })
    }

    /// Cases for up to `count` different inputs. There are fewer only if few inputs are valid.
    pub fn cases(&self, seed: u64, count: usize) -> Result<Vec<Answered>> {
        let mut rng = Rng::with_seed(seed);
        let mut sizes = (1..).map(|index: u32| index.saturating_mul(3).min(MAX_SIZE));
        let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
        for _ in 0..ROUNDS {
            let sizes = sizes.by_ref().take(count - inputs.len());
            let draws: Vec<_> = sizes.map(|most| (rng.u32(..1 << 31), rng.u32(1..=most))).collect();
            let drawn: Vec<_> = self.grader.par_map(draws, |(seed, size)| self.input(seed, size));
            for input in drawn {
                inputs.extend(Some(input?).filter(|input| seen.insert(input.text.clone())));
            }
        }
        self.answer_all(inputs)
    }

    /// The cases that the suite asks for, with their names.
    pub fn suite_cases(&self) -> Result<Vec<GeneratedCase>> {
        let Generate { seed, cases: count, hidden, .. } = *self.generate;
        // Inputs are repeated if there are too few, so the count is known without any run.
        let cases = self.cases(seed, count)?.into_iter().cycle().take(count);
        let named = cases.zip(unused_names(self.suite)).map(|(answered, name)| match answered {
            Ok(it) => Ok(GeneratedCase { case: Case { name, hidden, ..it.case }, ..it }),
            Err(failure) => Err(self.unanswered(&failure)),
        });
        named.collect()
    }

    /// The error for an input that the reference failed on.
    pub fn unanswered(&self, failure: &Failure) -> anyhow::Error {
        let mut help = "fix the reference, or limit `[generate]` to valid inputs".to_owned();
        for evidence in &failure.evidence {
            if let Evidence::Text { label, text } = evidence {
                help += &format!("\n{label}:\n{text}");
            }
        }
        let cause = &failure.cause;
        self.error(format!("the reference has no answer to a generated input: {cause}"), &help)
    }

    /// One input. A template ignores `size`.
    fn input(&self, seed: u32, size: u32) -> Result<Input> {
        let text = match &self.generate.source {
            Source::Template(template) => {
                let drawn = template.draw(seed.into()).map_err(|error| error.to_string());
                let (text, draws) = drawn.map_err(|why| self.error(why, "change the template"))?;
                return Ok(Input { text, origin: Origin::Draws(draws) });
            }
            Source::Generator(program) => self.run_generator(
                &self.grader.engine.program_runner((**program).clone()),
                seed,
                size,
            )?,
            Source::Inferred(inferred) => inferred.draw(seed, size),
        };
        Ok(Input { text, origin: Origin::Size(size) })
    }

    /// The input that changed `draws` make, if they make one.
    fn redraw(&self, draws: Draws) -> Option<Input> {
        let Source::Template(template) = &self.generate.source else { return None };
        template.redraw(draws).map(|(text, draws)| Input { text, origin: Origin::Draws(draws) })
    }

    fn answer(&self, input: Input) -> Result<Answered> {
        let answer = self.oracle.answer(&self.unanswered_case(&input)?)?;
        self.with_answer(input, answer)
    }

    fn answer_all(&self, inputs: Vec<Input>) -> Result<Vec<Answered>> {
        // Collected in order, so that the first error does not depend on timing.
        let cases: Vec<_> = self.grader.par_map(&inputs, |input| self.unanswered_case(input));
        let cases = cases.into_iter().collect::<Result<Vec<_>>>()?;
        let answers = self.oracle.answer_all(&Vec::from_iter(&cases))?;
        let pairs = Vec::from_iter(inputs.into_iter().zip(answers));
        let all: Vec<_> = self.grader.par_map(pairs, |(it, answer)| self.with_answer(it, answer));
        all.into_iter().collect()
    }

    fn unanswered_case(&self, input: &Input) -> Result<Case> {
        let draft = Draft { slot: self.generate.slot, input: input.text.clone(), expected: None };
        Ok(self.template.case(&draft)?)
    }

    fn with_answer(&self, input: Input, answer: Recorded) -> Result<Answered> {
        let mut draft = Draft { slot: self.generate.slot, input: input.text, expected: None };
        let not_text = |_| Failure::new("printed bytes that are not UTF-8");
        match answer.and_then(|answer| String::from_utf8(answer.text).map_err(not_text)) {
            Ok(expected) => draft.expected = Some(expected),
            Err(mut failure) => {
                failure.evidence.insert(0, Evidence::data(Role::Input, &draft.input));
                return Ok(Err(failure));
            }
        }
        let name = unused_names(self.suite).next().unwrap_or_default();
        let case = Case { name, ..self.template.case(&draft)? };
        Ok(Ok(GeneratedCase { origin: input.origin, draft, case }))
    }

    fn run_generator(&self, generator: &ProgramRunner, seed: u32, size: u32) -> Result<String> {
        let args = vec![seed.to_string(), size.to_string()];
        let limits = Limits { output: 4 << 20, ..Limits::with_cpu(Duration::from_secs(10)) };
        let job = Job { args, seed: seed.into(), limits, ..Job::default() };
        let main = &generator.program().main;
        let run =
            |attempt: u8| generator.remember(&(attempt, &job), || generator.run_uncached(&job));
        let seen = run(1).map_err(helper_error(main))?;
        let command = format!("`{main} {seed} {size}`");
        if seen.end != End::Exit(0) {
            let help = "it must print an input of up to 4 MiB and exit with 0 within 10 s";
            let help = format!("{help}\n{}", text::excerpt(&seen.stderr));
            return Err(self.error(format!("the generator failed: {command}"), help.trim_end()));
        }
        // Otherwise two gradings, or two shards of one, would use different cases.
        if run(2).map_err(helper_error(main))?.stdout != seen.stdout {
            let help = "seed all its random numbers with its first argument";
            return Err(self.error(format!("{command} printed two different inputs"), help));
        }
        let message = format!("{command} printed bytes that are not UTF-8");
        String::from_utf8(seen.stdout).map_err(|_| self.error(message, "print text"))
    }

    fn error(&self, message: String, help: &str) -> anyhow::Error {
        let file = format!("testcases/{}/{}.toml", self.grader.assignment.id, self.suite.name);
        Diagnostic::new(message, help).in_file(file).into()
    }
}
