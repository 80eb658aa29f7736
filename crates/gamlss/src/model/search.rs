//! Finding a design's optimum, and one that means something.

use dataset::wording::{count, some_of};
use numerics::Threads;
use numerics::float::round;

use crate::basis::Basis;
use crate::design::{self, Frame, InPlace};
use crate::family::Likelihood;
use crate::fitter::{self, Compact, Failure, Fit, Fitter, Start};
use crate::{Error, Parameter, limits};

/// A Box–Cox fit that cuts off more than the first of these shares is sought again within the second.
const CUT_OFF: [f64; 2] = [0.15, 0.05];
/// It is kept unless its corrected AIC is then higher by more than this: χ²₁ at the 1% level.
const TOLERATED: f64 = 6.63;
/// With fewer rows than this to a degree of freedom, smooths and shapes may fit each other's noise.
const FEW_ROWS: f64 = 10.0;

const NOT_INTEGRATED: &str = "The levels of a random term in mu differ too widely for their effects to \
    be integrated out, so its variance is approximate, and likely too small.";

/// What a search ended with.
pub(super) struct Optimum {
    pub fit: Fit,
    pub fitter: Fitter,
    /// What was done where the plain search had no answer, or one without a meaning.
    pub note: Option<String>,
}

/// The fitter's view of a predictor: the intercept, and then each term's columns.
pub(super) fn columns<'a>(design: &'a InPlace, predictor: &'a design::Predictor) -> Compact<'a> {
    let read = |positions: &[usize]| {
        positions
            .iter()
            .map(|&j| design.columns[j].dense())
            .collect()
    };
    let (mut positions, mut view) = (
        Vec::from_iter(predictor.intercept),
        fitter::Predictor::default(),
    );
    for term in &predictor.terms {
        let first_line = positions.len();
        positions.extend(term.all_columns());
        let Some((smoother, (curves, each))) = term.smoother.as_ref().zip(term.coding.curves())
        else {
            continue;
        };
        for curve in 0..curves {
            view.monotone
                .extend(smoother.steps.iter().map(|steps| fitter::Monotone {
                    line: first_line + curve,
                    smooth: view.smooths.len(),
                    steps: steps.clone(),
                }));
            let first = positions.len() - (curves - curve) * each;
            view.smooths.push(fitter::Smooth {
                columns: first..first + each,
                smoothing: smoother.smoothing,
            });
        }
    }
    view.random
        .extend(predictor.random.iter().map(|term| fitter::Random {
            levels: &term.levels,
            count: term.count(),
            columns: read(&term.columns),
            covariance: None,
        }));
    view.offset = predictor.offset.as_deref();
    view.with(
        positions
            .iter()
            .map(|&j| design.columns[j].borrowed())
            .collect(),
    )
}

pub(super) fn optimum(
    design: &InPlace,
    frame: &Frame,
    likelihood: &Likelihood,
    columns: &[Compact],
    cancelled: &dyn Fn() -> bool,
) -> Result<Optimum, Error> {
    check_size(columns, design.rows.len())?;
    let search = |likelihood: &Likelihood, keeps_shapes: bool| {
        let mut fitter = Fitter::default();
        (fitter.threads, fitter.keeps_shapes) = (Threads::Pool, keeps_shapes);
        let mut fit = fitter.fit_compact(likelihood, columns, Start::Cold, cancelled);
        let mut note = None;
        if !fit.converged() && fitter.has_integrated() {
            fitter.integrates = false;
            fit = fitter.fit_compact(likelihood, columns, Start::Cold, cancelled);
            note = fit.converged().then(|| NOT_INTEGRATED.to_owned());
        }
        match fit.failure {
            Some(Failure::Cancelled) => Err(Error::Cancelled),
            _ => Ok(Optimum { fit, fitter, note }),
        }
    };
    let rows = design.rows.len() as f64;
    let aic = |of: &Optimum| match (of.fit.converged(), of.fit.df()) {
        (true, df) => of.fit.deviance + 2.0 * df * rows / (rows - df - 1.0).max(1.0),
        (false, _) => f64::INFINITY,
    };
    let mut best = search(likelihood, false)?;

    if likelihood.cut_off(&best.fit.linear_predictors) > CUT_OFF[0] {
        let held = search(&likelihood.cutting_off(CUT_OFF[1]), false)?;
        let is_held = aic(&held) < aic(&best) + TOLERATED;
        best = if is_held { held } else { best };
        best.note = Some(ridge_note(is_held));
    }
    let (shapes, df) = (likelihood.family().shapes(), best.fit.df());
    let is_penalised = columns.iter().any(Compact::is_penalised);
    if is_penalised && !shapes.is_empty() && rows < FEW_ROWS * df {
        let held = search(likelihood, true)?;
        // Each shape's freedom is given the worth of its price.
        if aic(&held) + 2.0 * (shapes.len() as f64) < aic(&best) {
            let value = |k: &Parameter| {
                likelihood.links()[k.index()].inverse(held.fit.linear_predictors[k.index()][0])
            };
            let values = some_of(
                shapes
                    .iter()
                    .map(|k| format!("{k} = {}", round(value(k), 2))),
            );
            let note = format!(
                "With so few rows for these smooths, the shape follows the noise and spoils the fit, so it is held at {values}."
            );
            best = Optimum {
                note: Some(note),
                ..held
            };
        }
    }
    match best.fit.failure {
        Some(failure @ Failure::NoStart) => Err(Error::Data(failure.to_string())),
        Some(Failure::Collapsed) => Err(collapse(
            design,
            frame,
            &best.fitter.collapsed_rows(likelihood),
        )),
        _ => Ok(best),
    }
}

