//! A design, with the terms of all its parameters in one numbering.

use std::ops::Range;

use gamlss::design::{self, Curve, Design, Role};
use gamlss::family::Link;
use gamlss::{Family, Parameter};
use rustc_hash::FxHashMap;

use super::components::{self, Component};
use super::memory::Inflation;

/// What all replicates share: the design, its terms, and the recipe for a replicate's columns.
#[derive(Debug, Clone)]
pub struct TermData {
    design: Design,
    family: Family,
    terms: Vec<Term>,
    base: Vec<usize>,
    candidates: Vec<usize>,
    /// One for each column of a replicate.
    pub(super) sources: Vec<Source>,
    /// One for each column of a replicate after those.
    pub(super) components: Vec<Component>,
    intercepts: Vec<Option<usize>>,
    /// What each source loses in each row of the design, if its parameter is whitened.
    pub(super) shares: Vec<Option<Vec<f64>>>,
    /// For each term, what the [memory](super::memory) of a series does to its variance, if its test
    /// is to allow for that in place of the groups. It is empty unless the rows are a series.
    pub(super) inflations: Vec<Option<Inflation>>,
    pub(super) is_gaussian: bool,
}

/// One term of one parameter. Its position in [`TermData::terms`] is its item in a tally.
#[derive(Debug, Clone)]
pub struct Term {
    /// The parameter.
    pub parameter: Parameter,
    /// Its position among that parameter's terms in the design.
    pub position: usize,
    /// Whether it is always in the model.
    pub role: Role,
    /// Its unpenalised columns, for [`Replicate::column`](super::Replicate::column).
    pub columns: Vec<usize>,
    /// The non-linear part of a smooth, whose columns are numbered in the same way.
    pub curve: Option<Curve>,
    /// The candidates that must be in any model that holds this term, ascending.
    pub marginals: Vec<usize>,
    /// The columns of its curve's [components](super::components), the smoothest first.
    pub(super) components: Range<usize>,
}

/// Where a replicate's column comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Source {
    /// A position in [`Design::columns`].
    pub column: usize,
    pub scaling: Scaling,
    /// Draws reach candidates only, so a column that also serves a base term is kept twice.
    pub drawable: bool,
    /// The parameter whose [`Whitening`] it undergoes, if any.
    pub whitened: Option<Parameter>,
}

/// A linear map of rows that leaves their errors independent, and the coefficients as they are.
pub(super) trait Whitening {
    /// The part of a column that its rows share with other rows, and so lose.
    fn shared(&self, column: &[f64]) -> Vec<f64>;
}

/// What is done to a column once it is gathered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scaling {
    /// Mean 0 and mean square 1.
    Standard,
    /// Mean square 1. Without an intercept, centring would change the model.
    Uncentred,
    /// Nothing: an intercept, or a curve, whose penalty is tied to its columns' sizes.
    None,
}

impl Term {
    /// Its column, if it has just one.
    pub fn lone_column(&self) -> Option<usize> {
        match (&self.columns[..], &self.curve) {
            (&[only], None) => Some(only),
            _ => None,
        }
    }

    /// Its unpenalised columns, and then those of its curve.
    pub fn all_columns(&self) -> impl Iterator<Item = usize> {
        let penalised = self.curve.iter().flat_map(|curve| &curve.columns);
        self.columns.iter().chain(penalised).copied()
    }

    /// Its unpenalised columns, and then this many of its curve's smoothest components.
    pub(super) fn leading_columns(&self, components: usize) -> impl Iterator<Item = usize> {
        let straight = self.columns.iter().copied();
        straight.chain(self.components.clone().take(components))
    }
}

impl TermData {
    /// Numbers the terms by parameter, and within a parameter as the design does.
    pub fn new(design: Design) -> Self {
        Self::whitened(design, &[])
    }

