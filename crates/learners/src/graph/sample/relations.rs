//! What the relations between numeric columns say about their scales.

use dataset::{Column, Factor};
use ndarray::{Array2, ArrayView2, Axis, ShapeBuilder};
use numerics::dense::SparseRegression;
use numerics::special::chi_squared_tail_quantile;
use numerics::{NormalScores, dense, simd};
use rayon::prelude::*;
use resample::correlated::normalize;

use super::adjusters::Adjusters;
use super::completed::MOST_PREDICTORS;
use super::margins::gather;

/// Two columns are partners if their correlation is this many standard errors from 0.
const PARTNERS_FROM: f64 = 3.5;

/// The partners between which a short scale is tried as the link.
const MOST_PARTNERS: usize = 4;

/// A χ² on one degree of freedom that counts as a clear misfit.
pub(super) const MISFIT: f64 = 9.0;

/// Scores give way to values if they bend this many times as much, beyond chance.
const CLEARLY: f64 = 1.5;

/// A floor bends values and scores alike, so there what the values bend beyond chance counts this many
/// times more.
const AT_A_FLOOR: f64 = 4.0;

/// A standardised slope below this is faint, as are those of the edges that a wrong scale invents.
const FAINT: f64 = 0.1;

/// A short scale holds codes if its order misses this share of what it explains in order.
const OUT_OF_ORDER: f64 = 0.5;

/// Numeric columns on both scales, each centred and of length 1.
pub(super) struct Relations {
    rows: usize,
    values: Vec<f64>,
    scores: Vec<f64>,
    /// That of the scores.
    correlation: Array2<f64>,
}

impl Relations {
    pub(super) fn of(columns: Vec<&Column>, rows: &[u32], adjusters: &Adjusters) -> Self {
        let n = rows.len();
        let mut values = Vec::from_iter(columns.iter().flat_map(|x| gather(x, rows)).flatten());
        let mut scores = values.clone();
        let both = values.par_chunks_mut(n).zip(scores.par_chunks_mut(n));
        both.for_each_init(NormalScores::default, |ranks, (values, scores)| {
            ranks.apply(scores);
            for column in [values, scores] {
                adjusters.remove_from(column);
                normalize(column);
            }
        });
        Self {
            rows: n,
            correlation: correlation(&scores, n),
            values,
            scores,
        }
    }

    /// The columns most correlated with `column`, the closest first.
    fn partners(&self, column: usize) -> Vec<usize> {
        let size = |other: &usize| self.correlation[[column, *other]].abs();
        let least = PARTNERS_FROM / (self.rows as f64).sqrt();
        let others = (0..self.correlation.nrows()).filter(|&other| other != column);
        // A copy of the column says nothing about its scale.
        let is_partner = |other: &usize| (least..0.9999).contains(&size(other));
        let mut partners: Vec<usize> = others.filter(is_partner).collect();
        partners.sort_by(|a, b| size(b).total_cmp(&size(a)));
        partners.truncate(MOST_PARTNERS);
        // Rare values that meet in a few rows correlate far more than the usual error suggests.
        partners.retain(|other| {
            let products = self.scores_of(column).iter().zip(self.scores_of(*other));
            let variance: f64 = products.map(|(x, y)| (x * y).powi(2)).sum();
            size(other) >= PARTNERS_FROM * variance.sqrt()
        });
        partners
    }

    /// Whether the `columns` lie on clearly straighter lines with their closest partners as values
    /// than as scores. Where bending is too slight to show, scores do no harm and have more power.
    pub(super) fn are_straighter_as_values(&self, columns: &[usize], have_floors: bool) -> bool {
        let pair = |&a: &usize| self.partners(a).first().map(|&b| (a.min(b), a.max(b)));
        let mut pairs: Vec<_> = columns.iter().filter_map(pair).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let bending = |scale: &[f64], other: &[f64]| {
            let cells = |k: usize| k * self.rows..(k + 1) * self.rows;
            let of = |y, x| lack_of_fit(&scale[cells(y)], &scale[cells(x)], &other[cells(x)]);
            // A linear effect is a straight line in one direction only.
            let least = pairs.iter().map(|&(a, b)| of(a, b).min(of(b, a)));
            least.sum::<f64>()
        };
        let as_values = bending(&self.values, &self.scores);
        let as_scores = bending(&self.scores, &self.values);
        let by_chance = pairs.len() as f64;
        let doubt = f64::from(have_floors) * AT_A_FLOOR * (as_values - by_chance).max(0.0);
        as_scores > CLEARLY * as_values + doubt + (MISFIT * by_chance).sqrt()
    }

