//! Inputs of several blocks, and inputs past the limits.

use std::io::{self, Read};

use dataset::{Error, ReadOptions, limits};

use crate::{gzip, load, table};

const ROWS: usize = 200_000;

fn long(header: &str, row: impl Fn(usize) -> String) -> String {
    std::iter::once(header.to_owned())
        .chain((0..ROWS).map(row))
        .collect()
}

#[test]
fn blocks_join_up_around_quotes_and_line_ends() {
    let text = long("x,note,y\r\n", |i| {
        format!("{i}.5,\"line\r\nend {}\",{}\r\n", i % 7, 2 * i)
    });
    let table = table(text);
    let (x, notes) = (
        table.columns()[0].numbers().unwrap(),
        table.columns()[1].factor().unwrap(),
    );
    assert_eq!(x.len(), ROWS);
    assert!((0..ROWS).all(|i| x[i] == i as f64 + 0.5 && notes.codes[i] as usize == i % 7));
}

#[test]
fn a_late_fault_is_named_by_its_line() {
    for fault in ["oops,1\r\n", "1\r\n", "\"1,234\",1\r\n"] {
        let row = |i| {
            if i == 190_000 {
                fault.to_owned()
            } else {
                format!("{i}00,{i}\r\n")
            }
        };
        let error = load(long("x,y\r\n\r\n", row)).unwrap_err();
        assert!(
            matches!(error, Error::Line { line: 190_003, .. }),
            "{error}"
        );
    }
}

#[test]
fn a_column_that_turns_to_words_late_keeps_its_levels() {
    let label = |i| match i {
        ..80_000 => ["None", "2.0"][i % 2],
        _ => ["high", "2.0", "high", "high"][i % 4],
    };
    let table = table(long("dose,x\n", |i| format!("{},{i}.0000001\n", label(i))));
    let factor = table.columns()[0].factor().unwrap();
    assert_eq!(factor.levels, ["2.0", "high", "None"]);
    assert!((0..ROWS).all(|i| factor.label(i) == Some(label(i))));
}

#[test]
fn empty_rows_can_be_kept_in_place() {
    let options = ReadOptions {
        keep_empty_rows: true,
        ..ReadOptions::default()
    };
    let gaps = ["\n", ",\n", "# a remark\n", "\"\",\"\"\n"];
    let row = |i: usize| match i % 3 {
        0 => gaps[i % 4].to_owned(),
        _ => format!("{i},\"a\nb{}\"\n", i % 5),
    };
    let text = long("x,site\n", row) + ",\n" + &"\n".repeat(1_100_000);
    let table = dataset::read_from(text.as_bytes(), &options)
        .unwrap()
        .data
        .into_table()
        .unwrap();
    let [x, site] = table.columns() else { panic!() };
    assert_eq!(table.rows(), ROWS + 1);
    for i in 0..=ROWS {
        let is_gap = i % 3 == 0 || i == ROWS;
        assert_eq!([x.is_missing(i), site.is_missing(i)], [is_gap; 2]);
        assert!(is_gap || x.numbers().unwrap()[i] == i as f64);
    }
}

/// A stream that repeats its bytes for ever.
struct Endless(Vec<u8>, usize);

impl Read for Endless {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = (&self.0[self.1..]).read(out)?;
        self.1 = (self.1 + read) % self.0.len();
        Ok(read)
    }
}

fn limit_of(stream: impl Read) -> u64 {
    match dataset::read_from(stream, &ReadOptions::default()) {
        Err(Error::Limit { limit, .. }) => limit,
        other => panic!("{:?}", other.map(|loaded| loaded.summary)),
    }
}

#[test]
fn endless_input_is_refused_at_a_limit() {
    let packed = |text: &str| Endless(gzip(text.repeat(500_000).as_bytes()), 0);
    assert_eq!(limit_of(packed("x")), limits::LINE_BYTES);
    assert_eq!(limit_of(gzip(b"x\n").chain(packed("1\n"))), limits::ROWS);
    assert_eq!(limit_of("x,".repeat(100_001).as_bytes()), limits::COLUMNS);
    assert_eq!(
        limit_of(format!("9\n{}\n1\n", "x ".repeat(20_000)).as_bytes()),
        limits::CELLS
    );
}

#[test]
fn too_many_levels_are_refused() {
    let error = load(long("word\n", |i| format!("w{}\n", i % 100_001))).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`word` is over the limit of 100000 levels"),
        "{error}"
    );
}

#[test]
fn a_text_file_has_a_limit_too() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        gzip("a few words\n".repeat(100_000).as_bytes()).repeat(60),
    )
    .unwrap();
    assert!(matches!(
        dataset::read_text(&file),
        Err(Error::Limit {
            limit: limits::TEXT_BYTES,
            ..
        })
    ));
}
