//! Tables on their way in and out, a column at a time.

use std::path::PathBuf;

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyTuple};
use serde_json::Value;
use stabsel::Records;
use stabsel::dataset::{self, Column, Factor, Loaded, ReadOptions, Values};

/// The columns of results that hold users' names, which are text even if they spell a number.
const NAMES: [&str; 5] = ["from", "to", "name", "term", "terms"];

/// A job's data, before they are read.
pub(crate) enum Source {
    Columns(Vec<(String, dataset::Cells)>),
    Contents(PyBackedBytes),
    File(PathBuf),
}

/// The fields of `_data.Labels`.
#[derive(FromPyObject)]
struct Labels {
    levels: Vec<String>,
    #[pyo3(from_py_with = copied)]
    codes: Vec<i32>,
    keeps_order: bool,
}

impl Source {
    /// Copies a list of columns, so that Python cannot change them under a run.
    pub(crate) fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(columns) = source.cast::<PyList>() {
            let columns = columns.iter().map(|pair| column(&pair));
            return columns.collect::<PyResult<_>>().map(Self::Columns);
        }
        Ok(match source.cast::<PyBytes>() {
            Ok(contents) => Self::Contents(contents.clone().into()),
            Err(_) => Self::File(source.extract()?),
        })
    }

    pub(crate) fn read(self, options: &ReadOptions) -> Result<Loaded, dataset::Error> {
        match self {
            Self::Columns(columns) => options.read_columns(columns),
            Self::Contents(contents) => dataset::read_from(&*contents, options),
            Self::File(path) => dataset::read(path, options),
        }
    }
}

fn column(pair: &Bound<'_, PyAny>) -> PyResult<(String, dataset::Cells)> {
    let (name, cells): (String, Bound<'_, PyAny>) = pair.extract()?;
    let cells = if cells.is_none() {
        dataset::Cells::Unread
    } else if cells.is_instance_of::<PyTuple>() {
        cells.extract::<Labels>()?.cells()
    } else {
        dataset::Cells::Numbers(copied(&cells)?)
    };
    Ok((name, cells))
}

/// The cells of a NumPy array. One that came over a network may be unaligned; its copy is not.
fn copied<T: Element + Copy>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    let buffer = PyBuffer::get(array).or_else(|_| PyBuffer::get(&array.call_method0("copy")?));
    buffer?.to_vec(array.py())
}

impl Labels {
    fn cells(self) -> dataset::Cells {
        let code = |code: i32| code.try_into().unwrap_or(Factor::MISSING);
        let (levels, codes) = (self.levels, self.codes.into_iter().map(code).collect());
        match self.keeps_order {
            true => dataset::Cells::Categories(Factor { levels, codes }),
            false => dataset::Cells::Strings(Factor { levels, codes }),
        }
    }
}

/// A column's numbers, or the positions of its categories among the levels; NaN is missing.
pub(crate) fn numbers(column: Column) -> Vec<f64> {
    let position = |&code: &u32| match code {
        Factor::MISSING => f64::NAN,
        code => code.into(),
    };
    match column.values {
        Values::Numeric(numbers) => numbers,
        Values::Categorical(factor) => factor.codes.iter().map(position).collect(),
    }
}

/// Memory for `numpy.frombuffer`.
pub(crate) fn buffer<'py>(py: Python<'py>, numbers: &[f64]) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, size_of_val(numbers), |bytes| {
        for (slot, number) in bytes.as_chunks_mut().0.iter_mut().zip(numbers) {
            *slot = number.to_ne_bytes();
        }
        Ok(())
    })
}

/// One column of a result's table.
#[derive(IntoPyObject)]
pub(crate) enum Cells<'py> {
    Floats(Bound<'py, PyByteArray>),
    Json(String),
}

pub(crate) fn by_column<'py>(
    py: Python<'py>,
    records: &Records,
) -> PyResult<Vec<(String, Cells<'py>)>> {
    let column = |(position, name): (usize, &String)| {
        let cells = || records.rows.iter().map(|row| &row[position]);
        let floats: Option<Vec<f64>> = cells().map(float).collect();
        let cells = match floats.filter(|_| !NAMES.contains(&name.as_str())) {
            Some(floats) => Cells::Floats(buffer(py, &floats)?),
            None => Cells::Json(cells().cloned().collect::<Value>().to_string()),
        };
        Ok((name.clone(), cells))
    };
    records.columns.iter().enumerate().map(column).collect()
}

/// The cell, unless it is a count, a boolean or text. JSON spells an infinity as text.
fn float(cell: &Value) -> Option<f64> {
    match cell {
        Value::Null => Some(f64::NAN),
        Value::String(text) => text.parse().ok().filter(|x: &f64| !x.is_finite()),
        _ => cell.as_f64().filter(|_| cell.is_f64()),
    }
}
