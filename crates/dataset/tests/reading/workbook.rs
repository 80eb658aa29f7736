//! Workbooks, built here from their XML.

use std::io::{Cursor, Write};

use dataset::{Error, ReadOptions, limits};
use zip::write::SimpleFileOptions;

use crate::{clean, load, table};

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// A sheet from rows of cells split by `|`, with its first cell at B2. `'` marks a number as text,
/// `@` as a date and `~` as a duration.
fn sheet(rows: &str) -> String {
    let cell = |row: usize, (column, text): (char, &str)| match text {
        "" => String::new(),
        "#DIV/0!" => format!(r#"<c r="{column}{row}" t="e"><v>{text}</v></c>"#),
        _ if text.starts_with('@') => {
            format!(r#"<c r="{column}{row}" s="1"><v>{}</v></c>"#, &text[1..])
        }
        _ if text.starts_with('~') => {
            format!(r#"<c r="{column}{row}" s="2"><v>{}</v></c>"#, &text[1..])
        }
        _ if text.parse::<f64>().is_ok() => format!(r#"<c r="{column}{row}"><v>{text}</v></c>"#),
        _ => format!(
            r#"<c r="{column}{row}" t="inlineStr"><is><t>{}</t></is></c>"#,
            text.trim_start_matches('\'')
        ),
    };
    let row = |(row, line): (usize, &str)| {
        let cells: String = ('B'..)
            .zip(line.split('|'))
            .map(|text| cell(row, text))
            .collect();
        format!(r#"<row r="{row}">{cells}</row>"#)
    };
    (2..).zip(rows.lines()).map(row).collect()
}

/// A workbook whose sheets are named `Sheet0`, `Sheet1` and so on.
fn workbook(sheets: &[String]) -> Vec<u8> {
    with_merged(sheets, &[])
}

fn with_merged(sheets: &[String], ranges: &[&str]) -> Vec<u8> {
    let merged = ranges
        .iter()
        .map(|range| format!(r#"<mergeCell ref="{range}"/>"#));
    let merged = format!("<mergeCells>{}</mergeCells>", String::from_iter(merged));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let each = |xml: fn(usize) -> String| (0..sheets.len()).map(xml).collect::<String>();
    let listed = each(|i| format!(r#"<sheet name="Sheet{i}" sheetId="{i}" r:id="s{i}"/>"#));
    let related = each(|i| {
        format!(
            r#"<Relationship Id="s{i}" Type="{RELATIONS}/worksheet" Target="worksheets/{i}.xml"/>"#
        )
    });
    add(
        "_rels/.rels",
        format!(
            r#"<Relationships><Relationship Id="w" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
        ),
    );
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#),
    );
    add(
        "xl/_rels/workbook.xml.rels",
        format!("<Relationships>{related}</Relationships>"),
    );
    add(
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="46"/></cellXfs></styleSheet>"#
            .into(),
    );
    for (i, rows) in sheets.iter().enumerate() {
        add(
            &format!("xl/worksheets/{i}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        );
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_sheet_gives_the_clean_table() {
    let rows = "Rents\n\nrent|floor area|town|when\n1234.5|50|Köln|@45000\n980|'-7|São Paulo|@45000\n# note\n\
                #DIV/0!|61|Köln\n2100.25|80.5|None|@45001.5\n0.125|44|Köln|@45002";
    let loaded = load(workbook(&[String::new(), sheet(rows)])).unwrap();
    assert_eq!(loaded.data.digest(), clean().digest());
    assert_eq!(
        loaded.notes[0],
        "read the sheet `Sheet1`, one of 2; choose another with --sheet"
    );
}

#[test]
fn merged_cells_hold_their_value_below_the_header() {
    let rows = "Yields\n\nsite|low|high\nnorth|1.5|2\n|3|\n|4|7\nsouth|6|9\n|8|5\nSource: survey";
    let ranges = ["B2:D3", "B5:B7", "C6:D6", "B8:B9", "B10:D10"];
    let loaded = load(with_merged(&[sheet(rows)], &ranges)).unwrap();
    let filled = "site,low,high\nnorth,1.5,2\nnorth,3,3\nnorth,4,7\nsouth,6,9\nsouth,8,5\n";
    assert_eq!(loaded.data.table().unwrap(), &table(filled));
    assert!(loaded.notes[1].starts_with("skipped line 10, a footer"));
}

#[test]
fn durations_are_seconds_and_a_late_date_is_a_date() {
    let table = table(workbook(&[sheet(
        "took|until\n~1.5|@2958465\n~0.00001|@45000\n~0.25|@45000",
    )]));
    assert_eq!(table.columns().len(), 1);
    assert_eq!(
        table.columns()[0].numbers().unwrap(),
        [129_600.0, 0.864, 21_600.0]
    );
}

#[test]
fn a_sheet_is_chosen_by_name_or_number() {
    let bytes = workbook(&[sheet("a\n1"), sheet("b\n1")]);
    let name = |sheet: &str| {
        let options = ReadOptions {
            sheet: Some(sheet.into()),
            ..ReadOptions::default()
        };
        let loaded = dataset::read_from(bytes.as_slice(), &options);
        loaded.map_or_else(
            |error| error.to_string(),
            |loaded| loaded.data.names().concat(),
        )
    };
    assert_eq!(
        ["sheet1", "1", "3"].map(name),
        ["b", "a", "there is no sheet `3`; use one of Sheet0, Sheet1"]
    );
}

#[test]
fn stored_numbers_keep_their_value_beside_decimal_commas() {
    let table = table(workbook(&[sheet("a|b\n1.234|2,5")]));
    assert!(
        table
            .columns()
            .iter()
            .map(|column| column.numbers().unwrap()[0])
            .eq([1.234, 2.5])
    );
}

#[test]
fn an_error_names_the_row_of_the_sheet() {
    let error = load(workbook(&[sheet("a|b\n\n1|2\n3|low\n5|6")])).unwrap_err();
    assert!(matches!(error, Error::Line { line: 5, .. }), "{error}");
}

#[test]
fn a_far_cell_or_a_huge_part_is_refused() {
    let far = sheet("a\n1") + r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    assert!(matches!(
        load(workbook(&[far])),
        Err(Error::Limit {
            limit: limits::CELLS,
            ..
        })
    ));

    // The unpacked size is 24 bytes into an entry of the archive's directory.
    let mut bytes = workbook(&[sheet("a\n1")]);
    let entry = bytes
        .windows(4)
        .position(|window| window == b"PK\x01\x02")
        .unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert!(matches!(
        load(bytes),
        Err(Error::Limit {
            limit: limits::WORKBOOK_BYTES,
            ..
        })
    ));
}
