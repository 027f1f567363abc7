use crate::handles::{self, Handle};
use crate::{Reply, buffer::Buffer, files::Strings};
use latentkit_core::text::{self, Corpus, Rules};
use latentkit_formats as formats;
use std::borrow::Cow;

wire! {
    pub enum Splitting {
        Words,
        WordsAndKorean,
        WhiteSpace,
        Separator(char),
    }

    pub struct CorpusRules {
        splitting: Splitting,
        /// Whether the texts come from `corpus.prepared`.
        is_prepared: bool,
        stem: bool,
        finds_duplicates: bool,
        stop_words: Vec<String>,
        dictionary: Vec<String>,
        synonyms: Vec<Vec<String>>,
    }

    pub struct Documents {
        corpus: Handle,
        texts: Strings,
    }

    pub struct Phrases {
        corpus: Handle,
        phrases: Vec<Vec<String>>,
    }

    pub struct DocumentWeights {
        corpus: Handle,
        weights: Buffer<f64>,
    }

    /// By term. One that is no word has a count of zero.
    pub struct Terms {
        /// With line breaks between them.
        keys: Buffer<u8>,
        /// The same. Empty where it is the key.
        labels: Buffer<u8>,
        is_stop_word: Buffer<u8>,
        counts: Buffer<f64>,
        documents: Buffer<f64>,
        /// The number of words in each document, stop words included.
        lengths: Buffer<u32>,
    }

    pub struct TermValues {
        corpus: Handle,
        values: Buffer<u8>,
    }

    pub struct Selection {
        corpus: Handle,
        keys: Vec<String>,
        documents: Buffer<u32>,
        /// 1 where a row is to stay empty.
        missing: Buffer<u8>,
    }

    /// A sparse document-term matrix, row by row.
    pub struct Counts {
        ends: Buffer<u32>,
        words: Buffer<u32>,
        counts: Buffer<u32>,
    }
}

impl From<Counts> for text::Counts {
    fn from(Counts { ends, words, counts }: Counts) -> Self {
        Self { ends: ends.into_vec(), words: words.into_vec(), counts: counts.into_vec() }
    }
}

impl From<text::Counts> for Counts {
    fn from(text::Counts { ends, words, counts }: text::Counts) -> Self {
        Self { ends: ends.into(), words: words.into(), counts: counts.into() }
    }
}

pub fn open_corpus(rules: CorpusRules) -> Reply<Handle> {
    let CorpusRules {
        splitting,
        is_prepared,
        stem,
        finds_duplicates,
        stop_words,
        dictionary,
        synonyms,
    } = rules;
    let splitting = match splitting {
        Splitting::Words => text::Splitting::Words,
        Splitting::WordsAndKorean => text::Splitting::WordsAndKorean,
        Splitting::WhiteSpace => text::Splitting::WhiteSpace,
        Splitting::Separator(separator) => text::Splitting::Separator(separator),
    };
    Ok(handles::hold(Corpus::new(
        splitting,
        is_prepared,
        &Rules { stem, finds_duplicates, stop_words, dictionary, synonyms },
    )))
}

fn unpacked(texts: &formats::Strings) -> impl Iterator<Item = Cow<'_, str>> {
    // The strict check is several times quicker, and all but always passes.
    texts
        .iter()
        .map(|text| str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::from))
}

fn packed(texts: impl Iterator<Item = impl AsRef<str>>) -> Strings {
    let mut strings = formats::Strings::default();
    texts.for_each(|text| _ = strings.push(text.as_ref().as_bytes()));
    strings.into()
}

pub fn add_documents(Documents { corpus, texts }: Documents) -> Reply<()> {
    handles::with(corpus, |corpus: &mut Corpus| {
        unpacked(&texts.into()).for_each(|text| corpus.add(&text))
    })
}

pub fn originals(corpus: Handle) -> Reply<Buffer<u32>> {
    handles::with(corpus, |corpus: &mut Corpus| corpus.originals().into())
}

pub fn forms(corpus: Handle) -> Reply<Strings> {
    handles::with(corpus, |corpus: &mut Corpus| packed(corpus.forms()))
}

/// The texts are the words of each form.
pub fn settle(Documents { corpus, texts }: Documents) -> Reply<()> {
    handles::with(corpus, |corpus: &mut Corpus| corpus.settle(unpacked(&texts.into())))
}

pub fn join(Phrases { corpus, phrases }: Phrases) -> Reply<()> {
    handles::with(corpus, |corpus: &mut Corpus| corpus.join(&phrases))
}

/// One more text follows the documents, and is empty.
pub fn prepared(corpus: Handle) -> Reply<Strings> {
    let (bytes, ends) = handles::with(corpus, |corpus: &mut Corpus| corpus.prepared())?;
    let mut texts = formats::Strings { bytes, ends };
    texts.push(b"");
    Ok(texts.into())
}

pub fn terms(DocumentWeights { corpus, weights }: DocumentWeights) -> Reply<Terms> {
    handles::with(corpus, |corpus: &mut Corpus| {
        let (terms, lengths) = corpus.terms(&weights.into_vec());
        let lines = |line: for<'a> fn(&text::Term<'a>) -> &'a str| {
            let words = terms.iter().map(|term| if term.count > 0.0 { line(term) } else { "" });
            Vec::from_iter(words).join("\n").into_bytes().into()
        };
        Terms {
            keys: lines(|term| term.key),
            labels: lines(|term| if term.label == term.key { "" } else { term.label }),
            is_stop_word: terms.iter().map(|term| term.is_stop_word.into()).collect(),
            counts: terms.iter().map(|term| term.count).collect(),
            documents: terms.iter().map(|term| term.documents).collect(),
            lengths: lengths.into(),
        }
    })
}

pub fn highest(TermValues { corpus, values }: TermValues) -> Reply<Buffer<u8>> {
    handles::with(corpus, |corpus: &mut Corpus| corpus.highest(&values.into_vec()).into())
}

impl Selection {
    /// Runs `work` with the corpus, the keys, and each row's document.
    pub fn with<T>(
        self,
        work: impl FnOnce(&Corpus, &[String], &mut dyn Iterator<Item = Option<usize>>) -> T,
    ) -> Reply<T> {
        let rows = self.documents.into_vec().into_iter().zip(self.missing.into_vec());
        let mut rows = rows.map(|(document, missing)| (missing == 0).then_some(document as usize));
        handles::with(self.corpus, |corpus: &mut Corpus| work(corpus, &self.keys, &mut rows))
    }
}

pub fn counts(selection: Selection) -> Reply<Counts> {
    selection.with(|corpus, keys, rows| corpus.counts(keys, rows).into())
}
