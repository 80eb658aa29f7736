//! A flat table, for CSV files and data frames.

use dataset::spreadsheet_text;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A table whose cells are numbers, text, booleans or null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Records {
    /// The columns' names.
    pub columns: Vec<String>,
    /// The rows, each with a cell for every column.
    pub rows: Vec<Vec<Value>>,
}

impl Records {
    /// Flattens a list of like records. The `leading` columns exist even if it is empty.
    pub fn new(leading: &[&str], items: impl Serialize) -> Self {
        let Ok(Value::Array(items)) = serde_json::to_value(items) else {
            return Self::default();
        };
        let rows: Vec<_> = items.into_iter().map(flatten).collect();
        let mut columns: Vec<String> = leading.iter().map(|&name| name.to_owned()).collect();
        for name in rows.iter().flat_map(Map::keys) {
            if !columns.contains(name) {
                columns.push(name.clone());
            }
        }
        let cells = |row: Map<String, Value>| {
            columns
                .iter()
                .map(|name| row.get(name).cloned().unwrap_or_default())
                .collect()
        };
        Self {
            rows: rows.into_iter().map(cells).collect(),
            columns,
        }
    }

    /// The table as CSV, in which no text is a formula to a spreadsheet.
    pub fn to_csv(&self) -> String {
        let text = |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => spreadsheet_text(text).into_owned(),
            other => other.to_string(),
        };
        let mut csv = csv::Writer::from_writer(Vec::new());
        let header: Vec<Value> = self
            .columns
            .iter()
            .map(|name| name.as_str().into())
            .collect();
        for row in [&header].into_iter().chain(&self.rows) {
            csv.write_record(row.iter().map(text))
                .expect("rows of one length, written to memory");
        }
        let bytes = csv.into_inner().expect("written to memory");
        String::from_utf8(bytes).expect("written from text")
    }
}

/// Lifts the fields of nested objects, and numbers the entries of arrays.
fn flatten(item: Value) -> Map<String, Value> {
    let mut flat = Map::new();
    let Value::Object(fields) = item else {
        return flat;
    };
    let outer: Vec<String> = fields.keys().cloned().collect();
    for (name, value) in fields {
        let lifted = |(key, value): (String, Value)| match outer.contains(&key) {
            true => (format!("{name}_{key}"), value),
            false => (key, value),
        };
        match value {
            Value::Object(inner) => flat.extend(inner.into_iter().map(lifted)),
            Value::Array(entries) => flat.extend((1..).map(|k| format!("{name}_{k}")).zip(entries)),
            value => drop(flat.insert(name, value)),
        }
    }
    flat
}
