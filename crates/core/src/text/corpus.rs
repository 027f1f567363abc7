//! Documents as sequences of numbered words.

use super::chunks::{Chunks, chunk_length};
use super::lexicon::{GAP, JOINER, Kind, Lexicon, STOP};
use super::words::{GAP_MARK, INNER_SPACE, STOP_MARK};
use super::{Piece, Splitter, Splitting};
use foldhash::HashMap;

/// The user's lists, as typed.
#[derive(Default)]
pub struct Rules {
    pub stem: bool,
    /// Whether `originals` will be asked for, which must tell numbers apart.
    pub finds_duplicates: bool,
    pub stop_words: Vec<String>,
    /// Words and phrases to keep whole.
    pub dictionary: Vec<String>,
    /// The first of each set stands for all.
    pub synonyms: Vec<Vec<String>>,
}

pub struct Corpus {
    splitter: Splitter,
    pub(super) lexicon: Lexicon,
    /// The entries of the user's lists that have several words.
    listed_phrases: Vec<Vec<String>>,
    chunks: Chunks,
    pub(super) tokens: Vec<u32>,
    pub(super) ends: Vec<usize>,
}

/// The words of a list's entry, spelled as they would be in text.
fn words_of(splitter: &Splitter, entry: &str) -> Vec<String> {
    let mut words = Vec::new();
    splitter.split(entry, |piece| match piece {
        Piece::Word(text) | Piece::Form(text) | Piece::Filler(text) if !text.is_empty() => {
            words.push(text.to_owned())
        }
        _ => {}
    });
    words
}

/// English is often wrapped at a fixed width. There, it takes a blank or indented line.
fn ends_paragraph(text: &str, line_break: usize) -> bool {
    let follows_ascii =
        text[..line_break].trim_end_matches('\r').ends_with(|last: char| last.is_ascii());
    !follows_ascii || text.as_bytes().get(line_break + 1).is_some_and(|&next| next <= b' ')
}

impl Corpus {
    /// With `is_prepared`, the texts are what `prepared` wrote, and `splitting` serves only the lists.
    pub fn new(splitting: Splitting, is_prepared: bool, rules: &Rules) -> Self {
        let mut splitter = Splitter::new(splitting);
        let is_written = matches!(splitting, Splitting::Words | Splitting::WordsAndKorean);
        let entries = || rules.dictionary.iter().chain(rules.synonyms.iter().flatten());
        for entry in entries().filter(|_| is_written) {
            // The C of "vitamin C" is a word only there.
            let is_own_word =
                |part: &&str| part.len() == entry.len() || !part.chars().all(char::is_alphanumeric);
            entry.split_whitespace().filter(is_own_word).for_each(|part| splitter.protect(part));
        }
        let spelled = |entry: &String| words_of(&splitter, entry);
        let as_one =
            |set: &Vec<String>| Vec::from_iter(set.iter().map(|entry| spelled(entry).join(JOINER)));
        let stop_words = rules.stop_words.iter().flat_map(spelled).collect();
        let needs_numbers =
            rules.finds_duplicates || entries().any(|entry| entry.contains(char::is_numeric));
        let mut chunks = Chunks::default();
        chunks.merges_numbers = is_written && !is_prepared && !needs_numbers;
        Self {
            lexicon: Lexicon::new(
                rules.stem,
                stop_words,
                &Vec::from_iter(rules.synonyms.iter().map(as_one)),
            ),
            listed_phrases: entries().map(spelled).filter(|words| words.len() > 1).collect(),
            splitter: if is_prepared { Splitter::new(Splitting::Prepared) } else { splitter },
            chunks,
            tokens: Vec::new(),
            ends: Vec::new(),
        }
    }

    pub fn add(&mut self, text: &str) {
        if let Splitting::Separator(separator) = self.splitter.splitting {
            // As Python prints a list.
            let listed = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
            for chunk in listed.unwrap_or(text).split(separator) {
                let word =
                    if listed.is_some() { chunk.trim().trim_matches(['\'', '"']) } else { chunk };
                self.push_chunk(word, word.len());
            }
        } else {
            self.add_spaced(text);
        }
        self.ends.push(self.tokens.len());
    }

    fn add_spaced(&mut self, text: &str) {
        let (bytes, mut at) = (text.as_bytes(), 0);
        let is_tokenised = self.splitter.splitting == Splitting::WhiteSpace;
        while at < bytes.len() {
            let length = chunk_length(&bytes[at..]);
            if length > 0 {
                self.push_chunk(&text[at..], length);
            }
            at += length + 1;
            if bytes.get(at - 1) == Some(&b'\n') && (is_tokenised || ends_paragraph(text, at - 1)) {
                self.tokens.push(STOP);
            }
        }
    }

    #[inline(always)]
    fn push_chunk(&mut self, rest: &str, length: usize) {
        self.chunks.push(rest, length, &mut self.tokens, |chunk, tokens| {
            self.splitter.split(chunk, |piece| tokens.push(self.lexicon.id(piece)));
        });
    }

