//! The regression coefficients of a graph's directed edges, in the data's own units.

use dataset::{Column, Table};
use graph_core::{Edge, EdgeKind, Graph};
use ndarray::Array2;
use numerics::dense::{self, Cholesky};
use rayon::prelude::*;

use resample::correlated::normalize;

use super::adjusters::{Adjusters, embed};
use super::weights::RIDGE;
use super::{Sample, possible_parents};
use crate::graph::DETERMINED;

/// Each edge's coefficient, in the order of [`Graph::edges`], if it is directed and joins numeric
/// columns.
///
/// Its head is regressed by least squares on its possible parents, as for the edge's
/// [strength](super::edge_strengths), and on what is adjusted for. The values are not transformed,
/// and rows with a missing one are left out.
pub fn edge_coefficients(sample: &Sample, graph: &Graph) -> Vec<Option<f64>> {
    let parents = possible_parents(graph);
    let is_numeric = |node| sample.categories(node).is_none();
    let has_one = |edge: &Edge| {
        edge.kind == EdgeKind::Directed && is_numeric(edge.from) && is_numeric(edge.to)
    };
    let mut is_head = vec![false; graph.nodes()];
    graph
        .edges()
        .filter(has_one)
        .for_each(|edge| is_head[edge.to] = true);
    let slopes = |head: usize| is_head[head].then(|| slopes(sample, head, &parents[head]))?;
    let slopes: Vec<_> = (0..graph.nodes()).into_par_iter().map(slopes).collect();
    let coefficient = |edge: Edge| {
        let numeric = parents[edge.to]
            .iter()
            .filter(|&&parent| is_numeric(parent));
        let place = numeric.take_while(|&&parent| parent != edge.from).count();
        slopes[edge.to].as_ref().filter(|_| has_one(&edge))?[place]
    };
    graph.edges().map(coefficient).collect()
}

/// The slopes of `head` on its numeric `parents`, and then on other columns.
fn slopes(sample: &Sample, head: usize, parents: &[usize]) -> Option<Vec<Option<f64>>> {
    let mut variables = [&[head], parents].concat();
    variables.sort_by_key(|&variable| sample.categories(variable).is_some());
    let (correlation, deviations) = match &sample.source.table {
        Some(table) => moments(sample, table, &variables)?,
        None => {
            let size = variables.len();
            let entry = |(i, j): (usize, usize)| sample.correlations_of(variables[i])[variables[j]];
            let deviations = variables
                .iter()
                .map(|&variable| sample.deviations()[variable]);
            (
                Array2::from_shape_fn((size, size), entry),
                deviations.collect(),
            )
        }
    };
    let (with_head, among) = correlation.view().split_at(ndarray::Axis(1), 1);
    let factor = Cholesky::with_ridge(among.split_at(ndarray::Axis(0), 1).1, RIDGE).ok()?;
    let mut slopes = Vec::from_iter(with_head.iter().skip(1).copied());
    factor.solve(&mut slopes);
    let inverse = factor.inverse();
    let in_units = |(k, slope): (usize, f64)| {
        (inverse[[k, k]] * DETERMINED < 1.0).then(|| slope * deviations[0] / deviations[k + 1])
    };
    Some(slopes.into_iter().enumerate().map(in_units).collect())
}

/// The correlations and deviations of the variables' columns, on the rows that have them all.
fn moments(sample: &Sample, table: &Table, variables: &[usize]) -> Option<(Array2<f64>, Vec<f64>)> {
    let own = || variables.iter().map(|&variable| &table.columns()[variable]);
    let mut rows = sample.positions.clone();
    rows.retain(|&row| own().all(|column: &Column| !column.is_missing(row as usize)));
    let mut columns: Vec<Vec<f64>> = own().flat_map(|column| embed(column.take(&rows))).collect();
    let adjusters = Adjusters::of(&sample.source.preparation, &rows);
    let deviation = |column: &mut Vec<f64>| {
        adjusters.remove_from(column);
        normalize(column).length / (rows.len() as f64).sqrt()
    };
    let deviations: Vec<f64> = columns.iter_mut().map(deviation).collect();
    let matrix = Array2::from_shape_vec((columns.len(), rows.len()), columns.concat()).ok()?;
    (rows.len() > columns.len() + adjusters.basis.len())
        .then(|| (dense::gram(matrix.t()), deviations))
}
