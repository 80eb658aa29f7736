//! Fisher's z test of a partial correlation, for continuous data.

use resample::{Cancel, Failure};

use super::partials::Partials;
use super::{DETERMINED, IndependenceTest, Query, ROWS_PER_CONDITION, Separator, UNTESTABLE};
use crate::graph::Sample;

/// The evidence is √(n − 3 − |S|)·|atanh r|, for the partial correlation r given S.
///
/// A set is [`UNTESTABLE`] if it is collinear or determines one of the pair, so that duplicate
/// columns do not explain each other's edges away.
#[derive(Debug, Clone)]
pub struct FisherZ<'a> {
    sample: &'a Sample,
    partials: Partials<'a>,
}

impl<'a> FisherZ<'a> {
    /// The test on `sample`, whose variables should be continuous.
    pub fn new(sample: &'a Sample) -> Self {
        let partials = Partials::new(sample);
        Self { sample, partials }
    }

    /// The inverse of the standard error of atanh r.
    fn scale(&self, conditions: usize) -> f64 {
        (self.sample.rows().saturating_sub(3 + conditions) as f64).sqrt()
    }

    /// The |r| that gives this much evidence.
    fn correlation_at(&self, evidence: f64, conditions: usize) -> f64 {
        (evidence / self.scale(conditions))
            .tanh()
            .min(1.0 - DETERMINED)
    }
}

impl IndependenceTest for FisherZ<'_> {
    fn variables(&self) -> usize {
        self.sample.variables()
    }

    fn largest_set(&self) -> usize {
        self.sample.rows() / ROWS_PER_CONDITION
    }

    fn evidence(&mut self, x: usize, y: usize, given: &[usize]) -> f64 {
        let query = Query {
            pair: (x, y),
            pool: given,
            size: given.len(),
            enough: 0.0,
            too_much: UNTESTABLE,
            cancel: &Cancel::default(),
        };
        let only = self.weakest(&query).ok().flatten();
        only.map_or(UNTESTABLE, |separator| separator.evidence)
    }

    fn sample(&self) -> Option<&Sample> {
        Some(self.sample)
    }

    fn fork(&self) -> Box<dyn IndependenceTest + '_> {
        Box::new(Self::new(self.sample))
    }

    fn association(&mut self, x: usize, y: usize) -> f64 {
        self.sample.correlations_of(x)[y].abs()
    }

    fn dependents(&mut self, x: usize, threshold: f64) -> Vec<usize> {
        let least = self.correlation_at(threshold, 0);
        let correlations = self.sample.correlations_of(x);
        (0..x).filter(|&y| correlations[y].abs() > least).collect()
    }

    fn weakest(&mut self, query: &Query) -> Result<Option<Separator>, Failure> {
        let correlation_at = |evidence| self.correlation_at(evidence, query.size);
        let (enough, too_much) = (correlation_at(query.enough), correlation_at(query.too_much));
        let scale = self.scale(query.size);
        let smallest = self.partials.smallest(query, enough, too_much)?;
        Ok(smallest.map(|(r, set)| Separator {
            set,
            evidence: scale * r.atanh(),
        }))
    }
}
