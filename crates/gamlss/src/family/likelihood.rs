//! The deviance of a response, and its derivatives in the linear predictors.

use numerics::Threads;
use numerics::simd::sum;

use super::formulas::{self, Compiled};
use super::incomplete::Incomplete;
use super::symbolic::{Expr, Graph, Machine, VARIABLES};
use super::{Error, Family, Link, Outcomes, Parameter, Response, check_length};

/// A family and its links, bound to a response.
///
/// Making one checks the response and does all the work that depends on it alone, so keep it for
/// as many evaluations and fits as share those rows.
#[derive(Debug, Clone)]
pub struct Likelihood {
    family: Family,
    links: Vec<Link>,
    outcomes: Outcomes,
    /// It has a program for each [`Detail`].
    density: Compiled,
    incomplete: Option<Incomplete>,
}

/// How much an evaluation computes. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Each row's log-density.
    Deviance,
    /// Also each parameter's scores and working weights.
    Working,
    /// Also the observed curvature for each pair of parameters.
    Curvature,
}

/// Each row's log-likelihood ℓ and its derivatives in the linear predictors η, all multiplied by
/// the prior weights. Reuse one for many evaluations, to reuse its memory.
///
/// Asking for more than the last evaluation's [`Detail`], or for a parameter that the family
/// lacks, is a bug in the caller and panics.
#[derive(Debug, Clone, Default)]
pub struct Evaluation {
    parameters: usize,
    /// Its results are the log-density, the scores, the weights, the lower triangle of curvatures,
    /// and any cusp weight.
    pub(super) machine: Machine,
    /// For the censored and the truncated rows.
    pub(super) intervals: Vec<Machine>,
}

impl Likelihood {
    /// `links` has one link for each of the family's parameters; see [`Family::links`].
    pub fn new(family: Family, links: &[Link], response: Response<'_>) -> Result<Self, Error> {
        check_length("links", links.len(), family.parameters().len())?;
        let links = family.links(Parameter::ALL.into_iter().zip(links.iter().copied()))?;
        family.check_response(response)?;

        Ok(Self::of_checked(family, links, response, None))
    }

    fn of_checked(
        family: Family,
        links: Vec<Link>,
        response: Response<'_>,
        most_cut: Option<f64>,
    ) -> Self {
        let graph = Graph::new();
        let formulas = formulas(&graph, family, &links, response, most_cut);
        let counts = [1, 1 + 2 * links.len(), formulas.len()];
        let data = [response.y, response.trials.unwrap_or_default()];
        Self {
            family,
            outcomes: response.to_outcomes(),
            density: Compiled::new(&graph, &formulas, &counts, data),
            incomplete: (!response.is_plain()).then(|| Incomplete::new(family, &links, response)),
            links,
        }
    }

    /// The same likelihood, less a penalty in each row whose Box–Cox kernel has more than the share
    /// `most` of its mass cut off.
    pub(crate) fn cutting_off(&self, most: f64) -> Self {
        Self::of_checked(self.family, self.links.clone(), self.response(), Some(most))
    }

    /// The mean of that share at the linear predictors `eta`, which is 0 for any other family.
    pub(crate) fn cut_off(&self, eta: &[Vec<f64>]) -> f64 {
        let graph = Graph::new();
        let theta = formulas::parameters(&graph, self.family, &self.links, graph.constant(1.0));
        let Some(ln_uncut) = self.family.law().ln_uncut(theta) else {
            return 0.0;
        };
        let mut machine = Machine::default();
        let compiled = Compiled::new(&graph, &[ln_uncut.exp()], &[1], [&self.outcomes.y, &[]]);
        compiled.run(0, eta, None, &mut machine);
        1.0 - sum(machine.results.column(0)) / self.rows() as f64
    }

    /// The prior weights of the rows that can tell anything about `parameter`, if some cannot: a
    /// zero of `ZAGA` says nothing of the gamma.
    pub(crate) fn informing(&self, parameter: Parameter) -> Option<Vec<f64>> {
        let (apart, response) = (self.family.law().set_apart(), self.response());
        let weight = |(row, y): (usize, &f64)| {
            let informs = !apart.contains(y) || response.interval_at(row).is_some();
            f64::from(informs) * response.weights.map_or(1.0, |weights| weights[row])
        };
        (!apart.is_empty() && !self.family.masses().contains(&parameter))
            .then(|| response.y.iter().enumerate().map(weight).collect())
    }

    /// The family.
    pub fn family(&self) -> Family {
        self.family
    }

