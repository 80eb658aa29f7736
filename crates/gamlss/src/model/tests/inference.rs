//! Tests of whole terms, intervals for predictions, the check of the centiles and the choice of a
//! family.

use super::*;

#[test]
fn a_factor_of_a_normal_model_has_the_f_test() {
    let table = table(|x, _, noise| x + noise);
    let (whole, without) = (
        fitted("NO", "y ~ x + g", &table),
        fitted("NO", "y ~ x", &table),
    );
    let ratio = ((without.deviance - whole.deviance) / ROWS as f64).exp();
    // On two degrees of freedom, F's tail is a power of the ratio of the residual sums of squares.
    assert_near(whole.tests[1].p_value, ratio.powf(-596.0 / 2.0), 1e-3);
    assert_eq!(
        (whole.tests[1].term.as_str(), whole.tests[1].df),
        ("g", 2.0)
    );
    assert_close(
        whole.tests[0].p_value,
        whole.coefficients[1].p_value.unwrap(),
    );
}

#[test]
fn smooths_of_noise_are_rarely_significant() {
    for term in ["pb(x)", "cs(x)", "pbm(x)"] {
        let rejects = |&seed: &u64| {
            let (x, y) = (normals(1), normals(100 + seed));
            let table = columns(100, &[("x", &|row| x[row]), ("y", &|row| y[row])]);
            fitted("NO", &format!("y ~ {term}"), &table).tests[0].p_value < 0.05
        };
        assert!((0..200).filter(rejects).count() <= 16, "{term}");
    }
}

#[test]
fn a_smooth_that_could_absorb_the_groups_is_tested_against_them() {
    let model = |seed: u64, bend: f64| {
        let (x, effect, noise) = (normals(1), normals(1000 + seed), normals(2000 + seed));
        let y = |row: usize| bend * x[row / 10].abs() + effect[row / 10] + noise[row];
        let (id, between) = (|row| (row / 10) as f64, |row: usize| x[row / 10]);
        let table = columns(300, &[("id", &id), ("between", &between), ("y", &y)]);
        let mut spec = spec("NO", "y ~ pb(between)");
        spec.group = Some("id".into());
        fit(&spec, &table).unwrap()
    };
    let rejections = |bend| {
        (0..100)
            .filter(|&seed| model(seed, bend).tests[0].p_value < 0.05)
            .count()
    };
    assert!(
        rejections(0.0) <= 8 && rejections(3.0) >= 80,
        "{} {}",
        rejections(0.0),
        rejections(3.0)
    );
    assert!(
        model(0, 0.0)
            .warnings
            .concat()
            .contains("`pb(between)` in mu can bend")
    );
}

#[test]
fn a_normal_centile_has_the_interval_of_the_delta_method() {
    let table = table(|x, _, noise| x + 2.0 * noise);
    let (model, (x, ..)) = (fitted("NO", "y ~ x", &table), least_squares(&table));
    let intervals = model.intervals(&table.take(&[0]), &[97.5]).unwrap();
    let (sigma, n) = (estimate(&model, 2).exp(), ROWS as f64);
    let of_mu = sigma * sigma * (1.0 / n + x[0] * x[0] / dot(&x, &x));
    let of_centile = of_mu + (NORMAL_95 * sigma).powi(2) / (2.0 * n);
    for ([low, high], variance) in [
        (&intervals.parameters[0], of_mu),
        (&intervals.centiles[0], of_centile),
    ] {
        assert_near((high[0] - low[0]) / variance.sqrt(), 2.0 * 1.963_946, 5e-3);
    }
}

#[test]
fn a_known_level_has_the_interval_of_its_own_mean() {
    let (effects, noise) = (normals(4), normals(3));
    let table = columns(
        ROWS,
        &[
            ("y", &|row| 30.0 * effects[row / 100] + noise[row]),
            ("site", &|row| (row / 100) as f64),
        ],
    );
    let model = fitted("NO", "y ~ random(site)", &table);
    let [low, high] = &model.intervals(&table, &[]).unwrap().parameters[0];
    assert_near(
        (high[0] - low[0]) / estimate(&model, 1).exp(),
        2.0 * 1.964 / 10.0,
        2e-3,
    );
}

#[test]
fn the_check_of_the_centiles_shows_where_a_spread_is_wrong() {
    let table = table(|x, z, noise| 5.0 * z + x.sin() + (0.5 * x).exp() * noise);
    let mut spec = spec("NO", "y ~ z + pb(x)");
    let check = fit(&spec, &table).unwrap().centile_check.unwrap();
    let [first, .., last] = &check.ranges[..] else {
        panic!("600 rows make several ranges")
    };
    assert!(check.column == "x" && first.variance < 0.3 && last.variance > 2.0);
    assert!(first.under[1] < 3.0 && last.under[1] > 15.0);
    spec = spec.with(Parameter::Sigma, "~ x").unwrap();
    let check = fit(&spec, &table).unwrap().centile_check.unwrap();
    assert_eq!(
        check.ranges.iter().map(|range| range.rows).sum::<usize>(),
        ROWS
    );
    assert!(
        check
            .ranges
            .iter()
            .all(|range| (range.variance - 1.0).abs() < 0.4)
    );
}

#[test]
fn a_family_is_chosen_among_those_with_comparable_likelihoods() {
    use crate::family::Support::{Binomial, Count, NonNegative, Positive, Real};
    let choose = |y: fn(f64, f64, f64) -> f64| {
        let spec = Spec {
            choose_family: true,
            ..spec("NO", "y ~ x")
        };
        let model = fit(&spec, &table(y)).unwrap();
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
