//! The functions that make or test categories.

use std::collections::HashMap;

use dataset::Factor;

use super::evaluate::Value;
use super::frame::Frame;
use super::levels;
use crate::Error;
use crate::formula::{Arguments, Expr, constants};

pub(super) const FUNCTIONS: [&str; 6] = [
    "factor",
    "as.factor",
    "relevel",
    "ifelse",
    "cut",
    "interaction",
];
pub(super) const CUT: &[&str] = &["x", "breaks", "labels", "include.lowest", "right"];

impl Frame<'_> {
    /// A call of one of [`FUNCTIONS`].
    pub(super) fn categories(&self, function: &str, call: &Expr) -> Result<Value, Error> {
        match function {
            "ifelse" => self.choice(&Arguments::of(call, &["test", "yes", "no"])?),
            "cut" => self.cut(&Arguments::of(call, CUT)?).map(Value::Categories),
            "interaction" => self.interaction(call).map(Value::Categories),
            _ => self.factor(call).map(Value::Categories),
        }
    }

    /// `left %in% list`.
    pub(super) fn membership(left: Value, list: &Expr) -> Result<Value, Error> {
        let wrong = || Error::term(list, "after `%in%`, list constants, as in c(\"a\", \"b\")");
        let (labels, factor) = (
            constants::labels(list).ok_or_else(wrong)?,
            left.into_factor(),
        );
        let known = levels::matches(&factor, &labels);
        let truth = |&code: &u32| {
            known
                .get(code as usize)
                .map_or(f64::NAN, |place| f64::from(place.is_some()))
        };
        Ok(Value::Truths(factor.codes.iter().map(truth).collect()))
    }

    fn factor(&self, call: &Expr) -> Result<Factor, Error> {
        let labelled = Arguments::of(call, levels::FACTOR)
            .ok()
            .filter(|of| of.get("labels").is_some());
        let (source, levels, names) = match &labelled {
            None => {
                let (source, levels) = levels::learn(call, self)?;
                (source, levels.clone(), levels)
            }
            Some(arguments) => {
                let levels = arguments.levels("levels")?;
                let lacking = || arguments.error("give `levels` with `labels`, as many of each");
                let (levels, names) = levels
                    .zip(arguments.levels("labels")?)
                    .ok_or_else(lacking)?;
                if levels.len() != names.len() {
                    return Err(lacking());
                }
                (arguments.required("x")?.clone(), levels, names)
            }
        };
        let positions = levels::positions(&source, &levels, self)?;
        Ok(named(
            names,
            positions
                .iter()
                .map(|place| (!place.is_nan()).then_some(*place as usize)),
        ))
    }

    fn choice(&self, arguments: &Arguments) -> Result<Value, Error> {
        let test = self.numbers(arguments.required("test")?)?;
        let [yes, no] = ["yes", "no"].map(|name| self.evaluate(arguments.required(name)?));
        let pick = |yes: &[f64], no: &[f64]| {
            let cell = |(row, &test): (usize, &f64)| match test {
                0.0 => no[row],
                _ if test.is_nan() => test,
                _ => yes[row],
            };
            test.iter().enumerate().map(cell).collect()
        };
        Ok(match (yes?, no?) {
            (Value::Truths(yes), Value::Truths(no)) => Value::Truths(pick(&yes, &no)),
            (Value::Numbers(yes) | Value::Truths(yes), Value::Numbers(no) | Value::Truths(no)) => {
                Value::Numbers(pick(&yes, &no))
            }
            (yes, no) => {
                let (yes, no) = (yes.into_factor(), no.into_factor());
                let label = |(row, &test): (usize, &f64)| {
                    (if test == 0.0 { &no } else { &yes })
                        .label(row)
                        .filter(|_| !test.is_nan())
                };
                Value::Categories(Factor::from_labels(test.iter().enumerate().map(label)))
            }
        })
    }

    fn cut(&self, arguments: &Arguments) -> Result<Factor, Error> {
        let x = self.numbers(arguments.required("x")?)?;
        let mut breaks = arguments.numbers("breaks")?.unwrap_or_default();
        breaks.sort_by(f64::total_cmp);
        if breaks.len() < 2 || breaks.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(arguments.error("`breaks` must be two or more different numbers"));
        }
        let is_right = arguments.get("right").is_none() || arguments.flag("right")?;
        let (is_closed, last) = (arguments.flag("include.lowest")?, breaks.len() - 2);
        let names = match arguments.levels("labels")? {
            Some(names) if names.len() == last + 1 => names,
            Some(_) => return Err(arguments.error(format!("give {} `labels`", last + 1))),
            None => interval_names(&breaks, is_right, is_closed),
        };
        let place = |&x: &f64| match breaks.partition_point(|&at| at < x || !is_right && at == x) {
            0 => (is_closed && x == breaks[0]).then_some(0),
            after if after > last + 1 => (is_closed && x == breaks[last + 1]).then_some(last),
            after => Some(after - 1),
        };
        Ok(named(names, x.iter().map(place)))
    }

    /// The combinations that occur, with the first factor varying fastest.
    fn interaction(&self, call: &Expr) -> Result<Factor, Error> {
        let (arguments, parts) = Arguments::with_dots(call, &["sep", "drop"])?;
        arguments.flag("drop")?;
        let separator = arguments.text("sep")?.unwrap_or(".");
        let mut factors = parts
            .into_iter()
            .map(|part| self.evaluate(part).map(Value::into_factor));
        let first = factors
            .next()
            .ok_or_else(|| arguments.error("name its factors"))??;
        factors.try_fold(first, |left, right| {
            let right = right?;
            let pairs = || right.codes.iter().copied().zip(left.codes.iter().copied());
            let complete = |&(b, a): &(u32, u32)| a != Factor::MISSING && b != Factor::MISSING;
            let mut seen: Vec<(u32, u32)> = pairs().filter(complete).collect();
            seen.sort_unstable();
            seen.dedup();
            let name = |&(b, a): &(u32, u32)| {
                format!(
                    "{}{separator}{}",
                    left.levels[a as usize], right.levels[b as usize]
                )
            };
            Ok(named(
                seen.iter().map(name).collect(),
                pairs().map(|pair| seen.binary_search(&pair).ok()),
            ))
        })
    }
}

