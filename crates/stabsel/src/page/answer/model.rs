//! What drives each parameter of a model.

use dataset::wording::count;
use gamlss::{Model, Parameter};

use super::{Findings, finding, fit, trend};
use crate::Outcome;
use crate::page::effects::{Curve, Effects, Slice};
use crate::page::words::{capitalised, list, meaning, name, number, plain, response, role};

/// An effect with a lower p-value is clear.
const LEVEL: f64 = 0.05;

pub(super) fn answer(outcome: &Outcome, effects: &[Effects]) -> Option<(String, Findings)> {
    let model = outcome.fitted()?;
    let headline = match model.converged {
        true => headline(outcome, effects.first()?)?,
        false => "The fit did not converge, so nothing on this page is reliable.".to_owned(),
    };
    let mut findings = vec![introduction(model)];
    findings.extend(drivers(outcome, effects));
    findings.push(finding("Does it fit?", fit::verdict(model)));
    Some((headline, findings))
}

/// What drives mu, in a sentence.
pub(super) fn headline(outcome: &Outcome, mu: &Effects) -> Option<String> {
    let model = outcome.fitted()?;
    let response = match model.success_level() {
        Some(level) => format!("{} = {level}", response(model)),
        None => response(model),
    };
    let subject = format!("{} of {}", meaning(model, Parameter::Mu), name(&response));
    Some(match Drivers::of(outcome, model, mu).clear {
        clear if clear.is_empty() => format!("No column has a clear effect on the {subject}."),
        clear => format!("The {subject} {clear}."),
    })
}

/// The family and its parameters.
pub(super) fn introduction(model: &Model) -> (String, String) {
    let family = model.spec.family;
    let roles = list(
        family
            .parameters()
            .iter()
            .map(|&parameter| format!("its {}", role(model, parameter))),
    );
    let text = format!(
        "{} is given the distribution {family} ({}), which is set by {roles}. It was fitted to {}. \
         Each effect holds the other columns fixed, and is an association, which need not be causal.",
        name(&response(model)),
        family.title(),
        count(model.rows, "row"),
    );
    finding("Model", text)
}

/// For each parameter, what the headline does not say of it.
pub(super) fn drivers(outcome: &Outcome, all: &[Effects]) -> Findings {
    let Some(model) = outcome.fitted() else {
        return Vec::new();
    };
    let describe = |effects: &Effects| {
        let (parameter, Drivers { clear, unclear }) =
            (effects.parameter, Drivers::of(outcome, model, effects));
        let mut sentences = Vec::new();
        if !clear.is_empty() && parameter != Parameter::Mu {
            sentences.push(format!("It {clear}."));
        }
        if !unclear.is_empty() {
            sentences.push(format!(
                "There is no clear effect, at the 5% level, of {unclear}."
            ));
        }
        if effects.others > 0 {
            let others = count(effects.others, "more column");
            sentences.push(format!("The table of coefficients has {others}."));
        }
        for of in model
            .variances
            .iter()
            .filter(|of| of.parameter == parameter && of.correlations.is_empty())
        {
            sentences.push(format!(
                "The random term {} lets it vary over {}, with a standard deviation of {} on the {} scale.",
                name(&plain(&of.term)),
                count(of.levels, "level"),
                number(of.std_dev),
                model.spec.links.get(&parameter).map_or("link", |link| link.name()),
            ));
        }
        if sentences.is_empty() && parameter == Parameter::Sigma {
            sentences.push("The model gives it no terms.".to_owned());
        }
        finding(&capitalised(meaning(model, parameter)), sentences.join(" "))
    };
    all.iter().map(describe).collect()
}

struct Drivers {
    /// Such as "rises with x and z, and differs by g".
    clear: String,
    /// The columns without a clear effect.
    unclear: String,
}

impl Drivers {
    fn of(
        outcome: &Outcome,
        model: &Model,
        Effects {
            parameter, slices, ..
        }: &Effects,
    ) -> Self {
        let (mut verbs, mut unclear) = (Vec::<(&str, Vec<String>)>::new(), Vec::new());
        for own in slices.chunk_by(|a, b| a.column == b.column) {
            if !(is_clear(outcome, model, *parameter, &own[0])
                || parts_curves(slices, &own[0].column))
            {
                unclear.push(name(&own[0].column));
                continue;
            }
            let (verb, object) = trend::describe(model, *parameter, own);
            match verbs.iter_mut().find(|known| known.0 == verb) {
                Some(known) => known.1.push(object),
                None => verbs.push((verb, vec![object])),
            }
        }
        let mut clauses = Vec::from_iter(
            verbs
                .into_iter()
                .map(|(verb, objects)| format!("{verb} {}", list(objects))),
        );
        if let [_, .., last] = &mut clauses[..] {
            last.insert_str(0, "and ");
        }
        Self {
            clear: clauses.join(", "),
            unclear: list(unclear),
        }
    }
}

/// Whether the intervals of two curves that differ by `column` lie apart somewhere.
fn parts_curves(slices: &[Slice], column: &str) -> bool {
    let is_above = |a: &Curve, b: &Curve| {
        a.ends[0]
            .iter()
            .zip(&b.ends[1])
            .any(|(lower, upper)| lower > upper)
    };
    let mut by_column = slices
        .iter()
        .filter(|slice| slice.by.as_deref() == Some(column) && slice.has_intervals());
    by_column
        .any(|Slice { curves, .. }| curves.iter().any(|a| curves.iter().any(|b| is_above(a, b))))
}

/// Whether a term of the slice's column was selected, or passes its test. One that has had neither
/// chance is judged by the intervals of the column's partial effect.
fn is_clear(outcome: &Outcome, model: &Model, parameter: Parameter, slice: &Slice) -> bool {
    let mut terms = model.term_columns(parameter);
    // A smooth with a curve for each group passes its test even if the groups are alike.
    let is_smooth = |label: &str| model.smooths.iter().any(|smooth| smooth.term == label);
    terms.retain(|(label, columns)| {
        let tested = if is_smooth(label) { 1 } else { columns.len() };
        columns
            .iter()
            .take(tested)
            .any(|&column| column == slice.column)
    });
    let is_own =
        |of: Parameter, label: &str| of == parameter && terms.iter().any(|term| term.0 == label);
    let mut tests = model
        .tests
        .iter()
        .filter(|test| is_own(test.parameter, &test.term))
        .peekable();
    if tests.peek().is_some() {
        return tests.any(|test| test.p_value < LEVEL);
    }
    let mut selected = outcome
        .terms
        .iter()
        .flatten()
        .filter(|term| !term.base && (term.stable || term.stand_in));
    // A term keeps its column's name where the model takes its logarithm.
    let is_column = |of, label: &str| of == parameter && label.trim_matches('`') == slice.column;
    if selected.any(|of| is_own(of.parameter, &of.term) || is_column(of.parameter, &of.term))
        || slice.hides_interaction()
    {
        return true;
    }
    let effects = model.effects().unwrap_or_default();
    let mut own = effects
        .iter()
        .filter(|of| of.parameter == parameter && of.column == slice.column);
    own.any(|of| {
        of.estimates
            .iter()
            .zip(&of.margins)
            .any(|(estimate, &margin)| estimate.abs() > margin)
    })
}
