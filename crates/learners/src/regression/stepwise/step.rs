//! A move from one model to a neighbour.

use gamlss::Parameter;
use numerics::simd::dot;

use crate::regression::design_effect::Credit;
use crate::regression::{Replicate, TermData};

/// Columns are twins if their |correlation| is above this.
const TWINS: f64 = 0.9;

pub(super) enum Step {
    /// A term, after any marginals that the model lacks.
    Add(Vec<usize>),
    /// A term, with the credit that the model gives to its loss.
    Drop(usize, Credit),
}

/// An addition of a single column.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    pub term: usize,
    pub parameter: Parameter,
    pub column: usize,
}

impl Step {
    /// The candidates in the model after this step, ascending.
    pub(super) fn applied_to(&self, held: &[usize]) -> Vec<usize> {
        let mut terms = held.to_vec();
        match self {
            Self::Add(added) => terms.extend(added),
            Self::Drop(dropped, _) => terms.retain(|term| term != dropped),
        }
        terms.sort_unstable();
        terms
    }

    pub(super) fn adds_to_mu(&self, data: &TermData) -> bool {
        matches!(self, Self::Add(added) if data.terms()[added[0]].parameter == Parameter::Mu)
    }

    pub(super) fn line(&self, data: &TermData) -> Option<Line> {
        match self {
            Self::Add(added) => Line::of(added, data),
            Self::Drop(..) => None,
        }
    }

    /// Whether both add nearly the same column to the same parameter.
    pub(super) fn is_twin_of(&self, other: &Self, replicate: &Replicate<'_>) -> bool {
        let lines = (self.line(replicate.data())).zip(other.line(replicate.data()));
        lines.is_some_and(|(a, b)| a.parameter == b.parameter && a.overlap(b, replicate) > TWINS)
    }
}

impl Line {
    /// There is one if `added` is one term of one column.
    pub(super) fn of(added: &[usize], data: &TermData) -> Option<Self> {
        let &[term] = added else {
            return None;
        };
        let own = &data.terms()[term];
        Some(Self {
            term,
            parameter: own.parameter,
            column: own.lone_column()?,
        })
    }

    /// The |correlation| of their columns.
    pub(super) fn overlap(self, other: Self, replicate: &Replicate<'_>) -> f64 {
        let [a, b] = [self, other].map(|line| replicate.column(line.column));
        dot(a, b).abs() / replicate.rows() as f64
    }
}
