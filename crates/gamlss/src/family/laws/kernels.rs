//! Standard distributions on the real line, which families shift, scale or transform.

use std::f64::consts::{LN_2, PI};

use numerics::special::{
    gamma_quantile, gamma_tails, ln_gamma, normal_tails, student_quantile, student_tails,
};

use super::{Expr, Tails};

const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;
/// The information about the log of a Gumbel scale, or of a Weibull shape.
pub(super) const GUMBEL_SCALE_INFORMATION: f64 =
    PI * PI / 6.0 + (1.0 - EULER_GAMMA) * (1.0 - EULER_GAMMA);

/// A distribution of z with at most one shape parameter.
pub(super) trait Kernel: Sync {
    /// A shape from which to start a fit, if the kernel has one.
    const SHAPE: Option<f64> = None;
    /// Roughly the standard deviation of z, at that shape.
    const DEVIATION: f64 = 1.0;
    const MEAN: f64 = 0.0;
    const IS_NORMAL: bool = false;

    fn log_density<'g>(z: Expr<'g>, shape: Expr<'g>) -> Expr<'g>;

    /// The information about a location and about the log of a scale.
    fn information(shape: Expr<'_>) -> [Expr<'_>; 2];

    fn shape_information(_shape: Expr<'_>) -> Option<Expr<'_>> {
        None
    }

    /// The [`Law::cusp_weight`](super::Law::cusp_weight) with respect to z.
    fn cusp_weight<'g>(_z: Expr<'g>, _shape: Expr<'g>) -> Option<Expr<'g>> {
        None
    }

    fn tails(z: f64, shape: f64) -> Tails;

    fn quantile(p: Tails, shape: f64) -> f64;

    fn has_mean(_shape: f64) -> bool {
        true
    }
}

/// A kernel that is symmetric about 0, with its distribution function as a formula.
pub(super) trait Symmetric: Kernel {
    /// ln P(Z ≤ z), for z > 0.
    fn ln_cdf<'g>(z: Expr<'g>, shape: Expr<'g>) -> Expr<'g>;
}

pub(super) struct Normal;

impl Kernel for Normal {
    const IS_NORMAL: bool = true;

    fn log_density<'g>(z: Expr<'g>, _: Expr<'g>) -> Expr<'g> {
        z.ln_normal_density()
    }

    fn information(shape: Expr<'_>) -> [Expr<'_>; 2] {
        [1.0, 2.0].map(|value| shape.constant(value))
    }

    fn tails(z: f64, _: f64) -> Tails {
        normal_tails(z)
    }

    fn quantile(p: Tails, _: f64) -> f64 {
        p.normal_score()
    }
}

impl Symmetric for Normal {
    fn ln_cdf<'g>(z: Expr<'g>, _: Expr<'g>) -> Expr<'g> {
        z.ln_normal_cdf()
    }
}

pub(super) struct Logistic;

impl Kernel for Logistic {
    const DEVIATION: f64 = 1.8;

    fn log_density<'g>(z: Expr<'g>, _: Expr<'g>) -> Expr<'g> {
        -z.softplus() - (-z).softplus()
    }

    fn information(shape: Expr<'_>) -> [Expr<'_>; 2] {
        [1.0 / 3.0, (3.0 + PI * PI) / 9.0].map(|value| shape.constant(value))
    }

    fn tails(z: f64, _: f64) -> Tails {
        Tails::symmetric(z, 1.0 / (1.0 + z.abs().exp()))
    }

    fn quantile(p: Tails, _: f64) -> f64 {
        (p.lower / p.upper).ln()
    }
}

/// The distribution of minima, with P(Z > z) = exp(−eᶻ).
pub(super) struct Gumbel;

impl Kernel for Gumbel {
    const MEAN: f64 = -EULER_GAMMA;

    fn log_density<'g>(z: Expr<'g>, _: Expr<'g>) -> Expr<'g> {
        z - z.exp()
    }

    fn information(shape: Expr<'_>) -> [Expr<'_>; 2] {
        [1.0, GUMBEL_SCALE_INFORMATION].map(|value| shape.constant(value))
    }

    fn tails(z: f64, _: f64) -> Tails {
        Tails {
            lower: -(-z.exp()).exp_m1(),
            upper: (-z.exp()).exp(),
        }
    }

    fn quantile(p: Tails, _: f64) -> f64 {
        (p.lower / p.upper).ln_1p().ln()
    }
}

/// The distribution of maxima: the mirror image of [`Gumbel`].
pub(super) struct ReverseGumbel;

impl Kernel for ReverseGumbel {
    const MEAN: f64 = EULER_GAMMA;

    fn log_density<'g>(z: Expr<'g>, shape: Expr<'g>) -> Expr<'g> {
        Gumbel::log_density(-z, shape)
    }

    fn information(shape: Expr<'_>) -> [Expr<'_>; 2] {
        Gumbel::information(shape)
    }

    fn tails(z: f64, shape: f64) -> Tails {
        Gumbel::tails(-z, shape).swapped()
    }

