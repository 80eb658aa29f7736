//! Formulas that are differentiated symbolically and then evaluated over whole columns.
//!
//! A family states its log-density once, as arithmetic on [`Expr`]. That records a [`Graph`] in
//! which equal subformulas are one node. Exact derivatives are further nodes of the same graph. A
//! [`Program`] is the part of a graph that some outputs need; it runs each node as a SIMD loop over
//! a block of rows, and only once if the node is the same in every row.

mod bessel;
mod derivative;
mod expr;
mod function;
mod graph;
mod program;

pub(super) use bessel::ln_scaled_bessel;
pub(super) use expr::Expr;
pub(super) use function::{LARGEST_EXPONENT, LONGEST_RECURRENCE};
pub(super) use graph::{Graph, VARIABLES};
pub(super) use program::{Machine, Program};
