//! Seeded properties of writing and reading.

use dataset::{Column, Covariance, Data, Factor, ReadOptions, Table};
use ndarray::Array2;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{gzip, load, load_with};

/// Text with whatever is special to some format, but that no reader takes for missing.
const TEXT: &str = "[=@#'\"/<a-c-]{0,2}[a-cé][ ,;|\t\"a-c0-9]{0,4}[a-c>]";

fn column(name: String, rows: usize) -> impl Strategy<Value = Column> {
    use prop::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let number = prop_oneof![
        POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO,
        (-9999..9999).prop_map(|thousandths| f64::from(thousandths) / 1000.0),
        Just(f64::NAN),
    ];
    let other_name = name.clone();
    prop_oneof![
        vec(number, rows).prop_map(move |numbers| Column::numeric(&name, numbers)),
        vec(prop::option::of(TEXT), rows).prop_map(move |labels| {
            match labels.iter().any(Option::is_some) {
                true => Column::categorical(
                    &other_name,
                    Factor::from_labels(labels.iter().map(Option::as_deref)),
                ),
                false => Column::numeric(&other_name, vec![f64::NAN; rows]),
            }
        }),
    ]
}

fn tables() -> impl Strategy<Value = Table> {
    let names = btree_set(prop_oneof![4 => TEXT, 1 => "[0-9]{1,3}"], 2..6);
    let columns = |(names, rows): (std::collections::BTreeSet<String>, usize)| -> Vec<_> {
        names.into_iter().map(|name| column(name, rows)).collect()
    };
    (names, 1..8_usize)
        .prop_flat_map(columns)
        .prop_map(|columns| Table::new(columns).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_written_table_reads_back(table in tables(), packed: bool) {
        let mut csv = Vec::new();
        table.write_csv(&mut csv).unwrap();
        let text = String::from_utf8(csv.clone()).unwrap();
        let mut cells = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        prop_assert!(cells.records().all(|row| row.unwrap().iter().all(|cell| !cell.starts_with(['=', '@']))));

        let options = ReadOptions { wanted: table.names().map(String::from).collect(), ..ReadOptions::default() };
        let bytes = if packed { gzip(&csv) } else { csv };
        let read = dataset::read_from(bytes.as_slice(), &options);
        prop_assert_eq!(read.as_ref().ok().map(|loaded| loaded.data.digest()), Some(table.digest()), "{}{:?}", text, read);
    }

    #[test]
    fn a_written_covariance_reads_back(p in 2..6_usize, entries in vec(-1.0..1.0, 36), separator in "[ \t,;]") {
        let matrix = Array2::from_shape_fn((p, p), |(i, j)| if i == j { 1.5 } else { entries[6 * i.max(j) + i.min(j)] });
        let names: Vec<String> = (0..p).map(|i| format!("v{i}")).collect();
        let row = |i: usize| (0..=i).map(|j| matrix[[i, j]].to_string()).collect::<Vec<_>>().join(&separator) + "\n";
        let text = format!("99\n{}\n{}", names.join(&separator), (0..p).map(row).collect::<String>());
        prop_assert_eq!(load(text).unwrap().data, Data::Covariance(Covariance::new(names, 99, matrix).unwrap()));
    }

    #[test]
    fn any_text_gives_a_result_or_one_line(
        text in "(/covariance\n)?(2\n)?([12a,;\t \"#.é\n\r\\\\-]|NA|\n\n|Total|# ){0,40}",
        transpose: bool,
        keep_empty_rows: bool,
    ) {
        match load_with(text, |o| (o.transpose, o.keep_empty_rows) = (transpose, keep_empty_rows)) {
            Ok(loaded) => prop_assert!(loaded.data.rows() > 0 && !loaded.summary.contains('\n')),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }

    /// A quote in the first row sends the whole block to `csv`.
    #[test]
    fn rows_without_quotes_read_as_csv_reads_them(
        cells in vec(prop_oneof![
            8 => "[-+]?[0-9]{1,20}(\\.[0-9]{0,4})?(e-?[0-9]{1,3})?",
            2 => "|NA|\\*|#N/A|nan|inf|None|# a|//",
            1 => "[-0-9.eé ,\r\n]{0,3}",
        ], 8),
        separator in "[,;\t]",
        end in "\n|\r\n|\r",
    ) {
        let rows = cells.chunks(2).map(|row| row.join(&separator) + &end);
        let plain = format!("1{separator}2{end}").repeat(40);
        let rows = plain + &String::from_iter(rows);
        let read = |first: &str| {
            let loaded = load(format!("a{separator}b{end}{first}{separator}7{end}{rows}"));
            loaded.map(|loaded| loaded.data.digest()).map_err(|error| error.to_string())
        };
        prop_assert_eq!(read("5"), read("\"5\""));
    }
}
