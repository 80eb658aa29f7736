//! The choice of a family.

use super::*;
use crate::family::Support::{Binomial, Count, NonNegative, Positive, Real};

fn chosen(mu: &str, table: &Table) -> Model {
    let spec = Spec {
        choose_family: true,
        ..spec("NO", mu)
    };
    fit(&spec, table).unwrap()
}

#[test]
fn a_family_is_chosen_among_those_with_comparable_likelihoods() {
    let choose = |y: fn(f64, f64, f64) -> f64| {
        let model = chosen("y ~ x", &table(y));
        assert_eq!(model.families[0].aic, Some(model.aic));
        assert!(
            model
                .families
                .iter()
                .flat_map(|score| score.aic)
                .is_sorted()
        );
        (
            Vec::from_iter(model.families.iter().map(|score| score.family.support())),
            model,
        )
    };
    let (supports, model) = choose(|x, _, noise| (x + 0.5 * noise).exp());
    assert!(
        supports
            .iter()
            .all(|support| [Real, Positive].contains(support))
            && supports.contains(&Real)
    );
    assert!(model.family_choice().unwrap().contains("LOGNO"));
    assert_eq!(
        choose(|x, _, noise| (x + noise).exp().floor()).0,
        [Count; 10]
    );
    assert_eq!(
        choose(|x, z, noise| f64::from(z > 0.0) * (x + noise).exp()).0,
        [NonNegative; 2]
    );
    assert_eq!(choose(|x, _, noise| f64::from(x > noise)).0, [Binomial]);
    assert!(
        !choose(|x, _, noise| (3000.0 + 90.0 * (x + noise)).round())
            .0
            .contains(&Count)
    );
}

#[test]
fn the_family_of_few_rows_covers_new_ones() {
    let table = table(|x, z, noise| 20.0 + x + z + noise);
    let covered = |first: u32| {
        let model = chosen("y ~ x + z", &table.take(&Vec::from_iter(first..first + 30)));
        let scores = model.predict(&table, &[]).unwrap().z_scores.unwrap();
        scores.iter().filter(|z| z.abs() < 3.0).count() as f64 / ROWS as f64
    };
    let mean = (0..6).map(|k| covered(30 * k)).sum::<f64>() / 6.0;
    assert!(mean > 0.96, "{mean}");
}

#[test]
fn a_heap_of_ties_does_not_become_the_whole_law() {
    let table = table(|_, z, noise| if z < 0.0 { 40.0 } else { 38.0 + 8.0 * noise });
    let deciles = chosen("y ~ g", &table)
        .predict(&table, &[10.0, 90.0])
        .unwrap()
        .centiles;
    assert!(deciles[1].values[0] - deciles[0].values[0] > 8.0);
}

#[test]
fn ratings_are_measurements() {
    let table = table(|x, _, noise| (3.5 + 0.3 * x + noise).round().clamp(1.0, 5.0));
    assert!(!chosen("y ~ x", &table).spec.family.support().is_discrete());
}
