//! The automatic grid: a walk from the empty graph that stops once the choice is behind it.

use std::ops::Range;

use resample::{Runner, Stage};

use crate::ladder::Ladder;
use crate::survey::{Measured, Survey};
use crate::{Error, Rule};

/// The subsamples that walk ahead. They are the first of the run's own, and count towards it.
const PILOT_SUBSAMPLES: u32 = 4;

/// Sparse points whose agreement in the pilot is below this share of the best are not fitted again.
const CONTENDER_SHARE: f64 = 0.93;

/// About the share of the edges that must replicate for the pilot to be trusted with that.
const CLEAR_KAPPA: f64 = 0.5;

/// Consecutive rungs of a ladder, measured.
struct Stretch {
    /// The first rung.
    low: usize,
    path: Vec<Measured>,
    /// The pilot's scores at the sparser rungs that it ruled out, in order.
    ruled_out: Vec<f64>,
}

impl Stretch {
    fn rungs(&self) -> Range<usize> {
        self.low..self.low + self.path.len()
    }
}

/// Measures the stretch of the ladder that holds the rule's choice.
pub(crate) fn measure(
    survey: &Survey<'_>,
    ladder: &Ladder<'_>,
    runner: &mut Runner<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Measured>, Error> {
    let all_draws = survey.plan.draws();
    let pilot_draws = (PILOT_SUBSAMPLES / survey.plan.subsamples_per_draw()).min(all_draws);
    let mut stretch = pilot(survey, ladder, 0..pilot_draws, runner)?;

    let rungs = &ladder.rungs[stretch.rungs()];
    let rest = survey.measure(runner, Stage::Main, pilot_draws..all_draws, rungs)?;
    let pool = |(mut pilot, rest): (Measured, Measured)| {
        pilot.counts.add(&rest.counts);
        survey.summarise(pilot.settings, pilot.counts)
    };
    stretch.path = stretch.path.into_iter().zip(rest).map(pool).collect();
    bracket(survey, ladder, stretch, runner, warnings)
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
        if is_past_the_choice(survey, &path) {
            break;
        }
        path.extend(survey.measure(runner, Stage::Pilot, draws.clone(), rung)?);
    }

    let mut hopeless = 0;
    if let Some(best) = clear_choice(survey, &path) {
        let is_enough = |&end: &usize| is_past_the_choice(survey, &path[..end]);
        let end = (best + 1..path.len()).find(is_enough);
        path.truncate(end.unwrap_or(path.len()));
        // One more is kept, to bracket the choice.
        let is_hopeless = |point: &&Measured| is_hopeless(point.agreement(), &path[best]);
        hopeless = path
            .iter()
            .take_while(is_hopeless)
            .count()
            .saturating_sub(1);
    }
    Ok(Stretch {
        low: ladder.start + hopeless,
        ruled_out: path
            .drain(..hopeless)
            .map(|point| point.agreement())
            .collect(),
        path,
    })
}

/// The pilot's choice, unless so few edges replicate there that it is too noisy to rule anything out.
fn clear_choice(survey: &Survey<'_>, path: &[Measured]) -> Option<usize> {
    let is_clear =
        |point: &Measured| point.agreement() > CLEAR_KAPPA * survey.free_edges(point).sqrt();
    let choice = survey.choose(path)?;
    (survey.rule != Rule::Agreement || is_clear(&path[choice])).then_some(choice)
}

fn is_hopeless(agreement: f64, best: &Measured) -> bool {
    agreement < CONTENDER_SHARE * best.agreement()
}

/// The pilot can be wrong, so this grows the stretch until the choice has a neighbour on either
/// side and beats what the pilot ruled out, or the ladder ends. It ends early at a rung where the
/// learner fails.
fn bracket(
    survey: &Survey<'_>,
    ladder: &Ladder<'_>,
    mut stretch: Stretch,
    runner: &mut Runner<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Measured>, Error> {
    let mut top = ladder.rungs.len();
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
        let choice = survey.choose(&stretch.path);
        let needs_sparser = choice.map_or(low > 0, |choice| {
            let could_win = |&score: &f64| !is_hopeless(score, &stretch.path[choice]);
            (choice == 0 && low > ladder.start) || stretch.ruled_out.iter().any(could_win)
        });
        let needs_denser = choice == Some(high - low - 1) && !is_complete(survey, &stretch.path);
        let (rung, position) = if needs_sparser {
            stretch.low -= 1;
            stretch.ruled_out.pop();
            (low - 1, 0)
        } else if needs_denser && high < top {
            (high, high - low)
        } else {
            if needs_denser && high == ladder.rungs.len() {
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
    let is_complete = |point| survey.free_edges(point) >= survey.problem.candidates().free as f64;
    path.last().is_some_and(is_complete)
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
    if survey.free_edges(last) < nodes.min(survey.candidates.free as f64 / 4.0) {
        return false;
    }
    // Agreement falls only when edges come in that do not replicate, so many must have come.
    survey.choose(path).is_some_and(|best| {
        let at_best = survey.free_edges(&path[best]);
        let added = survey.free_edges(last) - at_best;
        let steps = path.len() - 1 - best;
        let needed = if steps >= 2 {
            0.2 * at_best
        } else {
            0.5 * at_best
        };
        added >= needed.max(3.0)
    })
}
