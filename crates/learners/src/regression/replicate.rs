//! The rows of one view, ready for fitting.

use std::borrow::Borrow;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use dataset::Column;
use gamlss::Parameter;
use gamlss::family::{Likelihood, Outcomes, Response};
use numerics::Columns;
use numerics::simd::dot;
use resample::correlated::standardize;
use resample::{Failure, Population, Stream, View};

use super::TermData;
use super::data::Scaling;
use super::design_effect::{DesignEffect, Evidence};

/// A view's response, weights, offsets, groups and columns.
///
/// Unpenalised columns have mean square 1 in the view's own rows, and mean 0 if their parameter has
/// an intercept. One that is then constant, such as that of an absent level, is all zeros.
#[derive(Debug, Clone)]
pub struct Replicate<'a> {
    data: &'a TermData,
    outcomes: Outcomes,
    /// It is built on first use, since least squares needs none.
    likelihood: OnceCell<Likelihood>,
    columns: Columns,
    /// Where each column lies among those.
    places: Vec<usize>,
    offsets: Vec<Option<Vec<f64>>>,
    groups: Option<Vec<u32>>,
}

impl<'a> Replicate<'a> {
    /// Gathers the rows of `view`, and computes the candidates' columns from its draws.
    pub fn new(data: &'a TermData, view: View<'_>) -> Result<Self, Failure> {
        let (design, rows) = (data.design(), view.rows());
        let count = data.sources.len() + data.components.len();
        let mut columns = Columns::with_capacity(rows.len(), count);
        for (place, source) in data.sources.iter().enumerate() {
            let draw = view.redrawn(source.column).filter(|_| source.drawable);
            let column = match draw {
                Some(draw) => columns.push(draw.iter().copied()),
                None => columns.push(pick(&design.columns[source.column], rows)),
            };
            finish(column, place, data, rows);
        }
        recode(data, view, &mut columns);
        data.components
            .iter()
            .for_each(|component| component.push_to(&mut columns));
        Self::of_columns(data, rows, columns, (0..count).collect())
    }

    /// All of the design's rows.
    pub(super) fn whole(data: &'a TermData) -> Result<Self, Failure> {
        let rows = Vec::from_iter(0..data.design().rows.len() as u32);
        Self::new(data, View::new(&rows))
    }

    /// The response on `rows` with the columns of as many `donors`, on which it cannot depend.
    pub fn shuffled(data: &'a TermData, rows: &[u32], donors: &[u32]) -> Result<Self, Failure> {
        let columns = Self::new(data, View::new(donors))?.columns;
        Ok(Self {
            columns,
            ..Self::new(data, View::new(rows))?
        })
    }

    /// Two sets of rows that are coded alike, with the columns of the base terms and `candidates`
    /// and no others.
    pub(super) fn pair(
        data: &'a TermData,
        rows: [&[u32]; 2],
        candidates: &[usize],
    ) -> Result<[Self; 2], Failure> {
        let terms = data.base().iter().chain(candidates);
        let intercepts = (data.family().parameters().iter()).filter_map(|&of| data.intercept(of));
        let wanted = terms.flat_map(|&term| data.terms()[term].all_columns());
        let wanted = BTreeSet::from_iter(wanted.chain(intercepts));
        let mut columns = rows.map(|rows| Columns::with_capacity(rows.len(), wanted.len()));
        let (both, mut places) = (rows.concat(), vec![usize::MAX; data.sources.len()]);
        for (place, source) in wanted.into_iter().enumerate() {
            let mut column = take(&data.design().columns[data.sources[source].column], &both);
            finish(&mut column, source, data, &both);
            let (first, second) = column.split_at(rows[0].len());
            columns[0].push(first.iter().copied());
            columns[1].push(second.iter().copied());
            places[source] = place;
        }
        let [first, second] = columns;
        Ok([
            Self::of_columns(data, rows[0], first, places.clone())?,
            Self::of_columns(data, rows[1], second, places)?,
        ])
    }

    fn of_columns(
        data: &'a TermData,
        rows: &[u32],
        columns: Columns,
        places: Vec<usize>,
    ) -> Result<Self, Failure> {
        let design = data.design();
        let outcomes = design.response().take(rows);
        // The design has checked each row, but these may all lack weight.
        if outcomes.weights.is_some() || rows.is_empty() {
            let verdict = data.family().check_response(outcomes.response());
            verdict.map_err(|why| Failure::Fit(why.to_string()))?;
        }
        let gather = |all: &Option<Vec<f64>>| all.as_ref().map(|all| take(all, rows));
        let offsets = design.predictors.iter().map(|one| gather(&one.offset));
        Ok(Self {
            data,
            outcomes,
            likelihood: OnceCell::new(),
            columns,
            places,
            offsets: offsets.collect(),
            groups: design.groups.as_ref().map(|all| take(all, rows)),
        })
    }

