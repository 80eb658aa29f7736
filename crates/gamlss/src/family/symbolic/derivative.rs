//! The rules of differentiation.

use std::f64::consts::PI;

use super::Expr;
use super::function::{Binary, Nudge, Unary};
use super::graph::{Operation, Term, input_bit};

impl Expr<'_> {
    /// The derivative with respect to one of the graph's variables.
    pub(crate) fn derivative(self, variable: usize) -> Self {
        let (graph, node) = (self.graph, self.term.node);
        if graph.node(node).inputs & input_bit(variable) == 0 {
            return self.constant(0.0);
        }
        let known = graph.derivatives.borrow()[node][variable];
        let term = known.unwrap_or_else(|| self.unit().differentiate(variable).term);
        graph.derivatives.borrow_mut()[node][variable] = Some(term);
        graph.expr(term) * self.term.factor()
    }

    fn differentiate(self, variable: usize) -> Self {
        let term = |term: Term| self.graph.expr(term);
        let node = |node: usize| term(Term::new(1.0, node));
        let d = |x: Self| x.derivative(variable);
        match self.operation() {
            Operation::One => self.constant(0.0),
            Operation::Input(_) => self.constant(1.0),
            Operation::Add(a, b) => d(node(a)) + d(term(b)),
            Operation::Multiply(a, b) => d(node(a)) * node(b) + node(a) * d(node(b)),
            Operation::Unary(function, x) => slope(function, term(x), self) * d(term(x)),
            Operation::Select(test, a, b) => term(test).if_positive(d(term(a)), d(term(b))),
            Operation::Binary(function, x, shape, nudge) => {
                let (x, shape) = (node(x), node(shape));
                first_slope(function, x, shape * nudge.factor()) * d(x)
                    + shape_slope(function, x, shape, nudge) * d(shape)
            }
        }
    }
}

/// f′(x), given `value` = f(x).
fn slope<'g>(function: Unary, x: Expr<'g>, value: Expr<'g>) -> Expr<'g> {
    match function {
        Unary::Identity | Unary::Bounded => x.constant(1.0),
        Unary::Reciprocal => -value.square(),
        Unary::Sqrt => 0.5 / value,
        Unary::Exp => value,
        Unary::Ln => x.recip(),
        Unary::LnOnePlus => (1.0 + x).recip(),
        Unary::Softplus => (-(-x).softplus()).exp(),
        Unary::Asinh => (1.0 + x.square()).sqrt().recip(),
        Unary::CauchyCdf => (PI * (1.0 + x.square())).recip(),
        Unary::LnNormalCdf => (x.ln_normal_density() - value).exp(),
        Unary::ExpMoment(order) => x.apply(Unary::ExpMoment(order + 1)),
        Unary::StirlingError(order) => x.apply(Unary::StirlingError(order + 1)),
    }
}

/// ∂f/∂x.
fn first_slope<'g>(function: Binary, x: Expr<'g>, shape: Expr<'g>) -> Expr<'g> {
    match function {
        Binary::StudentTail => -x.ln_student_density(shape).exp(),
        Binary::GammaTail => -((shape - 1.0) * x.ln() - x - shape.ln_gamma()).exp(),
        Binary::LnBesselPolynomial(order) => {
            x.combine(Binary::LnBesselPolynomial(order + 1), shape)
        }
        Binary::LnScaledBessel(i, j) => x.combine(Binary::LnScaledBessel(i + 1, j), shape),
    }
}

/// ∂f/∂shape. Where it has no closed form, this one rule is numerical: the slope of the parabola,
/// in ln shape, through the three nudged values. Second derivatives then need no further values.
fn shape_slope<'g>(function: Binary, x: Expr<'g>, shape: Expr<'g>, nudge: Nudge) -> Expr<'g> {
    if let Binary::LnScaledBessel(i, j) = function {
        return x.combine(Binary::LnScaledBessel(i, j + 1), shape);
    }
    let [down, middle, up] =
        [Nudge::Down, Nudge::None, Nudge::Up].map(|at| x.combine_nudged(function, shape, at));
    (0.5 * (up - down) + nudge.steps() * ((up - middle) - (middle - down))) / (Nudge::STEP * shape)
}
