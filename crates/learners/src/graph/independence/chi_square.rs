//! Pearson's χ² test, for categorical data.

use std::iter::empty;

use numerics::simd;

use super::crossings::Crossings;
use super::{IndependenceTest, LikelihoodRatio, ROWS_PER_CONDITION, UNTESTABLE, level};
use crate::graph::Sample;

/// The level at which one variable clearly tells more than another that it determines.
const CLEAR: f64 = 0.001;

/// Pearson's χ², summed over the strata of the conditioning set, on the rows that are complete in
/// the variables involved. Only the levels that occur in a stratum count towards its freedom.
#[derive(Debug, Clone)]
pub struct ChiSquare<'a> {
    sample: &'a Sample,
    crossings: Crossings<'a>,
    /// Given one variable, this pools its strata as Cochran, Mantel and Haenszel do. Given more, it
    /// would take their effects for additive.
    pooled: LikelihoodRatio<'a>,
    /// The variables from which conditioning sets are being drawn.
    pool: Vec<usize>,
    wanted: Vec<usize>,
    totals: Vec<f64>,
}

impl<'a> ChiSquare<'a> {
    /// The test on `sample`. A variable that is not categorical is [`UNTESTABLE`].
    pub fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            crossings: Crossings::new(sample),
            pooled: LikelihoodRatio::new(sample),
            pool: Vec::new(),
            wanted: Vec::new(),
            totals: Vec::new(),
        }
    }

    fn levels(&self, variable: usize) -> usize {
        self.sample
            .categories(variable)
            .map_or(1, |cells| cells.levels().max(1))
    }

    /// The evidence that the table of these variables holds.
    fn of_table(&mut self, x: usize, y: usize, given: &[usize]) -> f64 {
        let levels = |v: usize| Some(self.sample.categories(v)?.levels());
        let strata: Option<f64> = given.iter().map(|&v| Some(levels(v)? as f64)).product();
        let (Some(width), Some(height), Some(strata)) = (levels(x), levels(y), strata) else {
            return UNTESTABLE;
        };
        if width < 2 || height < 2 {
            return 0.0;
        }
        // A table too large for its rows would accept independence for want of power.
        let needed = strata * ((width - 1) * (height - 1) * ROWS_PER_CONDITION) as f64;
        let is_conditional = !given.is_empty();
        if is_conditional && !(1.0..=self.sample.rows() as f64).contains(&needed) {
            return match given {
                [_] => self.pooled.evidence(x, y, given),
                _ => UNTESTABLE,
            };
        }
        self.wanted.clear();
        self.wanted.extend([y, x].iter().chain(given));
        // The next sets replace the last variable by those after it.
        let last = self.pool.iter().position(|v| Some(v) == given.last());
        let (before, after) = self.pool.split_at(last.unwrap_or(0));
        let upcoming = after.iter().chain(before).copied();
        let counts = self.crossings.table(&self.wanted, upcoming);
        let (statistic, df) = simd::vectorized(
            #[inline(always)]
            || pearson(counts, width, height, &mut self.totals),
        );
        match df {
            0 if is_conditional => UNTESTABLE,
            0 => 0.0,
            _ => level::of_chi_squared(statistic, df),
        }
    }

    /// Whether each level of `fine` lies within one level of `coarse`, as a town does in a region.
    fn determines(&mut self, fine: usize, coarse: usize) -> bool {
        if self.sample.categories(fine).is_none() || self.sample.categories(coarse).is_none() {
            return false;
        }
        let levels = self.levels(coarse);
        let mut rows = self
            .crossings
            .table(&[fine, coarse], empty())
            .chunks(levels);
        rows.all(|row| row.iter().filter(|&&count| count > 0).count() < 2)
    }

    /// Whether `z` determines one of a `pair` and is the better source for the other. Given `z` the
    /// pair is then independent in any case, but if each source could stand in for the other, both
    /// would lose their edge. So `z` must clearly tell more or, being a mere copy, come first.
    fn supersedes(&mut self, z: usize, pair: [usize; 2]) -> bool {
        let [x, y] = pair;
        let is_copy = |&end: &usize| self.determines(z, end) && self.determines(end, z);
        if let Some(copy) = pair.into_iter().find(is_copy) {
            return z < copy;
        }
        let clear = level::threshold(CLEAR);
        let is_nested = self.determines(x, y) || self.determines(y, x);
        !is_nested
            && [(x, y), (y, x)].into_iter().any(|(coarse, other)| {
                self.determines(z, coarse)
                    && (clear..UNTESTABLE).contains(&self.of_table(z, other, &[coarse]))
            })
    }
}

