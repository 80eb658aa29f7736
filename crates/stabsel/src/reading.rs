//! What a job asks of its data.

use dataset::{Data, ReadOptions};
use gamlss::{Formula, Model};
use learners::graph::sample::limits;

use crate::{Error, Job, PredictSpec, Resampled, Selection, Task};

impl Job {
    /// The options with which to read the job's data: its own, and the columns that it names.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = self.read.clone();
        options.wanted.extend(self.task.columns());
        options.labels.extend(self.task.label_columns());
        let formulas: Vec<Formula> = match &self.task {
            Task::Learn(_) | Task::Stars(_) | Task::Edges(_) => return options,
            Task::Predict(PredictSpec { model, .. }) => return for_new_rows(options, model),
            Task::Fit(spec) => spec.formulas.values().cloned().collect(),
            Task::Select(Selection { spec, .. })
            | Task::Boost(Selection { spec, .. })
            | Task::Tune(Selection { spec, .. }) => spec.formulas(),
        };
        let factors = formulas.iter().flat_map(Formula::factor_names);
        options.factors.extend(factors.map(str::to_owned));
        options.only_wanted = !formulas.iter().any(Formula::has_dot);
        options.keep_trends = true;
        options
    }

    /// Fails if the job is a graph whose matrices the memory would not hold.
    pub(crate) fn check_memory(&self, data: &Data) -> Result<(), Error> {
        let (spec, threads) = match &self.task {
            Task::Learn(spec) => (spec, 0),
            Task::Stars(Resampled { spec, .. }) | Task::Edges(Resampled { spec, .. }) => {
                (spec, rayon::current_num_threads())
            }
            _ => return Ok(()),
        };
        let (columns, lags) = (data.names().len(), spec.lags.min(data.rows()));
        let variables = columns * (1 + lags);
        if variables > limits::VARIABLES {
            return Ok(());
        }
        // Correlations take 8 bytes a pair, and a search half as much again: for all rows, and for
        // the subsample on each thread.
        let pairs = 12 * variables * variables * (1 + threads);
        // Earlier values are new columns, which are then prepared in a copy.
        let bytes = pairs + 16 * data.rows() * columns * lags;
        let what = match threads {
            ..=1 => format!("a graph of {variables} variables"),
            _ => format!("a graph of {variables} variables, with --threads {threads},"),
        };
        Ok(dataset::limits::check_memory(bytes, &what)?)
    }
}

/// Gives `model` the codes with which its columns were read, for the rows that it will predict.
pub(crate) fn store_codes(model: &mut Model, read: &ReadOptions) {
    let formulas = model.spec.formulas.values();
    for name in formulas.flat_map(Formula::names) {
        let guessed = read.missing_codes.get(name).into_iter().flatten();
        let codes = Vec::from_iter(read.named_codes().chain(guessed).cloned());
        if !codes.is_empty() {
            model.missing_codes.insert(name.to_owned(), codes);
        }
    }
}

fn for_new_rows(mut options: ReadOptions, model: &Model) -> ReadOptions {
    // Predictions are read beside the file that they are for.
    options.keep_empty_rows = true;
    // New rows are typed as the model's were, and its other columns cannot get in the way.
    let factors = model.factor_columns().into_iter();
    options.categorical.extend(factors.map(str::to_owned));
    options.only_wanted = true;
    let mut coefficients = model.coefficients.iter();
    if coefficients.any(|one| one.name != "(Intercept)") {
        options.exclude.push("*".to_owned());
    }
    // A word must be known to type its column. A number is a code only in the column that had it.
    let codes = model.missing_codes.values().flatten();
    let words = codes.filter(|code| !code.parse().is_ok_and(f64::is_finite));
    options.missing.extend(words.cloned());
    options
}
