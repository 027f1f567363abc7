//! SPSS .sav and .zsav files.

use crate::text::Csv;
use crate::{Decoded, Fault, Notes, Variable};
use ambers::{MissingSpec, SpssMetadata};
use arrow::array::{Array, AsArray};
use arrow::datatypes::{
    DataType, Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};
use std::io::Cursor;

const BATCH_ROWS: usize = 4096;

pub fn decode(file: &[u8]) -> Decoded {
    let damaged = |error| Fault::damaged("SPSS file", error);
    let mut scanner =
        ambers::scan_sav_from_reader(Cursor::new(file), BATCH_ROWS).map_err(damaged)?;
    let described = scanner.metadata().clone();
    let names = &described.variable_names;
    let missing = Vec::from_iter(names.iter().map(|name| missing_codes(&described, name)));
    let mut csv = Csv::new();
    names.iter().try_for_each(|name| csv.text(name))?;
    csv.end_row()?;
    while let Some(batch) = scanner.next_batch().map_err(damaged)? {
        for row in 0..batch.num_rows() {
            for (column, missing) in batch.columns().iter().zip(&missing) {
                write_cell(&mut csv, column, row, missing)?;
            }
            csv.end_row()?;
        }
    }
    let found = scanner.rows_read() as i64;
    if let Some(declared) = described.number_rows.filter(|&declared| declared > found) {
        return Err(Fault::damaged("SPSS file", format!("it has {found} of its {declared} rows")));
    }
    let weighting = described.weight_variable.iter().map(|name| {
        format!("SPSS weights this file by \"{name}\". That applies here only with --weights or --sampling-weights.")
    });
    let notes = Notes {
        variables: names.iter().map(|name| describe(&described, name)).collect(),
        encoding: Some(described.file_encoding.clone()),
        warnings: weighting.collect(),
        ..Notes::default()
    };
    Ok((csv.finish(), notes))
}

fn missing_codes<'a>(described: &'a SpssMetadata, name: &str) -> &'a [MissingSpec] {
    described.variable_missing_values.get(name).map_or(&[], Vec::as_slice)
}

fn describe(described: &SpssMetadata, name: &str) -> Variable {
    let end =
        |value: f64, open: &str| if value.abs() > 1e300 { open.into() } else { value.to_string() };
    let spelled = |code: &MissingSpec| match code {
        MissingSpec::Value(value) => value.to_string(),
        MissingSpec::Range { lo, hi } => {
            format!("{} to {}", end(*lo, "lowest"), end(*hi, "highest"))
        }
        MissingSpec::StringValue(text) => text.clone(),
    };
    let labels = described.value_labels(name).into_iter().flatten();
    Variable {
        label: described.label(name).unwrap_or_default().into(),
        value_labels: labels.map(|(value, label)| (value.to_string(), label.clone())).collect(),
        missing: missing_codes(described, name).iter().map(spelled).collect(),
    }
}

fn write_cell(
    csv: &mut Csv,
    column: &dyn Array,
    row: usize,
    missing: &[MissingSpec],
) -> Result<(), Fault> {
    match column.data_type() {
        _ if column.is_null(row) => csv.text(""),
        DataType::Float64 => {
            let number = column.as_primitive::<Float64Type>().value(row);
            let is_missing = missing.iter().any(|code| match code {
                MissingSpec::Value(value) => number == *value,
                MissingSpec::Range { lo, hi } => (*lo..=*hi).contains(&number),
                MissingSpec::StringValue(_) => false,
            });
            csv.number((!is_missing).then_some(number))
        }
        DataType::Date32 => csv.value(column.as_primitive::<Date32Type>().value_as_date(row)),
        DataType::Timestamp(..) => {
            csv.value(column.as_primitive::<TimestampMicrosecondType>().value_as_datetime(row))
        }
        DataType::Duration(_) => csv
            .number(Some(column.as_primitive::<DurationMicrosecondType>().value(row) as f64 / 1e6)),
        _ => {
            let text = column.as_string_view().value(row);
            let is_missing =
                |code: &MissingSpec| matches!(code, MissingSpec::StringValue(code) if code == text);
            csv.text(if missing.iter().any(is_missing) { "" } else { text })
        }
    }
}
