//! Estimates and their information, against known answers.

use super::*;

#[test]
fn every_family_recovers_known_coefficients() {
    for family in Family::all() {
        let links = family.default_links();
        let levels: Vec<f64> = links
            .iter()
            .zip(members(family)[0])
            .map(|(link, &value)| link.apply(value))
            .collect();
        let mut sample = Sample::new(3000, 1);
        let y = sample.draw(family, |x, z| {
            let shifts = [0.5 * x, -0.3 * z, 0.0, 0.0];
            (0..links.len())
                .map(|k| links[k].inverse(levels[k] + shifts[k]))
                .collect()
        });
        let slopes = [Some(0.5), Some(-0.3), None, None];
        let truth = levels
            .iter()
            .zip(slopes)
            .flat_map(|(&level, slope)| [level].into_iter().chain(slope));

        let mut fitter = Fitter::default();
        let fit = fitter.fit(
            &likelihood(family, links, &y, None),
            &sample.predictors(family),
            Start::Cold,
        );
        assert!(
            fit.converged() && fit.iterations < 15,
            "{family}: {:?} after {}",
            fit.failure,
            fit.iterations
        );
        for ((estimate, truth), variance) in coefficients(&fit)
            .iter()
            .zip(truth)
            .zip(fitter.covariance().diag())
        {
            let error = variance.sqrt();
            assert!(
                error < 0.25 && (estimate - truth).abs() < 4.0 * error,
                "{family}: {estimate} ± {error}, not {truth}"
            );
        }
    }
}

#[test]
fn a_normal_fit_is_least_squares() {
    let (one, x, y) = ([1.0; 4], [1.0, 2.0, 3.0, 4.0], [1.0, 3.0, 2.0, 6.0]);
    let predictors = [Predictor::new(vec![&one, &x]), Predictor::new(vec![&one])];
    let mut fitter = Fitter::default();
    let fit = fitter.fit(
        &likelihood(family("NO"), &[Link::Identity, Link::Log], &y, None),
        &predictors,
        Start::Cold,
    );
    let variance: f64 = 4.2 / 4.0;
    for (ours, exact) in coefficients(&fit)
        .into_iter()
        .zip([-0.5, 1.4, 0.5 * variance.ln()])
    {
        assert_close(ours, exact, 1e-9);
    }
    let covariance = fitter.covariance();
    for (&ours, exact) in covariance
        .diag()
        .iter()
        .zip([1.5 * variance, variance / 5.0, 1.0 / 8.0])
    {
        assert_close(ours, exact, 1e-9);
    }
    let error = covariance.dot(&fitter.information()) - Array2::<f64>::eye(3);
    assert!(error.iter().all(|entry| entry.abs() < 1e-10));
}

#[test]
fn the_information_is_the_plain_sum_over_rows() {
    let mut sample = Sample::new(1100, 3);
    let y = sample.draw(family("NO"), |x, _| vec![x, 1.0]);
    let powers: Vec<Vec<f64>> = (0..7)
        .map(|k| sample.x.iter().map(|x| x.powi(k)).collect())
        .collect();
    let predictors =
        [7, 3].map(|count| Predictor::new(powers[..count].iter().map(Vec::as_slice).collect()));
    let mut fitter = Fitter::default();
    fitter.fit(
        &likelihood(family("NO"), &[Link::Identity, Link::Log], &y, None),
        &predictors,
        Start::Cold,
    );
    for ((i, j), &ours) in fitter.information().indexed_iter() {
        let weights = fitter
            .evaluation()
            .curvature(Parameter::ALL[i / 7], Parameter::ALL[j / 7]);
        let plain = (0..y.len()).map(|row| weights[row] * powers[i % 7][row] * powers[j % 7][row]);
        assert_close(ours, plain.sum(), 1e-9);
    }
}

#[test]
fn smoothing_follows_the_curvature_of_the_truth() {
    let mut sample = Sample::new(600, 8);
    let [straight, wavy] = [0.0, 1.0]
        .map(|size| sample.draw(family("NO"), |x, _| vec![x + size * (5.0 * x).sin(), 0.3]));
    let hinge = |knot: i32| {
        sample
            .x
            .iter()
            .map(|x| (x - f64::from(knot) / 10.0).max(0.0))
            .collect()
    };
    let hinges: Vec<Vec<f64>> = (-9..10).map(hinge).collect();
    let smooth = |y: &[f64], smoothing| {
        let mut predictors = sample.predictors(family("NO"));
        predictors[0]
            .columns
            .extend(hinges.iter().map(Vec::as_slice));
        predictors[0].smooths.push(Smooth {
            columns: 2..21,
            smoothing,
        });
        let fit = fit(family("NO"), y, &predictors);
        assert_eq!(fit.failure, None);
        (fit.parameters[0].smooths[0], fit)
    };
    assert!(smooth(&straight, Smoothing::Estimated).0.df < 1.5);
    let (estimated, fit) = smooth(&wavy, Smoothing::Estimated);
    assert!((8.0..17.0).contains(&estimated.df), "{estimated:?}");
    let errors = sample
        .x
        .iter()
        .zip(&fit.linear_predictors[0])
        .map(|(x, eta)| (x + (5.0 * x).sin() - eta).powi(2));
    assert!(errors.sum::<f64>() / 600.0 < 0.005);
    assert_close(smooth(&wavy, Smoothing::Df(4.0)).0.df, 4.0, 2e-3);
    assert_close(
        smooth(&wavy, Smoothing::Lambda(estimated.lambda))
            .1
            .deviance,
        fit.deviance,
        1e-3,
    );
    assert_close(
        smooth(&wavy, Smoothing::EstimatedFrom(1e3)).0.df,
        estimated.df,
        0.01,
    );
}
