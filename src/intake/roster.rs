//! Reads a roster: who is in the class, when they handed in, and who has an extension.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;

use super::column::Column;
use super::name::{quote, words};
use super::sheet::{Row, Sheet};
use super::time::{self, Clock, Order};
use super::worksheet::{self, Progress};
use crate::diag::Diagnostic;
use crate::model::{FilePattern, Identity, Rubric, StudentId};

/// What a row of totals is called. Those of the second list could be logins as well.
const SUMMARIES: [&str; 2] = [
    "total totals grandtotal subtotal average averages overallaverage classaverage groupaverage \
     summe gesamt durchschnitt mittelwert totaux moyenne totales promedio",
    "sum mean median min max minimum maximum count avg stdev somme suma media",
];

pub struct Roster {
    pub students: Vec<Enrolled>,
    pub origin: Origin,
}

/// The system that made a table, where that changes what its ids and names mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Canvas,
    /// A grading worksheet. Its ids are participant numbers, which mean nothing elsewhere.
    Moodle,
    Brightspace,
    Other,
}

impl Origin {
    pub fn of(sheet: &Sheet) -> Self {
        let has = |kind| sheet.columns(kind).next().is_some();
        let headed = |name: &str| sheet.header.cells.iter().any(|it| words(it).concat() == name);
        if has(Column::GradeModified) {
            Self::Moodle
        } else if has(Column::EndOfLine) || headed("orgdefinedid") {
            Self::Brightspace
        } else if headed("canvasuserid")
            || has(Column::Section) && (headed("student") || headed("sisloginid"))
        {
            Self::Canvas
        } else {
            Self::Other
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enrolled {
    pub who: Identity,
    pub submitted: Option<Timestamp>,
    /// By wanted file, from columns such as `submitted level1.py`.
    pub submitted_files: BTreeMap<FilePattern, Timestamp>,
    pub due: Option<Timestamp>,
    /// What Moodle's worksheet says of the submission.
    pub progress: Option<Progress>,
}

impl Enrolled {
    pub fn has_times(&self) -> bool {
        self.submitted.or(self.due).is_some() || !self.submitted_files.is_empty()
    }
}

pub fn read(path: &Path, rubric: &Rubric) -> Result<Roster, Diagnostic> {
    let sheet = Sheet::open(path)?;
    let identities = identities(&sheet)?;
    let times = Times::of(&sheet, rubric)?;
    let summary = Summary::of(&sheet);
    let mut students: BTreeMap<StudentId, Enrolled> = BTreeMap::new();
    for (row, who) in sheet.rows.iter().zip(identities) {
        let Some(who) = who else {
            // In a worksheet, only a row with a participant's number is a student's.
            let is_added = times.is_worksheet && !row.cell(sheet.column(Column::Id)?).is_empty();
            if is_added || is_canvas_heading(&sheet, row) || summary.is(row) {
                continue;
            }
            return Err(sheet.error(
                row,
                None,
                "this row has no student id",
                "give one, or remove the row",
            ));
        };
        let student = times.enrol(row, who)?;
        if students.get(&student.who.id).is_some_and(|earlier| *earlier != student) {
            let message =
                format!("{} is on an earlier row too, with other details", quote(&student.who.id));
            return Err(sheet.error(row, None, message, "keep one row for each student"));
        }
        students.insert(student.who.id.clone(), student);
    }
    Ok(Roster { students: students.into_values().collect(), origin: Origin::of(&sheet) })
}

/// Recognises the rows of totals or averages that people add to a table.
struct Summary {
    /// The columns that say who a student is.
    personal: Vec<usize>,
    /// Whether the ids are numbers, so that a short word is no id.
    numbered: bool,
}

impl Summary {
    fn of(sheet: &Sheet) -> Self {
        let kinds =
            Column::KEYS.into_iter().chain([Column::Name, Column::FirstName, Column::LastName]);
        let personal: Vec<usize> = kinds.flat_map(|kind| sheet.columns(kind)).collect();
        let ids = sheet.rows.iter().map(|row| row.cell(personal.first().copied()));
        let numbers = ids.filter(|id| id.contains(|c: char| c.is_ascii_digit())).count();
        Self { personal, numbered: numbers * 2 >= sheet.rows.len() }
    }

    fn is(&self, row: &Row) -> bool {
        let has_id = !row.cell(self.personal.first().copied()).is_empty();
        let lists = &SUMMARIES[..if has_id && !self.numbered { 1 } else { 2 }];
        let is_label = |cell: &str| {
            let cell = words(cell).concat();
            lists.iter().flat_map(|list| list.split(' ')).any(|label| label == cell)
        };
        let is_figure = |cell: &str| !cell.contains(char::is_alphabetic);
        let filled = self.personal.iter().map(|column| row.cell(Some(*column)));
        let filled: Vec<&str> = filled.filter(|cell| !cell.is_empty()).collect();
        match filled.split_first() {
            Some((first, rest)) => is_label(first) && rest.iter().all(|cell| is_figure(cell)),
            None => row.cells.iter().all(|cell| {
                is_label(cell)
                    || cell.trim().replace(',', ".").parse::<f64>().is_ok()
                    || cell.trim().is_empty()
            }),
        }
    }
}

/// Whether it is one of the rows that Canvas puts between the header and the students.
fn is_canvas_heading(sheet: &Sheet, row: &Row) -> bool {
    let name = row.cell(sheet.columns(Column::Name).next());
    sheet.columns(Column::Section).next().is_some()
        && (name.is_empty() || name.eq_ignore_ascii_case("Points Possible"))
}

/// Whom each row is about: nobody, where it has no id or holds totals.
pub fn identities(sheet: &Sheet) -> Result<Vec<Option<Identity>>, Diagnostic> {
    let first = |kind| sheet.columns(kind).next();
    let keys = [
        sheet.column(Column::Id)?,
        first(Column::Login),
        first(Column::Number),
        first(Column::Email),
        first(Column::GitHub),
    ];
    let [name, given, family, group, section] =
        [Column::Name, Column::FirstName, Column::LastName, Column::Group, Column::Section]
            .map(first);
    let is_worksheet = Origin::of(sheet) == Origin::Moodle;
    if !is_worksheet && worksheet::has_its_shape(sheet) {
        return Err(worksheet::unknown_language().in_file(sheet.path().display()));
    }
    let summary = Summary::of(sheet);

    let identify = |row: &Row| {
        if summary.is(row) {
            return Ok(None);
        }
        let name = match row.cell(name) {
            "" => format!("{} {}", row.cell(given), row.cell(family)),
            whole => whole.to_owned(),
        };
        let name = super::name::composed(&name).split_whitespace().collect::<Vec<_>>().join(" ");
        let values = keys.map(|column| key(row.cell(column)));
        let Some(index) = values.iter().position(|value| !value.is_empty()) else {
            return Ok(None);
        };
        let mut id = values[index];
        if is_rounded(id) {
            let message = format!("a spreadsheet has rounded the id {}", quote(id));
            return Err(sheet.error(
                row,
                keys[index],
                message,
                "download it again, and open the column as text",
            ));
        }
        if index == 0 && (is_worksheet || id.starts_with("Participant ")) {
            let Some(number) = worksheet::number(id) else { return Ok(None) };
            id = number;
        }
        let details = [
            ("login", values[1]),
            ("number", values[2]),
            ("email", values[3]),
            (super::classroom::LOGIN, values[4].trim_start_matches('@')),
            ("group", row.cell(group)),
            ("section", row.cell(section)),
        ];
        let extra = details.into_iter().filter(|(_, value)| !value.is_empty());
        Ok(Some(Identity {
            id: id.into(),
            name: Some(name).filter(|name| !name.is_empty()),
            extra: extra.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        }))
    };
    sheet.rows.iter().map(identify).collect()
}

/// An identifier without what keeps it text in a spreadsheet, or what made it a number.
fn key(cell: &str) -> &str {
    let quoted = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let key = quoted.unwrap_or(cell).trim_start_matches(['\'', '#']);
    key.strip_suffix(".0")
        .filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(key)
}

/// As `2.02E+11` is.
fn is_rounded(id: &str) -> bool {
    id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// The columns that hold times.
struct Times<'a> {
    sheet: &'a Sheet,
    rubric: &'a Rubric,
    clock: Clock,
    /// One date such as 31/01/2020 settles all the others.
    order: Option<Order>,
    submitted: Option<usize>,
    files: Vec<(&'a FilePattern, usize)>,
    due: Option<usize>,
    status: Option<usize>,
    is_worksheet: bool,
}

impl<'a> Times<'a> {
    fn of(sheet: &'a Sheet, rubric: &'a Rubric) -> Result<Self, Diagnostic> {
        let (submitted, due) = (sheet.column(Column::Submitted)?, sheet.column(Column::Due)?);
        let is_worksheet = Origin::of(sheet) == Origin::Moodle;
        let due = due.or(sheet.columns(Column::WorksheetDue).next().filter(|_| is_worksheet));
        let headed = |wanted: &'a FilePattern| {
            let heading = words(&format!("submitted {wanted}")).concat();
            Some((
                wanted,
                sheet.header.cells.iter().position(|cell| words(cell).concat() == heading)?,
            ))
        };
        let files: Vec<_> = rubric.wanted.iter().filter_map(headed).collect();

        let mut order = None;
        for column in
            [submitted, due].into_iter().chain(files.iter().map(|(_, column)| Some(*column)))
        {
            for row in &sheet.rows {
                let shown = time::order_shown(row.cell(column));
                if shown.is_some_and(|shown| *order.get_or_insert(shown) != shown) {
                    let message =
                        "the dates are ambiguous: some start with the day, some with the month";
                    return Err(sheet.error(
                        row,
                        column,
                        message,
                        "write the year first, as in 2026-10-31 23:59",
                    ));
                }
            }
        }
        let status = sheet.columns(Column::Status).next();
        Ok(Self {
            sheet,
            rubric,
            clock: Clock::of(rubric),
            order,
            submitted,
            files,
            due,
            status,
            is_worksheet,
        })
    }

    fn enrol(&self, row: &Row, who: Identity) -> Result<Enrolled, Diagnostic> {
        let status = row.cell(self.status);
        let due = match worksheet::extension(status, self.is_worksheet) {
            Some(text) => self.read(row, self.status, text)?,
            None => self.read(row, self.due, row.cell(self.due))?,
        };
        let due = due.map(|reading| reading.at);
        let mut submitted_files = BTreeMap::new();
        for (wanted, column) in &self.files {
            submitted_files
                .extend(self.submitted(row, Some(*column), due)?.map(|at| ((*wanted).clone(), at)));
        }
        Ok(Enrolled {
            who,
            submitted: self.submitted(row, self.submitted, due)?,
            submitted_files,
            due,
            progress: worksheet::progress(status).filter(|_| self.is_worksheet),
        })
    }

    /// A bare date will do only where the whole of a day is equally late.
    fn submitted(
        &self,
        row: &Row,
        column: Option<usize>,
        due: Option<Timestamp>,
    ) -> Result<Option<Timestamp>, Diagnostic> {
        let reading = self.read(row, column, row.cell(column))?;
        let splits_days = self.rubric.deadline.as_ref().is_some_and(|deadline| {
            deadline.grace_minutes > 0
                || !self.clock.show(due.unwrap_or(deadline.due)).ends_with("23:59")
        });
        if splits_days && reading.is_some_and(|reading| !reading.has_clock) {
            let message = format!(
                "{} is ambiguous: lateness depends on the time of day",
                quote(row.cell(column))
            );
            return Err(self.sheet.error(
                row,
                column,
                message,
                "add the time, as in 2026-10-31 18:30",
            ));
        }
        Ok(reading.map(|reading| reading.at))
    }

    fn read(
        &self,
        row: &Row,
        column: Option<usize>,
        text: &str,
    ) -> Result<Option<time::Reading>, Diagnostic> {
        if ["", "-", "–", "—", "n/a", "na", "none", "null"].contains(&&*text.to_lowercase()) {
            return Ok(None);
        }
        match self.clock.read(text, self.order) {
            Ok(reading) => Ok(Some(reading)),
            // With no deadline, no mark depends on it.
            Err(_) if self.rubric.deadline.is_none() => Ok(None),
            Err(bad) => {
                let (message, help) = bad.explain(text.trim());
                Err(self.sheet.error(row, column, message, help))
            }
        }
    }
}
