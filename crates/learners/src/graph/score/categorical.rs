//! Scores of categorical data: what the tables of counts say, less a price for their parameters.

use std::cell::RefCell;
use std::rc::Rc;

use super::formula::{Fit, Formula};
use super::tables::Tables;
use super::{Change, Criterion, Score, coefficient_cost, coefficients_per_edge};
use crate::graph::Sample;

pub(super) struct Categorical<'a> {
    tables: Rc<RefCell<Tables<'a>>>,
    formula: Formula,
    /// The price of one parameter.
    cost: f64,
    edge_cost: f64,
    /// The parents, then the node.
    family: Vec<usize>,
    score: f64,
}

impl<'a> Categorical<'a> {
    pub(super) fn new(
        sample: &Sample,
        criterion: Criterion,
        tables: Rc<RefCell<Tables<'a>>>,
    ) -> Self {
        let cost_at = |penalty| coefficient_cost(penalty, sample.rows());
        let (formula, cost, usual_cost) = match criterion {
            Criterion::Bic { penalty } => (Formula::Likelihood, cost_at(penalty), cost_at(penalty)),
            Criterion::Bdeu { prior } => (Formula::Bdeu { prior }, 0.0, cost_at(1.0)),
        };
        Self {
            tables,
            formula,
            cost,
            edge_cost: usual_cost * coefficients_per_edge(sample),
            family: Vec::new(),
            score: 0.0,
        }
    }

    fn priced(&self, fit: Fit) -> f64 {
        fit.explained - self.cost * fit.parameters
    }

    fn score_of(&self, family: &[usize]) -> f64 {
        self.priced(self.tables.borrow_mut().fit(self.formula, family))
    }
}

impl Score for Categorical<'_> {
    fn family(&mut self, node: usize, parents: &[usize]) -> f64 {
        parents.clone_into(&mut self.family);
        self.family.push(node);
        self.score = self.score_of(&self.family);
        self.score
    }

    fn removals(&mut self, changes: &mut Vec<Change>) {
        for place in 0..self.family.len() - 1 {
            let parent = self.family.remove(place);
            changes.push(Change::new(
                parent,
                self.score_of(&self.family) - self.score,
            ));
            self.family.insert(place, parent);
        }
    }

    fn additions(&mut self, changes: &mut Vec<Change>) {
        let mut tables = self.tables.borrow_mut();
        for &(candidate, fit) in tables.additions(self.formula, &self.family) {
            let gain = self.priced(fit) - self.score;
            changes.extend((gain > 0.0).then(|| Change::new(candidate, gain)));
        }
    }

    fn additions_or_exchanges(&mut self, changes: &mut Vec<Change>) {
        self.tables
            .borrow_mut()
            .prepare_exchanges(self.formula, &self.family);
        let mut found = Vec::new();
        self.additions(&mut found);
        for place in 0..self.family.len() - 1 {
            let parent = self.family.remove(place);
            self.additions(&mut found);
            self.family.insert(place, parent);
        }
        found.retain(|change| !self.family.contains(&change.parent()));
        found.sort_by(|a, b| a.parent.cmp(&b.parent).then(b.gain.total_cmp(&a.gain)));
        found.dedup_by_key(|change| change.parent);
        changes.append(&mut found);
    }

    fn edge_cost(&self) -> f64 {
        self.edge_cost
    }
}
