//! Makes random courses, grades their downloads, and applies each upload by a model of the LMS's
//! own import rules. Only grades with a final mark may change.

mod canvas;
mod closed;
mod course;
mod moodle;

use course::{Course, Grade, Student, Work};

use super::{RIGHT, WRONG, grade, upload};
use crate::support::TestDir;

const COURSES: u64 = 24;

/// What an LMS writes and reads.
trait Lms {
    const FORMAT: &str;
    /// Whether the model has group assignments.
    const HAS_GROUPS: bool;
    /// The flags that an upload needs where it has no template.
    const WITHOUT_TEMPLATE: &[&str] = &[];

    /// What comes before a file's own name in the download, if this student's work is in it.
    fn prefix(course: &Course, student: usize) -> Option<String>;
    fn gradebook(course: &Course) -> String;
    /// A roster that says who is in which group.
    fn group_list(course: &Course) -> String {
        Self::gradebook(course)
    }
    /// Whether the upload can be made without a template.
    fn needs_no_template(_course: &Course, _has_roster: bool) -> bool {
        true
    }
    fn import(course: &mut Course, dir: &TestDir);
}

fn round_trip<L: Lms>(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut course = Course::random(&mut random, L::HAS_GROUPS);
    let dir = TestDir::with_suite("program = 'main.py'\n[[case]]\nstdout = \"ok\\n\"");
    for (index, student) in course.students.iter().enumerate() {
        let (name, text) = match student.work {
            Work::Right => ("main.py", RIGHT),
            Work::Wrong => ("main.py", WRONG),
            Work::Misnamed => ("other.py", RIGHT),
            Work::Nothing => continue,
        };
        if let Some(prefix) = L::prefix(&course, index) {
            dir.write(&format!("class/{prefix}{name}"), text);
        }
    }
    let roster = [None, Some(L::gradebook(&course)), Some(L::group_list(&course))];
    let roster = roster[random.usize(..3)].as_ref();
    let knows_members = !course.in_groups || roster == Some(&L::group_list(&course));
    dir.write("r.csv", roster.map_or("", String::as_str));
    grade(&dir, if roster.is_some() { &["class", "--roster", "r.csv"] } else { &["class"] })
        .exits(0);

    if let Some(id) =
        id_in_results(&dir, &course.students[0]).filter(|_| knows_members && random.bool())
    {
        dir.run(&["mark", "out", &id, "main", "7"]).exits(0);
        course.students[0].manual_mark = Some(7.0);
    }

    let template = L::gradebook(&course);
    course.edit_after_download(&mut random);
    let has_same_scale = course.maximum == 10.0;
    let fresh = (has_same_scale && L::needs_no_template(&course, roster.is_some())).then_some("");
    for template in [template.as_str()].into_iter().chain(fresh) {
        let flags = if template.is_empty() { L::WITHOUT_TEMPLATE } else { &[] };
        let output = upload(&dir, L::FORMAT, template, flags).exits(0);
        let mut after = course.clone();
        L::import(&mut after, &dir);
        let context =
            format!("seed {seed}\n{course:#?}\n{}\n{}", dir.read("up.csv"), output.stderr);
        assert_eq!(after.maximum, course.maximum, "{context}");
        for (old, new) in course.students.iter().zip(&after.students) {
            let decided = old.decided(course.maximum).map(Grade::Score);
            let is_exempt = matches!(old.grade, Grade::Excused | Grade::NotAssigned);
            // Without a template, an excusal can't be seen, and the export warns of that.
            let may_change = Some(new.grade) == decided && (!is_exempt || template.is_empty());
            assert!(
                new.grade == old.grade || may_change,
                "{} got {:?}: {context}",
                old.name,
                new.grade
            );
            assert_eq!(new.other_column, old.other_column, "{context}");
            if !template.is_empty() && (decided.is_none() || !old.comment.is_empty()) {
                assert_eq!(new.comment, old.comment, "{context}");
            }
            let is_open =
                matches!(old.work, Work::Right | Work::Wrong) && !is_exempt && !old.is_locked;
            let teammates =
                || course.students.iter().filter(|it| it.group.is_some() && it.group == old.group);
            let is_held = teammates().any(|it| it.manual_mark.is_some());
            // Canvas copies only a grade that changes, so teammates that we do not know may miss it.
            let may_miss = L::FORMAT == "canvas"
                && !knows_members
                && teammates().any(|it| Some(it.grade) == decided);
            if is_open && !template.is_empty() && !is_held && !may_miss {
                assert_eq!(Some(new.grade), decided, "{}: {context}", old.name);
            }
        }
    }
}

fn id_in_results(dir: &TestDir, student: &Student) -> Option<String> {
    let results = dir.json("out/results.json");
    let ids = results["students"].as_array().unwrap().iter().filter_map(|it| it["id"].as_str());
    ids.map(String::from).find(|id| *id == student.id.to_string() || *id == student.login())
}

/// The header and the rows of the upload.
fn table(dir: &TestDir) -> (Vec<String>, Vec<Vec<String>>) {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).from_path(dir.path("up.csv")).unwrap();
    let mut rows = reader.records().map(|row| row.unwrap().iter().map(String::from).collect());
    (rows.next().unwrap(), rows.collect())
}

#[test]
fn canvas_changes_only_final_grades() {
    (0..COURSES).for_each(round_trip::<canvas::Canvas>);
}

#[test]
fn moodle_changes_only_final_grades() {
    (0..COURSES).for_each(round_trip::<moodle::Moodle>);
}

#[test]
fn blackboard_changes_only_final_grades() {
    (0..COURSES / 3).for_each(round_trip::<closed::Blackboard>);
}

#[test]
fn brightspace_changes_only_final_grades() {
    (0..COURSES / 3).for_each(round_trip::<closed::Brightspace>);
}
