//! The path along which StARS chose.

use report::{Axis, Block, Chart, Layer, Scale, Shape, Tone, Width};
use stars::{PathPoint, RuleName};

use super::choice;
use crate::render::layout::values;
use crate::{Outcome, Task};

pub(super) fn pictures(outcome: &Outcome) -> Option<Vec<Block>> {
    let Task::Stars(task) = &outcome.settings.task else {
        return None;
    };
    let (path, selected) = (outcome.path.as_ref()?, outcome.selected.as_ref()?);
    let chosen = path.iter().position(|point| point.values == *selected)?;
    let names: Vec<&str> = selected.keys().map(String::as_str).collect();
    let step = |point: &PathPoint| {
        let values: Vec<String> = point.values.values().map(ToString::to_string).collect();
        values.join(", ")
    };
    let chart = |width, name: &str, measure: fn(&PathPoint) -> f64| {
        let points = (0..)
            .zip(path)
            .map(|(x, point)| [f64::from(x), measure(point)]);
        Chart {
            width,
            x: Axis::new(
                format!("{} (sparse to dense)", names.join(", ")),
                Scale::Steps(path.iter().map(step).collect()),
            ),
            y: Axis::new(name, Scale::FromZero),
            layers: vec![
                choice(chosen as f64, values(selected)),
                Layer::new(Shape::Line(points.collect()), Tone::Blue),
            ],
        }
    };

    let by_agreement = task.options.choice.rule? == RuleName::Agreement;
    let mut instability = chart(
        if by_agreement {
            Width::Full
        } else {
            Width::Half
        },
        "instability",
        |point| point.instability,
    );
    if let Some(cutoff) = task.options.choice.cutoff.filter(|_| !by_agreement) {
        let rule = Layer::new(Shape::Horizontal(cutoff), Tone::Ink);
        instability
            .layers
            .push(rule.label(format!("cutoff {cutoff}")));
    }
    let instability = instability.draw("Instability path").caption(
        "The method has a setting that makes its graph sparser or denser, and StARS is the procedure that chooses it. \
         Instability is how often two subsamples disagree about a pair of variables, averaged over the pairs.",
    );
    let agreement = by_agreement.then(|| {
        chart(Width::Half, "agreement", |point| point.score)
            .draw("Agreement")
            .caption("The share of the edges that replicate in the other half of the data, beyond chance, times the root of their number. The highest wins, but near ties go to the default.")
    });
    let size = chart(Width::Half, "edges", |point| point.mean_edges)
        .draw("Size of the graph")
        .caption("The mean number of edges in a subsample's graph.");
    let pictures = [Some(instability), agreement, Some(size)];
    Some(pictures.into_iter().flatten().map(Block::Picture).collect())
}