impl IndependenceTest for ChiSquare<'_> {
    fn variables(&self) -> usize {
        self.sample.variables()
    }

    fn largest_set(&self) -> usize {
        (self.sample.rows() / ROWS_PER_CONDITION).max(1).ilog2() as usize
    }

    fn evidence(&mut self, x: usize, y: usize, given: &[usize]) -> f64 {
        match (self.of_table(x, y, given), given) {
            (UNTESTABLE, &[z]) if self.supersedes(z, [x, y]) => 0.0,
            (evidence, _) => evidence,
        }
    }

    fn foresee(&mut self, candidates: &[usize]) {
        candidates.clone_into(&mut self.pool);
        self.pool.retain(|&v| self.sample.categories(v).is_some());
    }

    fn load(&self, variable: usize) -> f64 {
        (self.levels(variable) as f64).ln()
    }

    fn room(&self, (x, y): (usize, usize)) -> f64 {
        let freedom = (self.levels(x) - 1) * (self.levels(y) - 1);
        // One more row keeps rounding from barring a table that just fits.
        ((self.sample.rows() + 1) as f64 / (freedom * ROWS_PER_CONDITION) as f64).ln()
    }

    fn sample(&self) -> Option<&Sample> {
        Some(self.sample)
    }

    fn fork(&self) -> Box<dyn IndependenceTest + '_> {
        Box::new(Self::new(self.sample))
    }
}

/// The sum over two-way tables of Σ (O − E)²/E = n·(Σ O²/(row total × column total) − 1), and of
/// their freedom. The table varies fastest in `counts`, so that all are summed together.
#[inline(always)]
fn pearson(counts: &[u32], width: usize, height: usize, buffer: &mut Vec<f64>) -> (f64, usize) {
    let tables = counts.len() / (width * height);
    buffer.clear();
    buffer.resize((width + height + 4) * tables, 0.0);
    let (margins, rest) = buffer.split_at_mut((width + height) * tables);
    let (columns, rows) = margins.split_at_mut(width * tables);
    let (totals, rest) = rest.split_at_mut(tables);
    let (sums, used) = rest.split_at_mut(tables);
    let (used_columns, used_rows) = used.split_at_mut(tables);
    let cells = |row: usize, column: usize| &counts[(row * width + column) * tables..][..tables];

    for row in 0..height {
        for column in 0..width {
            let cells = cells(row, column);
            let of_row = &mut rows[row * tables..][..tables];
            let of_column = &mut columns[column * tables..][..tables];
            for t in 0..tables {
                of_row[t] += f64::from(cells[t]);
                of_column[t] += f64::from(cells[t]);
                totals[t] += f64::from(cells[t]);
            }
        }
    }
    for (margin, used) in [(&*rows, &mut *used_rows), (&*columns, &mut *used_columns)] {
        for level in margin.chunks_exact(tables) {
            for t in 0..tables {
                used[t] += f64::from(level[t] > 0.0);
            }
        }
    }
    for row in 0..height {
        for column in 0..width {
            let cells = cells(row, column);
            let of_row = &rows[row * tables..][..tables];
            let of_column = &columns[column * tables..][..tables];
            for t in 0..tables {
                sums[t] += f64::from(cells[t]).powi(2) / (of_row[t] * of_column[t]).max(1.0);
            }
        }
    }
    let (mut statistic, mut freedom) = (0.0, 0.0);
    for t in 0..tables {
        statistic += totals[t] * (sums[t] - 1.0);
        freedom += (used_rows[t] - 1.0).max(0.0) * (used_columns[t] - 1.0).max(0.0);
    }
    (statistic, freedom as usize)
}
