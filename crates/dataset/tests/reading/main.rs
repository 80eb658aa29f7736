//! The readers, through the crate's public interface.

mod codes;
mod columns;
mod covariance;
mod encodings;
mod forms;
mod labels;
mod large;
mod layouts;
mod messages;
mod round_trip;
mod saved;
mod workbook;

use dataset::{Column, Error, Factor, Loaded, ReadOptions, Table};

fn load(bytes: impl AsRef<[u8]>) -> Result<Loaded, Error> {
    dataset::read_from(bytes.as_ref(), &ReadOptions::default())
}

fn load_with(
    bytes: impl AsRef<[u8]>,
    change: impl FnOnce(&mut ReadOptions),
) -> Result<Loaded, Error> {
    let mut options = ReadOptions::default();
    change(&mut options);
    dataset::read_from(bytes.as_ref(), &options)
}

/// The levels of the first column.
#[track_caller]
fn levels(loaded: Result<Loaded, Error>) -> Vec<String> {
    let table = loaded.unwrap().data.into_table().unwrap();
    table.columns()[0].factor().unwrap().levels.clone()
}

#[track_caller]
fn table(bytes: impl AsRef<[u8]>) -> Table {
    load(bytes).unwrap().data.into_table().unwrap()
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}

/// The table that every saved form of the sample should give.
fn clean() -> Table {
    let towns = ["Köln", "São Paulo", "Köln", "None", "Köln"];
    let columns = vec![
        Column::numeric("rent", vec![1234.5, 980.0, f64::NAN, 2100.25, 0.125]),
        Column::numeric("floor area", vec![50.0, -7.0, 61.0, 80.5, 44.0]),
        Column::categorical("town", Factor::from_labels(towns.map(Some))),
    ];
    Table::new(columns).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
