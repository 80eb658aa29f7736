//! The gamma and χ² distributions.
//!
//! `statrs` loses digits as the shape grows, and in the upper tail of a small shape. Fits reach both.

use super::{LN_SQRT_2PI, Tails, normal_tails, stirling_error};

/// Above this shape, the series and the continued fraction need thousands of terms.
const LARGE_SHAPE: f64 = 1e6;

/// The tails at `x` of the gamma distribution with scale 1: the regularised incomplete gamma
/// functions P and Q.
pub fn gamma_tails(x: f64, shape: f64) -> Tails {
    if x.is_nan() || !shape.is_finite() || shape <= 0.0 {
        return Tails::from_lower(f64::NAN);
    } else if x <= 0.0 {
        return Tails::from_lower(0.0);
    } else if x == f64::INFINITY {
        return Tails::from_upper(0.0);
    }
    let excess = (x - shape) / shape;
    let ln_ratio = if excess.abs() < 0.5 {
        excess.ln_1p()
    } else {
        x.ln() - shape.ln()
    };
    // xᵃe⁻ˣ/Γ(a)
    let kernel =
        shape.sqrt() * (shape * ln_ratio - (x - shape) - LN_SQRT_2PI - stirling_error(shape)).exp();
    if shape > LARGE_SHAPE {
        uniform_expansion(shape, excess, ln_ratio, kernel)
    } else if x < shape + 1.0 + 2.0 * shape.sqrt().min(shape) {
        Tails::from_lower((kernel * lower_series(x, shape)).min(1.0))
    } else {
        Tails::from_upper(kernel * upper_fraction(x, shape))
    }
}

/// Σ xᵏ/(a(a + 1)…(a + k)).
fn lower_series(x: f64, shape: f64) -> f64 {
    let (mut term, mut sum, mut factor) = (1.0, 1.0, shape);
    while term > 0.5 * f64::EPSILON * sum {
        factor += 1.0;
        term *= x / factor;
        sum += term;
    }
    sum / shape
}

/// Legendre's continued fraction, summed as a series by Steed's method.
fn upper_fraction(x: f64, shape: f64) -> f64 {
    let mut denominator = x + 1.0 - shape;
    let mut ratio = 1.0 / denominator;
    let (mut term, mut sum, mut k) = (ratio, ratio, 0.0);
    while term.abs() > 0.5 * f64::EPSILON * sum {
        k += 1.0;
        denominator += 2.0;
        let numerator = k * (shape - k) * ratio;
        ratio = 1.0 / (denominator + numerator);
        term *= -numerator * ratio;
        sum += term;
    }
    sum
}

/// The first two terms of Temme's (1979) expansion for large shapes.
fn uniform_expansion(shape: f64, excess: f64, ln_ratio: f64, kernel: f64) -> Tails {
    let (eta, coefficient) = if excess.abs() < 1e-4 {
        let eta = excess * (1.0 - excess / 3.0 + 7.0 / 36.0 * excess * excess);
        (eta, eta / 12.0 - 1.0 / 3.0)
    } else {
        let eta = (2.0 * (excess - ln_ratio)).sqrt().copysign(excess);
        (eta, 1.0 / excess - 1.0 / eta)
    };
    let normal = normal_tails(eta * shape.sqrt());
    let correction = coefficient * kernel / shape;
    Tails {
        lower: (normal.lower - correction).max(0.0),
        upper: (normal.upper + correction).max(0.0),
    }
}

/// The point at which the gamma distribution with scale 1 has these tails.
pub fn gamma_quantile(tails: Tails, shape: f64) -> f64 {
    let spread = (1.0 / shape).sqrt().max(1.0 / shape);
    let at_log_ratio = |t: f64| gamma_tails(shape * t.exp(), shape);
    shape * tails.invert(0.0, spread, at_log_ratio).exp()
}

/// P(χ² > x), with full relative accuracy down to 10⁻³⁰⁰.
pub fn chi_squared_tail(x: f64, df: f64) -> f64 {
    gamma_tails(0.5 * x, 0.5 * df).upper
}

/// The x with P(χ² > x) = `alpha`: a test's critical value.
pub fn chi_squared_tail_quantile(alpha: f64, df: f64) -> f64 {
    2.0 * gamma_quantile(Tails::from_upper(alpha), 0.5 * df)
}