    /// The same, where the first parameters' columns may be whitened.
    pub(super) fn whitened(design: Design, whitenings: &[Option<&dyn Whitening>]) -> Self {
        let whitening = |of: Parameter| whitenings.get(of.index()).copied().flatten();
        let (mut terms, mut sources, mut intercepts) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = FxHashMap::default();
        let mut number = |column, scaling, role, whitened| {
            let source = Source {
                column,
                scaling,
                drawable: role == Role::Candidate,
                whitened,
            };
            *numbers.entry(source).or_insert_with(|| {
                sources.push(source);
                sources.len() - 1
            })
        };
        for predictor in &design.predictors {
            let ones = predictor.intercept;
            intercepts.push(ones.map(|column| number(column, Scaling::None, Role::Base, None)));
            let scaling = ones.map_or(Scaling::Uncentred, |_| Scaling::Standard);
            let first = terms.len();
            let whitened = whitening(predictor.parameter).map(|_| predictor.parameter);
            for (position, term) in predictor.terms.iter().enumerate() {
                let mut renumbered = |columns: &[usize], scaling| {
                    let each = columns.iter();
                    each.map(|&j| number(j, scaling, term.role, whitened))
                        .collect()
                };
                let open = |&&other: &&usize| predictor.terms[other].role == Role::Candidate;
                let marginals = term.marginals.iter().filter(open);
                terms.push(Term {
                    parameter: predictor.parameter,
                    position,
                    role: term.role,
                    columns: renumbered(&term.columns, scaling),
                    curve: term.curve.as_ref().map(|curve| Curve {
                        columns: renumbered(&curve.columns, Scaling::None),
                        smoothing: curve.smoothing,
                    }),
                    marginals: marginals.map(|other| first + other).collect(),
                    components: 0..0,
                });
            }
        }
        let components = components::number(&mut terms, &sources, &design);
        let (base, candidates) = (0..terms.len()).partition(|&term| terms[term].role == Role::Base);
        let family = design.spec(|_, _| false).family;
        let is_gaussian = family.name() == "NO"
            && design.response().is_plain()
            && matches!(&design.predictors[..], [mu, sigma]
                if (mu.link, sigma.link) == (Link::Identity, Link::Log)
                    && sigma.intercept.is_some()
                    && sigma.offset.is_none());
        let share = |source: &Source| {
            Some(whitening(source.whitened?)?.shared(&design.columns[source.column]))
        };
        Self {
            shares: sources.iter().map(share).collect(),
            inflations: Vec::new(),
            base,
            candidates,
            family,
            is_gaussian,
            design,
            terms,
            sources,
            components,
            intercepts,
        }
    }

    /// The design. A view's rows are positions among its rows.
    pub fn design(&self) -> &Design {
        &self.design
    }

    pub(super) fn into_design(self) -> Design {
        self.design
    }

    /// The number of each parameter's candidates.
    pub fn candidate_counts(&self) -> [usize; 4] {
        let own = |of| {
            self.candidates
                .iter()
                .filter(move |&&term| self.terms[term].parameter == of)
        };
        Parameter::ALL.map(|parameter| own(parameter).count())
    }

    /// The distribution of the response.
    pub fn family(&self) -> Family {
        self.family
    }

    /// Whether a model without terms for σ is one of least squares.
    pub fn is_gaussian(&self) -> bool {
        self.is_gaussian
    }

    /// The base terms and candidates of all parameters.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The design's own record of a term, which has its label.
    pub fn described(&self, term: &Term) -> &design::Term {
        &self.design.predictors[term.parameter.index()].terms[term.position]
    }

    /// The positions of the terms that are always in, ascending.
    pub fn base(&self) -> &[usize] {
        &self.base
    }

    /// The positions of the others, ascending.
    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    /// A replicate's column of ones, if the parameter has an intercept.
    pub fn intercept(&self, parameter: Parameter) -> Option<usize> {
        self.intercepts[parameter.index()]
    }

    /// The numeric variables of the candidates, each with the key under which a view holds its
    /// draw.
    pub fn drawable(&self) -> Vec<(usize, &[f64])> {
        let candidates = self.candidates.iter();
        let inputs = candidates.flat_map(|&term| &self.described(&self.terms[term]).inputs);
        let mut keys: Vec<usize> = inputs.copied().collect();
        keys.sort_unstable();
        keys.dedup();
        let keyed = keys.into_iter();
        keyed
            .map(|key| (key, &self.design.columns[key][..]))
            .collect()
    }
}
