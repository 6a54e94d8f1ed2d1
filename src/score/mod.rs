//! Turns submission results and manual marks into grades. It reads no clock and no file.
//!
//! The order is fixed: each item (its gate, its `needs`, then any manual mark), each group's caps
//! and floor, caps on the total, a floor of 0, lateness, copying, and finally rounding.

mod cases;
mod deadline;
mod hidden;
mod item;
pub mod late;
mod line;
mod memory;
mod needs;
mod orphans;
mod penalty;
mod resolve;
mod total;

use std::collections::HashMap;

use rayon::prelude::*;

use crate::model::{ClassRun, ManualMark, Results, Student, group};

pub use deadline::check_deadline;
pub use orphans::{absent_marks, absent_students_warning};
pub use resolve::{Mismatch, disagree, work};
pub use total::grade;

/// Scores every student of a run.
pub fn class(run: ClassRun, marks: &[ManualMark]) -> Results {
    let ClassRun { assignment, rubric, sandbox, toolchains, reference, mut warnings, records } =
        run;
    let absent = absent_marks(records.iter(), marks.iter());
    warnings.extend(absent_students_warning(&absent));
    let by_student = HashMap::<_, _>::from_iter(group(marks.iter().map(|it| (&it.student, it))));
    let students = records.into_par_iter().map(|record| {
        let marks = by_student.get(&record.who.id).map_or(&[][..], Vec::as_slice);
        Student { grade: grade(&rubric, &record, marks, &absent), record }
    });
    let students = students.collect();
    Results { assignment, rubric, sandbox, toolchains, reference, warnings, students }
}

#[cfg(test)]
mod tests;
