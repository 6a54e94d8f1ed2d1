//! A workbook: the gradebook on one sheet, and the evidence for every mark on another.

use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use crate::model::{ItemState, Results, Student};
use crate::report::gradebook::{self, Cell};

/// What Excel allows in a cell.
const MAX_CELL_BYTES: usize = 32_767;
const MAX_COLUMN_PIXELS: u32 = 600;

pub fn write(results: &Results, out: &mut Vec<u8>) -> io::Result<()> {
    workbook(results).map(|bytes| out.extend(bytes)).map_err(io::Error::other)
}

fn workbook(results: &Results) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed date, so that the same marks always give the same file.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    fill(workbook.add_worksheet().set_name("Marks")?, gradebook::rows(results))?;
    let heading = ["id", "item", "score", "max", "decided by", "evidence"].map(text);
    let evidence = [heading.to_vec()].into_iter().chain(results.students.iter().flat_map(evidence));
    fill(workbook.add_worksheet().set_name("Evidence")?, evidence)?;
    workbook.save_to_buffer()
}

fn evidence(Student { record, grade }: &Student) -> Vec<Vec<Cell>> {
    let id = || text(&record.who.id);
    let items = grade.items.iter().map(|item| {
        let decider = match item.state {
            ItemState::Automatic => "machine",
            ItemState::Manual => "person",
            ItemState::NeedsReview => "waiting",
            ItemState::NotGraded => "not graded",
        };
        let score = item.score.clone().map_or(Cell::Blank, Cell::Number);
        let max = Cell::Number(item.max.clone());
        vec![id(), text(&item.target.id()), score, max, text(decider), text(&item.evidence)]
    });
    let adjustments = grade.adjustments.iter().map(|step| {
        let marks = Cell::Number(step.marks.clone());
        vec![id(), text("adjustment"), marks, Cell::Blank, Cell::Blank, text(&step.reason)]
    });
    items.chain(adjustments).collect()
}

fn text(text: &str) -> Cell {
    Cell::Text(text.to_owned())
}

/// Text is written as a string, so that no name can become a formula.
fn fill(sheet: &mut Worksheet, rows: impl Iterator<Item = Vec<Cell>>) -> Result<(), XlsxError> {
    let mut last = (0, 0);
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(mut text) => {
                    text.truncate(text.floor_char_boundary(MAX_CELL_BYTES));
                    sheet.write_string(row, column, text)?
                }
                Cell::Number(number) => sheet.write_number(row, column, number.to_f64())?,
                Cell::Blank => sheet,
            };
            last = (row, column);
        }
    }
    sheet.set_row_format(0, &Format::new().set_bold())?.set_freeze_panes(1, 1)?;
    sheet.autofilter(0, 0, last.0, last.1)?.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
    Ok(())
}
