//! Comments, quotes and turned tables: no row is lost, and none is skipped uncounted.

use crate::{levels, load, load_with, strings, table};

#[test]
fn labels_that_start_like_comments_are_rows() {
    let text = "g,x\n# 1,0.5\nplain,1\n// 2,2\n# 1,3\n#3,4\n# a remark, in passing\n";
    assert_eq!(levels(load(text)), ["// 2", "# 1", "#3", "plain"]);
    assert_eq!(table(text).rows(), 5);
    assert_eq!(levels(load("g,x\n# 1,0.5\n# 2,1\n")), ["# 1", "# 2"]);
    assert_eq!(levels(load("g,x\nP1,0.5\n# P2,99\nP3,1\n")), ["P1", "P3"]);
}

#[test]
fn every_skipped_line_is_counted() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "a,b\n1.5,2\n\n# 7,8\n,\na,b\n3,4\nTotal,6\n\n".replace('\n', end);
        let loaded = load(text).unwrap();
        assert_eq!(loaded.data.table().unwrap(), &table("a,b\n1.5,2\n3,4\n"));
        insta::allow_duplicates!(insta::assert_snapshot!(loaded.notes.join("\n"), @"
        skipped line 8, a footer: `Total`
        skipped 4 lines below the header (empty, a comment or the header again), from line 3
        "));
    }
    assert_eq!(table("g,x\nTotal,1\nmen,2\nTotal,3\n").rows(), 3);
}

#[test]
fn notes_below_a_table_are_not_rows() {
    let rows = "g,x,y\nfar east,1,2\nwest,3,4\n";
    for footer in [
        "\nSource: a survey\n",
        ",,\n* in part,,\n\"n = 2, or so\",,\n,,\n",
        "All,4,6",
    ] {
        let loaded = load(format!("{rows}{footer}")).unwrap();
        assert_eq!(loaded.data.table().unwrap(), &table(rows));
        assert!(loaded.notes[0].contains("a footer"));
    }
    assert_eq!(table(format!("{rows}far east,,\n")).rows(), 3);
    assert_eq!(table("x,y,g\n1,2,a\n3,4,\"b\nand more\"\n").rows(), 2);
    assert_eq!(table(format!("\u{feff}{rows}").repeat(2)).rows(), 4);
}

#[test]
fn names_may_be_a_comment_as_numpy_writes_them() {
    assert_eq!(table("# a b\n1.5 2\n3 4\n"), table("a,b\n1.5,2\n3,4\n"));
    assert!(
        table("# of visits,b\n1.5,2\n3,4\n")
            .names()
            .eq(["# of visits", "b"])
    );
}

#[test]
fn a_backslash_escapes_a_quote_only_where_that_reads_better() {
    for separator in [" ", ",", "\t"] {
        let lines = [
            r#""s"|"x""#,
            r#""1"|"5\" pot"|1"#,
            r#""2"|"say \"hi\""|2"#,
            r#""3"|""|3"#,
        ];
        let text = lines.join("\n").replace('|', separator);
        assert_eq!(levels(load(text)), ["5\" pot", "say \"hi\""]);
    }
    let text = [r"s,x", r#""C:\dir\",1"#, r#""a\""b",2"#].join("\n");
    assert_eq!(levels(load(text)), [r#"a\"b"#, r"C:\dir\"]);
}

#[test]
fn variables_in_rows_are_suggested_and_transposed() {
    let cell = |gene: usize, sample: usize| format!(",{}.5", 9 * gene + (gene + sample) % 3);
    let row = |gene| {
        format!(
            "G{gene}{}\n",
            String::from_iter((0..6).map(|s| cell(gene, s)))
        )
    };
    let line = |s| String::from_iter((0..8).map(|gene| cell(gene, s)))[1..].to_owned() + "\n";
    let expected =
        table("G0,G1,G2,G3,G4,G5,G6,G7\n".to_owned() + &String::from_iter((0..6).map(line)));
    let rows = String::from_iter((0..8).map(row));
    let semicolons = rows.replace(',', ";");
    for text in [
        format!("name,a,b,c,d,e,f\n{rows}"),
        format!("Title\n,a,b,c,d,e,f\n{rows}"),
        format!("a;b;c;d;e;f\n{}", semicolons.replace('.', ",")),
    ] {
        assert!(load(&text).unwrap().notes.concat().contains("--transpose"));
        let loaded = load_with(&text, |o| o.transpose = true).unwrap();
        assert_eq!(loaded.data.table().unwrap(), &expected, "{text}");
    }
    let turned =
        |text: &str| load_with(text, |o| (o.transpose, o.exclude) = (true, strings(&["z"])));
    let mixed = turned(",about,a,b,c\nx,height,1,2,4\ng,kind,u,v,u\nz,other,1,?!,2\n").unwrap();
    assert_eq!(mixed.data.table().unwrap(), &table("x,g\n1,u\n2,v\n4,u\n"));
    let error = turned(",a,b,c\nx,1,2,low\nz,1,2,3\n")
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("column 4 of the file: `low`"), "{error}");
}
