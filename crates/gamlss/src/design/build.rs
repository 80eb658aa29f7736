//! The steps from formulas and a table to a design.

use dataset::wording::some_of;

use super::coding::{Coding, Part};
use super::contrasts::{Relations, drop_lines_of_base_smooths, relations};
use super::frame::{Frame, Missing};
use super::plan::{Plan, PlannedPredictor, PlannedTerm};
use super::random;
use super::response::ResponseCoding;
use super::store::{Learnt, Standardize, Store, Wide};
use super::{Curve, Design, InPlace, Knots, Predictor, Role, Scope, Term, levels};
use crate::basis::{Basis, Span};
use crate::fitter::Smoothing;
use crate::formula::{Expr, Operator};
use crate::{Error, Spec, limits};

pub(super) fn design<'a>(
    spec: &Spec,
    scope: &Scope,
    mut frame: Frame<'a>,
    (wide, knots): (Wide, Knots),
) -> Result<InPlace<'a>, Error> {
    let links = spec.resolved_links()?;
    let mut plan = Plan::new(spec, scope, &frame)?;

    let mut warnings = Vec::new();
    let missing = drop_incomplete_rows(&plan, &mut frame, &mut warnings)?;
    let weights = spec
        .weights
        .as_ref()
        .map(|name| weights(name, &mut frame, &mut warnings));
    let weights = weights.transpose()?;
    let mut groups = spec
        .group
        .as_ref()
        .map(|name| groups(name, &frame))
        .transpose()?;
    let response_coding = ResponseCoding::learn(&plan.response, spec.family, &frame)?;
    let outcomes = response_coding.training_rows(spec, &frame)?;

    let mut store = Store::new(frame.rows().len(), wide, knots);
    let variables = learn_variables(spec, &plan, &mut store, &frame)?;
    warnings.extend(leave_out_constants(&mut plan, &variables));
    let mut predictors = Vec::new();
    for (planned, link) in plan.predictors.iter_mut().zip(links) {
        drop_lines_of_base_smooths(planned, &variables);
        let offsets = planned.offsets.iter().map(|offset| frame.freeze(offset));
        let offsets = offsets.collect::<Result<Vec<_>, _>>()?;
        predictors.push(Predictor {
            parameter: planned.parameter,
            link,
            intercept: None,
            offset: frame.offset(&offsets, Frame::finite_numbers)?,
            terms: terms(planned, &variables),
            random: Vec::new(),
            offsets,
        });
    }

    check_size(&predictors, &store)?;
    for (predictor, planned) in predictors.iter_mut().zip(&plan.predictors) {
        if planned.intercept {
            predictor.intercept = store.term(&Coding::default(), &[])?.pop();
        }
        for (term, planned) in predictor.terms.iter_mut().zip(&planned.terms) {
            fill_columns(term, planned, &variables, &mut store)?;
        }
        for planned in &planned.random {
            let term = random::term(planned, &variables, &mut store, &frame)?;
            random::check(&term, predictor, (spec, outcomes.response()))?;
            predictor.random.push(term);
        }
    }
    let unit = random::sampling_unit(predictors.iter().flat_map(|predictor| &predictor.random));
    groups = groups.or_else(|| unit.map(|term| term.levels.clone()));
    Ok(Design {
        rows: frame.rows().to_vec(),
        response: outcomes.y,
        trials: outcomes.trials,
        censoring: outcomes.censoring,
        weights,
        groups,
        columns: store.columns,
        predictors,
        missing,
        warnings,
        spec: spec.clone(),
        response_coding,
    })
}

fn drop_incomplete_rows(
    plan: &Plan,
    frame: &mut Frame,
    warnings: &mut Vec<String>,
) -> Result<Vec<Missing>, Error> {
    let all = frame.rows().len();
    if all == 0 {
        return Err(Error::Data("the table has no rows".to_owned()));
    }
    let mut missing = frame.drop_incomplete(plan.columns.iter().map(String::as_str))?;
    let unbounded = ResponseCoding::unbounded_rows(&plan.response, frame)?;
    if let rows @ 1.. = unbounded.iter().filter(|&&is_missing| is_missing).count() {
        frame.retain(|place| !unbounded[place]);
        let column = plan.response.to_string();
        missing.push(Missing { column, rows });
    }
    missing.sort_by_key(|gaps| std::cmp::Reverse(gaps.rows));
    let gaps = some_of(
        missing
            .iter()
            .map(|gaps| format!("{} in `{}`", gaps.rows, gaps.column)),
    );
    match all - frame.rows().len() {
        0 => {}
        dropped if dropped == all => {
            let problem = format!("every row has a missing value ({gaps}); leave out such columns");
            return Err(Error::Data(problem));
        }
        dropped => warnings.push(format!(
            "Left out {dropped} of {all} rows for missing values: {gaps}."
        )),
    }
    Ok(missing)
}

/// The weights, once the rows that have none are dropped.
fn weights(name: &str, frame: &mut Frame, warnings: &mut Vec<String>) -> Result<Vec<f64>, Error> {
    let column = Expr::Name(name.to_owned());
    let mut weights = frame.finite_numbers(&column)?;
    if let Some(place) = weights.iter().position(|&weight| weight < 0.0) {
        let row = frame.row_number(place);
        return Err(Error::term(
            column,
            format!("the weight in row {row} is negative"),
        ));
    }
    let all = weights.len();
    frame.retain(|place| weights[place] > 0.0);
    weights.retain(|&weight| weight > 0.0);
    match all - weights.len() {
        0 => {}
        zeros if zeros == all => return Err(Error::term(column, "every weight is 0")),
        zeros => warnings.push(format!("Left out {zeros} of {all} rows whose weight is 0.")),
    }
    Ok(weights)
}

