//! The value of an expression in each row.

use dataset::{Factor, Values, names};

use super::frame::Frame;
use super::{categories, dates, freeze};
use crate::Error;
use crate::formula::{Arguments, Expr, Operator};

/// One cell for each row. A missing number or truth value is NaN.
pub(crate) enum Value {
    Numbers(Vec<f64>),
    /// 0 for false and 1 for true.
    Truths(Vec<f64>),
    Categories(Factor),
}

type Function = fn(f64) -> f64;

const ELEMENTWISE: [(&str, Function); 17] = [
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("log1p", f64::ln_1p),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("abs", f64::abs),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("floor", f64::floor),
    ("ceiling", f64::ceil),
    ("round", f64::round_ties_even),
    ("sign", |x| if x == 0.0 { x } else { x.signum() }),
    ("atan", f64::atan),
    ("asinh", f64::asinh),
    ("as.integer", f64::trunc),
    ("as.numeric", |x| x),
];

const OTHERS: [&str; 4] = ["I", "log", "pmin", "pmax"];

/// Functions that make a whole variable, offset or response, and so cannot be an argument.
const OUTERMOST: [&str; 12] = [
    "scale", "poly", "bs", "ns", "pb", "pbm", "pbc", "cs", "random", "offset", "cbind", "Surv",
];

/// Functions of R's gamlss and its relatives that are refused, and why.
const UNSUPPORTED: [(&[&str], &str); 5] = [
    (
        &["re"],
        "write a random term as random(g), (1 | g) or (0 + x | g)",
    ),
    (
        &["cens"],
        "write a censored response with Surv(), and name the plain family",
    ),
    (&["pvc"], "write pb(x, by = g)"),
    (
        &["cy", "fp", "ga", "lo", "nn", "pbz", "ps", "s", "scs", "te"],
        "this smoother is not supported; use pb(), pbm(), pbc(), cs(), ns() or bs()",
    ),
    (
        &["c", "seq"],
        "a list can only be an argument such as `knots`, or follow `%in%`",
    ),
];

impl Frame<'_> {
    pub(crate) fn evaluate(&self, expr: &Expr) -> Result<Value, Error> {
        let rows = self.rows().len();
        match expr {
            Expr::Number(number) => Ok(Value::Numbers(vec![*number; rows])),
            Expr::Bool(truth) => Ok(Value::Truths(vec![f64::from(*truth); rows])),
            Expr::Text(text) => Ok(Value::Categories(Factor {
                levels: vec![text.clone()],
                codes: vec![0; rows],
            })),
            Expr::Name(name) => Ok(match self.values(name)?.into_owned() {
                Values::Numeric(numbers) => Value::Numbers(numbers),
                Values::Categorical(factor) => Value::Categories(factor),
            }),
            Expr::Dot => Err(Error::term(
                expr,
                "it cannot be inside a function or a response",
            )),
            Expr::Bracketed(inner) => self.evaluate(inner),
            Expr::Unary(Operator::Not, inner) => {
                let zeros = vec![0.0; rows];
                Ok(compare(self.numbers(inner)?, &zeros, |a, b| a == b))
            }
            Expr::Unary(Operator::Minus, inner) => self.map(inner, |x| -x),
            Expr::Unary(_, inner) => self.map(inner, |x| x),
            Expr::Chain(first, rest) => {
                let step = |left, (operator, right): &(Operator, Expr)| match operator {
                    Operator::In => Self::membership(left, right),
                    _ => apply(*operator, left, self.evaluate(right)?, expr),
                };
                rest.iter().try_fold(self.evaluate(first)?, step)
            }
            Expr::Call(function, _) => self.call(function, expr),
        }
    }

    pub(crate) fn numbers(&self, expr: &Expr) -> Result<Vec<f64>, Error> {
        self.evaluate(expr)?.into_numbers(expr)
    }

    pub(crate) fn finite_numbers(&self, expr: &Expr) -> Result<Vec<f64>, Error> {
        let numbers = self.numbers(expr)?;
        self.check_finite(expr, &numbers)?;
        Ok(numbers)
    }

    /// The sum of `offsets`, each computed by `read`, if there are any.
    pub(crate) fn offset(
        &self,
        offsets: &[Expr],
        read: impl Fn(&Self, &Expr) -> Result<Vec<f64>, Error>,
    ) -> Result<Option<Vec<f64>>, Error> {
        let each = offsets.iter().map(|offset| read(self, offset));
        let sum = each.reduce(|sum, next| Ok(combine(sum?, &next?, |a, b| a + b)));
        sum.transpose()
    }

    fn call(&self, function: &str, call: &Expr) -> Result<Value, Error> {
        if let Some(&(_, apply)) = ELEMENTWISE.iter().find(|entry| entry.0 == function) {
            return self.map(Arguments::of(call, &["x"])?.required("x")?, apply);
        }
        match function {
            "I" => self.evaluate(Arguments::of(call, &["x"])?.required("x")?),
            "log" => {
                let arguments = Arguments::of(call, &["x", "base"])?;
                let unit = arguments.number("base")?.map_or(1.0, f64::ln);
                self.map(arguments.required("x")?, |x| x.ln() / unit)
            }
            "pmin" | "pmax" => {
                let arguments = Arguments::of(call, &["x", "y"])?;
                let x = self.numbers(arguments.required("x")?)?;
                let y = self.numbers(arguments.required("y")?)?;
                let pick = if function == "pmin" {
                    f64::min
                } else {
                    f64::max
                };
                Ok(Value::Numbers(combine(x, &y, pick)))
            }
            _ if categories::FUNCTIONS.contains(&function) => self.categories(function, call),
            _ => Err(refusal(function, call)),
        }
    }

    fn map(&self, expr: &Expr, function: impl Fn(f64) -> f64) -> Result<Value, Error> {
        let numbers = self.numbers(expr)?.into_iter();
        Ok(Value::Numbers(numbers.map(function).collect()))
    }
}

