//! Numbers the words of a corpus, and the terms that they count as.

use super::Piece;
use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};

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

#[derive(Default)]
struct Numbering {
    ids: [HashMap<Box<str>, u32>; 4],
    entries: Vec<(Box<str>, Kind)>,
}

impl Numbering {
    fn id(&mut self, text: &str, kind: Kind) -> u32 {
        let ids = &mut self.ids[kind as usize];
        ids.get(text).copied().unwrap_or_else(|| {
            self.entries.push((text.into(), kind));
            *ids.entry(text.into()).or_insert(self.entries.len() as u32 - 1)
        })
    }
}

pub struct Lexicon {
    stemmer: Option<Stemmer>,
    stop_words: HashSet<String>,
    /// From a word's stem to the word that it counts as.
    synonyms: HashMap<String, String>,
    words: Numbering,
    terms: Numbering,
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
            lexicon.synonyms.insert(lexicon.stem(word), shown.clone());
        }
        assert_eq!([STOP, GAP], [Piece::Stop, Piece::Filler("")].map(|piece| lexicon.id(piece)));
        lexicon
    }

    fn stem(&self, word: &str) -> String {
        self.stemmer.as_ref().map_or_else(
            || word.to_owned(),
            |stemmer| {
                Vec::from_iter(word.split(JOINER).map(|part| stemmer.stem(part))).join(JOINER)
            },
        )
    }

    /// A word as it is written, or the synonym that it counts as.
    pub fn shown(&self, word: u32) -> &str {
        let key = &self.terms()[self.term_of[word as usize] as usize].0;
        self.synonym(key).unwrap_or(&self.words()[word as usize].0)
    }

    fn synonym(&self, key: &str) -> Option<&str> {
        self.synonyms.get(key).map(String::as_str)
    }

    /// A stop word is never stemmed, so it shares its term with no other word.
    pub fn key_of(&self, word: &str) -> (String, Kind) {
        if self.stop_words.contains(word) {
            return (word.to_owned(), Kind::StopWord);
        }
        let stem = self.stem(word);
        match self.synonym(&stem) {
            Some(shown) if self.stop_words.contains(shown) => (shown.to_owned(), Kind::StopWord),
            Some(shown) => (self.stem(shown), Kind::Word),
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
            let (key, kind) =
                if kind == Kind::Word { self.key_of(text) } else { (String::new(), Kind::Filler) };
            let key = if id == STOP { text } else { &key };
            self.term_of.push(self.terms.id(key, kind));
        }
        id
    }

    /// Each word's text and kind. Whether it is a stop word shows only in its term.
    pub fn words(&self) -> &[(Box<str>, Kind)] {
        &self.words.entries
    }

    /// Each term's key and kind. All fillers but `STOP` are the term `GAP`.
    pub fn terms(&self) -> &[(Box<str>, Kind)] {
        &self.terms.entries
    }
}
