//! The columns of penalised splines, as coefficients of cubic B-splines. Each set is chosen so that
//! the roughness penalty is the plain sum of squares of its columns' coefficients.

use std::f64::consts::TAU;

/// For a P-spline whose B-splines stand at these `places`: the ramps whose coefficients are the
/// second differences of the B-splines' own (Eilers and Marx 1996; Currie and Durbán 2002).
///
/// Between uneven places, a ramp rises by 1 over the harmonic mean of the gaps beside its bend. A
/// line is then still free, and the curve is as supple as its knots are close.
pub(super) fn ramps(places: &[f64]) -> Vec<Vec<f64>> {
    let ramp = |around: &[f64]| {
        let slope = ((around[1] - around[0]).recip()).midpoint((around[2] - around[1]).recip());
        let height = |place: &f64| slope * (place - around[1]).max(0.0);
        places.iter().map(height).collect()
    };
    places.windows(3).map(ramp).collect()
}

/// For a cyclic P-spline on `intervals`: its waves, of which the first sine and cosine are free.
/// Each is an eigenvector of the harmonic differences (−1, 2·cos(2π/n), −1) that R's `pbc`
/// penalises, and is divided by its eigenvalue.
pub(super) fn waves(intervals: usize) -> Vec<Vec<f64>> {
    let n = intervals as f64;
    let wave = |place: usize| {
        let frequency = place / 2 + 1;
        let angle = TAU * frequency as f64 / n;
        let is_last = 2 * frequency == intervals;
        let size = match frequency {
            1 => 1.0,
            _ => {
                (if is_last { 1.0 } else { 2.0 } / n).sqrt()
                    / (2.0 * ((TAU / n).cos() - angle.cos()))
            }
        };
        let shape = if place.is_multiple_of(2) && !is_last {
            f64::sin
        } else {
            f64::cos
        };
        (0..intervals + 3)
            .map(|k| size * shape(angle * (k as f64 - 1.0)))
            .collect()
    };
    (0..intervals - 1).map(wave).collect()
}

/// The degrees of freedom of the penalised [`waves`] when R's `pbc` is given `df`.
///
/// R's trace of `df` + 1 counts the free sine and cosine, and a constant that its penalty shrinks
/// though the intercept restores it. On evenly spread rows each frequency is shrunk on its own, so
/// the constant's part follows from the trace.
pub(crate) fn wave_df(intervals: usize, df: f64) -> f64 {
    let n = intervals as f64;
    let kept = |frequency: usize, lambda: f64| {
        let angle = TAU * frequency.min(intervals - frequency) as f64 / n;
        let information = match frequency {
            0 => 1.0,
            _ => ((0.5 * angle).sin() / (0.5 * angle)).powi(8),
        };
        let roughness = (2.0 * ((TAU / n).cos() - angle.cos())).powi(2);
        information / (information + lambda * roughness)
    };
    let mut logs = [-30.0, 30.0];
    for _ in 0..50 {
        let middle = f64::midpoint(logs[0], logs[1]);
        let trace: f64 = (0..intervals).map(|k| kept(k, middle.exp())).sum();
        logs[usize::from(trace < df + 1.0)] = middle;
    }
    (df - 1.0 - kept(0, logs[0].exp())).max(df.min(0.0))
}

/// For a smoothing spline on `knots`, whose ends are there four times: the natural splines whose
/// second derivatives are orthonormal, with the range as the unit of length.
///
/// A second derivative is a broken line through values γ at the interior knots, and its square
/// integrates to γᵀRγ for a tridiagonal R = LLᵀ (Green and Silverman 1994). So γ = L⁻ᵀb.
pub(super) fn bends(knots: &[f64]) -> Vec<Vec<f64>> {
    let span =
        |from: usize, to: usize| (knots[to] - knots[from]) / (knots[knots.len() - 1] - knots[0]);
    let (count, interior) = (knots.len() - 4, knots.len() - 8);
    // L's diagonal, and the entry below each of it.
    let mut factor: Vec<[f64; 2]> = Vec::new();
    for j in 0..interior {
        let taken = factor.last().map_or(0.0, |[_, below]| below * below);
        let pivot = (span(j + 3, j + 5) / 3.0 - taken).sqrt();
        factor.push([pivot, span(j + 4, j + 5) / 6.0 / pivot]);
    }
    let column = |own: usize| {
        let mut second = vec![0.0; interior + 2];
        for j in (0..=own).rev() {
            second[j + 1] = (f64::from(j == own) - factor[j][1] * second[j + 2]) / factor[j][0];
        }
        // Integrating twice, by the rule for a spline's derivative in reverse.
        let (mut slope, mut sum) = (0.0, vec![0.0; count]);
        for k in 2..count {
            slope += second[k - 2] * span(k, k + 2) / 2.0;
            sum[k] = sum[k - 1] + slope * span(k, k + 3) / 3.0;
        }
        sum
    };
    (0..interior).map(column).collect()
}

/// At most `most` of the distinct values of `x`, ends included, at equal steps of the mean of rank
/// and position, so that neither a crowd nor a long tail goes without.
pub(super) fn spread_knots(x: &[f64], most: usize) -> Vec<f64> {
    let mut values = x.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    if values.len() <= most {
        return values;
    }
    let (last, low) = (values.len() - 1, values[0]);
    let step = |rank: usize| {
        let place = rank as f64 / last as f64 + (values[rank] - low) / (values[last] - low);
        (0.5 * place * (most - 1) as f64).floor()
    };
    let is_knot = |&rank: &usize| rank == 0 || rank == last || step(rank) > step(rank - 1);
    (0..=last)
        .filter(is_knot)
        .map(|rank| values[rank])
        .collect()
}
