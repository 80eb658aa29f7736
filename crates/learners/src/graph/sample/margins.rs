//! The scale on which each numeric column is read.
//!
//! A wrong scale invents edges, because a column then fails to separate its neighbours. Skewed
//! margins call for normal scores, but those bend relations that are linear under skewed noise. A
//! column of few values may be cut from a hidden continuous one, or be a cause as it stands, or
//! hold codes in no order. So each choice is left to the relations between the columns.

use dataset::{Column, Factor, Table};
use numerics::special::normal_tail;
use numerics::{NormalScores, simd};
use rayon::prelude::*;
use resample::correlated::normalize;

use super::adjusters::Adjusters;
use super::relations::{MISFIT, Relations};
use super::{Preparation, latent};

/// The chance that any column of a normal table is taken for another kind.
const FALSE_ALARM: f64 = 0.001;

/// The most rows on which normality is tested, which is as far as the test's formula holds.
const ROWS_TESTED: usize = 5_000;

/// The fewest rows on which a choice is made.
const FEWEST_ROWS: usize = 20;

/// A column is coarse if its ties leave less than this share of a continuous one's information.
const COARSE: f64 = 0.98;

/// A coarse column with at most this many values is a short scale. One with more has a floor or a
/// ceiling.
const SHORT_SCALE: usize = 12;

/// More short scales than this are a battery of items or genotypes, and not codes.
const MOST_CODED: usize = 100;

/// The share of its scales that must be codes for a table to be categorical throughout: if the others
/// do not seem to be cut from continuous variables, and if they do.
const CODED_THROUGHOUT: [f64; 2] = [0.15, 0.4];

/// How a numeric column is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Margin {
    /// As it is.
    Values,
    /// As the normal scores of its ranks.
    Scores,
    /// As the normal variable of which its ties are intervals.
    Latent,
    /// As codes for categories.
    Categories,
}

/// What a numeric column looks like on its own.
#[derive(Clone, Copy)]
struct Shape {
    is_normal: bool,
    /// The number of distinct values.
    values: usize,
    /// The share of the information that its ties leave.
    information: f64,
}

/// The margin of each column, judged on `rows` given what is adjusted for.
pub(super) fn choose(table: &Table, rows: &[u32], preparation: &Preparation) -> Vec<Margin> {
    let adjusters = &Adjusters::of(preparation, rows);
    let mut margins = vec![Margin::Values; table.columns().len()];
    let level = FALSE_ALARM / margins.len() as f64;
    let shape = |ranks: &mut NormalScores, (variable, column): (usize, &Column)| {
        let values = gather(column, rows)?;
        Some((variable, Shape::of(values, adjusters, level, ranks)?))
    };
    let columns = table.columns().par_iter().enumerate();
    let shapes = columns.map_init(NormalScores::default, shape).flatten();
    let (variables, shapes): (Vec<usize>, Vec<Shape>) = shapes.unzip();
    let those = |holds: fn(&Shape) -> bool| {
        Vec::from_iter((0..shapes.len()).filter(|&k| holds(&shapes[k])))
    };
    let mut skewed = those(|shape| !shape.is_normal && shape.values > 2);
    let binary = those(|shape| shape.values == 2);
    let mut scales = those(|shape| shape.is_coarse() && (3..=SHORT_SCALE).contains(&shape.values));
    if skewed.is_empty() && binary.is_empty() && scales.is_empty() {
        return margins;
    }

    let columns = variables.iter().map(|&variable| &table.columns()[variable]);
    let relations = Relations::of(columns.collect(), rows, adjusters);
    let is_coded = |&k: &usize| {
        let numbers = gather(&table.columns()[variables[k]], rows).expect("it is numeric");
        let (codes, level) = (Factor::from_numbers(&numbers), level / scales.len() as f64);
        relations.is_unordered(k, &codes, level, preparation.design_effect)
    };
    let may_be_coded =
        preparation.allows_categories && !preparation.nonlinear && scales.len() <= MOST_CODED;
    let suspects = if may_be_coded { &scales[..] } else { &[] };
    let coded: Vec<usize> = suspects.par_iter().copied().filter(is_coded).collect();
    let share_coded = coded.len() as f64 / scales.len() as f64;
    scales.retain(|k| !coded.contains(k));
    skewed.retain(|k| !coded.contains(k));

    let are_cut = |kind: &[usize]| {
        let evidence = |&k: &usize| relations.evidence_of_a_cut(k, shapes[k].information);
        kind.iter().map(evidence).sum::<f64>() > MISFIT
    };
    // Some codes are in a fitting order by chance, so a table of short scales is judged as a whole.
    if shapes.iter().all(|shape| shape.values <= SHORT_SCALE)
        && share_coded >= CODED_THROUGHOUT[usize::from(are_cut(&scales))]
    {
        variables
            .iter()
            .for_each(|&v| margins[v] = Margin::Categories);
        return margins;
    }

    let have_floors = 2 * skewed.iter().filter(|&&k| shapes[k].has_floor()).count() > skewed.len();
    let are_linear = skewed.is_empty()
        || relations.are_straighter_as_values(&skewed, have_floors)
        || !have_floors && relations.are_sparser_as_values();
    let mut read = |k: usize, margin| margins[variables[k]] = margin;
    for &k in skewed.iter().filter(|_| !are_linear) {
        match shapes[k].has_floor() {
            true => read(k, Margin::Latent),
            false => read(k, Margin::Scores),
        }
    }
    let cut = [binary, scales].into_iter().filter(|kind| are_cut(kind));
    cut.flatten().for_each(|k| read(k, Margin::Latent));
    coded.into_iter().for_each(|k| read(k, Margin::Categories));
    margins
}

