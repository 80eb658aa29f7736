//! How one term becomes columns.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::variable::Variable;
use crate::basis::{Basis, Column, Piecewise, Span};
use crate::{Error, limits};

/// A term of more columns than this is quicker in pieces. Those of random terms never are.
const NARROW: usize = limits::RANDOM_COLUMNS;

/// The row-wise product of some variables' columns. With no variable, it is the intercept.
///
/// A smooth or a joint polynomial is one variable of a formula, whose further parts are what it
/// differs by, or its further arguments.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Coding {
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub variable: Variable,
    pub span: Span,
}

impl Part {
    fn width(&self) -> usize {
        self.variable.basis.width(self.span)
    }
}

impl Coding {
    pub(crate) fn label(&self) -> String {
        let labels = self.variables().map(|variable| variable.label.as_str());
        match self.parts.first() {
            None => "(Intercept)".to_owned(),
            Some(first) if first.variable.basis.stands_alone() => first.variable.label.clone(),
            Some(_) => Vec::from_iter(labels).join(":"),
        }
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.parts.iter().map(|part| &part.variable)
    }

    pub(crate) fn width(&self) -> usize {
        match self.joint_degree() {
            Some(_) => self.arrange(vec![(); self.products()]).len(),
            None => self.products(),
        }
    }

    /// The number of products of one column from each part.
    pub(super) fn products(&self) -> usize {
        self.parts
            .iter()
            .map(Part::width)
            .fold(1, usize::saturating_mul)
    }

    /// For a smooth: its number of curves, and the penalised columns of each. They come last.
    pub(crate) fn curves(&self) -> Option<(usize, usize)> {
        let first = self.parts.first()?;
        let penalised = first.variable.basis.penalised();
        (penalised > 0).then(|| (self.products() / first.width(), penalised))
    }

    /// For a smooth, the level that each of its curves is for, if they differ by a factor.
    pub(crate) fn curve_levels(&self) -> Vec<Option<&str>> {
        match self.parts.get(1).map(|by| &by.variable.basis) {
            Some(Basis::Levels(levels)) => {
                levels.iter().map(|level| Some(level.as_str())).collect()
            }
            _ => vec![None],
        }
    }

    /// Whether one that was read from a file can be evaluated.
    pub(crate) fn is_sound(&self) -> bool {
        self.variables().all(|variable| variable.basis.is_sound())
            && self
                .joint_degree()
                .is_none_or(|_| self.products() <= limits::MODEL_COLUMNS)
    }

    fn joint_degree(&self) -> Option<usize> {
        let first = self.parts.first()?;
        matches!(first.variable.basis, Basis::Joint(_)).then(|| first.width() - 1)
    }

    /// The term's own columns, from all products: a joint polynomial's up to its degree, and a
    /// smooth's with the unpenalised ones first.
    fn arrange<T>(&self, products: Vec<T>) -> Vec<T> {
        let numbered = products.into_iter().enumerate();
        if let Some(degree) = self.joint_degree() {
            let powers =
                |place| std::iter::successors(Some(place), |rest| Some(rest / (degree + 1)));
            let total = |place| {
                powers(place)
                    .take(self.parts.len())
                    .map(|rest| rest % (degree + 1))
            };
            let kept = numbered.filter(|(place, _)| (1..=degree).contains(&total(*place).sum()));
            return kept.map(|(_, product)| product).collect();
        }
        let mut numbered: Vec<(usize, T)> = numbered.collect();
        if let Some((_, penalised)) = self.curves() {
            let width = self.parts[0].width();
            numbered.sort_by_key(|(place, _)| place % width >= width - penalised);
        }
        numbered.into_iter().map(|(_, product)| product).collect()
    }

