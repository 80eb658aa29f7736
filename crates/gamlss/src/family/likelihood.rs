//! The deviance of a response, and its derivatives in the linear predictors.

use numerics::simd::sum;
use numerics::{Columns, Threads};

use super::parameter::Theta;
use super::symbolic::{Expr, Graph, Machine, Program, VARIABLES};
use super::{Error, Family, Link, Parameter, Response, check_length};

/// A family and its links, bound to a response.
///
/// Making one checks the response and does all the work that depends on it alone, so keep it for
/// as many evaluations and fits as share those rows.
#[derive(Debug, Clone)]
pub struct Likelihood {
    family: Family,
    links: Vec<Link>,
    y: Vec<f64>,
    trials: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
    /// One for each [`Detail`].
    programs: [Program; 3],
    /// The functions of the response that the programs read.
    hoisted: Columns,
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
    machine: Machine,
}

impl Likelihood {
    /// `links` has one link for each of the family's parameters; see [`Family::links`].
    pub fn new(family: Family, links: &[Link], response: Response<'_>) -> Result<Self, Error> {
        check_length("links", links.len(), family.parameters().len())?;
        let links = family.links(Parameter::ALL.into_iter().zip(links.iter().copied()))?;
        family.check_response(response)?;

        let graph = Graph::new();
        let formulas = formulas(&graph, family, &links, response.trials.is_some());
        let mut on_data = Vec::new();
        let programs = [1, 1 + 2 * links.len(), formulas.len()]
            .map(|count| Program::hoisting(&graph, &formulas[..count], &mut on_data));

        let mut inputs = [&[][..]; VARIABLES + 2];
        inputs[VARIABLES..].copy_from_slice(&[response.y, response.trials.unwrap_or_default()]);
        let mut machine = Machine::default();
        Program::new(&graph, &on_data).run(response.y.len(), &inputs, None, &mut machine);
        Ok(Self {
            family,
            links,
            y: response.y.to_vec(),
            trials: response.trials.map(<[f64]>::to_vec),
            weights: response.weights.map(<[f64]>::to_vec),
            programs,
            hoisted: machine.results,
        })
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
        Response {
            y: &self.y,
            trials: self.trials.as_deref(),
            weights: self.weights.as_deref(),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.y.len()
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
        let mut inputs: Vec<&[f64]> = Vec::with_capacity(VARIABLES + self.hoisted.count());
        inputs.extend(eta.iter().map(AsRef::as_ref));
        assert!(
            inputs
                .iter()
                .all(|eta| [1, self.rows()].contains(&eta.len()))
        );
        inputs.resize(VARIABLES, &[]);
        inputs.extend((0..self.hoisted.count()).map(|j| self.hoisted.column(j)));

        evaluation.parameters = eta.len();
        let weights = self.weights.as_deref();
        self.programs[detail as usize].run(self.rows(), &inputs, weights, &mut evaluation.machine);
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
    has_trials: bool,
) -> Vec<Expr<'g>> {
    let mut values = [graph.constant(f64::NAN); 4];
    for (k, (link, &default)) in links.iter().zip(family.default_links()).enumerate() {
        values[k] = link.inverse_formula(graph.input(k));
        if default != Link::Identity && matches!(link, Link::Identity | Link::Inverse) {
            values[k] = values[k].if_positive(values[k], graph.constant(f64::NAN));
        }
    }
    let y = graph.input(VARIABLES);
    let trials = if has_trials {
        graph.input(VARIABLES + 1)
    } else {
        graph.constant(1.0)
    };
    let theta = Theta::new(values, trials);

    let log_density = family.law().log_density(y, theta);
    let information = family.law().information(y, theta);
    let score = |k: usize| log_density.derivative(k);
    let weight = |k: usize| match information[k] {
        Some(expected) => expected * values[k].derivative(k).square(),
        None => score(k).square(),
    };
    let curvatures = |k: usize| (0..=k).map(move |j| -score(j).derivative(k));

    let parameters = 0..links.len();
    let mut formulas = vec![log_density];
    formulas.extend(parameters.clone().map(score));
    formulas.extend(parameters.clone().map(weight));
    formulas.extend(parameters.flat_map(curvatures));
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
