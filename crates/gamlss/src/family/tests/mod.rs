//! Every family, checked against its own separately written parts and against numerical calculus.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;

mod incomplete;

pub(crate) const TRIALS: f64 = 12.0;

pub(crate) fn family(name: &str) -> Family {
    name.parse().unwrap()
}

/// An everyday member of the family, and then some awkward ones.
pub(crate) fn members(family: Family) -> &'static [&'static [f64]] {
    match family.name() {
        "NO" | "LO" | "GU" | "RG" => &[&[1.0, 2.0], &[-300.0, 0.01]],
        "TF" => &[&[1.0, 2.0, 4.0], &[0.0, 1.0, 0.7], &[0.0, 1.0, 1e9]],
        "PE" => &[&[1.0, 2.0, 1.6], &[0.0, 1.0, 0.9], &[0.0, 1.0, 12.0]],
        "SHASHo" => &[&[1.0, 2.0, 0.4, 0.8], &[0.0, 1.0, -1.0, 2.5]],
        "SHASH" => &[&[1.0, 2.0, 1.2, 0.7], &[0.0, 1.0, 0.4, 2.5]],
        "ST3" => &[
            &[1.0, 2.0, 1.4, 5.0],
            &[0.0, 1.0, 0.3, 1.5],
            &[0.0, 1.0, 2.0, 1e9],
        ],
        "SEP3" => &[&[1.0, 2.0, 1.4, 2.4], &[0.0, 1.0, 0.5, 1.2]],
        "GB2" => &[
            &[5.0, 3.0, 1.2, 1.8],
            &[2.0, 0.7, 4.0, 0.6],
            &[2.0, 2.0, 1.5, 1e6],
        ],
        "LOGITNO" => &[&[0.4, 0.7], &[0.95, 2.0]],
        "BEZI" | "BEOI" => &[&[0.4, 9.0, 0.2], &[0.6, 2.5, 0.7]],
        "BEINF0" | "BEINF1" => &[&[0.4, 0.3, 0.3], &[0.6, 0.4, 4.0]],
        "SICHEL" => &[
            &[25.0, 1.5, -0.3],
            &[3.0, 4.0, 2.0],
            &[20.0, 1.0, -6.5],
            &[4.0, 1e-4, 1.0],
        ],
        "JSU" => &[
            &[1.0, 2.0, -0.7, 1.4],
            &[0.0, 1.0, 2.0, 0.8],
            &[0.0, 1.0, 1.0, 1e4],
        ],
        "EXP" => &[&[3.0], &[1e-5]],
        "GA" | "IG" | "LOGNO" => &[&[2.0, 0.5], &[5.0, 1.8], &[40.0, 0.001]],
        "WEI" | "WEI3" => &[&[2.0, 1.7], &[5.0, 0.5]],
        "GG" => &[
            &[2.0, 0.5, 1.3],
            &[2.0, 0.4, -0.8],
            &[2.0, 0.5, 0.0],
            &[2.0, 0.5, 1e-4],
        ],
        "BCCG" | "BCCGo" => &[
            &[5.0, 0.2, 0.5],
            &[2.0, 0.8, 1.5],
            &[2.0, 0.3, -1.5],
            &[2.0, 0.3, 0.0],
        ],
        "BCT" | "BCTo" => &[
            &[5.0, 0.15, 0.5, 6.0],
            &[2.0, 0.6, 1.5, 3.0],
            &[2.0, 0.3, -1.5, 1e7],
            &[2.0, 0.1, 0.0, 9.0],
        ],
        "BCPE" | "BCPEo" => &[
            &[5.0, 0.2, 0.5, 1.6],
            &[2.0, 0.6, 1.5, 3.0],
            &[2.0, 0.3, -1.5, 1.2],
        ],
        "BE" => &[&[0.4, 0.3], &[0.3, 0.6], &[0.9, 0.002]],
        "BEINF" => &[&[0.4, 0.3, 0.2, 0.3]],
        "ZAGA" | "ZAIG" => &[&[2.0, 0.5, 0.3]],
        "PO" | "GEOM" => &[&[4.0], &[0.01], &[900.0]],
        "NBI" | "NBII" | "PIG" => &[&[6.0, 0.7], &[0.3, 20.0], &[900.0, 0.01], &[4.0, 1e-9]],
        "ZIP" | "ZAP" => &[&[4.0, 0.3], &[0.2, 0.8]],
        "ZINBI" | "ZANBI" => &[&[8.0, 0.3, 0.3], &[0.5, 3.0, 0.1]],
        "BI" => &[&[0.4], &[0.999]],
        "BB" => &[&[0.4, 0.3], &[0.1, 5.0], &[0.6, 1e-9]],
        other => panic!("add members of {other}"),
    }
}

