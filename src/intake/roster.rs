//! Reads a roster: who is in the class, when they submitted, and who has an extension.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;

use super::column::Column;
use super::identity::{EMAIL, GITHUB_LOGIN, GROUP, LOGIN, Lms, NUMBER, SECTION};
use super::name::{quote, to_nfc};
use super::sheet::{Row, Sheet};
use super::time::{self, Clock, DateOrder, ParsedTime};
use super::worksheet::{self, SubmissionStatus};
use crate::diag::Result;
use crate::model::text::words;
use crate::model::{FilePattern, Identity, Rubric, StudentId};

/// Labels of summary rows. Those in the second list could also be logins.
const SUMMARIES: [&str; 2] = [
    "total totals grandtotal subtotal average averages overallaverage classaverage groupaverage \
     summe gesamt durchschnitt mittelwert totaux moyenne totales promedio",
    "sum mean median min max minimum maximum count avg stdev somme suma media",
];

pub struct Roster {
    pub students: Vec<RosterRow>,
    pub origin: Option<Lms>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RosterRow {
    pub who: Identity,
    pub submitted: Option<Timestamp>,
    /// By required file, from columns such as `submitted level1.py`.
    pub submitted_files: BTreeMap<FilePattern, Timestamp>,
    pub due: Option<Timestamp>,
    /// The submission's status in Moodle's worksheet.
    pub progress: Option<SubmissionStatus>,
}

impl RosterRow {
    pub fn has_times(&self) -> bool {
        self.submitted.or(self.due).is_some() || !self.submitted_files.is_empty()
    }
}

pub fn read(path: &Path, rubric: &Rubric) -> Result<Roster> {
    let sheet = Sheet::open(path)?;
    let identities = identities(&sheet)?;
    let times = TimeColumns::of(&sheet, rubric)?;
    let is_summary = summary_test(&sheet);
    let mut students: BTreeMap<StudentId, RosterRow> = BTreeMap::new();
    for (row, who) in sheet.rows.iter().zip(identities) {
        let Some(who) = who else {
            // In a worksheet, only a row with a participant's number is a student's.
            let is_added = times.is_worksheet && !row.cell(sheet.column(Column::Id)?).is_empty();
            if is_added || is_canvas_heading(&sheet, row) || is_summary(row) {
                continue;
            }
            let help = "add the id, or remove the row";
            return Err(sheet.error(row, None, "this row has no student id", help));
        };
        let student = times.read_row(row, who)?;
        if students.get(&student.who.id).is_some_and(|earlier| *earlier != student) {
            let id = quote(&student.who.id);
            let message = format!("{id} is also on an earlier row, with different details");
            return Err(sheet.error(row, None, &message, "keep one row for each student"));
        }
        students.insert(student.who.id.clone(), student);
    }
    Ok(Roster { students: students.into_values().collect(), origin: sheet.origin() })
}

/// Returns a test for the rows of totals or averages that people add to a table.
fn summary_test(sheet: &Sheet) -> impl Fn(&Row) -> bool {
    let kinds = Column::KEYS.into_iter().chain([Column::Name, Column::FirstName, Column::LastName]);
    let personal: Vec<usize> = kinds.flat_map(|kind| sheet.columns(kind)).collect();
    let ids = sheet.rows.iter().map(|row| row.cell(personal.first().copied()));
    let numbers = ids.filter(|id| id.contains(|c: char| c.is_ascii_digit())).count();
    // If the ids are numeric, a word such as `max` can't be an id.
    let numbered = numbers * 2 >= sheet.rows.len();
    move |row| {
        let has_id = !row.cell(personal.first().copied()).is_empty();
        let lists = &SUMMARIES[..if has_id && !numbered { 1 } else { 2 }];
        let is_label = |cell: &str| {
            let cell = words(cell).concat();
            lists.iter().flat_map(|list| list.split(' ')).any(|label| label == cell)
        };
        let is_numeric = |cell: &str| !cell.contains(char::is_alphabetic);
        let filled = personal.iter().map(|column| row.cell(Some(*column)));
        let filled: Vec<&str> = filled.filter(|cell| !cell.is_empty()).collect();
        match filled.split_first() {
            Some((first, rest)) => is_label(first) && rest.iter().all(|cell| is_numeric(cell)),
            None => row.cells.iter().map(|cell| cell.trim()).all(|cell| {
                cell.is_empty() || is_label(cell) || cell.replace(',', ".").parse::<f64>().is_ok()
            }),
        }
    }
}

/// Whether it is one of the rows that Canvas puts between the header and the students.
fn is_canvas_heading(sheet: &Sheet, row: &Row) -> bool {
    let name = row.cell(sheet.first(Column::Name));
    sheet.first(Column::Section).is_some()
        && (name.is_empty() || name.eq_ignore_ascii_case("Points Possible"))
}

/// The student in each row, or `None` for a row with no id or a summary row.
pub fn identities(sheet: &Sheet) -> Result<Vec<Option<Identity>>> {
    let first = |kind| sheet.first(kind);
    sheet.column(Column::Id)?; // Fails if there are two id columns.
    let keys = Column::KEYS.map(first);
    let [name, given, family, group, section] =
        [Column::Name, Column::FirstName, Column::LastName, Column::Group, Column::Section]
            .map(first);
    let is_worksheet = sheet.origin() == Some(Lms::Moodle);
    if !is_worksheet && worksheet::looks_like_worksheet(sheet) {
        return Err(worksheet::unknown_language().in_file(sheet.path.display()));
    }
    let is_summary = summary_test(sheet);

    let identify = |row: &Row| {
        if is_summary(row) {
            return Ok(None);
        }
        let name = match row.cell(name) {
            "" => format!("{} {}", row.cell(given), row.cell(family)),
            whole => whole.to_owned(),
        };
        let name = to_nfc(&name).split_whitespace().collect::<Vec<_>>().join(" ");
        let values = keys.map(|column| clean_id(row.cell(column)));
        let Some(index) = values.iter().position(|value| !value.is_empty()) else {
            return Ok(None);
        };
        let mut id = values[index];
        if is_rounded(id) {
            let message = format!("a spreadsheet has rounded the id {}", quote(id));
            let help = "download it again, and open the column as text";
            return Err(sheet.error(row, keys[index], &message, help));
        }
        if index == 0 && (is_worksheet || id.starts_with("Participant ")) {
            let Some(number) = worksheet::number(id) else { return Ok(None) };
            id = number;
        }
        let details = [
            (LOGIN, values[1]),
            (NUMBER, values[2]),
            (EMAIL, values[3]),
            (GITHUB_LOGIN, values[4].trim_start_matches('@')),
            (GROUP, row.cell(group)),
            (SECTION, row.cell(section)),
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

/// Strips the markers that keep an id as text in a spreadsheet, and the `.0` of a numeric cell.
fn clean_id(cell: &str) -> &str {
    let quoted = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let id = quoted.unwrap_or(cell).trim_start_matches(['\'', '#']);
    id.strip_suffix(".0").filter(|whole| whole.chars().all(|c| c.is_ascii_digit())).unwrap_or(id)
}

/// Whether the id is in scientific notation, like `2.02E+11`.
fn is_rounded(id: &str) -> bool {
    id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

/// The columns that contain times.
struct TimeColumns<'a> {
    sheet: &'a Sheet,
    rubric: &'a Rubric,
    clock: Clock,
    /// A single unambiguous date, such as 31/01/2020, decides the order for the whole file.
    order: Option<DateOrder>,
    submitted: Option<usize>,
    files: Vec<(&'a FilePattern, usize)>,
    due: Option<usize>,
    status: Option<usize>,
    is_worksheet: bool,
}

impl<'a> TimeColumns<'a> {
    fn of(sheet: &'a Sheet, rubric: &'a Rubric) -> Result<Self> {
        let (submitted, due) = (sheet.column(Column::Submitted)?, sheet.column(Column::Due)?);
        let is_worksheet = sheet.origin() == Some(Lms::Moodle);
        let due = due.or(sheet.first(Column::WorksheetDue).filter(|_| is_worksheet));
        let column_of = |file| Some((file, sheet.find(&format!("submitted {file}"))?));
        let files: Vec<_> = rubric.required_files.iter().filter_map(column_of).collect();

        let mut order = None;
        for column in [submitted, due].into_iter().chain(files.iter().map(|it| Some(it.1))) {
            for row in &sheet.rows {
                let evident = time::date_order(row.cell(column));
                if evident.is_some_and(|evident| *order.get_or_insert(evident) != evident) {
                    let message = "some dates start with the day, and others with the month";
                    let help = "write the year first, as in 2026-10-31 23:59";
                    return Err(sheet.error(row, column, message, help));
                }
            }
        }
        let (clock, status) = (Clock::of(rubric), sheet.first(Column::Status));
        Ok(Self { sheet, rubric, clock, order, submitted, files, due, status, is_worksheet })
    }

    fn read_row(&self, row: &Row, who: Identity) -> Result<RosterRow> {
        let status = row.cell(self.status);
        let due = match worksheet::extension(status, self.is_worksheet) {
            Some(text) => self.read(row, self.status, text)?,
            None => self.read(row, self.due, row.cell(self.due))?,
        };
        let due = due.map(|parsed| parsed.at);
        let mut submitted_files = BTreeMap::new();
        for &(file, column) in &self.files {
            let at = self.submitted(row, Some(column), due)?;
            submitted_files.extend(at.map(|at| (file.clone(), at)));
        }
        let submitted = self.submitted(row, self.submitted, due)?;
        let progress = worksheet::progress(status).filter(|_| self.is_worksheet);
        Ok(RosterRow { who, submitted, submitted_files, due, progress })
    }

    /// A date without a time is accepted only if lateness is the same throughout that day.
    fn submitted(
        &self,
        row: &Row,
        column: Option<usize>,
        due: Option<Timestamp>,
    ) -> Result<Option<Timestamp>> {
        let parsed = self.read(row, column, row.cell(column))?;
        let needs_time = self.rubric.deadline.as_ref().is_some_and(|deadline| {
            deadline.grace_minutes > 0
                || !self.clock.show(due.unwrap_or(deadline.due)).ends_with("23:59")
        });
        if needs_time && parsed.is_some_and(|parsed| !parsed.has_time) {
            let date = quote(row.cell(column));
            let message = format!("{date} is ambiguous: lateness depends on the time of day");
            let help = "add the time, as in 2026-10-31 18:30";
            return Err(self.sheet.error(row, column, &message, help));
        }
        Ok(parsed.map(|parsed| parsed.at))
    }

    fn read(&self, row: &Row, column: Option<usize>, text: &str) -> Result<Option<ParsedTime>> {
        if ["", "-", "–", "—", "n/a", "na", "none", "null"].contains(&&*text.to_lowercase()) {
            return Ok(None);
        }
        match self.clock.read(text, self.order) {
            Ok(parsed) => Ok(Some(parsed)),
            // With no deadline, no mark depends on it.
            Err(error) if self.rubric.deadline.is_none() => {
                log::debug!("ignored a time in the roster: {}", error.message(text));
                Ok(None)
            }
            Err(error) => Err(self.sheet.error(row, column, &error.message(text), error.help())),
        }
    }
}
