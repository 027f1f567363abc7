use crate::text::Counts;

pub const MISSING_LEVEL: u8 = u8::MAX;

/// How a set of indicators is distributed within a class.
#[derive(Clone, Debug)]
pub enum Kind {
    /// The number of levels of each item.
    Categorical {
        levels: Vec<usize>,
    },
    Poisson {
        columns: usize,
    },
    NegativeBinomial {
        columns: usize,
    },
    Normal {
        columns: usize,
        equal_variances: bool,
    },
    /// One Poisson rate per word or, given the length of the text, one share per word.
    Text {
        words: usize,
        given_length: bool,
    },
}

#[derive(Clone, Debug)]
pub enum Values {
    /// Columns of levels from 0, or [`MISSING_LEVEL`].
    Levels(Vec<Vec<u8>>),
    /// Columns of numbers, with NaN for missing.
    Numbers(Vec<Vec<f64>>),
    Words {
        counts: Counts,
        missing: Vec<bool>,
    },
}

#[derive(Clone, Debug)]
pub struct Indicators {
    pub kind: Kind,
    pub values: Values,
}

impl Kind {
    pub fn parameter_rows(&self) -> usize {
        match self {
            Self::Categorical { levels } => levels.iter().sum(),
            Self::Poisson { columns } => *columns,
            Self::NegativeBinomial { columns } | Self::Normal { columns, .. } => 2 * columns,
            Self::Text { words, .. } => *words,
        }
    }
}

impl Values {
    pub(super) fn rows(&self) -> usize {
        match self {
            Self::Levels(columns) => columns[0].len(),
            Self::Numbers(columns) => columns[0].len(),
            Self::Words { missing, .. } => missing.len(),
        }
    }

    pub(super) fn is_observed(&self, row: usize) -> bool {
        match self {
            Self::Levels(columns) => columns.iter().any(|column| column[row] != MISSING_LEVEL),
            Self::Numbers(columns) => columns.iter().any(|column| !column[row].is_nan()),
            Self::Words { missing, .. } => !missing[row],
        }
    }

    pub(super) fn are_equal(&self, a: usize, b: usize) -> bool {
        match self {
            Self::Levels(columns) => columns.iter().all(|column| column[a] == column[b]),
            Self::Numbers(columns) => {
                columns.iter().all(|column| bits(column[a]) == bits(column[b]))
            }
            Self::Words { counts, missing } => {
                missing[a] == missing[b] && counts.row(a).eq(counts.row(b))
            }
        }
    }

    /// Mixes each row's values into its hash.
    pub(super) fn hash_into(&self, hashes: &mut [u32]) {
        match self {
            Self::Levels(columns) => {
                for column in columns {
                    hashes
                        .iter_mut()
                        .zip(column)
                        .for_each(|(hash, &level)| mix(hash, level.into()));
                }
            }
            Self::Numbers(columns) => {
                for (row, &value) in columns.iter().flat_map(|column| column.iter().enumerate()) {
                    mix(&mut hashes[row], (bits(value) >> 32) as u32);
                    mix(&mut hashes[row], bits(value) as u32);
                }
            }
            Self::Words { counts, missing } => {
                for (row, hash) in hashes.iter_mut().enumerate() {
                    mix(hash, missing[row].into());
                    for (word, count) in counts.row(row) {
                        mix(hash, word as u32);
                        mix(hash, count);
                    }
                }
            }
        }
    }

    /// How many entries the row takes in a sparse matrix.
    pub(super) fn sparse_length(&self, row: usize) -> usize {
        match self {
            Self::Levels(_) => 0,
            Self::Numbers(columns) => columns.iter().filter(|column| column[row] != 0.0).count(),
            Self::Words { counts, .. } => counts.row(row).len(),
        }
    }
}

/// NaN has many bit patterns, and they differ between targets.
fn bits(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { value.to_bits() }
}

/// Our own hash, because it orders the rows and so must be the same on every target and version.
fn mix(hash: &mut u32, value: u32) {
    let product = (*hash ^ value).wrapping_add(0x7f4a_7c15).wrapping_mul(0x9e37_79b1);
    *hash = product ^ (product >> 15);
}
