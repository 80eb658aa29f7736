//! The spelling and the order of levels.

use dataset::{Conventions, Factor, spreadsheet_text};

use crate::{levels, load, load_with, table};

/// The order is that of `sort` in R 4 with ICU, in `en_US`.
#[test]
fn levels_sort_as_in_r() {
    let sorted = [
        "_x", "-", "+", "<5", ">5", "10-20", "5-10", "a", "A", "a b", "a_b", "ab", "élan", "Ende",
        "no", "Ost", "Öst", "south", "Yes",
    ];
    let factor = Factor::from_labels(sorted.iter().rev().copied().map(Some));
    assert_eq!(factor.levels, sorted);
    assert_eq!(levels(load("y\nYes\nno\nYes\n")), ["no", "Yes"]);
}

#[test]
fn a_label_has_one_spelling() {
    let table = table("A\u{308}rzte\nZu\u{308}rich\nZürich\n Zürich\u{a0}\n");
    assert_eq!(table.columns()[0].name, "Ärzte");
    let factor = table.column("a\u{308}rzte").unwrap().factor().unwrap();
    assert_eq!(factor.levels, ["Zürich"]);
}

#[test]
fn logical_values_are_one_type() {
    let expected = table("v,x\nTRUE,1\nFALSE,1\nNA,2\n");
    for text in ["v,x\nTrue,1\nFalse,1\n,2\n", "v,x\ntrue,1\nFALSE,1\n,2\n"] {
        assert_eq!(table(text), expected);
    }
    let truths = expected.columns()[0].factor().unwrap().truths().unwrap();
    assert!(truths[..2] == [1.0, 0.0] && truths[2].is_nan());
    assert_eq!(levels(load("v\ntrue\nmaybe\n")), ["maybe", "true"]);
}

#[test]
fn the_first_release_still_gets_its_digest() {
    let row = |i: usize| {
        let [answer, flag] = [["no", "Yes"][i % 2], ["True", "False"][i % 2]];
        let assay = ["1.5", "2.5"].get(i).unwrap_or(&"<1");
        format!(
            "{answer},{flag},Zu\u{308}rich,{},P{},{assay}\n",
            1001 + i,
            i.max(1)
        )
    };
    let text = "y,v,town,case,who,assay\n".to_owned() + &String::from_iter((0..30).map(row));
    let loaded = load_with(text, |o| o.conventions = Conventions::First);
    assert_eq!(
        loaded.unwrap().data.digest(),
        "ab90a1ab51ef0d0c712b0ff46872bbd442c77847140a69e63ff1154246a60726"
    );
}

#[test]
fn numbers_get_no_apostrophe() {
    let written = ["-inf", "-1e-3", "-x", "=1"].map(spreadsheet_text);
    assert_eq!(written, ["-inf", "-1e-3", "'-x", "'=1"]);
}
