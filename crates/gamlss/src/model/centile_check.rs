//! Whether the centiles hold all along the main predictor, as a centile chart must.

use numerics::special::normal_quantile;
use serde::{Deserialize, Serialize};

use super::{TermTest, WormPoint};
use crate::basis::Basis;
use crate::design::{Frame, InPlace, Term};

const MOST_RANGES: usize = 6;
const FEWEST_ROWS: usize = 100;
/// The cuts between ranges are quantiles of about this many evenly spaced rows.
const SAMPLED_ROWS: usize = 600;
/// A range's worm has a point for each bin of the residuals that has any, which spares a sort.
const WORM_BINS: usize = 48;
const WORM_BIN: f64 = 0.25;

/// The quantile residuals, by ranges of one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CentileCheck {
    /// The numeric column of μ's strongest curve or, without curves, of its strongest term.
    pub column: String,
    /// In ascending order, with about as many rows in each.
    pub ranges: Vec<RangeCheck>,
}

/// The quantile residuals in one range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RangeCheck {
    /// The least value of the column among its rows.
    pub from: f64,
    /// The greatest.
    pub to: f64,
    /// The number of rows.
    pub rows: usize,
    /// The percentage of them under each of [`CentileCheck::CENTILES`].
    pub under: [f64; 7],
    /// Near 0 if the centiles hold.
    pub mean: f64,
    /// Near 1.
    pub variance: f64,
    /// Near 0.
    pub skewness: f64,
    /// Near 3.
    pub kurtosis: f64,
    /// The worm plot of its rows.
    #[serde(default)]
    pub worm: Vec<WormPoint>,
}

/// Weighted sums over the rows of a range.
#[derive(Clone, Default)]
struct Sums {
    ends: Option<[f64; 2]>,
    rows: usize,
    /// Of the residuals' powers from 0 to 4.
    powers: [f64; 5],
    /// Of the rows that are over just this many of the centiles.
    between: [f64; 8],
    /// Of the squared weights.
    squares: f64,
    /// Of 1 and of the residuals, in each of the worm's bins.
    bins: Vec<[f64; 2]>,
}

impl CentileCheck {
    /// The centiles that are checked, in percent.
    pub const CENTILES: [f64; 7] = [3.0, 10.0, 25.0, 50.0, 75.0, 90.0, 97.0];

    /// There is none unless μ has a term of one numeric column.
    pub(super) fn new(
        design: &InPlace,
        frame: &Frame,
        tests: &[TermTest],
        scores: &[f64],
    ) -> Option<Self> {
        let terms = design.predictors[0].terms.iter().zip(tests);
        let ranked = terms.filter_map(|(term, test)| Some((main_column(term)?, test.statistic)));
        let ((_, column), _) = ranked.max_by(|a, b| a.0.0.cmp(&b.0.0).then(a.1.total_cmp(&b.1)))?;
        let x = frame.numeric_column(column)?;
        let cuts = cuts(&x);
        let limits = Self::CENTILES.map(|percent| normal_quantile(percent / 100.0));

        let empty = Sums {
            bins: vec![[0.0; 2]; WORM_BINS],
            ..Sums::default()
        };
        let mut sums = vec![empty; cuts.len() + 1];
        for (row, (&x, &z)) in x.iter().zip(scores).enumerate() {
            let own = &mut sums[cuts.iter().filter(|&&cut| x >= cut).count()];
            let weight = design.weights.as_ref().map_or(1.0, |weights| weights[row]);
            let [from, to] = own.ends.unwrap_or([x; 2]);
            (own.ends, own.rows) = (Some([from.min(x), to.max(x)]), own.rows + 1);
            own.between[limits.iter().filter(|&&limit| z > limit).count()] += weight;
            let bin = (z / WORM_BIN + WORM_BINS as f64 / 2.0) as usize;
            let [mass, sum] = &mut own.bins[bin.min(WORM_BINS - 1)];
            (*mass, *sum) = (*mass + weight, *sum + weight * z);
            own.squares += weight * weight;
            own.powers.iter_mut().fold(weight, |power, sum| {
                *sum += power;
                power * z
            });
        }
        Some(Self {
            column: column.to_owned(),
            ranges: sums.iter().filter_map(Sums::summary).collect(),
        })
    }
}

/// Whether a term is a curve in one numeric column, and that column.
fn main_column(term: &Term) -> Option<(bool, &str)> {
    let first = term.coding.variables().next()?;
    let is_alone = term.coding.parts.len() == 1 || term.curve.is_some();
    match (&first.basis, &first.source.names()[..]) {
        (Basis::Levels(_), _) => None,
        (basis, &[name]) if is_alone => Some((!matches!(basis, Basis::Line(_)), name)),
        _ => None,
    }
}

/// Enough of `x` to tell its quantiles, in ascending order.
pub(super) fn sorted_sample(x: &[f64]) -> Vec<f64> {
    // An odd stride does not keep in step with a table of pairs or of round blocks.
    let mut sample: Vec<f64> = x
        .iter()
        .copied()
        .step_by((x.len() / SAMPLED_ROWS) | 1)
        .collect();
    sample.sort_unstable_by(f64::total_cmp);
    sample
}

fn cuts(x: &[f64]) -> Vec<f64> {
    let count = (x.len() / FEWEST_ROWS).clamp(1, MOST_RANGES);
    let sample = sorted_sample(x);
    (1..count)
        .map(|cut| sample[cut * sample.len() / count])
        .collect()
}

impl Sums {
    fn summary(&self) -> Option<RangeCheck> {
        let [from, to] = self
            .ends
            .filter(|ends| ends.iter().all(|end| end.is_finite()))?;
        let [_, mean, second, third, fourth] = self.powers.map(|sum| sum / self.powers[0]);
        let variance = (second - mean * mean).max(0.0);
        // Residuals that are all equal have no shape.
        let shape = |moment: f64, power: f64| {
            if variance > 1e-9 {
                moment / variance.powf(power)
            } else {
                0.0
            }
        };
        Some(RangeCheck {
            from,
            to,
            rows: self.rows,
            under: std::array::from_fn(|k| {
                100.0 * self.between[..=k].iter().sum::<f64>() / self.powers[0]
            }),
            mean,
            variance,
            skewness: shape(third - mean * (3.0 * second - 2.0 * mean * mean), 1.5),
            kurtosis: shape(
                fourth - mean * (4.0 * third - mean * (6.0 * second - 3.0 * mean * mean)),
                2.0,
            ),
            worm: self.worm(),
        })
    }

    /// Each bin's mean residual, at the middle of its ranks.
    fn worm(&self) -> Vec<WormPoint> {
        let (total, mut below) = (self.powers[0], 0.0);
        let point = |&[mass, sum]: &[f64; 2]| {
            below += mass;
            let rank = ((below - mass / 2.0) / total).clamp(f64::EPSILON, 1.0 - f64::EPSILON);
            WormPoint::new(
                sum / mass,
                normal_quantile(rank),
                total * total / self.squares,
            )
        };
        let filled = self.bins.iter().filter(|bin| bin[0] > 0.0);
        let points = filled.map(point);
        points.filter(|point| point.band.is_finite()).collect()
    }
}
