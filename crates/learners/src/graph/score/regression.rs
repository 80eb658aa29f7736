//! The regression of every column on a few, from a correlation matrix.
//!
//! Loops over lanes use indices, since iterator adaptors are not sure to be inlined into
//! [`simd::vectorized`], and lose its instruction set if they are not.
#![expect(clippy::needless_range_loop, reason = "see above")]

use numerics::simd;

/// Added to the diagonal. It makes collinear data positive definite, so that they need no special
/// case and equivalent DAGs still score alike, and is far below any sampling error.
pub(super) const RIDGE: f64 = 1e-8;

/// How many columns, a *panel*, are solved for together in registers.
pub(super) const LANES: usize = 32;

/// The same for the factor's own columns, which are few.
const FACTOR_LANES: usize = numerics::LANES;

/// One row of a panel, aligned with the cache's lines.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub [f64; LANES]);

/// Numbers from which a panel's row can be read at any place, with zeros past their end.
pub(super) struct Padded<'a> {
    entries: &'a [f64],
    /// The last entries, and the zeros.
    end: Vec<f64>,
}

impl<'a> Padded<'a> {
    pub(super) fn new(entries: &'a [f64]) -> Self {
        let last = &entries[entries.len().saturating_sub(LANES)..];
        let end = [last, &[0.0; LANES]].concat();
        Self { entries, end }
    }

    #[inline(always)]
    pub(super) fn at(&self, start: usize) -> &[f64; LANES] {
        let from = match self.entries.len() - start {
            left @ ..LANES => &self.end[self.end.len() - LANES - left..],
            _ => &self.entries[start..],
        };
        from.first_chunk().expect("both are long enough")
    }
}

/// For each column of a solved panel, its sum of squares over the first rows and over the others.
///
/// If the panel held correlations with the factored variables, these are the variance that the
/// first variables explain, and what the others add to that.
pub(super) struct Squares {
    pub(super) head: [f64; LANES],
    pub(super) tail: [f64; LANES],
}

impl Squares {
    /// A bit for each column of unit variance, set if the tail explains more than `share` of what
    /// the head leaves.
    #[inline(always)]
    pub(super) fn exceeding(&self, share: f64) -> u32 {
        let mut bits = 0;
        for lane in 0..LANES {
            bits |= u32::from(self.tail[lane] > share * self.left_by_head(lane)) << lane;
        }
        bits
    }

    #[inline(always)]
    pub(super) fn left_by_head(&self, lane: usize) -> f64 {
        1.0 + RIDGE - self.head[lane]
    }
}

/// The Cholesky factor L of a small matrix with the ridge added. Unlike that of `numerics` it is
/// refilled in place, since searches compute millions.
#[derive(Debug, Default)]
pub(super) struct Factor {
    /// L's columns, `stride` apart, with reciprocals on the diagonal and anything above it.
    lower: Vec<f64>,
    stride: usize,
    size: usize,
}

impl Factor {
    /// Factors the symmetric matrix whose entries are `entry(i, j)`, for i ≤ j.
    pub(super) fn compute(&mut self, size: usize, entry: impl Fn(usize, usize) -> f64) {
        let stride = size.next_multiple_of(FACTOR_LANES);
        (self.size, self.stride) = (size, stride);
        self.lower.clear();
        self.lower.resize(size * stride, 0.0);
        for (i, column) in self.lower.chunks_exact_mut(stride).enumerate() {
            for j in i..size {
                column[j] = entry(i, j);
            }
        }
        simd::vectorized(
            #[inline(always)]
            || {
                for i in 0..size {
                    self.eliminate(i);
                }
            },
        );
    }

