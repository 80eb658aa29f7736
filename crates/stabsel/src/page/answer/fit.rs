//! Whether a model's family fits.

use gamlss::{Model, RangeCheck, Residuals};

use crate::page::words::{list, name, number, response};

pub(super) fn verdict(model: &Model) -> String {
    let is_binary = model.spec.family.name() == "BI" && !response(model).starts_with("cbind(");
    let faults = model.residuals.faults(model.rows as f64);
    let worm = &model.residuals.worm;
    let strays = worm
        .iter()
        .filter(|point| point.deviation.abs() > point.band)
        .count();
    if !model.converged {
        "No: the fit did not converge.".to_owned()
    } else if model
        .warnings
        .iter()
        .any(|warning| warning.contains("fits badly"))
    {
        "No. The data do not have the shape that this distribution gives them, so its centiles and intervals \
         are off. The warning below says what to try."
            .to_owned()
    } else if is_binary {
        "A response with two values can have no other distribution.".to_owned()
    } else if !faults.is_empty() {
        format!(
            "It is hard to tell. The residuals have {}, but random terms or weights can cause that too.",
            faults.join(", ")
        )
    } else if let Some(places) = misfits(model) {
        format!("Over all rows it does, but not where {places}. The worm plots show how.")
    } else if 5 * strays > worm.len() {
        "Roughly. No departure from this distribution is large, but the worm plot leaves its band."
            .to_owned()
    } else {
        "Yes, as far as can be told: the rows scatter about as this distribution says they should."
            .to_owned()
    }
}

/// The ranges of the main column in which the residuals are surely and markedly not normal.
fn misfits(model: &Model) -> Option<String> {
    let check = model.centile_check.as_ref()?;
    let is_off = |range: &RangeCheck| {
        let RangeCheck {
            mean,
            variance,
            skewness,
            kurtosis,
            rows,
            ..
        } = *range;
        let residuals = Residuals {
            mean,
            variance,
            skewness,
            kurtosis,
            filliben: 1.0,
            worm: Vec::new(),
        };
        !residuals.faults(rows as f64).is_empty()
    };
    let runs = check.ranges.chunk_by(|a, b| is_off(a) == is_off(b));
    let places = list(runs.filter(|run| is_off(&run[0])).map(|run| {
        let [from, to] = [run[0].from, run[run.len() - 1].to].map(number);
        format!("from {from} to {to}")
    }));
    (!places.is_empty()).then(|| format!("{} is {places}", name(&check.column)))
}
