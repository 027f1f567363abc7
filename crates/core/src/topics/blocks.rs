//! A corpus cut into a square of blocks, by groups of documents and groups of words.
//!
//! The blocks of one diagonal share no document and no word. So threads can update them in place,
//! and the result does not depend on how many there are.

use crate::parallel;
use crate::simd::{Block, Entry, Sweep, TopicRows, UNIT};
use crate::text::Counts;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct DocumentGroup {
    counts: TopicRows,
    /// One for each group of words.
    blocks: Vec<Block>,
}

/// The topics of every token, and their sums by word and by document, in units of [`UNIT`].
#[derive(Serialize, Deserialize)]
pub struct Assignments {
    documents: Vec<DocumentGroup>,
    words: Vec<TopicRows>,
    /// Each word's group and its row there.
    places: Vec<(u32, u32)>,
    sizes: Vec<f64>,
    next_diagonal: usize,
}

impl Assignments {
    /// No token has a topic yet.
    pub fn new(corpus: &Counts, words: usize, sample: &[u32], topics: usize) -> Self {
        let rows = || sample.iter().map(|&document| corpus.row(document as usize));
        let mut uses = vec![0u32; words];
        rows().flatten().for_each(|(word, _)| uses[word] += 1);
        let entries: usize = rows().map(|row| row.len()).sum();
        let side = side_for(entries, sample.len());

        // The words go round the groups by frequency, there and back, which evens out the work.
        let mut by_use: Vec<usize> = (0..words).collect();
        by_use.sort_by_key(|&word| std::cmp::Reverse(uses[word]));
        let (mut places, mut lengths) = (vec![(0, 0); words], vec![0; side]);
        for (rank, word) in by_use.into_iter().enumerate() {
            let group =
                if (rank / side).is_multiple_of(2) { rank % side } else { side - 1 - rank % side };
            places[word] = (group as u32, lengths[group]);
            lengths[group] += 1;
        }

        let of_group = |group: usize| {
            let mut blocks: Vec<Block> = (0..side).map(|_| Block::default()).collect();
            for row in rows().skip(group).step_by(side) {
                for (word, count) in row {
                    let (group, word) = places[word];
                    blocks[group as usize].entries.push(Entry { word, count: count as f32 });
                }
                blocks.iter_mut().for_each(|block| block.ends.push(block.entries.len() as u32));
            }
            blocks.iter_mut().for_each(|block| block.reset(topics));
            DocumentGroup { counts: TopicRows::zeros(blocks[0].ends.len(), topics), blocks }
        };
        let documents = parallel::map(side, of_group);
        let words =
            lengths.iter().map(|&length| TopicRows::zeros(length as usize, topics)).collect();
        Self { documents, words, places, sizes: vec![0.0; topics], next_diagonal: 0 }
    }

    pub fn topics(&self) -> usize {
        self.sizes.len()
    }

    pub fn tokens(&self) -> f64 {
        self.sizes.iter().sum::<f64>() / f64::from(UNIT)
    }

    pub fn is_between_passes(&self) -> bool {
        self.next_diagonal == 0
    }

    /// Pretends that a topic has these mentions of a word, until the next [`Self::recount`].
    pub fn suggest(&mut self, word: usize, topic: usize, mentions: f32) {
        let (group, row) = self.places[word];
        self.words[group as usize].row_mut(row as usize)[topic] += mentions * UNIT;
        self.sizes[topic] += f64::from(mentions * UNIT);
    }

    /// Updates the next diagonal. Returns how many tokens' worth changed topic within documents.
    pub fn sweep(&mut self, alpha: &[f64], eta: f64, stride: f64) -> f64 {
        let unit = f64::from(UNIT);
        let prior = eta * unit * self.places.len() as f64;
        let inverse_sizes = &TopicRows::single(
            self.sizes.iter().map(|size| (1.0 / (size.max(0.0) + prior)) as f32),
        );
        let alpha = &TopicRows::single(alpha.iter().map(|alpha| (alpha * unit) as f32));
        let mut words: Vec<_> = self.words.iter_mut().enumerate().collect();
        words.rotate_left(self.next_diagonal);
        let pairs = self.documents.iter_mut().zip(words).collect();
        let changes =
            parallel::map_items(pairs, |(DocumentGroup { counts, blocks }, (group, words))| {
                blocks[group].sweep(Sweep {
                    words,
                    documents: counts,
                    alpha,
                    eta: (eta * unit) as f32,
                    inverse_sizes,
                    stride: stride as f32,
                })
            });
        self.next_diagonal = (self.next_diagonal + 1) % self.words.len();
        for (growth, _) in &changes {
            self.sizes
                .iter_mut()
                .zip(growth.row(0))
                .for_each(|(size, &growth)| *size += f64::from(growth));
        }
        changes.iter().map(|&(_, moved)| f64::from(moved)).sum::<f64>() / (2.0 * unit)
    }

    /// Sums the words' counts afresh, which clears suggestions and rounding error.
    pub fn recount(&mut self) {
        let documents = &self.documents;
        let sums =
            parallel::map_items(self.words.iter_mut().enumerate().collect(), |(group, words)| {
                words.clear();
                documents.iter().for_each(|documents| documents.blocks[group].count_words(words));
                words.column_sums()
            });
        self.sizes =
            (0..self.topics()).map(|topic| sums.iter().map(|sums| sums[topic]).sum()).collect();
    }

    /// The counts of each document. Any first part of them is a systematic sample.
    pub fn document_counts(&self) -> impl Iterator<Item = &[f32]> {
        self.documents.iter().flat_map(|group| group.counts.rows())
    }

    /// The counts by word, in tokens.
    pub fn word_counts(&self) -> TopicRows {
        let mut counts = TopicRows::zeros(self.places.len(), self.topics());
        for (to, &(group, row)) in counts.rows_mut().zip(&self.places) {
            to.iter_mut()
                .zip(self.words[group as usize].row(row as usize))
                .for_each(|(to, count)| *to = count.max(0.0) / UNIT);
        }
        counts
    }
}

/// More groups allow more threads, but each visit to a document then finds fewer of its words.
fn side_for(entries: usize, documents: usize) -> usize {
    let by_length = entries / documents.max(1) / 6;
    1 << by_length
        .min((entries / 2000).isqrt())
        .clamp(if entries > 50_000 { 4 } else { 2 }, 16)
        .ilog2()
}
