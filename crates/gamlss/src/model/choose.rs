//! Choosing a family among those that suit the response.

use dataset::Table;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Model, fit_until};
use crate::design::{InPlace, Knots, Scope};
use crate::family::{self, Family, Response, Support};
use crate::{Error, Spec};

const MEASUREMENTS: &[Support] = &[Support::Real, Support::Positive, Support::OpenUnit];
/// Whole numbers are measurements, and not counts, if the least reaches the first of these and the
/// median the second.
const MEASURED: [f64; 2] = [10.0, 100.0];
/// With fewer rows than this to a degree of freedom, a shape can narrow a density onto the rows that
/// μ passes through. The AIC does not charge for that, and such fits predict badly.
const ROWS_FOR_SHAPES: f64 = 15.0;
/// Likewise it ends at the least or the greatest value, if that has more than the first of these
/// shares of the rows, and narrows onto any value that has more than the second.
const MOST_TIED: [f64; 2] = [0.1, 0.25];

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
        InPlace::of(&spec, &scope, table, Knots::Equal)
    };
    let design = design("NO").or_else(|error| design("BI").map_err(|_| error))?;
    let response = design.response();
    let is_tied = is_tied(response);
    let fit = |family: Family| {
        let reserved = scope.reserved.clone();
        let model = fit_until(&spec.in_family(family), table, reserved, cancelled)?;
        let seen = (model.rows - model.censored) as f64 / model.rows as f64 * model.observations();
        let obstacle = match family.support() {
            _ if family.shapes().is_empty() => return Ok(model),
            _ if seen < ROWS_FOR_SHAPES * model.df => {
                "there are too few rows to estimate its shape"
            }
            support if !support.is_discrete() && is_tied => {
                "its shape would follow the tied values"
            }
            _ => return Ok(model),
        };
        Err(Error::Data(obstacle.to_owned()))
    };
    let best = best_of(suitable(response, supports(response)), fit);
    let best = match best {
        Ok(model) if is_scale(&model, response) => best_of(suitable(response, MEASUREMENTS), fit),
        other => other,
    };
    if cancelled() {
        return Err(Error::Cancelled);
    }
    best
}

/// The `fit` with the least AIC, which lists the others.
fn best_of(
    families: Vec<Family>,
    fit: impl Fn(Family) -> Result<Model, Error> + Sync,
) -> Result<Model, Error> {
    let each = families.into_par_iter().map(|family| (family, fit(family)));
    let mut fits: Vec<(Family, Result<Model, Error>)> = each.collect();
    let aic = |fit: &Result<Model, Error>| match fit {
        Ok(model) if model.converged => model.aic,
        _ => f64::INFINITY,
    };
    let is_unsuited = |fit: &Result<Model, Error>| {
        use family::Error::{Link, Support};
        matches!(fit, Err(Error::Family(Support { .. } | Link { .. })))
    };
    fits.sort_by(|a, b| {
        (is_unsuited(&a.1).cmp(&is_unsuited(&b.1))).then(aic(&a.1).total_cmp(&aic(&b.1)))
    });
    let suited = fits.iter().filter(|(_, fit)| !is_unsuited(fit));
    let families = suited.map(score).collect();
    Ok(Model {
        families,
        ..fits.swap_remove(0).1?
    })
}

/// Whether [too many](MOST_TIED) rows have one value, and are not censored.
fn is_tied(response: Response<'_>) -> bool {
    let seen = (0..response.y.len()).filter(|&row| response.interval_at(row).is_none());
    let mut values = Vec::from_iter(seen.map(|row| response.y[row]));
    values.sort_unstable_by(f64::total_cmp);
    let is_tied = |ties: &[f64]| {
        let is_end = [values.first(), values.last()].contains(&ties.first());
        ties.len() as f64 > MOST_TIED[usize::from(!is_end)] * response.y.len() as f64
    };
    values.chunk_by(|a, b| a == b).any(is_tied)
}

/// Whether whole numbers are points on a scale, such as ratings: none is 0, and they vary less than
/// even the `best` law of counts allows.
fn is_scale(best: &Model, response: Response<'_>) -> bool {
    best.spec.family.support() == Support::Count
        && response.truncation.is_none()
        && best.variances.is_empty()
        && !response.y.contains(&0.0)
        && best.residuals.is_narrow(best.rows as f64 - best.df)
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

/// The supports whose likelihoods of `response` can be compared.
fn supports(response: Response<'_>) -> &'static [Support] {
    use Support::*;
    let mut sorted = response.y.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let repeats = |value: f64| sorted.iter().filter(|&&y| y == value).nth(1).is_some();
    let is_measured = sorted[0] >= MEASURED[0] && sorted[sorted.len() / 2] >= MEASURED[1];
    let narrowest = Support::narrowest(response).filter(|_| response.censoring.is_none());
    match narrowest {
        Some(Binomial) => &[Binomial],
        Some(Count) if !is_measured => &[Count],
        Some(UnitWithZero | NonNegative) if repeats(0.0) => &[UnitWithZero, NonNegative],
        Some(UnitWithOne) if repeats(1.0) => &[UnitWithOne],
        Some(ClosedUnit) if repeats(0.0) || repeats(1.0) => &[ClosedUnit],
        _ => MEASUREMENTS,
    }
}

fn suitable(response: Response<'_>, supports: &[Support]) -> Vec<Family> {
    // One trial cannot show a spread of its own.
    let is_identified = |family: &Family| {
        family.support() != Support::Binomial
            || response.trials.is_some()
            || family.parameters().len() == 1
    };
    let families = Family::all().filter(|family| supports.contains(&family.support()));
    families.filter(is_identified).collect()
}
