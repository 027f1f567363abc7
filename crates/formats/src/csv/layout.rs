//! Works out from the top of a file which character divides its cells, and which row names them.

use super::records::Records;

/// In order of preference: the earlier ones are less likely to be there by chance.
const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// For a file of one column. Text files do not hold this control character.
const NO_DELIMITER: u8 = 0x1f;
const SAMPLE_RECORDS: usize = 200;

pub struct Layout {
    pub delimiter: u8,
    /// Records above the header, such as a title.
    pub title_records: usize,
    /// Qualtrics follows the header with the questions, and then with its own ids.
    pub is_qualtrics: bool,
}

struct Shape {
    width: usize,
    /// The columns that are not blank.
    filled: Vec<usize>,
    has_import_id: bool,
}

impl Layout {
    pub fn detect(sample: &[u8], is_whole_file: bool, delimiter: Option<u8>) -> Self {
        let shapes_with = |delimiter| shapes(sample, is_whole_file, delimiter);
        let delimiter = delimiter.unwrap_or_else(|| {
            let fits = DELIMITERS.map(|delimiter| (delimiter, fit(&shapes_with(delimiter))));
            let better =
                |best: (u8, f64), next: (u8, f64)| if next.1 > best.1 { next } else { best };
            fits.into_iter().fold((NO_DELIMITER, 0.5), better).0
        });
        let shapes = shapes_with(delimiter);
        let most_filled = shapes.iter().map(|shape| shape.filled.len()).max().unwrap_or(0);
        let last_column = shapes.iter().filter_map(|shape| shape.filled.last()).max();
        // A title fills a cell or two at the left. So a header is fuller, or reaches the right edge.
        let is_header = |shape: &Shape| {
            2 * shape.filled.len() > most_filled || shape.filled.last() == last_column
        };
        let title_records = shapes.iter().position(is_header).unwrap_or(0);
        let is_qualtrics = shapes.get(title_records + 2).is_some_and(|shape| shape.has_import_id);
        Self { delimiter, title_records, is_qualtrics }
    }
}

fn shapes(sample: &[u8], is_whole_file: bool, delimiter: u8) -> Vec<Shape> {
    let (mut records, mut shapes) = (Records::new(delimiter), Vec::new());
    for chunk in sample.chunks(4096).chain(is_whole_file.then_some([].as_slice())) {
        let fed = records.feed(chunk, |record| {
            let filled =
                record.cells().enumerate().filter(|(_, cell)| !cell.trim_ascii().is_empty());
            shapes.push(Shape {
                width: record.width(),
                filled: filled.map(|(column, _)| column).collect(),
                has_import_id: record.cells().any(|cell| cell.starts_with(b"{\"ImportId\"")),
            });
            Ok(())
        });
        // The real reading meets the same fault, and reports it.
        if fed.is_err() || shapes.len() >= SAMPLE_RECORDS {
            break;
        }
    }
    shapes
}

fn usual_width(shapes: &[Shape]) -> usize {
    let count = |width: usize| shapes.iter().filter(|shape| shape.width == width).count();
    shapes.iter().map(|shape| shape.width).max_by_key(|&width| (count(width), width)).unwrap_or(1)
}

/// From 0 to 1: the share of records that are divided at all, and most of all those divided alike.
fn fit(shapes: &[Shape]) -> f64 {
    let usual = usual_width(shapes);
    let score = |shape: &Shape| match shape.width {
        1 => 0.0,
        width if width == usual => 1.0,
        _ => 0.5,
    };
    shapes.iter().map(score).sum::<f64>() / shapes.len().max(1) as f64
}
