//! What to compute: the one description that every front end builds.

use dataset::{ReadOptions, names};
use graph_core::Knowledge;
use learners::graph::sample::Transform;
use learners::settings::Overrides;
use resample::Seed;
use serde::{Deserialize, Serialize};

use crate::{Error, PredictSpec, Rows, Selection, models};

/// An analysis, apart from its data.
///
/// In JSON it is one flat object whose keys are the command line's flags. That is also the
/// `settings` of a result, so a result's settings are a job that repeats it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The command and its options.
    #[serde(flatten)]
    pub task: Task,
    /// Which columns to read, and as what.
    #[serde(flatten)]
    pub read: ReadOptions,
    /// The source of all randomness.
    #[serde(default)]
    pub seed: Seed,
}

/// A command and its options.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Task {
    /// One graph, at fixed settings.
    Learn(GraphSpec),
    /// A graph learner tuned by StARS.
    Stars(Resampled<GraphSpec, stars::Options>),
    /// Each edge's frequency, and the consensus graph.
    Edges(Resampled<GraphSpec, stars::EdgeOptions>),
    /// One GAMLSS.
    Fit(gamlss::Spec),
    /// Parameters, means and centiles for new rows.
    Predict(PredictSpec),
    /// The stable terms of each parameter, and the refitted model.
    Select(Selection<selectboost::Options>),
    /// `Select` over a grid of c0.
    Boost(Selection<selectboost::BoostOptions>),
    /// The best of several configurations of `Select`.
    Tune(Selection<selectboost::TuneOptions>),
}

/// A graph learner, and what it is told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphSpec {
    /// The learner's name.
    pub learner: String,
    /// Values for its parameters.
    pub set: Overrides,
    /// Tiers, and forbidden and required edges.
    pub knowledge: Option<Knowledge>,
    /// What is done to numeric columns first.
    pub transform: Transform,
}

impl Default for GraphSpec {
    fn default() -> Self {
        Self {
            learner: learners::graph::LEARNERS[0].name().to_owned(),
            set: Overrides::new(),
            knowledge: None,
            transform: Transform::None,
        }
    }
}

/// Something to fit, and the method that fits it to many subsamples.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Resampled<Spec, Options> {
    /// What is fitted.
    #[serde(flatten)]
    pub spec: Spec,
    /// The method's options.
    #[serde(flatten)]
    pub options: Options,
    /// The structure of the rows.
    #[serde(flatten)]
    pub rows: Rows,
}

impl From<Task> for Job {
    fn from(task: Task) -> Self {
        Self {
            task,
            read: ReadOptions::default(),
            seed: Seed::default(),
        }
    }
}

impl Job {
    /// Reads a job from its JSON object, refusing keys that its command does not have.
    pub fn from_json(json: &serde_json::Value) -> Result<Self, Error> {
        let job = Self::deserialize(json).map_err(|error| Error::Usage(error.to_string()))?;
        let known = serde_json::to_value(&job).expect("a job is plain data");
        let known = known.as_object().expect("a job is an object");
        for key in json.as_object().into_iter().flat_map(|given| given.keys()) {
            if !known.contains_key(key) {
                let offered: Vec<&str> = known.keys().map(String::as_str).collect();
                let closest = names::closest(key, &offered).join(", ");
                let command = job.task.command();
                let message =
                    format!("`{command}` has no option `{key}`; the closest are {closest}");
                return Err(Error::Usage(message));
            }
        }
        Ok(job)
    }

    /// The options with which to read the job's data: its own, and the columns that it names.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = self.read.clone();
        options.wanted.extend(self.task.columns());
        options.labels.extend(self.task.label_columns());
        if let Task::Predict(PredictSpec { model, .. }) = &self.task {
            // Predictions are read beside the file that they are for.
            options.keep_empty_rows = true;
            // New rows are typed as the model's were, and its other columns cannot get in the way.
            options
                .categorical
                .extend(model.factor_columns().into_iter().map(str::to_owned));
            let has_predictors = model
                .coefficients
                .iter()
                .any(|one| one.name != "(Intercept)");
            options
                .exclude
                .extend(has_predictors.then(|| "*".to_owned()));
        }
        options
    }
}

impl Task {
    /// The command's name.
    pub fn command(&self) -> &'static str {
        match self {
            Self::Learn(_) => "learn",
            Self::Stars(_) => "stars",
            Self::Edges(_) => "edges",
            Self::Fit(_) => "fit",
            Self::Predict(_) => "predict",
            Self::Select(_) => "select",
            Self::Boost(_) => "boost",
            Self::Tune(_) => "tune",
        }
    }

    /// Whether the task draws subsamples, and so can be cut into shards.
    pub fn draws_subsamples(&self) -> bool {
        !matches!(self, Self::Learn(_) | Self::Fit(_) | Self::Predict(_))
    }

    /// The columns that it names.
    fn columns(&self) -> Vec<String> {
        match self {
            Self::Learn(_) | Self::Stars(_) | Self::Edges(_) => self.label_columns(),
            Self::Fit(spec) => models::columns(spec).map(str::to_owned).collect(),
            Self::Predict(spec) => models::columns(&spec.model.spec)
                .map(str::to_owned)
                .collect(),
            Self::Select(Selection { spec, .. })
            | Self::Boost(Selection { spec, .. })
            | Self::Tune(Selection { spec, .. }) => spec.columns().map(str::to_owned).collect(),
        }
    }

    /// Its columns of groups and of strata.
    fn label_columns(&self) -> Vec<String> {
        let names = match self {
            Self::Learn(_) | Self::Predict(_) => [&None, &None],
            Self::Stars(Resampled { rows, .. }) | Self::Edges(Resampled { rows, .. }) => {
                [&rows.group, &rows.strata]
            }
            Self::Fit(spec) => [&spec.group, &None],
            Self::Select(Selection { spec, .. })
            | Self::Boost(Selection { spec, .. })
            | Self::Tune(Selection { spec, .. }) => [&spec.base.group, &spec.strata],
        };
        names.into_iter().flatten().cloned().collect()
    }
}

/// Reads one of Tetrad's knowledge files.
pub fn read_knowledge(path: &std::path::Path) -> Result<Knowledge, Error> {
    let text = dataset::read_text(path)?;
    if text.trim().is_empty() {
        return Err(Error::in_file(
            path,
            "the file is empty; save the knowledge again, or leave it out",
        ));
    }
    text.parse().map_err(|error| Error::in_file(path, error))
}
