//! Inference that holds whatever the rows of a group have in common.

use indexmap::IndexSet;
use ndarray::{Array1, Array2, Axis, concatenate};
use numerics::dense::{Cholesky, gram, product, symmetric_eigen};
use numerics::simd::{dot, sum};

use super::significance::{Block, hotelling};
use crate::basis::Piecewise;
use crate::basis::column::{accumulate, sums_by_group};
use crate::family::{Evaluation, Parameter};
use crate::fitter::{Compact, RandomUncertainty, independent};

/// Below this many groups, cluster-robust standard errors are too small (Cameron and Miller 2015).
pub(super) const FEW_GROUPS: f64 = 20.0;
/// A smooth is tested in its lines, and in those with this many of each curve's broadest bends.
const BENDS: [usize; 4] = [0, 1, 3, 7];

/// A fit whose rows are in groups.
pub(super) struct Grouped<'a> {
    groups: Piecewise,
    predictors: &'a [Compact<'a>],
    rows: &'a Evaluation,
}

impl<'a> Grouped<'a> {
    pub(super) fn new(groups: &[u32], predictors: &'a [Compact], rows: &'a Evaluation) -> Self {
        // In the order of their first rows, so that their labels cannot change the rounding.
        let mut seen = IndexSet::new();
        let places = groups.iter().map(|&group| seen.insert_full(group).0 as u32);
        let groups = Piecewise::indicators(places.collect(), seen.len(), 0);
        Self {
            groups,
            predictors,
            rows,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.groups.width()
    }

    /// The cluster-robust covariance of Liang and Zeger (1986), times G/(G − 1) for G groups, and the
    /// degrees of freedom of each variance. An infinite one stays infinite. So do those of the
    /// `unbounded` coefficients stay huge, though their scores vanish in every group.
    ///
    /// A coefficient may rest on a few of many groups, as when only they were treated. Each of those
    /// then hides its own share of the error, and only they count (Bell and McCaffrey 2002).
    pub(super) fn sandwich(
        &self,
        plain: &Array2<f64>,
        unbounded: &[usize],
    ) -> (Array2<f64>, Vec<f64>) {
        let (groups, scores) = (self.count() as f64, self.sums(|k| self.rows.score(k)));
        let bread = plain.mapv(|value| if value.is_finite() { value } else { 0.0 });
        let mut influences = product(scores.view(), bread.view());
        let mut dfs = vec![groups - 1.0; plain.nrows()];
        for (j, shares) in self.shares_of_information(&bread) {
            let witnesses = dot(&shares, &shares).recip();
            if witnesses < FEW_GROUPS.min(groups / 2.0) {
                let left = |share: f64| (1.0 - share).max(0.01) / (1.0 - groups.recip());
                let own = influences.column_mut(j).into_iter().zip(shares);
                own.for_each(|(influence, share)| *influence /= left(share).sqrt());
                dfs[j] = (witnesses - 1.0).max(1.0);
            }
        }
        let mut robust = gram(influences.view()) * (groups / (groups - 1.0));
        robust.zip_mut_with(plain, |robust, &plain| {
            if !plain.is_finite() {
                *robust = plain;
            }
        });
        for &i in unbounded {
            (unbounded.iter()).for_each(|&j| robust[[i, j]] += plain[[i, j]]);
        }
        (robust, dfs)
    }

    /// Each unpenalised coefficient's position, and each group's share of the information about it.
    fn shares_of_information(&self, covariance: &Array2<f64>) -> Vec<(usize, Vec<f64>)> {
        let (mut all, mut first) = (Vec::new(), 0);
        for (predictor, k) in self.predictors.iter().zip(Parameter::ALL) {
            let own = first..first + predictor.columns.len();
            for j in own.clone().filter(|j| !predictor.penalises(j - first)) {
                let direction = Vec::from_iter(own.clone().map(|i| covariance[[i, j]]));
                let mut rows = vec![0.0; self.groups.rows()];
                accumulate(&direction, &predictor.columns, &mut rows);
                (rows.iter_mut().zip(self.rows.weight(k)))
                    .for_each(|(x, weight)| *x = x.powi(2) * weight);
                let (information, total) = (self.groups.sums(&rows), sum(&rows));
                all.push((j, information.iter().map(|part| part / total).collect()));
            }
            first = own.end;
        }
        all
    }

    /// The statistic and the p-value of a smooth of so many `curves`, whose columns are `whole`, with
    /// these `estimates` and `lambdas`.
    ///
    /// A smooth can bend to the groups' own effects, and then leaves no residual in which a sandwich
    /// could see them. So the groups' scores are taken where the smooth is 0, one Newton step away,
    /// and along directions that λ has no part in. Simes's (1986) rule joins the tests of ever more
    /// directions.
    pub(super) fn test_smooth(
        &self,
        (plain, random): (&Array2<f64>, &[RandomUncertainty]),
        whole: &Block,
        estimates: &[f64],
        (lambdas, curves): (&[f64], usize),
    ) -> Option<[f64; 2]> {
        let information = whole.factor.inverse();
        let pull = information.dot(&Array1::from(estimates.to_vec()));
        let with_all = plain.select(Axis(1), &whole.columns);
        let effects = random
            .iter()
            .map(|term| pull.dot(&term.cross.select(Axis(0), &whole.columns)));
        let scores = self.scores_after(&with_all.dot(&pull).to_vec(), effects);

        let lines = lambdas.iter().filter(|&&lambda| lambda == 0.0).count();
        let directions = directions(&information, lambdas, lines)?;
        let mut each = self
            .sums(|k| &scores[k.index()])
            .dot(&with_all.dot(&information).dot(&directions));
        let (groups, total) = (self.count() as f64, each.sum_axis(Axis(0)));
        each -= &(&total / groups);
        let spread = gram(each.view()) * (groups / (groups - 1.0));

        let known = independent(spread.view(), 0..total.len());
        let regular = spread.select(Axis(0), &known).select(Axis(1), &known);
        let mut z = total.select(Axis(0), &known).to_vec();
        Cholesky::new(regular.view()).ok()?.solve_lower(&mut z);
        let most = z.len().min((self.count() / 2).max(lines));
        let mut counts = BENDS
            .map(|bends| (lines + curves * bends).min(most))
            .to_vec();
        counts.dedup();
        let test = |&count: &usize| {
            hotelling(
                z[..count].iter().map(|z| z * z).sum(),
                count as f64,
                groups - 1.0,
            )
        };
        let mut tests = Vec::from_iter(counts.iter().filter(|&&count| count > 0).map(test));
        tests.sort_by(|a, b| a[1].total_cmp(&b[1]));
        let raised = (1..)
            .zip(&tests)
            .map(|(rank, test)| test[1] * tests.len() as f64 / f64::from(rank));
        Some([tests.first()?[0], raised.fold(1.0, f64::min)])
    }

    /// Each coefficient's column times its parameter's `scores`, summed within each group.
    fn sums<'s>(&self, scores: impl Fn(Parameter) -> &'s [f64]) -> Array2<f64> {
        let own = |(of, k): (&Compact, _)| sums_by_group(&of.columns, scores(k), &self.groups);
        let sums = Vec::from_iter(self.predictors.iter().zip(Parameter::ALL).map(own));
        concatenate(Axis(1), &Vec::from_iter(sums.iter().map(|own| own.view())))
            .expect("a row a group")
    }

