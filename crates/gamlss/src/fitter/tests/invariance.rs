//! Different ways to one fit.

use super::*;

#[test]
fn later_dependent_columns_are_aliased() {
    let (sample, y) = gamma_sample();
    let Sample { one, x, z, .. } = &sample;
    let mix: Vec<f64> = x.iter().map(|x| 3.0 - 0.1 * x).collect();
    let (zero, constant) = (vec![0.0; y.len()], vec![0.1; y.len()]);
    let crowded = [
        Predictor::new(vec![one, &zero, x, &mix, &constant]),
        Predictor::new(vec![one, z, z]),
    ];
    let (crowded, plain) = (
        fit(family("GA"), &y, &crowded),
        fit(family("GA"), &y, &sample.predictors(family("GA"))),
    );
    assert_eq!(
        crowded.parameters[0].aliased,
        [false, true, false, true, true]
    );
    assert_eq!(crowded.df(), 4.0);
    assert_close(crowded.deviance, plain.deviance, 1e-9);
    assert_close(
        crowded.parameters[0].coefficients[2],
        plain.parameters[0].coefficients[1],
        1e-9,
    );
}

#[test]
fn units_and_origins_change_nothing() {
    let (mut sample, y) = gamma_sample();
    let plain = fit(family("GA"), &y, &sample.predictors(family("GA")));
    sample.x.iter_mut().for_each(|x| *x *= 1e-12);
    sample.z.iter_mut().for_each(|z| *z += 1e9);
    let y: Vec<f64> = y.iter().map(|y| y * 1e15).collect();
    let moved = fit(family("GA"), &y, &sample.predictors(family("GA")));
    assert_close(moved.deviance - 600.0 * 1e15f64.ln(), plain.deviance, 1e-4);
    assert_close(
        coefficients(&moved)[1] * 1e-12,
        coefficients(&plain)[1],
        1e-6,
    );
    assert_close(coefficients(&moved)[3], coefficients(&plain)[3], 1e-6);
}

#[test]
fn weights_count_like_repeated_rows() {
    let (sample, y) = gamma_sample();
    let (gamma, weights) = (
        family("GA"),
        (0..300).map(|row| f64::from(row % 3)).collect::<Vec<_>>(),
    );
    let weighted = likelihood(gamma, gamma.default_links(), &y, Some(&weights));
    let weighted = Fitter::default().fit(&weighted, &sample.predictors(gamma), Start::Cold);
    let repeat = |column: &[f64]| {
        (0..300)
            .flat_map(|row| vec![column[row]; row % 3])
            .collect::<Vec<_>>()
    };
    let longer = Sample {
        one: repeat(&sample.one),
        x: repeat(&sample.x),
        z: repeat(&sample.z),
        ..sample
    };
    assert_close(
        weighted.deviance,
        fit(gamma, &repeat(&y), &longer.predictors(gamma)).deviance,
        1e-7,
    );
}

#[test]
fn an_offset_is_an_exposure() {
    let (y, exposure) = ([3.0, 0.0, 7.0], [1.0, 2.0, 5.0].map(f64::ln));
    let predictor = Predictor {
        offset: Some(&exposure),
        ..Predictor::new(vec![&[1.0; 3]])
    };
    assert_close(
        coefficients(&fit(family("PO"), &y, &[predictor]))[0],
        (10.0f64 / 8.0).ln(),
        1e-4,
    );
    let fixed = fit(
        family("PO"),
        &y,
        &[Predictor {
            offset: Some(&exposure),
            ..Predictor::default()
        }],
    );
    assert!(fixed.converged() && fixed.df() == 0.0 && fixed.linear_predictors[0] == exposure);
}

#[test]
fn warm_starts_reach_the_same_optimum() {
    let (sample, y) = gamma_sample();
    let (gamma, mut fitter) = (family("GA"), Fitter::default());
    let (likelihood, mut predictors) = (
        likelihood(gamma, gamma.default_links(), &y, None),
        sample.predictors(gamma),
    );
    let smaller = fitter.fit(&likelihood, &predictors, Start::Cold);
    assert_eq!(
        fitter
            .fit(
                &likelihood,
                &predictors,
                Start::Warm(&smaller.linear_predictors)
            )
            .iterations,
        0
    );
    predictors[0].columns.push(&sample.z);
    let cold = fitter.fit(&likelihood, &predictors, Start::Cold);
    for start in [
        smaller.linear_predictors,
        vec![vec![40.0], vec![-9.0]],
        vec![vec![f64::NAN]; 2],
    ] {
        assert_close(
            fitter
                .fit(&likelihood, &predictors, Start::Warm(&start))
                .deviance,
            cold.deviance,
            1e-6,
        );
    }
}

#[test]
fn threads_change_nothing() {
    let (mut sample, logistic) = (Sample::new(20_003, 9), family("LO"));
    let y = sample.draw(logistic, |x, _| vec![x, 1.0]);
    let weights: Vec<f64> = sample.z.iter().map(|z| z + 1.0).collect();
    let likelihood = likelihood(logistic, logistic.default_links(), &y, Some(&weights));
    let mut predictors = sample.predictors(logistic);
    predictors[1].columns.truncate(1);
    let fit = |threads| {
        Fitter {
            threads,
            ..Fitter::default()
        }
        .fit(&likelihood, &predictors, Start::Cold)
    };
    let [one, three] = [1, 3].map(|count| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .build()
            .unwrap();
        pool.install(|| fit(Threads::Pool))
    });
    assert_eq!(one, three);
    assert_close(one.deviance, fit(Threads::One).deviance, 1e-7);
}

#[test]
fn columns_that_parameters_share_fit_like_copies() {
    let (sample, y) = gamma_sample();
    let Sample { one, x, z, .. } = &sample;
    let (ones, xs, zs) = (&one.clone(), &x.clone(), &z.clone());
    let twice_x: Vec<f64> = x.iter().map(|x| 2.0 * x).collect();
    // The same columns; one that is centred in μ alone; and one that is aliased in μ alone.
    let cases: [[Vec<&[f64]>; 3]; 3] = [
        [vec![one, x, z], vec![one, x, z], vec![ones, xs, zs]],
        [vec![one, x], vec![z, x], vec![zs, xs]],
        [vec![one, &twice_x, x], vec![one, x], vec![ones, xs]],
    ];
    for [mu, shared, copied] in cases {
        let [shared, copied] = [shared, copied]
            .map(|sigma| fit(family("GA"), &y, &[mu.clone(), sigma].map(Predictor::new)));
        assert!(shared.converged());
        for (a, b) in coefficients(&shared).into_iter().zip(coefficients(&copied)) {
            assert_close(a, b, 1e-9);
        }
    }
}
