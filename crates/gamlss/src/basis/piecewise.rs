//! Wide terms without their columns.
//!
//! A factor, a spline and their products with each other and with numbers are all piecewise
//! polynomials: a row lies in one piece, in which each column is a cubic in the row's place. So a
//! row takes a few bytes however wide the term is, and the products of two terms follow from the
//! moments of the places in each pair of pieces.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::Array2;
use numerics::simd::{axpy, vectorized};

/// The coefficients of 1, t, t² and t³.
pub(super) type Cubic = [f64; 4];

/// The columns that do not vanish in a piece, each with its polynomial there.
pub(super) type Piece = Vec<(usize, Cubic)>;

/// Some columns, as polynomials in pieces.
#[derive(Debug, Clone)]
pub(crate) struct Piecewise {
    rows: Arc<Rows>,
    pieces: Vec<Piece>,
    width: usize,
}

/// Where the rows lie.
#[derive(Debug, Clone, Default)]
pub(super) struct Rows {
    pub pieces: Vec<u32>,
    /// Each row's t, unless all polynomials are constants.
    pub places: Option<Vec<f64>>,
    /// A factor of all columns, and its least and greatest value.
    pub scales: Option<(Vec<f64>, [f64; 2])>,
}

impl Piecewise {
    pub(super) fn new(rows: Rows, pieces: Vec<Piece>, width: usize) -> Self {
        let rows = Arc::new(rows);
        Self {
            rows,
            pieces,
            width,
        }
    }

    /// An indicator for each of `count` levels, but for the first few that are `left_out`.
    pub(crate) fn indicators(levels: Vec<u32>, count: usize, left_out: usize) -> Self {
        let piece = |level: usize| {
            Vec::from_iter(
                level
                    .checked_sub(left_out)
                    .map(|j| (j, [1.0, 0.0, 0.0, 0.0])),
            )
        };
        let rows = Rows {
            pieces: levels,
            ..Rows::default()
        };
        Self::new(rows, (0..count).map(piece).collect(), count - left_out)
    }

    /// The one column `x`.
    pub(super) fn line(x: Vec<f64>) -> Self {
        let (pieces, range) = (vec![0; x.len()], super::range(&x));
        let rows = Rows {
            pieces,
            places: None,
            scales: Some((x, range)),
        };
        Self::new(rows, vec![vec![(0, [1.0, 0.0, 0.0, 0.0])]], 1)
    }

