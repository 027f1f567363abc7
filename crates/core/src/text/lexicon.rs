//! Numbers the words of a corpus, and the terms that they count as.

use super::Piece;
use foldhash::{HashMap, HashSet, fast::RandomState};
use hashbrown::HashTable;
use rust_stemmers::{Algorithm, Stemmer};
use std::borrow::Cow;
use std::hash::BuildHasher;

/// The numbers of the end of a sentence and of punctuation, as words and as terms.
pub const STOP: u32 = 0;
pub const GAP: u32 = 1;
/// Stands between the words of a phrase.
pub const JOINER: &str = "_";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    StopWord,
    Form,
    Filler,
}

impl Kind {
    pub fn is_word(self) -> bool {
        matches!(self, Self::Word | Self::StopWord)
    }
}

/// Texts of some kinds, numbered as they come.
#[derive(Default)]
pub struct Numbering {
    texts: String,
    /// Where each text starts and ends.
    entries: Vec<(u32, u32, Kind)>,
    ids: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Numbering {
    pub fn get(&self, id: u32) -> (&str, Kind) {
        let (start, end, kind) = self.entries[id as usize];
        (&self.texts[start as usize..end as usize], kind)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Kind)> {
        (0..self.entries.len() as u32).map(|id| self.get(id))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    fn id(&mut self, text: &str, kind: Kind) -> u32 {
        // Half a hash is kept with each number, so that growing reads no text.
        let half = self.hasher.hash_one(text) as u32;
        let whole = |half: u32| u64::from(half) << 32 | u64::from(half);
        if let Some(&(id, _)) = self.ids.find(whole(half), |&(id, _)| self.get(id) == (text, kind))
        {
            return id;
        }
        let (id, start) = (self.entries.len() as u32, self.texts.len() as u32);
        self.texts += text;
        self.entries.push((start, self.texts.len() as u32, kind));
        self.ids.insert_unique(whole(half), (id, half), |&(_, half)| whole(half));
        id
    }
}

pub struct Lexicon {
    stemmer: Option<Stemmer>,
    stop_words: HashSet<String>,
    /// From a word's stem to the word that it counts as.
    synonyms: HashMap<String, String>,
    /// Whether a word is a stop word shows only in its term.
    pub words: Numbering,
    /// All fillers but `STOP` are the term `GAP`.
    pub terms: Numbering,
    /// By word.
    pub term_of: Vec<u32>,
}

impl Lexicon {
    /// The first word of each set of `synonyms` stands for all.
    pub fn new(stem: bool, stop_words: HashSet<String>, synonyms: &[Vec<String>]) -> Self {
        let mut lexicon = Self {
            stemmer: stem.then(|| Stemmer::create(Algorithm::English)),
            stop_words,
            synonyms: HashMap::default(),
            words: Numbering::default(),
            terms: Numbering::default(),
            term_of: Vec::new(),
        };
        for (word, shown) in synonyms.iter().flat_map(|set| set.iter().map(|word| (word, &set[0])))
        {
            lexicon.synonyms.insert(lexicon.stem(word).into_owned(), shown.clone());
        }
        assert_eq!([STOP, GAP], [Piece::Stop, Piece::Filler("")].map(|piece| lexicon.id(piece)));
        lexicon
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer.as_ref().map_or(word.into(), |stemmer| {
            Vec::from_iter(word.split(JOINER).map(|part| stemmer.stem(part))).join(JOINER).into()
        })
    }

    /// A word as it is written, or the synonym that it counts as.
    pub fn shown(&self, word: u32) -> &str {
        let synonym = self.synonyms.get(self.terms.get(self.term_of[word as usize]).0);
        synonym.map_or(self.words.get(word).0, String::as_str)
    }

    /// A stop word is never stemmed, so it shares its term with no other word.
    pub fn key_of<'a>(&self, word: &'a str) -> (Cow<'a, str>, Kind) {
        if self.stop_words.contains(word) {
            return (word.into(), Kind::StopWord);
        }
        let stem = self.stem(word);
        match self.synonyms.get(&*stem) {
            Some(shown) if self.stop_words.contains(shown) => {
                (shown.clone().into(), Kind::StopWord)
            }
            Some(shown) => (self.stem(shown).into_owned().into(), Kind::Word),
            None => (stem, Kind::Word),
        }
    }

    pub fn id(&mut self, piece: Piece) -> u32 {
        let (text, kind) = match piece {
            Piece::Word(text) => (text, Kind::Word),
            Piece::Form(text) => (text, Kind::Form),
            Piece::Filler(text) => (text, Kind::Filler),
            Piece::Stop => ("\n", Kind::Filler),
        };
        let id = self.words.id(text, kind);
        if id as usize == self.term_of.len() {
            let term = match kind {
                Kind::Word => {
                    let (key, kind) = self.key_of(text);
                    self.terms.id(&key, kind)
                }
                _ if id <= GAP => self.terms.id(text, kind),
                _ => GAP,
            };
            self.term_of.push(term);
        }
        id
    }
}
