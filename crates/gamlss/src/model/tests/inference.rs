//! Standard errors, tests of whole terms, intervals for predictions and the check of the centiles.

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
fn few_rows_have_the_errors_of_least_squares() {
    // Twelve pairs, whose model is the paired t test.
    let noise = normals(3);
    let (pair, arm) = (|row| (row / 2) as f64, |row| (row % 2) as f64);
    let table = columns(
        24,
        &[("pair", &pair), ("arm", &arm), ("y", &|row| noise[row])],
    );
    let gaps = Vec::from_iter(noise[..24].chunks(2).map(|pair| pair[1] - pair[0]));
    let variance = (dot(&gaps, &gaps) - sum(&gaps).powi(2) / 12.0) / 11.0;
    let model = fitted("NO", "y ~ arm + factor(pair)", &table);
    assert_close(error(&model, 1), (variance / 12.0).sqrt());
}

#[test]
fn errors_ignore_the_scale_of_weights_that_are_no_frequencies() {
    let (table, sizes) = (table(|x, _, noise| 0.1 * x + noise), normals(4));
    let evidence = |scale: f64| {
        let weights = sizes.iter().map(|size| scale * (0.3 * size).exp());
        let mut spec = spec("NO", "y ~ x + g + pb(z)");
        spec.weights = Some("w".into());
        let model = fit(
            &spec,
            &with(&table, Column::numeric("w", weights.collect())),
        )
        .unwrap();
        [
            error(&model, 1),
            model.tests[1].p_value,
            model.tests[2].p_value,
        ]
    };
    for (small, large) in evidence(0.01).into_iter().zip(evidence(1000.0)) {
        assert_near(small, large, 1e-2);
    }
}

#[test]
fn a_level_without_events_has_pearsons_test() {
    // Of 20 rows in each arm, 0 and 10 have the event.
    let (arm, y) = (|row| (row / 20) as f64, |row| f64::from(row >= 30));
    let model = fitted(
        "BI",
        "y ~ factor(arm)",
        &columns(40, &[("arm", &arm), ("y", &y)]),
    );
    assert!(error(&model, 1).is_infinite());
    assert_near(model.tests[0].statistic, 40.0 / 3.0, 1e-3);
}

#[test]
fn a_power_below_one_has_a_finite_error() {
    let model = fitted(
        "PE",
        "y ~ x",
        &table(|x, z, noise| x + noise * (0.7 * z).exp()),
    );
    assert!(estimate(&model, 3) < 0.0 && error(&model, 3) < 0.2);
}

#[test]
fn a_centile_whose_mu_may_be_zero_has_an_interval_from_zero() {
    let table = table(|x, _, noise| (8.0 + x) * (0.3 * noise).exp());
    let model = fitted("BCCG", "y ~ x", &table);
    let far = columns(
        1,
        &[("x", &|_| (0.01 - estimate(&model, 0)) / estimate(&model, 1))],
    );
    let [low, high] = &model.intervals(&far, &[50.0]).unwrap().centiles[0];
    assert!(low[0] == 0.0 && high[0] > 0.1);
}

#[test]
fn a_few_treated_groups_are_few_witnesses() {
    let rejects = |&seed: &u64| {
        let (effect, noise) = (normals(1000 + seed), normals(2000 + seed));
        let (id, treated) = (|row| (row / 3) as f64, |row| f64::from(row < 9));
        let y = |row: usize| effect[row / 3] + noise[row];
        let mut spec = spec("NO", "y ~ treated");
        spec.group = Some("id".into());
        let table = columns(90, &[("id", &id), ("treated", &treated), ("y", &y)]);
        fit(&spec, &table).unwrap().tests[0].p_value < 0.05
    };
    assert!((0..200).filter(rejects).count() <= 16);
}
