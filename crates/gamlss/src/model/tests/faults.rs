//! Fits that would mislead if they were taken as the search leaves them.

use super::*;

#[test]
fn the_scale_of_the_weights_leaves_smooths_and_random_terms_alone() {
    let table = table(|x, z, noise| (2.0 * x).sin() + z.round() + noise);
    let shape = |scale: f64| {
        let weights = (0..ROWS).map(|row| scale * (1 + row % 3) as f64);
        let spec = Spec {
            weights: Some("w".into()),
            ..spec("NO", "y ~ pb(x) + random(round(z))")
        };
        let model = fit(
            &spec,
            &with(&table, Column::numeric("w", weights.collect())),
        )
        .unwrap();
        [model.df, model.variances[0].std_dev, estimate(&model, 2)]
    };
    for scale in [0.01, 10.0] {
        (shape(scale).into_iter().zip(shape(1.0)))
            .for_each(|(own, plain)| assert_near(own, plain, 5e-3));
    }
}

#[test]
fn a_box_cox_fit_stays_off_the_ridge_where_truncation_does_the_work() {
    let mut held = 0;
    for seed in 0..12 {
        let (x, noise) = (normals(1), normals(20 + seed));
        let y = |row: usize| 10.0 / (1.0 + (-0.2 * x[row] - 0.9 * noise[row]).exp());
        let table = columns(400, &[("x", &|row| x[row]), ("y", &y)]);
        let model = fitted("BCCG", "y ~ x", &table);
        if model
            .warnings
            .iter()
            .any(|warning| warning.contains("is held to where"))
        {
            held += 1;
            let cut_off = numerics::special::normal_tail(
                1.0 / (estimate(&model, 2).exp() * estimate(&model, 3)),
            );
            assert!(cut_off < 0.055 && model.coefficients[1].p_value < Some(0.05));
            assert_near(estimate(&model, 0), 5.0, 0.4);
        } else {
            assert!(estimate(&model, 0) > 4.0 || model.warnings[0].contains("mu is no median"));
        }
    }
    assert!(held > 0);
}

#[test]
fn a_level_that_is_fitted_exactly_is_refused_and_may_be_random() {
    let mut sites = ["a", "b", "c"].repeat(ROWS / 3);
    sites[7] = "lone";
    let table = with(
        &table(|x, _, noise| 4e5 * (0.1 * x + 0.1 * noise).exp()),
        text("site", &sites),
    );
    for family in ["NO", "GA", "LOGNO", "WEI", "IG", "TF", "BCCGo", "GG"] {
        let model = |term: &str| {
            let spec = spec(family, &format!("y ~ x + {term}")).with(Parameter::Sigma, term);
            fit(&spec.unwrap(), &table)
        };
        let Err(Error::Collapsed(message)) = model("site") else {
            panic!("{family} is fitted")
        };
        assert!(
            message.contains("`site` is \"lone\"") && message.contains("random(site)"),
            "{message}"
        );
        assert!(model("random(site)").unwrap().converged, "{family}");
    }
    assert!(matches!(
        fit(&spec("NO", "0 * y + 1 ~ x"), &table),
        Err(Error::Collapsed(_))
    ));

    let mut stored = fitted("NO", "y ~ x", &table);
    stored.converged = false;
    stored.warnings = vec![format!(
        "The fit did not converge: {}.",
        crate::fitter::Failure::Collapsed
    )];
    assert!(matches!(
        stored.predict(&table, &[]),
        Err(Error::Collapsed(_))
    ));
}

#[test]
fn rows_outside_the_training_range_are_marked() {
    let model = fitted(
        "NO",
        "y ~ bs(x, df = 6) + x:z",
        &table(|x, _, noise| x + noise),
    );
    let new = columns(
        3,
        &[
            ("x", &|row| [0.0, 9.0, 0.0][row]),
            ("z", &|row| [0.0, 0.0, -9.0][row]),
        ],
    );
    let prediction = model.predict(&new, &[]).unwrap();
    assert_eq!(prediction.extrapolated, [false, true, true]);
    assert!(
        prediction.warnings[0].contains("`x` from -")
            && prediction.warnings[0].contains("`z` from -")
    );
}

#[test]
fn a_value_far_in_a_tail_has_a_finite_score() {
    let model = fitted("LOGNO", "y ~ 1", &table(|_, _, noise| (0.1 * noise).exp()));
    let scores = model
        .predict(&columns(2, &[("y", &|row| [1e-4, 200.0][row])]), &[])
        .unwrap()
        .z_scores
        .unwrap();
    for (score, y) in scores.into_iter().zip([1e-4f64, 200.0]) {
        assert_close(
            score,
            (y.ln() - estimate(&model, 0)) / estimate(&model, 1).exp(),
        );
    }
}

