//! The modified Bessel function K of any order, from 2·K_ν(x) = ∫ exp(νt − x·cosh t) dt
//! (DLMF 10.32.9).

use numerics::elementary::exp_moment;

/// ln(eˣ·K_ν(x)).
pub(crate) fn ln_scaled_bessel(x: f64, order: f64) -> f64 {
    derivatives(x, order)[0][0]
}

/// At `[i][j]`, ln(eˣ·K_ν(x)) differentiated i times in x and j times in ν, up to twice in all.
///
/// The integrand falls doubly exponentially, so the trapezoid rule about its peak is accurate to
/// rounding. With it as a density, the derivatives are cumulants of 1 − cosh t and of t.
pub(super) fn derivatives(x: f64, order: f64) -> [[f64; 3]; 3] {
    const NEGLIGIBLE: f64 = -42.0;
    let root = x.hypot(order);
    if !(x > 0.0 && root.is_finite()) {
        return [[f64::NAN; 3]; 3];
    }
    // x·e^{±t} at the peak.
    let larger = root + order.abs();
    let [up, down] = match order < 0.0 {
        true => [x * (x / larger), larger],
        false => [larger, x * (x / larger)],
    };
    let step = (14.0 + 2.8 * root).sqrt().recip();
    let mut sums = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for step in [step, -step] {
        // eʰ − 1 − h, for a step h each way. Adding these up keeps the digits of a narrow peak.
        let bends = [step, -step].map(|h| h * h * (exp_moment::<0>(h) - exp_moment::<1>(h)));
        let (mut t, mut rising, mut falling) = (0.0, 0.0, 0.0);
        loop {
            // e^{±t} − 1 ∓ t, from the peak.
            rising += (rising + t) * (step + bends[0]) + bends[0];
            falling += (falling - t) * (bends[1] - step) + bends[1];
            t += step;
            let exponent = -0.5 * (up * rising + down * falling);
            if exponent < NEGLIGIBLE || exponent.is_nan() {
                break;
            }
            let (weight, c) = (exponent.exp(), (exponent - order * t) / x);
            for (sum, part) in sums.iter_mut().zip([1.0, c, t, c * c, c * t, t * t]) {
                *sum += weight * part;
            }
        }
    }
    let [_, c, t, cc, ct, tt] = sums.map(|sum| sum / sums[0]);
    let (peak, drop) = ((order / x).asinh(), order * order / (root + x));
    let value = order * peak - drop + (0.5 * step * sums[0]).ln();
    [
        [value, peak + t, tt - t * t],
        [c - drop / x, ct - c * t, f64::NAN],
        [cc - c * c, f64::NAN, f64::NAN],
    ]
}
