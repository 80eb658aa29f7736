//! Arithmetic on formulas, with the simplifications that save work or digits.

use std::ops::{Add, Div, Mul, Neg, Sub};

use numerics::special::LN_SQRT_2PI;

use super::function::{Binary, Nudge, Unary};
use super::graph::{Graph, ONE, Operation, Term};

/// A formula for one number in each row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Expr<'g> {
    pub(super) graph: &'g Graph,
    pub(super) term: Term,
}

impl<'g> Expr<'g> {
    /// A constant of the same graph.
    pub(crate) fn constant(self, value: f64) -> Self {
        self.graph.constant(value)
    }

    pub(crate) fn square(self) -> Self {
        self * self
    }

    pub(crate) fn recip(self) -> Self {
        let unit = match self.operation() {
            Operation::One => self.constant(1.0),
            Operation::Unary(Unary::Exp, x) => (-self.graph.expr(x)).exp(),
            Operation::Unary(Unary::Reciprocal, x) => self.graph.expr(x),
            _ => self.unit().apply(Unary::Reciprocal),
        };
        unit * self.term.factor().recip()
    }

    pub(crate) fn sqrt(self) -> Self {
        self.apply(Unary::Sqrt)
    }

    pub(crate) fn exp(self) -> Self {
        self.apply(Unary::Exp)
    }

    pub(crate) fn ln(self) -> Self {
        match self.operation() {
            Operation::Unary(Unary::Exp, x) => self.graph.expr(x) + self.term.factor().ln(),
            _ => self.apply(Unary::Ln),
        }
    }

    pub(crate) fn ln_1p(self) -> Self {
        self.apply(Unary::LnOnePlus)
    }

    /// ln(1 + eˣ).
    pub(crate) fn softplus(self) -> Self {
        self.apply(Unary::Softplus)
    }

    /// (eˣ − 1)/x, which is smooth through 0.
    pub(crate) fn exprel(self) -> Self {
        self.apply(Unary::ExpMoment(0))
    }

    /// (eˣ − 1 − x)/x², which is smooth through 0.
    pub(crate) fn second_exprel(self) -> Self {
        self.exprel() - self.apply(Unary::ExpMoment(1))
    }

    /// ln(1 − eˣ), for x < 0.
    pub(crate) fn ln_one_minus_exp(self) -> Self {
        (self + 1.0).if_positive((-self).ln() + self.exprel().ln(), (-self.exp()).ln_1p())
    }

    pub(crate) fn sinh(self) -> Self {
        0.5 * (self.exp() - (-self).exp())
    }

    pub(crate) fn cosh(self) -> Self {
        0.5 * (self.exp() + (-self).exp())
    }

    pub(crate) fn asinh(self) -> Self {
        self.apply(Unary::Asinh)
    }

    /// The distribution function of the Cauchy distribution.
    pub(crate) fn cauchy_cdf(self) -> Self {
        self.apply(Unary::CauchyCdf)
    }

    pub(crate) fn ln_normal_cdf(self) -> Self {
        self.apply(Unary::LnNormalCdf)
    }

    /// ln Φ(x) and ln Φ(−x).
    pub(crate) fn ln_normal_tails(self) -> [Self; 2] {
        [self.ln_normal_cdf(), (-self).ln_normal_cdf()]
    }

    pub(crate) fn ln_normal_density(self) -> Self {
        -0.5 * self.square() - LN_SQRT_2PI
    }

    /// The log-density of Student's t.
    pub(crate) fn ln_student_density(self, df: Self) -> Self {
        let constant = (0.5 * df).ln_rising_ratio(self.constant(0.5)) - LN_SQRT_2PI;
        constant - 0.5 * (df + 1.0) * (self.square() / df).ln_1p()
    }

    /// P(T > x) for x ≥ 0.
    pub(crate) fn student_tail(self, df: Self) -> Self {
        self.combine(Binary::StudentTail, df)
    }

    /// The upper tail of the gamma distribution with scale 1, to an absolute accuracy of 10⁻¹⁶.
    pub(crate) fn gamma_tail(self, shape: Self) -> Self {
        self.combine(Binary::GammaTail, shape)
    }

    /// ln of the Bessel polynomial of degree `count` − 1, for a count up to
    /// [`LONGEST_RECURRENCE`](super::LONGEST_RECURRENCE).
    pub(crate) fn ln_bessel_polynomial(self, count: Self) -> Self {
        self.combine(Binary::LnBesselPolynomial(0), count)
    }

    /// ln(eˣ·K(x)), for the modified Bessel function K of this order.
    pub(crate) fn ln_scaled_bessel(self, order: Self) -> Self {
        self.combine(Binary::LnScaledBessel(0, 0), order)
    }

