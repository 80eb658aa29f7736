//! The maximum-likelihood fit of a set of terms.

mod effects;

use std::collections::BTreeSet;
use std::ops::Range;

use gamlss::Parameter;
use gamlss::design::Role;
use gamlss::family::Evaluation;
use gamlss::fitter::{Predictor, Smooth, Start};
use ndarray::Array2;
use numerics::simd::dot;
use resample::{Cancel, Failure};

pub(super) use effects::JointEstimate;

use super::information::Information;
use super::solution::Solution;
use super::{Criterion, Current, Replicate, Sign};

/// The base terms and some candidates, fitted to a replicate with no penalty but the smooths' own.
pub(super) struct Fitted<'a> {
    replicate: &'a Replicate<'a>,
    /// In ascending order of term.
    members: Vec<Member>,
    /// The parameter and the replicate's column of each coefficient.
    columns: Vec<(Parameter, usize)>,
    /// The λ of each coefficient of a curve. That of an aliased one is infinite.
    penalties: Vec<f64>,
    solution: Solution<'a>,
}

/// A term's place in a fit.
struct Member {
    term: usize,
    coefficients: Range<usize>,
    /// Its unpenalised columns that are not aliased.
    straight: f64,
    /// The effective degrees of freedom of its curve.
    bent: f64,
}

impl<'a> Fitted<'a> {
    /// Fits the base terms and `candidates`.
    pub(super) fn new(
        replicate: &'a Replicate<'a>,
        candidates: impl IntoIterator<Item = usize>,
        start: Start<'_>,
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        let data = replicate.data();
        let mut terms: Vec<usize> = candidates.into_iter().collect();
        terms.extend(data.base());
        terms.sort_unstable();
        let (predictors, columns, mut members) = lay_out(replicate, &terms);
        let solution = Solution::new(replicate, &predictors, start, cancel)?;

        let mut penalties = vec![0.0; columns.len()];
        solution
            .aliased()
            .for_each(|j| penalties[j] = f64::INFINITY);
        let mut smooths = solution.smooths();
        for member in &mut members {
            let term = &data.terms()[member.term];
            let (straight, bent) =
                penalties[member.coefficients.clone()].split_at_mut(term.columns.len());
            member.straight = straight.iter().filter(|&&penalty| penalty == 0.0).count() as f64;
            if let Some(smooth) = term.curve.as_ref().and_then(|_| smooths.next()) {
                member.bent = smooth.df;
                bent.iter_mut()
                    .for_each(|penalty| *penalty += smooth.lambda);
            }
        }
        drop(smooths);
        Ok(Self {
            replicate,
            members,
            columns,
            penalties,
            solution,
        })
    }

    /// The same, or `None` if these terms have no fit.
    pub(super) fn attempt(
        replicate: &'a Replicate<'a>,
        candidates: impl IntoIterator<Item = usize>,
        start: Start<'_>,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Failure> {
        match Self::new(replicate, candidates, start, cancel) {
            Err(Failure::Fit(_)) => Ok(None),
            fitted => fitted.map(Some),
        }
    }

    /// The fit of other `candidates`, begun from this one, if they have a fit.
    pub(super) fn refit(
        &self,
        candidates: impl IntoIterator<Item = usize>,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Failure> {
        Self::attempt(self.replicate, candidates, self.warm(), cancel)
    }

    /// The fit of `sure` and `ranked` candidates. If there is none, `ranked` are added in turn,
    /// passing over those that break the fit, and after them any `sure` ones that have no fit alone.
    pub(super) fn refit_what_can_be(
        &self,
        sure: &[usize],
        ranked: &[usize],
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        let terms = self.replicate.data().terms();
        let marginals = ranked.iter().flat_map(|&term| &terms[term].marginals);
        let all: BTreeSet<usize> = sure
            .iter()
            .chain(ranked)
            .chain(marginals)
            .copied()
            .collect();
        if let Some(whole) = self.refit(all, cancel)? {
            return Ok(whole);
        }
        let mut model = match Self::new(self.replicate, sure.iter().copied(), self.warm(), cancel) {
            Err(Failure::Fit(_)) if !sure.is_empty() => {
                return self.refit_what_can_be(&[], &[ranked, sure].concat(), cancel);
            }
            fitted => fitted?,
        };
        for &term in ranked {
            if !model.holds(term) {
                let larger = model.candidates().chain(model.lacking(term)).chain([term]);
                model = model.refit(larger, cancel)?.unwrap_or(model);
            }
        }
        Ok(model)
    }

    pub(super) fn replicate(&self) -> &'a Replicate<'a> {
        self.replicate
    }

    pub(super) fn holds(&self, term: usize) -> bool {
        (self
            .members
            .binary_search_by_key(&term, |member| member.term))
        .is_ok()
    }

    /// Whether `term` is a marginal of one of its terms.
    pub(super) fn needs(&self, term: usize) -> bool {
        let terms = self.replicate.data().terms();
        (self.members.iter()).any(|member| terms[member.term].marginals.contains(&term))
    }

    /// The marginals of `term` that it does not hold.
    pub(super) fn lacking(&self, term: usize) -> impl Iterator<Item = usize> + Clone {
        let marginals = self.replicate.data().terms()[term].marginals.iter();
        marginals.copied().filter(|&marginal| !self.holds(marginal))
    }

    pub(super) fn deviance(&self) -> f64 {
        self.solution.deviance
    }

    /// A start for the fit of a similar model.
    pub(super) fn warm(&self) -> Start<'_> {
        Start::Warm(self.solution.eta())
    }

