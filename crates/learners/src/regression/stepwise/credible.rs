//! Which of a ranking's units the rows' own scatter bears out.

use numerics::simd::{axpy, dot};

use super::ranking::Ranked;
use super::working::Working;
use crate::regression::design_effect::Evidence;
use crate::regression::products::{ALIASED, add_multiples};

/// Passes over each unit that misses its price once its design effect has taken most of its gain:
/// one that rests on an outlier, or on the chance of a few groups. It goes from the weakest up, so
/// that the scatter about a unit never holds the effects of later ones that count.
pub(super) fn credible(working: &Working<'_>, ranking: Vec<Ranked>) -> Vec<Ranked> {
    let own = |ranked: &Ranked| working.units[ranked.unit].columns.clone();
    let columns = working.base.clone().chain(ranking.iter().flat_map(own));
    let chain = Chain::new(working, columns.collect());
    let weights = working.weights;
    let mut end = chain.columns.len();
    let mut residuals = working.pulls.clone();
    let fitted = chain.effect(0, end);
    (residuals.iter_mut().zip(weights).zip(fitted)).for_each(|((pull, w), eta)| *pull -= w * eta);

    let mut kept: Vec<Ranked> = Vec::new();
    for ranked in ranking.into_iter().rev() {
        let start = end - own(&ranked).len();
        let effect = chain.effect(start, std::mem::replace(&mut end, start));
        let needs = |later: &Ranked| working.units[later.unit].needs.contains(&ranked.unit);
        let rows = || effect.iter().zip(weights);
        let information = Vec::from_iter(rows().map(|(e, w)| w * e * e));
        let scores = effect.iter().zip(&residuals).zip(&information);
        let evidence = Evidence {
            scores: scores.map(|((e, pull), own)| e * pull + own).collect(),
            information,
        };
        let term = working.units[ranked.unit].term;
        let robust = (working.replicate.design_effect(term, evidence)).statistic(ranked.df, true);
        let least = working.criterion.price(ranked.df).min(ranked.gain / 2.0);
        if robust >= least || kept.iter().any(needs) {
            kept.push(ranked);
        } else {
            (residuals.iter_mut().zip(rows())).for_each(|(pull, (e, w))| *pull += w * e);
        }
    }
    kept.reverse();
    kept
}

/// The regression on some columns, in their order.
struct Chain<'a> {
    working: &'a Working<'a>,
    columns: Vec<usize>,
    /// The rows of Cholesky's factor. An aliased column has an infinite pivot.
    factor: Vec<Vec<f64>>,
    /// The product of each column's unit residual with the response.
    effects: Vec<f64>,
}

impl<'a> Chain<'a> {
    fn new(working: &'a Working<'a>, columns: Vec<usize>) -> Self {
        let (mut factor, mut effects) = (Vec::<Vec<f64>>::new(), Vec::new());
        for &column in &columns {
            let (products, mut row) = (working.products(column), Vec::new());
            for (j, (earlier, &other)) in factor.iter().zip(&columns).enumerate() {
                row.push((products[other] - dot(&earlier[..j], &row)) / earlier[j]);
            }
            let pivot = match products[column] - dot(&row, &row) {
                left if left > ALIASED * products[column] => left.sqrt(),
                _ => f64::INFINITY,
            };
            effects.push((working.scores[column] - dot(&row, &effects)) / pivot);
            row.push(pivot);
            factor.push(row);
        }
        Self {
            working,
            columns,
            factor,
            effects,
        }
    }

    /// What the columns from `start` to `end` add to the fit of those before them.
    fn effect(&self, start: usize, end: usize) -> Vec<f64> {
        let mut paces = self.effects[..end].to_vec();
        paces[..start].fill(0.0);
        for (j, row) in self.factor[..end].iter().enumerate().rev() {
            paces[j] /= row[j];
            axpy(-paces[j], &row[..j], &mut paces[..j]);
        }
        let mut effect = vec![0.0; self.working.weights.len()];
        let columns = self.columns.iter().map(|&j| self.working.columns[j]);
        add_multiples(paces.into_iter().zip(columns), &mut effect);
        effect
    }
}
