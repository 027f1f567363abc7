//! Packs categorical items into groups, so that a row needs one look-up per group, not per item.

use super::MISSING_LEVEL;
use crate::simd::{Grid, Lookups, QUAD, Scale};

/// Larger tables fall out of the processor's fastest caches.
const MOST_COMBINATIONS: usize = 256;

pub struct PackedItems {
    /// For each row, its combination of answers in each group that it has any in.
    pub rows: Lookups,
    /// For each combination, its levels.
    combinations: Lookups,
    levels: usize,
}

/// Adjacent items, with the combinations of their answers that occur.
struct Group {
    items: usize,
    /// `items` features for each combination.
    features: Vec<u32>,
    of_row: Vec<u8>,
}

impl PackedItems {
    pub fn new(levels: &[usize], columns: &[Vec<u8>]) -> Self {
        let missing = levels.iter().sum::<usize>() as u32;
        let empty = || Group { items: 0, features: Vec::new(), of_row: vec![0; columns[0].len()] };
        let mut groups = vec![empty()];
        let mut first_feature = 0;
        for (&level_count, answers) in levels.iter().zip(columns) {
            let feature = |level| match level {
                MISSING_LEVEL => missing,
                _ => first_feature + u32::from(level),
            };
            let last = groups.last_mut().expect("there is always a group");
            match last.joined_by(answers, level_count, feature) {
                Some(wider) if last.items == 0 || wider.cost() < last.cost() => *last = wider,
                _ => groups.extend(empty().joined_by(answers, level_count, feature)),
            }
            first_feature += level_count as u32;
        }
        Self::from_groups(&groups, missing)
    }

    fn from_groups(groups: &[Group], missing: u32) -> Self {
        let (mut combinations, mut places, mut count) = (Lookups::new(missing as usize), vec![], 0);
        for group in groups {
            let place = |levels: &[u32]| {
                let mut given = levels.iter().filter(|&&level| level != missing).peekable();
                given.peek()?;
                given.for_each(|&level| combinations.push(level as usize));
                combinations.end_row();
                count += 1;
                Some(count - 1)
            };
            places.push(Vec::from_iter(group.features.chunks(group.items).map(place)));
        }
        // Whole quads, and one more without levels for the rows' padding.
        let padded = usize::next_multiple_of(count, QUAD);
        (count..padded + QUAD).for_each(|_| combinations.end_row());
        let mut rows = Lookups::new(padded);
        for row in 0..groups[0].of_row.len() {
            let own = groups.iter().zip(&places);
            own.flat_map(|(group, places)| places[usize::from(group.of_row[row])])
                .for_each(|combination| rows.push(combination));
            rows.end_row();
        }
        rows.shrink_to_fit();
        Self { rows, combinations, levels: missing as usize }
    }

    /// The levels that a row has.
    pub fn levels_of(&self, row: usize) -> impl Iterator<Item = usize> {
        self.rows.row(row).flat_map(|combination| self.combinations.row(combination))
    }

    /// Combines a matrix by level into a table by combination.
    pub fn tabulate(&self, by_level: &[f64], classes: usize, scale: Scale) -> Grid {
        let neutral = if scale == Scale::Product { 1.0 } else { 0.0 };
        let mut levels = Grid::filled(self.combinations.table_rows(), classes, neutral);
        levels.copy_from(by_level);
        let mut table = Grid::filled(self.rows.table_rows(), classes, neutral);
        self.combinations.score(0, &levels, scale, &mut table);
        table
    }

    /// Appends the sums by level that follow from the sums by combination.
    pub fn append_level_sums(&self, sums: &Grid, classes: usize, to: &mut Vec<f64>) {
        let mut levels = Grid::zeros(self.combinations.table_rows(), classes);
        self.combinations.accumulate(0, sums, &mut levels);
        levels.append_to(to, self.levels);
    }
}

impl Group {
    fn len(&self) -> usize {
        self.features.len().checked_div(self.items).unwrap_or(1)
    }

    /// Look-ups per item in one pass: one per row, and those that fill the table.
    fn cost(&self) -> f64 {
        (self.of_row.len() + self.features.len()) as f64 / self.items as f64
    }

    /// `None` if the wider group would have too many combinations.
    fn joined_by(
        &self,
        answers: &[u8],
        levels: usize,
        feature: impl Fn(u8) -> u32,
    ) -> Option<Self> {
        let mut known: Vec<Option<u8>> = vec![None; self.len() * (levels + 1)];
        let (mut count, mut features) = (0, Vec::new());
        let mut of_row = self.of_row.clone();
        for (combination, &answer) in of_row.iter_mut().zip(answers) {
            let before = usize::from(*combination);
            let after = &mut known[before * (levels + 1) + usize::from(answer).min(levels)];
            if after.is_none() {
                if count == MOST_COMBINATIONS {
                    return None;
                }
                *after = Some(count as u8);
                count += 1;
                features.extend(&self.features[before * self.items..][..self.items]);
                features.push(feature(answer));
            }
            *combination = after.unwrap_or_default();
        }
        Some(Self { items: self.items + 1, features, of_row })
    }
}
