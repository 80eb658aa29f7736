//! Saying where a spread has fallen to 0.

use dataset::wording::{count, some_of};

use crate::Error;
use crate::basis::Basis;
use crate::design::{Frame, InPlace};
use crate::fitter::Failure;

/// Names the levels, or else the `rows`, that are fitted exactly.
pub(super) fn error(design: &InPlace, frame: &Frame, rows: &[usize]) -> Error {
    let terms = design.predictors[1..]
        .iter()
        .flat_map(|predictor| &predictor.terms);
    let factors = terms
        .flat_map(|term| term.coding.variables())
        .filter_map(|variable| {
            let Basis::Levels(names) = &variable.basis else {
                return None;
            };
            let (levels, mut is_hit) = (variable.read(frame).ok()?, vec![false; names.len()]);
            rows.iter()
                .for_each(|&row| is_hit[levels[row] as usize] = true);
            let size = levels
                .iter()
                .filter(|&&level| is_hit[level as usize])
                .count();
            let names = names.iter().zip(is_hit).filter(|(_, is_hit)| *is_hit);
            (size < levels.len()).then(|| {
                (
                    size,
                    variable,
                    some_of(names.map(|(name, _)| format!("{name:?}"))),
                )
            })
        });
    Error::Collapsed(match factors.min_by_key(|(size, ..)| *size) {
        Some((_, variable, names)) => format!(
            "the model fits the response exactly where `{0}` is {names}, so the spread there falls to 0 and the \
             likelihood has no maximum; write random({0}) in place of `{1}`, or merge rare levels",
            variable.source, variable.label
        ),
        None if rows.len() == design.rows.len() || rows.is_empty() => {
            Failure::Collapsed.to_string()
        }
        None => format!(
            "the model fits {} exactly (row {}), so the spread there falls to 0 and the likelihood has no maximum; \
             use fewer terms for the spread, or a simpler family",
            count(rows.len(), "row"),
            some_of(rows.iter().map(|&row| frame.row_number(row)))
        ),
    })
}
