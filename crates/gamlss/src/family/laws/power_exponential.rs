//! The kernels whose density is proportional to exp(−|z/s|^power).

use std::f64::consts::LN_2;

use numerics::special::{gamma_quantile, gamma_tails, ln_gamma};

use super::kernels::{Halved, Kernel, Symmetric};
use super::{Expr, Tails};

/// s gives variance 1.
pub(super) struct PowerExponential;

/// s^power is 2.
pub(super) struct Subbotin;

/// A choice of s, from which the rest of the kernel follows.
pub(super) trait Scaled: Sync {
    /// Added to z², to round off the cusp at 0.
    const ROUNDING: f64 = 1e-14;
    /// Below this |z/s|^power, the density is flat to the last digit.
    const FLAT: f64 = 1e-17;

    fn ln_scale(power: Expr<'_>) -> Expr<'_>;

    fn scale(power: f64) -> f64;

    /// |z/s|^power.
    fn exponent<'g>(z: Expr<'g>, power: Expr<'g>) -> Expr<'g> {
        (power * (0.5 * (z.square() + Self::ROUNDING).ln() - Self::ln_scale(power))).exp()
    }

    /// P(|Z| ≤ s·x)/x where the density is flat.
    fn flat_slope(power: f64) -> f64 {
        (-ln_gamma(1.0 + 1.0 / power)).exp()
    }
}

impl Scaled for PowerExponential {
    fn ln_scale(power: Expr<'_>) -> Expr<'_> {
        0.5 * (power.recip().ln_gamma() - (3.0 / power).ln_gamma())
    }

    fn scale(power: f64) -> f64 {
        (0.5 * (ln_gamma(1.0 / power) - ln_gamma(3.0 / power))).exp()
    }
}

impl Scaled for Subbotin {
    fn ln_scale(power: Expr<'_>) -> Expr<'_> {
        LN_2 / power
    }

    fn scale(power: f64) -> f64 {
        (LN_2 / power).exp()
    }
}

impl<S: Scaled> Kernel for S {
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

impl Halved for Subbotin {
    fn mean_size(power: f64) -> f64 {
        Self::scale(power) * (ln_gamma(2.0 / power) - ln_gamma(1.0 / power)).exp()
    }
}
