//! The value of an expression that reads no column, such as `c(1, 2)`, `4:1` or `seq(0, 1, 0.25)`.

use super::Arguments;
use super::expr::{Expr, Operator};

/// The most numbers in one list.
const LONGEST: usize = 10_000;

pub(super) fn number(expr: &Expr) -> Option<f64> {
    match numbers(expr)?[..] {
        [only] => Some(only),
        _ => None,
    }
}

pub(crate) fn numbers(expr: &Expr) -> Option<Vec<f64>> {
    let numbers = match expr {
        Expr::Number(number) => vec![*number],
        Expr::Bracketed(inner) | Expr::Unary(Operator::Plus, inner) => numbers(inner)?,
        Expr::Unary(Operator::Minus, inner) => numbers(inner)?.iter().map(|x| -x).collect(),
        Expr::Call(function, items) if function == "c" => {
            let append = |mut all: Vec<f64>, item| {
                all.extend(numbers(item)?);
                (all.len() <= LONGEST).then_some(all)
            };
            (items.iter().map(|item| &item.value)).try_fold(Vec::new(), append)?
        }
        Expr::Call(function, _) if function == "seq" => {
            let arguments = Arguments::of(expr, &["from", "to", "by"]).ok()?;
            let [from, to, by] = ["from", "to", "by"].map(|name| arguments.number(name).ok());
            sequence(from??, to??, by?)?
        }
        Expr::Chain(first, rest) => {
            let step = |left, (operator, right): &(_, _)| combine(left, *operator, numbers(right)?);
            rest.iter().try_fold(numbers(first)?, step)?
        }
        _ => return None,
    };
    numbers.iter().all(|x| !x.is_nan()).then_some(numbers)
}

/// The texts of some levels, given as texts, truth values or numbers.
pub(crate) fn labels(expr: &Expr) -> Option<Vec<String>> {
    match expr {
        Expr::Text(text) => Some(vec![text.clone()]),
        Expr::Bool(_) => Some(vec![expr.to_string()]),
        Expr::Call(function, items) if function == "c" && numbers(expr).is_none() => {
            let each = items.iter().map(|item| labels(&item.value));
            let all = each.take(LONGEST).collect::<Option<Vec<_>>>()?.concat();
            (all.len() < LONGEST).then_some(all)
        }
        _ => Some(numbers(expr)?.iter().map(f64::to_string).collect()),
    }
}

fn combine(left: Vec<f64>, operator: Operator, right: Vec<f64>) -> Option<Vec<f64>> {
    let function = operator.arithmetic();
    match (&left[..], &right[..]) {
        (&[from], &[to]) if operator == Operator::Colon => sequence(from, to, None),
        (_, &[b]) => left.iter().map(|&a| Some(function?(a, b))).collect(),
        (&[a], _) => right.iter().map(|&b| Some(function?(a, b))).collect(),
        _ => None,
    }
}

fn sequence(from: f64, to: f64, by: Option<f64>) -> Option<Vec<f64>> {
    let by = by.unwrap_or((to - from).signum());
    let steps = (to - from) / by + 1e-10;
    let each = (0..=steps as usize).map(|step| from + step as f64 * by);
    (0.0..LONGEST as f64)
        .contains(&steps)
        .then(|| each.collect())
}
