//! Which score the settings ask for.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::categorical::Categorical;
use super::gaussian::Gaussian;
use super::tables::Tables;
use super::{Families, Score, coefficient_cost};
use crate::graph::sample::DataKind;
use crate::graph::{Sample, Scan, screen};
use crate::settings::{Domain, Parameter, Settings, Sparser};

const DEFAULT_PENALTY: f64 = 2.0;

/// Each parent of a categorical node multiplies its parameters, so the plain BIC is strict enough.
const CATEGORICAL_PENALTY: f64 = 1.0;

/// A scan's smallest penalty, in steps from the default.
const DENSEST_STEP: i32 = -8;

/// A score with its parameter, for any sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Criterion {
    /// The BIC of the sample's kind of data, with its usual penalty multiplied by `penalty`.
    Bic { penalty: f64 },
    /// BDeu, for categorical data, with a prior that is worth `prior` rows.
    Bdeu { prior: f64 },
}

impl Criterion {
    pub(crate) fn of(sample: &Sample, settings: &Settings) -> Self {
        if sample.kind() == DataKind::Categorical && settings.word("score") == "bdeu" {
            let prior = settings.number("prior");
            Self::Bdeu { prior }
        } else {
            let penalty = settings.number("penalty");
            Self::Bic { penalty }
        }
    }

    /// Stricter criteria that lead up to this one, the strictest first.
    pub(crate) fn approach(self) -> Vec<Self> {
        let Self::Bic { penalty } = self else {
            return Vec::new();
        };
        let penalties = [4.0 * penalty, 2.0 * penalty];
        penalties.map(|penalty| Self::Bic { penalty }).to_vec()
    }
}

/// One sample's scores under any criterion, with the work that the criteria share.
pub(crate) struct Scores<'a> {
    pub(crate) sample: &'a Sample,
    tables: OnceCell<Rc<RefCell<Tables<'a>>>>,
    /// The columns of a node that its parents are to explain.
    pub(super) explained: fn(&Sample, usize) -> Range<usize>,
    /// Whether each node is offered only a shortlist of parents.
    pub(super) is_screened: bool,
    /// Those of a Gaussian score.
    shortlists: OnceCell<Rc<[Vec<usize>]>>,
}

impl<'a> Scores<'a> {
    pub(crate) fn of(sample: &'a Sample) -> Self {
        let tables = OnceCell::new();
        Self {
            sample,
            tables,
            explained: Sample::responses,
            is_screened: false,
            shortlists: OnceCell::new(),
        }
    }

    pub(super) fn under(&self, criterion: Criterion) -> Box<dyn Score + 'a> {
        let sample = self.sample;
        match criterion {
            Criterion::Bic { penalty } if sample.kind() != DataKind::Categorical => {
                let score = Gaussian::explaining(self.explained, sample, penalty);
                let lists = || {
                    self.shortlists
                        .get_or_init(|| screen::shortlists(sample).into())
                };
                Box::new(score.among(self.is_screened.then(lists).cloned()))
            }
            _ => {
                let new = || Rc::new(Tables::new(sample, self.is_screened).into());
                let tables = Rc::clone(self.tables.get_or_init(new));
                Box::new(Categorical::new(sample, criterion, tables))
            }
        }
    }
}

/// The parameters that choose and tune the score for this kind of data.
pub(crate) fn parameters(whole: &Sample) -> Vec<Parameter> {
    let default = match whole.kind() {
        DataKind::Categorical => CATEGORICAL_PENALTY,
        _ => DEFAULT_PENALTY,
    };
    let penalty = Parameter::new("penalty", Domain::Positive, default)
        .alias("penaltyDiscount")
        .sparser(Sparser::Larger);
    let score = |choices| Parameter::new("score", Domain::Choice(choices), "bic");
    if whole.kind() != DataKind::Categorical {
        return vec![penalty, score(&["bic"])];
    }
    let prior = Parameter::new("prior", Domain::Positive, 10.0)
        .alias("samplePrior")
        .sparser(Sparser::Smaller);
    vec![penalty, score(&["bic", "bdeu"]), prior]
}

/// Values of the score's parameter, sparsest first.
pub(crate) fn scan(whole: &Sample, settings: &Settings) -> Scan {
    scan_down_to(0.0, whole, settings)
}

/// [`scan`], without the penalties past the default that charge less than `cost` for a coefficient.
pub(crate) fn scan_down_to(cost: f64, whole: &Sample, settings: &Settings) -> Scan {
    let (parameter, values) = match Criterion::of(whole, settings) {
        Criterion::Bic { .. } => {
            let is_dear = |&step: &i32| coefficient_cost(penalty_at(step), whole.rows()) >= cost;
            let densest = (DENSEST_STEP..0).find(is_dear).unwrap_or(-1);
            let steps = (densest..=first_empty_step(whole)).rev();
            ("penalty", steps.map(penalty_at).collect())
        }
        // An edge's cost grows only with ln(1 / prior), so no prior is sure to empty the graph.
        Criterion::Bdeu { .. } => {
            let exponents = [-31, -15, -7, -3, -1, 0, 1, 2];
            let power = |exponent| round(10_f64.powi(exponent));
            ("prior", exponents.map(power).to_vec())
        }
    };
    let parameter = parameter.to_owned();
    Scan { parameter, values }
}

/// The first step from the default up at which no node gains from a parent that is not required.
fn first_empty_step(whole: &Sample) -> i32 {
    let scores = Scores::of(whole);
    let families_at = |step| {
        let penalty = penalty_at(step);
        Families::new(&scores, Criterion::Bic { penalty })
    };
    let mut step = 0;
    let mut families = families_at(step);
    for node in 0..whole.variables() {
        loop {
            let family = families.required(node);
            if families.additions(family).is_empty() {
                break;
            }
            step += 1;
            families = families_at(step);
        }
    }
    step
}

fn penalty_at(step: i32) -> f64 {
    round(DEFAULT_PENALTY * (f64::from(step) / 2.0).exp2())
}

/// Keeps three significant digits.
fn round(value: f64) -> f64 {
    numerics::float::round(value, 3)
}
