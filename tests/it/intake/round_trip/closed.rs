//! Models of Blackboard and Brightspace, after their help pages. Their source is closed, so the
//! models take the worst case: every cell of an upload replaces the grade, a blank one too.

use super::course::{Course, Grade};
use super::{Lms, table};
use crate::support::TestDir;

pub struct Blackboard;
pub struct Brightspace;

/// `is_own` says whether a heading is this assignment's, or `None` if it is not a grade column.
fn import(course: &mut Course, dir: &TestDir, is_own: impl Fn(&str) -> Option<bool>) {
    let (header, rows) = table(dir);
    let login = header.iter().position(|it| it == "Username").unwrap();
    for row in rows {
        let name = row[login].trim_start_matches('#');
        let student = course.students.iter_mut().find(|it| it.login() == name).unwrap();
        for (heading, cell) in header.iter().zip(&row) {
            match is_own(heading) {
                Some(true) => student.grade = Grade::of_cell(cell),
                Some(false) => student.other_column = Grade::of_cell(cell),
                None => {}
            }
        }
    }
}

impl Lms for Blackboard {
    const FORMAT: &str = "blackboard";
    const HAS_GROUPS: bool = false;
    const WITHOUT_TEMPLATE: &[&str] = &["--column", "701"];

    fn prefix(course: &Course, index: usize) -> Option<String> {
        Some(format!("A_{}_attempt_2026-10-09-15-04-00_", course.students[index].login()))
    }

    fn gradebook(course: &Course) -> String {
        let mut text = format!(
            "Last Name\tFirst Name\tUsername\tStudent ID\tA again [Total Pts: 5 Score] |700\tA [Total Pts: {} Score] |701\n",
            course.maximum
        );
        for student in &course.students {
            let (first, last) = student.first_and_last_name();
            let (other, own) = (student.other_column.cell("Exempt"), student.grade.cell("Exempt"));
            text += &format!(
                "{last}\t{first}\t{}\t00{}\t{other}\t{own}\n",
                student.login(),
                student.id
            );
        }
        text
    }

    fn import(course: &mut Course, dir: &TestDir) {
        import(course, dir, |heading| Some(heading.rsplit_once('|')?.1 == "701"));
    }
}

impl Lms for Brightspace {
    const FORMAT: &str = "brightspace";
    const HAS_GROUPS: bool = false;

    fn prefix(course: &Course, index: usize) -> Option<String> {
        let student = &course.students[index];
        Some(format!("{}-99 - {} - Oct 9, 2026 304 PM - ", student.id, student.name))
    }

    /// By chance, each student's `OrgDefinedId` is the next one's user id.
    fn gradebook(course: &Course) -> String {
        let mut text = format!(
            "OrgDefinedId,Username,Last Name,First Name,A again Points Grade <Numeric MaxPoints:5>,\
             A Points Grade <Numeric MaxPoints:{} Weight:10>,End-of-Line Indicator\n",
            course.maximum
        );
        for student in &course.students {
            let (first, last) = student.first_and_last_name();
            let (other, own) = (student.other_column.cell("Exempt"), student.grade.cell("Exempt"));
            text += &format!(
                "#{},#{},{last},{first},{other},{own},#\n",
                student.id + 1,
                student.login()
            );
        }
        text
    }

    fn needs_no_template(_course: &Course, has_roster: bool) -> bool {
        has_roster
    }

    fn import(course: &mut Course, dir: &TestDir) {
        import(course, dir, |heading| Some(heading.split_once(" Points Grade")?.0 == "A"));
    }
}
