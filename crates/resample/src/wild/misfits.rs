//! A small group of rows that do not follow the relations of the rest, though no cell is wild: rows
//! of zeros, failed samples, one answer to every question.
//!
//! Such a group acts as a hidden cause of all columns, and ties them together in every subsample.
//! A row's *misfit* is its Mahalanobis distance in normal scores, from the rows that fit best
//! (the concentration steps of Rousseeuw and Van Driessen 1999).

use dataset::{Column, Table, Values};
use ndarray::{Array1, Array2, ArrayView1, Axis};
use numerics::NormalScores;
use numerics::dense::{self, Cholesky};
use numerics::special::{chi_squared_tail_quantile, normal_cdf, normal_quantile};

use crate::blocks::{Blocks, spaced};

/// The fewest and the most columns by which a row is judged. Each needs so many rows.
const COLUMNS: [usize; 2] = [5, 40];
const ROWS_PER_COLUMN: usize = 5;

/// A longer table is examined whole only if so many of its rows hold a group.
const ROWS_SCREENED: usize = 5_000;

/// The share of the rows that the relations are taken from, and how often they are chosen anew.
const TRUSTED: f64 = 0.9;
const STEPS: usize = 3;

/// Ranks bend a nearly exact relation, so every column is given this much noise of its own.
const NOISE: f64 = 0.1;

/// The share of ordinary rows that lie beyond the fence.
const BY_CHANCE: f64 = 0.001;

/// A group has at least this many times as many rows.
const CLEARLY: f64 = 5.0;

/// The misfits among the ascending `rows`, if they are a group that sways the correlations more than chance does,
/// and none of the columns accounts for them. `adjust` is handed some rows and their numbers, column
/// after column, and may take something out of those.
pub fn misfits(all: &[&Column], rows: &[u32], adjust: impl Fn(&[u32], &mut [f64])) -> Vec<u32> {
    let numeric = Vec::from_iter(all.iter().copied().filter(|x| x.numbers().is_some()));
    let (mut misfits, mut others) = (Vec::new(), rows.to_vec());
    while let Some(group) = confirmed(&numeric, &others, &adjust) {
        others.retain(|row| group.binary_search(row).is_err());
        misfits.extend(group);
        // The table consists of groups, and none of them is the rule.
        if (others.len() as f64) < TRUSTED * rows.len() as f64 {
            return Vec::new();
        }
    }
    misfits.sort_unstable();
    match misfits.is_empty() || all.iter().any(|column| marks(column, &misfits)) {
        true => Vec::new(),
        false => misfits,
    }
}

/// Rows that depend on each other span few directions, so that any stretch of them can seem odd. A
/// group must therefore also be found when the dependence among the others is allowed for.
fn confirmed(
    numeric: &[&Column],
    rows: &[u32],
    adjust: &impl Fn(&[u32], &mut [f64]),
) -> Option<Vec<u32>> {
    let (group, mut others) = (search(numeric, rows, 1.0, adjust)?, rows.to_vec());
    others.retain(|row| group.binary_search(row).is_err());
    let others = spaced(numeric, COLUMNS[1]).map(|column| column.take(&others));
    let dependence = Blocks::Auto
        .resolve(&Table::new(others.collect()).ok()?, None)
        .ok()?;
    match dependence.labels {
        Some(_) => search(numeric, rows, dependence.design_effect, adjust),
        None => Some(group),
    }
}

/// The group among the `rows`, of which `design_effect` are worth one independent row.
fn search(
    numeric: &[&Column],
    rows: &[u32],
    design_effect: f64,
    adjust: impl Fn(&[u32], &mut [f64]),
) -> Option<Vec<u32>> {
    let room = (rows.len() as f64 / design_effect) as usize / ROWS_PER_COLUMN;
    let columns = Vec::from_iter(spaced(numeric, COLUMNS[1].min(room)));
    if columns.len() < COLUMNS[0] {
        return None;
    }
    let group_in = |rows: &[u32]| {
        let numbers = columns.iter().filter_map(|column| column.numbers());
        let mut cells =
            Vec::from_iter(numbers.flat_map(|x| rows.iter().map(|&row| x[row as usize])));
        adjust(rows, &mut cells);
        let mut ranks = NormalScores::default();
        cells
            .chunks_mut(rows.len())
            .for_each(|column| ranks.apply(column));
        let fit = Fit::of(Array2::from_shape_vec((columns.len(), rows.len()), cells).ok()?)?;
        let fence = fence(&fit.misfits, columns.len());
        let beyond = Vec::from_iter((0..rows.len()).filter(|&k| fit.misfits[k] > fence));
        let is_group = beyond.len() as f64 >= CLEARLY * BY_CHANCE * rows.len() as f64;
        (is_group && fit.sway(&beyond) > design_effect)
            .then(|| Vec::from_iter(beyond.iter().map(|&k| rows[k])))
    };
    let group = group_in(&Vec::from_iter(spaced(rows, ROWS_SCREENED).copied()))?;
    match rows.len() > ROWS_SCREENED {
        true => group_in(rows),
        false => Some(group),
    }
}