    /// To first order, the rows' scores once the coefficients have lost `steps`, and the random
    /// terms `effects`.
    fn scores_after(
        &self,
        mut steps: &[f64],
        mut effects: impl Iterator<Item = Array1<f64>>,
    ) -> Vec<Vec<f64>> {
        let parameters = &Parameter::ALL[..self.predictors.len()];
        let mut scores = Vec::from_iter(parameters.iter().map(|&k| self.rows.score(k).to_vec()));
        for (predictor, &moved) in self.predictors.iter().zip(parameters) {
            let mut eta = vec![0.0; self.groups.rows()];
            accumulate(steps, &predictor.columns, &mut eta);
            steps = &steps[predictor.columns.len()..];
            for (term, effects) in predictor.random.iter().zip(&mut effects) {
                let level = |row: usize| Some(term.levels[row] as usize);
                super::random::accumulate(&effects.to_vec(), level, &term.columns, &mut eta);
            }
            for (&k, scores) in parameters.iter().zip(&mut scores) {
                let changes = self.rows.curvature(k, moved).iter().zip(&eta);
                (scores.iter_mut().zip(changes))
                    .for_each(|(score, (slope, by))| *score += slope * by);
            }
        }
        scores
    }
}

/// As columns: the `lines`, and then the bends that the data tell most about for their roughness.
fn directions(information: &Array2<f64>, lambdas: &[f64], lines: usize) -> Option<Array2<f64>> {
    const NEGLIGIBLE: f64 = 1e-7;
    let unpenalised = information - &Array2::from_diag(&Array1::from(lambdas.to_vec()));
    let bends = symmetric_eigen(unpenalised.slice_each_axis(|_| (lines..).into()))?;
    let least = NEGLIGIBLE * bends.values.last()?;
    let broadest = Vec::from_iter(
        (0..bends.values.len())
            .rev()
            .filter(|&k| bends.values[k] > least),
    );
    let entry = |(i, k): (usize, usize)| match (i.checked_sub(lines), k.checked_sub(lines)) {
        (Some(i), Some(k)) => bends.vectors[[i, broadest[k]]],
        _ => f64::from(i == k),
    };
    Some(Array2::from_shape_fn(
        (lambdas.len(), lines + broadest.len()),
        entry,
    ))
}
