//! Candidates that are read on a logarithmic scale, under their own labels.

use std::collections::{BTreeMap, BTreeSet};

use super::{Design, Role, Term};
use crate::Formula;
use crate::formula::Expr;

/// A logarithm that a column's values allow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Logarithm {
    /// ln(x + shift).
    Shifted(f64),
    /// asinh((x − centre)/scale), which is straight near the centre and a logarithm on either side
    /// of it (Burbidge, Magee and Robb 1988).
    TwoSided {
        /// Where it is straight.
        centre: f64,
        /// How far it stays so.
        scale: f64,
    },
}

impl Logarithm {
    /// Its value at `x`.
    pub fn of(self, x: f64) -> f64 {
        match self {
            Self::Shifted(shift) => (x + shift).ln(),
            Self::TwoSided { centre, scale } => ((x - centre) / scale).asinh(),
        }
    }

    fn written(self, x: &Expr) -> Expr {
        let plus = |number: f64| match number {
            0.0 => x.to_string(),
            ..0.0 => format!("{x} - {}", -number),
            _ => format!("{x} + {number}"),
        };
        let text = match self {
            Self::Shifted(shift) => format!("~ log({})", plus(shift)),
            Self::TwoSided { centre, scale } => format!("~ asinh(({}) / {scale})", plus(-centre)),
        };
        text.parse::<Formula>().expect("a name and numbers").terms
    }
}

impl Design {
    /// The names and positions of the numeric columns that are candidates as they are, and that serve
    /// no other kind of term.
    pub fn plain_candidates(&self) -> BTreeMap<&str, usize> {
        let terms = || self.predictors.iter().flat_map(|of| &of.terms);
        let others = terms().filter(|term| term.plain_candidate().is_none());
        let taken = others.flat_map(|term| term.all_columns().chain(term.inputs.iter().copied()));
        let taken = BTreeSet::from_iter(taken);
        let plain = terms().filter_map(Term::plain_candidate);
        plain.filter(|of| !taken.contains(&of.1)).collect()
    }

    /// Replaces some [plain candidates](Self::plain_candidates) by their logarithms. A
    /// [refit](Self::refit) spells those out.
    pub fn take_logarithms(&mut self, columns: &BTreeMap<usize, Logarithm>) {
        for (&column, logarithm) in columns {
            (self.columns[column].iter_mut()).for_each(|x| *x = logarithm.of(*x));
        }
        for term in self.predictors.iter_mut().flat_map(|of| &mut of.terms) {
            let Some(logarithm) = term.plain_candidate().and_then(|of| columns.get(&of.1)) else {
                continue;
            };
            term.expr = logarithm.written(&term.expr);
            term.logarithm = Some(term.expr.to_string());
        }
    }
}

impl Term {
    fn plain_candidate(&self) -> Option<(&str, usize)> {
        match (self.role, &self.expr, &self.inputs[..]) {
            (Role::Candidate, Expr::Name(name), &[column]) if self.columns == [column] => {
                Some((name, column))
            }
            _ => None,
        }
    }
}
