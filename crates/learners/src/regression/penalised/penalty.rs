//! The penalties, each as a function of one term's standardised coefficients b.

/// The least curvature of a column, whose rows may all have lost their weight.
pub(super) const ALL_BUT_FLAT: f64 = 1e-9;

/// What a term pays. The term's weight w is about the root of its number of columns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Penalty {
    /// λ(α‖b‖₁ + ½(1 − α)‖b‖²) (Zou and Hastie 2005).
    ElasticNet { alpha: f64 },
    /// λ(α‖b‖₁ + (1 − α)w‖b‖) (Simon et al. 2013).
    SparseGroup { alpha: f64 },
    /// λw‖b‖ (Yuan and Lin 2006).
    Group,
    /// Like the group lasso at 0, and flat from ‖b‖ = γλw (Breheny and Huang 2015).
    GroupMcp { gamma: f64 },
    /// The group lasso up to ‖b‖ = λw, and flat from γλw.
    GroupScad { gamma: f64 },
}

impl Penalty {
    /// Whether it depends on b through its length alone, so that a term's columns can be rotated.
    pub(super) fn is_spherical(self) -> bool {
        !matches!(self, Self::ElasticNet { .. } | Self::SparseGroup { .. })
    }

    /// The least curvature with which [`Self::shrink`] has one answer.
    pub(super) fn least_curvature(self) -> f64 {
        if self.is_convex() { ALL_BUT_FLAT } else { 1.0 }
    }

    pub(super) fn is_convex(self) -> bool {
        !matches!(self, Self::GroupMcp { .. } | Self::GroupScad { .. })
    }

    pub(super) fn value(self, b: &[f64], lambda: f64, weight: f64) -> f64 {
        let (size, slope) = (length(b), lambda * weight);
        let absolute = || lambda * b.iter().map(|b| b.abs()).sum::<f64>();
        match self {
            Self::ElasticNet { alpha } => {
                alpha * absolute() + (1.0 - alpha) * lambda * size * size / 2.0
            }
            Self::SparseGroup { alpha } => alpha * absolute() + (1.0 - alpha) * slope * size,
            Self::Group => slope * size,
            Self::GroupMcp { gamma } => {
                let size = size.min(gamma * slope);
                slope * size - size * size / (2.0 * gamma)
            }
            Self::GroupScad { gamma } => {
                let size = size.min(gamma * slope);
                slope * size - (size - slope).max(0.0).powi(2) / (2.0 * (gamma - 1.0))
            }
        }
    }

    /// Replaces z by the b that minimises ½·curvature·‖b‖² − zᵀb + the penalty.
    pub(super) fn shrink(self, z: &mut [f64], curvature: f64, lambda: f64, weight: f64) {
        if let Self::ElasticNet { alpha } | Self::SparseGroup { alpha } = self {
            let threshold = alpha * lambda;
            z.iter_mut()
                .for_each(|z| *z -= z.clamp(-threshold, threshold));
        }
        let (pull, slope) = (length(z), lambda * weight);
        let size = match self {
            Self::ElasticNet { alpha } => pull / (curvature + (1.0 - alpha) * lambda),
            Self::SparseGroup { alpha } => (pull - (1.0 - alpha) * slope) / curvature,
            Self::Group => (pull - slope) / curvature,
            Self::GroupMcp { gamma } | Self::GroupScad { gamma }
                if pull >= curvature * gamma * slope =>
            {
                pull / curvature
            }
            Self::GroupMcp { gamma } => (pull - slope) / (curvature - 1.0 / gamma),
            Self::GroupScad { .. } if pull <= (curvature + 1.0) * slope => {
                (pull - slope) / curvature
            }
            Self::GroupScad { gamma } => {
                (pull - slope * gamma / (gamma - 1.0)) / (curvature - 1.0 / (gamma - 1.0))
            }
        };
        let factor = if size > 0.0 { size / pull } else { 0.0 };
        z.iter_mut().for_each(|z| *z *= factor);
    }

    /// The λ below which a term at 0 with this gradient of the log-likelihood leaves 0.
    pub(super) fn entry(self, gradient: &[f64], weight: f64) -> f64 {
        match (self, gradient) {
            (Self::ElasticNet { alpha }, _) => {
                gradient.iter().fold(0.0, |most, g| g.abs().max(most)) / alpha
            }
            (_, [only]) => only.abs(),
            (Self::SparseGroup { alpha }, _) => sparse_group_entry(gradient, alpha, weight),
            _ => length(gradient) / weight,
        }
    }
}

/// The λ at which the gradient, soft-thresholded at αλ, has length (1 − α)wλ. The gap between the
/// two is convex and falls with λ, so Newton's steps approach its root from below.
fn sparse_group_entry(gradient: &[f64], alpha: f64, weight: f64) -> f64 {
    let slope = (1.0 - alpha) * weight;
    let largest = gradient.iter().fold(0.0, |most, g| g.abs().max(most));
    let mut lambda = largest / (alpha + slope);
    loop {
        let excess = gradient.iter().map(|g| (g.abs() - alpha * lambda).max(0.0));
        let (total, squares) = excess.fold((0.0, 0.0), |(a, b), x| (a + x, b + x * x));
        let size = f64::sqrt(squares);
        match (size - slope * lambda) / (alpha * total / size + slope) {
            step if step > 1e-12 * lambda => lambda += step,
            _ => return lambda,
        }
    }
}

pub(super) fn length(b: &[f64]) -> f64 {
    match b {
        [only] => only.abs(),
        _ => b.iter().map(|b| b * b).sum::<f64>().sqrt(),
    }
}
