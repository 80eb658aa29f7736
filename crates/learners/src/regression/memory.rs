//! How much the memory of a series inflates the variance of each term's effect.
//!
//! A series is drawn in blocks that are long enough for any pair of its columns, and so are few. A
//! test over ten blocks has next to no power. But a term's scores depend on each other only as far as
//! both its column and the errors do: their autocorrelation is the product of those two (Bartlett
//! 1935). Where that product is small it is well known, and the term can be tested on single rows.
//!
//! In repeated visits, a column and the errors forget at the same rows, which adds more. The scores
//! show how much. One column's are too noisy, so that part is pooled over the columns and shared out
//! by how much each remembers.

use numerics::simd::{dot, sum};
use resample::{Cancel, Failure};

use super::stepwise::best_model;
use super::{Replicate, Term, TermData};

/// A larger inflation rests on a few slow swings, so it is left to the blocks, whose test allows for that.
const MOST_INFLATION: f64 = 4.0;
/// The scores' own autocorrelation is measured below this lag. Further out it is mostly noise.
const NEAR: usize = 16;
/// Chance terms would hide the errors' memory, so the first errors are those of a search over whole
/// blocks. They hold the effects that it missed, so they are measured again beside what that lets in.
const ROUNDS: usize = 3;

/// How many times larger an effect's variance is than in independent rows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Inflation {
    pub times: f64,
    /// The part beyond 1 is known only from as many witnesses as there are blocks (Satterthwaite 1946).
    pub df: f64,
}

impl TermData {
    /// The same, knowing what memory of up to `length` rows does to each term.
    pub fn with_memory(mut self, length: usize, cancel: &Cancel) -> Self {
        for _ in 0..ROUNDS {
            let inflations = self.measure(length, cancel).unwrap_or_default();
            if std::mem::replace(&mut self.inflations, inflations) == self.inflations {
                break;
            }
        }
        self
    }

    fn measure(&self, length: usize, cancel: &Cancel) -> Result<Vec<Option<Inflation>>, Failure> {
        let whole = Replicate::whole(self)?;
        let (model, rows) = (best_model(&whole, cancel)?, whole.rows() as f64);
        let mut inflations = Vec::new();
        for terms in self.terms().chunk_by(|a, b| a.parameter == b.parameter) {
            let scores = model.evaluation().score(terms[0].parameter);
            let errors = (scores, &bands(scores, length)[..]);
            let of_term = |term: &Term| {
                let columns = term.leading_columns(term.usual_components());
                Vec::from_iter(columns.map(|j| Excess::new(whole.column(j), errors, length)))
            };
            let excesses = Vec::from_iter(terms.iter().map(of_term));
            let total = |part: fn(&Excess) -> f64| excesses.iter().flatten().map(part).sum::<f64>();
            let per_memory = (total(|of| of.beyond) / total(|of| of.memory)).max(0.0);
            inflations.extend(excesses.iter().map(|columns| {
                let each = (columns.iter()).map(|of| 1.0 + of.in_series + per_memory * of.memory);
                let times = each.fold(1.0, f64::max);
                let df = (rows / length as f64 / (1.0 - times.recip()).powi(2)).min(rows);
                (times <= MOST_INFLATION).then_some(Inflation { times, df })
            }));
        }
        Ok(inflations)
    }
}

/// What memory adds to the variance of one column's effect, as a share of that in independent rows.
struct Excess {
    /// If the column and the errors are two series.
    in_series: f64,
    /// What its scores show beyond that, at near lags.
    beyond: f64,
    /// How much the column remembers: the sum of the sizes of its bands.
    memory: f64,
}

impl Excess {
    /// The `errors` come with their bands.
    fn new(column: &[f64], errors: (&[f64], &[f64]), length: usize) -> Self {
        let (own, rows) = (bands(column, length), column.len() as f64);
        // Centring takes this much from each autocorrelation.
        let lost = (1.0 + excess(&own)) / rows;
        let product = |(own, errors): (&f64, &f64)| (own + lost * (1.0 - own)) * errors;
        let products = Vec::from_iter(own.iter().zip(errors.1).map(product));
        let scores = Vec::from_iter(column.iter().zip(errors.0).map(|(x, error)| x * error));
        let seen = bands(&scores, length.min(NEAR));
        let kept = (1.0 - f64::from(2 << seen.len()) / rows).max(0.5);
        Self {
            in_series: excess(&products).max(0.0),
            beyond: (1.0 + excess(&seen)) / kept - 1.0 - excess(&products[..seen.len()]),
            memory: own.iter().map(|band| band.abs()).sum(),
        }
    }
}

/// The mean autocorrelation at the lags 1, 2 to 3, 4 to 7 and so on, up to `length`.
fn bands(values: &[f64], length: usize) -> Vec<f64> {
    let mean = sum(values) / values.len() as f64;
    let centred = Vec::from_iter(values.iter().map(|x| x - mean));
    let squares = dot(&centred, &centred).max(f64::MIN_POSITIVE);
    // Each is the sum of `lag` values from its row on.
    let mut ahead = centred.clone();
    let lags = (0..).map(|band| 1 << band);
    let band = |lag: usize| {
        let rows = centred.len() - lag;
        let products = dot(&centred[..rows], &ahead[lag..]);
        (0..rows).for_each(|row| ahead[row] += ahead[row + lag]);
        products / squares / lag as f64
    };
    let lags = lags.take_while(|&lag| lag < length.min(values.len()));
    lags.map(band).collect()
}

/// 2·Σ ρₖ, from the [`bands`] of the autocorrelations ρₖ.
fn excess(bands: &[f64]) -> f64 {
    let lags = (0..).zip(bands).map(|(band, mean)| 2_f64.powi(band) * mean);
    2.0 * lags.sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_is_the_mean_of_its_lags() {
        let wave = Vec::from_iter((0..40_000).map(|row| (0.2 * f64::from(row)).sin()));
        let at = |lags: std::ops::Range<u8>| {
            lags.clone()
                .map(|lag| (0.2 * f64::from(lag)).cos())
                .sum::<f64>()
                / lags.len() as f64
        };
        let found = bands(&wave, 8);
        assert_eq!(found.len(), 3);
        for (found, expected) in found.iter().zip([at(1..2), at(2..4), at(4..8)]) {
            assert!((found - expected).abs() < 1e-3);
        }
    }

    #[test]
    fn two_autoregressions_have_the_inflation_of_the_closed_form() {
        let bands = |rho: f64| {
            let mean = |first: i32| {
                (first..2 * first).map(|lag| rho.powi(lag)).sum::<f64>() / f64::from(first)
            };
            [1, 2, 4, 8, 16, 32].map(mean)
        };
        for (a, b) in [(0.0, 0.9), (0.5, 0.5), (0.95, 0.4)] {
            let exact = (1.0 + a * b) / (1.0 - a * b);
            let products: [f64; 6] = std::array::from_fn(|band| bands(a)[band] * bands(b)[band]);
            assert!(((1.0 + excess(&products)) / exact - 1.0).abs() < 0.02);
        }
    }
}
