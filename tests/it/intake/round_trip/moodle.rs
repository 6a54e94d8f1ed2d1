//! A model of Moodle, after `downloader.php`, `importgradeslib.php`, the offline worksheet's
//! `process_import_grades`, and `importziplib.php`.

use super::super::names_in;
use super::course::{Course, Grade, Student};
use super::{Lms, table};
use crate::support::TestDir;

pub struct Moodle;

/// Moodle has no excusals in an assignment: a teacher locks the grade instead.
fn is_locked(student: &Student) -> bool {
    student.is_locked || matches!(student.grade, Grade::Excused | Grade::NotAssigned)
}

impl Lms for Moodle {
    const FORMAT: &str = "moodle";
    const HAS_GROUPS: bool = true;

    fn prefix(course: &Course, index: usize) -> Option<String> {
        let student = &course.students[index];
        let owner = match student.group {
            Some((id, name)) => format!("{}_{id}", name.replace('&', "amp;")),
            None if course.in_groups => "Default group".to_owned(),
            None => format!("{}_{}", student.name, student.id),
        };
        Some(format!("{owner}_assignsubmission_file/"))
    }

    fn gradebook(course: &Course) -> String {
        let group = |name: &str| if course.in_groups { format!("{name},") } else { String::new() };
        let mut text = format!(
            "Identifier,Full name,{}Grade,Maximum grade,Grade can be changed,Last modified (grade),Feedback comments\n",
            group("Group")
        );
        for student @ Student { id, name, comment, .. } in &course.students {
            let group = group(student.group.map_or("Default group", |(_, name)| name));
            let grade = student.grade.cell("").replace("N/A", "");
            let editable = if is_locked(student) { "No" } else { "Yes" };
            let modified = if grade.is_empty() && comment.is_empty() {
                "-"
            } else {
                "\"Friday, 9 October 2026, 3:04 PM\""
            };
            text += &format!(
                "Participant {id},{name},{group}{grade},{:.2},{editable},{modified},{comment}\n",
                course.maximum
            );
        }
        text
    }

    /// Only a worksheet shows that the numbers in the download are those of groups.
    fn needs_no_template(course: &Course, has_roster: bool) -> bool {
        !course.in_groups || has_roster
    }

    fn import(course: &mut Course, dir: &TestDir) {
        let (header, rows) = table(dir);
        let columns = ["Identifier", "Grade", "Last modified (grade)", "Feedback comments"];
        let [id, grade, modified, comment] =
            columns.map(|name| header.iter().position(|it| it == name).unwrap());
        for row in rows {
            let number = &row[id]["Participant ".len()..];
            let student =
                course.students.iter_mut().find(|it| it.id.to_string() == number).unwrap();
            let has_record =
                matches!(student.grade, Grade::Score(_)) || !student.comment.is_empty();
            if (student.was_edited || has_record && row[modified] == "-") && !course.overrides_newer
            {
                continue;
            }
            let in_range =
                row[grade].parse().ok().filter(|score| (0.0..=course.maximum).contains(score));
            if let Some(score) = in_range.filter(|_| !is_locked(student)) {
                student.grade = Grade::Score(score);
            }
            student.comment.clone_from(&row[comment]);
        }

        // A page goes to all who have the folder's number, and must be about them.
        for path in names_in(dir, "up-feedback.zip") {
            let [name, number, "assignsubmission", "file", "/feedback.html"] =
                path.split('_').collect::<Vec<_>>()[..]
            else {
                panic!("an older Moodle ignores {path}");
            };
            let owners = course
                .students
                .iter()
                .filter_map(|it| if course.in_groups { it.group } else { Some((it.id, it.name)) });
            let owner = owners.into_iter().find(|(id, _)| id.to_string() == number).unwrap().1;
            assert_eq!(name, owner.replace(['&', '-', '\''], " "));
        }
    }
}
