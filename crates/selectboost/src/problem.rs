//! What to select from, and the design and rows that follow from it.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use dataset::{Column, Factor, Table};
use gamlss::design::{Design, Scope};
use gamlss::family::Support;
use gamlss::{Family, Formula, Parameter, Spec};
use learners::regression::{Engine, TermData};
use resample::Population;
use resample::correlated::Correlation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::clusters::Clusters;

/// A base model, and the candidates that may join it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TermSpec {
    /// The family and the terms that are always in. Its `group` makes subsamples and folds take
    /// whole groups.
    #[serde(flatten)]
    pub base: Spec,
    /// The response. Every other column is then a candidate for μ and σ, unless a scope is given.
    #[schemars(title = "COLUMN")]
    pub response: Option<String>,
    /// The candidates for μ, such as `~ x + pb(z)`. The terms of `mu` are always in.
    #[schemars(with = "Option<String>", title = "FORMULA")]
    pub mu_scope: Option<Formula>,
    /// The candidates for σ.
    #[schemars(with = "Option<String>", title = "FORMULA")]
    pub sigma_scope: Option<Formula>,
    /// The candidates for ν.
    #[schemars(with = "Option<String>", title = "FORMULA")]
    pub nu_scope: Option<Formula>,
    /// The candidates for τ.
    #[schemars(with = "Option<String>", title = "FORMULA")]
    pub tau_scope: Option<Formula>,
    /// Keep the share of each value of this column in every subsample and fold.
    #[schemars(title = "COLUMN")]
    pub strata: Option<String>,
}

impl TermSpec {
    /// The names of the columns that it mentions, as they were typed.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let scopes = self.scopes().map(|(_, scope)| scope);
        let formulas = self.base.formulas.values().chain(scopes);
        let roles = [
            &self.response,
            &self.base.weights,
            &self.base.group,
            &self.strata,
        ];
        let roles = roles.into_iter().flatten().map(String::as_str);
        formulas.flat_map(Formula::names).chain(roles)
    }

    /// Its formulas and scopes, with those that `response` implies.
    pub fn formulas(&self) -> Vec<Formula> {
        let all = self.expanded().into_iter();
        let all =
            all.flat_map(|(base, scopes)| base.formulas.into_values().chain(scopes.into_values()));
        all.collect()
    }

    fn scopes(&self) -> impl Iterator<Item = (Parameter, &Formula)> {
        let scopes = [
            &self.mu_scope,
            &self.sigma_scope,
            &self.nu_scope,
            &self.tau_scope,
        ];
        let scopes = Parameter::ALL.into_iter().zip(scopes);
        scopes.filter_map(|(parameter, scope)| Some((parameter, scope.as_ref()?)))
    }

    /// The same for another family, without what is said of the parameters that it lacks.
    pub(crate) fn in_family(&self, family: Family) -> Self {
        let (mut spec, count) = (self.clone(), family.parameters().len());
        spec.base.family = family;
        spec.base.formulas.retain(|of, _| of.index() < count);
        spec.base.links.retain(|of, _| of.index() < count);
        let shapes = [
            &mut spec.sigma_scope,
            &mut spec.nu_scope,
            &mut spec.tau_scope,
        ];
        let lacking = shapes.into_iter().skip(count - 1);
        lacking.for_each(|scope| *scope = None);
        spec
    }

    /// The base model and the scopes, with what `response` stands for spelt out.
    fn expanded(&self) -> Result<(Spec, BTreeMap<Parameter, Formula>), Error> {
        let mut base = self.base.clone();
        let given = self.scopes().map(|(of, scope)| (of, scope.clone()));
        let mut scopes: BTreeMap<_, _> = given.collect();
        let Some(response) = &self.response else {
            return Ok((base, scopes));
        };
        let mu = base.formulas.remove(&Parameter::Mu);
        let mu = mu.unwrap_or_else(Formula::constant);
        let (own, mu) = (mu.response(), mu.with_response(response));
        if let Some(own) = own.filter(|own| Some(own) != mu.response().as_ref()) {
            return Err(Error::Usage(format!(
                "the response is given as `{response}`, and as `{own}` in the formula of mu; keep one"
            )));
        }
        base.formulas.insert(Parameter::Mu, mu);
        for &parameter in base.family.parameters().iter().take(2) {
            scopes.entry(parameter).or_insert_with(Formula::everything);
        }
        Ok((base, scopes))
    }
}

/// A table, and what to select from it.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    table: &'a Table,
    pub(crate) spec: &'a TermSpec,
    eligible: Option<&'a [String]>,
    pub(crate) engine: Option<&'a dyn Engine>,
}

impl<'a> Problem<'a> {
    /// A problem in which any column of `table` may be a candidate.
    pub fn new(table: &'a Table, spec: &'a TermSpec) -> Self {
        Self {
            table,
            spec,
            eligible: None,
            engine: None,
        }
    }

    /// Makes `.`, and the candidates that `response` implies, stand for these columns only. The
    /// others are taken to be in the table because the spec names them, and must be complete.
    pub fn among(self, eligible: &'a [String]) -> Self {
        let eligible = Some(eligible);
        Self { eligible, ..self }
    }

    /// Lets the options name the caller's own `engine`, besides the built-in ones.
    pub fn knowing(self, engine: Option<&'a dyn Engine>) -> Self {
        Self { engine, ..self }
    }

    /// Drops the incomplete rows and builds the design of `spec`.
    pub(crate) fn study(&self, spec: &TermSpec) -> Result<Study<'a>, Error> {
        let table = self.table;
        let (base, formulas) = spec.expanded()?;
        let reserved = self.eligible.map_or_else(Vec::new, |eligible| {
            let eligible: HashSet<&str> = eligible.iter().map(String::as_str).collect();
            let others = table.names().filter(|name| !eligible.contains(name));
            others.map(str::to_owned).collect()
        });
        let design = Design::new(&base, &Scope { formulas, reserved }, table)?;
        let column = |name: &Option<String>| -> Result<_, gamlss::Error> {
            let column = name.as_ref().map(|name| table.column(name)).transpose()?;
            Ok(column.map(|column| column.take(&design.rows)))
        };
        let (group, mut strata) = (column(&base.group)?, column(&spec.strata)?);
        let levels = design
            .groups
            .as_ref()
            .map(|levels| levels.iter().copied().map(f64::from));
        let group = group.or_else(|| Some(Column::numeric("random term", levels?.collect())));
        if base.family.support() == Support::Binomial && group.is_none() {
            strata = within_classes(&design, strata);
        }
        Ok(Study {
            table,
            engine: self.engine,
            data: TermData::new(design),
            group,
            strata,
            clusters: OnceLock::new(),
        })
    }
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

/// A problem's design, and the structure of the design's rows.
pub(crate) struct Study<'a> {
    pub table: &'a Table,
    /// The caller's own engine.
    pub engine: Option<&'a dyn Engine>,
    pub data: TermData,
    group: Option<Column>,
    strata: Option<Column>,
    /// The first that were asked for. The configurations of `tune` nearly always share them.
    clusters: OnceLock<Arc<Clusters>>,
}

impl Study<'_> {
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
        let population = Population::new(rows.len(), group.as_ref(), strata.as_ref());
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
}
