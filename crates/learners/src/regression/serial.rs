//! Rows in a series, whose errors carry over from one to the next.
//!
//! Blocks keep such errors from making false terms, but leave little power. Where the response is
//! its mean plus an error, taking a share of each row from the next removes most of what carries
//! over, and leaves the coefficients as they are (Cochrane and Orcutt 1949).

use gamlss::Parameter;
use gamlss::family::{Link, Support};
use numerics::simd::{axpy, dot};
use resample::{Cancel, Failure};

use super::data::Whitening;
use super::stepwise::best_model;
use super::{Replicate, TermData};

/// Errors that carry over more than this may well wander, since chance terms then hide the rest.
const WANDERING: f64 = 0.95;

/// What is taken for those. At 1, nothing would be left of a trend or of the intercept.
const NEARLY_ALL: f64 = 0.999;

impl TermData {
    /// The same with the response and μ's columns less a share of the row before, and that share:
    /// the autocorrelation of the errors that a search on all rows leaves. It is 0 for a model that
    /// does not allow this.
    pub fn in_series(self, cancel: &Cancel) -> (Self, f64) {
        let design = self.design();
        let is_additive = self.family().support() == Support::Real
            && design.predictors[0].link == Link::Identity
            && design.weights.is_none()
            && design.response().is_plain();
        let Some(carried) = is_additive
            .then(|| self.autocorrelation(cancel).ok())
            .flatten()
            .filter(|&r| r > 0.0)
        else {
            return (self, 0.0);
        };
        let carried = if carried > WANDERING {
            NEARLY_ALL
        } else {
            carried
        };
        let mut design = self.into_design();
        let whitening = Carried(carried);
        for values in [&mut design.response]
            .into_iter()
            .chain(&mut design.predictors[0].offset)
        {
            axpy(-1.0, &whitening.shared(values), values);
        }
        (Self::whitened(design, &[Some(&whitening)]), carried)
    }

    fn autocorrelation(&self, cancel: &Cancel) -> Result<f64, Failure> {
        let replicate = Replicate::whole(self)?;
        let model = best_model(&replicate, cancel)?;
        let errors = model.evaluation().score(Parameter::Mu);
        Ok(dot(&errors[1..], &errors[..errors.len() - 1]) / dot(errors, errors))
    }
}

/// The share of the row before that each row loses. The first is its own predecessor.
struct Carried(f64);

impl Whitening for Carried {
    fn shared(&self, column: &[f64]) -> Vec<f64> {
        let before = column[..1].iter().chain(&column[..column.len() - 1]);
        before.map(|x| self.0 * x).collect()
    }
}
