//! What a user should know about the whole data.

use dataset::wording::some_of;
use numerics::dense::Cholesky;
use rustc_hash::FxHashMap;

use super::{DataKind, Sample};

/// A column with less than this share of its variance unexplained is determined by others.
const DETERMINED: f64 = 1e-8;

const MOST_EXPLAINED: usize = 3;

pub(super) fn about(whole: &Sample, holes: usize) -> Vec<String> {
    let twins = twins(whole);
    let warnings = [
        missing(whole, holes),
        constant(whole),
        duplicates(whole, &twins),
        collinear(whole, &twins),
    ];
    warnings.into_iter().flatten().collect()
}

fn missing(whole: &Sample, holes: usize) -> Option<String> {
    let rows = Some(whole.positions.len()).filter(|_| holes > 0)?;
    let remedy = match whole.kind() {
        DataKind::Categorical => {
            "each count uses the rows that are complete in its variables".into()
        }
        DataKind::Continuous | DataKind::Mixed => format!(
            "the covariance is estimated by EM, and the {rows} rows count as {}",
            whole.rows()
        ),
    };
    let cells = rows * whole.variables();
    Some(format!(
        "Missing cells: {holes} of {cells}. No row is dropped: {remedy}."
    ))
}

fn constant(whole: &Sample) -> Option<String> {
    let variables = (0..whole.variables()).filter(|&variable| whole.is_constant(variable));
    let names = list(variables.map(|variable| name(whole, variable)))?;
    Some(format!("Constant columns can have no edges: {names}."))
}

/// For each variable, the first earlier one that carries the same information.
fn twins(whole: &Sample) -> Vec<Option<usize>> {
    let mut first_with_codes = FxHashMap::default();
    let twin = |variable: usize| {
        if whole.is_constant(variable) {
            return None;
        }
        if let Some(categories) = whole.categories(variable) {
            let first = *first_with_codes
                .entry(categories.codes())
                .or_insert(variable);
            return (first != variable).then_some(first);
        }
        let column = whole.block(variable).start;
        let earlier = &whole.correlations_of(column)[..column];
        let twin = earlier.iter().position(|r| 1.0 - r * r < DETERMINED)?;
        Some(whole.variable_of(twin)).filter(|&twin| whole.block(twin).len() == 1)
    };
    (0..whole.variables()).map(twin).collect()
}

fn duplicates(whole: &Sample, twins: &[Option<usize>]) -> Option<String> {
    let pairs = twins.iter().enumerate().filter_map(|(variable, &twin)| {
        let (copy, original) = (name(whole, variable), name(whole, twin?));
        Some(format!("{copy} repeats {original}"))
    });
    let pairs = list(pairs)?;
    Some(format!(
        "Duplicate columns share their edges arbitrarily; keep one of each: {pairs}."
    ))
}

/// Names the columns that earlier ones determine. With too few rows all are, so nothing is said.
fn collinear(whole: &Sample, twins: &[Option<usize>]) -> Option<String> {
    if whole.kind() == DataKind::Categorical || whole.columns() >= whole.rows() {
        return None;
    }
    // The ridge lets the factorisation pass a determined column, leaving a tiny pivot there.
    let factor = Cholesky::with_ridge(whole.correlation(), DETERMINED * 1e-3).ok()?;
    let is_determined = |&column: &usize| factor.lower()[[column, column]].powi(2) < DETERMINED;
    let mut determined: Vec<usize> = (0..whole.columns()).filter(is_determined).collect();
    determined.retain(|&column| twins[whole.variable_of(column)].is_none());
    determined.dedup_by_key(|column| whole.variable_of(*column));
    let describe = |(place, &column): (usize, &usize)| {
        let own = name(whole, whole.variable_of(column));
        let sources = (place < MOST_EXPLAINED).then(|| sources(whole, &factor, column));
        match sources.flatten() {
            Some(sources) => format!("{own} (from {sources})"),
            None => own,
        }
    };
    let names = list(determined.iter().enumerate().map(describe))?;
    Some(format!(
        "Collinear columns make the edges around them unreliable; leave out those that follow \
         from others: {names}."
    ))
}

/// The variables that matter in the regression of a column on all earlier ones.
fn sources(whole: &Sample, factor: &Cholesky, column: usize) -> Option<String> {
    let mut coefficients = factor.lower().row(column).to_vec();
    coefficients[column] = 0.0;
    factor.solve_upper(&mut coefficients);
    let used = (0..column).filter(|&other| coefficients[other].abs() > 1e-3);
    let mut variables: Vec<usize> = used.map(|other| whole.variable_of(other)).collect();
    variables.dedup();
    list(variables.iter().map(|&other| name(whole, other)))
}

fn name(whole: &Sample, variable: usize) -> String {
    format!("`{}`", whole.names()[variable])
}

/// [`some_of`] the items, unless there are none.
fn list(items: impl Iterator<Item = String>) -> Option<String> {
    Some(some_of(items)).filter(|list| !list.is_empty())
}
