//! What was observed of a response.

use super::{Support, Truncation};

/// The observations of a model.
#[derive(Debug, Clone, Copy)]
pub struct Response<'a> {
    /// The response; for a binomial family, the number of successes. In a censored row it is any
    /// possible value near the truth, from which to start.
    pub y: &'a [f64],
    /// For a binomial family, the number of trials. It is 1 if not given.
    pub trials: Option<&'a [f64]>,
    /// Prior weights, which count like repeated rows.
    pub weights: Option<&'a [f64]>,
    /// For each row, the (low, high] in which the response is known to lie, with infinite ends
    /// where there is no bound. The two are equal in a row that is not censored.
    pub censoring: Option<&'a [[f64; 2]]>,
    /// The range outside which no row could have been observed.
    pub truncation: Option<Truncation>,
}

/// A [`Response`] that owns its columns.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outcomes {
    /// As in [`Response::y`].
    pub y: Vec<f64>,
    /// As in [`Response::trials`].
    pub trials: Option<Vec<f64>>,
    /// As in [`Response::weights`].
    pub weights: Option<Vec<f64>>,
    /// As in [`Response::censoring`].
    pub censoring: Option<Vec<[f64; 2]>>,
    /// As in [`Response::truncation`].
    pub truncation: Option<Truncation>,
}

impl<'a> Response<'a> {
    /// A response without trials, weights, censoring or truncation.
    pub fn new(y: &'a [f64]) -> Self {
        Self {
            y,
            trials: None,
            weights: None,
            censoring: None,
            truncation: None,
        }
    }

    /// Whether it is neither censored nor truncated.
    pub fn is_plain(&self) -> bool {
        self.censoring.is_none() && self.truncation.is_none()
    }

    /// A copy of some rows.
    pub fn take(&self, rows: &[u32]) -> Outcomes {
        fn take<T: Copy>(all: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| all[row as usize]).collect()
        }
        Outcomes {
            y: take(self.y, rows),
            trials: self.trials.map(|all| take(all, rows)),
            weights: self.weights.map(|all| take(all, rows)),
            censoring: self.censoring.map(|all| take(all, rows)),
            truncation: self.truncation,
        }
    }

    pub(super) fn to_outcomes(self) -> Outcomes {
        Outcomes {
            y: self.y.to_vec(),
            trials: self.trials.map(<[_]>::to_vec),
            weights: self.weights.map(<[_]>::to_vec),
            censoring: self.censoring.map(<[_]>::to_vec),
            truncation: self.truncation,
        }
    }

    pub(super) fn trials_at(&self, row: usize) -> f64 {
        self.trials.map_or(1.0, |trials| trials[row])
    }

    /// The (low, high] of a row that is censored.
    pub(crate) fn interval_at(&self, row: usize) -> Option<[f64; 2]> {
        Some(self.censoring?[row]).filter(|[low, high]| low < high)
    }

    /// Whether what was observed in `row` is within `support` and the truncation.
    pub(crate) fn is_possible(&self, row: usize, support: Support) -> bool {
        support.contains(self.y[row], self.trials_at(row)) && !self.is_cut_off(row, support)
    }

    pub(super) fn is_cut_off(&self, row: usize, support: Support) -> bool {
        self.truncation
            .is_some_and(|truncation| match self.interval_at(row) {
                None => !truncation.holds(self.y[row], support.has_mass_at(self.y[row])),
                Some([low, high]) => {
                    let [least, most] = truncation.interval();
                    low.max(least) >= high.min(most)
                }
            })
    }
}

impl Outcomes {
    /// The same, borrowed.
    pub fn response(&self) -> Response<'_> {
        Response {
            y: &self.y,
            trials: self.trials.as_deref(),
            weights: self.weights.as_deref(),
            censoring: self.censoring.as_deref(),
            truncation: self.truncation,
        }
    }
}