fn check_size(columns: &[Compact], rows: usize) -> Result<(), Error> {
    for predictor in columns {
        let penalised: usize = predictor.smooths.iter().map(|of| of.columns.len()).sum();
        let free = predictor.columns.len() - penalised;
        if free > rows {
            return Err(Error::Data(format!(
                "a formula has {free} coefficients, and there are only {}; use fewer terms, or `select` among them",
                count(rows, "row")
            )));
        }
    }
    let random = || columns.iter().flat_map(|predictor| &predictor.random);
    let leading = random().max_by_key(|term| term.count);
    let others = random().filter(|term| leading.is_some_and(|of| of.levels != term.levels));
    let effects = others.map(|term| term.count * term.columns.len()).sum();
    let (what, advice) = (
        "random effects outside the largest grouping",
        "leave out a random term",
    );
    Error::check_limit(effects, limits::CROSSED_EFFECTS, what, advice)
}

fn ridge_note(is_held: bool) -> String {
    match is_held {
        true => format!(
            "The likelihood is nearly flat along a ridge on which truncation at 0 shapes the Box–Cox law, \
             and mu is no median. This fit is held to where truncation removes {}% at most, and its \
             standard errors take that as known.",
            100.0 * CUT_OFF[1]
        ),
        false => {
            "Truncation at 0 removes much of the Box–Cox law here, so mu is no median and sigma no \
             coefficient of variation. Read the centiles, or try GG or GB2."
                .to_owned()
        }
    }
}

/// Names the levels, or else the `rows`, that are fitted exactly.
fn collapse(design: &InPlace, frame: &Frame, rows: &[usize]) -> Error {
    let terms = design.predictors[1..]
        .iter()
        .flat_map(|predictor| &predictor.terms);
    let factors = terms
        .flat_map(|term| term.coding.variables())
        .filter_map(|variable| {
            let Basis::Levels(names) = &variable.basis else {
                return None;
            };
            let (levels, mut is_hit) = (variable.read(frame).ok()?, vec![false; names.len()]);
            rows.iter()
                .for_each(|&row| is_hit[levels[row] as usize] = true);
            let size = levels
                .iter()
                .filter(|&&level| is_hit[level as usize])
                .count();
            let names = names.iter().zip(is_hit).filter(|(_, is_hit)| *is_hit);
            (size < levels.len()).then(|| {
                (
                    size,
                    variable,
                    some_of(names.map(|(name, _)| format!("{name:?}"))),
                )
            })
        });
    Error::Collapsed(match factors.min_by_key(|(size, ..)| *size) {
        Some((_, variable, names)) => format!(
            "the model fits the response exactly where `{0}` is {names}, so the spread there falls to 0 and the \
             likelihood has no maximum; write random({0}) in place of `{1}`, or merge rare levels",
            variable.source, variable.label
        ),
        None if rows.len() == design.rows.len() || rows.is_empty() => {
            Failure::Collapsed.to_string()
        }
        None => format!(
            "the model fits {} exactly (row {}), so the spread there falls to 0 and the likelihood has no maximum; \
             use fewer terms for the spread, or a simpler family",
            count(rows.len(), "row"),
            some_of(rows.iter().map(|&row| frame.row_number(row)))
        ),
    })
}