    /// Each parameter's link.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The response, with its trials and weights.
    pub fn response(&self) -> Response<'_> {
        self.outcomes.response()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.outcomes.y.len()
    }

    /// Fills `evaluation` at the linear predictors `eta` and returns the deviance, which is
    /// infinite if a row is impossible or a parameter is outside its range.
    ///
    /// `eta` holds a predictor for each parameter, offset included: a value for each row, or a
    /// single value for all rows, which is faster. Other lengths panic.
    pub fn evaluate(
        &self,
        eta: &[impl AsRef<[f64]>],
        detail: Detail,
        evaluation: &mut Evaluation,
    ) -> f64 {
        assert_eq!(eta.len(), self.links.len(), "one predictor a parameter");
        evaluation.parameters = eta.len();
        let weights = self.outcomes.weights.as_deref();
        // The working weights of incomplete rows come from their curvatures.
        let detail = match (detail, &self.incomplete) {
            (Detail::Working, Some(_)) => Detail::Curvature,
            _ => detail,
        };
        (self.density).run(detail as usize, eta, weights, &mut evaluation.machine);
        if let Some(incomplete) = &self.incomplete {
            let eta: Vec<&[f64]> = eta.iter().map(AsRef::as_ref).collect();
            incomplete.amend(
                (self.family, &self.links),
                &eta,
                weights,
                detail,
                evaluation,
            );
        }
        let deviance = -2.0 * sum(evaluation.log_density());
        if deviance.is_finite() {
            deviance
        } else {
            f64::INFINITY
        }
    }

    /// The deviance alone, as from [`Self::evaluate`].
    pub fn deviance(&self, eta: &[impl AsRef<[f64]>]) -> f64 {
        self.evaluate(eta, Detail::Deviance, &mut Evaluation::default())
    }
}

/// The columns of an [`Evaluation`], as formulas in the linear predictors.
fn formulas<'g>(
    graph: &'g Graph,
    family: Family,
    links: &[Link],
    response: Response<'_>,
    most_cut: Option<f64>,
) -> Vec<Expr<'g>> {
    let y = graph.input(VARIABLES);
    let trials = match response.trials {
        Some(_) => graph.input(VARIABLES + 1),
        None => graph.constant(1.0),
    };
    let (law, theta) = (
        family.law(),
        formulas::parameters(graph, family, links, trials),
    );

    let mut log_density = law.log_density(y, theta);
    if let Some((most, ln_uncut)) = most_cut.and_then(|most| Some((most, law.ln_uncut(theta)?))) {
        let excess = ln_uncut / (-most).ln_1p() - 1.0;
        log_density = log_density - excess.if_positive(excess.square(), graph.constant(0.0));
    }
    let information = law.information(y, theta);
    let score = |k: usize| log_density.derivative(k);
    let weight = |k: usize| match information[k] {
        Some(expected) => expected * theta[Parameter::ALL[k]].derivative(k).square(),
        None => score(k).square(),
    };

    let mut formulas = vec![log_density];
    formulas.extend((0..links.len()).map(score));
    formulas.extend((0..links.len()).map(weight));
    formulas.extend(formulas::curvatures(log_density, links.len()));
    let cusp_weight = family.law().cusp_weight(y, theta);
    formulas.extend(cusp_weight.map(|weight| weight * theta.mu.derivative(0).square()));
    formulas
}

impl Evaluation {
    /// Chooses where later evaluations run.
    pub(crate) fn set_threads(&mut self, threads: Threads) {
        self.machine.threads = threads;
    }

    /// ℓ.
    pub fn log_density(&self) -> &[f64] {
        self.machine.results.column(0)
    }

    /// ∂ℓ/∂η.
    pub fn score(&self, parameter: Parameter) -> &[f64] {
        self.machine.results.column(1 + self.position(parameter))
    }

    /// The working weight, which is never negative: the expected information about η, or a close
    /// approximation, or where there is neither the squared score.
    pub fn weight(&self, parameter: Parameter) -> &[f64] {
        self.machine
            .results
            .column(1 + self.parameters + self.position(parameter))
    }

    pub(super) fn weight_mut(&mut self, parameter: Parameter) -> &mut [f64] {
        let column = 1 + self.parameters + self.position(parameter);
        self.machine.results.column_mut(column)
    }

    /// −∂²ℓ/∂ηₐ∂ηᵦ, the observed information. In a single row it may have either sign.
    pub fn curvature(&self, a: Parameter, b: Parameter) -> &[f64] {
        let (j, k) = (self.position(a.min(b)), self.position(a.max(b)));
        self.machine
            .results
            .column(1 + 2 * self.parameters + k * (k + 1) / 2 + j)
    }

    /// A curvature for μ that allows for a cusp in the log-density, if the family has one.
    pub(crate) fn cusp_weight(&self) -> Option<&[f64]> {
        let column = 1 + self.parameters * (self.parameters + 5) / 2;
        (column < self.machine.results.count()).then(|| self.machine.results.column(column))
    }

    fn position(&self, parameter: Parameter) -> usize {
        assert!(
            parameter.index() < self.parameters,
            "the family has no {parameter}"
        );
        parameter.index()
    }
}
