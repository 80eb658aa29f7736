//! 95% intervals for predicted parameters and centiles.

use dataset::Table;
use numerics::float::Float;
use numerics::simd::axpy;
use numerics::special::{Tails, student_quantile};
use serde::{Deserialize, Serialize};

use super::Model;
use super::inference::Uncertainty;
use super::parameters::Parameters;
use super::random::FittedRandom;
use crate::design::{Frame, Level};
use crate::family::Link;
use crate::{Error, limits};

/// What stands for an infinite variance, so that a column of zeros still adds nothing.
const HUGE: f64 = 1e60;
/// A shape whose predictor has a larger variance is at its limit, where it moves no centile.
const AT_LIMIT: f64 = 100.0;

/// The lower and the upper end in each row.
pub type Ends = [Vec<f64>; 2];

/// Pointwise 95% intervals for what a [`Prediction`](super::Prediction) holds, in its order.
#[derive(Debug, Clone, PartialEq)]
pub struct Intervals {
    /// For each parameter.
    pub parameters: Vec<Ends>,
    /// For each centile.
    pub centiles: Vec<Ends>,
}

/// The sampling distribution of all coefficients.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Spread {
    /// The lower triangle, row by row.
    covariance: Vec<Float>,
    /// Of t: for the best known coefficient, which serves a row whose levels are all known, and for
    /// the least.
    dfs: [f64; 2],
}

/// In each row: the covariance of the linear predictors, and the quantile of t.
struct Rows {
    covariances: Vec<[[f64; 4]; 4]>,
    quantiles: Vec<f64>,
}

impl Spread {
    pub(super) fn new(uncertainty: &Uncertainty) -> Option<Self> {
        let (covariance, dfs) = (&uncertainty.covariance, || uncertainty.dfs.iter().copied());
        let rows =
            (0..covariance.nrows()).flat_map(|i| (0..=i).map(move |j| Float(covariance[[i, j]])));
        (covariance.nrows() <= limits::INTERVAL_COLUMNS).then(|| Self {
            covariance: rows.collect(),
            dfs: [dfs().fold(1.0, f64::max), dfs().fold(1e9, f64::min)],
        })
    }

    /// The covariance of two coefficients, counted over all parameters.
    pub(super) fn between(&self, i: usize, j: usize) -> f64 {
        let entry = self
            .covariance
            .get(i.max(j) * (i.max(j) + 1) / 2 + i.min(j));
        entry.map_or(f64::NAN, |entry| entry.0.min(HUGE))
    }
}

impl Model {
    /// The intervals that go with [`Self::predict`].
    ///
    /// A parameter's is its linear predictor's, carried through the link. A centile's ends are that
    /// centile at the two points of the predictors' confidence ellipsoid that move it furthest, so
    /// they stay within the response's range.
    pub fn intervals(&self, table: &Table, percents: &[f64]) -> Result<Intervals, Error> {
        super::predict::check_percents(percents)?;
        let (frame, links) = (Frame::new(table), self.spec.resolved_links()?);
        let eta = self.linear_predictors(&frame)?;
        let (rows, outcomes) = (self.rows_of(&frame)?, self.outcomes_in(&frame)?);
        let trials = outcomes.as_ref().and_then(|of| of.trials.as_deref());
        let laws = Parameters::new(&self.spec, &links, eta.clone(), trials);
        let each = |ends: &dyn Fn(usize) -> [f64; 2]| {
            let ordered = (0..table.rows())
                .map(ends)
                .map(|[a, b]| if b < a { (b, a) } else { (a, b) });
            ordered.unzip::<_, _, Vec<_>, Vec<_>>().into()
        };
        let parameter = |k: usize| {
            each(&|row| {
                let margin = rows.quantiles[row] * rows.covariances[row][k][k].max(0.0).sqrt();
                [-margin, margin].map(|by| links[k].inverse(eta[k][row] + by))
            })
        };
        let centile = |percent: &f64| {
            each(&|row| {
                let at = std::array::from_fn(|k| eta.get(k).map_or(f64::NAN, |eta| eta[row]));
                let ends = rows.centile(row, at, &links, &laws, percent / 100.0);
                ends.unwrap_or([f64::NAN; 2])
            })
        };
        Ok(Intervals {
            parameters: (0..links.len()).map(parameter).collect(),
            centiles: percents.iter().map(centile).collect(),
        })
    }

    pub(super) fn spread(&self) -> Result<&Spread, Error> {
        self.spread.as_ref().ok_or_else(|| Error::Spec(format!(
            "this model keeps no covariance for intervals, since it is from stabsel 0.1 or has over {} columns; fit it again, with random terms for large factors",
            limits::INTERVAL_COLUMNS
        )))
    }

