//! Turning one variable into columns: a line, indicators, a polynomial or a spline.

mod b_splines;
pub(crate) mod column;
mod penalised;
mod piecewise;
mod polynomial;
mod spline;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use column::Column;
pub(crate) use penalised::wave_df;
pub(crate) use piecewise::Piecewise;
pub(crate) use polynomial::Polynomial;
pub(crate) use spline::{Placement, Spline};

/// How much of a variable a term holds. The reduced form leaves out what a marginal term already
/// provides: a factor's first level, or the line of a smooth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Span {
    Full,
    Reduced,
}

/// All that the training rows fixed about a variable's columns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Basis {
    Line(Scaling),
    /// An indicator for each level. The variable's values are positions among the levels.
    Levels(Vec<String>),
    Polynomial(Polynomial),
    Spline(Spline),
    /// One argument of a polynomial in several: a constant, and then its own polynomial.
    Joint(Polynomial),
    /// `pbc`: a sine and a cosine, and then the penalised columns.
    Cyclic(Spline),
    /// Any other smoother: a line, and then the columns of its penalised departure from that line.
    Smooth {
        line: Scaling,
        curve: Spline,
    },
}

impl Basis {
    /// The number of columns.
    pub(crate) fn width(&self, span: Span) -> usize {
        let left_out = usize::from(span == Span::Reduced);
        match self {
            Self::Line(_) => 1,
            Self::Levels(levels) => levels.len().saturating_sub(left_out),
            Self::Polynomial(polynomial) => polynomial.degree(),
            Self::Joint(polynomial) => polynomial.degree() + 1,
            Self::Spline(spline) | Self::Cyclic(spline) => spline.width(),
            Self::Smooth { curve, .. } => curve.width() + 1 - left_out,
        }
    }

    /// The number of its last columns that have a penalty.
    pub(crate) fn penalised(&self) -> usize {
        match self {
            Self::Smooth { curve, .. } => curve.width(),
            Self::Cyclic(curve) => curve.width().saturating_sub(2),
            _ => 0,
        }
    }

    /// Whether it is defined only at the values that were seen. A comparison is defined at any.
    pub(crate) fn is_discrete(&self) -> bool {
        matches!(self, Self::Levels(all) if !all.iter().any(|level| level == "TRUE"))
    }

    /// Whether it cannot be in an interaction.
    pub(crate) fn stands_alone(&self) -> bool {
        matches!(self, Self::Joint(_) | Self::Cyclic(_) | Self::Smooth { .. })
    }

    /// The columns at the values `x`.
    pub(crate) fn columns(&self, x: &[f64], span: Span) -> Vec<Vec<f64>> {
        let left_out = usize::from(span == Span::Reduced);
        match self {
            Self::Line(scaling) => vec![scaling.apply(x)],
            Self::Levels(levels) => (left_out..levels.len())
                .map(|level| x.iter().map(|&x| f64::from(x == level as f64)).collect())
                .collect(),
            Self::Polynomial(polynomial) => polynomial.columns(x),
            Self::Joint(polynomial) => [vec![vec![1.0; x.len()]], polynomial.columns(x)].concat(),
            Self::Spline(spline) | Self::Cyclic(spline) => spline.columns(x),
            Self::Smooth { line, curve } => {
                let line = (span == Span::Full).then(|| line.apply(x));
                line.into_iter().chain(curve.columns(x)).collect()
            }
        }
    }

    /// Whether it has a [piecewise](Self::piecewise) form, and if so whether that is a spline.
    pub(crate) fn has_cubic_pieces(&self) -> Option<bool> {
        match self {
            Self::Line(_) | Self::Levels(_) => Some(false),
            Self::Polynomial(_) | Self::Joint(_) => None,
            Self::Spline(curve) | Self::Cyclic(curve) | Self::Smooth { curve, .. } => {
                curve.is_at_most_cubic().then_some(true)
            }
        }
    }

    /// The same columns in pieces. Where `x` is not finite, they hold anything.
    pub(crate) fn piecewise(&self, x: &[f64], span: Span) -> Piecewise {
        match self {
            Self::Line(scaling) => Piecewise::line(scaling.apply(x)),
            Self::Levels(levels) => {
                let positions = x.iter().map(|&x| x as u32).collect();
                Piecewise::indicators(positions, levels.len(), levels.len() - self.width(span))
            }
            Self::Spline(spline) | Self::Cyclic(spline) => spline.piecewise(x, None),
            Self::Smooth { line, curve } => {
                curve.piecewise(x, (span == Span::Full).then_some(*line))
            }
            Self::Polynomial(_) | Self::Joint(_) => unreachable!("a polynomial has no pieces"),
        }
    }

