use crate::BadFile;
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// For a file of one column. Text files do not hold this control character.
pub const NO_DELIMITER: u8 = 0x1f;
const MOST_RECORD_BYTES: usize = 64 << 20;
const MOST_COLUMNS: usize = 100_000;

pub struct Record<'a> {
    pub line: u32,
    /// Empty lines between the previous record and this one.
    pub blank_lines_before: u32,
    bytes: &'a [u8],
    ends: &'a [usize],
}

impl<'a> Record<'a> {
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = &'a [u8]> {
        let (bytes, mut start) = (self.bytes, 0);
        self.ends.iter().map(move |&end| &bytes[std::mem::replace(&mut start, end)..end])
    }
}

/// Splits bytes, as they arrive, into records.
pub struct Records {
    parser: Reader,
    delimiter: u8,
    /// The input of the record under way that came in earlier chunks.
    earlier_input: Vec<u8>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    filled: (usize, usize),
    /// The line on which the previous record ended.
    last_line: u32,
}

impl Records {
    /// With a space as the delimiter, any run of spaces and tabs divides two cells.
    pub fn new(delimiter: u8, has_quoting: bool) -> Self {
        Self {
            parser: ReaderBuilder::new().delimiter(delimiter).quoting(has_quoting).build(),
            delimiter,
            earlier_input: Vec::new(),
            bytes: vec![0; 1024],
            ends: vec![0; 64],
            filled: (0, 0),
            last_line: 0,
        }
    }

    /// Visits the records that end in this chunk. An empty chunk ends the file.
    pub fn feed(
        &mut self,
        chunk: &[u8],
        mut visit: impl FnMut(Record) -> Result<(), BadFile>,
    ) -> Result<(), BadFile> {
        let untabbed = |&byte: &u8| if byte == b'\t' { b' ' } else { byte };
        let spaced = (self.delimiter == b' ').then(|| Vec::from_iter(chunk.iter().map(untabbed)));
        let chunk = spaced.as_deref().unwrap_or(chunk);
        let (mut start, mut at) = (0, 0);
        while at < chunk.len() || chunk.is_empty() {
            let (bytes, ends) = (&mut self.bytes[self.filled.0..], &mut self.ends[self.filled.1..]);
            let (result, read, written, cells) = self.parser.read_record(&chunk[at..], bytes, ends);
            at += read;
            self.filled = (self.filled.0 + written, self.filled.1 + cells);
            match result {
                ReadRecordResult::Record => {
                    visit(self.take_record(&chunk[start..at])?)?;
                    start = at;
                }
                ReadRecordResult::OutputFull => self.grow_bytes()?,
                ReadRecordResult::OutputEndsFull => self.grow_ends()?,
                ReadRecordResult::InputEmpty | ReadRecordResult::End => break,
            }
        }
        self.earlier_input.extend_from_slice(&chunk[start..]);
        if self.earlier_input.len() > 2 * MOST_RECORD_BYTES {
            return Err(BadFile::at(
                self.last_line + 1,
                "From here on, the file has over 100 MB of empty lines. Remove them.",
            ));
        }
        Ok(())
    }

    fn take_record(&mut self, input: &[u8]) -> Result<Record<'_>, BadFile> {
        let (length, mut width) = std::mem::take(&mut self.filled);
        if self.delimiter == b' ' {
            width = drop_empty_cells(&mut self.ends[..width]).max(1);
        }
        let (bytes, ends) = (&self.bytes[..length], &self.ends[..width]);
        let inner_breaks = bytes.iter().filter(|&&byte| byte == b'\n').count() as u32;
        let parsed_line = self.parser.line() as u32 - u32::from(input.last() == Some(&b'\n'));
        // The parser counts no lines in a file whose lines end in a carriage return alone.
        let line = parsed_line.saturating_sub(inner_breaks).max(self.last_line + 1);
        if inner_breaks > 0 {
            self.earlier_input.extend_from_slice(input);
            if has_stray_quote(&self.earlier_input, self.delimiter) {
                return Err(BadFile::at(line, STRAY_QUOTE));
            }
        }
        self.earlier_input.clear();
        let before = std::mem::replace(&mut self.last_line, line + inner_breaks);
        Ok(Record { line, blank_lines_before: line - before - 1, bytes, ends })
    }

    fn grow_bytes(&mut self) -> Result<(), BadFile> {
        if self.bytes.len() >= MOST_RECORD_BYTES {
            let message = "This row is longer than the limit of 64 MB. Look for a quotation mark that is never closed.";
            return Err(BadFile::at(self.last_line + 1, message));
        }
        self.bytes.resize(2 * self.bytes.len(), 0);
        Ok(())
    }

    fn grow_ends(&mut self) -> Result<(), BadFile> {
        if self.ends.len() > MOST_COLUMNS {
            let message = "This row has more than the limit of 100,000 columns. Keep only the columns you need.";
            return Err(BadFile::at(self.last_line + 1, message));
        }
        self.ends.resize((2 * self.ends.len()).min(MOST_COLUMNS + 1), 0);
        Ok(())
    }
}

/// Returns how many cells are left.
fn drop_empty_cells(ends: &mut [usize]) -> usize {
    let (mut kept, mut start) = (0, 0);
    for cell in 0..ends.len() {
        if std::mem::replace(&mut start, ends[cell]) < start {
            ends[kept] = start;
            kept += 1;
        }
    }
    kept
}

const STRAY_QUOTE: &str = "A quotation mark opens a cell here and is not closed at the cell's end, \
    so the cell would swallow the rows below. Remove the mark, or put the whole cell in quotation \
    marks and double those inside it.";

/// Whether a quoted cell that spans lines lacks a proper end. The parser would let that pass.
fn has_stray_quote(input: &[u8], delimiter: u8) -> bool {
    let is_boundary = |byte: u8| byte == delimiter || byte == b'\n' || byte == b'\r';
    let (mut is_quoted, mut spans_lines, mut at_cell_start) = (false, false, true);
    let mut bytes = input.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        if !is_quoted {
            (is_quoted, spans_lines) = (at_cell_start && byte == b'"', false);
            at_cell_start = is_boundary(byte);
        } else if byte == b'"' && bytes.next_if_eq(&b'"').is_none() {
            if spans_lines
                && bytes.clone().find(|&next| next != b' ').is_some_and(|next| !is_boundary(next))
            {
                return true;
            }
            is_quoted = false;
        } else {
            spans_lines |= byte == b'\n';
        }
    }
    is_quoted
}
