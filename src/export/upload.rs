//! What the tables for Canvas and Moodle share: finding each student's row in the
//! instructor's own download, and fitting marks to the scale that it has.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::diag::Diagnostic;
use crate::intake::{self, Column, Key, Row, Sheet, label};
use crate::model::{Identity, Points, Results, Status, Student};
use crate::report::gradebook::inert;

/// A table to upload.
#[derive(Default)]
pub struct Upload {
    pub rows: Vec<Vec<String>>,
    pub warnings: Vec<String>,
}

impl Upload {
    /// Starts from a template's header and rows. Cells of people's own words are made inert.
    pub fn copy_of(sheet: &Sheet) -> Self {
        let kinds =
            [Column::Name, Column::FirstName, Column::LastName, Column::Group, Column::Email];
        let mut rows: Vec<Vec<String>> = sheet.rows.iter().map(|row| row.cells.clone()).collect();
        for column in kinds.into_iter().flat_map(|kind| sheet.columns(kind)) {
            rows.iter_mut().for_each(|row| row[column] = inert(&row[column]));
        }
        rows.insert(0, sheet.header.cells.clone());
        Self { rows, warnings: Vec::new() }
    }

    /// The cell in a `column` of the template's row `index`.
    pub fn cell(&mut self, index: usize, column: usize) -> &mut String {
        &mut self.rows[index + 1][column]
    }

    /// UTF-8 with commas, which both systems take by default.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        self.rows.iter().try_for_each(|row| table.write_record(row))?;
        table.flush()
    }

    /// Each student who has a row in the template, with its index and whom it names.
    pub fn place<'a>(
        &mut self,
        results: &'a Results,
        sheet: &Sheet,
    ) -> Result<Vec<(&'a Student, usize, Identity)>, Diagnostic> {
        let rows: Vec<(usize, Identity)> = intake::identities(sheet)?
            .into_iter()
            .enumerate()
            .filter_map(|(index, who)| Some((index, who?)))
            .collect();
        let students: Vec<&Identity> =
            results.students.iter().map(|student| &student.record.who).collect();
        let pairing = intake::pair_with_sheet(
            &students,
            &rows.iter().map(|(_, who)| who).collect::<Vec<_>>(),
            intake::is_worksheet(sheet),
        );
        if pairing.pairs.is_empty() && !students.is_empty() {
            let mend = format!(
                "give this assignment's own download, with ids such as that of {}",
                label(students[0])
            );
            return Err(sheet.error(
                &sheet.header,
                None,
                "none of the students is in this template",
                &mend,
            ));
        }

        let mut placed = Vec::new();
        let mut by_name = 0;
        for (index, student) in results.students.iter().enumerate() {
            let Some((row, key)) = pairing.pairs.get(&index) else {
                let tied = pairing.ties.iter().any(|(tied, _)| tied.contains(&index));
                let why = if tied {
                    "is ambiguous in the template"
                } else {
                    "has no row in the template"
                };
                self.warnings
                    .push(format!("{} {why}, and was left out", label(&student.record.who)));
                continue;
            };
            by_name += usize::from(matches!(key, Key::Name | Key::UniqueName));
            placed.push((student, rows[*row].0, rows[*row].1.clone()));
        }
        if by_name > 0 {
            self.warnings.push(format!("rows found by name, as their ids differ: {by_name}"));
        }
        let filled: BTreeSet<usize> = placed.iter().map(|(_, index, _)| *index).collect();
        let unfilled = rows.iter().filter(|(index, _)| !filled.contains(index));
        self.warnings.extend(
            unfilled
                .map(|(_, who)| format!("{} has no result, so that row is unchanged", label(who))),
        );
        Ok(placed)
    }

    /// The most that the template's marks can be, from a cell of `row`, where that is not
    /// the rubric's total.
    pub fn other_scale(
        &mut self,
        results: &Results,
        row: Option<&Row>,
        column: Option<usize>,
    ) -> Option<Points> {
        let theirs: Points = row?.cell(column).replace(',', ".").parse().ok()?;
        let ours = results.rubric.max.round(results.rubric.decimals);
        (theirs.is_positive() && ours.is_positive() && theirs.round(2) != ours.round(2)).then(|| {
            self.warnings.push(format!("the marks were scaled from {ours} to the template's {theirs}; --no-scale keeps them"));
            theirs
        })
    }
}

/// The total, out of `scale` if one is given. Empty until it is final: never 0.
pub fn total(results: &Results, student: &Student, scale: Option<&Points>) -> String {
    let (score, max) = (&student.grade.score, results.rubric.max.round(results.rubric.decimals));
    match (student.grade.status, scale) {
        (Status::Graded, Some(scale)) => (score * scale / &max).round_below(scale, 2).to_string(),
        (Status::Graded, None) => score.to_string(),
        (Status::NeedsReview | Status::NotGraded, _) => String::new(),
    }
}

/// The id by which the LMS knows a student: the roster's number, for a folder named otherwise.
pub fn lms_id(who: &Identity) -> &str {
    let from_roster = who.extra.get("roster-id").filter(|id| is_number(id) && !is_number(&who.id));
    from_roster.unwrap_or(&who.id)
}

pub fn is_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}
