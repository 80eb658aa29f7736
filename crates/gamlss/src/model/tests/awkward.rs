//! Columns that are skewed, tied, far from 0 or dates.

use super::*;

#[test]
fn a_smooth_resolves_the_bulk_of_a_skewed_column() {
    let table = table(|x, _, noise| 2.0 * x + 0.5 * noise);
    let x = numbers(&table, "x");
    let miss = |term: &str| {
        let mu = locations(&fitted("NO", &format!("y ~ {term}"), &table), &table);
        let errors = Vec::from_iter(mu.iter().zip(x).map(|(mu, x)| mu - 2.0 * x));
        (dot(&errors, &errors) / ROWS as f64).sqrt()
    };
    assert!(miss("pb(exp(2 * x))") < 0.15 && miss("pbm(exp(2 * x))") < 0.15);
    assert!(miss("pb(exp(2 * x), inter = 20)") > 0.3);
}

#[test]
fn a_curve_for_the_spread_is_stiffened_where_it_would_collapse() {
    // A free curve takes the spread to 0 at the rows of one value.
    let (noise, x) = (normals(3), |row| (row % 4) as f64);
    let y = |row: usize| if x(row) == 2.0 { 0.0 } else { noise[row] };
    let spec = spec("NO", "y ~ x")
        .with(Parameter::Sigma, "~ pb(x)")
        .unwrap();
    let model = fit(&spec, &columns(240, &[("x", &x), ("y", &y)])).unwrap();
    assert!(model.converged && model.warnings.concat().contains("held at df = "));
}

#[test]
fn a_cusp_that_narrows_onto_ties_is_a_collapse() {
    let table = table(|_, z, noise| if z < -0.2 { 0.0 } else { noise });
    assert!(matches!(
        fit(&spec("PE", "y ~ g"), &table),
        Err(Error::Collapsed(_))
    ));
}

#[test]
fn a_nearly_singular_covariance_has_the_same_optimum_from_any_origin() {
    for seed in 0..40 {
        let noise = normals(seed);
        let (id, t) = (|row| (row / 4) as f64, |row| (row % 4) as f64);
        let table = columns(120, &[("id", &id), ("t", &t), ("y", &|row| noise[row])]);
        let models =
            ["t", "I(t + 2000)"].map(|t| fitted("NO", &format!("y ~ {t} + ({t} | id)"), &table));
        assert_near(error(&models[0], 1), error(&models[1], 1), 1e-3);

        // In a balanced design, the slope's error is near that of the mean of the levels' own slopes.
        let slope = |y: &[f64]| dot(y, &[-0.3, -0.1, 0.1, 0.3]);
        let slopes = Vec::from_iter(noise[..120].chunks(4).map(slope));
        let variance = (dot(&slopes, &slopes) - sum(&slopes).powi(2) / 30.0) / 29.0;
        let ratio = error(&models[0], 1) / (variance / 30.0).sqrt();
        assert!((0.9..1.6).contains(&ratio), "{seed}: {ratio}");
    }
}

#[test]
fn random_effects_that_use_up_every_row_are_refused() {
    let (noise, id, t) = (normals(3), |row| (row / 2) as f64, |row| (row % 2) as f64);
    let table = columns(80, &[("id", &id), ("t", &t), ("y", &|row| noise[row])]);
    for (family, mu) in [("NO", "y ~ t + (t | id)"), ("BI", "y > 0 ~ (1 | id:t)")] {
        let refusal = fit(&spec(family, mu), &table).unwrap_err().to_string();
        assert!(
            refusal.contains("cannot be told from the noise"),
            "{refusal}"
        );
    }
}

#[test]
fn dates_count_as_days_since_1970() {
    let dates = [
        "1970-01-01",
        "2000-02-29 12:00",
        "2000-03-01",
        "2024-12-31T06:00:00Z",
    ];
    let days = [0.0, 11_016.5, 11_017.0, 20_088.25];
    let y = Column::numeric("y", vec![0.0, 2.0, 1.0, 4.0]);
    let table = Table::new(vec![
        y,
        text("date", &dates),
        Column::numeric("days", days.to_vec()),
    ])
    .unwrap();
    let expected = fitted("NO", "y ~ days", &table);
    for mu in ["y ~ date", "y ~ as.numeric(date)"] {
        let model = fitted("NO", mu, &table);
        assert_eq!(locations(&model, &table), locations(&expected, &table));
        assert_eq!(
            model.effects().unwrap()[0].axis,
            expected.effects().unwrap()[0].axis
        );
    }
    let repeated = table.take(&[0, 1, 2, 3].repeat(2));
    let repeated = with(&repeated, Column::numeric("y", normals(3)[..8].to_vec()));
    assert_eq!(
        fitted("NO", "y ~ date", &repeated).factor_columns(),
        ["date"]
    );
}

#[test]
fn a_generalised_gamma_near_its_limit_is_a_power_law() {
    // As ν grows with σ²ν = ½, P(Y ≤ y) tends to (y/μ)².
    let law = "GG"
        .parse::<crate::Family>()
        .unwrap()
        .at(&[3.0, (0.5e-7f64).sqrt(), 1e7]);
    assert_near(law.quantile(0.25), 1.5, 1e-4);
    assert_near(law.cdf(1.5), 0.25, 1e-4);
}

#[test]
fn smooths_of_a_few_claims_among_zeros_converge() {
    for seed in 0..6 {
        let [x, z, noise, chance] = [0, 1, 2, 3].map(|k| normals(10 * seed + k));
        let y = |row: usize| f64::from(chance[row] > 1.4) * (7.0 + noise[row]).exp();
        let (x, z) = (|row: usize| x[row].exp(), |row: usize| z[row]);
        let table = columns(ROWS, &[("x", &x), ("z", &z), ("y", &y)]);
        let [curves, lines] =
            ["y ~ pb(x) + pb(z)", "y ~ x + z"].map(|mu| fitted("ZAGA", mu, &table));
        assert!(
            curves.converged && curves.deviance < lines.deviance + 0.01,
            "{seed}"
        );
    }
}

#[test]
fn truncated_counts_with_a_random_term_reach_their_limit() {
    // So many ones make the logarithmic series, at which μ is 0 and σ infinite.
    let effects = normals(4);
    let y = |row: usize| {
        (0.4 * effects[row / 6] + 1.2 * normals(3)[row])
            .exp()
            .ceil()
    };
    let mut spec = spec("NBI", "y ~ (1 | id)");
    spec.truncate = Some("0:".parse().unwrap());
    let table = columns(150, &[("id", &|row| (row / 6) as f64), ("y", &y)]);
    let model = fit(&spec, &table).unwrap();
    assert!(model.converged && !model.warnings.concat().contains("only estimated"));
}

#[test]
fn a_generalised_beta_near_its_limit_is_log_laplace() {
    // As σ grows with σν = στ = 2, each tail of ln(Y/μ) tends to ½·exp(−2·|ln(y/μ)|).
    let law = "GB2"
        .parse::<crate::Family>()
        .unwrap()
        .at(&[3.0, 1e8, 2e-8, 2e-8]);
    assert_near(law.quantile(0.125), 1.5, 1e-4);
    assert_near(law.quantile(0.875), 6.0, 1e-4);
}
