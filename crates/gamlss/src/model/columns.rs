//! A design's predictors as the fitter takes them.

use dataset::wording::count;

use crate::design::{self, InPlace};
use crate::fitter::{self, Compact};
use crate::{Error, limits};

/// One for each parameter, unless the model is too large to fit.
pub(super) fn predictors<'a>(design: &'a InPlace) -> Result<Vec<Compact<'a>>, Error> {
    let all = Vec::from_iter(design.predictors.iter().map(|of| columns(design, of)));
    check_size(&all, design.rows.len())?;
    Ok(all)
}

/// The intercept, and then each term's columns.
fn columns<'a>(design: &'a InPlace, predictor: &'a design::Predictor) -> Compact<'a> {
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
