//! The search that overshoots and prunes.
//!
//! Effects that are not yet in a model inflate its residuals, and effects that cancel hide each
//! other, so a search that stops at the first term to miss its price stops early. This one adds far
//! more terms than can be true, ranks them by dropping the weakest in turn, and keeps the leading
//! run that gains most beyond its price.

use gamlss::Parameter;
use gamlss::fitter::Start;
use resample::{Cancel, Failure};

use super::MOST_DF_PER_ROW;
use super::credible::credible;
use super::ranking::{Ranked, rank};
use super::working::Working;
use crate::regression::fitted::Fitted;
use crate::regression::{Criterion, Replicate};

/// The search adds up to this many times n/ln m columns to μ, for n rows and m candidates. Past
/// n/ln m, some candidate fits whatever is left.
const REACH: f64 = 1.5;
/// The same for the other parameters, whose effects hide each other far less.
const REACH_OF_SHAPES: f64 = 0.5;
/// One turn adds at most this many columns.
const LONGEST_STRIDE: usize = 100;
/// Parameters that have not settled after this many turns each are taken as they stand.
const MOST_TURNS: usize = 6;

/// A search among `candidates`, which are ascending, for a model of at most `cap` terms.
pub(in crate::regression) struct Overshoot<'a> {
    pub candidates: &'a [usize],
    pub criterion: &'a Criterion,
    pub cap: usize,
}

/// What the search makes of all rows and all candidates, at the automatic price.
pub(in crate::regression) fn best_model<'a>(
    whole: &'a Replicate<'a>,
    cancel: &Cancel,
) -> Result<Fitted<'a>, Failure> {
    let criterion = Criterion::automatic(whole.data().candidate_counts(), 1.0, true);
    best_among(whole, whole.data().candidates(), &criterion, cancel)
}

/// What it makes of a `shortlist`, which is ascending and includes its terms' marginals.
pub(in crate::regression) fn best_among<'a>(
    replicate: &'a Replicate<'a>,
    shortlist: &[usize],
    criterion: &Criterion,
    cancel: &Cancel,
) -> Result<Fitted<'a>, Failure> {
    let search = Overshoot {
        candidates: shortlist,
        criterion,
        cap: usize::MAX,
    };
    search.settle(Fitted::new(replicate, [], Start::Cold, cancel)?, cancel)
}

