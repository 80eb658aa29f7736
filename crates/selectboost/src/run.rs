//! One checked configuration on some rows: its replicates, and what their counts decide.

use confidence::{Guarantee, stability_score};
use learners::regression::{Engines, Replicate, Selector};
use resample::{Cancel, Counts, Failure, Item, Learner, Round, RowPlan, Runner, Stage, View};

use crate::clusters::Clustered;
use crate::decision::Decision;
use crate::folds::Folds;
use crate::rule::Rule;
use crate::sets::{Set, Thinning};
use crate::study::Study;
use crate::verdict::Verdict;
use crate::voter::Voter;
use crate::votes::Ballot;
use crate::{Error, Options, penalty};

/// Everything that is settled before the first replicate.
pub(crate) struct Run<'a> {
    pub study: &'a Study<'a>,
    /// The design's rows that subsamples are drawn from.
    pub rows: Vec<u32>,
    /// With the defaults filled in.
    pub options: Options,
    pub rule: Rule,
    pub guarantee: Option<Guarantee>,
    pub learner: Clustered<'a>,
    /// The penalty that StARS chose.
    pub lambda: Option<f64>,
    pub plan: RowPlan,
    /// A trial of `tune` has none.
    pub folds: Folds,
    stars: stars::Rule,
}

impl<'a> Run<'a> {
    /// Checks `options`. The proportion rule draws `subsamples` unless they say otherwise.
    pub(crate) fn new(
        study: &'a Study<'a>,
        rows: Vec<u32>,
        options: &Options,
        subsamples: u32,
    ) -> Result<Self, Error> {
        let data = &study.data;
        let engines = options.engines(data.family(), study.engine)?;
        let engines = Engines::new(&engines, &options.set).map_err(Error::usage)?;
        options.check()?;
        let (rule, stars) = (Rule::of(options)?, stars::Rule::new(options.choice)?);
        let design = (study.population(&rows)?, data.design().columns.len());
        let plan = (rule.plan(options, design, subsamples)?).within(&rows);
        let guarantee = rule.guarantee(&options.voting, data.candidates().len(), &plan)?;

        let cap = guarantee.map(|guarantee| guarantee.q);
        let fraction = plan.size() as f64 / plan.population().units() as f64;
        let mut selector = Selector::new(data, &engines, fraction, cap).map_err(Error::Usage)?;
        let clusters = matches!(rule, Rule::Proportion(_)).then(|| {
            selector.make_strict();
            study.clusters(options.voting.perturbation.correlation, options.cluster)
        });
        Ok(Self {
            study,
            rows,
            options: Options {
                set: engines.resolved(),
                ..rule.spelt_out(options, &plan)
            },
            rule,
            guarantee,
            learner: Clustered::new(selector, data, clusters),
            lambda: None,
            plan,
            folds: Folds::default(),
            stars,
        })
    }

    /// A run on all rows, with its folds and its penalty.
    pub(crate) fn whole(
        study: &'a Study<'a>,
        options: &Options,
        subsamples: u32,
        runner: &mut Runner<'_>,
    ) -> Result<Self, Error> {
        let mut run = Self::new(study, study.rows(), options, subsamples)?;
        run.folds = Folds::new(&run.plan, runner);
        run.pilot(runner)?;
        Ok(run)
    }

    /// Chooses the penalty by StARS, if an engine asks for that.
    pub(crate) fn pilot(&mut self, runner: &mut Runner<'_>) -> Result<(), Error> {
        let selector = &self.learner.selector;
        self.lambda = penalty::choose(self.study, selector, &self.rows, self.stars, runner)?;
        Ok(())
    }

    /// Counts the selections and votes at each of `c0`, or once without draws if there is none.
    pub(crate) fn count(
        &self,
        c0: &[f64],
        stage: Stage,
        runner: &mut Runner<'_>,
    ) -> Result<Vec<Counts>, Error> {
        let settings = match c0 {
            [] => vec![None],
            _ => c0.iter().copied().map(Some).collect(),
        };
        let round = Round {
            stage,
            ..Round::main(&self.plan, &settings)
        };
        // One thread finds the clusters, while the others start on the replicates.
        let (_, counts) = rayon::join(
            || self.learner.clusters().count(),
            || runner.run(&self.voter(), round),
        );
        Ok(counts?)
    }

