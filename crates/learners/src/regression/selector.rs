//! The learner that selects terms for all parameters together.

use gamlss::fitter::Start;
use resample::{Cancel, Context, Failure, Fit, Item, Learner, Selection, View};

use super::assignment::Assignment;
use super::fitted::Fitted;
use super::stepwise::{Overshoot, best_among};
use super::tester::Tester;
use super::{Criterion, Current, Engines, Finding, Inquiry, Replicate, Search, Task, TermData};

/// Mixed engines that have not agreed after this many turns each are taken as they stand.
const MOST_CYCLES: usize = 4;

/// Selects terms from a view. An item is a position in [`TermData::terms`] and its state is a
/// [`Sign`](super::Sign); base terms are not among the items. Its setting is the penalty that StARS
/// tries or has chosen, if any.
pub struct Selector<'a> {
    data: &'a TermData,
    parts: Vec<Part<'a>>,
    cap: usize,
    /// What a term must gain to be held while others are tested: in a subsample, and in all rows.
    testing: [Criterion; 2],
}

/// One engine's share of the work.
struct Part<'a> {
    assignment: Assignment<'a>,
    candidates: Vec<usize>,
    criterion: Criterion,
}

impl<'a> Selector<'a> {
    /// A selector for views of `fraction` of the rows, which selects at most `cap` terms in each.
    /// An error says why an engine does not suit the data.
    pub fn new(
        data: &'a TermData,
        engines: &Engines<'a>,
        fraction: f64,
        cap: Option<usize>,
    ) -> Result<Self, String> {
        let all = data.candidates();
        let (mut parts, counts) = (Vec::new(), data.candidate_counts());
        for assignment in &engines.0 {
            let is_own = |&term: &usize| {
                let parameter = data.terms()[term].parameter;
                assignment.parameters.contains(&parameter)
            };
            let candidates: Vec<usize> = all.iter().copied().filter(is_own).collect();
            if candidates.is_empty() {
                continue;
            }
            let (engine, settings) = (assignment.engine, &assignment.settings);
            engine.check(data, &candidates, settings, fraction)?;
            parts.push(Part {
                assignment: assignment.clone(),
                candidates,
                criterion: Criterion::new(settings, counts, fraction),
            });
        }
        let cap = cap.unwrap_or(usize::MAX);
        let robust = parts.iter().any(|part| part.criterion.is_robust());
        let testing = [fraction, 1.0].map(|share| Criterion::automatic(counts, share, robust));
        Ok(Self {
            data,
            parts,
            cap,
            testing,
        })
    }

    /// Makes every term pay the whole price, for a rule that takes the selections as they are.
    pub fn make_strict(&mut self) {
        self.parts
            .iter_mut()
            .for_each(|part| part.criterion.withhold_relief());
    }

    /// What the engines select in a subsample, and the findings given those terms. Those that have
    /// not paid the automatic price are pruned first, since tests given an overfitted model are too lenient.
    pub fn fit_and_test(
        &self,
        replicate: &Replicate<'_>,
        lambda: Option<f64>,
        context: &mut Context,
    ) -> Result<(Selection, Vec<Finding>), Failure> {
        let mut current = base_model(replicate, context)?;
        let selection =
            self.take_turns(&mut self.start(replicate), &mut current, lambda, context)?;
        let (terms, cancel) = (Vec::from_iter(current.terms.into_keys()), &context.cancel);
        let start = Start::Warm(&current.eta);
        let mut model = match Fitted::attempt(replicate, terms.iter().copied(), start, cancel)? {
            Some(model) => model,
            None => Fitted::new(replicate, [], Start::Cold, cancel)?,
        };
        let criterion = &self.testing[0];
        let charges = |of: &Assignment<'_>| of.engine.charges_price(&of.settings);
        if !self.parts.iter().all(|part| charges(&part.assignment)) {
            let search = Overshoot {
                candidates: &terms,
                criterion,
                cap: usize::MAX,
            };
            model = search.settle(model, cancel)?;
        }
        Ok((selection, Tester { criterion, cancel }.findings(model)?))
    }

