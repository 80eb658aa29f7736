//! Random terms, against the closed forms of balanced designs.

use super::*;

const SITES: usize = 60;
const EACH: usize = ROWS / SITES;

/// `site` has 60 levels of 10 rows, and `rater` 10 levels that cross them.
fn sites(of_site: f64, of_rater: f64) -> Table {
    let (x, noise, effects) = (normals(1), normals(3), normals(4));
    let y = |row: usize| {
        2.0 + of_site * effects[row / EACH] + of_rater * effects[100 + row % EACH] + noise[row]
    };
    let (site, rater) = (|row| (row / EACH) as f64, |row| (row % EACH) as f64);
    columns(
        ROWS,
        &[
            ("y", &y),
            ("x", &|row| x[row]),
            ("site", &site),
            ("rater", &rater),
        ],
    )
}

/// Each level's mean less the grand mean, and the analysis of variance's sum of squares for them.
fn departures(table: &Table, factor: &str, levels: usize) -> (Vec<f64>, f64) {
    let (y, each) = (numbers(table, "y"), (ROWS / levels) as f64);
    let mut means = vec![-sum(y) / ROWS as f64; levels];
    (numbers(table, factor).iter().zip(y))
        .for_each(|(&level, y)| means[level as usize] += y / each);
    let squares = each * dot(&means, &means);
    (means, squares)
}

fn total_squares(table: &Table) -> f64 {
    let y = numbers(table, "y");
    dot(y, y) - sum(y).powi(2) / ROWS as f64
}

fn sigma(model: &Model) -> f64 {
    estimate(model, model.coefficients.len() - 1).exp()
}

#[test]
fn one_grouping_has_the_variances_of_the_analysis_of_variance() {
    let table = sites(0.8, 0.0);
    let (means, squares) = departures(&table, "site", SITES);
    let (between, within) = (squares / 59.0, (total_squares(&table) - squares) / 540.0);
    for formula in ["y ~ random(site)", "y ~ (1 | site)"] {
        let model = fitted("NO", formula, &table);
        assert_near(model.variances[0].variance, (between - within) / 10.0, 1e-3);
        assert_near(sigma(&model).powi(2), within, 1e-3);
        assert_near(error(&model, 0), (between / 600.0).sqrt(), 1e-4);
        // 2.001 is the 97.5% point of t on 59 degrees of freedom.
        let margin = model.coefficients[0].interval.unwrap()[1].0 - estimate(&model, 0);
        assert_near(margin / error(&model, 0), 2.001, 2e-3);
        for (level, mean) in model.level_effects().unwrap().iter().zip(&means) {
            assert_near(level.estimate, mean * (1.0 - within / between), 1e-3);
        }
        let ratio = 599.0 * (total_squares(&table) / 599.0).ln()
            - 59.0 * between.ln()
            - 540.0 * within.ln();
        assert_near(model.tests[0].statistic, ratio, 0.01);
        assert_eq!(model.held_out_deviance(&table).unwrap(), model.deviance);
    }
}

#[test]
fn crossed_and_nested_groupings_have_them_too() {
    let table = sites(0.8, 0.5);
    let [of_site, of_rater] =
        [("site", SITES), ("rater", EACH)].map(|(by, levels)| departures(&table, by, levels).1);
    let within = (total_squares(&table) - of_site - of_rater) / (59.0 * 9.0);
    let model = fitted("NO", "y ~ (1 | rater) + (1 | site)", &table);
    assert_near(
        model.variances[0].variance,
        (of_rater / 9.0 - within) / 60.0,
        1e-3,
    );
    assert_near(
        model.variances[1].variance,
        (of_site / 59.0 - within) / 10.0,
        1e-3,
    );

    let regions = numbers(&table, "site")
        .iter()
        .map(|site| (site / 4.0).floor());
    let table = with(&table, Column::numeric("region", regions.collect()));
    let shifted = numbers(&table, "y")
        .iter()
        .zip(numbers(&table, "region"))
        .map(|(y, at)| y + at.sin());
    let table = with(&table, Column::numeric("y", shifted.collect()));
    let [of_region, of_site] =
        [("region", 15), ("site", SITES)].map(|(by, levels)| departures(&table, by, levels).1);
    let model = fitted("NO", "y ~ (1 | region/site)", &table);
    assert_eq!(model.variances[1].term, "(1 | region:site)");
    assert_near(
        model.variances[0].variance,
        (of_region / 14.0 - (of_site - of_region) / 45.0) / 40.0,
        2e-3,
    );
}

