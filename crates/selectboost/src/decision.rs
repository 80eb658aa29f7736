//! The terms that a rule keeps.

use std::collections::BTreeSet;

use learners::regression::TermData;
use resample::{Counts, Item};

use crate::clusters::Clustered;
use crate::sets::Set;
use crate::verdict::Verdict;

#[derive(Default)]
pub(crate) struct Decision {
    /// The candidates that pass, ascending.
    pub stable: Vec<usize>,
    pub groups: Vec<Interchangeable>,
}

/// Candidates that are judged as a whole.
pub(crate) struct Interchangeable {
    pub members: Vec<usize>,
    pub proportion: f64,
    pub q: Option<f64>,
    pub is_stable: bool,
    /// The member that joins the model, if the whole passes while none of them does.
    pub stand_in: Option<usize>,
}

impl Decision {
    /// Keeps the terms and sets with a q up to `level`. `share` gives a set's proportion from its
    /// first member.
    pub(crate) fn by_q(
        data: &TermData,
        (verdict, sets): (&Verdict, &[Set]),
        level: f64,
        share: impl Fn(usize) -> f64,
    ) -> Self {
        let judge = |set: &Set| {
            let best = (set.members.iter()).fold(1.0, |best, &term| verdict.q[term].min(best));
            Interchangeable {
                members: set.members.clone(),
                proportion: share(set.members[0]),
                q: Some(set.q.min(best)),
                is_stable: set.q.min(best) <= level,
                stand_in: (set.q <= level && best > level).then_some(set.members[0]),
            }
        };
        Self {
            stable: verdict.passing(data, level),
            groups: sets.iter().map(judge).collect(),
        }
    }

    /// Keeps terms while at most `most` false ones are to be expected. That leaves no room for
    /// stand-ins.
    pub(crate) fn by_expected_false(data: &TermData, verdict: &Verdict, most: f64) -> Self {
        Self {
            stable: passing(data, |term| verdict.expected_false[term] <= most),
            groups: Vec::new(),
        }
    }

    /// Keeps the terms that reach `threshold`, and the most frequent member of each cluster that
    /// does so, unless the terms are under a bound, which would not cover it.
    pub(crate) fn by_proportion(
        (data, learner): (&TermData, &Clustered<'_>),
        counts: &Counts,
        threshold: f64,
        is_bounded: bool,
    ) -> Self {
        let reaches = |item: Item| counts.proportion(item) >= threshold;
        let judge = |(cluster, members): (Item, &[usize])| {
            let first_wins = members.iter().copied().rev();
            let best = first_wins.max_by_key(|&term| counts.count(term as Item));
            Interchangeable {
                members: members.to_vec(),
                proportion: counts.proportion(cluster),
                q: None,
                is_stable: reaches(cluster),
                stand_in: best
                    .filter(|&best| reaches(cluster) && !reaches(best as Item) && !is_bounded),
            }
        };
        Self {
            stable: passing(data, |term| reaches(term as Item)),
            groups: learner.clusters().map(judge).collect(),
        }
    }

    /// The candidates of the final model, ascending: the stable ones, and the stand-ins with their
    /// marginals.
    pub(crate) fn chosen(&self, data: &TermData) -> Vec<usize> {
        let mut chosen = BTreeSet::from_iter(self.stable.iter().copied());
        for term in self.groups.iter().filter_map(|group| group.stand_in) {
            chosen.extend(data.terms()[term].marginals.iter().copied().chain([term]));
        }
        chosen.into_iter().collect()
    }
}

fn passing(data: &TermData, passes: impl Fn(usize) -> bool) -> Vec<usize> {
    data.candidates()
        .iter()
        .copied()
        .filter(|&term| passes(term))
        .collect()
}
