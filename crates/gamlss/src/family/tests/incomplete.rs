//! Censoring and truncation, around every family.

use proptest::prelude::*;

use super::*;

/// A family's everyday member, and three of its quantiles in ascending order.
fn cases() -> impl Strategy<Value = (Family, Distribution, [f64; 3])> {
    let shares = [0.02..0.3, 0.4..0.6, 0.7..0.98];
    (0..Family::all().count(), shares).prop_map(|(place, shares)| {
        let family = Family::all().nth(place).unwrap();
        let member = family.at(members(family)[0]).with_trials(TRIALS);
        (family, member, shares.map(|p| member.quantile(p)))
    })
}

fn incomplete(
    family: Family,
    y: &[f64],
    censoring: Option<&[[f64; 2]]>,
    truncation: Option<Truncation>,
) -> Likelihood {
    let trials = vec![TRIALS; y.len()];
    let trials = (family.support() == Support::Binomial).then_some(&trials[..]);
    let response = Response {
        trials,
        censoring,
        truncation,
        ..Response::new(y)
    };
    Likelihood::new(family, family.default_links(), response).unwrap()
}

fn at_everyday(likelihood: &Likelihood) -> Evaluation {
    evaluate(
        likelihood,
        &predictors(likelihood.links(), members(likelihood.family())[0]),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn censored_rows_share_out_the_whole_probability((family, member, [low, middle, high]) in cases()) {
        prop_assume!(low < high && member.cdf(high) < 1.0);
        let intervals = [[f64::NEG_INFINITY, low], [low, high], [high, f64::INFINITY]];
        let likelihood = incomplete(family, &[low, middle, high], Some(&intervals), None);
        let shares = masses(&at_everyday(&likelihood), &[1.0; 3]);
        prop_assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-10, "{family}");
        prop_assert!((shares[0] - member.cdf(low)).abs() < 1e-10, "{family}");
        check_derivatives_of(&likelihood, members(family)[0], 1e-3, 1e-4);
    }

    #[test]
    fn truncated_laws_add_up_to_one((family, member, [low, _, high]) in cases(), sides in 1..=3) {
        let text = |end: f64, side: i32| if sides & side > 0 { end.to_string() } else { String::new() };
        prop_assume!(member.cdf(high.next_down()) - member.cdf(low) > 0.05);
        let bounds: Truncation = format!("{}:{}", text(low, 1), text(high, 2)).parse().unwrap();
        let member = member.truncated(Some(bounds));
        let (y, widths) = quadrature(family, member);
        let is_kept = |(y, _): &(f64, f64)| bounds.holds(*y, family.support().has_mass_at(*y));
        let (y, widths): (Vec<f64>, Vec<f64>) = y.into_iter().zip(widths).filter(is_kept).unzip();
        let masses = masses(&at_everyday(&incomplete(family, &y, None, Some(bounds))), &widths);
        prop_assert!((masses.iter().sum::<f64>() - 1.0).abs() < 1e-5, "{family} {bounds}");
        let (mean, width) = (numerics::simd::dot(&y, &masses), high - low);
        prop_assert!((mean - member.mean()).abs() < 5e-3 * width, "{family} {bounds}");
        let some = [0.1, 0.5, 0.9].map(|p| member.quantile(p));
        check_derivatives_of(&incomplete(family, &some, None, Some(bounds)), members(family)[0], 1e-3, 1e-4);
    }
}

#[test]
fn a_tail_from_the_density_matches_the_distribution_function() {
    for family in Family::all() {
        let theta = members(family)[0];
        let member = family.at(theta).with_trials(TRIALS);
        let (y, support) = (member.quantile(0.999), family.support());
        let end = support.range(TRIALS)[1];
        if support.has_mass_at(1.0) && end <= TRIALS {
            continue;
        }
        let values = std::array::from_fn(|k| theta.get(k).copied().unwrap_or(f64::NAN));
        let start = y + f64::from(support.is_discrete());
        let ln_tail = laws::ln_mass(
            family.law(),
            parameter::Theta::new(values, TRIALS),
            start,
            end,
        );
        assert!(
            (ln_tail - member.tails(y).upper.ln()).abs() < 1e-3,
            "{family}: {ln_tail}"
        );
    }
}

#[test]
fn scores_stay_finite_where_tails_underflow() {
    // The exponential's upper tail is exp(−y/μ), and the geometric's (μ/(1 + μ))^(y + 1).
    let depth = |z: f64| numerics::special::ln_normal_cdf(-z.abs());
    assert!((depth(family("EXP").at(&[2.0]).z_score(4000.0)) + 2000.0).abs() < 1e-3);
    let half_mass = 3001.0 * 0.5f64.ln() + 1.5f64.ln();
    assert!((depth(family("GEOM").at(&[1.0]).z_score(3000.0)) - half_mass).abs() < 1e-3);
    let at_zero = family("PO").at(&[5000.0]).z_score(0.0);
    assert!(at_zero < 0.0 && (depth(at_zero) + 5000.0 - 0.5f64.ln()).abs() < 1e-3);
    assert_eq!(
        family("GA").at(&[1.0, 0.5]).z_score(-1.0),
        f64::NEG_INFINITY
    );
}

#[test]
fn huge_counts_follow_their_mixing_law() {
    // Beside a mean of 10⁹, the Poisson's own noise is nothing.
    let mixing = family("IG").at(&[1.0, 0.8f64.sqrt()]);
    for (name, nu) in [("PIG", f64::NAN), ("SICHEL", -0.5)] {
        let member = family(name).at(&[1e9, 0.8, nu]);
        for y in [1e8, 7e8, 2e10] {
            let (found, expected) = (member.tails(y), mixing.tails(y / 1e9));
            assert!(
                (found.normal_score() - expected.normal_score()).abs() < 1e-3,
                "{name} {y}"
            );
        }
        assert!((member.quantile(0.9) / 1e9 - mixing.quantile(0.9)).abs() < 1e-3);
    }
}

#[test]
fn bounds_read_back_and_refuse_nonsense() {
    for text in ["0:", ":2.5", "-3:4"] {
        assert_eq!(text.parse::<Truncation>().unwrap().to_string(), text);
    }
    for text in [":", "3", "4:3", "a:", "NaN:1", "1:2:3"] {
        assert!(text.parse::<Truncation>().is_err(), "{text}");
    }
}
