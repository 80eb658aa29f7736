//! The von Mises–Fisher distribution, in any dimension and at any concentration.

use numerics::simd;
use rand::{Rng, RngExt};
use rand_distr::{Distribution, Gamma};

use super::normalize::{to_unit_length, update};

/// The unit vectors with n coordinates that a distribution lies on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sphere {
    /// All of them, so d = n.
    Whole,
    /// Those that sum to zero, like normalised columns, so d = n − 1.
    Centred,
}

impl Sphere {
    fn dimensions(self, coordinates: usize) -> usize {
        coordinates.saturating_sub((self == Self::Centred).into())
    }

    fn project(self, vector: &mut [f64]) {
        if self == Self::Centred {
            let mean = simd::sum(vector) / vector.len() as f64;
            update(vector, |x| x - mean);
        }
    }
}

/// The distribution on a sphere with density proportional to exp(κ μᵀx).
#[derive(Debug, Clone, PartialEq)]
pub struct VonMisesFisher {
    sphere: Sphere,
    direction: Vec<f64>,
    concentration: f64,
}

impl VonMisesFisher {
    /// The distribution around `direction`, which is projected onto the sphere. κ may be infinite.
    /// There is none if the direction is zero, κ is negative, or d is below 2.
    pub fn new(sphere: Sphere, mut direction: Vec<f64>, concentration: f64) -> Option<Self> {
        sphere.project(&mut direction);
        let is_valid = to_unit_length(&mut direction).is_normal()
            && concentration >= 0.0
            && sphere.dimensions(direction.len()) >= 2;
        is_valid.then_some(Self {
            sphere,
            direction,
            concentration,
        })
    }

    /// The fit to `count` points on the sphere whose sum is `resultant`, with
    /// κ = R̄(d − R̄²)/(1 − R̄²) for their mean resultant length R̄ (Banerjee et al. 2005).
    pub fn fit(sphere: Sphere, resultant: Vec<f64>, count: usize) -> Option<Self> {
        let d = sphere.dimensions(resultant.len()) as f64;
        let square = (simd::dot(&resultant, &resultant) / (count as f64).powi(2)).min(1.0);
        Self::new(
            sphere,
            resultant,
            square.sqrt() * (d - square) / (1.0 - square),
        )
    }

    /// The mean direction μ.
    pub fn direction(&self) -> &[f64] {
        &self.direction
    }

    /// The concentration κ.
    pub fn concentration(&self) -> f64 {
        self.concentration
    }

    /// One draw, in time and memory linear in d: a cosine with μ, and a uniform tangent.
    pub fn draw(&self, rng: &mut impl Rng) -> Vec<f64> {
        let (direction, coordinates) = (&self.direction, self.direction.len());
        let versine = versine(self.sphere.dimensions(coordinates), self.concentration, rng);

        let normal = |_| rng.sample(rand_distr::StandardNormal);
        let mut point: Vec<f64> = (0..coordinates).map(normal).collect();
        self.sphere.project(&mut point);
        simd::axpy(-simd::dot(&point, direction), direction, &mut point);
        let squared_length = simd::dot(&point, &point).max(f64::MIN_POSITIVE);

        let across = (versine * (2.0 - versine) / squared_length).sqrt();
        update(&mut point, |x| across * x);
        simd::axpy(1.0 - versine, direction, &mut point);
        point
    }
}

/// Draws 1 − μᵀx by Wood's (1994) rejection method. Every cosine is kept as its distance from 1,
/// which stays accurate however large κ is.
pub(super) fn versine(dimensions: usize, kappa: f64, rng: &mut impl Rng) -> f64 {
    let m = (dimensions - 1) as f64;
    let b = m / (2.0 * kappa + m.hypot(2.0 * kappa));
    if !b.is_normal() {
        return 0.0;
    }
    let peak = 2.0 * b / (1.0 + b);
    let gamma = Gamma::new(m / 2.0, 1.0).expect("a sphere has at least two dimensions");
    loop {
        let (first, second) = (gamma.sample(rng), gamma.sample(rng));
        let versine = (2.0 * b * first / (second + b * first)).min(2.0);
        let gap = versine - peak;
        let log_ratio = m * (gap * (1.0 - peak) / (peak * (2.0 - peak))).ln_1p() - kappa * gap;
        if log_ratio >= rng.random::<f64>().ln() {
            return versine;
        }
    }
}
