//! Testing a term whose coefficients have no finite estimate.
//!
//! Wald's statistic falls to 0 as an estimate runs to infinity (Hauck and Donner 1977), so it would
//! take the strongest effects for none.

use std::ops::Range;

use numerics::special::chi_squared_tail;

use super::search::Problem;
use super::significance::Verdict;
use crate::basis::Column;
use crate::family::Parameter;
use crate::fitter::{Compact, Fit, Fitter, Start};

impl Problem<'_> {
    /// The lesser of the likelihood ratio and the score statistic for some `columns` of a parameter,
    /// if each row is counted `times`. The first is too large among many small levels, and the second
    /// where a rare event falls in one.
    pub(super) fn test_by_refitting(
        self,
        whole: &Fit,
        parameter: Parameter,
        columns: Range<usize>,
        times: f64,
    ) -> Option<Verdict> {
        let (likelihood, zeros) = (self.likelihood, vec![0.0; self.likelihood.rows()]);
        let mut fewer: Vec<Compact> = self.predictors.to_vec();
        fewer[parameter.index()].columns[columns].fill(Column::Dense(zeros[..].into()));
        let without =
            Fitter::default().fit_compact(likelihood, &fewer, Start::Cold, self.cancelled);
        let ratio = (without.converged()).then_some(without.deviance - whole.deviance)?;
        let score =
            Fitter::score_statistic(likelihood, self.predictors, &without.linear_predictors);
        let statistic = ratio.min(score.unwrap_or(ratio)).max(0.0) / times;
        let df = (whole.df() - without.df()).max(1.0);
        Some([df, statistic, chi_squared_tail(statistic, df)])
    }
}
