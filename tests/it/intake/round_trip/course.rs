//! A course as an LMS stores it: one assignment, and a second column that must stay as it is.

use fastrand::Rng;

const NAMES: [&str; 9] = [
    "Ann One",
    "Bo Two",
    "Cy Three",
    "Zoë Müller",
    "Di O'Neil",
    "Ed Lee-Park",
    "Flo Lee",
    "Gus Ng",
    "小明 王",
];
const GROUPS: [&str; 3] = ["Red Pandas", "Team 2", "R&D"];

#[derive(Clone, Debug)]
pub struct Course {
    pub maximum: f64,
    pub in_groups: bool,
    pub students: Vec<Student>,
    /// Whether the teacher lets an upload replace grades that were changed after the download.
    pub overrides_newer: bool,
}

#[derive(Clone, Debug)]
pub struct Student {
    pub id: usize,
    pub name: &'static str,
    /// The id and the name. A group's id is also that of some student.
    pub group: Option<(usize, &'static str)>,
    /// For a member of a group, it is the group's.
    pub work: Work,
    pub manual_mark: Option<f64>,
    pub grade: Grade,
    pub comment: String,
    pub other_column: Grade,
    pub is_locked: bool,
    pub was_edited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    Right,
    Wrong,
    /// It needs manual review.
    Misnamed,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grade {
    Blank,
    Score(f64),
    Excused,
    NotAssigned,
}

impl Grade {
    pub fn cell(self, excused: &str) -> String {
        match self {
            Self::Blank => String::new(),
            Self::Score(score) => format!("{score:.2}"),
            Self::Excused => excused.to_owned(),
            Self::NotAssigned => "N/A".to_owned(),
        }
    }

    pub fn of_cell(cell: &str) -> Self {
        if cell.is_empty() { Self::Blank } else { Self::Score(cell.parse().unwrap()) }
    }
}

impl Course {
    pub fn random(random: &mut Rng, may_have_groups: bool) -> Self {
        use Work::{Misnamed, Nothing, Right, Wrong};
        let in_groups = may_have_groups && random.bool();
        let works = [Right, Right, Wrong, Misnamed, Nothing, Nothing];
        // The first three works are the groups', and the fourth is that of students in no group.
        let mut work: Vec<Work> = (0..NAMES.len()).map(|_| works[random.usize(..6)]).collect();
        work[1] = Right;
        let mut names = NAMES;
        random.shuffle(&mut names);
        let mut students = Vec::new();
        for (index, name) in names.into_iter().take(random.usize(4..=9)).enumerate() {
            let team = if index == 1 { 1 } else { random.usize(..4) };
            let earlier = [
                Grade::Blank,
                Grade::Blank,
                Grade::Score(3.0),
                Grade::Score(10.0),
                Grade::Excused,
                Grade::NotAssigned,
            ];
            students.push(Student {
                id: 41 + index,
                name,
                group: GROUPS.get(team).filter(|_| in_groups).map(|name| (43 - team, *name)),
                work: work[if in_groups { team } else { index }],
                manual_mark: None,
                grade: earlier[random.usize(..if in_groups { 5 } else { 6 })],
                comment: ["", "", "See me"][random.usize(..3)].to_owned(),
                other_column: earlier[random.usize(..3)],
                is_locked: random.usize(..8) == 0,
                was_edited: false,
            });
        }
        Self {
            maximum: [10.0, 10.0, 25.0][random.usize(..3)],
            in_groups,
            students,
            overrides_newer: random.bool(),
        }
    }

    /// A teacher continues working in the LMS after downloading the gradebook.
    pub fn edit_after_download(&mut self, random: &mut Rng) {
        for student in &mut self.students {
            student.other_column = Grade::Score(random.u8(..5).into());
            if student.work == Work::Misnamed
                && student.manual_mark.is_none()
                && matches!(student.grade, Grade::Blank | Grade::Score(_))
                && random.bool()
            {
                (student.grade, student.was_edited) = (Grade::Score(6.0), true);
                "Marked in the LMS".clone_into(&mut student.comment);
            }
        }
    }
}

impl Student {
    pub fn login(&self) -> String {
        format!("s{}", self.id)
    }

    pub fn first_and_last_name(&self) -> (&str, &str) {
        self.name.split_once(' ').unwrap()
    }

    /// The only grade that an upload may give, out of `maximum`.
    pub fn decided(&self, maximum: f64) -> Option<f64> {
        let out_of_ten = self.manual_mark.or(match self.work {
            Work::Right => Some(10.0),
            Work::Wrong => Some(0.0),
            Work::Nothing => (self.grade == Grade::Blank).then_some(0.0),
            Work::Misnamed => None,
        });
        out_of_ten.map(|mark| mark * maximum / 10.0)
    }
}
