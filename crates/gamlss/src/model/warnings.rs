//! What a reader of a fitted model should be told.

use std::collections::HashMap;

use dataset::wording::some_of;

use super::grouped::FEW_GROUPS;
use super::{Coefficient, Model, Residuals};
use crate::design::InPlace;
use crate::family::{Link, Parameter, Support};
use crate::fitter::{Compact, Failure};

/// Residuals say little of the family once random effects have this share of the rows as their df.
const MOST_ABSORBED: f64 = 0.1;

/// Whether the standard error of column `j` leaves the parameter open by a factor of e⁵⁰ across
/// the rows, which happens when the estimate is on its way to infinity.
pub(super) fn is_undetermined(error: f64, link: Link, predictor: &Compact, j: usize) -> bool {
    const HOPELESS: f64 = 50.0;
    if error.is_infinite() || !link.is_dimensionless() {
        return error.is_infinite();
    }
    let [low, high] = predictor.columns[j].range();
    // Beside other columns, an intercept may be an extrapolation with a large, harmless error.
    let reach = if predictor.columns.len() == 1 {
        high.max(-low)
    } else {
        high - low
    };
    error * reach > HOPELESS
}

/// `undetermined` are positions among the model's coefficients, and `faults` are its residuals'.
pub(super) fn about(
    model: &Model,
    design: &InPlace,
    failure: Option<Failure>,
    undetermined: &[usize],
    faults: &[String],
) -> Vec<String> {
    let mut warnings =
        Vec::from_iter(failure.map(|why| format!("The fit did not converge: {why}.")));
    let name = |c: &Coefficient| format!("`{}` in {}", c.name.replace('`', ""), c.parameter);
    let aliased = some_of(
        model
            .coefficients
            .iter()
            .filter(|c| c.estimate.is_none())
            .map(name),
    );
    if !aliased.is_empty() {
        let among = match model.spec.family.masses() {
            [] => "",
            _ => ", in the rows that tell of their parameter",
        };
        warnings.push(format!(
            "Left out as combinations of the columns before them{among}: {aliased}."
        ));
    }
    if !undetermined.is_empty() {
        let names = some_of(
            undetermined
                .iter()
                .map(|&place| name(&model.coefficients[place])),
        );
        warnings.push(format!(
            "The data do not pin down {names}. The parameter is at its limit in some rows, or \
             columns are nearly collinear; use fewer terms or a simpler family."
        ));
    }
    let groups = design.groups.iter().flatten().max().map(|last| last + 1);
    if let Some(groups) =
        groups.filter(|&groups| f64::from(groups) < FEW_GROUPS && model.spec.group.is_some())
    {
        warnings.push(format!(
            "With only {groups} groups, cluster-robust standard errors are likely too small."
        ));
    }
    warnings.extend(absorbing(design).map(|(parameter, term)| {
        format!(
            "`{term}` in {parameter} can bend to the groups' own effects, because its column is constant \
             within groups. Its test holds, but its curve may be too rough and its intervals too \
             narrow; write `random()` of the groups in place of `--group`."
        )
    }));
    // Random effects take a share of each residual with them, which is no fault of the family.
    let terms = model
        .variances
        .iter()
        .filter(|of| of.correlations.is_empty());
    let absorbed: f64 = terms.map(|term| term.df).sum();
    if failure.is_none() && !faults.is_empty() && absorbed < MOST_ABSORBED * model.rows as f64 {
        let family = model.spec.family;
        warnings.push(format!(
            "Family {family} fits badly with these terms: the quantile residuals have {}; {}.",
            faults.join(", "),
            advice(model, &design.response)
        ));
    }
    warnings
}

/// The smooths whose column is constant within groups of several rows, and that no random term shields.
fn absorbing<'a>(design: &'a InPlace) -> impl Iterator<Item = (Parameter, &'a str)> {
    let groups = design.spec.group.as_ref().and(design.groups.as_deref());
    let is_constant = move |input: usize, groups: &[u32]| {
        let mut values = HashMap::new();
        let mut cells = groups.iter().zip(design.columns[input].dense());
        cells.all(|(group, x)| *values.entry(group).or_insert(x) == x)
            && values.len() < groups.len()
    };
    let exposed = design.predictors.iter().filter(|of| of.random.is_empty());
    let terms = exposed.flat_map(|of| of.terms.iter().map(|term| (of.parameter, term)));
    let smooths = terms.filter(|(_, term)| term.curve.is_some());
    smooths
        .filter(move |(_, term)| groups.is_some_and(|groups| is_constant(term.inputs[0], groups)))
        .map(|(parameter, term)| (parameter, term.label.as_str()))
}

/// The most flexible families that suit the response, if this one is not among them.
fn advice(model: &Model, response: &[f64]) -> String {
    let family = model.spec.family;
    let is_count = response.iter().all(|&y| y >= 0.0 && y.fract() == 0.0);
    let flexible: &[&str] = match family.support() {
        Support::Real if is_count && response.contains(&0.0) => &["PO", "NBI", "ZINBI"],
        Support::Real if is_count => &["NBI", "GA", "BCTo"],
        Support::Real if response.iter().all(|&y| y > 0.0) => &["GA", "BCTo", "JSU"],
        Support::Real => &["JSU", "SHASHo"],
        Support::Positive => &["BCTo", "BCPEo"],
        // These only add variance, so they cannot help with residuals that have too little.
        Support::Count if is_wide(&model.residuals) => &["NBI", "PIG", "ZINBI"],
        Support::Binomial if is_wide(&model.residuals) => &["BB"],
        _ => &[],
    };
    let others: Vec<&str> = flexible
        .iter()
        .copied()
        .filter(|&name| name != family.name())
        .collect();
    match others[..] {
        [] => "try other terms".to_owned(),
        _ => format!("try {}, or other terms", others.join(" or ")),
    }
}

fn is_wide(residuals: &Residuals) -> bool {
    residuals.variance > 0.9
}
