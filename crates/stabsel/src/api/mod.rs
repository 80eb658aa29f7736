//! Each command as a builder with its own type of result. Options are checked when it is run.

mod input;
mod setters;

use std::ops::Deref;

use gamlss::Model;
use learners::graph::GraphLearner;
use learners::regression::Engine;
use learners::settings::Overrides;
use selectboost::{Score, TermFrequency};
use serde_json::{Value, json};
use stars::PathPoint;

pub use input::Input;

use crate::outcome::{Confidence, CurvePoint, GraphRecord, PairFrequency};
use crate::{Error, Hooks, Job, Outcome, Records};

/// Declares a builder, the method that runs it, and its result with the fields that it always has.
macro_rules! methods {
    ($($(#[$about:meta])* $builder:ident($command:literal).$run:ident() -> $result:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty,)*
    })*) => {$(
        $(#[$about])*
        #[must_use]
        pub struct $builder<'a> {
            job: Value,
            hooks: Hooks<'a>,
        }

        impl Default for $builder<'_> {
            fn default() -> Self {
                Self { job: json!({ "command": $command }), hooks: Hooks::default() }
            }
        }

        impl<'a> $builder<'a> {
            /// The method with its defaults.
            pub fn new() -> Self {
                Self::default()
            }

            /// Changes what travels beside the options: progress, cancelling and a checkpoint.
            pub fn hooks(mut self, change: impl FnOnce(&mut Hooks<'a>)) -> Self {
                change(&mut self.hooks);
                self
            }

            /// Checks the options and runs on `data`, in the caller's rayon pool.
            pub fn $run(&self, data: impl Input) -> Result<$result, Error> {
                let (outcome, notes) = execute(self.job.clone(), data, &self.hooks)?;
                Ok($result { outcome, notes })
            }
        }

        #[doc = concat!("The result of [`", stringify!($builder), "`]. It prints, saves and renders as its [`Outcome`].")]
        #[derive(Debug, Clone, PartialEq)]
        pub struct $result {
            outcome: Outcome,
            notes: Vec<String>,
        }

        impl $result {
            $($(#[$doc])*
            pub fn $field(&self) -> &$type {
                self.outcome.$field.as_ref().expect("the command gives this")
            })*

            /// The choices made in reading the data, such as a column that was left out.
            pub fn notes(&self) -> &[String] {
                &self.notes
            }
        }

        impl Deref for $result {
            type Target = Outcome;

            fn deref(&self) -> &Outcome {
                &self.outcome
            }
        }

        impl std::fmt::Display for $result {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.outcome.fmt(f)
            }
        }
    )*};
}

methods! {
    /// Learns one graph, at fixed settings.
    Learn("learn").fit() -> LearnedGraph {
        /// The graph.
        graph: GraphRecord,
    }
    /// Tunes a graph learner by the stability of its edges.
    Stars("stars").fit() -> TunedGraph {
        /// The learner's graph on all rows, at the chosen values.
        graph: GraphRecord,
        /// The chosen values.
        selected: Overrides,
        /// The points that were measured, from sparse to dense.
        path: [PathPoint],
        /// Each pair that was ever adjacent at the chosen values.
        frequencies: [PairFrequency],
    }
    /// Finds each edge's frequency over subsamples.
    Edges("edges").fit() -> ConsensusGraph {
        /// The consensus.
        graph: GraphRecord,
        /// Each pair that was ever adjacent.
        frequencies: [PairFrequency],
    }
    /// Fits one GAMLSS.
    Fit("fit").fit() -> FittedModel {
        /// The model.
        model: Model,
    }
    /// Applies a [model](Predict::model) to new rows.
    Predict("predict").predict() -> Predictions {
        /// The parameters, mean and centiles of each row.
        predictions: Records,
    }
    /// Finds the stable terms of each parameter of a GAMLSS.
    Select("select").fit() -> SelectedTerms {
        /// Every term, with the evidence for it.
        terms: [TermFrequency],
        /// The model of the kept terms.
        model: Model,
    }
    /// Selects over a grid of c0, to see how much perturbation each term withstands.
    Boost("boost").fit() -> BoostedTerms {
        /// Every term at the chosen c0.
        terms: [TermFrequency],
        /// The model of the kept terms.
        model: Model,
        /// Each term's proportion at each c0.
        curves: [CurvePoint],
        /// What each curve comes to, best first.
        confidence: [Confidence],
    }
    /// Compares configurations of [`Select`], and runs the best.
    Tune("tune").fit() -> TunedTerms {
        /// The configurations, best first.
        scores: [Score],
        /// Every term in the best one's run.
        terms: [TermFrequency],
        /// The model of the kept terms.
        model: Model,
    }
}

macro_rules! plug_in {
    ($($builder:ident),*: $method:ident($hook:ident: $contract:ident)) => {$(
        impl<'a> $builder<'a> {
            #[doc = concat!("Uses your own ", stringify!($hook), " in place of a built-in one.")]
            pub fn $method(self, $hook: &'a dyn $contract) -> Self {
                self.hooks(|hooks| hooks.$hook = Some($hook))
            }
        }
    )*};
}

plug_in!(Learn, Stars, Edges: own_learner(learner: GraphLearner));
plug_in!(Select, Boost, Tune: own_engine(engine: Engine));

impl Predict<'_> {
    /// The model to apply.
    pub fn model(mut self, model: &Model) -> Self {
        self.job["model"] = json!(model);
        self
    }
}

fn execute<D: Input>(
    mut job: Value,
    data: D,
    hooks: &Hooks<'_>,
) -> Result<(Outcome, Vec<String>), Error> {
    let selects = matches!(job["command"].as_str(), Some("select" | "boost" | "tune"));
    if selects && job["response"].is_null() && job["mu"].is_null() {
        job["response"] = json!(D::RESPONSE);
    }
    let job = Job::from_json(&job)?;
    let mut data = data.load(&job.read_options())?;
    let mut notes = std::mem::take(&mut data.notes);
    let outcome = crate::run(&job, data, hooks)?;
    notes.extend_from_slice(&outcome.notes);
    Ok((outcome, notes))
}

/// Gives each of some builders a method for each of some options. One that holds values by name
/// takes a name and a value at a time.
macro_rules! options {
    ([$($builder:ident),+] $options:tt) => { $(options!(@ $builder $options);)+ };
    (@ $builder:ident { $($(#[$doc:meta])* $name:ident $([$key:ident])?: $type:ty;)* }) => {
        impl $crate::$builder<'_> {$(
            $(#[$doc])*
            pub fn $name(mut self, $($key: &str,)? value: $type) -> Self {
                let option = stringify!($name).trim_end_matches('_');
                self.job[option]$([$key])? = $crate::api::given(value);
                self
            }
        )*}
    };
}
use options;

/// JSON turns a number that is not finite into null, which would pass for the default.
fn given(value: impl serde::Serialize) -> Value {
    Some(json!(value))
        .filter(|value| !value.is_null())
        .unwrap_or_else(|| "NaN".into())
}
