//! What makes something an engine.

use std::collections::BTreeMap;

use gamlss::Parameter;
use resample::{Context, Failure};

use super::{Criterion, Replicate, TermData};
use crate::settings::{self, Settings};

/// A way to select the terms of some parameters.
pub trait Engine: Send + Sync {
    /// The name by which users ask for it.
    fn name(&self) -> &str;

    /// What can be set. A default may be the word `auto`, whatever the domain.
    fn parameters(&self) -> Vec<settings::Parameter>;

    /// Says why these settings cannot choose among `candidates` on this `fraction` of the rows,
    /// and what can.
    fn check(
        &self,
        _data: &TermData,
        _candidates: &[usize],
        _settings: &Settings,
        _fraction: f64,
    ) -> Result<(), String> {
        Ok(())
    }

    /// Whether these settings leave the penalty to StARS, along [`Search::lambdas`].
    fn wants_stars(&self, _settings: &Settings) -> bool {
        false
    }

    /// Whether each term that it selects under these settings has paid the automatic price. Others
    /// are pruned at that price before the candidates are tested.
    fn charges_price(&self, _settings: &Settings) -> bool {
        false
    }

    /// Begins work on one replicate.
    fn start<'a>(&self, task: Task<'a>) -> Box<dyn Search + 'a>;
}

/// An engine at work on one replicate. It is asked again whenever another engine has changed its
/// terms, and at each λ of a path, so it can keep what makes a warm start.
pub trait Search {
    /// Replaces the terms and linear predictors of the task's parameters in `current`, given the
    /// rest of it. `lambda` is the penalty that StARS is trying or has chosen; only an engine that
    /// [wants](Engine::wants_stars) one gets one.
    fn select(
        &mut self,
        current: &mut Current,
        lambda: Option<f64>,
        context: &mut Context,
    ) -> Result<(), Failure>;

    /// The penalties for StARS to try, sparsest first, given the fit of the base terms.
    fn lambdas(&mut self, _base: &Current) -> Result<Vec<f64>, Failure> {
        Ok(Vec::new())
    }
}

/// What an engine is asked to do.
#[derive(Debug, Clone, Copy)]
pub struct Task<'a> {
    /// The rows and columns.
    pub replicate: &'a Replicate<'a>,
    /// The parameters to select for, ascending.
    pub parameters: &'a [Parameter],
    /// Their candidates, as ascending positions in [`TermData::terms`].
    pub candidates: &'a [usize],
    /// A value for each of [`Engine::parameters`].
    pub settings: &'a Settings,
    /// What a term must gain.
    pub criterion: &'a Criterion,
    /// The most terms that [`Current::terms`] may hold, over all parameters.
    pub cap: usize,
}

impl Task<'_> {
    /// Whether `term` is one of its candidates.
    pub fn has(&self, term: usize) -> bool {
        self.candidates.binary_search(&term).is_ok()
    }
}

/// The model that the engines have reached so far.
#[derive(Debug, Clone, PartialEq)]
pub struct Current {
    /// The selected candidates of all parameters, by position in [`TermData::terms`]. A term is
    /// never here without its [marginals](super::Term::marginals).
    pub terms: BTreeMap<usize, Sign>,
    /// Each parameter's linear predictor, offset included: a value for each row, or one for all.
    pub eta: Vec<Vec<f64>>,
}

/// The direction of a term's effect. It is the state of the term's item in a tally.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Its one coefficient is below 0.
    Negative,
    /// Its one coefficient is above 0.
    Positive,
    /// It has several coefficients, or is there only for the sake of a term that contains it.
    Neither,
}

impl Sign {
    /// The sign of a term with these coefficients.
    pub fn of(coefficients: &[f64]) -> Self {
        match *coefficients {
            [only] if only < 0.0 => Self::Negative,
            [only] if only > 0.0 => Self::Positive,
            _ => Self::Neither,
        }
    }
}
