//! Random terms: columns whose coefficients differ by level.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::build::terms;
use super::coding::Coding;
use super::frame::Frame;
use super::plan::PlannedRandom;
use super::store::{Learnt, Store};
use super::{Predictor, Role, Term, levels};
use crate::basis::Basis;
use crate::family::{Response, Support};
use crate::formula::Expr;
use crate::{Error, Parameter, Spec, limits};

/// Subsamples of fewer groups than this are too alike to tell what is stable.
const ENOUGH_GROUPS: usize = 10;

/// A random intercept, a random slope, or several that are correlated.
#[derive(Debug, Clone)]
pub struct RandomTerm {
    /// Each row's level, numbered from 0 without gaps.
    pub levels: Vec<u32>,
    /// What differs by level, as positions in [`Design::columns`](super::Design::columns).
    pub columns: Vec<usize>,
    pub(crate) coding: RandomCoding,
    pub(super) expr: Expr,
}

/// All that is needed to give new rows a random term's columns and levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RandomCoding {
    pub label: String,
    pub grouping: Expr,
    pub levels: Vec<String>,
    /// Any intercept, and the slopes.
    pub effects: Vec<Coding>,
    /// What is taken off each column, if there are slopes beside an intercept. Slopes in a column such
    /// as the year would otherwise be too nearly collinear with it for their covariance to be found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    centres: Vec<f64>,
}

/// A new row's level of a random term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    /// Its position among the model's.
    Known(usize),
    /// Its position among those that the model has not seen.
    New(usize),
    /// The cell is empty, or the table lacks the column.
    Population,
}

impl RandomTerm {
    /// The number of levels.
    pub fn count(&self) -> usize {
        self.coding.levels.len()
    }
}

impl RandomCoding {
    pub(crate) fn names(&self) -> Vec<String> {
        self.effects.iter().flat_map(Coding::names).collect()
    }

    pub(crate) fn width(&self) -> usize {
        self.effects.iter().map(Coding::width).sum()
    }

    pub(crate) fn read_columns(&self, frame: &Frame) -> Result<Vec<Vec<f64>>, Error> {
        let each = self.effects.iter().map(|coding| coding.read(frame));
        let mut columns = each.collect::<Result<Vec<_>, _>>()?.concat();
        for (column, centre) in columns.iter_mut().zip(&self.centres) {
            column.iter_mut().for_each(|x| *x -= centre);
        }
        Ok(columns)
    }

    /// It takes a level's effects to those of the columns as they were written.
    pub(crate) fn uncentring(&self) -> Array2<f64> {
        let mut map = Array2::eye(self.width());
        (map.iter_mut().zip(&self.centres)).for_each(|(entry, centre)| *entry -= centre);
        map
    }

    /// Each row's level, and the names of the new ones.
    pub(crate) fn read_levels(&self, frame: &Frame) -> Result<(Vec<Level>, Vec<String>), Error> {
        if !frame.has_columns_of(&self.grouping) {
            return Ok((vec![Level::Population; frame.rows().len()], Vec::new()));
        }
        let factor = frame.evaluate(&self.grouping)?.into_factor();
        let (known, mut new) = (levels::matches(&factor, &self.levels), Vec::new());
        let level = |((place, name), rows): ((Option<usize>, &String), usize)| match place {
            Some(place) => Level::Known(place),
            None if rows == 0 => Level::Population,
            None => {
                new.push(name.clone());
                Level::New(new.len() - 1)
            }
        };
        let levels = known.into_iter().zip(&factor.levels).zip(factor.counts());
        let levels: Vec<Level> = levels.map(level).collect();
        let of_row = |&code: &u32| *levels.get(code as usize).unwrap_or(&Level::Population);
        Ok((factor.codes.iter().map(of_row).collect(), new))
    }
}

/// The term whose levels subsamples should take whole: the coarsest that has enough of them, which
/// keeps nested ones whole too, or else the finest.
pub(super) fn sampling_unit<'a>(
    terms: impl Iterator<Item = &'a RandomTerm> + Clone,
) -> Option<&'a RandomTerm> {
    let enough = terms.clone().filter(|term| term.count() >= ENOUGH_GROUPS);
    let coarsest = enough.min_by_key(|term| term.count());
    coarsest.or_else(|| terms.max_by_key(|term| term.count()))
}

