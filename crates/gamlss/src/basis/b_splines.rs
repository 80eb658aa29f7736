//! B-splines and their derivatives, by the recurrences of de Boor (1978, chapter X).

use crate::limits;

/// The B-splines of one degree on a non-decreasing sequence of knots.
#[derive(Clone, Copy)]
pub(super) struct BSplines<'a> {
    pub knots: &'a [f64],
    pub degree: usize,
}

/// The values of the `degree + 1` B-splines that do not vanish at a point.
pub(super) struct Local {
    /// The position of the first of them.
    pub first: usize,
    pub values: [f64; limits::DEGREE + 1],
}

impl BSplines<'_> {
    pub(super) fn count(self) -> usize {
        self.knots.len() - self.degree - 1
    }

    /// The interval on which they sum to 1.
    pub(super) fn boundary(self) -> [f64; 2] {
        [self.knots[self.degree], self.knots[self.count()]]
    }

    /// The first of those that do not vanish at `x`, which also numbers the interval that holds it.
    pub(super) fn first_at(self, x: f64) -> usize {
        let high = self.boundary()[1];
        let interior = &self.knots[self.degree + 1..self.count()];
        interior.partition_point(|&knot| knot <= x && knot < high)
    }

    /// The given derivative at `x`. Beyond the boundary, the outermost polynomial pieces go on.
    pub(super) fn at(self, x: f64, derivative: usize) -> Local {
        let Self { knots, degree } = self;
        let first = self.first_at(x);
        let piece = first + degree;
        let mut values = [0.0; limits::DEGREE + 1];
        values[0] = 1.0;
        for order in 1..=degree {
            let mut carried = 0.0;
            for (i, value) in values[..order].iter_mut().enumerate() {
                let (left, right) = (knots[piece + i + 1 - order], knots[piece + i + 1]);
                let (falling, rising) = if order + derivative > degree {
                    (-(order as f64), order as f64)
                } else {
                    (right - x, x - left)
                };
                let share = *value / (right - left);
                *value = carried + falling * share;
                carried = rising * share;
            }
            values[order] = carried;
        }
        Local { first, values }
    }

    /// The values at `x`, continued beyond the boundary along their tangents.
    pub(super) fn with_linear_tails(self, x: f64) -> Local {
        let [low, high] = self.boundary();
        let inside = x.max(low).min(high);
        let mut local = self.at(inside, 0);
        if x != inside {
            let slopes = self.at(inside, 1).values;
            for (value, slope) in local.values.iter_mut().zip(slopes) {
                *value += (x - inside) * slope;
            }
        }
        local
    }
}

/// The [`Local`] values in many rows.
pub(super) struct Rows {
    firsts: Vec<usize>,
    /// Row by row.
    values: Vec<f64>,
    order: usize,
}

impl Rows {
    pub(super) fn new(degree: usize, locals: impl ExactSizeIterator<Item = Local>) -> Self {
        let order = degree + 1;
        let mut values = Vec::with_capacity(locals.len() * order);
        let first = |local: Local| {
            values.extend_from_slice(&local.values[..order]);
            local.first
        };
        let firsts = locals.map(first).collect();
        Self {
            firsts,
            values,
            order,
        }
    }

    pub(super) fn each(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.firsts
            .iter()
            .copied()
            .zip(self.values.chunks_exact(self.order))
    }

    /// In each row, the sum of the B-splines times their `coefficients`.
    pub(super) fn combine(&self, coefficients: &[f64]) -> Vec<f64> {
        let sum = |(first, values): (usize, &[f64])| match (&coefficients[first..], values) {
            ([a, b, c, d, ..], [p, q, r, s]) => a * p + b * q + c * r + d * s,
            (own, _) => own.iter().zip(values).map(|(c, b)| c * b).sum(),
        };
        self.each().map(sum).collect()
    }
}
