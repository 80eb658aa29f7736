//! Choosing columns and their types, in files and in memory.

use dataset::{Cells, Column, Error, Factor, Loaded, ReadOptions, Table, names};

use crate::{clean, levels, load, load_with, strings, table};

const CSV: &str =
    "id,x1,x2,Grade,who\n1,0.5,7,10,a\n2,1.5,7,2,b\n3,2.5,8,10,c\n4,3.5,8,1,d\n5,4.5,7,2,e\n";

/// Reads the sample from a file and from memory, which must agree.
fn read(change: impl FnOnce(&mut ReadOptions)) -> Loaded {
    let mut options = ReadOptions::default();
    change(&mut options);
    let everything = ReadOptions {
        wanted: strings(&["id", "who"]),
        ..ReadOptions::default()
    };
    let whole = dataset::read_from(CSV.as_bytes(), &everything)
        .unwrap()
        .data
        .into_table()
        .unwrap();
    let loaded = dataset::read_from(CSV.as_bytes(), &options).unwrap();
    assert_eq!(loaded, options.apply(whole).unwrap());
    loaded
}

#[test]
fn what_only_labels_rows_is_left_out_with_a_note() {
    let loaded = read(|_| {});
    assert_eq!(
        loaded.summary,
        "5 rows, 3 numeric columns; left out `id`, `who`"
    );
    insta::assert_snapshot!(loaded.notes.join("\n"), @"
    only three to five whole numbers occur in `Grade`; if those are categories, use --categorical
    left out `id` (numbers that name the rows); to keep a column, name it in --columns
    left out `who` (text that differs in most rows); to keep a column, name it in --columns
    ");
}

#[test]
fn options_take_wildcards_and_any_case() {
    assert_eq!(
        read(|o| o.columns = strings(&["grade", "X*", "ID"]))
            .data
            .names(),
        ["id", "x1", "x2", "Grade"]
    );
    assert_eq!(
        read(|o| o.columns = strings(&["*"])).data.names(),
        ["x1", "x2", "Grade"]
    );
    assert_eq!(
        read(|o| o.exclude = strings(&["x*"])).data.names(),
        ["Grade"]
    );
    let wanted = read(|o| (o.columns, o.wanted) = (strings(&["x1"]), strings(&["WHO", "absent"])));
    assert_eq!(wanted.data.names(), ["x1", "who"]);
}

#[test]
fn numbers_become_levels_in_their_own_order() {
    let factors = |loaded: Loaded| -> Vec<_> {
        let columns = loaded.data.into_table().unwrap().into_columns();
        columns
            .iter()
            .map(|column| column.factor().map(|factor| factor.levels.join(" ")))
            .collect()
    };
    let some = |levels: &str| Some(levels.to_owned());
    assert_eq!(
        factors(read(|o| o.categorical = strings(&["grade"]))),
        [None, None, some("1 2 10")]
    );
    assert_eq!(
        factors(read(|o| o.max_categories = Some(2))),
        [None, some("7 8"), None]
    );
    assert_eq!(
        read(|o| o.categorical = strings(&["all"])).summary,
        "5 rows, 3 categorical columns; left out `id`, `who`"
    );
}

#[test]
fn words_among_numbers_can_be_declared_or_excluded() {
    let text = "kids,x\n0,1\n1,1\n2,2\n3+,2\n0,1\n";
    let read = |options: ReadOptions| {
        dataset::read_from(text.as_bytes(), &options).map(|loaded| loaded.summary)
    };
    assert!(matches!(
        read(ReadOptions::default()),
        Err(Error::Line { line: 5, .. })
    ));
    let declared = read(ReadOptions {
        categorical: strings(&["kids"]),
        ..ReadOptions::default()
    });
    assert_eq!(
        declared.unwrap(),
        "5 rows, 2 columns (1 numeric, 1 categorical)"
    );
    let excluded = read(ReadOptions {
        exclude: strings(&["kids"]),
        ..ReadOptions::default()
    });
    assert_eq!(
        excluded.unwrap(),
        "5 rows, 1 numeric column; left out `kids`"
    );
}

#[test]
fn row_names_can_be_asked_for() {
    let options = ReadOptions {
        wanted: strings(&["row_names"]),
        ..ReadOptions::default()
    };
    let loaded = dataset::read_from("x y\na 1 2\nb 3 4\n".as_bytes(), &options).unwrap();
    assert_eq!(loaded.data.names(), ["row_names", "x", "y"]);
}

#[test]
fn doubtful_columns_get_a_warning() {
    let text = "gene,date,x\nAa,45000,1\naa,45001,2\nAa,45007,3\nAverage,NA,6\n";
    assert_eq!(
        table(text).columns()[0].factor().unwrap().levels,
        ["aa", "Aa", "Average"]
    );
    insta::assert_snapshot!(load(text).unwrap().warnings.join("\n"), @"
    the last row is labelled `Average` and was read as data; if it sums up the others, delete it
    the levels `aa` and `Aa` of column `gene` differ only in spelling, and are kept apart
    column `date` looks like dates saved as numbers; if so, leave it out with --exclude
    ");
}

#[test]
fn a_frame_is_checked_like_a_file() {
    let error = |column| {
        ReadOptions::default()
            .apply(Table::new(vec![column]).unwrap())
            .unwrap_err()
            .to_string()
    };
    assert!(
        error(Column::numeric("x", vec![1.0, f64::INFINITY]))
            .starts_with("row 2: column `x` is infinite")
    );
    let strings = |labels: Vec<String>| {
        let factor = Factor::from_labels(labels.iter().map(|label| Some(label.as_str())));
        ReadOptions::default().read_columns(vec![("x".into(), Cells::Strings(factor))])
    };
    let numbers = |end: &str, last: &str| {
        let cells = (0..40).map(|i| format!("{}{end}", i / 2));
        strings(cells.chain([last.into()]).collect())
    };
    let error = numbers(".5", "low").unwrap_err().to_string();
    assert!(error.starts_with("row 41: `low` in the numeric column `x`"));
    for loaded in [numbers(".5", "1"), numbers("", "NA")] {
        assert!(loaded.unwrap().summary.contains("1 numeric column"));
    }
    let codes = numbers("", "1").unwrap();
    assert!(codes.summary.contains("categorical") && codes.warnings[0].contains("`x` is text"));
}

#[test]
fn only_the_columns_that_a_job_uses_must_be_valid() {
    let text = "y,kids,twin,twin,,far\n1.5,0,1,1,7,Inf\n2.5,1,2,2,7,1\n0.5,3+,1,4,8,2\n";
    let read = |wanted: &[&str], factors: &[&str]| {
        load_with(text, |o| {
            (o.wanted, o.factors, o.only_wanted) = (strings(wanted), strings(factors), true);
        })
    };
    assert_eq!(read(&["y"], &[]).unwrap().data.names(), ["y"]);
    assert_eq!(
        read(&["y", "kids"], &["kids"]).unwrap().data.names(),
        ["y", "kids"]
    );
    for faulty in ["kids", "twin", "far"] {
        assert!(
            read(&[faulty], &[])
                .unwrap_err()
                .to_string()
                .contains(faulty)
        );
    }
    let chosen = load_with(text, |o| o.columns = strings(&["y"]));
    assert_eq!(chosen.unwrap().data.names(), ["y"]);
}

#[test]
fn a_word_is_one_of_few_categories() {
    let loaded = load_with("doors\n2\n3\n4\n5more\n2\n", |o| o.max_categories = Some(4));
    assert_eq!(levels(loaded), ["2", "3", "4", "5more"]);
}

#[test]
fn identifiers_are_left_out_and_measurements_stay() {
    let is_kept = |name: &str, cell: fn(usize) -> String, keep_trends: bool| {
        let rows: String = (0..100).map(|i| format!("{},0.5\n", cell(i))).collect();
        let loaded = load_with(format!("{name},x\n{rows}"), |o| o.keep_trends = keep_trends);
        loaded.unwrap().left_out.is_empty()
    };
    assert!(!is_kept("who", |i| format!("P{}", i.max(1)), true));
    assert!(!is_kept("case", |i| (1001 + i).to_string(), true));
    assert!(!is_kept(
        "case",
        |i| (50_000 + i * 37 % 100).to_string(),
        true
    ));
    assert!(!is_kept("PatientID", |i| (i * i).to_string(), true));
    assert!(!is_kept(
        "until",
        |i| ["9999-12-31", "2024-01-05"][i % 2].into(),
        true
    ));
    assert!(!is_kept(
        "took",
        |i| format!("{} days 01:30:00", i % 3),
        true
    ));
    assert!(is_kept("mix", |i| ["50:50", "70:30"][i % 2].into(), true));
    assert!(!is_kept("time", |i| i.to_string(), false));
    assert!(is_kept("time", |i| i.to_string(), true));
    assert!(is_kept("Jahr", |i| (1901 + i).to_string(), false));
    assert!(is_kept("Alter", |i| (18 + i).to_string(), false));
    assert!(is_kept("dose_mg", |i| (1001 + i).to_string(), false));
    assert!(is_kept("lipid", |i| (1001 + 7 * i).to_string(), false));
    assert!(is_kept("pair", |i| format!("P{}", i / 2), false));
}

#[test]
fn a_pattern_prefers_the_exact_spelling() {
    let matching =
        |pattern| names::matching("column", pattern, ["a*", "ab", "Ac", "b?", "bc"]).ok();
    assert_eq!(matching("a*"), Some(vec![0]));
    assert_eq!(matching("A*"), Some(vec![2]));
    assert_eq!(matching("*C"), Some(vec![2, 4]));
    assert_eq!(matching("*?"), Some(vec![3]));
    assert_eq!(matching("z*"), None);
}

#[test]
fn the_digest_is_fixed_and_sees_every_change() {
    assert_eq!(
        table("x\n1.5\nNA\n").digest(),
        "36c414691c8d7f594aa73d0a0e911a4684e11b88004a10dd5c93415f89565b29"
    );
    let changes: [fn(&mut Vec<Column>); 3] = [
        |columns| columns.swap(0, 1),
        |columns| columns[0].name.push('s'),
        |columns| columns[2] = columns[2].take(&[1, 0, 2, 3, 4]),
    ];
    for change in changes {
        let mut columns = clean().into_columns();
        change(&mut columns);
        assert_ne!(Table::new(columns).unwrap().digest(), clean().digest());
    }
}

#[test]
fn labels_of_groups_are_numbers_only_if_that_loses_none() {
    let options = ReadOptions {
        labels: strings(&["G"]),
        ..ReadOptions::default()
    };
    let read = |[a, b]: [&str; 2]| {
        let text = format!("g,x\n{a},1\n{b},2\n{a},3\n");
        dataset::read_from(text.as_bytes(), &options).unwrap()
    };
    for labels in [
        ["1.1", "1.10"],
        ["07", "7"],
        ["12", "12b"],
        ["9007199254740992", "9007199254740993"],
    ] {
        let loaded = read(labels);
        let factor = loaded.data.table().unwrap().columns()[0].factor().unwrap();
        assert_eq!(factor.levels, labels);
        assert_eq!(factor.codes, [0, 1, 0]);
    }
    let table = read(["1.1", "1.2"]).data.into_table().unwrap();
    assert_eq!(table.columns()[0].numbers().unwrap(), [1.1, 1.2, 1.1]);
}
