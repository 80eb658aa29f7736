//! A column's categories.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::column::distinct;
use crate::label;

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

    /// The factor of these labels, with `None` for a missing one. Levels are in alphabetical order,
    /// as in R: case and accents only break ties.
    pub fn from_labels<'a>(labels: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let mut factor = Coder::from_iter(labels).finish();
        factor.sort_by(label::alphabetical);
        factor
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

    /// Whether each level has a row. The first few rows usually settle that.
    fn in_use(&self) -> Vec<bool> {
        let (mut in_use, mut unseen) = (vec![false; self.levels.len()], self.levels.len());
        let mut codes = self.codes.iter().filter(|&&code| code != Self::MISSING);
        while unseen > 0
            && let Some(&code) = codes.next()
        {
            unseen -= usize::from(!std::mem::replace(&mut in_use[code as usize], true));
        }
        in_use
    }

    /// 0 and 1 for the levels `FALSE` and `TRUE`, if there are no others; NaN is missing.
    pub fn truths(&self) -> Option<Vec<f64>> {
        let truth = |level: &String| label::truth(level).map(f64::from);
        let values: Vec<f64> = self.levels.iter().map(truth).collect::<Option<_>>()?;
        Some(self.valued(&values))
    }

    /// For each row, the one of `values` that is in its level's place, or NaN.
    pub(crate) fn valued(&self, values: &[f64]) -> Vec<f64> {
        let value = |&code: &u32| values.get(code as usize).copied().unwrap_or(f64::NAN);
        self.codes.iter().map(value).collect()
    }

    pub(crate) fn is_sound(&self) -> bool {
        let has_level = |code: u32| code == Self::MISSING || (code as usize) < self.levels.len();
        self.codes.iter().copied().all(has_level)
    }

    /// Makes missing the levels that fail `keep`.
    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.rename(|level| keep(level).then(|| level.into()));
    }

    /// Gives each level a new name, in the same order. Levels with one name are merged, those with
    /// none are missing, and those without rows go.
    pub(crate) fn rename(&mut self, rename: impl Fn(&str) -> Option<Cow<'_, str>>) {
        let levels = self.levels.iter().zip(self.in_use());
        let names = Vec::from_iter(levels.map(|(old, is_used)| rename(old).filter(|_| is_used)));
        let names = names.iter().map(Option::as_deref);
        if !names.clone().eq(self.levels.iter().map(|old| Some(&**old))) {
            self.recode(Coder::from_iter(names).finish());
        }
    }

    pub(crate) fn sort_by<K: Ord>(&mut self, key: impl Fn(&str) -> K) {
        let mut ranked: Vec<(String, usize)> = self.levels.drain(..).zip(0..).collect();
        ranked.sort_by_cached_key(|(level, _)| key(level));
        let (levels, old): (Vec<String>, Vec<usize>) = ranked.into_iter().unzip();
        let mut codes = vec![0; old.len()];
        (0..).zip(old).for_each(|(new, old)| codes[old] = new);
        self.recode(Self { levels, codes });
    }

    /// Replaces level i by row i of `new`.
    fn recode(&mut self, new: Self) {
        for code in &mut self.codes {
            *code = *new.codes.get(*code as usize).unwrap_or(&Self::MISSING);
        }
        self.levels = new.levels;
    }
}

/// Builds a factor whose levels are in the order of their first rows.
#[derive(Debug, Default)]
pub(crate) struct Coder {
    levels: IndexSet<String, FxBuildHasher>,
    codes: Vec<u32>,
}

impl<'a> FromIterator<Option<&'a str>> for Coder {
    fn from_iter<T: IntoIterator<Item = Option<&'a str>>>(labels: T) -> Self {
        let mut coder = Self::default();
        labels.into_iter().for_each(|label| coder.push(label));
        coder
    }
}

impl Coder {
    pub(crate) fn push(&mut self, label: Option<&str>) {
        let code = label.map(|label| {
            let known = self.levels.get_index_of(label);
            known.unwrap_or_else(|| self.levels.insert_full(label.to_owned()).0) as u32
        });
        self.codes.push(code.unwrap_or(Factor::MISSING));
    }

    pub(crate) fn levels(&self) -> usize {
        self.levels.len()
    }

    pub(crate) fn finish(self) -> Factor {
        let (levels, codes) = (Vec::from_iter(self.levels), self.codes);
        Factor { levels, codes }
    }
}
