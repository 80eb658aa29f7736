//! The rules that choose a point on a path.

use resample::{Population, RowPlan, Sampling, Scheme};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Stability};

const DEFAULT_CUTOFF: f64 = 0.05;
const DEFAULT_SUBSAMPLES: u32 = 20;

/// The name of a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RuleName {
    /// The point at which disjoint halves of the data agree best.
    Agreement,
    /// Tetrad's: the largest instability below the cutoff.
    Cutoff,
    /// The StARS paper's: the last point before the instability exceeds the cutoff.
    Monotone,
}

/// The rule of StARS, as a user asks for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RuleOptions {
    /// How StARS chooses its point: by default `agreement`, or `cutoff` if a cutoff is given.
    pub rule: Option<RuleName>,
    /// The bound on the instability under the rules `cutoff` and `monotone`: by default 0.05.
    pub cutoff: Option<f64>,
}

/// How a point on the path is chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    /// The point at which disjoint halves of the data agree best, on the most items.
    Agreement,
    /// Tetrad's rule: the largest instability below the cutoff.
    Cutoff(f64),
    /// Liu, Roeder and Wasserman's rule: the last point before the instability first exceeds the
    /// cutoff.
    Monotone(f64),
}

impl Rule {
    /// The rule that a user means. A cutoff alone means Tetrad's rule.
    pub fn new(RuleOptions { rule: name, cutoff }: RuleOptions) -> Result<Self, Error> {
        let bound = cutoff.unwrap_or(DEFAULT_CUTOFF);
        if !(bound > 0.0 && bound < 1.0) {
            return Err(Error::Cutoff(bound));
        }
        match (name, cutoff) {
            (Some(RuleName::Agreement), Some(_)) => Err(Error::AgreementHasNoCutoff),
            (Some(RuleName::Agreement) | None, None) => Ok(Self::Agreement),
            (Some(RuleName::Cutoff) | None, _) => Ok(Self::Cutoff(bound)),
            (Some(RuleName::Monotone), _) => Ok(Self::Monotone(bound)),
        }
    }

    /// The options that give this rule again.
    pub(crate) fn options(self) -> RuleOptions {
        let rule = Some(match self {
            Self::Agreement => RuleName::Agreement,
            Self::Cutoff(_) => RuleName::Cutoff,
            Self::Monotone(_) => RuleName::Monotone,
        });
        let cutoff = self.cutoff();
        RuleOptions { rule, cutoff }
    }

    /// The rule's cutoff, if it has one.
    pub fn cutoff(self) -> Option<f64> {
        match self {
            Self::Agreement => None,
            Self::Cutoff(cutoff) | Self::Monotone(cutoff) => Some(cutoff),
        }
    }

    /// The rule's own subsamples, except where `sampling` says otherwise.
    pub fn plan(self, sampling: Sampling, population: Population) -> Result<RowPlan, Error> {
        let n = population.units() as f64;
        let (scheme, fraction) = match self {
            Self::Agreement if sampling.replace == Some(true) || sampling.fraction > Some(0.5) => {
                return Err(Error::OverlappingHalves);
            }
            Self::Agreement => (Scheme::DisjointPairs, 0.5),
            Self::Cutoff(_) => (Scheme::Bootstrap, 0.5),
            Self::Monotone(_) if n > 144.0 => (Scheme::Subsample, (10.0 * n.sqrt()).floor() / n),
            Self::Monotone(_) => (Scheme::Subsample, 0.8),
        };
        Ok(sampling.plan(population, scheme, fraction, DEFAULT_SUBSAMPLES)?)
    }

    /// The positions that could be chosen on a `path` from sparse to dense, the best first. Ties go
    /// to the sparser point. Under `Agreement`, the choice is the first that
    /// [beats chance](crate::beats_chance).
    pub fn ranking(self, path: &[Stability]) -> Vec<usize> {
        let merit = |position: usize| match self {
            Self::Agreement => path[position].agreement,
            Self::Cutoff(cutoff) => Some(path[position].instability).filter(|&d| d < cutoff),
            Self::Monotone(cutoff) => {
                let is_stable = path[..=position]
                    .iter()
                    .all(|point| point.instability <= cutoff);
                is_stable.then_some(position as f64)
            }
        };
        let mut passing: Vec<(usize, f64)> = (0..path.len())
            .filter_map(|k| Some((k, merit(k)?)))
            .collect();
        passing.sort_by(|a, b| b.1.total_cmp(&a.1));
        passing.into_iter().map(|(position, _)| position).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(instabilities: &[f64]) -> Vec<Stability> {
        let point = |&instability| Stability {
            instability,
            ..Stability::default()
        };
        instabilities.iter().map(point).collect()
    }

    #[test]
    fn the_published_rules_differ_after_a_peak() {
        let path = path(&[0.0, 0.03, 0.05, 0.2, 0.04, 0.04, 0.0]);
        assert_eq!(Rule::Cutoff(0.05).ranking(&path)[0], 4);
        assert_eq!(Rule::Monotone(0.05).ranking(&path)[0], 2);
    }

    #[test]
    fn nothing_is_chosen_above_the_cutoff() {
        assert_eq!(Rule::Cutoff(0.05).ranking(&path(&[0.05, 0.2])), [0; 0]);
        assert_eq!(Rule::Monotone(0.05).ranking(&path(&[0.06, 0.0])), [0; 0]);
    }

    #[test]
    fn each_rule_has_its_own_subsamples() {
        let plan = |rule: Rule, rows| {
            let plan = rule
                .plan(Sampling::default(), Population::of(rows))
                .unwrap();
            (plan.scheme(), plan.size())
        };
        assert_eq!(plan(Rule::Agreement, 1001), (Scheme::DisjointPairs, 500));
        assert_eq!(plan(Rule::Cutoff(0.05), 1001), (Scheme::Bootstrap, 500));
        assert_eq!(plan(Rule::Monotone(0.05), 1001), (Scheme::Subsample, 316));
        assert_eq!(plan(Rule::Monotone(0.05), 144), (Scheme::Subsample, 115));
    }
}
