//! Stored values are from R 4's `pchisq`, `pt` and `pbeta`.

use super::*;

#[track_caller]
fn assert_close(ours: f64, expected: f64, tolerance: f64) {
    let error = (ours / expected - 1.0).abs();
    assert!(error <= tolerance, "{ours:e} against {expected:e}");
}

#[test]
fn normal_quantiles_invert_the_distribution_function_far_out() {
    assert_close(normal_quantile(0.975), 1.959_963_984_540_054, 1e-15);
    for power in 1..=1000 {
        let p = 10f64.powf(-0.3 * f64::from(power)) * 0.9;
        assert_close(normal_cdf(normal_quantile(p)), p, 2e-12);
    }
    for p in (1..1000).map(|k| f64::from(k) / 1000.0) {
        assert_close(normal_cdf(normal_quantile(p)), p, 1e-14);
    }
    assert_eq!(normal_quantile(0.0), f64::NEG_INFINITY);
    assert!(normal_quantile(1.5).is_nan());
    assert_close(ln_normal_cdf(-37.2), normal_cdf(-37.2).ln(), 1e-14);
}

#[test]
fn our_own_functions_match_statrs_where_it_is_accurate() {
    use statrs::function::{beta::beta_reg, erf::erfc, gamma::gamma_ur};
    for x in (1..100).map(|k| f64::from(k) / 100.0) {
        assert_close(
            normal_tail(20.0 * x),
            erfc(20.0 * x / 2f64.sqrt()) / 2.0,
            1e-9,
        );
        for a in [0.3, 1.0, 7.5, 120.0] {
            assert_close(
                gamma_tails(3.0 * a * x, a).upper,
                gamma_ur(a, 3.0 * a * x),
                1e-10,
            );
            assert_close(
                beta_tails(Tails::from_lower(x), a, 2.5).lower,
                beta_reg(a, 2.5, x),
                1e-10,
            );
        }
    }
}

#[test]
fn chi_squared_matches_r() {
    for (x, df, tail) in [
        (3.84, 1.0, 5.004352124871e-02),
        (1300.0, 1.0, 1.130372844149e-284),
        (0.001, 0.02, 6.790791593731e-02),
        (9.0, 10.0, 5.321035763747e-01),
        (250.0, 100.0, 7.766936403539e-15),
        (10300.0, 10000.0, 1.763811744735e-02),
        (4006000.0, 4000000.0, 1.698210731789e-02),
    ] {
        assert_close(chi_squared_tail(x, df), tail, 1e-9);
        assert_close(chi_squared_tail_quantile(tail, df), x, 1e-9);
    }
    assert_close(chi_squared_tail_quantile(0.5, 2.0), 4f64.ln(), 1e-13);
    assert_eq!(chi_squared_tail(0.0, 3.0), 1.0);
    assert_eq!(chi_squared_tail_quantile(0.0, 3.0), f64::INFINITY);
    assert!(chi_squared_tail_quantile(0.5, 0.0).is_nan());
}

#[test]
fn student_matches_r() {
    for (t, df, tail) in [
        (0.3, 1.0, 4.072264209223e-01),
        (2.0, 5.0, 5.096973941493e-02),
        (40.0, 2.5, 7.097817145247e-05),
        (1.7, 1000000000.0, 4.456546291403e-02),
        (30.0, 300.0, 1.303107210049e-92),
        (5.0, 0.1, 3.552953576016e-01),
    ] {
        assert_close(student_tails(t, df).upper, tail, 1e-11);
        assert_close(student_quantile(Tails::from_lower(tail), df), -t, 1e-10);
        let mut tails = [0.0; 35];
        student_upper_tails(&[t; 35], &[df; 35], &mut tails);
        tails
            .iter()
            .for_each(|&ours| assert_close(ours, tail, 1e-11));
    }
}

#[test]
fn many_tails_of_one_student_agree_with_single_ones() {
    let ranges = [
        (0.0, 3.0),
        (-2.0, 1.0),
        (2.0, 9.0),
        (7.0, 7.0),
        (30.0, 60.0),
        (1e-3, 1e3),
    ];
    for ((low, high), df) in ranges
        .into_iter()
        .flat_map(|of| [0.7, 6.0, 300.0, 1e9].map(|df| (of, df)))
    {
        let t = Vec::from_iter((0..125).map(|step| low + (high - low) * f64::from(step) / 124.0));
        let mut tails = [0.0; 125];
        student_upper_tails(&t, &[df; 125], &mut tails);
        for (t, ours) in t.into_iter().zip(tails) {
            let single = student_tails(t.abs(), df).upper;
            let are_negligible = (0.0..1e-20).contains(&ours) && single < 1e-20;
            let agree = (ours - single).abs() <= 1e-9 * single;
            assert!(agree || are_negligible, "{t}, {df}");
        }
    }
}

#[test]
fn beta_matches_r() {
    for (x, a, b, p) in [
        (0.3, 2.0, 5.0, 5.798250000000e-01),
        (0.999, 0.1, 0.2, 9.139598779615e-01),
        (0.01, 50.0, 3.0, 1.300127500000e-97),
        (0.499, 20000.0, 20000.0, 3.445790317547e-01),
    ] {
        assert_close(beta_tails(Tails::from_lower(x), a, b).lower, p, 1e-11);
        assert_close(beta_quantile(Tails::from_lower(p), a, b), x, 1e-10);
    }
}

#[test]
fn stirling_error_completes_ln_gamma_and_has_its_derivatives() {
    for x in [1e-6, 0.1, 0.5, 1.0, 3.7, 7.999, 8.0, 20.0, 300.0f64] {
        let ours = (x - 0.5) * x.ln() - x + LN_SQRT_2PI + stirling_error(x);
        assert!((ours - ln_gamma(x)).abs() < 1e-14 * (1.0 + ours.abs()));
        let slope = |f: fn(f64) -> f64| (f(x * 1.0001) - f(x * 0.9999)) / (0.0002 * x);
        assert_close(stirling_error_slope(x), slope(stirling_error), 1e-7);
        assert_close(
            stirling_error_curvature(x),
            slope(stirling_error_slope),
            1e-7,
        );
    }
}
