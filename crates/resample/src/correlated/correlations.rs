//! The correlations of many columns, a band of the matrix at a time.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2, ShapeBuilder};
use numerics::dense;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::links::Links;
use super::{Scale, missing_rows, normalize, ranks};

/// The most correlations that are held at once. A matrix that is no larger is computed only once.
const MOST_HELD: usize = 1 << 22;
/// Deciles are found from a histogram with this many bins.
const BINS: usize = 10_000;

/// A measure of correlation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Correlation {
    /// Of the values.
    #[default]
    Pearson,
    /// Of their ranks.
    Spearman,
}

/// Normalised columns and their correlations.
///
/// A missing value (NaN) counts as its column's mean, and a constant column is correlated with
/// none.
#[derive(Debug, Clone)]
pub struct Correlations {
    rows: usize,
    /// The normalised columns, end to end.
    units: Vec<f64>,
    /// Likewise their ranks, for Spearman's correlation.
    ranked: Option<Vec<f64>>,
    pub(super) scales: Vec<Scale>,
    /// Each column's rows with no value.
    pub(super) missing: Vec<Vec<usize>>,
    whole: OnceLock<Vec<f64>>,
    pub(super) links: OnceLock<Links>,
    pub(super) most_held: usize,
}

/// The correlations of some neighbouring columns with the first few columns, or with all.
pub(super) struct Band<'a> {
    columns: Range<usize>,
    entries: Cow<'a, [f64]>,
}

impl Band<'_> {
    /// Each of the band's columns, with its row of the matrix.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, &[f64])> {
        let width = self.entries.len() / self.columns.len();
        self.columns.clone().zip(self.entries.chunks_exact(width))
    }
}

impl Correlations {
    /// Normalises the columns.
    ///
    /// # Panics
    ///
    /// If they differ in length.
    pub fn new(
        columns: impl IntoIterator<Item = impl AsRef<[f64]>>,
        correlation: Correlation,
    ) -> Self {
        let (mut units, mut scales, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        let mut ranked = (correlation == Correlation::Spearman).then(Vec::new);
        let columns = columns.into_iter();
        let count = columns.size_hint().0;
        let append = |all: &mut Vec<f64>, column: &[f64]| {
            let start = all.len();
            all.reserve((count * column.len()).saturating_sub(start));
            all.extend_from_slice(column);
            normalize(&mut all[start..])
        };
        let mut rows = None;
        for column in columns {
            let column = column.as_ref();
            let expected = *rows.get_or_insert(column.len());
            assert_eq!(column.len(), expected, "columns have one length");
            scales.push(append(&mut units, column));
            missing.push(missing_rows(column));
            if let Some(ranked) = &mut ranked {
                append(ranked, &ranks(column));
            }
        }
        let rows = rows.unwrap_or(0);
        Self {
            rows,
            units,
            ranked,
            scales,
            missing,
            whole: OnceLock::new(),
            links: OnceLock::new(),
            most_held: MOST_HELD,
        }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.scales.len()
    }

    /// The normalised values of `column`.
    pub(super) fn unit(&self, column: usize) -> &[f64] {
        &self.units[column * self.rows..][..self.rows]
    }

    /// Those of all columns.
    pub(super) fn units(&self) -> ArrayView2<'_, f64> {
        self.matrix(&self.units, 0..self.columns())
    }

    /// The nine deciles of the |correlations| of all pairs, of R's type 7 and rounded down to four
    /// decimals. There are none unless two columns vary.
    pub fn deciles(&self) -> Vec<f64> {
        let mut at_most = vec![0_u64; BINS + 1];
        self.for_each_link(0.0, |_, _, r| {
            at_most[((r.abs() * BINS as f64) as usize).min(BINS)] += 1
        });
        for bin in 1..=BINS {
            at_most[bin] += at_most[bin - 1];
        }
        let Some(last) = at_most[BINS].checked_sub(1) else {
            return Vec::new();
        };
        let bin_of = |rank: u64| at_most.partition_point(|&pairs| pairs <= rank) as u64;
        let decile = |tenths: u64| {
            let (rank, beyond) = (last * tenths / 10, last * tenths % 10);
            let (below, above) = (bin_of(rank), bin_of(last.min(rank + 1)));
            (below + (above - below) * beyond / 10) as f64 / BINS as f64
        };
        (1..=9).map(decile).collect()
    }

    /// The matrix, from top to bottom.
    pub(super) fn bands(&self) -> impl Iterator<Item = Band<'_>> {
        self.spans().map(|span| self.band(span, self.columns()))
    }

    /// The same, where a row need not reach beyond the diagonal.
    pub(super) fn triangle(&self) -> impl Iterator<Item = Band<'_>> {
        self.spans().map(|span| self.band(span.clone(), span.end))
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let p = self.columns();
        let height = (self.most_held / p.max(1)).max(1);
        let starts = (0..p).step_by(height);
        starts.map(move |start| start..p.min(start + height))
    }

    /// The correlations of `columns` with the first `width` columns.
    fn band(&self, columns: Range<usize>, width: usize) -> Band<'_> {
        let compared = self.ranked.as_ref().unwrap_or(&self.units);
        let [own, first] = [columns.clone(), 0..width].map(|of| self.matrix(compared, of));
        let flat = |matrix: Array2<f64>| matrix.into_raw_vec_and_offset().0;
        let entries = match columns.len() == self.columns() {
            true => self.whole.get_or_init(|| flat(dense::gram(own))).into(),
            false => flat(dense::cross(own, first)).into(),
        };
        Band { columns, entries }
    }

    fn matrix<'a>(&self, all: &'a [f64], columns: Range<usize>) -> ArrayView2<'a, f64> {
        let entries = &all[columns.start * self.rows..columns.end * self.rows];
        ArrayView2::from_shape((self.rows, columns.len()).f(), entries).expect("whole columns")
    }
}
