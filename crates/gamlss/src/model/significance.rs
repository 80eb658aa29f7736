//! A test of each whole term against its absence.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis};
use numerics::dense::Cholesky;
use numerics::special::{Tails, beta_tails, chi_squared_tail};
use serde::{Deserialize, Serialize};

use super::grouped::Grouped;
use super::inference::{Uncertainty, weights_scale};
use super::search::Problem;
use crate::design::{InPlace, Term};
use crate::family::Parameter;
use crate::fitter::{Fit, SmoothFit, Smoothing, independent};

/// The evidence that a term matters, given all the others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TermTest {
    /// The parameter whose predictor holds it.
    pub parameter: Parameter,
    /// Its label.
    pub term: String,
    /// Its number of coefficients, or its effective degrees of freedom.
    #[serde(with = "numerics::float")]
    pub df: f64,
    /// On the scale of χ²: Wald's, or a likelihood ratio for a random or a separated term.
    #[serde(with = "numerics::float")]
    pub statistic: f64,
    /// The chance of as large a statistic if the term has no effect.
    #[serde(with = "numerics::float")]
    pub p_value: f64,
}

/// A test's degrees of freedom, statistic and p-value.
pub(super) type Verdict = [f64; 3];

/// Each separated term costs a fit, and a model with more of them than this has far too many terms.
const MOST_REFITS: usize = 15;

const UNTESTABLE: Verdict = [0.0, 0.0, 1.0];

pub(super) fn tests(
    design: &InPlace,
    (problem, fit): (Problem, &Fit),
    uncertainty: &Uncertainty,
    groups: Option<&Grouped>,
) -> Vec<TermTest> {
    let are_independent = groups.is_none() && uncertainty.random.is_empty();
    let mut refits = 0..if are_independent { MOST_REFITS } else { 0 };
    let all = fit.parameters.iter().flat_map(|of| &of.coefficients);
    let evidence = Evidence {
        estimates: all.copied().collect(),
        uncertainty,
        groups,
    };
    let (mut tests, mut first, mut ratios) = (Vec::new(), 0, uncertainty.likelihood_ratios.iter());
    for (predictor, own) in design.predictors.iter().zip(&fit.parameters) {
        let mut record = |term: &str, [df, statistic, p_value]: Verdict| {
            let (parameter, term) = (predictor.parameter, term.to_owned());
            tests.push(TermTest {
                parameter,
                term,
                df,
                statistic,
                p_value,
            });
        };
        let mut smooths = &own.smooths[..];
        let origin = first;
        first += usize::from(predictor.intercept.is_some());
        for term in &predictor.terms {
            let columns = first..first + term.all_columns().count();
            first = columns.end;
            let curves = term
                .coding
                .curves()
                .and_then(|(curves, _)| smooths.split_off(..curves));
            let is_separated = columns.clone().any(|j| uncertainty.is_unbounded(j));
            let verdict = match curves {
                _ if is_separated && refits.next().is_some() => {
                    let own = columns.start - origin..columns.end - origin;
                    problem.test_by_refitting(fit, predictor.parameter, own, weights_scale(design))
                }
                None => evidence.of_columns(columns),
                Some(curves) => evidence.of_smooth(term, columns, curves),
            };
            record(&term.label, verdict.unwrap_or(UNTESTABLE));
        }
        for ((term, fit), &ratio) in predictor.random.iter().zip(&own.random).zip(&mut ratios) {
            // A variance lies on its boundary under the null, which halves one degree of freedom
            // (Self and Liang 1987). With several, that bounds the true tail from above.
            let free = term.columns.len() * (term.columns.len() + 1) / 2;
            let tail = |df: usize| {
                if df == 0 {
                    f64::from(ratio < 1e-3)
                } else {
                    chi_squared_tail(ratio, df as f64)
                }
            };
            record(
                &term.coding.label,
                [fit.df, ratio, 0.5 * (tail(free - 1) + tail(free))],
            );
        }
    }
    tests
}

/// The columns of a term about which a covariance tells, and the factor of their block of it.
pub(super) struct Block {
    pub columns: Vec<usize>,
    pub factor: Cholesky,
}

impl Block {
    fn of(covariance: &Array2<f64>, columns: Range<usize>) -> Option<Self> {
        let finite = columns.filter(|&j| covariance[[j, j]].is_finite());
        let columns = independent(covariance.view(), finite);
        let block = covariance
            .select(Axis(0), &columns)
            .select(Axis(1), &columns);
        let factor = Cholesky::new(block.view()).ok()?;
        Some(Self { columns, factor })
    }
}

struct Evidence<'a> {
    estimates: Vec<f64>,
    uncertainty: &'a Uncertainty,
    groups: Option<&'a Grouped<'a>>,
}

