//! One parameter's penalised terms, and the fixed point of their penalties on its working model.

use ndarray::Array2;
use numerics::dense::Cholesky;
use numerics::simd::{axpy, sum};

use super::curve::Curve;
use super::newton::Search;
use super::penalty::Penalty;
use super::quadrature::Integral;
use super::variance::{self, Variance};
use super::working::WorkingModel;
use super::{SmoothFit, Smoothing, spread};
use crate::family::{Likelihood, Parameter};

/// The penalties are settled when an update moves no term's df by more than this, or for a term
/// with many, by more than a tenth of this share of them.
pub(super) const SETTLED: f64 = 1e-3;

#[derive(Debug, Clone)]
pub(super) struct Terms {
    pub curves: Vec<Curve>,
    pub variances: Vec<Variance>,
}

impl Terms {
    /// Gives each its first penalty, on the working `model` of their `parameter`.
    pub(super) fn begin(
        &mut self,
        search: &mut Search,
        model: &WorkingModel,
        parameter: Parameter,
    ) {
        self.curves.iter_mut().for_each(|curve| curve.begin(model));
        for variance in &self.variances {
            let (term, weights) = (variance.term, search.evaluation.weight(parameter));
            search.penalty.precisions[term] =
                variance.first_precision(&search.design.random[term], weights);
        }
    }

    pub(super) fn dfs(&self) -> Vec<f64> {
        let curves = self.curves.iter().map(|curve| curve.fit.df);
        curves
            .chain(self.variances.iter().map(|of| of.df))
            .collect()
    }

    /// Each term's λ, or a measure of its precision.
    pub(super) fn sizes(&self, penalty: &Penalty) -> Vec<f64> {
        let size = |of: &Variance| variance::size(&penalty.precisions[of.term]);
        let curves = self.curves.iter().map(|curve| curve.fit.lambda);
        curves.chain(self.variances.iter().map(size)).collect()
    }

    /// Keeps only some `shares` of each term's move, on a log scale, from its earlier size and the
    /// earlier `precisions`.
    pub(super) fn retreat(
        &mut self,
        shares: &[f64],
        sizes: &[f64],
        precisions: &[Array2<f64>],
        penalty: &mut Penalty,
    ) {
        let moves = self.sizes(penalty).into_iter().zip(sizes).zip(shares);
        let mut goals = moves.map(|((now, before), &share)| {
            (share < 1.0).then(|| (share, before * (now / before).powf(share)))
        });
        for (curve, goal) in self.curves.iter_mut().zip(&mut goals) {
            curve.fit.lambda = goal.map_or(curve.fit.lambda, |(_, size)| size);
        }
        for (of, goal) in self.variances.iter().zip(goals) {
            let Some((share, size)) = goal else { continue };
            // The shape of a covariance may oscillate as well as its size.
            let shape =
                |precision| variance::symmetric_inverse(precision) * variance::size(precision);
            let between = shape(&precisions[of.term]) * (1.0 - share)
                + shape(&penalty.precisions[of.term]) * share;
            penalty.precisions[of.term] = variance::symmetric_inverse(&between) * size;
        }
    }

    /// Removes every term: without information, any penalty of ordinary size does.
    pub(super) fn rest(&mut self, penalty: &mut Penalty) {
        for curve in &mut self.curves {
            curve.fit = SmoothFit {
                lambda: curve.fit.lambda.max(1e3),
                df: 0.0,
            };
            penalty.ridge[curve.columns.clone()].fill(curve.fit.lambda);
        }
        for variance in self.variances.iter_mut().filter(|of| of.is_estimated) {
            penalty.precisions[variance.term] = Array2::eye(variance.covariance.nrows()) * 1e3;
            variance.covariance.fill(0.0);
            variance.df = 0.0;
        }
    }

