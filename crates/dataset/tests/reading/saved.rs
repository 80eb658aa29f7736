//! Seeded random tables, saved in random forms, read back the same. Most span several blocks.

use dataset::{Column, Factor, Table, Values};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{gzip, load_with};

const BARE: [&str; 5] = ["north", "Zürich", "Größe", "#12", "b-2"];
const AWKWARD: [&str; 7] = [
    "# 1",
    "a, b; c",
    "5\" pot",
    "São Paulo",
    "said, \"no\"",
    "two\nlines",
    "x\n\ny\nz",
];

fn random_table(stream: &mut ChaCha8Rng, form: &Form) -> Table {
    let rows = *[60, 9000, 30_000].choose(stream).unwrap();
    // The separator is judged by the first lines, which the first row of a turned table would fill.
    let awkward = AWKWARD.len() - 2 * usize::from(form.is_transposed);
    let labels = [&BARE[..], &AWKWARD[..stream.random_range(0..=awkward)]].concat();
    let column = |position: usize| {
        let (name, kind) = (format!("v{position}"), stream.random_range(0..4));
        // The second column is full and numeric, so that no row is empty and the header is plain.
        let gaps = if position == 1 { 0.0 } else { 0.03 };
        if kind == 0 && position != 1 {
            let label = |_| {
                labels
                    .choose(stream)
                    .copied()
                    .filter(|_| !stream.random_bool(gaps))
            };
            return Column::categorical(name, Factor::from_labels((0..rows).map(label)));
        }
        let number = |_| match kind {
            _ if stream.random_bool(gaps) => f64::NAN,
            1 => f64::from(stream.random_range(-9..99)),
            2 => f64::from(stream.random_range(-99_999..99_999)) / 100.0,
            _ => stream.random_range(-1.0..1.0),
        };
        Column::numeric(name, (0..rows).map(number).collect())
    };
    Table::new((0..5).map(column).collect()).unwrap()
}

#[derive(Debug)]
struct Form {
    separator: &'static str,
    line_end: &'static str,
    missing: &'static str,
    quote: &'static str,
    mark: &'static str,
    above: &'static str,
    between: &'static str,
    encoding: &'static str,
    quotes_all: bool,
    is_packed: bool,
    is_transposed: bool,
}

impl Form {
    fn random(stream: &mut ChaCha8Rng) -> Self {
        let mut one_of = |choices: &[&'static str]| *choices.choose(stream).unwrap();
        let separator = one_of(&[",", ",", ";", "\t", "|", ", ", " ", "   "]);
        Self {
            separator,
            line_end: one_of(&["\n", "\n", "\r\n", "\r"]),
            missing: one_of(&[
                "NA",
                "#N/A",
                if separator.starts_with(' ') { "*" } else { "" },
            ]),
            quote: one_of(&["\"\"", "\\\""]),
            mark: one_of(&[".", ".", ","]),
            above: one_of(&["", "", "Results\n\n", "# made today\n"]),
            between: one_of(&["", "", "\n", "# remark\n"]),
            encoding: one_of(&["utf-8", "utf-8", "marked", "utf-16", "windows-1252"]),
            quotes_all: stream.random_bool(0.2),
            is_packed: stream.random_bool(0.2),
            is_transposed: stream.random_bool(0.15),
        }
    }

    fn cell(&self, column: &Column, row: Option<usize>) -> String {
        let text = match (row, &column.values) {
            (None, _) => column.name.clone(),
            (Some(row), _) if column.is_missing(row) => return self.missing.into(),
            (Some(row), Values::Numeric(x)) => x[row].to_string().replace('.', self.mark),
            (Some(row), Values::Categorical(factor)) => factor.label(row).unwrap().into(),
        };
        let is_special = |c| "\"\n".contains(c) || self.separator.contains(c);
        match self.quotes_all || text.contains(is_special) {
            true => format!("\"{}\"", text.replace('"', self.quote)),
            false => text,
        }
    }

    fn bytes(&self, table: &Table) -> Vec<u8> {
        let rows = || [None].into_iter().chain((0..table.rows()).map(Some));
        let columns = || table.columns().iter();
        let lines: Vec<Vec<String>> = match self.is_transposed {
            true => columns()
                .map(|x| rows().map(|row| self.cell(x, row)).collect())
                .collect(),
            false => rows()
                .map(|row| columns().map(|x| self.cell(x, row)).collect())
                .collect(),
        };
        let mut text = self.above.to_owned();
        for (line, cells) in lines.iter().enumerate() {
            text += &(cells.join(self.separator) + "\n");
            text += if line % 5000 == 2 { self.between } else { "" };
        }
        let text = text.replace('\n', self.line_end);
        let marked = format!("\u{feff}{text}");
        let bytes = match self.encoding {
            "marked" => marked.into_bytes(),
            "utf-16" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "windows-1252" => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
            _ => text.into_bytes(),
        };
        if self.is_packed { gzip(&bytes) } else { bytes }
    }
}

#[test]
fn a_table_reads_back_from_any_form() {
    for seed in 0..120 {
        let stream = &mut ChaCha8Rng::seed_from_u64(seed);
        let form = Form::random(stream);
        let table = random_table(stream, &form);
        let loaded = load_with(form.bytes(&table), |o| o.transpose = form.is_transposed);
        let read = loaded.map(|loaded| loaded.data.digest());
        let read = read.map_err(|error| error.to_string());
        assert_eq!(read, Ok(table.digest()), "seed {seed}, {form:?}");
    }
}

#[test]
fn the_first_variable_of_a_transposed_file_may_end_in_gaps() {
    let turned = |text: &str| load_with(text, |o| o.transpose = true).unwrap().data;
    for (gaps, plain) in [
        ("a,1.5,2.5,,\nb,3,5,4,8\n", "a,b\n1.5,3\n2.5,5\n,4\n,8\n"),
        ("a,1.5,,,\nb,3,5,4,8\n", "a,b\n1.5,3\n,5\n,4\n,8\n"),
        (
            "a,x,y,x,\nb,u,u,v,v\nc,3,5,4,8\n",
            "a,b,c\nx,u,3\ny,u,5\nx,v,4\n,v,8\n",
        ),
    ] {
        let plain = load_with(plain, |_| ()).unwrap().data;
        assert_eq!(turned(gaps).digest(), plain.digest(), "{gaps}");
    }
}