    /// What R appends to the variable's label to name each column.
    pub(crate) fn suffixes(&self, span: Span) -> Vec<String> {
        let width = self.width(span);
        let numbered = |count| (1..=count).map(|column: usize| column.to_string());
        match self {
            Self::Levels(levels) => levels[levels.len() - width..].to_vec(),
            Self::Smooth { curve, .. } => {
                let line = (span == Span::Full).then(String::new);
                line.into_iter().chain(numbered(curve.width())).collect()
            }
            Self::Joint(_) => (0..width).map(|power| power.to_string()).collect(),
            Self::Cyclic(_) => {
                let waves = ["sin", "cos"].map(String::from).into_iter();
                waves.chain(numbered(self.penalised())).collect()
            }
            _ if width == 1 => vec![String::new()],
            _ => numbered(width).collect(),
        }
    }

    /// Whether the first column is the variable itself.
    pub(crate) fn starts_with_variable(&self, span: Span) -> bool {
        matches!(
            (self, span),
            (Self::Line(line), _) | (Self::Smooth { line, .. }, Span::Full) if *line == Scaling::NONE
        )
    }

    /// Whether a basis that was read from a file can be evaluated.
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Line(_) | Self::Levels(_) => true,
            Self::Polynomial(polynomial) | Self::Joint(polynomial) => {
                polynomial.degree() <= crate::limits::DEGREE
            }
            Self::Spline(curve) | Self::Cyclic(curve) | Self::Smooth { curve, .. } => {
                curve.is_sound()
            }
        }
    }
}

/// The map x ↦ (x − centre) / scale.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaling {
    pub centre: f64,
    pub scale: f64,
}

impl Scaling {
    pub(crate) const NONE: Self = Self {
        centre: 0.0,
        scale: 1.0,
    };

    /// By the mean and the standard deviation of `x`.
    pub(crate) fn standard(x: &[f64]) -> Self {
        let centre = mean(x);
        let squares: f64 = x.iter().map(|x| (x - centre).powi(2)).sum();
        let deviation = (squares / (x.len() as f64 - 1.0)).sqrt();
        let scale = if deviation.is_normal() {
            deviation
        } else {
            1.0
        };
        Self { centre, scale }
    }

    fn apply(self, x: &[f64]) -> Vec<f64> {
        x.iter().map(|x| (x - self.centre) / self.scale).collect()
    }
}

pub(crate) fn mean(x: &[f64]) -> f64 {
    numerics::simd::sum(x) / x.len() as f64
}

/// R's default quantile of values in ascending order.
pub(crate) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let below = sorted[place as usize];
    below + place.fract() * (sorted[place.ceil() as usize] - below)
}

/// The least and the greatest of `x`.
pub(crate) fn range(x: &[f64]) -> [f64; 2] {
    let lower = |a: f64, b: f64| if b < a { b } else { a };
    let higher = |a: f64, b: f64| if b > a { b } else { a };
    // Separate extremes for each place in a chunk can share a SIMD register.
    let (chunks, rest) = x.as_chunks::<8>();
    let (lows, highs) = numerics::simd::vectorized(
        #[inline(always)]
        || {
            let (mut lows, mut highs) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
            for chunk in chunks {
                for lane in 0..8 {
                    lows[lane] = lower(lows[lane], chunk[lane]);
                    highs[lane] = higher(highs[lane], chunk[lane]);
                }
            }
            (lows, highs)
        },
    );
    [
        rest.iter().chain(&lows).copied().fold(f64::INFINITY, lower),
        rest.iter()
            .chain(&highs)
            .copied()
            .fold(f64::NEG_INFINITY, higher),
    ]
}

/// The number of distinct values in `x`, counted no further than `most`.
pub(crate) fn distinct(x: &[f64], most: usize) -> usize {
    let mut seen = Vec::new();
    for value in x {
        if seen.len() == most {
            break;
        }
        if !seen.contains(value) {
            seen.push(*value);
        }
    }
    seen.len()
}
