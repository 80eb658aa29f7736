//! What the tables of counts say of each family, whatever the penalty.
//!
//! With missing cells a family is scored on the rows that are complete in it, against the node
//! alone on the same rows, and the result is scaled up to all rows. Families with different rows
//! are then comparable, as in the node-average likelihood of Balov (2013).

use std::hash::BuildHasher;
use std::ops::Range;

use numerics::simd;
use numerics::special::ln_gamma;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{ROWS_PER_PARENT, TOLERANCE};
use crate::graph::Sample;
use crate::graph::counts::{self, Cells, Panel};
use crate::graph::sample::Categories;

/// Roughly the bytes past which all fits are forgotten.
const MEMORY: usize = 64 << 20;

/// Roughly the bytes of a family's key and its slot in a map.
const ENTRY: usize = 128;

/// What a parent loses for being a copy of an earlier column. The data cannot tell the two apart, so
/// without this the seed would share out their edges.
const COPY_COST: f64 = 10.0 * TOLERANCE;

/// How a table of a node's levels by its parents' combinations is judged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Formula {
    /// Twice the log-likelihood.
    Likelihood,
    /// Twice the log marginal likelihood under a uniform Dirichlet prior (Heckerman, Geiger and
    /// Chickering 1995).
    Bdeu { prior: f64 },
}

/// What a node's parents add to the formula's value, and to the free parameters.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fit {
    pub(super) explained: f64,
    pub(super) parameters: f64,
}

/// The fits of families, each given as its ascending parents and then its node. They are kept, so
/// that the penalties of a path count each table once.
pub(super) struct Tables<'a> {
    counter: Counter<'a>,
    fits: FxHashMap<Vec<usize>, Fit>,
    additions: FxHashMap<Vec<usize>, Vec<(usize, Fit)>>,
    bytes: usize,
}

impl<'a> Tables<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        let variables = (0..sample.variables()).filter_map(|v| sample.categories(v));
        let (variables, rows): (Vec<_>, _) = (variables.collect(), sample.rows());
        let k_ln_k = (0..=rows).map(|k| k as f64 * (k.max(1) as f64).ln());
        Self {
            counter: Counter {
                judge: Judge {
                    formula: Formula::Likelihood,
                    rows,
                    k_ln_k: k_ln_k.collect(),
                },
                panels: Panel::all_of(&variables),
                is_copy: copies(&variables),
                variables,
                cells: Cells::default(),
                counts: Vec::new(),
            },
            fits: FxHashMap::default(),
            additions: FxHashMap::default(),
            bytes: 0,
        }
    }

    pub(super) fn fit(&mut self, formula: Formula, family: &[usize]) -> Fit {
        self.forget_stale(formula);
        if let Some(&fit) = self.fits.get(family) {
            return fit;
        }
        let fit = self.counter.fit(family);
        self.fits.insert(family.to_vec(), fit);
        self.bytes += ENTRY;
        fit
    }

    /// Each further parent that leaves enough rows, ascending, and the fit with it.
    pub(super) fn additions(&mut self, formula: Formula, family: &[usize]) -> &[(usize, Fit)] {
        self.forget_stale(formula);
        self.additions.entry(family.to_vec()).or_insert_with(|| {
            let additions = self.counter.additions(family);
            self.bytes += ENTRY + size_of_val(&*additions);
            additions
        })
    }

    fn forget_stale(&mut self, formula: Formula) {
        if formula != self.counter.judge.formula || self.bytes > MEMORY {
            self.fits.clear();
            self.additions.clear();
            (self.counter.judge.formula, self.bytes) = (formula, 0);
        }
    }
}

struct Counter<'a> {
    judge: Judge,
    variables: Vec<&'a Categories>,
    panels: Vec<Panel>,
    is_copy: Vec<bool>,
    cells: Cells,
    counts: Vec<u32>,
}

impl Counter<'_> {
    fn fit(&mut self, family: &[usize]) -> Fit {
        let shape = self.tabulate(family);
        self.cells.count(&mut self.counts);
        let sums = self.judge.sums(self.counts.as_chunks::<1>().0, shape);
        self.less_copies(
            self.judge.fit(&sums, 0..1, shape),
            &family[..family.len() - 1],
        )
    }

    fn less_copies(&self, mut fit: Fit, parents: &[usize]) -> Fit {
        let copies = parents.iter().filter(|&&parent| self.is_copy[parent]);
        fit.explained -= COPY_COST * copies.count() as f64;
        fit
    }

    fn additions(&mut self, family: &[usize]) -> Vec<(usize, Fit)> {
        let shape = self.tabulate(family);
        let most_levels = (self.judge.rows / ROWS_PER_PARENT).max(2) as f64 / shape.possible;
        let has_room = |levels: usize| levels as f64 <= most_levels;
        let mut additions = Vec::with_capacity(self.variables.len());
        for panel in self.panels.iter().filter(|panel| has_room(panel.levels)) {
            let possible = shape.possible * panel.levels as f64;
            let shape = Shape { possible, ..shape };
            let counts = self.cells.count_by(panel, &mut self.counts);
            let sums = self.judge.sums(counts, shape);
            for (place, &candidate) in panel.variables.iter().enumerate() {
                let lanes = place * panel.levels..(place + 1) * panel.levels;
                additions.push((candidate, self.judge.fit(&sums, lanes, shape)));
            }
        }
        for (candidate, fit) in &mut additions {
            *fit = self.less_copies(
                self.less_copies(*fit, &[*candidate]),
                &family[..family.len() - 1],
            );
        }
        for candidate in 0..self.variables.len() {
            let levels = self.variables[candidate].levels();
            if levels > Panel::MOST_LEVELS && has_room(levels) {
                additions.push((candidate, self.fit(&[&[candidate], family].concat())));
            }
        }
        additions.retain(|(candidate, _)| !family.contains(candidate));
        additions.sort_unstable_by_key(|&(candidate, _)| candidate);
        additions.shrink_to_fit();
        additions
    }

    /// Finds each row's cell. The node's level varies slowest.
    fn tabulate(&mut self, family: &[usize]) -> Shape {
        self.cells.reset(self.judge.rows);
        let (mut possible, mut levels) = (1.0, 1);
        for &variable in family {
            // Knowledge can require more parents than the rows support.
            self.cells.compact();
            self.cells.split(self.variables[variable]);
            possible = f64::min(possible * levels as f64, f32::MAX.into());
            levels = self.variables[variable].levels().max(1);
        }
        Shape { possible, levels }
    }
}

