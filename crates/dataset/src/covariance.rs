//! A covariance matrix in place of the rows.

use ndarray::{Array2, ArrayView2, Axis};

use crate::options::{Keep, Kind};
use crate::screen::{LeftOut, Remarks};
use crate::wording::{count, quote};
use crate::{Data, Error, Loaded, ReadOptions, names};

/// How far rounding may take a correlation past ±1, or from its mirror image.
const ROUNDING: f64 = 1e-6;

/// A symmetric covariance or correlation matrix, with its variables' names and its sample size.
#[derive(Debug, Clone, PartialEq)]
pub struct Covariance {
    names: Vec<String>,
    rows: usize,
    matrix: Array2<f64>,
}

impl Covariance {
    /// Checks that the matrix is symmetric, with positive variances and correlations within ±1.
    pub fn new(names: Vec<String>, rows: usize, mut matrix: Array2<f64>) -> Result<Self, Error> {
        let fail = |problem: String| Err(Error::Data(problem));
        names::check_distinct(names.iter().map(String::as_str))?;
        if names.is_empty() || matrix.dim() != (names.len(), names.len()) {
            return fail(
                "a covariance matrix needs one or more names, and a row and a column for each"
                    .into(),
            );
        }
        if rows < 2 {
            return fail(format!(
                "the sample size cannot be {rows}; give the number of rows behind the matrix"
            ));
        }
        for (i, name) in names.iter().enumerate() {
            if !(matrix[[i, i]].is_finite() && matrix[[i, i]] > 0.0) {
                return fail(format!(
                    "the variance of {} is not a positive number; correct it",
                    quote(name)
                ));
            }
            for (j, other) in names[..i].iter().enumerate() {
                let scale = matrix[[i, i]].sqrt() * matrix[[j, j]].sqrt();
                let is_valid = matrix[[i, j]].abs() <= scale * (1.0 + ROUNDING)
                    && (matrix[[i, j]] - matrix[[j, i]]).abs() <= scale * ROUNDING;
                if !is_valid {
                    return fail(format!(
                        "the covariance of {} and {} is not one value with a correlation within ±1; correct it",
                        quote(other),
                        quote(name)
                    ));
                }
                matrix[[j, i]] = matrix[[i, j]];
            }
        }
        Ok(Self {
            names,
            rows,
            matrix,
        })
    }

    /// The variables' names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The sample size: the number of rows that the matrix was computed from.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The full matrix.
    pub fn matrix(&self) -> ArrayView2<'_, f64> {
        self.matrix.view()
    }

    /// Keeps the variables that `options` choose.
    pub(crate) fn screen(
        mut self,
        options: &ReadOptions,
        mut remarks: Remarks,
    ) -> Result<Loaded, Error> {
        let roles = options.roles(&self.names.iter().map(String::as_str).collect::<Vec<_>>())?;
        if roles.iter().any(|role| role.kind == Kind::Categories) {
            return Err(Error::Data(
                "a covariance matrix has no categorical variables; drop --categorical".into(),
            ));
        }
        let (kept, dropped): (Vec<usize>, Vec<usize>) =
            (0..roles.len()).partition(|&i| roles[i].keep != Keep::No);
        if !dropped.is_empty() {
            for i in dropped {
                remarks.leave_out(self.names[i].clone(), LeftOut::OnRequest);
            }
            let names = kept.iter().map(|&i| self.names[i].clone()).collect();
            let matrix = self.matrix.select(Axis(1), &kept).select(Axis(0), &kept);
            self = Self::new(names, self.rows, matrix)?;
        }
        let contents = format!(
            "the covariances of {}, from {} rows",
            count(kept.len(), "variable"),
            self.rows
        );
        Ok(remarks.about(Data::Covariance(self), contents))
    }
}