fn every_member() -> impl Iterator<Item = (Family, &'static [f64], Distribution)> {
    Family::all().flat_map(|family| {
        members(family)
            .iter()
            .map(move |&theta| (family, theta, family.at(theta).with_trials(TRIALS)))
    })
}

pub(crate) fn likelihood(
    family: Family,
    links: &[Link],
    y: &[f64],
    weights: Option<&[f64]>,
) -> Likelihood {
    let trials = vec![TRIALS; y.len()];
    let trials = (family.support() == Support::Binomial).then_some(&trials[..]);
    Likelihood::new(
        family,
        links,
        Response {
            trials,
            weights,
            ..Response::new(y)
        },
    )
    .unwrap()
}

fn predictors(links: &[Link], theta: &[f64]) -> Vec<Vec<f64>> {
    links
        .iter()
        .zip(theta)
        .map(|(link, &value)| vec![link.apply(value)])
        .collect()
}

fn evaluate(likelihood: &Likelihood, eta: &[Vec<f64>]) -> Evaluation {
    let mut evaluation = Evaluation::default();
    likelihood.evaluate(eta, Detail::Curvature, &mut evaluation);
    evaluation
}

fn evaluate_at(family: Family, theta: &[f64], y: &[f64]) -> Evaluation {
    let links = family.default_links();
    evaluate(
        &likelihood(family, links, y, None),
        &predictors(links, theta),
    )
}

/// Points and weights that integrate over the support: the masses, and Gauss–Legendre pairs between
/// close quantiles. The quantiles only place the points, so errors in them do not cancel.
fn quadrature(family: Family, member: Distribution) -> (Vec<f64>, Vec<f64>) {
    if family.support().is_discrete() {
        let last = member.quantile(1.0 - 1e-12) as usize;
        return (0..=last).map(|y| (y as f64, 1.0)).unzip();
    }
    let quantile =
        |step: i32| member.quantile(numerics::special::normal_cdf(f64::from(step) / 60.0));
    let mut edges: Vec<f64> = (-345..=345).map(quantile).collect();
    edges.dedup();
    let has_mass = |y: &f64| member.tails_before_mass(*y).is_some();
    let mut rule: Vec<(f64, f64)> = [0.0, 1.0]
        .into_iter()
        .filter(has_mass)
        .map(|y| (y, 1.0))
        .collect();
    for pair in edges.windows(2) {
        let half = (pair[1] - pair[0]) / 16.0;
        for middle in (0..8).map(|part| pair[0] + f64::from(2 * part + 1) * half) {
            rule.extend([-1.0, 1.0].map(|side| (middle + side * half / 3f64.sqrt(), half)));
        }
    }
    rule.sort_by(|a, b| a.0.total_cmp(&b.0));
    rule.into_iter().unzip()
}

/// Each quadrature point's probability.
fn masses(evaluation: &Evaluation, widths: &[f64]) -> Vec<f64> {
    evaluation
        .log_density()
        .iter()
        .zip(widths)
        .map(|(ln, width)| ln.exp() * width)
        .collect()
}

#[test]
fn densities_add_up_to_one_and_to_the_distribution_function() {
    for (family, theta, member) in every_member() {
        let (y, widths) = quadrature(family, member);
        let masses = masses(&evaluate_at(family, theta, &y), &widths);
        let total: f64 = masses.iter().sum();
        assert!(
            (total - 1.0).abs() < 2e-6,
            "{family} {theta:?} adds up to {total}"
        );
        for edge in [-60.0, 0.0, 30.0]
            .map(|step| member.quantile(numerics::special::normal_cdf(step / 60.0)))
        {
            let below: f64 = masses[..y.partition_point(|&y| y <= edge)].iter().sum();
            let Tails { lower, upper } = member.tails(edge);
            assert!(
                (below - lower).abs() < 2e-6,
                "{family} {theta:?}: {below} against {lower}"
            );
            assert!((lower + upper - 1.0).abs() < 1e-12, "{family} {theta:?}");
        }
    }
}

