//! What to compute: the one description that every front end builds.

use dataset::ReadOptions;
use graph_core::Knowledge;
use learners::graph::LEARNERS;
use learners::graph::sample::{Readings, Transform};
use learners::settings::Overrides;
use resample::Seed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::options::{COMMANDS, Command};
use crate::{Error, PredictSpec, Rows, Selection, models};

/// An analysis, apart from its data.
///
/// It is the `settings` of a result, so a result's settings are a job that repeats it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Job<T = Task> {
    /// The command and its options.
    #[serde(flatten)]
    pub task: T,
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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GraphSpec {
    /// The graph learner.
    #[schemars(extend("examples" = LEARNERS.iter().map(|learner| learner.name()).collect::<Vec<_>>()))]
    pub learner: String,
    /// A value for one of the learner's parameters, such as `penalty` or `alpha`.
    pub set: Overrides,
    /// A Tetrad knowledge file, with tiers and forbidden or required edges.
    #[schemars(with = "Option<String>", extend("format" = "path"))]
    pub knowledge: Option<Knowledge>,
    /// What is done to numeric columns first.
    pub transform: Transform,
    /// What `auto` decided. It is a record: each run decides afresh.
    #[serde(skip_serializing_if = "Readings::is_empty")]
    #[schemars(skip)]
    pub readings: Readings,
    /// Condition everything on these columns, such as batch, age or site. They are not nodes.
    #[schemars(title = "COLUMNS")]
    pub adjust: Vec<String>,
    /// Add the values of this many earlier rows as nodes `x:1`, `x:2`, …, within each group.
    pub lags: usize,
    /// Find smooth relations that are not monotone, too.
    pub nonlinear: bool,
    /// Which rows belong together.
    #[serde(flatten)]
    pub rows: Rows,
}

impl Default for GraphSpec {
    fn default() -> Self {
        Self {
            learner: LEARNERS[0].name().to_owned(),
            set: Overrides::new(),
            knowledge: None,
            transform: Transform::Auto,
            readings: Readings::default(),
            adjust: Vec::new(),
            lags: 0,
            nonlinear: false,
            rows: Rows::default(),
        }
    }
}

/// Something to fit, and the method that fits it to many subsamples.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Resampled<Spec, Options> {
    /// What is fitted.
    #[serde(flatten)]
    pub spec: Spec,
    /// The method's options.
    #[serde(flatten)]
    pub options: Options,
    /// Keep the share of each value of this column in every subsample.
    #[schemars(title = "COLUMN")]
    pub strata: Option<String>,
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
    /// Reads a job from a JSON object of its `command` and its options, each under its flag's name
    /// or as a result's `settings` hold it. `knowledge` may be a file's path, or its text of several
    /// lines. Keys that the command does not have are refused.
    pub fn from_json(json: &Value) -> Result<Self, Error> {
        let command = Command::find(&*COMMANDS, json["command"].as_str().unwrap_or_default())?;
        let mut given = json.as_object().cloned().unwrap_or_default();
        // Knowledge stays out of the JSON, which would lose the line numbers that errors name.
        let knowledge = json["knowledge"].as_str();
        given.retain(|key, _| key != "knowledge" || knowledge.is_none());
        let is_auto = json["family"]
            .as_str()
            .is_some_and(|name| name.eq_ignore_ascii_case("auto"));
        given.retain(|key, _| key != "family" || !is_auto);
        let mut job: Self = command.read(&given)?;
        match &mut job.task {
            Task::Fit(spec) if is_auto => spec.choose_family = true,
            _ if is_auto => {
                return Err(Error::usage(
                    "only `fit` chooses a family by itself; name the one that it chooses, or compare some with `tune`",
                ));
            }
            _ => {}
        }
        if let Task::Select(Selection { spec, .. })
        | Task::Boost(Selection { spec, .. })
        | Task::Tune(Selection { spec, .. }) = &mut job.task
        {
            spec.guess_family |= json["family"].is_null();
        }
        if let Some(text) = knowledge {
            let unwanted = || Error::usage("only graph learners take `knowledge`; leave it out");
            job.task.graph_spec().ok_or_else(unwanted)?.knowledge =
                Some(match text.contains('\n') {
                    true => text
                        .parse()
                        .map_err(|error| Error::Data(format!("knowledge: {error}")))?,
                    false => read_knowledge(text.as_ref())?,
                });
        }
        Ok(job)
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

    pub(crate) fn graph_spec(&mut self) -> Option<&mut GraphSpec> {
        match self {
            Self::Learn(spec)
            | Self::Stars(Resampled { spec, .. })
            | Self::Edges(Resampled { spec, .. }) => Some(spec),
            _ => None,
        }
    }

    pub(crate) fn term_options(&mut self) -> Option<&mut selectboost::Options> {
        match self {
            Self::Select(task) => Some(&mut task.options),
            Self::Boost(task) => Some(&mut task.options.select),
            Self::Tune(task) => Some(&mut task.options.select),
            _ => None,
        }
    }

    /// The base model and the candidates, if it selects terms.
    pub(crate) fn term_spec(&self) -> Option<&selectboost::TermSpec> {
        match self {
            Self::Select(Selection { spec, .. })
            | Self::Boost(Selection { spec, .. })
            | Self::Tune(Selection { spec, .. }) => Some(spec),
            _ => None,
        }
    }

    /// The model that it fits, applies or adds terms to.
    pub(crate) fn model_spec(&self) -> Option<&gamlss::Spec> {
        match self {
            Self::Fit(spec) => Some(spec),
            Self::Predict(spec) => Some(&spec.model.spec),
            _ => Some(&self.term_spec()?.base),
        }
    }

    /// The columns that it names.
    pub(crate) fn columns(&self) -> Vec<String> {
        match self {
            Self::Learn(spec)
            | Self::Stars(Resampled { spec, .. })
            | Self::Edges(Resampled { spec, .. }) => {
                [&self.label_columns()[..], &spec.adjust].concat()
            }
            Self::Fit(spec) => models::columns(spec).map(str::to_owned).collect(),
            Self::Predict(spec) => models::columns(&spec.model.spec)
                .map(str::to_owned)
                .collect(),
            Self::Select(Selection { spec, .. })
            | Self::Boost(Selection { spec, .. })
            | Self::Tune(Selection { spec, .. }) => spec.columns().map(str::to_owned).collect(),
        }
    }

    /// Its columns of groups, of strata and of random terms' levels.
    pub(crate) fn label_columns(&self) -> Vec<String> {
        let names = match self {
            Self::Predict(_) => [&None, &None],
            Self::Learn(spec) => [&spec.rows.group, &None],
            Self::Stars(Resampled { spec, strata, .. })
            | Self::Edges(Resampled { spec, strata, .. }) => [&spec.rows.group, strata],
            Self::Fit(spec) => [&spec.group, &None],
            Self::Select(Selection { spec, .. })
            | Self::Boost(Selection { spec, .. })
            | Self::Tune(Selection { spec, .. }) => [&spec.base.group, &spec.strata],
        };
        let formulas = self
            .model_spec()
            .into_iter()
            .flat_map(|spec| spec.formulas.values());
        let random = formulas
            .flat_map(|formula| formula.grouping_names())
            .map(str::to_owned);
        names.into_iter().flatten().cloned().chain(random).collect()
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
