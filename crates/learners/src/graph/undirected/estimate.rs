//! The graphical lasso's W: a symmetric matrix whose rows are replaced in turn.
//!
//! Writing a column touches a cache line and a page in every row. So columns lag behind their rows,
//! and are written several at a time.

use std::ops::Range;

use super::kernels::replace;

/// The most columns that lag. Their rows should stay in the cache.
const MOST_LAGGING: usize = 16;

/// Columns stop lagging when refreshing rows for one step would copy this share of a column.
const MOST_REFRESHED: f64 = 0.125;

/// W within its components. The entries between them mean nothing.
pub(super) struct Estimate {
    entries: Vec<f64>,
    stride: usize,
    /// The places whose rows are newer than their columns.
    lagging: Range<usize>,
}

impl Estimate {
    pub(super) fn new(size: usize) -> Self {
        // An odd number of cache lines a row spreads a column over all of the cache's sets.
        let stride = (size.div_ceil(8) | 1) * 8;
        Self {
            entries: vec![0.0; size * stride],
            stride,
            lagging: 0..0,
        }
    }

    /// The distance between rows.
    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    /// The entries from the corner of `component` on. Refresh a row before reading it.
    pub(super) fn block(&self, component: &Range<usize>) -> &[f64] {
        &self.entries[component.start * (self.stride + 1)..]
    }

    /// One row, while no column lags.
    pub(super) fn row_mut(&mut self, place: usize) -> &mut [f64] {
        &mut self.entries[place * self.stride..][..self.stride]
    }

    /// Brings one row of the component that is being swept up to date.
    #[inline]
    pub(super) fn refresh(&mut self, place: usize) {
        let first = match self.lagging.contains(&place) {
            true => place + 1,
            false => self.lagging.start,
        };
        for newer in first..self.lagging.end {
            self.entries[place * self.stride + newer] = self.entries[newer * self.stride + place];
        }
    }

    /// Brings all its rows up to date.
    pub(super) fn catch_up(&mut self, component: &Range<usize>) {
        match self.lagging.len() {
            0 => {}
            1 => {
                let (newer, stride) = (self.lagging.start, self.stride);
                for place in component.clone() {
                    self.entries[place * stride + newer] = self.entries[newer * stride + place];
                }
            }
            _ => component.clone().for_each(|place| self.refresh(place)),
        }
        self.lagging = 0..0;
    }

    /// Replaces the sweep's next row and column, and returns the largest change. `read` is the
    /// number of rows that were refreshed to compute it.
    pub(super) fn replace(
        &mut self,
        component: &Range<usize>,
        place: usize,
        row: &[f64],
        read: usize,
    ) -> f64 {
        self.refresh(place);
        let change = replace(&mut self.row_mut(place)[component.clone()], row);
        self.lagging = place - self.lagging.len()..place + 1;
        let lagging = self.lagging.len();
        // A step like this one would copy `lagging * read` entries before it could start.
        let is_costly = (lagging * read) as f64 > MOST_REFRESHED * component.len() as f64;
        if lagging == MOST_LAGGING || is_costly {
            self.catch_up(component);
        }
        change
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refreshed_row_is_as_if_no_column_lagged() {
        const SIZE: usize = 200;
        let (component, mut estimate) = (3..SIZE, Estimate::new(SIZE));
        let mut plain = vec![[0.0; SIZE]; SIZE];
        for (sweep, read) in [0, 1, 5, 100].into_iter().enumerate() {
            for place in component.clone() {
                for other in component.clone().skip(place % 7).step_by(7) {
                    estimate.refresh(other);
                    assert_eq!(estimate.row_mut(other)[..SIZE], plain[other]);
                }
                for other in component.clone() {
                    let entry = ((sweep * SIZE + place) * SIZE + other) as f64;
                    (plain[place][other], plain[other][place]) = (entry, entry);
                }
                estimate.replace(&component, place, &plain[place][component.clone()], read);
            }
            estimate.catch_up(&component);
            assert!((0..SIZE).all(|place| estimate.row_mut(place)[..SIZE] == plain[place]));
        }
    }
}