#[test]
fn means_and_working_weights_are_expectations() {
    for family in Family::all() {
        let theta = members(family)[0];
        let member = family.at(theta).with_trials(TRIALS);
        let (y, widths) = quadrature(family, member);
        let evaluation = evaluate_at(family, theta, &y);
        let masses = masses(&evaluation, &widths);
        let expect = |values: &[f64]| numerics::simd::dot(values, &masses);
        assert!(
            (expect(&y) / member.mean() - 1.0).abs() < 1e-4,
            "{family}: {}",
            member.mean()
        );
        for &k in family.parameters() {
            let ratio = expect(evaluation.weight(k)) / expect(evaluation.curvature(k, k));
            assert!((0.55..1.5).contains(&ratio), "{family} {k}: {ratio}");
        }
    }
    assert!(family("TF").at(&[0.0, 1.0, 1.0]).mean().is_nan());
    assert_eq!(family("BCCG").at(&[2.0, 0.8, -0.5]).mean(), f64::INFINITY);
}

#[test]
fn quantiles_invert_the_distribution_function() {
    for (family, theta, member) in every_member() {
        for p in [1e-6, 0.01, 0.2, 0.5, 0.73, 0.99, 1.0 - 1e-6] {
            let y = member.quantile(p);
            let (reached, slack) = (member.cdf(y), 1e-7 * p.min(1.0 - p));
            let before = member
                .tails_before_mass(y)
                .map_or(reached, |tails| tails.lower);
            assert!(
                before - slack <= p && p <= reached + slack,
                "{family} {theta:?} at {p}: {y}"
            );
            if family.support().is_discrete() {
                assert_eq!(member.quantile(reached), y, "{family} {theta:?} at {p}");
            }
        }
    }
}

#[test]
fn far_tails_keep_their_digits() {
    for (name, y) in [("PO", 60), ("NBI", 400), ("PIG", 700), ("ZIP", 50)] {
        let theta = members(family(name))[0];
        let beyond: Vec<f64> = (y + 1..y + 2000).map(f64::from).collect();
        let evaluation = evaluate_at(family(name), theta, &beyond);
        let expected: f64 = evaluation.log_density().iter().map(|ln| ln.exp()).sum();
        let upper = family(name).at(theta).tails(f64::from(y)).upper;
        assert!(
            expected < 1e-20 && (upper / expected - 1.0).abs() < 1e-8,
            "{name}"
        );
    }
}

fn check_derivatives(family: Family, links: &[Link], theta: &[f64]) {
    let member = family.at(theta).with_trials(TRIALS);
    let y = [0.003, 0.1, 0.35, 0.6, 0.9, 0.997].map(|p| member.quantile(p));
    check_derivatives_of(&likelihood(family, links, &y, None), theta, 1e-5, 2e-5);
}

/// Compares with central differences, whose `step` is in units of the largest score.
fn check_derivatives_of(likelihood: &Likelihood, theta: &[f64], step: f64, tolerance: f64) {
    let (family, links, y) = (
        likelihood.family(),
        likelihood.links(),
        likelihood.response().y,
    );
    let eta = predictors(links, theta);
    let here = evaluate(likelihood, &eta);
    let size = |k: Parameter| {
        here.score(k)
            .iter()
            .fold(1.0, |size, score| score.abs().max(size))
    };
    for &k in family.parameters() {
        let step = step / size(k);
        let [down, up] = [-step, step].map(|shift| {
            let mut eta = eta.clone();
            eta[k.index()][0] += shift;
            evaluate(likelihood, &eta)
        });
        let check = |exact: &[f64], down: &[f64], up: &[f64], size: f64| {
            for row in 0..y.len() {
                let numerical = (up[row] - down[row]) / (2.0 * step);
                let close = (exact[row] - numerical).abs() < tolerance * (size + numerical.abs());
                assert!(
                    close,
                    "{family} {links:?} {theta:?} {k}: {} against {numerical}",
                    exact[row]
                );
            }
        };
        check(here.score(k), down.log_density(), up.log_density(), size(k));
        for &j in family.parameters() {
            check(
                here.curvature(j, k),
                up.score(j),
                down.score(j),
                size(j) * size(k),
            );
        }
    }
}

