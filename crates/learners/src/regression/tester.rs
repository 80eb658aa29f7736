//! The test of each candidate, given the other terms of a model.

use numerics::simd::sum;
use numerics::special::{chi_squared_tail, normal_quantile};
use resample::{Cancel, Failure};

use super::design_effect::{DesignEffect, Evidence};
use super::fitted::Fitted;
use super::scores::{Block, Effect, Scores};
use super::stepwise::MOST_DF_PER_ROW;
use super::{Criterion, Finding};

/// Of the candidates outside the model, this many more than are in it get a finding. No rule on
/// false discoveries reaches further down.
const MOST_OUTSIDERS: usize = 50;
/// At most this many of them join the model.
const MOST_ADMITTED: usize = 5;
/// Below this z, a finding is not worth the cost of its design effect.
const NOTABLE: f64 = 1.5;
/// A test need look no further from an estimate than this many standard errors. Beyond that, a few
/// rows may come to rule the likelihood of even the surest effect.
const BEYOND_DOUBT: f64 = 5.0;
/// A candidate is a term's rival if their squared partial correlation is above this.
const RIVALRY: f64 = 0.09;
/// A rival is plausible if the likelihood ratio of its swap is at least this.
const PLAUSIBLE: f64 = 0.01;

/// A term of the model, with what a swap needs to know.
pub(super) struct Insider {
    pub finding: Finding,
    /// There is none if the term cannot leave, or has no effect to replace.
    effect: Option<Effect>,
    price: f64,
    /// The share of a difference in Wald's statistic that counts.
    credit: f64,
}

/// A score test that believes the likelihood.
#[derive(Clone, Copy)]
pub(super) struct Test {
    order: usize,
    /// The number of orders that were tried.
    tries: usize,
    gain: f64,
    df: f64,
    z: f64,
}

type Outsiders = Vec<(usize, Test)>;

pub(super) struct Tester<'a> {
    pub criterion: &'a Criterion,
    pub cancel: &'a Cancel,
}

