//! Matrix Market files of word counts, which come out as LDA-C.

use crate::{Decoded, Fault, Notes};
use sprs::io::{IoError, read_matrix_market_from_bufread as read};
use sprs::num_kinds::Pattern;
use std::io::{self, BufRead, Read, Write};

const MOST_ROWS: usize = 50_000_000;

/// A row, a column and a count.
type Cell = (u32, u32, f64);

/// Tells how far the library has read. The end is an error, since the library would wait for more.
struct Lines<'a> {
    rest: &'a [u8],
}

impl Read for Lines<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.rest.read(into)
    }
}

impl BufRead for Lines<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.rest.is_empty() { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(self.rest) }
    }

    fn consume(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
    }
}

fn entries<N>(matrix: sprs::TriMatI<N, u32>, count: fn(&N) -> f64) -> ((usize, usize), Vec<Cell>) {
    let cells = matrix.triplet_iter().map(|(value, (row, column))| (row, column, count(value)));
    (matrix.shape(), cells.collect())
}

pub fn decode(file: &[u8]) -> Decoded {
    let file =
        [file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).trim_ascii(), b"\n"].concat();
    let banner = String::from_utf8_lossy(&file[..file.len().min(60)]).to_lowercase();
    let lines = &mut Lines { rest: &file };
    let matrix = if banner.contains("integer") {
        read(lines).map(|matrix| entries(matrix, |count: &i64| *count as f64))
    } else if banner.contains("pattern") {
        read(lines).map(|matrix| entries(matrix, |_: &Pattern| 1.0))
    } else {
        read(lines).map(|matrix| entries(matrix, |count: &f64| *count))
    };
    let here = |message: &str| {
        let line =
            file[..file.len() - lines.rest.len()].iter().filter(|&&byte| byte == b'\n').count();
        Fault { message: message.into(), line: Some(line as u32) }
    };
    let ((rows, columns), mut cells) = matrix.map_err(|error| {
        here(match error {
            IoError::Io(_) => "The matrix ends before all its entries. The file may be cut off.",
            _ if lines.rest.is_empty() => "The last entry is not whole. The file may be cut off.",
            _ => "This line does not fit a sparse Matrix Market file. Save the matrix in coordinate form, where an entry looks like: 3 17 2",
        })
    })?;
    if !lines.rest.is_empty() {
        return Err(here("More entries follow than the size line declares. Correct that line."));
    }
    if rows > MOST_ROWS {
        return Err(Fault::new(
            "The matrix passes the limit of 50 million rows. Use a part of it.",
        ));
    }
    if let Some((row, column, value)) =
        cells.iter().find(|cell| cell.2 < 0.0 || cell.2.fract() != 0.0)
    {
        return Err(Fault::new(format!(
            "Row {}, column {} holds {value}, which is no count. Give the word counts, not weights such as TF-IDF.",
            row + 1,
            column + 1
        )));
    }
    cells.sort_by_key(|cell| cell.0);
    let (mut text, mut rest) = (Vec::new(), cells.as_slice());
    for row in 0..rows as u32 {
        let here = rest
            .split_off(..rest.iter().take_while(|cell| cell.0 == row).count())
            .unwrap_or_default();
        _ = write!(text, "{}", here.len());
        here.iter().for_each(|(_, column, count)| _ = write!(text, " {column}:{}", *count as u64));
        text.push(b'\n');
    }
    Ok((text, Notes { matrix_columns: Some(columns), ..Notes::default() }))
}
