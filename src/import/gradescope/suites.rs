//! Divides the test files into suites, by the student's files that they use.
//!
//! A suite fails as a whole if its program is missing. On Gradescope, that costs
//! only the tests that import the file.

use std::collections::BTreeMap;

use crate::import::project::Project;
use crate::import::unit::discovery::is_module;
use crate::import::unit::files::Mentions;
use crate::model::Points;

pub struct Group {
    /// The student's files, any one of which lets the tests run.
    pub programs: Vec<String>,
    pub tests: Vec<String>,
    pub marks: Points,
}

impl Group {
    /// One suite for all `tests`. `own` are the student's files, the program first.
    pub fn whole(own: &[String], tests: &[String], marks: Points) -> Self {
        let programs = own.iter().filter(|it| **it == own[0] || is_module(it)).cloned().collect();
        Self { programs, tests: tests.to_vec(), marks }
    }
}

/// `points` has those of each test file. The result is empty if no test has any.
pub fn divide(project: &Project, own: &[String], points: &BTreeMap<String, Points>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let (scored, unscored): (Vec<_>, Vec<_>) = points.iter().partition(|it| it.1.is_positive());
    for (file, marks) in scored {
        let mut group = Group::whole(own, &[], Points::zero());
        let mentions = Mentions::of(project, [file]);
        if group.programs.iter().any(|it| mentions.names(it)) {
            group.programs.retain(|it| mentions.names(it));
        }
        let group = match groups.iter().position(|it| it.programs == group.programs) {
            Some(index) => &mut groups[index],
            None => groups.push_mut(group),
        };
        group.tests.push(file.clone());
        group.marks = &group.marks + marks;
    }
    // A suite must have some weight.
    if let Some(first) = groups.first_mut() {
        first.tests.extend(unscored.into_iter().map(|(file, _)| file.clone()));
        first.tests.sort();
    }
    groups
}
