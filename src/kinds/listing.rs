//! The cases of a suite whose file does not list them: its unit tests.

use std::sync::Arc;

use toml::Table;

use super::context::SuiteContext;
use super::unit::{self, Listed, State, UnitCase, UnitSuite};
use super::{Case, Kind};
use crate::config::emit;
use crate::diag::Diagnostic;
use crate::model::{GraderError, Limits};

/// The name of the case that stands for all the tests when they can't be listed.
const ALL_TESTS: &str = "all tests";

type CasesAndWarnings = (Vec<Case>, Vec<String>);

impl Case {
    /// The unit tests that this case is one of, or stands for.
    pub fn unit_suite(&self) -> Option<&UnitSuite> {
        if let Kind::Unit(case) = &self.kind { Some(&case.suite) } else { None }
    }

    /// For a suite's default case: the cases that the context's program runs, and warnings.
    pub fn list(
        &self,
        context: &SuiteContext,
    ) -> Result<Result<CasesAndWarnings, GraderError>, Diagnostic> {
        let Some(suite) = self.unit_suite() else { return Ok(Ok(Default::default())) };
        let listing =
            context.engine.install(|| unit::list(context, suite, &self.job, self.hidden))?;
        Ok(listing.map(|it| {
            (it.tests.into_iter().map(|test| self.for_test(test)).collect(), it.warnings)
        }))
    }

    /// A test's decorators override the suite's keys, and its `[[test]]` tables override both.
    fn for_test(&self, Listed { name, case, test, rules }: Listed) -> Self {
        let mut own =
            Self { name, hidden: test.hidden, kind: Kind::Unit(Arc::new(case)), ..self.clone() };
        own.weight = test.weight.filter(|weight| !weight.is_negative()).unwrap_or(own.weight);
        own.tags.extend(test.tags);
        for rule in rules {
            own.weight = rule.keys.weight.unwrap_or(own.weight);
            own.hint = rule.keys.hint.or(own.hint);
            own.tags.extend(rule.keys.tags);
            if let Some(cpu) = rule.timeout {
                let wall = Limits::with_cpu(cpu).wall.max(self.job.limits.wall);
                own.job.limits = Limits { cpu, wall, ..own.job.limits };
            }
        }
        own
    }

    /// For a suite's default case: one that is never graded, for `reason`, and that has `tags`.
    pub fn unavailable(&self, reason: String, tags: Vec<String>) -> Option<Self> {
        let Kind::Unit(case) = &self.kind else { return None };
        let kind = Kind::Unit(Arc::new(UnitCase {
            suite: case.suite.clone(),
            state: State::Unavailable(reason),
        }));
        Some(Self {
            name: ALL_TESTS.to_owned(),
            weight: 1.into(),
            hidden: false,
            tags,
            kind,
            ..self.clone()
        })
    }

    /// The `[[case]]` that a bundle has for this case, if it is a listed test.
    pub fn listed_keys(&self) -> Option<Table> {
        let Kind::Unit(case) = &self.kind else { return None };
        let State::Listed(test) = &case.state else { return None };
        let Limits { cpu, wall, .. } = self.job.limits;
        let keys = [
            ("name", self.name.as_str().into()),
            ("test", unit::test_keys(test).into()),
            ("weight", emit::points(&self.weight)),
            ("hidden", self.hidden.into()),
            ("tags", self.tags.clone().into()),
            ("timeout", cpu.as_secs_f64().into()),
            ("wall_timeout", wall.as_secs_f64().into()),
        ];
        let keys = keys.into_iter().chain(self.hint.as_deref().map(|hint| ("hint", hint.into())));
        Some(keys.map(|(key, value)| (key.to_owned(), value)).collect())
    }
}