/// For each variable, whether an earlier one divides the rows in just the same way.
fn copies(variables: &[&Categories]) -> Vec<bool> {
    let partition = |variable: &Categories| {
        let mut first_rows = [u32::MAX; 256];
        let codes = variable.codes().iter().zip(0..);
        Vec::from_iter(codes.map(|(&code, row)| {
            let first = &mut first_rows[usize::from(code)];
            *first = row.min(*first);
            *first
        }))
    };
    let mut seen = FxHashSet::default();
    variables
        .iter()
        .map(|variable| !seen.insert(FxBuildHasher.hash_one(partition(variable))))
        .collect()
}

/// The size of a family's table.
#[derive(Debug, Clone, Copy)]
struct Shape {
    /// The number of the parents' combinations, whether they occur or not.
    possible: f64,
    /// The number of the node's levels.
    levels: usize,
}

/// What the formulas need of `N` tables. Each may hold just some of the parents' combinations.
struct Sums<const N: usize> {
    /// Half the formula's value.
    terms: [f64; N],
    /// The rows at each of the node's levels.
    marginal: Vec<[u32; N]>,
}

struct Judge {
    formula: Formula,
    rows: usize,
    /// k·ln k for every possible count k.
    k_ln_k: Vec<f64>,
}

impl Judge {
    fn sums<const N: usize>(&self, table: &[[u32; N]], shape: Shape) -> Sums<N> {
        match self.formula {
            Formula::Likelihood => {
                // The cap changes no count, and spares the check of bounds.
                let (k_ln_k, last) = (&self.k_ln_k[..=self.rows], self.rows);
                let term = move |count: u32| k_ln_k[last.min(count as usize)];
                simd::vectorized(
                    #[inline(always)]
                    || sum_terms(table, shape.levels, term, term),
                )
            }
            Formula::Bdeu { prior } => {
                let rising = |weight: f64| {
                    let weight = weight.max(f64::MIN_POSITIVE);
                    let base = ln_gamma(weight);
                    move |count: u32| match count {
                        0 => 0.0,
                        _ => ln_gamma(weight + f64::from(count)) - base,
                    }
                };
                let weight = prior / shape.possible;
                let of_cell = rising(weight / shape.levels as f64);
                sum_terms(table, shape.levels, of_cell, rising(weight))
            }
        }
    }

    /// The fit of the table that these `lanes` make up.
    fn fit<const N: usize>(&self, sums: &Sums<N>, lanes: Range<usize>, shape: Shape) -> Fit {
        if shape.levels < 2 {
            return Fit::default();
        }
        let total = |counts: &[u32; N]| [counts[lanes.clone()].iter().sum()];
        let marginal: Vec<[u32; 1]> = sums.marginal.iter().map(total).collect();
        let possible = 1.0;
        let [alone] = self.sums(&marginal, Shape { possible, ..shape }).terms;
        let complete_rows = marginal.as_flattened().iter().sum::<u32>().max(1);
        let scale = self.rows as f64 / f64::from(complete_rows);
        Fit {
            explained: scale * 2.0 * (sums.terms[lanes].iter().sum::<f64>() - alone),
            parameters: scale * (shape.possible - 1.0) * (shape.levels - 1) as f64,
        }
    }
}

/// Sums a term for each cell, less one for the total of each of the parents' combinations.
#[inline(always)]
fn sum_terms<const N: usize>(
    table: &[[u32; N]],
    levels: usize,
    of_cell: impl Fn(u32) -> f64,
    of_total: impl Fn(u32) -> f64,
) -> Sums<N> {
    let mut totals = vec![[0; N]; table.len() / levels];
    let mut marginal = vec![[0; N]; levels];
    for (cells, marginal) in table.chunks_exact(totals.len()).zip(&mut marginal) {
        let mut at_level = [0; N];
        for (cell, total) in cells.iter().zip(&mut totals) {
            counts::add(total, cell);
            counts::add(&mut at_level, cell);
        }
        *marginal = at_level;
    }
    let (cells, totals) = (sum_lanes(table, of_cell), sum_lanes(&totals, of_total));
    let terms = std::array::from_fn(|lane| cells[lane] - totals[lane]);
    Sums { terms, marginal }
}

/// Takes a few lanes at a time, so that their sums stay in registers.
#[inline(always)]
fn sum_lanes<const N: usize>(table: &[[u32; N]], term: impl Fn(u32) -> f64) -> [f64; N] {
    const GROUP: usize = 8;
    let mut all = [0.0; N];
    for group in 0..N.div_ceil(GROUP) {
        let mut sums = [0.0; GROUP];
        for cell in table {
            for lane in 0..GROUP.min(N) {
                sums[lane] += term(cell[group * GROUP + lane]);
            }
        }
        all[group * GROUP..][..GROUP.min(N)].copy_from_slice(&sums[..GROUP.min(N)]);
    }
    all
}
