//! One run: each term's q-value and frequency over subsamples, and the model of those that pass.

use confidence::Guarantee;
use dataset::wording::some_of;
use gamlss::design::Role;
use gamlss::{Model, Parameter};
use learners::regression::Sign;
use resample::{Cancel, Counts, Item, Learner, Runner, Stage, View};
use serde::{Deserialize, Serialize};

use crate::decision::Interchangeable;
use crate::run::Run;
use crate::study::Study;
use crate::verdict::Verdict;
use crate::{Error, HeldOut, Options, Problem, TermSpec, intervals};

/// The default number under the proportion rule.
pub(crate) const DEFAULT_SUBSAMPLES: u32 = 100;

/// The terms' frequencies, and the model that follows from them.
#[derive(Debug, Clone)]
pub struct Selected {
    /// The problem's spec, with what the data decided filled in.
    pub spec: TermSpec,
    /// The options, with the defaults filled in.
    pub options: Options,
    /// Every term, by parameter and in the order of the formulas.
    pub terms: Vec<TermFrequency>,
    /// The clusters of interchangeable candidates.
    pub clusters: Vec<Cluster>,
    /// The base terms, stable terms and stand-ins, fitted to all rows. Its intervals allow for the
    /// selection, but its standard errors and p-values do not.
    pub model: Model,
    /// How well the selection predicts rows that it did not see.
    pub held_out: Option<HeldOut>,
    /// The number of replicates that succeeded: the denominator of every proportion.
    pub fits: u32,
    /// The penalty that StARS chose, if it was asked to.
    pub lambda: Option<f64>,
    /// The bound on false terms, if one was asked for.
    pub guarantee: Option<Guarantee>,
    /// What a default decided from the data.
    pub notes: Vec<String>,
    /// What the user should know, the model's warnings included.
    pub warnings: Vec<String>,
}

/// The evidence for one term of one parameter.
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
    /// Whether it passed the run's rule, as a base term always does.
    pub stable: bool,
    /// Whether it is always in the model.
    pub base: bool,
    /// Whether it is in the model on behalf of a stable cluster.
    pub stand_in: bool,
    /// The lowest false discovery rate at which it is kept. A base term has none.
    pub q: Option<f64>,
}

/// Candidates that can stand for each other, and so are judged as a whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// The parameter of its first member.
    pub parameter: Parameter,
    /// The members' labels. Under the rule `fdr`, the one that carries their effect comes first.
    pub terms: Vec<String>,
    /// Each member's parameter, if they are not all the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    /// The share of the replicates that selected any of them.
    pub proportion: f64,
    /// Whether it passed the run's rule.
    pub stable: bool,
    /// Under the rule `fdr`, the lowest rate at which it is kept that one of them matters.
    pub q: Option<f64>,
}

impl Cluster {
    /// Each member's parameter and label.
    pub fn members(&self) -> impl Iterator<Item = (Parameter, &str)> {
        let parameters = self
            .parameters
            .iter()
            .copied()
            .chain(std::iter::repeat(self.parameter));
        parameters.zip(self.terms.iter().map(String::as_str))
    }

    fn new(study: &Study<'_>, group: &Interchangeable) -> Self {
        let names = group.members.iter().map(|&term| study.name(term));
        let (mut parameters, terms): (Vec<_>, _) = names.unzip();
        let parameter = parameters[0];
        if parameters.iter().all(|&of| of == parameter) {
            parameters.clear();
        }
        Self {
            parameter,
            terms,
            parameters,
            proportion: group.proportion,
            q: group.q,
            stable: group.is_stable,
        }
    }
}

/// Selects terms on many subsamples, and fits those that are stable to all rows.
pub fn select(
    problem: &Problem<'_>,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Selected, Error> {
    let study = Study::new(problem, problem.spec, &runner.lone_context().cancel)?;
    select_in(&study, options, Stage::Main, runner)
}

