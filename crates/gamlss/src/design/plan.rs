//! The formulas of a model, expanded into terms before any row is read.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::frame::Frame;
use super::survival::Survival;
use super::{Role, Scope, smoother};
use crate::family::Parameter;
use crate::formula::{Expr, Terms};
use crate::{Error, Spec};

pub(super) struct Plan {
    pub response: Expr,
    /// The variables of all parameters, each under its label.
    pub variables: IndexMap<String, Expr>,
    pub predictors: Vec<PlannedPredictor>,
    /// Every column that must be complete.
    pub columns: IndexSet<String>,
}

pub(super) struct PlannedPredictor {
    pub parameter: Parameter,
    pub intercept: bool,
    pub offsets: Vec<Expr>,
    pub terms: Vec<PlannedTerm>,
    pub random: Vec<PlannedRandom>,
}

pub(super) struct PlannedRandom {
    pub expr: Expr,
    pub grouping: Expr,
    /// What differs by level, planned like a predictor of its own.
    pub effects: PlannedPredictor,
}

pub(super) struct PlannedTerm {
    /// Positions in [`Plan::variables`], in the order of the term's label.
    pub variables: Vec<usize>,
    pub role: Role,
    /// The variable that a smooth differs by.
    pub by: Option<usize>,
}

impl PlannedTerm {
    /// The variables in ascending order, which is the same for `a:b` and `b:a`.
    pub(super) fn key(&self) -> Vec<usize> {
        let mut key = self.variables.clone();
        key.sort_unstable();
        key
    }
}

impl Plan {
    pub(super) fn new(spec: &Spec, scope: &Scope, frame: &Frame) -> Result<Self, Error> {
        for &parameter in spec.formulas.keys().chain(scope.formulas.keys()) {
            spec.family.check_parameter(parameter)?;
        }
        let response = response(spec, scope, frame)?;
        let names = |expr: &Expr| {
            let columns = expr
                .names()
                .into_iter()
                .filter(|name| frame.constant(name).is_none());
            columns.map(String::from).collect::<Vec<_>>()
        };
        let mut roles: IndexSet<String> = names(&response).into_iter().collect();
        let has_open_ends = Survival::of(&response)?.is_some_and(|of| of.has_open_ends());
        let may_lack = if has_open_ends { roles.len() } else { 0 };
        for name in spec
            .weights
            .iter()
            .chain(&spec.group)
            .chain(&scope.reserved)
        {
            roles.insert(frame.column(name)?.name.clone());
        }
        let columns = roles.iter().skip(may_lack).cloned().collect();
        for formula in spec.formulas.values() {
            for grouping in formula.terms.groupings() {
                roles.extend(names(&frame.resolve(grouping)?));
            }
        }
        let dot: Vec<&str> = frame
            .names()
            .filter(|&name| !roles.contains(name))
            .collect();

        let mut plan = Self {
            response,
            variables: IndexMap::new(),
            predictors: Vec::new(),
            columns,
        };
        for &parameter in spec.family.parameters() {
            let [base, scope] = [&spec.formulas, &scope.formulas].map(|all| {
                all.get(&parameter)
                    .map(|of| frame.resolve(&of.terms))
                    .transpose()
            });
            let predictor = plan.predictor(parameter, [base?, scope?], &dot)?;
            plan.predictors.push(predictor);
        }
        let others = plan.predictors.iter().flat_map(|predictor| {
            let groupings = predictor.random.iter().map(|term| &term.grouping);
            predictor.offsets.iter().chain(groupings)
        });
        plan.columns
            .extend(plan.variables.values().chain(others).flat_map(names));
        Ok(plan)
    }

