//! Rows in a series, whose errors carry over from one to the next.
//!
//! Blocks keep such errors from making false terms, but leave little power. Where the response is
//! its mean plus an error, taking a share of each row from the next removes most of what carries
//! over, and leaves the coefficients as they are (Cochrane and Orcutt 1949).

use gamlss::Parameter;
use gamlss::family::{Link, Support};
use gamlss::fitter::Start;
use numerics::simd::dot;
use resample::{Cancel, Failure, View};

use super::fitted::Fitted;
use super::stepwise::Overshoot;
use super::{Criterion, Replicate, TermData};

/// Nearer to 1, nothing would be left of a trend or of the intercept.
const MOST_CARRIED: f64 = 0.95;

impl TermData {
    /// The same with the response and μ's columns less a share of the row before, and that share:
    /// the autocorrelation of the errors that a search on all rows leaves. It is 0 for a model that
    /// does not allow this.
    pub fn in_series(self) -> (Self, f64) {
        let design = self.design();
        let is_additive = self.family().support() == Support::Real
            && design.predictors[0].link == Link::Identity
            && design.weights.is_none()
            && design.response().is_plain();
        let Some(carried) = is_additive
            .then(|| self.autocorrelation().ok())
            .flatten()
            .filter(|&r| r > 0.0)
        else {
            return (self, 0.0);
        };
        let (mut design, carried) = (self.into_design(), carried.min(MOST_CARRIED));
        let rows = Vec::from_iter(0..design.rows.len() as u32);
        for values in [&mut design.response]
            .into_iter()
            .chain(&mut design.predictors[0].offset)
        {
            let all = values.clone();
            take_out_previous(values, carried, &all, &rows);
        }
        (Self::carrying(design, carried), carried)
    }

    fn autocorrelation(&self) -> Result<f64, Failure> {
        let (rows, cancel) = (
            Vec::from_iter(0..self.design().rows.len() as u32),
            Cancel::default(),
        );
        let replicate = Replicate::new(self, View::new(&rows))?;
        let search = Overshoot {
            candidates: self.candidates(),
            criterion: &Criterion::automatic(self.candidate_counts(), 1.0, true),
            cap: usize::MAX,
        };
        let model = search.settle(Fitted::new(&replicate, [], Start::Cold, &cancel)?, &cancel)?;
        let errors = model.evaluation().score(Parameter::Mu);
        Ok(dot(&errors[1..], &errors[..errors.len() - 1]) / dot(errors, errors))
    }
}

/// Takes from `values`, which are those of `rows`, a share of the row before in `all`. The first row
/// is its own predecessor.
pub(super) fn take_out_previous(values: &mut [f64], share: f64, all: &[f64], rows: &[u32]) {
    for (value, &row) in values.iter_mut().zip(rows) {
        *value -= share * all[row.saturating_sub(1) as usize];
    }
}
