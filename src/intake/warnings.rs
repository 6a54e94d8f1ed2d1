//! Warnings for the instructor about the submissions of a class.

use super::attempt::Attempt;
use super::identity::{GROUP_ID, Lms, is_from, label};
use super::name::list;
use super::students::StudentWork;
use crate::model::{Found, Submission, When};

pub fn for_student(student: &StudentWork) -> Vec<String> {
    let (label, attempts) = (label(&student.who), &student.attempts);
    let warning = |sentence: &str| format!("{label}: {}", sentence.trim_end_matches('.'));
    if let Some(ambiguity) = &student.ambiguity {
        return vec![warning(ambiguity)];
    }
    if attempts.iter().all(Attempt::is_empty) {
        return vec![format!("{label} submitted nothing")];
    }
    let errors = attempts.iter().filter_map(|attempt| attempt.work.unreadable.first_key_value());
    let mut warnings: Vec<_> = errors.map(|(path, why)| warning(&why.sentence(path))).collect();
    if attempts.iter().all(Attempt::lacks_all_required_files) {
        warnings.push(format!("{label} submitted none of the required files"));
    }
    warnings
}

/// For a rubric with a late policy: a warning if some work has no submission time.
pub fn missing_times(submissions: &[Submission]) -> Option<String> {
    let with_work = submissions.iter().filter(|one| !one.files.is_empty());
    let (mut untimed, timed): (Vec<&Submission>, Vec<&Submission>) =
        with_work.partition(|one| one.parts.values().all(|part| part.when == When::Unknown));
    untimed.retain(|one| one.parts.values().any(|part| matches!(part.found, Found::File(_))));
    let first = &untimed.first()?.who;
    let is_canvas = is_from(first, Lms::Canvas);
    let mut timed_parts = timed.iter().flat_map(|one| one.parts.values());
    // Canvas flags late work, so only that work needs a time.
    if is_canvas && timed_parts.any(|part| matches!(part.when, When::At(_))) {
        return None;
    }
    let problem = if is_canvas {
        "Canvas gives no times, so only work that it flags as late counts as late".to_owned()
    } else if timed.is_empty() {
        "there are no times of submission, so nobody is late".to_owned()
    } else {
        let ids = list(untimed.iter().map(|one| &one.who.id));
        format!("some work has no time, so it counts as on time ({ids})")
    };
    let help = if is_from(first, Lms::Moodle) || first.extra.contains_key(GROUP_ID) {
        "pass the grading worksheet as --roster"
    } else if is_canvas {
        "pass a --roster with a `submitted` column"
    } else {
        "pass a --roster with a `submitted` column, or use --commit-times for git clones"
    };
    Some(format!("the rubric has a late policy, but {problem}: {help}"))
}
