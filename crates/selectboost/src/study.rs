//! A problem's design, and the structure of the design's rows.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use dataset::{Column, Factor, Table};
use gamlss::design::{Design, Scope};
use gamlss::family::Support;
use gamlss::{Formula, Model, Parameter, Spec};
use learners::regression::{Engine, TermData};
use resample::correlated::Correlation;
use resample::{Blocks, Cancel, Dependence, Population};

use crate::clusters::Clusters;
use crate::repair::{Repaired, Use};
use crate::{Error, Problem, TermSpec};

pub(crate) struct Study<'a> {
    /// With what the data decided filled in.
    pub spec: TermSpec,
    /// The caller's own engine.
    pub engine: Option<&'a dyn Engine>,
    pub data: TermData,
    /// What was decided from the data.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    repaired: Repaired<'a>,
    /// Of the design's rows.
    dependence: Dependence,
    group: Option<Column>,
    strata: Option<Column>,
    /// The first that were asked for. The configurations of `tune` nearly always share them.
    clusters: OnceLock<Arc<Clusters>>,
}

impl<'a> Study<'a> {
    /// Repairs the problem's table, builds the design of `spec`, and finds the rows that belong
    /// together.
    pub(crate) fn new(problem: &Problem<'a>, spec: &TermSpec) -> Result<Self, Error> {
        let (mut spec, mut notes) = (spec.clone(), Vec::new());
        notes.extend(spec.settle_family(problem.table));
        let (base, formulas) = spec.expanded()?;
        let eligible = problem
            .eligible
            .map(|names| HashSet::from_iter(names.iter().map(String::as_str)));
        let is_eligible = |name: &str| {
            eligible
                .as_ref()
                .is_none_or(|all: &HashSet<_>| all.contains(name))
        };
        let uses = uses(problem.table, (&base, &formulas), &spec.strata, is_eligible);
        let mut repaired = Repaired::new(problem.table, uses, spec.holes, spec.wild);
        notes.append(&mut repaired.notes);

        let table = &*repaired.table;
        let reserved = table.names().filter(|name| !is_eligible(name));
        let reserved = reserved.map(str::to_owned).collect();
        let mut design = Design::new(&base, &Scope { formulas, reserved }, table)?;
        let strata = spec.strata.as_ref().map(|name| table.column(name));
        let mut strata =
            (strata.transpose().map_err(gamlss::Error::from)?).map(|all| all.take(&design.rows));
        let group = design.groups.as_ref().map(|groups| {
            let name = base.group.as_deref().unwrap_or("the random term");
            Column::numeric(name, groups.iter().copied().map(f64::from).collect())
        });
        if group.is_some() && !matches!(spec.blocks, Blocks::Auto | Blocks::Off) {
            return Err(Error::usage(
                "the rows are in groups already; leave out `blocks`",
            ));
        }
        let blocks = if group.is_some() {
            Blocks::Off
        } else {
            spec.blocks
        };
        let mut dependence = dependence(blocks, &repaired, &design.rows)?;
        spec.blocks = dependence.blocks;
        notes.extend(dependence.note.take());
        design.groups = design.groups.take().or_else(|| dependence.labels.clone());
        if base.family.support() == Support::Binomial && design.groups.is_none() {
            strata = within_classes(&design, strata);
        }
        let (data, carried) = match spec.blocks {
            Blocks::Length(_) => TermData::new(design).in_series(),
            _ => (TermData::new(design), 0.0),
        };
        if carried > 0.0 {
            notes.push(format!(
                "Errors carry over from row to row, so terms of mu are tested on each row less \
                 {carried:.2} times the one before."
            ));
        }
        Ok(Self {
            spec,
            engine: problem.engine,
            notes,
            warnings: [&repaired.warnings[..], &data.design().warnings].concat(),
            data,
            repaired,
            dependence,
            group,
            strata,
            clusters: OnceLock::new(),
        })
    }

    /// The clusters of interchangeable candidates, at an |correlation| of `bound`.
    pub(crate) fn clusters(&self, correlation: Correlation, bound: f64) -> Arc<Clusters> {
        let new = || Arc::new(Clusters::new(correlation, bound));
        match self.clusters.get_or_init(new) {
            first if first.are(correlation, bound) => Arc::clone(first),
            _ => new(),
        }
    }

    /// All of the design's rows.
    pub(crate) fn rows(&self) -> Vec<u32> {
        (0..self.data.design().rows.len() as u32).collect()
    }

