//! The automatic grid: a walk from the empty graph that stops once the choice is behind it.

use std::ops::Range;
use std::sync::OnceLock;

use learners::graph::sample::DataKind;
use resample::{Runner, Stage};

use crate::judge::{self, Judge};
use crate::ladder::Ladder;
use crate::survey::{Measured, Survey};
use crate::{Error, Rule};

/// The subsamples that walk ahead. They are the first of the run's own, and count towards it.
const PILOT_SUBSAMPLES: u32 = 4;

/// Agreement falls only as edges come in that do not replicate, so the walk goes on until the graph
/// has this many times the edges of the best so far.
const OVERSHOOT: f64 = 1.25;

/// A fit costs about its edges times its edges for each variable. Past the default, agreement is not
/// followed beyond this much, since hidden common causes let it creep up for ever.
const MOST_CROWDING: f64 = 10_000.0;

/// The same if there are categories, which make each parent dearer.
const MOST_WITH_CATEGORIES: f64 = 2000.0;

/// If all are categorical, nor is it followed beyond this many edges for each variable, where tables have thousands of cells.
const MOST_PARENTS: f64 = 4.0;

/// Consecutive rungs of a ladder, measured.
struct Stretch {
    /// The first rung.
    low: usize,
    path: Vec<Measured>,
}

impl Stretch {
    fn rungs(&self) -> Range<usize> {
        self.low..self.low + self.path.len()
    }
}

