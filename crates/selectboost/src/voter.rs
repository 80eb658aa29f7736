//! The learner of a run: what one subsample selects, and how it votes.

use std::cmp::Reverse;

use learners::regression::{Finding, Replicate, TermData};
use numerics::simd::dot;
use rand::RngExt;
use resample::correlated::{Counting, Perturbation, Perturbed, normalize};
use resample::{Context, Failure, Fit, Item, Learner, Selection, View};

use crate::clusters::Clustered;
use crate::folds::Folds;
use crate::limits;
use crate::votes::Ballot;

/// Its setting is a value of c0, or none for no draws.
pub(crate) struct Voter<'a> {
    pub data: &'a TermData,
    pub learner: &'a Clustered<'a>,
    /// They keep the votes of the subsamples that leave them out.
    pub folds: &'a Folds,
    pub lambda: Option<f64>,
    pub perturbation: Perturbation,
    /// Whether every variable is drawn, however many there are.
    pub draws_all: bool,
    /// The chance that a subsample tests its candidates, besides selecting among them.
    pub testing: f64,
}

impl Voter<'_> {
    /// What `replicate` selects and how it votes, without draws.
    pub(crate) fn vote(&self, replicate: &Replicate<'_>, context: &mut Context) -> Fit {
        let (plain, findings) =
            (self.learner.selector).fit_and_test(replicate, self.lambda, context)?;
        Ok(self.cast(&plain, Some(&findings), self.learner.with_clusters(&plain)))
    }

    /// Draws spread a true effect over its null neighbours, so the tests are those of the rows as
    /// they are. A term that the draws then unseat loses its vote.
    fn votes(&self, rows: &[u32], c0: &[f64], context: &mut Context) -> Result<Vec<Fit>, Failure> {
        let view = View::new(rows);
        let (plain, findings) = self.without_draws(view, context.clone())?;
        let cast = |fit: Fit| Ok(self.cast(&plain, findings.as_deref(), fit?));
        let undrawn = self.cast(
            &plain,
            findings.as_deref(),
            self.learner.with_clusters(&plain),
        );
        if let (Some(fold), Some(_)) = (self.folds.find(rows, context), &findings) {
            fold.vote.get_or_init(|| undrawn.clone());
        }
        if c0.is_empty() {
            return Ok(vec![Ok(undrawn)]);
        }
        let variables = self.drawn(rows, &plain);
        let perturbed = Perturbed::keyed(self.learner, &self.lambda, variables, self.perturbation);
        let fits = perturbed.fit_path(&perturbed.prepare(view)?, c0, context);
        Ok(fits.into_iter().map(cast).collect())
    }

    fn without_draws(
        &self,
        view: View<'_>,
        mut context: Context,
    ) -> Result<(Selection, Option<Vec<Finding>>), Failure> {
        let (selector, context) = (&self.learner.selector, &mut context);
        let replicate = selector.prepare(view)?;
        if !context.stream.clone().random_bool(self.testing) {
            return Ok((selector.fit(&replicate, &self.lambda, context)?, None));
        }
        let (plain, findings) = selector.fit_and_test(&replicate, self.lambda, context)?;
        Ok((plain, Some(findings)))
    }

    /// The items of `selection`, and the votes of any findings that were made beside `plain`.
    fn cast(
        &self,
        plain: &Selection,
        findings: Option<&[Finding]>,
        selection: Selection,
    ) -> Selection {
        let Some(findings) = findings else {
            return selection;
        };
        let is_unseated = |finding: &Finding| {
            let term = finding.term as Item;
            plain.state(term).is_some() && selection.state(term).is_none()
        };
        let votes = Ballot::new(self.data).cast(findings, is_unseated);
        selection.items().iter().copied().chain(votes).collect()
    }

    /// The variables to draw. Paired counts ask only whether the terms of `plain` survive, so among
    /// very many, those that are least correlated with them can stay as they are.
    fn drawn(&self, rows: &[u32], plain: &Selection) -> Vec<(usize, &[f64])> {
        let (data, mut variables) = (self.data, self.data.drawable());
        let is_paired = self.perturbation.counting == Counting::Paired;
        if self.draws_all || !is_paired || variables.len() <= limits::DRAWN {
            return variables;
        }
        let unit = |values: &[f64]| {
            let mut unit = Vec::from_iter(rows.iter().map(|&row| values[row as usize]));
            normalize(&mut unit);
            unit
        };
        let terms = plain.items().iter().map(|of| &data.terms()[of.0 as usize]);
        let inputs = terms.flat_map(|term| &data.described(term).inputs);
        let selected = Vec::from_iter(inputs.map(|&key| unit(&data.design().columns[key])));
        variables.sort_by_cached_key(|&(_, values)| {
            let own = unit(values);
            let closeness = selected.iter().map(|other| dot(&own, other).abs());
            Reverse(closeness.fold(0.0, f64::max).to_bits())
        });
        variables.truncate(limits::DRAWN);
        variables.sort_unstable_by_key(|of| of.0);
        variables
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
        if self.data.candidates().is_empty() {
            return vec![Ok(Selection::default()); c0.len()];
        }
        let drawn = Vec::from_iter(c0.iter().flatten().copied());
        (self.votes(rows, &drawn, context)).unwrap_or_else(|failure| vec![Err(failure); c0.len()])
    }
}