pub(super) fn gather(column: &Column, rows: &[u32]) -> Option<Vec<f64>> {
    let numbers = column.numbers()?;
    Some(rows.iter().map(|&row| numbers[row as usize]).collect())
}

impl Shape {
    /// There is none for a column that is constant or too short.
    fn of(
        mut values: Vec<f64>,
        adjusters: &Adjusters,
        level: f64,
        ranks: &mut NormalScores,
    ) -> Option<Self> {
        let tested = |values: &[f64]| {
            let spaced = values
                .iter()
                .step_by(values.len().div_ceil(ROWS_TESTED).max(1));
            Vec::from_iter(spaced.copied().filter(|x| !x.is_nan()))
        };
        let mut scores = tested(&values);
        if is_plainly_normal(&scores) {
            return Some(Self {
                is_normal: true,
                values: scores.len(),
                information: 1.0,
            });
        }
        ranks.apply(&mut scores);
        let (distinct, information) = (ranks.ties().count(), latent::information(ranks));
        if distinct < 2 || scores.len() < FEWEST_ROWS {
            return None;
        }
        if !adjusters.basis.is_empty() {
            adjusters.remove_from(&mut values);
            scores = tested(&values);
            ranks.apply(&mut scores);
        }
        Some(Self {
            is_normal: shapiro_francia(tested(&values), scores) >= level,
            values: distinct,
            information,
        })
    }

    fn is_coarse(&self) -> bool {
        self.information < COARSE
    }

    fn has_floor(&self) -> bool {
        self.is_coarse() && self.values > SHORT_SCALE
    }
}

/// Whether ties are rare and skewness and kurtosis unremarkable, which spares most columns a sort.
fn is_plainly_normal(values: &[f64]) -> bool {
    let n = values.len() as f64;
    let ties = values.windows(2).filter(|two| two[0] == two[1]).count();
    let mut centred = values.to_vec();
    normalize(&mut centred);
    let squares: Vec<f64> = centred.iter().map(|x| x * x).collect();
    let skewness = n.sqrt() * simd::dot(&squares, &centred);
    let kurtosis = n * simd::dot(&squares, &squares) - 3.0;
    let jarque_bera = n * (skewness.powi(2) / 6.0 + kurtosis.powi(2) / 24.0);
    (ties as f64) < (1.0 - COARSE) * n && jarque_bera < MISFIT
}

/// The p-value of the correlation between values and their normal scores, by Royston's (1993)
/// approximation.
fn shapiro_francia(mut values: Vec<f64>, mut scores: Vec<f64>) -> f64 {
    normalize(&mut values);
    normalize(&mut scores);
    let misfit = (1.0 - simd::dot(&values, &scores).powi(2)).max(f64::MIN_POSITIVE);
    let ln_n = (values.len() as f64).ln();
    let mean = -1.2725 + 1.0521 * (ln_n.ln() - ln_n);
    let deviation = 1.0308 - 0.26758 * (ln_n.ln() + 2.0 / ln_n);
    normal_tail((misfit.ln() - mean) / deviation)
}
