//! A problem's design, built from its repaired table.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use dataset::Table;
use gamlss::design::{Design, Scope};
use gamlss::{Formula, Model, Parameter, Spec};
use learners::regression::{Engine, TermData};
use resample::correlated::Correlation;
use resample::{Blocks, Cancel, Population};

use crate::clusters::Clusters;
use crate::repair::{Repaired, Use};
use crate::units::Units;
use crate::{Error, Problem, TermSpec, logarithms, steady};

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
    units: Units,
    /// The first that were asked for. The configurations of `tune` nearly always share them.
    clusters: OnceLock<Arc<Clusters>>,
}

impl<'a> Study<'a> {
    /// Repairs the problem's table, builds the design of `spec`, and finds the rows that belong
    /// together.
    pub(crate) fn new(
        problem: &Problem<'a>,
        given: &TermSpec,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let (mut spec, mut notes) = (given.clone(), Vec::new());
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
        let units = Units::new(&spec, &repaired, &mut design, &mut notes)?;
        spec.blocks = units.blocks();
        if spec.leaves_scales_open() {
            let (names, note) = logarithms::choose(&design, cancel);
            spec.logarithms = names;
            notes.extend(note);
        }
        logarithms::take(&mut design, &spec.logarithms)?;
        let (data, plain) = match (TermData::new(design), spec.blocks) {
            (plain, Blocks::Length(length)) => {
                let (data, carried) = plain.clone().in_series(cancel);
                notes.extend((carried > 0.0).then(|| note_on_carrying(carried)));
                (data.with_memory(length, cancel), Some(plain))
            }
            (plain, _) => (plain.within_levels(cancel), None),
        };
        if spec.leaves_sigma_open()
            && let Some(note) = steady::reason(&data, plain.as_ref().unwrap_or(&data), cancel)
        {
            let spec = TermSpec {
                sigma_scope: Some(Formula::constant()),
                ..given.clone()
            };
            let mut study = Self::new(problem, &spec, cancel)?;
            study.notes.push(note);
            return Ok(study);
        }
        Ok(Self {
            spec,
            engine: problem.engine,
            notes,
            warnings: [&repaired.warnings[..], &data.design().warnings].concat(),
            data,
            repaired,
            units,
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
        self.units.population(rows).map_err(|mut error| {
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

fn note_on_carrying(share: f64) -> String {
    format!(
        "Errors carry over from row to row, so terms of mu are tested on each row less {share:.2} \
         times the one before."
    )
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
