//! What a page opens with: the answer, for a reader who knows neither the methods nor their terms.

mod fit;
mod graph;
mod model;
mod predictions;
mod terms;
mod trend;

use super::effects::Effects;
use crate::{Outcome, Task};

/// Paragraphs, each after its topic.
type Findings = Vec<(String, String)>;

/// The headline, and the findings under it.
pub(super) fn of(outcome: &Outcome, effects: &[Effects]) -> (String, Findings) {
    let answer = match &outcome.settings.task {
        Task::Learn(_) | Task::Stars(_) | Task::Edges(_) => graph::answer(outcome),
        Task::Fit(_) => model::answer(outcome, effects),
        Task::Predict(_) => predictions::answer(outcome, effects),
        Task::Select(_) | Task::Boost(_) | Task::Tune(_) => terms::answer(outcome, effects),
    };
    let (headline, mut findings) = answer.unwrap_or_default();
    findings.push(finding("Decided from the data", outcome.notes.join(" ")));
    findings.retain(|(_, text)| !text.is_empty());
    (headline, findings)
}

fn finding(topic: &str, text: impl Into<String>) -> (String, String) {
    (topic.to_owned(), text.into())
}
