//! What a model says of new rows.

use dataset::wording::count;
use serde_json::Value;

use super::{Findings, finding, fit, model};
use crate::Outcome;
use crate::models::EXTRAPOLATED;
use crate::page::effects::Effects;
use crate::page::words::{agreeing, name, response};
use crate::render::layout::percent;

pub(super) fn answer(outcome: &Outcome, effects: &[Effects]) -> Option<(String, Findings)> {
    let (model, records) = (outcome.fitted()?, outcome.predictions.as_ref()?);
    let cells = |name: &str| {
        let place = records.columns.iter().position(|column| column == name);
        records.rows.iter().filter_map(move |row| row.get(place?))
    };
    let rows = count(records.rows.len(), "row");
    let headline = format!(
        "The distribution of {} was predicted for {rows}.",
        name(&response(model))
    );
    let extrapolated = match cells(EXTRAPOLATED).filter(|cell| **cell == true).count() {
        0 => String::new(),
        some => format!(
            "Of the {rows}, {some} {} outside the range that the model has seen, where it may be far off.",
            agreeing(some, "lies", "lie")
        ),
    };
    let scores = Vec::from_iter(cells("z_score").filter_map(Value::as_f64));
    let unusual = scores.iter().filter(|score| score.abs() > 1.96).count();
    let observed = match scores.len() {
        0 => String::new(),
        all => format!(
            "A z-score says how unusual an observed value is, in standard deviations of a normal distribution. \
             Beyond ±1.96 {} {unusual} of {all} ({}), where the model expects 5%.",
            agreeing(unusual, "is", "are"),
            percent(unusual as f64 / all as f64)
        ),
    };
    let findings = vec![
        model::introduction(model),
        finding(
            "What drives it",
            model::headline(outcome, effects.first()?)?,
        ),
        finding("Did it fit its own rows?", fit::verdict(model)),
        finding("Extrapolated", extrapolated),
        finding("Observed values", observed),
    ];
    Some((headline, findings))
}