/// The rows as seen from those that fit best.
struct Fit {
    centred: Array2<f64>,
    /// The same, times the inverse of the covariance matrix.
    solved: Array2<f64>,
    /// Each row's squared distance.
    misfits: Array1<f64>,
}

impl Fit {
    /// `scores` has a row for each column of the table.
    ///
    /// A tight group would hide in correlations that it had a part in, so the first step ignores them.
    fn of(mut scores: Array2<f64>) -> Option<Self> {
        let lacking =
            |row: ArrayView1<'_, f64>| Vec::from_iter((0..row.len()).filter(|&k| row[k].is_nan()));
        let holes = Vec::from_iter(scores.columns().into_iter().map(lacking));
        scores.mapv_inplace(|score| if score.is_nan() { 0.0 } else { score });
        // What ties take from a column's variance counts as noise, so that a rare value is no misfit.
        let noise = Array2::from_diag(&(NOISE + 1.0 - scores.var_axis(Axis(1), 0.0)));
        let step = |last: Self, _| {
            let limit = quantile(&last.misfits, TRUSTED);
            let weights = last.misfits.mapv(|misfit| f64::from(misfit <= limit));
            let means = (&scores * &weights).sum_axis(Axis(1)) / weights.sum();
            let mut centred = &scores - means.insert_axis(Axis(1));
            let covariance = dense::gram((&centred * &weights).t()) / weights.sum() + &noise;
            let precision = Cholesky::new(covariance.view()).ok()?.inverse();
            // A hole takes the value that fits its row best.
            let rows = centred.columns_mut().into_iter().zip(&holes);
            for (mut row, holes) in rows.filter(|of| !of.1.is_empty()) {
                let own = precision.select(Axis(0), holes);
                let mut pulls = (&own * &row).sum_axis(Axis(1)).to_vec();
                Cholesky::new(own.select(Axis(1), holes).view())
                    .ok()?
                    .solve(&mut pulls);
                holes
                    .iter()
                    .zip(pulls)
                    .for_each(|(&hole, pull)| row[hole] -= pull);
            }
            Some(Self::new(
                dense::product(precision.view(), centred.view()),
                centred,
            ))
        };
        (0..STEPS).try_fold(Self::new(scores.clone(), scores.clone()), step)
    }

    fn new(solved: Array2<f64>, centred: Array2<f64>) -> Self {
        let misfits = (&solved * &centred).sum_axis(Axis(0));
        Self {
            centred,
            solved,
            misfits,
        }
    }

    /// The squared change that some `rows` make in the shape of the covariance matrix, over that which
    /// chance makes.
    fn sway(&self, rows: &[usize]) -> f64 {
        let [centred, solved] = [&self.centred, &self.solved].map(|all| all.select(Axis(1), rows));
        let change = dense::product(solved.view(), centred.t());
        let (p, n) = (change.nrows() as f64, self.misfits.len() as f64);
        ((&change * &change.t()).sum() - change.diag().sum().powi(2) / p) / (n * p * (p + 1.0))
    }
}

/// The misfit that ordinary rows seldom reach: that of normal data, or more if the rows vary more.
/// Cube roots of a χ² are close to normal (Wilson and Hilferty 1931).
fn fence(misfits: &Array1<f64>, columns: usize) -> f64 {
    let [middle, upper] = [0.0, 1.0].map(|z| quantile(misfits, normal_cdf(z)).cbrt());
    let own = (middle - normal_quantile(BY_CHANCE) * (upper - middle)).powi(3);
    own.max(chi_squared_tail_quantile(BY_CHANCE, columns as f64) / (1.0 + NOISE))
}

fn quantile(values: &Array1<f64>, share: f64) -> f64 {
    let place = ((values.len() - 1) as f64 * share) as usize;
    *values
        .to_vec()
        .select_nth_unstable_by(place, f64::total_cmp)
        .1
}

/// Whether most of the `group` has a rare level of `column`, or lacks a number that nearly all rows
/// have. Such rows, the few cases among controls perhaps, are what the column is there to explain.
fn marks(column: &Column, group: &[u32]) -> bool {
    let is_rare = |rows: usize| rows as f64 <= 2.0 * (1.0 - TRUSTED) * column.rows() as f64;
    let is_most = |rows: usize| 2 * rows > group.len();
    match (&column.values, column.take(group).values) {
        (Values::Categorical(all), Values::Categorical(own)) => {
            let mut levels = all.counts().into_iter().zip(own.counts());
            levels.any(|(all, own)| is_rare(all) && is_most(own))
        }
        (Values::Numeric(all), Values::Numeric(own)) => {
            let observed = Array1::from_iter(all.iter().copied().filter(|x| !x.is_nan()));
            let usual = (!observed.is_empty()).then(|| quantile(&observed, 0.5));
            let unusual = |cells: &[f64]| {
                let is_unusual = |x: &&f64| !x.is_nan() && Some(**x) != usual;
                cells.iter().filter(is_unusual).count()
            };
            is_rare(unusual(all)) && is_most(unusual(&own))
        }
        _ => false,
    }
}
