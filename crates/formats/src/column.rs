use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// Past this many distinct values a column is ids, measurements or text, and repeats are too rare to
/// be worth looking for.
const MOST_SHARED_VALUES: usize = 1 << 12;

/// Many strings in one buffer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strings {
    pub bytes: Vec<u8>,
    pub ends: Vec<u32>,
}

impl Strings {
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    pub fn push(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }
}

#[derive(Debug, PartialEq)]
pub enum Codes {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

/// A column as the values it holds, and for each row which of them it has. Values may repeat.
#[derive(Debug, PartialEq)]
pub struct Column {
    pub name: String,
    /// A longer description, such as the wording of the question.
    pub label: Option<String>,
    pub values: Strings,
    pub codes: Codes,
}

pub(crate) struct ColumnBuilder {
    pub values: Strings,
    pub codes: Codes,
    known: HashTable<u32>,
    hasher: RandomState,
    /// Most survey answers are one digit, and skip the hash table.
    of_digit: [Option<u32>; 10],
}

impl ColumnBuilder {
    pub fn new() -> Self {
        Self {
            values: Strings::default(),
            codes: Codes::Narrow(Vec::new()),
            known: HashTable::new(),
            hasher: RandomState::default(),
            of_digit: [None; 10],
        }
    }

    #[inline]
    pub fn push(&mut self, cell: &[u8]) {
        let code = match cell {
            [digit @ b'0'..=b'9'] => *self.of_digit[usize::from(digit - b'0')]
                .get_or_insert_with(|| self.values.push(cell)),
            _ => self.code_of(cell.trim_ascii()),
        };
        match (&mut self.codes, u8::try_from(code)) {
            (Codes::Narrow(codes), Ok(narrow)) => codes.push(narrow),
            (Codes::Wide(codes), _) => codes.push(code),
            (Codes::Narrow(codes), Err(_)) => {
                self.codes =
                    Codes::Wide(codes.iter().map(|&code| code.into()).chain([code]).collect());
            }
        }
    }

    fn code_of(&mut self, cell: &[u8]) -> u32 {
        let Self { values, known, hasher, .. } = self;
        let is_full = known.len() >= MOST_SHARED_VALUES;
        if is_full && cell.len() > 4 {
            return values.push(cell);
        }
        let hash = hasher.hash_one(cell);
        if let Some(&code) = known.find(hash, |&code| values.get(code as usize) == cell) {
            return code;
        }
        let code = values.push(cell);
        if !is_full {
            known.insert_unique(hash, code, |&code| hasher.hash_one(values.get(code as usize)));
        }
        code
    }
}
