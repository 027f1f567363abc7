//! Splits text into words, and into what stands between them.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// In prepared text: where something other than a word stood, and where a sentence ended.
pub const GAP_MARK: &str = "·";
pub const STOP_MARK: &str = "¶";
/// In prepared text: a space within a word.
pub const INNER_SPACE: &str = "\u{a0}";
/// The Korean analyser takes time by the square of a form's length.
const LONGEST_FORM: usize = 60;
const ABBREVIATIONS: [&str; 14] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "jr", "inc", "corp", "co", "ltd", "vs", "gen", "sen"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Splitting {
    /// Unicode word boundaries, in lower case, without numbers or single Latin letters.
    Words,
    /// The same, but with Hangul left to an analyser.
    WordsAndKorean,
    /// White space alone, for text that is already tokenised.
    WhiteSpace,
    /// This character alone.
    Separator(char),
    /// What `Corpus::prepared` writes.
    Prepared,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Word(&'a str),
    /// Korean as it is written, with its particles and endings.
    Form(&'a str),
    /// A number, a single letter, an address or, if empty, punctuation. Its neighbours are not adjacent.
    Filler(&'a str),
    /// The end of a sentence.
    Stop,
}

pub struct Splitter {
    pub splitting: Splitting,
    /// Words that the rules would cut or drop, such as "c++".
    protected: HashSet<String>,
    longest_protected: usize,
}

fn is_hangul(character: char) -> bool {
    ('가'..='힣').contains(&character)
}

impl Splitter {
    pub fn new(splitting: Splitting) -> Self {
        Self { splitting, protected: HashSet::default(), longest_protected: 0 }
    }

    /// Makes a word of this text, which holds no white space, wherever it stands.
    pub fn protect(&mut self, text: &str) {
        let word = self.normalised(text);
        let mut is_cut = false;
        self.split(text, |piece| {
            is_cut |= piece != Piece::Word(&word) && piece != Piece::Form(&word)
        });
        if is_cut {
            self.longest_protected = self.longest_protected.max(word.len());
            self.protected.insert(word);
        }
    }

    /// Calls `visit` with each piece of a stretch of text between white space or separators.
    pub fn split(&self, chunk: &str, mut visit: impl FnMut(Piece)) {
        match self.splitting {
            Splitting::Prepared => match chunk {
                GAP_MARK => visit(Piece::Filler("")),
                STOP_MARK => visit(Piece::Stop),
                word => visit(Piece::Word(&word.replace(INNER_SPACE, " "))),
            },
            Splitting::Separator(_) => {
                let word = Vec::from_iter(chunk.split_whitespace()).join(" ");
                if !word.is_empty() {
                    visit(Piece::Word(&word.nfc().collect::<String>()));
                }
            }
            Splitting::WhiteSpace => chunk.split_whitespace().for_each(|word| {
                visit(Piece::Word(&word.nfc().collect::<String>()));
            }),
            Splitting::Words | Splitting::WordsAndKorean => {
                self.normalised(chunk)
                    .split_whitespace()
                    .for_each(|part| self.split_written(part, &mut visit));
            }
        }
    }

    fn normalised(&self, chunk: &str) -> String {
        if chunk.bytes().all(|byte| byte.is_ascii() && byte != b'`') {
            return chunk.to_ascii_lowercase();
        }
        let plain = chunk.chars().map(|character| match character {
            // People type apostrophes in many ways.
            '’' | '‘' | '`' | '´' | 'ʼ' => '\'',
            // Lone letters such as ㅋㅠ are laughter or tears, and normalising would make a syllable of them.
            'ㄱ'..='ㆎ' if self.splitting == Splitting::WordsAndKorean => ',',
            other => other,
        });
        plain.nfkc().collect::<String>().to_lowercase()
    }

    fn split_written(&self, mut text: &str, visit: &mut impl FnMut(Piece)) {
        let ends_sentence = ends_sentence(text);
        while let Some((start, end)) = self.find_protected(text) {
            self.split_scripts(&text[..start], visit);
            visit(Piece::Word(&text[start..end]));
            text = &text[end..];
            if text.is_empty() {
                return;
            }
        }
        self.split_scripts(text, visit);
        if ends_sentence {
            visit(Piece::Stop);
        }
    }

    /// The first, and there the longest. A Korean particle may follow it.
    fn find_protected(&self, text: &str) -> Option<(usize, usize)> {
        if self.protected.is_empty() {
            return None;
        }
        let continues = |next: char| next.is_alphanumeric() && !is_hangul(next);
        let starts = text.char_indices().map(|(at, _)| at);
        starts.filter(|&start| !text[..start].ends_with(char::is_alphanumeric)).find_map(|start| {
            let fits = |&end: &usize| {
                text.get(start..end).is_some_and(|word| self.protected.contains(word))
                    && !text[end..].starts_with(continues)
            };
            (start + 1..=text.len().min(start + self.longest_protected))
                .rev()
                .find(fits)
                .map(|end| (start, end))
        })
    }

    fn split_scripts(&self, mut text: &str, visit: &mut impl FnMut(Piece)) {
        let is_outside =
            |character: char| !is_hangul(character) && !character.is_ascii_alphanumeric();
        while let Some(at) =
            text.find(is_hangul).filter(|_| self.splitting == Splitting::WordsAndKorean)
        {
            let start = text[..at].trim_end_matches(|character| !is_outside(character)).len();
            split_at_boundaries(&text[..start], visit);
            text = &text[start..];
            let is_end = |(index, (_, character)): &(usize, (usize, char))| {
                is_outside(*character) || *index == LONGEST_FORM
            };
            let end =
                text.char_indices().enumerate().find(is_end).map_or(text.len(), |(_, (at, _))| at);
            visit(Piece::Form(&text[..end]));
            text = &text[end..];
            if text.starts_with('.') {
                visit(Piece::Stop);
            }
        }
        split_at_boundaries(text, visit);
    }
}

fn split_at_boundaries(text: &str, visit: &mut impl FnMut(Piece)) {
    // Unicode's rules are slow, and most text is a plain word or number amid punctuation.
    let is_punctuation = |character: char| character.is_ascii_punctuation() && character != '_';
    let rest = text.trim_start_matches(is_punctuation);
    let core = rest.trim_end_matches(is_punctuation);
    let is_plain = core.bytes().all(|byte| byte.is_ascii_lowercase())
        || core.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'/' | b'-'));
    if is_plain {
        let (before, after) = (&text[..text.len() - rest.len()], &rest[core.len()..]);
        let segments =
            before.matches(is_punctuation).chain([core]).chain(after.matches(is_punctuation));
        return segments
            .filter(|segment| !segment.is_empty())
            .for_each(|segment| classify(segment, visit));
    }
    if core.starts_with("www.") || core.contains("://") || is_mail_address(core) {
        return visit(Piece::Filler(core));
    }
    // People leave out the space after a full stop.
    text.split_inclusive(['.', ':'])
        .flat_map(str::split_word_bounds)
        .for_each(|segment| classify(segment, visit));
}

fn is_mail_address(text: &str) -> bool {
    text.split_once('@')
        .is_some_and(|(_, host)| host.contains('.') && host.starts_with(char::is_alphabetic))
}

fn classify(segment: &str, visit: &mut impl FnMut(Piece)) {
    let word = segment.strip_suffix("'s").unwrap_or(segment);
    if word.len() > 1 && word.chars().any(char::is_alphabetic) {
        visit(Piece::Word(word));
    } else if word.chars().any(char::is_alphanumeric) {
        visit(Piece::Filler(word));
    } else if word.starts_with(['!', '?', '。', '؟', '।']) {
        visit(Piece::Stop);
    } else if !word.starts_with(['.', '-', '‐', '_', '\'', '"', '“', '”']) {
        visit(Piece::Filler(""));
    }
}

/// Whether a stretch between white space ends in a full stop that is no abbreviation's.
fn ends_sentence(text: &str) -> bool {
    let Some(before) = text.trim_end_matches(['"', '\'', '”', ')', ']']).strip_suffix('.') else {
        return false;
    };
    let last =
        before.rsplit(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
    let is_initial = last.len() == 1 && last.as_bytes()[0].is_ascii_alphabetic();
    !is_initial && !ABBREVIATIONS.contains(&last)
}