impl Overshoot<'_> {
    /// Gives the parameters turns, each at the fit that the last one left, until none improves it.
    pub(in crate::regression) fn settle<'a>(
        &self,
        mut model: Fitted<'a>,
        cancel: &Cancel,
    ) -> Result<Fitted<'a>, Failure> {
        let terms = model.replicate().data().terms();
        let parameters =
            (self.candidates).chunk_by(|&a, &b| terms[a].parameter == terms[b].parameter);
        let (count, mut content) = (parameters.clone().count(), 0);
        let mut unfit = Vec::new();
        for own in parameters.cycle().take(MOST_TURNS * count) {
            cancel.check()?;
            content += 1;
            if let Some(better) = self.turn(&model, own, &mut unfit, cancel)? {
                // Only for least squares is the working regression the same at every fit.
                content = usize::from(model.is_closed() && better.is_closed());
                model = better;
            }
            if content == count {
                break;
            }
        }
        match self.criterion.is_robust() {
            true => self.borne_out(model, cancel),
            false => Ok(model),
        }
    }

    /// Drops the terms that miss their price once the scatter has discounted their gain, the weaker half
    /// of them at a time. Among single rows, only those of shapes are left to judge, and only one
    /// that loses most of its gain goes.
    fn borne_out<'a>(&self, mut model: Fitted<'a>, cancel: &Cancel) -> Result<Fitted<'a>, Failure> {
        let (terms, is_grouped) = (
            model.replicate().data().terms(),
            model.replicate().groups().is_some(),
        );
        loop {
            let is_free = |&term: &usize| {
                (is_grouped || terms[term].parameter != Parameter::Mu)
                    && self.candidates.binary_search(&term).is_ok()
                    && !model.needs(term)
            };
            let merit = |term| {
                let (wald, price) = (model.wald(&[term]), model.price_of(term, self.criterion));
                let least = if is_grouped {
                    price
                } else {
                    price.min(wald / 2.0)
                };
                (term, model.credit(&[term], self.criterion).of(wald) - least)
            };
            let merits = model.candidates().filter(is_free).map(merit);
            let mut weak = Vec::from_iter(merits.filter(|of| of.1 < 0.0));
            if weak.is_empty() {
                return Ok(model);
            }
            weak.sort_by(|a, b| a.1.total_cmp(&b.1));
            weak.truncate(weak.len().div_ceil(2));
            let kept = model
                .candidates()
                .filter(|&term| weak.iter().all(|of| of.0 != term));
            model = model.refit_what_can_be(&[], &Vec::from_iter(kept), cancel)?;
        }
    }

    /// The model with a new choice among `own`, the candidates of one parameter, if that is better.
    /// A term that breaks the fit joins the `unfit`, which are not tried again.
    fn turn<'a>(
        &self,
        model: &Fitted<'a>,
        own: &[usize],
        unfit: &mut Vec<usize>,
        cancel: &Cancel,
    ) -> Result<Option<Fitted<'a>>, Failure> {
        let is_own = |term: &usize| own.binary_search(term).is_ok();
        let (held, others): (Vec<usize>, Vec<usize>) = model.candidates().partition(is_own);
        let is_open = |term: &usize| model.holds(*term) || !unfit.contains(term);
        let open = Vec::from_iter(own.iter().copied().filter(is_open));
        if open.is_empty() {
            return Ok(None);
        }
        let chosen = self.choose(model, &open, self.cap.saturating_sub(others.len()));
        if chosen.len() == held.len() && chosen.iter().all(|&term| model.holds(term)) {
            return Ok(None);
        }
        let trial = model.refit_what_can_be(&others, &chosen, cancel)?;
        unfit.extend(chosen.into_iter().filter(|&term| !trial.holds(term)));
        Ok((self.cost(&trial) < self.cost(model)).then_some(trial))
    }

    /// At most `cap` of `own`, the strongest first.
    fn choose(&self, model: &Fitted<'_>, own: &[usize], cap: usize) -> Vec<usize> {
        let mut working = Working::new(model, own, self.criterion);
        let rows = model.replicate().rows() as f64;
        let held = (0..own.len()).filter(|&unit| model.holds(own[unit]));
        let mut sweep = working.sweep(held);
        let reach = match working.parameter {
            Parameter::Mu => REACH,
            _ => REACH_OF_SHAPES,
        };
        let most = (MOST_DF_PER_ROW * rows - model.df()).max(0.0) as usize + sweep.df();
        let stride = (reach * rows / (own.len() as f64).ln()) as usize;
        let aim = stride
            .max(sweep.df() + stride / 2)
            .min(sweep.df() + LONGEST_STRIDE)
            .min(most);

        working.grow(&mut sweep, aim, most);
        let mut ranking = rank(&working, &sweep);
        self.keep_best_run(&mut ranking, &working, cap);
        // Until a shape's effects are fitted, they make the scatter that would discredit them.
        if self.criterion.is_robust() && working.parameter == Parameter::Mu {
            ranking = credible(&working, ranking);
            self.keep_best_run(&mut ranking, &working, cap);
        }
        ranking.iter().map(|ranked| own[ranked.unit]).collect()
    }

    fn keep_best_run(&self, ranking: &mut Vec<Ranked>, working: &Working<'_>, cap: usize) {
        let (mut total, mut best) = (0.0, (0.0, 0));
        for (count, ranked) in (1..=cap).zip(&*ranking) {
            total += ranked.gain - self.criterion.price(ranked.df)
                + self
                    .criterion
                    .relief(working.parameter, count, working.replicate.rows());
            if total > best.0 {
                best = (total, count);
            }
        }
        ranking.truncate(best.1);
    }

    /// The deviance plus the prices, less their relief.
    fn cost(&self, model: &Fitted<'_>) -> f64 {
        let (terms, mut counts) = (model.replicate().data().terms(), [0; 4]);
        let relief = model.candidates().map(|term| {
            let parameter = terms[term].parameter;
            counts[parameter.index()] += 1;
            self.criterion.relief(
                parameter,
                counts[parameter.index()],
                model.replicate().rows(),
            )
        });
        model.criterion(self.criterion) - relief.sum::<f64>()
    }
}