    /// Takes the earlier columns out of column `i`, and scales it.
    #[inline(always)]
    fn eliminate(&mut self, i: usize) {
        let (blocks, first) = (self.stride / FACTOR_LANES, i / FACTOR_LANES);
        let (earlier, rest) = self
            .lower
            .as_chunks_mut::<FACTOR_LANES>()
            .0
            .split_at_mut(i * blocks);
        let mut scale = 0.0;
        for block in first..blocks {
            let mut sums = rest[block];
            for j in 0..i {
                let weight = earlier[j * blocks + first][i % FACTOR_LANES];
                let source = earlier[j * blocks + block];
                for lane in 0..FACTOR_LANES {
                    sums[lane] -= weight * source[lane];
                }
            }
            rest[block] = sums;
            if block == first {
                scale = (rest[first][i % FACTOR_LANES].max(0.0) + RIDGE)
                    .sqrt()
                    .recip();
            }
            for lane in 0..FACTOR_LANES {
                rest[block][lane] = sums[lane] * scale;
            }
        }
        rest[first][i % FACTOR_LANES] = scale;
    }

    /// ln det of the covariance of the variables from `first` on, given those before it.
    pub(super) fn log_determinant_from(&self, first: usize) -> f64 {
        // No pivot exceeds 1/√ridge, so a product of this many is finite, and spares logarithms.
        let pivots =
            |start| (start..self.size.min(start + 64)).map(|i| self.lower[i * (self.stride + 1)]);
        let logs = (first..self.size)
            .step_by(64)
            .map(|start| pivots(start).product::<f64>().ln());
        -2.0 * logs.sum::<f64>()
    }

    /// The slopes of variable `response` on those before it, by back-substitution.
    pub(super) fn slopes(&self, response: usize, slopes: &mut Vec<f64>) {
        slopes.resize(response, 0.0);
        for i in (0..response).rev() {
            let column = &self.lower[i * self.stride..];
            let later: f64 = (i + 1..response).map(|j| column[j] * slopes[j]).sum();
            slopes[i] = (column[response] - later) * column[i];
        }
    }

    /// Solves LW = B for one panel of B, whose rows start at `load(i)`, and leaves W in `solved`.
    /// The head is the rows before `split`. Call it under [`simd::vectorized`].
    #[inline(always)]
    pub(super) fn solve<'a>(
        &self,
        split: usize,
        load: impl Fn(usize) -> &'a [f64; LANES],
        solved: &mut [Row],
    ) -> Squares {
        Squares {
            head: self.solve_rows(0..split, &load, solved),
            tail: self.solve_rows(split..self.size, &load, solved),
        }
    }

    #[inline(always)]
    fn solve_rows<'a>(
        &self,
        rows: std::ops::Range<usize>,
        load: &impl Fn(usize) -> &'a [f64; LANES],
        solved: &mut [Row],
    ) -> [f64; LANES] {
        let mut squares = [0.0; LANES];
        for i in rows {
            let mut row = *load(i);
            for j in 0..i {
                let (weight, earlier) = (self.lower[j * self.stride + i], &solved[j].0);
                for lane in 0..LANES {
                    row[lane] -= weight * earlier[lane];
                }
            }
            let scale = self.lower[i * self.stride + i];
            for lane in 0..LANES {
                row[lane] *= scale;
                squares[lane] += row[lane] * row[lane];
            }
            solved[i] = Row(row);
        }
        squares
    }
}

/// Adds `sign` times the products of the columns of `rows` to the upper triangle of `sums`. The rows
/// of both are `stride` apart, which is whole vectors.
pub(super) fn add_products(sums: &mut [f64], rows: &[f64], stride: usize, sign: f64) {
    let (blocks, sums) = (
        stride / FACTOR_LANES,
        sums.as_chunks_mut::<FACTOR_LANES>().0,
    );
    let (vectors, count) = (rows.as_chunks::<FACTOR_LANES>().0, rows.len() / stride);
    simd::vectorized(
        #[inline(always)]
        || {
            for i in 0..sums.len() / blocks {
                for block in i / FACTOR_LANES..blocks {
                    let mut sum = sums[i * blocks + block];
                    for row in 0..count {
                        let (weight, source) =
                            (sign * rows[row * stride + i], vectors[row * blocks + block]);
                        for lane in 0..FACTOR_LANES {
                            sum[lane] += weight * source[lane];
                        }
                    }
                    sums[i * blocks + block] = sum;
                }
            }
        },
    );
}
