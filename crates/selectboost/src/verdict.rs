//! From the subsamples' votes to a q-value for each candidate.

use confidence::{Claim, expected_false, q_values};
use learners::regression::TermData;
use numerics::special::normal_tail;
use resample::Counts;

use crate::votes::Ballot;

/// A search holds some terms by chance, and they shrink the residuals against which all are tested.
/// In simulations, null terms then pass up to this many times as often as their p-values say.
const LENIENCY: f64 = 1.3;

/// What the evidence comes to. Its lists have an entry for each term, and base terms pass any rule.
pub(crate) struct Verdict {
    pub z: Vec<f64>,
    pub q: Vec<f64>,
    /// The false terms to expect, if a term is kept with all stronger ones.
    pub expected_false: Vec<f64>,
}

impl Verdict {
    pub(crate) fn of_votes(data: &TermData, counts: &Counts) -> Self {
        let ballot = Ballot::new(data);
        Self::new(data, |term| {
            (ballot.z(counts, term), ballot.risk(counts, term))
        })
    }

    /// The candidates whose q is at most `level`, ascending.
    pub(crate) fn passing(&self, data: &TermData, level: f64) -> Vec<usize> {
        let candidates = data.candidates().iter().copied();
        candidates.filter(|&term| self.q[term] <= level).collect()
    }

    /// `evidence` gives a candidate's z and its risk.
    pub(crate) fn new(data: &TermData, evidence: impl Fn(usize) -> (f64, f64)) -> Self {
        let (terms, candidates) = (data.terms(), data.candidates());
        let mut verdict = Self {
            z: vec![f64::INFINITY; terms.len()],
            q: vec![0.0; terms.len()],
            expected_false: vec![0.0; terms.len()],
        };
        let claims = Vec::from_iter(candidates.iter().map(|&term| {
            let (z, risk) = evidence(term);
            verdict.z[term] = z;
            let p = if z > 0.0 {
                (LENIENCY * 2.0 * normal_tail(z)).min(1.0)
            } else {
                1.0
            };
            let family = terms[term].parameter.index();
            Claim { family, p, risk }
        }));
        let figures = [
            (&mut verdict.q, q_values(&claims)),
            (&mut verdict.expected_false, expected_false(&claims)),
        ];
        for (all, own) in figures {
            (candidates.iter().zip(own)).for_each(|(&term, figure)| all[term] = figure);
            // A term brings its marginals with it.
            for &term in candidates {
                (terms[term].marginals.iter()).for_each(|&of| all[of] = all[of].min(all[term]));
            }
        }
        verdict
    }
}
