//! Delimited text, read in chunks.
//!
//! Cells are split as bytes and decoded at the end, when the whole file can tell its encoding. That
//! works because the encodings that spreadsheets save, UTF-16 apart, keep delimiters as in ASCII.

mod layout;
mod records;

use crate::column::ColumnBuilder;
use crate::{BadFile, Column, Strings};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};
use layout::Layout;
use records::{Record, Records};

/// The layout is worked out once this much has arrived.
const SAMPLE_BYTES: usize = 1 << 20;
const MOST_COLUMN_BYTES: usize = 2 << 30;

#[derive(Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    pub header_line: u32,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
    pub delimiter: u8,
    pub encoding: &'static str,
}

#[derive(Default)]
pub struct CsvReader {
    delimiter: Option<u8>,
    encoding: Option<&'static Encoding>,
    /// Set when the encoding is given, or named by a byte-order mark.
    decoder: Option<Decoder>,
    sample: Vec<u8>,
    reading: Option<(Records, Rows)>,
}

struct Rows {
    layout: Layout,
    seen: usize,
    header_line: u32,
    names: Strings,
    labels: Strings,
    columns: Vec<ColumnBuilder>,
    lines: Vec<u32>,
}

impl CsvReader {
    pub fn new(delimiter: Option<u8>, encoding: Option<&str>) -> Result<Self, BadFile> {
        let known = |label: &str| {
            Encoding::for_label_no_replacement(label.replace("cp949", "euc-kr").as_bytes()).ok_or_else(|| {
                BadFile::new(format!(
                    "\"{label}\" is not a known encoding. Try utf-8, utf-16, windows-1252 or cp949."
                ))
            })
        };
        let encoding = encoding.map(|label| known(&label.to_lowercase())).transpose()?;
        Ok(Self { delimiter, encoding, ..Self::default() })
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), BadFile> {
        if self.reading.is_some() {
            return self.read(chunk, false);
        }
        self.sample.extend_from_slice(chunk);
        if self.sample.len() >= SAMPLE_BYTES { self.begin(false) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Table, BadFile> {
        if self.reading.is_none() {
            self.begin(true)?;
        }
        self.read(&[], true)?;
        let (mut records, mut rows) = self.reading.expect("reading has begun");
        records.feed(&[], |record| rows.push(&record))?;
        rows.into_table(self.encoding)
    }

    fn begin(&mut self, is_whole_file: bool) -> Result<(), BadFile> {
        let raw = std::mem::take(&mut self.sample);
        self.encoding = Encoding::for_bom(&raw).map(|(encoding, _)| encoding).or(self.encoding);
        self.decoder = self.encoding.map(Encoding::new_decoder);
        let sample = self.encoding.map_or(raw.as_slice().into(), |encoding| {
            std::borrow::Cow::Owned(encoding.decode(&raw).0.into_owned().into_bytes())
        });
        if sample.iter().take(4096).any(|&byte| byte == 0) {
            return Err(BadFile::new(
                "This is not a text file. Save it as CSV or TSV; if it is UTF-16 text, give --encoding utf-16.",
            ));
        }
        let layout = Layout::detect(&sample, is_whole_file, self.delimiter);
        self.reading = Some((Records::new(layout.delimiter), Rows::new(layout)));
        self.read(&raw, false)
    }

    fn read(&mut self, chunk: &[u8], is_last: bool) -> Result<(), BadFile> {
        let mut decoded = String::new();
        let text = self.decoder.as_mut().map_or(chunk, |decoder| {
            decoded.reserve(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
            _ = decoder.decode_to_string(chunk, &mut decoded, is_last);
            decoded.as_bytes()
        });
        let (records, rows) = self.reading.as_mut().expect("reading has begun");
        if !text.is_empty() {
            records.feed(text, |record| rows.push(&record))?;
        }
        if rows.columns.iter().any(|column| column.values.bytes.len() > MOST_COLUMN_BYTES) {
            return Err(BadFile::new(
                "A column holds more than the limit of 2 GB. Use fewer rows.",
            ));
        }
        Ok(())
    }
}

impl Rows {
    fn new(layout: Layout) -> Self {
        let (names, labels) = Default::default();
        Self {
            layout,
            seen: 0,
            header_line: 0,
            names,
            labels,
            columns: Vec::new(),
            lines: Vec::new(),
        }
    }

    fn push(&mut self, record: &Record) -> Result<(), BadFile> {
        self.seen += 1;
        let collect =
            |into: &mut Strings| record.cells().for_each(|cell| _ = into.push(cell.trim_ascii()));
        match self.seen.saturating_sub(self.layout.title_records) {
            0 => {}
            1 => {
                collect(&mut self.names);
                self.header_line = record.line;
                self.columns.resize_with(record.width(), ColumnBuilder::new);
            }
            2 if self.layout.is_qualtrics => collect(&mut self.labels),
            3 if self.layout.is_qualtrics => {}
            _ => return self.push_row(record),
        }
        Ok(())
    }

    fn push_row(&mut self, record: &Record) -> Result<(), BadFile> {
        let width = self.columns.len();
        if width == 1 {
            // With one column, an empty line is how a missing answer is saved.
            self.lines.extend(record.line - record.blank_lines_before..record.line);
            (0..record.blank_lines_before).for_each(|_| self.columns[0].push(b""));
        }
        if record.width() != width {
            let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
            if record.cells().all(is_blank) {
                return Ok(());
            }
            if !record.cells().skip(width).all(is_blank)
                || !self.names.iter().skip(record.width()).all(is_blank)
            {
                return Err(self.ragged(record));
            }
            self.columns.iter_mut().skip(record.width()).for_each(|column| column.push(b""));
        }
        self.columns.iter_mut().zip(record.cells()).for_each(|(column, cell)| column.push(cell));
        self.lines.push(record.line);
        Ok(())
    }

    fn ragged(&self, record: &Record) -> BadFile {
        let (found, wanted, header) = (record.width(), self.columns.len(), self.header_line);
        let remedy = if found > wanted {
            "Put cells that contain the delimiter in quotation marks, or name every column."
        } else {
            "Add the missing cells or remove the row. If it is the last, the file may be cut off."
        };
        let cells = if found == 1 { "cell" } else { "cells" };
        let message = format!(
            "This row has {found} {cells}, but the header on line {header} has {wanted}. {remedy}"
        );
        BadFile::at(record.line, message)
    }

    fn into_table(self, decoded_from: Option<&'static Encoding>) -> Result<Table, BadFile> {
        if self.columns.is_empty() {
            return Err(BadFile::new(
                "The file is empty. It needs a header and a row per respondent.",
            ));
        }
        let texts = [&self.names, &self.labels]
            .into_iter()
            .chain(self.columns.iter().map(|column| &column.values));
        let encoding = detect_encoding(texts);
        let text = |bytes: &[u8]| encoding.decode_without_bom_handling(bytes).0.into_owned();
        let mut labels = self.labels.iter().map(text);
        let columns = self.columns.into_iter().zip(self.names.iter()).map(|(column, name)| {
            let mut values = column.values;
            if encoding != UTF_8 {
                let raw = std::mem::take(&mut values);
                raw.iter().for_each(|value| _ = values.push(text(value).as_bytes()));
            }
            Column { name: text(name), label: labels.next(), values, codes: column.codes }
        });
        Ok(Table {
            columns: columns.collect(),
            header_line: self.header_line,
            lines: self.lines,
            delimiter: self.layout.delimiter,
            encoding: decoded_from.unwrap_or(encoding).name(),
        })
    }
}

fn detect_encoding<'a>(texts: impl Iterator<Item = &'a Strings> + Clone) -> &'static Encoding {
    // The detector is slow, and would say the same.
    if texts
        .clone()
        .all(|strings| Encoding::utf8_valid_up_to(&strings.bytes) == strings.bytes.len())
    {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for value in texts.flat_map(Strings::iter).filter(|value| !value.is_ascii()).take(10_000) {
        detector.feed(value, false);
        detector.feed(b" ", false);
    }
    detector.guess(None, Utf8Detection::Deny)
}
