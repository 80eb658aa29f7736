//! The choice between the two searches, for learners that start from either.

use graph_core::{Dag, Graph};
use resample::{Context, Failure};

use super::Scores;
use crate::graph::{Boss, Fges, GraphLearner, Sample, boss, fges};
use crate::settings::{Parameter, Settings};

/// A search for the DAG with the best score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScoreSearch {
    Boss,
    Fges,
}

impl ScoreSearch {
    /// The search's parameters. Those of `Boss` include those of `Fges`.
    pub(crate) fn parameters(self, whole: &Sample) -> Vec<Parameter> {
        match self {
            Self::Boss => Boss.parameters(whole),
            Self::Fges => Fges.parameters(whole),
        }
    }

    /// A DAG of the class that the search finds from a cold start. It obeys the sample's knowledge.
    pub(crate) fn run(
        self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Dag, Failure> {
        self.run_from(None, &self.scores(sample), settings, context)
    }

    /// The CPDAG of [`Self::run`], with the edges that knowledge directs.
    pub(crate) fn learn(
        self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        let dag = self.run(sample, settings, context)?;
        Ok(dag.cpdag_under(sample.constraints()))
    }

    /// Starts each fit of a path from the one before.
    pub(crate) fn learn_path(
        self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        let (scores, mut last) = (self.scores(sample), None);
        for settings in path {
            let dag = self.run_from(last.as_ref(), &scores, settings, context);
            emit(dag.map(|dag| last.insert(dag).cpdag_under(sample.constraints())));
        }
    }

    fn scores(self, sample: &Sample) -> Scores<'_> {
        let mut scores = Scores::of(sample);
        // A search among classes needs equivalent DAGs to score alike.
        if self == Self::Fges {
            scores.explained = Sample::block;
        }
        scores
    }

    fn run_from(
        self,
        start: Option<&Dag>,
        scores: &Scores,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Dag, Failure> {
        match self {
            Self::Boss => boss::search(scores, settings, start, context),
            Self::Fges => fges::search(scores, settings, start, context),
        }
    }
}

#[cfg(test)]
mod tests;