#[test]
fn a_u_is_significant_though_its_slope_is_not() {
    let model = fitted(
        "NO",
        "y ~ pb(x)",
        &columns(
            ROWS,
            &[
                ("x", &|row| row as f64 / 300.0 - 1.0),
                ("y", &|row| {
                    (row as f64 / 300.0 - 1.0).powi(2) + (row as f64).powi(2).sin()
                }),
            ],
        ),
    );
    assert!(model.coefficients[1].p_value > Some(0.01) && model.tests[0].p_value < 1e-10);
}

#[test]
fn a_separated_level_has_no_finite_error_even_among_groups() {
    let arms: Vec<&str> = (0..ROWS)
        .map(|row| {
            if row < 12 {
                "rare"
            } else {
                ["a", "b"][row / 6 % 2]
            }
        })
        .collect();
    let noise = normals(3);
    let table = columns(
        ROWS,
        &[
            ("y", &|row| f64::from(row >= 12 && noise[row] > 0.8)),
            ("id", &|row| (row / 6) as f64),
        ],
    );
    let table = with(&table, text("arm", &arms));
    for group in [None, Some("id".to_owned())] {
        let model = fit(
            &Spec {
                group: group.clone(),
                ..spec("BI", "y ~ arm")
            },
            &table,
        )
        .unwrap();
        assert!(
            error(&model, 1) < 1.0
                && error(&model, 2).is_infinite()
                && model.tests[0].p_value > 0.01
        );
        let model = fit(
            &Spec {
                group,
                ..spec("BI", "y ~ relevel(arm, 'rare')")
            },
            &table,
        )
        .unwrap();
        assert!((0..3).all(|j| error(&model, j).is_infinite()) && model.tests[0].p_value > 0.01);
    }
}

#[test]
fn a_level_with_nothing_but_zeros_has_no_mean() {
    let (z, noise) = (normals(2), normals(3));
    let y = (0..ROWS)
        .map(|row| f64::from(row % 3 < 2 && z[row] > 0.0) * (3.0 + noise[row].exp()).round());
    let table = with(&table(|_, _, _| 0.0), Column::numeric("y", y.collect()));
    for family in ["ZAGA", "ZAIG", "ZANBI"] {
        let model = fit(
            &spec(family, "y ~ g").with(Parameter::Nu, "~ g").unwrap(),
            &table,
        )
        .unwrap();
        assert!(
            model.coefficients[1].estimate.is_some() && model.coefficients[2].estimate.is_none()
        );
        assert!(model.df == 6.0 && model.predict(&table, &[]).unwrap().mean[2] < 1e-4);
    }
}

#[test]
fn a_power_exponential_with_smooths_on_few_rows_keeps_up_with_the_normal() {
    for seed in 0..10 {
        let noise = normals(40 + seed);
        let trend = |row: usize, k: usize| {
            row as f64 / 10.0 + (row as f64 / (3 + 2 * k) as f64).sin() + 0.1 * noise[100 * k + row]
        };
        let y = |row| (trend(row, 1) + 1.0).sqrt() + trend(row, 2).sin() + 0.01 * noise[row];
        let table = columns(
            50,
            &[
                ("y", &y),
                ("a", &|row| trend(row, 1)),
                ("b", &|row| trend(row, 2)),
                ("c", &|row| trend(row, 3)),
            ],
        );
        let [normal, wider] =
            ["NO", "PE"].map(|family| fitted(family, "y ~ pb(a) + pb(b) + pb(c)", &table));
        assert!(
            wider.converged && wider.deviance < normal.deviance + 1.0 && wider.df < normal.df + 5.0,
            "{seed}: {} {} against {} {}",
            wider.deviance,
            wider.df,
            normal.deviance,
            normal.df
        );
    }
}

#[test]
fn a_smooth_of_a_parameter_at_its_limit_costs_nothing() {
    let table = table(|x, _, noise| (20.0 + 3.0 * x + 4.0 * noise).round().max(1.0));
    let inflated = fit(
        &spec("ZIP", "y ~ pb(x)")
            .with(Parameter::Sigma, "~ pb(x)")
            .unwrap(),
        &table,
    )
    .unwrap();
    assert_near(inflated.df, fitted("PO", "y ~ pb(x)", &table).df, 0.01);
}

#[test]
fn more_coefficients_than_rows_are_refused() {
    let table = table(|x, _, noise| x + noise).take(&[0, 1, 2, 3]);
    assert!(
        fit(&spec("NO", "y ~ x * z + g"), &table)
            .unwrap_err()
            .to_string()
            .contains("only 4 rows")
    );
}
