//! Every command's options, for front ends.
//!
//! An option is declared once, as a documented field of a struct that derives `JsonSchema`. This
//! module reads those schemas into [`Flag`]s, from which come the command line, the keys of
//! [`Job::from_json`](crate::Job::from_json), Python's keywords and the Rust builders.

mod line;
mod schema;
mod values;

use std::sync::LazyLock;

use dataset::names;
use schemars::JsonSchema;
use serde_json::Value;

use crate::{Error, GraphSpec, Job, PredictSpec, Resampled, Selection};

/// The commands that run a [`Job`].
pub static COMMANDS: LazyLock<[Command; 8]> = LazyLock::new(|| {
    use selectboost::{BoostOptions, Options, TuneOptions};
    fn job<T: JsonSchema>(name: &'static str, about: &'static str) -> Command {
        Command::of::<Job<T>>(name, about)
    }
    [
        job::<GraphSpec>("learn", "Learn one graph, at fixed settings"),
        job::<Resampled<GraphSpec, stars::Options>>(
            "stars",
            "Tune a graph learner by the stability of its edges, and return its graph",
        ),
        job::<Resampled<GraphSpec, stars::EdgeOptions>>(
            "edges",
            "Find each edge's frequency over subsamples, and the consensus graph",
        ),
        job::<gamlss::Spec>("fit", "Fit one GAMLSS"),
        job::<PredictSpec>(
            "predict",
            "Give parameters, means and centiles for new rows",
        ),
        job::<Selection<Options>>(
            "select",
            "Find the stable terms of each parameter of a GAMLSS, and refit it with them",
        ),
        job::<Selection<BoostOptions>>(
            "boost",
            "Select over a grid of c0, to see how much perturbation each term withstands",
        ),
        job::<Selection<TuneOptions>>(
            "tune",
            "Compare configurations of `select`, and run the best",
        ),
    ]
});

/// The kinds of data that [`Simulation::draw`](crate::Simulation::draw) gives.
pub static SIMULATIONS: LazyLock<[Command; 4]> = LazyLock::new(|| {
    use simulate::{graph, growth, regression};
    let mut ggm = Command::of::<graph::Options>(
        "ggm",
        "A Gaussian graphical model on a random undirected graph",
    );
    ggm.flags.retain(|flag| flag.name != "latents");
    [
        Command::of::<graph::Options>("dag", "A linear structural equation model on a random DAG"),
        ggm,
        Command::of::<regression::Options>(
            "regression",
            "A response `y` whose parameters depend on a few of the candidates `x1`, `x2`, …",
        ),
        Command::of::<growth::Options>(
            "growth",
            "Children's weights by sex and age at several sites",
        ),
    ]
});

/// A command and its options.
#[derive(Debug, Clone)]
pub struct Command {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// Its options.
    pub flags: Vec<Flag>,
}

/// One option.
#[derive(Debug, Clone, PartialEq)]
pub struct Flag {
    /// Its name, with `_` between words.
    pub name: String,
    /// What it does, in full sentences that end with its default.
    pub help: String,
    /// The heading that it is listed under.
    pub heading: &'static str,
    /// What stands for its value in a synopsis, if its kind does not say enough.
    pub placeholder: Option<String>,
    /// The values that it takes.
    pub kind: Kind,
    /// The keys that lead to it in a result's `settings`.
    path: Vec<String>,
}

/// The values that an option takes.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// True or false.
    Switch {
        /// What `settings` holds for false and for true.
        stored: [Value; 2],
        /// Whether it is off unless given, so that a command line needs no way to say "off".
        is_off: bool,
    },
    /// A whole number from 0 up, of this Rust type.
    Integer(&'static str),
    /// A finite number.
    Number,
    /// Text.
    Text,
    /// A number or a word.
    Scalar,
    /// The path of a file.
    File,
    /// One of some words.
    Choice {
        /// The Rust enum.
        name: String,
        /// Each word with its help.
        words: Vec<(String, String)>,
    },
    /// Any number of values.
    List(Box<Kind>),
    /// Values by name.
    Map(Box<Kind>),
}

impl Command {
    fn of<T: JsonSchema>(name: &'static str, about: &'static str) -> Self {
        let flags = schema::flags::<T>();
        Self { name, about, flags }
    }

    /// The one of `commands` that a user means by `name`.
    pub fn find<'a>(commands: &'a [Self], name: &str) -> Result<&'a Self, Error> {
        let offered = commands.iter().map(|command| command.name);
        Ok(&commands[names::find("command", name, offered)?])
    }

    /// Whether it draws subsamples, and so can be cut into shards and resumed.
    pub fn draws_subsamples(&self) -> bool {
        self.flags.iter().any(|flag| flag.name == "subsamples")
    }
}

/// A value without JSON's punctuation.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Null | Value::Object(_) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        _ => value.to_string().trim_end_matches(".0").to_owned(),
    }
}