/// The factor whose rows are at these `places` among `names`. Equal names are one level.
fn named(names: Vec<String>, places: impl Iterator<Item = Option<usize>>) -> Factor {
    let (mut levels, mut known) = (Vec::new(), HashMap::new());
    let code = |name: String| {
        *known.entry(name.clone()).or_insert_with(|| {
            levels.push(name);
            levels.len() as u32 - 1
        })
    };
    let codes: Vec<u32> = names.into_iter().map(code).collect();
    let codes = places.map(|place| place.map_or(Factor::MISSING, |place| codes[place]));
    Factor {
        codes: codes.collect(),
        levels,
    }
}

/// R's names, such as `(0,2.5]`: with three digits, or as many as tell the breaks apart.
fn interval_names(breaks: &[f64], is_right: bool, is_closed: bool) -> Vec<String> {
    let texts = |digits| Vec::from_iter(breaks.iter().map(|&at| short(at, digits)));
    let differ = |texts: &Vec<String>| texts.windows(2).all(|pair| pair[0] != pair[1]);
    let texts = (3..17).map(texts).find(differ).unwrap_or_else(|| texts(17));
    let name = |(place, pair): (usize, &[String])| {
        let open = if !is_right || is_closed && place == 0 {
            '['
        } else {
            '('
        };
        let close = if is_right || is_closed && place + 2 == texts.len() {
            ']'
        } else {
            ')'
        };
        format!("{open}{},{}{close}", pair[0], pair[1])
    };
    texts.windows(2).enumerate().map(name).collect()
}

/// C's `%g`.
fn short(x: f64, digits: usize) -> String {
    let rounded = numerics::float::round(x, digits);
    let scientific = format!("{rounded:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(size, power)| Some((size, power.parse::<i32>().ok()?))) {
        None if x > 0.0 => " Inf".to_owned(),
        None => "-Inf".to_owned(),
        Some((_, power)) if (-4..digits as i32).contains(&power) => rounded.to_string(),
        Some((size, power)) => format!("{size}e{power:+03}"),
    }
}
