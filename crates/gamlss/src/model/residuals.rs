//! Judging a fit by its normalised quantile residuals (Dunn and Smyth 1996), which are standard
//! normal when the model is right.

use numerics::simd::{dot, sum, weighted_dot};
use numerics::special::{normal_cdf, normal_quantile, normal_tail};
use serde::{Deserialize, Serialize};

const WORM_POINTS: f64 = 80.0;

/// How many standard errors from its normal value a moment must lie to be reported.
const SIGNIFICANT: f64 = 4.0;

/// A summary of the normalised quantile residuals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Residuals {
    /// Near 0 for a good fit.
    #[serde(with = "numerics::float")]
    pub mean: f64,
    /// Near 1.
    #[serde(with = "numerics::float")]
    pub variance: f64,
    /// Near 0.
    #[serde(with = "numerics::float")]
    pub skewness: f64,
    /// Near 3.
    #[serde(with = "numerics::float")]
    pub kurtosis: f64,
    /// Filliben's correlation of the sorted residuals with normal quantiles; near 1.
    #[serde(with = "numerics::float")]
    pub filliben: f64,
    /// The worm plot (van Buuren and Fredriks 2001), thinned to about 80 points.
    pub worm: Vec<WormPoint>,
}

/// One point of a worm plot: a normal Q–Q plot with its diagonal taken off.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WormPoint {
    /// The normal quantile of the residual's rank.
    pub expected: f64,
    /// The residual less `expected`.
    pub deviation: f64,
    /// Under a right model, 95% of deviations lie within ± this.
    pub band: f64,
}

impl WormPoint {
    /// For a residual `score` whose rank among `rows` has the normal quantile `expected`.
    pub(super) fn new(score: f64, expected: f64, rows: f64) -> Self {
        let density = (-0.5 * expected * expected).exp() / std::f64::consts::TAU.sqrt();
        let deviation = (normal_cdf(expected) * normal_tail(expected) / rows).sqrt() / density;
        Self {
            expected,
            deviation: score - expected,
            band: super::NORMAL_95 * deviation,
        }
    }
}

impl Residuals {
    /// Summarises finite residuals, and describes in words how they depart from normality, if
    /// they do so both surely and by enough to matter.
    pub(super) fn summarise(scores: Vec<f64>, weights: Option<&[f64]>) -> (Self, Vec<String>) {
        let (scores, shares) = sorted_with_shares(scores, weights);
        let effective_rows = dot(&shares, &shares).recip();
        let mut below = 0.0;
        let mid_rank = |share: &f64| {
            below += share;
            normal_quantile((below - share / 2.0).clamp(f64::EPSILON, 1.0 - f64::EPSILON))
        };
        let expected: Vec<f64> = shares.iter().map(mid_rank).collect();

        let mean = dot(&shares, &scores);
        let centred: Vec<f64> = scores.iter().map(|score| score - mean).collect();
        let squares: Vec<f64> = centred.iter().map(|score| score * score).collect();
        let variance = dot(&shares, &squares);
        // Residuals that are all equal have no shape.
        let spread = variance.max(1e-100);
        let expected_variance = weighted_dot(&shares, &expected, &expected).max(1e-100);
        let summary = Self {
            mean,
            variance,
            skewness: weighted_dot(&shares, &squares, &centred) / spread.powf(1.5),
            kurtosis: weighted_dot(&shares, &squares, &squares) / spread.powi(2),
            filliben: weighted_dot(&shares, &centred, &expected)
                / (spread * expected_variance).sqrt(),
            worm: worm(&scores, &expected, effective_rows),
        };
        let faults = summary.faults(effective_rows);
        (summary, faults)
    }

    /// Whether they surely vary less than they should, given their degrees of freedom.
    pub(super) fn is_narrow(&self, df: f64) -> bool {
        self.variance.ln() < -(SIGNIFICANT * (2.0 / df).sqrt()).max(0.25)
    }

    /// The moments that depart from the normal's both surely and by enough to matter, in words.
    pub fn faults(&self, rows: f64) -> Vec<String> {
        // Each moment's name, value, normal value, n × sampling variance, and tolerance.
        let moments = [
            ("mean", self.mean, 0.0, 1.0, 0.1),
            ("variance", self.variance, 1.0, 2.0, 0.15),
            ("skewness", self.skewness, 0.0, 6.0, 0.25),
            ("kurtosis", self.kurtosis, 3.0, 24.0, 0.6),
        ];
        let faults =
            moments
                .into_iter()
                .filter_map(|(name, value, normal, variance, tolerance)| {
                    let allowed = (SIGNIFICANT * (variance / rows).sqrt()).max(tolerance);
                    ((value - normal).abs() > allowed)
                        .then(|| format!("{name} {value:.2} instead of {normal}"))
                });
        faults.collect()
    }
}

/// The scores in ascending order, and each one's share of the total weight.
fn sorted_with_shares(scores: Vec<f64>, weights: Option<&[f64]>) -> (Vec<f64>, Vec<f64>) {
    let Some(weights) = weights else {
        let shares = vec![(scores.len() as f64).recip(); scores.len()];
        return (sorted(scores), shares);
    };
    let total = sum(weights);
    let shares = weights.iter().map(|weight| weight / total);
    let mut pairs: Vec<(f64, f64)> = scores.into_iter().zip(shares).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().unzip()
}

/// Sorts as integers in the same order, which compare faster than floats.
fn sorted(scores: Vec<f64>) -> Vec<f64> {
    let flip_negative = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let key = |score: f64| flip_negative(score.to_bits().cast_signed());
    let mut keys: Vec<i64> = scores.into_iter().map(key).collect();
    keys.sort_unstable();
    let score = |key| f64::from_bits(flip_negative(key).cast_unsigned());
    keys.into_iter().map(score).collect()
}

fn worm(scores: &[f64], expected: &[f64], rows: f64) -> Vec<WormPoint> {
    let last = expected.len() - 1;
    let spacing = (expected[last] - expected[0]) / WORM_POINTS;
    let mut points: Vec<WormPoint> = Vec::new();
    for (rank, (&score, &expected)) in scores.iter().zip(expected).enumerate() {
        if rank == last
            || points
                .last()
                .is_none_or(|point| expected >= point.expected + spacing)
        {
            points.push(WormPoint::new(score, expected, rows));
        }
    }
    points
}
