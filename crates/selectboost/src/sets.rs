//! Sets of candidates of which one matters, though the rows cannot tell which.
//!
//! Twins are each at risk of the other, and correlated terms in one model are each weak given the
//! rest, so none may pass while together they are beyond doubt. Dropping the weakest in turn leaves
//! one to carry their effect. It stands for itself, its rivals and those that it outlasted.

use learners::regression::{Finding, Inquiry, TermData};
use resample::Failure;

use crate::verdict::Verdict;

pub(crate) struct Set {
    /// The one that is left in the model, and then its rivals from the likeliest down.
    pub members: Vec<usize>,
    /// The lowest false discovery rate at which the set is kept.
    pub q: f64,
}

/// A model that loses its weakest terms.
pub(crate) struct Thinning<'a> {
    pub data: &'a TermData,
    pub inquiry: Inquiry<'a>,
    pub verdict: &'a Verdict,
    /// The candidates that had a place in the search's models, ascending.
    pub suspects: Vec<usize>,
    pub level: f64,
}

impl Thinning<'_> {
    /// Drops terms until each passes the level, alone or in its place, and returns those that have
    /// rivals and are not safe from them.
    pub(crate) fn sets(mut self) -> Result<Vec<Set>, Failure> {
        let (own, level) = (self.verdict, self.level);
        let passed = |(&q, &z): (&f64, &f64)| (if q <= level { z } else { 0.0 }, 0.0);
        let passed: Vec<(f64, f64)> = own.q.iter().zip(&own.z).map(passed).collect();
        loop {
            let mut evidence = passed.clone();
            let mut open: Vec<usize> = self.inquiry.free_terms().collect();
            open.retain(|&term| own.q[term] > level);
            for &term in &open {
                evidence[term].0 = self.inquiry.z(term)?;
            }
            let places = Verdict::new(self.data, |term| evidence[term]);
            open.retain(|&term| places.q[term] > level);
            match open
                .into_iter()
                .min_by(|&a, &b| evidence[a].0.total_cmp(&evidence[b].0))
            {
                Some(weakest) => self.inquiry.drop(weakest)?,
                None => break,
            }
        }

        let (findings, mut evidence) = (self.inquiry.findings(&self.suspects)?, passed);
        findings
            .iter()
            .for_each(|of| evidence[of.term] = (of.z, of.risk_of_set()));
        let together = Verdict::new(self.data, |term| evidence[term]);
        let is_in_doubt = |of: &Finding| own.q[of.term] > level || of.risk() > level;
        let contested =
            (findings.into_iter()).filter(|of| !of.rivals.is_empty() && is_in_doubt(of));
        let sets = contested.map(|mut finding| {
            finding.rivals.sort_by(|a, b| b.1.total_cmp(&a.1));
            let rivals = finding.rivals.iter().map(|rival| rival.0);
            Set {
                members: [finding.term].into_iter().chain(rivals).collect(),
                q: together.q[finding.term],
            }
        });
        Ok(sets.collect())
    }
}