    /// Iterates the penalties towards their fixed point. Leaves them in `penalty`, and their df in
    /// the terms.
    pub(super) fn choose(&mut self, model: &WorkingModel, penalty: &mut Penalty, rounds: usize) {
        let precisions = penalty.precisions.clone();
        let lambdas = Vec::from_iter(self.curves.iter().map(|curve| curve.fit.lambda));
        let mut is_growing = true;
        for round in 0..=rounds {
            for curve in &self.curves {
                penalty.ridge[curve.columns.clone()].fill(curve.fit.lambda);
            }
            let Some(solved) = model.solve(penalty) else {
                return;
            };
            let before = self.dfs();
            (self.curves.iter_mut()).for_each(|curve| curve.fit.df = curve.df(model, &solved));
            for (variance, blocks) in self.variances.iter_mut().zip(&solved.blocks) {
                variance.measure(&penalty.precisions[variance.term], blocks);
            }
            let dfs = self.dfs();
            if round == rounds || !is_growing && largest_change(&before, &dfs) < 0.3 * SETTLED {
                // A change too small to matter would only delay the end, as each asks for a step.
                if round == 1 {
                    penalty.precisions = precisions;
                    let curves = self.curves.iter_mut().zip(lambdas);
                    for (curve, lambda) in curves.filter(|(curve, _)| curve.is_estimated()) {
                        curve.fit.lambda = lambda;
                        penalty.ridge[curve.columns.clone()].fill(lambda);
                    }
                }
                return;
            }

            let residual =
                model.residual_variance(&solved, model.unpenalised + dfs.iter().sum::<f64>());
            // As in R, the df that a monotone smooth is given are those before its constraint.
            let is_sized =
                |curve: &Curve| curve.line.is_some() && matches!(curve.smoothing, Smoothing::Df(_));
            let unbound = || {
                model.solve(&mut Penalty {
                    bounds: Vec::new(),
                    ..penalty.clone()
                })
            };
            let unbound = self.curves.iter().any(is_sized).then(unbound).flatten();
            for curve in &mut self.curves {
                let own = unbound.as_ref().filter(|_| is_sized(curve));
                curve.advance(model, own.unwrap_or(&solved), residual);
            }
            is_growing = false;
            let variances = self.variances.iter_mut().zip(&solved.blocks);
            for (variance, blocks) in variances.filter(|(variance, _)| variance.is_estimated) {
                let effects = &solved.coefficients[penalty.effects[variance.term].clone()];
                let precision = &mut penalty.precisions[variance.term];
                is_growing |= variance.advance(precision, effects, blocks, residual) == Some(true);
            }
        }
    }

    /// Sets the slope that integrating these terms of μ out adds to the log-likelihood: that of the
    /// leading grouping's `integral`, if there is one, and that of the others' normal approximation.
    pub(super) fn tilt(
        &mut self,
        search: &mut Search,
        model: &WorkingModel,
        likelihood: &Likelihood,
        integral: Option<Integral>,
    ) {
        let (mut rows, mut integrated) = (Vec::new(), Vec::new());
        if let Some(Integral { tilts, excesses }) = integral {
            rows.extend(Parameter::ALL.into_iter().zip(tilts));
            integrated.extend(model.layout.leading_terms().map(|(term, _)| term));
            for (term, excess) in excesses {
                let own = self.variances.iter_mut().filter(|of| of.term == term);
                own.for_each(|variance| variance.excess = excess);
            }
        }
        if likelihood.links().len() > 1 {
            // Quadrature is over the random effects alone, as in maximum likelihood.
            let others = model.unpenalised + self.curves.iter().map(|of| of.fit.df).sum::<f64>();
            let df = if integrated.is_empty() { others } else { 0.0 };
            let gains = spread::correct(search, likelihood, &self.variances, df, &integrated);
            rows.push((Parameter::Sigma, gains));
        }
        let (design, mut tilt) = (&search.design, vec![0.0; search.coefficients.len()]);
        for (parameter, gains) in rows {
            let mut own = vec![0.0; tilt.len()];
            design.sum_by_coefficient(&design.blocks[parameter.index()], &gains, &mut own);
            axpy(1.0, &own, &mut tilt);
        }
        // The effects that are integrated out stay at their modes.
        (integrated.iter()).for_each(|&term| tilt[design.random[term].effects()].fill(0.0));
        if sum(&tilt).is_finite() {
            search.penalty.tilt = tilt;
        }
    }

    pub(super) fn log_determinant(&self, penalty: &Penalty) -> Option<f64> {
        let curves =
            (self.curves.iter()).map(|of| Some(of.columns.len() as f64 * of.fit.lambda.ln()));
        let variances = self.variances.iter().map(|of| {
            let factor = Cholesky::new(penalty.precisions[of.term].view()).ok()?;
            Some(of.level_dfs.len() as f64 * factor.log_determinant())
        });
        curves.chain(variances).sum()
    }
}

pub(super) fn largest_change(before: &[f64], now: &[f64]) -> f64 {
    let change = |(before, now): (&f64, &f64)| (now - before).abs() / (now / 10.0).max(1.0);
    before.iter().zip(now).map(change).fold(0.0, f64::max)
}
