//! One checked configuration on some rows: its replicates, and what their counts decide.

use confidence::{Guarantee, stability_score};
use learners::regression::{Engines, Selector};
use resample::correlated::Perturbed;
use resample::{Counts, Item, Round, RowPlan, Runner, Stage};
use stars::Rule;

use crate::clusters::Clustered;
use crate::penalty;
use crate::problem::Study;
use crate::{Error, Options};

/// Everything that is settled before the first replicate.
pub(crate) struct Run<'a> {
    pub study: &'a Study<'a>,
    /// The design's rows that subsamples are drawn from.
    pub rows: Vec<u32>,
    /// With the defaults filled in.
    pub options: Options,
    pub threshold: f64,
    pub guarantee: Option<Guarantee>,
    pub learner: Clustered<'a>,
    /// The penalty that StARS chose.
    pub lambda: Option<f64>,
    rule: Rule,
    plan: RowPlan,
}

impl<'a> Run<'a> {
    /// Checks `options`, under which there are `subsamples` subsamples unless they say otherwise.
    pub(crate) fn new(
        study: &'a Study<'a>,
        rows: Vec<u32>,
        options: &Options,
        subsamples: u32,
    ) -> Result<Self, Error> {
        let data = &study.data;
        let engines = options.engines(data.family(), study.engine)?;
        let engines = Engines::new(&engines, &options.set).map_err(Error::usage)?;
        let threshold = options.checked_threshold()?;
        let rule = Rule::new(options.choice)?;
        let plan = options
            .plan(study.population(&rows)?, subsamples)?
            .within(&rows);
        let guarantee = options
            .voting
            .guarantee(data.candidates().len(), &plan, threshold)
            .map_err(Error::usage)?;

        let cap = guarantee.map(|guarantee| guarantee.q);
        let selector = Selector::new(data, &engines, plan.fraction(), cap).map_err(Error::Usage)?;
        let clusters = study.clusters(options.voting.perturbation.correlation, options.cluster);
        Ok(Self {
            study,
            rows,
            options: Options {
                set: engines.resolved(),
                voting: options.voting.resolved(Some(threshold), &plan),
                ..options.clone()
            },
            threshold,
            guarantee,
            learner: Clustered::new(selector, data, clusters),
            lambda: None,
            rule,
            plan,
        })
    }

    /// Chooses the penalty by StARS, if an engine asks for that.
    pub(crate) fn pilot(&mut self, runner: &mut Runner<'_>) -> Result<(), Error> {
        let selector = &self.learner.selector;
        self.lambda = penalty::choose(self.study, selector, &self.rows, self.rule, runner)?;
        Ok(())
    }

    /// Counts the selections at each of `c0`, or once without draws if there is none.
    pub(crate) fn count(
        &self,
        c0: &[f64],
        stage: Stage,
        runner: &mut Runner<'_>,
    ) -> Result<Vec<Counts>, Error> {
        fn round<'a, S>(stage: Stage, plan: &'a RowPlan, settings: &'a [S]) -> Round<'a, S> {
            Round {
                stage,
                ..Round::main(plan, settings)
            }
        }
        let count = || match c0 {
            [] => runner.run(&self.learner, round(stage, &self.plan, &[self.lambda])),
            _ => runner.run(&self.perturbed(), round(stage, &self.plan, c0)),
        };
        // One thread finds the clusters, while the others start on the replicates.
        let (_, counts) = rayon::join(|| self.learner.clusters().count(), count);
        Ok(counts?)
    }

    fn perturbed(&self) -> Perturbed<'_, Clustered<'a>> {
        let (columns, how) = (self.study.data.drawable(), self.options.voting.perturbation);
        Perturbed::keyed(&self.learner, &self.lambda, columns, how)
    }

    pub(crate) fn is_stable(&self, counts: &Counts, item: Item) -> bool {
        counts.proportion(item) >= self.threshold
    }

    /// The candidates that reach the threshold, ascending.
    pub(crate) fn stable(&self, counts: &Counts) -> Vec<usize> {
        let candidates = self.study.data.candidates().iter().copied();
        let stable = candidates.filter(|&term| self.is_stable(counts, term as Item));
        stable.collect()
    }

    /// The most frequent member of each cluster that is stable while none of its members is. An
    /// error bound does not cover such terms, so there are none under one.
    pub(crate) fn stand_ins(&self, counts: &Counts) -> Vec<usize> {
        let stand_in = |(cluster, members): (Item, &[usize])| {
            let first_wins = members.iter().copied().rev();
            let best = first_wins.max_by_key(|&term| counts.count(term as Item))?;
            let is_split = self.is_stable(counts, cluster) && !self.is_stable(counts, best as Item);
            (is_split && self.guarantee.is_none()).then_some(best)
        };
        self.learner.clusters().filter_map(stand_in).collect()
    }

    /// The candidates of the final model, ascending.
    pub(crate) fn chosen(&self, counts: &Counts) -> Vec<usize> {
        let mut chosen = [self.stable(counts), self.stand_ins(counts)].concat();
        chosen.sort_unstable();
        chosen
    }

    /// Σ max(proportion − threshold, 0) over the candidates.
    pub(crate) fn stability(&self, counts: &Counts) -> f64 {
        let stable = self.stable(counts).into_iter();
        let proportions = stable.map(|term| counts.proportion(term as Item));
        stability_score(proportions, self.threshold)
    }
}