#[test]
fn correlated_slopes_have_the_covariance_of_the_levels_own_lines() {
    let (noise, effects) = (normals(3), normals(4));
    let x = |row: usize| (row % EACH) as f64 - 4.5;
    let y = |row: usize| {
        effects[row / EACH] * (1.0 + 0.2 * x(row))
            + 0.3 * effects[100 + row / EACH] * x(row)
            + noise[row]
    };
    let table = columns(
        ROWS,
        &[("y", &y), ("x", &x), ("site", &|row| (row / EACH) as f64)],
    );
    let own = |weight: &dyn Fn(usize) -> f64| {
        let each = (0..SITES).map(|site| {
            (site * EACH..(site + 1) * EACH)
                .map(|row| weight(row) * y(row))
                .sum()
        });
        let each: Vec<f64> = each.collect();
        Vec::from_iter(each.iter().map(|own| own - sum(&each) / SITES as f64))
    };
    let (levels, slopes) = (own(&|_| 0.1), own(&|row| x(row) / 82.5));
    let model = fitted("NO", "y ~ x + (x | site)", &table);
    let [level, slope] = &model.variances[..] else {
        panic!("two columns")
    };
    assert_near(
        level.variance,
        dot(&levels, &levels) / 59.0 - sigma(&model).powi(2) / 10.0,
        1e-3,
    );
    assert_near(
        slope.variance,
        dot(&slopes, &slopes) / 59.0 - sigma(&model).powi(2) / 82.5,
        1e-3,
    );
    assert_near(
        slope.correlations[0] * level.std_dev * slope.std_dev,
        dot(&levels, &slopes) / 59.0,
        1e-3,
    );
    let apart = fitted("NO", "y ~ x + (x || site)", &table);
    assert_eq!(
        apart.spec,
        fitted("NO", "y ~ x + (1 | site) + (0 + x | site)", &table).spec
    );
}

#[test]
fn a_spread_that_differs_by_level_is_found_and_one_that_does_not_is_not() {
    let (noise, effects) = (normals(3), normals(4));
    let y = |row: usize| (0.4 * effects[row / 20]).exp() * noise[row];
    let table = columns(
        ROWS,
        &[
            ("y", &y),
            ("site", &|row| (row / 20) as f64),
            ("batch", &|row| (row % 7) as f64),
        ],
    );
    let spec = spec("NO", "y ~ 1")
        .with(Parameter::Sigma, "~ random(site) + random(batch)")
        .unwrap();
    let model = fit(&spec, &table).unwrap();
    assert_near(model.variances[0].std_dev, 0.4, 0.1);
    assert!(model.tests[0].p_value < 1e-6 && model.tests[1].p_value > 0.05);
}

#[test]
fn a_new_level_has_the_populations_value_until_it_is_calibrated() {
    let table = sites(0.8, 0.0);
    let model = fitted("NO", "y ~ . - rater + random(site)", &table);
    let new = columns(
        3,
        &[
            ("y", &|row| 4.0 + row as f64),
            ("x", &|_| 0.0),
            ("site", &|_| 99.0),
        ],
    );
    let prediction = model.predict(&new, &[]).unwrap();
    assert_eq!(prediction.mean, [estimate(&model, 0); 3]);
    assert!(prediction.warnings[0].contains("3 rows with a new level of `site` (\"99\")"));
    assert_eq!(
        locations(&model, &columns(1, &[("x", &|_| 0.0)])),
        [estimate(&model, 0)]
    );

    let calibrated = model.calibrated(&new).unwrap();
    let share = 1.0 / (1.0 + sigma(&model).powi(2) / 3.0 / model.variances[0].variance);
    let level = estimate(&model, 0);
    assert_near(
        locations(&calibrated, &new)[0],
        level + share * (5.0 - level),
        1e-5,
    );
    assert_eq!(locations(&calibrated, &table), locations(&model, &table));
    let width = |model: &Model| {
        let [low, high] = &model.intervals(&new, &[]).unwrap().parameters[0];
        high[0] - low[0]
    };
    assert!(width(&calibrated) < 0.7 * width(&model));
    assert!(
        model
            .calibrated(&table)
            .unwrap_err()
            .to_string()
            .contains("new level")
    );
}

#[test]
fn a_random_term_that_cannot_be_estimated_is_refused() {
    let table = sites(0.8, 0.0);
    for (formula, words) in [
        ("y ~ random(x)", "each level has one row"),
        ("y ~ factor(site) + random(site)", "also a fixed term"),
        ("y ~ random(site) + (x | site)", "the same effect"),
        ("y ~ x:random(site)", "cannot be in an interaction"),
        ("y ~ (0 | site)", "write 1 or"),
        ("y ~ (pb(x) | site)", "cannot be random"),
        ("y ~ random(I(site > 99))", "does not vary"),
    ] {
        let refusal = fit(&spec("NO", formula), &table).unwrap_err().to_string();
        assert!(refusal.contains(words), "{formula}: {refusal}");
    }
}

