//! The choice among measured points: the best that beats chance, on enough splits to be sure.

use graph_core::Graph;
use learners::graph::Sample;
use learners::settings::Settings;
use resample::{Failure, Purpose, Runner, Stage};

use crate::ladder::Ladder;
use crate::survey::{Measured, Survey};
use crate::{Error, Rule, Stability, beats_chance};

/// An unsettled choice doubles its splits at most this often.
const MOST_DOUBLINGS: u32 = 3;

/// Nor does it double them once their graphs hold this many edges in all, since the agreement is a
/// mean over those.
const ENOUGH_EDGES: f64 = 10_000.0;

/// Nor if they would then hold more cells than this, where categories or latent columns make them dear.
const MOST_CELLS: usize = 10_000_000;

/// Graphs whose sizes are within this share of each other are not worth telling apart.
const ALIKE: f64 = 0.05;

/// Halves find less than all rows do, so against denser points the default needs this share of the
/// winner's nearness.
const NEARNESS_IF_DENSER: f64 = 1.0 / 3.0;

/// Halves that share this much of their edges share most.
const MOST: f64 = 2.0 / 3.0;

/// Chooses by a survey's rule, and remembers the graphs on all rows that it learns on the way.
pub(crate) struct Judge<'a> {
    pub(crate) survey: &'a Survey<'a>,
    /// Each point that was put to the test, with its graph and whether that beat chance.
    tried: Vec<(Settings, Graph, bool)>,
    /// The shuffled copy that was used last, with its number. Most tests need only the first.
    noise: Option<(u64, Sample)>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>) -> Self {
        Self {
            survey,
            tried: Vec::new(),
            noise: None,
        }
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
            // Halves that agree no more than at random give no reason to leave the default, nor
            // any for a few edges.
            let halves = path[position].stability;
            let agrees = survey.agrees(halves);
            let is_eligible = survey.rule != Rule::Agreement
                || (agrees || Some(position) == home)
                    && self.beats_chance(settings, halves, runner)?
                    && (agrees || self.graph(settings, runner)?.edge_count() >= enough);
            if is_eligible {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Like [`Judge::choose`], after doubling the splits until their error cannot move the choice.
    /// The winner alone would follow the seed along a plateau. So a `ladder`, whose points are evenly
    /// spaced, gives its default if that nearly wins, and else the centre of the points that do.
    pub(crate) fn settle(
        &mut self,
        path: &mut [Measured],
        ladder: Option<&Ladder<'_>>,
        runner: &mut Runner<'_>,
    ) -> Result<Option<usize>, Error> {
        let survey = self.survey;
        let is_default = |point: &Measured| ladder.is_some_and(|x| *x.default() == point.settings);
        let default = path.iter().position(is_default);
        let pick = |near: &[f64]| {
            let (centre, best) = (centre(near), near.iter().copied().fold(0.0, f64::max));
            let least = |default| {
                if centre > default {
                    NEARNESS_IF_DENSER * best
                } else {
                    0.0
                }
            };
            default.filter(|&k| near[k] > least(k)).unwrap_or(centre)
        };
        loop {
            let Some(winner) = self.winner(path, runner)? else {
                return Ok(None);
            };
            let window = ladder.map_or(0.0, |_| path[winner].stability.window());
            let merits = self.eligible_merits(path, winner);
            let choice = pick(&nearness(&merits, window));

            // Other splits could tilt the merits to either side of the choice.
            let tilted = [-1.0, 1.0].map(|side: f64| {
                let tilt = |(k, merit): (usize, &f64)| {
                    merit + side * f64::from(k.cmp(&choice) as i8) * path[k].stability.margin()
                };
                nearness(&Vec::from_iter(merits.iter().enumerate().map(tilt)), window)
            });
            let size = |point: usize| path[point].stability.mean_selected;
            let [low, high] = [0, 1].map(|side| size(pick(&tilted[side])));
            let is_close = |&k: &usize| k == choice || tilted.iter().any(|near| near[k] > 0.0);
            let mut close = Vec::from_iter((0..path.len()).filter(is_close));
            let draws = close
                .iter()
                .map(|&k| path[k].draws)
                .fold(u32::MAX, u32::min);
            if (high - low).abs() <= ALIKE * size(choice)
                || draws >= survey.plan.draws() << MOST_DOUBLINGS
                || 2.0 * f64::from(draws) * size(choice) >= ENOUGH_EDGES
                || 2 * draws as usize * survey.dear_cells() > MOST_CELLS
            {
                let halves = path[choice].stability;
                let [choice, winner] = [choice, winner].map(|k| survey.for_all_rows(path, k));
                let holds = self.beats_chance(&path[choice].settings, halves, runner)?;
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
            let is_chance = self.is_chance(&path[self.survey.for_all_rows(path, k)].settings);
            match is_chance || merit > merits[winner] {
                true => f64::NEG_INFINITY,
                false => merit,
            }
        };
        merits.iter().enumerate().map(eligible).collect()
    }

    /// Whether the graph at these settings was put to the test, and is no more than chance.
    pub(crate) fn is_chance(&self, settings: &Settings) -> bool {
        self.tried
            .iter()
            .any(|tried| tried.0 == *settings && !tried.2)
    }

    /// The learner's graph on all rows.
    pub(crate) fn graph(&self, settings: &Settings, runner: &Runner<'_>) -> Result<Graph, Error> {
        match self.tried.iter().find(|tried| tried.0 == *settings) {
            Some((_, graph, _)) => Ok(graph.clone()),
            None => self.survey.problem.learn(settings, runner.lone_context()),
        }
    }

    /// Whether the graph at these settings is more than chance, given how its `halves` agree.
    fn beats_chance(
        &mut self,
        settings: &Settings,
        halves: Stability,
        runner: &Runner<'_>,
    ) -> Result<bool, Error> {
        if let Some(&(.., verdict)) = self.tried.iter().find(|tried| tried.0 == *settings) {
            return Ok(verdict);
        }
        // Copies cannot overrule halves that share most of their edges, if those are many. Nor can they
        // if rows are grouped, since such a shuffle is rough: it keeps what depends on the groups' size,
        // and upsets a balanced design.
        let nodes = self.survey.problem.data.names().len();
        let are_many = halves.mean_selected >= (nodes + self.survey.required.len()) as f64;
        if (are_many || self.survey.is_grouped())
            && halves.is_beyond_doubt()
            && halves.replicated > MOST
        {
            return Ok(true);
        }
        let Survey {
            problem,
            plan,
            required,
            ..
        } = self.survey;
        let free_edges = |graph: &Graph| graph.edge_count().saturating_sub(required.len());
        let graph = self.graph(settings, runner)?;
        let mut by_chance = Vec::new();
        let in_shuffle = |shuffle| {
            let noise = match self.noise.take().filter(|noise| noise.0 == shuffle) {
                Some((_, noise)) => noise,
                None => {
                    let stream = &mut runner.seed().stream(Purpose::Shuffle, shuffle, 0);
                    let noise = problem.data.shuffled(plan.population(), stream);
                    noise.ok_or(Error::NoRows)?
                }
            };
            let (_, noise) = self.noise.insert((shuffle, noise));
            let context = &mut runner.lone_context();
            let edges = match problem.learner.learn(noise, settings, context) {
                Err(Failure::Fit(_)) => 0,
                graph => free_edges(&graph?),
            };
            by_chance.push(edges);
            Ok::<_, Error>(edges)
        };
        let found = free_edges(&graph);
        // Chance edges can come in clumps, such as the pairs of one odd row, and so pass the test.
        // Unless the halves agree beyond doubt, they must therefore be the smaller part.
        let verdict = beats_chance(found, plan.population(), in_shuffle)?
            && (halves.is_beyond_doubt()
                || 2 * by_chance.iter().sum::<usize>() <= found * by_chance.len());
        self.tried.push((settings.clone(), graph, verdict));
        Ok(verdict)
    }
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
