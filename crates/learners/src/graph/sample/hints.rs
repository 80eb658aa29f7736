//! Signs that the data call for an option which only the user can choose.

use std::ops::Range;

use dataset::Column;
use numerics::simd;

use super::{DataKind, Sample, Transform};

/// The fewest columns among which either sign is looked for.
const FEWEST_COLUMNS: usize = 10;

/// The χ² for each degree of freedom from which two variables count as tied.
const TIED: f64 = 4.0;

/// A variable stands out if it explains this many times what another does.
const STANDS_OUT: f64 = 1.5;

/// Totals that differ by less than this share are equal but for rounding.
const ROUNDING: f64 = 0.02;

pub(super) fn about(whole: &Sample) -> impl Iterator<Item = String> {
    let is_wide = whole.variables() >= FEWEST_COLUMNS && whole.kind() != DataKind::Categorical;
    let hints = is_wide.then(|| [composition(whole), common_cause(whole)]);
    hints.into_iter().flatten().flatten()
}

/// Rows that sum to the same total, or counts that vary far more than chance would make them.
fn composition(whole: &Sample) -> Option<String> {
    let table = whole.source.table.as_ref()?;
    let parts: Vec<&[f64]> = table.columns().iter().filter_map(Column::numbers).collect();
    let cells = || parts.iter().copied().flatten().filter(|x| !x.is_nan());
    if whole.source.preparation.transform == Transform::Clr
        || parts.len() < FEWEST_COLUMNS
        || cells().any(|&x| x < 0.0)
    {
        return None;
    }
    let total = |&row: &u32| parts.iter().map(|x| x[row as usize]).sum::<f64>();
    let totals = whole.positions.iter().map(total).filter(|x| !x.is_nan());
    let (least, most) = totals.fold((f64::NAN, f64::NAN), |(a, b), x| (a.min(x), b.max(x)));
    let is_overdispersed = |numbers: &&&[f64]| {
        let observed = numbers.iter().filter(|x| !x.is_nan());
        let sums = observed.fold([0.0; 3], |[n, sum, squares], x| {
            [n + 1.0, sum + x, squares + x * x]
        });
        let (mean, mean_square) = (sums[1] / sums[0], sums[2] / sums[0]);
        mean_square - mean * mean > 2.0 * mean + 0.5 * mean * mean
    };
    let what = if most - least < ROUNDING * most && parts.iter().all(|x| varies_widely(x)) {
        "The rows all sum to the same total, which ties every column to the others"
    } else if cells().all(|x| x.fract() == 0.0)
        && 4 * parts.iter().filter(is_overdispersed).count() > 3 * parts.len()
    {
        "The columns look like counts, and rows of unequal depth would tie them all together"
    } else {
        return None;
    };
    Some(format!(
        "{what}; if they are parts of a whole, use `--transform clr`."
    ))
}

/// Whether a column's own range is more than rounding, so that a steady total is no matter of course.
fn varies_widely(numbers: &[f64]) -> bool {
    let most = numbers.iter().copied().fold(0.0, f64::max);
    most == 0.0 || numbers.iter().any(|&x| x < 0.8 * most)
}

/// One variable that is tied to most others, as a batch or a site is.
fn common_cause(whole: &Sample) -> Option<String> {
    let (rows, others) = (whole.rows() as f64, whole.variables() - 1);
    // The sum of squared correlations stands in for a block's R².
    let squares = |variable: usize, columns: Range<usize>| {
        let own = whole.block(variable);
        let by_chance = (own.len() * columns.len()) as f64 / rows;
        let entries = own.map(|column| &whole.correlations_of(column)[columns.clone()]);
        (entries.map(|r| simd::dot(r, r)).sum::<f64>(), by_chance)
    };
    let explained = |variable: usize| {
        let (all, by_chance) = squares(variable, 0..whole.columns());
        (
            variable,
            all - by_chance - squares(variable, whole.block(variable)).0,
        )
    };
    let mut all: Vec<_> = (0..whole.variables()).map(explained).collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (variable, explained) = all[0];
    let with_others = (0..whole.variables()).filter(|&other| other != variable);
    let with_others = with_others.map(|other| squares(variable, whole.block(other)));
    let tied = with_others
        .filter(|(squares, by_chance)| *squares > TIED * by_chance)
        .count();
    // A numeric column is more often a hub of the graph, so it must stand out further.
    let stands_out = match whole.categories(variable) {
        Some(_) => 2 * tied > others && explained > STANDS_OUT * all[others / 2].1,
        None => 4 * tied > 3 * others && explained > STANDS_OUT * all[1].1,
    };
    let name = &whole.names()[variable];
    stands_out.then(|| {
        format!(
            "`{name}` is tied to {tied} of the {others} other columns; if it is a batch, a site or \
             the like, `--adjust {name}` takes it out of all of them."
        )
    })
}
