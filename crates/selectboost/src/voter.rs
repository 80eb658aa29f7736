//! The learner of a run: what one subsample selects, and how it votes.

use learners::regression::{Finding, TermData};
use resample::correlated::{Perturbation, Perturbed};
use resample::{Context, Failure, Fit, Item, Learner, Selection, View};

use crate::clusters::Clustered;
use crate::votes::Ballot;

/// Its setting is a value of c0, or none for no draws.
pub(crate) struct Voter<'a> {
    pub data: &'a TermData,
    pub learner: &'a Clustered<'a>,
    pub lambda: Option<f64>,
    pub perturbation: Perturbation,
}

impl Voter<'_> {
    /// Draws spread a true effect over its null neighbours, so the tests are those of the rows as
    /// they are. A term that the draws then unseat loses its vote.
    fn vote(
        &self,
        rows: &[u32],
        c0: &[Option<f64>],
        context: &mut Context,
    ) -> Result<Vec<Fit>, Failure> {
        let (view, selector) = (View::new(rows), &self.learner.selector);
        let (plain, findings) =
            selector.fit_and_test(&selector.prepare(view)?, self.lambda, &mut context.clone())?;
        let cast = |selection: Selection| {
            let is_unseated = |finding: &Finding| {
                let term = finding.term as Item;
                plain.state(term).is_some() && selection.state(term).is_none()
            };
            let votes = Ballot::new(self.data).cast(&findings, is_unseated);
            selection.items().iter().copied().chain(votes).collect()
        };
        let c0: Vec<f64> = c0.iter().flatten().copied().collect();
        if c0.is_empty() {
            return Ok(vec![Ok(cast(self.learner.with_clusters(&plain)))]);
        }
        let perturbed = Perturbed::keyed(
            self.learner,
            &self.lambda,
            self.data.drawable(),
            self.perturbation,
        );
        let fits = perturbed.fit_path(&perturbed.prepare(view)?, &c0, context);
        Ok(fits.into_iter().map(|fit| fit.map(cast)).collect())
    }
}

impl Learner for Voter<'_> {
    type Setting = Option<f64>;
    type Prepared = Vec<u32>;

    fn prepare(&self, view: View<'_>) -> Result<Vec<u32>, Failure> {
        Ok(view.rows().to_vec())
    }

    fn fit(&self, rows: &Vec<u32>, c0: &Option<f64>, context: &mut Context) -> Fit {
        self.fit_path(rows, &[*c0], context).swap_remove(0)
    }

    fn fit_path(&self, rows: &Vec<u32>, c0: &[Option<f64>], context: &mut Context) -> Vec<Fit> {
        (self.vote(rows, c0, context)).unwrap_or_else(|failure| vec![Err(failure); c0.len()])
    }
}
