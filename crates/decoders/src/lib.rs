//! Turns the formats that need a large library into plain text, which the main reader then takes
//! like any other file. It is a WebAssembly module of its own on every back end: it loads only when
//! needed, and a damaged file can neither crash the process nor take more than the module's memory.

mod matrix_market;
mod spss;
mod stata;
mod text;
mod workbook;

use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Deserialize)]
struct Request {
    format: Format,
    sheet: Option<String>,
    encoding: Option<String>,
}

#[derive(Deserialize)]
enum Format {
    #[serde(rename = "workbook")]
    Workbook,
    #[serde(rename = "SPSS")]
    Spss,
    #[serde(rename = "Stata")]
    Stata,
    #[serde(rename = "Matrix Market")]
    MatrixMarket,
}

/// What the text cannot hold. `Notes` in ts/io/formats/decoders.ts mirrors it.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Notes {
    variables: Vec<Variable>,
    encoding: Option<String>,
    sheet: Option<String>,
    sheets: Vec<String>,
    last_row: Option<u32>,
    matrix_columns: Option<usize>,
    warnings: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Variable {
    label: String,
    value_labels: Vec<(String, String)>,
    /// The codes that the file declares missing. Their cells are left empty.
    missing: Vec<String>,
}

#[derive(Serialize)]
struct Fault {
    message: String,
    line: Option<u32>,
}

impl Fault {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), line: None }
    }

    fn damaged(kind: &str, detail: impl std::fmt::Display) -> Self {
        Self::new(format!(
            "This {kind} is damaged or cut off ({detail}). Save or download it again."
        ))
    }
}

type Decoded = Result<(Vec<u8>, Notes), Fault>;

thread_local! {
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Hands over the file.
#[wasm_bindgen]
pub fn give(file: Vec<u8>) {
    BYTES.set(file);
}

/// Takes a `Request`, and returns `{"Ok": notes}` or `{"Err": fault}`.
#[wasm_bindgen]
pub fn call(request: &str) -> String {
    let Request { format, sheet, encoding } =
        serde_json::from_str(request).expect("the request is well formed");
    let file = BYTES.take();
    let decoded = match format {
        Format::Workbook => workbook::decode(&file, sheet.as_deref()),
        Format::Spss => spss::decode(&file),
        Format::Stata => stata::decode(&file, encoding.as_deref()),
        Format::MatrixMarket => matrix_market::decode(&file),
    };
    let reply = decoded.map(|(text, notes)| {
        BYTES.set(text);
        notes
    });
    serde_json::to_string(&reply).expect("a reply is plain JSON")
}

/// The text of the last reply, once.
#[wasm_bindgen]
pub fn take() -> Option<Vec<u8>> {
    Some(BYTES.take()).filter(|text| !text.is_empty())
}