    pub fn documents(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.tokens[start..end])
    }

    /// For each document, the first that differs from it only in case, spacing and punctuation.
    pub fn originals(&self) -> Vec<u32> {
        let mut firsts: HashMap<Vec<u32>, u32> = HashMap::default();
        let first = |(tokens, document): (&[u32], u32)| {
            *firsts
                .entry(tokens.iter().copied().filter(|&word| word > GAP).collect())
                .or_insert(document)
        };
        self.documents().zip(0..).map(first).collect()
    }

    /// The different Korean forms, which `settle` needs the words of.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.lexicon.words.iter().filter(|&(_, kind)| kind == Kind::Form).map(|(text, _)| text)
    }

    /// Ends the adding of documents. Takes each form's words as prepared text.
    pub fn settle(&mut self, analyses: impl Iterator<Item = impl AsRef<str>>) {
        self.chunks = Chunks::default();
        let words = self.lexicon.words.iter().enumerate();
        let forms: Vec<usize> =
            words.filter(|(_, (_, kind))| *kind == Kind::Form).map(|(id, _)| id).collect();
        if !forms.is_empty() {
            let mut words_of: Vec<Option<Vec<u32>>> = vec![None; self.lexicon.words.count()];
            let splitter = Splitter::new(Splitting::Prepared);
            for (form, analysis) in forms.into_iter().zip(analyses) {
                let words = words_of[form].insert(Vec::new());
                for word in analysis.as_ref().split_ascii_whitespace() {
                    splitter.split(word, |piece| words.push(self.lexicon.id(piece)));
                }
            }
            self.rewrite(|_, rest, into| {
                into.extend(words_of[rest[0] as usize].as_deref().unwrap_or(&rest[..1]));
                1
            });
        }
        let keys = |words: &Vec<String>| {
            Vec::from_iter(words.iter().map(|word| self.lexicon.key_of(word).0.into_owned()))
        };
        self.join(&Vec::from_iter(self.listed_phrases.iter().map(keys)));
    }

    /// `replace` writes what stands for the start of the rest of a document, and says for how much.
    fn rewrite(&mut self, mut replace: impl FnMut(&mut Lexicon, &[u32], &mut Vec<u32>) -> usize) {
        let (old, mut at) = (std::mem::take(&mut self.tokens), 0);
        self.tokens.reserve(old.len());
        for end in &mut self.ends {
            while at < *end {
                at += replace(&mut self.lexicon, &old[at..*end], &mut self.tokens);
            }
            *end = self.tokens.len();
        }
    }

    /// Makes one word of each of these sequences of keys: from the left, and the longest first.
    pub fn join(&mut self, phrases: &[Vec<String>]) {
        if phrases.is_empty() {
            return;
        }
        let numbers: HashMap<&str, usize> =
            phrases.iter().flatten().map(String::as_str).zip(1..).collect();
        let Lexicon { words, terms, term_of, .. } = &self.lexicon;
        let number_of = |((text, kind), &term): ((&str, Kind), &u32)| {
            numbers.get(if kind.is_word() { terms.get(term).0 } else { text }).copied().unwrap_or(0)
        };
        let of_word: Vec<usize> = words.iter().zip(term_of).map(number_of).collect();
        let mut starting: Vec<Vec<Vec<usize>>> =
            vec![Vec::new(); 1 + phrases.iter().flatten().count()];
        for phrase in phrases.iter().filter(|phrase| !phrase.is_empty()) {
            starting[numbers[phrase[0].as_str()]]
                .push(phrase.iter().map(|key| numbers[key.as_str()]).collect());
        }
        self.rewrite(|lexicon, rest, into| {
            let fits = |phrase: &&Vec<usize>| {
                rest.iter()
                    .take(phrase.len())
                    .map(|&word| &of_word[word as usize])
                    .eq(phrase.iter())
            };
            let Some(length) =
                starting[of_word[rest[0] as usize]].iter().filter(fits).map(Vec::len).max()
            else {
                into.push(rest[0]);
                return 1;
            };
            let parts = rest[..length].iter().map(|&word| lexicon.shown(word));
            let phrase = Vec::from_iter(parts).join(JOINER);
            into.push(lexicon.id(Piece::Word(&phrase)));
            length
        });
    }

    /// The documents as text that needs no more analysis, and where each ends. None is empty.
    pub fn prepared(&self) -> (Vec<u8>, Vec<u32>) {
        let (mut spellings, mut starts) = (Vec::new(), vec![0]);
        for (word, (text, kind)) in (0..).zip(self.lexicon.words.iter()) {
            match kind {
                _ if word == STOP => spellings.extend(STOP_MARK.bytes()),
                Kind::Word => spellings.extend(text.replace(' ', INNER_SPACE).bytes()),
                _ => spellings.extend(GAP_MARK.bytes()),
            }
            spellings.push(b' ');
            starts.push(spellings.len() as u32);
        }
        // Copying a fixed number of bytes, and then dropping some, is several times quicker.
        const USUAL: usize = 16;
        spellings.extend([0; USUAL]);
        let (mut text, mut ends) = (Vec::with_capacity(8 * self.tokens.len()), Vec::new());
        for tokens in self.documents() {
            for word in
                if tokens.is_empty() { &[GAP] } else { tokens }.iter().map(|&word| word as usize)
            {
                let (spelling, length) = (
                    &spellings[starts[word] as usize..],
                    (starts[word + 1] - starts[word]) as usize,
                );
                if length <= USUAL {
                    text.extend_from_slice(&spelling[..USUAL]);
                    text.truncate(text.len() - USUAL + length);
                } else {
                    text.extend_from_slice(&spelling[..length]);
                }
            }
            text.pop();
            ends.push(text.len() as u32);
        }
        (text, ends)
    }
}
