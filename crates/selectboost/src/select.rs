//! One run: each term's frequency over subsamples, and the model of the stable ones.

use confidence::Guarantee;
use gamlss::design::Role;
use gamlss::{Model, Parameter};
use learners::regression::Sign;
use resample::{Counts, Item, Runner, Stage};
use serde::{Deserialize, Serialize};

use crate::problem::Study;
use crate::run::Run;
use crate::{Error, Options, Problem};

pub(crate) const DEFAULT_SUBSAMPLES: u32 = 100;

/// The terms' frequencies, and the model that follows from them.
#[derive(Debug, Clone)]
pub struct Selected {
    /// The options, with the defaults filled in.
    pub options: Options,
    /// Every term, by parameter and in the order of the formulas.
    pub terms: Vec<TermFrequency>,
    /// The clusters of interchangeable candidates.
    pub clusters: Vec<Cluster>,
    /// The base terms, stable terms and stand-ins, fitted to all rows. Its standard errors ignore
    /// the selection.
    pub model: Model,
    /// The number of replicates that succeeded: the denominator of every proportion.
    pub fits: u32,
    /// The penalty that StARS chose, if it was asked to.
    pub lambda: Option<f64>,
    /// The bound on false terms, if one was asked for.
    pub guarantee: Option<Guarantee>,
    /// What the user should know, the model's warnings included.
    pub warnings: Vec<String>,
}

/// How often one term of one parameter was selected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TermFrequency {
    /// The parameter.
    pub parameter: Parameter,
    /// The term's label.
    pub term: String,
    /// The number of replicates that selected it.
    pub count: u32,
    /// Their share of those that succeeded.
    pub proportion: f64,
    /// The share of its selections in which its coefficient was positive. There is none for a base
    /// term, a term of several columns, or one that was never selected.
    pub positive_share: Option<f64>,
    /// Whether it reached the threshold, as a base term always does.
    pub stable: bool,
    /// Whether it is always in the model.
    pub base: bool,
    /// Whether it is in the model on behalf of a stable cluster.
    pub stand_in: bool,
}

/// Candidates of one parameter that are so correlated as to share their votes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// The parameter.
    pub parameter: Parameter,
    /// The members' labels.
    pub terms: Vec<String>,
    /// The share of the replicates that selected any of them.
    pub proportion: f64,
    /// Whether that reached the threshold.
    pub stable: bool,
}

/// Selects terms on many subsamples, and fits those that are stable to all rows.
pub fn select(
    problem: &Problem<'_>,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Selected, Error> {
    select_in(&problem.study(problem.spec)?, options, Stage::Main, runner)
}

pub(crate) fn select_in(
    study: &Study<'_>,
    options: &Options,
    stage: Stage,
    runner: &mut Runner<'_>,
) -> Result<Selected, Error> {
    let mut run = Run::new(study, study.rows(), options, DEFAULT_SUBSAMPLES)?;
    run.pilot(runner)?;
    let counts = run.count(options.c0.as_slice(), stage, runner)?;
    Selected::new(&run, &counts[0], runner)
}

impl Selected {
    pub(crate) fn new(run: &Run<'_>, counts: &Counts, runner: &Runner<'_>) -> Result<Self, Error> {
        let (study, data) = (run.study, &run.study.data);
        let mut warnings = data.design().warnings.clone();
        warnings.extend(counts.check_failures()?);
        if data.candidates().is_empty() {
            let advice = "give a scope, or name the response alone";
            warnings.push(format!("There are no candidates to select from; {advice}."));
        }

        let place = |term: usize| (data.terms()[term].parameter, data.terms()[term].position);
        let chosen: Vec<_> = run.chosen(counts).into_iter().map(place).collect();
        let is_chosen = |parameter, position| chosen.binary_search(&(parameter, position)).is_ok();
        let cancel = runner.lone_context().cancel;
        let model = data
            .design()
            .refit(study.table, is_chosen, &|| cancel.check().is_err())?;
        warnings.extend(model.warnings.iter().cloned());

        let stand_ins = run.stand_ins(counts);
        let frequency = |term| TermFrequency::new(run, counts, term, stand_ins.contains(&term));
        let cluster = |(item, members): (Item, &[usize])| Cluster {
            parameter: place(members[0]).0,
            terms: members.iter().map(|&term| study.name(term).1).collect(),
            proportion: counts.proportion(item),
            stable: run.is_stable(counts, item),
        };
        Ok(Self {
            options: run.options.clone(),
            terms: (0..data.terms().len()).map(frequency).collect(),
            clusters: run.learner.clusters().map(cluster).collect(),
            model,
            fits: counts.succeeded(),
            lambda: run.lambda,
            guarantee: run.guarantee,
            warnings,
        })
    }
}

impl TermFrequency {
    fn new(run: &Run<'_>, counts: &Counts, term: usize, stand_in: bool) -> Self {
        let (item, base) = (
            term as Item,
            run.study.data.terms()[term].role == Role::Base,
        );
        let with_sign = |sign: Sign| {
            let state = |(state, _): &(u8, u32)| *state == sign as u8;
            let found = counts.item(item).and_then(|of| of.by_state().find(state));
            found.map_or(0.0, |(_, count)| f64::from(count))
        };
        let signed = with_sign(Sign::Positive) + with_sign(Sign::Negative);
        let count = match base {
            true => counts.succeeded(),
            false => counts.count(item),
        };
        let (parameter, term) = run.study.name(term);
        Self {
            parameter,
            term,
            count,
            proportion: counts.share(count),
            positive_share: (signed > 0.0).then(|| with_sign(Sign::Positive) / signed),
            stable: base || run.is_stable(counts, item),
            base,
            stand_in,
        }
    }
}
