//! A model of Canvas, after `content_zipper.rb`, `gradebook_importer.rb`, and `representatives` and
//! `grade_student` of its assignments.

use super::course::{Course, Grade};
use super::{Lms, table};
use crate::support::TestDir;

pub struct Canvas;

impl Lms for Canvas {
    const FORMAT: &str = "canvas";
    const HAS_GROUPS: bool = true;

    /// A group has one member in the zip, preferably one who is not excused.
    fn prefix(course: &Course, index: usize) -> Option<String> {
        let student = &course.students[index];
        let (first, last) = student.first_and_last_name();
        let name = match student.group {
            Some((_, name)) => {
                let members = course.students.iter().filter(|other| other.group == student.group);
                let chosen = members.min_by_key(|it| (it.grade == Grade::Excused, it.name))?;
                (chosen.id == student.id).then(|| name.to_owned())?
            }
            None if course.in_groups => student.name.to_owned(),
            None => format!("{last}, {first}"),
        };
        let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        Some(format!("{name}_{}_{}_", student.id, 9000 + index))
    }

    fn gradebook(course: &Course) -> String {
        let mut text = format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,A again (700),A (701),Current Score\n\
             ,,,,,Manual Posting,,\n    Points Possible,,,,,5.00,{:.2},(read only)\n",
            course.maximum
        );
        for student in &course.students {
            let ((first, last), id, login) =
                (student.first_and_last_name(), student.id, student.login());
            let (other, own) = (student.other_column.cell("EX"), student.grade.cell("EX"));
            text += &format!("\"{last}, {first}\",{id},,{login},2N,{other},{own},50\n");
        }
        text
    }

    fn group_list(course: &Course) -> String {
        let rows = course.students.iter();
        let rows =
            rows.map(|it| format!("{},{},{}\n", it.name, it.id, it.group.unwrap_or_default().1));
        "name,canvas_user_id,group_name\n".to_owned() + &rows.collect::<String>()
    }

    fn import(course: &mut Course, dir: &TestDir) {
        let (header, rows) = table(dir);
        assert_eq!(header[..5], ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]);
        let before = course.clone();
        for (column, heading) in header.iter().enumerate().skip(5) {
            let is_own = heading == "A" || heading.ends_with(" (701)");
            assert!(is_own || heading.ends_with(" (700)"), "a new assignment: {heading}");
            for row in &rows {
                if row[0].contains("Points Possible") {
                    course.maximum =
                        if is_own { row[column].parse().unwrap() } else { course.maximum };
                    continue;
                }
                let index =
                    before.students.iter().position(|it| it.id.to_string() == row[1]).unwrap();
                let (student, posted) = (&before.students[index], Grade::of_cell(&row[column]));
                if !is_own {
                    course.students[index].other_column = posted;
                } else if posted != student.grade && student.grade != Grade::NotAssigned {
                    for other in &mut course.students {
                        let is_teammate = student.group.is_some() && other.group == student.group;
                        if other.id == student.id || is_teammate && other.grade != Grade::Excused {
                            other.grade = posted;
                        }
                    }
                }
            }
        }
    }
}
