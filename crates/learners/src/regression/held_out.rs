//! How well a set of terms predicts rows that it was not fitted to.

use gamlss::Parameter;
use gamlss::fitter::Start;
use numerics::simd::axpy;
use resample::{Cancel, Failure};

use super::fitted::Fitted;
use super::products::inner;
use super::{Replicate, TermData};

/// What a model loses in held-out rows.
#[derive(Debug, Clone, Copy)]
pub struct Loss {
    /// It is infinite if the model finds a row impossible.
    pub deviance: f64,
    /// The squared error of the mean, if the response is normal.
    pub squares: Option<f64>,
}

impl TermData {
    /// The loss in the rows `held_out` of the base terms and each of `sets` of candidates, fitted to
    /// the rows `training`. A candidate that breaks its set's fit there is passed over. Each fit begins
    /// at the last, so the sets should grow.
    pub fn held_out_losses(
        &self,
        sets: &[Vec<usize>],
        training: &[u32],
        held_out: &[u32],
        cancel: &Cancel,
    ) -> Result<Vec<Loss>, Failure> {
        let [seen, unseen] = Replicate::pair(self, [training, held_out], &sets.concat())?;
        let mut model = Fitted::new(&seen, [], Start::Cold, cancel)?;
        let mut losses = Vec::with_capacity(sets.len());
        for set in sets {
            if !model.candidates().eq(set.iter().copied()) {
                model = model.refit_what_can_be(&[], set, cancel)?;
            }
            losses.push(loss(&model, &unseen));
        }
        Ok(losses)
    }
}

fn loss(fitted: &Fitted<'_>, unseen: &Replicate<'_>) -> Loss {
    let offset = |&parameter: &Parameter| match unseen.offset(parameter) {
        Some(offset) => offset.to_vec(),
        None => vec![0.0; unseen.rows()],
    };
    let (data, response) = (unseen.data(), unseen.response());
    let mut eta = Vec::from_iter(data.family().parameters().iter().map(offset));
    for (&(parameter, column), &estimate) in fitted.columns().iter().zip(fitted.coefficients()) {
        axpy(estimate, unseen.column(column), &mut eta[parameter.index()]);
    }
    Loss {
        deviance: unseen.likelihood().deviance(&eta),
        squares: data.is_gaussian().then(|| {
            let errors = &mut eta[0];
            axpy(-1.0, response.y, errors);
            inner(response.weights, errors, errors)
        }),
    }
}
