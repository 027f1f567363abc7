//! Stata .dta files.

use crate::text::Csv;
use crate::{Decoded, Fault, Notes, Variable};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use dta::stata::dta::{
    dta_error::DtaError, dta_reader::DtaReader, long_string_table::LongStringTable,
    record_reader::RecordReader, value::Value, value_label_table::ValueLabelTable,
};
use dta::stata::stata_long::StataLong;
use dta::stata::temporal::chrono_adapter::{StataTemporal, temporal_from_value};
use encoding_rs::{Encoding, WINDOWS_1252};

impl From<DtaError> for Fault {
    fn from(error: DtaError) -> Self {
        Self::damaged("Stata file", error)
    }
}

pub fn decode(file: &[u8], encoding: Option<&str>) -> Decoded {
    let given = encoding.and_then(|label| Encoding::for_label(label.as_bytes()));
    let (text, notes) = decode_as(file, given)?;
    if given.is_some() || notes.encoding.as_deref() != Some(WINDOWS_1252.name()) {
        return Ok((text, notes));
    }
    // Before Stata 14, a file does not say what its encoding is. Windows-1252 loses no byte.
    let sample = String::from_utf8_lossy(&text[..text.len().min(1 << 20)]).into_owned()
        + &serde_json::to_string(&notes.variables).unwrap_or_default();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let is_ascii = !detector.feed(&WINDOWS_1252.encode(&sample).0, false);
    match detector.guess(None, Utf8Detection::Allow) {
        guess if is_ascii || guess == WINDOWS_1252 => Ok((text, notes)),
        guess => decode_as(file, Some(guess)),
    }
}

fn records<'a>(
    file: &'a [u8],
    encoding: Option<&'static Encoding>,
) -> Result<RecordReader<&'a [u8]>, Fault> {
    let reader = encoding.map_or(DtaReader::new(), |encoding| DtaReader::new().encoding(encoding));
    let mut characteristics = reader.from_reader(file).read_header()?.read_schema()?;
    characteristics.skip_to_end()?;
    Ok(characteristics.into_record_reader()?)
}

/// Long texts and value labels come after the rows that refer to them.
fn tail(mut rows: RecordReader<&[u8]>) -> Result<(LongStringTable, ValueLabelTable), Fault> {
    let (mut texts, mut labels) = (LongStringTable::for_reading(), ValueLabelTable::new());
    rows.skip_to_end()?;
    let mut long_strings = rows.into_long_string_reader()?;
    long_strings.read_remaining_into(&mut texts)?;
    long_strings.into_value_label_reader()?.read_remaining_into(&mut labels)?;
    Ok((texts, labels))
}

/// Stata's own commands store days and months as floats, which the library takes only for times.
fn as_date(value: &Value, format: &str) -> Option<StataTemporal> {
    temporal_from_value(value, format).or_else(|| {
        let number = match value {
            Value::Float(number) => number.present()?.into(),
            Value::Double(number) => number.present()?,
            _ => return None,
        };
        let whole = StataLong::Present(number.floor().clamp(-1e9, 1e9) as i32);
        temporal_from_value(&Value::Long(whole), format)
    })
}

fn decode_as(file: &[u8], encoding: Option<&'static Encoding>) -> Decoded {
    let (texts, labels) = tail(records(file, encoding)?)?;
    let mut rows = records(file, encoding)?;
    let (variables, encoding) = (rows.schema().variables().to_vec(), rows.encoding());
    if variables.is_empty() {
        return Err(Fault::new("The file has no variables. Check that it is the right one."));
    }
    let mut csv = Csv::new();
    variables.iter().try_for_each(|variable| csv.text(variable.name()))?;
    csv.end_row()?;
    while let Some(record) = rows.read_record()? {
        for (variable, value) in variables.iter().zip(record.values()) {
            match (as_date(value, variable.format()), value) {
                (Some(StataTemporal::Date(date)), _) => csv.value(Some(date)),
                (Some(StataTemporal::DateTime(moment)), _) => csv.value(Some(moment)),
                (Some(StataTemporal::YearMonth { year, month }), _) => {
                    csv.text(&format!("{year}-{month:02}"))
                }
                (Some(StataTemporal::YearQuarter { year, quarter }), _) => {
                    csv.text(&format!("{year}-{:02}", 3 * quarter - 2))
                }
                (_, Value::Byte(number)) => csv.value(number.present()),
                (_, Value::Int(number)) => csv.value(number.present()),
                (_, Value::Long(number)) => csv.value(number.present()),
                (_, Value::Float(number)) => csv.value(number.present()),
                (_, Value::Double(number)) => csv.number(number.present()),
                (_, Value::String(text)) => csv.text(text),
                (_, Value::LongStringRef(reference)) => {
                    let text = texts.get(reference);
                    let bytes = text.as_ref().map_or(&[][..], |text| text.data());
                    csv.text(encoding.decode_without_bom_handling(bytes).0.trim_end_matches('\0'))
                }
            }?;
        }
        csv.end_row()?;
    }
    let describe = |variable: &dta::stata::dta::variable::Variable| {
        let entries = labels.get(variable.value_label_name()).map_or(&[][..], |set| set.entries());
        Variable {
            label: variable.label().into(),
            value_labels: entries
                .iter()
                .map(|entry| (entry.value().to_string(), entry.label().into()))
                .collect(),
            missing: Vec::new(),
        }
    };
    let notes = Notes {
        variables: variables.iter().map(describe).collect(),
        encoding: Some(encoding.name().into()),
        ..Notes::default()
    };
    Ok((csv.finish(), notes))
}