    fn predictor(
        &mut self,
        parameter: Parameter,
        [base, scope]: [Option<Expr>; 2],
        dot: &[&str],
    ) -> Result<PlannedPredictor, Error> {
        let mut algebra = Terms::new(dot);
        let mut base = expand(&mut algebra, base.as_ref())?;
        let (intercept, offsets) = (algebra.intercept, std::mem::take(&mut algebra.offsets));
        let random = std::mem::take(&mut algebra.random);
        let mut candidates = expand(&mut algebra, scope.as_ref())?;
        let offset = algebra
            .offsets
            .pop()
            .map(|offset| offset.passed_to("offset"));
        if let Some(fixed) = offset.or(algebra
            .random
            .into_iter()
            .find(|term| !random.contains(term)))
        {
            let problem =
                format!("it cannot be a candidate; move it to the formula of {parameter}");
            return Err(Error::term(fixed, problem));
        }
        let in_base: HashSet<&Vec<usize>> = base.iter().collect();
        candidates.retain(|term| !in_base.contains(term));

        let mut terms = Vec::new();
        for (list, role) in [(&mut base, Role::Base), (&mut candidates, Role::Candidate)] {
            for term in list.drain(..) {
                let by = smoother::by(&algebra.variables[term[0]])?.map(|by| self.variable(by));
                let own = term.into_iter().map(|local| &algebra.variables[local]);
                let variables: Vec<usize> = own.map(|expr| self.variable(expr)).collect();
                if let [only] = variables[..]
                    && self.variables[only] == self.response
                {
                    return Err(Error::term(
                        &self.response,
                        "it is the response; remove it from the terms",
                    ));
                }
                terms.push(PlannedTerm {
                    variables,
                    role,
                    by,
                });
            }
        }
        let random = random.into_iter().map(|expr| self.random(parameter, expr));
        Ok(PlannedPredictor {
            parameter,
            intercept,
            offsets,
            terms,
            random: random.collect::<Result<_, _>>()?,
        })
    }

    fn random(&mut self, parameter: Parameter, expr: Expr) -> Result<PlannedRandom, Error> {
        let parts = expr.random_parts()?;
        let effects = self.predictor(parameter, [Some(parts.effects), None], &[])?;
        if !(effects.offsets.is_empty() && effects.random.is_empty())
            || !effects.intercept && effects.terms.is_empty()
        {
            return Err(Error::term(
                expr,
                "before `|`, write 1 or the variables of its slopes",
            ));
        }
        Ok(PlannedRandom {
            expr,
            grouping: parts.grouping,
            effects,
        })
    }

    fn variable(&mut self, expr: &Expr) -> usize {
        self.variables.insert_full(expr.to_string(), expr.clone()).0
    }

    /// The variables that cannot be centred without changing the model, because some term holds
    /// one of them while the rest of that term is not in the predictor.
    pub(super) fn uncentrable(&self) -> HashSet<usize> {
        let mut uncentrable = HashSet::new();
        let random = self
            .predictors
            .iter()
            .flat_map(|predictor| &predictor.random);
        for predictor in self
            .predictors
            .iter()
            .chain(random.map(|term| &term.effects))
        {
            let mut keys: HashSet<Vec<usize>> =
                predictor.terms.iter().map(PlannedTerm::key).collect();
            keys.extend(predictor.intercept.then(Vec::new));
            for key in &keys {
                uncentrable.extend(
                    key.iter()
                        .filter(|&&one| !keys.contains(&without(key, one))),
                );
            }
        }
        uncentrable
    }
}

/// The terms of a formula. A smooth that differs by a variable brings that variable's main effect,
/// since no curve holds a constant.
fn expand(algebra: &mut Terms, formula: Option<&Expr>) -> Result<Vec<Vec<usize>>, Error> {
    let written = formula
        .map(|terms| algebra.expand(terms))
        .transpose()?
        .unwrap_or_default();
    let mut terms = Vec::with_capacity(written.len());
    for term in &written {
        if let Some(by) = smoother::by(&algebra.variables[term[0]])?.cloned() {
            if !matches!(by, Expr::Name(_) | Expr::Call(..)) {
                return Err(Error::term(
                    &algebra.variables[term[0]],
                    "`by` must be a column or a function, such as I(z > 0)",
                ));
            }
            let main = algebra.variable(by);
            if !written.contains(&main) && !terms.contains(&main) {
                terms.push(main);
            }
        }
        terms.push(term.clone());
    }
    Ok(terms)
}

pub(super) fn without(variables: &[usize], one: usize) -> Vec<usize> {
    variables
        .iter()
        .copied()
        .filter(|&other| other != one)
        .collect()
}

/// The response of μ's formula. Any other formula may repeat it.
fn response(spec: &Spec, scope: &Scope, frame: &Frame) -> Result<Expr, Error> {
    let of_mu = spec
        .formulas
        .get(&Parameter::Mu)
        .and_then(|mu| mu.response.as_ref());
    let lacking =
        || Error::Spec("the formula of mu has no response; write it as `y ~ x`".to_owned());
    let response = frame.resolve(of_mu.ok_or_else(lacking)?)?;
    for (parameter, formula) in spec.formulas.iter().chain(&scope.formulas) {
        if let Some(other) = &formula.response
            && frame.resolve(other)? != response
        {
            let problem =
                format!("the response is `{response}`; start the formula of {parameter} with `~`");
            return Err(Error::term(other, problem));
        }
    }
    Ok(response)
}
