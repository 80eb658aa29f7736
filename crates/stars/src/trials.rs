//! The learner's graphs on all rows, and whether they are more than chance.

use graph_core::Graph;
use learners::graph::Sample;
use learners::settings::Settings;
use resample::{Failure, Purpose, Runner};

use crate::survey::Survey;
use crate::{Error, Stability, beats_chance};

/// Halves that share this much of their edges share most.
const MOST: f64 = 2.0 / 3.0;

/// Remembers each graph and each verdict.
pub(crate) struct Trials<'a> {
    survey: &'a Survey<'a>,
    pub(crate) graphs: Vec<(Settings, Graph)>,
    verdicts: Vec<(Settings, bool)>,
    /// The shuffled copy that was used last, with its number. Most tests need only the first.
    noise: Option<(u64, Sample)>,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>) -> Self {
        Self {
            survey,
            graphs: Vec::new(),
            verdicts: Vec::new(),
            noise: None,
        }
    }

    /// Whether the graph at these settings was put to the test, and is no more than chance.
    pub(crate) fn is_chance(&self, settings: &Settings) -> bool {
        known(&self.verdicts, settings) == Some(false)
    }

    /// The learner's graph on all rows.
    pub(crate) fn graph(
        &mut self,
        settings: &Settings,
        runner: &Runner<'_>,
    ) -> Result<Graph, Error> {
        if let Some(graph) = known(&self.graphs, settings) {
            return Ok(graph);
        }
        let graph = self.survey.problem.learn(settings, runner.lone_context())?;
        self.graphs.push((settings.clone(), graph.clone()));
        Ok(graph)
    }

    /// Whether the graph at these settings is more than chance, given how its `halves` agree.
    pub(crate) fn beats_chance(
        &mut self,
        settings: &Settings,
        halves: Stability,
        runner: &Runner<'_>,
    ) -> Result<bool, Error> {
        if let Some(verdict) = known(&self.verdicts, settings) {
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
        self.verdicts.push((settings.clone(), verdict));
        Ok(verdict)
    }
}

fn known<T: Clone>(all: &[(Settings, T)], settings: &Settings) -> Option<T> {
    Some(all.iter().find(|one| one.0 == *settings)?.1.clone())
}
