//! What to select from.

use std::collections::BTreeMap;

use dataset::{Table, Values};
use gamlss::{Family, Formula, Parameter, Spec};
use learners::regression::Engine;
use resample::Blocks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Holes, Wild};

/// A base model, and the candidates that may join it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TermSpec {
    /// The family and the terms that are always in. Its `group` makes subsamples and folds take
    /// whole groups.
    #[serde(flatten)]
    pub base: Spec,
    /// The response. Every other column is then a candidate for μ, σ and the chance of a mass such as
    /// that at 0, unless a scope is given.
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
    /// Which rows are drawn together where no column names their groups: a number of neighbouring
    /// rows, `copies`, `off`, or `auto` for what the data call for.
    #[schemars(title = "auto|off|LENGTH")]
    pub blocks: Blocks,
    /// What becomes of a row in which a candidate has no value.
    pub holes: Holes,
    /// What becomes of a cell that lies far beyond the rest of its column.
    pub wild: Wild,
    /// The candidates that are tried as their logarithms; `none`; or `all` that have long tails. Where
    /// every column is a candidate for μ, the default is those whose logarithm suits the response.
    #[schemars(title = "COLUMN,…")]
    pub logarithms: Vec<String>,
    /// Whether the scopes that `response` implies suit the family and the data: masses get candidates
    /// too, and σ gets none if they would spoil μ.
    #[schemars(skip)]
    pub guess_scopes: bool,
    /// Whether no family was named, so that a response of two values is taken for binomial.
    #[schemars(skip)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guess_family: bool,
}

impl Default for TermSpec {
    fn default() -> Self {
        Self {
            base: Spec::default(),
            response: None,
            mu_scope: None,
            sigma_scope: None,
            nu_scope: None,
            tau_scope: None,
            strata: None,
            blocks: Blocks::default(),
            holes: Holes::default(),
            wild: Wild::default(),
            logarithms: Vec::new(),
            guess_scopes: true,
            guess_family: false,
        }
    }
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

    /// Whether μ's candidates are simply all columns, on scales that the data may decide.
    pub(crate) fn leaves_scales_open(&self) -> bool {
        let is_everything = |scope: &Formula| *scope == Formula::everything();
        (self.mu_scope.as_ref()).map_or(self.response.is_some(), is_everything)
            && self.logarithms.is_empty()
    }

    /// Whether σ has candidates merely because `response` implies them, so that the data may decide.
    pub(crate) fn leaves_sigma_open(&self) -> bool {
        self.guess_scopes
            && self.sigma_scope.is_none()
            && !self.base.formulas.contains_key(&Parameter::Sigma)
    }

    /// The same for another family, without what is said of the parameters that it lacks.
    pub(crate) fn in_family(&self, family: Family) -> Self {
        let (mut spec, count) = (self.clone(), family.parameters().len());
        (spec.base, spec.guess_family) = (self.base.in_family(family), false);
        let shapes = [
            &mut spec.sigma_scope,
            &mut spec.nu_scope,
            &mut spec.tau_scope,
        ];
        let lacking = shapes.into_iter().skip(count - 1);
        lacking.for_each(|scope| *scope = None);
        spec
    }

    /// Chooses `BI` for a response of two values, if the family is to be guessed
    /// and nothing is said of σ. Returns the note that says so.
    pub(crate) fn settle_family(&mut self, table: &Table) -> Option<String> {
        let Spec {
            formulas, links, ..
        } = &self.base;
        let speaks_of_sigma = self.scopes().any(|of| of.0 != Parameter::Mu)
            || formulas.keys().any(|&of| of != Parameter::Mu)
            || !links.is_empty();
        if !std::mem::take(&mut self.guess_family) || speaks_of_sigma {
            return None;
        }
        let typed = formulas.get(&Parameter::Mu).and_then(Formula::response);
        let response = self.response.clone().or(typed)?;
        let column = table.column(response.trim_matches('`')).ok()?;
        if let Values::Numeric(y) = &column.values {
            let seen = || y.iter().copied().filter(|y| !y.is_nan());
            let ends = [seen().reduce(f64::min)?, seen().reduce(f64::max)?];
            if ends[0] == ends[1] || !seen().all(|y| ends.contains(&y)) {
                return None;
            } else if ends != [0.0, 1.0] {
                self.take_response_as_factor(&column.name)?;
            }
        } else if column.factor()?.levels.len() != 2 {
            return None;
        }
        self.base.family = "BI".parse().expect("a family");
        let name = &column.name;
        Some(format!(
            "`{name}` takes two values, so the family is BI; `--family` names another."
        ))
    }

    /// Spells out `factor(name)` in the formula of μ, which makes the higher of two codes a success.
    fn take_response_as_factor(&mut self, name: &str) -> Option<()> {
        let (base, mut scopes) = self.expanded().ok()?;
        let mu = base.formulas.get(&Parameter::Mu)?;
        let terms = &mu.to_string()[mu.response()?.len()..];
        let mu = format!("factor(`{name}`){terms}").parse().ok()?;
        self.base.formulas.insert(Parameter::Mu, mu);
        (self.response, self.mu_scope) = (None, scopes.remove(&Parameter::Mu));
        Some(())
    }

    /// The base model and the scopes, with what `response` stands for spelt out.
    pub(crate) fn expanded(&self) -> Result<(Spec, BTreeMap<Parameter, Formula>), Error> {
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
        let masses = base.family.masses().iter().filter(|_| self.guess_scopes);
        for &parameter in base.family.parameters().iter().take(2).chain(masses) {
            scopes.entry(parameter).or_insert_with(Formula::everything);
        }
        Ok((base, scopes))
    }
}

/// A table, and what to select from it.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub(crate) table: &'a Table,
    pub(crate) spec: &'a TermSpec,
    pub(crate) eligible: Option<&'a [String]>,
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
    /// others are taken to be in the table because the spec names them.
    pub fn among(self, eligible: &'a [String]) -> Self {
        let eligible = Some(eligible);
        Self { eligible, ..self }
    }

    /// Lets the options name the caller's own `engine`, besides the built-in ones.
    pub fn knowing(self, engine: Option<&'a dyn Engine>) -> Self {
        Self { engine, ..self }
    }
}
