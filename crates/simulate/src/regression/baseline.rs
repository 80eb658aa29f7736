//! An everyday member of each family, and the size of a noticeable change in each parameter.

use gamlss::family::{Detail, Evaluation, Likelihood, Response};
use gamlss::{Family, Link, Parameter};
use numerics::simd::dot;

/// The number of quantiles over which the information is averaged.
const POINTS: usize = 200;

pub(super) struct Baseline {
    /// Each parameter's linear predictor.
    pub intercepts: Vec<f64>,
    /// The standard error of each from one row, if the others are known.
    pub units: Vec<f64>,
}

impl Baseline {
    pub(super) fn of(family: Family, trials: f64) -> Result<Self, gamlss::Error> {
        let links = family.default_links();
        let values = typical(family);
        let intercepts: Vec<f64> = links
            .iter()
            .zip(&values)
            .map(|(link, &at)| link.apply(at))
            .collect();

        let law = family.at(&values).with_trials(trials);
        let y: Vec<f64> = (0..POINTS)
            .map(|i| law.quantile((i as f64 + 0.5) / POINTS as f64))
            .collect();
        let all_trials = [trials; POINTS];
        let response = Response {
            trials: (trials > 1.0).then_some(&all_trials),
            ..Response::new(&y)
        };
        let eta: Vec<[f64; 1]> = intercepts.iter().map(|&at| [at]).collect();
        let mut evaluation = Evaluation::default();
        Likelihood::new(family, links, response)?.evaluate(&eta, Detail::Working, &mut evaluation);

        let scores = family
            .parameters()
            .iter()
            .map(|&parameter| evaluation.score(parameter));
        let mut units: Vec<f64> = scores
            .map(|score| (POINTS as f64 / dot(score, score)).sqrt())
            .collect();
        for ((unit, &parameter), &link) in units.iter_mut().zip(family.parameters()).zip(links) {
            *unit = unit.min(largest_unit(parameter, link));
        }
        Ok(Self { intercepts, units })
    }
}

/// A parameter that rows say little about would otherwise be swept over its whole range.
fn largest_unit(parameter: Parameter, link: Link) -> f64 {
    match (parameter, link) {
        (Parameter::Mu, _) => f64::INFINITY,
        (Parameter::Nu | Parameter::Tau, Link::Log) => 1.0,
        _ => 2.0,
    }
}

fn typical(family: Family) -> Vec<f64> {
    let values: &[f64] = match family.name() {
        "TF" => &[0.0, 1.0, 5.0],
        "PE" => &[0.0, 1.0, 2.5],
        "SHASH" => &[0.0, 1.0, 1.1, 0.8],
        "ST3" => &[0.0, 1.0, 1.3, 6.0],
        "SEP3" => &[0.0, 1.0, 1.3, 2.5],
        "GB2" => &[5.0, 3.0, 1.0, 1.5],
        "SHASHo" => &[0.0, 1.0, 0.3, 0.8],
        "JSU" => &[0.0, 1.0, 0.5, 1.5],
        "EXP" | "GA" | "GG" | "ZAGA" => &[5.0, 0.5, 0.3],
        "IG" | "LOGNO" | "ZAIG" => &[1.0, 0.5, 0.3],
        "WEI" | "WEI3" => &[5.0, 2.0],
        "BCCG" | "BCCGo" | "BCT" | "BCTo" => &[20.0, 0.1, 0.5, 6.0],
        "BCPE" | "BCPEo" => &[20.0, 0.1, 0.5, 2.5],
        "BEZI" | "BEOI" => &[0.4, 15.0, 0.2],
        "BE" | "BEINF" | "BEINF0" | "BEINF1" | "LOGITNO" | "BI" | "BB" => &[0.4, 0.25, 0.2, 0.2],
        "PO" | "GEOM" | "NBI" | "PIG" | "ZIP" | "ZINBI" => &[10.0, 0.3, 0.2],
        "ZAP" | "ZANBI" => &[4.0, 0.3, 0.3],
        "SICHEL" => &[10.0, 1.5, -0.5],
        "NBII" => &[10.0, 3.0],
        _ => &[],
    };
    let at_zero = |(k, link): (usize, &Link)| values.get(k).copied().unwrap_or(link.inverse(0.0));
    family
        .default_links()
        .iter()
        .enumerate()
        .map(at_zero)
        .collect()
}