impl Value {
    pub(crate) fn into_numbers(self, expr: &Expr) -> Result<Vec<f64>, Error> {
        match self {
            Self::Numbers(numbers) | Self::Truths(numbers) => Ok(numbers),
            Self::Categories(factor) => as_numbers(&factor)
                .ok_or_else(|| Error::term(expr, "it has categories where numbers are needed")),
        }
    }

    /// As R's `factor`: numbers become levels in ascending order.
    pub(crate) fn into_factor(self) -> Factor {
        match self {
            Self::Categories(factor) => factor,
            Self::Numbers(numbers) => Factor::from_numbers(&numbers),
            Self::Truths(truths) => {
                let mut factor = Factor::from_numbers(&truths);
                for level in &mut factor.levels {
                    *level = Expr::Bool(level != "0").to_string();
                }
                factor
            }
        }
    }
}

/// Logical values and dates count as numbers.
fn as_numbers(factor: &Factor) -> Option<Vec<f64>> {
    factor.truths().or_else(|| dates::days(factor))
}

fn apply(operator: Operator, left: Value, right: Value, whole: &Expr) -> Result<Value, Error> {
    use Operator::*;
    let categorical =
        |value: &Value| matches!(value, Value::Categories(x) if as_numbers(x).is_none());
    if matches!(operator, Equal | Unequal) && (categorical(&left) || categorical(&right)) {
        let [left, right] = [left, right].map(|side| {
            let mut factor = side.into_factor();
            factor
                .levels
                .iter_mut()
                .for_each(|level| *level = dataset::canonical(level).into_owned());
            factor
        });
        let truth = |(&a, &b)| match (left.levels.get(a as usize), right.levels.get(b as usize)) {
            (Some(a), Some(b)) => f64::from((a == b) == (operator == Equal)),
            _ => f64::NAN,
        };
        return Ok(Value::Truths(
            left.codes.iter().zip(&right.codes).map(truth).collect(),
        ));
    }
    let (a, b) = (left.into_numbers(whole)?, &right.into_numbers(whole)?);
    Ok(match operator {
        Equal => compare(a, b, |a, b| a == b),
        Unequal => compare(a, b, |a, b| a != b),
        AtMost => compare(a, b, |a, b| a <= b),
        AtLeast => compare(a, b, |a, b| a >= b),
        Less => compare(a, b, |a, b| a < b),
        Greater => compare(a, b, |a, b| a > b),
        And => compare(a, b, |a, b| a != 0.0 && b != 0.0),
        Or => compare(a, b, |a, b| a != 0.0 || b != 0.0),
        DoubleOr => return Err(Error::term(whole, "inside a function, write `|`")),
        _ => match operator.arithmetic() {
            Some(function) => Value::Numbers(combine(a, b, function)),
            None => return Err(Error::term(whole, "inside a function, multiply with `*`")),
        },
    })
}

/// Row by row, and missing wherever either side is.
fn combine(mut left: Vec<f64>, right: &[f64], function: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    for (a, &b) in left.iter_mut().zip(right) {
        *a = if a.is_nan() || b.is_nan() {
            f64::NAN
        } else {
            function(*a, b)
        };
    }
    left
}

fn compare(left: Vec<f64>, right: &[f64], holds: impl Fn(f64, f64) -> bool) -> Value {
    Value::Truths(combine(left, right, |a, b| f64::from(holds(a, b))))
}

fn supported() -> impl Iterator<Item = &'static str> + Clone {
    OTHERS
        .into_iter()
        .chain(OUTERMOST)
        .chain(categories::FUNCTIONS)
        .chain(freeze::SUMMARIES)
        .chain(ELEMENTWISE.map(|entry| entry.0))
}

/// The functions that a formula evaluates, or refuses with a reason.
pub fn functions() -> impl Iterator<Item = &'static str> {
    supported().chain(UNSUPPORTED.iter().flat_map(|entry| entry.0).copied())
}

fn refusal(function: &str, call: &Expr) -> Error {
    if let Some((_, why)) = UNSUPPORTED.iter().find(|entry| entry.0.contains(&function)) {
        return Error::term(call, why);
    }
    let known = supported();
    match names::find("function", function, known.clone()) {
        Err(unknown) => unknown.into(),
        Ok(_) if function == "cbind" => Error::term(call, "it can only be a binomial response"),
        Ok(_) if function == "Surv" => Error::term(call, "it can only be the response"),
        Ok(_) if OUTERMOST.contains(&function) => {
            Error::term(call, "it can only be the outermost function of a predictor")
        }
        Ok(alike) => {
            let meant = known.into_iter().nth(alike).unwrap_or_default();
            Error::term(call, format!("the function is spelt `{meant}`"))
        }
    }
}
