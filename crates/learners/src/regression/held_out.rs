//! How well a set of terms predicts rows that it was not fitted to.

use gamlss::Parameter;
use gamlss::fitter::Start;
use numerics::simd::axpy;
use resample::{Cancel, Failure, View};

use super::fitted::Fitted;
use super::{Replicate, TermData};

impl TermData {
    /// The deviance in the rows `held_out` of the base terms and each of `sets` of candidates,
    /// fitted to the rows `training`. It is infinite if a model finds a held-out row impossible.
    pub fn held_out_deviances(
        &self,
        sets: &[Vec<usize>],
        training: &[u32],
        held_out: &[u32],
        cancel: &Cancel,
    ) -> Result<Vec<f64>, Failure> {
        // Gathered together, both sets of rows are coded alike.
        let both = Replicate::new(self, View::new(&[training, held_out].concat()))?;
        let seen = both.part(0..training.len())?;
        let unseen = both.part(training.len()..both.rows())?;
        let mut deviances = Vec::with_capacity(sets.len());
        for (place, set) in sets.iter().enumerate() {
            deviances.push(
                match sets[..place].iter().position(|earlier| earlier == set) {
                    Some(earlier) => deviances[earlier],
                    None => deviance(
                        &Fitted::new(&seen, set.iter().copied(), Start::Cold, cancel)?,
                        &unseen,
                    ),
                },
            );
        }
        Ok(deviances)
    }
}

fn deviance(fitted: &Fitted<'_>, unseen: &Replicate<'_>) -> f64 {
    let offset = |&parameter: &Parameter| match unseen.offset(parameter) {
        Some(offset) => offset.to_vec(),
        None => vec![0.0; unseen.rows()],
    };
    let mut eta: Vec<Vec<f64>> = unseen
        .data()
        .family()
        .parameters()
        .iter()
        .map(offset)
        .collect();
    for (&(parameter, column), &estimate) in fitted.columns().iter().zip(fitted.coefficients()) {
        axpy(estimate, unseen.column(column), &mut eta[parameter.index()]);
    }
    unseen.likelihood().deviance(&eta)
}