pub(super) fn term(
    planned: &PlannedRandom,
    variables: &[Learnt],
    store: &mut Store,
    frame: &Frame,
) -> Result<RandomTerm, Error> {
    let intercept = planned
        .effects
        .intercept
        .then(|| (Coding::default(), Vec::new()));
    let slopes = terms(&planned.effects, variables);
    if slopes.iter().any(|term| term.smoother.is_some()) {
        return Err(Error::term(
            &planned.expr,
            "a smoother cannot be random; write pb(x, by = g)",
        ));
    }
    let slopes = slopes.into_iter().map(|term| (term.coding, term.sources));
    let (effects, sources): (Vec<Coding>, Vec<_>) = intercept.into_iter().chain(slopes).unzip();
    let width = effects
        .iter()
        .map(Coding::width)
        .fold(0, usize::saturating_add);
    let (what, advice) = ("columns in a random term", "write it as several terms");
    Error::check_limit(width, limits::RANDOM_COLUMNS, what, advice)?;
    let columns = (effects.iter().zip(&sources)).map(|(coding, inputs)| store.term(coding, inputs));
    let mut columns = columns.collect::<Result<Vec<_>, _>>()?.concat();
    let mut centres = Vec::new();
    if let (true, [_, slopes @ ..]) = (planned.effects.intercept && width > 1, &mut columns[..]) {
        centres.push(0.0);
        for slope in slopes {
            let centre;
            (*slope, centre) = store.centred(*slope);
            centres.push(centre);
        }
    }

    let (grouping, names) = levels::learn(&frame.freeze(&planned.grouping)?, frame)?;
    let positions = levels::positions(&grouping, &names, frame)?;
    frame.check_finite(&grouping, &positions)?;
    Ok(RandomTerm {
        levels: positions.into_iter().map(|level| level as u32).collect(),
        columns,
        coding: RandomCoding {
            label: planned.expr.to_string(),
            grouping,
            levels: names,
            effects,
            centres,
        },
        expr: planned.expr.clone(),
    })
}

/// Refuses a random term whose variance the rows cannot tell from something else.
pub(super) fn check(
    term: &RandomTerm,
    predictor: &Predictor,
    (spec, response): (&Spec, Response<'_>),
) -> Result<(), Error> {
    let RandomCoding {
        grouping, effects, ..
    } = &term.coding;
    let is_fixed = |other: &Term| {
        matches!(&other.coding.parts[..], [only] if other.role == Role::Base
            && only.variable.source == *grouping
            && matches!(only.variable.basis, Basis::Levels(_)))
    };
    let has_intercept = effects.contains(&Coding::default());
    // Beyond one trial, a count's own variance is known, so any excess can be told from it.
    let support = spec.family.support();
    let is_binary = support == Support::Binomial && response.trials.is_none();
    let is_noise = predictor.parameter == Parameter::Mu && (is_binary || !support.is_discrete());
    let mut sizes = vec![0; term.count()];
    (term.levels.iter()).for_each(|&level| sizes[level as usize] += 1);
    let repeats = |other: &RandomTerm| {
        other.coding.grouping == *grouping
            && other.coding.effects.iter().any(|of| effects.contains(of))
    };
    let problem = if term.count() < 2 || term.columns.is_empty() {
        "it does not vary in the rows used; leave it out".to_owned()
    } else if has_intercept && is_noise && term.count() == term.levels.len() {
        "each level has one row, so its effects cannot be told from the noise; leave it out"
            .to_owned()
    } else if is_noise && sizes.iter().all(|&size| size <= term.columns.len()) && has_intercept {
        "no level has more rows than effects, so they cannot be told from the noise; leave out a slope"
            .to_owned()
    } else if has_intercept && predictor.terms.iter().any(is_fixed) {
        format!(
            "`{grouping}` is also a fixed term of {}; keep one of the two",
            predictor.parameter
        )
    } else if predictor.random.iter().any(repeats) {
        "another random term has the same effect; write a slope alone as (0 + x | g)".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::term(&term.expr, problem))
}
