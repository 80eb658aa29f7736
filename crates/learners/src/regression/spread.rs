//! Whether terms for σ spoil a normal model.
//!
//! They weight the rows. If μ's formula is right, that only sharpens its estimate. But where a skewed
//! or curved response is fitted by lines, μ comes to follow the few rows of least spread and gives up
//! on the others. The two estimates then differ by more than chance (White 1981).

use gamlss::Parameter;
use gamlss::fitter::Start;
use resample::{Cancel, Failure};

use super::design_effect::{DesignEffect, Evidence};
use super::fitted::Fitted;
use super::products::{inner, weighted};
use super::stepwise::{best_among, best_model};
use super::{Criterion, Replicate, TermData};

/// The pull matters if it costs μ more than this share of what it could explain.
const TOLERATED: f64 = 0.2;
/// The two estimates must also lie this many standard errors apart.
const DEVIATIONS: f64 = 5.0;

/// A spread has collapsed if it is this many times less than the median row's.
const COLLAPSED: f64 = 1e4;

/// What terms for σ do to a model.
#[derive(Debug, Clone, Copy)]
pub enum Harm {
    /// They take the spread of some rows to 0, as μ fits those exactly.
    Collapse,
    /// They pull μ away from the mean.
    Pull {
        /// The share of the base model's squared error that μ removes beside them.
        explained: f64,
        /// The same where σ has no candidates.
        explained_without: f64,
    },
}

impl TermData {
    /// The terms for σ in the best model of all rows, if they do harm, for
    /// [Gaussian](Self::is_gaussian) data. The final fit is not whitened, so a pull is measured in the
    /// `plain` ones.
    pub fn harm_by_spread(
        &self,
        plain: &Self,
        cancel: &Cancel,
    ) -> Result<Option<(Vec<usize>, Harm)>, Failure> {
        let whole = Replicate::whole(self)?;
        let mut joint = best_model(&whole, cancel)?.into_current();
        let (ln_sigma, joint) = (&mut joint.eta[1], Vec::from_iter(joint.terms.into_keys()));
        let is_of_sigma = |&term: &usize| self.terms()[term].parameter == Parameter::Sigma;
        let terms = Vec::from_iter(joint.iter().copied().filter(is_of_sigma));
        if terms.is_empty() {
            return Ok(None);
        }
        let middle = ln_sigma.len() / 2;
        let (lower, median, _) = ln_sigma.select_nth_unstable_by(middle, f64::total_cmp);
        if lower.iter().any(|low| *median - low > COLLAPSED.ln()) {
            return Ok(Some((terms, Harm::Collapse)));
        }
        let [of_mu, ..] = self.candidate_counts();
        let criterion = Criterion::automatic([of_mu, 0, 0, 0], 1.0, true);
        let alone = best_among(&whole, &self.candidates()[..of_mu], &criterion, cancel)?;
        let pull = pull(plain, [&joint, &Vec::from_iter(alone.candidates())], cancel)?;
        Ok(pull.map(|pull| (terms, pull)))
    }
}

/// The pull in the model of the `joint` terms, beside that of μ's `alone`, if it matters.
fn pull(
    data: &TermData,
    [joint, alone]: [&[usize]; 2],
    cancel: &Cancel,
) -> Result<Option<Harm>, Failure> {
    let whole = Replicate::whole(data)?;
    let base = Fitted::new(&whole, [], Start::Cold, cancel)?;
    let refit = |terms| base.refit_what_can_be(&[], terms, cancel);
    let (joint, alone) = (errors(&refit(joint)?), errors(&refit(alone)?));
    let weights = whole.response().weights;
    let [with, without, all] = [&joint, &alone, &errors(&base)].map(|of| inner(weights, of, of));
    let matters = with - without > TOLERATED * (all - without)
        && strength_of_gap(&joint, &alone, weights) > DEVIATIONS;
    Ok(matters.then_some(Harm::Pull {
        explained: 1.0 - with / all,
        explained_without: 1.0 - without / all,
    }))
}

/// Each row's response less its μ.
fn errors(model: &Fitted<'_>) -> Vec<f64> {
    let rows = model.evaluation();
    let working = (rows.score(Parameter::Mu).iter()).zip(rows.weight(Parameter::Mu));
    let error = |(score, &weight): (&f64, &f64)| if weight > 0.0 { score / weight } else { 0.0 };
    working.map(error).collect()
}

/// The z, by the jackknife, for moving μ from the fit with the `joint` errors towards the other.
fn strength_of_gap(joint: &[f64], alone: &[f64], weights: Option<&[f64]>) -> f64 {
    let gap = Vec::from_iter(joint.iter().zip(alone).map(|(joint, alone)| joint - alone));
    let pulls = weighted(weights, &gap);
    let along = |values: &[f64]| pulls.iter().zip(values).map(|(a, b)| a * b).collect();
    let evidence = Evidence {
        scores: along(joint),
        information: along(&gap),
    };
    DesignEffect::new(evidence, None).wald().sqrt()
}