fn groups(name: &str, frame: &Frame) -> Result<Vec<u32>, Error> {
    let (column, levels) = levels::learn(&Expr::Name(name.to_owned()), frame)?;
    if levels.len() < 2 {
        return Err(Error::term(
            column,
            "all rows are in one group; name another column",
        ));
    }
    let positions = levels::positions(&column, &levels, frame)?;
    Ok(positions.into_iter().map(|group| group as u32).collect())
}

fn learn_variables<'a>(
    spec: &Spec,
    plan: &Plan,
    store: &mut Store<'a>,
    frame: &Frame<'a>,
) -> Result<Vec<Learnt>, Error> {
    store.check_room(plan.variables.len())?;
    let uncentrable = spec.standardize.then(|| plan.uncentrable());
    let learn = |(place, expr)| {
        let standardize = match &uncentrable {
            None => Standardize::No,
            Some(uncentrable) if uncentrable.contains(&place) => Standardize::Scale,
            Some(_) => Standardize::CentreAndScale,
        };
        store.learn(expr, standardize, frame)
    };
    plan.variables.values().enumerate().map(learn).collect()
}

/// Removes the candidates that hold a constant variable, and says which variables those are.
fn leave_out_constants(plan: &mut Plan, variables: &[Learnt]) -> Option<String> {
    let varies = |term: &PlannedTerm| term.variables.iter().all(|&one| !variables[one].constant);
    for predictor in &mut plan.predictors {
        predictor
            .terms
            .retain(|term| term.role == Role::Base || varies(term));
    }
    let constants = variables.iter().filter(|learnt| learnt.constant);
    let labels =
        some_of(constants.map(|learnt| format!("`{}`", learnt.variable.label.trim_matches('`'))));
    (!labels.is_empty()).then(|| format!("Constant in the rows used, and so left out: {labels}."))
}

/// A predictor's terms, as yet without their columns.
pub(super) fn terms(planned: &PlannedPredictor, variables: &[Learnt]) -> Vec<Term> {
    let term = |(term, Relations { spans, marginals }): (&PlannedTerm, Relations)| {
        let written = || term.variables.iter().map(|&variable| &variables[variable]);
        let learnt = || written().flat_map(Learnt::parts);
        let spans = written().zip(spans).flat_map(|(of, span)| {
            [span]
                .into_iter()
                .chain(of.companions.iter().map(|_| Span::Full))
        });
        let part = |(learnt, span): (&Learnt, Span)| Part {
            variable: learnt.variable.clone(),
            span,
        };
        let coding = Coding {
            parts: learnt().zip(spans).map(part).collect(),
        };
        let numeric = learnt().filter(|learnt| !matches!(learnt.variable.basis, Basis::Levels(_)));
        let exprs = written().map(|learnt| learnt.expr.clone());
        Term {
            label: coding.label(),
            logarithm: None,
            role: term.role,
            columns: Vec::new(),
            curve: None,
            smoother: written().find_map(|learnt| learnt.smoother.clone()),
            marginals,
            inputs: numeric.map(|learnt| learnt.input).collect(),
            coding,
            sources: learnt().map(|learnt| learnt.input).collect(),
            expr: Expr::join(Operator::Colon, exprs).expect("a term has a variable"),
        }
    };
    planned
        .terms
        .iter()
        .zip(relations(planned, variables))
        .map(term)
        .collect()
}

fn check_size(predictors: &[Predictor], store: &Store) -> Result<(), Error> {
    let width = |sum: usize, term: &Term| sum.saturating_add(term.coding.width());
    let all = predictors.iter().flat_map(|predictor| &predictor.terms);
    let base = all.filter(|term| term.role == Role::Base).fold(0, width);
    let advice = "use fewer terms, or factors with fewer levels";
    Error::check_limit(base, limits::MODEL_COLUMNS, "columns in the model", advice)?;
    let room = |sum: usize, term: &Term| sum.saturating_add(store.room_for(&term.coding));
    let mut widths = predictors
        .iter()
        .map(|predictor| predictor.terms.iter().fold(0, room));
    widths.try_for_each(|columns| store.check_room(columns))
}

fn fill_columns(
    term: &mut Term,
    planned: &PlannedTerm,
    variables: &[Learnt],
    store: &mut Store,
) -> Result<(), Error> {
    let stands_alone = |&variable: &usize| variables[variable].variable.basis.stands_alone();
    if planned.variables.len() > 1 && planned.variables.iter().any(stands_alone) {
        let problem = match term.smoother {
            Some(_) => "a smoother cannot be in an interaction; write pb(x, by = g)",
            None => "a polynomial in several variables cannot be in an interaction",
        };
        return Err(Error::term(&term.expr, problem));
    }
    term.columns = store.term(&term.coding, &term.sources)?;
    if let Some((smoother, (curves, each))) = term.smoother.as_ref().zip(term.coding.curves()) {
        term.curve = Some(Curve {
            columns: term.columns.split_off(term.columns.len() - curves * each),
            smoothing: match smoother.smoothing {
                Smoothing::Df(df) => Smoothing::Df(df * curves as f64),
                other => other,
            },
        });
    }
    Ok(())
}