    /// δ(x) = ln Γ(x) − (x − ½)·ln x + x − ln √(2π).
    pub(crate) fn stirling_error(self) -> Self {
        self.apply(Unary::StirlingError(0))
    }

    /// δ″(x).
    pub(crate) fn stirling_error_curvature(self) -> Self {
        self.apply(Unary::StirlingError(2))
    }

    pub(crate) fn ln_gamma(self) -> Self {
        (self - 0.5) * self.ln() - self + LN_SQRT_2PI + self.stirling_error()
    }

    pub(crate) fn ln_factorial(self) -> Self {
        (self + 1.0).ln_gamma()
    }

    /// ln(Γ(x + k)/(Γ(x)·xᵏ)), which keeps its digits as it falls to 0 for large x.
    pub(crate) fn ln_rising_ratio(self, k: Self) -> Self {
        let errors = (self + k).stirling_error() - self.stirling_error();
        (self + k - 0.5) * (k / self).ln_1p() - k + errors
    }

    /// x, held within ±[`LARGEST_EXPONENT`](super::LARGEST_EXPONENT). Its derivative stays 1.
    pub(crate) fn bounded(self) -> Self {
        self.apply(Unary::Bounded)
    }

    /// `then` where this is positive, and `otherwise` elsewhere. The other may be NaN.
    pub(crate) fn if_positive(self, then: Self, otherwise: Self) -> Self {
        if then.term == otherwise.term {
            return then;
        }
        self.graph
            .insert(Operation::Select(self.term, then.term, otherwise.term))
    }

    /// 1 − x, by the formula given to [`Self::with_complement`] if there is one.
    pub(crate) fn complement(self) -> Self {
        let complements = self.graph.complements.borrow();
        let known = complements.iter().find(|pair| pair.0 == self.term);
        known.map_or_else(|| 1.0 - self, |pair| self.graph.expr(pair.1))
    }

    pub(crate) fn with_complement(self, complement: Self) -> Self {
        self.graph
            .complements
            .borrow_mut()
            .push((self.term, complement.term));
        self
    }

    pub(super) fn apply(self, function: Unary) -> Self {
        self.graph.insert(Operation::Unary(function, self.term))
    }

    pub(super) fn combine(self, function: Binary, shape: Self) -> Self {
        self.combine_nudged(function, shape, Nudge::None)
    }

    pub(super) fn combine_nudged(self, function: Binary, shape: Self, nudge: Nudge) -> Self {
        self.graph.insert(Operation::Binary(
            function,
            self.node(),
            shape.node(),
            nudge,
        ))
    }

    pub(super) fn operation(self) -> Operation {
        self.graph.node(self.term.node).operation
    }

    pub(super) fn is_zero(self) -> bool {
        self.term.factor() == 0.0
    }

    /// This formula without its factor.
    pub(super) fn unit(self) -> Self {
        self.graph.expr(Term::new(1.0, self.term.node))
    }

    /// A node with this formula's value, factor included.
    fn node(self) -> usize {
        if self.term.factor() == 1.0 {
            self.term.node
        } else {
            self.apply(Unary::Identity).term.node
        }
    }
}

impl Add for Expr<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (a, b) = (self.term, other.term);
        if a.node == b.node {
            self.unit() * (a.factor() + b.factor())
        } else if other.is_zero() {
            self
        } else if self.is_zero() || a.node < b.node {
            other + self
        } else {
            let rest = Term::new(b.factor() / a.factor(), b.node);
            self.graph.insert(Operation::Add(a.node, rest)) * a.factor()
        }
    }
}

impl Mul for Expr<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.term, other.term);
        let unit = match (a.node.min(b.node), a.node.max(b.node)) {
            (ONE, node) => self.graph.expr(Term::new(1.0, node)),
            (first, second) => self.graph.insert(Operation::Multiply(first, second)),
        };
        unit * (a.factor() * b.factor())
    }
}

impl Mul<f64> for Expr<'_> {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.graph
            .expr(Term::new(self.term.factor() * factor, self.term.node))
    }
}

impl Neg for Expr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sub for Expr<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Div for Expr<'_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.recip())
    }
}

/// Lets a number stand on the left of each operator, and on the right of those in the second list.
macro_rules! mix_with_numbers {
    ($($left:ident $left_method:ident),*; $($right:ident $right_method:ident),*) => {
        $(impl<'g> $left<Expr<'g>> for f64 {
            type Output = Expr<'g>;

            fn $left_method(self, other: Expr<'g>) -> Expr<'g> {
                other.constant(self).$left_method(other)
            }
        })*
        $(impl $right<f64> for Expr<'_> {
            type Output = Self;

            fn $right_method(self, other: f64) -> Self {
                self.$right_method(self.constant(other))
            }
        })*
    };
}

mix_with_numbers!(Add add, Sub sub, Mul mul, Div div; Add add, Sub sub, Div div);
