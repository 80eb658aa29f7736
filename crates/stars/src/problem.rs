//! A graph learner with its data and fixed settings.

use std::sync::Arc;

use graph_core::Graph;
use learners::graph::sample::GraphData;
use learners::graph::score::edge_support;
use learners::graph::{GraphLearner, Sample};
use learners::settings::{Overrides, Parameter, Settings};
use resample::{Context, Counts, Failure, Fit, Item, Learner, Selection, View};

use crate::kept::Kept;
use crate::{Candidates, Error, Rule, edge_item};

/// A graph learner, its data, and the settings that are not tuned.
pub struct Problem<'a> {
    pub(crate) learner: &'a dyn GraphLearner,
    pub(crate) data: &'a GraphData,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) overrides: &'a Overrides,
    settings: Settings,
}

impl<'a> Problem<'a> {
    /// Checks `overrides` against what the learner has.
    pub fn new(
        learner: &'a dyn GraphLearner,
        data: &'a GraphData,
        overrides: &'a Overrides,
    ) -> Result<Self, Error> {
        let parameters = learner.parameters(data.whole());
        let problem = Self {
            learner,
            data,
            settings: Settings::check(&parameters, overrides)?,
            parameters,
            overrides,
        };
        problem.check(&problem.settings)?;
        Ok(problem)
    }

    /// The overrides, with the learner's defaults for everything else.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs the learner on all rows, from a cold start.
    pub fn learn(&self, settings: &Settings, mut context: Context) -> Result<Graph, Error> {
        Ok(self
            .learner
            .learn(self.data.whole(), settings, &mut context)?)
    }

    pub(crate) fn check(&self, settings: &Settings) -> Result<(), Error> {
        let verdict = self.learner.check(self.data.whole(), settings);
        verdict.map_err(Error::Unsuitable)
    }

    /// Refuses counts from a damaged file, which name nodes that the data lack.
    pub(crate) fn check_items(&self, counts: &Counts) -> Result<(), resample::Error> {
        let is_pair = |(low, high)| low < high && high < self.data.names().len();
        let sound = counts
            .items()
            .all(|pair| is_pair(edge_item::nodes(pair.item())));
        sound.then_some(()).ok_or(resample::Error::ForeignLedger)
    }

    pub(crate) fn candidates(&self) -> Candidates {
        let whole = self.data.whole();
        let p = whole.variables() as u64;
        Candidates {
            all: p * (p - 1) / 2,
            free: whole.constraints().free_pairs(whole.variables()),
        }
    }

    /// The pairs that knowledge requires, in ascending order.
    pub(crate) fn required(&self) -> Vec<Item> {
        let edges = self.data.whole().constraints().required();
        let mut items: Vec<Item> = edges.map(|(from, to)| edge_item::item(from, to)).collect();
        items.sort_unstable();
        items
    }
}

/// A problem as the runner sees it under a rule: something that selects edges.
pub(crate) struct EdgeLearner<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) rule: Rule,
    pub(crate) kept: Kept,
}

impl EdgeLearner<'_> {
    fn selection(&self, sample: &Sample, graph: Graph) -> Selection {
        if self.rule != Rule::Agreement || !self.problem.learner.shrinks() {
            return selection(graph);
        }
        let items = graph.edges().map(edge_item::encode);
        items.zip(edge_support(sample, &graph)).collect()
    }
}

pub(crate) fn selection(graph: Graph) -> Selection {
    graph.edges().map(edge_item::encode).collect()
}

impl Learner for EdgeLearner<'_> {
    type Setting = Settings;
    type Prepared = Arc<Sample>;

    fn prepare(&self, view: View<'_>) -> Result<Arc<Sample>, Failure> {
        self.kept.sample(self.problem.data, view)
    }

    fn fit(&self, sample: &Arc<Sample>, settings: &Settings, context: &mut Context) -> Fit {
        let learner = self.problem.learner;
        Ok(self.selection(sample, learner.learn(sample, settings, context)?))
    }

    fn fit_path(&self, sample: &Arc<Sample>, path: &[Settings], context: &mut Context) -> Vec<Fit> {
        // Tetrad's rule is followed exactly, and Tetrad starts every fit cold.
        if let Rule::Cutoff(_) = self.rule {
            let cold = |settings| self.fit(sample, settings, &mut context.clone());
            return path.iter().map(cold).collect();
        }
        let mut fits = Vec::with_capacity(path.len());
        let emit = &mut |graph: Result<Graph, Failure>| {
            fits.push(graph.map(|graph| self.selection(sample, graph)));
        };
        self.problem.learner.learn_path(sample, path, context, emit);
        fits
    }
}
