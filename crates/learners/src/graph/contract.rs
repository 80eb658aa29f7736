//! What makes something a graph learner.

use graph_core::Graph;
use resample::{Context, Failure};

use super::Sample;
use crate::settings::{Overrides, Parameter, Settings};

/// An algorithm from a sample and settings to a graph.
///
/// A fit runs in the caller's rayon pool, and its result does not depend on the number of threads.
pub trait GraphLearner: Send + Sync {
    /// The name by which users ask for it.
    fn name(&self) -> &str;

    /// What can be set, with the defaults for `whole`, the sample of all rows.
    fn parameters(&self, whole: &Sample) -> Vec<Parameter>;

    /// Says why these settings cannot run on this kind of data, and what can.
    fn check(&self, _whole: &Sample, _settings: &Settings) -> Result<(), String> {
        Ok(())
    }

    /// What a user should know about running it on these data.
    fn warning(&self, _whole: &Sample) -> Option<String> {
        None
    }

    /// The values along which an automatic grid walks, if the learner has a main parameter.
    fn scan(&self, whole: &Sample, settings: &Settings) -> Option<Scan>;

    /// The settings that move with the main parameter along an automatic grid, at this point of it.
    /// Those that the user has set stay as they are.
    fn followers(&self, _whole: &Sample, _settings: &Settings) -> Overrides {
        Overrides::new()
    }

    /// The settings that change on all rows, if these suit halves of them. A level or a BIC's
    /// penalty already allows for the rows, so by default none does.
    fn for_all_rows(&self, _whole: &Sample, _settings: &Settings) -> Overrides {
        Overrides::new()
    }

    /// Whether it shrinks linear weights, as an ℓ1 penalty does. Edges then enter only to make up
    /// for the shrinkage of others, in every subsample alike, so StARS checks their
    /// [support](super::score::edge_support).
    fn shrinks(&self) -> bool {
        false
    }

    /// Whether it takes any dependence that is left for an edge, as a test does. What a few curves of
    /// a cause miss would then join its effects.
    fn needs_fine_curves(&self) -> bool {
        false
    }

    /// Whether it can learn from categorical columns.
    fn takes_categories(&self) -> bool {
        true
    }

    /// Learns one graph from a cold start.
    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure>;

    /// Hands `emit` one result for each point of `path`, in order. The path runs from sparse to
    /// dense, so an override can start each fit from the last; any parameter may change along it.
    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        for settings in path {
            emit(self.learn(sample, settings, context));
        }
    }
}

/// Values of a learner's main parameter, from the empty graph towards the complete one.
#[derive(Debug, Clone, PartialEq)]
pub struct Scan {
    /// The main parameter.
    pub parameter: String,
    /// Its values, sparsest first, evenly spaced on a log scale of the evidence an edge needs.
    pub values: Vec<f64>,
}
