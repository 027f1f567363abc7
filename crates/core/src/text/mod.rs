//! From text to counts of words.

mod association;
mod corpus;
mod counts;
mod words;

pub use association::{Table2x2, keywords};
pub use corpus::{Corpus, Term};
pub use counts::Counts;
pub use words::Splitting;
