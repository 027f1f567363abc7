use super::Indicators;
use crate::simd::QUAD;
use std::ops::Range;

const LEAST_SHARD_ROWS: usize = 8192;
const MOST_SHARDS: usize = 256;
/// A shard's statistics cost one merge per parameter row, which its own entries should dwarf.
const LEAST_ENTRIES_PER_PARAMETER: usize = 16;

/// The distinct rows of a data set, cut into shards.
///
/// Patterns are ordered by hash, so neither the order of the rows nor the use of frequency weights
/// changes a result, and each shard is a random sample.
pub struct Patterns {
    /// A row that shows each pattern. Padded to whole quads with patterns of weight zero.
    pub rows: Vec<usize>,
    pub weights: Vec<f64>,
    /// `None` for a row with nothing observed or with no weight.
    pub of_row: Vec<Option<u32>>,
    pub distinct: usize,
    pub shards: Vec<Range<usize>>,
}

impl Patterns {
    pub fn new(indicators: &[Indicators], weights: Option<&[f64]>) -> Self {
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let (mut shown_by, mut of_row) = group_equal_rows(indicators, |row| {
            weight(row) > 0.0 && indicators.iter().any(|set| set.values.is_observed(row))
        });
        let distinct = shown_by.len();
        if let Some(&last) = shown_by.last() {
            shown_by.resize(distinct.next_multiple_of(QUAD), last);
        }

        let length = |row| indicators.iter().map(|set| set.values.sparse_length(row)).sum();
        let lengths: Vec<usize> = shown_by.iter().map(|&row| length(row)).collect();
        let parameter_rows = indicators.iter().map(|set| set.kind.parameter_rows()).sum();
        let shards = cut_shards(shown_by.len(), lengths.iter().sum(), parameter_rows);

        // Rows of like length share a quad, so that sparse rows need little padding.
        let mut order: Vec<usize> = (0..shown_by.len()).collect();
        for shard in &shards {
            order[shard.start..shard.end.min(distinct)].sort_by_key(|&pattern| lengths[pattern]);
        }
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &pattern)| place[pattern] = at as u32);

        let mut weights = vec![0.0; order.len()];
        for (row, pattern) in of_row.iter_mut().enumerate() {
            if let Some(pattern) = pattern {
                *pattern = place[*pattern as usize];
                weights[*pattern as usize] += weight(row);
            }
        }
        let rows = order.iter().map(|&pattern| shown_by[pattern]).collect();
        Self { rows, weights, of_row, distinct, shards }
    }

    /// One column's value for each pattern.
    pub fn select<'a, T: Copy>(&'a self, column: &'a [T]) -> impl Iterator<Item = T> + Clone + 'a {
        self.rows.iter().map(|&row| column[row])
    }
}

fn group_equal_rows(
    indicators: &[Indicators],
    is_used: impl Fn(usize) -> bool,
) -> (Vec<usize>, Vec<Option<u32>>) {
    let mut hashes = vec![0; indicators[0].values.rows()];
    indicators.iter().for_each(|set| set.values.hash_into(&mut hashes));
    let used = (0..hashes.len()).filter(|&row| is_used(row));
    let mut keys: Vec<u64> = used.map(|row| u64::from(hashes[row]) << 32 | row as u64).collect();
    keys.sort_unstable();

    let (mut shown_by, mut of_row) = (Vec::new(), vec![None; hashes.len()]);
    for same_hash in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        let first = shown_by.len();
        for row in same_hash.iter().map(|&key| key as u32 as usize) {
            let is_equal = |other| indicators.iter().all(|set| set.values.are_equal(row, other));
            let known = (first..shown_by.len()).find(|&pattern| is_equal(shown_by[pattern]));
            of_row[row] = Some(known.unwrap_or(shown_by.len()) as u32);
            if known.is_none() {
                shown_by.push(row);
            }
        }
    }
    (shown_by, of_row)
}

/// A power of two of shards, so that the usual thread counts share them evenly.
fn cut_shards(rows: usize, sparse_entries: usize, parameter_rows: usize) -> Vec<Range<usize>> {
    let by_entries =
        (rows + sparse_entries) / (LEAST_ENTRIES_PER_PARAMETER * parameter_rows).max(1);
    let count = 1 << (rows / LEAST_SHARD_ROWS).min(by_entries).clamp(1, MOST_SHARDS).ilog2();
    let quads = (rows / QUAD) as u64;
    let boundary = |shard: u64| (quads * shard / count) as usize * QUAD;
    (0..count).map(|shard| boundary(shard)..boundary(shard + 1)).collect()
}
