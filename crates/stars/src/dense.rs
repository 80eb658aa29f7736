//! What to choose when the halves agree beyond chance nowhere on the grid.
//!
//! That is so on noise, but also where nearly all variables depend on each other about equally, as
//! the items of a questionnaire do: any edges will do then, so they replicate only by chance. The
//! number of edges tells the two apart.

use learners::settings::{Settings, Value};
use resample::{Purpose, Runner};

use crate::survey::Measured;
use crate::{Error, Problem};

/// The shuffled copies of the data that show how many edges noise gives.
const SHUFFLES: u64 = 4;

/// How many of their standard deviations, as a Poisson count, the data's edges must be above them.
const DEVIATIONS: f64 = 4.0;

/// The edges that they must have besides, since a count near 0 has a long tail.
const MARGIN: f64 = 2.0;

/// A point at which the data have far more edges than noise.
pub(crate) struct Dense {
    /// Its position on the path.
    pub(crate) position: usize,
    /// The edges that knowledge does not require, on all rows.
    pub(crate) edges: usize,
    /// Their mean number once each column is shuffled.
    pub(crate) by_noise: f64,
}

/// The point of `path` that is nearest to the learner's defaults, if the data are dense there.
pub(crate) fn find(
    problem: &Problem<'_>,
    path: &[Measured],
    runner: &Runner<'_>,
) -> Result<Option<Dense>, Error> {
    let distance = |&k: &usize| distance(&path[k].settings, problem.settings());
    let nearest = (0..path.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let position = nearest.expect("a grid has a point");
    let required = problem.required().len();
    let edges_in = |sample: &_| {
        let (settings, context) = (&path[position].settings, &mut runner.lone_context());
        let graph = problem.learner.learn(sample, settings, context)?;
        Ok::<_, Error>(graph.edge_count().saturating_sub(required))
    };
    let edges = edges_in(problem.data.whole())?;
    let is_clear = |by_noise: f64| edges as f64 > by_noise + DEVIATIONS * by_noise.sqrt() + MARGIN;

    let mut by_noise = 0.0;
    for shuffle in 0..SHUFFLES {
        if !is_clear(by_noise) {
            return Ok(None);
        }
        let stream = &mut runner.seed().stream(Purpose::Shuffle, shuffle, 0);
        let noise = problem.data.shuffled(stream).ok_or(Error::NoRows)?;
        by_noise += edges_in(&noise)? as f64 / SHUFFLES as f64;
    }
    Ok(is_clear(by_noise).then_some(Dense {
        position,
        edges,
        by_noise,
    }))
}

/// Σ |ln(value / default)| over the positive numbers, and 1 for each other value that differs.
fn distance(settings: &Settings, defaults: &Settings) -> f64 {
    let distance = |pair| match pair {
        (&Value::Number(x), &Value::Number(default)) if x > 0.0 && default > 0.0 => {
            (x / default).ln().abs()
        }
        (value, default) => f64::from(value != default),
    };
    let pairs = settings.values().values().zip(defaults.values().values());
    pairs.map(distance).sum()
}
