//! Gets the expected drawing from the reference solution.

use std::sync::Arc;
use std::time::Duration;

use super::check::Check;
use super::compare::compare;
use super::config::DrawingCase;
use super::format::{Doubt, Drawing, FILE};
use super::scene::Scene;
use super::shapes::Likeness;
use super::{judge, subject};
use crate::kinds::context::{CaseRef, Scope, SuiteContext};
use crate::model::{Failure, GraderError, Job, Status, Verdict, text};

impl DrawingCase {
    /// The reference runs once for all students.
    pub fn check(&self, context: &SuiteContext, job: &Job) -> Result<Arc<Check>, GraderError> {
        if let Some(check) = self.check.get() {
            return Ok(check.clone());
        }
        let runner = context.reference_runner.clone().ok_or_else(|| {
            let file = text::one_line(&context.runner.program().main);
            GraderError(format!("the expected drawing needs a reference solution with {file}"))
        })?;
        let reference = SuiteContext { runner, reference_runner: None, ..*context };
        let (_, drawing) = self.draw(&reference, job).map_err(|failure| {
            let advice = failure.advice.map(|it| format!(". {}", it.trim_end_matches('.')));
            let (cause, advice) = (failure.cause, advice.unwrap_or_default());
            GraderError(format!("the reference solution gives no drawing: {cause}{advice}"))
        })?;
        Ok(self
            .check
            .get_or_init(|| Arc::new(Check::against(drawing, self.ignored.clone())))
            .clone())
    }

    /// The drawing of the context's program, as a file and parsed, if it can be an expected one.
    pub fn draw(&self, context: &SuiteContext, job: &Job) -> Result<(Vec<u8>, Drawing), Failure> {
        let scope = Scope { fallback: false, memory: false, ..Scope::TRUSTED };
        let context = &SuiteContext {
            runner: context.runner.clone(),
            reference_runner: None,
            scope,
            ..*context
        };
        let mut bytes = self.capture(context, job)?;
        let mut drawing =
            Drawing::parse(&bytes).map_err(|_| Failure::new("its drawing can't be read"))?;
        if let Some(doubt) =
            [Doubt::Size, Doubt::Canvas].into_iter().find(|it| drawing.doubts.contains(it))
        {
            return Err(Failure::new(judge::reason(doubt)));
        }
        if Scene::of(&drawing, &self.ignored).is_blank() {
            let advice = "If that is right for this case, write `drawing = \"nothing\"`.";
            return Err(Failure::new("it leaves nothing to compare on the screen").advise(advice));
        }
        if !self.is_repeated(context, job, &drawing) {
            bytes.extend(b"doubt random\n");
            drawing.doubts.insert(Doubt::Random);
        }
        Ok((bytes, drawing))
    }

    /// Whether a second run draws the same. It has another seed, unless the case sets one.
    fn is_repeated(&self, context: &SuiteContext, job: &Job, first: &Drawing) -> bool {
        let mut again = Job { seed: job.seed.max(1), ..job.clone() };
        // A changed job is not answered from the cache.
        again.limits.wall += Duration::from_millis(1);
        let second = self.capture(context, &again).ok().and_then(|it| Drawing::parse(&it).ok());
        second.is_some_and(|it| compare(first, &it, &self.ignored).likeness == Some(Likeness::Same))
    }

    fn capture(&self, context: &SuiteContext, job: &Job) -> Result<Vec<u8>, Failure> {
        let spec = &self.subject.with_check(Arc::new(Check::Capture));
        let mut found = subject::run(context, &[CaseRef { name: "", hidden: false, job, spec }]);
        let outcome = found.outcomes.remove("").ok_or_else(|| Failure::new("it did not run"))?;
        let mut artifacts = outcome.evidence.iter().filter_map(|it| it.artifact());
        let drawn = artifacts.find(|it| it.label == FILE).and_then(|it| it.contents());
        match (outcome.verdict, outcome.status, drawn) {
            (Verdict::WrongOutput, Status::Final, Some(drawn)) => Ok(drawn.to_vec()),
            (_, Status::NeedsReview(why) | Status::GraderError(why), _) => Err(Failure::new(why)),
            (verdict, ..) => {
                let failure = outcome.failure.map(|it| *it).or(found.suite_failure);
                Err(failure.unwrap_or_else(|| Failure::new(verdict.label())))
            }
        }
    }
}
