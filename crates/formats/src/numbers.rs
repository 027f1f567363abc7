//! Numbers as spreadsheets write them in any locale.

use crate::Strings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// Each value as a number under this decimal mark, or NaN.
pub fn parse_all(values: &Strings, mark: DecimalMark) -> Vec<f64> {
    let parse =
        |bytes| parse(std::str::from_utf8(bytes).ok()?, mark).filter(|value| value.is_finite());
    // Adding zero turns −0 into 0.
    values.iter().map(|bytes| parse(bytes).map_or(f64::NAN, |value| value + 0.0)).collect()
}

fn parse(text: &str, mark: DecimalMark) -> Option<f64> {
    if (mark == DecimalMark::Point || !text.contains('.'))
        && let Ok(value) = text.parse()
    {
        return Some(value);
    }
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let text = text.trim();
    let digits = text.strip_prefix(['-', '−', '–']);
    let sign = if digits.is_some() { "-" } else { "" };
    let (whole, fraction) =
        digits.unwrap_or(text).split_once(decimal).unwrap_or((digits.unwrap_or(text), ""));
    let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    if let [first, rest @ ..] = groups.as_slice()
        && !rest.is_empty()
        && (!(1..=3).contains(&first.len())
            || first.starts_with('0')
            || rest.iter().any(|group| group.len() != 3))
    {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{}{point}{fraction}", groups.concat()).parse().ok()
}
