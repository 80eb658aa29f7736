//! One named, typed column.

use rustc_hash::FxHashMap;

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

/// Categories, each stored as its position among the levels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Factor {
    /// The distinct categories; the first is the reference level.
    pub levels: Vec<String>,
    /// For each row, a position in `levels`, or [`Factor::MISSING`].
    pub codes: Vec<u32>,
}

impl Factor {
    /// The code of a missing cell.
    pub const MISSING: u32 = u32::MAX;

    /// The factor of these labels, with `None` for a missing one. Levels are sorted by code point,
    /// which is the same in every locale.
    pub fn from_labels<'a>(labels: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let mut levels = Vec::new();
        let mut seen = FxHashMap::default();
        let mut code = |label: &'a str| {
            *seen.entry(label).or_insert_with(|| {
                levels.push(label.to_owned());
                levels.len() as u32 - 1
            })
        };
        let labels = labels.into_iter();
        let codes = labels.map(|label| label.map_or(Self::MISSING, &mut code));
        let codes = codes.collect();
        Self { levels, codes }.sorted()
    }

    /// The factor with a level for each distinct number, in ascending order; NaN is missing.
    pub fn from_numbers(numbers: &[f64]) -> Self {
        let distinct = distinct(numbers, usize::MAX).unwrap_or_default();
        let code = |&x: &f64| match x.is_nan() {
            true => Self::MISSING,
            false => distinct.partition_point(|&level| level < x) as u32,
        };
        Self {
            codes: numbers.iter().map(code).collect(),
            levels: distinct.iter().map(f64::to_string).collect(),
        }
    }

    /// The label in `row`, unless it is missing.
    pub fn label(&self, row: usize) -> Option<&str> {
        let level = self.levels.get(self.codes[row] as usize);
        level.map(String::as_str)
    }

    /// The number of rows at each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        for &code in self.codes.iter().filter(|&&code| code != Self::MISSING) {
            counts[code as usize] += 1;
        }
        counts
    }

    /// The same cells, with the levels sorted and equal ones merged.
    pub(crate) fn sorted(mut self) -> Self {
        let mut ranked: Vec<(String, usize)> = self.levels.drain(..).zip(0..).collect();
        ranked.sort_unstable();
        let mut new_codes = vec![0; ranked.len()];
        for (level, old_code) in ranked {
            if self.levels.last() != Some(&level) {
                self.levels.push(level);
            }
            new_codes[old_code] = self.levels.len() as u32 - 1;
        }
        for code in self.codes.iter_mut().filter(|code| **code != Self::MISSING) {
            *code = new_codes[*code as usize];
        }
        self
    }
}

/// The distinct numbers in ascending order, unless there are more than `most`.
pub(crate) fn distinct(numbers: &[f64], most: usize) -> Option<Vec<f64>> {
    let mut seen = FxHashMap::default();
    // Adding zero turns −0 into 0.
    for x in numbers.iter().filter(|x| !x.is_nan()).map(|x| x + 0.0) {
        seen.insert(x.to_bits(), x);
        if seen.len() > most {
            return None;
        }
    }
    let mut distinct: Vec<f64> = seen.into_values().collect();
    distinct.sort_unstable_by(f64::total_cmp);
    Some(distinct)
}

impl Column {
    /// A column of numbers.
    pub fn numeric(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self {
            name: name.into(),
            values: Values::Numeric(values),
        }
    }

    /// A column of categories.
    pub fn categorical(name: impl Into<String>, factor: Factor) -> Self {
        Self {
            name: name.into(),
            values: Values::Categorical(factor),
        }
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

    pub(crate) fn is_all_missing(&self) -> bool {
        (0..self.rows()).all(|row| self.is_missing(row))
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        match &mut self.values {
            Values::Numeric(numbers) => numbers.truncate(rows),
            Values::Categorical(factor) => factor.codes.truncate(rows),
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
        Self {
            name: self.name.clone(),
            values,
        }
    }
}
