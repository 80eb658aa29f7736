//! A law as formulas in the linear predictors, compiled for some rows of data.

use numerics::Columns;

use super::parameter::Theta;
use super::symbolic::{Expr, Graph, Machine, Program, VARIABLES};
use super::{Family, Link};

/// The parameters as formulas in the linear predictors. One that a link carries out of its range
/// is NaN.
pub(super) fn parameters<'g>(
    graph: &'g Graph,
    family: Family,
    links: &[Link],
    trials: Expr<'g>,
) -> Theta<Expr<'g>> {
    let mut values = [graph.constant(f64::NAN); 4];
    for (k, (link, &default)) in links.iter().zip(family.default_links()).enumerate() {
        values[k] = link.inverse_formula(graph.input(k));
        if default != Link::Identity && matches!(link, Link::Identity | Link::Inverse) {
            values[k] = values[k].if_positive(values[k], graph.constant(f64::NAN));
        }
    }
    Theta::new(values, trials)
}

/// The lower triangle of the negated second derivatives of `value`, row by row.
pub(super) fn curvatures(value: Expr<'_>, parameters: usize) -> impl Iterator<Item = Expr<'_>> {
    (0..parameters).flat_map(move |k| (0..=k).map(move |j| -value.derivative(j).derivative(k)))
}

/// Programs for the first few of some formulas, with all work on the data alone done once.
#[derive(Debug, Clone)]
pub(super) struct Compiled {
    programs: Vec<Program>,
    /// The functions of the data that the programs read.
    hoisted: Columns,
    rows: usize,
}

impl Compiled {
    /// Program i computes the first `counts[i]` formulas. `data` are the graph's two inputs after
    /// its variables; the second may be empty.
    pub(super) fn new<'g>(
        graph: &'g Graph,
        formulas: &[Expr<'g>],
        counts: &[usize],
        data: [&[f64]; 2],
    ) -> Self {
        let mut on_data = Vec::new();
        let program = |&count: &usize| Program::hoisting(graph, &formulas[..count], &mut on_data);
        let programs = counts.iter().map(program).collect();
        let mut inputs = [&[][..]; VARIABLES + 2];
        inputs[VARIABLES..].copy_from_slice(&data);
        let (rows, mut machine) = (data[0].len(), Machine::default());
        Program::new(graph, &on_data).run(rows, &inputs, None, &mut machine);
        Self {
            programs,
            hoisted: machine.results,
            rows,
        }
    }

    /// Runs one program at the linear predictors `eta`.
    pub(super) fn run(
        &self,
        program: usize,
        eta: &[impl AsRef<[f64]>],
        weights: Option<&[f64]>,
        machine: &mut Machine,
    ) {
        let mut inputs: Vec<&[f64]> = Vec::with_capacity(VARIABLES + self.hoisted.count());
        inputs.extend(eta.iter().map(AsRef::as_ref));
        assert!(inputs.iter().all(|eta| [1, self.rows].contains(&eta.len())));
        inputs.resize(VARIABLES, &[]);
        inputs.extend((0..self.hoisted.count()).map(|j| self.hoisted.column(j)));
        self.programs[program].run(self.rows, &inputs, weights, machine);
    }
}
