//! Columns of one length, laid out for SIMD.

use ndarray::{Array2, ArrayView2, ShapeBuilder};
use numerics::dense;

/// The numbers in a cache line. A load that straddles two lines takes twice as long.
const LINE: usize = 8;

/// Columns that each start on a cache line, and are padded to the next with zeros.
#[derive(Debug, Clone)]
pub(super) struct Columns {
    rows: usize,
    stride: usize,
    /// Where the first column starts.
    start: usize,
    values: Vec<f64>,
}

impl Columns {
    /// Room for `count` columns.
    pub(super) fn with_capacity(rows: usize, count: usize) -> Self {
        let stride = rows.next_multiple_of(LINE).max(LINE);
        let mut values: Vec<f64> = Vec::with_capacity(stride * count + LINE);
        let start = values.as_ptr().align_offset(size_of::<[f64; LINE]>()) % LINE;
        values.resize(start, 0.0);
        Self {
            rows,
            stride,
            start,
            values,
        }
    }

    /// Adds a column, which has a value for each row, and lends it.
    pub(super) fn push(&mut self, column: impl Iterator<Item = f64>) -> &mut [f64] {
        let first = self.values.len();
        self.values.extend(column);
        assert_eq!(self.values.len() - first, self.rows, "one value a row");
        self.values.resize(first + self.stride, 0.0);
        &mut self.values[first..][..self.rows]
    }

    pub(super) fn get(&self, column: usize) -> &[f64] {
        &self.values[self.start + column * self.stride..][..self.rows]
    }

    pub(super) fn get_mut(&mut self, column: usize) -> &mut [f64] {
        &mut self.values[self.start + column * self.stride..][..self.rows]
    }

    /// The product of each column with each of `other`, in a row.
    pub(super) fn cross(&self, other: &Self) -> Array2<f64> {
        dense::cross(self.padded(), other.padded())
    }

    /// The product of each column with each.
    pub(super) fn gram(&self) -> Array2<f64> {
        dense::gram(self.padded())
    }

    fn padded(&self) -> ArrayView2<'_, f64> {
        let values = &self.values[self.start..];
        let shape = (self.stride, values.len() / self.stride);
        ArrayView2::from_shape(shape.f(), values).expect("whole columns")
    }
}
