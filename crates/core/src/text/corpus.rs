use super::{Counts, Splitting};
use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};
use std::ops::Range;

/// A word, or with stemming all the words of one stem.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub key: String,
    /// The most common way it is written.
    pub label: String,
    pub is_stop_word: bool,
    pub count: f64,
    pub documents: f64,
}

/// Tokenised documents.
pub struct Corpus {
    splitting: Splitting,
    stemmer: Option<Stemmer>,
    stop_words: HashSet<String>,
    /// Text repeats itself, so each stretch between white space is split into words only once.
    chunks: HashMap<Box<str>, Range<u32>>,
    chunk_words: Vec<u32>,
    word_ids: HashMap<Box<str>, u32>,
    words: Vec<Box<str>>,
    tokens: Vec<u32>,
    ends: Vec<usize>,
}

impl Corpus {
    pub fn new(splitting: Splitting, stem: bool, stop_words: &[String]) -> Self {
        let mut spelled_as_in_text = HashSet::default();
        for chunk in stop_words.iter().flat_map(|entry| entry.split_whitespace()) {
            splitting.split(chunk, |word| _ = spelled_as_in_text.insert(word.to_owned()));
        }
        Self {
            splitting,
            stemmer: stem.then(|| Stemmer::create(Algorithm::English)),
            stop_words: spelled_as_in_text,
            chunks: HashMap::default(),
            chunk_words: Vec::new(),
            word_ids: HashMap::default(),
            words: Vec::new(),
            tokens: Vec::new(),
            ends: Vec::new(),
        }
    }

    pub fn add(&mut self, text: &str) {
        for chunk in text.split_whitespace() {
            let span = self.chunks.get(chunk).cloned().unwrap_or_else(|| self.learn(chunk));
            self.tokens.extend(&self.chunk_words[span.start as usize..span.end as usize]);
        }
        self.ends.push(self.tokens.len());
    }

    fn learn(&mut self, chunk: &str) -> Range<u32> {
        let start = self.chunk_words.len() as u32;
        self.splitting.split(chunk, |word| {
            let id = *self.word_ids.entry(word.into()).or_insert_with(|| {
                self.words.push(word.into());
                self.words.len() as u32 - 1
            });
            self.chunk_words.push(id);
        });
        let span = start..self.chunk_words.len() as u32;
        self.chunks.insert(chunk.into(), span.clone());
        span
    }

    pub fn documents(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.tokens[start..end])
    }

    /// A stop word is never stemmed, so it shares its term with no other word.
    fn term_of(&self, word: &str) -> (String, bool) {
        let is_stop_word = self.stop_words.contains(word);
        match &self.stemmer {
            Some(stemmer) if !is_stop_word => (stemmer.stem(word).into_owned(), false),
            _ => (word.to_owned(), is_stop_word),
        }
    }

    /// Every term, with each document counted by its weight.
    pub fn terms(&self, weights: &[f64]) -> Vec<Term> {
        let (mut terms, mut ids) = (Vec::new(), HashMap::default());
        let term_id = |word: &str| {
            *ids.entry(self.term_of(word)).or_insert_with_key(|&(ref key, is_stop_word)| {
                let (key, label) = (key.clone(), String::new());
                terms.push(Term { key, label, is_stop_word, count: 0.0, documents: 0.0 });
                terms.len() - 1
            })
        };
        let of_word: Vec<usize> = self.words.iter().map(AsRef::as_ref).map(term_id).collect();

        let (mut word_counts, mut last_seen) =
            (vec![0.0; of_word.len()], vec![usize::MAX; terms.len()]);
        for (document, (tokens, weight)) in self.documents().zip(weights).enumerate() {
            for word in tokens.iter().map(|&word| word as usize) {
                word_counts[word] += weight;
                if std::mem::replace(&mut last_seen[of_word[word]], document) != document {
                    terms[of_word[word]].documents += weight;
                }
            }
        }
        let mut label_counts = vec![-1.0; terms.len()];
        for ((word, &id), &count) in self.words.iter().zip(&of_word).zip(&word_counts) {
            terms[id].count += count;
            if (count, terms[id].label.as_str()) > (label_counts[id], word) {
                (label_counts[id], terms[id].label) = (count, word.to_string());
            }
        }
        terms
    }

    /// The counts of these terms in these documents. `None` gives an empty row.
    pub fn counts(
        &self,
        keys: &[String],
        documents: impl Iterator<Item = Option<usize>>,
    ) -> Counts {
        let places: HashMap<&str, u32> = keys.iter().map(String::as_str).zip(0..).collect();
        let place = |word: &str| match self.term_of(word) {
            (key, false) => places.get(key.as_str()).copied(),
            _ => None,
        };
        let of_word: Vec<Option<u32>> = self.words.iter().map(AsRef::as_ref).map(place).collect();
        let all: Vec<&[u32]> = self.documents().collect();
        let (mut counts, mut kept) = (Counts::default(), Vec::new());
        for tokens in documents.map(|document| document.map_or(&[][..], |document| all[document])) {
            kept.clear();
            kept.extend(tokens.iter().filter_map(|&word| of_word[word as usize]));
            counts.push_tokens(&mut kept);
        }
        counts
    }
}
