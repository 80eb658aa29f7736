//! Neighbourhood selection: a lasso for each node (Meinshausen and Bühlmann 2006).

use graph_core::Graph;
use rayon::prelude::*;
use resample::{Context, Failure};

use super::lasso::{Lasso, Problem, Term};
use super::penalty::Exceptions;
use super::{
    LAMBDA, distinct, lambda_for_all_rows, lambda_parameter, lambda_scan, undirected_graph,
};
use crate::graph::{GraphLearner, Sample, Scan};
use crate::settings::{Domain, Overrides, Parameter, Settings};

const RULE: &str = "rule";
const TOLERANCE: f64 = 1e-4;

/// The columns in one parallel task.
const BATCH: usize = 64;

/// For each λ, the pairs (variable, one that its lasso chose).
type Choices = Vec<Vec<(usize, usize)>>;

/// Neighbourhood selection: each variable is regressed on the others by the lasso, and two are
/// joined if either chooses the other (`rule=or`) or if both do (`rule=and`).
#[derive(Debug, Clone, Copy)]
pub struct Mb;

impl GraphLearner for Mb {
    fn name(&self) -> &str {
        "mb"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        let rule = Parameter::new(RULE, Domain::Choice(&["or", "and"]), "or");
        vec![lambda_parameter(whole), rule]
    }

    fn scan(&self, whole: &Sample, _: &Settings) -> Option<Scan> {
        Some(lambda_scan(whole))
    }

    fn for_all_rows(&self, whole: &Sample, settings: &Settings) -> Overrides {
        lambda_for_all_rows(whole, settings)
    }

    fn shrinks(&self) -> bool {
        true
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        let choices = choose(sample, &[settings.number(LAMBDA)], context)?;
        Ok(join(sample, &choices[0], settings))
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        let lambdas: Vec<f64> = path.iter().map(|point| point.number(LAMBDA)).collect();
        let choices = choose(sample, &lambdas, context);
        for (point, settings) in path.iter().enumerate() {
            let choices = choices.as_ref().map_err(Failure::clone);
            emit(choices.map(|choices| join(sample, &choices[point], settings)));
        }
    }
}

/// Runs every column's lasso. Each goes down the whole path while its rows are in the cache.
fn choose(sample: &Sample, lambdas: &[f64], context: &Context) -> Result<Choices, Failure> {
    let exceptions = Exceptions::of(sample);
    let choose_in = |batch: &[usize]| {
        let mut lasso = Lasso::default();
        let mut choices = vec![Vec::new(); lambdas.len()];
        for &column in batch {
            context.cancel.check()?;
            let variable = sample.variable_of(column);
            regress(
                sample,
                &exceptions,
                column,
                lambdas,
                &mut lasso,
                |point, terms| {
                    let chosen = terms.iter().map(|term| sample.variable_of(term.index));
                    choices[point].extend(chosen.map(|other| (variable, other)));
                },
            );
        }
        Ok(choices)
    };
    // The past is given, so only the present chooses its neighbours.
    let present = 0..sample.lagged().start;
    let columns = Vec::from_iter(present.flat_map(|variable| sample.responses(variable)));
    if !context.parallel || columns.len() < 4 * BATCH {
        return choose_in(&columns);
    }
    let batches = columns.par_chunks(BATCH).map(choose_in);
    let batches: Vec<Choices> = batches.collect::<Result<_, _>>()?;
    let at = |point: usize| {
        batches
            .iter()
            .flat_map(|batch| &batch[point])
            .copied()
            .collect()
    };
    Ok((0..lambdas.len()).map(at).collect())
}

/// Hands `found` the solution for one column at each λ.
pub(super) fn regress(
    sample: &Sample,
    exceptions: &Exceptions<'_>,
    column: usize,
    lambdas: &[f64],
    lasso: &mut Lasso,
    mut found: impl FnMut(usize, &[Term]),
) {
    // A variable's own curves would explain away what its neighbours explain.
    let variable = sample.variable_of(column);
    let curves = sample.responses(variable).end..sample.block(variable).end;
    let free = exceptions.free(column).iter().copied();
    let free = free.filter(|other| !curves.contains(other));
    let mut terms = free.map(Term::unpenalised).collect();
    let mut problem = Problem {
        gram: sample.correlation().to_slice().expect("it is row-major"),
        stride: sample.columns(),
        diagonal: 1.0,
        target: sample.correlations_of(column),
        own: column,
        allows: &|other| exceptions.allows(column, other) && !curves.contains(&other),
        lambda: 0.0,
        lambda_ahead: 0.0,
        tolerance: TOLERANCE,
    };
    for (point, &lambda) in lambdas.iter().enumerate() {
        problem.lambda = lambda;
        problem.lambda_ahead = *lambdas.get(point + 1).unwrap_or(&lambda);
        if point == 0 {
            lasso.solve(&problem, &mut terms);
        } else {
            lasso.resolve(&problem, &mut terms);
        }
        found(point, &terms);
    }
}

fn join(sample: &Sample, choices: &[(usize, usize)], settings: &Settings) -> Graph {
    if settings.word(RULE) == "or" {
        return undirected_graph(sample, choices.iter().copied());
    }
    let choices = distinct(choices.iter().copied());
    let is_mutual = |&(a, b): &(usize, usize)| {
        sample.lagged().contains(&b) || (a < b && choices.binary_search(&(b, a)).is_ok())
    };
    undirected_graph(sample, choices.iter().copied().filter(is_mutual))
}
