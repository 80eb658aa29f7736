//! What the data add to a job before it starts.

use std::collections::BTreeSet;

use dataset::wording::{count, some_of};
use dataset::{Codes, Column, Data, Loaded, Table};
use resample::{Blocks, wild};
use selectboost::Wild;

use crate::{Error, Job, Resampled, Rows, Selection, Task};

impl Job {
    /// The job with what `loaded` settles: the knowledge below a covariance matrix, the codes for
    /// missing values, whose cells become missing, the column that names the subjects, and failed records.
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
                    loaded.warnings.extend(job.settle_subjects(table));
                    loaded.warnings.extend(job.blank_misfits(table));
                }
            }
        }
        Ok(job)
    }

    /// Has the rows drawn by subject, if a column names them that would otherwise be taken for a
    /// variable, and nothing else says which rows belong together. It returns a line that says so.
    fn settle_subjects(&mut self, table: &Table) -> Option<String> {
        let read = self.read_options();
        let named = [&read.wanted, &read.columns, &read.categorical]
            .into_iter()
            .flatten();
        let is_named = named
            .flat_map(|name| table.column(name))
            .any(Column::names_subjects);
        let found = table
            .columns()
            .iter()
            .find(|column| column.names_subjects());
        let found = found
            .filter(|_| !is_named && !read.only_wanted)
            .map(|x| x.name.clone());
        let (field, is_open) = match &mut self.task {
            Task::Learn(spec)
            | Task::Stars(Resampled { spec, .. })
            | Task::Edges(Resampled { spec, .. }) => {
                spec.readings.subjects = None;
                (&mut spec.readings.subjects, spec.rows == Rows::default())
            }
            Task::Select(Selection { spec, .. })
            | Task::Boost(Selection { spec, .. })
            | Task::Tune(Selection { spec, .. }) => {
                let is_open = spec.blocks == Blocks::Auto && read.labels.is_empty();
                (&mut spec.base.group, is_open)
            }
            Task::Fit(_) | Task::Predict(_) => return None,
        };
        let name = field.insert(found.filter(|_| is_open)?);
        Some(format!(
            "`{name}` seems to name each row's subject, so it is no variable, and a subject's rows are taken together; `--blocks off` makes it a variable"
        ))
    }

    /// Empties the rows that a selection must leave out as [misfits](wild::misfits), and names them.
    fn blank_misfits(&self, table: &mut Table) -> Option<String> {
        self.task
            .term_spec()
            .filter(|spec| spec.wild == Wild::Bound)?;
        let read = self.read_options();
        let [wanted, labels] = [&read.wanted, &read.labels].map(|names| {
            let found = names.iter().flat_map(|name| table.column(name));
            BTreeSet::from_iter(found.map(|column| column.name.clone()))
        });
        let is_used =
            |name: &str| (!read.only_wanted || wanted.contains(name)) && !labels.contains(name);
        let used = Vec::from_iter(table.columns().iter().filter(|x| is_used(&x.name)));
        let misfits = wild::misfits(&used, &Vec::from_iter(0..table.rows() as u32), |_, _| {});
        (!misfits.is_empty()).then(|| {
            table.blank_rows(&misfits, is_used);
            format!(
                "The selection takes for empty {} unlike the rest in most columns, as failed records would be: {}; `--wild keep` keeps every row.",
                count(misfits.len(), "row"),
                some_of(misfits.iter().map(|row| format!("data row {}", row + 1))),
            )
        })
    }
}
