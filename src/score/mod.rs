//! Turns records and people's marks into grades. It reads no clock and no file.
//!
//! The order is fixed: each item (with its gate, then a person's mark), each group's
//! caps and floor, caps on the total, a floor of 0, lateness, copying, and then the
//! one rounding.

mod cases;
mod item;
pub mod late;
mod line;
mod orphans;
mod penalty;
mod rulings;
mod total;

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::model::{ClassRun, ManualMark, Results, Student, unreplaced_with_value};

pub use rulings::work;
pub use total::{grade, grade_in_class};

/// Scores every student of a run.
pub fn class(run: ClassRun, marks: &[ManualMark]) -> Results {
    let ClassRun { assignment, rubric, sandbox, toolchains, reference, mut warnings, records } =
        run;
    let present: HashSet<&str> = records.iter().map(|record| record.who.id.as_str()).collect();
    let absent = marks.iter().filter(|mark| !present.contains(mark.student.as_str()));
    let absent = unreplaced_with_value(absent);
    warnings.extend(orphans::warnings(&absent));
    let mut by_student: HashMap<&str, Vec<&ManualMark>> = HashMap::new();
    for mark in marks {
        by_student.entry(&mark.student).or_default().push(mark);
    }
    let students = records.into_par_iter().map(|record| {
        let marks = by_student.get(record.who.id.as_str()).map_or(&[][..], Vec::as_slice);
        Student { grade: total::grade_in_class(&rubric, &record, marks, &absent), record }
    });
    let students = students.collect();
    Results { assignment, rubric, sandbox, toolchains, reference, warnings, students }
}

#[cfg(test)]
mod tests;