    /// The best model of all of `replicate` among `shortlist`, which is ascending and includes its
    /// terms' marginals.
    pub fn best_among(
        &self,
        replicate: &Replicate<'_>,
        shortlist: &[usize],
        cancel: &Cancel,
    ) -> Result<Vec<usize>, Failure> {
        let model = best_among(replicate, shortlist, &self.testing[1], cancel)?;
        Ok(model.candidates().collect())
    }

    /// Fits `terms` to `replicate`, to test them there.
    pub fn inquire<'b>(
        &'b self,
        replicate: &'b Replicate<'b>,
        terms: &[usize],
        cancel: &'b Cancel,
    ) -> Result<Inquiry<'b>, Failure> {
        Inquiry::new(replicate, terms, &self.testing[1], cancel)
    }

    fn start<'b>(&'b self, replicate: &'b Replicate<'b>) -> Vec<Box<dyn Search + 'b>> {
        self.parts
            .iter()
            .map(|part| part.start(replicate, self.cap))
            .collect()
    }

    /// The penalties among which StARS should choose for these rows, sparsest first. There are
    /// none unless an engine's settings ask for that.
    pub fn lambdas(&self, view: View<'_>, context: &Context) -> Result<Vec<f64>, Failure> {
        let Some(part) = self.parts.iter().find(|part| part.wants_stars()) else {
            return Ok(Vec::new());
        };
        let replicate = self.prepare(view)?;
        let base = base_model(&replicate, context)?;
        part.start(&replicate, self.cap).lambdas(&base)
    }

    /// Lets the engines take turns, until each has seen the others' final terms.
    fn take_turns(
        &self,
        searches: &mut [Box<dyn Search + '_>],
        current: &mut Current,
        lambda: Option<f64>,
        context: &mut Context,
    ) -> Fit {
        let (engines, mut content) = (searches.len(), 0);
        for turn in (0..engines).cycle().take(MOST_CYCLES * engines) {
            let before: Vec<usize> = current.terms.keys().copied().collect();
            let lambda = lambda.filter(|_| self.parts[turn].wants_stars());
            searches[turn].select(current, lambda, context)?;
            let unchanged = current.terms.keys().eq(&before);
            content = if unchanged { content + 1 } else { 1 };
            if content == engines {
                break;
            }
        }
        let terms = current.terms.iter();
        Ok(terms
            .map(|(&term, &sign)| (term as Item, sign as u8))
            .collect())
    }
}

impl Part<'_> {
    fn wants_stars(&self) -> bool {
        let Assignment {
            engine, settings, ..
        } = &self.assignment;
        engine.wants_stars(settings)
    }

    fn start<'a>(&'a self, replicate: &'a Replicate<'a>, cap: usize) -> Box<dyn Search + 'a> {
        self.assignment.engine.start(Task {
            replicate,
            parameters: &self.assignment.parameters,
            candidates: &self.candidates,
            settings: &self.assignment.settings,
            criterion: &self.criterion,
            cap,
        })
    }
}

fn base_model(replicate: &Replicate<'_>, context: &Context) -> Result<Current, Failure> {
    Ok(Fitted::new(replicate, [], Start::Cold, &context.cancel)?.into_current())
}

impl<'a> Learner for Selector<'a> {
    type Setting = Option<f64>;
    type Prepared = Replicate<'a>;

    fn prepare(&self, view: View<'_>) -> Result<Replicate<'a>, Failure> {
        Replicate::new(self.data, view)
    }

    fn fit(&self, replicate: &Replicate<'a>, lambda: &Option<f64>, context: &mut Context) -> Fit {
        self.fit_path(replicate, &[*lambda], context).swap_remove(0)
    }

    fn fit_path(
        &self,
        replicate: &Replicate<'a>,
        lambdas: &[Option<f64>],
        context: &mut Context,
    ) -> Vec<Fit> {
        let mut current = match base_model(replicate, context) {
            Ok(base) => base,
            Err(failure) => return vec![Err(failure); lambdas.len()],
        };
        let mut searches = self.start(replicate);
        let fit = |&lambda| self.take_turns(&mut searches, &mut current, lambda, context);
        lambdas.iter().map(fit).collect()
    }
}
