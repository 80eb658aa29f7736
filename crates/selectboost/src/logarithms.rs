//! Long-tailed candidates that are tried as their logarithms.
//!
//! A response often follows the logarithm of an income, a count or a concentration. A line through
//! such a column rests on its few largest rows, so its test is weak, its correlates pass on the
//! curvature, and the model predicts wildly.

use std::collections::{BTreeMap, BTreeSet};

use dataset::names;
use dataset::wording::some_of;
use gamlss::design::{Design, Logarithm};
use learners::regression::better_forms;
use numerics::simd::dot;
use rayon::prelude::*;
use resample::Cancel;
use resample::correlated::standardize;

use crate::Error;

/// The words for no column, and for all with long tails.
const NONE: &str = "none";
const ALL: &str = "all";
/// Up to this many are recorded by name, even if they are all.
const FEW: usize = 10;
/// Up to this excess kurtosis, a column and its logarithm tell nearly the same.
const LONG_TAILS: f64 = 1.5;

/// The long-tailed candidates whose logarithm suits μ better, as the setting that gives them, and the
/// note on them.
pub(crate) fn choose(design: &Design, cancel: &Cancel) -> (Vec<String>, Option<String>) {
    let long = long_tailed(design);
    let form = |&(column, _, logarithm): &(usize, _, _)| {
        (column, applied(logarithm, &design.columns[column]))
    };
    let better = match long.is_empty() {
        true => Ok(BTreeSet::new()),
        false => better_forms(design, long.par_iter().map(form).collect(), cancel),
    };
    let better = better.unwrap_or_default();
    let chosen = long.iter().filter(|of| better.contains(&of.0));
    let names = Vec::from_iter(chosen.map(|of| of.1.to_owned()));
    let note = (!names.is_empty()).then(|| {
        format!(
            "Tried on a logarithmic scale, which suits the response better than their plain \
             values: {}. `--logarithms none` keeps the values.",
            some_of(names.iter().map(|name| format!("`{name}`")))
        )
    });
    match names.len() == long.len() && names.len() > FEW {
        true => (vec![ALL.to_owned()], note),
        false => (names, note),
    }
}

/// Replaces the candidates that the setting `names` gives by their logarithms.
pub(crate) fn take(design: &mut Design, names: &[String]) -> Result<(), Error> {
    let (plain, mut chosen) = (design.plain_candidates(), BTreeMap::new());
    let nearest = |name: &str| {
        let place = names::find("plain numeric candidate", name, plain.keys().copied());
        place.map(|place| plain.values().nth(place).expect("a place"))
    };
    for name in names.iter().map(String::as_str) {
        match name {
            NONE => {}
            ALL => chosen.extend(long_tailed(design).into_iter().map(|of| (of.0, of.2))),
            _ => {
                let column = plain.get(name).map_or_else(|| nearest(name), Ok);
                let &column = column.map_err(Error::usage)?;
                chosen.insert(column, suited(&design.columns[column]));
            }
        }
    }
    design.take_logarithms(&chosen);
    Ok(())
}

/// In the design's order, the plain candidates with long tails that a logarithm at least halves.
fn long_tailed(design: &Design) -> Vec<(usize, &str, Logarithm)> {
    let examine = |(name, column): (_, usize)| {
        let values = &design.columns[column];
        let tails = Some(excess_kurtosis(values)).filter(|&tails| tails > LONG_TAILS)?;
        let logarithm = suited(values);
        let is_halved = excess_kurtosis(&applied(logarithm, values)) < tails / 2.0;
        (is_halved && ![NONE, ALL].contains(&name)).then_some((column, name, logarithm))
    };
    let plain = design.plain_candidates().into_par_iter();
    let mut long: Vec<_> = plain.filter_map(examine).collect();
    long.sort_by_key(|of| of.0);
    long
}

/// The usual logarithm, unless the `values` have none or it leaves them most of their long tails.
fn suited(values: &[f64]) -> Logarithm {
    let tails = excess_kurtosis(values);
    let shortens = |&usual: &Logarithm| {
        tails <= LONG_TAILS || excess_kurtosis(&applied(usual, values)) < tails / 2.0
    };
    let usual = shift(values).map(Logarithm::Shifted).filter(shortens);
    usual.unwrap_or_else(|| two_sided(values))
}

/// What is added so that 0 has a logarithm: 1 to counts, of which new rows may be 0, and to others
/// that hold a 0 the power of ten below their least value. There is none if a value is negative.
fn shift(values: &[f64]) -> Option<f64> {
    let positive = || values.iter().copied().filter(|&x| x > 0.0);
    if values.iter().any(|&x| x < 0.0) {
        None
    } else if values.iter().all(|x| x.fract() == 0.0) {
        Some(1.0)
    } else if positive().count() == values.len() {
        Some(0.0)
    } else {
        Some(rounded(power_below(positive().fold(f64::MAX, f64::min))))
    }
}

/// About the median, and straight as far as the median distance from it.
fn two_sided(values: &[f64]) -> Logarithm {
    let median = |mut all: Vec<f64>| {
        let middle = all.len() / 2;
        (!all.is_empty()).then(|| *all.select_nth_unstable_by(middle, f64::total_cmp).1)
    };
    let centre = median(values.to_vec()).unwrap_or(0.0);
    let distances = values.iter().map(|x| (x - centre).abs());
    let scale = median(distances.filter(|&far| far > 0.0).collect()).unwrap_or(1.0);
    // The numbers go into a formula that people read.
    let step = power_below(scale) / 10.0;
    let [centre, scale] = [centre, scale].map(|x| rounded((x / step).round() * step));
    Logarithm::TwoSided { centre, scale }
}

fn power_below(x: f64) -> f64 {
    10_f64.powf(x.log10().floor())
}

/// Without the last digits, which are rounding error.
fn rounded(x: f64) -> f64 {
    format!("{x:.13e}").parse().expect("a number")
}

fn applied(logarithm: Logarithm, values: &[f64]) -> Vec<f64> {
    values.iter().map(|&x| logarithm.of(x)).collect()
}

fn excess_kurtosis(values: &[f64]) -> f64 {
    let mut squares = values.to_vec();
    standardize(&mut squares);
    squares.iter_mut().for_each(|z| *z *= *z);
    dot(&squares, &squares) / values.len() as f64 - 3.0
}
