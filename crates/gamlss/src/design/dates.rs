//! Dates, which a table holds as text, as numbers.

use dataset::{Factor, Values};

use super::frame::Frame;
use crate::formula::Expr;

impl Frame<'_> {
    /// The [`days`] of a column of dates in the rows that are kept, if `name` is one.
    pub(crate) fn dates(&self, name: &str) -> Option<Vec<f64>> {
        let Values::Categorical(factor) = &self.column(name).ok()?.values else {
            return None;
        };
        let all = days(factor)?;
        Some(self.rows().iter().map(|&row| all[row as usize]).collect())
    }

    /// The same, if `variable` only names dates that differ in most rows, and so are no factor.
    pub(super) fn series_of_dates(&self, variable: &Expr) -> Option<Vec<f64>> {
        let Expr::Name(name) = variable else {
            return None;
        };
        let days = self.dates(name)?;
        (2 * Factor::from_numbers(&days).levels.len() > days.len()).then_some(days)
    }
}

/// Each row's days since 1970, as in R, if every level is a date like `2024-01-31`. A time of day,
/// such as ` 09:30` or `T09:30:15Z`, adds a fraction.
pub(super) fn days(factor: &Factor) -> Option<Vec<f64>> {
    let levels: Vec<f64> = factor
        .levels
        .iter()
        .map(|of| day(of))
        .collect::<Option<_>>()?;
    let of_row = |&code: &u32| *levels.get(code as usize).unwrap_or(&f64::NAN);
    (!levels.is_empty()).then(|| factor.codes.iter().map(of_row).collect())
}

fn day(text: &str) -> Option<f64> {
    let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, "0"));
    let parts: Option<Vec<u16>> = date.split('-').map(|part| part.parse().ok()).collect();
    let [year @ 1000..=9999, month @ 1..=12, day @ 1..=31] = parts?[..] else {
        return None;
    };
    // Years that start in March have their leap day last.
    let (year, month) = (
        i32::from(year) - i32::from(month < 3),
        (i32::from(month) + 9) % 12,
    );
    let leap_days = year / 4 - year / 100 + year / 400;
    let whole = 365 * year + leap_days + (153 * month + 2) / 5 + i32::from(day) - 719_469;
    let sixtieths = |later: f64, part: &str| Some(part.parse::<f64>().ok()? + later / 60.0);
    let hours = time
        .trim_end_matches('Z')
        .rsplit(':')
        .try_fold(0.0, sixtieths)?;
    Some(f64::from(whole) + hours / 24.0)
}
