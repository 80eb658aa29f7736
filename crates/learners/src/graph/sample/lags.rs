//! Earlier rows' values as further columns.

use dataset::{Column, Factor, Table, Values};

use super::{Error, limits};

/// Adds the columns `x:1` to `x:lags` for each column `x`: its values so many rows earlier, within
/// each of the `groups` of rows if there are any.
///
/// The rows keep their numbers. The first `lags` of a group have no past, so they are left empty.
pub fn with_lags(table: &Table, lags: usize, groups: Option<&[Vec<u32>]>) -> Result<Table, Error> {
    let all = [Vec::from_iter(0..table.rows() as u32)];
    let groups = groups.unwrap_or(&all);
    let rows_left: usize = groups
        .iter()
        .map(|rows| rows.len().saturating_sub(lags))
        .sum();
    if rows_left < limits::FEWEST_ROWS {
        return Err(Error::TooManyLags { lags, rows_left });
    }
    let variables = table.columns().len() * (lags + 1);
    if variables > limits::VARIABLES {
        return Err(Error::TooManyVariables(variables));
    }
    let mut columns = Vec::with_capacity(variables);
    for lag in 0..=lags {
        let mut earlier = vec![None; table.rows()];
        for window in groups.iter().flat_map(|rows| rows.windows(lags + 1)) {
            earlier[window[lags] as usize] = Some(window[lags - lag] as usize);
        }
        for Column { name, values } in table.columns() {
            let name = if lag == 0 {
                name.clone()
            } else {
                format!("{name}:{lag}")
            };
            if lag > 0 && table.names().any(|taken| taken == name) {
                return Err(Error::LagNameTaken(name));
            }
            let values = match values {
                Values::Numeric(numbers) => Values::Numeric(pick(numbers, &earlier, f64::NAN)),
                Values::Categorical(factor) => Values::Categorical(Factor {
                    levels: factor.levels.clone(),
                    codes: pick(&factor.codes, &earlier, Factor::MISSING),
                }),
            };
            columns.push(Column { name, values });
        }
    }
    Ok(Table::new(columns).expect("the names are distinct"))
}

fn pick<T: Copy>(cells: &[T], rows: &[Option<usize>], missing: T) -> Vec<T> {
    let cell = |row: &Option<usize>| row.map_or(missing, |row| cells[row]);
    rows.iter().map(cell).collect()
}
