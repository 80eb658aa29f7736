//! What R's generics ask of a fitted model.

use serde::Deserialize;
use serde_json::json;
use stabsel::{Error, Job, Outcome, Task};

use crate::analysis::read;
use crate::input::Source;
use crate::reply::Reply;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quantity {
    Figures,
    Covariance,
    /// At this level: the lower and the upper end of each coefficient in turn.
    Intervals(f64),
    /// For each parameter and row.
    Predictors,
    QuantileResiduals,
    ResponseResiduals,
}

impl Quantity {
    pub(crate) fn of(self, outcome: &Outcome, source: Option<Source>) -> Result<Reply, Error> {
        let model = outcome.fitted_model()?;
        let rows = || {
            let job = outcome.predicting(json!({}))?;
            job.rows_of(read(source, &job)?)
        };
        Ok(match self {
            Self::Figures => Reply::list(
                [
                    ("deviance", model.deviance),
                    ("df", model.df),
                    ("aic", model.aic),
                    ("bic", model.bic),
                    ("observations", model.observations()),
                ]
                .map(|(name, figure)| (name, Reply::Numbers(vec![figure]))),
            ),
            Self::Covariance => Reply::Numbers(model.covariance()?.concat()),
            Self::Intervals(level) => {
                let intervals = model
                    .coefficients
                    .iter()
                    .map(|one| one.wald_interval(level));
                Reply::Numbers(
                    intervals
                        .flat_map(|ends| ends.unwrap_or([f64::NAN; 2]))
                        .collect(),
                )
            }
            Self::Predictors => {
                let names = model
                    .spec
                    .family
                    .parameters()
                    .iter()
                    .map(ToString::to_string);
                Reply::list(
                    names.zip(
                        model
                            .predictors_in(&rows()?)?
                            .into_iter()
                            .map(Reply::Numbers),
                    ),
                )
            }
            Self::QuantileResiduals => Reply::Numbers(model.quantile_residuals_in(&rows()?)?),
            Self::ResponseResiduals => Reply::Numbers(model.response_residuals_in(&rows()?)?),
        })
    }
}

/// The table of `predict` and its warnings. New levels are estimated from the rows in `calibration`.
pub(crate) fn predict(
    mut job: Job,
    source: Option<Source>,
    calibration: Option<Source>,
) -> Result<Reply, Error> {
    let rows = calibration.map(|rows| job.rows_of(read(Some(rows), &job)?));
    if let (Some(rows), Task::Predict(spec)) = (rows.transpose()?, &mut job.task) {
        *spec.model = spec.model.calibrated(&rows)?;
    }
    let predicted = job.predicted(read(source, &job)?)?;
    let warnings = json!(predicted.warnings);
    Ok(Reply::list([
        ("table", predicted.into()),
        ("warnings", Reply::from(warnings)),
    ]))
}
