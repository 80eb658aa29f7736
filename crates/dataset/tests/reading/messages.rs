//! What people read when a file is at fault.

use dataset::{ReadOptions, limits};

use crate::{gzip, load, strings};

#[test]
fn faulty_files() {
    let percentages: String = (0..14).map(|i| format!("{i}%,1\n")).collect();
    let cases = [
        ("an empty file", " \n\n"),
        ("no rows", "a,b\n"),
        ("no header", "1,2.5\n3,4\n"),
        ("no header, mixed types", "M,2.5,1\nF,4,2\n"),
        ("no header, words", "y,n\nn,n\ny,y\n"),
        ("a repeated name", "a,b,a\n1,2,\n"),
        ("a column without a name", "a,,c\n1,2,3\n"),
        ("a short header", "a,b\n1.5,2,3\n4.5,5,6\n"),
        ("a long header", "a,b,c\n1,2\n4,5\n"),
        ("a long header over words", "a,b,c\ny,n\nn,y\n"),
        ("a short row", "a,b,c\n1,2,3\n\n4,5\n6,7,8\n"),
        ("a long row", "a,b\n1,2\n3,4,5\n6,7\n"),
        ("an open quote", "a,b\n1,x\n2,\"y\n3,x\n"),
        ("a word among numbers", "a,b\n1,2\n3,low\n5,6\n"),
        ("a code among numbers", "a,b\n1,2\n3,n.d.\n5,6\n"),
        ("mostly below a limit", "a\n<5\n<5\n<5\n<5\n7\n9\n"),
        ("mostly not detected", "a\nND\nND\nND\nND\n.7\n.9\n1.5\n"),
        ("one above the limits", "a\n<.5\n<.5\n<1\n1.7\n"),
        ("two open quotes", "a,b,c\n1,\"x,2\n3,\"y,4\n5,z,6\n"),
        ("correlations", ",a,b,c\na,1,.5,0\nb,.5,1,.2\nc,0,.2,1\n"),
        ("a triangle", "a,b,c\n4,,\n.5,1,\n0,.2,2\n"),
        ("a row of units", "a,b\nkg,cm\n1,2\n3,4\n"),
        ("an infinity", "a,b\n1,2\n3,-Inf\n5,6\n"),
        ("an overflow", "a,b\n1,2\n3,1e999\n5,6\n"),
        ("percentages", &format!("a,b\n{percentages}")),
        ("an ambiguous comma", "a;b\n1;2\n3;1,234\n"),
        ("both decimal marks", "a;b\n1;2.5\n3;1,5\n"),
        ("nothing but dates", "day\n2024-01-01\n2024-01-02\n"),
        ("binary data", "a,b\n\0\n"),
        ("a broken workbook", "PK\x03\x04 and no more"),
        ("a knowledge file", "/knowledge\naddtemporal\n1 a\n"),
        ("a covariance without a size", "/covariance\na b\n1\n0 1\n"),
        ("a covariance that ends early", "9\na b c\n1\n0 1\n"),
        ("a covariance that goes on", "9\na b\n1\n0 1\n0 0 1\n"),
        ("a covariance with a short row", "9\na b c\n1\n0 1\n0 1\n"),
        ("a covariance with a word", "9\na b\n1\nNA 1\n"),
        ("a negative variance", "9\na b\n1\n0 -1\n"),
        ("a correlation above 1", "9\na b\n1\n2 1\n"),
        ("an asymmetric matrix", "9\na b\n1 .2\n.3 1\n"),
    ];
    let message =
        |(case, text): (&str, &str)| format!("{case}\n    {}\n", load(text).expect_err(case));
    insta::assert_snapshot!(cases.map(message).concat());
}

#[test]
fn faulty_requests() {
    let default = ReadOptions::default;
    let with =
        |options: ReadOptions| dataset::read_from("a,b\n1,2\n".as_bytes(), &options).unwrap_err();
    let packed = gzip(b"a,b\n1,2\n");
    let errors = [
        dataset::read("absent.csv", &default()).unwrap_err(),
        dataset::read_text(".").unwrap_err(),
        load(&packed[..packed.len() - 6]).unwrap_err(),
        with(ReadOptions {
            columns: strings(&["c"]),
            ..default()
        }),
        with(ReadOptions {
            exclude: strings(&["*"]),
            ..default()
        }),
        with(ReadOptions {
            sheet: Some("1".into()),
            ..default()
        }),
        with(ReadOptions {
            encoding: Some("ebcdic".into()),
            ..default()
        }),
        limits::check_memory(1 << 50, "the table").unwrap_err(),
        load("9\na b\n1\n0 1\n")
            .unwrap()
            .data
            .into_table()
            .unwrap_err(),
    ];
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}
