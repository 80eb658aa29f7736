//! The algebra of terms: from `a * b - 1` to the list `a`, `b`, `a:b` without an intercept.

use indexmap::{IndexMap, IndexSet};

use super::Arguments;
use super::expr::{Expr, Operator};
use crate::{Error, limits};

/// The variables that a term multiplies, as ascending positions in [`Terms::variables`].
type Term = Vec<usize>;
type TermSet = IndexSet<Term>;

/// Bounds the time of an expansion whose steps are many but whose result is small.
const MOST_STEPS: usize = 100 * limits::TERMS;

/// The expansion of a parameter's formulas, which share one list of variables.
pub(crate) struct Terms<'a> {
    /// Each variable under its label, in order of first appearance.
    pub variables: IndexMap<String, Expr>,
    pub intercept: bool,
    /// The arguments of `offset`.
    pub offsets: Vec<Expr>,
    /// The random terms.
    pub random: Vec<Expr>,
    /// The columns that `.` stands for.
    dot: &'a [&'a str],
    steps: usize,
}

impl<'a> Terms<'a> {
    pub(crate) fn new(dot: &'a [&'a str]) -> Self {
        Self {
            variables: IndexMap::new(),
            intercept: true,
            offsets: Vec::new(),
            random: Vec::new(),
            dot,
            steps: 0,
        }
    }

    /// The terms of `expr` in R's order: main effects, then pairs, and so on, each as written.
    pub(crate) fn expand(&mut self, expr: &Expr) -> Result<Vec<Term>, Error> {
        let mut terms = Vec::new();
        for term in self.set(expr, true)? {
            let mut variables = term.iter().map(|&variable| &self.variables[variable]);
            match variables.find(|of| of.function() == Some("offset") || of.is_random()) {
                None => terms.push(term),
                Some(random) if random.is_random() && term.len() == 1 => {
                    self.random.push(random.clone())
                }
                Some(random) if random.is_random() => {
                    let problem = "a random term cannot be in an interaction; write a random slope as (0 + x | g)";
                    return Err(Error::term(random, problem));
                }
                Some(offset) if term.len() == 1 => {
                    let argument = Arguments::of(offset, &["object"])?.required("object")?;
                    self.offsets.push(argument.clone());
                }
                Some(offset) => {
                    return Err(Error::term(offset, "an offset cannot be in an interaction"));
                }
            }
        }
        terms.sort_by_key(Vec::len);
        Ok(terms)
    }

    /// `added` is false under a minus sign, where `1` and `0` swap their meanings.
    fn set(&mut self, expr: &Expr, added: bool) -> Result<TermSet, Error> {
        if let Some((effects, bar, grouping)) = expr.bar() {
            return self.random_terms(effects, bar, grouping);
        }
        match expr {
            Expr::Chain(_, rest)
                if rest[0].0 == Operator::In && super::constants::labels(&rest[0].1).is_some() =>
            {
                Ok(TermSet::from([self.variable(expr.clone())]))
            }
            Expr::Name(_) | Expr::Call(..) => Ok(TermSet::from([self.variable(expr.clone())])),
            Expr::Dot => {
                let columns = self.dot.iter().map(|&name| Expr::Name(name.to_owned()));
                self.spend(columns.len(), columns.len())?;
                Ok(columns.map(|column| self.variable(column)).collect())
            }
            Expr::Number(number) if *number == 0.0 || *number == 1.0 => {
                self.intercept = (*number == 1.0) == added;
                Ok(TermSet::new())
            }
            Expr::Bracketed(inner) | Expr::Unary(Operator::Plus, inner) => self.set(inner, added),
            Expr::Unary(Operator::Minus, inner) => self.set(inner, !added).map(|_| TermSet::new()),
            Expr::Chain(first, rest) => {
                let mut left = self.set(first, added)?;
                for (operator, right) in rest {
                    left = self.combine(left, *operator, right, added, expr)?;
                }
                Ok(left)
            }
            Expr::Text(_) => Err(Error::term(expr, "put a name in backticks, not in quotes")),
            Expr::Number(_) | Expr::Bool(_) | Expr::Unary(..) => Err(not_a_term(expr)),
        }
    }

    fn combine(
        &mut self,
        mut left: TermSet,
        operator: Operator,
        right: &Expr,
        added: bool,
        whole: &Expr,
    ) -> Result<TermSet, Error> {
        match operator {
            Operator::Plus => left.extend(self.set(right, added)?),
            Operator::Minus => {
                let removed = self.set(right, !added)?;
                self.spend(left.len(), 0)?;
                left.retain(|term| !removed.contains(term));
            }
            Operator::Colon | Operator::In => {
                let right = self.set(right, added)?;
                left = self.products(&left, &right)?;
            }
            Operator::Times => {
                let right = self.set(right, added)?;
                let products = self.products(&left, &right)?;
                left.extend(right.into_iter().chain(products));
            }
            Operator::Divide => {
                let outer = TermSet::from([left.iter().flatten().copied().collect()]);
                let right = self.set(right, added)?;
                left.extend(self.products(&outer, &right)?);
            }
            Operator::Power => left = self.power(&left, right, whole)?,
            Operator::Or | Operator::DoubleOr => {
                return Err(Error::term(
                    whole,
                    "put a random term in brackets, as in y ~ x + (1 | id)",
                ));
            }
            _ => return Err(not_a_term(whole)),
        }
        self.spend(0, left.len())?;
        Ok(left)
    }

    /// As in lme4, `a/b` stands for the groupings `a` and `a:b`, and `||` for a term to each effect.
    fn random_terms(
        &mut self,
        effects: &Expr,
        bar: Operator,
        grouping: &Expr,
    ) -> Result<TermSet, Error> {
        let mut own = Self::new(&[]);
        let spelt = |own: &Self, term: &Term| {
            Expr::join(
                Operator::Colon,
                term.iter().map(|&v| own.variables[v].clone()),
            )
        };
        let groupings = own.set(grouping, true)?;
        let groupings: Vec<Expr> = groupings
            .iter()
            .filter_map(|term| spelt(&own, term))
            .collect();
        let mut parts = vec![effects.clone()];
        if bar == Operator::DoubleOr {
            let slopes = own.set(effects, true)?;
            let alone = |slope| Expr::Number(0.0).followed_by(vec![(Operator::Plus, slope)]);
            let slopes = slopes
                .iter()
                .filter_map(|term| spelt(&own, term))
                .map(alone);
            parts = (own.intercept.then_some(Expr::Number(1.0)).into_iter())
                .chain(slopes)
                .collect();
        }
        if groupings.is_empty() {
            return Err(Error::term(
                grouping,
                "after `|`, name the column of the levels",
            ));
        }
        self.spend(own.steps, groupings.len() * parts.len())?;
        let pairs = groupings
            .iter()
            .flat_map(|of| parts.iter().map(move |part| (part, of)));
        Ok(pairs
            .map(|(part, of)| self.variable(part.clone().by_level_of(of.clone())))
            .collect())
    }

    fn power(&mut self, base: &TermSet, exponent: &Expr, whole: &Expr) -> Result<TermSet, Error> {
        let times = match *exponent {
            Expr::Number(times) if times >= 1.0 && times.fract() == 0.0 => times as usize,
            _ => return Err(not_a_term(whole)),
        };
        let mut power = base.clone();
        for _ in 1..times.min(base.len()) {
            power = self.products(base, &power)?;
        }
        Ok(power)
    }

    fn products(&mut self, left: &TermSet, right: &TermSet) -> Result<TermSet, Error> {
        let mut products = TermSet::new();
        for a in left {
            for b in right {
                let mut product = [&a[..], b].concat();
                product.sort_unstable();
                product.dedup();
                let (what, advice) = ("variables in an interaction", "lower its order");
                Error::check_limit(product.len(), limits::INTERACTION_ORDER, what, advice)?;
                products.insert(product);
            }
            self.spend(right.len(), products.len())?;
        }
        Ok(products)
    }

    /// The term of one variable.
    pub(crate) fn variable(&mut self, expr: Expr) -> Term {
        vec![self.variables.insert_full(expr.to_string(), expr).0]
    }

    fn spend(&mut self, steps: usize, terms: usize) -> Result<(), Error> {
        self.steps += steps;
        let advice = "use fewer columns or interactions";
        Error::check_limit(terms, limits::TERMS, "terms in a formula", advice)?;
        Error::check_limit(
            self.steps,
            MOST_STEPS,
            "steps in expanding a formula",
            advice,
        )
    }
}

fn not_a_term(expr: &Expr) -> Error {
    Error::term(
        expr,
        "arithmetic and comparisons go inside I(), as in I(2 * x)",
    )
}
