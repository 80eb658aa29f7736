//! Whether neighbouring rows depend on each other, judged on a few of the columns.

use std::f64::consts::PI;

use dataset::{Column, Factor, Table, Values};
use ndarray::Array2;
use numerics::dense::SparseRegression;
use numerics::{NormalScores, simd};
use rayon::prelude::*;

use super::design_effect::{Groups, design_effect};
use super::keys::sort_keys;
use super::spaced;
use crate::correlated::normalize;

/// The most columns that are examined.
const PROBES: usize = 32;

/// The cosines of the row number that take up a drift from the top of the table to its foot.
const DRIFT_TERMS: usize = 8;

/// The other columns that may explain a column. More would explain a series by chance.
const PARTNERS: usize = 3;

/// The autocorrelation that counts if two columns have it, if over a third have it, and if most
/// have it and other columns leave at least this share of it.
const STRONG: f64 = 0.6;
const MODERATE: f64 = 0.2;
const WEAK: f64 = 0.05;
const LEFT_BY_OTHERS: f64 = 0.75;

/// Weak autocorrelation matters only if it reaches far enough for this design effect.
const LEAST_DESIGN_EFFECT: f64 = 1.25;

/// An autocorrelation must also be this many standard errors above 0.
const DEVIATIONS: f64 = 2.5;

/// A table with this many sort keys is a design, whose outcomes change smoothly from row to row.
const KEYS_OF_A_DESIGN: usize = 3;

/// A block is to be worth this many independent rows, so that little crosses its ends.
const WORTH_OF_A_BLOCK: f64 = 12.0;

/// Blocks are shortened until there are this many.
const FEWEST_BLOCKS: usize = 10;

/// The fewest rows in which dependence is looked for.
const FEWEST_ROWS: usize = 40;

/// A numeric sort key with at most this many values is treated as a factor.
const FEW_VALUES: usize = 12;

/// The normal scores of some columns, each of length 1, without what sorted factors explain.
pub(super) struct Probes {
    rows: usize,
    /// The columns that are no sort keys, with the response first if there is one.
    free: Vec<Vec<f64>>,
    keys: Vec<Vec<f64>>,
    /// The number of sort keys, including those that are factors.
    sorted_by: usize,
    response: Response,
}

#[derive(PartialEq)]
enum Response {
    Absent,
    First,
    Explained,
}

/// Dependence between neighbouring rows.
#[derive(Clone, Copy)]
pub(super) struct Serial {
    /// The median among the columns that show it.
    pub(super) autocorrelation: f64,
    /// The length of the blocks that contain it.
    pub(super) length: usize,
}

