//! Curves by group, and the monotone, cyclic and cubic smoothers.

use std::f64::consts::TAU;

use super::*;

/// The root mean square of μ's departure from the truth.
fn miss(model: &Model, table: &Table, truth: impl Fn(usize) -> f64) -> f64 {
    let gaps = locations(model, table)
        .into_iter()
        .enumerate()
        .map(|(row, mu)| (mu - truth(row)).powi(2));
    (gaps.sum::<f64>() / table.rows() as f64).sqrt()
}

#[test]
fn each_level_gets_its_own_curve_and_its_own_smoothness() {
    let (x, noise) = (normals(1), normals(3));
    let truth = |row: usize| [(2.0 * x[row]).sin(), 1.0 + 0.5 * x[row], -2.0][row % 3];
    let y = (0..ROWS).map(|row| truth(row) + 0.2 * noise[row]);
    let table = with(&table(|_, _, _| 0.0), Column::numeric("y", y.collect()));
    let model = fitted("NO", "y ~ pb(x, by = g)", &table);
    assert_eq!(
        model.spec,
        fitted("NO", "y ~ g + pb(x, by = g)", &table).spec
    );
    assert!(miss(&model, &table, truth) < 0.05);
    assert!(model.smooths[0].df > 5.0 && model.smooths[1].df < 2.0);
    assert_eq!(model.smooths[2].level.as_deref(), Some("c"));

    let effects = model.effects().unwrap();
    let line = effects
        .iter()
        .find(|effect| effect.level.as_deref() == Some("b"))
        .unwrap();
    let Axis::Numbers(grid) = &line.axis else {
        panic!("x is numeric")
    };
    for (point, x) in grid.iter().enumerate() {
        assert_near(
            estimate(&model, 0) + line.estimates[point],
            1.0 + 0.5 * x,
            0.05 + line.margins[point],
        );
    }
}

#[test]
fn a_coefficient_may_vary_with_another_column() {
    let table = table(|x, z, noise| x.cos() * z + 0.2 * noise);
    let model = fitted("NO", "y ~ pb(x, by = z)", &table);
    let effects = model.effects().unwrap();
    let varying = effects.iter().find(|effect| effect.by.is_some()).unwrap();
    let Axis::Numbers(grid) = &varying.axis else {
        panic!("x is numeric")
    };
    (20..80).for_each(|point| assert_near(varying.estimates[point], grid[point].cos(), 0.1));
}

#[test]
fn a_monotone_smooth_never_turns_back() {
    let table = table(|x, _, noise| x + (3.0 * x).sin() + 0.3 * noise);
    let grid = columns(400, &[("x", &|row| row as f64 / 40.0 - 5.0)]);
    let least_rise = |formula: &str, sign: f64| {
        let mu = locations(&fitted("NO", formula, &table), &grid);
        mu.windows(2)
            .map(|pair| sign * (pair[1] - pair[0]))
            .fold(f64::MAX, f64::min)
    };
    assert!(least_rise("y ~ pb(x)", 1.0) < -0.01);
    assert!(least_rise("y ~ pbm(x)", 1.0) > -1e-12);
    assert!(least_rise("y ~ x + pbm(x, df = 6)", 1.0) > -1e-12);
    assert!(least_rise("-y ~ pbm(x, mono = 'down')", -1.0) > -1e-12);

    // Against the data's direction, the best that it can do is the mean.
    let (flat, mean) = (
        fitted("NO", "y ~ pbm(x, mono = 'down')", &table),
        fitted("NO", "y ~ 1", &table),
    );
    assert_near(flat.deviance, mean.deviance, 0.01);
    assert_near(error(&flat, 2), error(&mean, 1), 1e-3);
    assert!(flat.tests[0].p_value > 0.5);
}

#[test]
fn a_cyclic_smooth_joins_its_ends() {
    let (month, noise) = (|row: usize| (row % 12 + 1) as f64, normals(3));
    let truth = |row| (TAU * month(row) / 12.0).sin() + 0.5 * (TAU * month(row) / 6.0).cos();
    let table = columns(
        ROWS,
        &[
            ("month", &month),
            ("y", &|row| truth(row) + 0.3 * noise[row]),
        ],
    );
    let ends = columns(3, &[("month", &|row| [1.0, 12.0, 13.0][row])]);
    let as_in_r = locations(&fitted("NO", "y ~ pbc(month)", &table), &ends);
    assert_near(as_in_r[0], as_in_r[1], 1e-10);
    let model = fitted("NO", "y ~ pbc(month, period = 12)", &table);
    assert_near(
        locations(&model, &ends)[0],
        locations(&model, &ends)[2],
        1e-10,
    );
    assert!(miss(&model, &table, truth) < 0.05);
}

/// A cubic smoothing spline's third derivative jumps at each knot by its residuals' sum over λ.
#[test]
fn a_cubic_smoothing_spline_meets_its_optimality_condition() {
    let (knots, noise) = ([0.0, 1.0, 1.5, 3.0, 3.2, 5.0, 8.0, 9.0], normals(3));
    let table = columns(
        8,
        &[
            ("x", &|row| knots[row]),
            ("y", &|row| knots[row].sin() + noise[row]),
        ],
    );
    let model = fitted("NO", "y ~ cs(x, 2)", &table);
    assert_near(model.df, 5.0, 1e-2);
    let third = |from: f64, step: f64| {
        let mu = locations(
            &model,
            &columns(4, &[("x", &|row| from + step * row as f64)]),
        );
        (mu[3] - 3.0 * mu[2] + 3.0 * mu[1] - mu[0]) / step.powi(3)
    };
    let residuals = numbers(&table, "y")
        .iter()
        .zip(locations(&model, &table))
        .map(|(y, mu)| y - mu);
    let ratios = residuals
        .zip(knots)
        .map(|(residual, at)| residual / (third(at, 0.05) - third(at, -0.05)));
    let ratios: Vec<f64> = ratios.collect();
    ratios
        .iter()
        .for_each(|ratio| assert_near(ratio / ratios[0], 1.0, 0.02));
}