    fn quantile(p: Tails, shape: f64) -> f64 {
        -Gumbel::quantile(p.swapped(), shape)
    }
}

/// Student's t, whose shape is its degrees of freedom.
pub(super) struct Student;

impl Kernel for Student {
    const SHAPE: Option<f64> = Some(8.0);
    const DEVIATION: f64 = 1.15;

    fn log_density<'g>(z: Expr<'g>, df: Expr<'g>) -> Expr<'g> {
        z.ln_student_density(df)
    }

    fn information(df: Expr<'_>) -> [Expr<'_>; 2] {
        [(df + 1.0) / (df + 3.0), 2.0 * df / (df + 3.0)]
    }

    /// A rational form with the right limits at 0 and ∞, since the exact one cancels badly.
    fn shape_information(df: Expr<'_>) -> Option<Expr<'_>> {
        Some(3.5 / (df * (df + 3.5) + 3.5) * df.recip().square())
    }

    fn tails(z: f64, df: f64) -> Tails {
        student_tails(z, df)
    }

    fn quantile(p: Tails, df: f64) -> f64 {
        student_quantile(p, df)
    }

    fn has_mean(df: f64) -> bool {
        df > 1.0
    }
}

impl Symmetric for Student {
    fn ln_cdf<'g>(z: Expr<'g>, df: Expr<'g>) -> Expr<'g> {
        (-z.student_tail(df)).ln_1p()
    }
}

/// The density ∝ exp(−|z/s|^power), with s chosen to give variance 1.
pub(super) struct PowerExponential;

impl PowerExponential {
    /// Added to z², to round off the cusp at 0.
    const ROUNDING: f64 = 1e-14;
    /// Below this |z/s|^power, the density is flat to the last digit.
    const FLAT: f64 = 1e-17;

    fn ln_scale(power: Expr<'_>) -> Expr<'_> {
        0.5 * (power.recip().ln_gamma() - (3.0 / power).ln_gamma())
    }

    /// |z/s|^power.
    fn exponent<'g>(z: Expr<'g>, power: Expr<'g>) -> Expr<'g> {
        (power * (0.5 * (z.square() + Self::ROUNDING).ln() - Self::ln_scale(power))).exp()
    }

    fn scale(power: f64) -> f64 {
        (0.5 * (ln_gamma(1.0 / power) - ln_gamma(3.0 / power))).exp()
    }

    /// P(|Z| ≤ s·x)/x where the density is flat.
    fn flat_slope(power: f64) -> f64 {
        (-ln_gamma(1.0 + 1.0 / power)).exp()
    }
}

impl Kernel for PowerExponential {
    const SHAPE: Option<f64> = Some(2.0);

    fn log_density<'g>(z: Expr<'g>, power: Expr<'g>) -> Expr<'g> {
        power.ln()
            - LN_2
            - Self::ln_scale(power)
            - power.recip().ln_gamma()
            - Self::exponent(z, power)
    }

    fn cusp_weight<'g>(z: Expr<'g>, power: Expr<'g>) -> Option<Expr<'g>> {
        // Below a power of 1.5, the curvature |z|^(power − 2) has infinite variance.
        let weight = power * Self::exponent(z, power) / (z.square() + Self::ROUNDING);
        Some((1.5 - power).if_positive(weight, z.constant(0.0)))
    }

    fn information(power: Expr<'_>) -> [Expr<'_>; 2] {
        // The exact Γ(2 − 1/power) is infinite from power ½ down, so below 1 it is left at 1.
        let cusp = (power - 1.0).if_positive((2.0 - power.recip()).ln_gamma(), power.constant(0.0));
        let ln_location = cusp - power.recip().ln_gamma() - 2.0 * Self::ln_scale(power);
        [power.square() * ln_location.exp(), power]
    }

    fn tails(z: f64, power: f64) -> Tails {
        let size = z.abs() / Self::scale(power);
        let both_sides = match size.powf(power) {
            x if x < Self::FLAT => 1.0 - size * Self::flat_slope(power),
            x => gamma_tails(x, 1.0 / power).upper,
        };
        Tails::symmetric(z, 0.5 * both_sides)
    }

    fn quantile(p: Tails, power: f64) -> f64 {
        let both_sides = Tails::from_upper((2.0 * p.smaller()).min(1.0));
        let size = match both_sides.lower / Self::flat_slope(power) {
            flat if flat.powf(power) < Self::FLAT => flat,
            _ => gamma_quantile(both_sides, 1.0 / power).powf(1.0 / power),
        };
        (Self::scale(power) * size).copysign(p.lower - p.upper)
    }
}

impl Symmetric for PowerExponential {
    fn ln_cdf<'g>(z: Expr<'g>, power: Expr<'g>) -> Expr<'g> {
        let x = (power * (z.ln() - Self::ln_scale(power))).bounded().exp();
        (-0.5 * x.gamma_tail(power.recip())).ln_1p()
    }
}
