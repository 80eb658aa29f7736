//! The choice of a path's point by the criterion.
//!
//! A shrunken fit leaves part of each effect in the residuals, where null neighbours pick it up. So
//! a point is judged by the unpenalised fit of its terms (Meinshausen 2007), less those that do not
//! pay their price there.

use gamlss::fitter::Start;
use resample::{Cancel, Failure};

use super::path::Path;
use crate::regression::fitted::Fitted;
use crate::regression::{Current, Task, stepwise};

/// The first point to be judged lets in columns whose score statistic is this share of √k. Sparser
/// points lack terms that would pay their price.
const FIRST_POINT: f64 = 0.85;
/// Each later point has this share of the λ before.
const STRIDE: f64 = 0.8;

/// Walks down `path` while the criterion falls, and adds the best point's terms to `current`,
/// which holds none of the task's.
pub(super) fn select<'a>(
    task: &'a Task<'a>,
    mut path: Path<'_>,
    current: &mut Current,
    cancel: &Cancel,
) -> Result<(), Failure> {
    let judge = Judge {
        task,
        others: current,
        cancel,
    };
    let (mut best, mut lambda) = (
        None,
        path.lambda_of(FIRST_POINT * task.criterion.k().sqrt()),
    );
    loop {
        path.descend(lambda)?;
        let Some(better) = judge.improvement(&path, best.as_ref())? else {
            break;
        };
        (best, lambda) = (Some(better), STRIDE * lambda);
    }
    // Backward steps have the last word, since they allow for design effects and the cap.
    if let Some(best) = best {
        *current = stepwise::prune(*task, best, cancel)?;
    }
    Ok(())
}

struct Judge<'a, 'b> {
    task: &'a Task<'a>,
    /// The other engines' terms.
    others: &'b Current,
    cancel: &'b Cancel,
}

impl<'a> Judge<'a, '_> {
    /// The model of the path's present point, if it has terms of the task's and beats `best`.
    fn improvement(
        &self,
        path: &Path<'_>,
        best: Option<&Fitted<'a>>,
    ) -> Result<Option<Fitted<'a>>, Failure> {
        let is_known =
            |terms: &[usize]| best.is_some_and(|best| best.candidates().eq(terms.iter().copied()));
        let mut support = self.others.terms.clone();
        path.select(&mut support, usize::MAX);
        let support: Vec<usize> = support.into_keys().collect();
        if support.len() == self.others.terms.len() || is_known(&support) {
            return Ok(None);
        }
        let mut model = match self.fit(support, path.start())? {
            Some(model) => model,
            None => self.fit_what_can_be(path)?,
        };
        while let Some((kept, loss)) = self.thin(&model) {
            if is_known(&kept) {
                return Ok(None);
            }
            // Wald's statistic can be far too small, as under separation.
            let bound = model.deviance() + loss + self.task.criterion.k();
            match self.fit(kept, model.warm_for_fewer())? {
                Some(thinner) if thinner.deviance() < bound => model = thinner,
                _ => break,
            }
        }
        let criterion = |model: &Fitted<'_>| model.criterion(self.task.criterion);
        let beats = |best: &Fitted<'_>| {
            !model.candidates().eq(best.candidates()) && criterion(&model) < criterion(best)
        };
        let is_better = self.own(&model).next().is_some() && best.is_none_or(beats);
        Ok(is_better.then_some(model))
    }

    /// Adds the path's terms from the strongest down, passing over those that break the fit.
    fn fit_what_can_be(&self, path: &Path<'_>) -> Result<Fitted<'a>, Failure> {
        let (replicate, Current { terms, eta }) = (self.task.replicate, self.others);
        let others = Vec::from_iter(terms.keys().copied());
        let start = Fitted::new(replicate, others.clone(), Start::Warm(eta), self.cancel)?;
        let ranked = Vec::from_iter(path.active().into_iter().map(|(term, _)| term));
        start.refit_what_can_be(&others, &ranked, self.cancel)
    }

    /// The terms that are left once all have gone that, by Wald's statistic, do not pay their price
    /// without the weaker ones; and the deviance that this should cost. `None` if all pay.
    fn thin(&self, model: &Fitted<'a>) -> Option<(Vec<usize>, f64)> {
        let terms = self.task.replicate.data().terms();
        let price = |term| model.price_of(term, self.task.criterion);
        let merits = self
            .own(model)
            .map(|term| (term, model.wald(&[term]) - price(term)));
        let mut weak: Vec<(usize, f64)> = merits.filter(|&(_, merit)| merit < 0.0).collect();
        weak.sort_by(|a, b| a.1.total_cmp(&b.1));

        let mut kept: Vec<usize> = model.candidates().collect();
        let (mut dropped, mut loss) = (Vec::new(), 0.0);
        for (term, _) in weak {
            if (kept.iter()).any(|&other| terms[other].marginals.contains(&term)) {
                continue;
            }
            let joint = model.wald(&[&dropped[..], &[term]].concat());
            if joint - loss < price(term) {
                kept.retain(|&other| other != term);
                dropped.push(term);
                loss = joint;
            }
        }
        (!dropped.is_empty()).then_some((kept, loss))
    }

    fn own(&self, model: &Fitted<'a>) -> impl Iterator<Item = usize> {
        model.candidates().filter(|&term| self.task.has(term))
    }

    /// `None` if these terms have no fit.
    fn fit(
        &self,
        terms: impl IntoIterator<Item = usize>,
        start: Start<'_>,
    ) -> Result<Option<Fitted<'a>>, Failure> {
        Fitted::attempt(self.task.replicate, terms, start, self.cancel)
    }
}
