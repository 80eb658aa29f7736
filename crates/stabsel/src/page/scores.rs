//! How `tune`'s configurations scored.

use report::{Axis, Block, Ranking, Row, Tone, Width};
use selectboost::{Metric, Score};

use super::words::left_out;
use crate::render::layout::values;
use crate::{Outcome, Task};

const MOST_SCORES: usize = 30;

pub(super) fn pictures(outcome: &Outcome) -> Option<Vec<Block>> {
    let Task::Tune(task) = &outcome.settings.task else {
        return None;
    };
    let scores = outcome.scores.as_ref()?;
    let row = |(rank, score): (usize, &Score)| Row {
        label: values(&score.config),
        value: score.score,
        tone: if rank == 0 { Tone::Orange } else { Tone::Grey },
        note: match score.score {
            score if score.is_finite() => format!("{score:.2}"),
            _ => "failed".to_owned(),
        },
        ..Row::default()
    };
    let metric = match task.options.metric? {
        Metric::Stability => "stability score",
        Metric::Deviance => "minus the held-out deviance",
    };
    let ranking = Ranking {
        width: Width::Full,
        axis: Axis::fitted(metric),
        rows: scores
            .iter()
            .take(MOST_SCORES)
            .enumerate()
            .map(row)
            .collect(),
        rule: None,
        legend: vec![(Tone::Orange, "chosen")],
    };
    let cut = left_out(ranking.rows.len(), scores.len(), "configurations, the best");
    let picture = ranking.draw("Scores of the configurations");
    let picture = picture.caption(format!("Higher is better.{cut}"));
    Some(vec![Block::Picture(picture)])
}
