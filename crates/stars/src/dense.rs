//! What to choose when the halves agree beyond chance nowhere on the grid.
//!
//! That is so on noise, but also where nearly all variables depend on each other about equally, as
//! the items of a questionnaire do: any edges will do then, so they replicate only by chance. The
//! number of edges tells the two apart.

use learners::graph::Sample;
use learners::graph::sample::limits::FEWEST_ROWS;
use learners::settings::{Settings, Value};
use resample::{Population, Purpose, Runner, View};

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
    /// The edges that knowledge does not require, on the independent rows.
    pub(crate) edges: usize,
    /// Their mean number once each column is shuffled.
    pub(crate) by_noise: f64,
}

/// All rows, or one of each group: shuffling breaks up groups, and would understate their noise.
pub(crate) fn independent_rows(population: &Population) -> Vec<u32> {
    match population.groups() {
        Some(groups) => groups.iter().map(|rows| rows[0]).collect(),
        None => (0..population.rows() as u32).collect(),
    }
}

/// The point of `path` that is nearest to the learner's defaults, if the independent `rows` are
/// dense there.
pub(crate) fn find(
    problem: &Problem<'_>,
    path: &[Measured],
    rows: &[u32],
    runner: &Runner<'_>,
) -> Result<Option<Dense>, Error> {
    if rows.len() < FEWEST_ROWS {
        return Ok(None);
    }
    let distance = |&k: &usize| distance(&path[k].settings, problem.settings());
    let nearest = (0..path.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let position = nearest.expect("a grid has a point");
    let required = problem.required().len();
    let edges_in = |sample: &Sample| {
        let (settings, context) = (&path[position].settings, &mut runner.lone_context());
        let graph = problem.learner.learn(sample, settings, context)?;
        Ok::<_, Error>(graph.edge_count().saturating_sub(required))
    };
    let edges = edges_in(&problem.data.sample(View::new(rows))?)?;
    let is_clear = |by_noise: f64| edges as f64 > by_noise + DEVIATIONS * by_noise.sqrt() + MARGIN;

    let mut by_noise = 0.0;
    for shuffle in 0..SHUFFLES {
        if !is_clear(by_noise) {
            return Ok(None);
        }
        let stream = &mut runner.seed().stream(Purpose::Shuffle, shuffle, 0);
        let noise = problem.data.shuffled(rows, stream).ok_or(Error::NoRows)?;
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
