//! What a fit says of some of its terms: their effect, and the rows' evidence for it.

use gamlss::Parameter;
use gamlss::family::{Detail, Evaluation};
use ndarray::Array2;
use numerics::dense::Cholesky;
use numerics::simd::{axpy, dot, sum};

use super::Fitted;
use crate::regression::Criterion;
use crate::regression::design_effect::{Credit, DesignEffect, Evidence};
use crate::regression::products::add_multiples;
use crate::regression::solution::{Moves, scores_along};

/// Some coefficients of a fit, made independent.
pub(in crate::regression) struct JointEstimate {
    /// Their places among all.
    pub places: Vec<usize>,
    /// Of their covariance.
    pub factor: Cholesky,
    /// The estimates, solved by that factor. Their squares sum to Wald's statistic.
    pub scores: Vec<f64>,
}

impl Fitted<'_> {
    /// Wald's statistic for dropping `terms`, which estimates the rise in deviance.
    pub(in crate::regression) fn wald(&self, terms: &[usize]) -> f64 {
        if let &[term] = terms
            && let &[estimate] = &self.coefficients()[self.member(term).coefficients.clone()]
        {
            let j = self.member(term).coefficients.start;
            return match self.covariance()[[j, j]] {
                variance if variance > 0.0 => estimate * estimate / variance,
                _ => 0.0,
            };
        }
        let weights = self.contrast(terms).into_iter();
        weights.map(|(j, a)| a * self.coefficients()[j]).sum()
    }

    /// The design effect of `terms`, along the direction of their estimated effect.
    pub(in crate::regression) fn design_effect(&self, terms: &[usize]) -> DesignEffect {
        // A term comes after its marginals.
        let last = terms.iter().copied().fold(0, usize::max);
        (self.replicate).design_effect(last, self.evidence_taken_back(self.effect(terms)))
    }

    /// The rows' evidence about the direction of `moves`.
    pub(in crate::regression) fn evidence(&self, moves: Moves) -> Evidence {
        self.solution.evidence(moves)
    }

    /// The same where a fitted `effect` is taken back, by the quadratic model of the likelihood.
    pub(in crate::regression) fn evidence_taken_back(&self, effect: Moves) -> Evidence {
        let mut rows = self.evidence(effect);
        axpy(1.0, &rows.information, &mut rows.scores);
        rows
    }

    /// The variance of a parameter's scores, over the variance that the likelihood claims.
    pub(in crate::regression) fn dispersion(&self, parameter: Parameter) -> f64 {
        let scores = self.evaluation().score(parameter);
        dot(scores, scores) / sum(self.evaluation().weight(parameter))
    }

    /// The rows' evidence for an `effect` at the point where it is taken back, and how far the
    /// deviance has risen there. A row's information is the change of its score on the way. Only
    /// this `share` of the way is evaluated, and the rest is extrapolated.
    pub(in crate::regression) fn evidence_without(
        &self,
        effect: Moves,
        share: f64,
    ) -> (Evidence, f64) {
        if self.is_closed() {
            let rows = self.evidence_taken_back(effect);
            let rise = sum(&rows.information);
            return (rows, rise);
        }
        let mut eta = self.solution.eta().to_vec();
        for (eta, moves) in eta.iter_mut().zip(&effect).filter(|of| !of.1.is_empty()) {
            eta.resize(moves.len(), eta[0]);
            axpy(-share, moves, eta);
        }
        let mut there = Evaluation::default();
        let deviance = (self.replicate.likelihood()).evaluate(&eta, Detail::Working, &mut there);
        let [there, mut scores] = [&there, self.evaluation()].map(|at| scores_along(&effect, at));
        let change = |(there, here): (&f64, &f64)| (there - here) / share;
        let information: Vec<f64> = there.iter().zip(&scores).map(change).collect();
        axpy(1.0, &information, &mut scores);
        (
            Evidence {
                scores,
                information,
            },
            (deviance - self.deviance()) / (share * share),
        )
    }

    /// The credit that `criterion` gives to a gain from `terms`.
    pub(in crate::regression) fn credit(&self, terms: &[usize], criterion: &Criterion) -> Credit {
        let residual_share = (1.0 - self.df() / self.replicate.rows() as f64).max(0.0);
        Credit(
            criterion
                .is_robust()
                .then(|| (self.design_effect(terms), residual_share)),
        )
    }

    /// What `terms` add to the predictors beyond what the other terms could, by the quadratic model
    /// of the likelihood.
    pub(in crate::regression) fn effect(&self, terms: &[usize]) -> Moves {
        let (contrast, covariance) = (self.contrast(terms), self.covariance());
        let pace = |i| contrast.iter().map(|&(j, a)| a * covariance[[i, j]]).sum();
        self.moves((self.columns.iter().copied()).zip((0..).map(pace)))
    }

    /// What `terms` add to the predictors, with their coefficients as they are.
    pub(in crate::regression) fn contribution(&self, terms: impl Iterator<Item = usize>) -> Moves {
        let own = terms.flat_map(|term| self.member(term).coefficients.clone());
        self.moves(own.map(|j| (self.columns[j], self.coefficients()[j])))
    }

    /// The sum of these multiples of some parameters' columns.
    pub(in crate::regression) fn moves(
        &self,
        paces: impl Iterator<Item = ((Parameter, usize), f64)>,
    ) -> Moves {
        let mut moves = Moves::default();
        let paces = Vec::from_iter(paces.filter(|&(_, pace)| pace != 0.0));
        for run in paces.chunk_by(|a, b| a.0.0 == b.0.0) {
            let own = &mut moves[run[0].0.0.index()];
            own.resize(self.replicate.rows(), 0.0);
            let parts = run.iter().map(|of| (of.1, self.replicate.column(of.0.1)));
            add_multiples(parts, own);
        }
        moves
    }

    /// V⁻¹b for the coefficients b of `terms` and their covariance V, by coefficient.
    pub(in crate::regression) fn contrast(&self, terms: &[usize]) -> Vec<(usize, f64)> {
        let known = self.known(terms);
        if let [j] = known[..] {
            return vec![(j, self.coefficients()[j] / self.covariance()[[j, j]])];
        }
        self.joint_estimate(terms).map_or(Vec::new(), |mut joint| {
            joint.factor.solve_upper(&mut joint.scores);
            known.into_iter().zip(joint.scores).collect()
        })
    }

    /// That of the coefficients of `terms`, unless their covariance is singular.
    pub(in crate::regression) fn joint_estimate(&self, terms: &[usize]) -> Option<JointEstimate> {
        let (places, covariance) = (self.known(terms), self.covariance());
        let entry = |(a, b): (usize, usize)| covariance[[places[a], places[b]]];
        let block = Array2::from_shape_fn((places.len(), places.len()), entry);
        let factor = Cholesky::new(block.view()).ok()?;
        let mut scores = Vec::from_iter(places.iter().map(|&j| self.coefficients()[j]));
        factor.solve_lower(&mut scores);
        Some(JointEstimate {
            places,
            factor,
            scores,
        })
    }

    /// The coefficients of `terms` that the data determine.
    fn known(&self, terms: &[usize]) -> Vec<usize> {
        let all = (terms.iter()).flat_map(|&term| self.member(term).coefficients.clone());
        all.filter(|&j| self.covariance()[[j, j]] > 0.0).collect()
    }
}
