//! From R's values to Rust's. Everything is copied, since other threads may not touch R's memory.

use std::path::PathBuf;

use savvy::{IntegerSexp, NotAvailableValue, Sexp, StringSexp, TypedSexp};
use serde_json::Value;
use stabsel::Error;
use stabsel::dataset::{self, Cells, Factor, Loaded, ReadOptions};

use crate::Answer;

/// A job's data, before they are read.
pub(crate) enum Source {
    Columns(Vec<(String, Cells)>),
    File(PathBuf),
}

impl Source {
    /// A path, or the list that `source_of` makes in R.
    pub(crate) fn new(source: Sexp) -> savvy::Result<Self> {
        if source.is_string() {
            return Ok(Self::File(StringSexp::try_from(source)?.iter().collect()));
        }
        let columns = savvy::ListSexp::try_from(source)?;
        let column = |(name, column): (&str, Sexp)| Ok((name.to_owned(), cells(column)?));
        let columns = columns.iter().map(column).collect::<savvy::Result<_>>();
        columns.map(Self::Columns)
    }

    pub(crate) fn read(self, options: &ReadOptions) -> Result<Loaded, Error> {
        Ok(match self {
            Self::Columns(columns) => options.read_columns(columns),
            Self::File(path) => dataset::read(path, options),
        }?)
    }
}

/// Integers with `levels` are labels, whose order was chosen if they are a factor.
fn cells(column: Sexp) -> savvy::Result<Cells> {
    let levels = column.get_attrib("levels")?.map(StringSexp::try_from);
    let is_factor = column.get_class().is_some();
    Ok(match (column.into_typed(), levels.transpose()?) {
        (TypedSexp::Real(numbers), _) => Cells::Numbers(numbers.to_vec()),
        (TypedSexp::Integer(numbers), None) => {
            let number = |&x: &i32| if x == i32::MIN { f64::NAN } else { x.into() };
            Cells::Numbers(numbers.iter().map(number).collect())
        }
        (TypedSexp::Integer(codes), Some(levels)) => {
            let code = |&code: &i32| code.saturating_sub(1).try_into().unwrap_or(Factor::MISSING);
            let factor = Factor {
                levels: levels.iter().map(str::to_owned).collect(),
                codes: codes.iter().map(code).collect(),
            };
            match is_factor {
                true => Cells::Categories(factor),
                false => Cells::Strings(factor),
            }
        }
        _ => Cells::Unread,
    })
}

/// The `value` of the argument `name` as JSON. What has names is an object, and a vector of length
/// one is its element.
pub(crate) fn json(name: &str, value: Sexp) -> Result<Value, Error> {
    let refusal = |what: &str| {
        Error::Usage(format!(
            "`{name}` cannot be {what}; give finite numbers, text, TRUE or FALSE"
        ))
    };
    let names = value
        .get_names()
        .filter(|names| names.iter().any(|name| !name.is_empty()));
    let (is_list, kind) = (value.is_list(), value.get_human_readable_type_name());
    let items: Option<Vec<Value>> = match value.into_typed() {
        TypedSexp::Null(_) => return Ok(Value::Null),
        TypedSexp::List(list) => {
            let item = |(place, item)| json(names.as_ref().map_or(name, |all| all[place]), item);
            Some(
                list.values_iter()
                    .enumerate()
                    .map(item)
                    .collect::<Result<_, _>>()?,
            )
        }
        TypedSexp::Real(numbers) => numbers.iter().map(|&x| number(x)).collect(),
        TypedSexp::Integer(numbers) => {
            (numbers.iter().map(|x| (!x.is_na()).then(|| (*x).into()))).collect()
        }
        TypedSexp::Logical(truths) => {
            let truths = truths.as_slice_raw().iter();
            truths
                .map(|x| (!x.is_na()).then(|| (*x != 0).into()))
                .collect()
        }
        TypedSexp::String(texts) => texts
            .iter()
            .map(|x| (!x.is_na()).then(|| x.into()))
            .collect(),
        _ => return Err(refusal(&format!("of the type {kind}"))),
    };
    let mut items = items.ok_or_else(|| refusal("NA or infinite"))?;
    Ok(match names {
        Some(names) => names.into_iter().zip(items).collect(),
        None if is_list && items.is_empty() => Value::Null,
        None if items.len() == 1 && !is_list => items.remove(0),
        None => items.into(),
    })
}

/// R users write a count as a double.
fn number(x: f64) -> Option<Value> {
    match x.fract() == 0.0 && x.abs() <= 2f64.powi(53) {
        true => Some((x as i64).into()),
        false => x.is_finite().then(|| x.into()),
    }
}

/// A message, or a matrix whose rows are arcs between columns that are numbered from 1.
pub(crate) fn answer(found: Sexp) -> savvy::Result<Answer> {
    if found.is_string() {
        return Ok(Err(StringSexp::try_from(found)?.iter().collect()));
    }
    let ends = IntegerSexp::try_from(found)?;
    let ends = Vec::from_iter(ends.iter().map(|&column| column as usize - 1));
    let (from, to) = ends.split_at(ends.len() / 2);
    Ok(Ok(from.iter().copied().zip(to.iter().copied()).collect()))
}
