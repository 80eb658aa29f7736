//! A column of a model's design, and sums over a list of them.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::{Array2, Axis};
use numerics::simd::axpy;

use super::Piecewise;

/// The values of a term's column in some rows.
#[derive(Debug, Clone)]
pub(crate) enum Column<'a> {
    Dense(Cow<'a, [f64]>),
    /// One of a wide term's. In any list, they all stand together and in order.
    Part(Arc<Piecewise>, usize),
}

/// A dense column, or all the columns of a wide term.
pub(crate) enum Run<'a> {
    Dense(&'a [f64]),
    Wide(&'a Piecewise),
}

impl<'a> Column<'a> {
    /// All the columns of `term`.
    pub(crate) fn parts(term: Piecewise) -> impl Iterator<Item = Self> {
        let term = Arc::new(term);
        (0..term.width()).map(move |j| Self::Part(Arc::clone(&term), j))
    }

    pub(crate) fn borrowed(&self) -> Column<'_> {
        match self {
            Self::Dense(values) => Column::Dense(Cow::Borrowed(values)),
            Self::Part(term, j) => Column::Part(Arc::clone(term), *j),
        }
    }

    /// The values of an input, or of a column of a narrow term.
    pub(crate) fn dense(&self) -> &[f64] {
        match self {
            Self::Dense(values) => values,
            Self::Part(..) => unreachable!("only wide terms are kept in pieces"),
        }
    }

    pub(crate) fn into_values(self) -> Cow<'a, [f64]> {
        match self {
            Self::Dense(values) => values,
            Self::Part(term, j) => {
                let (mut unit, mut values) = (vec![0.0; term.width()], vec![0.0; term.rows()]);
                unit[j] = 1.0;
                term.add_to(&unit, &mut values);
                values.into()
            }
        }
    }

    /// Its least and its greatest value, or for part of a spline nearly those.
    pub(crate) fn range(&self) -> [f64; 2] {
        match self {
            Self::Dense(values) => super::range(values),
            Self::Part(term, j) => term.range(*j),
        }
    }
}

/// The runs of `columns`, each with the position of its first.
pub(crate) fn runs<'a>(columns: &'a [Column]) -> impl Iterator<Item = (usize, Run<'a>)> {
    let run = |(first, column): (usize, &'a Column)| match column {
        Column::Dense(values) => Some((first, Run::Dense(values))),
        Column::Part(term, j) => (*j == 0).then(|| (first, Run::Wide(term))),
    };
    columns.iter().enumerate().filter_map(run)
}

/// Adds a combination of `columns` to a linear predictor. Fitting and predicting both sum in this
/// way, and so agree to the last bit.
pub(crate) fn accumulate(coefficients: &[f64], columns: &[Column], eta: &mut [f64]) {
    for (first, run) in runs(columns) {
        match run {
            Run::Dense(values) => axpy(coefficients[first], values, eta),
            Run::Wide(term) => term.add_to(&coefficients[first..], eta),
        }
    }
}

/// The mean of each column.
pub(crate) fn means(columns: &[Column]) -> Vec<f64> {
    let means = |(_, run)| match run {
        Run::Dense(values) => vec![super::mean(values)],
        Run::Wide(term) => term.sums(&vec![(term.rows() as f64).recip(); term.rows()]),
    };
    runs(columns).flat_map(means).collect()
}

/// Each column times `values`, summed within each of some `groups`: a row for each group.
pub(crate) fn sums_by_group(columns: &[Column], values: &[f64], groups: &Piecewise) -> Array2<f64> {
    let (mut sums, mut dense) = (Array2::zeros((groups.width(), columns.len())), Vec::new());
    for (first, run) in runs(columns) {
        match run {
            Run::Dense(column) => dense.push((first, column)),
            Run::Wide(term) => sums
                .slice_axis_mut(Axis(1), (first..first + term.width()).into())
                .assign(&groups.products(values, term)),
        }
    }
    let (places, dense): (Vec<usize>, Vec<&[f64]>) = dense.into_iter().unzip();
    for (j, own) in places
        .into_iter()
        .zip(groups.dense_products(values, &dense).rows())
    {
        sums.column_mut(j).assign(&own);
    }
    sums
}
