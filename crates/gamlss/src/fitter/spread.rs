//! Keeping σ from shrinking as μ's random effects follow the noise.
//!
//! Integrating those effects out adds −½·ln det(information) to the log-likelihood. Its slope in
//! σ's predictor is, for a normal response, each row's leverage, so that σ² becomes the residual
//! sum of squares over the residual degrees of freedom (Lee and Nelder 2006).

use numerics::simd::sum;

use super::newton::Search;
use super::variance::Variance;
use super::working::mean_weight;
use crate::family::Parameter::{Mu, Sigma};
use crate::family::{Detail, Likelihood};

/// The step of a difference; and that where the curvatures may themselves be differences.
const STEPS: [f64; 2] = [1e-6, 1e-3];

/// Sets the search's stiffness, and returns what each row's score for σ gains, for μ's random terms
/// and its `other_df` besides them. The terms that are `integrated` have had their share.
pub(super) fn correct(
    search: &mut Search,
    likelihood: &Likelihood,
    variances: &[Variance],
    other_df: f64,
    integrated: &[usize],
) -> Vec<f64> {
    let weights = search.evaluation.weight(Mu);
    // The variance of μ's predictor in each row; and its share that the random effects' own
    // distribution accounts for, which is what gives the correction a curvature.
    let mut spreads = shared_out(other_df, weights);
    let mut stiffness = vec![0.0; weights.len()];
    for variance in variances {
        let term = &search.design.random[variance.term];
        let mut totals = vec![1e-200; term.count];
        (term.levels.iter().zip(weights)).for_each(|(&level, w)| totals[level as usize] += w);
        let shares = |(df, total): (&f64, f64)| (df / total, 1.0 - df / term.width() as f64);
        let shares: Vec<(f64, f64)> = variance.level_dfs.iter().zip(totals).map(shares).collect();
        let is_due = f64::from(!integrated.contains(&variance.term));
        for ((&level, spread), stiff) in term.levels.iter().zip(&mut spreads).zip(&mut stiffness) {
            let (own, shrinkage) = shares[level as usize];
            (*spread, *stiff) = (*spread + is_due * own, *stiff + own * shrinkage);
        }
    }
    let scale = mean_weight(likelihood);
    for ((slope, spread), stiff) in slopes(search, likelihood)
        .into_iter()
        .zip(&mut spreads)
        .zip(&mut stiffness)
    {
        *spread *= -0.5 * scale * slope;
        *stiff *= scale * slope.abs();
    }
    if sum(&stiffness).is_finite() && likelihood.links()[Sigma.index()].is_dimensionless() {
        search.stiffness = stiffness;
    }
    spreads
}

/// Variances that give the rows `df` of leverage between them. None gets more than a row of average
/// weight, since one whose spread has shrunk would otherwise take it all.
fn shared_out(df: f64, weights: &[f64]) -> Vec<f64> {
    let mean = sum(weights) / weights.len() as f64;
    let scale = df
        / weights
            .iter()
            .map(|weight| (weight / mean).min(1.0))
            .sum::<f64>();
    weights
        .iter()
        .map(|weight| scale / weight.max(mean))
        .collect()
}

/// The slope of each row's information about μ, in σ's predictor.
fn slopes(search: &mut Search, likelihood: &Likelihood) -> Vec<f64> {
    let sigma = &search.eta[Sigma.index()];
    let unit = match likelihood.links()[Sigma.index()].is_dimensionless() {
        true => 1.0,
        false => sum(sigma).abs() / sigma.len() as f64,
    };
    let step = unit * STEPS[usize::from(!likelihood.response().is_plain())];
    let moved: Vec<f64> = sigma.iter().map(|eta| eta + step).collect();
    let mut eta: Vec<&[f64]> = search.eta.iter().map(Vec::as_slice).collect();
    eta[Sigma.index()] = &moved;
    likelihood.evaluate(&eta, Detail::Curvature, &mut search.nearby);
    let [here, there] = [&search.evaluation, &search.nearby].map(|rows| match rows.cusp_weight() {
        Some(_) => rows.weight(Mu),
        None => rows.curvature(Mu, Mu),
    });
    let slope = |(here, there): (&f64, &f64)| (there - here) / step;
    here.iter().zip(there).map(slope).collect()
}
