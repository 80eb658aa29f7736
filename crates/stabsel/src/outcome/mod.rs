//! The result of a job, which is also the result file.

mod graph;

use std::path::Path;

use confidence::{Functionals, Guarantee};
use learners::settings::Overrides;
use selectboost::{C0Score, Cluster, HeldOut, Score, TermFrequency, TermSpec};
use serde::{Deserialize, Serialize};
use stars::PathPoint;

pub use graph::{EdgeRecord, GraphRecord, KindShare, PairFrequency};

use crate::{Error, Fingerprint, Header, Job, Records, Task, stored};

/// What a job found. A field that its command does not produce is `None`, and absent from the JSON.
///
/// It holds no times, thread counts or paths, so equal runs give equal bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The format, release and command.
    #[serde(flatten)]
    pub header: Header,
    /// The data that were analysed.
    pub data: Fingerprint,
    /// The job, with every default filled in.
    pub settings: Job,
    /// What the user should know.
    pub warnings: Vec<Warning>,
    /// What a default decided from the data, where that is no cause for concern.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The graph on all rows, or the consensus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphRecord>,
    /// The values that StARS chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<Overrides>,
    /// The points that StARS measured, from sparse to dense.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<PathPoint>>,
    /// Each pair that was ever adjacent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frequencies: Option<Vec<PairFrequency>>,
    /// The evidence for each term.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<TermFrequency>>,
    /// The candidates that are interchangeable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<Vec<Cluster>>,
    /// How well the selection predicts rows that it did not see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_out: Option<HeldOut>,
    /// The configurations that `tune` compared, best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<Score>>,
    /// The options of the best configuration's full run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Box<selectboost::Options>>,
    /// The fitted model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Box<gamlss::Model>>,
    /// What the model says of each new row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predictions: Option<Records>,
    /// The bound on false selections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_bound: Option<Guarantee>,
    /// The c0 that the proportions are from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub c0: Option<f64>,
    /// The score of each c0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub c0_scores: Option<Vec<C0Score>>,
    /// Each item's proportion at each c0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curves: Option<Vec<CurvePoint>>,
    /// What each item's curve comes to, best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Vec<Confidence>>,
}

/// Something that the user should know about a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// One sentence.
    pub message: String,
}

/// What a curve is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Subject {
    /// The adjacency of two nodes.
    Pair {
        /// The earlier column.
        from: String,
        /// The later column.
        to: String,
    },
    /// A candidate for one parameter.
    Term {
        /// The parameter.
        parameter: gamlss::Parameter,
        /// The term's label.
        term: String,
    },
}

/// One item's proportion at one c0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The item.
    #[serde(flatten)]
    pub subject: Subject,
    /// The correlation from which columns were redrawn.
    pub c0: f64,
    /// The share of the fits that selected the item.
    pub proportion: f64,
    /// Whether that reaches the threshold.
    pub stable: bool,
}

/// What one item's curve comes to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Confidence {
    /// The item.
    #[serde(flatten)]
    pub subject: Subject,
    /// The curve's summaries.
    #[serde(flatten)]
    pub functionals: Functionals,
}

impl Outcome {
    pub(crate) fn new(job: &Job, data: Fingerprint) -> Self {
        Self {
            header: Header::new(job.task.command()),
            data,
            settings: job.clone(),
            warnings: Vec::new(),
            notes: Vec::new(),
            graph: None,
            selected: None,
            path: None,
            frequencies: None,
            terms: None,
            clusters: None,
            held_out: None,
            scores: None,
            winner: None,
            c0_scores: None,
            model: None,
            predictions: None,
            error_bound: None,
            c0: None,
            curves: None,
            confidence: None,
        }
    }

    pub(crate) fn warn(&mut self, messages: impl IntoIterator<Item = String>) {
        self.warnings
            .extend(messages.into_iter().map(|message| Warning { message }));
    }

    /// The candidates, and the options of the run that the terms are from.
    pub(crate) fn selection(&self) -> Option<(&TermSpec, &selectboost::Options)> {
        let options = match &self.settings.task {
            Task::Select(task) => &task.options,
            Task::Boost(task) => &task.options.select,
            _ => self.winner.as_deref()?,
        };
        Some((self.settings.task.term_spec()?, options))
    }

    /// The proportion from which an edge or a term is stable.
    pub(crate) fn threshold(&self) -> Option<f64> {
        match &self.settings.task {
            Task::Stars(task) => task.options.threshold.or(Some(stars::STABLE)),
            Task::Edges(task) => task.options.voting.threshold,
            _ => self.selection()?.1.voting.threshold,
        }
    }

    /// Marks the graph's edges by their frequencies. Format 1 holds those, but not the marks.
    pub(crate) fn with_marks(mut self) -> Self {
        let threshold = self.threshold().unwrap_or(stars::STABLE);
        if let (Some(graph), Some(frequencies)) = (&mut self.graph, &self.frequencies) {
            graph.mark(frequencies, threshold);
        }
        self
    }

    /// Reads a result file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        stored::load("result", path)
            .map(Self::with_marks)
            .map_err(|error| match crate::Partial::load(path) {
                Ok(_) => Error::in_file(
                    path,
                    "this is a shard or a checkpoint; merge or resume it to get the result",
                ),
                Err(_) => error,
            })
    }

    /// Reads the contents of a result file.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        stored::parse("result", json).map(Self::with_marks)
    }

    /// The contents of the result file.
    pub fn to_json(&self) -> String {
        stored::pretty(self)
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Pair { from, to } => write!(f, "{from} – {to}"),
            Self::Term { parameter, term } => write!(f, "{parameter}: {term}"),
        }
    }
}