    /// Whether the columns have about as many firm predictors as values, and clearly fewer faint ones. Where
    /// skewed causes mix, no pair lies on a straight line, yet only the values separate their neighbours.
    pub(super) fn are_sparser_as_values(&self) -> bool {
        let clear = (self.rows as f64).ln() / self.rows as f64;
        let predictors = |correlation: &Array2<f64>| {
            let regress =
                |k| SparseRegression::forward(correlation.view(), k, MOST_PREDICTORS, clear).slopes;
            let slopes: Vec<_> = (0..correlation.nrows())
                .into_par_iter()
                .flat_map_iter(regress)
                .collect();
            let faint = slopes
                .iter()
                .filter(|(_, slope)| slope.abs() < FAINT)
                .count();
            [(slopes.len() - faint) as f64, faint as f64]
        };
        let [firm, faint] = predictors(&self.correlation);
        faint > MISFIT && {
            let [still_firm, still_faint] = predictors(&correlation(&self.values, self.rows));
            still_firm >= (firm - firm.sqrt()).max(self.correlation.nrows() as f64)
                && faint > CLEARLY * still_faint + MISFIT
        }
    }

    /// Whether the order of a column's values, which are these `codes`, misses a good part of what they
    /// say about its closest partners. Each miss must be significant at this `level`, with so many rows
    /// worth one independent row as the `design_effect` says.
    pub(super) fn is_unordered(
        &self,
        column: usize,
        codes: &Factor,
        level: f64,
        design_effect: f64,
    ) -> bool {
        let (n, counts) = (self.rows as f64, codes.counts());
        let indicator = |(code, row): (usize, usize)| match codes.codes[row] as usize == code {
            true => (counts[code] as f64).sqrt().recip(),
            false => 0.0,
        };
        let indicators = Array2::from_shape_fn((counts.len(), self.rows), indicator);
        let means = dense::product(indicators.view(), matrix(&self.scores, self.rows));
        let explained = (&means * &means).sum_axis(Axis(0));
        let mut partners = Vec::from_iter((0..explained.len()).filter(|&other| other != column));
        partners.sort_by(|&a, &b| explained[b].total_cmp(&explained[a]));
        partners.truncate(MOST_PARTNERS);

        // Rare values that meet in a few rows must not count, so each code's own squares give its variance.
        let least = design_effect * chi_squared_tail_quantile(level, counts.len() as f64 - 2.0);
        let is_clear = |&&other: &&usize| {
            let (slope, mut sums) = (
                self.correlation[[column, other]],
                vec![[0.0; 2]; counts.len()],
            );
            let cells = self.scores_of(column).iter().zip(self.scores_of(other));
            for (&code, (x, y)) in codes.codes.iter().zip(cells) {
                if let Some([sum, squares]) = sums.get_mut(code as usize) {
                    *sum += y - slope * x;
                    *squares += (y - slope * x).powi(2);
                }
            }
            let usual = |count: usize| (1.0 - slope * slope) * count as f64 / n;
            let part =
                |([sum, squares], &count): (&[f64; 2], _)| sum * sum / squares.max(usual(count));
            sums.iter().zip(&counts).map(part).sum::<f64>() > least
        };
        let in_order = |&other: &usize| self.correlation[[column, other]].powi(2);
        let missed = partners
            .iter()
            .filter(is_clear)
            .map(|other| explained[*other] - in_order(other));
        missed.sum::<f64>() > OUT_OF_ORDER * partners.iter().map(in_order).sum::<f64>()
    }

    fn scores_of(&self, column: usize) -> &[f64] {
        &self.scores[column * self.rows..][..self.rows]
    }

    /// By how much better `column` separates its partners if it is cut from a normal variable, of
    /// which it keeps this share of the `information`, than as it stands.
    pub(super) fn evidence_of_a_cut(&self, column: usize, information: f64) -> f64 {
        let (partners, r) = (self.partners(column), &self.correlation);
        let evidence = |(a, b): (usize, usize)| {
            let (to_a, to_b) = (r[[column, a]], r[[column, b]]);
            let variance = (1.0 - to_a * to_a) * (1.0 - to_b * to_b) / self.rows as f64;
            // Partners that are linked in another way fit neither reading, and count for neither.
            let misfit = |implied: f64| ((r[[a, b]] - implied).powi(2) / variance).min(MISFIT);
            misfit(to_a * to_b) - misfit(to_a * to_b / information)
        };
        let places = (0..partners.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        places
            .map(|(a, b)| evidence((partners[a], partners[b])))
            .sum()
    }
}

fn matrix(cells: &[f64], rows: usize) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape((rows, cells.len() / rows).f(), cells).expect("whole columns")
}

/// That of the column-major `cells`, whose columns are centred and of length 1.
fn correlation(cells: &[f64], rows: usize) -> Array2<f64> {
    dense::par_gram(matrix(cells, rows))
}

/// The χ² of adding `bent` to the regression of `y` on `x`, with a variance that holds for noise of
/// any size and shape.
fn lack_of_fit(y: &[f64], x: &[f64], bent: &[f64]) -> f64 {
    let (slope, overlap) = (simd::dot(x, y), simd::dot(x, bent));
    if 1.0 - overlap * overlap < 1e-9 {
        return 0.0;
    }
    let cells = y.iter().zip(x).zip(bent);
    let products = cells.map(|((y, x), bent)| (y - slope * x) * (bent - overlap * x));
    let (sum, squares) = products.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
    sum * sum / squares.max(f64::MIN_POSITIVE)
}
