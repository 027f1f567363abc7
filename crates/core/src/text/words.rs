use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Splitting {
    /// Unicode word boundaries, in lower case, without numbers or single Latin letters.
    Words,
    /// White space alone, for text that is already prepared.
    WhiteSpace,
}

impl Splitting {
    /// Calls `visit` with each word of a stretch of text that holds no white space.
    pub fn split(self, chunk: &str, mut visit: impl FnMut(&str)) {
        if self == Self::WhiteSpace {
            return visit(&chunk.nfc().collect::<String>());
        }
        // People type apostrophes in many ways, and leave out the space after a full stop.
        let plain = chunk.replace(['’', '‘', '`', '´', 'ʼ'], "'");
        let lower = if plain.is_ascii() { plain } else { plain.nfkc().collect() }.to_lowercase();
        for word in lower.split(['.', ':']).flat_map(str::unicode_words) {
            let word = word.strip_suffix("'s").unwrap_or(word);
            if word.len() > 1 && word.chars().any(char::is_alphabetic) {
                visit(word);
            }
        }
    }
}
