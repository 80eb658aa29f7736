//! The tables of counts that χ² tests ask for.
//!
//! Counting reads every row. So a table is counted together with the variables that are likely to be
//! asked for next, and later tables are its margins.

use std::collections::VecDeque;

use numerics::simd;

use crate::graph::Sample;
use crate::graph::counts::Cells;
use crate::graph::sample::Categories;

/// A table is worth keeping if it has this many rows for each cell.
const ROWS_PER_CELL: usize = 8;

/// A larger table would not stay in the processor's cache.
const MOST_CELLS: usize = 1 << 15;

/// The tables that are kept. The oldest makes room for a new one.
const MOST_TABLES: usize = 256;

/// The counts of some variables, of which the last varies fastest.
#[derive(Debug, Clone)]
struct Joint {
    variables: Vec<usize>,
    /// The [`signature`] of the variables.
    signature: u64,
    counts: Vec<u32>,
}

/// Counts tables of a sample's categorical variables, on the rows that are complete in them.
#[derive(Debug, Clone)]
pub(super) struct Crossings<'a> {
    sample: &'a Sample,
    /// The variables that were counted last. The next count shares all but the last few.
    variables: Vec<usize>,
    /// The cells of the table of none of them, of the first, of the first two, and so on.
    cells: Vec<Cells>,
    /// The newest first.
    kept: VecDeque<Joint>,
    counts: Vec<u32>,
    spare: Vec<u32>,
    places: Vec<u32>,
}

impl<'a> Crossings<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        let mut whole = Cells::default();
        whole.reset(sample.rows());
        Self {
            sample,
            variables: Vec::new(),
            cells: vec![whole],
            kept: VecDeque::new(),
            counts: Vec::new(),
            spare: Vec::new(),
            places: Vec::new(),
        }
    }

    /// The table of the `wanted` variables, of which the last varies fastest. Those that are
    /// `upcoming` may join them in later calls.
    pub(super) fn table(
        &mut self,
        wanted: &[usize],
        upcoming: impl Iterator<Item = usize>,
    ) -> &[u32] {
        // Summing over a variable with holes would not bring back the rows that lack it.
        let can_sum_over = |v: &usize| self.categories(*v).is_complete();
        let needed = signature(wanted);
        let holds = |joint: &Joint| {
            joint.signature & needed == needed
                && wanted.iter().all(|v| joint.variables.contains(v))
                && (joint.variables.iter()).all(|v| can_sum_over(v) || wanted.contains(v))
        };
        if let Some(joint) = self.kept.iter().position(holds) {
            return self.margin(joint, wanted);
        }

        let most_cells = MOST_CELLS.min(self.sample.rows() / ROWS_PER_CELL);
        let mut cells = self.size(wanted);
        let fits = |&v: &usize| {
            cells *= self.size(&[v]);
            cells <= most_cells
        };
        let others = upcoming.filter(|v| !wanted.contains(v) && can_sum_over(v));
        let variables = Vec::from_iter(wanted.iter().copied().chain(others.take_while(fits)));
        self.count(&variables);
        if variables.len() == wanted.len() {
            return &self.counts;
        }
        self.kept.truncate(MOST_TABLES - 1);
        self.kept.push_front(Joint {
            signature: signature(&variables),
            counts: self.counts.clone(),
            variables,
        });
        self.margin(0, wanted)
    }

    fn categories(&self, variable: usize) -> &'a Categories {
        self.sample.categories(variable).expect("it is categorical")
    }

    /// The cells in a table of these variables.
    fn size(&self, variables: &[usize]) -> usize {
        let levels = variables.iter().map(|&v| self.categories(v).levels());
        levels.map(|levels| levels.max(1)).product()
    }

    /// Counts a table from the rows.
    fn count(&mut self, variables: &[usize]) {
        let pairs = self.variables.iter().zip(variables);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        variables.clone_into(&mut self.variables);
        for (depth, &variable) in variables.iter().enumerate().skip(shared) {
            if self.cells.len() == depth + 1 {
                self.cells.push(Cells::default());
            }
            let categories = self.categories(variable);
            let (coarser, finer) = self.cells.split_at_mut(depth + 1);
            finer[0].refine(&coarser[depth], categories);
        }
        self.cells[variables.len()].count(&mut self.counts);
    }

    /// The margin of a kept table for the `wanted` variables.
    fn margin(&mut self, joint: usize, wanted: &[usize]) -> &[u32] {
        let joint = &self.kept[joint];
        let (mut inner, mut is_whole) = (joint.counts.len(), true);
        self.places.clear();
        self.places.push(0);
        for &variable in &joint.variables {
            let levels = self.size(&[variable]);
            inner /= levels;
            if let Some(place) = wanted.iter().position(|&v| v == variable) {
                // Each cell's place in the wanted order.
                let stride = self.size(&wanted[place + 1..]) as u32;
                let starts = self.places.iter();
                let places = starts.flat_map(|at| (0..levels as u32).map(move |k| at + k * stride));
                self.spare.clear();
                self.spare.extend(places);
                std::mem::swap(&mut self.places, &mut self.spare);
            } else {
                let counts = if is_whole {
                    &joint.counts
                } else {
                    &self.counts
                };
                sum_over(counts, levels, inner, &mut self.spare);
                std::mem::swap(&mut self.counts, &mut self.spare);
                is_whole = false;
            }
        }
        let counts = if is_whole {
            &joint.counts
        } else {
            &self.counts
        };
        self.spare.resize(counts.len(), 0);
        for (&place, &count) in self.places.iter().zip(counts) {
            self.spare[place as usize] = count;
        }
        &self.spare
    }
}

/// A bit for each variable, which tells quickly that a table lacks one.
fn signature(variables: &[usize]) -> u64 {
    variables.iter().fold(0, |bits, v| bits | 1 << (v % 64))
}

/// Sums a table over a variable of so many `levels`, within each of which lie `inner` cells.
fn sum_over(counts: &[u32], levels: usize, inner: usize, sums: &mut Vec<u32>) {
    sums.clear();
    if inner == 1 {
        return sums.extend(counts.chunks_exact(levels).map(|x| x.iter().sum::<u32>()));
    }
    sums.resize(counts.len() / levels, 0);
    simd::vectorized(
        #[inline(always)]
        || {
            for (sums, block) in sums.chunks_mut(inner).zip(counts.chunks(levels * inner)) {
                for level in block.chunks(inner) {
                    sums.iter_mut().zip(level).for_each(|(sum, x)| *sum += x);
                }
            }
        },
    );
}
