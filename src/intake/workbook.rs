//! Turns the sheets of an .xlsx workbook into CSV text, so that they are read like any table.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{Data, DataRef, Reader, SheetVisible, Xlsx};

/// The limit on a workbook's uncompressed size.
const MAX_UNPACKED: u64 = 128 << 20;
/// The limit on the CSV text of all sheets, including the commas of empty cells.
const MAX_TEXT: usize = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum WorkbookError {
    #[error("it contains more than 32 MiB of data")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Xlsx(#[from] calamine::XlsxError),
}

/// The CSV text of each visible sheet.
pub fn sheets(bytes: &[u8]) -> Result<Vec<String>, WorkbookError> {
    check_unpacked_size(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    let visible = book.sheets_metadata().iter().filter(|it| it.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut size) = (Vec::new(), 0);
    for name in names {
        // A chart has a sheet of its own, with no cells.
        let Ok(mut reader) = book.worksheet_cells_reader(&name) else { continue };
        let mut cells = BTreeMap::new();
        while let Some(cell) = reader.next_cell()? {
            let value = text(cell.get_value());
            size += value.len();
            if size > MAX_TEXT {
                return Err(WorkbookError::TooLarge);
            }
            cells.extend((!value.is_empty()).then(|| (cell.get_position(), value)));
        }
        sheets.push(csv(&cells, &mut size).ok_or(WorkbookError::TooLarge)?);
    }
    Ok(sheets)
}

fn check_unpacked_size(bytes: &[u8]) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut remaining = MAX_UNPACKED;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index)?.take(remaining + 1), &mut io::sink())?;
        remaining =
            remaining.checked_sub(size).ok_or_else(|| io::Error::other(WorkbookError::TooLarge))?;
    }
    Ok(())
}

/// Writes one line for each row, so that line numbers in messages equal row numbers.
fn csv(cells: &BTreeMap<(u32, u32), String>, size: &mut usize) -> Option<String> {
    let (mut text, mut row, mut column) = (String::new(), 0, 0);
    for (&(down, across), value) in cells {
        let lines = (down - row) as usize;
        let commas = if lines > 0 { across } else { across - column } as usize;
        *size = Some(*size + lines + commas).filter(|size| *size <= MAX_TEXT)?;
        text.extend(["\n".repeat(lines), ",".repeat(commas)]);
        match value.contains([',', ';', '"', '\t', '\n', '\r']) {
            true => text += &format!("\"{}\"", value.replace('"', "\"\"")),
            false => text += value,
        }
        (row, column) = (down, across);
    }
    Some(text + "\n")
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(time) if time.is_datetime() && (1.0..1e6).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            match time.as_f64().fract() == 0.0 {
                true => date,
                false => format!("{date} {hour:02}:{minute:02}:{second:02}"),
            }
        }
        other => Data::from(other.clone()).to_string(),
    }
}