    fn rows_of(&self, frame: &Frame) -> Result<Rows, Error> {
        let spread = self.spread()?;
        let mut columns = Vec::new();
        for predictor in &self.predictors {
            for term in &predictor.terms {
                columns.extend(
                    term.coding
                        .read(frame)?
                        .into_iter()
                        .map(|x| (predictor.parameter.index(), x)),
                );
            }
        }
        let count = frame.rows().len();
        let [known, unknown] = spread
            .dfs
            .map(|df| student_quantile(Tails::from_upper(0.025), df));
        let mut rows = Rows {
            covariances: vec![[[0.0; 4]; 4]; count],
            quantiles: vec![known; count],
        };
        for (i, (a, x)) in columns.iter().enumerate() {
            for b in 0..self.predictors.len() {
                let mut product = vec![0.0; count];
                for (j, (_, other)) in columns.iter().enumerate().filter(|(_, (of, _))| *of == b) {
                    axpy(spread.between(i, j), other, &mut product);
                }
                let cells = rows.covariances.iter_mut().zip(x.iter().zip(product));
                cells.for_each(|(own, (x, product))| own[*a][b] += x * product);
            }
        }
        for (parameter, term) in self.random_terms() {
            rows.add_random(parameter.index(), term, &columns, frame, unknown)?;
        }
        Ok(rows)
    }
}

impl Rows {
    /// A known level adds what its rows leave open of its effects, and a new one their whole
    /// variance. The population has none.
    fn add_random(
        &mut self,
        k: usize,
        term: &FittedRandom,
        fixed: &[(usize, Vec<f64>)],
        frame: &Frame,
        unknown: f64,
    ) -> Result<(), Error> {
        let (levels, width) = (term.coding.read_levels(frame)?.0, term.coding.width());
        let is_population = levels.iter().all(|&level| level == Level::Population);
        let columns = if is_population {
            Vec::new()
        } else {
            term.coding.read_columns(frame)?
        };
        for (row, (own, level)) in self.covariances.iter_mut().zip(levels).enumerate() {
            let entry = |place: usize| match level {
                Level::Known(level) => term.blocks[level * width * width + place].0,
                _ => term.covariance[place],
            };
            if level != Level::Population {
                let product = |place: usize| {
                    entry(place) * columns[place / width][row] * columns[place % width][row]
                };
                own[k][k] += (0..width * width).map(product).sum::<f64>();
            }
            let Level::Known(level) = level else {
                self.quantiles[row] = unknown;
                continue;
            };
            for (z, cross) in columns.iter().zip(term.cross.iter().skip(level * width)) {
                for ((other, x), covariance) in fixed.iter().zip(cross) {
                    own[k][*other] += z[row] * covariance.0 * x[row];
                    own[*other][k] += z[row] * covariance.0 * x[row];
                }
            }
        }
        Ok(())
    }

    /// The ends for the quantile `p` in `row`, whose linear predictors are `eta`.
    fn centile(
        &self,
        row: usize,
        eta: [f64; 4],
        links: &[Link],
        laws: &Parameters,
        p: f64,
    ) -> Option<[f64; 2]> {
        let covariance = &self.covariances[row];
        let is_free = |k: usize| {
            k < links.len()
                && covariance[k][k] > 0.0
                && (k == 0 || !links[k].is_dimensionless() || covariance[k][k] < AT_LIMIT)
        };
        let moved = |by: &dyn Fn(usize) -> f64| {
            let value = |k: usize| {
                links
                    .get(k)
                    .map_or(f64::NAN, |link| link.inverse(eta[k] + by(k)))
            };
            laws.with(row, std::array::from_fn(value))
        };
        let law = moved(&|_| 0.0)?;
        let centile = law.quantile(p);
        // Where the centile's own probability falls fastest, the centile rises fastest.
        let slope = |k: usize| {
            let step = 1e-3 * covariance[k][k].sqrt().min(1.0 + eta[k].abs());
            let score = |side: f64| {
                Some(moved(&|j| f64::from(j == k) * side * step)?.normal_score(centile, 0.5))
            };
            Some((score(-1.0)? - score(1.0)?) / (2.0 * step)).filter(|slope| slope.is_finite())
        };
        let slopes = [0, 1, 2, 3].map(|k| {
            if is_free(k) {
                slope(k).unwrap_or(0.0)
            } else {
                0.0
            }
        });
        let along = |k: usize| (0..4).map(|j| covariance[k][j] * slopes[j]).sum::<f64>();
        let size = (0..4)
            .map(|k| slopes[k] * along(k))
            .sum::<f64>()
            .sqrt()
            .max(1e-300);
        let end = |side: f64| {
            let by = |k: usize| {
                if is_free(k) {
                    side * self.quantiles[row] * along(k) / size
                } else {
                    0.0
                }
            };
            // Where a parameter has left its range, the centile may go to the end of its own.
            let end = Some(moved(&by)?.quantile(p)).filter(|end| !end.is_nan());
            end.or(Some(law.quantile(f64::from(side > 0.0))))
        };
        let (low, high) = (end(-1.0)?, end(1.0)?);
        Some([
            if low > centile { centile } else { low },
            if high < centile { centile } else { high },
        ])
    }
}
