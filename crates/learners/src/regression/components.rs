//! The smoothest components of a curve, which stand for it where no penalty is fitted.
//!
//! A curve's penalty is a ridge, so the functions that it shrinks least are the leading principal
//! components of its columns (Demmler and Reinsch 1975).

use gamlss::design::{Design, Role};
use gamlss::fitter::Smoothing;
use numerics::Columns;
use numerics::dense::symmetric_eigen;
use rustc_hash::FxHashMap;

use super::Term;
use super::data::Source;
use super::products::{ALIASED, add_multiples, gram};

/// How many components a curve has, unless its df is given as more.
pub(super) const COMPONENTS: usize = 8;

/// Some of a replicate's columns, each with its loading. Over all rows it has mean square 1.
#[derive(Debug, Clone)]
pub(super) struct Component(Vec<(usize, f64)>);

impl Component {
    pub(super) fn push_to(&self, columns: &mut Columns) {
        let mut sum = vec![0.0; columns.rows()];
        add_multiples(
            self.0.iter().map(|&(j, by)| (by, columns.column(j))),
            &mut sum,
        );
        columns.push(sum.into_iter());
    }
}

impl Term {
    /// How many components stand for its curve in a search. A base term has more than a candidate,
    /// since the candidates would take up its misfit.
    pub(super) fn usual_components(&self) -> usize {
        match (self.curve.as_ref().map(|curve| curve.smoothing), self.role) {
            (Some(Smoothing::Df(df)), _) => df.ceil() as usize,
            (_, Role::Base) => COMPONENTS,
            (_, Role::Candidate) => COMPONENTS / 2,
        }
    }
}

/// Finds the components of all curves, and numbers them as the columns that follow `sources`.
pub(super) fn number(terms: &mut [Term], sources: &[Source], design: &Design) -> Vec<Component> {
    let (mut components, mut known) = (Vec::new(), FxHashMap::default());
    for term in terms {
        let (count, first) = (COMPONENTS.max(term.usual_components()), components.len());
        let Some(curve) = &term.curve else {
            continue;
        };
        let numbers = known
            .entry((curve.columns.clone(), count))
            .or_insert_with(|| {
                let values = |&j: &usize| &design.columns[sources[j].column][..];
                let values: Vec<&[f64]> = curve.columns.iter().map(values).collect();
                let loadings = leading_loadings(&values).into_iter().take(count);
                let columns = || curve.columns.iter().copied();
                components
                    .extend(loadings.map(|loadings| Component(columns().zip(loadings).collect())));
                sources.len() + first..sources.len() + components.len()
            });
        term.components = numbers.clone();
    }
    components
}

fn leading_loadings(columns: &[&[f64]]) -> Vec<Vec<f64>> {
    let Some(eigen) = symmetric_eigen(gram(None, columns).view()) else {
        return Vec::new();
    };
    let is_real = |&k: &usize| eigen.values[k] > ALIASED * eigen.values[columns.len() - 1];
    let loadings = |k: usize| {
        let scale = (columns[k].len() as f64 / eigen.values[k]).sqrt();
        eigen
            .vectors
            .column(k)
            .iter()
            .map(|loading| scale * loading)
            .collect()
    };
    (0..columns.len())
        .rev()
        .take_while(is_real)
        .map(loadings)
        .collect()
}