    /// The product of each of its columns with each of `other`, with its own varying fastest. At
    /// most one of the two may be a spline.
    pub(crate) fn times(self, other: Self) -> Self {
        let [own, second] = [self.rows, other.rows].map(Arc::unwrap_or_clone);
        let count = self.pieces.len() as u32;
        let both = own.pieces.iter().zip(&second.pieces);
        let scales = own
            .scales
            .into_iter()
            .chain(second.scales)
            .reduce(|(a, _), (b, _)| {
                let product = Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * b));
                let range = super::range(&product);
                (product, range)
            });
        let rows = Rows {
            pieces: both.map(|(a, b)| a + count * b).collect(),
            places: own.places.or(second.places),
            scales,
        };
        let column = |(i, a): &(usize, Cubic), (j, b): &(usize, Cubic)| {
            let product = std::array::from_fn(|k| (0..=k).map(|l| a[l] * b[k - l]).sum());
            (i + self.width * j, product)
        };
        let piece = |a: &Piece, b: &Piece| -> Piece {
            let pairs = b.iter().flat_map(|b| a.iter().map(move |a| (a, b)));
            pairs.map(|(a, b)| column(a, b)).collect()
        };
        let pairs = other
            .pieces
            .iter()
            .flat_map(|b| self.pieces.iter().map(move |a| (a, b)));
        let pieces = pairs.map(|(a, b)| piece(a, b)).collect();
        Self::new(rows, pieces, self.width * other.width)
    }

    /// The same columns in another `order`.
    pub(crate) fn reordered(mut self, order: &[usize]) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(new, &old)| places[old] = new);
        self.pieces
            .iter_mut()
            .flatten()
            .for_each(|(j, _)| *j = places[*j]);
        self
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows.pieces.len()
    }

    /// Makes a column 0.
    pub(crate) fn clear(&mut self, column: usize) {
        (self.pieces.iter_mut()).for_each(|piece| piece.retain(|(j, _)| *j != column));
    }

    /// Takes their `means` off the columns that vanish in no piece, and returns what each has lost.
    /// The others have no arbitrary origin.
    pub(crate) fn centre(&mut self, mut means: Vec<f64>) -> Vec<f64> {
        let mut counts = vec![0; self.width];
        self.pieces
            .iter()
            .flatten()
            .for_each(|(j, _)| counts[*j] += 1);
        for (mean, count) in means.iter_mut().zip(counts) {
            if count < self.pieces.len() || self.rows.scales.is_some() {
                *mean = 0.0;
            }
        }
        (self.pieces.iter_mut().flatten()).for_each(|(j, cubic)| cubic[0] -= means[*j]);
        means
    }

    /// Roughly the least and the greatest value of a column: those in the middles of the pieces.
    pub(crate) fn range(&self, column: usize) -> [f64; 2] {
        let scales = self
            .rows
            .scales
            .as_ref()
            .map_or([1.0; 2], |(_, range)| *range);
        let middle = |piece: &Piece| {
            piece
                .iter()
                .find(|(j, _)| *j == column)
                .map_or(0.0, |of| of.1[0])
        };
        let ends = self
            .pieces
            .iter()
            .map(middle)
            .flat_map(|value| scales.map(|scale| scale * value));
        super::range(&Vec::from_iter(ends))
    }

    /// Adds its columns times their `coefficients` to `eta`.
    pub(crate) fn add_to(&self, coefficients: &[f64], eta: &mut [f64]) {
        let sum = |piece: &Piece| {
            let add = |sum: Cubic, (j, own): &(usize, Cubic)| {
                std::array::from_fn(|k| sum[k] + coefficients[*j] * own[k])
            };
            piece.iter().fold([0.0; 4], add)
        };
        let cubics: Vec<Cubic> = self.pieces.iter().map(sum).collect();
        let Rows {
            pieces,
            places,
            scales,
        } = &*self.rows;
        for (row, (eta, &piece)) in eta.iter_mut().zip(pieces).enumerate() {
            let [a, b, c, d] = cubics[piece as usize];
            let value = places
                .as_ref()
                .map_or(a, |t| a + t[row] * (b + t[row] * (c + t[row] * d)));
            *eta += scales
                .as_ref()
                .map_or(value, |(scales, _)| scales[row] * value);
        }
    }

    /// Each column times `values`.
    pub(crate) fn sums(&self, values: &[f64]) -> Vec<f64> {
        let (values, own) = (self.scaled(values.into()), &*self.rows);
        let piece = |row: usize| own.pieces[row] as usize;
        let count = self.pieces.len();
        let one = |_| [1.0];
        let moments = match &own.places {
            Some(t) => tally(&values, count, piece, one, |row| powers(t[row])),
            None => tally(&values, count, piece, one, one),
        };
        let mut sums = vec![0.0; self.width];
        (0..count).for_each(|piece| self.spread(piece, moments.row(piece, 0), &mut sums));
        sums
    }

    /// Σ w·a·b at `[i, j]`, for column i of the `dense` ones and its own column j.
    pub(crate) fn dense_products(&self, weights: &[f64], dense: &[&[f64]]) -> Array2<f64> {
        let (weights, count) = (self.scaled(weights.into()), self.pieces.len());
        let mut out = Array2::zeros((dense.len(), self.width));
        let mut lanes = out
            .as_slice_mut()
            .expect("row-major")
            .chunks_exact_mut(self.width);
        let mut record = |moments: Moments| {
            for (i, lane) in (0..moments.shape[0]).zip(&mut lanes) {
                (0..count).for_each(|piece| self.spread(piece, moments.row(piece, i), lane));
            }
        };
        let (fours, rest) = dense.as_chunks::<4>();
        fours
            .iter()
            .for_each(|&four| record(self.moments(&weights, four)));
        rest.iter()
            .for_each(|&one| record(self.moments(&weights, [one])));
        out
    }

    /// Σ w·a·b at `[i, j]`, for its own column i and column j of `other`.
    pub(crate) fn products(&self, weights: &[f64], other: &Self) -> Array2<f64> {
        let (weights, a, b) = (
            other.scaled(self.scaled(weights.into())),
            &*self.rows,
            &*other.rows,
        );
        // A term meets itself only within a piece.
        let is_same = Arc::ptr_eq(&self.rows, &other.rows);
        let stride = if is_same { 0 } else { other.pieces.len() };
        let count = self.pieces.len() * stride.max(1);
        let cell = |row: usize| a.pieces[row] as usize * stride + b.pieces[row] as usize;
        let one = |_| [1.0];
        let moments = match (&a.places, &b.places) {
            (Some(s), Some(t)) => tally(&weights, count, cell, |i| powers(s[i]), |i| powers(t[i])),
            (Some(s), None) => tally(&weights, count, cell, |i| powers(s[i]), one),
            (None, Some(t)) => tally(&weights, count, cell, one, |i| powers(t[i])),
            (None, None) => tally(&weights, count, cell, one, one),
        };
        let (mut out, mut lane) = (
            Array2::zeros((self.width, other.width)),
            vec![0.0; other.width],
        );
        for (first, columns) in self.pieces.iter().enumerate() {
            for power in 0..moments.shape[0] {
                lane.fill(0.0);
                for second in if is_same { first..first + 1 } else { 0..stride } {
                    other.spread(
                        second,
                        moments.row(first * stride + second, power),
                        &mut lane,
                    );
                }
                for (i, cubic) in columns {
                    axpy(
                        cubic[power],
                        &lane,
                        out.row_mut(*i).into_slice().expect("row-major"),
                    );
                }
            }
        }
        out
    }

    /// In each piece, the sums of each of the `dense` columns times the powers of t.
    fn moments<const N: usize>(&self, weights: &[f64], dense: [&[f64]; N]) -> Moments {
        let (own, count) = (&*self.rows, self.pieces.len());
        let piece = |row: usize| own.pieces[row] as usize;
        let values = |row: usize| std::array::from_fn::<_, N, _>(|i| dense[i][row]);
        match &own.places {
            Some(t) => tally(weights, count, piece, values, |row| powers(t[row])),
            None => tally(weights, count, piece, values, |_| [1.0]),
        }
    }

    fn scaled<'a>(&self, weights: Cow<'a, [f64]>) -> Cow<'a, [f64]> {
        match &self.rows.scales {
            Some((scales, _)) => weights
                .iter()
                .zip(scales)
                .map(|(w, scale)| w * scale)
                .collect(),
            None => weights,
        }
    }

    /// Adds to each column's sum what it gets from the sums of the powers of t in one `piece`.
    #[inline]
    fn spread(&self, piece: usize, moments: &[f64], sums: &mut [f64]) {
        for (j, [a, b, c, d]) in &self.pieces[piece] {
            sums[*j] += match moments {
                [p, q, r, s] => a * p + b * q + c * r + d * s,
                _ => a * moments[0],
            };
        }
    }
}