impl Probes {
    pub(super) fn of(table: &Table, response: Option<usize>) -> Self {
        let (columns, keys) = (table.columns(), sort_keys(table));
        let factors: Vec<Factor> = (keys.iter())
            .filter_map(|&key| as_factor(&columns[key]))
            .collect();
        let probe = |scores: &mut NormalScores, &column: &usize| {
            let mut values = numbers(&columns[column], scores);
            let before = normalize(&mut values).length;
            factors.iter().for_each(|by| centre_within(by, &mut values));
            (before > 0.0 && normalize(&mut values).length > 1e-6).then_some(values)
        };
        // Each thread works out the scores of its ranks once.
        let probes = |columns: &[usize]| -> Vec<Vec<f64>> {
            let share = columns.len() / rayon::current_num_threads();
            let columns = columns.par_iter().with_min_len(share);
            columns
                .map_init(NormalScores::default, probe)
                .flatten_iter()
                .collect()
        };
        let is_free = |column: &usize| !keys.contains(column);
        let mut free = probes(response.filter(is_free).as_slice());
        let mut others: Vec<usize> = (0..columns.len()).filter(is_free).collect();
        others.retain(|&column| Some(column) != response);
        let response = match response {
            None => Response::Absent,
            Some(_) if free.is_empty() => Response::Explained,
            Some(_) => Response::First,
        };
        free.extend(probes(&Vec::from_iter(spaced(&others, PROBES).copied())));
        Self {
            rows: table.rows(),
            free,
            keys: probes(&keys),
            sorted_by: keys.len(),
            response,
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    /// A chance correlation outlasts subsampling only if both of its columns are autocorrelated.
    pub(super) fn serial(&self) -> Option<Serial> {
        if self.rows < FEWEST_ROWS || self.response == Response::Explained {
            return None;
        }
        let autocorrelations = self.autocorrelations();
        let by_chance = DEVIATIONS / (self.rows as f64).sqrt();
        let faint = WEAK.max(by_chance / 2.0);
        let above = |least: f64, share: f64| {
            let columns = autocorrelations.iter().zip(&self.free);
            let counted = columns.filter(|([own, left], _)| *left > least.max(share * own));
            Vec::from_iter(counted.map(|(&[_, left], column)| (left, column)))
        };
        let all = self.free.len() + self.sorted_by;
        let moderate = above(MODERATE.max(by_chance), 0.0);
        let strong = moderate.iter().filter(|&&(r, _)| r > STRONG).count();
        // A response that remembers needs no other series than a time, by which alone it is sorted.
        let is_timed = self.response == Response::First
            && (self.keys.len(), self.sorted_by) == (1, 1)
            && autocorrelations[0][1] > MODERATE.max(by_chance);
        let is_clear = is_timed
            || (strong >= 2 && self.sorted_by < KEYS_OF_A_DESIGN)
            || 3 * moderate.len() > all;
        let mut serial = match is_clear {
            true => moderate,
            false => above(faint, LEFT_BY_OTHERS),
        };
        // Beside columns that are clearly serial, a faint memory in the response is enough to give
        // false terms. Its noise hides most of it, and partners that fit it by chance the rest.
        let has_response =
            self.response == Response::Absent || autocorrelations[0].iter().any(|&r| r > faint);
        serial.sort_by(|a, b| a.0.total_cmp(&b.0));
        let times = self.keys.iter().filter(|_| is_timed);
        let columns = Vec::from_iter(serial.iter().map(|&(_, column)| column).chain(times));
        if columns.len() < 2 || !has_response || !(is_clear || 2 * serial.len() > all) {
            return None;
        }

        let longest = self.rows / FEWEST_BLOCKS;
        let decades = std::iter::successors(Some(1), |decade| Some(10 * decade));
        let lengths = decades.flat_map(|decade| [20, 30, 50, 100].map(|length| length * decade));
        let holds = |&length: &usize| {
            length as f64 >= WORTH_OF_A_BLOCK * design_effect(&columns, Groups::Runs(length))
        };
        let length = lengths.take_while(|&length| length < longest).find(holds);
        let length = length.unwrap_or(longest);
        (is_clear || design_effect(&columns, Groups::Runs(length)) > LEAST_DESIGN_EFFECT).then(
            || Serial {
                autocorrelation: serial[serial.len() / 2].0,
                length,
            },
        )
    }

    /// The design effect of these `groups`.
    pub(super) fn design_effect(&self, groups: Groups<'_>) -> f64 {
        design_effect(&Vec::from_iter(&self.free), groups)
    }

    /// Each free column's autocorrelation at lag 1 without drift: its own, and given its partners.
    fn autocorrelations(&self) -> Vec<[f64; 2]> {
        let n = self.rows as f64;
        let mut columns = [&self.free[..], &self.keys].concat();
        // Half-cycles of under 25 rows would take up the series itself.
        for term in 1..=DRIFT_TERMS.min(self.rows / 25) {
            let angle = |row: usize| PI * term as f64 * (row as f64 + 0.5) / n;
            let cosine = (0..self.rows).map(|row| angle(row).cos() * (2.0 / n).sqrt());
            let cosine: Vec<f64> = cosine.collect();
            for column in &mut columns {
                simd::axpy(-simd::dot(&cosine, column), &cosine, column);
            }
        }
        for column in &mut columns {
            normalize(column);
        }
        let size = (columns.len(), columns.len());
        let correlation = Array2::from_shape_fn(size, |(i, j)| simd::dot(&columns[i], &columns[j]));
        let autocorrelation = |target: usize| {
            let fit = SparseRegression::forward(correlation.view(), target, PARTNERS, n.ln() / n);
            let mut residuals = columns[target].clone();
            for (partner, slope) in fit.slopes {
                simd::axpy(-slope, &columns[partner], &mut residuals);
            }
            [
                lag_one(&columns[target]),
                lag_one(&residuals) / fit.unexplained,
            ]
        };
        (0..self.free.len()).map(autocorrelation).collect()
    }
}

/// The sum of the products of neighbouring values.
fn lag_one(values: &[f64]) -> f64 {
    simd::dot(&values[1..], &values[..values.len() - 1])
}

/// Normal scores, or the indicator of a factor's commonest level. A missing cell is at the centre.
fn numbers(column: &Column, scores: &mut NormalScores) -> Vec<f64> {
    let mut values = match &column.values {
        Values::Numeric(numbers) => numbers.clone(),
        Values::Categorical(factor) => {
            let commonest = (0..).zip(factor.counts()).max_by_key(|&(_, count)| count);
            let commonest = commonest.map(|(level, _)| level);
            let indicator = |&code: &u32| f64::from(Some(code) == commonest);
            return factor.codes.iter().map(indicator).collect();
        }
    };
    scores.apply(&mut values);
    let holes = values.iter_mut().filter(|x| x.is_nan());
    holes.for_each(|x| *x = 0.0);
    values
}

fn as_factor(key: &Column) -> Option<Factor> {
    let factor = match &key.values {
        Values::Categorical(factor) => return Some(factor.clone()),
        Values::Numeric(numbers) => Factor::from_numbers(numbers),
    };
    (factor.levels.len() <= FEW_VALUES).then_some(factor)
}

fn centre_within(factor: &Factor, values: &mut [f64]) {
    let level = |code: u32| (code as usize).min(factor.levels.len());
    let mut totals = vec![(0.0, 0.0); factor.levels.len() + 1];
    for (&code, x) in factor.codes.iter().zip(&*values) {
        let (sum, count) = &mut totals[level(code)];
        (*sum, *count) = (*sum + x, *count + 1.0);
    }
    for (&code, x) in factor.codes.iter().zip(values) {
        let (sum, count) = totals[level(code)];
        *x -= sum / count;
    }
}
