//! Standard distributions on the real line, which families shift, scale or transform.

use std::f64::consts::PI;

use numerics::special::{ln_rising_ratio, normal_tails, student_quantile, student_tails};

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

    /// The [`Law::ln_tails`](super::Law::ln_tails) at z.
    fn ln_tails(_z: Expr<'_>) -> Option<[Expr<'_>; 2]> {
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

/// A kernel that is symmetric about 0, whose halves may be stretched apart.
pub(super) trait Halved: Kernel {
    /// E|Z|.
    fn mean_size(shape: f64) -> f64;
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

    fn ln_tails(z: Expr<'_>) -> Option<[Expr<'_>; 2]> {
        Some(z.ln_normal_tails())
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

    fn ln_tails(z: Expr<'_>) -> Option<[Expr<'_>; 2]> {
        Some([-(-z).softplus(), -z.softplus()])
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

    fn ln_tails(z: Expr<'_>) -> Option<[Expr<'_>; 2]> {
        let above = -z.bounded().exp();
        Some([
            z.if_positive((-above.exp()).ln_1p(), z + above.exprel().ln()),
            above,
        ])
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

    fn ln_tails(z: Expr<'_>) -> Option<[Expr<'_>; 2]> {
        Gumbel::ln_tails(-z).map(|[below, above]| [above, below])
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

impl Halved for Student {
    fn mean_size(df: f64) -> f64 {
        let ln_ratio = ln_rising_ratio(0.5 * df, -0.5);
        match Self::has_mean(df) {
            true => (2.0 / PI).sqrt() * ln_ratio.exp(),
            false => f64::NAN,
        }
    }
}