/// Measures the stretch of the ladder that holds the rule's choice.
pub(crate) fn measure(
    judge: &mut Judge<'_>,
    ladder: &Ladder<'_>,
    runner: &mut Runner<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Measured>, Error> {
    let survey = judge.survey;
    let all_draws = survey.plan.draws();
    let pilot_draws = (PILOT_SUBSAMPLES / survey.plan.subsamples_per_draw()).min(all_draws);
    let mut stretch = pilot(survey, ladder, 0..pilot_draws, runner)?;

    let pooled = |mut rest: Vec<Measured>| {
        let both = rest.iter_mut().zip(&stretch.path);
        both.for_each(|(point, pilot)| survey.pool(point, pilot));
        rest
    };
    // The fit on all rows would leave the other threads idle, so its likeliest one starts early.
    let (early, context) = (OnceLock::new(), runner.lone_context());
    let fit_early = |so_far| {
        let path = pooled(so_far);
        let settings = judge::likeliest(survey, ladder, &path).map(|k| &path[k].settings);
        if let Some(settings) = settings
            && let Ok(graph) = survey.problem.learn(settings, context.clone())
        {
            early.get_or_init(|| (settings.clone(), graph));
        }
    };
    let (draws, rungs) = (pilot_draws..all_draws, &ladder.rungs[stretch.rungs()]);
    stretch.path = pooled(survey.measure_beside(runner, Stage::Main, draws, rungs, fit_early)?);
    judge.trials.graphs.extend(early.into_inner());
    bracket(judge, ladder, stretch, runner, warnings)
}

/// Walks on a few draws until the choice is behind, and returns the stretch worth fitting on all.
fn pilot(
    survey: &Survey<'_>,
    ladder: &Ladder<'_>,
    draws: Range<u32>,
    runner: &mut Runner<'_>,
) -> Result<Stretch, Error> {
    // The way to the default is one warm path. Past it, each step can cost many times the last, so
    // they are taken one at a time.
    let (to_default, beyond) = ladder.rungs.split_at(ladder.past_default);
    let mut path = survey.measure(
        runner,
        Stage::Pilot,
        draws.clone(),
        &to_default[ladder.start..],
    )?;
    for rung in beyond.chunks(1) {
        if is_past_the_choice(survey, &path) || is_crowded(survey, &path) {
            break;
        }
        path.extend(survey.measure(runner, Stage::Pilot, draws.clone(), rung)?);
    }

    let kept = contenders(survey, &path);
    Ok(Stretch {
        low: ladder.start + kept.start,
        path: path.drain(kept).collect(),
    })
}

/// The part of a pilot's path where the choice could lie, with a sparser point to spare. Denser
/// points are dear, so only the best gets one.
fn contenders(survey: &Survey<'_>, path: &[Measured]) -> Range<usize> {
    let Some(&best) = survey.ranking(path).first() else {
        return 0..path.len();
    };
    if survey.rule != Rule::Agreement {
        let is_enough = |&end: &usize| is_past_the_choice(survey, &path[..end]);
        return 0..(best + 1..path.len()).find(is_enough).unwrap_or(path.len());
    }
    let merits = survey.merits(path);
    let could_win = |&other: &usize| {
        let [other_margin, margin] = [other, best].map(|k| path[k].stability.margin());
        merits[other] + other_margin + path[best].stability.window() >= merits[best] - margin
    };
    let first = (0..best).find(could_win).unwrap_or(best);
    let last = (best..path.len()).rfind(could_win).unwrap_or(best);
    let [best, last] = [best, last].map(|k| survey.for_all_rows(path, k).max(k));
    first.saturating_sub(1)..path.len().min(last.max(best + 1) + 1)
}

/// The pilot can be wrong, so this grows the stretch until the choice has a neighbour on either
/// side, or the ladder ends. It ends early at a rung where the learner fails.
fn bracket(
    judge: &mut Judge<'_>,
    ladder: &Ladder<'_>,
    mut stretch: Stretch,
    runner: &mut Runner<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Measured>, Error> {
    let (survey, mut top) = (judge.survey, ladder.rungs.len());
    loop {
        let failure = |(position, point): (usize, &Measured)| {
            Some((position, point.counts.check_failures().err()?))
        };
        match stretch.path.iter().enumerate().find_map(failure) {
            Some((0, error)) => return Err(error.into()),
            Some((position, error)) => {
                let name = &ladder.parameter.name;
                let value = &stretch.path[position].settings.values()[name];
                warnings.push(format!(
                    "the grid stops before {name} {value}, where {error}"
                ));
                stretch.path.truncate(position);
                top = stretch.rungs().end;
            }
            None => {}
        }

        let Range {
            start: low,
            end: high,
        } = stretch.rungs();
        let choice = judge.choose(&stretch.path, runner)?;
        let needs_sparser = match choice {
            // A subsample can be unstable where all rows give no edge, so a cutoff looks further.
            None if survey.rule != Rule::Agreement => low > 0,
            None | Some(0) => low > ladder.start,
            Some(_) => false,
        };
        let needs_denser = choice == Some(high - low - 1) && !is_complete(survey, &stretch.path);
        let is_at_end = high == ladder.rungs.len()
            || high >= ladder.past_default && is_crowded(survey, &stretch.path);
        let (rung, position) = if needs_sparser {
            stretch.low -= 1;
            (low - 1, 0)
        } else if needs_denser && high < top && !is_at_end {
            (high, high - low)
        } else {
            if needs_denser && is_at_end {
                let name = &ladder.parameter.name;
                warnings.push(format!("the choice is the densest point of the automatic grid; give a grid for `{name}` to look further"));
            }
            return Ok(stretch.path);
        };
        let added = survey.measure(
            runner,
            Stage::Extension,
            0..survey.plan.draws(),
            &ladder.rungs[rung..=rung],
        )?;
        stretch.path.splice(position..position, added);
    }
}

/// Whether the path has reached the complete graph.
fn is_complete(survey: &Survey<'_>, path: &[Measured]) -> bool {
    let is_complete = |point| survey.free_edges(point) >= survey.candidates.free as f64;
    path.last().is_some_and(is_complete)
}

/// Whether the path has reached graphs that are too dense for the agreement rule to go on.
fn is_crowded(survey: &Survey<'_>, path: &[Measured]) -> bool {
    let whole = survey.problem.data.whole();
    let nodes = whole.variables() as f64;
    let most = match whole.kind() {
        DataKind::Categorical => (MOST_WITH_CATEGORIES * nodes)
            .sqrt()
            .min(MOST_PARENTS * nodes),
        DataKind::Mixed => (MOST_WITH_CATEGORIES * nodes).sqrt(),
        DataKind::Continuous => (MOST_CROWDING * nodes).sqrt(),
    };
    survey.rule == Rule::Agreement && path.last().is_some_and(|x| survey.free_edges(x) >= most)
}

/// Whether walking on from the end of `path` could not change the rule's choice.
fn is_past_the_choice(survey: &Survey<'_>, path: &[Measured]) -> bool {
    let Some(last) = path.last() else {
        return false;
    };
    if is_complete(survey, path) || last.counts.succeeded() == 0 {
        return true;
    }
    if let Some(cutoff) = survey.rule.cutoff() {
        // Among few pairs, one flickering edge can cross the cutoff alone, so wait for two points.
        let crossed = |point: &Measured| point.stability.instability > cutoff;
        return path
            .last_chunk::<2>()
            .is_some_and(|two| two.iter().all(crossed));
    }
    // Weak edges show only in the sum of many, so the walk goes on to about one for each node.
    let nodes = survey.problem.data.names().len() as f64;
    let best = &path[survey.ranking(path)[0]];
    survey.free_edges(last) >= nodes.max(OVERSHOOT * survey.free_edges(best))
}
