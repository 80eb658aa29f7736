//! The choice among measured points: the best that beats chance, on enough splits to be sure.

use graph_core::Graph;
use learners::settings::Settings;
use resample::{Failure, Purpose, Runner, Stage};

use crate::ladder::Ladder;
use crate::survey::{Measured, Survey};
use crate::{Error, Rule, Stability, beats_chance};

/// An unsettled choice doubles its splits at most this often.
const MOST_DOUBLINGS: u32 = 3;

/// Graphs whose sizes are within this share of each other are not worth telling apart.
const ALIKE: f64 = 0.05;

/// Chooses by a survey's rule, and remembers the graphs on all rows that it learns on the way.
pub(crate) struct Judge<'a> {
    pub(crate) survey: &'a Survey<'a>,
    /// Each point that was put to the test, with its graph and whether that beat chance.
    tried: Vec<(Settings, Graph, bool)>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>) -> Self {
        let tried = Vec::new();
        Self { survey, tried }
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
        for position in survey.ranking(path) {
            let settings = &path[survey.for_all_rows(path, position)].settings;
            // Halves that agree no more than at random give no reason to leave the default, nor
            // any for a lone edge.
            let is_eligible = survey.rule != Rule::Agreement
                || survey.agrees(path[position].stability)
                    && self.beats_chance(settings, runner)?
                || Some(position) == home
                    && self.beats_chance(settings, runner)?
                    && self.graph(settings, runner)?.edge_count() > survey.required.len() + 1;
            if is_eligible {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Like [`Judge::choose`], after doubling the splits of the winner and its rivals until it has
    /// none. If some are left at the end, the seed would decide among them. So on a `ladder` the
    /// choice is their centre, to the nearest half rung, which then joins the path.
    pub(crate) fn settle(
        &mut self,
        path: &mut Vec<Measured>,
        ladder: Option<&Ladder<'_>>,
        runner: &mut Runner<'_>,
    ) -> Result<Option<usize>, Error> {
        let survey = self.survey;
        let (winner, draws) = loop {
            let Some(winner) = self.winner(path, runner)? else {
                return Ok(None);
            };
            let mut close = self.contenders(path, winner, Stability::margin);
            let draws = close
                .iter()
                .map(|&(point, _)| path[point].draws)
                .fold(u32::MAX, u32::min);
            if close.len() == 1 || draws >= survey.plan.draws() << MOST_DOUBLINGS {
                break (winner, draws);
            }
            close.retain(|&(point, _)| path[point].draws == draws);
            let settings =
                Vec::from_iter(close.iter().map(|&(point, _)| path[point].settings.clone()));
            let more = survey.measure(runner, Stage::Extension, draws..2 * draws, &settings)?;
            for ((point, _), more) in close.into_iter().zip(more) {
                survey.pool(&mut path[point], &more);
            }
        };

        let choice = survey.for_all_rows(path, winner);
        let Some(ladder) = ladder.filter(|_| choice == winner) else {
            return Ok(Some(choice));
        };
        let weights = self.contenders(path, winner, |_| 0.0);
        let total: f64 = weights.iter().map(|&(_, weight)| weight).sum();
        let centre: f64 = weights
            .iter()
            .map(|&(point, weight)| point as f64 * weight / total)
            .sum();
        let half_rungs = (2.0 * centre).round() as usize;
        let (low, high) = (half_rungs / 2, half_rungs.div_ceil(2));
        let settings = match low == high {
            true => path[low].settings.clone(),
            false => ladder.between([&path[low].settings, &path[high].settings])?,
        };
        if !self.beats_chance(&settings, runner)? {
            return Ok(Some(winner));
        } else if low < high {
            path.splice(
                high..high,
                survey.measure(runner, Stage::Extension, 0..draws, &[settings])?,
            );
        }
        Ok(Some(high))
    }

    /// The points that trail the winner by less than the usual number of splits could tell, plus
    /// `slack`, ascending, each with how nearly it wins. If all their graphs are alike in size, there
    /// is only the winner.
    fn contenders(
        &self,
        path: &[Measured],
        winner: usize,
        slack: fn(Stability) -> f64,
    ) -> Vec<(usize, f64)> {
        let (merits, best) = (self.survey.merits(path), path[winner].stability);
        let contender = |(other, point): (usize, &Measured)| {
            let is_chance = self.is_chance(&path[self.survey.for_all_rows(path, other)].settings);
            let nearness =
                merits[other] - merits[winner] + self.survey.window(best) + slack(point.stability);
            (nearness > 0.0 && !is_chance).then_some((other, nearness))
        };
        let mut close: Vec<_> = path.iter().enumerate().filter_map(contender).collect();
        let gap = |other: usize| (path[other].stability.mean_selected - best.mean_selected).abs();
        if close
            .iter()
            .all(|&(other, _)| gap(other) <= ALIKE * best.mean_selected)
        {
            close.retain(|&(other, _)| other == winner);
        }
        close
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

    fn beats_chance(&mut self, settings: &Settings, runner: &Runner<'_>) -> Result<bool, Error> {
        if let Some(&(.., verdict)) = self.tried.iter().find(|tried| tried.0 == *settings) {
            return Ok(verdict);
        }
        let Survey {
            problem,
            plan,
            required,
            ..
        } = self.survey;
        let free_edges = |graph: &Graph| graph.edge_count().saturating_sub(required.len());
        let in_shuffle = |shuffle| {
            let stream = &mut runner.seed().stream(Purpose::Shuffle, shuffle, 0);
            let noise = problem
                .data
                .shuffled(plan.population(), stream)
                .ok_or(Error::NoRows)?;
            match problem
                .learner
                .learn(&noise, settings, &mut runner.lone_context())
            {
                Err(Failure::Fit(_)) => Ok::<_, Error>(0),
                graph => Ok(free_edges(&graph?)),
            }
        };
        let graph = self.graph(settings, runner)?;
        let verdict = beats_chance(free_edges(&graph), plan.population(), in_shuffle)?;
        self.tried.push((settings.clone(), graph, verdict));
        Ok(verdict)
    }
}
