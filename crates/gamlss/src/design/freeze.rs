//! Replacing what an expression takes from the training rows as a whole, such as `mean(x)`, by its
//! value, so that new rows are coded like the old.

use super::frame::Frame;
use crate::Error;
use crate::basis::{Scaling, mean, quantile, range};
use crate::formula::{Arguments, Expr, constants};

pub(super) const SUMMARIES: [&str; 6] = ["mean", "median", "sd", "min", "max", "quantile"];

impl Frame<'_> {
    /// `expr` with values for its summaries of columns, its named constants and the breaks of `cut`.
    pub(super) fn freeze(&self, expr: &Expr) -> Result<Expr, Error> {
        let mut frozen = expr.clone();
        self.freeze_in_place(&mut frozen)?;
        Ok(frozen)
    }

    fn freeze_in_place(&self, expr: &mut Expr) -> Result<(), Error> {
        (expr.parts_mut().into_iter()).try_for_each(|part| self.freeze_in_place(part))?;
        let value = match &*expr {
            Expr::Name(name) => self.constant(name),
            Expr::Call(function, _) if SUMMARIES.contains(&function.as_str()) => {
                Some(Expr::list(&self.summary(function, expr)?))
            }
            Expr::Call(function, _) if function == "cut" => self.with_breaks(expr)?,
            _ => None,
        };
        if let Some(value) = value {
            *expr = value;
        }
        Ok(())
    }

    fn summary(&self, function: &str, call: &Expr) -> Result<Vec<f64>, Error> {
        let arguments = match function {
            "quantile" => Arguments::of(call, &["x", "probs", "na.rm"])?,
            _ => Arguments::of(call, &["x", "na.rm"])?,
        };
        arguments.flag("na.rm")?;
        let mut x = self.finite_numbers(arguments.required("x")?)?;
        let shares = match function {
            "mean" => return Ok(vec![mean(&x)]),
            "sd" => return Ok(vec![Scaling::standard(&x).scale]),
            "min" => vec![0.0],
            "median" => vec![0.5],
            "max" => vec![1.0],
            _ => (arguments.numbers("probs")?).unwrap_or_else(|| vec![0.0, 0.25, 0.5, 0.75, 1.0]),
        };
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(arguments.error("`probs` must be from 0 to 1"));
        }
        x.sort_unstable_by(f64::total_cmp);
        Ok(shares.iter().map(|&share| quantile(&x, share)).collect())
    }

    /// `cut(x, 3)` with R's breaks: equal steps over the range, and each end a thousandth beyond.
    fn with_breaks(&self, call: &Expr) -> Result<Option<Expr>, Error> {
        let arguments = Arguments::of(call, super::categories::CUT)?;
        let given = arguments.required("breaks")?;
        if constants::numbers(given).is_none_or(|breaks| breaks.len() != 1) {
            return Ok(None);
        }
        let count = arguments
            .count("breaks", crate::limits::KNOTS)?
            .unwrap_or(1);
        let [low, high] = range(&self.finite_numbers(arguments.required("x")?)?);
        let at = |step: usize| low + (high - low) * step as f64 / count as f64;
        let mut breaks: Vec<f64> = (0..=count).map(at).collect();
        (breaks[0], breaks[count]) = (low - (high - low) / 1e3, high + (high - low) / 1e3);
        Ok(Some(arguments.with("breaks", Expr::list(&breaks))))
    }
}
