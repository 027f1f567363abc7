//! Latent class models.
//!
//! Matrices are flat and row by row, with one column per class. A model's parameters are one such
//! matrix: the class shares, then the rows of each family of indicators in turn.

mod ascent;
mod classify;
mod data;
mod design;
mod family;
mod model;
mod packing;
mod patterns;
mod reseat;
mod run;
mod simulate;
mod start;

pub use classify::{Classification, adjusted_rand_index, classify};
pub use data::{Indicators, Kind, MISSING_LEVEL, Values};
pub use model::{Collapse, Dataset};
pub use run::{Effort, Origin, Outcome, run};
pub use simulate::simulate;
