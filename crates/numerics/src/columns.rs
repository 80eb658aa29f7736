//! Columns laid out for SIMD.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ShapeBuilder};

use crate::dense;

/// The numbers in a cache line, and in the widest SIMD register.
pub const LANES: usize = 8;

/// Columns of equal length, each starting on a cache line and padded to the next with zeros.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    numbers: Vec<f64>,
    start: usize,
    rows: usize,
    stride: usize,
    count: usize,
}

impl Columns {
    /// No columns yet, and room to [`push`](Self::push) `count`.
    pub fn with_capacity(rows: usize, count: usize) -> Self {
        let stride = stride(rows);
        let mut numbers = Vec::with_capacity(stride * count + LANES);
        let start = first_on_a_line(&numbers);
        numbers.resize(start, 0.0);
        Self {
            numbers,
            start,
            rows,
            stride,
            count: 0,
        }
    }

    /// Adds a column, which has a value for each row, and lends it.
    pub fn push(&mut self, column: impl Iterator<Item = f64>) -> &mut [f64] {
        let first = self.start + self.stride * self.count;
        self.numbers.truncate(first);
        self.numbers.extend(column);
        assert_eq!(self.numbers.len() - first, self.rows, "one value a row");
        self.numbers.resize(first + self.stride, 0.0);
        self.count += 1;
        &mut self.numbers[first..][..self.rows]
    }

    /// Takes a new shape, reusing the memory. The entries are left unspecified.
    pub fn reshape(&mut self, rows: usize, count: usize) {
        (self.rows, self.stride, self.count) = (rows, stride(rows), count);
        let needed = self.stride * count + LANES;
        if self.numbers.len() < needed {
            self.numbers = vec![0.0; needed];
        }
        self.start = first_on_a_line(&self.numbers);
        if self.stride > rows {
            let stride = self.stride;
            self.all_mut()
                .chunks_mut(stride)
                .for_each(|column| column[rows..].fill(0.0));
        }
    }

    /// The length of a column.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn count(&self) -> usize {
        self.count
    }

    /// A column.
    #[inline(always)]
    pub fn column(&self, j: usize) -> &[f64] {
        &self.padded(j)[..self.rows]
    }

    /// A column, to write.
    #[inline(always)]
    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        let (first, rows) = (j * self.stride, self.rows);
        &mut self.all_mut()[first..][..rows]
    }

    /// A column with its padding.
    #[inline(always)]
    pub fn padded(&self, j: usize) -> &[f64] {
        assert!(j < self.count, "column {j} was not computed");
        &self.numbers[self.start + j * self.stride..][..self.stride]
    }

    /// A column with its padding, which must stay zero, to write.
    #[inline(always)]
    pub fn padded_mut(&mut self, j: usize) -> &mut [f64] {
        &mut self.numbers[self.start + j * self.stride..][..self.stride]
    }

    /// Each column in turn, to write.
    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let (rows, stride) = (self.rows, self.stride);
        self.all_mut()
            .chunks_mut(stride)
            .map(move |column| &mut column[..rows])
    }

    /// All the padded columns, end to end.
    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [f64] {
        &mut self.numbers[self.start..][..self.stride * self.count]
    }

    /// Runs of rows that fit in a core's own cache, so that further passes over one are cheap.
    pub fn panels(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        const NUMBERS: usize = 1 << 16;
        const FEWEST_ROWS: usize = 512;
        let (rows, most) = (self.rows, (NUMBERS / self.count.max(1)).max(FEWEST_ROWS));
        let height = stride(rows.div_ceil(rows.div_ceil(most).max(1)));
        let firsts = (0..rows).step_by(height);
        firsts.map(move |first| first..rows.min(first + height))
    }

    /// Adds to each row of `out` the products of one column with each of `other`, whose rows are
    /// those of the [panel](Self::panels) that starts at `first`.
    pub fn add_cross(&self, first: usize, other: &Self, out: &mut Array2<f64>) {
        if !out.is_empty() {
            dense::add_cross(self.matrix(), first, other.matrix(), out);
        }
    }

    /// The product of each column with each.
    pub fn gram(&self) -> Array2<f64> {
        dense::gram(self.matrix())
    }

    fn matrix(&self) -> ArrayView2<'_, f64> {
        let numbers = &self.numbers[self.start..][..self.stride * self.count];
        ArrayView2::from_shape((self.stride, self.count).f(), numbers).expect("whole columns")
    }
}

fn stride(rows: usize) -> usize {
    rows.next_multiple_of(LANES).max(LANES)
}

/// A load that straddles two cache lines takes twice as long.
fn first_on_a_line(numbers: &[f64]) -> usize {
    numbers.as_ptr().align_offset(size_of::<[f64; LANES]>()) % LANES
}
