//! File formats: thin calls into the crates that decode them.

mod column;
pub mod csv;
pub mod encoding;
pub mod ldac;
pub mod model_file;
pub mod numbers;

pub use column::{Codes, Column, Strings};

/// What is wrong with a file and what to do about it, in words for the user.
#[derive(Debug, PartialEq)]
pub struct BadFile {
    pub line: Option<u32>,
    pub message: String,
}

impl BadFile {
    fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }
}
