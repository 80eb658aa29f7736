//! Choosing columns and their types, in files and in memory.

use dataset::{Column, Error, Factor, Loaded, ReadOptions, Table, names};

use crate::{clean, load, strings, table};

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
    read `Grade` as numeric, with only three to five whole values; if those are categories, use --categorical
    left out `id` (row numbers); to keep a column, name it in --columns
    left out `who` (text that differs in every row); to keep a column, name it in --columns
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
    let text = "gene,date,x\nAa,45000,1\naa,45001,2\nAa,45007,3\nTotal,NA,6\n";
    assert_eq!(
        table(text).columns()[0].factor().unwrap().levels,
        ["Aa", "Total", "aa"]
    );
    insta::assert_snapshot!(load(text).unwrap().warnings.join("\n"), @"
    the last row is labelled `Total` and was read as data; if it sums up the others, delete it
    the levels `Aa` and `aa` of column `gene` differ only in case, and are kept apart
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
            .starts_with("row 2 of column `x` is infinite")
    );
    let labels: Vec<String> = (0..20)
        .map(|i| format!("{i}.5"))
        .chain(["low".into()])
        .collect();
    let factor = Factor::from_labels(labels.iter().map(|label| Some(label.as_str())));
    assert!(
        error(Column::categorical("x", factor))
            .starts_with("row 21: `low` in the numeric column `x`")
    );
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
