//! The standard normal distribution.

use std::f64::consts::FRAC_1_SQRT_2;

use super::Tails;
use crate::elementary::polynomial;

/// ln √(2π).
pub const LN_SQRT_2PI: f64 = 0.918_938_533_204_672_8;

/// Φ(z) = P(Z ≤ z), with full relative accuracy down to 10⁻³⁰⁰.
pub fn normal_cdf(z: f64) -> f64 {
    normal_tail(-z)
}

/// P(Z > z), with full relative accuracy down to 10⁻³⁰⁰.
pub fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z * FRAC_1_SQRT_2)
}

/// Both tails at `z`.
pub fn normal_tails(z: f64) -> Tails {
    Tails::symmetric(z, normal_tail(z.abs()))
}

/// ln Φ(z), which stays finite where Φ underflows. It is 0 where Φ rounds to 1.
pub fn ln_normal_cdf(z: f64) -> f64 {
    const MILLS_RATIO: [f64; 6] = [1.0, -1.0, 3.0, -15.0, 105.0, -945.0];
    if z > 8.5 {
        0.0
    } else if z > 0.0 {
        (-normal_tail(z)).ln_1p()
    } else if z > -37.0 {
        normal_cdf(z).ln()
    } else {
        (polynomial(1.0 / (z * z), &MILLS_RATIO) / -z).ln() - 0.5 * z * z - LN_SQRT_2PI
    }
}

/// Φ⁻¹(p), by algorithm AS 241 (Wichura 1988). For a small upper tail q, use `-normal_quantile(q)`.
#[inline]
pub fn normal_quantile(p: f64) -> f64 {
    let rational = |x, [above, below]: &Rational| polynomial(x, above) / polynomial(x, below);
    let centred = p - 0.5;
    if centred.abs() <= 0.425 {
        return centred * rational(0.180_625 - centred * centred, &CENTRE);
    }
    let size = match (-p.min(1.0 - p).ln()).sqrt() {
        depth @ ..=5.0 => rational(depth - 1.6, &TAIL),
        f64::INFINITY => f64::INFINITY,
        depth => rational(depth - 5.0, &FAR_TAIL),
    };
    size.copysign(centred)
}

/// The coefficients of a numerator and of a denominator.
type Rational = [[f64; 8]; 2];

const CENTRE: Rational = [
    [
        3.3871328727963665,
        133.14166789178438,
        1971.5909503065513,
        13731.69376550946,
        45921.95393154987,
        67265.7709270087,
        33430.57558358813,
        2509.0809287301227,
    ],
    [
        1.0,
        42.31333070160091,
        687.1870074920579,
        5394.196021424751,
        21213.794301586597,
        39307.89580009271,
        28729.085735721943,
        5226.495278852854,
    ],
];
const TAIL: Rational = [
    [
        1.4234371107496835,
        4.630337846156546,
        5.769497221460691,
        3.6478483247632045,
        1.2704582524523684,
        0.2417807251774506,
        0.022723844989269184,
        0.0007745450142783414,
    ],
    [
        1.0,
        2.053191626637759,
        1.6763848301838038,
        0.6897673349851,
        0.14810397642748008,
        0.015198666563616457,
        0.0005475938084995345,
        1.0507500716444169e-9,
    ],
];
const FAR_TAIL: Rational = [
    [
        6.657904643501103,
        5.463784911164114,
        1.7848265399172913,
        0.29656057182850487,
        0.026532189526576124,
        0.0012426609473880784,
        2.7115555687434876e-5,
        2.0103343992922881e-7,
    ],
    [
        1.0,
        0.599832206555888,
        0.1369298809227358,
        0.014875361290850615,
        0.0007868691311456133,
        1.8463183175100548e-5,
        1.421511758316446e-7,
        2.0442631033899397e-15,
    ],
];