#[test]
fn derivatives_match_numerical_ones() {
    for (family, theta, _) in every_member() {
        check_derivatives(family, family.default_links(), theta);
    }
}

#[test]
fn every_allowed_link_gives_the_same_density_and_right_derivatives() {
    for family in Family::all() {
        let theta = members(family)[0];
        let y = [family.at(theta).with_trials(TRIALS).quantile(0.6)];
        let expected = evaluate_at(family, theta, &y).log_density()[0];
        for (&k, &value) in family.parameters().iter().zip(theta) {
            for &link in family
                .allowed_links(k)
                .iter()
                .filter(|link| link.apply(value).is_finite())
            {
                assert!((link.inverse(link.apply(value)) - value).abs() < 1e-12);
                let links = family.links([(k, link)]).unwrap();
                let deviance =
                    likelihood(family, &links, &y, None).deviance(&predictors(&links, theta));
                assert!(
                    (deviance + 2.0 * expected).abs() < 1e-10,
                    "{family} {k} {link}"
                );
                check_derivatives(family, &links, theta);
            }
        }
    }
}

#[test]
fn constant_predictors_give_what_whole_columns_give() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (family, theta, member) in every_member() {
        let y: Vec<f64> = (0..150).map(|_| member.draw(&mut rng)).collect();
        let likelihood = likelihood(family, family.default_links(), &y, None);
        let mut eta = predictors(family.default_links(), theta);
        let hoisted = evaluate(&likelihood, &eta);
        for &k in family.parameters() {
            eta[k.index()] = vec![eta[k.index()][0]; y.len()];
            let plain = evaluate(&likelihood, &eta);
            assert_eq!(
                hoisted.log_density(),
                plain.log_density(),
                "{family} {theta:?}"
            );
            assert_eq!(
                hoisted.curvature(k, k),
                plain.curvature(k, k),
                "{family} {theta:?}"
            );
        }
    }
}

#[test]
fn a_parameter_outside_its_range_is_impossible() {
    let links = [Link::Log, Link::Identity];
    let gamma = likelihood(family("GA"), &links, &[1.0, 2.0], None);
    assert_eq!(gamma.deviance(&[[0.0], [-0.5]]), f64::INFINITY);
    assert!(family("GA").at(&[1.0, -0.5]).quantile(0.5).is_nan());
    assert!(family("BCT").at(&[-1.0, 0.1, 1.0, 5.0]).cdf(0.5).is_nan());
}

#[test]
fn errors_say_what_to_do() {
    let refusal = |name, y: &[f64]| {
        family(name)
            .check_response(Response::new(y))
            .unwrap_err()
            .to_string()
    };
    insta::assert_snapshot!(refusal("GA", &[2.5, 0.0, 1.0]), @"family GA needs positive numbers, but the response in row 2 is 0; correct that row, or use one of ZAGA, ZAIG");
    insta::assert_snapshot!(refusal("PO", &[0.0, 0.5]), @"family PO needs whole numbers from 0 up, but the response in row 2 is 0.5; correct that row, or use one of BEZI, BEINF0");
    insta::assert_snapshot!(family("PO").links([(Parameter::Sigma, Link::Log)]).unwrap_err(), @"family PO has no parameter sigma; it has only mu");
    insta::assert_snapshot!(family("NO").links([(Parameter::Mu, Link::Logit)]).unwrap_err(), @"the logit link does not suit mu of family NO; use one of identity, log, inverse");
}

#[test]
fn names_survive_json_and_match_in_any_case() {
    assert_eq!(Family::all().count(), 46);
    assert_eq!(family("bcto").name(), "BCTo");
    for family in Family::all() {
        let json = serde_json::to_string(&family).unwrap();
        assert_eq!(serde_json::from_str::<Family>(&json).unwrap(), family);
    }
    for link in Link::ALL {
        assert_eq!(serde_json::to_value(link).unwrap(), link.name());
    }
}
