//! Word vectors.

mod directions;
mod word2vec;

pub use directions::Directions;
pub use word2vec::{Sequences, Training};
