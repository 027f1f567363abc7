//! The CSV that the decoders write.

use crate::Fault;
use std::fmt::{Display, Write};

pub const MOST_BYTES: usize = 1 << 30;

pub struct Csv {
    writer: csv::Writer<Vec<u8>>,
    cell: String,
}

pub fn too_large() -> Fault {
    Fault::new(
        "As text, the table passes the limit of 1 GB for this format. Save it as CSV, or keep only the columns you need.",
    )
}

impl Csv {
    pub fn new() -> Self {
        let writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        Self { writer, cell: String::new() }
    }

    pub fn text(&mut self, cell: &str) -> Result<(), Fault> {
        if self.writer.get_ref().len() > MOST_BYTES - (1 << 20) {
            return Err(too_large());
        }
        self.writer.write_field(cell).map_err(|_| too_large())
    }

    /// An empty cell for `None`.
    pub fn value(&mut self, value: Option<impl Display>) -> Result<(), Fault> {
        let mut cell = std::mem::take(&mut self.cell);
        cell.clear();
        value.inspect(|value| _ = write!(cell, "{value}"));
        let written = self.text(&cell);
        self.cell = cell;
        written
    }

    pub fn number(&mut self, number: Option<f64>) -> Result<(), Fault> {
        match number.filter(|number| number.is_finite()) {
            // Most cells are small whole numbers, which print several times faster as such.
            Some(number) if number.abs() < 1e9 && number.fract() == 0.0 => {
                self.value(Some(number as i32))
            }
            other => self.value(other),
        }
    }

    pub fn end_row(&mut self) -> Result<(), Fault> {
        self.writer.write_record(None::<&[u8]>).map_err(|_| too_large())
    }

    /// The length of the rows that have ended.
    pub fn length(&mut self) -> usize {
        _ = self.writer.flush();
        self.writer.get_ref().len()
    }

    pub fn finish(self) -> Vec<u8> {
        self.writer.into_inner().unwrap_or_default()
    }
}