impl Evidence<'_> {
    fn estimates_in(&self, block: &Block) -> Vec<f64> {
        block.columns.iter().map(|&j| self.estimates[j]).collect()
    }

    /// bᵀV⁻¹b.
    fn wald(&self, block: &Block) -> f64 {
        let mut b = self.estimates_in(block);
        block.factor.solve_lower(&mut b);
        b.iter().map(|b| b * b).sum()
    }

    /// A term of one column has its coefficient's t test. A wider one has the F test that is exact
    /// for a normal model, or with groups Hotelling's.
    fn of_columns(&self, columns: Range<usize>) -> Option<Verdict> {
        let of = self.uncertainty;
        let is_t = columns.len() == 1 || self.groups.is_some();
        let block = Block::of(if is_t { &of.covariance } else { of.plain() }, columns)?;
        let (count, wald) = (block.columns.len() as f64, self.wald(&block));
        let df = block.columns.iter().map(|&j| of.dfs[j]).reduce(f64::min)?;
        let [statistic, p_value] = match self.groups {
            Some(groups) if count > 1.0 => hotelling(wald, count, groups.count() as f64 - 1.0),
            _ if is_t => hotelling(wald, count, df),
            _ => [wald * of.to_f, f_tail(wald * of.to_f, count, df)],
        };
        Some([count, statistic, p_value])
    }

    /// Wald's statistic with the Bayesian covariance is Σ sⱼzⱼ², for independent normal zⱼ under the
    /// null and shrinkage factors sⱼ, which are 1 for the unpenalised columns.
    ///
    /// With λ fixed, two moments of that sum give its tail. An estimated λ has been fitted to the
    /// zⱼ, so each curve pays Σ ln(1 − sⱼ), which makes its part a restricted likelihood ratio: half
    /// the time 0, and otherwise at most χ²₁ (Crainiceanu and Ruppert 2004).
    fn of_smooth(&self, term: &Term, columns: Range<usize>, fits: &[SmoothFit]) -> Option<Verdict> {
        let (of, plain) = (self.uncertainty, self.uncertainty.plain());
        let bent = columns.start + term.columns.len()..columns.end;
        let (whole, curves) = (Block::of(plain, columns)?, Block::of(plain, bent.clone())?);
        let lambda = |j: usize| fits[(j - bent.start) * fits.len() / bent.len()].lambda;
        let roots = Array1::from_iter(curves.columns.iter().map(|&j| lambda(j).sqrt()));
        let left = plain
            .select(Axis(0), &curves.columns)
            .select(Axis(1), &curves.columns)
            * &roots
            * roots.view().insert_axis(Axis(1));
        let shrinkage = Array2::<f64>::eye(roots.len()) - left;
        let lines = whole.columns.iter().filter(|j| !bent.contains(j)).count() as f64;
        let df = lines + shrinkage.diag().sum().max(0.0);

        if let Some(groups) = self.groups {
            let own = |&j: &usize| if bent.contains(&j) { lambda(j) } else { 0.0 };
            let (lambdas, estimates) = (
                Vec::from_iter(whole.columns.iter().map(own)),
                self.estimates_in(&whole),
            );
            let [statistic, p_value] = groups.test_smooth(
                (plain, &of.random),
                &whole,
                &estimates,
                (&lambdas, fits.len()),
            )?;
            return Some([df, statistic, p_value]);
        }
        let scale = of.to_f;
        let (statistic, of_curves) = (scale * self.wald(&whole), scale * self.wald(&curves));
        let tail = |statistic: f64, count: f64| match count {
            0.0 => f64::from(statistic < 1e-3),
            _ => f_tail(
                statistic,
                count,
                whole
                    .columns
                    .iter()
                    .map(|&j| of.dfs[j])
                    .fold(f64::MAX, f64::min),
            ),
        };
        if term.smoother.as_ref()?.smoothing != Smoothing::Estimated {
            let unit = (lines + shrinkage.mapv(|s| s * s).sum()) / df;
            return (df > 1e-6).then(|| [df, statistic, tail(statistic / unit, df / unit)]);
        }
        let price = -curves.factor.log_determinant() - 2.0 * roots.mapv(f64::ln).sum();
        let ratio = (statistic - of_curves).max(0.0) + (of_curves - price).max(0.0);
        // The chance that this many of the curves' parts are not 0 is binomial.
        let (mut chance, mut p_value) = (0.5f64.powi(fits.len() as i32), 0.0);
        for bends in 0..=fits.len() {
            p_value += chance * tail(ratio, lines + bends as f64);
            chance *= (fits.len() - bends) as f64 / (bends + 1) as f64;
        }
        Some([df, statistic, p_value.min(1.0)])
    }
}

/// The statistic and the p-value of Hotelling's `square` in `count` dimensions, from a covariance on
/// `df` degrees of freedom.
pub(super) fn hotelling(square: f64, count: f64, df: f64) -> [f64; 2] {
    let statistic = square * (df + 1.0 - count).max(0.0) / df;
    [
        statistic,
        f_tail(statistic, count, (df + 1.0 - count).max(1.0)),
    ]
}

/// P(count·F > statistic), for F on `count` and `df` degrees of freedom.
fn f_tail(statistic: f64, count: f64, df: f64) -> f64 {
    let point = Tails {
        lower: df / (df + statistic),
        upper: statistic / (df + statistic),
    };
    beta_tails(point, 0.5 * df, 0.5 * count).lower
}
