//! The choice among measured points: the best that beats chance, on enough splits to be sure.

use resample::{Runner, Stage};

use crate::ladder::Ladder;
use crate::survey::{Measured, Survey};
use crate::trials::Trials;
use crate::{Error, Rule};

/// An unsettled choice doubles its splits at most this often.
const MOST_DOUBLINGS: u32 = 3;

/// Nor does it double them once their graphs hold this many edges in all, since the agreement is a
/// mean over those. Past two for each variable, edges are dearer and count for more in proportion.
const ENOUGH_EDGES: f64 = 10_000.0;

/// Nor if they would then hold more cells than this, where categories or latent columns make them dear.
const MOST_CELLS: usize = 10_000_000;

/// Graphs whose sizes are within this share of each other are not worth telling apart.
const ALIKE: f64 = 0.05;

/// Against a denser centre, the default needs this share of the winner's nearness.
const NEARNESS_IF_DENSER: f64 = 1.0 / 3.0;

/// Halves that share fewer edges than this for each variable find little.
const LITTLE: f64 = 1.0 / 3.0;

/// Chooses by a survey's rule.
pub(crate) struct Judge<'a> {
    pub(crate) survey: &'a Survey<'a>,
    pub(crate) trials: Trials<'a>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>) -> Self {
        let trials = Trials::new(survey);
        Self { survey, trials }
    }

    /// The position of the choice on a path from sparse to dense, unless no point passes the cutoff
    /// or beats chance.
    pub(crate) fn choose(
        &mut self,
        path: &[Measured],
        runner: &Runner<'_>,
    ) -> Result<Option<usize>, Error> {
        let winner = self.winner(path, runner)?;
        Ok(winner.map(|winner| self.survey.for_all_rows(path, winner)))
    }

    /// The point at which the subsamples do best, among those whose graph on all rows beats chance.
    fn winner(&mut self, path: &[Measured], runner: &Runner<'_>) -> Result<Option<usize>, Error> {
        let (survey, home) = (self.survey, self.survey.home(path));
        let nodes = survey.problem.data.names().len();
        let enough = survey.required.len() + if survey.is_grouped() { nodes } else { 2 };
        for position in survey.ranking(path) {
            let settings = &path[survey.for_all_rows(path, position)].settings;
            // Halves that agree no more than at random give no reason to go past the default, nor
            // any for a few edges.
            let (halves, trials) = (path[position].stability, &mut self.trials);
            let is_eligible = survey.rule != Rule::Agreement
                || (survey.agrees(halves)
                    || Some(position) <= home
                        && trials.graph(settings, runner)?.edge_count() >= enough)
                    && trials.beats_chance(settings, halves, runner)?;
            if is_eligible {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Like [`Judge::choose`], after doubling the splits until their error cannot move the choice.
    /// The winner alone would follow the seed along a plateau. So a `ladder`, whose points are evenly
    /// spaced, gives a [`pick`] among the points that nearly win.
    pub(crate) fn settle(
        &mut self,
        path: &mut [Measured],
        ladder: Option<&Ladder<'_>>,
        runner: &mut Runner<'_>,
    ) -> Result<Option<usize>, Error> {
        let (survey, nodes) = (self.survey, self.survey.problem.data.names().len() as f64);
        let default = ladder.and_then(|ladder| ladder.place_of_default(path));

        loop {
            let Some(winner) = self.winner(path, runner)? else {
                return Ok(None);
            };
            let window = ladder.map_or(0.0, |_| path[winner].stability.window());
            let merits = self.eligible_merits(path, winner);
            let choice = pick(survey, path, &nearness(&merits, window), default);

            // Other splits could tilt the merits to either side of the choice.
            let tilted = [-1.0, 1.0].map(|side: f64| {
                let tilt = |(k, merit): (usize, &f64)| {
                    merit + side * f64::from(k.cmp(&choice) as i8) * path[k].stability.margin()
                };
                nearness(&Vec::from_iter(merits.iter().enumerate().map(tilt)), window)
            });
            let size = |point: usize| path[point].stability.mean_selected;
            let [low, high] = [0, 1].map(|side| size(pick(survey, path, &tilted[side], default)));
            let is_close = |&k: &usize| k == choice || tilted.iter().any(|near| near[k] > 0.0);
            let mut close = Vec::from_iter((0..path.len()).filter(is_close));
            let draws = close
                .iter()
                .map(|&k| path[k].draws)
                .fold(u32::MAX, u32::min);
            if (high - low).abs() <= ALIKE * size(choice)
                || draws >= survey.plan.draws() << MOST_DOUBLINGS
                || f64::from(draws) * size(choice) * (size(choice) / nodes).max(2.0) >= ENOUGH_EDGES
                || 2 * draws as usize * survey.dear_cells() > MOST_CELLS
            {
                let halves = path[choice].stability;
                let [choice, winner] = [choice, winner].map(|k| survey.for_all_rows(path, k));
                let holds = self
                    .trials
                    .beats_chance(&path[choice].settings, halves, runner)?;
                return Ok(Some(if holds { choice } else { winner }));
            }

            close.retain(|&k| path[k].draws == draws);
            let settings = Vec::from_iter(close.iter().map(|&k| path[k].settings.clone()));
            let more = survey.measure(runner, Stage::Extension, draws..2 * draws, &settings)?;
            for (point, more) in close.into_iter().zip(more) {
                survey.pool(&mut path[point], &more);
            }
        }
    }

    /// The merits, with −∞ for the points that were passed over for the `winner`, or are chance.
    fn eligible_merits(&self, path: &[Measured], winner: usize) -> Vec<f64> {
        let merits = self.survey.merits(path);
        let eligible = |(k, &merit): (usize, &f64)| {
            let is_chance = self
                .trials
                .is_chance(&path[self.survey.for_all_rows(path, k)].settings);
            match is_chance || merit > merits[winner] {
                true => f64::NEG_INFINITY,
                false => merit,
            }
        };
        merits.iter().enumerate().map(eligible).collect()
    }
}

/// The point that would probably be chosen on this `path`, if every graph beat chance.
pub(crate) fn likeliest(
    survey: &Survey<'_>,
    ladder: &Ladder<'_>,
    path: &[Measured],
) -> Option<usize> {
    let mut best = *survey.ranking(path).first()?;
    if survey.rule == Rule::Agreement {
        let near = nearness(&survey.merits(path), path[best].stability.window());
        best = pick(survey, path, &near, ladder.place_of_default(path));
    }
    Some(survey.for_all_rows(path, best))
}

/// The centre of the points that are `near` to winning, or the `default` if it is near enough, which
/// keeps the seed from having a say. But halves find less than all rows do, so where they find little,
/// the default gives way to a denser centre.
fn pick(survey: &Survey<'_>, path: &[Measured], near: &[f64], default: Option<usize>) -> usize {
    let (centre, best) = (centre(near), near.iter().copied().fold(0.0, f64::max));
    let holds = |&default: &usize| {
        let shared = path[default].stability.replicated * survey.free_edges(&path[default]);
        let finds_little = shared < LITTLE * survey.problem.data.names().len() as f64;
        match centre > default {
            true => near[default] > NEARNESS_IF_DENSER * best && !finds_little,
            false => near[default] > 0.0,
        }
    };
    default.filter(holds).unwrap_or(centre)
}

/// How nearly each point wins: the best by the whole `window`, and one that trails by that not at all.
fn nearness(merits: &[f64], window: f64) -> Vec<f64> {
    let best = merits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let nearness = |merit: &f64| (merit - best + window.max(f64::EPSILON)).max(0.0);
    merits.iter().map(nearness).collect()
}

/// The position nearest to the mean under these `weights`.
fn centre(weights: &[f64]) -> usize {
    let moment: f64 = weights
        .iter()
        .zip(0..)
        .map(|(weight, k)| weight * f64::from(k))
        .sum();
    (moment / weights.iter().sum::<f64>()).round() as usize
}
