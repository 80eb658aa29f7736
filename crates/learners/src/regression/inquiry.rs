//! A model whose terms are tested, and dropped one by one.

use gamlss::fitter::Start;
use resample::{Cancel, Failure};

use super::fitted::Fitted;
use super::scores::Scores;
use super::tester::Tester;
use super::{Criterion, Finding, Replicate};

/// The base terms and some candidates, fitted to a replicate.
pub struct Inquiry<'a> {
    model: Fitted<'a>,
    tester: Tester<'a>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        replicate: &'a Replicate<'a>,
        terms: &[usize],
        criterion: &'a Criterion,
        cancel: &'a Cancel,
    ) -> Result<Self, Failure> {
        let base = Fitted::new(replicate, [], Start::Cold, cancel)?;
        Ok(Self {
            model: base.refit_what_can_be(&[], terms, cancel)?,
            tester: Tester { criterion, cancel },
        })
    }

    /// Whether `term` is in it. One that breaks the fit is not.
    pub fn holds(&self, term: usize) -> bool {
        self.model.holds(term)
    }

    /// Its candidates that no other needs as a marginal, ascending.
    pub fn free_terms(&self) -> impl Iterator<Item = usize> {
        self.model
            .candidates()
            .filter(|&term| !self.model.needs(term))
    }

    /// The z of one of them, given the others.
    pub fn z(&self, term: usize) -> Result<f64, Failure> {
        Ok(self.tester.insider(&self.model, term)?.finding.z)
    }

    /// Drops one of them.
    pub fn drop(&mut self, term: usize) -> Result<(), Failure> {
        let others = Vec::from_iter(self.model.candidates().filter(|&other| other != term));
        self.model = (self.model).refit_what_can_be(&[], &others, self.tester.cancel)?;
        Ok(())
    }

    /// The findings on its candidates. A rival that is among the ascending `suspects` counts as
    /// plausible whatever its odds.
    pub fn findings(&self, suspects: &[usize]) -> Result<Vec<Finding>, Failure> {
        let scores = Scores::new(&self.model, self.model.replicate().data().candidates());
        Ok(self.tester.compare(&self.model, &scores, suspects)?.0)
    }
}
