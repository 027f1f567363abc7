//! Excel and OpenDocument workbooks.

use crate::text::{Csv, MOST_BYTES, too_large};
use crate::{Decoded, Fault, Notes};
use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use std::io::Cursor;

const MOST_UNZIPPED_BYTES: u128 = 2 << 30;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn decode(file: &[u8], asked: Option<&str>) -> Decoded {
    let unzipped =
        zip::ZipArchive::new(Cursor::new(file)).ok().and_then(|zip| zip.decompressed_size());
    if unzipped.is_some_and(|bytes| bytes > MOST_UNZIPPED_BYTES) {
        return Err(Fault::new(
            "Unzipped, the workbook passes the limit of 2 GB. Save the sheet as CSV.",
        ));
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(file)).map_err(|_| {
        Fault::new("This is not a workbook that can be opened: it is cut off, has a password, or is another kind of archive. Save it as .xlsx or CSV, without a password.")
    })?;
    let all = workbook.sheets_metadata().to_vec();
    let sheets: Vec<String> = all.iter().map(|sheet| sheet.name.clone()).collect();
    let candidates: Vec<&String> = match asked {
        Some(asked) => vec![find(&sheets, asked)?],
        None => all
            .iter()
            .filter(|sheet| {
                sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
            })
            .map(|sheet| &sheet.name)
            .collect(),
    };
    for name in candidates {
        let grid = read_sheet(&mut workbook, name)?;
        if let Some(last) = grid.rows.last() {
            let (sheet, last_row) = (Some(name.clone()), Some(last.number + 1));
            return Ok((grid.finish()?, Notes { sheet, sheets, last_row, ..Notes::default() }));
        }
    }
    Err(Fault::new(format!("The sheet is empty. Choose one with --sheet: {}.", listed(&sheets))))
}

fn listed(sheets: &[String]) -> String {
    Vec::from_iter(sheets.iter().take(20).map(|name| format!("\"{name}\""))).join(", ")
}

/// By name, or else by position from 1.
fn find<'a>(sheets: &'a [String], asked: &str) -> Result<&'a String, Fault> {
    let is_named = |name: &&String| name.trim().to_lowercase() == asked.trim().to_lowercase();
    let by_position =
        || sheets.get(asked.trim_start_matches('#').parse::<usize>().ok()?.checked_sub(1)?);
    sheets.iter().find(is_named).or_else(by_position).ok_or_else(|| {
        Fault::new(format!("There is no sheet \"{asked}\". The sheets are {}.", listed(sheets)))
    })
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Grid, Fault> {
    fn damaged(error: impl std::fmt::Display) -> Fault {
        Fault::damaged("workbook", error)
    }
    let mut grid = Grid { csv: Csv::new(), rows: Vec::new() };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, because a whole range would take 70 bytes for each.
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            grid.push(cell.get_position(), &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            grid.push((top + row as u32, left + column as u32), value)?;
        }
    }
    Ok(grid)
}

struct Row {
    number: u32,
    start: usize,
    width: u32,
}

/// Rows end at their last filled cell until the sheet's width is known.
struct Grid {
    csv: Csv,
    rows: Vec<Row>,
}

impl Grid {
    fn push(&mut self, (number, column): (u32, u32), value: &Data) -> Result<(), Fault> {
        if matches!(value, Data::Empty) || matches!(value, Data::String(text) if text.is_empty()) {
            return Ok(());
        }
        match self.rows.last() {
            Some(last) if (number, column) < (last.number, last.width) => {
                return Err(Fault::damaged("workbook", "its cells are out of order"));
            }
            Some(last) if number == last.number => {}
            last => {
                if last.is_some() {
                    self.csv.end_row()?;
                }
                self.rows.push(Row { number, start: self.csv.length(), width: 0 });
            }
        }
        let row = self.rows.last_mut().expect("a row is under way");
        (row.width..column).try_for_each(|_| self.csv.text(""))?;
        row.width = column + 1;
        match value {
            // Excel shows 15 digits, and a formula's last ones are noise.
            Data::Float(number) if number.fract() != 0.0 => {
                self.csv.number(format!("{number:.14e}").parse().ok())
            }
            Data::Float(number) => self.csv.number(Some(*number)),
            Data::String(text) => self.csv.text(text),
            Data::Bool(flag) => self.csv.text(if *flag { "TRUE" } else { "FALSE" }),
            Data::DateTime(moment) if moment.is_duration() => {
                self.csv.number(Some(moment.as_f64()))
            }
            Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
                (.., h, m, s, _) if moment.as_f64() < 1.0 => {
                    self.csv.text(&format!("{h:02}:{m:02}:{s:02}"))
                }
                (year, month, day, 0, 0, 0, _) => {
                    self.csv.text(&format!("{year}-{month:02}-{day:02}"))
                }
                (year, month, day, h, m, s, _) => {
                    self.csv.text(&format!("{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}"))
                }
            },
            other => self.csv.value(Some(other)),
        }
    }

    /// A record for every row of the sheet, all of one width.
    fn finish(mut self) -> Result<Vec<u8>, Fault> {
        self.csv.end_row()?;
        let (ragged, rows) = (self.csv.finish(), self.rows);
        let width = rows.iter().map(|row| row.width).max().unwrap_or(1);
        let height = rows.last().map_or(0, |row| u64::from(row.number) + 1);
        let padding =
            height * u64::from(width) - rows.iter().map(|row| u64::from(row.width)).sum::<u64>();
        if ragged.len() as u64 + padding > MOST_BYTES as u64 {
            return Err(too_large());
        }
        let mut text = Vec::with_capacity(ragged.len() + padding as usize);
        let ends = rows.iter().skip(1).map(|row| row.start).chain([ragged.len()]);
        let mut write = |cells: &[u8], filled: u32| {
            text.extend_from_slice(cells);
            text.extend((filled..width).map(|_| b',').chain([b'\n']));
        };
        let mut next = 0;
        for (row, end) in rows.iter().zip(ends) {
            (next..row.number).for_each(|_| write(b"", 1));
            write(&ragged[row.start..end - 1], row.width);
            next = row.number + 1;
        }
        Ok(text)
    }
}
