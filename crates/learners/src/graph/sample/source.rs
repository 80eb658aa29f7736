//! What all samples of one data set share, decided once from all its rows.

use dataset::{Column, Factor, Table};
use graph_core::Constraints;

use super::composition::Composition;
use super::margins::{self, Margin};
use super::{DataKind, Error, Preparation, Readings, Transform, basis, taming};

/// The data, and how each view of them is to be read.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) names: Vec<String>,
    /// The rows, unless the data came as a covariance matrix. A wild cell is missing here.
    pub(super) table: Option<Table>,
    /// For each row, whether it has any cell. The others are in no sample.
    pub(super) is_used: Vec<bool>,
    pub(super) kind: DataKind,
    pub(super) constraints: Constraints,
    /// How each variable is read, if it is numeric.
    pub(super) margins: Vec<Margin>,
    /// How many columns each variable takes, if it is numeric: one, and any curves.
    pub(super) widths: Vec<usize>,
    pub(super) composition: Option<Composition>,
    pub(super) preparation: Preparation,
}

/// What there is to tell about a table.
#[derive(Debug, Default)]
pub(super) struct Decisions {
    pub(super) readings: Readings,
    /// The cells of the used rows that were missing before any wild one was blanked.
    pub(super) holes: usize,
}

impl Source {
    pub(super) fn of_table(
        mut table: Table,
        mut preparation: Preparation,
        constraints: Constraints,
    ) -> Result<(Self, Decisions), Error> {
        let (variables, transform) = (table.columns().len(), preparation.transform);
        let mut readings = Readings::default();
        let mut margins = vec![Margin::Values; variables];
        let mut composition = None;
        let mut is_used = vec![false; table.rows()];
        for column in table.columns() {
            let rows = is_used.iter_mut().enumerate().filter(|(_, used)| !**used);
            rows.for_each(|(row, used)| *used = !column.is_missing(row));
        }
        let empty_rows = is_used.iter().filter(|used| !**used).count();
        let holes = table
            .columns()
            .iter()
            .map(|column| column.gaps() - empty_rows)
            .sum();

        match (transform, preparation.nonlinear) {
            (Transform::Clr, true) => return Err(Error::NotWithClr("--nonlinear")),
            // Each lag would have a size of its own.
            (Transform::Clr, _) if preparation.lagged > 0 => {
                return Err(Error::NotWithClr("--lags"));
            }
            (Transform::Clr, false) => {
                let parts = Composition::of(&table, &mut is_used)?;
                preparation.adjust.push(parts.depth());
                composition = Some(parts);
            }
            (Transform::Auto, _) => {
                let mut wild = taming::Wild::find(&table, &used_rows(&is_used), &preparation);
                wild.rows
                    .iter()
                    .for_each(|&row| is_used[row as usize] = false);
                let (rows, tamed) = (used_rows(&is_used), wild.blank(&table));
                margins = margins::choose(&tamed, &rows, &preparation);
                if preparation.nonlinear {
                    // Curves are of the cells as they are seen.
                    let latent = margins.iter_mut().filter(|x| **x == Margin::Latent);
                    latent.for_each(|margin| *margin = Margin::Scores);
                }
                wild.leave_to_ranks(|variable| margins[variable] != Margin::Values, rows.len());
                readings = record(&table, &wild, &margins);
                if !wild.is_empty() {
                    table = wild.blank(&table).into_owned();
                }
                table = with_categories(table, &margins);
            }
            (Transform::Rank, _) => margins.fill(Margin::Scores),
            (Transform::None, _) => {}
        }
        let width = |column| {
            if preparation.nonlinear {
                basis::width(column, preparation.fine_curves)
            } else {
                1
            }
        };
        let widths = table.columns().iter().map(width).collect();

        let lagged = Vec::from_iter(variables - preparation.lagged..variables);
        let source = Self {
            names: table.names().map(str::to_owned).collect(),
            kind: kind_of(&table, &preparation),
            table: Some(table),
            is_used,
            constraints: (constraints.without_causes(variables, &lagged))
                .map_err(|_| Error::CauseOfThePast)?,
            margins,
            widths,
            composition,
            preparation,
        };
        Ok((source, Decisions { readings, holes }))
    }

    pub(super) fn of_covariance(names: Vec<String>, constraints: Constraints) -> Self {
        Self {
            margins: vec![Margin::Values; names.len()],
            widths: vec![1; names.len()],
            names,
            table: None,
            is_used: Vec::new(),
            kind: DataKind::Continuous,
            constraints,
            composition: None,
            preparation: Transform::None.into(),
        }
    }

    /// The same readings for a `table` whose columns are those of these `rows`, each in an order of
    /// its own.
    pub(super) fn shuffled(&self, table: Table, rows: &[u32]) -> Self {
        let adjust = self.preparation.adjust.iter();
        Self {
            names: self.names.clone(),
            is_used: vec![true; table.rows()],
            table: Some(table),
            kind: self.kind,
            constraints: self.constraints.clone(),
            margins: self.margins.clone(),
            widths: self.widths.clone(),
            composition: self.composition.as_ref().map(|parts| parts.take(rows)),
            preparation: Preparation {
                adjust: adjust.map(|column| column.take(rows)).collect(),
                cancel: self.preparation.cancel.clone(),
                ..self.preparation
            },
        }
    }
}

fn with_categories(table: Table, margins: &[Margin]) -> Table {
    let read = |(column, margin): (Column, &Margin)| match (column.numbers(), margin) {
        (Some(codes), Margin::Categories) => {
            Column::categorical(&column.name, Factor::from_numbers(codes))
        }
        _ => column,
    };
    let columns = table.into_columns().into_iter().zip(margins).map(read);
    Table::new(columns.collect()).expect("the names are the same")
}

fn record(table: &Table, wild: &taming::Wild, margins: &[Margin]) -> Readings {
    let names = || table.names().map(str::to_owned);
    let read_as = |margin| {
        let columns = names().zip(margins).filter(|&(_, &own)| own == margin);
        columns.map(|(name, _)| name).collect()
    };
    let from_one = |rows: &Vec<u32>| Vec::from_iter(rows.iter().map(|row| row + 1));
    let cells = names().zip(wild.cells.iter().map(from_one));
    Readings {
        ranks: read_as(Margin::Scores),
        latent: read_as(Margin::Latent),
        categories: read_as(Margin::Categories),
        wild_rows: from_one(&wild.rows),
        wild_cells: cells.filter(|(_, rows)| !rows.is_empty()).collect(),
        ..Readings::default()
    }
}

pub(super) fn used_rows(is_used: &[bool]) -> Vec<u32> {
    let rows = (0..).zip(is_used);
    rows.filter_map(|(row, used)| used.then_some(row)).collect()
}

/// Cells can be counted only if all columns are categorical and nothing is adjusted for.
fn kind_of(table: &Table, preparation: &Preparation) -> DataKind {
    let columns = table.columns();
    match columns.iter().filter_map(Column::numbers).count() {
        0 if preparation.adjust.is_empty() => DataKind::Categorical,
        numeric if numeric == columns.len() && !preparation.nonlinear => DataKind::Continuous,
        _ => DataKind::Mixed,
    }
}
