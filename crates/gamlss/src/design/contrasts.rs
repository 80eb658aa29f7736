//! Which terms are marginal to which, and what that leaves for each term to code.

use std::collections::HashMap;

use super::Role;
use super::plan::{PlannedPredictor, without};
use super::store::Learnt;
use crate::basis::{Basis, Span};

/// The place of one term among the others of its predictor.
pub(super) struct Relations {
    /// One for each of its variables.
    pub spans: Vec<Span>,
    /// The positions of the terms that it contains, ascending.
    pub marginals: Vec<usize>,
}

/// The relations of each term.
///
/// R's rule (Chambers and Hastie 1992, section 2.4.1): a factor loses its first level if the rest
/// of its term is empty, or is contained in an earlier term. Without an intercept, the first
/// factor keeps all its levels.
pub(super) fn relations(predictor: &PlannedPredictor, variables: &[Learnt]) -> Vec<Relations> {
    let terms = &predictor.terms;
    let keys: Vec<Vec<usize>> = terms.iter().map(|term| term.key()).collect();
    let by_key: HashMap<&[usize], usize> = keys.iter().map(Vec::as_slice).zip(0..).collect();
    let lines: HashMap<usize, usize> = (0..terms.len())
        .filter_map(|place| Some((line_input(&keys[place], variables)?, place)))
        .collect();

    let mut earlier_with: HashMap<usize, Vec<&[usize]>> = HashMap::new();
    let mut has_constant = predictor.intercept;
    let mut all = Vec::new();
    for (term, key) in terms.iter().zip(&keys) {
        let subsets = proper_subsets(key);
        let mut marginals: Vec<usize> = subsets
            .filter_map(|s| by_key.get(&s[..]).copied())
            .collect();
        let mut span = |&variable: &usize| {
            let reduced = match variables[variable].variable.basis {
                Basis::Levels(_) => {
                    let rest = without(key, variable);
                    let contains_rest = |other: &&[usize]| rest.iter().all(|v| other.contains(v));
                    let covered = |v| earlier_with.get(v).into_iter().flatten().any(contains_rest);
                    std::mem::replace(&mut has_constant, true) && rest.first().is_none_or(covered)
                }
                Basis::Smooth { .. }
                    if variables[variable].has_own_line() && !variables[variable].is_monotone() =>
                {
                    let line = lines.get(&variables[variable].input);
                    marginals.extend(line);
                    line.is_some()
                }
                _ => false,
            };
            if reduced { Span::Reduced } else { Span::Full }
        };
        let spans = term.variables.iter().map(&mut span).collect();
        marginals.extend(term.by.and_then(|by| by_key.get(&[by][..])));
        marginals.sort_unstable();
        all.push(Relations { spans, marginals });
        for &variable in key {
            earlier_with.entry(variable).or_default().push(key);
        }
    }
    all
}

/// Removes each candidate `x` that a base term `pb(x)` already holds, and any `x` beside `pbm(x)`.
pub(super) fn drop_lines_of_base_smooths(predictor: &mut PlannedPredictor, variables: &[Learnt]) {
    let base = predictor
        .terms
        .iter()
        .filter(|term| term.role == Role::Base);
    let smooths = base.map(|term| &variables[term.variables[0]]);
    let smooths: Vec<&Learnt> = smooths.filter(|learnt| learnt.has_own_line()).collect();
    predictor.terms.retain(|term| {
        let line = line_input(&term.variables, variables);
        let holds = |smooth: &&Learnt| {
            line == Some(smooth.input) && (term.role == Role::Candidate || smooth.is_monotone())
        };
        !smooths.iter().any(holds)
    });
}

/// The input of a term that is a straight line in one variable.
fn line_input(term: &[usize], variables: &[Learnt]) -> Option<usize> {
    let [only] = *term else { return None };
    matches!(variables[only].variable.basis, Basis::Line(_)).then_some(variables[only].input)
}

fn proper_subsets(set: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let members = move |mask: usize| (0..set.len()).filter(move |bit| mask >> bit & 1 == 1);
    (1..(1 << set.len()) - 1).map(move |mask| members(mask).map(|bit| set[bit]).collect())
}
