//! Whether terms for σ pull a normal model's μ away from the mean of the response.
//!
//! They weight the rows. If μ's formula is right, that only sharpens its estimate. But where a skewed
//! or curved response is fitted by lines, μ comes to follow the few rows of least spread and gives up
//! on the others. The two estimates then differ by more than chance (White 1981).

use gamlss::Parameter;
use gamlss::fitter::Start;
use numerics::simd::{dot, sum};
use resample::{Cancel, Failure};

use super::fitted::Fitted;
use super::stepwise::{best_among, best_model};
use super::{Criterion, Replicate, TermData};

/// The pull matters if it costs μ more than this share of what it could explain.
const TOLERATED: f64 = 0.2;
/// It must also be this many standard errors above 0.
const DEVIATIONS: f64 = 3.0;

/// What terms for σ cost the mean.
#[derive(Debug, Clone)]
pub struct Pull {
    /// Those terms.
    pub terms: Vec<usize>,
    /// The share of the base model's squared error that μ removes beside them.
    pub explained: f64,
    /// The same where σ has no candidates.
    pub explained_without: f64,
}

impl TermData {
    /// The pull in the best model of all rows, if it matters, for [Gaussian](Self::is_gaussian) data.
    /// The final fit is not whitened, so the pull is measured in the `plain` ones.
    pub fn pull_on_mean(&self, plain: &Self, cancel: &Cancel) -> Result<Option<Pull>, Failure> {
        let whole = Replicate::whole(self)?;
        let joint = Vec::from_iter(best_model(&whole, cancel)?.candidates());
        let is_of_sigma = |&term: &usize| self.terms()[term].parameter == Parameter::Sigma;
        let terms = Vec::from_iter(joint.iter().copied().filter(is_of_sigma));
        if terms.is_empty() {
            return Ok(None);
        }
        let [of_mu, ..] = self.candidate_counts();
        let criterion = Criterion::automatic([of_mu, 0, 0, 0], 1.0, true);
        let alone = best_among(&whole, &self.candidates()[..of_mu], &criterion, cancel)?;
        let alone = Vec::from_iter(alone.candidates());

        let whole = Replicate::whole(plain)?;
        let base = Fitted::new(&whole, [], Start::Cold, cancel)?;
        let errors =
            |terms| (base.refit_what_can_be(&[], terms, cancel)).map(|of| squared_errors(&of));
        let (joint, alone, base) = (errors(&joint)?, errors(&alone)?, squared_errors(&base));
        let losses = Vec::from_iter(joint.iter().zip(&alone).map(|(joint, alone)| joint - alone));
        let (lost, rows) = (sum(&losses), losses.len() as f64);
        let error = (dot(&losses, &losses) - lost * lost / rows).sqrt();
        let matters = lost > (TOLERATED * (sum(&base) - sum(&alone))).max(DEVIATIONS * error);
        Ok(matters.then(|| Pull {
            terms,
            explained: 1.0 - sum(&joint) / sum(&base),
            explained_without: 1.0 - sum(&alone) / sum(&base),
        }))
    }
}

/// Each row's, times its prior weight.
fn squared_errors(model: &Fitted<'_>) -> Vec<f64> {
    let (response, rows) = (model.replicate().response(), model.evaluation());
    let working = (rows.score(Parameter::Mu).iter()).zip(rows.weight(Parameter::Mu));
    let square = |(row, (score, &weight)): (usize, (&f64, &f64))| match weight > 0.0 {
        true => response.weights.map_or(1.0, |all| all[row]) * (score / weight).powi(2),
        false => 0.0,
    };
    working.enumerate().map(square).collect()
}
