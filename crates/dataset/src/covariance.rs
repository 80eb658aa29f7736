//! A covariance matrix in place of the rows.

use ndarray::{Array2, ArrayView2};

use crate::Error;
use crate::table::check_distinct;
use crate::wording::quote;

/// How far rounding may take a correlation past ±1, or from its mirror image.
const ROUNDING: f64 = 1e-6;

/// A symmetric covariance or correlation matrix, with its variables' names and its sample size.
#[derive(Debug, Clone, PartialEq)]
pub struct Covariance {
    names: Vec<String>,
    rows: usize,
    matrix: Array2<f64>,
    pub(crate) knowledge: Option<String>,
}

impl Covariance {
    /// Checks that the matrix is symmetric, with positive variances and correlations within ±1.
    pub fn new(names: Vec<String>, rows: usize, mut matrix: Array2<f64>) -> Result<Self, Error> {
        let fail = |problem: &str, advice: &str| Err(Error::Data(format!("{problem}; {advice}")));
        check_distinct(names.iter().map(String::as_str))?;
        if names.is_empty() || matrix.dim() != (names.len(), names.len()) {
            let problem =
                "a covariance matrix needs one or more names, and a row and a column for each";
            return Err(Error::of(problem));
        } else if rows < 2 {
            let problem = format!("the sample size cannot be {rows}");
            return fail(&problem, "give the number of rows behind the matrix");
        }
        for (i, name) in names.iter().enumerate() {
            if !(matrix[[i, i]].is_finite() && matrix[[i, i]] > 0.0) {
                let problem = format!("the variance of {} is not a positive number", quote(name));
                return fail(&problem, "correct it");
            }
            for (j, other) in names[..i].iter().enumerate() {
                let scale = matrix[[i, i]].sqrt() * matrix[[j, j]].sqrt();
                let is_valid = matrix[[i, j]].abs() <= scale * (1.0 + ROUNDING)
                    && (matrix[[i, j]] - matrix[[j, i]]).abs() <= scale * ROUNDING;
                if !is_valid {
                    let pair = format!("the covariance of {} and {}", quote(other), quote(name));
                    let problem = pair + " is not one value with a correlation within ±1";
                    return fail(&problem, "correct it");
                }
                matrix[[j, i]] = matrix[[i, j]];
            }
        }
        Ok(Self {
            names,
            rows,
            matrix,
            knowledge: None,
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

    /// The text of the `/knowledge` section that followed the matrix in its file. Blank lines stand
    /// for those above it, so that its lines keep their numbers.
    pub fn knowledge(&self) -> Option<&str> {
        self.knowledge.as_deref()
    }
}