    /// Some of the design's rows to draw from. What is drawn are positions in `rows`.
    pub(crate) fn population(&self, rows: &[u32]) -> Result<Population, Error> {
        let [group, strata] =
            [&self.group, &self.strata].map(|all| all.as_ref().map(|all| all.take(rows)));
        let population = match &self.dependence.labels {
            Some(all) => {
                let labels = Some(rows.iter().map(|&row| all[row as usize]).collect());
                Dependence {
                    labels,
                    ..self.dependence.clone()
                }
                .population(rows.len(), strata.as_ref())
            }
            None => Population::new(rows.len(), group.as_ref(), strata.as_ref()),
        };
        population.map_err(|mut error| {
            use resample::Error::{GroupSpansStrata, MissingLabel};
            if let MissingLabel { row, .. } | GroupSpansStrata { row, .. } = &mut error {
                *row = self.data.design().rows[rows[*row - 1] as usize] as usize + 1;
            }
            error.into()
        })
    }

    /// The parameter and label of a term.
    pub(crate) fn name(&self, term: usize) -> (Parameter, String) {
        let term = &self.data.terms()[term];
        (term.parameter, self.data.described(term).label.clone())
    }

    /// The model of the base terms and the ascending candidates `chosen`, on all rows.
    pub(crate) fn refit(&self, chosen: &[usize], cancel: &Cancel) -> Result<Model, Error> {
        let (terms, design) = (self.data.terms(), self.data.design());
        let places: Vec<_> = chosen
            .iter()
            .map(|&at| (terms[at].parameter, terms[at].position))
            .collect();
        let is_chosen = |parameter, position| places.binary_search(&(parameter, position)).is_ok();
        let spec = design.spec(is_chosen);
        let names: Vec<&str> = spec.formulas.values().flat_map(Formula::names).collect();
        let (table, warning) = self.repaired.for_refit(&names, &design.rows);
        let mut model = design.refit(&table, is_chosen, &|| cancel.check().is_err())?;
        model.warnings.extend(warning);
        Ok(model)
    }
}

/// What each column of `table` is to a model and its scopes. The design reports unknown names.
fn uses(
    table: &Table,
    (base, scopes): (&Spec, &BTreeMap<Parameter, Formula>),
    strata: &Option<String>,
    is_eligible: impl Fn(&str) -> bool,
) -> Vec<Use> {
    let has_dot = scopes.values().any(Formula::has_dot);
    let implied = |name| match base.formulas.values().any(Formula::has_dot) {
        _ if !is_eligible(name) => Use::None,
        true => Use::Fixed,
        false if has_dot => Use::Implied,
        false => Use::None,
    };
    let mut uses: Vec<Use> = table.names().map(implied).collect();
    let places =
        |names: Vec<&str>| Vec::from_iter(names.into_iter().flat_map(|name| table.position(name)));
    for place in places(scopes.values().flat_map(Formula::names).collect()) {
        uses[place] = if uses[place] == Use::Fixed {
            Use::Fixed
        } else {
            Use::Named
        };
    }
    let roles = [&base.weights, &base.group, strata]
        .into_iter()
        .flatten()
        .map(String::as_str);
    for place in places(
        base.formulas
            .values()
            .flat_map(Formula::names)
            .chain(roles)
            .collect(),
    ) {
        uses[place] = Use::Fixed;
    }
    let response = base
        .formulas
        .get(&Parameter::Mu)
        .map(Formula::response_names);
    if let [only] = places(response.unwrap_or_default())[..] {
        uses[only] = Use::Response;
    }
    uses
}

/// Judges `rows` by the columns that the selection uses.
fn dependence(blocks: Blocks, repaired: &Repaired<'_>, rows: &[u32]) -> Result<Dependence, Error> {
    let used = || repaired.uses.iter().filter(|&&used| used != Use::None);
    let table = match used().count() == repaired.uses.len() && rows.len() == repaired.table.rows() {
        true => Cow::Borrowed(&*repaired.table),
        false => {
            let columns = repaired.table.columns().iter().zip(&repaired.uses);
            let columns = columns
                .filter(|of| *of.1 != Use::None)
                .map(|of| of.0.take(rows));
            Cow::Owned(Table::new(columns.collect()).expect("a table's columns"))
        }
    };
    Ok(blocks.resolve(&table, used().position(|&used| used == Use::Response))?)
}

/// Divides the strata by the class of a binary response, so that no subsample lacks a class.
fn within_classes(design: &Design, strata: Option<Column>) -> Option<Column> {
    if design.trials.iter().flatten().any(|&trials| trials != 1.0) {
        return strata;
    }
    let Some(strata) = strata else {
        return Some(Column::numeric("response", design.response.clone()));
    };
    let factor = match &strata.values {
        dataset::Values::Numeric(numbers) => &Factor::from_numbers(numbers),
        dataset::Values::Categorical(factor) => factor,
    };
    let cell = |(&code, class): (&u32, &f64)| match code {
        Factor::MISSING => f64::NAN,
        code => 2.0 * f64::from(code) + class,
    };
    let cells = factor.codes.iter().zip(&design.response).map(cell);
    Some(Column::numeric(&strata.name, cells.collect()))
}
