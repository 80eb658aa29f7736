//! One named, typed column.

use numerics::simd::may_hold_nan;
use rustc_hash::FxHashMap;

use crate::Factor;

/// A named column of numbers or categories.
#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// The name in the header.
    pub name: String,
    /// One value for each row.
    pub values: Values,
}

/// The cells of a column.
#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Finite numbers, with NaN for a missing one.
    Numeric(Vec<f64>),
    /// Categories.
    Categorical(Factor),
}

impl Column {
    /// A column of numbers.
    pub fn numeric(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self::new(name, Values::Numeric(values))
    }

    /// A column of categories.
    pub fn categorical(name: impl Into<String>, factor: Factor) -> Self {
        Self::new(name, Values::Categorical(factor))
    }

    pub(crate) fn new(name: impl Into<String>, values: Values) -> Self {
        let name = name.into();
        Self { name, values }
    }

    /// The number of cells.
    pub fn rows(&self) -> usize {
        match &self.values {
            Values::Numeric(numbers) => numbers.len(),
            Values::Categorical(factor) => factor.codes.len(),
        }
    }

    /// The cells, if they are numbers.
    pub fn numbers(&self) -> Option<&[f64]> {
        match &self.values {
            Values::Numeric(numbers) => Some(numbers),
            Values::Categorical(_) => None,
        }
    }

    /// The cells, if they are categories.
    pub fn factor(&self) -> Option<&Factor> {
        match &self.values {
            Values::Numeric(_) => None,
            Values::Categorical(factor) => Some(factor),
        }
    }

    /// Whether the cell in `row` is missing.
    pub fn is_missing(&self, row: usize) -> bool {
        match &self.values {
            Values::Numeric(numbers) => numbers[row].is_nan(),
            Values::Categorical(factor) => factor.codes[row] == Factor::MISSING,
        }
    }

    /// The number of missing cells.
    pub fn gaps(&self) -> usize {
        match &self.values {
            Values::Numeric(numbers) if !may_hold_nan(numbers) => 0,
            Values::Numeric(numbers) => numbers.iter().filter(|x| x.is_nan()).count(),
            Values::Categorical(factor) => factor
                .codes
                .iter()
                .filter(|&&code| code == Factor::MISSING)
                .count(),
        }
    }

    pub(crate) fn is_all_missing(&self) -> bool {
        (0..self.rows()).all(|row| self.is_missing(row))
    }

    /// Makes missing the numbers, or the levels that spell them, which are among `codes`.
    pub(crate) fn blank(&mut self, codes: &[String]) {
        let codes: Vec<f64> = codes.iter().filter_map(|code| code.parse().ok()).collect();
        match &mut self.values {
            _ if codes.is_empty() => {}
            Values::Numeric(numbers) => {
                let coded = numbers.iter_mut().filter(|x| codes.contains(x));
                coded.for_each(|x| *x = f64::NAN);
            }
            Values::Categorical(factor) => {
                factor.retain(|level| !level.parse().is_ok_and(|x| codes.contains(&x)));
            }
        }
    }

    /// The given rows, in the given order. A factor keeps all its levels.
    pub fn take(&self, rows: &[u32]) -> Self {
        fn pick<T: Copy>(cells: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| cells[row as usize]).collect()
        }
        let values = match &self.values {
            Values::Numeric(numbers) => Values::Numeric(pick(numbers, rows)),
            Values::Categorical(factor) => Values::Categorical(Factor {
                levels: factor.levels.clone(),
                codes: pick(&factor.codes, rows),
            }),
        };
        Self::new(&self.name, values)
    }
}

/// The distinct numbers in ascending order, unless there are more than `most`.
pub(crate) fn distinct(numbers: &[f64], most: usize) -> Option<Vec<f64>> {
    let mut seen = FxHashMap::default();
    // Adding zero turns −0 into 0.
    for x in numbers.iter().filter(|x| !x.is_nan()).map(|x| x + 0.0) {
        seen.entry(x.to_bits()).or_insert(x);
        if seen.len() > most {
            return None;
        }
    }
    let mut distinct: Vec<f64> = seen.into_values().collect();
    distinct.sort_unstable_by(f64::total_cmp);
    Some(distinct)
}
