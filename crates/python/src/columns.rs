//! Tables on their way in and out, a column at a time.

use std::path::PathBuf;

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyList, PyTuple};
use serde_json::Value;
use stabsel::dataset::{self, Factor, Loaded, ReadOptions};
use stabsel::{Records, binding};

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
    let column = |(name, cells)| {
        let cells = match cells {
            binding::Cells::Floats(floats) => Cells::Floats(buffer(py, &floats)?),
            binding::Cells::Others(cells) => Cells::Json(Value::Array(cells).to_string()),
        };
        Ok((name, cells))
    };
    records.by_column().map(column).collect()
}
