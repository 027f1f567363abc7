//! From text to counts of words, and of pairs of words.

mod association;
mod chunks;
mod corpus;
mod counts;
mod fisher;
mod lexicon;
mod pairs;
mod terms;
mod words;

pub use association::{Measure, Table2x2, keywords};
pub use corpus::{Corpus, Rules};
pub use counts::Counts;
pub use pairs::{Hit, Nearness, Pair, PairQuery, PairSearch};
pub use terms::Term;
pub use words::{Piece, Splitter, Splitting};