    /// The terms, and the map from them to columns.
    pub fn data(&self) -> &'a TermData {
        self.data
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.outcomes.y.len()
    }

    /// The response, with its trials and prior weights.
    pub fn response(&self) -> Response<'_> {
        self.outcomes.response()
    }

    /// The likelihood of these rows, which gives scores and working weights.
    pub fn likelihood(&self) -> &Likelihood {
        self.likelihood.get_or_init(|| {
            let predictors = self.data.design().predictors.iter();
            let links: Vec<_> = predictors.map(|one| one.link).collect();
            Likelihood::new(self.data.family(), &links, self.response()).expect("checked rows")
        })
    }

    /// One column.
    pub fn column(&self, column: usize) -> &[f64] {
        self.columns.column(self.places[column])
    }

    /// The part of a parameter's predictor that has no coefficient.
    pub fn offset(&self, parameter: Parameter) -> Option<&[f64]> {
        self.offsets[parameter.index()].as_deref()
    }

    /// Each row's group, if rows are grouped. The numbers are those of the whole design.
    pub fn groups(&self) -> Option<&[u32]> {
        self.groups.as_deref()
    }

    /// The design effect of `term`, given the rows' `evidence` for it.
    pub(super) fn design_effect(&self, term: usize, evidence: Evidence) -> DesignEffect {
        let of_outliers = self.gain_of_outliers(term, || &evidence);
        let effect = match self.data.inflations.get(term) {
            Some(&Some(inflation)) => DesignEffect::new(evidence, None).inflated(inflation),
            _ => DesignEffect::new(evidence, self.groups()),
        };
        effect.without(of_outliers)
    }

    /// [That](Evidence::gain_of_outliers) of a wide `term`. The information must be the expected one.
    pub(super) fn gain_of_outliers<E: Borrow<Evidence>>(
        &self,
        term: usize,
        evidence: impl FnOnce() -> E,
    ) -> Option<f64> {
        let columns = &self.data.terms()[term].columns;
        (columns.len() > 1)
            .then(|| (evidence().borrow()).gain_of_outliers(&self.leverages(columns)))
    }

    /// Each row's in some scaled `columns`, as if they were orthogonal. Those of a factor's rare levels
    /// nearly are.
    fn leverages(&self, columns: &[usize]) -> Vec<f64> {
        let (mut leverages, per_row) = (vec![0.0; self.rows()], (self.rows() as f64).recip());
        for &column in columns {
            let rows = leverages.iter_mut().zip(self.column(column));
            rows.for_each(|(leverage, x)| *leverage += per_row * x * x);
        }
        leverages
    }

    /// Splits the rows at random into `count` folds of whole groups. With fewer groups than that,
    /// some folds are empty.
    pub fn folds(&self, count: usize, stream: &mut Stream) -> Vec<Vec<u32>> {
        let numbers = |groups: &[u32]| groups.iter().copied().map(f64::from).collect();
        let groups = self.groups().map(|of| Column::numeric("", numbers(of)));
        let population = Population::new(self.rows(), groups.as_ref(), None);
        population.expect("no gaps").folds(count, stream)
    }
}

fn take<T: Copy>(all: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| all[row as usize]).collect()
}

/// The values in `rows`. A clamp in place of a bounds check lets the loop unroll, and taking the
/// response checks the rows.
fn pick(all: &[f64], rows: &[u32]) -> impl Iterator<Item = f64> {
    let last = all.len().checked_sub(1).expect("a design has rows");
    rows.iter().map(move |&row| all[last.min(row as usize)])
}

/// Overwrites the bases and interactions that have a redrawn variable. They are evaluated at the
/// draw clamped to the variable's observed range, beyond which a basis was never meant to hold.
fn recode(data: &TermData, view: View<'_>, columns: &mut Columns) {
    let (design, rows) = (data.design(), view.rows());
    let clamped = |&input: &usize| {
        let draw = view.redrawn(input)?.iter();
        let observed = || design.columns[input].iter().copied();
        let (low, high) = (observed().reduce(f64::min)?, observed().reduce(f64::max)?);
        Some((input, draw.map(|x| x.clamp(low, high)).collect::<Vec<_>>()))
    };
    let mut done = vec![false; data.sources.len()];
    for &term in data.candidates() {
        let term = &data.terms()[term];
        let described = data.described(term);
        let is_drawn = |&input: &usize| view.redrawn(input).is_some();
        if !described.inputs.iter().any(is_drawn) {
            continue;
        }
        let mut recoded = None;
        for (place, column) in term.all_columns().enumerate() {
            let source = data.sources[column];
            if view.redrawn(source.column).is_some() || std::mem::replace(&mut done[column], true) {
                continue;
            }
            let recoded = recoded.get_or_insert_with(|| {
                let draws: Vec<_> = described.inputs.iter().filter_map(clamped).collect();
                let of = |input| Some(&draws.iter().find(|draw| draw.0 == input)?.1[..]);
                design.recode(described, rows, of)
            });
            let own = columns.column_mut(column);
            own.copy_from_slice(&recoded[place]);
            finish(own, column, data, rows);
        }
    }
}

/// Does what is left to do to a column that was gathered from `rows`, or drawn.
fn finish(column: &mut [f64], source: usize, data: &TermData, rows: &[u32]) {
    if let Some(share) = &data.shares[source] {
        (column.iter_mut().zip(pick(share, rows))).for_each(|(x, share)| *x -= share);
    }
    match data.sources[source].scaling {
        Scaling::None => {}
        Scaling::Standard => standardize(column),
        Scaling::Uncentred => {
            let length = dot(column, column).max(f64::MIN_POSITIVE).sqrt();
            let factor = (column.len() as f64).sqrt() / length;
            column.iter_mut().for_each(|x| *x *= factor);
        }
    }
}
