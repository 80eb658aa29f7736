//! ln P(low < Y ≤ high) in some rows, and its derivatives in the linear predictors. It is what a
//! censored row adds to the log-likelihood, and what truncation takes from every row.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::formulas::{self, Compiled};
use super::symbolic::{Expr, Graph, Machine, VARIABLES};
use super::truncation::between;
use super::{Family, Link, Response};

/// The value, four scores and ten curvatures.
const MOST_OUTPUTS: usize = 15;

/// The step of a central difference, in units over which the log-density changes by about 1.
const STEP: f64 = 3e-4;

/// Rows whose intervals are bounded on the same sides.
#[derive(Debug, Clone)]
pub(super) struct Intervals {
    pub rows: Vec<u32>,
    bounds: Vec<[f64; 2]>,
    trials: Vec<f64>,
    /// Exact derivatives, if the law's tails have a formula.
    exact: Option<Compiled>,
}

impl Intervals {
    /// Sorts the rows that have an interval by its bounded sides.
    pub(super) fn sorted(
        family: Family,
        links: &[Link],
        response: Response<'_>,
        interval: impl Fn(usize) -> Option<[f64; 2]>,
    ) -> Vec<Self> {
        let support = family.support();
        let mut kinds: [(Vec<u32>, Vec<[f64; 2]>); 4] = Default::default();
        for row in 0..response.y.len() {
            let Some([low, high]) = interval(row) else {
                continue;
            };
            let [least, most] = support.range(response.trials_at(row));
            let has_low = low > least || low == least && support.has_mass_at(low);
            let kind = &mut kinds[usize::from(has_low) + 2 * usize::from(high < most)];
            kind.0.push(row as u32);
            kind.1.push([low, high]);
        }
        let kinds = (0..).zip(kinds).filter(|(_, kind)| !kind.0.is_empty());
        let intervals = |(sides, (rows, bounds)): (u8, (Vec<u32>, Vec<[f64; 2]>))| Self {
            exact: compile(family, links, [sides & 1 > 0, sides & 2 > 0], &bounds),
            trials: Vec::from_iter(rows.iter().map(|&row| response.trials_at(row as usize))),
            rows,
            bounds,
        };
        kinds.map(intervals).collect()
    }

    /// Leaves in `machine` a column of ln P. Given `information`, which is roughly what a row tells
    /// of each predictor, the scores and the lower triangle of curvatures follow.
    pub(super) fn evaluate(
        &self,
        family: Family,
        links: &[Link],
        eta: &[&[f64]],
        information: Option<&(dyn Fn(usize, usize) -> f64 + Sync)>,
        machine: &mut Machine,
    ) {
        let gather = |all: &&[f64]| match all.len() {
            1 => all.to_vec(),
            _ => self.rows.iter().map(|&row| all[row as usize]).collect(),
        };
        let eta: Vec<Vec<f64>> = eta.iter().map(gather).collect();
        if let Some(exact) = &self.exact {
            return exact.run(usize::from(information.is_some()), &eta, None, machine);
        }
        let count = links.len();
        let differences = |place: usize| {
            let at = |k: usize| eta[k][place.min(eta[k].len() - 1)];
            let value = |moves: [f64; 4]| {
                let parameter = |k: usize| links.get(k).map(|link| link.inverse(at(k) + moves[k]));
                let law = family.at(&[0, 1, 2, 3].map(|k| parameter(k).unwrap_or(f64::NAN)));
                let law = law.with_trials(self.trials[place]);
                let [low, high] = self.bounds[place].map(|bound| law.tails(bound));
                between(low, high).ln()
            };
            let Some(information) = information else {
                return [value([0.0; 4]); MOST_OUTPUTS];
            };
            let step = |k: usize| {
                let unit = information(self.rows[place] as usize, k).sqrt().recip();
                let is_location = k == 0 && !links[k].is_dimensionless() && unit.is_finite();
                STEP * if is_location { unit } else { unit.min(1.0) }
            };
            let steps = [0, 1, 2, 3].map(|k| if k < count { step(k) } else { 0.0 });
            central_differences(value, &steps[..count])
        };
        let places = 0..self.rows.len();
        let results: Vec<_> = match machine.threads.slab(MOST_OUTPUTS * places.len()) {
            None => places.map(differences).collect(),
            Some(_) => places.into_par_iter().map(differences).collect(),
        };
        let outputs = information.map_or(1, |_| 1 + count * (count + 3) / 2);
        machine.results.reshape(results.len(), outputs);
        for (j, column) in machine.results.columns_mut().enumerate() {
            let rows = column.iter_mut().zip(&results);
            rows.for_each(|(cell, row)| *cell = row[j]);
        }
    }
}

fn compile(
    family: Family,
    links: &[Link],
    bounded: [bool; 2],
    bounds: &[[f64; 2]],
) -> Option<Compiled> {
    let graph = Graph::new();
    let theta = formulas::parameters(&graph, family, links, graph.constant(1.0));
    let tails = |end: usize| family.law().ln_tails(graph.input(VARIABLES + end), theta);
    let ([below_low, above_low], [below_high, above_high]) = (tails(0)?, tails(1)?);
    let value = match bounded {
        [false, false] => graph.constant(0.0),
        [true, false] => above_low,
        [false, true] => below_high,
        [true, true] => (below_low + LN_2).if_positive(
            above_low + (above_high - above_low).ln_one_minus_exp(),
            below_high + (below_low - below_high).ln_one_minus_exp(),
        ),
    };
    let mut outputs: Vec<Expr> = vec![value];
    outputs.extend((0..links.len()).map(|k| value.derivative(k)));
    outputs.extend(formulas::curvatures(value, links.len()));
    let [low, high] = [0, 1].map(|end| Vec::from_iter(bounds.iter().map(|both| both[end])));
    let counts = [1, outputs.len()];
    Some(Compiled::new(&graph, &outputs, &counts, [&low, &high]))
}

/// A function's value at 0, its slopes, and the lower triangle of its negated second derivatives.
fn central_differences(value: impl Fn([f64; 4]) -> f64, steps: &[f64]) -> [f64; MOST_OUTPUTS] {
    let middle = value([0.0; 4]);
    let along = |j: usize, k: usize| {
        let mut moves = [0.0; 4];
        (moves[j], moves[k]) = (steps[j], steps[k]);
        let (up, down) = (value(moves), value(moves.map(|step| -step)));
        (up - down, (up - middle) + (down - middle))
    };
    let (mut outputs, mut bends) = ([middle; MOST_OUTPUTS], [0.0; 4]);
    let mut next = 1 + steps.len();
    for k in 0..steps.len() {
        let (rise, bend) = along(k, k);
        (outputs[1 + k], bends[k]) = (0.5 * rise / steps[k], bend);
        for j in 0..=k {
            let cross = match j == k {
                true => bend,
                false => 0.5 * (along(j, k).1 - bends[j] - bend),
            };
            outputs[next] = -cross / (steps[j] * steps[k]);
            next += 1;
        }
    }
    outputs
}