    /// A start for the fit of some of its terms. Those of a closed form need none.
    pub(super) fn warm_for_fewer(&self) -> Start<'_> {
        match self.is_closed() {
            true => Start::Cold,
            false => self.warm(),
        }
    }

    pub(super) fn evaluation(&self) -> &Evaluation {
        self.solution.evaluation()
    }

    pub(super) fn coefficients(&self) -> &[f64] {
        &self.solution.coefficients
    }

    /// The parameter and the replicate's column of each coefficient.
    pub(super) fn columns(&self) -> &[(Parameter, usize)] {
        &self.columns
    }

    /// The effective degrees of freedom of all its terms and intercepts.
    pub(super) fn df(&self) -> f64 {
        self.solution.df
    }

    /// The effective degrees of freedom of one of its terms.
    pub(super) fn df_of(&self, term: usize) -> f64 {
        self.member(term).straight + self.member(term).bent
    }

    /// Each unpenalised coefficient's score, which a search leaves only near 0.
    pub(super) fn gradient(&self) -> Vec<f64> {
        let slope = |(&(parameter, column), &penalty): (&(Parameter, usize), &f64)| match penalty {
            0.0 => dot(
                self.evaluation().score(parameter),
                self.replicate.column(column),
            ),
            _ => 0.0,
        };
        self.columns
            .iter()
            .zip(&self.penalties)
            .map(slope)
            .collect()
    }

    pub(super) fn information(&self) -> &Information {
        self.solution.information()
    }

    /// The price of one of its terms.
    pub(super) fn price_of(&self, term: usize, criterion: &Criterion) -> f64 {
        let Member { straight, bent, .. } = *self.member(term);
        match self.role(term) {
            Role::Base => criterion.k() * (straight + bent),
            Role::Candidate => criterion.price_of_smooth(straight, bent),
        }
    }

    /// Its terms other than the base terms, ascending.
    pub(super) fn candidates(&self) -> impl Iterator<Item = usize> {
        let terms = self.members.iter().map(|member| member.term);
        terms.filter(|&term| self.role(term) == Role::Candidate)
    }

    /// What the criterion adds to the deviance.
    pub(super) fn price(&self, criterion: &Criterion) -> f64 {
        let price = |member: &Member| self.price_of(member.term, criterion);
        self.members.iter().map(price).sum()
    }

    /// The deviance plus that price.
    pub(super) fn criterion(&self, criterion: &Criterion) -> f64 {
        self.deviance() + self.price(criterion)
    }

    pub(super) fn into_current(self) -> Current {
        let sign = |term| Sign::of(&self.coefficients()[self.member(term).coefficients.clone()]);
        Current {
            terms: self.candidates().map(|term| (term, sign(term))).collect(),
            eta: self.solution.into_eta(),
        }
    }

    /// The inverse of the information, with zeros for what the data do not determine.
    pub(super) fn covariance(&self) -> &Array2<f64> {
        self.solution.covariance(&self.columns, &self.penalties)
    }

    /// Whether it has a closed form, as then have the fits of fewer terms.
    pub(super) fn is_closed(&self) -> bool {
        self.solution.is_closed()
    }

    fn member(&self, term: usize) -> &Member {
        &self.members[self.members.partition_point(|member| member.term < term)]
    }

    fn role(&self, term: usize) -> Role {
        self.replicate.data().terms()[term].role
    }
}

/// The predictors of the base terms and `candidates`.
pub(super) fn predictors<'a>(
    replicate: &'a Replicate<'a>,
    candidates: &[usize],
) -> Vec<Predictor<'a>> {
    let mut terms = [candidates, replicate.data().base()].concat();
    terms.sort_unstable();
    lay_out(replicate, &terms).0
}

type Layout<'a> = (Vec<Predictor<'a>>, Vec<(Parameter, usize)>, Vec<Member>);

/// The predictors of the ascending `terms`, each coefficient's column, and each term's place.
fn lay_out<'a>(replicate: &'a Replicate<'a>, terms: &[usize]) -> Layout<'a> {
    let data = replicate.data();
    let mut columns = Vec::with_capacity(terms.len() + Parameter::ALL.len());
    let (mut predictors, mut members) = (Vec::new(), Vec::with_capacity(terms.len()));
    for &parameter in data.family().parameters() {
        let (first, mut smooths) = (columns.len(), Vec::new());
        columns.extend(data.intercept(parameter).map(|ones| (parameter, ones)));
        for &term in terms {
            let own = &data.terms()[term];
            if own.parameter != parameter {
                continue;
            }
            let start = columns.len();
            columns.extend(own.all_columns().map(|column| (parameter, column)));
            smooths.extend(own.curve.as_ref().map(|curve| Smooth {
                columns: start + own.columns.len() - first..columns.len() - first,
                smoothing: curve.smoothing,
            }));
            members.push(Member {
                term,
                coefficients: start..columns.len(),
                straight: 0.0,
                bent: 0.0,
            });
        }
        let own = columns[first..].iter();
        predictors.push(Predictor {
            columns: own.map(|&(_, column)| replicate.column(column)).collect(),
            offset: replicate.offset(parameter),
            smooths,
            ..Predictor::default()
        });
    }
    (predictors, columns, members)
}
