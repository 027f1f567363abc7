use crate::handles::{self, Handle};
use crate::{Reply, buffer::Buffer, files::Strings};
use latentkit_core::text::{self, Corpus, Splitting};

wire! {
    pub struct Tokeniser {
        white_space_only: bool,
        stem: bool,
        stop_words: Vec<String>,
    }

    pub struct Documents {
        corpus: Handle,
        texts: Strings,
    }

    pub struct DocumentWeights {
        corpus: Handle,
        weights: Buffer<f64>,
    }

    pub struct Terms {
        keys: Vec<String>,
        labels: Vec<String>,
        is_stop_word: Buffer<u8>,
        counts: Buffer<f64>,
        documents: Buffer<f64>,
        /// The number of words in each document, stop words included.
        lengths: Buffer<u32>,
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

pub fn open_corpus(Tokeniser { white_space_only, stem, stop_words }: Tokeniser) -> Reply<Handle> {
    let splitting = if white_space_only { Splitting::WhiteSpace } else { Splitting::Words };
    Ok(handles::hold(Corpus::new(splitting, stem, &stop_words)))
}

pub fn add_documents(Documents { corpus, texts }: Documents) -> Reply<()> {
    handles::with(corpus, |corpus: &mut Corpus| {
        let texts = latentkit_formats::Strings::from(texts);
        texts.iter().for_each(|text| corpus.add(&String::from_utf8_lossy(text)));
    })
}

pub fn terms(DocumentWeights { corpus, weights }: DocumentWeights) -> Reply<Terms> {
    handles::with(corpus, |corpus: &mut Corpus| {
        let terms = corpus.terms(&weights.into_vec());
        Terms {
            keys: terms.iter().map(|term| term.key.clone()).collect(),
            labels: terms.iter().map(|term| term.label.clone()).collect(),
            is_stop_word: terms.iter().map(|term| term.is_stop_word.into()).collect(),
            counts: terms.iter().map(|term| term.count).collect(),
            documents: terms.iter().map(|term| term.documents).collect(),
            lengths: corpus.documents().map(|tokens| tokens.len() as u32).collect(),
        }
    })
}

pub fn counts(Selection { corpus, keys, documents, missing }: Selection) -> Reply<Counts> {
    let rows = documents.into_vec().into_iter().zip(missing.into_vec());
    let rows = rows.map(|(document, missing)| (missing == 0).then_some(document as usize));
    handles::with(corpus, |corpus: &mut Corpus| corpus.counts(&keys, rows).into())
}

/// Takes each group's count of every word. Gives each word's signed G² for the group against the rest.
pub fn keywords(groups: Vec<Buffer<f64>>) -> Reply<Vec<Buffer<f64>>> {
    let groups: Vec<Vec<f64>> = groups.into_iter().map(Buffer::into_vec).collect();
    Ok(text::keywords(&groups).into_iter().map(Buffer::from).collect())
}