/// A small matrix of sums for each cell.
struct Moments {
    sums: Vec<f64>,
    shape: [usize; 2],
}

impl Moments {
    fn row(&self, cell: usize, row: usize) -> &[f64] {
        &self.sums[(cell * self.shape[0] + row) * self.shape[1]..][..self.shape[1]]
    }
}

#[inline(always)]
fn powers(t: f64) -> Cubic {
    [1.0, t, t * t, t * t * t]
}

/// Sums each row's weight times the outer product of its `left` and `right` values in its `cell`.
#[inline(always)]
#[expect(
    clippy::needless_range_loop,
    reason = "only what is inlined gets the instruction set"
)]
fn tally<const A: usize, const B: usize>(
    weights: &[f64],
    cells: usize,
    cell: impl Fn(usize) -> usize,
    left: impl Fn(usize) -> [f64; A],
    right: impl Fn(usize) -> [f64; B],
) -> Moments {
    let mut sums = vec![[[0.0; B]; A]; cells];
    vectorized(
        #[inline(always)]
        || {
            for row in 0..weights.len() {
                let (own, left, mut right) = (&mut sums[cell(row)], left(row), right(row));
                for b in 0..B {
                    right[b] *= weights[row];
                }
                // In a copy, the sums are plainly apart from the inputs, and so share registers.
                let mut next = *own;
                for a in 0..A {
                    for b in 0..B {
                        next[a][b] += left[a] * right[b];
                    }
                }
                *own = next;
            }
        },
    );
    Moments {
        sums: sums.into_flattened().into_flattened(),
        shape: [A, B],
    }
}
