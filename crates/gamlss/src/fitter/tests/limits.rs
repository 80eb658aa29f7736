//! Likelihoods whose maximum is at a limit, on a cusp or nowhere.

use super::*;

#[test]
fn a_shape_comes_back_from_its_limit() {
    let (mut sample, student) = (Sample::new(500, 4), family("TF"));
    let y = sample.draw(student, |x, _| vec![x, 1.0, 4.0]);
    let (likelihood, predictors) = (
        likelihood(student, student.default_links(), &y, None),
        sample.predictors(student),
    );
    let mut start = fit(family("NO"), &y, &predictors[..2]).linear_predictors;
    let (mut fitter, best) = (Fitter::default(), fit(student, &y, &predictors).deviance);
    for (ln_df, tolerance) in [(15.0, 1e-7), (60.0, 1e-7), (60.0, 1e-3)] {
        start.truncate(2);
        start.push(vec![ln_df]);
        fitter.tolerance = tolerance;
        let warm = fitter.fit(&likelihood, &predictors, Start::Warm(&start));
        assert_close(warm.deviance, best, 10.0 * tolerance);
    }
}

#[test]
fn a_parameter_at_its_limit_gives_the_simpler_family() {
    let mut sample = Sample::new(400, 5);
    let light_tailed: Vec<f64> = sample.x.iter().zip(&sample.z).map(|(x, z)| x + z).collect();
    let underdispersed = sample.draw(family("BI"), |_, _| vec![0.5]);
    for (rich, simple, y) in [
        ("TF", "NO", &light_tailed),
        ("NBI", "PO", &underdispersed),
        ("PIG", "PO", &underdispersed),
        ("ZINBI", "PO", &underdispersed),
    ] {
        let [at_limit, simpler] = [rich, simple].map(|name| {
            let mut predictors = sample.predictors(family(name));
            predictors[1..]
                .iter_mut()
                .for_each(|predictor| predictor.columns.truncate(1));
            fit(family(name), y, &predictors)
        });
        assert_eq!(at_limit.failure, None, "{rich}");
        assert_close(at_limit.deviance, simpler.deviance, 1e-4);
    }
}

#[test]
fn separation_stays_finite() {
    let sample = Sample::new(200, 6);
    let split: Vec<f64> = sample.x.iter().map(|&x| f64::from(x > 0.2)).collect();
    for y in [split, vec![0.0; 200]] {
        for link in [Link::Logit, Link::Probit, Link::Cloglog] {
            let likelihood = Likelihood::new(family("BI"), &[link], Response::new(&y)).unwrap();
            let fit =
                Fitter::default().fit(&likelihood, &sample.predictors(family("BI")), Start::Cold);
            assert!(
                fit.converged() && fit.deviance < 1e-4,
                "{link}: {:?} at {}",
                fit.failure,
                fit.deviance
            );
            assert!(coefficients(&fit).iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn counts_that_are_nearly_all_zero_never_give_nan() {
    let sample = Sample::new(300, 7);
    for family in Family::all().filter(|family| family.support().is_discrete()) {
        for nonzero in [&[][..], &[1.0], &[1.0, 9.0, 2.0]] {
            let mut y = nonzero.to_vec();
            y.resize(300, 0.0);
            let mean = y.iter().sum::<f64>() / 300.0;
            let simplest = super::tests::family(if family.support() == Support::Binomial {
                "BI"
            } else {
                "PO"
            });
            let level = if family.support() == Support::Binomial {
                Link::Logit.apply(mean / TRIALS)
            } else {
                mean.ln()
            };
            let flat =
                likelihood(simplest, simplest.default_links(), &y, None).deviance(&[[level]]);
            let fit = fit(family, &y, &sample.predictors(family));
            assert!(
                fit.deviance < 1e-3 + flat,
                "{family} {nonzero:?}: {}",
                fit.deviance
            );
            assert!(
                coefficients(&fit).iter().all(|value| value.is_finite()),
                "{family} {nonzero:?}"
            );
        }
    }
}

#[test]
fn failures_name_their_cause() {
    let (sample, y) = gamma_sample();
    let exact: Vec<f64> = sample.x.iter().map(|x| 0.3 + 0.7 * x).collect();
    for y in [&exact, &sample.one] {
        let unbounded = fit(family("NO"), y, &sample.predictors(family("NO")));
        assert_eq!(unbounded.failure, Some(Failure::Collapsed));
    }
    let (gamma, predictors) = (family("GA"), sample.predictors(family("GA")));
    let usual = likelihood(gamma, gamma.default_links(), &y, None);
    let mut hasty = Fitter {
        most_iterations: 1,
        ..Fitter::default()
    };
    assert_eq!(
        hasty.fit(&usual, &predictors, Start::Cold).failure,
        Some(Failure::TooSlow(1))
    );
    assert_eq!(
        hasty
            .fit_until(&usual, &predictors, Start::Cold, &|| true)
            .failure,
        Some(Failure::Cancelled)
    );
    let through_zero = [
        Predictor::new(vec![&sample.x]),
        Predictor::new(vec![&sample.one]),
    ];
    let linear = likelihood(gamma, &[Link::Identity, Link::Log], &y, None);
    assert_eq!(
        hasty.fit(&linear, &through_zero, Start::Cold).failure,
        Some(Failure::NoStart)
    );
}

#[test]
fn heavy_tails_absorb_a_wild_value() {
    let mut sample = Sample::new(300, 10);
    let mut y = sample.draw(family("TF"), |x, _| vec![x, 0.3, 5.0]);
    y[0] = 1e5;
    for name in ["TF", "JSU", "SHASHo"] {
        let fit = fit(family(name), &y, &sample.predictors(family(name)));
        assert_eq!(fit.failure, None, "{name}");
        assert_close(coefficients(&fit)[1], 1.0, 0.15);
    }
}

#[test]
fn a_cusp_does_not_shrink_standard_errors() {
    let (mut sample, laplace) = (Sample::new(3000, 11), family("PE"));
    let y = sample.draw(laplace, |x, _| vec![x, 1.0, 1.0]);
    let mut fitter = Fitter::default();
    let fit = fitter.fit(
        &likelihood(laplace, laplace.default_links(), &y, None),
        &sample.predictors(laplace),
        Start::Cold,
    );
    assert_eq!(fit.failure, None);
    // A Laplace row of variance 1 has information 2 about its centre.
    assert_close(fitter.covariance()[[0, 0]] * 2.0 * 3000.0, 1.0, 0.25);
}
