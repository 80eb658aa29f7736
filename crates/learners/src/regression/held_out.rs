//! How well a set of terms predicts rows that it was not fitted to.

use gamlss::Parameter;
use gamlss::fitter::Start;
use numerics::simd::axpy;
use resample::{Cancel, Failure, View};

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
    /// the rows `training`. A candidate that breaks its set's fit there is passed over.
    pub fn held_out_losses(
        &self,
        sets: &[Vec<usize>],
        training: &[u32],
        held_out: &[u32],
        cancel: &Cancel,
    ) -> Result<Vec<Loss>, Failure> {
        // Gathered together, both sets of rows are coded alike.
        let both = Replicate::new(self, View::new(&[training, held_out].concat()))?;
        let seen = both.part(0..training.len(), &sets.concat())?;
        let unseen = both.part(training.len()..both.rows(), &sets.concat())?;
        let base = Fitted::new(&seen, [], Start::Cold, cancel)?;
        let mut losses = Vec::with_capacity(sets.len());
        for (place, set) in sets.iter().enumerate() {
            losses.push(
                match sets[..place].iter().position(|earlier| earlier == set) {
                    Some(earlier) => losses[earlier],
                    None if set.is_empty() => loss(&base, &unseen),
                    None => loss(&base.refit_what_can_be(&[], set, cancel)?, &unseen),
                },
            );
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