    pub(crate) fn voter(&self) -> Voter<'_> {
        Voter {
            data: &self.study.data,
            learner: &self.learner,
            folds: &self.folds,
            lambda: self.lambda,
            perturbation: self.options.voting.perturbation,
            draws_all: matches!(self.rule, Rule::Proportion(_)),
            testing: self.rule.share_tested(&self.plan),
        }
    }

    /// Applies its rule to the counts from its rows. Sets are sought in the best model of those
    /// rows, among the candidates that had a place in half of the subsamples. The terms that most of
    /// them held join it, since one search may lose them.
    pub(crate) fn decide(&self, counts: &Counts, cancel: &Cancel) -> Result<Decision, Failure> {
        let verdict = Verdict::of_votes(&self.study.data, counts);
        self.decide_with((counts, &verdict), |level| {
            let replicate = self.learner.prepare(View::new(&self.rows))?;
            let suspects = self.suspects(counts);
            let mut best = (self.learner.selector).best_among(&replicate, &suspects, cancel)?;
            let ballot = Ballot::new(&self.study.data);
            best.extend(
                (suspects.into_iter()).filter(|&term| ballot.share_held(counts, term) > 0.5),
            );
            (self.thinning((&replicate, best), (counts, &verdict), level, cancel)?).sets()
        })
    }

    /// Applies its rule to any votes. A false discovery rate asks for the `sets` at its level.
    pub(crate) fn decide_with(
        &self,
        (counts, verdict): (&Counts, &Verdict),
        sets: impl FnOnce(f64) -> Result<Vec<Set>, Failure>,
    ) -> Result<Decision, Failure> {
        let data = &self.study.data;
        let share = |term| Ballot::new(data).share_with_place(counts, term);
        Ok(match self.rule {
            Rule::Fdr(level) => Decision::by_q(data, (verdict, &sets(level)?), level, share),
            Rule::ExpectedFalse(most) => Decision::by_expected_false(data, verdict, most),
            Rule::Proportion(threshold) => {
                let is_bounded = self.guarantee.is_some();
                Decision::by_proportion((data, &self.learner), counts, threshold, is_bounded)
            }
        })
    }

    /// The model of `terms` and of all that pass `level`, fitted to `replicate`.
    pub(crate) fn thinning<'b>(
        &'b self,
        (replicate, mut terms): (&'b Replicate<'b>, Vec<usize>),
        (counts, verdict): (&Counts, &'b Verdict),
        level: f64,
        cancel: &'b Cancel,
    ) -> Result<Thinning<'b>, Failure> {
        let data = &self.study.data;
        terms.extend(verdict.passing(data, level));
        Ok(Thinning {
            data,
            inquiry: self.learner.selector.inquire(replicate, &terms, cancel)?,
            verdict,
            suspects: self.suspects(counts),
            level,
        })
    }

    fn suspects(&self, counts: &Counts) -> Vec<usize> {
        let (data, ballot) = (&self.study.data, Ballot::new(&self.study.data));
        let candidates = data.candidates().iter().copied();
        (candidates.filter(|&term| ballot.share_with_place(counts, term) >= 0.5)).collect()
    }

    pub(crate) fn is_frequent(&self, counts: &Counts, item: Item) -> bool {
        counts.proportion(item) >= self.rule.threshold()
    }

    /// The candidates that reach the threshold.
    pub(crate) fn frequent(&self, counts: &Counts) -> impl Iterator<Item = Item> {
        let candidates = self.study.data.candidates().iter();
        (candidates.map(|&term| term as Item)).filter(|&item| self.is_frequent(counts, item))
    }

    /// Σ max(proportion − threshold, 0) over the candidates.
    pub(crate) fn stability(&self, counts: &Counts) -> f64 {
        let proportions = self.frequent(counts).map(|item| counts.proportion(item));
        stability_score(proportions, self.rule.threshold())
    }
}
