//! From Rust's values to R's.

use savvy::{
    NotAvailableValue, NullSexp, OwnedIntegerSexp, OwnedListSexp, OwnedLogicalSexp, OwnedRealSexp,
    OwnedStringSexp, Sexp,
};
use serde_json::{Value, json};
use stabsel::binding::{Cells, Predicted};
use stabsel::dataset::{Column, Factor, Values};
use stabsel::{Error, Records, Table};

/// A value for R, which any thread can make.
pub(crate) enum Reply {
    /// An array of like scalars becomes a vector, and any other array or object a list.
    Json(Value),
    /// NaN becomes NA.
    Numbers(Vec<f64>),
    Flags(Vec<bool>),
    Factor(Factor),
    List(Vec<(String, Reply)>),
}

impl From<Value> for Reply {
    fn from(json: Value) -> Self {
        Self::Json(json)
    }
}

impl From<&Records> for Reply {
    fn from(records: &Records) -> Self {
        Self::list(records.by_column().map(|(name, cells)| match cells {
            Cells::Floats(numbers) => (name, Self::Numbers(numbers)),
            Cells::Others(cells) => (name, Self::Json(cells.into())),
        }))
    }
}

impl From<Table> for Reply {
    fn from(table: Table) -> Self {
        Self::list(table.into_columns().into_iter().map(entry))
    }
}

impl From<Predicted> for Reply {
    fn from(predicted: Predicted) -> Self {
        let numbers = predicted.numbers.into_iter();
        let numbers = numbers.map(|(name, numbers)| (name, Self::Numbers(numbers)));
        let (name, flags) = predicted.extrapolated;
        let own = numbers.chain([(name.to_owned(), Self::Flags(flags))]);
        Self::list(own.chain(predicted.inputs.into_iter().map(entry)))
    }
}

fn entry(column: Column) -> (String, Reply) {
    match column.values {
        Values::Numeric(numbers) => (column.name, Reply::Numbers(numbers)),
        Values::Categorical(factor) => (column.name, Reply::Factor(factor)),
    }
}

impl Reply {
    pub(crate) fn list(entries: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        let named = entries
            .into_iter()
            .map(|(name, reply)| (name.into(), reply));
        Self::List(named.collect())
    }

    /// The message, the condition's classes and, if StARS found no stable point, its path.
    pub(crate) fn of_error(error: &Error) -> Self {
        let (kinds, path): (&[&str], _) = match error {
            Error::Usage(_) => (&["usage"], None),
            Error::Data(_) => (&["data"], None),
            Error::Fit(_) | Error::Cancelled => (&["fit"], None),
            Error::Unstable { path, .. } => (&["unstable", "fit"], Some(Records::new(&[], path))),
        };
        let entries = [
            ("message", json!(error.to_string())),
            ("kinds", json!(kinds)),
        ];
        let entries = entries
            .map(|(name, value)| (name, value.into()))
            .into_iter();
        Self::list(entries.chain(path.map(|path| ("path", Self::from(&path)))))
    }

    /// Vectors are made from slices, because savvy's `try_from_iter` fails on an empty iterator.
    pub(crate) fn into_r(self) -> savvy::Result<Sexp> {
        match self {
            Self::Json(Value::Null) => Ok(NullSexp.into()),
            Self::Json(Value::Object(fields)) => {
                Self::list(fields.into_iter().map(|(name, value)| (name, value.into()))).into_r()
            }
            Self::Json(Value::Array(items)) => vector(items),
            Self::Json(scalar) => vector(vec![scalar]),
            Self::Numbers(numbers) => {
                let missing = f64::na();
                let cells = numbers
                    .iter()
                    .map(|&x| if x.is_nan() { missing } else { x });
                OwnedRealSexp::try_from_slice(Vec::from_iter(cells))?.into()
            }
            Self::Flags(flags) => OwnedLogicalSexp::try_from_slice(flags)?.into(),
            Self::Factor(Factor { levels, codes }) => {
                let code = |&code: &u32| i32::try_from(code).map_or(i32::na(), |code| code + 1);
                let mut factor =
                    OwnedIntegerSexp::try_from_slice(Vec::from_iter(codes.iter().map(code)))?;
                let levels = OwnedStringSexp::try_from_slice(levels)?;
                factor.set_attrib("levels", Sexp(levels.inner()))?;
                factor.set_class(["factor"])?;
                factor.into()
            }
            Self::List(entries) => {
                let mut list = OwnedListSexp::new(entries.len(), true)?;
                for (place, (name, reply)) in entries.into_iter().enumerate() {
                    // Nothing protects a value from R's collector until it is in the list.
                    list.set_value(place, reply.into_r()?)?;
                    list.set_name(place, &name)?;
                }
                list.into()
            }
        }
    }
}

/// Null is NA, and an empty array is text.
fn vector(items: Vec<Value>) -> savvy::Result<Sexp> {
    let are = |is_so: fn(&Value) -> bool| items.iter().all(|item| item.is_null() || is_so(item));
    let count = |item: &Value| i32::try_from(item.as_i64()?).ok();
    if are(Value::is_string) {
        let texts = items
            .iter()
            .map(|item| item.as_str().unwrap_or(<&str>::na()));
        OwnedStringSexp::try_from_slice(Vec::from_iter(texts))?.into()
    } else if are(Value::is_boolean) {
        let mut truths = OwnedLogicalSexp::new(items.len())?;
        for (place, item) in items.iter().enumerate() {
            match item.as_bool() {
                Some(truth) => truths.set_elt(place, truth)?,
                None => truths.set_na(place)?,
            }
        }
        truths.into()
    } else if items
        .iter()
        .all(|item| item.is_null() || count(item).is_some())
    {
        let counts = items.iter().map(|item| count(item).unwrap_or(i32::na()));
        OwnedIntegerSexp::try_from_slice(Vec::from_iter(counts))?.into()
    } else if are(Value::is_number) {
        let number = |item: &Value| item.as_f64().unwrap_or(f64::NAN);
        Reply::Numbers(items.iter().map(number).collect()).into_r()
    } else {
        let mut list = OwnedListSexp::new(items.len(), false)?;
        for (place, item) in items.into_iter().enumerate() {
            list.set_value(place, Reply::Json(item).into_r()?)?;
        }
        list.into()
    }
}