    /// R's name for each column.
    pub(crate) fn names(&self) -> Vec<String> {
        let is_joint = self.joint_degree().is_some();
        let names = self
            .parts
            .iter()
            .enumerate()
            .map(|(place, Part { variable, span })| {
                let label = if is_joint && place > 0 {
                    ""
                } else {
                    &variable.label
                };
                let suffixes = variable.basis.suffixes(*span).into_iter();
                suffixes.map(|suffix| format!("{label}{suffix}")).collect()
            });
        let separator = if is_joint { '.' } else { ':' };
        let names = cross(names, |a, b| format!("{a}{separator}{b}"));
        self.arrange(names.unwrap_or_else(|| vec![self.label()]))
    }

    /// The columns, given each variable's values in the same `rows` rows.
    pub(crate) fn columns(&self, inputs: &[impl AsRef<[f64]>], rows: usize) -> Vec<Vec<f64>> {
        let parts = self.parts.iter().zip(inputs);
        let bases = parts.map(|(part, x)| part.variable.basis.columns(x.as_ref(), part.span));
        let product = |a: &Vec<f64>, b: &Vec<f64>| a.iter().zip(b).map(|(a, b)| a * b).collect();
        self.arrange(cross(bases, product).unwrap_or_else(|| vec![vec![1.0; rows]]))
    }

    /// Whether it is wide, and a product of factors, numbers and at most one spline.
    pub(super) fn is_piecewise(&self) -> bool {
        let splines = self
            .variables()
            .map(|of| of.basis.has_cubic_pieces().map(usize::from));
        splines
            .sum::<Option<usize>>()
            .is_some_and(|splines| splines <= 1)
            && self.width() > NARROW
    }

    /// The same as [`Self::columns`], for one that [is piecewise](Self::is_piecewise).
    pub(super) fn piecewise(&self, inputs: &[impl AsRef<[f64]>]) -> Piecewise {
        let parts = self.parts.iter().zip(inputs);
        let bases = parts.map(|(part, x)| part.variable.basis.piecewise(x.as_ref(), part.span));
        let products = bases
            .reduce(Piecewise::times)
            .expect("a wide term has a variable");
        products.reordered(&self.arrange((0..self.products()).collect()))
    }

    /// Adds its columns in new rows, times their `estimates`, to `eta`. A row becomes NaN if a
    /// variable has no finite value there.
    pub(crate) fn add_to(
        &self,
        frame: &Frame,
        estimates: &[f64],
        eta: &mut [f64],
    ) -> Result<(), Error> {
        let inputs = self.inputs(frame)?;
        let columns: Vec<Column> = match self.is_piecewise() {
            true => Column::parts(self.piecewise(&inputs)).collect(),
            false => (self.columns(&inputs, eta.len()).into_iter())
                .map(|values| Column::Dense(values.into()))
                .collect(),
        };
        crate::basis::column::accumulate(estimates, &columns, eta);
        gaps(&inputs).for_each(|row| eta[row] = f64::NAN);
        Ok(())
    }

    /// The columns in new rows, NaN wherever a variable has no finite value.
    pub(crate) fn read(&self, frame: &Frame) -> Result<Vec<Vec<f64>>, Error> {
        let inputs = self.inputs(frame)?;
        let mut columns = self.columns(&inputs, frame.rows().len());
        for row in gaps(&inputs) {
            columns.iter_mut().for_each(|column| column[row] = f64::NAN);
        }
        Ok(columns)
    }

    fn inputs(&self, frame: &Frame) -> Result<Vec<Vec<f64>>, Error> {
        self.variables().map(|of| of.read(frame)).collect()
    }
}

/// The rows in which an input is not finite.
fn gaps(inputs: &[Vec<f64>]) -> impl Iterator<Item = usize> {
    (inputs.iter()).flat_map(|input| (0..input.len()).filter(|&row| !input[row].is_finite()))
}

/// Every product of one item from each list. As in R, the first list varies fastest.
fn cross<T>(lists: impl Iterator<Item = Vec<T>>, times: impl Fn(&T, &T) -> T) -> Option<Vec<T>> {
    lists.reduce(|left, right| {
        let pairs = right.iter().flat_map(|b| left.iter().map(move |a| (a, b)));
        pairs.map(|(a, b)| times(a, b)).collect()
    })
}
