//! LDA-C: a document per line, as its number of different words and then `word:count` for each.

use crate::BadFile;

/// Word numbers index arrays, so one wild number must not ask for gigabytes.
const MOST_WORDS: u32 = 10_000_000;
const MOST_MENTIONS: u32 = 1_000_000;

/// Calls `visit` with each document's words and their counts. `first_line` numbers the messages.
pub fn read(
    text: &[u8],
    first_line: u32,
    mut visit: impl FnMut(&mut Vec<(u32, u32)>),
) -> Result<(), BadFile> {
    let mut entries = Vec::new();
    for (number, line) in (first_line..).zip(text.split(|&byte| byte == b'\n')) {
        let mut fields = line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        let Some(first) = fields.next() else { continue };
        let refuse = |field: &[u8], wanted: &str| {
            let shown = String::from_utf8_lossy(&field[..field.len().min(40)]);
            BadFile::at(
                number,
                format!("\"{shown}\" is not {wanted}. A line of LDA-C looks like: 2 0:3 17:1"),
            )
        };
        let declared = whole(first, u32::MAX).ok_or_else(|| refuse(first, "a number of words"))?;
        entries.clear();
        for field in fields {
            let entry = field.iter().position(|&byte| byte == b':').and_then(|colon| {
                whole(&field[..colon], MOST_WORDS).zip(whole(&field[colon + 1..], MOST_MENTIONS))
            });
            entries.push(entry.ok_or_else(|| {
                refuse(field, "a word's number (up to 10 million) and its count (up to a million)")
            })?);
        }
        if entries.len() != declared as usize {
            let message = format!(
                "The line says that it has {declared} words, but has {}. The file may be cut off.",
                entries.len()
            );
            return Err(BadFile::at(number, message));
        }
        visit(&mut entries);
    }
    Ok(())
}

fn whole(digits: &[u8], most: u32) -> Option<u32> {
    std::str::from_utf8(digits).ok()?.parse().ok().filter(|&value| value <= most)
}
