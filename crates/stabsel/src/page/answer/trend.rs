//! Which way a parameter moves with a column, in a few words.

use gamlss::{Link, Model, Parameter};

use crate::page::effects::Slice;
use crate::page::reference::label;
use crate::page::words::name;

/// A move by less than this share of a curve's range is no turn.
const SLIGHT: f64 = 0.2;

const DEPENDS: &str = "depends on";

/// A verb and its object, such as `rises with` and the column, for all the `slices` along one column.
pub(super) fn describe(
    model: &Model,
    parameter: Parameter,
    slices: &[Slice],
) -> (&'static str, String) {
    let first = &slices[0];
    let is_reversed = matches!(
        model.spec.links.get(&parameter),
        Some(Link::Inverse | Link::InverseSquare)
    );
    let sign = if first.is_partial && is_reversed {
        -1.0
    } else {
        1.0
    };
    let mut trends = slices.iter().flat_map(|slice| &slice.curves).map(|curve| {
        trend(
            first,
            &Vec::from_iter(curve.values.iter().map(|value| sign * value)),
        )
    });
    let own = trends.next().unwrap_or((DEPENDS, name(&first.column)));
    match &first.by {
        _ if first.hides_interaction() => (DEPENDS, name(&first.column)),
        Some(by) if trends.any(|other| other != own) => (
            DEPENDS,
            format!(
                "{} (in a way that changes with {})",
                name(&first.column),
                name(by)
            ),
        ),
        _ => own,
    }
}

fn trend(slice: &Slice, values: &[f64]) -> (&'static str, String) {
    let column = name(&slice.column);
    let level = |place| {
        name(&format!(
            "{} = {}",
            slice.column,
            label(&slice.points, place)
        ))
    };
    let by_value = |&a: &usize, &b: &usize| values[a].total_cmp(&values[b]);
    let (Some(lowest), Some(highest)) = (
        (0..values.len()).min_by(by_value),
        (0..values.len()).max_by(by_value),
    ) else {
        return (DEPENDS, column);
    };
    if !slice.is_continuous {
        return match values {
            [first, second] if second > first => ("is higher with", level(1)),
            [_, _] => ("is lower with", level(1)),
            _ => (
                "differs by",
                format!(
                    "{column} (highest at {})",
                    name(&label(&slice.points, highest))
                ),
            ),
        };
    }
    let verb = match moves(values, SLIGHT * (values[highest] - values[lowest]))[..] {
        [] => DEPENDS,
        [true] => "rises with",
        [false] => "falls with",
        [true, false] => "rises and then falls with",
        [false, true] => "falls and then rises with",
        [true, false, true] => "rises, falls and rises again with",
        [false, true, false] => "falls, rises and falls again with",
        _ => "goes up and down with",
    };
    (verb, column)
}

/// For each move of `values` by more than `slight`, whether it is upwards.
fn moves(values: &[f64], slight: f64) -> Vec<bool> {
    let (mut moves, mut low, mut high) = (Vec::new(), f64::INFINITY, f64::NEG_INFINITY);
    for &value in values {
        (low, high) = (low.min(value), high.max(value));
        let (is_up, is_down) = (value - low > slight, high - value > slight);
        if is_up && moves.last() != Some(&true) || is_down && moves.last() != Some(&false) {
            moves.push(moves.last().map_or(is_up, |last| !last));
            (low, high) = (value, value);
        }
    }
    moves
}