impl Tester<'_> {
    /// The findings once the outsiders that prove worth their price have joined `model`. A search
    /// can lose such a term, and all its correlates would then pass on its effect.
    pub(super) fn findings(&self, mut model: Fitted<'_>) -> Result<Vec<Finding>, Failure> {
        let mut findings = self.findings_at(&model)?;
        for _ in 0..MOST_ADMITTED {
            let outsiders = findings.iter().filter(|of| !of.is_held);
            let best = outsiders.max_by(|a, b| a.z.total_cmp(&b.z));
            let pays = |of: &&Finding| self.criterion.fraction() * of.z * of.z > self.criterion.k();
            let Some(&Finding { term, .. }) = best.filter(pays) else {
                break;
            };
            let terms = model.candidates().chain(model.lacking(term)).chain([term]);
            let Some(larger) = model.refit(terms, self.cancel)? else {
                break;
            };
            model = larger;
            findings = self.findings_at(&model)?;
        }
        Ok(findings)
    }

    /// Tests the terms of `model` and the most promising of the other candidates.
    pub(super) fn findings_at(&self, model: &Fitted<'_>) -> Result<Vec<Finding>, Failure> {
        let scores = Scores::new(model, model.replicate().data().candidates());
        let (mut findings, mut outsiders) = self.compare(model, &scores, &[])?;
        let most = findings.len() + MOST_OUTSIDERS;
        if outsiders.len() > most {
            outsiders.select_nth_unstable_by(most, |a, b| b.1.z.total_cmp(&a.1.z));
            outsiders.truncate(most);
        }
        let finding =
            |(term, test)| Finding::new(term, false, self.outsider(model, &scores, term, test));
        findings.extend(outsiders.into_iter().map(finding));
        Ok(findings)
    }

    /// The findings on the terms of `model`, and a first test of each other candidate. A rival
    /// among the ascending `suspects` is plausible whatever its odds.
    pub(super) fn compare(
        &self,
        model: &Fitted<'_>,
        scores: &Scores<'_>,
        suspects: &[usize],
    ) -> Result<(Vec<Finding>, Outsiders), Failure> {
        let data = model.replicate().data();
        let insiders = model.candidates().map(|term| self.insider(model, term));
        let insiders = insiders.collect::<Result<Vec<_>, _>>()?;
        let mut findings = Vec::from_iter(insiders.iter().map(|of| of.finding.clone()));
        let mut outsiders = Vec::new();
        scores.each_block(|term, block| {
            let Some(test) = self.best_order(model, block) else {
                return;
            };
            outsiders.push((term, test));
            let marginals = &data.terms()[term].marginals;
            let effects = insiders.iter().map(|of| of.effect.as_ref());
            block.each_swap((test.order, RIVALRY), effects, |place, more| {
                let (insider, finding) = (&insiders[place], &mut findings[place]);
                if !marginals
                    .iter()
                    .all(|&of| of != finding.term && model.holds(of))
                {
                    return;
                }
                let dearer = self.criterion.price(test.df) - insider.price;
                let gain = (insider.credit * more - dearer) / self.criterion.fraction();
                let odds = (gain / 2.0).min(f64::MAX.ln() / 2.0).exp();
                match odds >= PLAUSIBLE || suspects.binary_search(&term).is_ok() {
                    true => finding.rivals.push((term, odds)),
                    false => finding.remote += odds,
                }
            });
        });
        Ok((findings, outsiders))
    }

    /// Wald's test, where one evaluation of the likelihood without the term bears out its parabola.
    /// Otherwise, as for a curve or under separation, the score test from a fit without the term.
    pub(super) fn insider(&self, model: &Fitted<'_>, term: usize) -> Result<Insider, Failure> {
        self.cancel.check()?;
        let (data, rows) = (model.replicate().data(), model.replicate().rows() as f64);
        let (wald, df) = (model.wald(&[term]), model.df_of(term));
        let effect = model.effect(&[term]);
        let dispersion = model.dispersion(data.terms()[term].parameter);
        // A row's observed information can be next to nothing, and any score then looks an outlier's.
        let expected = || model.evidence_taken_back(effect.clone());
        let of_outliers = model.replicate().gain_of_outliers(term, expected);
        let (evidence, rise) =
            model.evidence_without(effect, (BEYOND_DOUBT / wald.sqrt()).min(1.0));
        let mut gain = small_sample(wald.min(rise), df, model.df(), rows);
        let mut credit = (1.0 - model.df() / rows).max(0.0);
        if let Some(effect) = self.design_effect(model, term, evidence) {
            let effect = effect.without(of_outliers);
            gain =
                (gain / dispersion.max(1.0)).min(self.robust(model, term, effect, df, model.df()));
            credit = credit.min(effect.statistic(df, true) / wald);
        }
        let is_plain = data.terms()[term].curve.is_none() && !model.needs(term);
        let mut z = if is_plain { self.z(gain, df, 1) } else { 0.0 };
        let is_parabola = (wald / 2.0..2.0 * wald).contains(&rise);
        if !is_plain || !is_parabola && z < BEYOND_DOUBT {
            let stays =
                |&other: &usize| other != term && !data.terms()[other].marginals.contains(&term);
            if let Some(smaller) = model.refit(model.candidates().filter(stays), self.cancel)? {
                let scores = Scores::new(&smaller, &[term]);
                let test = self.best_order(&smaller, &scores.block(term));
                z = test.map_or(z, |test| {
                    self.outsider(&smaller, &scores, term, test).max(z)
                });
            }
        }
        // Under separation Wald's statistic falls to 0, and its parabola says nothing of a swap.
        let can_leave = 2.0 * wald > self.criterion.fraction() * z * z && !model.needs(term);
        let joint = can_leave.then(|| model.joint_estimate(&[term])).flatten();
        let standardised = |(at, weight): (usize, f64)| (at, weight / wald.sqrt());
        Ok(Insider {
            finding: Finding::new(term, true, z),
            effect: joint.map(|joint| Effect {
                direction: (model.contrast(&[term]).into_iter())
                    .map(standardised)
                    .collect(),
                joint,
            }),
            price: self.criterion.price(df),
            credit,
        })
    }

    /// The test of the smoothness that suits a candidate best.
    fn best_order(&self, model: &Fitted<'_>, block: &Block<'_>) -> Option<Test> {
        let (replicate, tries) = (model.replicate(), block.orders().count());
        let rows = replicate.rows() as f64;
        let test = |(order, (score, df)): (usize, (f64, f64))| {
            // In least squares a term also shrinks the variance, which the score does not see.
            let wald = match model.is_closed() && block.is_for_mu() {
                true => {
                    score
                        / (1.0 - score / replicate.response().weights.map_or(rows, sum))
                            .max(f64::EPSILON)
                }
                false => score,
            };
            let gain = small_sample(wald, df, model.df() + df, rows);
            Test {
                order,
                tries,
                gain,
                df,
                z: self.z(gain, df, tries),
            }
        };
        block
            .orders()
            .enumerate()
            .map(test)
            .max_by(|a, b| a.z.total_cmp(&b.z))
    }

    /// The z of `test`, or less if the rows' own scatter does not support it.
    fn outsider(&self, model: &Fitted<'_>, scores: &Scores<'_>, term: usize, test: Test) -> f64 {
        if test.z < NOTABLE {
            return test.z;
        }
        let effect = scores.block(term).effect(test.order);
        let dispersion = model.dispersion(model.replicate().data().terms()[term].parameter);
        self.design_effect(model, term, model.evidence(effect))
            .map_or(test.z, |effect| {
                let gain = self.robust(model, term, effect, test.df, model.df() + test.df);
                self.z(
                    gain.min(test.gain / dispersion.max(1.0)),
                    test.df,
                    test.tries,
                )
            })
    }

    fn design_effect(
        &self,
        model: &Fitted<'_>,
        term: usize,
        evidence: Evidence,
    ) -> Option<DesignEffect> {
        self.criterion
            .is_robust()
            .then(|| model.replicate().design_effect(term, evidence))
    }

    /// The jackknife's statistic for a term of `df`, in a model of `used` df that holds it.
    fn robust(
        &self,
        model: &Fitted<'_>,
        term: usize,
        effect: DesignEffect,
        df: f64,
        used: f64,
    ) -> f64 {
        let (data, rows) = (model.replicate().data(), model.replicate().rows() as f64);
        let is_linear = data.is_gaussian() && data.terms()[term].parameter == gamlss::Parameter::Mu;
        let gain = effect.statistic(df, is_linear);
        let as_t = small_sample(effect.wald(), df, used, rows);
        as_t.min(gain * (1.0 - (used - df / 2.0) / rows))
    }

    /// The normal score on all rows of a χ² statistic that is the best of `tries`. A subsample of
    /// fraction f has a median of about f·χ² + (1 − f)(df − 1).
    fn z(&self, gain: f64, df: f64, tries: usize) -> f64 {
        let fraction = self.criterion.fraction();
        let gain = ((gain - (1.0 - fraction) * (df - 1.0)) / fraction).max(0.0);
        match (df, tries) {
            (1.0, 1) => gain.sqrt(),
            (..1.0, _) => 0.0,
            _ => {
                let p = (tries as f64 * chi_squared_tail(gain, df)).clamp(f64::MIN_POSITIVE, 1.0);
                normal_quantile(p / 2.0).abs()
            }
        }
    }
}

/// The χ² that Wald's statistic amounts to in least squares, where it is a multiple of F: the
/// likelihood ratio, scaled to have the right mean (Bartlett 1937). `used` counts the term's `df`. A
/// model that is too near to saturation for a search shows nothing.
fn small_sample(wald: f64, df: f64, used: f64, rows: f64) -> f64 {
    match df > 0.0 && (df == 1.0 || used <= MOST_DF_PER_ROW * rows) && used < rows {
        true => df / (df / (rows - used)).ln_1p() * (wald.max(0.0) / rows).ln_1p(),
        false => 0.0,
    }
}
