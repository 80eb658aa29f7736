//! Censored responses, as R's `Surv` writes them.

use super::evaluate::Value;
use super::frame::Frame;
use crate::Error;
use crate::family::{Outcomes, Support};
use crate::formula::{Arguments, Expr};

/// A call of `Surv`.
pub(super) struct Survival<'a> {
    arguments: Arguments<'a>,
    kind: Kind,
    /// The time, or an interval's lower end.
    first: &'a Expr,
    /// Whether the time was seen, or an interval's upper end.
    second: Option<&'a Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Right,
    Left,
    Interval,
}

impl<'a> Survival<'a> {
    /// The call that `response` is, if it is one.
    pub(super) fn of(response: &'a Expr) -> Result<Option<Self>, Error> {
        if response.function() != Some("Surv") {
            return Ok(None);
        }
        let arguments = Arguments::of(response, &["time", "time2", "event", "type"])?;
        let (time2, event) = (arguments.get("time2"), arguments.get("event"));
        let kind = match (arguments.text("type")?, time2, event) {
            (_, Some(_), Some(_)) => None,
            (None | Some("right"), ..) => Some(Kind::Right),
            (Some("left"), ..) => Some(Kind::Left),
            (Some("interval2"), Some(_), _) => Some(Kind::Interval),
            _ => None,
        };
        let forms = "write Surv(time, event), Surv(x, seen, type = \"left\") or Surv(low, high, type = \"interval2\")";
        Ok(Some(Self {
            kind: kind.ok_or_else(|| arguments.error(forms))?,
            first: arguments.required("time")?,
            second: time2.or(event),
            arguments,
        }))
    }

    /// Whether an empty cell means that there is no bound, and not that the row is missing.
    pub(super) fn has_open_ends(&self) -> bool {
        self.kind == Kind::Interval
    }

    /// Whether its events are coded 1 for censored and 2 for seen, which R also accepts.
    pub(super) fn counts_from_one(&self, frame: &Frame) -> Result<bool, Error> {
        let events = self.second.filter(|_| self.kind != Kind::Interval);
        Ok(events
            .map(|of| self.events(of, frame))
            .transpose()?
            .is_some_and(|all| all.contains(&2.0)))
    }

    fn events(&self, expr: &Expr, frame: &Frame) -> Result<Vec<f64>, Error> {
        let value: Value = frame.evaluate(expr)?;
        let advice = format!(
            "`{expr}` has categories; say which one is the event, as in {expr} == \"dead\""
        );
        value
            .into_numbers(expr)
            .map_err(|_| self.arguments.error(advice))
    }

    /// Each row's (low, high], and NaN where the row is missing.
    pub(super) fn intervals(&self, from_one: bool, frame: &Frame) -> Result<Vec<[f64; 2]>, Error> {
        let first = frame.numbers(self.first)?;
        let second = match self.second {
            None => return Ok(first.iter().map(|&time| [time; 2]).collect()),
            Some(high) if self.kind == Kind::Interval => frame.numbers(high)?,
            Some(events) => self.events(events, frame)?,
        };
        let interval = |(row, (&first, &second)): (usize, (&f64, &f64))| {
            let wrong = |problem| {
                Err(self
                    .arguments
                    .error(format!("in row {}, {problem}", frame.row_number(row))))
            };
            match (self.kind, second - f64::from(from_one)) {
                (Kind::Interval, _) if !(first.is_finite() || second.is_finite()) => {
                    Ok([f64::NAN; 2])
                }
                (Kind::Interval, _) if first > second => wrong(format!(
                    "the lower end {first} is above the upper end {second}"
                )),
                // `max` and `min` pass over a missing end.
                (Kind::Interval, _) => {
                    Ok([first.max(f64::NEG_INFINITY), second.min(f64::INFINITY)])
                }
                _ if !first.is_finite() || second.is_nan() => Ok([f64::NAN; 2]),
                (_, 1.0) => Ok([first; 2]),
                (Kind::Right, 0.0) => Ok([first, f64::INFINITY]),
                (Kind::Left, 0.0) => Ok([f64::NEG_INFINITY, first]),
                _ => wrong(format!(
                    "the event is {second}; code events as 0 and 1, or as 1 and 2"
                )),
            }
        };
        first
            .iter()
            .zip(&second)
            .enumerate()
            .map(interval)
            .collect()
    }
}

/// The outcomes of rows that lie in these `intervals`.
pub(super) fn outcomes(intervals: Vec<[f64; 2]>, support: Support) -> Outcomes {
    let [least, _] = support.range(1.0);
    let inside = |&[low, high]: &[f64; 2]| match (low > f64::NEG_INFINITY, high < f64::INFINITY) {
        _ if low == high || low.is_nan() => low,
        (true, false) if support.is_discrete() => low.floor() + 1.0,
        _ if support.is_discrete() => high.floor(),
        (true, true) => 0.5 * (low.max(least).min(high) + high),
        (true, false) => low,
        _ => high,
    };
    let mut y: Vec<f64> = intervals.iter().map(inside).collect();
    // A row that is censored at the least value tells nothing, so any other row's value serves.
    if let Some(other) = y.iter().copied().find(|&y| y > least) {
        let blank = y
            .iter_mut()
            .zip(&intervals)
            .filter(|(_, ends)| **ends == [least, f64::INFINITY]);
        blank.for_each(|(y, _)| *y = other);
    }
    Outcomes {
        y,
        censoring: Some(intervals),
        ..Outcomes::default()
    }
}
