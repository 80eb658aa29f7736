//! Choosing a family among those that suit the response.

use dataset::Table;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Model, fit_until};
use crate::design::{InPlace, Scope};
use crate::family::{self, Family, Response, Support};
use crate::{Error, Spec};

/// Whole numbers are measurements, and not counts, if the least reaches the first of these and the
/// median the second.
const MEASURED: [f64; 2] = [10.0, 100.0];

/// How well one family did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FamilyScore {
    /// The family.
    pub family: Family,
    /// As in [`Model::df`]. This and the next three are absent if there was no fit.
    pub df: Option<f64>,
    /// As in [`Model::deviance`].
    pub deviance: Option<f64>,
    /// As in [`Model::aic`].
    pub aic: Option<f64>,
    /// As in [`Model::bic`].
    pub bic: Option<f64>,
    /// Why there was none.
    pub failure: Option<String>,
}

/// The model in whichever family has the least AIC.
///
/// Formulas and links for parameters that a family lacks are ignored. The families that are compared
/// all give a probability to the same values, and a density to the others.
pub(super) fn fit_best_family(
    spec: &Spec,
    table: &Table,
    reserved: Vec<String>,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Model, Error> {
    let scope = Scope {
        reserved,
        ..Scope::default()
    };
    let design = |name: &str| {
        let mut spec = spec.in_family(name.parse()?);
        spec.links.clear();
        InPlace::of(&spec, &scope, table)
    };
    let design = design("NO").or_else(|error| design("BI").map_err(|_| error))?;
    let families = suitable(design.response());
    let fit = |family| {
        (
            family,
            fit_until(
                &spec.in_family(family),
                table,
                scope.reserved.clone(),
                cancelled,
            ),
        )
    };
    let mut fits: Vec<(Family, Result<Model, Error>)> = families.into_par_iter().map(fit).collect();
    if cancelled() {
        return Err(Error::Cancelled);
    }
    let aic = |fit: &Result<Model, Error>| {
        fit.as_ref()
            .ok()
            .filter(|of| of.converged)
            .map_or(f64::INFINITY, |of| of.aic)
    };
    let is_unsuited = |fit: &Result<Model, Error>| {
        matches!(
            fit,
            Err(Error::Family(
                family::Error::Support { .. } | family::Error::Link { .. }
            ))
        )
    };
    fits.sort_by(|a, b| {
        (is_unsuited(&a.1).cmp(&is_unsuited(&b.1))).then(aic(&a.1).total_cmp(&aic(&b.1)))
    });
    let scores: Vec<FamilyScore> = fits
        .iter()
        .filter(|(_, fit)| !is_unsuited(fit))
        .map(score)
        .collect();

    let mut model = fits.swap_remove(0).1?;
    model.families = scores;
    Ok(model)
}

impl Model {
    /// If its family was chosen, a sentence that says among what.
    pub fn family_choice(&self) -> Option<String> {
        let (family, scores) = (self.spec.family, self.families.iter());
        let ranked = scores.filter_map(|score| Some((score.bic?, score.family)));
        let by_bic = match ranked.min_by(|a, b| a.0.total_cmp(&b.0))?.1 {
            same if same == family => " and BIC".to_owned(),
            other => format!(" ({other} has the least BIC)"),
        };
        let kind = match family.support() {
            Support::Binomial => "successes in trials",
            Support::Count => "counts",
            Support::Real | Support::Positive | Support::OpenUnit => "measurements",
            Support::NonNegative | Support::UnitWithZero => "measurements with a mass at 0",
            Support::UnitWithOne => "shares with a mass at 1",
            Support::ClosedUnit => "shares with masses at 0 and 1",
        };
        let tried = self.families.len();
        Some(format!(
            "Chose family {family}: of the {tried} for {kind}, it has the least AIC{by_bic}."
        ))
    }
}

fn score((family, fit): &(Family, Result<Model, Error>)) -> FamilyScore {
    let model = fit
        .as_ref()
        .ok()
        .filter(|model| model.converged && model.aic.is_finite());
    let why = || {
        fit.as_ref()
            .err()
            .map_or_else(|| "the fit did not converge".to_owned(), Error::to_string)
    };
    FamilyScore {
        family: *family,
        df: model.map(|model| model.df),
        deviance: model.map(|model| model.deviance),
        aic: model.map(|model| model.aic),
        bic: model.map(|model| model.bic),
        failure: model.is_none().then(why),
    }
}

/// The families whose likelihoods of `response` can be compared.
fn suitable(response: Response<'_>) -> Vec<Family> {
    use Support::*;
    let mut sorted = response.y.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let repeats = |value: f64| sorted.iter().filter(|&&y| y == value).nth(1).is_some();
    let is_measured = sorted[0] >= MEASURED[0] && sorted[sorted.len() / 2] >= MEASURED[1];
    let narrowest = Support::narrowest(response).filter(|_| response.censoring.is_none());
    let supports: &[Support] = match narrowest {
        Some(Binomial) => &[Binomial],
        Some(Count) if !is_measured => &[Count],
        Some(UnitWithZero | NonNegative) if repeats(0.0) => &[UnitWithZero, NonNegative],
        Some(UnitWithOne) if repeats(1.0) => &[UnitWithOne],
        Some(ClosedUnit) if repeats(0.0) || repeats(1.0) => &[ClosedUnit],
        _ => &[Real, Positive, OpenUnit],
    };
    // One trial cannot show a spread of its own.
    let is_identified = |family: &Family| {
        family.support() != Binomial || response.trials.is_some() || family.parameters().len() == 1
    };
    let families = Family::all().filter(|family| supports.contains(&family.support()));
    families.filter(is_identified).collect()
}
