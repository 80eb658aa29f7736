//! Rows in groups, named by `group` or by a random term.

use serde_json::{Value, json};

use crate::support::*;

fn mixed(family: &str) -> Value {
    let formulas = json!({"mu": "~ random(group)"});
    json!({"response": "y", "family": family, "formulas": formulas, "sigma_scope": "~ 1"})
}

#[test]
fn strong_effects_are_found_in_a_few_groups() {
    let shape = json!({"groups": 15, "terms": [3, 2], "strength": 0.8});
    let spec = json!({"response": "y", "group": "group"});
    let [right, wrong] = right_and_wrong(shape, spec, json!({}), 6);
    assert!(right >= 27 && wrong <= 3, "{right} {wrong}");
}

/// Nine tenths of the noise lie between the groups, which hides the effects unless it is taken out.
#[test]
fn a_random_term_uncovers_the_effects_within_its_levels() {
    let shape = json!({"groups": 25, "intraclass": 0.9, "terms": [3], "strength": 0.25});
    let [right, wrong] = right_and_wrong(shape.clone(), mixed("NO"), json!({}), 6);
    assert!(right >= 16 && wrong <= 2, "{right} {wrong}");
    let grouped = json!({"response": "y", "group": "group", "sigma_scope": "~ 1"});
    assert!(right_and_wrong(shape, grouped, json!({}), 6)[0] < right / 2);
}

#[test]
fn noise_beside_a_random_term_rarely_yields_a_term() {
    for (family, groups) in [("NO", 30), ("NO", 5), ("GA", 30)] {
        let shape = json!({
            "family": family, "rows": 300, "candidates": 6, "groups": groups, "strength": 0,
        });
        let [_, wrong] = right_and_wrong(shape, mixed(family), json!({}), 40);
        assert!(wrong <= 4, "{family} in {groups}: {wrong}");
    }
}

#[test]
fn a_few_levels_count_as_fixed() {
    let data = simulated(json!({"groups": 4, "terms": [3]}), 1);
    let selected = run(&data.table, mixed("NO"), json!({"fdr": 0.01}));
    assert_eq!(stable(&selected), truth(&data));
    assert!(selected.notes[0].contains("tested within them"));
}
