//! What a job asks of its data, and what the data add to the job.

use dataset::{Codes, Data, Loaded, ReadOptions};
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

    /// The job with what `loaded` settles: the knowledge below a covariance matrix, and the codes for
    /// missing values, whose cells become missing.
    pub(crate) fn settled_by(&self, loaded: &mut Loaded) -> Result<Self, Error> {
        let mut job = self.clone();
        match (&mut loaded.data, &self.task) {
            (Data::Covariance(matrix), _) => {
                let spec = job
                    .task
                    .graph_spec()
                    .filter(|spec| spec.knowledge.is_none());
                if let Some((spec, text)) = spec.zip(matrix.knowledge()) {
                    spec.knowledge = Some(text.parse().map_err(Error::data)?);
                }
            }
            (Data::Table(table), Task::Predict(spec)) if self.read.guesses_codes() => {
                table.blank(&spec.model.missing_codes);
            }
            (Data::Table(table), task) => {
                let guessed = Codes::guess(table, &self.read_options());
                let is_fit = matches!(task, Task::Fit(_));
                let warning = guessed.describe().map(|(codes, cells)| match is_fit {
                    true => format!(
                        "{codes} lies far from the other numbers and may mean a missing value, but was fitted as it is, in {cells}; use --missing {codes} or --missing none"
                    ),
                    false => format!(
                        "{codes} lies far from the other numbers and was taken to mean a missing value, in {cells}; use --missing none to keep every number"
                    ),
                });
                loaded.warnings.extend(warning);
                if !is_fit {
                    job.read.missing_codes = guessed.by_column();
                    table.blank(&job.read.missing_codes);
                }
            }
        }
        Ok(job)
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