#[test]
fn few_binary_rows_to_a_level_give_the_maximum_of_the_integrated_likelihood() {
    const LEVELS: usize = 2000;
    let mut stream = ChaCha8Rng::seed_from_u64(7);
    let chance = |eta: f64| 1.0 / (1.0 + (-eta).exp());
    let mut y = Vec::new();
    for _ in 0..LEVELS {
        let effect = 2.0 * stream.sample::<f64, _>(StandardNormal);
        y.extend([-2.0, -1.0, 0.0].map(|eta| f64::from(stream.random_bool(chance(eta + effect)))));
    }
    let (x, level) = (|row| (row % 3) as f64, |row| (row / 3) as f64);
    let table = columns(
        3 * LEVELS,
        &[("y", &|row| y[row]), ("x", &x), ("level", &level)],
    );
    let model = fitted("BI", "y ~ x + (1 | level)", &table);

    // By the trapezoid rule, and but for a constant.
    let deviance = |[intercept, slope, spread]: [f64; 3]| {
        let of_level = |rows: &[f64]| {
            let at = |z: f64| {
                let row = |x: usize| {
                    chance((2.0 * rows[x] - 1.0) * (intercept + slope * x as f64 + spread * z))
                };
                (-0.5 * z * z).exp() * (0..3).map(row).product::<f64>()
            };
            -2.0 * (-35..=35)
                .map(|step| at(0.2 * f64::from(step)))
                .sum::<f64>()
                .ln()
        };
        y.chunks(3).map(of_level).sum::<f64>()
    };
    let found = [
        estimate(&model, 0),
        estimate(&model, 1),
        model.variances[0].std_dev,
    ];
    for (k, step) in (0..3).flat_map(|k| [(k, -0.015), (k, 0.015)]) {
        let mut near = found;
        near[k] += step;
        assert!(
            model.converged && deviance(found) < deviance(near),
            "{found:?}"
        );
    }
}

/// A slope without variance leaves the covariance singular, where its estimate may oscillate.
#[test]
fn counts_with_a_slope_that_does_not_vary_converge() {
    for seed in 0..20 {
        let stream = &mut ChaCha8Rng::seed_from_u64(seed);
        let (effects, z) = (normals(100 + seed), normals(200 + seed));
        let poisson: crate::Family = "PO".parse().unwrap();
        let draw = |row: usize| poisson.at(&[0.3 * effects[row / 3].exp()]).draw(stream);
        let y = Vec::from_iter((0..300).map(draw));
        let level = |row| (row / 3) as f64;
        let table = columns(
            300,
            &[
                ("y", &|row| y[row]),
                ("z", &|row| z[row]),
                ("level", &level),
            ],
        );
        let model = fitted("PO", "y ~ (z | level)", &table);
        let is_integrated = !model.warnings.concat().contains("integrated");
        assert!(model.converged && is_integrated, "seed {seed}");
        assert_near(model.variances[0].std_dev, 1.0, 0.5);
    }
}

/// Levels of `each` rows, whose intercepts have this `mean` and `spread`. `x` has no effect.
fn far_apart(family: &str, (mean, spread): (f64, f64), each: usize, seed: u64) -> Table {
    let (stream, family) = (
        &mut ChaCha8Rng::seed_from_u64(seed),
        family.parse::<crate::Family>().unwrap(),
    );
    let (effects, x) = (normals(100 + seed), normals(200 + seed));
    let mu = |row: usize| family.default_links()[0].inverse(mean + spread * effects[row / each]);
    let y = Vec::from_iter((0..240).map(|row| family.at(&[mu(row)]).draw(stream)));
    let level = |row| (row / each) as f64;
    columns(
        y.len(),
        &[
            ("y", &|row| y[row]),
            ("x", &|row| x[row]),
            ("level", &level),
        ],
    )
}

/// With the covariance taken as known, these z have a standard deviation of 4.
#[test]
fn a_slope_that_is_read_off_the_largest_counts_has_an_honest_error() {
    let z = Vec::from_iter((0..30).map(|seed| {
        let table = far_apart("PO", (0.0, 3.0), 3, seed);
        let model = fitted("PO", "y ~ x + (x | level)", &table);
        estimate(&model, 1) / error(&model, 1)
    }));
    assert_near((dot(&z, &z) / 30.0).sqrt(), 1.0, 0.35);
}

#[test]
fn levels_that_mostly_lack_events_are_still_integrated_out() {
    let spreads = Vec::from_iter((0..10).map(|seed| {
        let table = far_apart("PO", (-4.0, 5.0), 2, seed);
        let model = fitted("PO", "y ~ x + (1 | level)", &table);
        let is_integrated = !model.warnings.concat().contains("integrated");
        assert!(model.converged && is_integrated, "seed {seed}");
        model.variances[0].std_dev
    }));
    assert_near(sum(&spreads) / 10.0, 5.0, 0.7);
}

#[test]
fn levels_whose_events_nearly_all_agree_are_beyond_doubt() {
    let model = fitted("BI", "y ~ (1 | level)", &far_apart("BI", (0.0, 6.0), 3, 1));
    assert!(model.tests[0].p_value < 1e-8, "{:?}", model.tests);
}
