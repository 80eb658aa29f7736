//! The left side of a formula.

use serde::{Deserialize, Serialize};

use super::evaluate::Value;
use super::frame::Frame;
use super::levels;
use super::survival::{self, Survival};
use crate::family::{self, Family, Outcomes, Support};
use crate::formula::{Arguments, Expr};
use crate::{Error, Spec};

/// How a table's rows give a response.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ResponseCoding {
    pub expr: Expr,
    /// For a binary factor: the expression that holds it, and the levels of failure and success.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    binary: Option<(Expr, Vec<String>)>,
    /// Whether the events of a censored response are coded 1 and 2.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    events_from_one: bool,
}

impl ResponseCoding {
    pub(super) fn learn(expr: &Expr, family: Family, frame: &Frame) -> Result<Self, Error> {
        let expr = &frame.freeze(expr)?;
        let mut coding = Self {
            expr: expr.clone(),
            binary: None,
            events_from_one: false,
        };
        if let Some(survival) = Survival::of(expr)? {
            coding.events_from_one = survival.counts_from_one(frame)?;
            return Ok(coding);
        }
        let is_factor = levels::is_factor_call(expr)
            || !coding.has_trials() && matches!(frame.evaluate(expr)?, Value::Categories(_));
        if is_factor {
            let (source, levels) = levels::learn(expr, frame)?;
            let problem = match levels.len() {
                2 if family.support() == Support::Binomial => None,
                2 => Some("it has two categories, so use family BI".to_owned()),
                count => Some(format!(
                    "a response needs numbers or two categories, and it has {count}"
                )),
            };
            problem.map_or(Ok(()), |problem| Err(Error::term(expr, problem)))?;
            coding.binary = Some((source, levels));
        }
        Ok(coding)
    }

    /// The level that counts as a success, if the response is a factor.
    pub(crate) fn success(&self) -> Option<&str> {
        Some(self.binary.as_ref()?.1.last()?)
    }

    pub(crate) fn has_trials(&self) -> bool {
        self.expr.function() == Some("cbind")
    }

    /// The response of the model `spec` in any rows, NaN where it is missing.
    pub(crate) fn read(&self, spec: &Spec, frame: &Frame) -> Result<Outcomes, Error> {
        let mut outcomes = Outcomes::default();
        if let Some(survival) = Survival::of(&self.expr)? {
            let intervals = survival.intervals(self.events_from_one, frame)?;
            outcomes = survival::outcomes(intervals, spec.family.support());
        } else if let Some((source, levels)) = &self.binary {
            outcomes.y = levels::positions(source, levels, frame)?;
        } else if self.has_trials() {
            let counts = Arguments::of(&self.expr, &["successes", "failures"])?;
            outcomes.y = frame.numbers(counts.required("successes")?)?;
            let mut trials = frame.numbers(counts.required("failures")?)?;
            numerics::simd::axpy(1.0, &outcomes.y, &mut trials);
            outcomes.trials = Some(trials);
        } else {
            outcomes.y = frame.numbers(&self.expr)?;
        }
        outcomes.truncation = spec.truncate;
        Ok(outcomes)
    }

    /// The rows in which the response is missing, though its columns need not all be complete.
    pub(super) fn unbounded_rows(expr: &Expr, frame: &Frame) -> Result<Vec<bool>, Error> {
        if !Survival::of(expr)?.is_some_and(|survival| survival.has_open_ends()) {
            return Ok(Vec::new());
        }
        let expr = frame.freeze(expr)?;
        let intervals = Survival::of(&expr)?
            .map(|of| of.intervals(false, frame))
            .transpose()?;
        Ok(intervals
            .iter()
            .flatten()
            .map(|ends| ends[0].is_nan())
            .collect())
    }

    /// The response in rows that must all suit the model `spec`.
    pub(super) fn training_rows(&self, spec: &Spec, frame: &Frame) -> Result<Outcomes, Error> {
        let outcomes = self.read(spec, frame)?;
        frame.check_finite(&self.expr, &outcomes.y)?;
        let ends = outcomes.censoring.as_deref().unwrap_or(&[[0.0; 2]]);
        if (0..2).any(|side| ends.iter().all(|ends| ends[side].is_infinite())) {
            let problem = "every row is censored on the same side, so nothing can be estimated; check how events are coded";
            return Err(Error::term(&self.expr, problem));
        }
        spec.family
            .check_response(outcomes.response())
            .map_err(|mut error| {
                if let family::Error::Support { row, .. } | family::Error::CutOff { row, .. } =
                    &mut error
                {
                    *row = frame.rows()[*row] as usize;
                }
                error
            })?;
        Ok(outcomes)
    }
}