pub(crate) fn select_in(
    study: &Study<'_>,
    options: &Options,
    stage: Stage,
    runner: &mut Runner<'_>,
) -> Result<Selected, Error> {
    let run = Run::whole(study, options, DEFAULT_SUBSAMPLES, runner)?;
    let counts = run.count(options.c0.as_slice(), stage, runner)?;
    Selected::new(&run, &counts[0], runner)
}

impl Selected {
    pub(crate) fn new(run: &Run<'_>, counts: &Counts, runner: &Runner<'_>) -> Result<Self, Error> {
        let (study, data) = (run.study, &run.study.data);
        let mut warnings = study.warnings.clone();
        warnings.extend(counts.check_failures()?);
        if data.candidates().is_empty() {
            let advice = "give a scope, or name the response alone";
            warnings.push(format!("There are no candidates to select from; {advice}."));
        }

        let cancel = runner.lone_context().cancel;
        let verdict = Verdict::of_votes(data, counts);
        let decide_and_refit = || -> Result<_, Error> {
            let decision = run.decide(counts, &cancel)?;
            let chosen = decision.chosen(data);
            Ok((refit(run, &chosen, &cancel)?, decision, chosen))
        };
        let (decided, held_out) = rayon::join(decide_and_refit, || HeldOut::of(run, runner));
        let (mut model, decision, chosen) = decided?;
        intervals::widen(&mut model, run, &verdict, &chosen);
        warnings.extend(model.warnings.iter().cloned());

        let evidence = |term: usize| {
            let frequency = TermFrequency::new(study, counts, term);
            let stable = frequency.base || decision.stable.binary_search(&term).is_ok();
            TermFrequency {
                q: (!frequency.base).then_some(verdict.q[term]),
                stable,
                stand_in: !stable && chosen.binary_search(&term).is_ok(),
                ..frequency
            }
        };
        Ok(Self {
            spec: study.spec.clone(),
            options: run.options.clone(),
            terms: (0..data.terms().len()).map(evidence).collect(),
            clusters: decision
                .groups
                .iter()
                .map(|group| Cluster::new(study, group))
                .collect(),
            held_out: held_out?,
            notes: study.notes.clone(),
            model,
            fits: counts.succeeded(),
            lambda: run.lambda,
            guarantee: run.guarantee,
            warnings,
        })
    }
}

/// The model of `chosen`. A term can pass its test and yet have no fit, as when it marks rows that
/// have no spread at all. Such terms are left out.
fn refit(run: &Run<'_>, chosen: &[usize], cancel: &Cancel) -> Result<Model, Error> {
    let study = run.study;
    let cause = match study.refit(chosen, cancel) {
        Err(Error::Model(gamlss::Error::Collapsed(cause))) => cause,
        fitted => return fitted,
    };
    let replicate = run.learner.prepare(View::new(&run.rows))?;
    let inquiry = run.learner.selector.inquire(&replicate, chosen, cancel)?;
    let (fit, unfit): (Vec<_>, Vec<_>) = chosen.iter().partition(|&&term| inquiry.holds(term));
    let mut model = study.refit(&fit, cancel)?;
    let names = unfit.into_iter().map(|term| study.name(term));
    let names = some_of(names.map(|(parameter, label)| format!("{label} for {parameter}")));
    (model.warnings).push(format!("The model leaves out {names}, or else {cause}."));
    Ok(model)
}

impl TermFrequency {
    /// What the counts alone say.
    fn new(study: &Study<'_>, counts: &Counts, term: usize) -> Self {
        let (item, base) = (term as Item, study.data.terms()[term].role == Role::Base);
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
        let (parameter, term) = study.name(term);
        Self {
            parameter,
            term,
            count,
            proportion: counts.share(count),
            positive_share: (signed > 0.0).then(|| with_sign(Sign::Positive) / signed),
            q: None,
            stable: base,
            base,
            stand_in: false,
        }
    }
}
