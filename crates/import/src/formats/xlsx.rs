//! Excel workbooks. Each sheet is a table, and is read cell by cell.

use std::io::Cursor;

use calamine::{Cell, DataRef, Reader, SheetType, Xlsx, XlsxError};

use super::{Content, Part, Visit};
use crate::{
    error::{EXPORT_AGAIN, Fault},
    limits,
    table::{Batch, Table},
};

/// The last row of a sheet, counted from 0.
const LAST_ROW: u32 = (1 << 20) - 1;

pub fn read(bytes: Cursor<Vec<u8>>, visit: &mut Visit) -> Result<(), Fault> {
    let mut workbook = Xlsx::new(bytes).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let mut is_empty = true;
    for name in &names {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let Some(first) = cells.next_cell().map_err(damaged)? else { continue };
        is_empty = false;
        let part = Part { format: "xlsx".to_owned(), label: (names.len() > 1).then(|| name.clone()) };
        visit(part, Content::Table(&mut Sheet { next: Some(first), cells: || cells.next_cell() }))?;
    }
    if is_empty { Err(Fault::foreign("The workbook is empty.")) } else { Ok(()) }
}

fn damaged(error: XlsxError) -> Fault {
    Fault::new(format!("The workbook is damaged: {error}."), EXPORT_AGAIN)
}

struct Sheet<'a, F> {
    next: Option<Cell<DataRef<'a>>>,
    cells: F,
}

impl<'a, F: FnMut() -> Result<Option<Cell<DataRef<'a>>>, XlsxError>> Table for Sheet<'a, F> {
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, Fault> {
        batch.clear();
        while let Some(row) = self.next.as_ref().map(|cell| cell.get_position().0).filter(|_| !batch.is_full()) {
            let start = batch.cells.len();
            while let Some(cell) = self.next.take_if(|cell| cell.get_position().0 == row) {
                self.next = (self.cells)().map_err(damaged)?;
                if *cell.get_value() != DataRef::Empty {
                    let column = cell.get_position().1 as usize;
                    if column >= limits::COLUMNS {
                        return Err(Fault::too_wide());
                    }
                    batch.cells.resize(start + column, (0, 0));
                    push(cell.get_value(), batch).map_err(|fault| fault.at(row.saturating_add(1)))?;
                }
            }
            if batch.cells.len() > start {
                batch.end_row(row.saturating_add(1));
                if row == LAST_ROW {
                    batch.shortfall = Some("The sheet is full, so Excel may have left rows out.");
                }
            }
        }
        Ok(!batch.rows.is_empty())
    }
}

fn push(value: &DataRef, batch: &mut Batch) -> Result<(), Fault> {
    match value {
        DataRef::SharedString(text) => batch.push(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => batch.push(text),
        DataRef::Int(number) => batch.push(&number.to_string()),
        DataRef::Float(number) => batch.push(&number.to_string()),
        DataRef::Bool(flag) => batch.push(&flag.to_string()),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            batch.push(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"));
        }
        DataRef::Error(_) | DataRef::Empty => batch.push(""),
    }
    if batch.text.len() as u64 > 2 * limits::ROW_BYTES {
        Err(Fault::too_large("This row", limits::ROW_BYTES))
    } else {
        Ok(())
    }
}
