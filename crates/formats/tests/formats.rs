use latentkit_formats::csv::{CsvOptions, CsvReader, Table};
use latentkit_formats::numbers::{DecimalMark, parse_all};
use latentkit_formats::{BadFile, Codes, Strings, ldac, model_file};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

fn read(bytes: &[u8], delimiter: Option<u8>, chunk: usize) -> Result<Table, BadFile> {
    let mut reader = CsvReader::new(CsvOptions { delimiter, ..CsvOptions::default() });
    bytes.chunks(chunk).try_for_each(|chunk| reader.feed(chunk))?;
    reader.finish()
}

fn cell(table: &Table, row: usize, column: usize) -> &str {
    let column = &table.columns[column];
    let code = match &column.codes {
        Codes::Narrow(codes) => codes[row].into(),
        Codes::Wide(codes) => codes[row] as usize,
    };
    std::str::from_utf8(column.values.get(code)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, failure_persistence: None, ..Default::default() })]

    #[test]
    fn written_cells_are_read_back_with_their_lines(
        rows in vec(vec("[a1é한 ,;\t\"\n]{0,6}", 3), 1..12),
        delimiter in prop::sample::select(vec![",", ";", "\t"]),
        line_end in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let (mut text, mut lines) = (["a", "b", "c"].join(delimiter), Vec::new());
        for row in &rows {
            text += line_end;
            lines.push(1 + text.matches('\n').count() as u32);
            text += &Vec::from_iter(row.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))).join(delimiter);
        }
        let table = read(text.as_bytes(), None, 7).unwrap();
        prop_assert_eq!(&table.lines, &lines);
        for (i, row) in rows.iter().enumerate() {
            for (j, written) in row.iter().enumerate() {
                prop_assert_eq!(cell(&table, i, j), written.trim());
            }
        }
    }

    #[test]
    fn any_bytes_give_a_table_or_a_message(bytes in vec(prop_oneof![any::<u8>(), prop::sample::select(b",\"\r\n;\t 1*".to_vec())], 0..200)) {
        match read(&bytes, None, 50) {
            Ok(table) => (0..table.lines.len()).for_each(|row| (0..table.columns.len()).for_each(|j| _ = cell(&table, row, j))),
            Err(fault) => prop_assert!(fault.message.ends_with('.')),
        }
        prop_assert!(model_file::read(&bytes).is_err());
    }

    #[test]
    fn any_text_like_ldac_gives_counts_or_a_message(text in "([0-3] ?([0-9]{1,11}:?-?[0-9]{0,8} ?){0,3}\r?\n){0,5}") {
        let mut documents = 0;
        match ldac::read(text.as_bytes(), 1, |_| documents += 1) {
            Ok(()) => prop_assert_eq!(documents, text.lines().count()),
            Err(fault) => prop_assert_eq!(fault.line, Some(documents as u32 + 1)),
        }
    }
}

#[test]
fn chunk_boundaries_change_nothing_in_a_large_file() {
    let rows =
        (0..60_000).map(|i| format!("{i},\"two\r\nlines, \"\"{}\"\"\",é{}\r\n", i % 7, i % 300));
    let text = format!("id,text,level\r\n{}", String::from_iter(rows));
    let whole = read(text.as_bytes(), None, usize::MAX).unwrap();
    assert_eq!((whole.lines[59_999], cell(&whole, 59_999, 2)), (120_000, "é299"));
    assert_eq!(whole, read(text.as_bytes(), None, 1009).unwrap());

    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(whole.columns, read(&utf16, None, 1009).unwrap().columns);
}

#[test]
fn numbers_follow_their_decimal_mark() {
    let parse = |text: &str, mark| {
        let mut strings = Strings::default();
        strings.push(text.as_bytes());
        Some(parse_all(&strings, mark)[0]).filter(|value| !value.is_nan())
    };
    let cases = [
        ("1,234.5", Some(1234.5), None),
        ("1.234,5", None, Some(1234.5)),
        ("1,234", Some(1234.0), Some(1.234)),
        ("0,125", None, Some(0.125)),
        ("−1\u{a0}234", Some(-1234.0), Some(-1234.0)),
        ("1,5E-3", None, Some(0.0015)),
        ("1,2,3", None, None),
        ("inf", None, None),
        ("-", None, None),
        ("", None, None),
    ];
    for (text, with_point, with_comma) in cases {
        assert_eq!(
            (parse(text, DecimalMark::Point), parse(text, DecimalMark::Comma)),
            (with_point, with_comma),
            "{text}"
        );
    }
}
