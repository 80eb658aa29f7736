//! The choice between the two searches, for learners that start from either.

use graph_core::{Dag, Graph};
use resample::{Context, Failure};

use super::{Scores, panel};
use crate::graph::sample::DataKind;
use crate::graph::{Sample, boss, fges};
use crate::settings::Settings;

/// Among more variables than this, trying each as a parent costs more than making shortlists.
const MOST_UNSCREENED: usize = 128;

/// A categorical score reads the rows for each panel of candidates. So if there are several panels, it
/// also takes shortlists once the rows times the variables squared exceed this.
const MOST_READ: usize = 15_000_000;

/// A search for the DAG with the best score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScoreSearch {
    Boss,
    Fges,
}

impl ScoreSearch {
    /// A DAG of the class that the search finds from a cold start. It obeys the sample's knowledge.
    pub(crate) fn run(
        self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Dag, Failure> {
        self.run_from(None, &self.scores(sample, context), settings, context)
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
        let (scores, mut last) = (self.scores(sample, context), None);
        for settings in path {
            let dag = self.run_from(last.as_ref(), &scores, settings, context);
            emit(dag.map(|dag| last.insert(dag).cpdag_under(sample.constraints())));
        }
    }

    fn scores<'a>(self, sample: &'a Sample, context: &Context) -> Scores<'a> {
        let mut scores = Scores::of(sample);
        // A search among classes needs equivalent DAGs to score alike.
        if self == Self::Fges {
            scores.explained = Sample::block;
        }
        // A subsample's graph is one vote among many. That of all rows gets every parent.
        let variables = sample.variables();
        let reads_much = sample.kind() == DataKind::Categorical
            && variables > panel::LANES
            && sample.rows() * variables.pow(2) > MOST_READ;
        scores.is_screened = !context.parallel && (variables > MOST_UNSCREENED || reads_much);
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
