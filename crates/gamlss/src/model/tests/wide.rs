//! Wide terms that are kept in pieces, against their columns written out.

use super::*;
use crate::design::Design;
use crate::fitter::{self, Fitter, Start};

/// Enough for every wide term to stay in pieces.
const TALL: usize = 16_500;

fn tall() -> Table {
    let mut stream = ChaCha8Rng::seed_from_u64(1);
    let [x, z, noise] = [(); 3]
        .map(|()| -> Vec<f64> { (0..TALL).map(|_| stream.sample(StandardNormal)).collect() });
    let y = |row: usize| x[row].sin() + z[row] * (row % 11) as f64 / 9.0 + noise[row];
    columns(
        TALL,
        &[
            ("y", &y),
            ("x", &|row| x[row]),
            ("z", &|row| z[row]),
            ("late", &|row| 1e9 + z[row]),
            ("g", &|row| (row % 11) as f64),
            ("h", &|row| (row % 13) as f64),
            ("k", &|row| (row % 3) as f64),
            ("w", &|row| (1 + row % 4) as f64),
        ],
    )
}

#[test]
fn wide_terms_fit_as_their_columns_do() {
    let table = tall();
    for (mu, sigma) in [
        ("pb(x, df = 5) + pb(late, df = 2) + k", "pb(x, df = 2)"),
        ("factor(g) * z + factor(h) + I(g > 5)", "factor(h) + z"),
        ("I(g > 5) + factor(g) + bs(x, df = 10, degree = 2)", "1"),
        (
            "ns(x, df = 4, Boundary.knots = c(-1, 1)):factor(k) + pbc(z, df = 4)",
            "k",
        ),
        (
            "pb(x, by = z, df = 3) + cs(z) + (x | h) + (1 | g)",
            "factor(g)",
        ),
        ("0 + factor(k):factor(h) + bs(x, 9):z:w", "1"),
    ] {
        let mut spec = spec("NO", &format!("y ~ {mu}"))
            .with(Parameter::Sigma, sigma)
            .unwrap();
        spec.weights = Some("w".into());
        let model = fit(&spec, &table).unwrap();
        assert_eq!(model.held_out_deviance(&table).unwrap(), model.deviance);

        let design = Design::new(&spec, &Scope::default(), &table).unwrap();
        let predictors =
            Vec::from_iter(design.predictors.iter().map(|of| written_out(&design, of)));
        let links = spec.resolved_links().unwrap();
        let likelihood = crate::family::Likelihood::new(spec.family, &links, design.response());
        let mut fitter = Fitter::default();
        let plain = fitter.fit(&likelihood.unwrap(), &predictors, Start::Cold);
        assert_near(model.deviance, plain.deviance, 1e-3);
        assert_near(model.df, plain.df(), 1e-4);
        assert_close(error(&model, 0), fitter.covariance()[[0, 0]].sqrt());
        (locations(&model, &table)
            .iter()
            .zip(&plain.linear_predictors[0]))
        .for_each(|(own, plain)| assert_near(*own, *plain, 1e-4));
    }
}

fn written_out<'a>(design: &'a Design, of: &'a crate::design::Predictor) -> fitter::Predictor<'a> {
    let column = |j: usize| &design.columns[j][..];
    let mut predictor = fitter::Predictor::new(of.intercept.into_iter().map(column).collect());
    for term in &of.terms {
        predictor.columns.extend(term.all_columns().map(column));
        let end = predictor.columns.len();
        predictor
            .smooths
            .extend(term.curve.iter().map(|curve| fitter::Smooth {
                columns: end - curve.columns.len()..end,
                smoothing: curve.smoothing,
            }));
    }
    predictor
        .random
        .extend(of.random.iter().map(|term| fitter::Random {
            levels: &term.levels,
            count: term.count(),
            columns: term.columns.iter().copied().map(column).collect(),
            covariance: None,
        }));
    predictor
}

#[test]
fn wide_terms_predict_as_their_columns_do_far_from_the_training_rows_too() {
    let table = table(|x, z, noise| x.sin() * z + noise);
    let x = |row: usize| [-9.0, 0.3, 12.0, f64::NAN][row];
    let new = with(
        &table.take(&[0, 1, 2, 3]),
        Column::numeric("x", (0..4).map(x).collect()),
    );
    for term in [
        "pb(x, by = g)",
        "cs(x)",
        "pbc(x)",
        "bs(x, 9):z",
        "ns(x, 9)",
        "bs(x, 9, degree = 1)",
    ] {
        let model = fitted("NO", &format!("y ~ {term}"), &table);
        let mut plain = [0.0; 4];
        for term in &model.predictors[0].terms {
            let columns = term.coding.read(&Frame::new(&new)).unwrap();
            numerics::simd::axpy(
                1.0,
                &effects::with_margins(&term.estimates, (&columns, 4), |_, _| 0.0)[0],
                &mut plain,
            );
        }
        let own = locations(&model, &new);
        (0..3).for_each(|row| assert_close(own[row], plain[row]));
        assert!(own[3].is_nan());
    }
}
