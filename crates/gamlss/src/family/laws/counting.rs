//! What the discrete laws share.

use super::{Law, Tails, Theta, ln_mass};

/// The most probabilities that are added up for one value of a distribution function.
const MOST_TERMS: f64 = 1e5;

/// The smallest count up to `highest` whose lower tail reaches `p.lower`, by doubling and halving.
pub(super) fn quantile(law: &dyn Law, p: Tails, theta: Theta<f64>, highest: f64) -> f64 {
    // The slack makes the quantile of a rounded P(Y ≤ y) come back as y.
    let reaches = |tails: Tails| {
        if p.lower < 0.5 {
            tails.lower >= p.lower * (1.0 - 1e-13)
        } else {
            tails.upper <= p.upper * (1.0 + 1e-13) + f64::EPSILON
        }
    };
    let (mut short, mut enough) = (-1.0, law.mean(theta).ceil());
    while enough < highest {
        match law.tails(enough, theta) {
            tails if tails.lower.is_nan() => return f64::NAN,
            tails if reaches(tails) => break,
            _ => (short, enough) = (enough, 2.0 * enough + 1.0),
        }
    }
    enough = enough.min(highest);
    loop {
        let middle = (0.5 * (short + enough)).floor();
        if !(middle > short && middle < enough) {
            return enough;
        } else if reaches(law.tails(middle, theta)) {
            enough = middle;
        } else {
            short = middle;
        }
    }
}

/// The tails at `y`, from ln P(0) and the ratios P(k + 1)/P(k), if a short sum gives both
/// accurately. That is several times quicker than an incomplete gamma or beta function.
pub(super) fn short_sum(y: f64, ln_at_zero: f64, ratio: impl Fn(f64) -> f64) -> Option<Tails> {
    if y > 100.0 || ln_at_zero < -100.0 {
        return None;
    }
    let mut term = ln_at_zero.exp();
    let mut lower = term;
    for k in 0..y as u32 {
        term *= ratio(f64::from(k));
        lower += term;
    }
    (lower < 0.999).then(|| Tails::from_lower(lower))
}

/// The tails at `y`, from ln P(0) and the ratios P(k + 1)/P(k), asked for in order from k = 0.
/// Beyond [`MOST_TERMS`], they come from the `law`'s density at some counts only.
pub(super) fn summed_tails(
    law: &dyn Law,
    y: f64,
    theta: Theta<f64>,
    ln_at_zero: f64,
    mut ratio: impl FnMut(f64) -> f64,
) -> Tails {
    // The terms are in units of exp(ln_unit), since P(0) itself may underflow.
    const RESCALE: f64 = 1e-100;
    if y > MOST_TERMS {
        let highest = law.support().range(theta.trials)[1];
        return match ln_mass(law, theta, y + 1.0, highest).exp() {
            upper if upper < 0.5 => Tails::from_upper(upper),
            _ => Tails::from_lower(ln_mass(law, theta, y, 0.0).exp()),
        };
    }
    let (mut k, mut term, mut sum, mut ln_unit) = (0.0, 1.0, 1.0, ln_at_zero);
    while k < y {
        term *= ratio(k);
        sum += term;
        k += 1.0;
        if term * RESCALE > 1.0 {
            (term, sum, ln_unit) = (term * RESCALE, sum * RESCALE, ln_unit - RESCALE.ln());
        }
    }
    let lower = (sum.ln() + ln_unit).exp().min(1.0);
    if 1.0 - lower > 1e-6 {
        return Tails::from_lower(lower);
    }

    // A small upper tail has lost its digits, so add it up too, unless it falls too slowly.
    let mut rest = 0.0;
    while k < 50.0 * y + 1e4 {
        term *= ratio(k);
        rest += term;
        k += 1.0;
        if term <= 1e-12 * rest {
            return Tails::from_upper((rest.ln() + ln_unit).exp());
        }
    }
    Tails::from_upper((1.0 - lower).max((rest.ln() + ln_unit).exp()))
}
