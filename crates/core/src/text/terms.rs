//! The terms of a corpus, and their counts in its documents.

use super::lexicon::{GAP, Kind, Lexicon};
use super::{Corpus, Counts};
use foldhash::HashMap;

/// A word with its synonyms, and with stemming all the words of their stems.
#[derive(Clone, Debug, PartialEq)]
pub struct Term<'a> {
    pub key: &'a str,
    /// The most common way it is written.
    pub label: &'a str,
    pub is_stop_word: bool,
    pub count: f64,
    pub documents: f64,
}

impl Corpus {
    /// Every term by its number, with each document counted by its weight. One that is no word, or
    /// no longer occurs, has a count of zero. Then each document's number of words, stop words included.
    pub fn terms(&self, weights: &[f64]) -> (Vec<Term<'_>>, Vec<u32>) {
        let Lexicon { terms: entries, term_of, .. } = &self.lexicon;
        let mut word_counts = vec![0.0; term_of.len()];
        let mut seen = vec![(u32::MAX, 0.0); entries.count()];
        let mut lengths = Vec::with_capacity(weights.len());
        for ((tokens, &weight), document) in self.documents().zip(weights).zip(0..) {
            let mut length = 0;
            for &word in tokens {
                let term = term_of[word as usize];
                let (last, documents) = &mut seen[term as usize];
                *documents +=
                    [0.0, weight][usize::from(std::mem::replace(last, document) != document)];
                word_counts[word as usize] += weight;
                length += u32::from(term > GAP);
            }
            lengths.push(length);
        }
        let mut terms =
            Vec::from_iter(entries.iter().zip(seen).map(|((key, kind), (_, documents))| Term {
                key,
                label: "",
                is_stop_word: kind == Kind::StopWord,
                count: 0.0,
                documents,
            }));
        let mut label_counts = vec![-1.0; terms.len()];
        for ((word, &id), &count) in
            (0..).zip(term_of).zip(&word_counts).filter(|&((_, &id), _)| id > GAP)
        {
            let (term, most, shown) =
                (&mut terms[id as usize], &mut label_counts[id as usize], self.lexicon.shown(word));
            term.count += count;
            if (count, term.label) > (*most, shown) {
                (*most, term.label) = (count, shown);
            }
        }
        (terms, lengths)
    }

    /// For each document, the highest of these values by term that any of its words has.
    pub fn highest(&self, of_term: &[u8]) -> Vec<u8> {
        let of_word =
            Vec::from_iter(self.lexicon.term_of.iter().map(|&term| of_term[term as usize]));
        self.documents()
            .map(|tokens| tokens.iter().fold(0, |most, &word| of_word[word as usize].max(most)))
            .collect()
    }

    /// Calls `visit` with the places in `keys` of each document's words, in their order. `None`
    /// stands for an empty document.
    pub fn visit_kept(
        &self,
        keys: &[String],
        documents: impl Iterator<Item = Option<usize>>,
        mut visit: impl FnMut(&mut [u32]),
    ) {
        const DROPPED: u32 = u32::MAX;
        let places: HashMap<&str, u32> = keys.iter().map(String::as_str).zip(0..).collect();
        let place = |&term: &u32| match self.lexicon.terms.get(term) {
            (key, Kind::Word) => places.get(key).copied().unwrap_or(DROPPED),
            _ => DROPPED,
        };
        let of_word: Vec<u32> = self.lexicon.term_of.iter().map(place).collect();
        let (all, mut kept) = (Vec::from_iter(self.documents()), Vec::new());
        for tokens in documents.map(|document| document.map_or(&[][..], |document| all[document])) {
            kept.resize(kept.len().max(tokens.len()), 0);
            // Without a branch, which would fail to be predicted at every other word.
            let length = tokens.iter().fold(0, |length, &word| {
                kept[length] = of_word[word as usize];
                length + usize::from(kept[length] != DROPPED)
            });
            visit(&mut kept[..length]);
        }
    }

    /// The counts of these terms in these documents.
    pub fn counts(
        &self,
        keys: &[String],
        documents: impl Iterator<Item = Option<usize>>,
    ) -> Counts {
        let mut counts = Counts::default();
        self.visit_kept(keys, documents, |tokens| counts.push_tokens(tokens));
        counts
    }
}
