//! How much the memory of a series inflates the variance of each term's effect.
//!
//! A series is drawn in blocks that are long enough for any pair of its columns, and so are few. A
//! test over ten blocks has next to no power. But a term's scores depend on each other only as far as
//! both its column and the errors do: their autocorrelation is the product of those two (Bartlett
//! 1935). Where that product is small it is well known, and the term can be tested on single rows.

use numerics::simd::{dot, sum};
use resample::{Cancel, Failure};

use super::stepwise::best_model;
use super::{Replicate, Term, TermData};

/// A larger inflation rests on a few slow swings, so it is left to the blocks, whose test allows for that.
const MOST_INFLATION: f64 = 4.0;
/// In repeated visits, a column and the errors forget at the same rows. That gives this many times the
/// excess of two series with the same autocorrelations, and the rows may be either.
const OF_VISITS: f64 = 1.5;
/// Chance terms would hide the errors' memory, so the first errors are those of a search over whole
/// blocks. They hold the effects that it missed, so they are measured again beside what that lets in.
const ROUNDS: usize = 2;

/// How many times larger an effect's variance is than in independent rows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Inflation {
    pub times: f64,
    /// The part beyond 1 is known only from as many witnesses as there are blocks (Satterthwaite 1946).
    pub df: f64,
}

impl TermData {
    /// The same, knowing what memory of up to `length` rows does to each term.
    pub fn with_memory(mut self, length: usize, cancel: &Cancel) -> Self {
        for _ in 0..ROUNDS {
            self.inflations = self.measure(length, cancel).unwrap_or_default();
        }
        self
    }

    fn measure(&self, length: usize, cancel: &Cancel) -> Result<Vec<Option<Inflation>>, Failure> {
        let whole = Replicate::whole(self)?;
        let model = best_model(&whole, cancel)?;
        let parameters = self.family().parameters().iter();
        let errors =
            Vec::from_iter(parameters.map(|&of| bands(model.evaluation().score(of), length)));
        let of_term = |term: &Term| {
            let errors = &errors[term.parameter.index()];
            let each = (term.leading_columns(term.usual_components())).map(|column| {
                1.0 + OF_VISITS * excess(&bands(whole.column(column), length), errors)
            });
            let (times, rows) = (each.fold(1.0, f64::max), whole.rows() as f64);
            let df = rows / length as f64 / (1.0 - times.recip()).powi(2);
            (times <= MOST_INFLATION).then_some(Inflation {
                times,
                df: df.min(rows),
            })
        };
        Ok(self.terms().iter().map(of_term).collect())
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

/// 2·Σ ρₖ(column)·ρₖ(errors), from their [`bands`]. Chance may give a band either sign, so all
/// count as positive.
fn excess(column: &[f64], errors: &[f64]) -> f64 {
    let part = |(band, (a, b)): (i32, (&f64, &f64))| 2_f64.powi(band) * (a * b).abs();
    2.0 * (0..).zip(column.iter().zip(errors)).map(part).sum::<f64>()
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
            assert!(((1.0 + excess(&bands(a), &bands(b))) / exact - 1.0).abs() < 0.02);
        }
    }
}
