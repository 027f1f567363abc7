//! Text repeats itself, so each stretch between white space is split into words only once.

use foldhash::HashMap;

const INLINE: usize = 3;
/// A one in each of 16 bytes.
const ONES: u128 = u128::MAX / 255;

/// The words of a chunk: up to `INLINE` of them, or else where they start in `Chunks::spilled`.
#[derive(Clone, Copy)]
struct Words {
    count: u32,
    inline: [u32; INLINE],
}

#[derive(Default)]
pub struct Chunks {
    /// Most chunks are short enough to be their own key, which spares a visit to memory.
    short: HashMap<u128, Words>,
    long: HashMap<Box<str>, Words>,
    spilled: Vec<u32>,
    /// Whether one number is as good as another of its shape. That nearly halves the chunks of news.
    pub merges_numbers: bool,
}

/// The first 16 bytes, or all of them and then zeros.
#[inline(always)]
fn head_of(bytes: &[u8]) -> u128 {
    #[cold]
    fn padded(bytes: &[u8]) -> u128 {
        bytes.iter().rfold(0, |head, &byte| head << 8 | u128::from(byte))
    }
    bytes.first_chunk().map_or_else(|| padded(bytes), |head| u128::from_le_bytes(*head))
}

/// How many bytes come before the first space or control character.
#[inline]
pub fn chunk_length(bytes: &[u8]) -> usize {
    // All 16 bytes at once, since a loop would be mispredicted at the end of every word.
    let head = head_of(bytes);
    match head.wrapping_sub(ONES * 0x21) & !head & (ONES * 0x80) {
        0 => bytes.iter().position(|&byte| byte <= b' ').unwrap_or(bytes.len()),
        spaces => spaces.trailing_zeros() as usize / 8,
    }
}

/// The bytes with each digit made a zero, unless there is a letter among them.
#[inline(always)]
fn shape_of_number(bytes: u128) -> u128 {
    let digits =
        (bytes.wrapping_add(ONES * 0x50) ^ bytes.wrapping_add(ONES * 0x46)) & (ONES * 0x80);
    if bytes & (ONES * 0xc0) == 0 { bytes & !((digits >> 3) - (digits >> 7)) } else { bytes }
}

impl Chunks {
    /// Adds the words of the first `length` bytes of `rest` to `tokens`. `split` adds those of a new chunk.
    #[inline(always)]
    pub fn push(
        &mut self,
        rest: &str,
        length: usize,
        tokens: &mut Vec<u32>,
        split: impl FnOnce(&str, &mut Vec<u32>),
    ) {
        let key = (length < 16).then(|| head_of(rest.as_bytes()) & ((1 << (8 * length)) - 1));
        let key = key.map(|key| if self.merges_numbers { shape_of_number(key) } else { key });
        let known = match key {
            Some(key) => self.short.get(&key),
            None => self.long.get(&rest[..length]),
        };
        let before = tokens.len();
        match known {
            Some(words) if words.count as usize <= INLINE => {
                tokens.extend_from_slice(&words.inline);
                tokens.truncate(before + words.count as usize);
            }
            Some(&Words { count, inline: [start, ..] }) => {
                tokens.extend_from_slice(&self.spilled[start as usize..][..count as usize]);
            }
            None => {
                split(&rest[..length], tokens);
                self.remember(&rest[..length], key, &tokens[before..]);
            }
        }
    }

    #[cold]
    fn remember(&mut self, chunk: &str, key: Option<u128>, found: &[u32]) {
        let mut words =
            Words { count: found.len() as u32, inline: [self.spilled.len() as u32; INLINE] };
        match words.inline.get_mut(..found.len()) {
            Some(inline) => inline.copy_from_slice(found),
            None => self.spilled.extend_from_slice(found),
        }
        match key {
            Some(key) => self.short.insert(key, words),
            None => self.long.insert(chunk.into(), words),
        };
    }
}
