//! The functions that a formula may apply, evaluated over slices.

use std::f64::consts::PI;

use numerics::{elementary, special};

/// The bound on the exponent of a link: its exponential has a finite fourth power.
pub(crate) const LARGEST_EXPONENT: f64 = 150.0;
/// The largest count for which the Bessel polynomial is computed.
pub(crate) const LONGEST_RECURRENCE: f64 = 100.0;

/// A function of one argument. A number is the order of a derivative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Unary {
    Identity,
    Bounded,
    Reciprocal,
    Sqrt,
    Exp,
    Ln,
    LnOnePlus,
    Softplus,
    Asinh,
    CauchyCdf,
    LnNormalCdf,
    ExpMoment(u8),
    StirlingError(u8),
}

/// A function of a point and a shape. A number is the order of a derivative in the point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    StudentTail,
    GammaTail,
    LnBesselPolynomial(u8),
    /// The second number is the order of a derivative in the shape.
    LnScaledBessel(u8, u8),
}

/// The three shapes at which a [`Binary`] function is evaluated to differentiate it in its shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Nudge {
    Down = -1,
    None = 0,
    Up = 1,
}

impl Nudge {
    /// The distance between them, in ln shape.
    pub(super) const STEP: f64 = 3e-4;

    pub(super) fn steps(self) -> f64 {
        f64::from(self as i8)
    }

    pub(super) fn factor(self) -> f64 {
        (self.steps() * Self::STEP).exp()
    }
}

impl Unary {
    /// out ← f(factor·x).
    #[inline(always)]
    pub(super) fn evaluate(self, factor: f64, x: &[f64], out: &mut [f64]) {
        let x = &x[..out.len()];
        // A macro, since a function passed as a value is not sure to be inlined.
        macro_rules! each {
            ($function:expr) => {
                for row in 0..out.len() {
                    out[row] = $function(factor * x[row]);
                }
            };
        }
        match self {
            Self::Identity => each!(f64::from),
            Self::Bounded => each!(bounded),
            Self::Reciprocal => each!(f64::recip),
            Self::Sqrt => each!(f64::sqrt),
            Self::Exp => each!(elementary::exp),
            Self::Ln => each!(elementary::ln),
            Self::LnOnePlus => each!(elementary::ln_1p),
            Self::Softplus => each!(elementary::softplus),
            Self::Asinh => each!(elementary::asinh),
            Self::CauchyCdf => each!(cauchy_cdf),
            Self::LnNormalCdf => each!(special::ln_normal_cdf),
            Self::ExpMoment(0) => each!(elementary::exp_moment::<0>),
            Self::ExpMoment(1) => each!(elementary::exp_moment::<1>),
            Self::ExpMoment(2) => each!(elementary::exp_moment::<2>),
            Self::ExpMoment(3) => each!(elementary::exp_moment::<3>),
            Self::StirlingError(0) => each!(special::stirling_error),
            Self::StirlingError(1) => each!(special::stirling_error_slope),
            Self::StirlingError(2) => each!(special::stirling_error_curvature),
            Self::ExpMoment(_) | Self::StirlingError(_) => {
                unreachable!("formulas are differentiated at most twice")
            }
        }
    }
}

impl Binary {
    /// out ← f(x, shape).
    pub(super) fn evaluate(self, x: &[f64], shape: &[f64], out: &mut [f64]) {
        let mut each = |function: &dyn Fn(f64, f64) -> f64| {
            for ((out, &x), &shape) in out.iter_mut().zip(x).zip(shape) {
                *out = function(x, shape);
            }
        };
        match self {
            Self::StudentTail => special::student_upper_tails(x, shape, out),
            Self::GammaTail => each(&gamma_tail),
            Self::LnBesselPolynomial(order) => {
                each(&|x, count| ln_bessel_polynomial(x, count)[usize::from(order)]);
            }
            Self::LnScaledBessel(i, j) => {
                let [i, j] = [i, j].map(usize::from);
                each(&|x, order| super::bessel::derivatives(x, order)[i][j]);
            }
        }
    }
}

#[inline(always)]
fn bounded(x: f64) -> f64 {
    x.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT)
}

fn cauchy_cdf(x: f64) -> f64 {
    1f64.atan2(-x) / PI
}

fn gamma_tail(x: f64, shape: f64) -> f64 {
    let negligible = x > 40.0 + 3.0 * shape;
    if negligible {
        0.0
    } else {
        special::gamma_tails(x, shape).upper
    }
}

/// ln yₙ(x) for n = `count` − 1, and its first two derivatives, from the polynomial's terms
/// (n + k)!/((n − k)!·k!)·(x/2)ᵏ. With the terms as weights, the derivatives in ln x are the mean
/// and the variance of k.
fn ln_bessel_polynomial(x: f64, count: f64) -> [f64; 3] {
    if count > LONGEST_RECURRENCE {
        return [f64::NAN; 3];
    }
    const RESCALE: f64 = 1e-150;
    let (mut term, mut k, mut rescalings) = (1.0, 1.0, 0.0);
    let mut sums = [1.0, 0.0, 0.0];
    while k < count {
        term *= (count - 1.0 + k) * (count - k) * 0.5 * x / k;
        sums = [
            sums[0] + term,
            sums[1] + k * term,
            sums[2] + k * (k - 1.0) * term,
        ];
        if term * RESCALE > 1.0 {
            (term, sums, rescalings) = (
                term * RESCALE,
                sums.map(|sum| sum * RESCALE),
                rescalings + 1.0,
            );
        }
        k += 1.0;
    }
    let slope = sums[1] / sums[0] / x;
    [
        sums[0].ln() - rescalings * RESCALE.ln(),
        slope,
        sums[2] / sums[0] / (x * x) - slope * slope,
    ]
}
