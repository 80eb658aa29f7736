//! The rule by which a term is kept, and the subsamples that suit it.

use confidence::{Assumption, Guarantee};
use resample::{Population, RowPlan, Scheme};
use stars::Voting;

use crate::{Error, Options};

pub(crate) const DEFAULT_FDR: f64 = 0.05;
const DEFAULT_THRESHOLD: f64 = 0.6;
/// Just above one half, the bounds allow each fit too few selections to hold the true terms.
const BOUNDED_THRESHOLD: f64 = 0.75;

/// So many subsamples leave each row out once, as the folds of a cross-validation do.
pub(crate) const FOLDS: u32 = 10;
/// A test needs few subsamples, and large ones lose least power.
pub(crate) const TESTING_FRACTION: f64 = 1.0 - 1.0 / FOLDS as f64;
/// A second round finds no more terms, but with few rows it makes the answer depend less on the seed.
/// A design with fewer numbers than this gets one, since nobody waits for it.
const SMALL: usize = 20_000;
/// Where q-values decide nothing, about this many subsamples give them.
const TESTED_BESIDES: f64 = 15.0;
const COUNTING_FRACTION: f64 = 0.7;
const FAST_FRACTION: f64 = 0.6;
const FAST_SUBSAMPLES: u32 = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Rule {
    /// Its q-value is at most this.
    Fdr(f64),
    /// At most this many false terms are to be expected with it.
    ExpectedFalse(f64),
    /// Its proportion is at least this.
    Proportion(f64),
}

impl Rule {
    /// `max_false` is estimated from the tests, unless a threshold or an assumption asks for the
    /// bound that caps each fit.
    pub(crate) fn of(options: &Options) -> Result<Self, Error> {
        let voting = &options.voting;
        let is_capped = matches!(voting.assumption, Assumption::None | Assumption::RConcave);
        let proportion = |usual| {
            voting
                .threshold_or(usual)
                .map(Self::Proportion)
                .map_err(Error::usage)
        };
        match (options.fdr, voting.threshold, voting.max_false) {
            (None, None, None) => Ok(Self::Fdr(DEFAULT_FDR)),
            (Some(level), None, None) if level > 0.0 && level < 1.0 => Ok(Self::Fdr(level)),
            (Some(level), None, None) => Err(Error::Usage(format!(
                "`fdr` cannot be {level}; give a number strictly between 0 and 1, such as 0.05"
            ))),
            (Some(_), ..) => Err(Error::usage(
                "`fdr` is a rule of its own; leave out `threshold` and `max_false`, or else `fdr`",
            )),
            (None, None, Some(most)) if !is_capped && most > 0.0 && most.is_finite() => {
                Ok(Self::ExpectedFalse(most))
            }
            (None, None, Some(most)) if !is_capped => Err(Error::Usage(format!(
                "`max_false` cannot be {most}; give a number above 0, such as 1"
            ))),
            (None, _, Some(_)) => proportion(BOUNDED_THRESHOLD),
            (None, _, None) => proportion(DEFAULT_THRESHOLD),
        }
    }

    /// The proportion from which a term is frequent, which scores and curves use under any rule.
    pub(crate) fn threshold(self) -> f64 {
        match self {
            Self::Proportion(threshold) => threshold,
            _ => DEFAULT_THRESHOLD,
        }
    }

    /// The subsamples of a design with these rows and this many columns. The proportion rule draws
    /// `subsamples`, unless the options say otherwise.
    pub(crate) fn plan(
        self,
        options: &Options,
        (population, columns): (Population, usize),
        subsamples: u32,
    ) -> Result<RowPlan, Error> {
        let voting = &options.voting;
        Ok(match (self, options.fast) {
            (Self::Proportion(_), true) => voting.plan(population, FAST_FRACTION, FAST_SUBSAMPLES),
            (Self::Proportion(_), false) => voting.plan(population, COUNTING_FRACTION, subsamples),
            (_, fast) => {
                let is_small = population.rows() * columns < SMALL;
                let subsamples = if is_small && !fast { 2 * FOLDS } else { FOLDS };
                (voting.sampling)
                    .plan(population, Scheme::Subsample, TESTING_FRACTION, subsamples)
                    .map(RowPlan::balanced)
            }
        }?)
    }

    /// The share of the subsamples that test their candidates.
    pub(crate) fn share_tested(self, plan: &RowPlan) -> f64 {
        match self {
            Self::Proportion(_) => (TESTED_BESIDES / f64::from(plan.subsamples())).min(1.0),
            _ => 1.0,
        }
    }

    /// What it promises of the number of false terms, if anything.
    pub(crate) fn guarantee(
        self,
        voting: &Voting,
        candidates: usize,
        plan: &RowPlan,
    ) -> Result<Option<Guarantee>, Error> {
        match self {
            Self::Fdr(_) => Ok(None),
            Self::ExpectedFalse(most) => Ok(Some(Guarantee::estimated(candidates, most))),
            Self::Proportion(threshold) => voting
                .guarantee(candidates, plan, threshold)
                .map_err(Error::usage),
        }
    }

    /// `options` with this rule and these subsamples spelt out.
    pub(crate) fn spelt_out(self, options: &Options, plan: &RowPlan) -> Options {
        let (fdr, threshold) = match self {
            Self::Fdr(level) => (Some(level), None),
            Self::ExpectedFalse(_) => (None, None),
            Self::Proportion(threshold) => (None, Some(threshold)),
        };
        Options {
            fdr,
            voting: options.voting.resolved(threshold, plan),
            ..options.clone()
        }
    }
}
