//! One table, saved in the ways that people save it.

use dataset::{DecimalMark, ReadOptions};

use crate::{clean, gzip, load, table};

const CSV: &str = "rent,floor area,town\n1234.5,50,Köln\n980,-7,São Paulo\nNA,61,Köln\n2100.25,80.5,None\n0.125,44,Köln\n";

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let loaded = load(&bytes).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    assert_eq!(
        loaded.data.digest(),
        clean().digest(),
        "{shown}\n{loaded:?}"
    );
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines()
        .enumerate()
        .map(|(i, line)| change(i, line) + "\n")
        .collect()
}

fn quoted(separator: &str) -> String {
    each_line(CSV, |_, line| {
        format!("\"{}\"", line.replace(',', &format!("\"{separator}\"")))
    })
}

#[test]
fn separators_quotes_and_spaces() {
    for separator in [",", "\t", ";", "|", " , ", ", "] {
        assert_clean(CSV.replace(',', separator));
        assert_clean(quoted(separator));
    }
    assert_clean(quoted(" "));
    assert_clean(each_line(&quoted("  \t "), |i, line| {
        format!("{}{line} ", " ".repeat(i))
    }));
}

#[test]
fn line_ends_encodings_and_gzip() {
    assert_clean(CSV.replace('\n', "\r\n"));
    assert_clean(CSV.replace('\n', "\r"));
    assert_clean(CSV.trim_end());
    let marked = format!("\u{feff}{CSV}");
    assert_clean(&marked);
    assert_clean(
        marked
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_clean(
        marked
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>(),
    );
    assert_clean(encoding_rs::WINDOWS_1252.encode(CSV).0);
    assert_clean(gzip(CSV.as_bytes()));
}

#[test]
fn paths_are_read_whatever_their_extension() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("DATA.CSV.GZ");
    std::fs::write(
        &path,
        gzip(
            &encoding_rs::WINDOWS_1252
                .encode(&CSV.replace('\n', "\r\n"))
                .0,
        ),
    )
    .unwrap();
    let loaded = dataset::read(&path, &ReadOptions::default()).unwrap();
    assert_eq!(loaded.data.digest(), clean().digest());
    assert_eq!(
        dataset::read_text(&path).unwrap(),
        CSV.replace('\n', "\r\n")
    );
}

#[test]
fn lines_that_are_not_rows() {
    for above in [
        "\n\n",
        ",,\n",
        "# a, b, c\n",
        "//x,y,z\n",
        "#made today\n",
        "Rents\n",
        "Rents,,\n,,\n",
        "Rents, 2020\n",
        "a, b, c\n\n",
        "2020\n",
    ] {
        assert_clean(format!("{above}{CSV}"));
    }
    for between in ["", ",,", " , ,", "# 1,2,3", "// note", "#note", "#note,,"] {
        assert_clean(CSV.replace('\n', &format!("\n{between}\n")));
    }
    assert_clean(format!("sep=;\n{}", CSV.replace(',', ";")));
}

#[test]
fn columns_that_are_not_data() {
    assert_clean(CSV.replace('\n', ",\n"));
    assert_clean(each_line(CSV, |_, line| format!(",,{line}")));
    let with_first = |name: &str, cell: fn(usize) -> String| {
        each_line(CSV, |i, line| {
            if i == 0 {
                format!("{name}{line}")
            } else {
                format!("{},{line}", cell(i))
            }
        })
    };
    assert_clean(each_line(CSV, |i, line| {
        format!("{line}{}", if i == 0 { "" } else { "," })
    }));
    assert_clean(with_first(",", |i| (7 * i).to_string()));
    assert_clean(with_first("", |i| format!("\"{}\"", 7 * i)));
    assert_clean(with_first("#,", |i| i.to_string()));
    assert_clean(with_first("Unnamed: 0,", |i| (i - 1).to_string()));
    assert_clean(with_first("id,", |i| format!("#{i}")));
    assert_clean(with_first("empty,", |_| "NA".into()));
    for date in [
        |i| format!("2024-01-0{}", i % 2 + 1),
        |i| format!("{}/31/24 9:30", i % 2 + 1),
        |i| format!("{}.1.2024", i % 2 + 1),
        |i| format!("\"Jan {}, 2024\"", i % 2 + 1),
        |i| format!("2024-01-0{}T10:00:00Z", i % 2 + 1),
    ] {
        assert_clean(with_first("when,", date));
    }
}

#[test]
fn spellings_of_missing() {
    for missing in [
        "", "N/A", "NaN", "null", "*", "#DIV/0!", "#N/A", "#NAME?", "None", "?", ".",
    ] {
        assert_clean(CSV.replace("NA", missing));
    }
}

#[test]
fn decimal_commas_and_thousands() {
    let commas = CSV.replace(',', ";").replace('.', ",");
    assert_clean(&commas);
    assert_clean(commas.replace(';', "\t"));
    assert_clean(
        commas
            .replace("1234", "1.234")
            .replace("2100", "2\u{a0}100"),
    );
    assert_clean(quoted(",").replace('.', ","));
    assert_clean(
        quoted(",")
            .replace("1234", "1,234")
            .replace("2100", "2'100")
            .replace('-', "−"),
    );
}

#[test]
fn other_numbers_or_the_option_settle_an_ambiguous_one() {
    let first = |text: &str| table(text).columns()[0].numbers().unwrap()[0];
    assert_eq!(first("a\tb\n1,234\t0.5\n"), 1234.0);
    assert_eq!(first("a\tb\n1,234\t0,5\n"), 1.234);
    assert_eq!(first("a\tb\n1.234\t0,5\n"), 1234.0);
    assert_eq!(first("a\n1,234\n2,5\n"), 1.234);
    assert_eq!(load("a;b\n1.234;5\n").unwrap().warnings.len(), 1);
    for (mark, expected) in [(DecimalMark::Point, 1234.0), (DecimalMark::Comma, 1.234)] {
        let options = ReadOptions {
            decimal: Some(mark),
            ..ReadOptions::default()
        };
        let loaded = dataset::read_from("a;b\n1,234;5\n".as_bytes(), &options).unwrap();
        assert_eq!(
            loaded.data.table().unwrap().columns()[0].numbers().unwrap(),
            [expected]
        );
    }
}

#[test]
fn numbers_can_be_names_and_levels() {
    assert!(
        table("town,2019,2020\na,1.5,2\na,3,4\n")
            .names()
            .eq(["town", "2019", "2020"])
    );
    assert!(
        table("\"400\",\"410\"\n1.5,2\n3,4\n")
            .names()
            .eq(["400", "410"])
    );
    let versions = table("v,x\n1.10,1\n1.1,1\nbeta,1\nbeta,1\nNone,1\nbeta,1\n");
    assert_eq!(
        versions.columns()[0].factor().unwrap().levels,
        ["1.1", "1.10", "beta", "None"]
    );
}
