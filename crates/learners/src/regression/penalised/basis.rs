//! The columns on which a path is computed.

use std::borrow::Cow;
use std::ops::Range;

use gamlss::Parameter;
use numerics::simd::{axpy, dot, vectorized};

use super::penalty::Penalty;
use crate::regression::{Replicate, Task, Term};

/// A column of mean square 1 is aliased if others leave less of it than this.
const ALIASED: f64 = 1e-10;

type Column<'a> = Cow<'a, [f64]>;

/// One parameter's columns, each with mean square 1 or all zeros.
pub(super) struct Basis<'a> {
    pub parameter: Parameter,
    pub has_intercept: bool,
    pub columns: Vec<Column<'a>>,
    /// How many of the first columns are unpenalised: the intercept, and then the base terms'.
    pub free: usize,
    pub groups: Vec<Group>,
}

/// A candidate's columns.
#[derive(Clone)]
pub(super) struct Group {
    pub term: usize,
    pub columns: Range<usize>,
    /// It is 1 for a single column.
    pub weight: f64,
}

impl<'a> Basis<'a> {
    /// `weight` gives the weight of a term from its number of columns.
    pub(super) fn new(
        task: &Task<'a>,
        parameter: Parameter,
        penalty: Penalty,
        weight: impl Fn(f64) -> f64,
    ) -> Self {
        let (replicate, data) = (task.replicate, task.replicate.data());
        let is_own = |&&term: &&usize| data.terms()[term].parameter == parameter;
        let ones = data.intercept(parameter).map(|ones| replicate.column(ones));
        let count = task.candidates.iter().filter(is_own).count();
        let (mut columns, mut groups) = (Vec::with_capacity(count + 1), Vec::with_capacity(count));
        columns.extend(ones.map(Cow::Borrowed));
        for &term in data.base().iter().filter(is_own) {
            extend_orthonormal(&mut columns, columns_of(replicate, &data.terms()[term]));
        }
        let free = columns.len();
        for &term in task.candidates.iter().filter(is_own) {
            let (own, first) = (&data.terms()[term], columns.len());
            let is_plain = own.curve.is_none() && own.marginals.is_empty();
            if is_plain && (own.columns.len() == 1 || !penalty.is_spherical()) {
                let each = own.columns.iter();
                columns.extend(each.map(|&j| Cow::Borrowed(replicate.column(j))));
            } else {
                // A replicate's columns are centred already, except those of curves.
                let ones = ones.filter(|_| !is_plain);
                columns.extend(beyond_marginals(replicate, own, ones, penalty));
            }
            groups.extend((columns.len() > first).then(|| Group {
                term,
                columns: first..columns.len(),
                weight: weight((columns.len() - first) as f64),
            }));
        }
        Self {
            parameter,
            has_intercept: ones.is_some(),
            columns,
            free,
            groups,
        }
    }
}

/// What `term` adds to its marginals, so that an interaction cannot stand in for a main effect.
/// Under a spherical penalty the columns are orthonormal, so that a term's coding does not matter.
fn beyond_marginals<'a>(
    replicate: &'a Replicate<'a>,
    term: &Term,
    ones: Option<&'a [f64]>,
    penalty: Penalty,
) -> Vec<Column<'a>> {
    let mut known: Vec<Column<'a>> = ones.into_iter().map(Cow::Borrowed).collect();
    for &marginal in &term.marginals {
        let marginal = &replicate.data().terms()[marginal];
        extend_orthonormal(&mut known, columns_of(replicate, marginal));
    }
    let (first, own) = (known.len(), columns_of(replicate, term));
    if penalty.is_spherical() {
        extend_orthonormal(&mut known, own);
        return known.split_off(first);
    }
    let each = own.into_iter();
    each.filter_map(|column| remainder(column, &known))
        .collect()
}

fn columns_of<'a>(replicate: &'a Replicate<'a>, term: &Term) -> Vec<Column<'a>> {
    let straight = term.columns.iter().map(|&j| replicate.column(j).into());
    let bent = term.components.clone().take(term.usual_components());
    straight
        .chain(bent.map(|j| replicate.column(j).to_vec().into()))
        .collect()
}

/// Gram–Schmidt, passing over aliased columns.
fn extend_orthonormal<'a>(known: &mut Vec<Column<'a>>, columns: Vec<Column<'a>>) {
    for column in columns {
        known.extend(remainder(column, known));
    }
}

/// What the orthonormal columns `known` leave of `column`, with mean square 1.
fn remainder<'a>(mut column: Column<'a>, known: &[Column<'_>]) -> Option<Column<'a>> {
    let rows = column.len() as f64;
    for other in known {
        axpy(-dot(other, &column) / rows, other, column.to_mut());
    }
    let mean_square = dot(&column, &column) / rows;
    // One that is still borrowed is a replicate's own, which has mean square 1 or 0 already.
    if let Cow::Owned(column) = &mut column {
        let factor = mean_square.sqrt().recip();
        vectorized(
            #[inline(always)]
            || column.iter_mut().for_each(|x| *x *= factor),
        );
    }
    (mean_square > ALIASED).then_some(column)
}
