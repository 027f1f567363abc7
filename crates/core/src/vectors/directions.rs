use crate::simd::{TopicRows, add_scaled_rows};

/// Word vectors, centred and of length one. Raw vectors share a direction that makes all cosines
/// high, and by an amount that differs from one set of vectors to the next.
pub struct Directions {
    rows: TopicRows,
    pub is_known: Vec<bool>,
}

fn normalise(rows: &mut TopicRows) -> Vec<bool> {
    let normalise = |row: &mut [f32]| {
        let length =
            row.iter().map(|&value| f64::from(value) * f64::from(value)).sum::<f64>().sqrt();
        row.iter_mut().for_each(|value| {
            *value = if length > 0.0 { (f64::from(*value) / length) as f32 } else { 0.0 }
        });
        length > 0.0
    };
    rows.rows_mut().map(normalise).collect()
}

impl Directions {
    /// A row of zeros is a word without a vector.
    pub fn new(mut rows: TopicRows) -> Self {
        let is_known = normalise(&mut rows);
        let known = is_known.iter().filter(|&&is_known| is_known).count() as f64;
        let centre = rows.column_sums();
        for (row, _) in rows.rows_mut().zip(&is_known).filter(|&(_, &is_known)| is_known) {
            row.iter_mut().zip(&centre).for_each(|(value, sum)| *value -= (sum / known) as f32);
        }
        Self { is_known: normalise(&mut rows), rows }
    }

    fn known(&self, words: &[u32]) -> Vec<usize> {
        words.iter().map(|&word| word as usize).filter(|&word| self.is_known[word]).collect()
    }

    /// By word, its mean cosine with the words of each list. NaN where vectors are lacking.
    pub fn mean_cosines(&self, lists: &[Vec<u32>]) -> TopicRows {
        let lists = Vec::from_iter(lists.iter().map(|list| self.known(list)));
        let mut means = TopicRows::zeros(lists.len(), self.rows.topics());
        for (row, list) in lists.iter().enumerate() {
            add_scaled_rows(
                &mut means,
                &self.rows,
                list.iter().map(|&word| (row, word, 1.0 / list.len() as f32)),
            );
        }
        let mut cosines = TopicRows::zeros(self.rows.len(), lists.len());
        for (word, row) in cosines.rows_mut().enumerate() {
            for (list, cosine) in row.iter_mut().enumerate() {
                let is_defined = self.is_known[word] && !lists[list].is_empty();
                *cosine = if is_defined { self.rows.dot(word, &means, list) } else { f32::NAN };
            }
        }
        cosines
    }

    /// TC-W2V: the mean cosine over the pairs of a list. `None` without a pair.
    pub fn coherence(&self, words: &[u32]) -> Option<f64> {
        let words = self.known(words);
        let pairs =
            words.iter().enumerate().flat_map(|(at, &a)| words[..at].iter().map(move |&b| (a, b)));
        let sum: f64 = pairs.map(|(a, b)| f64::from(self.rows.dot(a, &self.rows, b))).sum();
        (words.len() > 1).then(|| sum / (words.len() * (words.len() - 1) / 2) as f64)
    }

    /// The words nearest to one, with their cosines: of all words, or `among` some.
    pub fn nearest(&self, word: u32, among: Option<&[u32]>, most: usize) -> Vec<(u32, f32)> {
        let all = Vec::from_iter(0..if among.is_some() { 0 } else { self.rows.len() as u32 });
        let others = self
            .known(among.unwrap_or(&all))
            .into_iter()
            .filter(|&other| other as u32 != word && self.is_known[word as usize]);
        let mut nearest = Vec::from_iter(
            others.map(|other| (other as u32, self.rows.dot(word as usize, &self.rows, other))),
        );
        nearest.sort_by(|a, b| b.1.total_cmp(&a.1));
        nearest.truncate(most);
        nearest
    }
}
